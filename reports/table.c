#include "reports/table.h"

#include "base/unicode.h"

enum { GAP = 2, NARROWEST_CUT = 12, ROWS_HELD = 5000 };

static void add_cell(Table *table, const Text *raw) {
    Text safe = {0};
    unicode_escape(&safe, text_string(raw), raw->length);
    Column *column = &table->columns.items[table->cells.count % table->columns.count];
    column->width = GREATER(column->width, unicode_width(text_string(&safe)));
    LIST_PUSH(&table->cells, text_take(&safe));
}

static void print_row(const Table *table, char *const *cells) {
    int owed = 0; /* spaces, held back so that no line ends in them */
    for (int i = 0; i < table->columns.count; i++) {
        const Column *column = &table->columns.items[i];
        int padding = column->width - unicode_width(cells[i]);
        owed += column->alignment == ALIGN_RIGHT ? padding : 0;
        if (*cells[i]) {
            fprintf(table->output.stream, "%*s%s", owed, "", cells[i]);
            owed = 0;
        }
        owed += GAP + (column->alignment == ALIGN_LEFT ? padding : 0);
    }
}

/* Wrapped rows are unreadable, so on a terminal the widest text gives way. A pipe gets it whole. */
static void fit_terminal(Table *table) {
    for (int excess = table_width(table) - table->output.width; excess > 0; excess--) {
        Column *widest = NULL;
        FOR_EACH (Column, column, &table->columns)
            if (column->alignment == ALIGN_LEFT &&
                column->width > (widest ? widest->width : NARROWEST_CUT))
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
        fit_terminal(table);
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

void table_column(Table *table, const char *heading, Alignment alignment) {
    LIST_PUSH(&table->columns, (Column){alignment, 0});
    table_cell(table, "%s", heading);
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
