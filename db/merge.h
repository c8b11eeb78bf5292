/* Joining databases: shards of one tournament, or the histories of different arenas. */
#pragma once

#include "base/names.h"
#include "db/store.h"

/* Zero it first. Release with merger_free(). */
typedef struct {
    long long games_added, games_known;
    LIST(int64_t) tournaments; /* those in the target that were merged into, each once */
    Strings renamings;         /* a sentence for each */
} Merger;

typedef LIST(const char *) Paths;

/* Opens the target, or makes it. Refuses an input that cannot be read, and shards that share a name
 * but not their settings; a missing target is then not made. */
Store *merge_open(const char *target, const Paths *inputs, Error *error);
/* "shard 1/4 of league" if the store holds an unmerged shard, or else NULL. Caller frees. */
char *merge_describe_shard(Store *store);
/* Adds all that the file has and the store lacks, or on failure nothing. Refuses a copy of a
 * tournament that cannot be joined with the store's. */
bool merge_file(Store *store, const char *path, Merger *merger, Error *error);
/* Works out again what is due, a gate's verdict and the ratings. Sets how many games are due. */
bool merge_settle(Store *store, int64_t tournament, int *due, Error *error);
/* Adds "2, 5" for the shards of the tournament that have not been merged in. */
bool merge_add_missing_shards(Store *store, int64_t tournament, Text *numbers, Error *error);
void merger_free(Merger *merger);
