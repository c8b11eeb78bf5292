/* Whether a reply is a fault, and the sentence that says why. */
#pragma once

#include "referee/game/record.h"

/* No fault when zeroed. */
typedef struct {
    Reason reason;
    char *detail; /* NULL if there is no fault; the caller frees it */
} Fault;

/* Judges the answer to /ping or /start. */
Fault verdict_on_greeting(RequestKind kind, const Reply *reply, Greeting *greeting);
/* Judges the answer to /play in `position`, which is where `record` has got to. */
Fault verdict_on_move(const GameRecord *record, const Position *position, const Reply *reply,
                      Square *move);
/* The last part of that: judges the square that was named. */
Fault verdict_on_square(const GameRecord *record, const Position *position, Point to);
