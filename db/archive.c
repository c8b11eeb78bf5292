#include "db/archive.h"

#include "db/sql.h"

#define ISO_TIME(column) "strftime('%Y-%m-%dT%H:%M:%fZ', " column " / 1000.0, 'unixepoch')"

enum { LARGEST_TOURNAMENT_ID = 10000000 };

bool archive_prepare_store(Store *store, Error *error) {
    /* A temporary view hides the table of its name from every query on this connection. */
    sql_script(store, "PRAGMA temp_store = MEMORY; "
                      "CREATE TEMP VIEW entrants AS SELECT * FROM _public_entrants; "
                      "CREATE TEMP VIEW bots AS SELECT * FROM _public_bots; "
                      "PRAGMA query_only = ON");
    return sql_check(store, error);
}

char *archive_read_revision(Store *store) {
    Query *query = sql_query(store,
                             "SELECT printf('%d.%d.%d.%d.%d', (SELECT max(id) FROM games), (SELECT "
                             "max(id) FROM matches), (SELECT max(id) FROM actions), total(id), "
                             "total(finished_ms % 1000003)) FROM tournaments WHERE NOT casual",
                             NULL);
    char *revision = string_copy(sql_row(store, query) ? sql_string(query, 0) : "");
    sql_done(query);
    return revision;
}

static void forget_settings(ArchivedTournament *tournament) {
    free(tournament->name);
    free(tournament->kind);
    free(tournament->started_at);
    free(tournament->finished_at);
    tournament->name = tournament->kind = tournament->started_at = tournament->finished_at = NULL;
}

/* Entrants are only ever added, so just the new ones are read. */
static void read_entrants(Archive *archive, int id, ArchivedTournament *tournament) {
    Query *query = sql_query(archive->store,
                             "SELECT name, coalesce(lineage, name) FROM entrants WHERE tournament "
                             "= ? AND number >= ? ORDER BY number",
                             WITH(INTEGER(id), INTEGER(tournament->entrants.count)));
    while (sql_row(archive->store, query)) {
        int name = names_add(&archive->labels, sql_string(query, 0));
        LIST_PUSH(&tournament->entrants,
                  (ArchivedEntrant){name, names_add(&archive->labels, sql_string(query, 1))});
    }
}

static void read_tournaments(Archive *archive) {
    FOR_EACH (ArchivedTournament, tournament, &archive->tournaments)
        forget_settings(tournament);
    Query *query = sql_query(archive->store,
                             "SELECT id, name, kind, " ISO_TIME("created_ms") ", " ISO_TIME(
                                 "finished_ms") ", planned_games, timeout_ms FROM tournaments "
                                                "WHERE NOT casual AND id BETWEEN 1 AND ?",
                             WITH(INTEGER(LARGEST_TOURNAMENT_ID)));
    while (sql_row(archive->store, query)) {
        int id = sql_int(query, 0);
        while (archive->tournaments.count <= id)
            LIST_PUSH(&archive->tournaments, (ArchivedTournament){0});
        ArchivedTournament *tournament = &archive->tournaments.items[id];
        tournament->name = string_copy(sql_string(query, 1));
        tournament->kind = string_copy(sql_string(query, 2));
        tournament->started_at = string_copy(sql_string(query, 3));
        tournament->finished_at = string_copy(sql_string(query, 4));
        tournament->planned_games = sql_int(query, 5);
        tournament->timeout_ms = GREATER(sql_int(query, 6), 1);
        read_entrants(archive, id, tournament);
    }
}

/* Each seat's columns are its entrant, version, total time and longest time. */
static bool read_seat(Archive *archive, const ArchivedTournament *tournament, Query *query,
                      int seat, Digest *game) {
    int column = 4 * seat, number = sql_int(query, column);
    if (number < 0 || number >= tournament->entrants.count)
        return false;
    ArchivedEntrant entrant = tournament->entrants.items[number];
    game->names[seat] = entrant.name;
    game->careers[seat] = entrant.lineage;
    if (sql_string(query, column + 1)) {
        char *label = name_with_version(archive->labels.list.items[entrant.lineage],
                                        sql_string(query, column + 1));
        game->careers[seat] = names_add(&archive->labels, label);
        free(label);
    }
    game->total_ms[seat] = (float)(sqlite3_column_double(query, column + 2) / 1000);
    game->slowest_ms[seat] = (float)(sqlite3_column_double(query, column + 3) / 1000);
    return true;
}

