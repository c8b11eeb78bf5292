/* Whether two versions of a bot play the same moves. */
#pragma once

#include "db/store.h"
#include "referee/compare/diff.h"
#include "reports/data.h"

bool diff_report(Store *store, const Tournament *tournament, const Diff *diff, Output output,
                 Error *error);
