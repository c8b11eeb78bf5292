/* Guesses which move is quickest to prove a win. A bad guess costs time, and changes no answer. */
#pragma once

#include "bots/engine/solver/solver.h"

/* A position as the search sees it. The kings are not next to each other. */
typedef struct {
    Position position; /* squares that neither king can reach are not open */
    int room;          /* how many are */
    int promise;       /* for the side that has just moved */
    bool is_sealed;
} Node;

typedef struct {
    Node items[DIRECTIONS];
    int count;
} Children;

Node order_survey(const Solver *solver, Position position);
/* What the safe moves lead to, the most promising first. */
void order_expand(const Solver *solver, const Position *position, Children *children);
/* Orders them again by looking ahead, further where more room makes a mistake dearer. */
void order_refine(Solver *solver, int room, Children *children);
