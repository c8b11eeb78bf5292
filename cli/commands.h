/* Every command, grouped as the help and the man page show them. */
#pragma once

#include "cli/command.h"

enum { MAX_GROUP_COMMANDS = 16 };

typedef struct {
    const char *title;
    const Command *commands[MAX_GROUP_COMMANDS + 1]; /* ended by NULL */
} CommandGroup;

/* Ended by one with no title. */
extern const CommandGroup COMMAND_GROUPS[];

/* Counts through all the groups, from 0. NULL past the last. */
const Command *commands_at(int place);

/* `kings run`, except that so many of the last bots enter only once the others have played. */
ExitCode run_with_latecomers(const Arguments *arguments, int latecomers, Error *error);

extern const Command COMMAND_ACTIONS;
extern const Command COMMAND_ADD;
extern const Command COMMAND_ANALYSE;
extern const Command COMMAND_BOT;
extern const Command COMMAND_CHECK;
extern const Command COMMAND_COMPLETION;
extern const Command COMMAND_DEMO;
extern const Command COMMAND_DIFF;
extern const Command COMMAND_DISQUALIFY;
extern const Command COMMAND_GAMES;
extern const Command COMMAND_GATE;
extern const Command COMMAND_HIDE;
extern const Command COMMAND_HOST;
extern const Command COMMAND_INIT;
extern const Command COMMAND_MAN;
extern const Command COMMAND_MERGE;
extern const Command COMMAND_PLAY;
extern const Command COMMAND_POINTS;
extern const Command COMMAND_RATE;
extern const Command COMMAND_RENAME;
extern const Command COMMAND_REPORT;
extern const Command COMMAND_RESUME;
extern const Command COMMAND_RUN;
extern const Command COMMAND_SERVE;
extern const Command COMMAND_SET_URL;
extern const Command COMMAND_SHOW;
extern const Command COMMAND_SIM;
extern const Command COMMAND_SOLVE;
extern const Command COMMAND_STANDINGS;
extern const Command COMMAND_START_ROUND;
extern const Command COMMAND_SUITE;
extern const Command COMMAND_TEST;
extern const Command COMMAND_TOURNAMENTS;
extern const Command COMMAND_TUNE;
extern const Command COMMAND_UNDO;
extern const Command COMMAND_VERIFY;
extern const Command COMMAND_VOID;
extern const Command COMMAND_WITHDRAW;
