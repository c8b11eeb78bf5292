#include "base/memory.h"
#include "cli/advice.h"
#include "cli/commands.h"
#include "cli/guess.h"
#include "cli/terminal.h"
#include "cli/version.h"
#include "referee/arena/keeper.h"
#include "web/server/documents.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <string.h>
#include <unistd.h>

static void print_overview(FILE *stream) {
    fputs("Usage: kings COMMAND [OPTION...]\n\nThe referee for the Battle of the Kings.\n", stream);
    for (const CommandGroup *group = COMMAND_GROUPS; group->title; group++) {
        fprintf(stream, "\n%s:\n", group->title);
        for (const Command *const *command = group->commands; *command; command++)
            fprintf(stream, "  %-12s %s\n", (*command)->name, (*command)->summary);
    }
    fputs("\nEach command has --help. kings --version names this build.\n\n"
          "Example:\n  kings run reference random mine=http://127.0.0.1:8080\n",
          stream);
}

static const Command *find_command(const char *word, Error *error) {
    Guess guess = {.typed = word};
    const Command *command;
    for (int i = 0; (command = commands_at(i)); i++) {
        if (string_equals(word, command->name))
            return command;
        guess_consider(&guess, command->name);
    }
    if (guess.best)
        error_set(error, ERROR_INPUT, "\"%s\" is not a command. Did you mean %s?", word,
                  guess.best);
    else
        error_set(error, ERROR_INPUT, "\"%s\" is not a command%s; kings --help lists them", word,
                  *word == '-' ? " (options go after it)" : "");
    return NULL;
}

static ExitCode dispatch(int argc, const char **argv, Error *error) {
    const char *word = argv[0];
    const Command *command;
    if (string_equals(word, "help") && argc > 1)
        return dispatch(2, (const char *[]){argv[1], "--help", NULL}, error);
    if (string_equals(word, "--help") || string_equals(word, "-h") || string_equals(word, "help"))
        print_overview(stdout);
    else if (string_equals(word, "--version"))
        version_print();
    else if ((command = find_command(word, error)))
        return command_run(command, argc, argv, error);
    return EXIT_DONE;
}

static void *allocate_for_json(size_t size) {
    return memory_check(malloc(size));
}

/* A closed standard stream's number would go to the next file opened, and our output with it. */
static void reserve_standard_streams(void) {
    for (int stream = STDIN_FILENO; stream <= STDERR_FILENO; stream++)
        if (fcntl(stream, F_GETFD) < 0)
            open("/dev/null", O_RDONLY); /* so that writing to it fails, as it should */
}

/* A failed write sets the stream's error flag for good, so one look covers every command. */
static void check_output(Error *error) {
    int cause = fflush(stdout) == 0 ? 0 : errno;
    if (!ferror(stdout))
        return;
    /* A reader that has gone, such as `head`, has had all that it wanted. */
    struct pollfd output = {.fd = STDOUT_FILENO};
    if (poll(&output, 1, 0) > 0 && output.revents & (POLLERR | POLLHUP))
        return;
    error_set(error, ERROR_SYSTEM, "cannot write the output: %s",
              cause ? strerror(cause) : "part of it was lost. Is the disk full?");
}

int main(int argc, char **argv) {
    if (argc > 3 && string_equals(argv[1], KEEPER_COMMAND))
        return keeper_run(argv[2], argv + 3);
    if (argc < 2) {
        print_overview(stderr);
        return EXIT_BAD_INPUT;
    }
    reserve_standard_streams();
    /* A file that reaches its size limit is an error to report, like a full disk. */
    signal(SIGXFSZ, SIG_IGN);
    cJSON_InitHooks(&(cJSON_Hooks){allocate_for_json, free});
    documents_use_hints(terminal_output(stdout, OUTPUT_TEXT).hints);
    Error error = {0};
    ExitCode code = dispatch(argc - 1, (const char **)argv + 1, &error);
    check_output(&error);
    if (error.kind) {
        char *message = advice_for_error(&error);
        terminal_print(stderr, "kings: %s\n", message);
        free(message);
        code = error.kind == ERROR_INPUT ? EXIT_BAD_INPUT : EXIT_INFRASTRUCTURE;
    }
    error_clear(&error);
    return (int)code;
}
