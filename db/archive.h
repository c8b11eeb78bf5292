/*
 * A digest of every game that counts, held in memory and brought up to date by reading only what is
 * new. The web page's lists and statistics scan this, which takes milliseconds for a million games.
 */
#pragma once

#include "base/names.h"
#include "db/store.h"
#include "referee/game/record.h"

typedef struct {
    int64_t id, ended_ms;
    int tournament;
    int names[SEATS], careers[SEATS]; /* labels: the name, and the name with its version */
    float total_ms[SEATS], slowest_ms[SEATS];
    uint8_t size, plies, winner, reason;
} Digest;

typedef struct {
    int name, lineage; /* labels */
} ArchivedEntrant;

typedef struct {
    char *name; /* NULL for an id that is casual or unused */
    char *kind, *started_at, *finished_at;
    int planned_games, timeout_ms;
    LIST(ArchivedEntrant) entrants;
    int games, first, end; /* its digests lie among those from `first` up to `end` */
} ArchivedTournament;

/* Set the first two and zero the rest. Release with archive_free(), which leaves the store open. */
typedef struct {
    Store *store;
    bool shows_replies; /* what a bot sent when it faulted is published too */
    char *revision;
    Names labels;
    LIST(ArchivedTournament) tournaments; /* by id */
    LIST(Digest) games;                   /* by id */
    int64_t last_game, last_action;
} Archive;

/* The digests among which a tournament's lie. */
typedef struct {
    const Digest *begin, *end;
} DigestRange;

/* From now on this store reads aliases for bots that go by their host and port, and cannot write.
 */
bool archive_prepare_store(Store *store, Error *error);
/* Changes with every game, draw, action and tournament. Caller frees. */
char *archive_read_revision(Store *store);
bool archive_refresh(Archive *archive, Error *error);
/* All of them for tournament 0. */
DigestRange archive_digests(const Archive *archive, int tournament);
/* Its id, or 0. */
int archive_find_tournament(const Archive *archive, const char *name);
void archive_free(Archive *archive);
