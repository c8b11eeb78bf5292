#include "bots/forager/traits.h"

/*
 * Before tuning, both sets hold one guess: make for open ground, crowd the opponent when level or
 * ahead, back off when well behind, and hug the walls once sealed in.
 */
/* clang-format off */
#define TRAIT_SET(board) \
    {board "_range",              4,     1, 8}, \
    {board "_room",               1,    -2, 4}, \
    {board "_exits",              0.5,  -2, 2}, \
    {board "_sealed_room",        0,    -2, 2}, \
    {board "_sealed_exits",      -0.8,  -2, 2}, \
    {board "_travel",             0.1,   0, 2}, \
    {board "_beside",             2,     0, 4}, \
    {board "_explore_bonus",      0.5,   0, 6}, \
    {board "_attack_bonus",       2,     0, 8}, \
    {board "_retreat_bonus",      0,    -3, 3}, \
    {board "_attack_room",        1,    -2, 2}, \
    {board "_attack_board",       0.3,  -2, 2}, \
    {board "_attack_distance",   -0.5,  -2, 2}, \
    {board "_attack_threshold",   0.5,  -2, 2}, \
    {board "_retreat_room",      -1,    -2, 2}, \
    {board "_retreat_board",      0,    -2, 2}, \
    {board "_retreat_distance",  -0.5,  -2, 2}, \
    {board "_retreat_threshold", -0.45, -2, 2}, \
    {board "_inertia",            0.05,  0, 0.5}
/* clang-format on */

const Weight FORAGER_WEIGHTS[2 * TRAITS + 1] = {TRAIT_SET("small"), TRAIT_SET("large")};

_Static_assert(2 * TRAITS <= MAX_WEIGHTS, "both sets must fit in a Weights");

const double *traits_for_size(const double *weights, int size) {
    return size <= LARGEST_SMALL_BOARD ? weights : weights + TRAITS;
}
