#include "db/overview.h"

#include "db/leagues.h"
#include "db/sql.h"
#include "referee/formats/ladder.h"

#define ISO_TIME(column) "strftime('%Y-%m-%dT%H:%M:%fZ', " column " / 1000.0, 'unixepoch')"
/* Both are spelled as in the index faults_by_loser. */
#define LOSER "CASE winner_seat WHEN 0 THEN second ELSE first END"
#define IS_FAULT "reason <> 'capture' AND reason <> 'trapped'"
/* The tournament and the number of team ?2, in event ?1 and in its final. */
#define PLACES_IN_EVENT                                                                            \
    "SELECT ?1, ?2 UNION ALL SELECT f.id, finalist.number FROM tournaments t "                     \
    "JOIN tournaments f ON f.name = t.final_name JOIN entrants e ON e.tournament = t.id "          \
    "JOIN entrants finalist ON (finalist.tournament, finalist.name) = (f.id, e.name) "             \
    "WHERE t.id = ?1 AND e.number = ?2"

bool overview_of_event(Store *store, int64_t event, EventOverview *overview, Error *error) {
    *overview = (EventOverview){0};
    Query *query = sql_query(
        store,
        "SELECT t.takes_teams, t.is_paused, t.finalists, f.name, f.finished_ms NOT NULL, t.name, "
        "t.kind = 'league', t.finished_ms NOT NULL, t.ends_ms, t.deadline_ms, t.final_benchmarks "
        "NOT NULL "
        "FROM tournaments t LEFT JOIN tournaments f ON f.name = t.final_name WHERE t.id = ?",
        WITH(INTEGER(event)));
    while (sql_row(store, query)) {
        overview->name = string_copy(sql_string(query, 5));
        overview->takes_teams = sql_int(query, 0);
        overview->is_paused = sql_int(query, 1);
        overview->finalists = sql_int(query, 2);
        overview->final_name = string_copy(sql_string(query, 3));
        overview->is_league = sql_int(query, 6);
        overview->ends_at = MILLISECONDS(sql_int64(query, 8));
        overview->deadline_at = MILLISECONDS(sql_int64(query, 9));
        overview->is_graded = sql_int(query, 10);
        if (overview->finalists)
            overview->state = !overview->final_name ? "closing"
                              : sql_int(query, 4)   ? "finished"
                                                    : "final";
        else
            overview->state = !overview->is_league ? "ladder"
                              : sql_int(query, 7)  ? "ended"
                                                   : "league";
    }
    overview->is_frozen = leagues_are_frozen(store, event, clock_calendar());
    return sql_check(store, error);
}

void event_overview_free(EventOverview *overview) {
    free(overview->name);
    free(overview->final_name);
}

/* Teams. */

/* A league's points are those of the latest fit, with the rulings in them. */
static void read_teams(Store *store, int64_t event, bool is_league, TeamOverviews *teams) {
    Query *query = sql_query(
        store,
        "SELECT e.name, coalesce('unnamed-' || unnamed, e.name), nullif(address, ''), version, "
        "available, "
        "coalesce(points, ?), withdrawn, token_hash NOT NULL, disqualified, adjustment "
        "FROM entrants e JOIN bots b ON b.id = e.bot WHERE tournament = ? ORDER BY number",
        WITH(INTEGER_IF(!is_league, LADDER_STARTING_POINTS), INTEGER(event)));
    while (sql_row(store, query))
        LIST_PUSH(teams, (TeamOverview){
                             .name = string_copy(sql_string(query, 0)),
                             .public_name = string_copy(sql_string(query, 1)),
                             .address = string_copy(sql_string(query, 2)),
                             .version = string_copy(sql_string(query, 3)),
                             .available = string_copy(sql_string(query, 4)),
                             .has_points = sqlite3_column_type(query, 5) != SQLITE_NULL,
                             .points = sqlite3_column_double(query, 5),
                             .is_out = !is_league && ladder_is_out(sqlite3_column_double(query, 5)),
                             .withdrawn = sql_int(query, 6),
                             .has_link = sql_int(query, 7),
                             .disqualified = sql_int(query, 8),
                             .adjustment = is_league ? 0 : sqlite3_column_double(query, 9)});
}

