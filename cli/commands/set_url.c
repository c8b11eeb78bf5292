#include "cli/commands.h"
#include "cli/naming.h"
#include "cli/organizer.h"

static bool move(const Arguments *arguments, Actions *actions, Error *error) {
    int number;
    if (!organizer_find_entrant(&actions->tournament, arguments->words[0], &number, error))
        return false;
    Lineup lineup = {0};
    Address address;
    organizer_reserve_others(&actions->tournament, number, &lineup);
    if (naming_read_typed_address(arguments->words[1], &address, error) &&
        lineup_reserve_endpoints(&lineup, &address, "itself", error)) {
        char *text = address_text(&address);
        actions_set_address(actions, number, text);
        free(text);
    }
    address_free(&address);
    lineup_free(&lineup);
    return !error->kind;
}

static ExitCode set_url(const Arguments *arguments, Error *error) {
    return organizer_act(arguments, 0, move, error);
}

const Command COMMAND_SET_URL = {
    .name = "set-url",
    .operands = "NAME URL",
    .summary = "Change where a tournament finds a bot",
    .details = "Its finished games stand. A game in progress starts again at the new address.\n",
    .example = "kings set-url 'Red Rooks' 10.0.0.99:8080",
    .min_words = 2,
    .max_words = 2,
    .options = {ORGANIZER_OPTIONS},
    .run = set_url,
};
