/*
 * A version lasts while a team's address and label stay the same. Versions are numbered, and one
 * that is over never comes back, even under the same label: a team cannot pick which of its games
 * count. Each game holds the two numbers, and triggers sum the games into `version_totals`.
 *
 * The ratings are one fit to those totals. It is made apart from the games, so the pairings go by
 * the ratings that were stored last.
 */
#include "db/leagues.h"

#include "db/challenges.h"
#include "db/sql.h"

#include <math.h>

#define LATEST_OF_ENTRANT                                                                          \
    "(SELECT max(number) FROM versions WHERE (tournament, entrant) = (e.tournament, e.number))"
#define WITH_LATEST_VERSION                                                                        \
    "entrants e LEFT JOIN versions v ON (v.tournament, entrant, v.number) = (e.tournament, "       \
    "e.number, " LATEST_OF_ENTRANT ")"

static int64_t now_ms(void) {
    return clock_calendar() / 1000;
}

/* Versions. */

bool leagues_are_frozen(Store *store, int64_t league, Micros at) {
    return sql_integer(store,
                       "SELECT deadline_ms <= ?2 OR frozen_ms <= ?2 FROM tournaments WHERE id = ?1",
                       WITH(INTEGER(league), INTEGER(at / 1000)));
}

int *leagues_latest_versions(Store *store, const Tournament *league) {
    int *numbers = NEW_ARRAY(int, league->entrants.count);
    Query *query = sql_query(store,
                             "SELECT number, " LATEST_OF_ENTRANT
                             " FROM entrants e WHERE tournament = ? AND number BETWEEN 0 AND ?",
                             WITH(INTEGER(league->id), INTEGER(league->entrants.count - 1)));
    while (sql_row(store, query))
        numbers[sql_int(query, 0)] = sql_int(query, 1);
    return numbers;
}

static bool has_games(Store *store, int64_t league, int team, int number) {
    return sql_integer(store,
                       "SELECT EXISTS (SELECT 1 FROM version_totals WHERE (tournament, entrant, "
                       "version) = (?, ?, ?))",
                       WITH(INTEGER(league), INTEGER(team), INTEGER(number)));
}

/* Until the next fit, it has its predecessor's rating with a wider error. Returns its number. */
static int begin_version(Store *store, int64_t league, int team, int latest, bool replaces,
                         const char *label) {
    int number = LESSER(replaces ? latest : latest + 1, LEAGUE_MOST_VERSIONS);
    sql_run(store,
            "REPLACE INTO versions SELECT e.tournament, e.number, ?3, ?4, e.version, e.address, "
            "?5, v.elo, "
            "v.error + iif(v.number < ?3, ?6, 0), NULL FROM " WITH_LATEST_VERSION
            " WHERE (e.tournament, e.number) = (?1, ?2)",
            WITH(INTEGER(league), INTEGER(team), INTEGER(number), STRING(label), INTEGER(now_ms()),
                 INTEGER(2 * VERSION_SPREAD)));
    return number;
}

void leagues_follow_teams(Store *store, int64_t league) {
    /* One at a time, since each new version changes what the query reads. */
    for (;;) {
        Query *query = sql_query(
            store,
            "SELECT e.number, v.number, e.version, EXISTS (SELECT 1 FROM challenges INDEXED BY "
            "challenges_in_play "
            "WHERE tournament = ?1 AND state = 'playing' AND e.number IN (challenger, opponent)) "
            "FROM " WITH_LATEST_VERSION " WHERE e.tournament = ?1 AND e.address <> '' AND "
            "(e.address, e.version) IS NOT (v.address, given_label)",
            WITH(INTEGER(league)));
        if (!sql_row(store, query))
            return;
        int team = sql_int(query, 0), latest = sql_int(query, 1);
        char *label = string_copy(sql_string(query, 2));
        bool is_playing = sql_int(query, 3);
        sql_done(query);
        begin_version(store, league, team, latest,
                      latest && !is_playing && !has_games(store, league, team, latest), label);
        free(label);
    }
}

static void add_missed(Store *store, int64_t league, int team, double matches) {
    sql_run(store,
            "UPDATE entrants SET missed = max(0, min(missed + ?, ?)) WHERE tournament = ? AND "
            "number = ?",
            WITH(REAL(matches), INTEGER(LEAGUE_MOST_MISSED), INTEGER(league), INTEGER(team)));
}

