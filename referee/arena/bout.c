#include "referee/arena/bout.h"

static void carry_out(Bout *bout, GameAction action);

static void on_reply(void *context, const Reply *reply) {
    Bout *bout = context;
    Seat seat = bout->game.action.seat;
    Endpoint *endpoint = bout->endpoints[seat];
    bool was_ping = bout->game.action.request.kind == REQUEST_PING;
    endpoint_note_reply(endpoint, reply);
    GameAction action = game_step(&bout->game, reply);
    if (was_ping && action.state == GAME_ASK)
        channel_keep_alive(endpoint->channel, bout->game.keepalive[seat]);
    carry_out(bout, action);
}

static void carry_out(Bout *bout, GameAction action) {
    Channel *channel = bout->endpoints[action.seat]->channel;
    if (action.state == GAME_ASK) {
        channel_send(channel, &action.request, on_reply, bout);
        return;
    }
    bout->record.ended_at = clock_calendar();
    if (bout->record.evidence.request)
        bout->record.evidence.url = string_copy(channel_url(channel));
    bout_abort(bout);
    bout->on_end(bout, bout->context);
}

void bout_begin(Bout *bout, Endpoint *first, Endpoint *second) {
    bout->endpoints[SEAT_FIRST] = first;
    bout->endpoints[SEAT_SECOND] = second;
    endpoint_enter_game(first);
    endpoint_enter_game(second);
    bout->record.started_at = clock_calendar();
    carry_out(bout, game_begin(&bout->game, &bout->record));
}

bool bout_is_playing(const Bout *bout) {
    return bout->endpoints[SEAT_FIRST] != NULL;
}

void bout_abort(Bout *bout) {
    for (Seat seat = SEAT_FIRST; seat <= SEAT_SECOND; seat++) {
        endpoint_leave_game(bout->endpoints[seat], &bout->game, seat);
        bout->endpoints[seat] = NULL;
    }
}
