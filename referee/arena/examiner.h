/* Puts bots through their exams, side by side, against a partner that runs in this process. */
#pragma once

#include "referee/arena/venue.h"
#include "referee/check/exam.h"

typedef struct Examiner Examiner;

typedef struct {
    /* The partner's move in the position that the record has reached. */
    Square (*spar)(void *context, const GameRecord *record, const Position *position);
    /* Every exam is over, or else `error` is set. Call examiner_stop(). */
    void (*end)(void *context, const Error *error);
} ExaminerHooks;

/* Borrows the tournament, whose last entrant is the partner, and an exam for each of the others. */
Examiner *examiner_open(const VenueOptions *options, const ExaminerHooks *hooks,
                        const Tournament *tournament, Exam *exams);
void examiner_stop(Examiner *examiner);
/* After examiner_stop(), once the loop has ended. */
void examiner_free(Examiner *examiner);
