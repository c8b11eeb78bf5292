/*
 * A tournament is one row of settings and a row for each entrant. Each entrant points to a row of
 * `bots`, which is found by its folded name, so a bot is the same bot in every tournament. What is
 * read back is checked, because the rest of the program indexes arrays by these numbers.
 */
#include "db/tournaments.h"

#include "base/text.h"
#include "db/gates.h"
#include "db/sql.h"
#include "referee/causes.h"
#include "referee/formats/kinds.h"
#include "referee/formats/shard.h"

#include <string.h>

/* A roster can have a bot's address where its name should be. That is as private as any address. */
static bool is_named_by_address(const Entrant *entrant, const char *name) {
    const char *found = strstr(entrant->address, name);
    return found && strchr(name, ':') && string_after(entrant->address, "http") &&
           (found == entrant->address || strchr("/@", found[-1]));
}

int64_t tournaments_enter_bot(Store *store, const Entrant *entrant) {
    const char *name = entrant->lineage ? entrant->lineage : entrant->name;
    return sql_integer(
        store,
        "INSERT INTO bots (key, name, unnamed) "
        "VALUES (fold(?1), ?1, iif(?2, (SELECT coalesce(max(unnamed), 0) + 1 FROM bots), NULL)) "
        "ON CONFLICT DO UPDATE SET unnamed = coalesce(unnamed, excluded.unnamed) RETURNING id",
        WITH(STRING(name), INTEGER(entrant->is_unnamed || is_named_by_address(entrant, name))));
}

void tournaments_insert_entrant(Store *store, int64_t tournament, int number,
                                const Entrant *entrant) {
    int64_t bot = tournaments_enter_bot(store, entrant);
    sql_run(store,
            "INSERT INTO entrants (tournament, number, bot, name, lineage, version, address, "
            "fixed_seed, server) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)",
            WITH(INTEGER(tournament), INTEGER(number), INTEGER(bot), STRING(entrant->name),
                 STRING(entrant->lineage), STRING(entrant->version), STRING(entrant->address),
                 INTEGER_IF(entrant->seed_is_fixed, entrant->fixed_seed), STRING(entrant->server)));
}

static int64_t id_of(Store *store, const char *name) {
    return sql_integer(store, "SELECT id FROM tournaments WHERE name = ?", WITH(STRING(name)));
}

/* "round-robin-3" for the third round-robin. */
static char *unused_name(Store *store, const char *kind) {
    for (int64_t number = sql_integer(store, "SELECT count(*) + 1 FROM tournaments WHERE kind = ?",
                                      WITH(STRING(kind)));
         ; number++) {
        char *name = string_format("%s-%lld", kind, (long long)number);
        if (!id_of(store, name))
            return name;
        free(name);
    }
}

static void write_terms(Store *store, const Tournament *t) {
    const LeagueTerms *terms = &t->terms;
    sql_run(store,
            "UPDATE tournaments SET most_games = ?, ends_ms = ?, deadline_ms = ?, rest_ms = ? "
            "WHERE id = ?",
            WITH(INTEGER_IF(terms->most_games, terms->most_games),
                 INTEGER_IF(terms->ends_at, terms->ends_at / 1000),
                 INTEGER_IF(terms->deadline_at, terms->deadline_at / 1000), INTEGER(terms->rest_ms),
                 INTEGER(t->id)));
}

