/*
 * The Swiss format: each round pairs entrants with similar points. First a perfect matching is
 * found that has as few rematches and second byes as possible. Then, from the top of the ranking
 * down, each entrant gets the nearest opponent below who leaves such a matching possible for the
 * rest. The bye is paired as if it were one more entrant, ranked last.
 */
#include "referee/formats/format.h"
#include "referee/formats/matching.h"
#include "referee/formats/schedule.h"

typedef struct {
    int number; /* NOBODY for the bye, which is paired like an entrant and comes last */
    int points;
} Place;

typedef struct {
    LIST(Place) places;
    uint8_t *meetings; /* by place and place: how often they have met */
} Field;

static int by_points(const void *left, const void *right) {
    const Place *a = left, *b = right;
    return a->points != b->points ? COMPARE(b->points, a->points) : COMPARE(a->number, b->number);
}

static uint8_t *meetings_of(const Field *field, int a, int b) {
    return &field->meetings[(size_t)LESSER(a, b) * (size_t)field->places.count +
                            (size_t)GREATER(a, b)];
}

static void rank_field(const Schedule *schedule, Field *field) {
    const Entrants *entrants = &schedule->tournament.entrants;
    int *points = NEW_ARRAY(int, entrants->count);
    FOR_EACH (const Match, match, &schedule->matches)
        for (int side = 0; side < 2 && match->players[side] != NOBODY; side++)
            points[match->players[side]] += match->wins[side];
    for (int number = 0; number < entrants->count; number++)
        if (!entrants->items[number].withdrawn)
            LIST_PUSH(&field->places, (Place){number, points[number]});
    memory_sort(field->places.items, field->places.count, sizeof(Place), by_points);
    free(points);
}

static void count_meetings(const Schedule *schedule, Field *field) {
    /* Indexed by number + 1, to make room for NOBODY. Holds place + 1, or 0 if withdrawn. */
    int *place_of = NEW_ARRAY(int, schedule->tournament.entrants.count + 1);
    for (int place = 0; place < field->places.count; place++)
        place_of[field->places.items[place].number + 1] = place + 1;
    field->meetings = NEW_ARRAY(uint8_t, (size_t)field->places.count * (size_t)field->places.count);
    FOR_EACH (const Match, match, &schedule->matches) {
        int a = place_of[match->players[0] + 1], b = place_of[match->players[1] + 1];
        if (a && b)
            ++*meetings_of(field, a - 1, b - 1);
    }
    free(place_of);
}

/* A perfect matching with as few rematches and second byes as there can be. */
static Matching match_field(const Field *field) {
    int count = field->places.count;
    Matching matching = matching_new(count);
    for (int a = 0; a < count; a++)
        for (int b = a + 1; b < count; b++)
            if (*meetings_of(field, a, b) == 0)
                matching_allow(&matching, a, b);
    matching_maximise(&matching);
    /* The unmatched have all met each other. From the bottom up, each gets whoever it met least. */
    for (int a = count - 1; a >= 0; a--) {
        int best = UNMATCHED;
        for (int b = a - 1; b >= 0 && matching.partner[a] == UNMATCHED; b--)
            if (matching.partner[b] == UNMATCHED &&
                (best == UNMATCHED || *meetings_of(field, a, b) < *meetings_of(field, a, best)))
                best = b;
        if (best != UNMATCHED) {
            matching_allow(&matching, a, best);
            matching.partner[a] = best;
            matching.partner[best] = a;
        }
    }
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
    free(field.meetings);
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
