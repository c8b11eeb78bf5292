#include "tests/unit/support.h"

#include "base/sheet.h"

static bool note_row(void *context, const SheetRow *row, Error *error) {
    text_format(context, "%d[%s][%s]%s", row->line, row->cells[0], row->cells[1],
                row->overflows ? "+" : "");
    return !string_equals(row->cells[0], "stop") || REFUSE(error, "stopped at line %d", row->line);
}

/* Each row as line[name][url], with a + if it overflows. */
static char *rows_of(const char *text, Error *error) {
    static const SheetColumn COLUMNS[] = {{"name", {"team", "bot"}}, {"url"}};
    Text rows = {0};
    bool read = sheet_read(text, &(SheetReader){{COLUMNS, 2, {3}}, NULL, note_row, &rows}, error);
    assert_int_equal(read, !error->kind);
    return text_take(&rows);
}

TEST(sheets_are_read_as_spreadsheets_save_them) {
    static const char *const SHEETS[][2] = {
        {"name,url\na,b\nc,d", "2[a][b]3[c][d]"},
        {"name;url\na,1;b\n", "2[a,1][b]"},
        {"name\tnote\turl\na\t\tb\n\t\tc\n", "2[a][b]3[][c]"},
        {"| name | url |\n| a | b |\n", "2[a][b]"},
        {"Entries, 2015\n\n URL ,Team\nb,a\n,\n\nd,c\n", "4[a][b]7[c][d]"},
        {"team,bot,name,url\nx,y,a,b\n", "2[a][b]"},
        {"name,url\n\"a, \"\"A\"\"\",\" b\u00a0\"\n", "2[a, \"A\"][b]"},
        {"name,url\n\"a\n\nz\",b\nc,d\n", "2[a\n\nz][b]5[c][d]"},
        {"name,url\na\nc,d,,\ne,f,g,\n", "2[a][]3[c][d]4[e][f]+"},
        {"```csv\nname,url\na,b\n```\n", "3[a][b]"},
        {"name,url\n", ""},
    };
    FOR_ROWS (row, SHEETS) {
        Error error = {0};
        assert_owned_string(rows_of((*row)[0], &error), (*row)[1]);
        assert_no_error(&error);
    }
}

TEST(a_bad_sheet_is_refused_and_read_no_further) {
    static const char *const SHEETS[][3] = {
        {"", "", "no header row in the first 100 lines; it needs the columns name,url"},
        {"name,link\na,b\n", "", "no header row"},
        {"Our, big, day, out\nTeam;;Bot URL\na;b;c\n", "",
         "name may also be headed team or bot\n  line 2 has \"Team\", \"Bot URL\""},
        {"team,bot,url\na,b,c\n", "",
         "line 1: the columns \"team\" and \"bot\" could both be the name"},
        {"name,url\na,b\n\"c,d\ne,f\n", "2[a][b]", "line 3: a quote is opened and never closed"},
        {"name,url\nstop,b\nc,d\n", "2[stop][b]", "stopped at line 2"},
    };
    FOR_ROWS (row, SHEETS) {
        Error error = {0};
        assert_owned_string(rows_of((*row)[0], &error), (*row)[1]);
        assert_refused(&error, (*row)[2]);
    }
}

TEST_GROUP(sheet, CASE(sheets_are_read_as_spreadsheets_save_them),
           CASE(a_bad_sheet_is_refused_and_read_no_further))
