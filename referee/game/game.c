#include "referee/game/game.h"

#include "referee/game/verdict.h"

#include <assert.h>

static GameAction ask(Game *game, Seat seat, Request request) {
    return game->action = (GameAction){GAME_ASK, seat, request};
}

static GameAction ask_to_start(Game *game, Seat seat) {
    return ask(game, seat, record_start_request(game->record, seat));
}

static GameAction end(Game *game, GameState state, Seat loser, Reason reason, char *detail) {
    game->record->winner = seat_other(loser);
    game->record->reason = reason;
    game->record->detail = detail;
    return game->action = (GameAction){.state = state, .seat = loser};
}

static GameAction end_by_fault(Game *game, Fault fault, const Reply *reply) {
    const Request *request = &game->action.request;
    game->record->evidence =
        evidence_of(request, reply, request->kind == REQUEST_PLAY ? game->record->plies + 1 : 0);
    GameState state = request->kind == REQUEST_PING ? GAME_NO_SHOW : GAME_OVER;
    return end(game, state, game->action.seat, fault.reason, fault.detail);
}

static GameAction next_turn(Game *game) {
    const Position *position = &game->position;
    Seat turn = position_turn(position);
    if (position_moves(position).count > 0)
        return ask(game, turn, request_play(position_waiter(position)));
    SquareName square = square_name(position_mover(position));
    if (position_is_captured(position))
        return end(game, GAME_OVER, turn, REASON_CAPTURE,
                   string_format("captured on %s", square.text));
    return end(game, GAME_OVER, turn, REASON_TRAPPED,
               string_format("no legal move from %s", square.text));
}

GameAction game_accept(Game *game) {
    assert(game->action.state == GAME_ASK && game->action.request.kind != REQUEST_PLAY);
    bool was_first = game->action.seat == SEAT_FIRST;
    if (game->action.request.kind == REQUEST_PING)
        return was_first ? ask(game, SEAT_SECOND, request_ping()) : ask_to_start(game, SEAT_FIRST);
    return was_first ? ask_to_start(game, SEAT_SECOND) : next_turn(game);
}

GameAction game_move(Game *game, Square move, Micros waited) {
    assert(game->action.state == GAME_ASK && game->action.request.kind == REQUEST_PLAY);
    assert(position_judge(&game->position, (Point){square_x(move), square_y(move)}) == MOVE_LEGAL);
    GameRecord *record = game->record;
    record->moves[record->plies] = move;
    record->reply_micros[record->plies++] = (uint32_t)waited;
    game->position = position_after(game->position, move);
    return next_turn(game);
}

GameAction game_cut_short(Game *game) {
    return game->action = (GameAction){.state = GAME_CUT_SHORT, .seat = game->action.seat};
}

static GameAction on_greeting(Game *game, const Reply *reply) {
    Seat seat = game->action.seat;
    Greeting greeting;
    Fault fault = verdict_on_greeting(game->action.request.kind, reply, &greeting);
    if (fault.detail)
        return end_by_fault(game, fault, reply);
    if (game->action.request.kind == REQUEST_PING) {
        game->keepalive[seat] = greeting.keepalive;
        if (!game->record->versions[seat] && *greeting.version)
            game->record->versions[seat] = string_copy(greeting.version);
        game->record->is_declined = game->record->given > 0 && !greeting.positions;
        if (game->record->is_declined)
            return end(game, GAME_OVER, seat, REASON_ABSENT, NULL);
    }
    return game_accept(game);
}

static GameAction on_move(Game *game, const Reply *reply) {
    Square move = 0;
    Fault fault = verdict_on_move(game->record, &game->position, reply, &move);
    if (fault.detail)
        return end_by_fault(game, fault, reply);
    record_set_info(game->record, game->record->plies, reply_read_info(reply->body, reply->length));
    return game_move(game, move, reply->waited);
}

GameAction game_begin(Game *game, GameRecord *record) {
    *game = (Game){.record = record, .position = record_position(record, record->given)};
    return ask(game, SEAT_FIRST, request_ping());
}

GameAction game_step(Game *game, const Reply *reply) {
    assert(game->action.state == GAME_ASK);
    if (reply_is_our_fault(reply))
        return game->action = (GameAction){.state = GAME_ABANDONED, .seat = game->action.seat};
    return game->action.request.kind == REQUEST_PLAY ? on_move(game, reply)
                                                     : on_greeting(game, reply);
}
