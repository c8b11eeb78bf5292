/*
 * Results are summed per player, and per meeting: all the games that one player moved first in
 * against another. The meetings are all that the Elo fit and the tie-breaks need, so no game is
 * kept.
 *
 * Ranking by points is recursive. The rows are sorted by one criterion, and each run that is still
 * tied is sorted by the next. docs/organizers.md publishes these rules.
 */
#include "referee/stats/standings.h"

#include "base/text.h"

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

/* An index into the matrix of meetings. The matrix is laid out in growing square shells, so n
 * players use only its first n * n cells, and the kernel never has to supply the other pages. */
static size_t cell_of(int first, int second) {
    size_t shell = (size_t)GREATER(first, second);
    return shell * shell + (first > second ? (size_t)second : shell + (size_t)first);
}

static Meeting *meeting_of(Standings *standings, int first, int second) {
    if (!standings->meeting_index)
        standings->meeting_index = NEW_ARRAY(int, (size_t)MAX_RATED_PLAYERS *MAX_RATED_PLAYERS);
    int *position = &standings->meeting_index[cell_of(first, second)];
    if (!*position) {
        LIST_PUSH(&standings->meetings, (Meeting){.first = first, .second = second});
        *position = standings->meetings.count;
    }
    return &standings->meetings.items[*position - 1];
}

static void credit(Standing *row, const Tally *tally, int wins, int faults, int by_withdrawal) {
    row->points += wins;
    row->wins += wins;
    row->faults += faults;
    row->by_withdrawal += by_withdrawal;
    row->games += tally->games;
    row->rated_games += tally->rated;
}

void standings_add_to_crosstable(Standings *standings, int first, int second, int games,
                                 int first_wins) {
    Meeting *meeting = meeting_of(standings, first, second);
    meeting->games += games;
    meeting->first_wins += first_wins;
}

void standings_count(Standings *standings, Tally tally) {
    assert(tally.first >= 0 && tally.first < standings->rows.count);
    assert(tally.second >= 0 && tally.second < standings->rows.count);
    credit(&standings->rows.items[tally.first], &tally, tally.first_wins, tally.first_faults,
           tally.first_by_withdrawal);
    credit(&standings->rows.items[tally.second], &tally, tally.games - tally.first_wins,
           tally.second_faults, tally.second_by_withdrawal);
    standings->games += tally.games;
    standings->rated_games += tally.rated;
    standings->repeats += tally.rated - tally.distinct;
    standings_add_to_crosstable(standings, tally.first, tally.second, tally.games,
                                tally.first_wins);
    Meeting *meeting = meeting_of(standings, tally.first, tally.second);
    /* Repeated games count in the score, but all together weigh only as much as the distinct. */
    if (tally.rated > 0) {
        meeting->weight += tally.distinct;
        meeting->first_weight += (double)tally.distinct * tally.rated_first_wins / tally.rated;
    }
}

static Meeting find_meeting(const Standings *standings, int first, int second) {
    int position = standings->meeting_index ? standings->meeting_index[cell_of(first, second)] : 0;
    return position ? standings->meetings.items[position - 1] : (Meeting){0};
}

int standings_wins(const Standings *standings, int a, int b) {
    Meeting as_second = find_meeting(standings, b, a);
    return find_meeting(standings, a, b).first_wins + as_second.games - as_second.first_wins;
}

/* Ratings are rounded to a thousandth, so that floating-point noise does not split a tie. */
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

/* In the order in which they are tried. A Swiss uses Buchholz in position of Sonneborn-Berger. */
typedef enum { BY_POINTS, HEAD_TO_HEAD, SONNEBORN_BERGER, BUCHHOLZ, SHARED } Criterion;

static const char *const TIEBREAK_NAMES[] = {NULL, "head-to-head", "Sonneborn-Berger", "Buchholz",
                                             "shared"};

/* Adjacent rows that are tied so far. */
typedef struct {
    Standing *begin, *end;
} Group;

static int games_between(const Standings *standings, const Standing *a, const Standing *b) {
    return standings_wins(standings, a->number, b->number) +
           standings_wins(standings, b->number, a->number);
}

