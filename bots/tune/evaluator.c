#include "bots/tune/evaluator.h"

#include "base/batch.h"
#include "bots/catalog.h"
#include "bots/sim.h"
#include "referee/causes.h"

#include <assert.h>

static void shuffle(Openings *list, Rng *rng) {
    for (int left = list->count; left > 1; left--) {
        Opening *drawn = &list->items[rng_below(rng, left)], last = list->items[left - 1];
        list->items[left - 1] = *drawn;
        *drawn = last;
    }
}

OpeningCycle cycle_shuffled(const Openings *openings, uint64_t seed) {
    OpeningCycle cycle = {.size_count = 0};
    Rng rng = rng_seeded(hash_string(seed, "deck"));
    for (int size = MIN_SIZE; size <= MAX_SIZE; size++) {
        Openings list = {0};
        FOR_EACH (const Opening, opening, openings)
            if (opening->size == size)
                LIST_PUSH(&list, *opening);
        shuffle(&list, &rng);
        if (list.items)
            cycle.by_size[cycle.size_count++] = list;
    }
    assert(cycle.size_count > 0);
    return cycle;
}

Opening cycle_opening(const OpeningCycle *cycle, long long number) {
    const Openings *list = &cycle->by_size[number % cycle->size_count];
    return list->items[number / cycle->size_count % list->count];
}

long long cycle_fresh_count(const OpeningCycle *cycle) {
    int smallest = 0;
    for (int i = 1; i < cycle->size_count; i++)
        if (cycle->by_size[i].count < cycle->by_size[smallest].count)
            smallest = i;
    return (long long)cycle->by_size[smallest].count * cycle->size_count + smallest;
}

uint64_t cycle_fingerprint(const OpeningCycle *cycle) {
    uint64_t hash = 0;
    for (int i = 0; i < cycle->size_count; i++)
        FOR_EACH (const Opening, opening, &cycle->by_size[i])
            hash = hash_number(hash, (uint64_t)opening_code(*opening));
    return hash;
}

void cycle_free(OpeningCycle *cycle) {
    for (int i = 0; i < cycle->size_count; i++)
        free(cycle->by_size[i].items);
}

static bool kings_touch(const Position *position) {
    return square_distance(position_mover(position), position_waiter(position)) <= 1;
}

/* The kings change seats, which passes the turn and keeps `plies` a count of squares entered. */
static Position with_turn_passed(Position position) {
    Square first = position.kings[SEAT_FIRST];
    position.kings[SEAT_FIRST] = position.kings[SEAT_SECOND];
    position.kings[SEAT_SECOND] = first;
    return position;
}

int solo_turns_survived(Bot *bot, Opening opening, uint64_t seed) {
    Position position = position_start(opening);
    int turns = 0;
    bot_begin_game(bot, seed);
    while (!kings_touch(&position) && kit_safe_moves(&position).count > 0) {
        position = with_turn_passed(position_after(position, bot_move(bot, &position)));
        turns += !kings_touch(&position);
    }
    return turns;
}

typedef struct {
    const Evaluator *evaluator;
    Trial trial;
    atomic_int *points; /* whole numbers, so that the order of adding them cannot matter */
} Measurement;

static int turns_from_both_starts(Players *players, Opening opening, uint64_t seed) {
    Opening swapped = {opening.size, {opening.starts[SEAT_SECOND], opening.starts[SEAT_FIRST]}};
    int turns = solo_turns_survived(&players->candidate, opening, seed);
    return turns + solo_turns_survived(&players->candidate, swapped, seed);
}

static int wins_from_both_seats(Players *players, int opponent_count, Opening opening,
                                uint64_t seed) {
    Bot *opponent = &players->opponents[seed % (uint64_t)opponent_count];
    int wins = 0;
    for (Seat seat = SEAT_FIRST; seat <= SEAT_SECOND; seat++) {
        GameRecord record = {.opening = opening, .seeds = {(uint32_t)seed, (uint32_t)(seed >> 32)}};
        Bot *bots[SEATS] = {opponent, opponent};
        bots[seat] = &players->candidate;
        sim_play(bots, &record);
        wins += record.winner == seat;
    }
    return wins;
}

static bool is_stopped(const Evaluator *evaluator) {
    return evaluator->stop && *evaluator->stop;
}

static void play_pair(void *context, int thread, int job) {
    const Measurement *measurement = context;
    const Evaluator *evaluator = measurement->evaluator;
    if (is_stopped(evaluator))
        return;
    int candidate = job / measurement->trial.pairs;
    long long number = measurement->trial.first + job % measurement->trial.pairs;
    Opening opening = cycle_opening(&evaluator->openings, number);
    uint64_t seed = hash_number(evaluator->seed, (uint64_t)number);
    Players *players = &evaluator->players[thread];
    players->candidate.weights = measurement->trial.candidates[candidate];
    measurement->points[candidate] +=
        evaluator->opponent_count == 0
            ? turns_from_both_starts(players, opening, seed)
            : wins_from_both_seats(players, evaluator->opponent_count, opening, seed);
}

static bool report(void *context, int jobs_begun) {
    const Measurement *measurement = context;
    const Evaluator *evaluator = measurement->evaluator;
    if (evaluator->report)
        evaluator->report(evaluator->context, measurement->trial.pairs_before + jobs_begun);
    return !is_stopped(evaluator);
}

bool evaluator_measure(const Evaluator *evaluator, Trial trial, double *fitness) {
    Measurement measurement = {evaluator, trial, NEW_ARRAY(atomic_int, trial.count)};
    batch_run(
        &(Batch){trial.count * trial.pairs, evaluator->threads, play_pair, report, &measurement});
    for (int i = 0; i < trial.count; i++)
        fitness[i] = measurement.points[i] / (2.0 * trial.pairs);
    free(measurement.points);
    return !is_stopped(evaluator);
}

bool evaluator_check_player(const char *spec, Error *error) {
    if (!bot_check_spec(spec, error))
        return false;
    const Strategy *strategy = catalog_find(spec);
    return !strategy->keeps_memory ||
           REFUSE(error, "%s learns from game to game, so it cannot take part in a fair tuning run",
                  strategy->name);
}

bool evaluator_open(Evaluator *evaluator, const char *spec, const char *const *opponents,
                    int threads, Error *error) {
    *evaluator = (Evaluator){.players = NEW_ARRAY(Players, threads), .threads = threads};
    if (!evaluator_check_player(spec, error))
        return false;
    const Strategy *strategy = catalog_find(spec);
    if (weights_count(strategy->weights) == 0)
        return REFUSE_FOR(error, CAUSE_NO_WEIGHTS, "%s has no weights to tune", strategy->name);
    for (; opponents[evaluator->opponent_count]; evaluator->opponent_count++) {
        assert(evaluator->opponent_count < MAX_OPPONENTS);
        if (!evaluator_check_player(opponents[evaluator->opponent_count], error))
            return false;
    }
    for (Players *own = evaluator->players; own < evaluator->players + threads; own++) {
        if (!bot_open(&own->candidate, spec, error))
            return false;
        for (int i = 0; opponents[i]; i++)
            if (!bot_open(&own->opponents[i], opponents[i], error))
                return false;
    }
    evaluator->initial = evaluator->players->candidate.weights;
    return true;
}

void evaluator_close(Evaluator *evaluator) {
    for (int i = 0; i < evaluator->threads; i++) {
        bot_close(&evaluator->players[i].candidate);
        for (int place = 0; place < evaluator->opponent_count; place++)
            bot_close(&evaluator->players[i].opponents[place]);
    }
    free(evaluator->players);
    cycle_free(&evaluator->openings);
}
