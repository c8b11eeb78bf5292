/* The outcome of a simulation: games between two shipped strategies, played without HTTP. */
#pragma once

#include "referee/formats/tournament.h"
#include "referee/stats/sprt.h"
#include "reports/data.h"

/* From the side of the first bot named. */
typedef struct {
    PairCounts pairs;
    long long plies;
    double seconds;
} SimResult;

void sim_report(const Tournament *tournament, const SimResult *result, Output output);
/* One game as a line of CSV, under SIM_CSV_HEADER. */
void sim_print_game(const Tournament *tournament, const GameRecord *record, Output output);

#define SIM_CSV_HEADER "pair,first,second,size,first_start,second_start,winner,reason,plies,moves"
