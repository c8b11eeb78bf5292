#include "referee/arena/bout.h"

#include <stdio.h>

static void carry_on(Bout *bout);

static void on_reply(void *context, const Reply *reply) {
    Bout *bout = context;
    Seat seat = bout->game.action.seat;
    Endpoint *endpoint = bout->endpoints[seat];
    bool was_ping = bout->game.action.request.kind == REQUEST_PING;
    endpoint_note_reply(endpoint, reply);
    if (game_step(&bout->game, reply).state == GAME_ASK && was_ping)
        channel_keep_alive(endpoint->channel, bout->game.keepalive[seat]);
    carry_on(bout);
}

static bool answer_as_stand_in(Bout *bout) {
    Square move = 0;
    if (bout->game.action.request.kind == REQUEST_PLAY && !bout->stand_in(bout, &move))
        return false;
    char body[32];
    int length = snprintf(body, sizeof body, "{\"m\":\"%s\"}", square_name(move).text);
    game_step(&bout->game, &(Reply){.delivery = DELIVERY_WHOLE,
                                    .status = 200,
                                    .body = body,
                                    .length = (size_t)length});
    return true;
}

static void carry_on(Bout *bout) {
    const GameAction *action = &bout->game.action;
    while (action->state == GAME_ASK && !bout->endpoints[action->seat] && answer_as_stand_in(bout))
        continue;
    const Endpoint *endpoint = bout->endpoints[action->seat];
    if (endpoint && action->state == GAME_ASK) {
        channel_send(endpoint->channel, &action->request, on_reply, bout);
        return;
    }
    bout->record.ended_at = clock_calendar();
    if (endpoint && bout->record.evidence.request)
        bout->record.evidence.url = string_copy(channel_url(endpoint->channel));
    bout_abort(bout);
    bout->on_end(bout, bout->context);
}

void bout_begin(Bout *bout, Endpoint *first, Endpoint *second) {
    bout->endpoints[SEAT_FIRST] = first;
    bout->endpoints[SEAT_SECOND] = second;
    for (int seat = 0; seat < SEATS; seat++)
        if (bout->endpoints[seat])
            endpoint_enter_game(bout->endpoints[seat]);
    bout->is_playing = true;
    bout->record.started_at = clock_calendar();
    game_begin(&bout->game, &bout->record);
    carry_on(bout);
}

void bout_abort(Bout *bout) {
    bout->is_playing = false;
    for (Seat seat = SEAT_FIRST; seat <= SEAT_SECOND; seat++)
        if (bout->endpoints[seat])
            endpoint_leave_game(bout->endpoints[seat], &bout->game, seat);
}