/* The team whose number is in that column. NULL, with the store failed, if there is none. */
static TeamOverview *team_in(Store *store, Query *query, int column, const TeamOverviews *teams) {
    int number = sql_int(query, column);
    if (number >= 0 && number < teams->count)
        return &teams->items[number];
    sql_fail_damaged(store, "a challenge cannot be read");
    return NULL;
}

static void mark_players(Store *store, int64_t event, TeamOverviews *teams) {
    Query *query =
        sql_query(store,
                  "SELECT challenger, opponent FROM challenges INDEXED BY challenges_in_play "
                  "WHERE tournament = ? AND state = 'playing'",
                  WITH(INTEGER(event)));
    while (sql_row(store, query)) {
        for (int side = 0; side < 2; side++) {
            TeamOverview *team = team_in(store, query, side, teams);
            if (team)
                team->is_playing = true;
        }
    }
}

/* Two teams meet five times at most, so this reads at most five rows for each team. */
static void count_meetings(Store *store, int64_t event, int viewer, TeamOverviews *teams) {
    Query *query =
        sql_query(store,
                  "SELECT opponent FROM challenges INDEXED BY challenges_by_pairing "
                  "WHERE tournament = ?1 AND challenger = ?2 AND state <> 'lapsed' UNION ALL "
                  "SELECT challenger FROM challenges INDEXED BY challenges_by_opponent "
                  "WHERE tournament = ?1 AND opponent = ?2 AND state <> 'lapsed'",
                  WITH(INTEGER(event), INTEGER(viewer)));
    while (sql_row(store, query)) {
        TeamOverview *team = team_in(store, query, 0, teams);
        if (team)
            team->meetings++;
    }
}

bool overview_of_teams(Store *store, int64_t event, int viewer, TeamOverviews *teams,
                       Error *error) {
    *teams = (TeamOverviews){0};
    sql_begin_reading(store);
    bool is_league = sql_integer(store, "SELECT kind = 'league' FROM tournaments WHERE id = ?",
                                 WITH(INTEGER(event)));
    read_teams(store, event, is_league, teams);
    mark_players(store, event, teams);
    if (viewer >= teams->count)
        sql_fail_damaged(store, "a team cannot be read");
    if (viewer != NOBODY && !is_league)
        count_meetings(store, event, viewer, teams);
    return sql_end(store, error);
}

void team_overviews_free(TeamOverviews *teams) {
    FOR_EACH (TeamOverview, team, teams) {
        free(team->name);
        free(team->public_name);
        free(team->address);
        free(team->version);
        free(team->available);
    }
    free(teams->items);
}

char *overview_entered_name(Store *store, int64_t event, const char *public_name, Error *error) {
    Query *query = sql_query(store,
                             "SELECT e.name FROM entrants e JOIN bots b ON b.id = e.bot WHERE "
                             "tournament = ? AND 'unnamed-' || unnamed = ?",
                             WITH(INTEGER(event), STRING(public_name)));
    char *name = string_copy(sql_row(store, query) ? sql_string(query, 0) : public_name);
    sql_done(query);
    sql_check(store, error);
    return name;
}

/* Lists. */

bool overview_list_trials(Store *store, int64_t event, int team, int limit, RowVisitor *visit,
                          void *context, Error *error) {
    Query *query = sql_query(
        store,
        "SELECT t.id, kind, (SELECT address FROM entrants WHERE tournament = t.id AND number <> "
        "seat AND kind = 'play') AS opponent, "
        "trouble, " ISO_TIME(
            "created_ms") " AS started_at, g.id AS game, " LOSER " <> seat AS won, report "
                          "FROM trials r INDEXED BY trials_by_team JOIN tournaments t ON t.id = "
                          "r.tournament "
                          "LEFT JOIN games g ON g.id = (SELECT max(id) FROM games WHERE tournament "
                          "= t.id AND kind = 'play') "
                          "WHERE event = ? AND team = ? ORDER BY r.tournament DESC LIMIT ?",
        WITH(INTEGER(event), INTEGER(team), INTEGER(limit)));
    history_visit_rows(store, query, visit, context);
    return sql_check(store, error);
}

