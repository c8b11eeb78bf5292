#include "cli/commands.h"

const CommandGroup COMMAND_GROUPS[] = {
    {"Playing", {&COMMAND_DEMO, &COMMAND_PLAY, &COMMAND_RUN, &COMMAND_RESUME, &COMMAND_HOST}},
    {"Writing a bot",
     {&COMMAND_INIT, &COMMAND_CHECK, &COMMAND_ANALYSE, &COMMAND_TEST, &COMMAND_SUITE, &COMMAND_GATE,
      &COMMAND_DIFF}},
    {"Changing a tournament",
     {&COMMAND_ADD, &COMMAND_WITHDRAW, &COMMAND_SET_URL, &COMMAND_VOID, &COMMAND_START_ROUND,
      &COMMAND_DISQUALIFY, &COMMAND_POINTS, &COMMAND_RENAME, &COMMAND_HIDE, &COMMAND_UNDO,
      &COMMAND_ACTIONS}},
    {"Results",
     {&COMMAND_TOURNAMENTS, &COMMAND_STANDINGS, &COMMAND_GAMES, &COMMAND_SHOW, &COMMAND_REPORT,
      &COMMAND_SERVE, &COMMAND_RATE}},
    {"Databases", {&COMMAND_VERIFY, &COMMAND_MERGE}},
    {"The shipped bots", {&COMMAND_BOT, &COMMAND_SIM, &COMMAND_SOLVE, &COMMAND_TUNE}},
    {"Installing", {&COMMAND_MAN, &COMMAND_COMPLETION}},
    {NULL},
};

const Command *commands_at(int place) {
    for (const CommandGroup *group = COMMAND_GROUPS; group->title; group++)
        for (const Command *const *command = group->commands; *command; command++)
            if (place-- == 0)
                return *command;
    return NULL;
}
