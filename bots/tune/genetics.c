#include "bots/tune/genetics.h"

#include "base/memory.h"

#include <math.h>

enum { TOURNAMENT_SIZE = 3, INDIVIDUALS_PER_ELITE = 10, STEPS_IN_A_RANGE = 10000 };

static const double MUTATION_CHANCE = 0.25;
static const double MUTATION_SPREAD = 0.1; /* a standard deviation, as a share of the range */

/* Clamps a value to its bounds, and rounds it to few enough digits for a person to read. */
static double round_and_clamp(const Weight *weight, double value) {
    double range = weight->high - weight->low, scale = 1;
    while (range > 0 && range * scale < STEPS_IN_A_RANGE)
        scale *= 10;
    value = round(value * scale) / scale + 0.0; /* the sum turns -0 into 0 */
    return LESSER(GREATER(value, weight->low), weight->high);
}

/* A sum of three uniform draws is nearly standard normal, and is the same on every machine. */
static double random_normal(Rng *rng) {
    double sum = 0;
    for (int i = 0; i < 3; i++)
        sum += rng_fraction(rng);
    return 2 * sum - 3;
}

void genetics_seed(const Weight *table, const Weights *initial, Weights *population, int size,
                   Rng *rng) {
    for (int i = 0; i < size; i++) {
        population[i] = *initial;
        double chance = i == 0 ? 0 : 1;
        genetics_mutate(table, &population[i], chance, rng);
    }
}

void genetics_rank(Weights *population, double *fitness, int size) {
    for (int i = 1; i < size; i++) {
        Weights individual = population[i];
        double own = fitness[i];
        int place = i;
        for (; place > 0 && fitness[place - 1] < own; place--) {
            population[place] = population[place - 1];
            fitness[place] = fitness[place - 1];
        }
        population[place] = individual;
        fitness[place] = own;
    }
}

int genetics_select(int size, Rng *rng) {
    int best = size;
    for (int i = 0; i < TOURNAMENT_SIZE; i++) {
        int rival = rng_below(rng, size);
        best = LESSER(best, rival);
    }
    return best;
}

Weights genetics_cross(const Weight *table, const Weights *a, const Weights *b, Rng *rng) {
    Weights child = *a;
    for (int i = 0; table[i].key; i++)
        if (a->values[i] != b->values[i])
            child.values[i] = round_and_clamp(
                &table[i], a->values[i] + rng_fraction(rng) * (b->values[i] - a->values[i]));
    return child;
}

void genetics_mutate(const Weight *table, Weights *weights, double chance, Rng *rng) {
    for (int i = 0; table[i].key; i++) {
        if (rng_fraction(rng) >= chance)
            continue;
        double nudge = random_normal(rng) * MUTATION_SPREAD * (table[i].high - table[i].low);
        weights->values[i] = round_and_clamp(&table[i], weights->values[i] + nudge);
    }
}

int genetics_elites(int size) {
    return GREATER(1, size / INDIVIDUALS_PER_ELITE);
}

void genetics_breed(const Weight *table, const Weights *ranked, Weights *children, int size,
                    Rng *rng) {
    int elites = genetics_elites(size);
    for (int i = 0; i < elites; i++)
        children[i] = ranked[i];
    for (int i = elites; i < size; i++) {
        const Weights *mother = &ranked[genetics_select(size, rng)];
        const Weights *father = &ranked[genetics_select(size, rng)];
        children[i] = genetics_cross(table, mother, father, rng);
        genetics_mutate(table, &children[i], MUTATION_CHANCE, rng);
    }
}

Weights genetics_average(const Weight *table, const Weights *individuals, int count) {
    Weights average = {{0}};
    for (int i = 0; table[i].key; i++) {
        double sum = 0;
        for (int member = 0; member < count; member++)
            sum += individuals[member].values[i];
        average.values[i] = round_and_clamp(&table[i], sum / count);
    }
    return average;
}
