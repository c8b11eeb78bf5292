#include "app/hand_play.h"

#include "db/games.h"
#include "db/schedules.h"
#include "db/teams.h"
#include "db/tournaments.h"

static void store_game(void *context, Store *store) {
    HandPlay *play = context;
    Tournament *tournament = &play->tournament;
    if (!tournament->id && !tournaments_create(store, tournament, NULL, &play->failure))
        return;
    store_unlock_tournament(store, tournament->id); /* nothing resumes a casual one */
    int bots_seat = entrant_is_person(&tournament->entrants.items[SEAT_FIRST]);
    if (!games_save(store, tournament, (GameRecord *[]){&play->copy}, 1, &play->failure))
        return;
    schedule_free(schedules_plan(store, tournament->id, &play->failure)); /* marks it finished */
    if (play->event && !play->failure.kind)
        teams_add_trial(store, tournament->id, play->event, play->team, bots_seat, &play->failure);
}

static void end(void *context) {
    HandPlay *play = context;
    error_copy(&play->game.error, &play->failure);
    play->game.record.id = play->failure.kind ? 0 : play->copy.id;
    play->has_ended = true;
    session_leave(play->session, &play->activity);
}

static void on_tick(Activity *activity) {
    HandPlay *play = (HandPlay *)activity;
    if (play->game.stage < HAND_OVER || play->is_storing)
        return;
    hand_game_close(&play->game);
    play->is_storing =
        play->game.stage == HAND_OVER &&
        tournament_check_played(&play->tournament, &play->game.record, &play->failure);
    play->copy = play->game.record;
    if (play->is_storing)
        writer_submit(play->session->writer, (WriterJob){store_game, end, play});
    else
        end(play);
}

static void on_interrupt(Activity *activity) {
    hand_game_call_off(&((HandPlay *)activity)->game, "the referee was stopped");
    on_tick(activity);
}

void hand_play_start(HandPlay *play, Session *session) {
    play->activity = (Activity){on_tick, on_interrupt};
    play->session = session;
    hand_game_open(&play->game, session->pool, &play->tournament, play->event != 0);
    session_join(session, &play->activity);
}

void hand_play_free(HandPlay *play) {
    record_free(&play->game.record);
    error_clear(&play->game.error);
    error_clear(&play->failure);
    tournament_free(&play->tournament);
}

/* On its own. */

typedef struct {
    Activity activity; /* first, so that an Activity pointer is an Alone pointer */
    HandPlay play;
    void (*attend)(void *context, HandGame *game);
    void *context;
} Alone;

static void attend_to_person(Activity *activity) {
    Alone *alone = (Alone *)activity;
    if (alone->play.has_ended)
        session_leave(alone->play.session, activity);
    else if (alone->play.game.stage == HAND_PERSONS_TURN)
        alone->attend(alone->context, &alone->play.game);
}

bool hand_play_alone(Session *session, Tournament *tournament,
                     void (*attend)(void *context, HandGame *game), void *context, int64_t *id,
                     Error *error) {
    if (!session_create(session, tournament, NULL, error))
        return false;
    Alone alone = {
        {attend_to_person, attend_to_person}, {.tournament = *tournament}, attend, context};
    session_start(session, tournament);
    session_join(session, &alone.activity);
    hand_play_start(&alone.play, session);
    session_wait(session);
    *id = alone.play.game.record.id;
    if (!*id)
        tournaments_discard_if_empty(session->store, tournament->id);
    if (!session_is_interrupted(session) || alone.play.failure.kind)
        error_copy(error, &alone.play.game.error);
    alone.play.tournament = (Tournament){0}; /* it is the caller's */
    hand_play_free(&alone.play);
    return *id != 0;
}
