/* A tournament's kind is one word for its purpose and its format. It is what the database stores.
 */
#pragma once

#include "referee/formats/tournament.h"

#define KIND_ROUND_ROBIN "round-robin"
#define KIND_GAUNTLET "gauntlet"
#define KIND_KNOCKOUT "knockout"
#define KIND_LADDER "ladder"
#define KIND_LEAGUE "league"
#define KIND_PLAY "play"
#define KIND_CHECK "check"
#define KIND_GATE "gate"
#define KIND_DIFF "diff"

/* Sets its kind, purpose and format. False if there is no such kind, in any letter case. */
bool tournament_set_kind(Tournament *tournament, const char *kind);
/* A tournament of that kind with the settings of `model`, and no name or entrants yet. */
Tournament tournament_like(const Tournament *model, const char *kind);
