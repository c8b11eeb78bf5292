/*
 * Every search for games goes through one GameFilter, which has two query plans.
 *
 * With a player, the search seeks in the index games_by_play once for each opponent and seat, so it
 * reads only that player's games. With none, it walks back from the newest game until the page is
 * full, and takes the total from the table game_counts. That knows nothing of rounds or
 * withdrawals, so for those the round's games, or the faults of tournaments with any absence, are
 * counted.
 *
 * Names are read from `bots` and `entrants`, so on a connection where the public views stand in for
 * those tables, a bot cannot be found by its host and port.
 */
#include "db/history.h"

#include "db/sql.h"
#include "referee/causes.h"
#include "referee/formats/label.h"

#include <assert.h>
#include <string.h>

/* The parameters are those that query_games() binds. */
#define TOURNAMENTS                                                                                \
    "SELECT id FROM tournaments WHERE (id = ?1 OR (?1 = 0 AND NOT hidden) OR (?2 AND casual AND "  \
    "id > ?1)) "                                                                                   \
    "AND NOT (?3 AND casual)"
#define SIZE_AND_REASON                                                                            \
    " AND ?4 IN (0, size) AND (?5 IS NULL OR reason = ?5) AND NOT (?6 AND reason IN "              \
    "_board_endings)"
/* Only absence can be a withdrawal, and the indexes hold the reason, so few games are read. */
#define ROUND_AND_WITHDRAWAL                                                                       \
    " AND (?16 = 0 OR round = ?16) AND (?17 IS NULL OR ?17 = iif(reason = 'absent', "              \
    "by_withdrawal, 0))"
#define NEWEST_FIRST " AND g.id < ?14 ORDER BY g.id DESC LIMIT ?15"
#define HAS_VERSION(wanted, is_short_hash, stored)                                                 \
    "AND (" wanted " IS NULL OR " wanted " = coalesce(" stored ", '') OR (" is_short_hash          \
    " AND length(" stored ") >= 12 AND instr(" stored ", " wanted ") = 1)) "
#define OWN_VERSION HAS_VERSION("?9", "?18", "iif(seat, second_version, first_version)")
#define OTHER_VERSION HAS_VERSION("?12", "?19", "iif(seat, first_version, second_version)")
#define GAMES_OF_PLAYER                                                                            \
    " FROM entrants a CROSS JOIN entrants b USING (tournament) "                                   \
    "CROSS JOIN (SELECT 0 AS seat UNION ALL SELECT 1) CROSS JOIN games g INDEXED BY "              \
    "games_by_play "                                                                               \
    "WHERE a.bot = ?7 AND (?8 IS NULL OR fold(a.name) = fold(?8)) "                                \
    "AND ?10 IN (0, b.bot) AND (?11 IS NULL OR fold(b.name) = fold(?11)) "                         \
    "AND +a.tournament IN (" TOURNAMENTS                                                           \
    ") AND g.tournament = a.tournament AND voided_by IS NULL "                                     \
    "AND first = iif(seat, b.number, a.number) AND second = iif(seat, a.number, "                  \
    "b.number) " OWN_VERSION OTHER_VERSION                                                         \
    "AND (?13 IS NULL OR ?13 = (winner_seat = seat))" SIZE_AND_REASON ROUND_AND_WITHDRAWAL

static const char COUNT_OF_PLAYER[] = "SELECT count(DISTINCT g.id)" GAMES_OF_PLAYER;
static const char PAGE_OF_PLAYER[] = "SELECT DISTINCT g.id" GAMES_OF_PLAYER NEWEST_FIRST;
static const char COUNT_OF_ALL[] =
    "SELECT sum(games) FROM game_counts WHERE tournament IN (" TOURNAMENTS ")" SIZE_AND_REASON;
static const char COUNT_OF_ROUND[] = "SELECT count(*) FROM games WHERE tournament IN (" TOURNAMENTS
                                     ") AND voided_by IS NULL" SIZE_AND_REASON ROUND_AND_WITHDRAWAL;
static const char COUNT_OF_WITHDRAWALS[] =
    "SELECT count(*) FROM games INDEXED BY faults_by_loser WHERE tournament IN ("
    "SELECT tournament FROM game_counts WHERE reason = 'absent' AND games AND tournament IN "
    "(" TOURNAMENTS ")) "
    "AND reason <> 'capture' AND reason <> 'trapped' AND by_withdrawal AND voided_by IS "
    "NULL" SIZE_AND_REASON;
