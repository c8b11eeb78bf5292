#include "referee/formats/forecast.h"

#include "referee/formats/bracket.h"
#include "referee/formats/format.h"

/* The share of the board that the finished games in tests/data/field-games.jsonl covered. */
#define USUAL_COVERAGE 0.33

enum { GREETINGS = 4, MOST_NAMED = 5 };

/* The requests of one pairing, in games that cover this share of the board. */
static double requests_in_match(const Tournament *tournament, double coverage) {
    double requests = 0;
    for (int pair = 0; pair < tournament->pairs; pair++) {
        Line line = openings_line(&tournament->openings, pair);
        int most_plies = line.opening.size * line.opening.size - 1 - line.plies;
        requests += 2 * (coverage * most_plies + GREETINGS);
    }
    return requests;
}

static int64_t turns_for(const Tournament *tournament, int64_t matches) {
    return tournament->concurrency ? (matches - 1) / tournament->concurrency + 1 : 1;
}

/* How many matches must follow one another, given how many may run at once. */
static double matches_in_a_row(const Tournament *tournament) {
    const Format *format = tournament->format;
    int rounds = format->count_rounds(tournament);
    int64_t matches = format->count_games(tournament) / 2 / tournament->pairs, turns = 0;
    if (!format->draw)
        return (double)GREATER(rounds, turns_for(tournament, matches));
    /* A drawn round waits for the one before, so a half-filled last turn is not made up for. */
    for (int left = rounds; left > 0; left--) {
        /* A match for third place is played beside the final. */
        int later = left == 1 ? 0 : (1 << (left - 1)) - 1 + tournament->third_place;
        int64_t in_round = format->eliminates ? matches - later : matches / left;
        turns += turns_for(tournament, in_round);
        matches -= in_round;
    }
    return (double)turns;
}

double forecast_worst_case(const Tournament *tournament) {
    double extra =
        tournament->format->eliminates ? MAX_EXTRA_PAIRS * 2 * (MAX_PLIES + GREETINGS) : 0;
    return matches_in_a_row(tournament) * (requests_in_match(tournament, 1) + extra) *
           tournament->timeout_ms / 1000;
}

/* The busiest entrant meets average opponents one after another, and makes half the replies. */
static double usual_seconds(const Tournament *tournament, const double *reply_ms) {
    const Format *format = tournament->format;
    int count = tournament->entrants.count, busiest = 0;
    double total = 0;
    for (int i = 0; i < count; i++) {
        total += reply_ms[i];
        if (reply_ms[i] > reply_ms[busiest] && !format->fixed_entrants)
            busiest = i;
    }
    int its_matches = format->draw ? format->count_rounds(tournament) : count - 1;
    double on_its_path =
        its_matches * (reply_ms[busiest] + (total - reply_ms[busiest]) / (count - 1)) / 2;
    /* A gauntlet has no games off that path. */
    double in_turns = format->fixed_entrants ? 0 : matches_in_a_row(tournament) * total / count;
    return GREATER(on_its_path, in_turns) * requests_in_match(tournament, USUAL_COVERAGE) / 1000;
}

typedef struct {
    double reply_ms;
    int number;
} Pace;

static int slowest_first(const void *left, const void *right) {
    const Pace *a = left, *b = right;
    return a->reply_ms != b->reply_ms ? COMPARE(b->reply_ms, a->reply_ms)
                                      : COMPARE(a->number, b->number);
}

Forecast forecast_from_latencies(const Tournament *tournament, const double *reply_ms) {
    int count = tournament->entrants.count;
    Pace *paces = NEW_ARRAY(Pace, count);
    double *hurried = NEW_ARRAY(double, count);
    for (int i = 0; i < count; i++) {
        paces[i] = (Pace){reply_ms[i], i};
        hurried[i] = reply_ms[i];
    }
    memory_sort(paces, count, sizeof *paces, slowest_first);
    Forecast forecast = {.seconds = usual_seconds(tournament, reply_ms)};
    double median = paces[count / 2].reply_ms;
    for (int i = 0; i < LESSER(count, MOST_NAMED) &&
                    paces[i].reply_ms > GREATER(2 * median, paces[0].reply_ms / 4);
         i++) {
        LIST_PUSH(&forecast.slowest, paces[i].number);
        hurried[paces[i].number] = median;
    }
    forecast.seconds_without_them = usual_seconds(tournament, hurried);
    free(hurried);
    free(paces);
    return forecast;
}

double forecast_seconds_left(const Workload *entrants, int count, Workload all) {
    if (all.games <= 0)
        return -1;
    double longest = all.seconds / (double)all.games * (double)GREATER(all.games_left, 0);
    for (const Workload *own = entrants; count-- > 0; own++) {
        /* With replicas, its games overlap and take less time than they add up to. */
        if (own->games > 0)
            longest = GREATER(longest, LESSER(own->seconds, all.seconds) / (double)own->games *
                                           (double)own->games_left);
    }
    return longest;
}
