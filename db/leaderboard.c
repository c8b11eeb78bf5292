/*
 * SQL sums the games into one tally for each two players, seating and opening, and referee/stats
 * ranks and rates from the tallies. The reading and the fit take no write lock. Ranks and ratings
 * are then copied into `entrants`, only so that the view `leaderboard` can show them.
 */
#include "db/leaderboard.h"

#include "base/names.h"
#include "db/schedules.h"
#include "db/sql.h"
#include "db/tournaments.h"
#include "referee/causes.h"
#include "referee/formats/ladder.h"
#include "referee/formats/schedule.h"

#include <assert.h>

/* The columns that read_tally() expects, over games that share players, seats and opening. */
#define TALLY_COLUMNS                                                                              \
    "count(*), sum(winner_seat = 0), count(fingerprint), "                                         \
    "sum(winner_seat = 0 AND fingerprint IS NOT NULL), count(DISTINCT fingerprint), "              \
    "sum(winner_seat = 1 AND reason NOT IN _board_endings), "                                      \
    "sum(winner_seat = 0 AND reason NOT IN _board_endings), "                                      \
    "sum(iif(reason = 'absent' AND winner_seat = 1, by_withdrawal, 0)), "                          \
    "sum(iif(reason = 'absent' AND winner_seat = 0, by_withdrawal, 0))"

enum { AFTER_TALLY = 9 };

static Tally read_tally(Query *query, int first, int second) {
    return (Tally){first,
                   second,
                   sql_int(query, 0),
                   sql_int(query, 1),
                   sql_int(query, 2),
                   sql_int(query, 3),
                   sql_int(query, 4),
                   sql_int(query, 5),
                   sql_int(query, 6),
                   sql_int(query, 7),
                   sql_int(query, 8)};
}

static const char TALLIES[] =
    "SELECT " TALLY_COLUMNS ", first, second FROM games INDEXED BY games_by_play WHERE "
    "tournament = ? AND voided_by IS NULL GROUP BY first, second, size, first_start, second_start";
/* Enough for points and ranks, and quick. Only the games themselves show which are repeats, so
 * these leave everyone unrated. */
static const char UNRATED_TALLIES[] =
    "SELECT sum(games), sum(games * won), 0, 0, 0, 0, 0, 0, 0, entrant, opponent FROM seat_totals "
    "WHERE tournament = ? AND seat = 0 GROUP BY entrant, opponent";

static void copy_rulings(const Entrant *entrant, Standing *row) {
    row->withdrawn = entrant->withdrawn;
    row->disqualified = entrant->disqualified;
    row->adjustment = entrant->adjustment;
}

static void count_tournament(Store *store, const char *tallies, Leaderboard *leaderboard) {
    const Tournament *tournament = &leaderboard->tournament;
    if (store->failure.kind)
        return;
    FOR_EACH (const Entrant, entrant, &tournament->entrants) {
        int number = standings_add_player(&leaderboard->standings, entrant->name, entrant->version);
        Standing *row = &leaderboard->standings.rows.items[number];
        copy_rulings(entrant, row);
        row->points = row->adjustment;
    }
    if (tournament_is_league(tournament)) {
        leaderboard->versions = leagues_rate(store, tournament, &leaderboard->standings);
        return;
    }
    const Entrant *entrants = tournament->entrants.items;
    Query *query = sql_query(store, tallies, WITH(INTEGER(tournament->id)));
    while (sql_row(store, query)) {
        int first = sql_int(query, AFTER_TALLY), second = sql_int(query, AFTER_TALLY + 1);
        if (first == second || LESSER(first, second) < 0 ||
            GREATER(first, second) >= tournament->entrants.count)
            sql_fail_damaged(store, "a game's player is missing");
        else if (!entrants[first].disqualified && !entrants[second].disqualified)
            standings_count(&leaderboard->standings, read_tally(query, first, second));
    }
}

/* Byes, and how far each entrant got in a knockout. */
static void count_draws(Schedule *schedule, Leaderboard *leaderboard) {
    if (!schedule)
        return;
    Standing *rows = leaderboard->standings.rows.items;
    FOR_EACH (const Match, match, &schedule->matches)
        for (int side = 0; side < 2; side++)
            if (match_is_bye_for(&schedule->tournament, match, side))
                rows[match->players[side]].points += match->games;
    if (tournament_has_bracket(&schedule->tournament))
        leaderboard->bracket = bracket_read(&schedule->tournament, &schedule->matches);
    /* A round won counts two. Third place counts one, on top of the rounds before the semi-final.
     */
    const Tie *for_third = bracket_third_place(&leaderboard->bracket);
    FOR_EACH (const Tie, tie, &leaderboard->bracket.ties)
        if (tie->winner != NOBODY)
            rows[tie->winner].progress =
                tie == for_third ? 2 * (tie->round - 2) + 1 : 2 * tie->round;
    leaderboard->draws = schedule->matches;
    schedule->matches = (Matches){0};
    schedule_free(schedule);
}