static void insert_tournament(Store *store, Tournament *t) {
    char *seed = string_format("%llu", (unsigned long long)t->seed), *sizes = sizes_text(t->sizes);
    char *uid = t->shards ? shard_uid(t) : NULL;
    Text lines = {0};
    if (!tournament_generates_openings(t))
        openings_write(&t->openings, &lines);
    sql_run(store,
            "INSERT INTO tournaments (name, kind, casual, seed, pairs, rounds, timeout_ms, "
            "grace_ms, concurrency, instances, sizes, openings, opening_lines, directory, "
            "planned_games, created_ms, outage_wait_ms, shard, shards, ca_file, allowed_networks, "
            "benchmarks, keeps_going, third_place, holds_rounds, margin_ms, uid) "
            "VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, "
            "?, ?, coalesce(?, lower(hex(randomblob(16)))))",
            WITH(STRING(t->name), STRING(t->kind), INTEGER(tournament_is_casual(t)), STRING(seed),
                 INTEGER(t->pairs), INTEGER(t->rounds), INTEGER(t->timeout_ms),
                 INTEGER(t->grace_ms), INTEGER(t->concurrency), INTEGER(t->instances),
                 STRING(sizes), STRING(t->opening_source), STRING(lines.bytes),
                 STRING(t->directory), INTEGER(tournament_count_games(t)),
                 INTEGER(clock_calendar() / 1000), INTEGER(t->outage_wait_ms), INTEGER(t->shard),
                 INTEGER(t->shards), STRING(t->ca_file), STRING(t->allowed_networks),
                 INTEGER(t->benchmarks), INTEGER(t->keeps_going), INTEGER(t->third_place),
                 INTEGER(t->holds_rounds), INTEGER(t->margin_ms), STRING(uid)));
    t->id = sqlite3_last_insert_rowid(store->db);
    text_free(&lines);
    free(uid);
    free(sizes);
    free(seed);
}

bool tournaments_create(Store *store, Tournament *tournament, const GateRules *rules,
                        Error *error) {
    sql_begin_writing(store);
    if (!tournament->name)
        tournament->name = unused_name(store, tournament->kind);
    if (id_of(store, tournament->name)) {
        error_because(error, ERROR_INPUT, CAUSE_NAME_TAKEN,
                      "%s already has a tournament called \"%s\"", store->path, tournament->name);
        return sql_end(store, error);
    }
    insert_tournament(store, tournament);
    write_terms(store, tournament);
    for (int number = 0; number < tournament->entrants.count; number++)
        tournaments_insert_entrant(store, tournament->id, number,
                                   &tournament->entrants.items[number]);
    if (rules)
        gates_write_rules(store, tournament->id, rules);
    /* Locked before anyone else can see it. */
    store_lock_tournament(store, tournament->id, error);
    return sql_end(store, error);
}

bool tournaments_discard_if_empty(Store *store, int64_t id) {
    Error kept = {0};
    sql_begin_writing(store);
    bool empty = !sql_integer(store,
                              "SELECT EXISTS (SELECT 1 FROM games WHERE tournament = ?1) OR EXISTS "
                              "(SELECT 1 FROM actions WHERE tournament = ?1 AND action <> 'hold')",
                              WITH(INTEGER(id)));
    if (empty) {
        sql_run(store, "DELETE FROM actions WHERE tournament = ?", WITH(INTEGER(id)));
        sql_run(store, "DELETE FROM gates WHERE tournament = ?", WITH(INTEGER(id)));
        sql_run(store, "DELETE FROM matches WHERE tournament = ?", WITH(INTEGER(id)));
        sql_run(store, "DELETE FROM versions WHERE tournament = ?", WITH(INTEGER(id)));
        sql_run(store, "DELETE FROM entrants WHERE tournament = ?", WITH(INTEGER(id)));
        sql_run(store, "DELETE FROM bots WHERE id NOT IN (SELECT bot FROM entrants)", NULL);
        sql_run(store, "DELETE FROM tournaments WHERE id = ?", WITH(INTEGER(id)));
    }
    bool discarded = sql_end(store, &kept) && empty;
    error_clear(&kept);
    return discarded;
}

bool tournaments_find_if_any(Store *store, const char *name, int64_t *id, Error *error) {
    *id = id_of(store, name);
    return sql_check(store, error);
}

bool tournaments_find_latest(Store *store, int64_t *id, Error *error) {
    *id =
        sql_integer(store, "SELECT max(id) FROM tournaments WHERE NOT casual AND NOT hidden", NULL);
    return sql_check(store, error);
}

bool tournaments_find(Store *store, const char *name, int64_t *id, Error *error) {
    if (name)
        *id = id_of(store, name);
    else
        tournaments_find_latest(store, id, error);
    if (!*id && name)
        error_because(error, ERROR_INPUT, CAUSE_NO_SUCH_TOURNAMENT,
                      "%s has no tournament called \"%s\"", store->path, name);
    else if (!*id && sql_integer(store, "SELECT max(hidden) FROM main.tournaments", NULL))
        error_because(error, ERROR_INPUT, CAUSE_NO_SUCH_TOURNAMENT,
                      "every tournament in %s is hidden", store->path);
    else if (!*id)
        error_because(error, ERROR_INPUT, CAUSE_NO_TOURNAMENT_YET, "%s holds no tournament yet",
                      store->path);
    return sql_check(store, error);
}

