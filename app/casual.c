#include "app/casual.h"

#include "bots/bot.h"
#include "db/games.h"
#include "db/tournaments.h"
#include "referee/arena/examiner.h"
#include "referee/game/audit.h"

#include <assert.h>

static bool remember_id(void *context, const GameRecord *record) {
    *(int64_t *)context = record->id;
    return true;
}

bool play_one_game(Session *session, Tournament *tournament, int64_t *id, Error *error) {
    if (!session_create(session, tournament, NULL, error))
        return false;
    return play_alone(session, tournament, true, &(PlayHooks){remember_id, .context = id}, error);
}

static bool cut_line(const GameRecord *record, int plies, Line *line, Error *error) {
    char *flaw = audit_record(record);
    /* A fault leaves a position that can be played on. */
    int last = record->plies - !reason_is_fault(record->reason);
    if (flaw)
        error_because(error, ERROR_DAMAGE, CAUSE_FLAWED_GAME, "game %lld is damaged: %s",
                      (long long)record->id, flaw);
    else if (plies > last)
        error_set(error, ERROR_INPUT, "game %lld can be played on from plies 0 to %d, not from %d",
                  (long long)record->id, last, plies);
    else
        *line = line_of(record->opening, record->moves, plies);
    free(flaw);
    return !error->kind;
}

bool stored_line(Session *session, int64_t id, int plies, Line *line, Error *error) {
    StoredGame game = {0};
    if (session_open_store(session, STORE_WRITE, error) &&
        games_load(session->store, id, &game, error))
        cut_line(&game.record, plies, line, error);
    stored_game_free(&game);
    return !error->kind;
}

typedef struct {
    Activity activity; /* first, so that an Activity pointer is a Check pointer */
    Session *session;
    Examiner *examiner;
    Bot partner;
    PlayHooks hooks;
    PlayResult *result;
} Check;

static Square spar(void *context, const Game *game) {
    Bot *partner = &((Check *)context)->partner;
    bot_begin_game(partner, game->record->seeds[game->action.seat]);
    return bot_move(partner, &game->position);
}

static void on_exams_over(void *context, const Error *error) {
    Check *check = context;
    error_copy(&check->result->error, error);
    examiner_close(check->examiner);
    bot_close(&check->partner);
    if (check->hooks.ended)
        check->hooks.ended(check->hooks.context);
    session_leave(check->session, &check->activity);
    free(check);
}

static void on_interrupt(Activity *activity) {
    ((Check *)activity)->result->was_interrupted = true;
    on_exams_over(activity, NULL);
}

void check_prepare(Tournament *tournament, Exams *exams) {
    int count = tournament->entrants.count;
    for (int i = 0; i < count; i++)
        LIST_PUSH(exams, exam_begin(i, count));
    const char *partner = STRATEGY_SPARRING.name;
    LIST_PUSH(&tournament->entrants,
              (Entrant){.name = string_copy(partner), .address = string_copy(partner)});
}

void check_start(Session *session, const Tournament *tournament, Exams *exams,
                 const PlayHooks *hooks, PlayResult *result) {
    Check *check = NEW(Check);
    *check = (Check){
        .activity.interrupt = on_interrupt, .session = session, .hooks = *hooks, .result = result};
    *result = (PlayResult){0};
    bot_open(&check->partner, STRATEGY_SPARRING.name, &result->error);
    assert(!result->error.kind); /* it has no settings to get wrong */
    session_join(session, &check->activity);
    check->examiner = examiner_open(session->pool, &(ExaminerHooks){spar, on_exams_over, check},
                                    tournament, exams->items);
}

/* A game that was cut short has no result to store. */
bool check_save_games(Store *store, const Tournament *tournament, const Exams *exams,
                      Error *error) {
    LIST(GameRecord *) finished = {0};
    FOR_EACH (const Exam, exam, exams)
        FOR_EACH (GameRecord *, game, &exam->games)
            if ((*game)->detail)
                LIST_PUSH(&finished, *game);
    games_save(store, tournament, finished.items, finished.count, error);
    free(finished.items);
    return !error->kind;
}

bool check_bots(Session *session, Tournament *tournament, Exams *exams, Error *error) {
    check_prepare(tournament, exams);
    if (!session_create(session, tournament, NULL, error))
        return false;
    PlayResult result;
    session_start(session, tournament);
    check_start(session, tournament, exams, &(PlayHooks){0}, &result);
    session_wait(session);
    *error = result.error;
    if (!error->kind && !result.was_interrupted)
        return check_save_games(session->store, tournament, exams, error);
    tournaments_discard_if_empty(session->store, tournament->id);
    return false;
}

void exams_free(Exams *exams) {
    FOR_EACH (Exam, exam, exams)
        exam_free(exam);
    free(exams->items);
}
