/* The organizer's commands. Each reads a Ruling and has it made. */
#include "app/rule.h"
#include "base/unicode.h"
#include "cli/commands.h"
#include "cli/console.h"
#include "cli/naming.h"
#include "cli/terminal.h"

#include <limits.h>
#include <string.h>

#define ORGANIZER_OPTIONS                                                                          \
    {OPTION_DB}, {OPTION_TOURNAMENT}, {                                                            \
        OPTION_NOTE                                                                                \
    }

static void print_how_to_undo(const Arguments *arguments, int64_t ruling) {
    Text command = {0};
    text_format(&command, "kings undo %lld", (long long)ruling);
    if (option_given(arguments, OPTION_DB)) {
        text_add(&command, " --db ");
        text_add_shell_word(&command, option_database(arguments));
    }
    terminal_print(stdout, "To reverse this: %s\n", command.bytes);
    text_free(&command);
}

static void print_outcome(const Arguments *arguments, const RulingOutcome *outcome) {
    FOR_EACH (char *, sentence, &outcome->done)
        terminal_print(stdout, "%s: %s.\n", outcome->tournament, *sentence);
    if (outcome->reversible)
        print_how_to_undo(arguments, outcome->reversible);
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
    ruling->tournament = option_string(arguments, OPTION_TOURNAMENT, ruling->tournament);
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

static void require_note(const Arguments *arguments, const char *command, Error *error) {
    const char *note = option_string(arguments, OPTION_NOTE, "");
    if (strspn(note, " ") == strlen(note))
        error_set(error, ERROR_INPUT, "%s needs a --note that says why", command);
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
    const char *bot = option_string(arguments, OPTION_BOT, NULL);
    Ruling ruling = {RULING_VOID, .bots = &bot, .bot_count = bot != NULL};
    if (ruling.bot_count + option_given(arguments, OPTION_REASON) !=
        (arguments->word_count > 0 ? 0 : 2))
        error_set(error, ERROR_INPUT, "void takes either games' ids, or both --bot and --reason");
    require_note(arguments, "void", error);
    option_reason(arguments, &ruling.reason, error);
    int64_t id;
    for (int i = 0; i < arguments->word_count && word_game_id(arguments->words[i], &id, error); i++)
        LIST_PUSH(&ruling.games, id);
    return make(arguments, &ruling, error);
}

static ExitCode start_round(const Arguments *arguments, Error *error) {
    Ruling ruling = {RULING_START_ROUND};
    if (!number_parse_int(arguments->words[0], 1, MAX_ROUNDS, &ruling.round))
        error_set(error, ERROR_INPUT, "\"%s\" is not a round's number; the first round is 1",
                  arguments->words[0]);
    return make(arguments, &ruling, error);
}

static ExitCode disqualify(const Arguments *arguments, Error *error) {
    Ruling ruling = {RULING_DISQUALIFY, .bots = arguments->words, .bot_count = 1};
    require_note(arguments, "disqualify", error);
    return make(arguments, &ruling, error);
}

static ExitCode points(const Arguments *arguments, Error *error) {
    int added = 0, taken = 0;
    if (option_given(arguments, OPTION_ADD) == option_given(arguments, OPTION_TAKE))
        error_set(error, ERROR_INPUT, "points takes either --add or --take");
    option_int(arguments, OPTION_ADD, 1, MOST_POINTS_RULED, &added, error);
    option_int(arguments, OPTION_TAKE, 1, MOST_POINTS_RULED, &taken, error);
    require_note(arguments, "points", error);
    Ruling ruling = {RULING_POINTS, .bots = arguments->words, .bot_count = 1,
                     .points = added - taken};
    return make(arguments, &ruling, error);
}

static ExitCode run_rename(const Arguments *arguments, Error *error) {
    char *typed = string_copy(arguments->words[1]), *name = NULL;
    if (name_check(string_trim(typed), error))
        name = unicode_compose(string_trim(typed));
    Ruling ruling = {RULING_RENAME, .bots = arguments->words, .bot_count = 1, .new_name = name};
    ExitCode code = make(arguments, &ruling, error);
    free(name);
    free(typed);
    return code;
}

static ExitCode hide(const Arguments *arguments, Error *error) {
    Ruling ruling = {RULING_HIDE, .tournament = arguments->words[0]};
    return make(arguments, &ruling, error);
}

static ExitCode undo(const Arguments *arguments, Error *error) {
    int id = 0;
    if (!number_parse_int(arguments->words[0], 1, INT_MAX, &id))
        error_set(error, ERROR_INPUT, "\"%s\" is not a ruling's number; kings actions lists them",
                  arguments->words[0]);
    Ruling ruling = {RULING_UNDO, .undone = id};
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
    .operands = "NAME[@VERSION] URL",
    .summary = "Change where a tournament finds a bot",
    .details = "Its finished games stand. A game in progress starts again at the new address.\n"
               "Its next games bear the VERSION given here, or else the one from its /ping.\n",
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

const Command COMMAND_START_ROUND = {
    .name = "start-round",
    .operands = "NUMBER",
    .summary = "Start the round of a knockout that is held",
    .details = "A knockout that is run with --hold waits before each round, and its referee gives\n"
               "the round's number. Any other is refused, so a repeated command does no harm.\n",
    .example = "kings start-round 2 --tournament final",
    .min_words = 1,
    .max_words = 1,
    .options = {ORGANIZER_OPTIONS},
    .run = start_round,
};

const Command COMMAND_DISQUALIFY = {
    .name = "disqualify",
    .operands = "NAME",
    .summary = "Take a bot out of a tournament, and its results with it",
    .details = "It plays no more and is ranked last. Its games are kept, but count for nobody.\n"
               "Its opponents in a Swiss or a knockout score a bye, and its latest knockout tie\n"
               "goes to its opponent. In a ladder, teams get back what they lost to it.\n",
    .example = "kings disqualify Copycats --note 'ran the reference bot'",
    .min_words = 1,
    .max_words = 1,
    .options = {{OPTION_NOTE, "why; required"}, {OPTION_DB}, {OPTION_TOURNAMENT}},
    .run = disqualify,
};

const Command COMMAND_POINTS = {
    .name = "points",
    .operands = "NAME",
    .summary = "Give a bot points, or take some away",
    .details =
        "They count toward its rank and its Swiss pairings, but not its rating. In a ladder\n"
        "they cannot be won or lost in a match.\n",
    .example = "kings points 'Red Rooks' --take 3 --note 'changed its bot after the deadline'",
    .min_words = 1,
    .max_words = 1,
    .options = {{OPTION_ADD},
                {OPTION_TAKE},
                {OPTION_NOTE, "why; required"},
                {OPTION_DB},
                {OPTION_TOURNAMENT}},
    .run = points,
};

const Command COMMAND_RENAME = {
    .name = "rename",
    .operands = "NAME NEW-NAME",
    .summary = "Change a bot's name in a tournament",
    .details =
        "It keeps its games and its points. Other tournaments keep the old name, except that\n"
        "a hosted event and its final change together.\n",
    .example = "kings rename 'Red Roks' 'Red Rooks'",
    .min_words = 2,
    .max_words = 2,
    .options = {ORGANIZER_OPTIONS},
    .run = run_rename,
};

const Command COMMAND_HIDE = {
    .name = "hide",
    .operands = "TOURNAMENT",
    .summary = "Keep a rehearsal off the web page and out of --all",
    .details = "Nothing is deleted, and --tournament still finds it. A hosted event and its final\n"
               "are hidden together.\n",
    .example = "kings hide rehearsal",
    .min_words = 1,
    .max_words = 1,
    .options = {{OPTION_NOTE}, {OPTION_DB}},
    .run = hide,
};

const Command COMMAND_UNDO = {
    .name = "undo",
    .operands = "NUMBER",
    .summary = "Reverse a disqualify, points, rename or hide",
    .details = "kings actions lists each ruling with its number. Both the ruling and its reversal\n"
               "stay in the record.\n",
    .example = "kings undo 3 --note 'appeal upheld'",
    .min_words = 1,
    .max_words = 1,
    .options = {{OPTION_NOTE}, {OPTION_DB}},
    .run = undo,
};
