#include "referee/formats/label.h"

#include <stdio.h>
#include <string.h>

enum { SHORT_HASH = 7, LONG_HASH = 12 };

static bool is_hexadecimal(const char *text) {
    return text && !text[strspn(text, "0123456789abcdef")];
}

/* Digits alone are more often a date or a build number, which is useless without its end. */
static bool is_long_hash(const char *version) {
    return is_hexadecimal(version) && strlen(version) >= LONG_HASH && strpbrk(version, "abcdef");
}

bool version_is_short_hash(const char *version) {
    return is_hexadecimal(version) && strlen(version) == SHORT_HASH;
}

bool versions_look_alike(const char *a, const char *b) {
    return a && b && strncmp(a, b, SHORT_HASH) == 0 && !string_equals(a, b) &&
           (is_long_hash(a) || is_long_hash(b));
}

Label label_of(const char *name, const char *version, bool shortens_hash) {
    Label label;
    int length = shortens_hash && is_long_hash(version) ? SHORT_HASH : 4 * NAME_LIMIT_CHARACTERS;
    snprintf(label.text, sizeof label.text, "%s%s%.*s", name, version ? "@" : "", length,
             version ? version : "");
    return label;
}

Label entrant_label(const Tournament *tournament, int number) {
    const Entrant *entrant = &tournament->entrants.items[number];
    bool is_ambiguous = false;
    FOR_EACH (const Entrant, other, &tournament->entrants)
        is_ambiguous |= versions_look_alike(entrant->version, other->version);
    return label_of(entrant->lineage ? entrant->lineage : entrant->name, entrant->version,
                    !is_ambiguous);
}

Label entrant_short_label(const Tournament *tournament, int number) {
    const Entrant *entrant = &tournament->entrants.items[number];
    FOR_EACH (const Entrant, other, &tournament->entrants)
        if (other->lineage && (other == entrant || string_equals(other->lineage, entrant->name)))
            return entrant_label(tournament, number);
    return label_of(entrant->name, NULL, false);
}

Label seat_label(const Tournament *tournament, const GameRecord *record, Seat seat) {
    return entrant_short_label(tournament, record->fixture.players[seat]);
}
