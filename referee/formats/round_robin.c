/* Everyone plays everyone, in the fewest rounds possible. */
#include "referee/formats/format.h"
#include "referee/formats/schedule.h"

static int count_rounds(const Tournament *tournament) {
    int entrants = tournament->entrants.count;
    return entrants % 2 ? entrants : entrants - 1;
}

/*
 * The circle method: one place stands still while the others turn round it. With an odd number
 * of entrants the still place is empty, and whoever faces it rests.
 */
static void pair_by_circle(Schedule *schedule) {
    const Tournament *tournament = &schedule->tournament;
    int entrants = tournament->entrants.count;
    int turning = count_rounds(tournament);
    for (int round = 0; round < turning; round++) {
        if (turning < entrants)
            schedule_add(schedule, match_new(tournament, round, turning, round + 1));
        for (int step = 1; step <= turning / 2; step++) {
            int a = (round + step) % turning, b = (round + turning - step) % turning;
            schedule_add(schedule, match_new(tournament, a, b, round + 1));
        }
    }
}

static int64_t count_games(const Tournament *tournament) {
    int64_t entrants = tournament->entrants.count;
    return entrants * (entrants - 1) * tournament->pairs;
}

const Format FORMAT_ROUND_ROBIN = {
    .pair = pair_by_circle,
    .count_rounds = count_rounds,
    .count_games = count_games,
};
