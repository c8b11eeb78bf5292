#include "cli/commands.h"
#include "cli/filter.h"
#include "referee/game/record.h"
#include "reports/listing.h"

static bool read_outcome(const Arguments *arguments, GameFilter *filter, Error *error) {
    Reason reason = REASON_COUNT;
    filter->only_faults = string_equals(option_string(arguments, OPTION_REASON, NULL), "fault");
    if (!filter->only_faults && !option_reason(arguments, &reason, error))
        return false;
    filter->reason = reason == REASON_COUNT ? NULL : reason_name(reason);
    filter->result = option_given(arguments, OPTION_LOST) ? BOT_LOST : BOT_WON_OR_LOST;
    if (filter->result == BOT_LOST && !option_given(arguments, OPTION_BOT))
        return REFUSE(error, "--lost needs --bot, as in: kings games --bot mine --lost");
    return true;
}

static ExitCode games(const Arguments *arguments, Error *error) {
    GameFilter filter = {0};
    Store *store = read_outcome(arguments, &filter, error)
                       ? store_open(option_database(arguments), STORE_READ, error)
                       : NULL;
    if (!store)
        return EXIT_BAD_INPUT;
    Listing listing = {.style = &GAME_LISTING, .output = option_output(arguments)};
    if (filter_read(store, arguments, &filter, error)) {
        history_list_games(store, &filter, listing.output.format == OUTPUT_TEXT, listing_add,
                           &listing, error);
        listing_finish(&listing);
    }
    store_close(store);
    return EXIT_DONE;
}

const Command COMMAND_GAMES = {
    .name = "games",
    .operands = "",
    .summary = "List stored games",
    .example = "kings games --bot mine --reason timeout --all\n"
               "  kings games --bot mine@3f2c1ab --lost",
    .options = {{OPTION_DB},
                {OPTION_TOURNAMENT,
                 "which tournament (default: the latest, and any casual games since)"},
                {OPTION_ALL, "every game in the database"},
                {OPTION_BOT, "only this bot's games; mine@v2 picks one version"},
                {OPTION_LOST},
                {OPTION_OPPONENT},
                {OPTION_REASON},
                {OPTION_SIZE, "only games on this board size"},
                {OPTION_LAST},
                OUTPUT_OPTIONS},
    .run = games,
};
