/* CSV as spreadsheets save it: any common separator, a title above the header, empty rows. */
#pragma once

#include "base/columns.h"

typedef struct {
    int line;
    const char
        *cells[MAX_COLUMNS]; /* the wanted columns, trimmed; NULL for one that the sheet lacks */
    bool overflows;          /* has text beyond the header's last column */
} SheetRow;

typedef struct {
    WantedColumns wanted;
    const char *choices; /* as columns_choose() reads them; may be NULL */
    /* Sees each row below the header that is not empty. False, with an error, ends the reading. */
    bool (*visit)(void *context, const SheetRow *row, Error *error);
    void *context;
    Text *columns_taken; /* gets what header_describe() says; may be NULL */
} SheetReader;

/* `text` is as file_read_text() gives it. */
bool sheet_read(const char *text, const SheetReader *reader, Error *error);
