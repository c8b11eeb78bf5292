/*
 * The separator is not known in advance, so the text is parsed with each candidate in turn, until
 * one gives a header row: a row with all the wanted columns. The rows below it go to the reader as
 * they are parsed. If no separator gives a header, the error quotes the row that came closest.
 */
#include "base/sheet.h"

#include "base/memory.h"
#include "base/unicode.h"

#include <assert.h>
#include <csv.h>
#include <string.h>
#include <strings.h>

enum { HEADER_SEARCH_LINES = 100, MOST_HEADINGS_SHOWN = 20, MISSING = -1 };

/* The row that is most like a header, to show when none is one. */
typedef struct {
    int columns_found, cells;
    Text description;
} NearMiss;

typedef struct {
    const SheetReader *reader;
    Error *error;
    NearMiss *near_miss;
    int header_width; /* 0 until the header is found */
    int places[SHEET_MAX_COLUMNS];
    Text row;            /* the cells so far, each ended by a NUL */
    LIST(size_t) starts; /* where each begins */
    int row_line;
    bool row_ended;
} Scan;

static char *cell(const Scan *scan, int place) {
    return place < scan->starts.count ? string_trim(scan->row.bytes + scan->starts.items[place])
                                      : "";
}

/* 2 for a column's own name, 1 for a synonym, and 0 for anything else. */
static int heading_rank(const SheetColumn column, const char *heading) {
    for (int i = 0; i < SHEET_MAX_HEADINGS && column[i]; i++)
        if (strcasecmp(column[i], heading) == 0)
            return i == 0 ? 2 : 1;
    return 0;
}

/* The index of the best heading for a column. `rival` is set if another is just as good. */
static int find_column(const Scan *scan, const SheetColumn column, int *rival) {
    int found = MISSING, best = 0;
    *rival = MISSING;
    for (int place = 0; place < scan->starts.count; place++) {
        int rank = heading_rank(column, cell(scan, place));
        if (rank > best) {
            best = rank;
            found = place;
            *rival = MISSING;
        } else if (rank > 0 && rank == best) {
            *rival = place;
        }
    }
    return found;
}

static void note_near_miss(const Scan *scan, int columns_found) {
    NearMiss *best = scan->near_miss;
    int cells = 0;
    for (int place = 0; place < scan->starts.count; place++)
        cells += *cell(scan, place) != '\0';
    if (columns_found != best->columns_found ? columns_found < best->columns_found
                                             : cells <= best->cells)
        return;
    best->columns_found = columns_found;
    best->cells = cells;
    text_clear(&best->description);
    text_format(&best->description, "line %d has", scan->row_line);
    for (int place = 0, shown = 0; place < scan->starts.count && shown < MOST_HEADINGS_SHOWN;
         place++) {
        const char *heading = cell(scan, place);
        if (*heading) {
            text_add(&best->description, shown++ ? ", \"" : " \"");
            unicode_escape(&best->description, heading, strnlen(heading, 100));
            text_add(&best->description, "\"");
        }
    }
}

static void try_as_header(Scan *scan) {
    const SheetReader *reader = scan->reader;
    int rivals[SHEET_MAX_COLUMNS], found = 0;
    for (int i = 0; i < reader->column_count; i++) {
        scan->places[i] = find_column(scan, reader->columns[i], &rivals[i]);
        found += scan->places[i] != MISSING;
    }
    if (found < reader->column_count) {
        note_near_miss(scan, found);
        return;
    }
    for (int i = 0; i < reader->column_count; i++)
        if (rivals[i] != MISSING)
            error_set(scan->error, ERROR_INPUT,
                      "line %d: the columns \"%s\" and \"%s\" could both be the %s; rename one",
                      scan->row_line, cell(scan, scan->places[i]), cell(scan, rivals[i]),
                      reader->columns[i][0]);
    scan->header_width = scan->starts.count;
}

