/* Putting entrants in order: by lot, or by an earlier tournament's standings. */
#pragma once

#include "cli/options.h"
#include "referee/formats/tournament.h"

/* Reads --from and --top. With --from and no entrants, it takes that tournament's. */
bool seeding_apply(const Arguments *arguments, Tournament *tournament, Error *error);
