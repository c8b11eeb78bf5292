/* `make search-speed`: how fast `search` is with each kit, in CPU time, over whole games. */
#include "bots/engine/search/alphabeta.h"
#include "referee/rules/openings.h"

#include <stdio.h>
#include <time.h>

enum { NODES_FOR_A_MOVE = 200000, TABLE_BITS = 15 };

typedef struct {
    int64_t positions, nodes, moves, depths;
} Totals;

/* Against itself, for as long as there is anything to search. */
static void play(const Kit *kit, Opening opening, Totals *totals) {
    Weights weights = weights_at_start(EVALUATION_WEIGHTS);
    TranspositionTable table = transpositions_new(TABLE_BITS);
    Position position = position_start(opening);
    while (kit_safe_moves(&position).count > 0 && !kit_is_sealed(kit, &position)) {
        transpositions_clear(&table);
        AlphaBeta search = {kit, weights.values, &table, {NODES_FOR_A_MOVE}};
        Choice choice = alphabeta_deepen(&search, &position, MAX_PLIES);
        if (!search.budget.is_spent)
            break;
        totals->positions += search.positions;
        totals->nodes += search.budget.nodes;
        totals->depths += choice.depth;
        totals->moves++;
        position = position_after(position, choice.move);
    }
    transpositions_free(&table);
}

static void measure(const Kit *kit, int size) {
    Totals totals = {0};
    clock_t began = clock();
    play(kit, opening_from_corners(size), &totals);
    double seconds = (double)(clock() - began) / CLOCKS_PER_SEC, moves = (double)totals.moves;
    printf("%-8s %4d %13.1f %9.1f %9.1f %6.1f\n", kit->name, size,
           (double)totals.positions / seconds / 1e6, (double)totals.nodes / seconds / 1e6,
           1000 * seconds / moves, (double)totals.depths / moves);
}

int main(void) {
    static const int SIZES[] = {8, 11, 15};
    puts("kit      size M positions/s M nodes/s ms a move  depth");
    for (size_t i = 0; i < COUNT_OF(SIZES); i++) {
        if (kit_avx2())
            measure(kit_avx2(), SIZES[i]);
        measure(&KIT_PORTABLE, SIZES[i]);
    }
    return 0;
}
