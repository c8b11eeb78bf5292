/*
 * referee/formats/signups.c reads the sheet. Here each row that counts becomes an entrant. A row
 * that cannot is a problem, and all problems are listed together. A row that was replaced, or has
 * no URL yet, is left out with a warning, since one team's delay should not hold up the rest.
 */
#include "cli/roster.h"

#include "base/file.h"
#include "base/unicode.h"
#include "cli/naming.h"
#include "cli/terminal.h"
#include "referee/formats/signups.h"

#include <string.h>
#include <utf8proc.h>

enum { ROSTER_LIMIT_MIB = 16, MAX_SEEDING = 1000000000 };

typedef struct {
    const char *path;
    Tournament *tournament;
    Lineup *lineup;
    bool allow_commands;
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

static void note_problem(Roster *roster, const Signup *row, Error *problem) {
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

/* A column called seed may be there for another purpose, so what it holds never stops an event. */
static int read_seeding(const Roster *roster, const Signup *row) {
    double seeding = 0;
    if (!*row->seed ||
        (number_parse_real(row->seed, 1, MAX_SEEDING, &seeding) && seeding == (int)seeding))
        return (int)seeding;
    terminal_paragraph(stderr,
                       "Warning: %s, line %d: the seed \"%.100s\" is not a whole number from 1 up, "
                       "so %s has none.",
                       roster->path, row->line, row->seed, row->name);
    return 0;
}

static bool awaits_url(const Signup *row) {
    return *row->name && !*row->url && !row->overflows;
}

static void admit(Roster *roster, const Signup *row) {
    char *owner = string_format("line %d", row->line), *url = tidy_url(row->url);
    Error problem = {0};
    Address address = {0};
    if (row->rival)
        error_set(
            &problem, ERROR_INPUT,
            "\"%.100s\" is also on line %d, from another e-mail address. Delete the outdated row, "
            "or rename one if they are two teams",
            row->name, row->rival);
    else
        lineup_reserve_name(roster->lineup, row->name, owner, &problem);
    note_problem(roster, row, &problem);
    if (*row->version && !name_check(row->version, &problem))
        error_prefix(&problem, "in the version");
    note_problem(roster, row, &problem);
    if (row->overflows)
        error_set(
            &problem, ERROR_INPUT,
            "it has more cells than the header. Put quotes round a cell that holds the separator");
    else if (awaits_url(row) ||
             (read_address(roster, url, &address, &problem) &&
              lineup_reserve_endpoints(roster->lineup, &address, owner, &problem)))
        LIST_PUSH(roster->lineup->entrants,
                  (Entrant){.name = string_copy(row->name),
                            .version = *row->version ? string_copy(row->version) : NULL,
                            .address = address_text(&address),
                            .seeding = read_seeding(roster, row)});
    note_problem(roster, row, &problem);
    address_free(&address);
    free(owner);
    free(url);
}

/* A team with no URL still gets its row in a check, which it fails, and in the grades. */
static bool is_entered(const Roster *roster, const Signup *row) {
    return !row->replaced_by && (!awaits_url(row) || tournament_is_casual(roster->tournament) ||
                                 roster->tournament->benchmarks);
}

static const char *way_in(const Tournament *tournament) {
    if (tournament_is_hosted(tournament))
        return " It can join from the page.";

    return tournament_has_bracket(tournament) ? "" : " kings add enters a latecomer.";
}

static void tell_of_left_out(const Roster *roster, const Signup *row) {
    if (row->replaced_by)
        terminal_paragraph(
            stderr, "Warning: %s, line %d: %.100s is also on line %d, which is taken instead.",
            roster->path, row->line, row->name, row->replaced_by->line);
    else
        terminal_paragraph(stderr,
                           "Warning: %s, line %d: %.100s has no URL yet, and is left out.%s",
                           roster->path, row->line, row->name, way_in(roster->tournament));
}

/* On a command line, s01@w1 is s01 in version w1. In a sheet it could as well be an e-mail address.
 */
static void tell_of_at_sign(const Roster *roster, const Signups *signups) {
    FOR_EACH (const Signup, row, &signups->rows) {
        if (!signups->has_versions && is_entered(roster, row) && strchr(row->name, '@')) {
            terminal_paragraph(stderr,
                               "%s, line %d: taking all of \"%s\" as the name. For versions, add a "
                               "column headed version.",
                               roster->path, row->line, row->name);
            return;
        }
    }
}

/* Before any host is looked up, so that a sheet that is too long is refused quickly. */
static bool check_size(const Roster *roster, const Signups *signups, Error *error) {
    int count = roster->lineup->entrants->count;
    FOR_EACH (const Signup, row, &signups->rows) {
        count += is_entered(roster, row);
        if (count > MAX_ENTRANTS)
            return REFUSE(error, "%s: line %d: more than the limit of %d entrants", roster->path,
                          row->line, MAX_ENTRANTS);
    }
    return signups->rows.count > 0 ||
           REFUSE(error, "%s has no entrants below its header", roster->path);
}

/* With no other bot named, a gauntlet is the first row's, and must not pass to the second. */
static bool check_first_row(const Roster *roster, const Signup *first, Error *error) {
    bool leads = roster->lineup->entrants->count < tournament_fixed_entrants(roster->tournament);
    return !leads || is_entered(roster, first) ||
           REFUSE(error, "%s: line %d: %.100s would play all the others, but has no URL yet",
                  roster->path, first->line, first->name);
}

static void admit_all(Roster *roster, const Signups *signups, Error *error) {
    FOR_EACH (const Signup, row, &signups->rows)
        if (is_entered(roster, row))
            admit(roster, row);
    if (roster->problem_count > 0) {
        error_set(error, ERROR_INPUT, "%s has %d problem%s:%s", roster->path, roster->problem_count,
                  plural(roster->problem_count), roster->problems.bytes);
        return;
    }
    FOR_EACH (const Signup, row, &signups->rows)
        if (!is_entered(roster, row))
            tell_of_left_out(roster, row);
    tell_of_at_sign(roster, signups);
}

void roster_tell_columns(const char *path, const Text *description) {
    if (description->length > 0)
        terminal_paragraph(stderr, "%s: taking %s. --columns chooses others.", path,
                           description->bytes);
}

bool roster_read(const Arguments *arguments, Tournament *tournament, Lineup *lineup, Error *error) {
    Roster roster = {option_string(arguments, OPTION_ROSTER, NULL), tournament, lineup,
                     option_given(arguments, OPTION_ALLOW_COMMANDS)};
    char *text = file_read_sheet(roster.path, ROSTER_LIMIT_MIB,
                                 option_string(arguments, OPTION_ENCODING, NULL), error);
    if (!text)
        return false;
    Signups signups = {0};
    if (!signups_parse(text, option_string(arguments, OPTION_COLUMNS, NULL), &signups, error))
        error_prefix(error, "%s", roster.path);
    roster_tell_columns(roster.path, &signups.columns_taken);
    if (!error->kind && check_size(&roster, &signups, error) &&
        check_first_row(&roster, signups.rows.items, error))
        admit_all(&roster, &signups, error);
    text_free(&roster.problems);
    signups_free(&signups);
    free(text);
    return !error->kind;
}
