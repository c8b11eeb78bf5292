/*
 * A report embeds the documents that the API would serve: the tournaments, the standings and bots
 * of each scope (a tournament, or all history), the careers and the games. Games are packed into
 * arrays, which web/page/source_file.js unpacks. Past MOST_GAMES, only the newest and some faults
 * are kept.
 *
 * Each document is printed into the page as soon as it is made, so only one is ever held as a tree.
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
enum { MOST_NOTES_BYTES = 32 << 20 };

typedef struct {
    Publisher from;
    int64_t only;         /* the one tournament in it, or 0 for all */
    const char *opens_on; /* NULL for all history */
    Names careers;        /* the bots of the scopes so far */
    Text *html;
    Error *error;
} Snapshot;

/* Begins the next item of an array, or with a key the next member of an object. */
static void begin_item(Text *html, const char *key) {
    char last = html->bytes[html->length - 1];
    if (last != '[' && last != '{')
        text_add(html, ",");
    if (key)
        text_format(html, "\"%s\":", key);
}

/* Takes over the value, for which NULL means null. */
static void add_item(Text *html, const char *key, cJSON *value) {
    begin_item(html, key);
    page_add_json(html, value ? value : cJSON_CreateNull());
}

static void add_string(Text *html, const char *key, const char *string) {
    add_item(html, key, string ? cJSON_CreateString(string) : NULL);
}

static void begin_array(Text *html, const char *key) {
    begin_item(html, key);
    text_add(html, "[");
}

/* A file has no /api/matches to ask, so a ladder's or a league's standings list its matches in
 * every state. */
static void add_all_matches(cJSON *standings, Publisher from, int64_t tournament, Error *error) {
    cJSON *ladder = cJSON_GetObjectItemCaseSensitive(standings, json_string(standings, "kind"));
    ChallengeFilter newest = {tournament, CHALLENGES_ALL, .limit = MOST_MATCHES};
    if (cJSON_HasObjectItem(ladder, "matches"))
        cJSON_ReplaceItemInObjectCaseSensitive(ladder, "matches",
                                               ladder_matches_json(from.store, newest, error));
}

static void add_bot(Snapshot *snapshot, int64_t tournament, const char *name) {
    PlayerFilter player;
    if (!publisher_find_player(snapshot->from, tournament, name, &player, snapshot->error))
        return;
    cJSON *bot = document_bot(snapshot->from, tournament, name, player, snapshot->error);
    names_add(&snapshot->careers, json_string(bot, "name"));
    add_item(snapshot->html, NULL, bot);
}

/* Of the tournament of that name, or of all history for NULL. */
static void add_scope(Snapshot *snapshot, const char *name) {
    Publisher from = snapshot->from;
    Text *html = snapshot->html;
    int64_t tournament = name ? statistics_find_tournament(from.store, name, snapshot->error) : 0;
    cJSON *standings = document_standings(from, tournament, snapshot->error);
    if (!standings)
        return;
    add_all_matches(standings, from, tournament, snapshot->error);
    begin_item(html, NULL);
    text_add(html, "{");
    add_string(html, "tournament", name);
    begin_array(html, "bots");
    for (const cJSON *row = cJSON_GetObjectItemCaseSensitive(standings, "ratings")->child; row;
         row = row->next)
        add_bot(snapshot, tournament, json_string(row, "bot"));
    text_add(html, "]");
    add_item(html, "standings", standings);
    text_add(html, "}");
}

static void add_scopes(Snapshot *snapshot, const cJSON *tournaments) {
    begin_array(snapshot->html, "scopes");
    if (!snapshot->only)
        add_scope(snapshot, NULL);
    for (int i = cJSON_GetArraySize(tournaments) - 1; i >= 0 && !snapshot->error->kind; i--)
        add_scope(snapshot, json_string(cJSON_GetArrayItem(tournaments, i), "name"));
    text_add(snapshot->html, "]");
}

