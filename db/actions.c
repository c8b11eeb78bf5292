/*
 * A ruling is one transaction. It logs a row in `actions` for each change, makes the change, and
 * has db/schedules.c work out whether the tournament has more to play. While it holds the write
 * lock it reads only the games that the change concerns. The ratings are fitted again after the
 * commit.
 */
#include "db/actions.h"

#include "db/ladders.h"
#include "db/leaderboard.h"
#include "db/schedules.h"
#include "db/sql.h"
#include "db/tournaments.h"
#include "referee/causes.h"
#include "referee/formats/bracket.h"

#include <assert.h>

enum { PAIRINGS_NAMED = 10 /* in the log of a void */ };

bool actions_begin(Actions *actions, Store *store, int64_t tournament, const char *note,
                   Error *error) {
    *actions = (Actions){.store = store, .note = note};
    sql_begin_writing(store);
    tournaments_read(store, tournament, &actions->tournament);
    if (store->failure.kind)
        return sql_end(store, error);
    if (actions->tournament.shard) {
        error_set(error, ERROR_INPUT,
                  "this is only a shard of %s. Merge the shards, and change the whole",
                  actions->tournament.name);
        return sql_end(store, error);
    }
    if (actions->tournament.purpose != PURPOSE_EVENT) {
        error_set(error, ERROR_INPUT, "%s was made by kings %s, and cannot be changed",
                  actions->tournament.name, actions->tournament.kind);
        return sql_end(store, error);
    }
    return true;
}

int64_t actions_log(Actions *actions, const char *action, int number, char *sentence) {
    sql_run(actions->store,
            "INSERT INTO actions (tournament, entrant, at_ms, by_organizer, action, detail, note, "
            "by_team, uid, old_address, old_name, undoes) VALUES (?1, ?2, ?, 1, ?, ?, ?, ?, "
            "hex(randomblob(16)), "
            "(SELECT address FROM entrants WHERE (tournament, number) = (?1, ?2)), "
            "(SELECT name FROM entrants WHERE (tournament, number) = (?1, ?2)), "
            "(SELECT uid FROM actions WHERE id = ?))",
            WITH(INTEGER(actions->tournament.id), INTEGER_IF(number != NOBODY, number),
                 INTEGER(clock_calendar() / 1000), STRING(action), STRING(sentence),
                 STRING(actions->note), INTEGER(actions->by_team), INTEGER(actions->undoes)));
    LIST_PUSH(&actions->done, sentence);
    actions->logged = sqlite3_last_insert_rowid(actions->store->db);
    return actions->logged;
}

static const Entrant *entrant_of(const Actions *actions, int number) {
    assert(number >= 0 && number < actions->tournament.entrants.count);
    return &actions->tournament.entrants.items[number];
}

int actions_rounds_drawn(const Actions *actions) {
    return (int)sql_integer(
        actions->store,
        "SELECT coalesce(max(round), 0) FROM matches WHERE tournament = ? AND voided_by IS NULL",
        WITH(INTEGER(actions->tournament.id)));
}

bool actions_start_round(Actions *actions, int round, Error *error) {
    const Tournament *tournament = &actions->tournament;
    int held = schedules_start_round(actions->store, tournament->id, round);
    if (!sql_check(actions->store, error))
        return false;
    if (!held)
        return REFUSE_FOR(error, CAUSE_CONFLICT, "no round of %s is waiting to start",
                          tournament->name);
    if (held != round)
        return REFUSE_FOR(error, CAUSE_CONFLICT, "%s is held before round %d, not round %d",
                          tournament->name, held, round);
    char *name = bracket_round_name(tournament, round);
    actions->affects_results = true;
    actions_log(actions, "start-round", NOBODY, string_format("play goes on with %s", name));
    free(name);
    return true;
}

void actions_add(Actions *actions, const Entrant *entrant) {
    Store *store = actions->store;
    int64_t id = actions->tournament.id;
    int number = tournament_find(&actions->tournament, entrant->name);
    bool is_back = number != NOBODY;
    actions->affects_results = true;
    if (!is_back)
        number = (int)sql_integer(store, "SELECT count(*) FROM entrants WHERE tournament = ?",
                                  WITH(INTEGER(id)));
    actions_log(actions, "add", number,
                string_format("%s entered %s, at %s", entrant->name, is_back ? "again" : "late",
                              entrant->address));
    if (is_back)
        sql_run(
            store,
            "UPDATE entrants SET withdrawn = 0, server = NULL, address = ?, version = ? "
            "WHERE tournament = ? AND number = ?",
            WITH(STRING(entrant->address), STRING(entrant->version), INTEGER(id), INTEGER(number)));
    else
        tournaments_insert_entrant(store, id, number, entrant);
}

