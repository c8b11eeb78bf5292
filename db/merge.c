/*
 * Each file is only read: a copy of it is attached, and merged in one transaction. Its tournaments
 * are matched with ours by uid, and merge.sql copies the rows that we lack. Two copies of one
 * tournament may have gone different ways since they parted, so the joined tournament is checked
 * before the commit, and the file is refused if the result would be one that no referee could have
 * reached.
 *
 * A ladder's points depend on the order of its matches, so two copies of one are never interleaved.
 * The same goes for a league and its versions.
 * One copy must hold all that the other does, and is then taken whole.
 */
#include "db/merge.h"

#include "db/gates.h"
#include "db/leaderboard.h"
#include "db/schedules.h"
#include "db/sql.h"
#include "db/tournaments.h"
#include "db/verify.h"
#include "referee/formats/shard.h"

#include <unistd.h>

static const unsigned char COPY_ROWS[] = {
#include "db/merge.sql.inc"
};

/* A tournament that was split into shards, and the file in which it was first seen. */
typedef struct {
    Tournament tournament;
    const char *path;
} SplitTournament;

typedef LIST(SplitTournament) SplitTournaments;

/* Shards of one name must have the same settings. Two whole tournaments of one name need not. Takes
 * over the tournament. */
static void compare_with_earlier(SplitTournaments *seen, SplitTournament split, Error *error) {
    const Tournament *own = &split.tournament;
    FOR_EACH (const SplitTournament, earlier, seen) {
        if (!string_equals(earlier->tournament.name, own->name) ||
            (!earlier->tournament.shard && !own->shard))
            continue;
        char *difference = shard_difference(&earlier->tournament, own);
        if (difference)
            error_set(error, ERROR_INPUT,
                      "the shards of %s in %s and %s do not belong together: %s", own->name,
                      earlier->path, split.path, difference);
        free(difference);
        tournament_free(&split.tournament);
        return;
    }
    LIST_PUSH(seen, split);
}

static void compare_shards(Store *store, const char *path, SplitTournaments *seen, Error *error) {
    for (Query *query = sql_query(store, "SELECT id FROM tournaments WHERE shards > 0", NULL);
         sql_row(store, query);) {
        SplitTournament split = {.path = path};
        tournaments_read(store, sql_int64(query, 0), &split.tournament);
        if (store->failure.kind)
            tournament_free(&split.tournament);
        else
            compare_with_earlier(seen, split, error);
    }
    sql_check(store, error);
}

/* Attaching checks for damage too, but by then the files before this one have been merged. */
static void check_input(const char *path, SplitTournaments *seen, Error *error) {
    Store *store = store_open(path, STORE_READ, error);
    if (!store)
        return;
    if (!sql_integer(store, "SELECT quick_check = 'ok' FROM pragma_quick_check(1)", NULL))
        sql_fail_damaged(store, "it fails SQLite's quick_check");
    compare_shards(store, path, seen, error);
    store_close(store);
}

Store *merge_open(const char *target, const Paths *inputs, Error *error) {
    SplitTournaments seen = {0};
    /* A target that is there sets the standard for shards, though a killed merge may have left it
     * empty. A missing one is made only once the inputs have passed. */
    Store *store = access(target, F_OK) == 0 ? store_open(target, STORE_CREATE, error) : NULL;
    if (store)
        compare_shards(store, target, &seen, error);
    for (int i = 0; i < inputs->count && !error->kind; i++)
        check_input(inputs->items[i], &seen, error);
    if (!store && !error->kind)
        store = store_open(target, STORE_CREATE, error);
    FOR_EACH (SplitTournament, split, &seen)
        tournament_free(&split->tournament);
    free(seen.items);
    if (!error->kind)
        return store;
    store_close(store);
    return NULL;
}

