#include "cli/commands.h"
#include "db/history.h"
#include "db/tournaments.h"
#include "reports/listing.h"

static ExitCode actions(const Arguments *arguments, Error *error) {
    Store *store = store_open(option_database(arguments), STORE_READ, error);
    int64_t id = 0;
    if (store &&
        (option_given(arguments, OPTION_ALL) ||
         tournaments_find(store, option_string(arguments, OPTION_TOURNAMENT, NULL), &id, error))) {
        Listing listing = {.style = &ACTION_LISTING, .output = option_output(arguments)};
        history_list_actions(store, id, listing_add, &listing, error);
        listing_finish(&listing);
    }
    store_close(store);
    return EXIT_DONE;
}

const Command COMMAND_ACTIONS = {
    .name = "actions",
    .operands = "",
    .summary = "List the rulings and other changes, and why each was made",
    .example = "kings actions --tournament league",
    .options = {{OPTION_DB}, {OPTION_TOURNAMENT}, {OPTION_ALL}, OUTPUT_OPTIONS},
    .run = actions,
};
