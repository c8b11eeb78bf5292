#include "cli/commands.h"
#include "db/history.h"
#include "reports/listing.h"

static ExitCode tournaments(const Arguments *arguments, Error *error) {
    Store *store = store_open(option_database(arguments), STORE_READ, error);
    if (!store)
        return EXIT_BAD_INPUT;
    Listing listing = {.style = &TOURNAMENT_LISTING, .output = option_output(arguments)};
    history_list_tournaments(store, listing_add, &listing, error);
    listing_finish(&listing);
    store_close(store);
    return EXIT_DONE;
}

const Command COMMAND_TOURNAMENTS = {
    .name = "tournaments",
    .operands = "",
    .summary = "List a database's tournaments, and how far along each is",
    .example = "kings tournaments --db event.db",
    .options = {{OPTION_DB}, OUTPUT_OPTIONS},
    .run = tournaments,
};