bool tournaments_find_unfinished(Store *store, int64_t *id, Error *error) {
    Query *query = sql_query(store,
                             "SELECT id FROM tournaments WHERE NOT casual AND finished_ms IS NULL "
                             "AND join_code IS NULL AND NOT hidden ORDER BY id",
                             NULL);
    bool found_idle = false;
    for (*id = 0; sql_row(store, query);) {
        bool idle = !store_tournament_is_running(store, sql_int64(query, 0));
        if (idle || !found_idle)
            *id = sql_int64(query, 0);
        found_idle |= idle;
    }
    return sql_check(store, error);
}

bool tournaments_find_hosted(Store *store, const char *kind, int64_t *id, Error *error) {
    *id = sql_integer(store, "SELECT max(id) FROM tournaments WHERE kind = ? AND NOT hidden",
                      WITH(STRING(kind)));
    return sql_check(store, error);
}

bool tournaments_had_name(Store *store, int64_t id, const char *name) {
    return sql_integer(store,
                       "SELECT count(*) FROM actions WHERE tournament = ? AND action = 'rename' "
                       "AND fold(old_name) = fold(?)",
                       WITH(INTEGER(id), STRING(name)));
}

void tournaments_apply_rulings(Store *store, int64_t tournament) {
    /* One that is let back in stays out if it had withdrawn before. */
    sql_run(store,
            "UPDATE entrants AS e SET disqualified = r.disqualified, adjustment = r.adjustment, "
            "withdrawn = CASE WHEN r.disqualified THEN 1 WHEN NOT e.disqualified THEN withdrawn "
            "ELSE 'withdraw' IS (SELECT action FROM actions WHERE tournament = ?1 "
            "AND entrant = e.number AND action IN ('add', 'withdraw') ORDER BY id DESC) END "
            "FROM _ruled_entrants r WHERE e.tournament = ?1 AND r.tournament = ?1 "
            "AND r.number = e.number",
            WITH(INTEGER(tournament)));
    sql_run(store,
            "UPDATE tournaments AS t "
            "SET hidden = (SELECT hidden FROM _ruled_tournaments r WHERE r.id = t.id) "
            "WHERE id = ?1 OR name = (SELECT final_name FROM tournaments WHERE id = ?1)",
            WITH(INTEGER(tournament)));
}

static void read_entrants(Store *store, Tournament *tournament) {
    Query *query = sql_query(
        store,
        "SELECT name, lineage, version, address, withdrawn, fixed_seed, "
        "number, (SELECT unnamed FROM bots WHERE id = bot), server, disqualified, adjustment "
        "FROM entrants WHERE tournament = ? ORDER BY number",
        WITH(INTEGER(tournament->id)));
    while (sql_row(store, query)) {
        if (sql_int(query, 6) != tournament->entrants.count ||
            tournament->entrants.count > MAX_ENTRANTS)
            sql_fail_damaged(store, "an entrant is missing");
        LIST_PUSH(&tournament->entrants, (Entrant){
                                             .name = string_copy(sql_string(query, 0)),
                                             .lineage = string_copy(sql_string(query, 1)),
                                             .version = string_copy(sql_string(query, 2)),
                                             .address = string_copy(sql_string(query, 3)),
                                             .server = string_copy(sql_string(query, 8)),
                                             .withdrawn = sql_int(query, 4),
                                             .disqualified = sql_int(query, 9),
                                             .adjustment = sqlite3_column_double(query, 10),
                                             .is_unnamed = sql_int(query, 7),
                                             .seed_is_fixed = sql_string(query, 5) != NULL,
                                             .fixed_seed = (uint32_t)sql_int(query, 5),
                                         });
    }
}