/* Files that were concatenated have their header more than once. */
static bool repeats_header(const SheetReader *reader, const SheetRow *row) {
    for (int i = 0; i < reader->column_count; i++)
        if (!heading_rank(reader->columns[i], row->cells[i]))
            return false;
    return true;
}

static void visit_row(Scan *scan) {
    SheetRow row = {.line = scan->row_line};
    bool empty = true;
    for (int place = 0; place < scan->starts.count; place++) {
        if (*cell(scan, place)) {
            empty = false;
            row.overflows = place >= scan->header_width;
        }
    }
    for (int i = 0; i < scan->reader->column_count; i++)
        row.cells[i] = cell(scan, scan->places[i]);
    /* A lone carriage return ends a row too, so more rows can follow a refused one on its line. */
    if (!empty && !scan->error->kind && !repeats_header(scan->reader, &row))
        scan->reader->visit(scan->reader->context, &row, scan->error);
}

static void on_cell(void *bytes, size_t length, void *context) {
    Scan *scan = context;
    LIST_PUSH(&scan->starts, scan->row.length);
    text_append(&scan->row, bytes, length);
    text_append(&scan->row, "", 1);
}

static void on_row(int terminator, void *context) {
    (void)terminator;
    Scan *scan = context;
    if (scan->header_width)
        visit_row(scan);
    else
        try_as_header(scan);
    text_clear(&scan->row);
    scan->starts.count = 0;
    scan->row_ended = true;
}

/* True if the header was found under this separator. */
static bool scan_with(char separator, const char *text, const SheetReader *reader,
                      NearMiss *near_miss, Error *error) {
    Scan scan = {.reader = reader, .error = error, .near_miss = near_miss, .row_ended = true};
    struct csv_parser parser;
    csv_init(&parser, CSV_REPALL_NL);
    csv_set_delim(&parser, (unsigned char)separator);
    /* Fed a line at a time, since libcsv does not count them. */
    for (int line = 1; *text && !error->kind && (scan.header_width || line <= HEADER_SEARCH_LINES);
         line++) {
        size_t length = strcspn(text, "\n");
        if (scan.row_ended)
            scan.row_line = line;
        scan.row_ended = false;
        csv_parse(&parser, text, length, on_cell, on_row, &scan);
        csv_parse(&parser, "\n", 1, on_cell, on_row, &scan);
        text += length + (text[length] == '\n');
    }
    if (scan.header_width && !scan.row_ended)
        error_set(error, ERROR_INPUT, "line %d: a quote is opened and never closed", scan.row_line);
    csv_free(&parser);
    text_free(&scan.row);
    free(scan.starts.items);
    return scan.header_width > 0;
}

static void refuse_headless(const SheetReader *reader, const NearMiss *near_miss, Error *error) {
    Text advice = {0};
    for (int i = 0; i < reader->column_count; i++)
        text_format(&advice, "%s%s", i ? "," : "", reader->columns[i][0]);
    for (int i = 0; i < reader->column_count; i++) {
        const char *const *headings = reader->columns[i];
        if (headings[1])
            text_format(&advice, "\n  %s may also be headed %s", headings[0], headings[1]);
        for (int other = 2; other < SHEET_MAX_HEADINGS && headings[other]; other++)
            text_format(&advice, " or %s", headings[other]);
    }
    if (near_miss->cells > 0)
        text_format(&advice, "\n  %s", text_string(&near_miss->description));
    error_set(error, ERROR_INPUT, "no header row in the first %d lines; it needs the columns %s",
              HEADER_SEARCH_LINES, text_string(&advice));
    text_free(&advice);
}

bool sheet_read(const char *text, const SheetReader *reader, Error *error) {
    assert(reader->column_count <= SHEET_MAX_COLUMNS);
    NearMiss near_miss = {0};
    bool found = false;
    for (const char *separator = ",;\t|"; *separator && !found; separator++)
        found = scan_with(*separator, text, reader, &near_miss, error);
    if (!found)
        refuse_headless(reader, &near_miss, error);
    text_free(&near_miss.description);
    return !error->kind;
}
