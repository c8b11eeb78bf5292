/* The forager's weights. There are two sets of them: one for small boards, and one for large. */
#pragma once

#include "bots/weights.h"

enum { LARGEST_SMALL_BOARD = 11 };

/* A place in either set. */
typedef enum {
    TRAIT_RANGE,       /* of the scan, in turns */
    TRAIT_ROOM,        /* gain from the open squares within two steps */
    TRAIT_EXITS,       /* gain from those within one */
    TRAIT_SEALED_ROOM, /* the same two, once the kings cannot meet */
    TRAIT_SEALED_EXITS,
    TRAIT_TRAVEL,        /* the cost of a turn on the way */
    TRAIT_BESIDE,        /* the penalty next to the opponent */
    TRAIT_EXPLORE_BONUS, /* within four steps of the opponent, in the order of Mood */
    TRAIT_ATTACK_BONUS,
    TRAIT_RETREAT_BONUS,
    TRAIT_ATTACK_ROOM, /* an urge: a weight for each feature, and then a threshold */
    TRAIT_ATTACK_BOARD,
    TRAIT_ATTACK_DISTANCE,
    TRAIT_ATTACK_THRESHOLD,
    TRAIT_RETREAT_ROOM, /* another */
    TRAIT_RETREAT_BOARD,
    TRAIT_RETREAT_DISTANCE,
    TRAIT_RETREAT_THRESHOLD,
    TRAIT_INERTIA, /* added to the urge that it is already following */
    TRAITS,
} Trait;

extern const Weight FORAGER_WEIGHTS[2 * TRAITS + 1];

/* The set for that size of board, by Trait. */
const double *traits_for_size(const double *weights, int size);
