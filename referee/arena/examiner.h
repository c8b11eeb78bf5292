/* The source of games for exams: puts bots through them side by side, against a built-in partner.
 */
#pragma once

#include "referee/arena/pool.h"
#include "referee/check/exam.h"

typedef struct Examiner Examiner;

typedef struct {
    /* The partner's move in the position that the game has reached. */
    Square (*spar)(void *context, const Game *game);
    /* Every exam is over, or else `error` is not NULL. Call examiner_close(). */
    void (*end)(void *context, const Error *error);
    void *context;
} ExaminerHooks;

/* Borrows the tournament, whose last entrant is the partner, and an exam for each of the others. */
Examiner *examiner_open(Pool *pool, const ExaminerHooks *hooks, const Tournament *tournament,
                        Exam *exams);
/* Drops the games in progress. */
void examiner_close(Examiner *examiner);
