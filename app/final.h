/* What follows a hosted event, once the organizer has closed it and its last match has ended: a
 * knockout of the top teams, or a gauntlet that grades them all. */
#pragma once

#include "app/play.h"
#include "referee/formats/ladder.h"

/* Set the first three fields, which are borrowed, and zero the rest. */
typedef struct {
    Session *session;
    const Tournament *event; /* with its openings */
    const Ladder *ladder;    /* as it is at any moment */
    bool is_settled; /* so there is nothing to play; clear it after any ruling, which can change
                        that */
    bool is_out;     /* being stored, or being played */
    Micros retry_at;
    char *name;
    int champion, announced; /* each an entrant's number plus one, or 0 */
    Tournament tournament;
    PlayResult result;
} Final;

/* On every tick. Creates it, starts it or resumes it when that is due. */
void final_tend(Final *final);