/* By number. Caller frees. */
static double *read_ladder_points(Store *store, const Tournament *ladder) {
    double *points = NEW_ARRAY(double, ladder->entrants.count);
    Query *query = sql_query(store,
                             "SELECT number, coalesce(points, ?) + adjustment FROM entrants WHERE "
                             "tournament = ? AND number BETWEEN 0 AND ?",
                             WITH(INTEGER(LADDER_STARTING_POINTS), INTEGER(ladder->id),
                                  INTEGER(ladder->entrants.count - 1)));
    while (sql_row(store, query))
        points[sql_int(query, 0)] = sqlite3_column_double(query, 1);
    return points;
}

static void count_ladder_points(Store *store, Leaderboard *ladder) {
    double *points = read_ladder_points(store, &ladder->tournament);
    FOR_EACH (Standing, row, &ladder->standings.rows)
        row->points = points[row->number];
    free(points);
}

bool leaderboard_of_tournament(Store *store, int64_t tournament, Leaderboard *leaderboard,
                               Error *error) {
    *leaderboard = (Leaderboard){.knows_faults = true};
    sql_begin_reading(store);
    tournaments_read(store, tournament, &leaderboard->tournament);
    count_tournament(store, TALLIES, leaderboard);
    if (!store->failure.kind && tournament_draws_from_results(&leaderboard->tournament))
        count_draws(schedules_derive(store, tournament), leaderboard);
    if (!store->failure.kind && tournament_ranking(&leaderboard->tournament) == RANK_AS_LADDER)
        count_ladder_points(store, leaderboard);
    if (!sql_end(store, error))
        return false;
    standings_finish(&leaderboard->standings, tournament_ranking(&leaderboard->tournament));
    return true;
}

bool leaderboard_is_out(const Leaderboard *leaderboard, const Standing *row) {
    return leaderboard->standings.ranking == RANK_AS_LADDER && !row->disqualified &&
           ladder_is_out(row->points - row->adjustment);
}

static void update_rows(Standings *standings, const Entrants *teams, const double *points) {
    while (standings->rows.count < teams->count)
        standings_add_player(standings, "", NULL);
    FOR_EACH (Standing, row, &standings->rows) {
        const Entrant *team = &teams->items[row->number];
        free(row->name);
        free(row->version);
        row->name = string_copy(team->name);
        row->version = string_copy(team->version);
        copy_rulings(team, row);
        row->points = points[row->number];
    }
    standings_rank_as_ladder(standings);
}

bool leaderboard_update_points(Store *store, Leaderboard *ladder, Error *error) {
    assert(ladder->standings.ranking == RANK_AS_LADDER);
    Tournament fresh;
    sql_begin_reading(store);
    tournaments_read(store, ladder->tournament.id, &fresh);
    if (fresh.entrants.count < ladder->standings.rows.count)
        sql_fail_damaged(store, "a team is missing");
    double *points = read_ladder_points(store, &fresh);
    bool is_read = sql_end(store, error);
    if (is_read) {
        update_rows(&ladder->standings, &fresh.entrants, points);
        tournament_free(&ladder->tournament);
        ladder->tournament = fresh;
    } else {
        tournament_free(&fresh);
    }
    free(points);
    return is_read;
}

/* Columns `column` and the next hold the name and the version. NOBODY if there is no more room. */
static int player_in_history(Standings *standings, Names *known, Query *query, int column) {
    const char *name = sql_string(query, column), *version = sql_string(query, column + 1);
    char *key = string_format("%s\n%s", name, version ? version : "");
    int number = names_add(known, key);
    free(key);
    if (number >= MAX_RATED_PLAYERS)
        return NOBODY;
    return number < standings->rows.count ? number : standings_add_player(standings, name, version);
}

