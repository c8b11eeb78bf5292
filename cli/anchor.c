#include "cli/anchor.h"

#include "base/names.h"
#include "base/text.h"

#include <string.h>

enum { LARGEST_ANCHOR = 100000 };

static bool is_labelled(const Standing *row, const char *label) {
    if (!row->version)
        return name_equals(row->name, label);
    /* Either part may hold an @ of its own, so the version is measured from the end. */
    size_t length = strlen(label), tail = strlen(row->version) + 1;
    const char *at = length > tail ? label + length - tail : NULL;
    if (!at || *at != '@' || !string_equals(at + 1, row->version))
        return false;
    char *name = string_slice(label, at);
    bool same = name_equals(row->name, name);
    free(name);
    return same;
}

/* Finds the row for "name@version", or for a bare name if that bot has only one version. */
static const Standing *find(const Standings *standings, const char *label, Error *error) {
    const Standing *found = NULL;
    int versions = 0;
    FOR_EACH (const Standing, row, &standings->rows) {
        if (is_labelled(row, label))
            return row;
        if (name_equals(row->name, label) && versions++ == 0)
            found = row;
    }
    if (!found)
        error_set(error, ERROR_INPUT, "--anchor: no bot in these standings is called \"%s\"",
                  label);
    else if (versions > 1)
        error_set(error, ERROR_INPUT, "--anchor: %s has %d versions; name one, as in %s@%s", label,
                  versions, found->name, found->version);
    return error->kind ? NULL : found;
}

bool anchor_apply(const Arguments *arguments, Standings *standings, Error *error) {
    const char *text = option_string(arguments, OPTION_ANCHOR, NULL),
               *equals = text ? strrchr(text, '=') : NULL;
    double elo;
    if (!text)
        return true;
    if (!equals || !number_parse_real(equals + 1, -LARGEST_ANCHOR, LARGEST_ANCHOR, &elo))
        return REFUSE(
            error, "--anchor takes a name and a rating, such as reference=1500, not \"%s\"", text);
    char *label = string_slice(text, equals);
    const Standing *anchor = find(standings, label, error);
    free(label);
    if (!anchor)
        return false;
    if (!anchor->rating.rated)
        return REFUSE(error, "--anchor: %s has no rated game", anchor->name);
    double shift = elo - anchor->rating.elo;
    FOR_EACH (Standing, row, &standings->rows)
        row->rating.elo += shift;
    return true;
}
