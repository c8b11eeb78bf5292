/*
 * An opening is a board size and two start squares. Every source of openings gives a plain list,
 * and pair n plays item n, wrapping round at the end. The random list is a seeded shuffle of all
 * possible openings, so none is repeated until all have been used.
 */
#include "referee/rules/openings.h"

#include "base/file.h"
#include "base/text.h"
#include "referee/rules/rng.h"

#include <assert.h>
#include <ctype.h>
#include <string.h>

enum { MIN_RANDOM_DISTANCE = 3, OPENING_FIELDS = 3 };

static bool has_size(SizeSet sizes, int size) {
    return sizes >> size & 1;
}

static bool add_size_range(char *range, SizeSet *sizes) {
    char *dash = strchr(range, '-');
    if (dash)
        *dash = '\0';
    int low, high;
    if (!number_parse_int(string_trim(range), MIN_SIZE, MAX_SIZE, &low) ||
        !number_parse_int(string_trim(dash ? dash + 1 : range), low, MAX_SIZE, &high))
        return false;
    *sizes |= (2U << high) - (1U << low);
    return true;
}

bool sizes_parse(const char *text, SizeSet *sizes, Error *error) {
    char *copy = string_copy(text), *rest = copy;
    bool valid = true;
    *sizes = 0;
    while (valid && rest)
        valid = add_size_range(strsep(&rest, ","), sizes);
    free(copy);
    if (!valid)
        return REFUSE(error, "\"%s\" is not a list of sizes from %d to %d, such as 8-15 or 8,10",
                      text, MIN_SIZE, MAX_SIZE);
    return true;
}

char *sizes_text(SizeSet sizes) {
    Text text = {0};
    for (int size = MIN_SIZE; size <= MAX_SIZE; size++) {
        if (has_size(sizes, size) && !has_size(sizes, size - 1))
            text_format(&text, "%s%d", text.length ? "," : "", size);
        else if (has_size(sizes, size) && !has_size(sizes, size + 1))
            text_format(&text, "-%d", size);
    }
    return text_take(&text);
}

Opening opening_from_corners(int size) {
    return (Opening){(uint8_t)size, {square_at(1, 1), square_at(size, size)}};
}

bool opening_parse(const char *size, const char *first, const char *second, Opening *opening,
                   Error *error) {
    int n;
    if (!number_parse_int(size, MIN_SIZE, MAX_SIZE, &n))
        return REFUSE(error, "the size must be from %d to %d, not \"%.40s\"", MIN_SIZE, MAX_SIZE,
                      size);
    opening->size = (uint8_t)n;
    return opening_parse_starts(first, second, opening, error);
}

bool opening_parse_starts(const char *first, const char *second, Opening *opening, Error *error) {
    const char *starts[SEATS] = {first, second};
    int n = opening->size;
    for (int seat = 0; seat < SEATS; seat++)
        if (!square_parse(starts[seat], n, &opening->starts[seat]))
            return REFUSE(error, "\"%.40s\" is not a square from 1|1 to %d|%d", starts[seat], n, n);
    if (opening->starts[SEAT_FIRST] == opening->starts[SEAT_SECOND])
        return REFUSE(error, "both kings start on %s",
                      square_name(opening->starts[SEAT_FIRST]).text);
    return true;
}

int opening_code(Opening opening) {
    return opening.size << 16 | opening.starts[SEAT_FIRST] << 8 | opening.starts[SEAT_SECOND];
}

void opening_write(Opening opening, Text *text) {
    text_format(text, "%d %s %s\n", opening.size, square_name(opening.starts[SEAT_FIRST]).text,
                square_name(opening.starts[SEAT_SECOND]).text);
}

Openings openings_corners(SizeSet sizes) {
    Openings openings = {0};
    for (int size = MIN_SIZE; size <= MAX_SIZE; size++)
        if (has_size(sizes, size))
            LIST_PUSH(&openings, opening_from_corners(size));
    for (int i = 0, count = openings.count; i < count; i++) {
        Opening usual = openings.items[i];
        LIST_PUSH(&openings,
                  (Opening){usual.size, {usual.starts[SEAT_SECOND], usual.starts[SEAT_FIRST]}});
    }
    return openings;
}

