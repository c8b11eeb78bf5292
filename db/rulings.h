/* The rulings that can be undone: disqualifying, giving points, renaming and hiding. */
#pragma once

#include "db/actions.h"

typedef enum { UNDO_NOTHING, UNDO_DISQUALIFY, UNDO_POINTS, UNDO_RENAME, UNDO_HIDE } UndoKind;

/* A row of `actions`. Release with free(old_name). */
typedef struct {
    int64_t id, tournament;
    UndoKind kind;
    int entrant; /* or NOBODY */
    int points;
    char *old_name;
    int64_t undone_by, undoes; /* each an action, or 0 */
} PastRuling;

bool rulings_load(Store *store, int64_t id, PastRuling *ruling, Error *error);

/* These are made between actions_begin() and actions_end(), and each logs an action. */

void rulings_disqualify(Actions *actions, int number);
/* Negative points are taken away. */
void rulings_give_points(Actions *actions, int number, int points);
void rulings_hide(Actions *actions);
/* Of any kind but a rename, which is undone by renaming again with `actions->undoes` set. */
void rulings_undo(Actions *actions, const PastRuling *ruling, Error *error);
/* The entrant's latest rename that has not been undone, or 0. */
int64_t rulings_latest_rename(const Actions *actions, int number);
