#include "db/verify.h"
#include "cli/commands.h"
#include "cli/terminal.h"

static void print_json(const Verification *verification) {
    cJSON *object = cJSON_CreateObject();
    cJSON_AddBoolToObject(object, "ok", verification->problem_count == 0);
    cJSON_AddNumberToObject(object, "games", (double)verification->games);
    cJSON_AddNumberToObject(object, "problem_count", (double)verification->problem_count);
    cJSON *problems = cJSON_AddArrayToObject(object, "problems");
    FOR_EACH (char *, problem, &verification->problems)
        cJSON_AddItemToArray(problems, cJSON_CreateString(*problem));
    json_print(object, terminal_output(stdout, OUTPUT_JSON));
}

static void print_text(const Verification *verification) {
    long long count = verification->problem_count;
    FOR_EACH (char *, problem, &verification->problems)
        terminal_print(stdout, "%s\n", *problem);
    printf("Replayed %lld game%s: ", verification->games, plural(verification->games));
    if (count == 0)
        puts("every verdict holds, and the database is sound.");
    else
        printf("%lld problem%s%s.\n", count, plural(count),
               count > PROBLEMS_LISTED ? ", of which the first are above" : "");
}

static ExitCode verify(const Arguments *arguments, Error *error) {
    Verification verification = {0};
    Store *store = store_open(option_database(arguments), STORE_READ, error);
    if (store)
        verify_store(store, &verification, error);
    store_close(store);
    /* Here damage is a finding, not an obstacle. */
    if (error->kind == ERROR_DAMAGE) {
        verification_add(&verification, string_copy(error->message));
        error_clear(error);
    }
    if (!error->kind)
        (option_output(arguments).format == OUTPUT_JSON ? print_json : print_text)(&verification);
    strings_free(&verification.problems);
    return verification.problem_count > 0 ? EXIT_FAILED : EXIT_DONE;
}

const Command COMMAND_VERIFY = {
    .name = "verify",
    .operands = "",
    .summary = "Replay every stored game, and check the database",
    .details = "Exits with 1 if anything is wrong.\n",
    .example = "kings verify --db event.db",
    .options = {{OPTION_DB}, {OPTION_JSON}},
    .run = verify,
};
