#include "referee/arena/examiner.h"

#include "referee/arena/bout.h"
#include "referee/arena/player.h"

typedef struct {
    Bout bout; /* first, so that a Bout pointer is a Candidate pointer */
    Player *player;
    Exam *exam;
} Candidate;

struct Examiner {
    Venue venue; /* first, likewise */
    ExaminerHooks hooks;
    const Tournament *tournament;
    Candidate *candidates;
    int count;
};

static bool spar(Bout *bout, Square *move) {
    Examiner *examiner = bout->context;
    if (exam_has_seen_enough(((Candidate *)bout)->exam, &bout->record))
        return false;
    *move =
        examiner->hooks.spar(examiner->venue.options.context, &bout->record, &bout->game.position);
    return true;
}

static void on_bout_end(Bout *bout, void *context) {
    Examiner *examiner = context;
    if (bout->game.action.state == GAME_ABANDONED)
        error_set(&examiner->venue.error, ERROR_SYSTEM,
                  "this machine has no sockets or ports to spare. Raise ulimit -n, or lower "
                  "--concurrency");
    else
        exam_mark(((Candidate *)bout)->exam, &bout->record, bout->game.action.state,
                  examiner->venue.timeout_ms);
    record_free(&bout->record);
}

/* Replicas take turns, so that each is seen. An absent one is tried too, and fails its exam. */
static Endpoint *next_endpoint(const Candidate *candidate) {
    const Player *player = candidate->player;
    Endpoint *endpoint = player->endpoints.items[candidate->exam->series % player->endpoints.count];
    return endpoint_is_free(endpoint) || (endpoint->state == ENDPOINT_ABSENT && !endpoint->pinging)
               ? endpoint
               : NULL;
}

static bool start_game(Examiner *examiner, Candidate *candidate) {
    Endpoint *endpoint = next_endpoint(candidate);
    if (!endpoint)
        return false;
    Bout *bout = &candidate->bout;
    *bout = (Bout){.record = exam_deal(candidate->exam, examiner->tournament),
                   .stand_in = spar,
                   .on_end = on_bout_end,
                   .context = examiner};
    bool moves_first = bout->record.fixture.players[SEAT_FIRST] == candidate->exam->bot;
    bout_begin(bout, moves_first ? endpoint : NULL, moves_first ? NULL : endpoint);
    return true;
}

static void advance(Venue *venue) {
    Examiner *examiner = (Examiner *)venue;
    int asked = examiner->tournament->concurrency;
    int room = LESSER(asked ? asked : examiner->count, GREATER(venue->descriptors / 2, 1)),
        cores = asked ? asked : venue->cores;
    bool all_over = true;
    for (Candidate *candidate = examiner->candidates;
         candidate < examiner->candidates + examiner->count; candidate++) {
        room -= candidate->bout.is_playing;
        cores -= candidate->bout.is_playing && candidate->player->traits.thinks;
    }
    for (Candidate *candidate = examiner->candidates;
         candidate < examiner->candidates + examiner->count; candidate++) {
        if (candidate->exam->is_over || venue->error.kind)
            continue;
        all_over = false;
        player_tend(candidate->player);
        bool thinks = candidate->player->traits.thinks;
        if (!candidate->bout.is_playing && room > 0 && (!thinks || cores > 0) &&
            start_game(examiner, candidate)) {
            room--;
            cores -= thinks;
        }
    }
    if (all_over || venue->error.kind)
        examiner->hooks.end(venue->options.context, &venue->error);
}

Examiner *examiner_open(const VenueOptions *options, const ExaminerHooks *hooks,
                        const Tournament *tournament, Exam *exams) {
    Examiner *examiner = NEW(Examiner);
    int count = tournament->entrants.count - 1;
    *examiner = (Examiner){.hooks = *hooks,
                           .tournament = tournament,
                           .candidates = NEW_ARRAY(Candidate, count),
                           .count = count};
    venue_open(&examiner->venue, options, tournament, advance);
    examiner->venue.short_of_descriptors = examiner->venue.descriptors < 2 * count;
    for (int i = 0; i < count; i++)
        examiner->candidates[i] =
            (Candidate){.player = player_open(&examiner->venue, &tournament->entrants.items[i], 1),
                        .exam = &exams[i]};
    return examiner;
}

void examiner_stop(Examiner *examiner) {
    if (!examiner->venue.client)
        return;
    for (Candidate *candidate = examiner->candidates;
         candidate < examiner->candidates + examiner->count; candidate++) {
        if (candidate->bout.is_playing)
            bout_abort(&candidate->bout);
        record_free(&candidate->bout.record);
        player_close(candidate->player);
    }
    venue_close(&examiner->venue);
}

void examiner_free(Examiner *examiner) {
    free(examiner->candidates);
    free(examiner);
}