static void add_careers(const Snapshot *snapshot) {
    begin_array(snapshot->html, "careers");
    FOR_EACH (char *, name, &snapshot->careers.list)
        add_item(snapshot->html, NULL,
                 document_career(snapshot->from, snapshot->only, *name, snapshot->error));
    text_add(snapshot->html, "]");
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

/* What few games have goes in an object at the end, which the others do without. */
static void add_extras(cJSON *document, cJSON *row) {
    static const char *const KEYS[] = {"given", "analysis"};
    cJSON *extras = cJSON_CreateObject();
    for (size_t i = 0; i < COUNT_OF(KEYS); i++) {
        cJSON *item = cJSON_GetObjectItemCaseSensitive(document, KEYS[i]);
        if (cJSON_IsObject(item) || item->valueint)
            cJSON_AddItemToObject(extras, KEYS[i], cJSON_DetachItemViaPointer(document, item));
    }
    if (extras->child)
        cJSON_AddItemToArray(row, extras);
    else
        cJSON_Delete(extras);
}

/* The game's document as an array, since keys would make up most of the file. */
static cJSON *pack_game(Publisher from, const StoredGame *game) {
    static const char *const KEYS[] = {
        "id",   "tournament",  "round",        "first",       "second", "first_bot", "second_bot",
        "size", "first_start", "second_start", "winner_seat", "reason", "detail",    "ended_at"};
    cJSON *document = document_whole_game(from, game), *row = cJSON_CreateArray();
    if (string_equals(json_string(document, "first"), json_string(document, "first_bot")))
        cJSON_ReplaceItemInObjectCaseSensitive(document, "first_bot", cJSON_CreateNull());
    if (string_equals(json_string(document, "second"), json_string(document, "second_bot")))
        cJSON_ReplaceItemInObjectCaseSensitive(document, "second_bot", cJSON_CreateNull());
    for (size_t i = 0; i < COUNT_OF(KEYS); i++)
        move_item(document, KEYS[i], row);
    cJSON_AddItemToArray(row, pack_path(&game->record));
    cJSON_AddItemToArray(row, pack_times(&game->record));
    move_item(document, "evidence", row);
    cJSON_AddItemToArray(row, cJSON_CreateNumber(game->record.by_withdrawal));
    add_extras(document, row);
    cJSON_Delete(document);
    return row;
}

/* Newest first, for as long as the file stays a size that a browser can open. */
static void add_notes(Text *html, Publisher from, const GameIds *ids, Error *error) {
    size_t limit = html->length + MOST_NOTES_BYTES;
    begin_array(html, "notes");
    StoredGame game = {0};
    for (int i = 0; i < ids->count && html->length < limit && !error->kind; i++)
        if (games_load_another(from.store, ids->items[i], &game, error))
            add_item(html, NULL, document_notes(from, &game, BOTH_SEATS, error));
    stored_game_free(&game);
    text_add(html, "]");
}

static void add_games(Text *html, Publisher from, int64_t only, Error *error) {
    GameFilter filter = {.tournament = only, .without_casual = true, .limit = MOST_GAMES};
    GameIds ids = {0};
    int64_t total = 0;
    char *selection = NULL;
    if (history_find_games(from.store, &filter, &ids, &total, error) && total > MOST_GAMES) {
        ids.count = LESSER(ids.count, NEWEST_GAMES);
        filter.only_faults = true;
        filter.withdrawals = WITHOUT_WITHDRAWALS;
        filter.before = ids.count ? ids.items[ids.count - 1] : 0;
        filter.limit = MOST_GAMES - NEWEST_GAMES;
        history_find_games(from.store, &filter, &ids, NULL, error);
        int faults = ids.count - NEWEST_GAMES;
        selection =
            string_format("The statistics are of all %lld games, but this file lists only the "
                          "newest %d and %d earlier fault%s. kings serve has them all.",
                          (long long)total, NEWEST_GAMES, faults, plural(faults));
    }
    begin_array(html, "games");
    StoredGame game = {0};
    for (int i = 0; i < ids.count && !error->kind; i++)
        if (games_load_another(from.store, ids.items[i], &game, error))
            add_item(html, NULL, pack_game(from, &game));
    text_add(html, "]");
    if (from.shows_logs)
        add_notes(html, from, &ids, error);
    add_string(html, "selection", selection);
    stored_game_free(&game);
    free(selection);
    free(ids.items);
}

static void write_data(void *context, Text *html) {
    Snapshot *snapshot = context;
    cJSON *tournaments = document_tournaments(snapshot->from, snapshot->only, snapshot->error);
    text_add(html, "{");
    add_string(html, "generated_at", clock_iso(clock_calendar()).text);
    add_string(html, "opens_on", snapshot->opens_on);
    add_item(html, "has_history", cJSON_CreateBool(!snapshot->only));
    add_scopes(snapshot, tournaments);
    add_item(html, "tournaments", tournaments);
    add_careers(snapshot);
    add_games(html, snapshot->from, snapshot->only, snapshot->error);
    text_add(html, "}");
}

static void write_page(Publisher from, const SnapshotOptions *options, Text *html, Error *error) {
    int64_t id;
    if (!tournaments_find(from.store, options->tournament, &id, error))
        return;
    cJSON *chosen = document_tournaments(from, id, error);
    if (!chosen->child)
        error_because(error, ERROR_INPUT, CAUSE_CASUAL_GAMES,
                      "the games of %s are casual, and have no standings",
                      options->tournament ? options->tournament : "that tournament");
    Snapshot snapshot = {.from = from,
                         .only = options->tournament ? id : 0,
                         .opens_on =
                             options->opens_on_history ? NULL : json_string(chosen->child, "name"),
                         .html = html,
                         .error = error};
    if (!error->kind)
        page_write(&(PageData){write_data, &snapshot}, html);
    names_free(&snapshot.careers);
    cJSON_Delete(chosen);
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
    from.shows_logs = options->shows_logs;
    Text html = {0};
    if (from.store)
        write_page(from, options, &html, error);
    store_close(from.store);
    size_t size =
        !error->kind && file_write_text(options->out, html.bytes, error) ? html.length : 0;
    text_free(&html);
    return size;
}
