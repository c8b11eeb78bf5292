/* What `kings check` found. */
#pragma once

#include "referee/check/exam.h"
#include "reports/data.h"

/* There is an exam for each of the event's entrants. Of two or more, it says how long the event
 * will take. */
void check_report(const Tournament *event, const Exam *exams, Output output);