static void keep_game(Archive *archive, Digest game) {
    ArchivedTournament *tournament = &archive->tournaments.items[game.tournament];
    if (tournament->games++ == 0)
        tournament->first = archive->games.count;
    LIST_PUSH(&archive->games, game);
    tournament->end = archive->games.count;
}

static void read_game(Archive *archive, Query *query) {
    Digest game = {.id = sqlite3_column_int64(query, 8),
                   .ended_ms = sqlite3_column_int64(query, 9),
                   .tournament = sql_int(query, 10),
                   .size = (uint8_t)sql_int(query, 11),
                   .plies = (uint8_t)sql_int(query, 12),
                   .winner = sql_int(query, 13) != 0};
    archive->last_game = game.id;
    if (game.tournament < 0 || game.tournament >= archive->tournaments.count ||
        !archive->tournaments.items[game.tournament].name)
        return;
    ArchivedTournament *tournament = &archive->tournaments.items[game.tournament];
    Reason reason;
    if (game.size > MAX_SIZE || !reason_parse(sql_string(query, 14), &reason) ||
        !read_seat(archive, tournament, query, SEAT_FIRST, &game) ||
        !read_seat(archive, tournament, query, SEAT_SECOND, &game)) {
        sql_fail_damaged(archive->store, "a game cannot be read");
        return;
    }
    game.reason = (uint8_t)reason;
    keep_game(archive, game);
}

/* Voiding is the one thing that changes a stored game. */
static void drop_void_games(Archive *archive) {
    Query *query = sql_query(archive->store,
                             "SELECT id FROM games INDEXED BY void_games WHERE voided_by IS NOT "
                             "NULL AND voided_by > ? ORDER BY id",
                             WITH(INTEGER(archive->last_action)));
    FOR_EACH (ArchivedTournament, tournament, &archive->tournaments)
        tournament->games = tournament->first = tournament->end = 0;
    int count = archive->games.count;
    archive->games.count = 0;
    bool more = sql_row(archive->store, query);
    for (int i = 0; i < count; i++) {
        Digest game = archive->games.items[i];
        while (more && sqlite3_column_int64(query, 0) < game.id)
            more = sql_row(archive->store, query);
        if (!more || sqlite3_column_int64(query, 0) != game.id)
            keep_game(archive, game);
    }
    sql_done(query);
}

static void read_games(Archive *archive) {
    int64_t last_action = sql_integer(archive->store, "SELECT max(id) FROM actions", NULL);
    if (last_action != archive->last_action)
        drop_void_games(archive);
    if (!archive->store->failure.kind)
        archive->last_action = last_action;
    Query *query = sql_query(archive->store,
                             "SELECT first, first_version, first_total_us, first_slowest_us, "
                             "second, second_version, second_total_us, second_slowest_us, "
                             "id, ended_ms, tournament, size, plies, winner_seat, reason FROM "
                             "games WHERE id > ? AND voided_by IS NULL ORDER BY id",
                             WITH(INTEGER(archive->last_game)));
    while (sql_row(archive->store, query))
        read_game(archive, query);
}

bool archive_refresh(Archive *archive, Error *error) {
    sql_begin_reading(archive->store);
    char *revision = archive_read_revision(archive->store);
    if (!string_equals(revision, archive->revision)) {
        read_tournaments(archive);
        read_games(archive);
    }
    free(archive->revision);
    archive->revision = revision;
    if (sql_end(archive->store, error))
        return true;
    *revision = '\0'; /* so that the next refresh tries again */
    return false;
}

DigestRange archive_digests(const Archive *archive, int tournament) {
    if (archive->games.count == 0)
        return (DigestRange){0};
    const ArchivedTournament *own = tournament ? &archive->tournaments.items[tournament] : NULL;
    return (DigestRange){archive->games.items + (own ? own->first : 0),
                         archive->games.items + (own ? own->end : archive->games.count)};
}

int archive_find_tournament(const Archive *archive, const char *name) {
    for (int id = 1; id < archive->tournaments.count; id++)
        if (string_equals(archive->tournaments.items[id].name, name))
            return id;
    return 0;
}

void archive_free(Archive *archive) {
    FOR_EACH (ArchivedTournament, tournament, &archive->tournaments) {
        forget_settings(tournament);
        free(tournament->entrants.items);
    }
    free(archive->tournaments.items);
    free(archive->games.items);
    free(archive->revision);
    names_free(&archive->labels);
}
