/* The options that choose among stored games. */
#pragma once

#include "cli/options.h"
#include "db/history.h"

/* Reads --bot, --opponent, --size and --last, and --tournament or --all. */
bool filter_read(Store *store, const Arguments *arguments, GameFilter *filter, Error *error);
