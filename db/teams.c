#include "db/teams.h"

#include "db/schedules.h"
#include "db/sql.h"
#include "db/tournaments.h"
#include "referee/arena/address.h"
#include "referee/causes.h"
#include "referee/formats/ladder.h"

static const char *const AVAILABILITIES[] = {
    [AVAILABLE_NO] = "no", [AVAILABLE_ONCE] = "once", [AVAILABLE_ALWAYS] = "always"};

#define HASH(hash)                                                                                 \
    { SQL_BLOB, .bytes = (const char *)(hash).bytes, .length = sizeof(hash).bytes }

bool availability_parse(const char *word, Availability *available) {
    for (Availability each = AVAILABLE_NO; each <= AVAILABLE_ALWAYS; each++) {
        if (string_equals(word, AVAILABILITIES[each])) {
            *available = each;
            return true;
        }
    }
    return false;
}

bool teams_find_by_token(Store *store, int64_t event, const char *token, int *team, Error *error) {
    TokenHash hash = token_hash(token);
    *team = (int)sql_integer(store,
                             "SELECT number + 1 FROM entrants INDEXED BY entrants_by_token WHERE "
                             "token_hash = ? AND tournament = ?",
                             WITH(HASH(hash), INTEGER(event))) -
            1;
    return sql_check(store, error);
}

char *teams_find_relay(Store *store, int64_t event, int team, const char *address, Error *error) {
    char *key = NULL;
    Query *query = sql_query(
        store,
        "SELECT withdrawn, address, server FROM entrants WHERE tournament = ? AND number = ?",
        WITH(INTEGER(event), INTEGER(team)));
    bool is_withdrawn = false;
    while (sql_row(store, query)) {
        is_withdrawn = sql_int(query, 0);
        if (!is_withdrawn && address_is_relayed(address) &&
            string_equals(address, sql_string(query, 1)))
            key = string_copy(sql_string(query, 2));
    }
    if (!key && sql_check(store, error))
        error_because(error, ERROR_INPUT, CAUSE_CONFLICT, "your team %s",
                      is_withdrawn ? "has been withdrawn" : "now has another address");
    return key;
}

char *teams_set_join_code(Store *store, int64_t event, const char *code, Error *error) {
    Token fresh = token_new_code();
    char *stored = NULL;
    sql_begin_writing(store);
    Query *query = sql_query(store,
                             "UPDATE tournaments SET join_code = coalesce(?, join_code, ?) WHERE "
                             "id = ? RETURNING join_code",
                             WITH(STRING(code), STRING(fresh.text), INTEGER(event)));
    while (sql_row(store, query))
        stored = string_copy(sql_string(query, 0));
    if (sql_end(store, error))
        return stored;
    free(stored);
    return NULL;
}

int64_t teams_event_of(Store *store, int64_t tournament) {
    int64_t event = sql_integer(store,
                                "SELECT t.id FROM tournaments f JOIN tournaments t "
                                "ON t.final_name = f.name WHERE f.id = ?",
                                WITH(INTEGER(tournament)));
    return event ? event : tournament;
}

int64_t teams_final_of(Store *store, int64_t tournament) {
    int64_t final = sql_integer(store,
                                "SELECT f.id FROM tournaments t JOIN tournaments f "
                                "ON f.name = t.final_name WHERE t.id = ?",
                                WITH(INTEGER(tournament)));
    return final ? final : tournament;
}

static const char *name_of(const Actions *actions, int team) {
    return actions->tournament.entrants.items[team].name;
}

bool teams_are_taken_in(const Actions *actions) {
    return sql_integer(actions->store, "SELECT takes_teams FROM tournaments WHERE id = ?",
                       WITH(INTEGER(actions->tournament.id)));
}

bool teams_ladder_is_closed(const Actions *actions) {
    return sql_integer(actions->store, "SELECT finalists FROM tournaments WHERE id = ?",
                       WITH(INTEGER(actions->tournament.id)));
}