static bool have_all_met(const Standings *standings, Group group) {
    for (const Standing *a = group.begin; a < group.end; a++)
        for (const Standing *b = a + 1; b < group.end; b++)
            if (games_between(standings, a, b) == 0)
                return false;
    return true;
}

/* A row's score under one criterion. More is better. */
static int64_t merit_of(const Standings *standings, Group group, const Standing *row,
                        Criterion criterion) {
    int64_t merit = 0;
    if (criterion == BY_POINTS) {
        merit = ((int64_t)row->progress << 32) + (int64_t)row->points;
    } else if (criterion == HEAD_TO_HEAD) {
        for (const Standing *other = group.begin; other < group.end; other++)
            merit += standings_wins(standings, row->number, other->number);
    } else {
        FOR_EACH (const Standing, other, &standings->rows) {
            int games = criterion == BUCHHOLZ
                            ? games_between(standings, row, other)
                            : standings_wins(standings, row->number, other->number);
            merit += games * (int64_t)(other->points - other->adjustment);
        }
    }
    return merit;
}

/* Players who end up sharing a rank are listed by name. */
static int by_merit(const void *left, const void *right) {
    const Standing *a = left, *b = right;
    return a->merit != b->merit ? COMPARE(b->merit, a->merit) : strcmp(a->name, b->name);
}

/* Sorts the group by one criterion, and hands each run of rows that are still tied to the next. */
static void rank_group(Standings *standings, Group group, Criterion criterion) {
    /* Head-to-head scores can be compared only if everyone in the group has met everyone else. */
    if (criterion == HEAD_TO_HEAD && !have_all_met(standings, group))
        criterion = SONNEBORN_BERGER;
    if (criterion == SONNEBORN_BERGER && standings->ranking == RANK_AS_SWISS)
        criterion = BUCHHOLZ;
    for (Standing *row = group.begin; row < group.end; row++) {
        row->rank = (int)(group.begin - standings->rows.items) + 1;
        row->tiebreak = TIEBREAK_NAMES[criterion];
        row->merit = criterion == SHARED ? 0 : merit_of(standings, group, row, criterion);
    }
    if (criterion == SHARED)
        return;
    memory_sort(group.begin, (int)(group.end - group.begin), sizeof(Standing), by_merit);
    for (Group run = {group.begin, group.begin}; run.begin < group.end; run.begin = run.end) {
        while (run.end < group.end && run.end->merit == run.begin->merit)
            run.end++;
        run.begin->rank = (int)(run.begin - standings->rows.items) + 1;
        if (run.end - run.begin > 1)
            rank_group(standings, run, criterion < SONNEBORN_BERGER ? criterion + 1 : SHARED);
    }
}

static int by_points(const void *left, const void *right) {
    const Standing *a = left, *b = right;
    return a->points != b->points ? COMPARE(b->points, a->points) : strcmp(a->name, b->name);
}

static int disqualified_last(const void *left, const void *right) {
    const Standing *a = left, *b = right;
    return a->disqualified != b->disqualified ? COMPARE(a->disqualified, b->disqualified)
                                              : strcmp(a->name, b->name);
}

/* The disqualified share the last rank, with no points. Returns how many rows come before them. */
static int set_aside_disqualified(Standings *standings) {
    int count = 0;
    FOR_EACH (const Standing, row, &standings->rows)
        count += !row->disqualified;
    if (count < standings->rows.count)
        memory_sort(standings->rows.items, standings->rows.count, sizeof(Standing),
                    disqualified_last);
    for (int i = count; i < standings->rows.count; i++) {
        Standing *row = &standings->rows.items[i];
        row->rank = count + 1;
        row->tiebreak = NULL;
        row->points = row->adjustment = 0;
    }
    return count;
}

/* Teams choose their own opponents, so no tie-break from their results would be fair. */
void standings_rank_as_ladder(Standings *standings) {
    Standing *rows = standings->rows.items;
    int count = set_aside_disqualified(standings);
    memory_sort(rows, count, sizeof *rows, by_points);
    for (int i = 0; i < count; i++) {
        rows[i].rank = i + 1;
        rows[i].tiebreak = NULL;
        if (i > 0 && rows[i].points == rows[i - 1].points) {
            rows[i].rank = rows[i - 1].rank;
            rows[i].tiebreak = rows[i - 1].tiebreak = TIEBREAK_NAMES[SHARED];
        }
    }
}

