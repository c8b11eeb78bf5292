/* Putting a suite's positions to a bot. */
#pragma once

#include "app/session.h"
#include "referee/suite/suite.h"

/* Asks the tournament's one entrant for its move in each case, and marks the case. Nothing is
 * stored. False after an error or an interrupt, when some cases may be left unasked. */
bool test_bot(Session *session, const Tournament *tournament, Suite *suite, Error *error);
