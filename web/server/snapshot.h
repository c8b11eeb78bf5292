/* The page as one file, with every answer that the API would give packed into it. */
#pragma once

#include "db/archive.h"

/* Of one tournament, or of all with 0. It opens on `opens_on`, or on all history with 0. Caller
 * frees. */
char *snapshot_page(const Archive *archive, int tournament, int opens_on, Error *error);
