/*
 * The Swiss format: each round pairs entrants with similar points. First a perfect matching is
 * found. It has rematches and second byes only if it must, and then takes those who have met least
 * often and longest ago. Then, from the top of the ranking
 * down, each entrant gets the nearest opponent below who leaves such a matching possible for the
 * rest. The bye is paired as if it were one more entrant, ranked last.
 */
#include "referee/formats/format.h"
#include "referee/formats/matching.h"
#include "referee/formats/schedule.h"

#include <assert.h>

typedef struct {
    int number; /* NOBODY for the bye, which is paired like an entrant and comes last */
    int points;
} Place;

/* How often two places have met, and when they last did. MAX_ROUNDS fits. */
typedef struct {
    uint8_t meetings, last_round;
} History;

/* A pairing that would be a rematch, or a second bye. */
typedef struct {
    int upper, lower; /* places */
    History history;
} Repeat;

typedef struct {
    LIST(Place) places;
    History *histories; /* by place and place */
} Field;

static int by_points(const void *left, const void *right) {
    const Place *a = left, *b = right;
    return a->points != b->points ? COMPARE(b->points, a->points) : COMPARE(a->number, b->number);
}

static History *history_of(const Field *field, int a, int b) {
    return &field->histories[(size_t)LESSER(a, b) * (size_t)field->places.count +
                             (size_t)GREATER(a, b)];
}

static void rank_field(const Schedule *schedule, Field *field) {
    const Entrants *entrants = &schedule->tournament.entrants;
    int *points = NEW_ARRAY(int, entrants->count);
    FOR_EACH (const Match, match, &schedule->matches)
        for (int side = 0; side < 2 && match->players[side] != NOBODY; side++)
            points[match->players[side]] += match_is_bye_for(&schedule->tournament, match, side)
                                                ? match->games
                                                : match->wins[side];
    for (int number = 0; number < entrants->count; number++)
        if (!entrants->items[number].withdrawn)
            LIST_PUSH(&field->places,
                      (Place){number, points[number] + (int)entrants->items[number].adjustment});
    memory_sort(field->places.items, field->places.count, sizeof(Place), by_points);
    free(points);
}

static void count_meetings(const Schedule *schedule, Field *field) {
    /* Indexed by number + 1, to make room for NOBODY. Holds place + 1, or 0 if withdrawn. */
    int *place_of = NEW_ARRAY(int, schedule->tournament.entrants.count + 1);
    for (int place = 0; place < field->places.count; place++)
        place_of[field->places.items[place].number + 1] = place + 1;
    field->histories =
        NEW_ARRAY(History, (size_t)field->places.count * (size_t)field->places.count);
    FOR_EACH (const Match, match, &schedule->matches) {
        int a = place_of[match->players[0] + 1], b = place_of[match->players[1] + 1];
        if (!a || !b)
            continue;
        History *history = history_of(field, a - 1, b - 1);
        history->meetings++;
        history->last_round = (uint8_t)match->round;
    }
    free(place_of);
}

/* Fewest meetings first, then longest ago, then from the bottom of the ranking up. */
static int mildest_first(const void *left, const void *right) {
    const Repeat *a = left, *b = right;
    if (a->history.meetings != b->history.meetings)
        return COMPARE(a->history.meetings, b->history.meetings);
    if (a->history.last_round != b->history.last_round)
        return COMPARE(a->history.last_round, b->history.last_round);
    return a->lower != b->lower ? COMPARE(b->lower, a->lower) : COMPARE(b->upper, a->upper);
}

/* Adds repeats that have all met equally often, until nobody is left unmatched. Returns how many
 * are left even so. */
static int add_repeats(Matching *matching, const Repeat *repeats, int count, int left) {
    /* First only those that pair two more by themselves, so that there are as few as can be. */
    for (int i = 0; i < count && left > 0; i++) {
        int before = left;
        matching_allow(matching, repeats[i].upper, repeats[i].lower);
        left = matching_maximise(matching);
        if (left == before)
            matching_forbid(matching, repeats[i].upper, repeats[i].lower);
    }
    /* Then any, since several of these are better than one pair that has met more often. */
    for (int i = 0; i < count && left > 0; i++) {
        matching_allow(matching, repeats[i].upper, repeats[i].lower);
        left = matching_maximise(matching);
    }
    return left;
}

/* Makes the matching perfect with the mildest repeats that will do, and allows only those. */
static void complete_with_repeats(Matching *matching, Repeat *repeats, int count) {
    int left = matching_maximise(matching);
    if (left > 0)
        memory_sort(repeats, count, sizeof *repeats, mildest_first);
    for (int start = 0, end = 0; left > 0; start = end) {
        assert(start < count); /* with every repeat allowed, anyone can meet anyone */
        while (end < count && repeats[end].history.meetings == repeats[start].history.meetings)
            end++;
        left = add_repeats(matching, repeats + start, end - start, left);
    }
    for (int i = 0; i < count; i++)
        if (matching->partner[repeats[i].upper] != repeats[i].lower)
            matching_forbid(matching, repeats[i].upper, repeats[i].lower);
}

static Matching match_field(const Field *field) {
    int count = field->places.count;
    Matching matching = matching_new(count);
    LIST(Repeat) repeats = {0};
    for (int a = 0; a < count; a++) {
        for (int b = a + 1; b < count; b++) {
            History history = *history_of(field, a, b);
            if (history.meetings == 0)
                matching_allow(&matching, a, b);
            else
                LIST_PUSH(&repeats, (Repeat){a, b, history});
        }
    }
    complete_with_repeats(&matching, repeats.items, repeats.count);
    free(repeats.items);
    return matching;
}

static void pair_field(Schedule *schedule, Field *field, int round) {
    bool has_bye = field->places.count % 2;
    if (has_bye)
        LIST_PUSH(&field->places, (Place){NOBODY, 0});
    count_meetings(schedule, field);
    Matching matching = match_field(field);
    int last = field->places.count - 1, slot = 0;
    /* The bye goes to the lowest entrant who can take it. */
    for (int above = last - 1; has_bye && !matching.settled[last]; above--)
        matching_settle(&matching, last, above);
    for (int place = 0; place <= last; place++) {
        for (int below = place + 1; !matching.settled[place]; below++)
            matching_settle(&matching, place, below);
        if (matching.partner[place] > place) {
            Match match = match_new(&schedule->tournament, field->places.items[place].number,
                                    field->places.items[matching.partner[place]].number, round);
            match.slot = (int16_t)slot++;
            schedule_add(schedule, match);
        }
    }
    matching_free(&matching);
}

static void draw_next_round(Schedule *schedule) {
    int drawn = 0;
    FOR_EACH (const Match, match, &schedule->matches) {
        if (match_games_left(&schedule->tournament, match) > 0)
            return;
        drawn = GREATER(drawn, match->round);
    }
    Field field = {0};
    rank_field(schedule, &field);
    if (drawn < schedule->tournament.rounds && field.places.count >= 2)
        pair_field(schedule, &field, drawn + 1);
    free(field.places.items);
    free(field.histories);
}

static int count_rounds(const Tournament *tournament) {
    return tournament->rounds;
}

static int64_t count_games(const Tournament *tournament) {
    int active = 0;
    FOR_EACH (const Entrant, entrant, &tournament->entrants)
        active += !entrant->withdrawn;
    return (int64_t)tournament->rounds * (active / 2) * 2 * tournament->pairs;
}

const Format FORMAT_SWISS = {
    .has_rounds = true,
    .ranking = RANK_AS_SWISS,
    .draw = draw_next_round,
    .count_rounds = count_rounds,
    .count_games = count_games,
};
