/*
 * A relay first saves its team's address, as the page would, and then asks for a link. Once that is
 * granted, the socket leaves the web server for the referee's event loop. So no move ever waits
 * behind a page, and no limit on the web's connections touches a link.
 */
#include "web/server/relay.h"

#define PROTOCOL "kings-relay"

static const unsigned char PROGRAM[] = {
#include "web/relay.py.inc"
};

typedef struct {
    Relays *relays;
    char *key;
    TunnelLink link;
} Handover;

HttpResponse *relay_get_file(Exchange *exchange) {
    (void)exchange;
    return http_download_new("relay.py", (const char *)PROGRAM);
}

static void hand_over(void *context, int socket) {
    Handover *handover = context;
    handover->link.socket = socket;
    if (socket >= 0)
        relays_offer(handover->relays, handover->key, &handover->link);
    free(handover->key);
    free(handover);
}

HttpResponse *relay_link(Exchange *exchange) {
    const Backend *backend = exchange->backend;
    char *key = teams_find_relay(backend->store, backend->event, exchange->team,
                                 body_text(exchange->body, "url"), &exchange->error);
    if (!key)
        return NULL;
    Handover *handover = NEW(Handover);
    *handover = (Handover){host_relays(backend->host), key};
    handover->link.relay = token_hash(body_text(exchange->body, "id"));
    handover->link.is_first = json_integer(exchange->body, "link") == 1;
    return http_upgrade_new(PROTOCOL, hand_over, handover);
}
