/*
 * The schedules that compare two versions of a bot. In a gate the two play each other. In a diff
 * each plays a third bot, on the same openings and with the same seeds.
 */
#include "referee/formats/format.h"
#include "referee/formats/schedule.h"

static void pair_versions(Schedule *schedule) {
    schedule_add(schedule, match_new(&schedule->tournament, VERSION_NEW, VERSION_OLD, 1));
}

static int64_t count_gate_games(const Tournament *tournament) {
    return 2 * (int64_t)tournament->pairs;
}

const Format FORMAT_MATCH = {
    .pair = pair_versions,
    .count_games = count_gate_games,
};

static void list_each_opening_twice(Schedule *schedule) {
    Tournament *tournament = &schedule->tournament;
    Openings doubled = {0};
    for (int pair = 0; pair < 2 * tournament->pairs; pair++)
        openings_add(&doubled, openings_line(&tournament->openings, pair / 2));
    openings_free(&tournament->openings);
    tournament->openings = doubled;
}

/* On each opening NEW plays one pair and OLD two. OLD's second pair tests its determinism. */
static void pair_with_opponent(Schedule *schedule) {
    for (int pair = 0; pair < 2 * schedule->tournament.pairs; pair += 2) {
        schedule_add(schedule, (Match){.players = {VERSION_NEW, DIFF_OPPONENT},
                                       .round = 1,
                                       .first_pair = pair,
                                       .games = 2});
        schedule_add(schedule, (Match){.players = {VERSION_OLD, DIFF_OPPONENT},
                                       .round = 1,
                                       .first_pair = pair,
                                       .games = 4});
    }
}

static int64_t count_diff_games(const Tournament *tournament) {
    return 6 * (int64_t)tournament->pairs;
}

const Format FORMAT_COMPARISON = {
    .seeds_by_opening = true,
    .prepare = list_each_opening_twice,
    .pair = pair_with_opponent,
    .count_games = count_diff_games,
};
