/* Games of the network against itself, which give the positions that it learns from. */
#pragma once

#include "bots/engine/neural/selective.h"
#include "referee/rules/rng.h"

typedef struct {
    Position position;
    float chance; /* that the side to move wins */
} Sample;

typedef LIST(Sample) Samples;

/* Plays from a random opening with `nodes` for each move, and adds to `samples`. */
void selfplay_game(const NeuralNet *network, int nodes, Rng rng, Samples *samples);