/* `chosen` is a JSON array of tournaments' ids, or NULL for all history. */
static bool rate_together(Store *store, const char *chosen, Leaderboard *leaderboard,
                          Error *error) {
    *leaderboard = (Leaderboard){.knows_faults = true};
    Standings *standings = &leaderboard->standings;
    Names known = {0};
    Query *query = sql_query(
        store,
        "SELECT " TALLY_COLUMNS ", mover.name, first_version, waiter.name, second_version "
        "FROM games g JOIN tournaments t ON t.id = g.tournament "
        "AND iif(?1 IS NULL, NOT t.casual AND NOT t.hidden, t.id IN (SELECT value FROM "
        "json_each(?1))) "
        "JOIN entrants a ON (a.tournament, a.number) = (g.tournament, g.first) "
        "JOIN entrants b ON (b.tournament, b.number) = (g.tournament, g.second) "
        "JOIN bots mover ON mover.id = a.bot JOIN bots waiter ON waiter.id = b.bot "
        "WHERE voided_by IS NULL AND NOT a.disqualified AND NOT b.disqualified "
        "GROUP BY mover.name, first_version, waiter.name, "
        "second_version, size, first_start, second_start",
        WITH(STRING(chosen)));
    while (!error->kind && sql_row(store, query)) {
        int first = player_in_history(standings, &known, query, AFTER_TALLY);
        int second = player_in_history(standings, &known, query, AFTER_TALLY + 2);
        if (first == NOBODY || second == NOBODY)
            error_because(error, ERROR_INPUT, CAUSE_TOO_MANY_TO_RATE,
                          "%s holds more than the %d bots and versions that can be rated together",
                          store->path, MAX_RATED_PLAYERS);
        else if (first != second)
            standings_count(standings, read_tally(query, first, second));
    }
    sql_done(query);
    names_free(&known);
    if (!sql_check(store, error))
        return false;
    standings_finish(standings, RANK_BY_ELO);
    return true;
}

bool leaderboard_of_history(Store *store, Leaderboard *leaderboard, Error *error) {
    return rate_together(store, NULL, leaderboard, error);
}

bool leaderboard_of_several(Store *store, const int64_t *tournaments, int count,
                            Leaderboard *leaderboard, Error *error) {
    assert(count > 0);
    Text chosen = {0};
    for (int i = 0; i < count; i++)
        text_format(&chosen, "%c%lld", i ? ',' : '[', (long long)tournaments[i]);
    text_add(&chosen, "]");
    rate_together(store, chosen.bytes, leaderboard, error);
    text_free(&chosen);
    return !error->kind;
}

bool leaderboard_refresh(Store *store, int64_t tournament, Error *error) {
    Leaderboard leaderboard;
    if (leaderboard_of_tournament(store, tournament, &leaderboard, error)) {
        sql_begin_writing(store);
        FOR_EACH (const Standing, row, &leaderboard.standings.rows)
            sql_run(store,
                    "UPDATE entrants SET rank = ?, tiebreak = ?, elo = round(?, 3), error = "
                    "round(?, 3), rated_games = ? WHERE tournament = ? AND number = ?",
                    WITH(INTEGER(row->rank), STRING(row->tiebreak),
                         REAL_IF(row->rating.rated, row->rating.elo),
                         REAL_IF(row->rating.rated, row->rating.error), INTEGER(row->rated_games),
                         INTEGER(tournament), INTEGER(row->number)));
        if (tournament_is_league(&leaderboard.tournament))
            leagues_save_ratings(store, tournament, &leaderboard.standings, &leaderboard.versions);
        sql_end(store, error);
    }
    leaderboard_free(&leaderboard);
    return !error->kind;
}

void leaderboard_rerank(Store *store, int64_t tournament) {
    Leaderboard leaderboard = {0};
    tournaments_read(store, tournament, &leaderboard.tournament);
    count_tournament(store, UNRATED_TALLIES, &leaderboard);
    if (!store->failure.kind && tournament_draws_from_results(&leaderboard.tournament))
        count_draws(schedules_outline(store, tournament), &leaderboard);
    if (!store->failure.kind && tournament_ranking(&leaderboard.tournament) == RANK_AS_LADDER)
        count_ladder_points(store, &leaderboard);
    if (!store->failure.kind) {
        assert(tournament_ranks_by_points(&leaderboard.tournament));
        standings_finish(&leaderboard.standings, tournament_ranking(&leaderboard.tournament));
    }
    FOR_EACH (const Standing, row, &leaderboard.standings.rows)
        sql_run(store,
                "UPDATE entrants SET rank = ?, tiebreak = ? WHERE tournament = ? AND number = ?",
                WITH(INTEGER(row->rank), STRING(row->tiebreak), INTEGER(tournament),
                     INTEGER(row->number)));
    leaderboard_free(&leaderboard);
}

void leaderboard_free(Leaderboard *leaderboard) {
    free(leaderboard->draws.items);
    free(leaderboard->versions.items);
    free(leaderboard->bracket.ties.items);
    tournament_free(&leaderboard->tournament);
    standings_free(&leaderboard->standings);
}
