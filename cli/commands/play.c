#include "app/casual.h"
#include "base/text.h"
#include "cli/commands.h"
#include "cli/console.h"
#include "cli/setup.h"
#include "reports/game.h"

#include <string.h>

/* Cuts the tournament's openings down to the one to play. */
static bool read_opening(const Arguments *arguments, Tournament *tournament, Error *error) {
    Opening *opening = &tournament->openings.items[0];
    int size = opening->size;
    if (!option_int(arguments, OPTION_SIZE, MIN_SIZE, MAX_SIZE, &size, error))
        return false;
    for (int i = 0; opening->size != size; i++)
        *opening = i < tournament->openings.count ? tournament->openings.items[i]
                                                  : opening_from_corners(size);
    tournament->openings.count = tournament->pairs = 1;
    free(tournament->opening_source);
    tournament->opening_source = string_copy("given");
    return option_starts(arguments, opening, error);
}

static bool read_bot_seeds(const char *text, Entrants *entrants, Error *error) {
    if (!text)
        return true;
    char *copy = string_copy(text), *rest = copy;
    bool valid = true;
    FOR_EACH (Entrant, entrant, entrants) {
        int seed = 0;
        valid = valid && rest && number_parse_int(strsep(&rest, ","), 0, INT32_MAX, &seed);
        entrant->seed_is_fixed = true;
        entrant->fixed_seed = (uint32_t)seed;
    }
    valid = valid && !rest;
    free(copy);
    return valid || REFUSE(error, "--bot-seeds takes two whole numbers from 0 to %d, such as 12,34",
                           INT32_MAX);
}

static bool read_request(const Arguments *arguments, Tournament *tournament, Error *error) {
    if (!setup_read_options(arguments, tournament, error) ||
        !read_opening(arguments, tournament, error))
        return false;
    if (!setup_read_bots(arguments, tournament, error))
        return false;
    return read_bot_seeds(option_string(arguments, OPTION_BOT_SEEDS, NULL), &tournament->entrants,
                          error);
}

static ExitCode play(const Arguments *arguments, Error *error) {
    Console console;
    Tournament tournament = setup_defaults(KIND_PLAY);
    int64_t id = 0;
    bool is_complete = false;
    if (console_open(&console, arguments, error) && read_request(arguments, &tournament, error))
        is_complete = play_one_game(&console.session, &tournament, &id, error);
    if (is_complete)
        game_report(console.session.store, id, option_output(arguments), error);
    tournament_free(&tournament);
    return console_close(&console, is_complete, EXIT_DONE, error);
}

const Command COMMAND_PLAY = {
    .name = "play",
    .operands = "FIRST SECOND",
    .summary = "Play one game and draw it",
    .example = "kings play reference random --size 10 --starts '2|3,9|9'",
    .min_words = 2,
    .max_words = 2,
    .takes_bots = true,
    .options = {{OPTION_SIZE, "the board size, from 8 to 15 (default: 8)"},
                {OPTION_STARTS},
                {OPTION_OPENINGS, "take the first opening of corners (default), random or a file"},
                {OPTION_BOT_SEEDS},
                {OPTION_GRACE},
                {OPTION_INSTANCES},
                REFEREE_OPTIONS,
                OUTPUT_OPTIONS},
    .run = play,
};