/* The number of the version that the seat's bot turned out to be, or 0 if that came too late. */
static int identify(Store *store, int64_t league, const GameRecord *record, Seat seat,
                    Strings *news) {
    int team = record->fixture.players[seat], dealt = record->version_numbers[seat];
    const char *label = record->versions[seat];
    Query *query =
        sql_query(store,
                  "SELECT label IS NULL, printf('%s now has %s', name, coalesce('version ' || ?4, "
                  "'no version')) FROM " WITH_LATEST_VERSION
                  " WHERE (e.tournament, e.number, v.number) = (?1, ?2, ?3) AND label IS NOT ?4",
                  WITH(INTEGER(league), INTEGER(team), INTEGER(dealt), STRING(label)));
    if (!sql_row(store, query))
        return dealt;
    bool had_no_label = sql_int(query, 0);
    char *sentence = string_copy(sql_string(query, 1));
    sql_done(query);
    bool is_unplayed = had_no_label && !has_games(store, league, team, dealt);
    if (!is_unplayed && leagues_are_frozen(store, league, record->started_at)) {
        free(sentence);
        return 0;
    }
    LIST_PUSH(news, sentence);
    return begin_version(store, league, team, dealt, is_unplayed, label);
}

/* A team whose games have stopped counting must hear of it, and so must the organizer. */
static void note_lateness(Store *store, int64_t league, const GameRecord *record, Seat seat,
                          int dealt, Strings *news) {
    int team = record->fixture.players[seat];
    const char *label = record->version_numbers[seat] ? NULL
                        : record->versions[seat]      ? record->versions[seat]
                                                      : "";
    sql_run(
        store,
        "UPDATE versions SET late_label = ?4 WHERE (tournament, entrant, number) = (?1, ?2, ?3) "
        "AND late_label IS NOT ?4",
        WITH(INTEGER(league), INTEGER(team), INTEGER(dealt), STRING(label)));
    if (!label || sqlite3_changes(store->db) == 0)
        return;
    Query *query = sql_query(
        store,
        "INSERT INTO actions (tournament, entrant, at_ms, by_organizer, action, uid, detail) "
        "SELECT tournament, number, ?3, 0, 'late', hex(randomblob(16)), printf('%s gives %s after "
        "the deadline, so its games are not rated', "
        "name, coalesce('version ' || nullif(?4, ''), 'no version')) FROM entrants WHERE "
        "tournament = ?1 AND number = ?2 RETURNING detail",
        WITH(INTEGER(league), INTEGER(team), INTEGER(now_ms()), STRING(label)));
    while (sql_row(store, query))
        LIST_PUSH(news, string_copy(sql_string(query, 0)));
}

/* A forfeit is rated like any loss, or else pulling the plug in a lost match would pay. */
void leagues_credit(Store *store, int64_t league, GameRecord *record, Strings *news) {
    for (Seat seat = SEAT_FIRST; seat <= SEAT_SECOND; seat++) {
        int *number = &record->version_numbers[seat];
        if (record->by_withdrawal)
            *number = 0;
        if (record->reason == REASON_ABSENT)
            continue;
        int dealt = *number;
        *number = identify(store, league, record, seat, news);
        note_lateness(store, league, record, seat, dealt, news);
        add_missed(store, league, record->fixture.players[seat], *number ? -0.5 : 0.5);
    }
}

bool leagues_list_versions(Store *store, int64_t league, int team, int limit, RowVisitor *visit,
                           void *context, Error *error) {
    Query *query = sql_query(store,
                             "SELECT number, version, since, games, wins, faults, elo, error, "
                             "late_label AS late_version FROM _versions "
                             "WHERE tournament = ? AND entrant = ? ORDER BY number DESC LIMIT ?",
                             WITH(INTEGER(league), INTEGER(team), INTEGER(limit)));
    history_visit_rows(store, query, visit, context);
    return sql_check(store, error);
}

/* Pairing. */

