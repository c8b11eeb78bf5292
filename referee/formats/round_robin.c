/*
 * The two formats whose pairings are all known at the start. In a round-robin everyone plays
 * everyone, in the fewest rounds possible. A gauntlet is one row of a round-robin: the first
 * entrant plays each of the others.
 */
#include "referee/formats/format.h"
#include "referee/formats/schedule.h"

static int count_rounds(const Tournament *tournament) {
    int entrants = tournament->entrants.count;
    return entrants % 2 ? entrants : entrants - 1;
}

/*
 * The circle method: one position is fixed and the others rotate round it. With an odd number
 * of entrants the fixed position is empty, and whoever faces it sits the round out.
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

static void pair_with_the_first(Schedule *schedule) {
    for (int other = 1; other < schedule->tournament.entrants.count; other++)
        schedule_add(schedule, match_new(&schedule->tournament, 0, other, other));
}

static int count_opponents(const Tournament *tournament) {
    return tournament->entrants.count - 1;
}

static int64_t count_gauntlet_games(const Tournament *tournament) {
    return (int64_t)count_opponents(tournament) * 2 * tournament->pairs;
}

const Format FORMAT_GAUNTLET = {
    .fixed_entrants = 1,
    .pair = pair_with_the_first,
    .count_rounds = count_opponents,
    .count_games = count_gauntlet_games,
};
