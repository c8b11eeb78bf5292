/* The results of testing bots against the protocol. */
#pragma once

#include "referee/check/exam.h"
#include "reports/data.h"

/* There is an exam for each of the event's entrants. With two or more, the report also
 * forecasts how long the event will take. */
void check_report(const Tournament *event, const Exam *exams, Output output);
