/* `make search-speed`: how fast `search` and `neural` are with each kit, in CPU time, over whole
 * games. */
#include "bots/bot.h"
#include "referee/rules/openings.h"

#include <stdio.h>
#include <time.h>

/* Against itself from the corners, for as long as there is anything to search. */
static void measure(const char *spec, const Kit *kit, int size) {
    Bot bot;
    Error error = {0};
    if (!kit || !bot_open(&bot, spec, &error))
        return;
    bot.kit = kit;
    double nodes = 0, moves = 0;
    clock_t began = clock();
    Position position = position_start(opening_from_corners(size));
    while (kit_safe_moves(&position).count > 0 && !kit_is_sealed(kit, &position)) {
        position = position_after(position, bot_move(&bot, &position));
        nodes += (double)bot.thought.nodes;
        moves++;
    }
    double seconds = (double)(clock() - began) / CLOCKS_PER_SEC;
    printf("%-6s %-8s %4d %9.1f %9.1f\n", spec, kit->name, size, nodes / seconds / 1e6,
           1000 * seconds / moves);
    bot_close(&bot);
}

int main(void) {
    static const int SIZES[] = {8, 11, 15};
    static const char *const SPECS[] = {"search", "neural"};
    puts("bot    kit      size M nodes/s ms a move");
    for (size_t spec = 0; spec < COUNT_OF(SPECS); spec++)
        for (size_t i = 0; i < COUNT_OF(SIZES); i++) {
            measure(SPECS[spec], kit_avx2(), SIZES[i]);
            measure(SPECS[spec], &KIT_PORTABLE, SIZES[i]);
        }
    return 0;
}
