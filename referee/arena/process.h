/* A started bot's process, under its keeper, with its output in a log file. */
#pragma once

#include "referee/arena/address.h"

#include <uv.h>

typedef struct Process Process;

typedef struct {
    char *program;          /* this executable */
    const Address *address; /* a command or a strategy */
    int port;
    const char *directory;
    const char *log_path;
} Launch;

/* For one instance of the bot of that name, from 0. Caller frees. */
char *process_log_path(const char *directory, const char *name, int instance);
Process *process_start(uv_loop_t *loop, const Launch *launch, Error *error);
/* True once the bot and all its descendants are gone. */
bool process_has_ended(const Process *process, int *exit_code);
/* Asks it to end, and soon makes it. */
void process_stop(Process *process);
/* Adds the last lines that this process logged, made safe to print. */
void process_add_log_tail(const Process *process, Text *text);
/* Stops it. The loop runs on until it has ended. */
void process_close(Process *process);
