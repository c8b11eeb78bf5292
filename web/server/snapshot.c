/*
 * A report embeds the documents that the API would serve: the tournaments, the standings and bots
 * of each scope (a tournament, or all history), the careers and the games. Games are packed into
 * arrays, which web/page/source_file.js unpacks. Past MOST_GAMES, only the newest and some faults
 * are kept.
 */
#include "web/server/snapshot.h"

#include "base/file.h"
#include "db/tournaments.h"
#include "referee/causes.h"
#include "reports/ladder.h"
#include "web/server/documents.h"
#include "web/server/page.h"

#include <math.h>

enum { MOST_GAMES = 20000, NEWEST_GAMES = 15000, MOST_MATCHES = MOST_GAMES / 2 };

/* A file has no /api/matches to ask, so a ladder's or a league's standings list its matches in
 * every state. */
static void add_all_matches(cJSON *standings, Publisher from, int64_t tournament, Error *error) {
    cJSON *ladder = cJSON_GetObjectItemCaseSensitive(standings, json_string(standings, "kind"));
    ChallengeFilter newest = {tournament, CHALLENGES_ALL, .limit = MOST_MATCHES};
    if (cJSON_HasObjectItem(ladder, "matches"))
        cJSON_ReplaceItemInObjectCaseSensitive(ladder, "matches",
                                               ladder_matches_json(from.store, newest, error));
}

/* Of the tournament of that name, or of all history for NULL. Notes its bots in `careers`. */
static void add_scope(cJSON *scopes, Publisher from, const char *name, Names *careers,
                      Error *error) {
    int64_t tournament = name ? statistics_find_tournament(from.store, name, error) : 0;
    cJSON *standings = document_standings(from, tournament, error);
    if (!standings)
        return;
    cJSON *scope = json_append_object(scopes), *bots = cJSON_AddArrayToObject(scope, "bots");
    json_add_string(scope, "tournament", name);
    add_all_matches(standings, from, tournament, error);
    cJSON_AddItemToObject(scope, "standings", standings);
    for (const cJSON *row = cJSON_GetObjectItemCaseSensitive(standings, "ratings")->child; row;
         row = row->next) {
        PlayerFilter player;
        if (!publisher_find_player(from, tournament, json_string(row, "bot"), &player, error))
            continue;
        cJSON *bot = document_bot(from, tournament, json_string(row, "bot"), player, error);
        names_add(careers, json_string(bot, "name"));
        cJSON_AddItemToArray(bots, bot);
    }
}

static void add_scopes(cJSON *data, Publisher from, int64_t only, Error *error) {
    const cJSON *tournaments = cJSON_GetObjectItemCaseSensitive(data, "tournaments");
    cJSON *scopes = cJSON_AddArrayToObject(data, "scopes"),
          *careers = cJSON_AddArrayToObject(data, "careers");
    Names names = {0};
    if (!only)
        add_scope(scopes, from, NULL, &names, error);
    for (int i = cJSON_GetArraySize(tournaments) - 1; i >= 0 && !error->kind; i--)
        add_scope(scopes, from, json_string(cJSON_GetArrayItem(tournaments, i), "name"), &names,
                  error);
    for (int i = 0; i < names.list.count && !error->kind; i++)
        cJSON_AddItemToArray(careers, document_career(from, only, names.list.items[i], error));
    names_free(&names);
}

/* A digit for each move's direction. */
static cJSON *pack_path(const GameRecord *record) {
    char digits[MAX_PLIES + 1] = "";
    for (int i = 0; i < record->plies; i++) {
        Square from = i < SEATS ? record->opening.starts[i] : record->moves[i - SEATS];
        int direction = 0;
        while (direction < DIRECTIONS - 1 && square_step(from, direction) != record->moves[i])
            direction++;
        digits[i] = (char)('0' + direction);
    }
    return cJSON_CreateString(digits);
}

/* Two base64 digits for each move's time, on a scale that starts at 10 microseconds and grows by
 * half a percent. */
