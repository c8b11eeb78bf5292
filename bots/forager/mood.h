/* The forager's state machine. The mood decides what it is worth to be near the opponent. */
#pragma once

#include "bots/engine/kit/kit.h"

typedef enum { MOOD_EXPLORE, MOOD_ATTACK, MOOD_RETREAT } Mood;

/* For the side to move. The numbers run from 0 to 1, so that their weights compare. */
typedef struct {
    double room_ratio; /* its share of the squares that either can reach, by who is nearer */
    double board_left;
    double distance;
    bool is_sealed_off;
} Features;

Features mood_features(const Kit *kit, const Position *position);
/* It follows the urge that is further over its threshold, and explores if neither is. */
Mood mood_next(Mood mood, const Features *features, const double *traits);
