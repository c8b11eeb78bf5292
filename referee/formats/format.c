#include "referee/formats/format.h"

#include <strings.h>

static void pair_one_game(Schedule *schedule) {
    schedule_add(schedule, (Match){.players = {0, 1}, .round = 1, .games = 1});
}

static int64_t count_one_game(const Tournament *tournament) {
    (void)tournament;
    return 1;
}

const Format FORMAT_PLAY = {
    .name = "play", .casual = true, .pair = pair_one_game, .count_games = count_one_game};

/* Its games follow from how each bot answers, so it has no schedule. */
const Format FORMAT_CHECK = {.name = "check", .casual = true, .count_games = count_one_game};

static const Format *const FORMATS[] = {&FORMAT_ROUND_ROBIN, &FORMAT_GAUNTLET, &FORMAT_SWISS,
                                        &FORMAT_KNOCKOUT,    &FORMAT_PLAY,     &FORMAT_CHECK,
                                        &FORMAT_GATE,        &FORMAT_DIFF};

const Format *format_named(const char *name) {
    for (size_t i = 0; i < COUNT_OF(FORMATS); i++)
        if (strcasecmp(name, FORMATS[i]->name) == 0)
            return FORMATS[i];
    return NULL;
}

Match format_match(const Tournament *tournament, int a, int b, int round) {
    return (Match){.players = {(int16_t)a, (int16_t)b},
                   .round = (int16_t)round,
                   .games = 2 * tournament->pairs};
}

int format_stage(const Format *format, int round) {
    return format->draw ? round : 0;
}