static void give_token(Actions *actions, int team) {
    actions->token = token_new();
    TokenHash hash = token_hash(actions->token.text);
    sql_run(actions->store,
            "UPDATE entrants SET token_hash = ? WHERE tournament = ? AND number = ?",
            WITH(HASH(hash), INTEGER(actions->tournament.id), INTEGER(team)));
}

void teams_join(Actions *actions, const char *name) {
    int team = actions->tournament.entrants.count;
    actions_log(actions, "join", team, string_format("%s joined", name));
    tournaments_insert_entrant(actions->store, actions->tournament.id, team,
                               &(Entrant){.name = (char *)name, .address = ""});
    teams_set_availability(actions, team,
                           tournament_is_league(&actions->tournament) ? AVAILABLE_ALWAYS
                                                                      : AVAILABLE_NO);
    give_token(actions, team);
}

/* The team's entry in the event's final, as an Actions that only serves to log in. False if it has
 * none. */
static bool find_in_final(const Actions *actions, int team, Actions *final, int *number) {
    Query *query = sql_query(
        actions->store,
        "SELECT f.id, number FROM tournaments t JOIN tournaments f ON f.name = t.final_name JOIN "
        "entrants e ON e.tournament = f.id WHERE t.id = ? AND e.name = ?",
        WITH(INTEGER(actions->tournament.id), STRING(name_of(actions, team))));
    if (!sql_row(actions->store, query))
        return false;
    *final = (Actions){
        actions->store, {.id = sql_int64(query, 0)}, actions->note, .by_team = actions->by_team};
    *number = sql_int(query, 1);
    sql_done(query);
    return true;
}

bool teams_play_in_knockout(const Actions *actions, int team) {
    Actions final;
    int number;
    return find_in_final(actions, team, &final, &number) &&
           sql_integer(actions->store,
                       "SELECT NOT benchmarks AND NOT disqualified FROM tournaments JOIN entrants "
                       "ON tournament = id WHERE id = ? AND number = ?",
                       WITH(INTEGER(final.tournament.id), INTEGER(number)));
}

/* Logs the change in the event and in any final, so that the referees of both see it, and runs
 * `sql` on the team's row in each. That takes the tournament and the number, and then the two
 * values. */
static void change_entrant(Actions *actions, int team, const char *action, char *sentence,
                           const char *sql, const char *value, const char *other) {
    Actions final;
    int number;
    if (find_in_final(actions, team, &final, &number)) {
        actions_log(&final, action, number, string_copy(sentence));
        sql_run(actions->store, sql,
                WITH(INTEGER(final.tournament.id), INTEGER(number), STRING(value), STRING(other)));
        if (!*actions->tournament.entrants.items[team].address)
            schedules_review(actions->store, final.tournament.id); /* it may now be graded */
        strings_free(&final.done);
    }
    actions_log(actions, action, team, sentence);
    sql_run(actions->store, sql,
            WITH(INTEGER(actions->tournament.id), INTEGER(team), STRING(value), STRING(other)));
}

void teams_set_address(Actions *actions, int team, const char *address, const char *server) {
    change_entrant(
        actions, team, "set-url", string_format("%s is now at %s", name_of(actions, team), address),
        "UPDATE entrants SET address = ?3, server = ?4 WHERE tournament = ?1 AND number = ?2",
        address, server);
}

/* A key is no secret. It is random so that no two events on one machine claim the same. */
static char *new_relay_key(void) {
    return string_format(RELAY_PREFIX "%s", token_new().text);
}

void teams_set_relay(Actions *actions, int team, const char *url) {
    const Entrant *own = &actions->tournament.entrants.items[team];
    char *address = string_format(RELAY_PREFIX "%s", url);
    char *key = address_is_relayed(own->address) ? string_copy(own->server) : new_relay_key();
    if (!string_equals(own->address, address))
        teams_set_address(actions, team, address, key);
    free(key);
    free(address);
}

