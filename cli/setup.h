/* From options to a tournament's settings. */
#pragma once

#include "cli/options.h"
#include "referee/formats/kinds.h"

/* The usual settings, which a command may change before it reads the options. */
Tournament setup_defaults(const char *kind);
/* For games in this process, whose seed, sizes and openings mean what they do in a tournament. */
Tournament setup_simulation_defaults(void);
/* An option in seconds. Leaves the value alone if it was not given. */
bool setup_read_wait(const Arguments *arguments, OptionId id, int *milliseconds, Error *error);
/* Reads the options that `resume` may change too: the waits, concurrency, instances and paths. */
bool setup_read_running_order(const Arguments *arguments, Tournament *tournament, Error *error);
/* Refuses to play without the folder that its bots run in, or with a bad file of certificates. */
bool setup_check_paths(const Tournament *tournament, Error *error);
/* Reads all the shared options, and makes the openings. */
bool setup_read_options(const Arguments *arguments, Tournament *tournament, Error *error);
/* Adds the bots named on the command line, and then the roster's. */
bool setup_read_bots(const Arguments *arguments, Tournament *tournament, Error *error);
/* Refuses a tournament that is too small or too large. */
bool setup_check_size(const Tournament *tournament, Error *error);
bool setup_read_format(const Arguments *arguments, Tournament *tournament, Error *error);
/* Once the format and the entrants are known. */
bool setup_read_rounds(const Arguments *arguments, Tournament *tournament, Error *error);
/* A database may have come from someone else, so this says what is about to be run, and where. */
void setup_show_stored_commands(const Tournament *tournament);