/* An inside-out Fisher-Yates shuffle of every opening of one size. */
static Openings shuffled_for_size(int size, uint64_t seed) {
    Openings openings = {0};
    Rng rng = rng_seeded(hash_number(seed, (uint64_t)size));
    for (int a = 0; a < size * size; a++) {
        for (int b = 0; b < size * size; b++) {
            Opening opening = {
                (uint8_t)size,
                {square_at(a % size + 1, a / size + 1), square_at(b % size + 1, b / size + 1)}};
            if (square_distance(opening.starts[SEAT_FIRST], opening.starts[SEAT_SECOND]) <
                MIN_RANDOM_DISTANCE)
                continue;
            LIST_PUSH(&openings, opening);
            int place = rng_below(&rng, openings.count);
            openings.items[openings.count - 1] = openings.items[place];
            openings.items[place] = opening;
        }
    }
    return openings;
}

Openings openings_random(SizeSet sizes, uint64_t seed) {
    Openings by_size[MAX_SIZE + 1] = {{0}}, openings = {0};
    int longest = 0;
    for (int size = MIN_SIZE; size <= MAX_SIZE; size++) {
        if (has_size(sizes, size))
            by_size[size] = shuffled_for_size(size, seed);
        longest = GREATER(longest, by_size[size].count);
    }
    /* A size that is used up leaves the rotation, so that no opening comes twice. */
    for (int turn = 0; turn < longest; turn++)
        for (int size = MIN_SIZE; size <= MAX_SIZE; size++)
            if (turn < by_size[size].count)
                LIST_PUSH(&openings, by_size[size].items[turn]);
    for (int size = MIN_SIZE; size <= MAX_SIZE; size++)
        free(by_size[size].items);
    return openings;
}

/* Cuts off a comment, and turns the no-break spaces of pasted text into plain ones. */
static void clean_line(char *line) {
    line[strcspn(line, "#")] = '\0';
    for (char *space; (space = strstr(line, "\xC2\xA0")); line = space)
        space[0] = space[1] = ' ';
}

/* Returns how many fields there are, which may be more than were stored. */
static int split_fields(char *line, const char *fields[OPENING_FIELDS]) {
    static const char SEPARATORS[] = " \t,;\"'";
    int count = 0;
    for (line += strspn(line, SEPARATORS); *line; line += strspn(line, SEPARATORS), count++) {
        if (count < OPENING_FIELDS)
            fields[count] = line;
        /* Spaces around the bar stay within the field. */
        for (line += strcspn(line, SEPARATORS);
             *line == ' ' && (line[-1] == '|' || line[strspn(line, " ")] == '|');) {
            line += strspn(line, " ");
            line += strcspn(line, SEPARATORS);
        }
        if (*line)
            *line++ = '\0';
    }
    return count;
}

bool openings_parse(const char *text, SizeSet sizes, Openings *openings, Error *error) {
    char *copy = string_copy(text), *cursor = copy, *line;
    int seen = 0;
    for (int number = 1; !error->kind && (line = file_next_line(&cursor)); number++) {
        clean_line(line);
        bool has_square = strchr(line, '|');
        const char *fields[OPENING_FIELDS];
        int count = split_fields(line, fields);
        bool is_title =
            count > 0 && seen == 0 && !has_square && !isdigit((unsigned char)*fields[0]);
        if (count == 0 || is_title)
            continue;
        Opening opening;
        seen++;
        if (count != OPENING_FIELDS)
            error_set(error, ERROR_INPUT,
                      "line %d: expected a size and two squares, such as 11 3|4 9|9", number);
        else if (!opening_parse(fields[0], fields[1], fields[2], &opening, error))
            error_prefix(error, "line %d", number);
        else if (has_size(sizes, opening.size))
            LIST_PUSH(openings, opening);
    }
    free(copy);
    if (openings->count == 0)
        error_set(error, ERROR_INPUT,
                  seen ? "no opening has one of the sizes asked for"
                       : "no openings; write one a line, such as 11 3|4 9|9");
    return !error->kind;
}

Opening openings_at(const Openings *openings, int pair) {
    assert(openings->count > 0);
    return openings->items[pair % openings->count];
}

void openings_drop_repeats(Openings *openings) {
    bool *seen = NEW_ARRAY(bool, opening_code((Opening){.size = MAX_SIZE + 1}));
    int kept = 0;
    FOR_EACH (const Opening, opening, openings) {
        bool *was_seen = &seen[opening_code(*opening)];
        if (!*was_seen)
            openings->items[kept++] = *opening;
        *was_seen = true;
    }
    openings->count = kept;
    free(seen);
}
