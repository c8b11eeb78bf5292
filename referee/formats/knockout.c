/* Single elimination. Each tie is drawn as soon as its two entrants are known. */
#include "referee/formats/bracket.h"
#include "referee/formats/format.h"

static void draw_what_is_known(Schedule *schedule) {
    /* A match between two who have withdrawn is over as soon as it is drawn, so look again. */
    for (int before = -1; before < schedule->matches.count;) {
        before = schedule->matches.count;
        Bracket bracket = bracket_read(&schedule->tournament, &schedule->matches);
        FOR_EACH (const Tie, tie, &bracket.ties) {
            Match match;
            if (bracket_next_match(&schedule->tournament, tie, &match))
                schedule_add(schedule, match);
        }
        free(bracket.ties.items);
    }
}

static void add_fresh(Openings *openings, const Openings *source, int from, int wanted) {
    for (int i = from; i < source->count && openings->count < wanted; i++) {
        bool is_fresh = true;
        FOR_EACH (const Opening, used, openings)
            is_fresh = is_fresh && opening_code(*used) != opening_code(source->items[i]);
        if (is_fresh)
            LIST_PUSH(openings, source->items[i]);
    }
}

/* Extra pairs take the tournament's own openings while unused ones last, and then random ones. */
static void list_openings(Schedule *schedule) {
    Tournament *tournament = &schedule->tournament;
    Openings listed = {0}, random = openings_random(tournament->sizes, tournament->seed);
    for (int pair = 0; pair < tournament->pairs; pair++)
        LIST_PUSH(&listed, openings_at(&tournament->openings, pair));
    add_fresh(&listed, &tournament->openings, tournament->pairs,
              tournament->pairs + MAX_EXTRA_PAIRS);
    if (LESSER(tournament->pairs, tournament->openings.count) < random.count)
        add_fresh(&listed, &random, 0, tournament->pairs + MAX_EXTRA_PAIRS);
    free(random.items);
    free(tournament->openings.items);
    tournament->openings = listed;
}

static int count_rounds(const Tournament *tournament) {
    return bracket_rounds(tournament->entrants.count);
}

static int64_t count_games(const Tournament *tournament) {
    return (int64_t)(tournament->entrants.count - 1) * 2 * tournament->pairs;
}

const Format FORMAT_KNOCKOUT = {
    .eliminates = true,
    .prepare = list_openings,
    .draw = draw_what_is_known,
    .count_rounds = count_rounds,
    .count_games = count_games,
};
