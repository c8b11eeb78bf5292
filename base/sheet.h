/* CSV as spreadsheets save it: any common separator, a title above the header, empty rows. */
#pragma once

#include "base/error.h"

enum { SHEET_MAX_COLUMNS = 4, SHEET_MAX_HEADINGS = 4 };

/* The headings a wanted column may go by, in any letter case. The first beats the others. */
typedef const char *SheetColumn[SHEET_MAX_HEADINGS];

typedef struct {
    int line;
    const char *cells[SHEET_MAX_COLUMNS]; /* the wanted columns, trimmed; "" where missing */
    bool overflows;                       /* has text beyond the header's last column */
} SheetRow;

typedef struct {
    const SheetColumn *columns;
    int column_count;
    /* Sees each row below the header that is not empty. False, with an error, ends the reading. */
    bool (*visit)(void *context, const SheetRow *row, Error *error);
    void *context;
} SheetReader;

/* `text` is as file_read_text() gives it. */
bool sheet_read(const char *text, const SheetReader *reader, Error *error);
