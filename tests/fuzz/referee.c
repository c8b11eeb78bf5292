/* Targets for what the referee reads. */
#include "base/names.h"
#include "base/sheet.h"
#include "base/unicode.h"
#include "referee/arena/address.h"
#include "referee/formats/signups.h"
#include "referee/game/audit.h"
#include "referee/game/game.h"
#include "referee/protocol/loose_json.h"
#include "referee/rules/openings.h"
#include "referee/stats/results.h"
#include "tests/fuzz/targets.h"

#include <stdio.h>
#include <string.h>

static bool same_point(Point a, Point b) {
    return a.x == b.x && a.y == b.y;
}

static void check_move(Input input) {
    Point move, again;
    if (reply_read_move(input.bytes, input.length, &move))
        return;
    Text text = {0};
    text_format(&text, "{\"m\": \"%d|%d\"}", move.x, move.y);
    REQUIRE(!reply_read_move(text.bytes, text.length, &again) && same_point(move, again));
    text_clear(&text);
    text_add(&text, BYTE_ORDER_MARK "\r\n");
    text_append(&text, input.bytes, input.length);
    text_add(&text, "'\"}{\"m\": \"0|0\"}");
    REQUIRE(!reply_read_move(text.bytes, text.length, &again) && same_point(move, again));
    text_free(&text);
}

void fuzz_reply(Input input) {
    check_move(input);
    char *info = reply_read_info(input.bytes, input.length);
    cJSON *parsed = cJSON_Parse(info);
    REQUIRE(!info || (parsed && strlen(info) <= INFO_LIMIT_BYTES &&
                      unicode_valid_length(info, strlen(info)) == strlen(info)));
    cJSON_Delete(parsed);
    free(info);
    Greeting greeting = reply_read_greeting(input.bytes, input.length);
    REQUIRE(unicode_is_printable(greeting.version));
    cJSON *object = loose_json_object(input.bytes, input.length);
    if (!object) {
        REQUIRE(greeting.ok && !greeting.keepalive && !*greeting.version);
        return;
    }
    /* Strict JSON must come through the rewriting unchanged. */
    char *strict = cJSON_PrintUnformatted(object);
    cJSON *ours = loose_json_object(strict, strlen(strict)), *theirs = cJSON_Parse(strict);
    char *our_text = cJSON_PrintUnformatted(ours), *their_text = cJSON_PrintUnformatted(theirs);
    REQUIRE(cJSON_IsObject(ours));
    /* Rounded for printing, the largest numbers overflow, and then we read them as strings. */
    REQUIRE(string_equals(our_text, their_text) || strstr(strict, "e+308"));
    cJSON_free(strict);
    cJSON_free(our_text);
    cJSON_free(their_text);
    cJSON_Delete(object);
    cJSON_Delete(ours);
    cJSON_Delete(theirs);
}

static void check_square_and_sizes(const char *string) {
    Error error = {0};
    Square square, same_square;
    if (square_parse(string, MAX_SIZE, &square))
        REQUIRE(square_parse(square_name(square).text, MAX_SIZE, &same_square) &&
                square == same_square);
    SizeSet sizes, same_sizes;
    if (!accepted(sizes_parse(string, &sizes, &error), &error))
        return;
    char *text = sizes_text(sizes);
    REQUIRE(sizes && (sizes | ALL_SIZES) == ALL_SIZES);
    REQUIRE(sizes_parse(text, &same_sizes, &error) && sizes == same_sizes);
    free(text);
}

void fuzz_openings(Input input) {
    check_square_and_sizes(input.string);
    Error error = {0};
    Openings read = {0}, again = {0};
    if (accepted(openings_parse(input.string, ALL_SIZES, &read, &error), &error)) {
        Text text = {0};
        openings_write(&read, &text);
        REQUIRE(openings_parse(text_string(&text), ALL_SIZES, &again, &error));
        REQUIRE(again.count == read.count);
        for (int i = 0; i < read.count; i++)
            REQUIRE(line_code(openings_line(&read, i)) == line_code(openings_line(&again, i)));
        text_free(&text);
    }
    openings_free(&read);
    openings_free(&again);
}

/* Writes the row out again, with every cell quoted. */
static bool copy_row(void *context, const SheetRow *row, Error *error) {
    (void)error;
    REQUIRE(row->line >= 1);
    for (int column = 0; column < 2; column++) {
        text_add(context, "\"");
        for (const char *byte = row->cells[column]; *byte; byte++)
            text_append(context, *byte == '"' ? "\"\"" : byte, *byte == '"' ? 2 : 1);
        text_add(context, "\",");
    }
    text_add(context, "not empty\n");
    return true;
}

static bool copy_sheet(const char *sheet, Text *copy) {
    static const SheetColumn COLUMNS[] = {{"first", {"name"}}, {"second", {"url"}}};
    Error error = {0};
    text_add(copy, "first,second,other\n");
    return accepted(
        sheet_read(sheet, &(SheetReader){{COLUMNS, 2, {3}}, NULL, copy_row, copy}, &error), &error);
}

/* No team is lost: a row gives way only to one that counts, and never a URL to none. */
static void check_signups(const char *sheet) {
    Error error = {0};
    Signups signups = {0};
    accepted(signups_parse(sheet, NULL, &signups, &error), &error);
    FOR_EACH (const Signup, row, &signups.rows) {
        const Signup *kept = row->replaced_by;
        REQUIRE(!kept || (!kept->replaced_by && (*kept->url || !*row->url)));
    }
    signups_free(&signups);
}

