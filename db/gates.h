/* A gate's rules and its outcome, beside its tournament. */
#pragma once

#include "db/store.h"
#include "referee/compare/gate.h"

bool gates_load_rules(Store *store, int64_t tournament, GateRules *rules, Error *error);
/* Records the stored games in the gate. */
bool gates_load_games(Store *store, Gate *gate, Error *error);
/* After the games, for a reader who will not play on: ends the gate if its latest run was out of
 * time, which is the one ending that does not follow from them. */
bool gates_load_ending(Store *store, Gate *gate, Error *error);
/* Saves its rules and where it stands. One that has ended, but for lack of time, is finished. */
bool gates_save(Store *store, const Gate *gate, Error *error);

/* For the other files of db/, within their transactions. */
void gates_write_rules(Store *store, int64_t tournament, const GateRules *rules);