void teams_set_version(Actions *actions, int team, const char *version) {
    change_entrant(
        actions, team, "set-version",
        string_format("%s now has %s%s", name_of(actions, team),
                      *version ? "version " : "no version", version),
        "UPDATE entrants SET version = nullif(?3, ?4) WHERE tournament = ?1 AND number = ?2",
        version, "");
}

void teams_set_availability(Actions *actions, int team, Availability available) {
    sql_run(
        actions->store, "UPDATE entrants SET available = ? WHERE tournament = ? AND number = ?",
        WITH(STRING(AVAILABILITIES[available]), INTEGER(actions->tournament.id), INTEGER(team)));
}

/* A relay that dialled in with the old token is cut off, since its tunnel's key changes. */
void teams_give_new_token(Actions *actions, int team) {
    const char *address = actions->tournament.entrants.items[team].address;
    char *key = address_is_relayed(address) ? new_relay_key() : NULL;
    change_entrant(
        actions, team, "new-link",
        string_format("%s has a new link, and its old one no longer works", name_of(actions, team)),
        "UPDATE entrants SET server = coalesce(?3, server) WHERE tournament = ?1 AND "
        "number = ?2 AND address = ?4",
        key, address);
    free(key);
    give_token(actions, team);
}

void teams_rename(Actions *actions, int team, const char *name) {
    Store *store = actions->store;
    tournaments_enter_bot(store,
                          &(Entrant){.name = (char *)name,
                                     .address = actions->tournament.entrants.items[team].address});
    /* All history goes by this spelling. */
    sql_run(store, "UPDATE bots SET name = ?1 WHERE key = fold(?1)", WITH(STRING(name)));
    sql_run(store,
            "UPDATE entrants SET name = ?1, bot = (SELECT id FROM bots WHERE key = fold(?1)) WHERE "
            "(tournament, number) IN "
            "(SELECT tournament, seat FROM trials WHERE event = ?2 AND team = ?3)",
            WITH(STRING(name), INTEGER(actions->tournament.id), INTEGER(team)));
    change_entrant(actions, team, "rename",
                   string_format("%s is now called %s", name_of(actions, team), name),
                   "UPDATE entrants SET name = ?3, bot = (SELECT id FROM bots WHERE key = "
                   "fold(?4)) WHERE tournament = ?1 AND number = ?2",
                   name, name);
    sql_run(store,
            "DELETE FROM bots WHERE key = fold(?) AND unnamed IS NULL "
            "AND NOT EXISTS (SELECT 1 FROM entrants WHERE bot = bots.id)",
            WITH(STRING(name_of(actions, team))));
}

void teams_set_registration(Actions *actions, bool is_open) {
    actions_log(actions, is_open ? "open" : "close", NOBODY,
                string_format("registration is %s", is_open ? "open" : "closed"));
    sql_run(actions->store, "UPDATE tournaments SET takes_teams = ? WHERE id = ?",
            WITH(INTEGER(is_open), INTEGER(actions->tournament.id)));
}

void teams_set_pause(Actions *actions, bool is_paused) {
    actions_log(actions, is_paused ? "pause" : "resume", NOBODY,
                string_copy(is_paused ? "play is paused" : "play goes on"));
    sql_run(actions->store, "UPDATE tournaments SET is_paused = ? WHERE id = ?",
            WITH(INTEGER(is_paused), INTEGER(actions->tournament.id)));
}

int teams_count_fit_for_final(const Actions *actions) {
    return (int)sql_integer(
        actions->store,
        "SELECT count(*) FROM entrants WHERE tournament = ? AND NOT withdrawn "
        "AND address <> '' AND coalesce(points >= ?, 1)",
        WITH(INTEGER(actions->tournament.id),
             REAL_IF(!tournament_is_league(&actions->tournament), LADDER_FEWEST_POINTS)));
}

