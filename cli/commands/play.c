#include "base/text.h"
#include "cli/commands.h"
#include "cli/setup.h"
#include "cli/sitting.h"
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

static bool remember_id(void *context, const GameRecord *record) {
    *(int64_t *)context = record->id;
    return true;
}

static ExitCode play(const Arguments *arguments, Error *error) {
    int64_t id = 0;
    Sitting sitting = {.arguments = arguments,
                       .tournament = setup_defaults(KIND_PLAY),
                       .quiet = true,
                       .on_game = remember_id,
                       .context = &id};
    Tournament *tournament = &sitting.tournament;
    ExitCode code = EXIT_BAD_INPUT;
    if (setup_read_options(arguments, tournament, error) &&
        read_opening(arguments, tournament, error) &&
        setup_read_bots(arguments, tournament, error) &&
        read_bot_seeds(option_string(arguments, OPTION_BOT_SEEDS, NULL), &tournament->entrants,
                       error) &&
        sitting_create(&sitting, error))
        code = sitting_run(&sitting, error);
    if (code == EXIT_DONE)
        game_report(sitting.store, id, option_output(arguments), error);
    sitting_close(&sitting);
    return code;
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