static cJSON *pack_times(const GameRecord *record) {
    static const char DIGITS[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    char packed[2 * MAX_PLIES + 1] = "", *next = packed;
    for (int i = 0; i < record->plies; i++) {
        long step = LESSER(lround(200 * log(GREATER(record->reply_micros[i], 10) / 10.0)), 4095);
        *next++ = DIGITS[step / 64];
        *next++ = DIGITS[step % 64];
    }
    return cJSON_CreateString(packed);
}

static void move_item(cJSON *from, const char *key, cJSON *to) {
    cJSON_AddItemToArray(to, cJSON_DetachItemFromObjectCaseSensitive(from, key));
}

/* The game's document as an array, since keys would make up most of the file. */
static cJSON *pack_game(Publisher from, const StoredGame *game) {
    static const char *const KEYS[] = {
        "id",   "tournament",  "round",        "first",       "second", "first_bot", "second_bot",
        "size", "first_start", "second_start", "winner_seat", "reason", "detail",    "ended_at"};
    cJSON *document = document_game(from, game), *row = cJSON_CreateArray();
    if (string_equals(json_string(document, "first"), json_string(document, "first_bot")))
        cJSON_ReplaceItemInObjectCaseSensitive(document, "first_bot", cJSON_CreateNull());
    if (string_equals(json_string(document, "second"), json_string(document, "second_bot")))
        cJSON_ReplaceItemInObjectCaseSensitive(document, "second_bot", cJSON_CreateNull());
    for (size_t i = 0; i < COUNT_OF(KEYS); i++)
        move_item(document, KEYS[i], row);
    cJSON_AddItemToArray(row, pack_path(&game->record));
    cJSON_AddItemToArray(row, pack_times(&game->record));
    move_item(document, "evidence", row);
    cJSON_Delete(document);
    return row;
}

static void add_games(cJSON *data, Publisher from, int64_t only, Error *error) {
    GameFilter filter = {.tournament = only, .without_casual = true, .limit = MOST_GAMES};
    GameIds ids = {0};
    int64_t total = 0;
    char *selection = NULL;
    if (history_find_games(from.store, &filter, &ids, &total, error) && total > MOST_GAMES) {
        ids.count = LESSER(ids.count, NEWEST_GAMES);
        filter.only_faults = true;
        filter.before = ids.count ? ids.items[ids.count - 1] : 0;
        filter.limit = MOST_GAMES - NEWEST_GAMES;
        history_find_games(from.store, &filter, &ids, NULL, error);
        int faults = ids.count - NEWEST_GAMES;
        selection =
            string_format("The statistics are of all %lld games, but this file lists only the "
                          "newest %d and %d earlier fault%s. kings serve has them all.",
                          (long long)total, NEWEST_GAMES, faults, plural(faults));
    }
    cJSON *games = cJSON_AddArrayToObject(data, "games");
    StoredGame game = {0};
    for (int i = 0; i < ids.count && !error->kind; i++)
        if (games_load_another(from.store, ids.items[i], &game, error))
            cJSON_AddItemToArray(games, pack_game(from, &game));
    json_add_string(data, "selection", selection);
    stored_game_free(&game);
    free(selection);
    free(ids.items);
}

static void write_page(Publisher from, const SnapshotOptions *options, Text *html, Error *error) {
    int64_t id;
    if (!tournaments_find(from.store, options->tournament, &id, error))
        return;
    int64_t only = options->tournament ? id : 0;
    cJSON *chosen = document_tournaments(from, id, error), *data = cJSON_CreateObject();
    if (!chosen->child)
        error_because(error, ERROR_INPUT, CAUSE_CASUAL_GAMES,
                      "the games of %s are casual, and have no standings",
                      options->tournament ? options->tournament : "that tournament");
    json_add_string(data, "generated_at", clock_iso(clock_calendar()).text);
    json_add_string(data, "opens_on",
                    options->opens_on_history ? NULL : json_string(chosen->child, "name"));
    cJSON_AddBoolToObject(data, "has_history", !only);
    cJSON_AddItemToObject(data, "tournaments", document_tournaments(from, only, error));
    if (!error->kind)
        add_scopes(data, from, only, error);
    if (!error->kind)
        add_games(data, from, only, error);
    if (!error->kind)
        page_write(data, html);
    cJSON_Delete(chosen);
    cJSON_Delete(data);
}

size_t snapshot_write(const SnapshotOptions *options, Error *error) {
    if (!file_check_writable(options->out, error))
        return 0;
    if (file_is_same(options->out, options->database)) {
        error_because(error, ERROR_INPUT, CAUSE_OVERWRITES_DATABASE,
                      "the report would overwrite the database");
        return 0;
    }
    Publisher from = publisher_open(options->database, options->shows_replies, error);
    Text html = {0};
    if (from.store)
        write_page(from, options, &html, error);
    store_close(from.store);
    size_t size =
        !error->kind && file_write_text(options->out, html.bytes, error) ? html.length : 0;
    text_free(&html);
    return size;
}