char *merge_describe_shard(Store *store) {
    Query *query = sql_query(store,
                             "SELECT printf('shard %d/%d of %s', shard, shards, name) "
                             "FROM tournaments WHERE shard ORDER BY id",
                             NULL);
    char *shard = sql_row(store, query) ? string_copy(sql_string(query, 0)) : NULL;
    sql_done(query);
    return shard;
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

static void refuse_copies(const Store *store, const char *path, const char *name, const char *cause,
                          Error *error) {
    error_set(error, ERROR_INPUT,
              "%s and %s hold copies of %s that cannot be joined: %s. Merge only the copy that "
              "counts",
              store->path, path, name, cause);
}

/* All that has happened in each ladder of that database, as (ladder, kind, fact). A fact stays true
 * as the ladder goes on, and reads the same in every copy. */
#define LADDER_FACTS(db)                                                                           \
    "WITH ladders AS (SELECT * FROM " db ".tournaments WHERE kind IN ('ladder', 'league')), "      \
    "calls AS (SELECT * FROM ladders JOIN " db ".challenges ON tournament = id), "                 \
    "tries AS (SELECT l.uid, t.uid AS trial, coalesce(report, trouble) AS ending FROM ladders l "  \
    "JOIN " db ".trials ON event = l.id JOIN " db ".tournaments t ON t.id = tournament) "          \
    "SELECT l.uid AS ladder, 'an action' AS kind, a.uid AS fact "                                  \
    "FROM ladders l JOIN " db ".actions a ON tournament = l.id "                                   \
    "UNION ALL SELECT uid, 'a game', json_array(pair, first, started_ms, ended_ms, fingerprint) "  \
    "FROM ladders l JOIN " db ".games ON tournament = l.id "                                       \
    "UNION ALL SELECT uid, 'a challenge', json_array(pair, challenger, opponent, accepted_ms) "    \
    "FROM calls "                                                                                  \
    "UNION ALL SELECT uid, 'the turn of a challenge', pair FROM calls WHERE state <> 'queued' "    \
    "UNION ALL SELECT uid, 'the lapse of a challenge', pair FROM calls WHERE state = 'lapsed' "    \
    "UNION ALL SELECT uid, 'a check or practice game', trial FROM tries "                          \
    "UNION ALL SELECT uid, 'the end of a check', trial FROM tries WHERE ending NOT NULL "          \
    "UNION ALL SELECT l.uid, 'a final', f.uid FROM ladders l JOIN " db                             \
    ".tournaments f ON f.name = l.final_name"

/* Refuses a ladder whose copies have each gone on alone. Leaves in `later_ladders` the uids of
 * those that have something in the source that is not here. */
static void compare_ladders(Store *store, const char *path, Error *error) {
    sql_script(store, "CREATE TEMP TABLE our_facts AS " LADDER_FACTS("main"));
    sql_script(store, "CREATE TEMP TABLE their_facts AS " LADDER_FACTS("source"));
    sql_script(store, "CREATE TEMP TABLE only_ours AS SELECT ladder, min(kind) AS kind FROM "
                      "(SELECT * FROM our_facts EXCEPT SELECT * FROM their_facts) GROUP BY ladder; "
                      "CREATE TEMP TABLE only_theirs AS SELECT ladder, min(kind) AS kind FROM "
                      "(SELECT * FROM their_facts EXCEPT SELECT * FROM our_facts) GROUP BY ladder; "
                      "CREATE TEMP TABLE later_ladders AS SELECT ladder AS uid FROM only_theirs");
    Query *query = sql_query(
        store,
        "SELECT name, printf('the first has %s that the second lacks, and the second has %s that "
        "the first lacks', o.kind, t.kind) "
        "FROM only_ours o JOIN only_theirs t USING (ladder) JOIN main.tournaments ON uid = ladder",
        NULL);
    while (sql_row(store, query))
        refuse_copies(store, path, sql_string(query, 0), sql_string(query, 1), error);
}

/* Two copies of a tournament can be joined only if their entrants and draws agree as far as both
 * go. A hosted event's team may have been renamed, in its trials too. */
static void check_for_forks(Store *store, const char *path, Error *error) {
    Query *query = sql_query(
        store,
        "SELECT name FROM main.tournaments WHERE id IN ("
        "SELECT ours FROM tournament_ids JOIN source.entrants s ON s.tournament = theirs JOIN "
        "main.entrants m ON (m.tournament, m.number) = (ours, s.number) WHERE m.name <> s.name "
        "AND theirs NOT IN (SELECT tournament FROM source.trials) "
        "AND (theirs, s.number, m.name) NOT IN (SELECT tournament, entrant, old_name FROM "
        "source.actions WHERE action = 'rename') "
        "AND (ours, m.number, s.name) NOT IN (SELECT tournament, entrant, old_name FROM "
        "main.actions WHERE action = 'rename') "
        "UNION SELECT m.tournament FROM match_ids JOIN source.matches s ON s.id = theirs JOIN "
        "main.matches m ON m.id = ours "
        "WHERE (m.round, m.slot, m.first, m.second, m.first_pair) IS NOT (s.round, s.slot, "
        "s.first, s.second, s.first_pair))",
        NULL);
    while (sql_row(store, query))
        refuse_copies(store, path, sql_string(query, 0),
                      "they went on with different entrants or pairings", error);
}

/* A sentence on what does not fit in a joined knockout, or NULL. Caller frees. */
static char *find_misfit(Store *store, int64_t tournament) {
    Schedule *schedule = schedules_derive(store, tournament);
    if (!schedule)
        return NULL;
    char *misfit = verify_bracket(schedule);
    schedule_free(schedule);
    if (misfit)
        return misfit;
    int64_t round = sql_integer(
        store,
        "SELECT min(round) FROM games WHERE tournament = ?1 AND voided_by IS NULL AND id NOT IN "
        "(SELECT game FROM _drawn_games d JOIN matches m ON m.id = d.match "
        "WHERE d.tournament = ?1 AND m.voided_by IS NULL)",
        WITH(INTEGER(tournament)));
    return round ? string_format("one played on in a tie of round %d that the other voided",
                                 (int)round)
                 : NULL;
}

/* Runs after merge.sql. A knockout that only one side had is taken as it is. */
static void check_joined(Store *store, const char *path, Error *error) {
    Query *query = sql_query(
        store, "SELECT name, cause FROM conflicts JOIN main.tournaments ON id = tournament", NULL);
    while (sql_row(store, query))
        refuse_copies(store, path, sql_string(query, 0), sql_string(query, 1), error);
    query = sql_query(store,
                      "SELECT id, name FROM main.tournaments JOIN tournament_ids ON ours = id "
                      "WHERE kind = 'knockout' AND uid NOT IN (SELECT uid FROM incoming)",
                      NULL);
    while (sql_row(store, query)) {
        char *misfit = find_misfit(store, sql_int64(query, 0));
        if (misfit)
            refuse_copies(store, path, sql_string(query, 1), misfit, error);
        free(misfit);
    }
}

/* A void or a latecomer reopens a finished event. That is noted in the file's own transaction, so
 * that the database is sound even if we are killed before merge_settle(). */
static void reopen_events(Store *store) {
    Query *query = sql_query(
        store,
        "SELECT id FROM main.tournaments JOIN changed ON tournament = id "
        "WHERE finished_ms NOT NULL AND NOT casual AND kind NOT IN ('gate', 'ladder', 'league')",
        NULL);
    while (sql_row(store, query))
        schedules_review(store, sql_int64(query, 0));
}

static void take_tournaments(Store *store, Merger *merger, Error *error) {
    Query *query = sql_query(store,
                             "SELECT id FROM main.tournaments WHERE NOT casual AND id IN (SELECT "
                             "ours FROM tournament_ids)",
                             NULL);
    while (sql_row(store, query)) {
        int64_t id = sql_int64(query, 0);
        bool is_known = false;
        FOR_EACH (const int64_t, known, &merger->tournaments)
            is_known = is_known || *known == id;
        if (!is_known && !error->kind && store_lock_tournament(store, id, error))
            LIST_PUSH(&merger->tournaments, id);
    }
}

bool merge_file(Store *store, const char *path, Merger *merger, Error *error) {
    if (!store_attach_for_reading(store, path, "source", error))
        return false;
    int merged_before = merger->tournaments.count;
    sql_begin_writing(store);
    compare_ladders(store, path, error);
    add_tournaments(store, path, merger);
    check_for_forks(store, path, error);
    take_tournaments(store, merger, error);
    long long added = 0, offered = 0;
    if (!error->kind) {
        sql_script(store, (const char *)COPY_ROWS);
        FOR_EACH (const int64_t, id, &merger->tournaments)
            tournaments_apply_rulings(store, *id);
        check_joined(store, path, error);
        reopen_events(store);
        added = sql_integer(store, "SELECT count(*) FROM game_ids", NULL);
        offered = sql_integer(store, "SELECT count(*) FROM source.games", NULL);
    }
    if (!sql_end(store, error)) {
        merger->tournaments.count = merged_before;
        return false;
    }
    merger->games_added += added;
    merger->games_known += offered - added;
    /* Changing where temporary tables are kept drops them all. */
    sql_script(store, "DETACH source; PRAGMA temp_store = MEMORY; PRAGMA temp_store = DEFAULT");
    return sql_check(store, error);
}

/* Gives a gate that has no verdict the one that its games lead to, if any. */
static void judge_gate(Store *store, int64_t id, Error *error) {
    if (sql_integer(store, "SELECT verdict NOT NULL FROM gates WHERE tournament = ?",
                    WITH(INTEGER(id))))
        return;
    Tournament tournament = {0};
    GateRules rules = {0};
    if (tournaments_load(store, id, &tournament, error))
        gates_load_rules(store, id, &rules, error);
    if (!error->kind) {
        tournament_generate_openings(&tournament);
        Gate gate = gate_begin(&tournament, rules);
        if (gates_load_games(store, &gate, error))
            gates_save(store, &gate, error);
        gate_free(&gate);
    }
    tournament_free(&tournament);
}

bool merge_settle(Store *store, int64_t tournament, int *due, Error *error) {
    Schedule *schedule = NULL;
    if (sql_integer(store, "SELECT count(*) FROM gates WHERE tournament = ?",
                    WITH(INTEGER(tournament))))
        judge_gate(store, tournament, error);
    else if (!sql_integer(store,
                          "SELECT kind IN ('ladder', 'league') FROM tournaments WHERE id = ?",
                          WITH(INTEGER(tournament))))
        schedule = schedules_plan(store, tournament, error);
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
