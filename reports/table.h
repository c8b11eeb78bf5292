/* Aligned columns on standard output. Cells may hold anyone's text. */
#pragma once

#include "base/names.h"
#include "reports/output.h"

typedef enum { ALIGN_LEFT, ALIGN_RIGHT } Alignment;

typedef struct {
    Alignment alignment;
    int width;
} Column;

/* Empty when zeroed. Add the columns, then the cells row by row, and then print it. */
typedef struct {
    Output output;
    LIST(Column) columns;
    Strings cells; /* those not yet printed, headings first */
    bool has_begun;
} Table;

void table_column(Table *table, const char *heading, Alignment alignment);
/* A long table starts to print before it is complete, so that its memory stays bounded. */
void table_cell(Table *table, const char *format, ...) PRINTF_LIKE(2);
int table_width(const Table *table);
/* Prints it and frees it. */
void table_print(Table *table);
void table_free(Table *table);