static void read_teams(Store *store, int64_t league, const Flags *answers, LeagueTeam *teams) {
    Query *query = sql_query(store,
                             "SELECT e.number, NOT withdrawn AND available <> 'no', v.elo NOT "
                             "NULL, v.elo, v.error FROM " WITH_LATEST_VERSION
                             " WHERE e.tournament = ? AND e.number BETWEEN 0 AND ?",
                             WITH(INTEGER(league), INTEGER(answers->count - 1)));
    while (sql_row(store, query))
        teams[sql_int(query, 0)] =
            (LeagueTeam){answers->items[sql_int(query, 0)] && sql_int(query, 1),
                         .rating = {sql_int(query, 2), sqlite3_column_double(query, 3),
                                    sqlite3_column_double(query, 4)}};
    /* A team that is available for one match has had its booking. */
    query = sql_query(
        store,
        "SELECT number, state = 'playing', state = 'queued' OR available = 'once' FROM challenges "
        "c INDEXED BY open_challenges "
        "CROSS JOIN entrants e ON e.tournament = ?1 AND number IN (challenger, opponent) "
        "WHERE c.tournament = ?1 AND state IN ('queued', 'playing') AND +number BETWEEN 0 AND ?2",
        WITH(INTEGER(league), INTEGER(answers->count - 1)));
    while (sql_row(store, query)) {
        teams[sql_int(query, 0)].is_playing |= sql_int(query, 1);
        teams[sql_int(query, 0)].is_booked |= sql_int(query, 2);
    }
}

/* A match that lapsed counts too, so that a bot that keeps dropping out does not hold up one
 * opponent. */
static void read_recent_opponents(Store *store, int64_t league, int number, LeagueTeam *team) {
    Query *query =
        sql_query(store,
                  "SELECT pair, opponent FROM challenges INDEXED BY challenges_made WHERE "
                  "tournament = ?1 AND challenger = ?2 UNION ALL "
                  "SELECT pair, challenger FROM challenges INDEXED BY challenges_received WHERE "
                  "tournament = ?1 AND opponent = ?2 "
                  "ORDER BY pair DESC LIMIT ?3",
                  WITH(INTEGER(league), INTEGER(number), INTEGER(LEAGUE_RECENT_OPPONENTS)));
    int count = 0;
    while (sql_row(store, query))
        team->recent[count++] = sql_int(query, 1);
    while (count < LEAGUE_RECENT_OPPONENTS)
        team->recent[count++] = NOBODY;
}

void leagues_pair(Store *store, int64_t league, const Flags *answers, int most) {
    int count = answers->count, present = 0;
    LeagueTeam *teams = NEW_ARRAY(LeagueTeam, count);
    read_teams(store, league, answers, teams);
    bool any_is_free = false;
    for (int i = 0; i < count; i++) {
        present += teams[i].is_present;
        any_is_free |= teams[i].is_present && !teams[i].is_playing && !teams[i].is_booked;
    }
    for (int i = 0; i < count && any_is_free; i++)
        read_recent_opponents(store, league, i, &teams[i]);
    Pairings pairings = any_is_free ? league_pair(teams, count, most) : (Pairings){0};
    FOR_EACH (const Pairing, pairing, &pairings)
        challenges_insert(store, league, pairing->teams);
    /* Whoever is away has missed as many matches as the others got on average. */
    for (int i = 0; i < count && pairings.count > 0; i++)
        if (!teams[i].is_present && teams[i].rating.rated)
            add_missed(store, league, i, 2.0 * pairings.count / present);
    free(pairings.items);
    free(teams);
}

/* Ratings. */

/* The versions in the fit. Each team's are in a row, oldest first. */
typedef struct {
    RatedVersions versions;
    LIST(int) predecessors;
    int *latest; /* by team: an index in those two, or NOBODY */
    Meetings meetings;
} Field;

static void read_versions(Store *store, const Tournament *league, Field *field, Standing *rows) {
    for (int team = 0; team < league->entrants.count; team++) {
        field->latest[team] = NOBODY;
        Query *query = sql_query(store,
                                 "SELECT * FROM (SELECT number, label FROM versions WHERE "
                                 "tournament = ? AND entrant = ? "
                                 "ORDER BY number DESC LIMIT ?) ORDER BY number",
                                 WITH(INTEGER(league->id), INTEGER(team),
                                      INTEGER(league_versions_rated(league->entrants.count))));
        while (sql_row(store, query)) {
            LIST_PUSH(&field->predecessors,
                      field->latest[team] == NOBODY ? NO_PREDECESSOR : field->latest[team]);
            field->latest[team] = field->versions.count;
            LIST_PUSH(&field->versions, (RatedVersion){team, sql_int(query, 0)});
            free(rows[team].version);
            rows[team].version = string_copy(sql_string(query, 1));
        }
    }
}

