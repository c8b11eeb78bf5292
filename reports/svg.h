/* One stored game as a picture that stands alone. It holds no bot's URL or command. */
#pragma once

#include "db/store.h"
#include "reports/output.h"

bool svg_print_game(Store *store, int64_t id, Output output, Error *error);
