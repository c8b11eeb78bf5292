/*
 * What `make fuzz` runs. $FUZZ_TARGET picks a row of TARGETS; without it the program lists them.
 * A target may have first inputs in seeds/NAME/. None may look up a host or leave loopback.
 */
#include "tests/fuzz/targets.h"

#include "base/memory.h"

#include <stdint.h>
#include <stdio.h>

void require(bool holds, const char *property, const char *file, int line) {
    if (holds)
        return;
    fprintf(stderr, "%s:%d: does not hold: %s\n", file, line, property);
    abort();
}

bool accepted(bool result, Error *error) {
    REQUIRE(result ? !error->kind : error->kind == ERROR_INPUT && *error->message);
    error_clear(error);
    return result;
}

int take(Input *input, int choices) {
    if (input->length == 0)
        return 0;
    input->length--;
    return (unsigned char)*input->bytes++ % choices;
}

static const struct {
    const char *name;
    void (*run)(Input input);
} TARGETS[] = {
    {"address", fuzz_address},       /* URLs, replicas and commands */
    {"reply", fuzz_reply},           /* moves, greetings and loose JSON */
    {"client", fuzz_client},         /* whole replies, one after another, through libcurl */
    {"sheet", fuzz_sheet},           /* CSV, and results as far as their ratings */
    {"openings", fuzz_openings},     /* squares, sizes and openings files */
    {"unicode", fuzz_unicode},       /* escaping and normalizing */
    {"audit", fuzz_audit},           /* games, from the referee to `kings verify` */
    {"body", fuzz_body},             /* requests to a hosted event, and a team's address */
    {"networks", fuzz_networks},     /* --allow and --proxy */
    {"settings", fuzz_settings},     /* strategies' names and settings */
    {"weights", fuzz_weights},       /* weights files, read and written back */
    {"memory", fuzz_memory},         /* the learner's file, whole and torn */
    {"checkpoint", fuzz_checkpoint}, /* what `kings tune` resumes from */
    {"network", fuzz_network},       /* the wrapping of a network file */
    {"proofs", fuzz_proofs},         /* a line of the solver's checkpoint */
};

static void (*run_target)(Input input);

int LLVMFuzzerInitialize(int *count, char ***arguments);
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerInitialize(int *count, char ***arguments) {
    (void)count, (void)arguments;
    const char *wanted = getenv("FUZZ_TARGET");
    for (size_t i = 0; i < COUNT_OF(TARGETS); i++)
        if (string_equals(wanted, TARGETS[i].name))
            run_target = TARGETS[i].run;
    if (run_target)
        return 0;
    if (wanted)
        fprintf(stderr, "there is no target \"%s\"; these are the ones there are:\n", wanted);
    for (size_t i = 0; i < COUNT_OF(TARGETS); i++)
        fprintf(wanted ? stderr : stdout, "%s\n", TARGETS[i].name);
    exit(wanted ? EXIT_FAILURE : EXIT_SUCCESS);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    Text text = {0};
    text_append(&text, (const char *)data, size);
    /* A copy has no room to spare, in which a stray read could hide. */
    char *string = string_copy(text.bytes);
    text_free(&text);
    run_target((Input){(const char *)data, size, string});
    free(string);
    return 0;
}
