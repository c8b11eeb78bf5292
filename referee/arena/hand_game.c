#include "referee/arena/hand_game.h"

#include "referee/game/verdict.h"

#include <assert.h>

Entrant entrant_person(void) {
    return (Entrant){.name = string_copy(PERSON), .address = string_copy(PERSON)};
}

bool entrant_is_person(const Entrant *entrant) {
    return string_equals(entrant->address, PERSON);
}

static void ask_person(Player *player, const Game *game, Micros limit, AnswerHandler *handler,
                       void *context) {
    (void)limit;
    if (game->action.request.kind != REQUEST_PLAY) {
        handler(context, &(Answer){ANSWER_READY});
        return;
    }
    HandGame *hand = (HandGame *)((char *)player - offsetof(HandGame, person));
    hand->stage = HAND_PERSONS_TURN;
    hand->handler = handler;
    hand->context = context;
}

static const PlayerType PERSON_PLAYER = {.ask = ask_person};

bool hand_game_move(HandGame *game, Point to, Error *error) {
    if (game->stage != HAND_PERSONS_TURN)
        return REFUSE_FOR(error, CAUSE_CONFLICT, "it is not your move");
    Position position = record_position(&game->record, game->record.plies);
    Fault fault = verdict_on_square(&game->record, &position, to);
    if (fault.detail)
        error_set(error, ERROR_INPUT, "%s", fault.detail);
    free(fault.detail);
    if (error->kind)
        return false;
    game->stage = HAND_BOTS_TURN;
    game->handler(game->context, &(Answer){ANSWER_MOVE, .move = square_at(to.x, to.y)});
    return true;
}

static void deal(HandGame *game) {
    record_free(&game->record);
    game->record = tournament_deal(game->tournament, (Fixture){{0, 1}, .round = 1});
    game->stage = HAND_WAITING;
}

static void game_ended(Source *source, GameRecord *record, GameState state) {
    (void)record;
    HandGame *game = (HandGame *)source;
    if (game->stage == HAND_CALLED_OFF)
        return;
    if (state == GAME_OVER) {
        game->stage = HAND_OVER;
    } else if (state == GAME_NO_SHOW) {
        deal(game);
    } else {
        runtime_fail_for_sockets(&game->error);
        game->stage = HAND_CALLED_OFF;
    }
}

bool hand_game_is_in_the_way(const HandGame *game) {
    return game->bot && game->bot->endpoints.items[0]->witness.is_needed;
}

/* The bot is seated as a bare player, so that it holds no core while the person thinks. */
static void begin(HandGame *game) {
    Endpoint *endpoint = game->bot ? pooled_bot_free_endpoint(game->bot) : NULL;
    if (game->bot && (!endpoint || hand_game_is_in_the_way(game)))
        return;
    Seating seats[SEATS];
    for (int seat = 0; seat < SEATS; seat++) {
        bool is_person = entrant_is_person(&game->tournament->entrants.items[seat]);
        seats[seat] = (Seating){.player = is_person ? &game->person : &endpoint->player,
                                .timeout_ms = game->tournament->timeout_ms};
    }
    game->stage = HAND_BOTS_TURN;
    pool_play(game->pool, &game->source, &game->record, seats, 0);
}

static void check_bot(HandGame *game) {
    Micros grace_ends_at = game->opened_at + MILLISECONDS(game->tournament->grace_ms);
    error_copy(&game->error, pooled_bot_error(game->bot));
    if (runtime_now(pool_runtime(game->pool)) >= grace_ends_at && pooled_bot_is_absent(game->bot) &&
        pooled_bot_call(game->bot, grace_ends_at) == BOT_ABSENT)
        error_because(&game->error, ERROR_SYSTEM, CAUSE_ABSENT_VERSION,
                      "no answer to /ping from %s", game->bot->name);
}

static void advance(Source *source) {
    HandGame *game = (HandGame *)source;
    if (game->stage != HAND_WAITING)
        return;
    if (game->bot)
        check_bot(game);
    if (game->error.kind)
        game->stage = HAND_CALLED_OFF;
    else
        begin(game);
}

void hand_game_open(HandGame *game, Pool *pool, const Tournament *tournament, bool shares_bot) {
    assert(tournament->entrants.count == SEATS);
    *game = (HandGame){.source = {advance, game_ended, .goes_first = true},
                       .pool = pool,
                       .tournament = tournament,
                       .opened_at = runtime_now(pool_runtime(pool)),
                       .person = {&PERSON_PLAYER}};
    for (int seat = 0; seat < SEATS; seat++)
        if (!entrant_is_person(&tournament->entrants.items[seat]))
            game->bot = (shares_bot ? pool_acquire : pool_acquire_copy)(pool, tournament, seat);
    deal(game);
    pool_add_source(pool, &game->source);
}

void hand_game_call_off(HandGame *game, const char *why) {
    /* A game that has reached its end keeps its result, though the pool has yet to hand it back. */
    bool is_playing = pool_abort(game->pool, &game->record);
    if (!is_playing && game->stage != HAND_WAITING)
        return;
    game->stage = HAND_CALLED_OFF;
    error_set(&game->error, ERROR_INPUT, "%s", why);
}

void hand_game_close(HandGame *game) {
    assert(game->stage >= HAND_OVER);
    pool_remove_source(game->pool, &game->source, REFEREE_STOPPING);
    if (game->bot)
        pool_release(game->pool, game->bot);
    game->bot = NULL;
}
