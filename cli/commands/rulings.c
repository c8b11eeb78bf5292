/* The organizer's commands: add, withdraw, set-url and void. Each reads a Ruling and has it made.
 */
#include "app/rule.h"
#include "cli/commands.h"
#include "cli/console.h"
#include "cli/naming.h"
#include "cli/terminal.h"

#include <string.h>

#define ORGANIZER_OPTIONS                                                                          \
    {OPTION_DB}, {OPTION_TOURNAMENT}, {                                                            \
        OPTION_NOTE                                                                                \
    }

static void print_outcome(const Arguments *arguments, const RulingOutcome *outcome) {
    FOR_EACH (char *, sentence, &outcome->done)
        terminal_print(stdout, "%s: %s.\n", outcome->tournament, *sentence);
    if (outcome->is_running) {
        puts("Its referee is running, and will take this up.");
    } else if (outcome->is_unfinished) {
        char *command = console_resume_command(arguments, outcome->tournament);
        terminal_print(stdout, "No referee is running it. To play what is due:\n  %s\n", command);
        free(command);
    }
}

/* Makes the ruling, unless reading it has failed, and frees it. */
static ExitCode make(const Arguments *arguments, Ruling *ruling, Error *error) {
    ruling->tournament = option_string(arguments, OPTION_TOURNAMENT, NULL);
    ruling->note = option_string(arguments, OPTION_NOTE, NULL);
    Store *store = error->kind ? NULL : store_open(option_database(arguments), STORE_WRITE, error);
    RulingOutcome outcome = {0};
    if (store && rule(store, ruling, &outcome, error))
        print_outcome(arguments, &outcome);
    ruling_outcome_free(&outcome);
    store_close(store);
    entries_free(&ruling->entries);
    address_free(&ruling->address);
    free(ruling->games.items);
    return EXIT_DONE;
}

static ExitCode add(const Arguments *arguments, Error *error) {
    Ruling ruling = {RULING_ADD};
    naming_read_words(arguments->words, arguments->word_count, &ruling.entries, error);
    return make(arguments, &ruling, error);
}

static ExitCode withdraw(const Arguments *arguments, Error *error) {
    Ruling ruling = {RULING_WITHDRAW, .bots = arguments->words, .bot_count = arguments->word_count};
    return make(arguments, &ruling, error);
}

static ExitCode set_url(const Arguments *arguments, Error *error) {
    Ruling ruling = {RULING_SET_ADDRESS, .bots = arguments->words, .bot_count = 1};
    naming_read_typed_address(arguments->words[1], &ruling.address, error);
    return make(arguments, &ruling, error);
}

static ExitCode run_void(const Arguments *arguments, Error *error) {
    const char *bot = option_string(arguments, OPTION_BOT, NULL),
               *note = option_string(arguments, OPTION_NOTE, "");
    Ruling ruling = {RULING_VOID, .bots = &bot, .bot_count = bot != NULL};
    if (ruling.bot_count + option_given(arguments, OPTION_REASON) !=
        (arguments->word_count > 0 ? 0 : 2))
        error_set(error, ERROR_INPUT, "void takes either games' ids, or both --bot and --reason");
    if (strspn(note, " ") == strlen(note))
        error_set(error, ERROR_INPUT, "void needs a --note that says why");
    option_reason(arguments, &ruling.reason, error);
    int64_t id;
    for (int i = 0; i < arguments->word_count && word_game_id(arguments->words[i], &id, error); i++)
        LIST_PUSH(&ruling.games, id);
    return make(arguments, &ruling, error);
}

const Command COMMAND_ADD = {
    .name = "add",
    .operands = "BOT...",
    .summary = "Enter a latecomer in a tournament, running or not",
    .details = "It plays all its games in a round-robin or a gauntlet, and joins a Swiss in the\n"
               "next round drawn. A bot that withdrew can be added again.\n",
    .example = "kings add 'Late Owls=10.0.0.57:8080' --note 'train was late'",
    .min_words = 1,
    .max_words = ANY_NUMBER,
    .takes_bots = true,
    .options = {ORGANIZER_OPTIONS},
    .run = add,
};

const Command COMMAND_WITHDRAW = {
    .name = "withdraw",
    .operands = "NAME...",
    .summary = "Take a bot out of a tournament",
    .details = "Its finished games stand. It forfeits the rest that are drawn, unrated, and is\n"
               "left out of later Swiss rounds and of --from.\n",
    .example = "kings withdraw 'Red Rooks' --note 'had to leave'",
    .min_words = 1,
    .max_words = ANY_NUMBER,
    .options = {ORGANIZER_OPTIONS},
    .run = withdraw,
};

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

const Command COMMAND_VOID = {
    .name = "void",
    .operands = "[ID...]",
    .summary = "Strike games out, so that they are played again",
    .details = "Void games are kept, in the view voided_games. In a knockout, later games drawn\n"
               "from a void game's result are void too.\n",
    .example = "kings void --bot 'Red Rooks' --reason absent --note 'laptop woke up'",
    .max_words = ANY_NUMBER,
    .options = {{OPTION_BOT, "every game that this bot lost..."},
                {OPTION_REASON, "...for this reason, such as absent or timeout"},
                {OPTION_NOTE, "why; required"},
                {OPTION_DB},
                {OPTION_TOURNAMENT,
                 "which tournament (default: that of the games named, or the latest)"}},
    .run = run_void,
};
