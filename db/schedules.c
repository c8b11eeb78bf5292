/*
 * A schedule is never stored. It is derived from the tournament's settings, the matches drawn so
 * far and the results, so resuming needs no code of its own. Only new draws and the progress (the
 * number of planned games, and whether the tournament is finished) are written back.
 *
 * Reading every result can take a second, and the write lock would hold up all other writers for as
 * long. So planning reads without the lock, and takes it only to store the plan. A review, which
 * runs inside a ruling's transaction, counts the games instead of reading them.
 */
#include "db/schedules.h"

#include "db/sql.h"
#include "db/tournaments.h"
#include "referee/formats/bracket.h"

#include <assert.h>

static void read_draws(Store *store, Schedule *schedule) {
    const Tournament *tournament = &schedule->tournament;
    Query *query = sql_query(store,
                             "SELECT first, coalesce(second, -1), round, slot, first_pair, games "
                             "FROM matches WHERE tournament = ? AND voided_by IS NULL ORDER BY id",
                             WITH(INTEGER(tournament->id)));
    while (sql_row(store, query)) {
        Match match = {.players = {(int16_t)sql_int(query, 0), (int16_t)sql_int(query, 1)},
                       .round = (int16_t)sql_int(query, 2),
                       .slot = (int16_t)sql_int(query, 3),
                       .first_pair = sql_int(query, 4),
                       .games = sql_int(query, 5)};
        if (match.players[0] < 0 || match.players[1] < NOBODY ||
            GREATER(match.players[0], match.players[1]) >= tournament->entrants.count ||
            match.round < 1 || match.slot < 0 || match.first_pair < 0 || match.games < 1 ||
            match.games > 2 * tournament->pairs)
            sql_fail_damaged(store, "a drawn match cannot be read");
        else
            schedule_add(schedule, match);
    }
}

static Fixture read_fixture(Query *query) {
    return (Fixture){{sql_int(query, 0), sql_int(query, 1)}, sql_int(query, 2), sql_int(query, 3)};
}

static void read_results(Store *store, Schedule *schedule) {
    Query *query = sql_query(store,
                             "SELECT first, second, stage, pair, winner_seat FROM games "
                             "INDEXED BY games_by_play WHERE tournament = ? AND voided_by IS NULL",
                             WITH(INTEGER(schedule->tournament.id)));
    while (sql_row(store, query))
        schedule_record(schedule, read_fixture(query),
                        sql_int(query, 4) ? SEAT_SECOND : SEAT_FIRST);
}

static void read_outages(Store *store, Schedule *schedule) {
    Query *query = sql_query(
        store,
        "SELECT first, second, stage, pair FROM games g INDEXED BY void_games JOIN actions a ON "
        "a.id = voided_by WHERE g.tournament = ? AND voided_by NOT NULL AND action = 'outage'",
        WITH(INTEGER(schedule->tournament.id)));
    while (sql_row(store, query))
        schedule_void(schedule, read_fixture(query));
}

Schedule *schedules_outline(Store *store, int64_t id) {
    Tournament tournament;
    tournaments_read(store, id, &tournament);
    if (store->failure.kind) {
        tournament_free(&tournament);
        return NULL;
    }
    tournament_generate_openings(&tournament);
    Schedule *schedule = schedule_new(&tournament);
    read_draws(store, schedule);
    return schedule;
}

/* A schedule that knows of every result, and is not yet open. */
static Schedule *read_schedule(Store *store, int64_t id) {
    Schedule *schedule = schedules_outline(store, id);
    if (!schedule)
        return NULL;
    read_outages(store, schedule);
    read_results(store, schedule);
    return schedule;
}

Schedule *schedules_derive(Store *store, int64_t tournament) {
    Schedule *schedule = read_schedule(store, tournament);
    if (schedule)
        schedule_open(schedule);
    return schedule;
}

/* Draws what can be drawn, and returns how many matches that adds. */
static int draw(Schedule *schedule) {
    int known = schedule->matches.count;
    schedule_draw(schedule);
    return schedule->matches.count - known;
}

static void save_progress(Store *store, const Schedule *schedule, bool finished) {
    sql_run(store,
            "UPDATE tournaments SET planned_games = ?2, "
            "finished_ms = iif(?3, coalesce(finished_ms, ?4), NULL) WHERE id = ?1",
            WITH(INTEGER(schedule->tournament.id),
                 INTEGER(finished ? schedule->total : schedule_expected_games(schedule)),
                 INTEGER(finished), INTEGER(clock_calendar() / 1000)));
}

static bool has_more_to_draw(Store *store, const Schedule *outline) {
    const Tournament *tournament = &outline->tournament;
    int drawn =
        outline->matches.count ? outline->matches.items[outline->matches.count - 1].round : 0;
    if (tournament_has_rounds(tournament) && drawn == tournament->rounds)
        return false;
    Schedule *schedule = schedules_derive(store, tournament->id);
    bool has_more = schedule && (draw(schedule) > 0 || schedule_held_round(schedule));
    schedule_free(schedule);
    return has_more;
}

