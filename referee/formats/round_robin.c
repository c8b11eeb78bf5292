/*
 * The two formats whose pairings are all known at the start. In a round-robin everyone plays
 * everyone, in the fewest rounds possible. In a gauntlet the first entrant plays each of the
 * others. If it has benchmarks, each of those plays each student who has an address.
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

static void pair_with_the_fixed(Schedule *schedule) {
    const Tournament *tournament = &schedule->tournament;
    int fixed = tournament_fixed_entrants(tournament);
    for (int other = fixed; other < tournament->entrants.count; other++) {
        bool has_address = !string_equals(tournament->entrants.items[other].address, "");
        for (int first = 0; first < fixed && has_address; first++)
            schedule_add(schedule, match_new(tournament, first, other, other - fixed + 1));
    }
}

static int count_opponents(const Tournament *tournament) {
    int fixed = tournament_fixed_entrants(tournament);
    return GREATER(fixed, tournament->entrants.count - fixed);
}

static int64_t count_gauntlet_games(const Tournament *tournament) {
    int64_t fixed = tournament_fixed_entrants(tournament);
    return fixed * (tournament->entrants.count - fixed) * 2 * tournament->pairs;
}

const Format FORMAT_GAUNTLET = {
    .fixed_entrants = 1,
    .pair = pair_with_the_fixed,
    .count_rounds = count_opponents,
    .count_games = count_gauntlet_games,
};
