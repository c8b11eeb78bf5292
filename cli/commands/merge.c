#include "app/merge.h"
#include "cli/commands.h"
#include "cli/console.h"
#include "cli/terminal.h"

static void print_shortfall(const Shortfall *shortfall, char *target) {
    int due = shortfall->due;
    const char *them = due == 1 ? "it" : "them";
    char *command =
        console_resume_command(&(Arguments){.values[OPTION_DB] = target}, shortfall->name);
    if (shortfall->missing_shards.length > 0)
        terminal_print(stdout, "%s is missing these of its %d shards: %s.\n", shortfall->name,
                       shortfall->shards, shortfall->missing_shards.bytes);
    terminal_print(stdout, "%s lacks %d game%s. Merge %s, or play %s here:\n  %s\n",
                   shortfall->name, due, plural(due), them, them, command);
    free(command);
}

static void print_totals(const Merger *totals, const char *target) {
    FOR_EACH (char *, sentence, &totals->renamings)
        terminal_print(stdout, "%s\n", *sentence);
    terminal_print(stdout, "Added %lld game%s to %s; %lld %s there already.\n", totals->games_added,
                   plural(totals->games_added), target, totals->games_known,
                   totals->games_known == 1 ? "was" : "were");
}

static ExitCode merge(const Arguments *arguments, Error *error) {
    char *target = string_copy(arguments->words[0]);
    Paths inputs = {0};
    for (int i = 1; i < arguments->word_count; i++)
        LIST_PUSH(&inputs, arguments->words[i]);
    MergeOutcome outcome;
    merge_databases(target, &inputs, &outcome, error);
    /* `kings merge league-*.db` makes the first shard OUT. Scripts may mean that, so it is allowed.
     */
    if (outcome.target_shard)
        terminal_paragraph(stderr,
                           "Warning: merging into %s, which holds %s. The first file named is OUT. "
                           "If you left OUT out, no game is lost: merge again with a new file "
                           "named first.",
                           target, outcome.target_shard);
    if (outcome.is_complete)
        print_totals(&outcome.totals, target);
    if (outcome.stopped_at)
        terminal_print(stderr, "The files before %s are merged into %s; the rest are not.\n",
                       outcome.stopped_at, target);
    FOR_EACH (const Shortfall, shortfall, &outcome.shortfalls)
        print_shortfall(shortfall, target);
    merge_outcome_free(&outcome);
    free(inputs.items);
    free(target);
    return EXIT_DONE;
}

const Command COMMAND_MERGE = {
    .name = "merge",
    .operands = "OUT IN...",
    .summary = "Join shards, or whole histories, into one database",
    .details = "OUT is made if it is missing. Merging a file again adds only what is new in it.\n"
               "A copy of a tournament that contradicts the one in OUT is refused.\n",
    .example = "kings merge league.db shard-*.db",
    .min_words = 2,
    .max_words = ANY_NUMBER,
    .hints = {.files = true},
    .run = merge,
};
