#include "bots/tune/tuner.h"

#include "bots/tune/genetics.h"

#include <string.h>

enum {
    BEST_IN_PLAYOFF = MIN_POPULATION,
    FINALISTS = BEST_IN_PLAYOFF + 2,
    PLAYOFF_LENGTH = 8, /* in generations' worth of openings */
};

static long long openings_dealt(const Tuner *tuner, int generations) {
    return (long long)generations * tuner->pairs;
}

static Weights *next_population(const Tuner *tuner) {
    const Assessor *assessor = &tuner->assessor;
    Rng rng = rng_seeded(
        hash_number(hash_string(assessor->seed, "breeding"), (uint64_t)tuner->generation));
    Weights *population = NEW_ARRAY(Weights, tuner->size);
    if (tuner->ranked)
        genetics_breed(tuner->strategy->weights, tuner->ranked, population, tuner->size, &rng);
    else
        genetics_seed(tuner->strategy->weights, &assessor->working, population, tuner->size, &rng);
    return population;
}

bool tuner_advance(Tuner *tuner, GenerationFitness *result) {
    Weights *population = next_population(tuner);
    double fitness[MAX_POPULATION];
    /* The elites are measured again with the rest, so that a lucky one does not stay for long. */
    Trial trial = {population, tuner->size, openings_dealt(tuner, tuner->generation), tuner->pairs};
    if (!assessor_measure(&tuner->assessor, trial, fitness)) {
        free(population);
        return false;
    }
    genetics_rank(population, fitness, tuner->size);
    *result = (GenerationFitness){.best = fitness[0]};
    for (int i = 0; i < tuner->size; i++)
        result->mean += fitness[i] / tuner->size;
    free(tuner->ranked);
    tuner->ranked = population;
    tuner->generation++;
    return true;
}

bool tuner_choose_champion(const Tuner *tuner, Champion *champion) {
    const Weights *working = &tuner->assessor.working;
    /* The working weights come first, to win any tie. An average has shed its members' noise. */
    Weights finalists[FINALISTS] = {
        *working,
        genetics_average(tuner->strategy->weights, tuner->ranked, GREATER(2, tuner->size / 4))};
    memcpy(&finalists[FINALISTS - BEST_IN_PLAYOFF], tuner->ranked,
           BEST_IN_PLAYOFF * sizeof(Weights));
    double fitness[FINALISTS];
    int pairs = PLAYOFF_LENGTH * tuner->pairs;
    Trial playoff = {finalists, FINALISTS, openings_dealt(tuner, tuner->generation), pairs};
    if (!assessor_measure(&tuner->assessor, playoff, fitness))
        return false;
    genetics_rank(finalists, fitness, FINALISTS);
    /* Even a play-off's winner may have been lucky, so it must beat the working weights again. */
    finalists[1] = *working;
    Trial rematch = {finalists, 2, playoff.first + pairs, pairs, FINALISTS * pairs};
    if (!assessor_measure(&tuner->assessor, rematch, fitness))
        return false;
    bool is_unchanged = fitness[0] <= fitness[1];
    *champion =
        (Champion){finalists[is_unchanged], is_unchanged, fitness[is_unchanged], fitness[1], pairs};
    return true;
}

long long tuner_openings_needed(const Tuner *tuner, int generations) {
    return openings_dealt(tuner, generations + 2 * PLAYOFF_LENGTH);
}

int tuner_playoff_pairs(const Tuner *tuner) {
    return (FINALISTS + 2) * PLAYOFF_LENGTH * tuner->pairs;
}

void tuner_free(Tuner *tuner) {
    assessor_close(&tuner->assessor);
    free(tuner->ranked);
}
