#include "db/merge.h"
#include "cli/commands.h"
#include "cli/resuming.h"
#include "db/tournaments.h"
#include "referee/base/file.h"
#include "reports/terminal.h"

#include <unistd.h>

static bool check_inputs(const Arguments *arguments, Error *error) {
    const char *target = arguments->words[0];
    int first = access(target, F_OK) == 0 ? 0 : 1;
    return merge_check_shards(arguments->words + first, arguments->word_count - first, error);
}

static void report_on(Store *store, const Arguments *arguments, int64_t id, Error *error) {
    Tournament tournament = {0};
    Text missing = {0};
    int due;
    if (merge_settle(store, id, &due, error) && tournaments_load(store, id, &tournament, error) &&
        merge_add_missing_shards(store, id, &missing, error) && due > 0) {
        Arguments resuming = {.values[OPTION_DB] = string_copy(arguments->words[0])};
        char *command = resuming_command(&resuming, &tournament);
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

static ExitCode merge(const Arguments *arguments, Error *error) {
    const char *target = arguments->words[0];
    Store *store = check_inputs(arguments, error) ? store_open(target, STORE_CREATE, error) : NULL;
    if (!store)
        return EXIT_BAD_INPUT;
    Merger merger = {0};
    Error failure = {0};
    /* A pattern such as *.db comes to take in the target too. */
    for (int i = 1; i < arguments->word_count && !failure.kind; i++)
        if (!file_is_same(arguments->words[i], target))
            merge_file(store, arguments->words[i], &merger, &failure);
    if (!failure.kind) {
        FOR_EACH (char *, sentence, &merger.renamings)
            terminal_print(stdout, "%s\n", *sentence);
        terminal_print(stdout, "Added %lld game%s to %s; %lld %s there already.\n",
                       merger.games_added, plural(merger.games_added), target, merger.games_known,
                       merger.games_known == 1 ? "was" : "were");
    }
    /* Files before one that failed are in, and their tournaments must be left in order. */
    for (int i = 0; i < merger.tournaments.count && !error->kind; i++)
        report_on(store, arguments, merger.tournaments.items[i], error);
    if (failure.kind)
        error_set(error, failure.kind, "%s", failure.message);
    error_clear(&failure);
    merger_free(&merger);
    store_close(store);
    return EXIT_DONE;
}

const Command COMMAND_MERGE = {
    .name = "merge",
    .operands = "OUT IN...",
    .summary = "Join shards, or whole histories, into one database",
    .details = "OUT is made if it is missing. Merging a file again adds only what is new in it.\n",
    .example = "kings merge league.db shard-*.db",
    .min_words = 2,
    .max_words = ANY_NUMBER,
    .hints = {.files = true},
    .run = merge,
};