void actions_withdraw(Actions *actions, int number) {
    actions->affects_results = true;
    actions_log(actions, "withdraw", number,
                string_format("%s withdrew", entrant_of(actions, number)->name));
    sql_run(actions->store, "UPDATE entrants SET withdrawn = 1 WHERE tournament = ? AND number = ?",
            WITH(INTEGER(actions->tournament.id), INTEGER(number)));
}

void actions_set_address(Actions *actions, int number, const char *address, const char *version) {
    const Entrant *entrant = entrant_of(actions, number);
    actions->affects_results |=
        !*entrant->address; /* a student who had none now has games to play */
    actions_log(actions, "set-url", number,
                *entrant->address ? string_format("%s moved from %s to %s", entrant->name,
                                                  entrant->address, address)
                                  : string_format("%s is now at %s", entrant->name, address));
    if (version)
        LIST_PUSH(&actions->done, string_format("its next games are those of version %s", version));
    else if (entrant->version)
        LIST_PUSH(&actions->done,
                  string_format("its next games no longer bear the version %s", entrant->version));
    sql_run(
        actions->store,
        "UPDATE entrants SET address = ?, server = NULL, version = ? WHERE tournament = ? AND "
        "number = ?",
        WITH(STRING(address), STRING(version), INTEGER(actions->tournament.id), INTEGER(number)));
}

void actions_find_losses(Actions *actions, int number, Reason reason, GameIds *games) {
    Store *store = actions->store;
    GameFilter filter = {.tournament = actions->tournament.id,
                         .bot.entrant = entrant_of(actions, number)->name,
                         .result = BOT_LOST,
                         .reason = reason_name(reason)};
    filter.bot.bot =
        sql_integer(store, "SELECT bot FROM entrants WHERE tournament = ? AND number = ?",
                    WITH(INTEGER(filter.tournament), INTEGER(number)));
    Error failure = {0};
    history_find_games(store, &filter, games, NULL, &failure);
    store->failure = failure; /* for actions_end() to report */
}

/* Voids the later extra pairs of each voided game's tie, and each tie on its way to the final
 * and to third place. */
static void void_later_ties(Actions *actions, int64_t action) {
    sql_run(actions->store,
            "UPDATE matches SET voided_by = ?2 WHERE id IN (SELECT later.id FROM _drawn_games d "
            "JOIN matches cause ON cause.id = d.match "
            "JOIN matches later ON later.tournament = ?1 AND later.voided_by IS NULL AND "
            "later.round >= cause.round "
            "AND (later.slot = cause.slot >> (later.round - cause.round) "
            "OR later.round = ?3 AND cause.round < ?3) "
            "AND (later.round > cause.round OR later.first_pair > cause.first_pair) "
            "WHERE d.tournament = ?1 AND d.voided_by = ?2 AND cause.voided_by IS NULL)",
            WITH(INTEGER(actions->tournament.id), INTEGER(action),
                 INTEGER(bracket_rounds(actions->tournament.entrants.count))));
}

int actions_void_games_of_ties(Actions *actions, int64_t action) {
    Store *store = actions->store;
    sql_run(
        store,
        "UPDATE games SET voided_by = ?2 WHERE id IN (SELECT g.id FROM matches m "
        "CROSS JOIN games g INDEXED BY games_by_fixture ON (g.tournament, stage) = (?1, m.round) "
        "AND g.first IN (m.first, m.second) AND g.second IN (m.first, m.second) "
        "AND pair BETWEEN first_pair AND first_pair + m.games / 2 - 1 "
        "WHERE m.tournament = ?1 AND m.voided_by = ?2 AND g.voided_by IS NULL)",
        WITH(INTEGER(actions->tournament.id), INTEGER(action)));
    return sqlite3_changes(store->db);
}

