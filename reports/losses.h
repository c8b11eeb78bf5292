/* Many analysed games: as a list, and as a suite of test positions. */
#pragma once

#include "base/memory.h"
#include "reports/analysis.h"

/* A game as its loser sees it. */
typedef struct {
    GameRecord record;
    char *loser, *winner; /* as they were entered */
    Analysis analysis;
    bool was_stored; /* its analysis was there already */
    bool is_in_suite;
} LostGame;

/* Oldest first. Release with losses_free(). */
typedef LIST(LostGame) LostGames;

void losses_free(LostGames *losses);
/* Adds a position line for each loss that makes a fair test, and marks those. No position twice.
 * Refuses a text that is no suite. */
bool losses_extend_suite(LostGames *losses, Text *text, Error *error);
/* `suite` is the file that the suite went to, or NULL. */
void losses_report(const LostGames *losses, const char *suite, Output output);
