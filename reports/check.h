/* What `kings check` found. */
#pragma once

#include "referee/check/exam.h"
#include "reports/data.h"

/* There is an exam for each entrant but the last. */
void check_report(const Tournament *tournament, const Exam *exams, Output output);
