/* Merging databases into one: the shards of a tournament, or the histories of different arenas. */
#pragma once

#include "db/merge.h"

/* A merged tournament that still has games to play. */
typedef struct {
    char *name;
    int due, shards;
    Text missing_shards; /* such as "2, 5"; empty if none is missing */
} Shortfall;

/* Release with merge_outcome_free(). */
typedef struct {
    char *target_shard; /* "shard 1/4 of league" if the target was itself a shard, or else NULL */
    bool is_complete;   /* every input is in */
    const char *stopped_at; /* the input that was refused, if others were merged before it */
    Merger totals;
    LIST(Shortfall) shortfalls;
} MergeOutcome;

/* Makes the target if it is missing. Each input goes in whole or not at all, and the first that is
 * refused ends the merge. The outcome is filled in even then. */
bool merge_databases(const char *target, const Paths *inputs, MergeOutcome *outcome, Error *error);
void merge_outcome_free(MergeOutcome *outcome);
