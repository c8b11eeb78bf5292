#include "db/merge.h"
#include "base/file.h"
#include "cli/commands.h"
#include "cli/console.h"
#include "cli/terminal.h"
#include "db/tournaments.h"

#include <unistd.h>

/* A pattern such as *.db takes in the target too, once that is there. */
static Paths list_inputs(const Arguments *arguments) {
    const char *target = arguments->words[0];
    bool target_exists = access(target, F_OK) == 0;
    Paths inputs = {0};
    for (int i = 1; i < arguments->word_count; i++)
        if (!target_exists || !file_is_same(arguments->words[i], target))
            LIST_PUSH(&inputs, arguments->words[i]);
    return inputs;
}

/* `kings merge league-*.db` makes the first shard OUT. Scripts may mean that, so it is allowed. */
static void warn_if_shard(Store *store) {
    char *shard = merge_describe_shard(store);
    if (shard)
        terminal_paragraph(stderr,
                           "Warning: merging into %s, which holds %s. The first file named is OUT. "
                           "If you left OUT out, no game is lost: merge again with a new file "
                           "named first.",
                           store_path(store), shard);
    free(shard);
}

static void report_on(Store *store, const Arguments *arguments, int64_t id, Error *error) {
    Tournament tournament = {0};
    Text missing = {0};
    int due;
    if (merge_settle(store, id, &due, error) && tournaments_load(store, id, &tournament, error) &&
        merge_add_missing_shards(store, id, &missing, error) && due > 0) {
        Arguments resuming = {.values[OPTION_DB] = string_copy(arguments->words[0])};
        char *command = console_resume_command(&resuming, tournament.name);
        if (missing.length > 0)
            terminal_print(stdout, "%s is missing these of its %d shards: %s.\n", tournament.name,
                           tournament.shards, missing.bytes);
        terminal_print(stdout, "%s lacks %d game%s. Merge %s, or play %s here:\n  %s\n",
                       tournament.name, due, plural(due), due == 1 ? "it" : "them",
                       due == 1 ? "it" : "them", command);
        free(command);
        free(resuming.values[OPTION_DB]);
    }
    text_free(&missing);
    tournament_free(&tournament);
}

static void print_totals(const Merger *merger, const char *target) {
    FOR_EACH (char *, sentence, &merger->renamings)
        terminal_print(stdout, "%s\n", *sentence);
    terminal_print(stdout, "Added %lld game%s to %s; %lld %s there already.\n", merger->games_added,
                   plural(merger->games_added), target, merger->games_known,
                   merger->games_known == 1 ? "was" : "were");
}

static void merge_all(Store *store, const Arguments *arguments, const Paths *inputs, Error *error) {
    Merger merger = {0};
    Error failure = {0};
    int merged = 0;
    while (merged < inputs->count && merge_file(store, inputs->items[merged], &merger, &failure))
        merged++;
    if (!failure.kind)
        print_totals(&merger, store_path(store));
    else if (merged > 0)
        terminal_print(stderr, "The files before %s are merged into %s; the rest are not.\n",
                       inputs->items[merged], store_path(store));
    /* Files before one that failed are in, and their tournaments must be left in order. */
    for (int i = 0; i < merger.tournaments.count && !error->kind; i++)
        report_on(store, arguments, merger.tournaments.items[i], error);
    if (failure.kind)
        error_set(error, failure.kind, "%s", failure.message);
    error_clear(&failure);
    merger_free(&merger);
}

static ExitCode merge(const Arguments *arguments, Error *error) {
    Paths inputs = list_inputs(arguments);
    Store *store = merge_open(arguments->words[0], &inputs, error);
    if (store) {
        warn_if_shard(store);
        merge_all(store, arguments, &inputs, error);
    }
    store_close(store);
    free(inputs.items);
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
