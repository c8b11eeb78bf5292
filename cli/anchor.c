#include "cli/anchor.h"

#include "base/names.h"
#include "base/text.h"
#include "reports/standings.h"

#include <string.h>

enum { LARGEST_ANCHOR = 100000, MOST_CANDIDATES = 10 };

/* Letter case matters in the version alone. `whole` is the name and then `@version`, if any. */
static bool is_same_label(const char *typed, const char *whole, const char *version) {
    if (!version)
        return name_equals(typed, whole);
    const char *typed_at = strrchr(typed, '@');
    return typed_at && string_equals(typed_at, strrchr(whole, '@')) && name_equals(typed, whole);
}

/* As it is stored, or as the table shows it. */
static bool is_labelled(const Leaderboard *leaderboard, const Standing *row, const char *label) {
    return is_same_label(label, label_of(row->name, row->version, false).text, row->version) ||
           is_same_label(label, standings_label(leaderboard, row).text, row->version);
}

/* Is the label this bot's name, with any version or none? */
static bool names_bot(const Leaderboard *leaderboard, const Standing *row, const char *label) {
    Label shown = standings_label(leaderboard, row);
    char *typed = string_slice(label, label + strcspn(label, "@"));
    shown.text[strcspn(shown.text, "@")] = '\0';
    bool is_same = name_equals(typed, shown.text);
    free(typed);
    return is_same;
}

/* Adds the rows that could be the anchor to the error: the named bot's versions, or else all. */
static void name_candidates(const Leaderboard *leaderboard, const char *label, Error *error) {
    bool has_versions = false;
    FOR_EACH (const Standing, row, &leaderboard->standings.rows)
        has_versions |= row->rating.rated && names_bot(leaderboard, row, label);
    Text text = {0};
    int count = 0;
    text_add(&text, error->message);
    FOR_EACH (const Standing, row, &leaderboard->standings.rows)
        if (row->rating.rated && (!has_versions || names_bot(leaderboard, row, label)) &&
            count++ < MOST_CANDIDATES)
            text_format(&text, "%s%s", count == 1 ? ". Choose from: " : ", ",
                        standings_label(leaderboard, row).text);
    if (count > MOST_CANDIDATES)
        text_format(&text, " and %d more, which are listed without --anchor",
                    count - MOST_CANDIDATES);
    free(error->message);
    error->message = text_take(&text);
}

/* Finds the row for "name@version", or for a bare name if that bot has only one version. */
static const Standing *find(const Leaderboard *leaderboard, const char *label, Error *error) {
    const Standing *found = NULL;
    int versions = 0;
    FOR_EACH (const Standing, row, &leaderboard->standings.rows) {
        if (is_labelled(leaderboard, row, label)) {
            found = row;
            versions = 1;
            break;
        }
        if (name_equals(row->name, label) && versions++ == 0)
            found = row;
    }
    if (!found)
        error_set(error, ERROR_INPUT, "--anchor: no bot in these standings is called \"%s\"",
                  label);
    else if (versions > 1)
        error_set(error, ERROR_INPUT, "--anchor: %s has %d versions", label, versions);
    else if (!found->rating.rated)
        error_set(error, ERROR_INPUT, "--anchor: %s has no rated game", label);
    if (error->kind)
        name_candidates(leaderboard, label, error);
    return error->kind ? NULL : found;
}

bool anchor_apply(const Arguments *arguments, Leaderboard *leaderboard, Error *error) {
    const char *text = option_string(arguments, OPTION_ANCHOR, NULL),
               *equals = text ? strrchr(text, '=') : NULL;
    double elo;
    if (!text)
        return true;
    if (!equals || !number_parse_real(equals + 1, -LARGEST_ANCHOR, LARGEST_ANCHOR, &elo))
        return REFUSE(
            error, "--anchor takes a name and a rating, such as reference=1500, not \"%s\"", text);
    char *label = string_slice(text, equals);
    const Standing *anchor = find(leaderboard, label, error);
    free(label);
    if (!anchor)
        return false;
    double shift = elo - anchor->rating.elo;
    FOR_EACH (Standing, row, &leaderboard->standings.rows)
        row->rating.elo += shift;
    return true;
}