/* Such as "game 7 was voided: Owls against Foxes". The pairings with the most games come first. */
static char *describe_void(const Actions *actions, const GameIds *games) {
    Text ids = {0}, sentence = {0};
    FOR_EACH (const int64_t, game, games)
        text_format(&ids, "%c%lld", ids.length ? ',' : '[', (long long)*game);
    text_add(&ids, "]");
    if (games->count == 1)
        text_format(&sentence, "game %lld was voided", (long long)games->items[0]);
    else
        text_format(&sentence, "%d games were voided", games->count);
    Query *query = sql_query(
        actions->store,
        "SELECT a.name, b.name, games FROM (SELECT first, second, count(*) AS games, "
        "min(g.id) AS earliest FROM json_each(?2) CROSS JOIN games g ON g.id = value "
        "GROUP BY min(first, second), max(first, second)) "
        "JOIN entrants a ON (a.tournament, a.number) = (?1, first) "
        "JOIN entrants b ON (b.tournament, b.number) = (?1, second) ORDER BY games DESC, earliest",
        WITH(INTEGER(actions->tournament.id), STRING(ids.bytes)));
    int pairings = 0;
    while (sql_row(actions->store, query)) {
        if (++pairings > PAIRINGS_NAMED)
            continue;
        text_format(&sentence, "%s%s against %s", pairings == 1 ? ": " : ", ", sql_string(query, 0),
                    sql_string(query, 1));
        if (games->count > 1)
            text_format(&sentence, " (%d)", sql_int(query, 2));
    }
    int unnamed = pairings - PAIRINGS_NAMED;
    if (unnamed > 0)
        text_format(&sentence, ", and %d more pairing%s", unnamed, plural(unnamed));
    text_free(&ids);
    return text_take(&sentence);
}

bool actions_void(Actions *actions, const GameIds *games, Error *error) {
    Store *store = actions->store;
    int64_t id = actions->tournament.id;
    actions->affects_results = true;
    int64_t action = actions_log(actions, "void", NOBODY, describe_void(actions, games));
    FOR_EACH (const int64_t, game, games) {
        sql_run(
            store,
            "UPDATE games SET voided_by = ? WHERE id = ? AND tournament = ? AND voided_by IS NULL",
            WITH(INTEGER(action), INTEGER(*game), INTEGER(id)));
        if (sqlite3_changes(store->db) > 0)
            continue;
        if (sql_integer(store, "SELECT tournament FROM games WHERE id = ?", WITH(INTEGER(*game))) ==
            id)
            return REFUSE(error, "game %lld is void already", (long long)*game);
        return REFUSE(error, "game %lld is not a game of %s", (long long)*game,
                      actions->tournament.name);
    }
    if (tournament_is_hosted(&actions->tournament)) {
        ladders_review(store, &actions->tournament, action);
        tournaments_apply_rulings(store, id); /* the points that were lost to a disqualified team */
    }
    if (!tournament_has_bracket(&actions->tournament))
        return true;
    void_later_ties(actions, action);
    int more = actions_void_games_of_ties(actions, action);
    if (more > 0)
        LIST_PUSH(&actions->done, string_format("so %s %d later game%s drawn from the result",
                                                more == 1 ? "was" : "were", more, plural(more)));
    return true;
}

bool actions_end(Actions *actions, Error *error) {
    Store *store = actions->store;
    int64_t id = actions->tournament.id;
    bool is_hosted = tournament_is_hosted(&actions->tournament);
    if (is_hosted)
        ladders_review(store, &actions->tournament, 0);
    else if (!error->kind && actions->affects_results)
        schedules_review(store, id);
    /* A league's ranks need a fit, which must not hold the write lock. */
    if (tournament_is_league(&actions->tournament))
        actions->affects_results = true;
    else if (!error->kind && actions->affects_points)
        leaderboard_rerank(store, id);
    if (!sql_end(store, error))
        return false;
    if (!actions->affects_results)
        return true;
    /* A ladder's points are right as of the commit. Its host fits the ratings when it has time. */
    if (is_hosted && (actions->is_in_host || store_tournament_is_running(store, id)))
        return true;
    return leaderboard_refresh(store, id, error);
}

void actions_free(Actions *actions) {
    tournament_free(&actions->tournament);
    strings_free(&actions->done);
}

bool actions_since(Store *store, int64_t tournament, int64_t *last, Strings *sentences,
                   Error *error) {
    Query *query = sql_query(
        store,
        "SELECT id, detail, tournament = ? AND by_organizer FROM actions WHERE id > ? ORDER BY id",
        WITH(INTEGER(tournament), INTEGER(*last)));
    while (sql_row(store, query)) {
        *last = sql_int64(query, 0);
        if (sql_int(query, 2))
            LIST_PUSH(sentences, string_copy(sql_string(query, 1)));
    }
    return sql_check(store, error);
}
