/* From options to the plain structs that app/ takes. Every option of a tournament is read here. */
#pragma once

#include "app/run.h"
#include "cli/options.h"
#include "referee/formats/kinds.h"

/* The usual settings, which a command may change before it reads the options. */
Tournament setup_defaults(const char *kind);
/* For games in this process, whose seed, sizes and openings mean what they do in a tournament. */
Tournament setup_simulation_defaults(void);
/* Reads the options that most commands share, and makes the openings. */
bool setup_read_options(const Arguments *arguments, Tournament *tournament, Error *error);
/* Enters the benchmarks, the other bots on the command line, and then the roster's. */
bool setup_read_bots(const Arguments *arguments, Tournament *tournament, Error *error);
/* Reads --format and --rounds. */
bool setup_read_format(const Arguments *arguments, Tournament *tournament, Error *error);
/* Reads the options that `resume` may change too. */
bool setup_read_adjustments(const Arguments *arguments, Adjustments *adjustments, Error *error);
bool setup_read_budget(const Arguments *arguments, GateBudget *budget, Error *error);
/* Reads all of a gate's rules. Set their usual Elo bounds first. */
bool setup_read_gate(const Arguments *arguments, GateRules *rules, GateBudget *budget,
                     Error *error);
/* An option in seconds. Leaves the value alone if it was not given. */
bool setup_read_wait(const Arguments *arguments, OptionId id, int *milliseconds, Error *error);
/* For a run that was given no --seed. */
uint64_t setup_any_seed(void);
