#include "cli/roster.h"

#include "base/file.h"
#include "base/sheet.h"
#include "base/unicode.h"
#include "cli/naming.h"

#include <string.h>
#include <utf8proc.h>

enum { NAME, URL, COLUMN_COUNT };
enum { ROSTER_LIMIT_MIB = 16 };

static const SheetColumn COLUMNS[COLUMN_COUNT] = {{"name", "team", "bot"},
                                                  {"url", "address", "endpoint"}};

typedef struct {
    int line;
    char *name, *url;
    bool overflows;
} Row;

typedef struct {
    Lineup *lineup;
    bool allow_commands;
    LIST(Row) rows;
    Text problems;
    int problem_count;
} Roster;

/* Without the separator that a list of one was ended with. Caller frees. */
static char *tidy_url(const char *cell) {
    size_t length = strlen(cell);
    while (length > 0 && strchr(",; ", cell[length - 1]) && !address_is_command(cell))
        length--;
    return string_slice(cell, cell + length);
}

/* Only collects, so that a sheet that is too long is refused before any host is looked up. */
static bool collect(void *context, const SheetRow *cells, Error *error) {
    Roster *roster = context;
    if (roster->lineup->entrants->count + roster->rows.count == MAX_ENTRANTS)
        return REFUSE(error, "line %d: more than the limit of %d entrants", cells->line,
                      MAX_ENTRANTS);
    LIST_PUSH(&roster->rows, (Row){cells->line, unicode_compose(cells->cells[NAME]),
                                   tidy_url(cells->cells[URL]), cells->overflows});
    return true;
}

static void note_problem(Roster *roster, const Row *row, Error *problem) {
    if (problem->kind) {
        text_format(&roster->problems, "\n  line %d: ", row->line);
        unicode_escape(&roster->problems, problem->message, strlen(problem->message));
        roster->problem_count++;
    }
    error_clear(problem);
}

static bool has_invisible_character(const char *text) {
    for (const uint8_t *cursor = (const uint8_t *)text; *cursor;) {
        int32_t character;
        utf8proc_ssize_t length = utf8proc_iterate(cursor, -1, &character);
        cursor += GREATER(length, 1);
        utf8proc_category_t category = utf8proc_category(character);
        if (category == UTF8PROC_CATEGORY_CF ||
            (category == UTF8PROC_CATEGORY_ZS && character != ' '))
            return true;
    }
    return false;
}

static bool read_address(const Roster *roster, const char *text, Address *address, Error *problem) {
    if (!*text)
        return REFUSE(problem, "the url is empty");
    if (!address_is_command(text) && has_invisible_character(text))
        return REFUSE(problem,
                      "\"%.200s\" has an invisible character or an odd space. Type it again", text);
    if (!naming_read_address(text, address, problem))
        return false;
    /* A strategy's settings can name files to read and write, so they are as good as a command. */
    bool runs_something = address->kind == ADDRESS_COMMAND ||
                          (address->kind == ADDRESS_STRATEGY && strchr(text, ':'));
    return !runs_something || roster->allow_commands ||
           REFUSE(problem,
                  "\"%.200s\" would run on this machine. If you trust it, add --allow-commands",
                  text);
}

static void admit(Roster *roster, const Row *row) {
    char *owner = string_format("line %d", row->line);
    Error problem = {0};
    Address address = {0};
    lineup_reserve_name(roster->lineup, row->name, owner, &problem);
    note_problem(roster, row, &problem);
    if (row->overflows)
        error_set(
            &problem, ERROR_INPUT,
            "it has more cells than the header. Put quotes round a cell that holds the separator");
    else if (read_address(roster, row->url, &address, &problem) &&
             lineup_reserve_endpoints(roster->lineup, &address, owner, &problem))
        LIST_PUSH(roster->lineup->entrants,
                  (Entrant){.name = string_copy(row->name), .address = address_text(&address)});
    note_problem(roster, row, &problem);
    address_free(&address);
    free(owner);
}

bool roster_read(const char *path, bool allow_commands, Lineup *lineup, Error *error) {
    char *text = file_read_text(path, ROSTER_LIMIT_MIB, error);
    if (!text)
        return false;
    Roster roster = {.lineup = lineup, .allow_commands = allow_commands};
    if (!sheet_read(text, &(SheetReader){COLUMNS, COLUMN_COUNT, collect, &roster}, error))
        error_prefix(error, "%s", path);
    else if (roster.rows.count == 0)
        error_set(error, ERROR_INPUT, "%s has no entrants below its header", path);
    FOR_EACH (Row, row, &roster.rows) {
        if (!error->kind)
            admit(&roster, row);
        free(row->name);
        free(row->url);
    }
    if (roster.problem_count > 0)
        error_set(error, ERROR_INPUT, "%s has %d problem%s:%s", path, roster.problem_count,
                  plural(roster.problem_count), roster.problems.bytes);
    text_free(&roster.problems);
    free(roster.rows.items);
    free(text);
    return !error->kind;
}