bool overview_list_faults(Store *store, int64_t event, int team, int limit, RowVisitor *visit,
                          void *context, Error *error) {
    Query *query =
        sql_query(store,
                  "WITH places (place, number) AS (" PLACES_IN_EVENT " UNION ALL SELECT * FROM "
                  "(SELECT tournament, seat FROM trials WHERE event = ?1 AND team = ?2 ORDER BY "
                  "tournament DESC LIMIT ?3)) "
                  "SELECT id AS game, reason, detail, " ISO_TIME(
                      "ended_ms") " AS ended_at FROM places CROSS JOIN games WHERE id IN "
                                  "(SELECT id FROM games INDEXED BY faults_by_loser WHERE "
                                  "tournament = place AND " LOSER " = +number AND " IS_FAULT
                                  " AND NOT by_withdrawal AND voided_by IS NULL ORDER BY id DESC "
                                  "LIMIT ?3) ORDER BY +id "
                                  "DESC LIMIT ?3",
                  WITH(INTEGER(event), INTEGER(team), INTEGER(limit)));
    history_visit_rows(store, query, visit, context);
    return sql_check(store, error);
}

bool overview_list_actions(Store *store, int64_t event, int limit, RowVisitor *visit, void *context,
                           Error *error) {
    Query *query = sql_query(
        store,
        "SELECT * FROM action_history WHERE id IN (SELECT id FROM actions WHERE +tournament IN "
        "(?1, (SELECT f.id FROM tournaments t JOIN tournaments f ON f.name = t.final_name WHERE "
        "t.id = ?1)) OR action IN ('hide', 'show') "
        "ORDER BY id DESC LIMIT ?2) ORDER BY id DESC",
        WITH(INTEGER(event), INTEGER(limit)));
    history_visit_rows(store, query, visit, context);
    return sql_check(store, error);
}

bool overview_list_reversible(Store *store, int64_t event, int limit, RowVisitor *visit,
                              void *context, Error *error) {
    Query *query =
        sql_query(store,
                  "SELECT * FROM action_history WHERE id IN (SELECT id FROM _rulings_in_force "
                  "WHERE tournament = ?1 OR action = 'hide' OR action <> 'rename' AND tournament = "
                  "(SELECT f.id FROM tournaments t JOIN tournaments f ON f.name = t.final_name "
                  "WHERE t.id = ?1) "
                  "ORDER BY +id DESC LIMIT ?2) ORDER BY id DESC",
                  WITH(INTEGER(event), INTEGER(limit)));
    history_visit_rows(store, query, visit, context);
    return sql_check(store, error);
}

bool overview_is_own_fault(Store *store, int64_t event, int team, int64_t game) {
    return sql_integer(store,
                       "SELECT count(*) FROM games g WHERE id = ?3 AND " IS_FAULT
                       " AND (tournament, " LOSER ") IN (" PLACES_IN_EVENT
                       " UNION ALL SELECT tournament, seat FROM trials WHERE tournament = "
                       "g.tournament AND event = ?1 AND team = ?2)",
                       WITH(INTEGER(event), INTEGER(team), INTEGER(game)));
}

bool overview_is_own_place(Store *store, int64_t event, int team, int64_t tournament, int number) {
    return sql_integer(store,
                       "SELECT (?3, ?4) IN (" PLACES_IN_EVENT " UNION ALL SELECT tournament, seat "
                       "FROM trials WHERE tournament = ?3 AND event = ?1 AND team = ?2)",
                       WITH(INTEGER(event), INTEGER(team), INTEGER(tournament), INTEGER(number)));
}
