#include "web/server/snapshot.h"

#include "web/server/documents.h"
#include "web/server/page.h"

#include <math.h>

enum { MOST_GAMES = 20000, NEWEST_GAMES = 15000 };

static bool add_scope(cJSON *scopes, const Archive *archive, int tournament, Names *careers,
                      Error *error) {
    cJSON *standings = document_standings(archive->store, tournament, error);
    if (!standings)
        return false;
    cJSON *scope = json_append_object(scopes), *bots = cJSON_AddArrayToObject(scope, "bots");
    json_add_string(scope, "tournament",
                    tournament ? archive->tournaments.items[tournament].name : NULL);
    cJSON_AddItemToObject(scope, "standings", standings);
    for (const cJSON *row = cJSON_GetObjectItemCaseSensitive(standings, "ratings")->child; row;
         row = row->next) {
        int label = names_find(&archive->labels, json_string(row, "bot"));
        if (label == NAME_UNKNOWN)
            continue; /* it joined while this file was being made */
        cJSON *bot = document_bot(archive, tournament, label);
        names_add(careers, json_string(bot, "name"));
        cJSON_AddItemToArray(bots, bot);
    }
    return true;
}

static bool add_scopes(cJSON *data, const Archive *archive, int only, Error *error) {
    cJSON *scopes = cJSON_AddArrayToObject(data, "scopes"),
          *careers = cJSON_AddArrayToObject(data, "careers");
    Names names = {0};
    for (int id = 0; id < GREATER(archive->tournaments.count, 1) && !error->kind; id++)
        if (only ? id == only : id == 0 || archive->tournaments.items[id].name)
            add_scope(scopes, archive, id, &names, error);
    for (int i = 0; i < names.list.count && !error->kind; i++)
        cJSON_AddItemToArray(careers,
                             document_career(archive->store, names.list.items[i], only, error));
    names_free(&names);
    return !error->kind;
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
static cJSON *pack_game(const Archive *archive, const StoredGame *game) {
    static const char *const KEYS[] = {
        "id",   "tournament",  "round",        "first",       "second", "first_bot", "second_bot",
        "size", "first_start", "second_start", "winner_seat", "reason", "detail",    "ended_at"};
    cJSON *document = document_game(archive, game), *row = cJSON_CreateArray();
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

static bool add_games(cJSON *data, const Archive *archive, int only, Error *error) {
    int total = only ? archive->tournaments.items[only].games : archive->games.count, kept = 0;
    int newest = total > MOST_GAMES ? NEWEST_GAMES : total;
    cJSON *games = cJSON_AddArrayToObject(data, "games");
    DigestRange range = archive_digests(archive, only);
    StoredGame game = {0};
    while (range.end != range.begin && kept < MOST_GAMES && !error->kind) {
        const Digest *digest = --range.end;
        if ((!only || digest->tournament == only) &&
            (kept < newest || reason_is_fault(digest->reason)) &&
            games_load_another(archive->store, digest->id, &game, error)) {
            cJSON_AddItemToArray(games, pack_game(archive, &game));
            kept++;
        }
    }
    stored_game_free(&game);
    char *selection =
        kept == total
            ? NULL
            : string_format("The statistics are of all %d games, but this file lists only the "
                            "newest %d and %d earlier fault%s. kings serve has them all.",
                            total, newest, kept - newest, plural(kept - newest));
    json_add_string(data, "selection", selection);
    free(selection);
    return !error->kind;
}

char *snapshot_page(const Archive *archive, int tournament, int opens_on, Error *error) {
    cJSON *data = cJSON_CreateObject();
    json_add_string(data, "generated_at", clock_iso(clock_calendar()).text);
    json_add_string(data, "opens_on", opens_on ? archive->tournaments.items[opens_on].name : NULL);
    cJSON_AddBoolToObject(data, "has_history", tournament == 0);
    cJSON_AddItemToObject(data, "tournaments", document_tournaments(archive, tournament));
    Text html = {0};
    if (add_scopes(data, archive, tournament, error) && add_games(data, archive, tournament, error))
        page_write(data, &html);
    cJSON_Delete(data);
    return html.bytes;
}
