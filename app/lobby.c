/*
 * A person has no clock, but must not hold a bot for good. So a game is called off when its page
 * has stopped asking for it, when it has stood still for very long, or when the event needs the
 * bot. A game that has ended stays for a while, so that its player can learn how.
 */
#include "app/lobby.h"

#include "app/trials.h"

#include <assert.h>

#define LONGEST_STANDSTILL SECONDS(3600)
#define KEPT_AFTER_END SECONDS(60)

struct LobbyGame {
    HandPlay play;
    Token key;
    Seat seat;
    Micros patience;
    Micros seen_at, moved_at, ended_at;
};

static Micros now(const Session *session) {
    return runtime_now(pool_runtime(session->pool));
}

static bool has_room(const Lobby *lobby, Error *error) {
    int visitors = 0;
    FOR_EACH (LobbyGame *, game, &lobby->games)
        visitors += !(*game)->play.event && !(*game)->ended_at;
    return visitors < MAX_VISITORS ||
           REFUSE_FOR(error, CAUSE_FULL, "%d people are playing already, which is the limit",
                      MAX_VISITORS);
}

static bool plan_game(const Lobby *lobby, const Tournament *event, const LobbyTerms *terms,
                      Tournament *tournament, Error *error) {
    if (!trial_plan_game(tournament, event, terms->size, error))
        return false;
    Entrant bot;
    if (terms->team != NOBODY)
        bot = entrant_copy(&event->entrants.items[terms->team]);
    else if (!has_room(lobby, error) || !trial_find_strategy(terms->strategy, &bot, error))
        return false;
    trial_seat(tournament, bot, seat_other(terms->seat), entrant_person());
    return true;
}

LobbyGame *lobby_begin(Lobby *lobby, const Tournament *event, const LobbyTerms *terms, Token *key,
                       Error *error) {
    Tournament tournament = {0};
    if (!plan_game(lobby, event, terms, &tournament, error)) {
        tournament_free(&tournament);
        return NULL;
    }
    LobbyGame *game = NEW(LobbyGame);
    *game = (LobbyGame){.play = {.tournament = tournament,
                                 .event = terms->team == NOBODY ? 0 : event->id,
                                 .team = terms->team},
                        .key = token_new(),
                        .seat = terms->seat,
                        .patience = MILLISECONDS(terms->patience_ms)};
    game->seen_at = game->moved_at = now(lobby->session);
    if (terms->team != NOBODY)
        presences_set_trial(lobby->presences, terms->team, UNSTORED_TRIAL);
    hand_play_start(&game->play, lobby->session);
    LIST_PUSH(&lobby->games, game);
    *key = game->key;
    return game;
}

LobbyGame *lobby_find(Lobby *lobby, const char *key, Error *error) {
    FOR_EACH (LobbyGame *, game, &lobby->games) {
        if (token_equals(key, (*game)->key.text)) {
            (*game)->seen_at = now(lobby->session);
            return *game;
        }
    }
    error_because(error, ERROR_INPUT, CAUSE_NO_SUCH_GAME, "that game is no longer being played");
    return NULL;
}

bool lobby_move(LobbyGame *game, Point to, Error *error) {
    if (!hand_game_move(&game->play.game, to, error))
        return false;
    game->moved_at = game->seen_at;
    return true;
}

void lobby_leave(LobbyGame *game) {
    hand_game_call_off(&game->play.game, "you left the game");
}

/* Any other error may name paths and logs of this machine, and is for the organizer. */
static bool is_for_the_player(const Error *error) {
    return error->kind == ERROR_INPUT || error->cause == CAUSE_ABSENT_VERSION;
}

LobbyView lobby_view(const LobbyGame *game) {
    const HandGame *hand = &game->play.game;
    LobbyView view = {hand->stage, game->seat, .game = game_in_progress(&hand->record),
                      .id = hand->record.id};
    for (int seat = 0; seat < SEATS; seat++)
        view.names[seat] = string_copy(game->play.tournament.entrants.items[seat].name);
    if (hand->error.kind) {
        view.stage = HAND_CALLED_OFF;
        view.why_called_off = string_copy(
            is_for_the_player(&hand->error) ? hand->error.message : "the referee had trouble");
    } else if (hand->stage == HAND_OVER && !view.id) {
        view.stage = HAND_BOTS_TURN;
    }
    return view;
}

void lobby_view_free(LobbyView *view) {
    free(view->names[SEAT_FIRST]);
    free(view->names[SEAT_SECOND]);
    free(view->why_called_off);
}

static void watch_over(LobbyGame *game, Micros time) {
    HandGame *hand = &game->play.game;
    if (time - game->seen_at > game->patience || time - game->moved_at > LONGEST_STANDSTILL)
        hand_game_call_off(hand, "the game was abandoned");
    else if (hand->stage != HAND_WAITING && hand_game_is_in_the_way(hand))
        hand_game_call_off(hand, "the bot was needed for a match");
}

static void note_end(Lobby *lobby, LobbyGame *game) {
    const Error *error = &game->play.game.error;
    game->ended_at = now(lobby->session);
    if (game->play.event)
        presences_set_trial(lobby->presences, game->play.team, 0);
    if (error->kind && !is_for_the_player(error))
        session_tell(lobby->session, (Notice){0}, "a game by hand ended early: %s", error->message);
}

static void free_game(LobbyGame *game) {
    assert(game->play.has_ended);
    hand_play_free(&game->play);
    free(game);
}

bool lobby_tend(Lobby *lobby) {
    Micros time = now(lobby->session);
    bool any_goes_on = false;
    int kept = 0;
    FOR_EACH (LobbyGame *, each, &lobby->games) {
        LobbyGame *game = *each;
        any_goes_on |= !game->play.has_ended;
        if (!game->play.has_ended)
            watch_over(game, time);
        else if (!game->ended_at)
            note_end(lobby, game);
        if (game->ended_at && time - game->ended_at > KEPT_AFTER_END)
            free_game(game);
        else
            lobby->games.items[kept++] = game;
    }
    lobby->games.count = kept;
    return any_goes_on;
}

void lobby_free(Lobby *lobby) {
    FOR_EACH (LobbyGame *, game, &lobby->games)
        free_game(*game);
    free(lobby->games.items);
}