/* Its index in the field, or NOBODY if it is too old to be there. */
static int find_version(const Field *field, int team, int number) {
    int latest = field->latest[team];
    int index =
        latest == NOBODY ? NOBODY : latest - (field->versions.items[latest].number - number);
    return index >= 0 && index <= latest && field->versions.items[index].team == team ? index
                                                                                      : NOBODY;
}

/* Adds the version's games to the field and, if it is the latest, to its team's row. The crosstable
 * holds only the games between two latest versions. */
static void read_totals(Store *store, const Tournament *league, int index, Field *field,
                        Standings *standings) {
    RatedVersion own = field->versions.items[index];
    bool is_latest = index == field->latest[own.team];
    Query *query = sql_query(
        store,
        "SELECT opponent, opponent_version, seat, games, wins, faults FROM version_totals "
        "WHERE (tournament, entrant, version) = (?, ?, ?) AND games > 0 AND opponent BETWEEN 0 AND "
        "?",
        WITH(INTEGER(league->id), INTEGER(own.team), INTEGER(own.number),
             INTEGER(league->entrants.count - 1)));
    while (sql_row(store, query)) {
        int opponent = sql_int(query, 0), games = sql_int(query, 3), wins = sql_int(query, 4);
        if (league->entrants.items[own.team].disqualified ||
            league->entrants.items[opponent].disqualified)
            continue;
        int other = find_version(field, opponent, sql_int(query, 1));
        bool meets = other != NOBODY && sql_int(query, 2) == SEAT_FIRST;
        if (meets)
            LIST_PUSH(&field->meetings, (Meeting){index, other, games, wins, games, wins});
        if (meets && is_latest && other == field->latest[opponent])
            standings_add_to_crosstable(standings, own.team, opponent, games, wins);
        if (!is_latest)
            continue;
        Standing *row = &standings->rows.items[own.team];
        row->rated_games = row->games += games;
        row->wins += wins;
        row->faults += sql_int(query, 5);
    }
}

RatedVersions leagues_rate(Store *store, const Tournament *league, Standings *standings) {
    Field field = {.latest = NEW_ARRAY(int, league->entrants.count)};
    Standing *rows = standings->rows.items;
    read_versions(store, league, &field, rows);
    for (int i = 0; i < field.versions.count; i++)
        read_totals(store, league, i, &field, standings);
    Ratings ratings = elo_fit(&field.meetings, field.versions.count, field.predecessors.items);
    for (int i = 0; i < field.versions.count; i++)
        rows[field.versions.items[i].team].rating = field.versions.items[i].rating =
            ratings.players[i];
    Query *query = sql_query(
        store,
        "SELECT number, missed FROM entrants WHERE tournament = ? AND number BETWEEN 0 AND ?",
        WITH(INTEGER(league->id), INTEGER(league->entrants.count - 1)));
    while (sql_row(store, query)) {
        Standing *row = &rows[sql_int(query, 0)];
        row->missed = (int)lround(sqlite3_column_double(query, 1));
        row->points += league_points(row->rating, row->missed);
    }
    standings->first_move = ratings.first_move;
    standings->games =
        (int)sql_integer(store, "SELECT sum(games) FROM game_counts WHERE tournament = ?",
                         WITH(INTEGER(league->id)));
    free(ratings.players);
    free(field.predecessors.items);
    free(field.latest);
    free(field.meetings.items);
    return field.versions;
}

void leagues_save_ratings(Store *store, int64_t league, const Standings *standings,
                          const RatedVersions *versions) {
    FOR_EACH (const RatedVersion, each, versions)
        sql_run(store,
                "UPDATE versions SET elo = round(?, 3), error = round(?, 3) WHERE (tournament, "
                "entrant, number) = (?, ?, ?)",
                WITH(REAL_IF(each->rating.rated, each->rating.elo),
                     REAL_IF(each->rating.rated, each->rating.error), INTEGER(league),
                     INTEGER(each->team), INTEGER(each->number)));
    FOR_EACH (const Standing, row, &standings->rows)
        sql_run(store,
                "UPDATE entrants SET points = round(?, 3) WHERE tournament = ? AND number = ?",
                WITH(REAL_IF(row->rating.rated || row->disqualified, row->points), INTEGER(league),
                     INTEGER(row->number)));
}
