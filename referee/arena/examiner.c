#include "referee/arena/examiner.h"

typedef struct {
    GameRecord record; /* first, so that a GameRecord pointer is a Candidate pointer */
    Examiner *examiner;
    PooledBot *bot;
    Exam *exam;
    BuiltinPlayer partner;
    bool is_playing;
} Candidate;

struct Examiner {
    Source source; /* first, so that a Source pointer is an Examiner pointer */
    Pool *pool;
    ExaminerHooks hooks;
    const Tournament *tournament;
    LIST(Candidate) candidates;
    bool is_closing;
    Error error;
};

static bool spar(void *context, const Game *game, Square *move) {
    const Candidate *candidate = context;
    const ExaminerHooks *hooks = &candidate->examiner->hooks;
    if (exam_has_seen_enough(candidate->exam, game->record))
        return false;
    *move = hooks->spar(hooks->context, game);
    return true;
}

static void game_ended(Source *source, GameRecord *record, GameState state) {
    Examiner *examiner = (Examiner *)source;
    Candidate *candidate = (Candidate *)record;
    error_copy(&examiner->error, &pool_runtime(examiner->pool)->error);
    if (state == GAME_ABANDONED)
        runtime_fail_for_sockets(&examiner->error);
    else if (!examiner->is_closing)
        exam_mark(candidate->exam, record, state, examiner->tournament->timeout_ms);
    record_free(record);
    candidate->is_playing = false;
}

/* Replicas take turns, so that each is seen. An absent one is tried too, and fails its exam. */
static Endpoint *next_endpoint(const Candidate *candidate) {
    const PooledBot *bot = candidate->bot;
    Endpoint *endpoint = bot->endpoints.items[candidate->exam->series % bot->endpoints.count];
    bool is_ready =
        !bot->is_reserved && endpoint->status != ENDPOINT_PREPARING && endpoint_is_idle(endpoint);
    return is_ready ? endpoint : NULL;
}

static void start_game(Examiner *examiner, Candidate *candidate) {
    Endpoint *endpoint = next_endpoint(candidate);
    if (candidate->is_playing || !endpoint ||
        !pool_has_room_for(examiner->pool, &examiner->source, candidate->bot,
                           examiner->tournament->concurrency))
        return;
    candidate->record = exam_deal(candidate->exam, examiner->tournament);
    candidate->is_playing = true;
    Seat own = candidate->record.fixture.players[SEAT_FIRST] == candidate->exam->bot ? SEAT_FIRST
                                                                                     : SEAT_SECOND;
    Seating seats[SEATS];
    seats[own] = (Seating){candidate->bot, &endpoint->player, examiner->tournament->timeout_ms};
    seats[seat_other(own)] = (Seating){.player = &candidate->partner.player};
    pool_play(examiner->pool, &examiner->source, &candidate->record, seats, 0);
}

static void advance(Source *source) {
    Examiner *examiner = (Examiner *)source;
    bool all_over = true;
    error_copy(&examiner->error, &pool_runtime(examiner->pool)->error);
    FOR_EACH (Candidate, candidate, &examiner->candidates) {
        if (candidate->exam->is_over)
            continue;
        all_over = false;
        const Error *trouble = pooled_bot_error(candidate->bot);
        if (pooled_bot_start_fault(candidate->bot) && !candidate->is_playing)
            exam_fail_to_start(candidate->exam, trouble->message, examiner->tournament->timeout_ms);
        else if (!pooled_bot_start_fault(candidate->bot))
            error_copy(&examiner->error, trouble);
        if (!trouble && !examiner->error.kind)
            start_game(examiner, candidate);
    }
    if (all_over || examiner->error.kind)
        examiner->hooks.end(examiner->hooks.context,
                            examiner->error.kind ? &examiner->error : NULL);
}

Examiner *examiner_open(Pool *pool, const ExaminerHooks *hooks, const Tournament *tournament,
                        Exam *exams) {
    Examiner *examiner = NEW(Examiner);
    *examiner = (Examiner){.source = {advance, game_ended, .goes_first = true},
                           .pool = pool,
                           .hooks = *hooks,
                           .tournament = tournament};
    for (int i = 0; i < tournament->entrants.count - 1; i++) {
        const Entrant *entrant = &tournament->entrants.items[i];
        if (!*entrant->address)
            exam_fail_to_start(&exams[i], "it has no URL yet", tournament->timeout_ms);
        else
            LIST_PUSH(&examiner->candidates, (Candidate){.examiner = examiner,
                                                         .bot = pool_acquire(pool, tournament, i),
                                                         .exam = &exams[i]});
    }
    FOR_EACH (Candidate, candidate, &examiner->candidates)
        candidate->partner = (BuiltinPlayer){{&BUILTIN_PLAYER}, spar, candidate};
    pool_add_source(pool, &examiner->source);
    return examiner;
}

void examiner_close(Examiner *examiner) {
    examiner->is_closing = true;
    pool_remove_source(examiner->pool, &examiner->source, REFEREE_STOPPING);
    FOR_EACH (Candidate, candidate, &examiner->candidates)
        pool_release(examiner->pool, candidate->bot);
    error_clear(&examiner->error);
    free(examiner->candidates.items);
    free(examiner);
}
