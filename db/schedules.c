#include "db/schedules.h"

#include "db/sql.h"
#include "db/tournaments.h"
#include "referee/formats/schedule.h"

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

static void read_results(Store *store, Schedule *schedule) {
    Query *query = sql_query(store,
                             "SELECT first, second, stage, pair, winner_seat FROM games INDEXED BY "
                             "games_by_play WHERE tournament = ? AND voided_by IS NULL",
                             WITH(INTEGER(schedule->tournament.id)));
    while (sql_row(store, query)) {
        Fixture fixture = {
            {sql_int(query, 0), sql_int(query, 1)}, sql_int(query, 2), sql_int(query, 3)};
        schedule_record(schedule, fixture, sql_int(query, 4) ? SEAT_SECOND : SEAT_FIRST);
    }
}

static void read_outages(Store *store, Schedule *schedule) {
    Query *query = sql_query(
        store,
        "SELECT first, second, stage, pair FROM games g INDEXED BY void_games JOIN actions a ON "
        "a.id = voided_by WHERE g.tournament = ? AND voided_by NOT NULL AND action = 'outage'",
        WITH(INTEGER(schedule->tournament.id)));
    while (sql_row(store, query))
        schedule_void(schedule, (Fixture){{sql_int(query, 0), sql_int(query, 1)},
                                          sql_int(query, 2),
                                          sql_int(query, 3)});
}

static void draw(Store *store, Schedule *schedule) {
    int known = schedule->matches.count;
    schedule_draw(schedule);
    for (; known < schedule->matches.count; known++) {
        const Match *match = &schedule->matches.items[known];
        sql_run(store,
                "INSERT INTO matches (tournament, round, slot, first, second, first_pair, games) "
                "VALUES (?, ?, ?, ?, ?, ?, ?)",
                WITH(INTEGER(schedule->tournament.id), INTEGER(match->round), INTEGER(match->slot),
                     INTEGER(match->players[0]),
                     INTEGER_IF(match->players[1] != NOBODY, match->players[1]),
                     INTEGER(match->first_pair), INTEGER(match->games)));
    }
}

static Schedule *derive(Store *store, int64_t id, bool may_draw) {
    Tournament tournament;
    tournaments_read(store, id, &tournament);
    if (store->failure.kind) {
        tournament_free(&tournament);
        return NULL;
    }
    tournament_generate_openings(&tournament);
    Schedule *schedule = schedule_new(&tournament);
    read_draws(store, schedule);
    read_outages(store, schedule);
    read_results(store, schedule);
    if (may_draw)
        draw(store, schedule);
    schedule_open(schedule);
    return schedule;
}

Schedule *schedules_derive(Store *store, int64_t tournament) {
    return derive(store, tournament, false);
}

static void save_progress(Store *store, const Schedule *schedule, bool finished) {
    sql_run(store,
            "UPDATE tournaments SET planned_games = ?2, finished_ms = iif(?3, "
            "coalesce(finished_ms, ?4), NULL) WHERE id = ?1",
            WITH(INTEGER(schedule->tournament.id),
                 INTEGER(finished ? schedule->total : schedule_expected_games(schedule)),
                 INTEGER(finished), INTEGER(clock_calendar() / 1000)));
}

/* Spoils the schedule, since it draws without storing. */
static bool is_still_finished(Schedule *schedule) {
    if (!schedule->tournament.finished || schedule->due > 0)
        return false;
    int known = schedule->matches.count;
    schedule_draw(schedule);
    return schedule->matches.count == known;
}

void schedules_review(Store *store, int64_t tournament) {
    Schedule *schedule = schedules_derive(store, tournament);
    if (schedule)
        save_progress(store, schedule, is_still_finished(schedule));
    schedule_free(schedule);
}

Schedule *schedules_plan(Store *store, int64_t tournament, Error *error) {
    sql_begin_writing(store);
    Schedule *schedule = derive(store, tournament, true);
    if (schedule) {
        schedule->tournament.finished = schedule->due == 0;
        save_progress(store, schedule, schedule->tournament.finished);
    }
    if (sql_end(store, error))
        return schedule;
    schedule_free(schedule);
    return NULL;
}