/* The games that had been played in the pairings that are called off. */
static int count_games_called_off(Store *store, const Tournament *tournament) {
    int games = 0;
    Query *query = sql_query(
        store,
        "SELECT entrant, opponent, sum(games) FROM entrants e CROSS JOIN seat_totals s "
        "ON (s.tournament, entrant) = (?1, e.number) JOIN entrants o ON (o.tournament, o.number) = "
        "(?1, opponent) WHERE e.tournament = ?1 AND e.withdrawn "
        "AND (NOT o.withdrawn OR entrant < opponent) GROUP BY entrant, opponent",
        WITH(INTEGER(tournament->id)));
    while (sql_row(store, query))
        if (pairing_is_called_off(tournament, sql_int(query, 0), sql_int(query, 1)))
            games += sql_int(query, 2);
    return games;
}

/* Every match is played in full, unless it is called off, so the total needs no results. They are
 * read only if a finished Swiss or knockout still lacks no game, to see whether it can now draw
 * another match. */
void schedules_review(Store *store, int64_t tournament) {
    Schedule *schedule = schedules_outline(store, tournament);
    if (!schedule)
        return;
    schedule_open(schedule);
    schedule->total += count_games_called_off(store, &schedule->tournament);
    int64_t played = sql_integer(store, "SELECT sum(games) FROM game_counts WHERE tournament = ?",
                                 WITH(INTEGER(tournament)));
    bool finished = schedule->tournament.finished && played >= schedule->total;
    if (finished && tournament_draws_from_results(&schedule->tournament))
        finished = !has_more_to_draw(store, schedule);
    save_progress(store, schedule, finished);
    schedule_free(schedule);
}

/* Grows with each game, draw and action of the tournament, which is all that can change its plan.
 */
static int64_t read_revision(Store *store, int64_t tournament) {
    return sql_integer(store,
                       "SELECT (SELECT coalesce(max(id), 0) FROM games WHERE tournament = ?1) "
                       "+ (SELECT count(*) FROM matches WHERE tournament = ?1) "
                       "+ (SELECT count(*) FROM actions WHERE tournament = ?1)",
                       WITH(INTEGER(tournament)));
}

static void save_draws(Store *store, const Schedule *schedule, int drawn) {
    for (int i = schedule->matches.count - drawn; i < schedule->matches.count; i++) {
        const Match *match = &schedule->matches.items[i];
        sql_run(store,
                "INSERT INTO matches (tournament, round, slot, first, second, first_pair, games) "
                "VALUES (?, ?, ?, ?, ?, ?, ?)",
                WITH(INTEGER(schedule->tournament.id), INTEGER(match->round), INTEGER(match->slot),
                     INTEGER(match->players[0]),
                     INTEGER_IF(match->players[1] != NOBODY, match->players[1]),
                     INTEGER(match->first_pair), INTEGER(match->games)));
    }
}

/* Once for each wait, however often the tournament is planned or resumed meanwhile. */
static void log_hold(Store *store, const Tournament *tournament, int round) {
    char *name = bracket_round_name(tournament, round);
    sql_run(store,
            "INSERT INTO actions (tournament, at_ms, by_organizer, action, uid, detail) "
            "SELECT ?1, ?2, 0, 'hold', hex(randomblob(16)), 'play is held before ' || ?3 AS said "
            "WHERE said IS NOT (SELECT detail FROM actions WHERE tournament = ?1 "
            "AND action IN ('hold', 'start-round') ORDER BY id DESC)",
            WITH(INTEGER(tournament->id), INTEGER(clock_calendar() / 1000), STRING(name)));
    free(name);
}

static void save_plan(Store *store, const Schedule *schedule, int drawn, int held_round) {
    save_draws(store, schedule, drawn);
    if (held_round)
        log_hold(store, &schedule->tournament, held_round);
    save_progress(store, schedule, schedule->tournament.finished);
}

/* NULL on an error, and also if a ruling came between the reading and the writing. */
static Schedule *try_to_plan(Store *store, int64_t tournament, Error *error) {
    sql_begin_reading(store);
    int64_t revision = read_revision(store, tournament);
    Schedule *schedule = read_schedule(store, tournament);
    if (sql_end(store, error)) {
        assert(schedule);
        int drawn = draw(schedule);
        schedule_open(schedule);
        int held_round = schedule_held_round(schedule);
        schedule->tournament.finished = schedule->due == 0 && !held_round;
        sql_begin_writing(store);
        bool is_current = read_revision(store, tournament) == revision;
        if (is_current)
            save_plan(store, schedule, drawn, held_round);
        if (sql_end(store, error) && is_current)
            return schedule;
    }
    schedule_free(schedule);
    return NULL;
}

Schedule *schedules_plan(Store *store, int64_t tournament, Error *error) {
    Schedule *schedule = NULL;
    while (!schedule && !error->kind)
        schedule = try_to_plan(store, tournament, error);
    return schedule;
}

int schedules_start_round(Store *store, int64_t tournament, int round) {
    Schedule *schedule = read_schedule(store, tournament);
    if (!schedule)
        return 0;
    int known = schedule->matches.count;
    schedule_draw(schedule);
    int held_round = schedule_held_round(schedule);
    if (held_round == round) {
        schedule_draw_held_round(schedule);
        save_draws(store, schedule, schedule->matches.count - known);
    }
    schedule_free(schedule);
    return held_round;
}
