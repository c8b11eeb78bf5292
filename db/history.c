#include "db/history.h"

#include "base/names.h"
#include "db/sql.h"

#include <string.h>

/* ?1 to ?3 bound the scan; ?4 and on filter it. */
#define FILTERED_GAMES                                                                             \
    " FROM _games WHERE id BETWEEN ?1 AND ?2 AND (voided_by IS NULL OR ?9)"                        \
    " AND (?3 = 0 OR tournament_id = ?3 OR (?4 AND casual AND tournament_id > ?3))"                \
    " AND (?5 IS NULL OR ?5 IN (first, second)) AND (?6 IS NULL OR ?6 IN (first, second))"         \
    " AND (?5 IS NULL OR ?6 IS NULL OR ?5 <> ?6)"                                                  \
    " AND (?7 IS NULL OR reason = ?7) AND (?8 = 0 OR size = ?8)"                                   \
    " AND NOT (?10 AND reason IN ('capture', 'trapped'))"
#define FILTER_VALUES(filter, low, high)                                                           \
    INTEGER(low), INTEGER(high), INTEGER((filter)->tournament),                                    \
        INTEGER((filter)->with_later_casual), STRING((filter)->bot), STRING((filter)->opponent),   \
        STRING((filter)->reason), INTEGER((filter)->size), INTEGER((filter)->game != 0),           \
        INTEGER((filter)->only_faults)

static void visit_rows(Store *store, Query *query, RowVisitor *visit, void *context) {
    while (sql_row(store, query)) {
        cJSON *row = cJSON_CreateObject();
        for (int i = 0; i < sqlite3_column_count(query); i++) {
            int type = sqlite3_column_type(query, i);
            cJSON *value = type == SQLITE_NULL ? cJSON_CreateNull()
                           : type == SQLITE_TEXT
                               ? cJSON_CreateString(sql_string(query, i))
                               : cJSON_CreateNumber(sqlite3_column_double(query, i));
            cJSON_AddItemToObjectCS(row, sqlite3_column_name(query, i), value);
        }
        visit(context, row);
        cJSON_Delete(row);
    }
}

bool history_list_games(Store *store, const GameFilter *filter, bool brief, RowVisitor *visit,
                        void *context, Error *error) {
    int64_t low = filter->game, high = filter->game ? filter->game : INT64_MAX;
    sql_begin_reading(store);
    if (filter->tournament && !filter->game)
        low = sql_integer(store, "SELECT min(id) FROM games WHERE tournament = ?",
                          WITH(INTEGER(filter->tournament)));
    if (filter->last)
        low = sql_integer(
            store, "SELECT min(id) FROM (SELECT id" FILTERED_GAMES " ORDER BY id DESC LIMIT ?11)",
            WITH(FILTER_VALUES(filter, low, high), INTEGER(filter->last)));
    Query *query = sql_query(
        store,
        "SELECT id, tournament, kind, round, first, first_version, second, second_version, size, "
        "first_start, second_start, winner, loser, winner_seat, reason, detail, plies, iif(?11, "
        "'', "
        "moves) AS moves, repeat, started_at, ended_at, pair" FILTERED_GAMES " ORDER BY id",
        WITH(FILTER_VALUES(filter, low, high), INTEGER(brief)));
    visit_rows(store, query, visit, context);
    return sql_end(store, error);
}

char *history_find_bot(Store *store, const char *name, Error *error) {
    char *found = NULL;
    Query *query = sql_query(store, "SELECT DISTINCT name FROM entrants ORDER BY name = ? DESC",
                             WITH(STRING(name)));
    while (!found && sql_row(store, query))
        if (name_equals(sql_string(query, 0), name))
            found = string_copy(sql_string(query, 0));
    sql_done(query);
    if (!found)
        error_set(error, ERROR_INPUT, "no bot in %s is called \"%s\"; %s", store->path, name,
                  strchr(name, '@') ? "leave out the version" : "kings standings lists them");
    sql_check(store, error);
    return found;
}

static void is_running(sqlite3_context *call, int count, sqlite3_value **values) {
    (void)count;
    sqlite3_result_int(
        call, store_tournament_is_running(sqlite3_user_data(call), sqlite3_value_int64(values[0])));
}

bool history_list_tournaments(Store *store, RowVisitor *visit, void *context, Error *error) {
    sqlite3_create_function(store->db, "is_running", 1, SQLITE_UTF8, store, is_running, NULL, NULL);
    Query *query = sql_query(
        store,
        "SELECT h.*, CASE WHEN finished_at NOT NULL THEN 'finished' WHEN is_running(t.id) THEN "
        "'running' ELSE 'stopped' END AS state "
        "FROM tournament_history h JOIN tournaments t ON t.name = h.tournament ORDER BY t.id",
        NULL);
    visit_rows(store, query, visit, context);
    return sql_check(store, error);
}

bool history_list_actions(Store *store, int64_t tournament, RowVisitor *visit, void *context,
                          Error *error) {
    Query *query = sql_query(store,
                             "SELECT * FROM action_history WHERE ?1 = 0 OR tournament = (SELECT "
                             "name FROM tournaments WHERE id = ?1)",
                             WITH(INTEGER(tournament)));
    visit_rows(store, query, visit, context);
    return sql_check(store, error);
}

bool history_list_career(Store *store, const char *name, int64_t tournament, RowVisitor *visit,
                         void *context, Error *error) {
    Query *query = sql_query(
        store,
        "SELECT t.name AS tournament, e.name AS bot, version, strftime('%Y-%m-%dT%H:%M:%fZ', "
        "created_ms / 1000.0, 'unixepoch') AS started_at, rank, "
        "(SELECT count(*) FROM entrants WHERE tournament = t.id) AS entrants, elo, error FROM "
        "entrants e JOIN tournaments t ON t.id = e.tournament "
        "WHERE NOT casual AND coalesce(lineage, e.name) = ?1 AND ?2 IN (0, t.id) ORDER BY t.id, "
        "number DESC",
        WITH(STRING(name), INTEGER(tournament)));
    visit_rows(store, query, visit, context);
    return sql_check(store, error);
}