void fuzz_sheet(Input input) {
    check_signups(input.string);
    Text once = {0}, twice = {0};
    if (copy_sheet(input.string, &once))
        REQUIRE(copy_sheet(once.bytes, &twice) && string_equals(once.bytes, twice.bytes));
    text_free(&once);
    text_free(&twice);

    Error error = {0};
    Standings standings = {0};
    if (accepted(results_parse(input.string, NULL, &standings, NULL, &error), &error)) {
        int wins = 0, games = 0;
        standings_finish(&standings, RANK_BY_ELO);
        FOR_EACH (const Standing, row, &standings.rows) {
            REQUIRE(*row->name && unicode_is_printable(row->name));
            REQUIRE(row->rating.rated && __builtin_isfinite(row->rating.elo + row->rating.error));
            wins += row->wins;
            games += row->games;
        }
        REQUIRE(wins == standings.games && games == 2 * wins);
    }
    standings_free(&standings);
}

static void check_url(const char *string) {
    Error error = {0};
    Url url, again;
    if (!accepted(url_parse(string, &url, &error), &error))
        return;
    REQUIRE(string_after(url.text, "http://") || string_after(url.text, "https://"));
    REQUIRE(unicode_is_printable(url.text) && unicode_is_printable(url.host));
    REQUIRE(!strpbrk(url.text, " #"));
    REQUIRE(url_parse(url.text, &again, &error) && string_equals(url.text, again.text));
    REQUIRE(string_equals(url.host, again.host) && string_equals(url.path, again.path));
    REQUIRE(url.port == again.port && url_same_origin(url.text, again.text));
    url_free(&url);
    url_free(&again);
}

/* An address is stored as text, and `kings resume` must get the same one back. */
void fuzz_address(Input input) {
    check_url(input.string);
    Error error = {0};
    Address address, again;
    if (!accepted(address_parse(input.string, &address, &error), &error))
        return;
    char *text = address_text(&address);
    REQUIRE(address_read(text, &again, &error));
    char *same_text = address_text(&again);
    REQUIRE(string_equals(text, same_text) && address.kind == again.kind);
    REQUIRE(address.urls.count == again.urls.count &&
            address.command.fixed_port == again.command.fixed_port);
    free(text);
    free(same_text);
    address_free(&address);
    address_free(&again);
}

void fuzz_unicode(Input input) {
    Text escaped = {0}, lines = {0}, again = {0};
    unicode_escape(&escaped, input.bytes, input.length);
    const char *shown = text_string(&escaped);
    REQUIRE(unicode_is_printable(shown) && strlen(shown) == escaped.length);
    REQUIRE(unicode_valid_length(shown, escaped.length) == escaped.length);
    REQUIRE(unicode_width(shown) <= 2 * unicode_length(shown));
    if (strlen(input.string) == input.length)
        REQUIRE(string_equals(shown, input.string) == unicode_is_printable(input.string));
    unicode_escape_lines(&lines, input.bytes, input.length);
    unicode_escape(&again, text_string(&lines), lines.length);
    REQUIRE(string_equals(shown, text_string(&again)));
    char *composed = unicode_compose(shown), *twice = unicode_compose(composed);
    REQUIRE(unicode_is_printable(composed) && string_equals(composed, twice));
    free(unicode_fold(input.string));
    free(composed);
    free(twice);
    text_free(&escaped);
    text_free(&lines);
    text_free(&again);
}

static Square take_square(Input *input, int size) {
    int x = 1 + take(input, size);
    return square_at(x, 1 + take(input, size));
}

static bool passes_audit(const GameRecord *record) {
    char *problem = audit_record(record);
    bool passes = !problem;
    REQUIRE(passes || (*problem && unicode_is_printable(problem)));
    free(problem);
    return passes;
}

/* A byte picks each legal move, until one says that the rest of the input is the bot's reply. */
static GameState play_out(Input input, GameRecord *record) {
    Game game;
    GameAction action = game_begin(&game, record);
    while (action.state == GAME_ASK) {
        Moves moves = position_moves(&game.position);
        int choice = take(&input, 256);
        char body[32];
        snprintf(body, sizeof body, "{m:'%s'}", square_name(moves.to[choice % moves.count]).text);
        Reply reply = {.status = 200, .body = body, .length = strlen(body)};
        if (choice == '!') {
            reply.delivery = (Delivery)take(&input, DELIVERY_NO_SOCKET);
            reply.status = 100 * (2 + take(&input, 4));
            reply.body = input.bytes;
            reply.length = input.length;
        }
        action = game_step(&game, &reply);
    }
    return action.state;
}

/* What the referee decides passes the audit, and the other winner does not. */
void fuzz_audit(Input input) {
    GameRecord record = {0};
    int size = MIN_SIZE + take(&input, MAX_SIZE - MIN_SIZE + 1);
    record.opening.size = (uint8_t)size;
    for (int seat = 0; seat < SEATS; seat++)
        record.opening.starts[seat] = take_square(&input, size);
    if (record.opening.starts[SEAT_FIRST] == record.opening.starts[SEAT_SECOND]) {
        REQUIRE(!passes_audit(&record));
        return;
    }
    int changed_ply = take(&input, MAX_PLIES);
    Square changed_move = take_square(&input, size);
    if (play_out(input, &record) == GAME_NO_SHOW)
        record.reason = REASON_ABSENT;
    REQUIRE(passes_audit(&record));
    GameRecord forged = record;
    forged.winner = seat_other(record.winner);
    REQUIRE(!passes_audit(&forged) || record.reason == REASON_ABSENT);
    forged = record;
    forged.moves[changed_ply] = changed_move;
    forged.plies = GREATER(record.plies, changed_ply + 1);
    passes_audit(&forged);
    record_free(&record);
}
