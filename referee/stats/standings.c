#include "referee/stats/standings.h"

#include "base/text.h"
#include "referee/stats/tiebreaks.h"

#include <assert.h>
#include <math.h>
#include <string.h>

int standings_add_player(Standings *standings, const char *name, const char *version) {
    int number = standings->rows.count;
    assert(number < MAX_RATED_PLAYERS);
    LIST_PUSH(
        &standings->rows,
        (Standing){.name = string_copy(name), .version = string_copy(version), .number = number});
    return number;
}

/* Laid out in growing square shells, so that n players touch only the first n * n places. */
static size_t place_of(int first, int second) {
    size_t shell = (size_t)GREATER(first, second);
    return shell * shell + (first > second ? (size_t)second : shell + (size_t)first);
}

static Meeting *meeting_of(Standings *standings, int first, int second) {
    if (!standings->meeting_places)
        standings->meeting_places = NEW_ARRAY(int, (size_t)MAX_RATED_PLAYERS *MAX_RATED_PLAYERS);
    int *place = &standings->meeting_places[place_of(first, second)];
    if (!*place) {
        LIST_PUSH(&standings->meetings, (Meeting){.first = first, .second = second});
        *place = standings->meetings.count;
    }
    return &standings->meetings.items[*place - 1];
}

static void credit(Standing *row, const Tally *tally, int wins, int faults) {
    row->points += wins;
    row->wins += wins;
    row->faults += faults;
    row->games += tally->games;
    row->rated_games += tally->rated;
}

void standings_count(Standings *standings, Tally tally) {
    credit(&standings->rows.items[tally.first], &tally, tally.first_wins, tally.first_faults);
    credit(&standings->rows.items[tally.second], &tally, tally.games - tally.first_wins,
           tally.second_faults);
    standings->games += tally.games;
    standings->rated_games += tally.rated;
    standings->repeats += tally.rated - tally.distinct;
    Meeting *meeting = meeting_of(standings, tally.first, tally.second);
    meeting->games += tally.games;
    meeting->first_wins += tally.first_wins;
    /* Repeats keep the score and add no certainty: together they weigh as the distinct games do. */
    if (tally.rated > 0) {
        meeting->weight += tally.distinct;
        meeting->first_weight += (double)tally.distinct * tally.rated_first_wins / tally.rated;
    }
}

static Meeting find_meeting(const Standings *standings, int first, int second) {
    int place = standings->meeting_places ? standings->meeting_places[place_of(first, second)] : 0;
    return place ? standings->meetings.items[place - 1] : (Meeting){0};
}

int standings_wins(const Standings *standings, int a, int b) {
    Meeting as_second = find_meeting(standings, b, a);
    return find_meeting(standings, a, b).first_wins + as_second.games - as_second.first_wins;
}

/* To a thousandth, so that rounding noise does not part equal players. */
static int compare_elo(const Standing *a, const Standing *b) {
    if (a->rating.rated != b->rating.rated)
        return a->rating.rated ? -1 : 1;
    return COMPARE(llround(1000 * b->rating.elo), llround(1000 * a->rating.elo));
}

static int by_elo(const void *left, const void *right) {
    const Standing *a = left, *b = right;
    int order = compare_elo(a, b);
    order = order ? order : strcmp(a->name, b->name);
    return order ? order : COMPARE(a->number, b->number);
}

static void rank_by_elo(Standing *rows, int count) {
    memory_sort(rows, count, sizeof *rows, by_elo);
    for (int i = 0; i < count; i++)
        rows[i].rank = i > 0 && compare_elo(&rows[i - 1], &rows[i]) == 0 ? rows[i - 1].rank : i + 1;
}

void standings_finish(Standings *standings, Ranking ranking) {
    Standing *rows = standings->rows.items;
    int count = standings->rows.count;
    Ratings ratings = elo_fit(&standings->meetings, count);
    for (int i = 0; i < count; i++)
        rows[i].rating = ratings.players[i];
    free(ratings.players);
    standings->ranking = ranking;
    standings->first_move = ratings.first_move;
    standings->disconnected = ratings.disconnected;
    standings->seat_decides = ratings.seat_decides;
    if (ranking == RANK_BY_ELO)
        rank_by_elo(rows, count);
    else
        tiebreaks_rank(standings);
}

void standings_free(Standings *standings) {
    FOR_EACH (Standing, row, &standings->rows) {
        free(row->name);
        free(row->version);
    }
    free(standings->rows.items);
    free(standings->meetings.items);
    free(standings->meeting_places);
    *standings = (Standings){0};
}
