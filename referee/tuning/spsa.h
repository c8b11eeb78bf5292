/*
 * Simultaneous perturbation stochastic approximation (SPSA). Each step shifts every parameter at
 * once, up or down at random, and plays that version against its mirror image. All the parameters
 * then move toward the version that won more games. Shifts and moves shrink as the run goes on.
 *
 * So that steps can be played side by side, a step's two versions do not depend on the results of
 * the SPSA_LANES - 1 steps before it. That lag is fixed, so the path follows from the seed and the
 * results, however many cores there are. Nothing depends on the length of the run either, so a
 * finished one can be extended.
 */
#pragma once

#include "base/memory.h"
#include "referee/tuning/parameters.h"

enum { SPSA_LANES = 8, MAX_STEPS = 100000 };
enum { SIDE_PLUS, SIDE_MINUS, SIDES };

typedef struct {
    int wins[SIDES];
    int faults; /* how many of those games were lost by a fault */
} StepResult;

/* Release with spsa_free(). */
typedef struct {
    Parameters parameters;
    uint64_t seed;
    LIST(StepResult) steps;
    LIST(Vector) path; /* the start, and then the values after each step, not rounded */
} Spsa;

Spsa spsa_begin(const Parameters *parameters, uint64_t seed);
/* One of the two versions that play in a step, counted from 0. That may be any step before
 * steps.count + SPSA_LANES. Its values are within their ranges, and whole where they must be. */
Vector spsa_version(const Spsa *spsa, int step, int side);
/* Takes the next step. */
void spsa_record(Spsa *spsa, StepResult result);
/* The best guess so far: the mean of the path's second half, which is steadier than its end. */
Vector spsa_estimate(const Spsa *spsa);
void spsa_free(Spsa *spsa);
