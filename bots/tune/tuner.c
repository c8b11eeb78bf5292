#include "bots/tune/tuner.h"

#include "base/file.h"
#include "bots/tune/genetics.h"

#include <assert.h>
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
    const Evaluator *evaluator = &tuner->evaluator;
    Rng rng = rng_seeded(
        hash_number(hash_string(evaluator->seed, "breeding"), (uint64_t)tuner->generation));
    Weights *population = NEW_ARRAY(Weights, tuner->size);
    if (tuner->ranked)
        genetics_breed(tuner->strategy->weights, tuner->ranked, population, tuner->size, &rng);
    else
        genetics_seed(tuner->strategy->weights, &evaluator->initial, population, tuner->size, &rng);
    return population;
}

bool tuner_advance(Tuner *tuner, GenerationFitness *result) {
    assert(tuner->size <= MAX_POPULATION);
    Weights *population = next_population(tuner);
    double fitness[MAX_POPULATION];
    /* The elites are measured again with the rest, so that a lucky one does not stay for long. */
    Trial trial = {population, tuner->size, openings_dealt(tuner, tuner->generation), tuner->pairs};
    if (!evaluator_measure(&tuner->evaluator, trial, fitness)) {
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
    assert(tuner->ranked && tuner->size >= BEST_IN_PLAYOFF);
    const Weights *initial = &tuner->evaluator.initial;
    /* The initial weights come first, to win any tie. Averaging the best cancels some noise. */
    Weights finalists[FINALISTS] = {
        *initial,
        genetics_average(tuner->strategy->weights, tuner->ranked, GREATER(2, tuner->size / 4))};
    memcpy(&finalists[FINALISTS - BEST_IN_PLAYOFF], tuner->ranked,
           BEST_IN_PLAYOFF * sizeof(Weights));
    double fitness[FINALISTS];
    int pairs = PLAYOFF_LENGTH * tuner->pairs;
    Trial playoff = {finalists, FINALISTS, openings_dealt(tuner, tuner->generation), pairs};
    if (!evaluator_measure(&tuner->evaluator, playoff, fitness))
        return false;
    genetics_rank(finalists, fitness, FINALISTS);
    /* Even a play-off's winner may have been lucky, so it must beat the initial weights again. */
    finalists[1] = *initial;
    Trial rematch = {finalists, 2, playoff.first + pairs, pairs, FINALISTS * pairs};
    if (!evaluator_measure(&tuner->evaluator, rematch, fitness))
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
    evaluator_close(&tuner->evaluator);
    free(tuner->ranked);
}

#define GENERATIONS "generations = "

char *checkpoint_write(const Tuner *tuner, const char *settings) {
    Text text = {0};
    text_format(&text, GENERATIONS "%d\n", tuner->generation);
    int count = weights_count(tuner->strategy->weights);
    for (int member = 0; tuner->ranked && member < tuner->size; member++)
        for (int i = 0; i < count; i++)
            text_format(&text, "%.17g%c", tuner->ranked[member].values[i],
                        i + 1 < count ? ' ' : '\n');
    char *sealed = checkpoint_seal(settings, text_string(&text));
    text_free(&text);
    return sealed;
}

static bool read_individual(char **cursor, const Weight *table, Weights *individual) {
    for (int i = 0; table[i].key; i++) {
        const char *word = strsep(cursor, " \n");
        if (!word || !number_parse_real(word, table[i].low, table[i].high, &individual->values[i]))
            return false;
    }
    return true;
}

static bool read_generation(char **cursor, Tuner *tuner) {
    const char *line = file_next_line(cursor);
    const char *done = line ? string_after(line, GENERATIONS) : NULL;
    if (!done || !number_parse_int(done, 0, MAX_GENERATIONS, &tuner->generation))
        return false;
    if (tuner->generation == 0)
        return true;
    tuner->ranked = NEW_ARRAY(Weights, tuner->size);
    for (int i = 0; i < tuner->size; i++)
        if (!read_individual(cursor, tuner->strategy->weights, &tuner->ranked[i]))
            return false;
    return true;
}

bool checkpoint_read(const char *text, const char *settings, Tuner *tuner, Error *error) {
    char *body = checkpoint_unseal(text, settings, error), *cursor = body;
    bool valid = body && (read_generation(&cursor, tuner) || checkpoint_refuse_as_damaged(error));
    free(body);
    return valid;
}
