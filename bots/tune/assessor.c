#include "bots/tune/assessor.h"

#include "bots/batch.h"
#include "bots/catalog.h"
#include "bots/sim.h"
#include "bots/tune/solo.h"

#include <string.h>

typedef struct {
    const Assessor *assessor;
    Trial trial;
    atomic_int *points; /* whole numbers, so that the order of adding them cannot matter */
} Marking;

static int turns_from_both_starts(Bench *bench, Opening opening, uint64_t seed) {
    Opening swapped = {opening.size, {opening.starts[SEAT_SECOND], opening.starts[SEAT_FIRST]}};
    int turns = solo_turns_survived(&bench->candidate, opening, seed);
    return turns + solo_turns_survived(&bench->candidate, swapped, seed);
}

static int wins_from_both_seats(Bench *bench, int opponent_count, Opening opening, uint64_t seed) {
    Bot *opponent = &bench->opponents[seed % (uint64_t)opponent_count];
    int wins = 0;
    for (Seat seat = SEAT_FIRST; seat <= SEAT_SECOND; seat++) {
        GameRecord record = {.opening = opening, .seeds = {(uint32_t)seed, (uint32_t)(seed >> 32)}};
        Bot *bots[SEATS] = {opponent, opponent};
        bots[seat] = &bench->candidate;
        sim_play(bots, &record);
        wins += record.winner == seat;
    }
    return wins;
}

static bool is_stopped(const Assessor *assessor) {
    return assessor->stop && *assessor->stop;
}

static void play_pair(void *context, int thread, int job) {
    const Marking *marking = context;
    const Assessor *assessor = marking->assessor;
    if (is_stopped(assessor))
        return;
    int candidate = job / marking->trial.pairs;
    long long number = marking->trial.first + job % marking->trial.pairs;
    Opening opening = deck_deal(&assessor->deck, number);
    uint64_t seed = hash_number(assessor->seed, (uint64_t)number);
    Bench *bench = &assessor->benches[thread];
    bench->candidate.weights = marking->trial.candidates[candidate];
    marking->points[candidate] +=
        assessor->is_solo ? turns_from_both_starts(bench, opening, seed)
                          : wins_from_both_seats(bench, assessor->opponent_count, opening, seed);
}

static bool report(void *context, int jobs_begun) {
    const Marking *marking = context;
    const Assessor *assessor = marking->assessor;
    if (assessor->report)
        assessor->report(assessor->context, marking->trial.pairs_before + jobs_begun);
    return !is_stopped(assessor);
}

bool assessor_measure(const Assessor *assessor, Trial trial, double *fitness) {
    Marking marking = {assessor, trial, NEW_ARRAY(atomic_int, trial.count)};
    batch_run(&(Batch){trial.count * trial.pairs, assessor->threads, play_pair, report, &marking});
    for (int i = 0; i < trial.count; i++)
        fitness[i] = marking.points[i] / (2.0 * trial.pairs);
    free(marking.points);
    return !is_stopped(assessor);
}

/* Before it is opened, since a bot with a memory would make its file. */
static bool check_player(const char *spec, Error *error) {
    if (!bot_check_spec(spec, error))
        return false;
    const Strategy *strategy = catalog_find(spec);
    return !strategy->keeps_memory ||
           REFUSE(error, "%s learns from game to game, so it cannot take part in a fair tuning run",
                  strategy->name);
}

static bool check_tunable(const Strategy *strategy, Error *error) {
    if (weights_count(strategy->weights) > 0)
        return true;
    return REFUSE(error, "%s has no weights to tune; kings bot --list shows which strategies have",
                  strategy->name);
}

static bool add_opponent(Assessor *assessor, const char *spec, Error *error) {
    if (assessor->opponent_count == MAX_OPPONENTS)
        return REFUSE(error, "there may be at most %d", MAX_OPPONENTS);
    int place = assessor->opponent_count++;
    bool opened = check_player(spec, error);
    for (int i = 0; opened && i < assessor->threads; i++)
        opened = bot_open(&assessor->benches[i].opponents[place], spec, error);
    return opened;
}

static bool add_opponents(Assessor *assessor, const char *specs, Error *error) {
    static const char AND[] = " + ";
    const char *end = strstr(specs, AND);
    char *first = end ? string_slice(specs, end) : string_copy(specs);
    bool added = add_opponent(assessor, string_trim(first), error);
    free(first);
    return added && (!end || add_opponents(assessor, end + strlen(AND), error));
}

bool assessor_open(Assessor *assessor, const char *spec, const char *opponents, int threads,
                   Error *error) {
    *assessor =
        (Assessor){.benches = NEW_ARRAY(Bench, threads), .threads = threads, .is_solo = !opponents};
    if (!check_player(spec, error) || !check_tunable(catalog_find(spec), error))
        return false;
    for (int i = 0; i < threads; i++)
        if (!bot_open(&assessor->benches[i].candidate, spec, error))
            return false;
    assessor->working = assessor->benches->candidate.weights;
    if (opponents && !add_opponents(assessor, opponents, error))
        error_prefix(error, "--opponent");
    return !error->kind;
}

void assessor_close(Assessor *assessor) {
    for (int i = 0; i < assessor->threads; i++) {
        bot_close(&assessor->benches[i].candidate);
        for (int place = 0; place < assessor->opponent_count; place++)
            bot_close(&assessor->benches[i].opponents[place]);
    }
    free(assessor->benches);
    deck_free(&assessor->deck);
}