/* Only the tournaments that have a match are searched, from their first game to their last. */
static const char PAGE_OF_ALL[] =
    "WITH chosen (id) AS (SELECT DISTINCT tournament FROM game_counts "
    "WHERE games AND tournament IN (" TOURNAMENTS ")" SIZE_AND_REASON ") "
    "SELECT id FROM games g NOT INDEXED WHERE tournament IN chosen AND voided_by IS NULL "
    "AND id >= (SELECT min((SELECT min(id) FROM games WHERE tournament = c.id)) FROM chosen c) "
    "AND id <= (SELECT min(?14, max((SELECT max(id) FROM games WHERE tournament = c.id))) "
    "FROM chosen c)" SIZE_AND_REASON ROUND_AND_WITHDRAWAL
    " AND +g.id < ?14 ORDER BY g.id DESC LIMIT ?15";

static Query *query_games(Store *store, const char *sql, const GameFilter *filter) {
    /* The search starts from a player who is named, so a lone opponent changes sides. */
    bool swap = !filter->bot.bot;
    PlayerFilter own = swap ? filter->opponent : filter->bot;
    PlayerFilter other = swap ? filter->bot : filter->opponent;
    return sql_query(store, sql,
                     WITH(INTEGER(filter->tournament), INTEGER(filter->with_later_casual),
                          INTEGER(filter->without_casual), INTEGER(filter->size),
                          STRING(filter->reason), INTEGER(filter->only_faults), INTEGER(own.bot),
                          STRING(own.entrant), STRING(own.version), INTEGER(other.bot),
                          STRING(other.entrant), STRING(other.version),
                          INTEGER_IF(filter->result, (filter->result == BOT_WON) != swap),
                          INTEGER(filter->before ? filter->before : INT64_MAX),
                          INTEGER(filter->limit ? filter->limit : -1), INTEGER(filter->round),
                          INTEGER_IF(filter->withdrawals, filter->withdrawals == ONLY_WITHDRAWALS),
                          INTEGER(own.is_short_hash), INTEGER(other.is_short_hash)));
}

static int64_t query_count(Store *store, const char *sql, const GameFilter *filter) {
    Query *query = query_games(store, sql, filter);
    int64_t count = sql_row(store, query) ? sql_int64(query, 0) : 0;
    sql_done(query);
    return count;
}

static int64_t count_without_player(Store *store, const GameFilter *filter) {
    if (filter->round)
        return query_count(store, COUNT_OF_ROUND, filter);
    int64_t withdrawals =
        filter->withdrawals ? query_count(store, COUNT_OF_WITHDRAWALS, filter) : 0;
    if (filter->withdrawals == ONLY_WITHDRAWALS)
        return withdrawals;
    return query_count(store, COUNT_OF_ALL, filter) - withdrawals;
}

bool history_find_games(Store *store, const GameFilter *filter, GameIds *games, int64_t *total,
                        Error *error) {
    assert(!filter->game && filter->limit >= 0);
    bool has_player = filter->bot.bot || filter->opponent.bot;
    /* A savepoint makes both queries read one state, inside a transaction or outside. */
    sql_run(store, "SAVEPOINT search", NULL);
    Query *page = query_games(store, has_player ? PAGE_OF_PLAYER : PAGE_OF_ALL, filter);
    while (sql_row(store, page))
        LIST_PUSH(games, sql_int64(page, 0));
    if (total)
        *total = has_player ? query_count(store, COUNT_OF_PLAYER, filter)
                            : count_without_player(store, filter);
    sqlite3_exec(store->db, "RELEASE search", NULL, NULL, NULL); /* even after a failure */
    return sql_check(store, error);
}

/* Looks for the first `length` bytes of the name. Returns the bot's id, or 0. */
static int64_t find_bot(Store *store, const char *name, size_t length) {
    char *key = string_slice(name, name + length);
    int64_t bot = sql_integer(store, "SELECT id FROM bots WHERE key = fold(?)", WITH(STRING(key)));
    free(key);
    return bot;
}

bool history_find_player(Store *store, const char *name, NameKind kind, PlayerFilter *player,
                         Error *error) {
    *player = (PlayerFilter){.version = kind == NAME_OF_VERSION ? "" : NULL};
    if (kind != NAME_OF_ENTRANT)
        player->bot = find_bot(store, name, strlen(name));
    if (!player->bot && kind != NAME_OF_VERSION)
        *player = (PlayerFilter){
            .bot = sql_integer(store, "SELECT bot FROM entrants WHERE fold(name) = fold(?)",
                               WITH(STRING(name))),
            .entrant = name};
    /* A name from a roster can have an @ in it, and so can a version. */
    for (const char *at = strchr(name, '@'); at && at[1] && !player->bot && kind != NAME_OF_ENTRANT;
         at = strchr(at + 1, '@'))
        *player = (PlayerFilter){find_bot(store, name, (size_t)(at - name)), .version = at + 1};
    player->is_short_hash = kind == NAME_OF_BOT && version_is_short_hash(player->version);
    if (!player->bot)
        error_because(error, ERROR_INPUT, CAUSE_NO_SUCH_BOT, "no bot in %s is called \"%s\"",
                      store->path, name);
    return sql_check(store, error);
}

