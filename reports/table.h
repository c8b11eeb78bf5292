/* Aligned columns of text. Cells are escaped, so they may hold untrusted text. */
#pragma once

#include "base/names.h"
#include "reports/output.h"

typedef struct {
    bool aligns_right;
    int width;
} Column;

/* Set `output` and zero the rest. Add the columns, then the cells row by row, and then print it. */
typedef struct {
    Output output;
    LIST(Column) columns;
    Strings cells; /* those not yet printed, headings first */
    bool has_begun;
} Table;

/* Adds columns, as in ">Rank|Bot". A heading that starts with > is aligned to the right. */
void table_columns(Table *table, const char *headings);
/* Adds one column, whose heading may be any text. */
void table_column(Table *table, const char *heading, bool aligns_right);
/* A long table starts to print before it is complete, so that its memory stays bounded. */
void table_cell(Table *table, const char *format, ...) PRINTF_LIKE(2);
int table_width(const Table *table);
/* Prints it and frees it. */
void table_print(Table *table);
void table_free(Table *table);
