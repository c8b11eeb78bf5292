/*
 * The judge estimates how good each move is, where the solver cannot prove it. This is all that an
 * analysis knows of evaluation, so another evaluation need only replace judge.c.
 */
#pragma once

#include "bots/engine/budget.h"
#include "referee/game/analysis.h"

/* Is stored with each analysis. Change it when the results change, and they are worked out anew. */
extern const char JUDGE_NAME[];

typedef struct Judge Judge;

/* The legal moves of a position, each with the mover's score after it. None claims a proof. */
typedef struct {
    Moves moves;
    int scores[DIRECTIONS];
} MoveScores;

/* `nodes` is the most that it will be given for one position. Release with judge_free(). */
Judge *judge_new(int64_t nodes);
void judge_free(Judge *judge);
/* Looks equally far behind each move, until the budget is spent. False if that came too soon. */
bool judge_rate(Judge *judge, const Position *position, Budget *budget, MoveScores *rated);
