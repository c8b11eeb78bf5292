/* A page of the games that match a filter. */
#pragma once

#include "web/server/documents.h"

enum { ANY = -2, ANY_FAULT = REASON_COUNT };

/* `bot`, `opponent`, `reason` and `won` may be ANY. `tournament` and `size` may be 0. */
typedef struct {
    int tournament;
    int bot, opponent; /* labels */
    int size;
    int reason; /* a Reason, or ANY_FAULT */
    int won;    /* by `bot` */
    int64_t before;
    int limit;
} Search;

cJSON *search_games(const Archive *archive, const Search *search, Error *error);
