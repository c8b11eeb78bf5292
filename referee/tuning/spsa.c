#include "referee/tuning/spsa.h"

#include "referee/rules/rng.h"

#include <assert.h>
#include <math.h>

/* These two are shares of a parameter's range, at the first step. A move is this large only if one
 * side wins every game. */
#define FIRST_SHIFT 0.2
#define FIRST_MOVE 0.12
/* The usual exponents of SPSA's gain sequences, gamma and alpha. */
#define SHIFT_DECAY 0.101
#define MOVE_DECAY 0.602

enum {
    STABILITY = 30,       /* SPSA's A: moves shrink little during so many steps */
    CONVINCING_GAMES = 16 /* a step with fewer is more a matter of luck, and moves less */
};

typedef struct {
    double direction; /* of the plus side: 1 or -1 */
    double dither;    /* from 0 up to 1 */
} Draw;

static Draw draw(const Spsa *spsa, int step, int parameter) {
    Rng rng = rng_seeded(hash_number(hash_number(spsa->seed, (uint64_t)step), (uint64_t)parameter));
    double direction = rng_below(&rng, 2) ? 1 : -1;
    return (Draw){direction, rng_fraction(&rng)};
}

static double within_range(const Parameter *parameter, double value) {
    return fmin(fmax(value, parameter->low), parameter->high);
}

Spsa spsa_begin(const Parameters *parameters, uint64_t seed) {
    Spsa spsa = {*parameters, seed};
    LIST_PUSH(&spsa.path, parameters_start(parameters));
    return spsa;
}

Vector spsa_version(const Spsa *spsa, int step, int side) {
    assert(step < spsa->steps.count + SPSA_LANES);
    Vector point = spsa->path.items[GREATER(step + 1 - SPSA_LANES, 0)];
    for (int i = 0; i < spsa->parameters.count; i++) {
        const Parameter *parameter = &spsa->parameters.items[i];
        bool is_whole = parameter->decimals == 0;
        Draw drawn = draw(spsa, step, i);
        double shift =
            (parameter->high - parameter->low) * FIRST_SHIFT / pow(step + 1, SHIFT_DECAY);
        /* Whole numbers stay at least 1 apart, and are rounded at random, so that 6.3 is 7 three
         * times in ten. Otherwise a narrow range would give both sides the same value. */
        shift = is_whole ? fmax(shift, 0.5) : shift;
        double value = point.values[i] + (side == SIDE_PLUS ? shift : -shift) * drawn.direction;
        point.values[i] = within_range(parameter, is_whole ? floor(value + drawn.dither) : value);
    }
    return point;
}

void spsa_record(Spsa *spsa, StepResult result) {
    int step = spsa->steps.count, plus = result.wins[SIDE_PLUS], minus = result.wins[SIDE_MINUS];
    double lead = (double)(plus - minus) / GREATER(plus + minus, CONVINCING_GAMES);
    double share = lead * FIRST_MOVE / pow(1 + (double)step / STABILITY, MOVE_DECAY);
    Vector point = spsa->path.items[step];
    for (int i = 0; i < spsa->parameters.count; i++) {
        const Parameter *parameter = &spsa->parameters.items[i];
        double move = (parameter->high - parameter->low) * share * draw(spsa, step, i).direction;
        point.values[i] = within_range(parameter, point.values[i] + move);
    }
    LIST_PUSH(&spsa->steps, result);
    LIST_PUSH(&spsa->path, point);
}

Vector spsa_estimate(const Spsa *spsa) {
    Vector mean = {0};
    int first = spsa->path.count / 2;
    for (int i = 0; i < spsa->parameters.count; i++) {
        for (int step = first; step < spsa->path.count; step++)
            mean.values[i] += spsa->path.items[step].values[i];
        mean.values[i] /= spsa->path.count - first;
    }
    return mean;
}

void spsa_free(Spsa *spsa) {
    free(spsa->steps.items);
    free(spsa->path.items);
}
