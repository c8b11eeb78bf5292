/* A command is a row: its help, the options it takes, and a function. commands.c lists them. */
#pragma once

#include "cli/options.h"

typedef enum {
    EXIT_DONE = 0,
    EXIT_FAILED = 1,
    EXIT_BAD_INPUT = 2,
    EXIT_UNDECIDED = 3,
    EXIT_INFRASTRUCTURE = 4,
    EXIT_SIGNALLED = 128, /* plus the signal's number */
} ExitCode;

enum { MAX_COMMAND_OPTIONS = 48, ANY_NUMBER = 1 << 20 };

typedef struct {
    OptionId id;
    const char *help; /* in place of the usual one */
    bool repeats;     /* every value that is given counts, and not only the last */
} CommandOption;

/* Rows for a command's `options`. */
#define OUTPUT_OPTIONS                                                                             \
    {OPTION_JSON}, {OPTION_CSV}, {                                                                 \
        OPTION_EXCEL                                                                               \
    }
#define ROSTER_OPTIONS                                                                             \
    {OPTION_ROSTER}, {OPTION_COLUMNS}, {                                                           \
        OPTION_ENCODING                                                                            \
    }
#define REFEREE_OPTIONS                                                                            \
    {OPTION_DB}, {OPTION_SEED}, {OPTION_SIZES}, {OPTION_TIMEOUT}, {OPTION_MARGIN},                 \
        {OPTION_NO_CLOCK}, {OPTION_CONCURRENCY}, {OPTION_CA_FILE}, {                               \
        OPTION_TRACE                                                                               \
    }

#define LEAGUE_OPTIONS                                                                             \
    {OPTION_UNTIL}, {OPTION_DEADLINE}, {                                                           \
        OPTION_REST                                                                                \
    }

#define GATE_OPTIONS                                                                               \
    {OPTION_MIN_PAIRS}, {OPTION_MAX_PAIRS}, {OPTION_MAX_TIME}, {OPTION_JUNIT}, {                   \
        OPTION_MARKDOWN                                                                            \
    }
#define RANDOM_OPENINGS_OPTION                                                                     \
    { OPTION_OPENINGS, "random (default), corners, or a file with lines such as 11 3|4 9|9" }
#define THREADS_OPTION                                                                             \
    { OPTION_CONCURRENCY, "how many threads (default: one a core)" }
#define COMPARISON_OPTIONS                                                                         \
    RANDOM_OPENINGS_OPTION,                                                                        \
        {OPTION_INSTANCES, "copies of each started bot (default: one a core)"}, {                  \
        OPTION_GRACE, "how long to wait for a bot that does not answer /ping (default: 5)"         \
    }

typedef struct {
    const char *name;
    const char *operands;
    const char *summary;
    const char *details; /* may be NULL */
    const char *example;
    int min_words, max_words;
    bool takes_bots; /* so its help says how to name one, and a shell offers the strategies */
    Hints hints;     /* for other operands */
    CommandOption options[MAX_COMMAND_OPTIONS];
    /* If it sets the error, that decides the exit code. */
    ExitCode (*run)(const Arguments *arguments, Error *error);
} Command;

extern const char BOT_NAMES_HELP[];

/* Those that it names, and then --help, each with its help filled in. Returns how many. */
int command_list_options(const Command *command, CommandOption options[MAX_COMMAND_OPTIONS + 1]);
/* Parses `argv`, which starts at the command's name, and runs the command or shows its help. */
ExitCode command_run(const Command *command, int argc, const char **argv, Error *error);
