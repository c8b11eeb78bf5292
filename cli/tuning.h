/* One `kings tune`: commands/tune.c sets it up, tuning_files.c keeps it, and tuning.c runs it. */
#pragma once

#include "bots/tune/tuner.h"
#include "cli/command.h"

typedef struct {
    Tuner tuner;
    int generations; /* to reach */
    char *settings;  /* all that decides its course, as lines for the checkpoint */
    char *recipe;    /* a command that gives the same weights */
    char *out, *checkpoint, *lock;
    int lock_file; /* -1 unless it is held */
} Tuning;

/* Names the files. If there is a checkpoint, gives its seed, so that none need be typed. */
void tuning_find_files(Tuning *tuning, const char *out, uint64_t *seed);
/* Takes the files for this run, and picks up from the checkpoint if there is one. */
bool tuning_claim_files(Tuning *tuning, Error *error);
bool tuning_save_checkpoint(const Tuning *tuning, Error *error);
bool tuning_save_weights(const Tuning *tuning, const Weights *weights, Error *error);
void tuning_release_files(Tuning *tuning);

ExitCode tuning_run(Tuning *tuning, Error *error);
