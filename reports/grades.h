/* A class's grades: a row for each student, in the order of their names. */
#pragma once

#include "db/grades.h"
#include "reports/data.h"

/* In the output's format, and without the warnings. */
void grades_report(const Grades *grades, Output output);
/* Says why the grades may not be final, or not be earned, if there is a reason. */
void grades_warn(const Grades *grades, Output output);