void teams_set_freeze(Actions *actions, bool is_frozen) {
    actions_log(actions, is_frozen ? "freeze" : "unfreeze", NOBODY,
                string_format("the versions are %sfrozen", is_frozen ? "" : "no longer "));
    sql_run(actions->store,
            "UPDATE tournaments SET frozen_ms = iif(?, coalesce(frozen_ms, ?), NULL) WHERE id = ?",
            WITH(INTEGER(is_frozen), INTEGER(clock_calendar() / 1000),
                 INTEGER(actions->tournament.id)));
}

/* Closes it, and returns the name that it gives to the tournament that follows. Caller frees. */
static char *close_ladder(Actions *actions, const char *suffix, int finalists) {
    Store *store = actions->store;
    char *name = string_format("%s-%s", actions->tournament.name, suffix);
    for (int number = 2;
         sql_integer(store, "SELECT count(*) FROM tournaments WHERE name = ?", WITH(STRING(name)));
         number++) {
        free(name);
        name = string_format("%s-%s-%d", actions->tournament.name, suffix, number);
    }
    sql_run(store,
            "UPDATE tournaments SET takes_teams = 0, finalists = ?, final_name = ? WHERE id = ?",
            WITH(INTEGER(finalists), STRING(name), INTEGER(actions->tournament.id)));
    return name;
}

void teams_close_ladder(Actions *actions, int finalists, bool third_place, bool holds_rounds) {
    char *name = close_ladder(actions, "final", finalists);
    actions_log(actions, "final", NOBODY,
                string_format("the %s is closed, and its top %d go on to %s",
                              actions->tournament.kind, finalists, name));
    sql_run(actions->store, "UPDATE tournaments SET third_place = ?, holds_rounds = ? WHERE id = ?",
            WITH(INTEGER(third_place), INTEGER(holds_rounds), INTEGER(actions->tournament.id)));
    free(name);
}

void teams_close_for_grading(Actions *actions, const Strings *benchmarks, int pairs) {
    char *name = close_ladder(actions, "grades", actions->tournament.entrants.count);
    Text listed = {0}, lines = {0};
    FOR_EACH (char *, benchmark, benchmarks) {
        text_format(&listed, "%s%s", listed.length ? ", " : "", *benchmark);
        text_format(&lines, "%s%s", lines.length ? "\n" : "", *benchmark);
    }
    actions_log(actions, "grade", NOBODY,
                string_format("the %s is closed, and in %s every team plays %s",
                              actions->tournament.kind, name, text_string(&listed)));
    sql_run(actions->store,
            "UPDATE tournaments SET final_benchmarks = ?, final_pairs = ? WHERE id = ?",
            WITH(STRING(lines.bytes), INTEGER(pairs), INTEGER(actions->tournament.id)));
    text_free(&listed);
    text_free(&lines);
    free(name);
}

bool teams_version_has_played(const Actions *actions, int team) {
    return sql_integer(actions->store,
                       "SELECT EXISTS (SELECT 1 FROM seat_totals WHERE tournament = ? AND entrant "
                       "= ? AND version = ?)",
                       WITH(INTEGER(actions->tournament.id), INTEGER(team),
                            STRING(actions->tournament.entrants.items[team].version)));
}

bool teams_add_trial(Store *store, int64_t trial, int64_t event, int team, int seat, Error *error) {
    sql_begin_writing(store);
    sql_run(store, "INSERT INTO trials (tournament, event, team, seat) VALUES (?, ?, ?, ?)",
            WITH(INTEGER(trial), INTEGER(event), INTEGER(team), INTEGER(seat)));
    return sql_end(store, error);
}

bool teams_end_trial(Store *store, int64_t trial, const char *report, const char *trouble,
                     Error *error) {
    sql_begin_writing(store);
    sql_run(store, "UPDATE trials SET report = ?, trouble = ? WHERE tournament = ?",
            WITH(STRING(report), STRING(trouble), INTEGER(trial)));
    return sql_end(store, error);
}
