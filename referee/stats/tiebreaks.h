/* Ranking by points, and parting those who are level. docs/organizers.md publishes the rules. */
#pragma once

#include "referee/stats/standings.h"

/* Sorts the rows, which must be in number order, and sets each one's rank and tiebreak. */
void tiebreaks_rank(Standings *standings);
