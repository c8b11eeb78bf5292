#include "referee/arena/player.h"

#include <assert.h>

static void ask_builtin(Player *player, const Game *game, Micros limit, AnswerHandler *handler,
                        void *context) {
    (void)limit;
    const BuiltinPlayer *builtin = (BuiltinPlayer *)player;
    Answer answer = {ANSWER_READY};
    if (game->action.request.kind == REQUEST_PLAY)
        answer.kind =
            builtin->choose(builtin->context, game, &answer.move) ? ANSWER_MOVE : ANSWER_GIVE_UP;
    handler(context, &answer);
}

const PlayerType BUILTIN_PLAYER = {.ask = ask_builtin};

static void on_answer(void *context, const Answer *answer);

static void carry_on(LiveGame *live) {
    Seat asked = live->game.action.seat;
    if (live->game.action.state == GAME_ASK) {
        Player *player = live->players[asked];
        player->type->ask(player, &live->game, live->limits[asked], on_answer, live);
        return;
    }
    live->is_playing = false;
    live->game.record->ended_at = clock_calendar();
    for (Seat seat = SEAT_FIRST; seat <= SEAT_SECOND; seat++)
        if (live->players[seat]->type->leave)
            live->players[seat]->type->leave(live->players[seat], &live->game, seat);
    live->on_end(live);
}

static void on_answer(void *context, const Answer *answer) {
    LiveGame *live = context;
    assert(live->is_playing);
    int plies = live->game.record->plies;
    if (answer->kind == ANSWER_REPLY)
        game_step(&live->game, answer->reply);
    else if (answer->kind == ANSWER_READY)
        game_accept(&live->game);
    else if (answer->kind == ANSWER_MOVE)
        game_move(&live->game, answer->move, answer->waited);
    else
        game_cut_short(&live->game);
    if (live->on_move && live->game.record->plies > plies)
        live->on_move(live);
    carry_on(live);
}

void live_game_begin(LiveGame *live, GameRecord *record) {
    for (int seat = 0; seat < SEATS; seat++)
        if (live->players[seat]->type->join)
            live->players[seat]->type->join(live->players[seat]);
    live->is_playing = true;
    record->started_at = clock_calendar();
    game_begin(&live->game, record);
    carry_on(live);
}

void live_game_cut_short(LiveGame *live) {
    if (live->is_playing)
        on_answer(live, &(Answer){ANSWER_GIVE_UP});
}