/* Like ratings, they are rounded so that noise does not split a tie. The unrated come last. */
static int compare_league_points(const Standing *a, const Standing *b) {
    if (a->rating.rated != b->rating.rated)
        return a->rating.rated ? -1 : 1;
    return COMPARE(llround(1000 * b->points), llround(1000 * a->points));
}

static int by_league_points(const void *left, const void *right) {
    const Standing *a = left, *b = right;
    int order = compare_league_points(a, b);
    return order ? order : strcmp(a->name, b->name);
}

static void rank_as_league(Standing *rows, int count) {
    memory_sort(rows, count, sizeof *rows, by_league_points);
    for (int i = 0; i < count; i++)
        rows[i].rank =
            i > 0 && compare_league_points(&rows[i - 1], &rows[i]) == 0 ? rows[i - 1].rank : i + 1;
}

/* Each game weighs half in each seat, so the first-move advantage drops out of the fit. */
static Ratings fit_without_seats(const Standings *standings) {
    Meetings halves = {0};
    FOR_EACH (const Meeting, each, &standings->meetings) {
        double weight = each->weight / 2, won = each->first_weight / 2;
        LIST_PUSH(&halves,
                  (Meeting){each->first, each->second, .weight = weight, .first_weight = won});
        LIST_PUSH(&halves, (Meeting){each->second, each->first, .weight = weight,
                                     .first_weight = weight - won});
    }
    Ratings ratings = elo_fit(&halves, standings->rows.count, NULL);
    ratings.first_move = (Rating){0};
    free(halves.items);
    return ratings;
}

static void rate(Standings *standings) {
    Standing *rows = standings->rows.items;
    int count = standings->rows.count;
    Ratings ratings = standings->seats_are_unknown ? fit_without_seats(standings)
                                                   : elo_fit(&standings->meetings, count, NULL);
    for (int i = 0; i < count; i++)
        rows[i].rating = ratings.players[i];
    free(ratings.players);
    standings->first_move = ratings.first_move;
    standings->disconnected = ratings.disconnected;
    standings->seat_decides = ratings.seat_decides;
}

static int root_of(int *parents, int player) {
    while (parents[player] != player) {
        parents[player] = parents[parents[player]];
        player = parents[player];
    }
    return player;
}

/* Union-find over the meetings. The rows must be in their final order. */
static void find_groups(Standings *standings) {
    int count = standings->rows.count;
    int *parents = NEW_ARRAY(int, count), *groups = NEW_ARRAY(int, count);
    for (int i = 0; i < count; i++)
        parents[i] = i;
    FOR_EACH (const Meeting, meeting, &standings->meetings) {
        int first = root_of(parents, meeting->first), second = root_of(parents, meeting->second);
        if (meeting->weight > 0)
            parents[first] = second;
    }
    FOR_EACH (Standing, row, &standings->rows) {
        int *group = &groups[root_of(parents, row->number)];
        if (row->rating.rated && !*group)
            *group = ++standings->groups;
        row->group = *group;
    }
    free(parents);
    free(groups);
}

void standings_finish(Standings *standings, Ranking ranking) {
    Standing *rows = standings->rows.items;
    standings->ranking = ranking;
    if (ranking != RANK_AS_LEAGUE)
        rate(standings);
    int count = set_aside_disqualified(standings);
    if (ranking == RANK_BY_ELO)
        rank_by_elo(rows, count);
    else if (ranking == RANK_AS_LEAGUE)
        rank_as_league(rows, count);
    else if (ranking == RANK_AS_LADDER)
        standings_rank_as_ladder(standings);
    else if (count > 0)
        rank_group(standings, (Group){rows, rows + count}, BY_POINTS);
    /* The entrants of one tournament are all linked in the end, by its format. */
    if (ranking == RANK_BY_ELO)
        find_groups(standings);
}

void standings_free(Standings *standings) {
    FOR_EACH (Standing, row, &standings->rows) {
        free(row->name);
        free(row->version);
    }
    free(standings->rows.items);
    free(standings->meetings.items);
    free(standings->meeting_index);
    *standings = (Standings){0};
}
