#include "bots/tune/tuner.h"

#include "base/file.h"
#include "bots/tune/genetics.h"

#include <assert.h>
#include <inttypes.h>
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

#define TITLE "kings tune checkpoint, format "
#define FORMAT "1"
#define GENERATIONS "generations = "
#define CHECKSUM "checksum = "

static void add_checksum(Text *text) {
    text_format(text, CHECKSUM "%016" PRIx64 "\n", hash_string(0, text_string(text)));
}

char *checkpoint_write(const Tuner *tuner, const char *settings) {
    Text text = {0};
    text_format(&text, TITLE FORMAT "\n%s" GENERATIONS "%d\n", settings, tuner->generation);
    int count = weights_count(tuner->strategy->weights);
    for (int member = 0; tuner->ranked && member < tuner->size; member++)
        for (int i = 0; i < count; i++)
            text_format(&text, "%.17g%c", tuner->ranked[member].values[i],
                        i + 1 < count ? ' ' : '\n');
    add_checksum(&text);
    return text_take(&text);
}

static bool refuse_as_damaged(Error *error) {
    return REFUSE(error, "it is damaged");
}

static bool check_whole(const char *text, Error *error) {
    const char *format = string_after(text, TITLE), *checksum = strstr(text, "\n" CHECKSUM);
    if (!format)
        return REFUSE(error, "it is not a checkpoint of kings tune");
    if (!string_after(format, FORMAT "\n"))
        return REFUSE(error, "it is in the format of another version of kings");
    if (!checksum)
        return refuse_as_damaged(error);
    Text expected = {0};
    text_append(&expected, text, (size_t)(checksum + 1 - text));
    add_checksum(&expected);
    bool is_whole = string_equals(text, text_string(&expected));
    text_free(&expected);
    return is_whole || refuse_as_damaged(error);
}

static const char *next_line(char **cursor) {
    const char *line = file_next_line(cursor);
    return line ? line : "";
}

static bool check_settings(char **cursor, const char *settings, Error *error) {
    char *copy = string_copy(settings), *rest = copy;
    for (const char *wanted; !error->kind && (wanted = file_next_line(&rest));) {
        const char *stored = next_line(cursor);
        if (!string_equals(stored, wanted))
            error_set(error, ERROR_INPUT,
                      "it is of a run with \"%.200s\", and this one has \"%.200s\"", stored,
                      wanted);
    }
    free(copy);
    return !error->kind;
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
    const char *done = string_after(next_line(cursor), GENERATIONS);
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
    if (!check_whole(text, error))
        return false;
    char *copy = string_copy(text), *cursor = copy;
    next_line(&cursor);
    bool valid = check_settings(&cursor, settings, error) &&
                 (read_generation(&cursor, tuner) || refuse_as_damaged(error));
    free(copy);
    return valid;
}

void checkpoint_peek_seed(const char *text, uint64_t *seed) {
    static const char KEY[] = "\nseed = ";
    const char *line = strstr(text, KEY);
    if (line)
        *seed = strtoull(line + strlen(KEY), NULL, 10);
}
