#include "app/casual.h"

#include "app/play.h"
#include "bots/bot.h"
#include "db/games.h"
#include "db/tournaments.h"
#include "referee/arena/examiner.h"

static bool remember_id(void *context, const GameRecord *record) {
    *(int64_t *)context = record->id;
    return true;
}

bool play_one_game(Session *session, Tournament *tournament, int64_t *id, Error *error) {
    if (!session_create(session, tournament, NULL, error))
        return false;
    return play_alone(session, tournament, true, &(PlayHooks){remember_id, .context = id}, error);
}

typedef struct {
    Activity activity; /* first, so that an Activity pointer is a Check pointer */
    Session *session;
    Examiner *examiner;
    Bot partner;
    bool is_complete;
    Error *error;
} Check;

static Square spar(void *context, const Game *game) {
    Bot *partner = &((Check *)context)->partner;
    bot_begin_game(partner, game->record->seeds[game->action.seat]);
    return bot_move(partner, &game->position);
}

static void end_check(Activity *activity) {
    Check *check = (Check *)activity;
    examiner_close(check->examiner);
    session_leave(check->session, activity);
}

static void on_exams_over(void *context, const Error *error) {
    Check *check = context;
    check->is_complete = !error;
    error_copy(check->error, error);
    end_check(&check->activity);
}

static bool examine(Session *session, const Tournament *tournament, Exams *exams, Error *error) {
    Check check = {.activity.interrupt = end_check, .session = session, .error = error};
    if (!bot_open(&check.partner, STRATEGY_SPARRING.name, error))
        return false;
    session_start(session, tournament);
    session_join(session, &check.activity);
    check.examiner = examiner_open(session->pool, &(ExaminerHooks){spar, on_exams_over, &check},
                                   tournament, exams->items);
    session_wait(session);
    bot_close(&check.partner);
    return check.is_complete;
}

/* A game that was cut short has no result to store. */
static bool save_games(Store *store, const Tournament *tournament, const Exams *exams,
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
    int count = tournament->entrants.count;
    const char *partner = STRATEGY_SPARRING.name;
    LIST_PUSH(&tournament->entrants,
              (Entrant){.name = string_copy(partner), .address = string_copy(partner)});
    if (!session_create(session, tournament, NULL, error))
        return false;
    for (int i = 0; i < count; i++)
        LIST_PUSH(exams, exam_begin(i, count));
    if (examine(session, tournament, exams, error))
        return save_games(session->store, tournament, exams, error);
    tournaments_discard_if_empty(session->store, tournament->id);
    return false;
}

void exams_free(Exams *exams) {
    FOR_EACH (Exam, exam, exams)
        exam_free(exam);
    free(exams->items);
}
