/* Rows of a view, printed as they come: a table, JSON or CSV. */
#pragma once

#include "reports/data.h"
#include "reports/table.h"

typedef struct {
    const char *json_key;   /* of the array that holds the rows */
    const char *csv_header; /* printed even if there are no rows */
    const char *empty_note;
    const char *headings; /* for table_columns() */
    void (*add_cells)(Table *table, const cJSON *row);
} ListingStyle;

extern const ListingStyle GAME_LISTING, TOURNAMENT_LISTING, ACTION_LISTING;

/* Set the first two fields and zero the rest. */
typedef struct {
    const ListingStyle *style;
    Output output;
    Table table;
    long long rows;
} Listing;

/* A RowVisitor whose context is a Listing. */
void listing_add(void *context, cJSON *row);
void listing_finish(Listing *listing);
