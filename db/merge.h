/* Joining databases: shards of one tournament, or the histories of different arenas. */
#pragma once

#include "db/store.h"
#include "referee/base/names.h"

/* Zero it first. Release with merger_free(). */
typedef struct {
    long long games_added, games_known;
    LIST(int64_t) tournaments; /* those in the target that were merged into, each once */
    Strings renamings;         /* a sentence for each */
} Merger;

/* Refuses shards that share a name but not their settings. */
bool merge_check_shards(const char *const *paths, int count, Error *error);
/* Adds all that the file has and the store lacks, or on failure nothing. */
bool merge_file(Store *store, const char *path, Merger *merger, Error *error);
/* Works out again what is due, and the ratings. Sets how many games are due. */
bool merge_settle(Store *store, int64_t tournament, int *due, Error *error);
/* Adds "2, 5" for the shards of the tournament that have not been merged in. */
bool merge_add_missing_shards(Store *store, int64_t tournament, Text *numbers, Error *error);
void merger_free(Merger *merger);
