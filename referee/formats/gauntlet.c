/* The first entrant plays each of the others. */
#include "referee/formats/format.h"
#include "referee/formats/schedule.h"

static void pair_with_the_first(Schedule *schedule) {
    for (int other = 1; other < schedule->tournament.entrants.count; other++)
        schedule_add(schedule, match_new(&schedule->tournament, 0, other, other));
}

static int count_rounds(const Tournament *tournament) {
    return tournament->entrants.count - 1;
}

static int64_t count_games(const Tournament *tournament) {
    return (int64_t)count_rounds(tournament) * 2 * tournament->pairs;
}

const Format FORMAT_GAUNTLET = {
    .fixed_entrants = 1,
    .pair = pair_with_the_first,
    .count_rounds = count_rounds,
    .count_games = count_games,
};
