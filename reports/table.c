/*
 * Cells are escaped and held until the table is printed, since a column is as wide as its widest
 * cell. A very long table is printed in batches of ROWS_HELD rows, to bound its memory.
 */
#include "reports/table.h"

#include "base/unicode.h"

#include <assert.h>
#include <string.h>

enum { GAP = 2, NARROWEST_CUT = 12, ROWS_HELD = 5000 };

static void add_cell(Table *table, const Text *raw) {
    Text safe = {0};
    unicode_escape(&safe, text_string(raw), raw->length);
    Column *column = &table->columns.items[table->cells.count % table->columns.count];
    column->width = GREATER(column->width, unicode_width(text_string(&safe)));
    LIST_PUSH(&table->cells, text_take(&safe));
}

static void print_row(const Table *table, char *const *cells) {
    int pending = 0; /* spaces, held back so that no line ends in them */
    for (int i = 0; i < table->columns.count; i++) {
        const Column *column = &table->columns.items[i];
        int padding = column->width - unicode_width(cells[i]);
        pending += column->aligns_right ? padding : 0;
        if (*cells[i]) {
            fprintf(table->output.stream, "%*s%s", pending, "", cells[i]);
            pending = 0;
        }
        pending += GAP + (column->aligns_right ? 0 : padding);
    }
}

/* Wrapped rows are unreadable, so the widest text column is narrowed until the table fits. */
static void fit_to_width(Table *table) {
    for (int excess = table_width(table) - table->output.width; excess > 0; excess--) {
        Column *widest = NULL;
        FOR_EACH (Column, column, &table->columns)
            if (!column->aligns_right && column->width > (widest ? widest->width : NARROWEST_CUT))
                widest = column;
        if (widest)
            widest->width--;
    }
    for (int i = 0; i < table->cells.count; i++) {
        char *whole = table->cells.items[i];
        table->cells.items[i] =
            unicode_shorten(whole, table->columns.items[i % table->columns.count].width);
        free(whole);
    }
}

static void flush(Table *table) {
    if (table->output.wraps)
        fit_to_width(table);
    for (int start = 0; start < table->cells.count; start += table->columns.count) {
        if (!table->has_begun)
            fputs(output_style(table->output, STYLE_BOLD), table->output.stream);
        print_row(table, table->cells.items + start);
        fprintf(table->output.stream, "%s\n",
                table->has_begun ? "" : output_style(table->output, STYLE_PLAIN));
        table->has_begun = true;
    }
    strings_free(&table->cells);
}

void table_column(Table *table, const char *heading, bool aligns_right) {
    assert(!table->has_begun && table->cells.count == table->columns.count);
    LIST_PUSH(&table->columns, (Column){aligns_right, 0});
    table_cell(table, "%s", heading);
}

void table_columns(Table *table, const char *headings) {
    do {
        bool aligns_right = *headings == '>';
        headings += aligns_right;
        char *heading = string_slice(headings, headings + strcspn(headings, "|"));
        table_column(table, heading, aligns_right);
        headings += strlen(heading);
        free(heading);
    } while (*headings++ == '|');
}

void table_cell(Table *table, const char *format, ...) {
    Text raw = {0};
    va_list arguments;
    va_start(arguments, format);
    text_vformat(&raw, format, arguments);
    va_end(arguments);
    add_cell(table, &raw);
    text_free(&raw);
    if (table->cells.count == ROWS_HELD * table->columns.count)
        flush(table);
}

int table_width(const Table *table) {
    int width = -GAP;
    FOR_EACH (const Column, column, &table->columns)
        width += column->width + GAP;
    return width;
}

void table_print(Table *table) {
    flush(table);
    table_free(table);
}

void table_free(Table *table) {
    strings_free(&table->cells);
    free(table->columns.items);
    *table = (Table){0};
}