void history_visit_rows(Store *store, Query *query, RowVisitor *visit, void *context) {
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

/* As a JSON array, since one statement for many games is much quicker than one for each. */
static char *take_oldest(GameIds *games) {
    enum { BATCH = 1000 };
    Text ids = {0};
    for (int taken = 0; taken < BATCH && games->count > 0; taken++)
        text_format(&ids, "%c%lld", taken ? ',' : '[', (long long)games->items[--games->count]);
    text_add(&ids, "]");
    return text_take(&ids);
}

static const char WHOLE_ROWS[] =
    "SELECT g.id, tournament, kind, round, first, first_version, second, second_version, "
    "size, first_start, second_start, winner, loser, winner_seat, reason, detail, plies, "
    "moves, repeat, started_at, ended_at, pair, (SELECT given FROM games WHERE id = g.id) AS given "
    "FROM json_each(?) batch CROSS JOIN _games g ON g.id = batch.value";
static const char BRIEF_ROWS[] =
    "SELECT g.id, g.tournament, coalesce(a.lineage, a.name) AS first, g.first_version, "
    "coalesce(b.lineage, b.name) AS second, g.second_version, g.size, g.winner_seat, g.reason, "
    "g.plies, repeat FROM json_each(?) batch CROSS JOIN _games g ON g.id = batch.value "
    "CROSS JOIN games stored ON stored.id = g.id "
    "JOIN entrants a ON (a.tournament, a.number) = (stored.tournament, stored.first) "
    "JOIN entrants b ON (b.tournament, b.number) = (stored.tournament, stored.second)";

bool history_list_games(Store *store, const GameFilter *filter, bool brief, RowVisitor *visit,
                        void *context, Error *error) {
    GameIds games = {0};
    sql_begin_reading(store);
    if (filter->game)
        LIST_PUSH(&games, filter->game);
    else
        history_find_games(store, filter, &games, NULL, error);
    while (games.count > 0) {
        char *batch = take_oldest(&games);
        Query *rows = sql_query(store, brief ? BRIEF_ROWS : WHOLE_ROWS, WITH(STRING(batch)));
        history_visit_rows(store, rows, visit, context);
        free(batch);
    }
    free(games.items);
    return sql_end(store, error);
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
        "SELECT tournament, h.kind, entrants, games, h.planned_games, h.seed, h.pairs, h.rounds, "
        "h.sizes, h.openings, h.timeout_ms, h.grace_ms, started_at, finished_at, "
        "CASE WHEN finished_at NOT NULL THEN 'finished' WHEN is_running(t.id) THEN "
        "'running' ELSE 'stopped' END AS state, h.hidden "
        "FROM tournament_history h JOIN tournaments t ON t.name = h.tournament ORDER BY t.id",
        NULL);
    history_visit_rows(store, query, visit, context);
    return sql_check(store, error);
}

bool history_list_actions(Store *store, int64_t tournament, RowVisitor *visit, void *context,
                          Error *error) {
    Query *query = sql_query(store,
                             "SELECT * FROM action_history WHERE ?1 = 0 OR tournament = (SELECT "
                             "name FROM tournaments WHERE id = ?1)",
                             WITH(INTEGER(tournament)));
    history_visit_rows(store, query, visit, context);
    return sql_check(store, error);
}

bool history_list_career(Store *store, const char *name, int64_t tournament, RowVisitor *visit,
                         void *context, Error *error) {
    Query *query = sql_query(
        store,
        "SELECT t.name AS tournament, e.name AS bot, version, "
        "strftime('%Y-%m-%dT%H:%M:%fZ', created_ms / 1000.0, 'unixepoch') AS started_at, rank, "
        "(SELECT count(*) FROM entrants WHERE tournament = t.id) AS entrants, elo, error, tiebreak "
        "FROM entrants e JOIN bots b ON b.id = e.bot JOIN tournaments t ON t.id = e.tournament "
        "WHERE NOT casual AND key = fold(?1) AND ?2 IN (0, t.id) ORDER BY t.id, number DESC",
        WITH(STRING(name), INTEGER(tournament)));
    history_visit_rows(store, query, visit, context);
    return sql_check(store, error);
}
