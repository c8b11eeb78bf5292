/*
 * An opening is a board size and two start squares. Every source of openings gives a plain list,
 * and pair n plays item n, wrapping round at the end. The random list is a seeded shuffle of all
 * possible openings, so none is repeated until all have been used.
 */
#include "referee/rules/openings.h"

#include "base/hash.h"
#include "base/text.h"
#include "referee/rules/rng.h"

#include <assert.h>
#include <string.h>

enum { MIN_RANDOM_DISTANCE = 3 };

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

typedef struct {
    Openings *openings;
    SizeSet sizes;
    int seen;
} Reading;

static bool take_line(void *context, const PositionLine *line, Error *error) {
    (void)error;
    Reading *reading = context;
    reading->seen++;
    if (has_size(reading->sizes, line->line.opening.size))
        openings_add(reading->openings, line->line);
    return true;
}

bool openings_parse(const char *text, SizeSet sizes, Openings *openings, Error *error) {
    Reading reading = {openings, sizes, 0};
    if (!position_lines_read(text, take_line, &reading, error))
        return false;
    if (openings->count == 0)
        return REFUSE(error, reading.seen ? "no opening has one of the sizes asked for"
                                          : "no openings; write one a line, such as 11 3|4 9|9");
    return true;
}

Opening openings_at(const Openings *openings, int pair) {
    assert(openings->count > 0);
    return openings->items[pair % openings->count];
}

Line openings_line(const Openings *openings, int pair) {
    Opening opening = openings_at(openings, pair);
    int place = pair % openings->count;
    if (place >= openings->ends.count)
        return (Line){opening};
    int begin = place > 0 ? openings->ends.items[place - 1] : 0;
    return line_of(opening, &openings->moves.items[begin], openings->ends.items[place] - begin);
}

void openings_add(Openings *openings, Line line) {
    if (line.plies > 0) {
        while (openings->ends.count < openings->count)
            LIST_PUSH(&openings->ends, openings->moves.count);
        for (int i = 0; i < line.plies; i++)
            LIST_PUSH(&openings->moves, line.moves[i]);
        LIST_PUSH(&openings->ends, openings->moves.count);
    }
    LIST_PUSH(openings, line.opening);
}

bool openings_have_moves(const Openings *openings) {
    return openings->moves.count > 0;
}

uint64_t openings_hash(const Openings *openings) {
    uint64_t hash = 0;
    for (int i = 0; i < openings->count; i++)
        hash = hash_number(hash, line_code(openings_line(openings, i)));
    return hash;
}

void openings_write(const Openings *openings, Text *text) {
    for (int i = 0; i < openings->count; i++)
        position_line_write(&(PositionLine){openings_line(openings, i)}, text);
}

typedef struct {
    uint64_t code;
    int place;
} Occurrence;

static int by_code_then_place(const void *left, const void *right) {
    const Occurrence *a = left, *b = right;
    return a->code != b->code ? COMPARE(a->code, b->code) : COMPARE(a->place, b->place);
}

void openings_drop_repeats(Openings *openings) {
    Occurrence *sorted = NEW_ARRAY(Occurrence, openings->count);
    bool *is_repeat = NEW_ARRAY(bool, openings->count);
    for (int i = 0; i < openings->count; i++)
        sorted[i] = (Occurrence){line_code(openings_line(openings, i)), i};
    memory_sort(sorted, openings->count, sizeof *sorted, by_code_then_place);
    for (int i = 1; i < openings->count; i++)
        is_repeat[sorted[i].place] = sorted[i].code == sorted[i - 1].code;
    Openings kept = {0};
    for (int i = 0; i < openings->count; i++)
        if (!is_repeat[i])
            openings_add(&kept, openings_line(openings, i));
    openings_free(openings);
    *openings = kept;
    free(is_repeat);
    free(sorted);
}

void openings_free(Openings *openings) {
    free(openings->items);
    free(openings->moves.items);
    free(openings->ends.items);
    *openings = (Openings){0};
}
