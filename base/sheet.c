/*
 * The separator is not known in advance, so the first lines are parsed with each candidate in turn,
 * in search of a header: a row with the wanted columns. The whole text is then parsed once, and the
 * rows below the header go to the reader. If there is no header, the error quotes the row that came
 * closest.
 */
#include "base/sheet.h"

#include <csv.h>
#include <limits.h>
#include <string.h>
#include <strings.h>

enum { HEADER_SEARCH_LINES = 100, WIDEST_HEADER = 16384 /* as in Excel */ };

/* A row that might be the header. */
typedef struct {
    Header header;
    char separator;
    int line, row_number, filled_cells;
} Candidate;

typedef struct Scan {
    const SheetReader *reader;
    const WantedColumns *wanted;
    Candidate *best;
    Error *error;
    void (*on_row)(struct Scan *scan);
    char separator;
    Text row;            /* the cells so far, each trimmed and ended by a NUL */
    LIST(size_t) starts; /* where each begins */
    int row_line, row_number;
    bool row_ended, is_done;
} Scan;

static char *cell(const Scan *scan, int place) {
    return place < scan->starts.count ? scan->row.bytes + scan->starts.items[place] : "";
}

/* Finding the header. */

static bool has_same_places(const Header *a, const Header *b) {
    return a->headings.count == b->headings.count &&
           memcmp(a->places, b->places, sizeof a->places) == 0;
}

/* A title such as "Name, address and contact" can pass for a header, so a later row whose headings
 * are known by heart beats it. One with the same columns only shows that two files were joined. */
static bool is_better(const Candidate *new, const Candidate *old) {
    if (old->header.fit)
        return new->header.fit >= FIT_SYNONYM && !has_same_places(&new->header, &old->header);
    if (new->header.fit)
        return true;
    if (new->header.found != old->header.found)
        return new->header.found > old->header.found;
    return new->filled_cells > old->filled_cells;
}

static void try_as_header(Scan *scan) {
    Candidate row = {
        .separator = scan->separator, .line = scan->row_line, .row_number = scan->row_number};
    Strings headings = {0};
    for (int place = 0; place < LESSER(scan->starts.count, WIDEST_HEADER); place++) {
        LIST_PUSH(&headings, string_copy(cell(scan, place)));
        row.filled_cells += *headings.items[place] != '\0';
    }
    row.header = header_match(scan->wanted, headings);
    scan->is_done = row.header.fit >= FIT_SYNONYM;
    if (is_better(&row, scan->best)) {
        header_free(&scan->best->header);
        *scan->best = row;
    } else {
        header_free(&row.header);
    }
}

/* Reading the rows. */

/* Files that were concatenated have their header more than once. */
static bool repeats_header(const Scan *scan, const SheetRow *row) {
    const Header *header = &scan->best->header;
    for (int i = 0; i < scan->wanted->count; i++) {
        bool is_needed = (scan->wanted->layouts[0] | scan->wanted->layouts[1]) >> i & 1;
        if (is_needed && row->cells[i] &&
            strcasecmp(row->cells[i], header->headings.items[header->places[i]]) != 0 &&
            !column_is_known_as(&scan->wanted->columns[i], row->cells[i]))
            return false;
    }
    return true;
}

static void visit_row(Scan *scan) {
    const Header *header = &scan->best->header;
    SheetRow row = {.line = scan->row_line};
    bool empty = true;
    if (scan->row_number <= scan->best->row_number)
        return;
    for (int place = 0; place < scan->starts.count; place++) {
        /* A table that was pasted from a chat comes with its code fence. */
        if (*cell(scan, place) && !string_equals(cell(scan, place), "```")) {
            empty = false;
            row.overflows = place >= header->headings.count;
        }
    }
    for (int i = 0; i < scan->wanted->count; i++)
        row.cells[i] = header->places[i] == NO_PLACE ? NULL : cell(scan, header->places[i]);
    if (!empty && !repeats_header(scan, &row))
        scan->is_done = !scan->reader->visit(scan->reader->context, &row, scan->error);
}

/* Parsing. */

static void on_cell(void *bytes, size_t length, void *context) {
    Scan *scan = context;
    size_t start = scan->row.length;
    text_append(&scan->row, bytes, length);
    text_append(&scan->row, "", 1);
    const char *trimmed = string_trim(scan->row.bytes + start);
    LIST_PUSH(&scan->starts, (size_t)(trimmed - scan->row.bytes));
}

static void on_row(int terminator, void *context) {
    (void)terminator;
    Scan *scan = context;
    /* A lone carriage return ends a row too, so more rows can follow the last wanted on its line.
     */
    if (!scan->is_done)
        scan->on_row(scan);
    text_clear(&scan->row);
    scan->starts.count = 0;
    scan->row_number++;
    scan->row_ended = true;
}

static void parse(const char *text, int last_line, Scan *scan) {
    struct csv_parser parser;
    csv_init(&parser, CSV_REPALL_NL);
    csv_set_delim(&parser, (unsigned char)scan->separator);
    scan->row_number = 0;
    scan->row_ended = true;
    /* Fed a line at a time, since libcsv does not count them. */
    for (int line = 1; *text && !scan->is_done && line <= last_line; line++) {
        size_t length = strcspn(text, "\n");
        if (scan->row_ended)
            scan->row_line = line;
        scan->row_ended = false;
        csv_parse(&parser, text, length, on_cell, on_row, scan);
        csv_parse(&parser, "\n", 1, on_cell, on_row, scan);
        text += length + (text[length] == '\n');
    }
    csv_free(&parser);
    text_clear(&scan->row);
    scan->starts.count = 0;
}

static bool find_header(const char *text, Scan *scan) {
    const Candidate *best = scan->best;
    scan->on_row = try_as_header;
    for (const char *separator = ",;\t|"; *separator && !scan->is_done; separator++) {
        scan->separator = *separator;
        parse(text, HEADER_SEARCH_LINES, scan);
    }
    if (!best->header.fit) {
        error_set(scan->error, ERROR_INPUT, "no header row in the first %d lines",
                  HEADER_SEARCH_LINES);
        header_explain_lack(scan->wanted, &best->header, best->line, scan->error);
    } else if (!header_check(scan->wanted, &best->header, scan->error)) {
        error_prefix(scan->error, "line %d", best->line);
    }
    return !scan->error->kind;
}

static void read_rows(const char *text, Scan *scan) {
    scan->on_row = visit_row;
    scan->separator = scan->best->separator;
    scan->is_done = false;
    parse(text, INT_MAX, scan);
    if (!scan->row_ended)
        error_set(scan->error, ERROR_INPUT, "line %d: a quote is opened and never closed",
                  scan->row_line);
}

bool sheet_read(const char *text, const SheetReader *reader, Error *error) {
    WantedColumns wanted = reader->wanted;
    Candidate best = {0};
    Scan scan = {reader, &wanted, &best, error};
    if (columns_choose(&wanted, reader->choices, error) && find_header(text, &scan)) {
        if (reader->columns_taken)
            header_describe(&wanted, &best.header, reader->columns_taken);
        read_rows(text, &scan);
    }
    text_free(&scan.row);
    free(scan.starts.items);
    header_free(&best.header);
    columns_free(&wanted);
    return !error->kind;
}
