/* Stored tournaments: their settings and entrants. */
#pragma once

#include "db/store.h"
#include "referee/compare/gate.h"

/* Stores it and becomes its referee. Sets its id, and its name if it has none. `rules` is NULL but
 * for a gate. */
bool tournaments_create(Store *store, Tournament *tournament, const GateRules *rules, Error *error);
/* Takes back a new tournament in which nothing has happened, so that its name is free again. */
bool tournaments_discard_if_empty(Store *store, int64_t id);

/* By name; or, given NULL, the latest that is neither casual nor hidden. */
bool tournaments_find(Store *store, const char *name, int64_t *id, Error *error);
/* 0 if there is none of that name. */
bool tournaments_find_if_any(Store *store, const char *name, int64_t *id, Error *error);
/* The latest that is neither casual nor hidden, or 0. */
bool tournaments_find_latest(Store *store, int64_t *id, Error *error);
/* 0 if there is none. One that no referee is running comes before one that is being run. A hosted
 * or hidden one does not count. */
bool tournaments_find_unfinished(Store *store, int64_t *id, Error *error);
/* The latest of that kind that is not hidden, or 0. */
bool tournaments_find_hosted(Store *store, const char *kind, int64_t *id, Error *error);
/* Has one of its entrants been renamed from that? */
bool tournaments_had_name(Store *store, int64_t id, const char *name);
bool tournaments_load(Store *store, int64_t id, Tournament *tournament, Error *error);
/* Saves the settings that `resume` may change: the waits, concurrency, instances and paths. */
bool tournaments_save_running_order(Store *store, const Tournament *tournament, Error *error);

/* For the other files of db/, within their transactions. */
void tournaments_read(Store *store, int64_t id, Tournament *tournament);
/* The id of the bot that the entrant is, which is added if it is new. */
int64_t tournaments_enter_bot(Store *store, const Entrant *entrant);
void tournaments_insert_entrant(Store *store, int64_t tournament, int number,
                                const Entrant *entrant);
/* Brings the columns that follow from the rulings in force up to date. See rulings.c. */
void tournaments_apply_rulings(Store *store, int64_t tournament);
