#include "db/merge.h"

#include "db/leaderboard.h"
#include "db/schedules.h"
#include "db/sql.h"
#include "db/tournaments.h"
#include "referee/formats/shard.h"

static const unsigned char COPY_ROWS[] = {
#include "db/merge.sql.inc"
};

typedef struct {
    Tournament tournament;
    const char *path;
} Witness;

typedef LIST(Witness) Witnesses;

/* Takes over the tournament. Two that are each whole already may differ: they are two tournaments.
 */
static void compare_with_earlier(Witnesses *seen, Witness witness, Error *error) {
    const Tournament *own = &witness.tournament;
    FOR_EACH (const Witness, earlier, seen) {
        if (!string_equals(earlier->tournament.name, own->name) ||
            (!earlier->tournament.shard && !own->shard))
            continue;
        char *difference = shard_difference(&earlier->tournament, own);
        if (difference)
            error_set(error, ERROR_INPUT,
                      "the shards of %s in %s and %s do not belong together: %s", own->name,
                      earlier->path, witness.path, difference);
        free(difference);
        tournament_free(&witness.tournament);
        return;
    }
    LIST_PUSH(seen, witness);
}

static void check_file(const char *path, Witnesses *seen, Error *error) {
    Store *store = store_open(path, STORE_WRITE, error);
    if (!store)
        return;
    for (Query *query = sql_query(store, "SELECT id FROM tournaments WHERE shards > 0", NULL);
         sql_row(store, query);) {
        Witness witness = {.path = path};
        tournaments_read(store, sqlite3_column_int64(query, 0), &witness.tournament);
        if (store->failure.kind)
            tournament_free(&witness.tournament);
        else
            compare_with_earlier(seen, witness, error);
    }
    sql_check(store, error);
    store_close(store);
}

bool merge_check_shards(const char *const *paths, int count, Error *error) {
    Witnesses seen = {0};
    for (int i = 0; i < count && !error->kind; i++)
        check_file(paths[i], &seen, error);
    FOR_EACH (Witness, witness, &seen)
        tournament_free(&witness->tournament);
    free(seen.items);
    return !error->kind;
}

/* A tournament is known by its uid. A new one whose name is taken gets part of that added. */
static void add_tournaments(Store *store, const char *path, Merger *merger) {
    sql_script(store, "CREATE TEMP TABLE incoming AS SELECT * FROM source.tournaments WHERE uid "
                      "NOT IN (SELECT uid FROM main.tournaments) ORDER BY id");
    Query *query = sql_query(store,
                             "UPDATE incoming SET name = name || '~' || substr(uid, 1, 6) WHERE "
                             "name IN (SELECT name FROM main.tournaments) RETURNING name, casual",
                             NULL);
    while (sql_row(store, query))
        if (!sql_int(query, 1))
            LIST_PUSH(
                &merger->renamings,
                string_format("A tournament of %s is now called %s, since its name was taken.",
                              path, sql_string(query, 0)));
    sql_script(
        store,
        "UPDATE incoming SET id = NULL; INSERT INTO main.tournaments SELECT * FROM incoming; "
        "CREATE TEMP TABLE tournament_ids (theirs INTEGER PRIMARY KEY, ours INTEGER); "
        "INSERT INTO tournament_ids SELECT s.id, m.id FROM source.tournaments s JOIN "
        "main.tournaments m USING (uid); "
        "CREATE TEMP TABLE match_ids AS SELECT s.id AS theirs, m.id AS ours FROM tournament_ids t "
        "JOIN (SELECT id, tournament, row_number() OVER (PARTITION BY tournament ORDER BY id) AS "
        "place FROM source.matches) s ON s.tournament = t.theirs "
        "JOIN (SELECT id, tournament, row_number() OVER (PARTITION BY tournament ORDER BY id) AS "
        "place FROM main.matches) m ON (m.tournament, m.place) = (t.ours, s.place)");
}

/* Two copies of a tournament can be joined only if their entrants and draws agree as far as both
 * go. */
