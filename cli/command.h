/* A command is a row: its help, the options it takes, and a function. main.c lists them. */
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

enum { MAX_COMMAND_OPTIONS = 32, ANY_NUMBER = 1 << 20 };

typedef struct {
    OptionId id;
    const char *help; /* in place of the usual one */
} CommandOption;

/* Rows for a command's `options`. */
#define OUTPUT_OPTIONS                                                                             \
    {OPTION_JSON}, {                                                                               \
        OPTION_CSV                                                                                 \
    }
#define REFEREE_OPTIONS                                                                            \
    {OPTION_DB}, {OPTION_SEED}, {OPTION_SIZES}, {OPTION_TIMEOUT}, {OPTION_CONCURRENCY}, {          \
        OPTION_TRACE                                                                               \
    }

#define GATE_OPTIONS                                                                               \
    {OPTION_MAX_PAIRS}, {OPTION_MAX_TIME}, {OPTION_JUNIT}, {                                       \
        OPTION_MARKDOWN                                                                            \
    }
#define COMPARISON_OPTIONS                                                                         \
    {OPTION_OPENINGS, "random (default), corners, or a file with lines such as 11 3|4 9|9"},       \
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
    bool takes_bots; /* so its help says how to name one */
    CommandOption options[MAX_COMMAND_OPTIONS];
    /* If it sets the error, that decides the exit code. */
    ExitCode (*run)(const Arguments *arguments, Error *error);
} Command;

extern const Command COMMAND_ACTIONS;
extern const Command COMMAND_ADD;
extern const Command COMMAND_BOT;
extern const Command COMMAND_CHECK;
extern const Command COMMAND_DEMO;
extern const Command COMMAND_DIFF;
extern const Command COMMAND_GAMES;
extern const Command COMMAND_GATE;
extern const Command COMMAND_INIT;
extern const Command COMMAND_MERGE;
extern const Command COMMAND_PLAY;
extern const Command COMMAND_RATE;
extern const Command COMMAND_REPORT;
extern const Command COMMAND_RESUME;
extern const Command COMMAND_SERVE;
extern const Command COMMAND_RUN;
extern const Command COMMAND_SET_URL;
extern const Command COMMAND_SHOW;
extern const Command COMMAND_SIM;
extern const Command COMMAND_SOLVE;
extern const Command COMMAND_STANDINGS;
extern const Command COMMAND_TOURNAMENTS;
extern const Command COMMAND_TUNE;
extern const Command COMMAND_VERIFY;
extern const Command COMMAND_VOID;
extern const Command COMMAND_WITHDRAW;

/* Parses `argv`, which starts at the command's name, and runs the command or shows its help. */
ExitCode command_run(const Command *command, int argc, const char **argv, Error *error);
