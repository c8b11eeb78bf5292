#include "referee/arena/relays.h"

#include "base/memory.h"
#include "base/text.h"

#include <assert.h>
#include <pthread.h>
#include <unistd.h>

typedef struct {
    char *key;
    Tunnel *tunnel;
    int users;
} SharedTunnel;

typedef struct {
    char *key;
    TunnelLink link;
} Offer;

typedef LIST(Offer) Offers;

struct Relays {
    LIST(SharedTunnel) tunnels;
    pthread_mutex_t mutex; /* over the offers */
    Offers offers;
};

static SharedTunnel *find_tunnel(const Relays *relays, const char *key) {
    FOR_EACH (SharedTunnel, shared, &relays->tunnels)
        if (string_equals(shared->key, key))
            return shared;
    return NULL;
}

Tunnel *relays_join(Relays *relays, uv_loop_t *loop, const char *key) {
    if (!find_tunnel(relays, key))
        LIST_PUSH(&relays->tunnels, (SharedTunnel){string_copy(key), tunnel_open(loop)});
    SharedTunnel *shared = find_tunnel(relays, key);
    shared->users++;
    return shared->tunnel;
}

void relays_leave(Relays *relays, const char *key) {
    SharedTunnel *shared = find_tunnel(relays, key);
    assert(shared && shared->users > 0);
    if (--shared->users > 0)
        return;
    tunnel_close(shared->tunnel);
    free(shared->key);
    *shared = relays->tunnels.items[--relays->tunnels.count];
}

void relays_offer(Relays *relays, const char *key, const TunnelLink *link) {
    pthread_mutex_lock(&relays->mutex);
    LIST_PUSH(&relays->offers, (Offer){string_copy(key), *link});
    pthread_mutex_unlock(&relays->mutex);
}

void relays_tend(Relays *relays) {
    pthread_mutex_lock(&relays->mutex);
    Offers offers = relays->offers;
    relays->offers = (Offers){0};
    pthread_mutex_unlock(&relays->mutex);
    FOR_EACH (Offer, offer, &offers) {
        const SharedTunnel *shared = find_tunnel(relays, offer->key);
        if (shared)
            tunnel_attach(shared->tunnel, &offer->link);
        else
            close(offer->link.socket);
        free(offer->key);
    }
    free(offers.items);
}

Relays *relays_new(void) {
    Relays *relays = NEW(Relays);
    pthread_mutex_init(&relays->mutex, NULL);
    return relays;
}

void relays_free(Relays *relays) {
    if (!relays)
        return;
    assert(relays->tunnels.count == 0);
    relays_tend(relays);
    pthread_mutex_destroy(&relays->mutex);
    free(relays->tunnels.items);
    free(relays);
}
