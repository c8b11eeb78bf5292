/* The shipped strategies. */
#pragma once

#include "bots/strategy.h"

/* Ends with NULL. */
extern const Strategy *const STRATEGIES[];

/* The strategy that "name" or "name:key=value,..." means, or NULL. */
const Strategy *catalog_find(const char *spec);
/* "reference, random". Caller frees. */
char *catalog_names(void);
