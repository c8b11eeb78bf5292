#include "referee/arena/player.h"

static int count_endpoints(const Player *player, int instances) {
    if (player->address.kind == ADDRESS_URLS)
        return player->address.urls.count;
    return player->address.fixed_port || player->traits.keeps_memory ? 1 : instances;
}

Player *player_open(Venue *venue, const Entrant *entrant, int instances) {
    Player *player = NEW(Player);
    player->address_text = string_copy(entrant->withdrawn ? NULL : entrant->address);
    if (entrant->withdrawn || !address_read(entrant->address, &player->address, &venue->error))
        return player;
    if (player->address.kind == ADDRESS_STRATEGY)
        player->traits = venue->options.traits_of(player->address.launch);
    else
        player->traits.thinks = player->address.kind == ADDRESS_COMMAND;
    for (int i = 0; i < count_endpoints(player, instances); i++)
        LIST_PUSH(&player->endpoints, endpoint_open(venue, entrant->name, &player->address, i));
    return player;
}

bool player_suits(const Player *player, const Entrant *entrant) {
    return string_equals(player->address_text, entrant->withdrawn ? NULL : entrant->address);
}

void player_tend(Player *player) {
    FOR_EACH (Endpoint *, endpoint, &player->endpoints)
        endpoint_tend(*endpoint);
}

Endpoint *player_free_endpoint(const Player *player) {
    FOR_EACH (Endpoint *, endpoint, &player->endpoints)
        if (endpoint_is_free(*endpoint))
            return *endpoint;
    return NULL;
}

bool player_is_absent(const Player *player) {
    FOR_EACH (Endpoint *, endpoint, &player->endpoints)
        if ((*endpoint)->state != ENDPOINT_ABSENT)
            return false;
    return player->endpoints.count > 0;
}

bool player_has_started(const Player *player) {
    FOR_EACH (Endpoint *, endpoint, &player->endpoints)
        if (!(*endpoint)->has_started)
            return false;
    return true;
}

void player_close(Player *player) {
    FOR_EACH (Endpoint *, endpoint, &player->endpoints)
        endpoint_close(*endpoint);
    free(player->endpoints.items);
    address_free(&player->address);
    free(player->address_text);
    free(player);
}
