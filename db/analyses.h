/* Stored analyses: at most one for each game. */
#pragma once

#include "db/store.h"
#include "referee/game/analysis.h"

/* Replaces any that the game had. `judge` names what made the estimates. */
bool analyses_save(Store *store, const GameRecord *record, const Analysis *analysis,
                   const char *judge, Error *error);
/*
 * Finds the game's analysis by that judge, or by any for NULL. One that is malformed counts as
 * none, since it can be made again.
 */
bool analyses_find(Store *store, const GameRecord *record, const char *judge, Analysis *analysis);
/* Does the game have an analysis that is malformed? */
bool analyses_is_damaged(Store *store, const GameRecord *record);
