/*
 * `make calibration`: does the side that the judge gives 80% win about 80% of the time? The games
 * are between equal bots, on openings from a seed that nothing was trained or tuned on. The judge
 * gets the nodes that an analysis has for a typical turn.
 */
#include "bots/engine/judge.h"
#include "bots/sim.h"
#include "referee/rules/openings.h"

#include <stdio.h>

enum { SEED = 80, GAMES = 600, PLIES_APART = 11, JUDGE_NODES = 15000, BANDS = 6 };

typedef struct {
    int positions, wins;
    double chances;
} Band;

/* The chance of the side to move, as an analysis states it. */
static double stated_chance(Judge *judge, const Position *position) {
    MoveScores rated;
    judge_rate(judge, position, &(Budget){JUDGE_NODES}, &rated);
    int best = SCORE_LOST;
    for (int i = 0; i < rated.moves.count; i++)
        best = GREATER(best, rated.scores[i]);
    return score_chance(best);
}

/* Counts from the favourite's side, in bands round 50%, 60% and so on. */
static void tally(Judge *judge, const GameRecord *record, int first_ply, Band bands[BANDS]) {
    for (int ply = first_ply; ply < record->plies; ply += PLIES_APART) {
        Position position = record_position(record, ply);
        double chance = stated_chance(judge, &position), best = GREATER(chance, 1 - chance);
        Band *band = &bands[(int)(10 * best - 4.5)];
        band->positions++;
        band->chances += best;
        band->wins += (chance >= 0.5) == (record->winner == position_turn(&position));
    }
}

static bool measure(const char *spec) {
    Bot first, second;
    Error error = {0};
    if (!bot_open(&first, spec, &error) || !bot_open(&second, spec, &error))
        return false;
    Openings openings = openings_random(ALL_SIZES, SEED);
    Judge *judge = judge_new(JUDGE_NODES);
    Band bands[BANDS] = {{0}};
    for (int game = 0; game < GAMES; game++) {
        GameRecord record = {.opening = openings_at(&openings, game)};
        sim_play((Bot *[]){&first, &second}, &record);
        tally(judge, &record, game % PLIES_APART, bands);
    }
    printf("%d games of %s against itself\nstated    won positions\n", GAMES, spec);
    for (const Band *band = bands; band < bands + BANDS; band++)
        printf("%5.1f%% %5.1f%% %9d\n", 100 * band->chances / band->positions,
               100.0 * band->wins / band->positions, band->positions);
    judge_free(judge);
    openings_free(&openings);
    bot_close(&first);
    bot_close(&second);
    return true;
}

int main(void) {
    return !(measure("neural:nodes=3000") && measure("search:nodes=5000"));
}
