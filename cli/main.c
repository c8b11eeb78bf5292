#include "cli/command.h"
#include "db/store.h"
#include "referee/arena/keeper.h"
#include "referee/base/memory.h"
#include "reports/terminal.h"

#include <errno.h>
#include <signal.h>
#include <string.h>

#define VERSION "0.1.0"

static const Command *const COMMANDS[] = {
    &COMMAND_DEMO,    &COMMAND_PLAY,  &COMMAND_RUN,     &COMMAND_RESUME,      &COMMAND_INIT,
    &COMMAND_CHECK,   &COMMAND_GATE,  &COMMAND_DIFF,    &COMMAND_ADD,         &COMMAND_WITHDRAW,
    &COMMAND_SET_URL, &COMMAND_VOID,  &COMMAND_ACTIONS, &COMMAND_TOURNAMENTS, &COMMAND_STANDINGS,
    &COMMAND_GAMES,   &COMMAND_SHOW,  &COMMAND_REPORT,  &COMMAND_SERVE,       &COMMAND_RATE,
    &COMMAND_VERIFY,  &COMMAND_MERGE, &COMMAND_BOT,     &COMMAND_SIM,         &COMMAND_SOLVE,
    &COMMAND_TUNE,
};

static void print_overview(FILE *stream) {
    fputs("Usage: kings COMMAND [OPTION...]\n\nThe referee for the Battle of the Kings.\n\n",
          stream);
    for (size_t i = 0; i < COUNT_OF(COMMANDS); i++)
        fprintf(stream, "  %-12s %s\n", COMMANDS[i]->name, COMMANDS[i]->summary);
    fputs("\nEach command has --help.\n\nExample:\n  kings run reference random "
          "mine=http://127.0.0.1:8080\n",
          stream);
}

static ExitCode dispatch(int argc, const char **argv, Error *error) {
    const char *word = argv[0];
    if (string_equals(word, "help") && argc > 1)
        return dispatch(2, (const char *[]){argv[1], "--help", NULL}, error);
    for (size_t i = 0; i < COUNT_OF(COMMANDS); i++)
        if (string_equals(word, COMMANDS[i]->name))
            return command_run(COMMANDS[i], argc, argv, error);
    if (string_equals(word, "--help") || string_equals(word, "-h") || string_equals(word, "help"))
        print_overview(stdout);
    else if (string_equals(word, "--version"))
        printf("kings " VERSION " (database format %d)\n", store_format_version());
    else
        error_set(error, ERROR_INPUT, "\"%s\" is not a command%s; kings --help lists them", word,
                  *word == '-' ? " (options go after it)" : "");
    return EXIT_DONE;
}

static void *allocate_for_json(size_t size) {
    return memory_check(malloc(size));
}

int main(int argc, char **argv) {
    if (argc > 3 && string_equals(argv[1], KEEPER_COMMAND))
        return keeper_run(argv[2], argv + 3);
    if (argc < 2) {
        print_overview(stderr);
        return EXIT_BAD_INPUT;
    }
    /* A file that reaches its size limit is an error to report, like a full disk. */
    signal(SIGXFSZ, SIG_IGN);
    cJSON_InitHooks(&(cJSON_Hooks){allocate_for_json, free});
    Error error = {0};
    ExitCode code = dispatch(argc - 1, (const char **)argv + 1, &error);
    if (fflush(stdout) != 0 && errno != EPIPE)
        error_set(&error, ERROR_SYSTEM, "cannot write the output: %s", strerror(errno));
    if (error.kind) {
        terminal_print(stderr, "kings: %s\n", error.message);
        code = error.kind == ERROR_INPUT ? EXIT_BAD_INPUT : EXIT_INFRASTRUCTURE;
    }
    error_clear(&error);
    return (int)code;
}