static bool read_settings(Query *query, Tournament *t) {
    Error error = {0};
    t->name = string_copy(sql_string(query, 0));
    tournament_set_kind(t, sql_string(query, 1));
    t->pairs = sql_int(query, 3);
    t->rounds = sql_int(query, 4);
    t->timeout_ms = sql_int(query, 5);
    t->grace_ms = sql_int(query, 6);
    t->concurrency = sql_int(query, 7);
    t->instances = sql_int(query, 8);
    t->opening_source = string_copy(sql_string(query, 10));
    t->directory = string_copy(sql_string(query, 12));
    t->finished = sql_int(query, 13);
    t->outage_wait_ms = sql_int(query, 14);
    t->last_action = sql_int64(query, 15);
    t->shard = sql_int(query, 16);
    t->shards = sql_int(query, 17);
    t->ca_file = string_copy(sql_string(query, 18));
    t->allowed_networks = string_copy(sql_string(query, 19));
    t->benchmarks = sql_int(query, 20);
    t->keeps_going = sql_int(query, 21);
    t->third_place = sql_int(query, 22);
    t->hidden = sql_int(query, 23);
    t->holds_rounds = sql_int(query, 24);
    t->margin_ms = sql_int(query, 25);
    const char *lines = sql_string(query, 11);
    bool valid = t->format && t->pairs > 0 && t->instances > 0 && t->shard >= 0 &&
                 t->shard <= t->shards && number_parse_u64(sql_string(query, 2), &t->seed) &&
                 sizes_parse(sql_string(query, 9), &t->sizes, &error) &&
                 (tournament_generates_openings(t) ||
                  (lines && openings_parse(lines, ALL_SIZES, &t->openings, &error)));
    error_clear(&error);
    return valid;
}

static void read_terms(Store *store, Tournament *t) {
    Query *query = sql_query(store,
                             "SELECT most_games, ends_ms, deadline_ms, rest_ms, created_ms, "
                             "join_code NOT NULL FROM tournaments WHERE id = ?",
                             WITH(INTEGER(t->id)));
    while (sql_row(store, query)) {
        t->terms = (LeagueTerms){sql_int(query, 0), MILLISECONDS(sql_int64(query, 1)),
                                 MILLISECONDS(sql_int64(query, 2)), sql_int(query, 3)};
        t->created_at = MILLISECONDS(sql_int64(query, 4));
        t->has_join_code = sql_int(query, 5);
    }
}

void tournaments_read(Store *store, int64_t id, Tournament *tournament) {
    *tournament = (Tournament){.id = id};
    Query *query = sql_query(
        store,
        "SELECT name, kind, seed, pairs, rounds, timeout_ms, grace_ms, concurrency, instances, "
        "sizes, openings, opening_lines, directory, finished_ms IS NOT NULL, outage_wait_ms, "
        "(SELECT max(id) FROM actions), shard, shards, ca_file, allowed_networks, benchmarks, "
        "keeps_going, third_place, hidden, holds_rounds, margin_ms FROM tournaments WHERE id = ?",
        WITH(INTEGER(id)));
    bool valid = sql_row(store, query) && read_settings(query, tournament);
    sql_done(query);
    read_terms(store, tournament);
    read_entrants(store, tournament);
    if (tournament->benchmarks < 0 || tournament->benchmarks > tournament->entrants.count)
        valid = false;
    if (!valid || (tournament->entrants.count < 2 && !tournament_is_hosted(tournament)) ||
        tournament_count_games(tournament) > MAX_GAMES)
        sql_fail_damaged(store, "a tournament's settings cannot be read");
}

bool tournaments_load(Store *store, int64_t id, Tournament *tournament, Error *error) {
    sql_begin_reading(store);
    tournaments_read(store, id, tournament);
    return sql_end(store, error);
}

bool tournaments_save_running_order(Store *store, const Tournament *t, Error *error) {
    sql_begin_writing(store);
    sql_run(store,
            "UPDATE tournaments SET grace_ms = ?, outage_wait_ms = ?, concurrency = ?, instances = "
            "?, directory = ?, ca_file = ?, allowed_networks = ?, keeps_going = ?, "
            "holds_rounds = ? WHERE id = ?",
            WITH(INTEGER(t->grace_ms), INTEGER(t->outage_wait_ms), INTEGER(t->concurrency),
                 INTEGER(t->instances), STRING(t->directory), STRING(t->ca_file),
                 STRING(t->allowed_networks), INTEGER(t->keeps_going), INTEGER(t->holds_rounds),
                 INTEGER(t->id)));
    write_terms(store, t);
    return sql_end(store, error);
}