static void check_for_forks(Store *store, const char *path, Error *error) {
    Query *query = sql_query(
        store,
        "SELECT name FROM main.tournaments WHERE id IN ("
        "SELECT ours FROM tournament_ids JOIN source.entrants s ON s.tournament = theirs JOIN "
        "main.entrants m ON (m.tournament, m.number) = (ours, s.number) WHERE m.name <> s.name "
        "UNION SELECT m.tournament FROM match_ids JOIN source.matches s ON s.id = theirs JOIN "
        "main.matches m ON m.id = ours "
        "WHERE (m.round, m.slot, m.first, m.second, m.first_pair) IS NOT (s.round, s.slot, "
        "s.first, s.second, s.first_pair))",
        NULL);
    while (sql_row(store, query))
        error_set(error, ERROR_INPUT,
                  "%s and %s hold copies of %s that went on with different entrants or pairings. "
                  "Merge only the copy that counts",
                  store->path, path, sql_string(query, 0));
}

static void take_tournaments(Store *store, Merger *merger, Error *error) {
    Query *query = sql_query(store,
                             "SELECT id FROM main.tournaments WHERE NOT casual AND id IN (SELECT "
                             "ours FROM tournament_ids)",
                             NULL);
    while (sql_row(store, query)) {
        int64_t id = sqlite3_column_int64(query, 0);
        bool is_known = false;
        FOR_EACH (const int64_t, known, &merger->tournaments)
            is_known = is_known || *known == id;
        if (!is_known && !error->kind && store_lock_tournament(store, id, error))
            LIST_PUSH(&merger->tournaments, id);
    }
}

bool merge_file(Store *store, const char *path, Merger *merger, Error *error) {
    int merged_before = merger->tournaments.count;
    char *plain = store_plain_path(path);
    sql_run(store, "ATTACH ? AS source", WITH(STRING(plain)));
    free(plain);
    /* BEGIN IMMEDIATE would lock the source too, where a shard may still be writing. */
    sql_script(store, "BEGIN; UPDATE main.tournaments SET shard = shard WHERE 0");
    add_tournaments(store, path, merger);
    check_for_forks(store, path, error);
    take_tournaments(store, merger, error);
    if (!error->kind) {
        sql_script(store, (const char *)COPY_ROWS);
        long long added = sql_integer(store, "SELECT count(*) FROM game_ids", NULL);
        merger->games_added += added;
        merger->games_known +=
            sql_integer(store, "SELECT count(*) FROM source.games", NULL) - added;
    }
    if (!sql_end(store, error)) {
        merger->tournaments.count = merged_before;
        return false;
    }
    /* Changing where temporary tables are kept drops them all. */
    sql_script(store, "DETACH source; PRAGMA temp_store = MEMORY; PRAGMA temp_store = DEFAULT");
    return sql_check(store, error);
}

bool merge_settle(Store *store, int64_t tournament, int *due, Error *error) {
    bool is_a_gate = sql_integer(store, "SELECT count(*) FROM gates WHERE tournament = ?",
                                 WITH(INTEGER(tournament)));
    Schedule *schedule = is_a_gate ? NULL : schedules_plan(store, tournament, error);
    *due = schedule ? schedule->due : 0;
    schedule_free(schedule);
    return !error->kind && leaderboard_refresh(store, tournament, error);
}

bool merge_add_missing_shards(Store *store, int64_t tournament, Text *numbers, Error *error) {
    Query *query = sql_query(store,
                             "WITH RECURSIVE every (shard) AS (SELECT shards FROM tournaments "
                             "WHERE id = ?1 UNION ALL SELECT shard - 1 FROM every WHERE shard > 1) "
                             "SELECT shard FROM every WHERE shard > 0 EXCEPT SELECT shard FROM "
                             "merged_shards WHERE tournament = ?1 ORDER BY shard",
                             WITH(INTEGER(tournament)));
    while (sql_row(store, query))
        text_format(numbers, "%s%d", numbers->length ? ", " : "", sql_int(query, 0));
    return sql_check(store, error);
}

void merger_free(Merger *merger) {
    free(merger->tournaments.items);
    strings_free(&merger->renamings);
}
