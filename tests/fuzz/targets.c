/*
 * What `make fuzz` runs. $FUZZ_TARGET picks a row of TARGETS; without it the program lists them.
 * A target may have first inputs in seeds/NAME/. None may open a socket or look up a host.
 */
#include "bots/bot.h"
#include "bots/learner/format.h"
#include "bots/learner/recall.h"
#include "bots/tune/checkpoint.h"
#include "referee/arena/address.h"
#include "referee/base/names.h"
#include "referee/base/sheet.h"
#include "referee/base/unicode.h"
#include "referee/game/audit.h"
#include "referee/game/game.h"
#include "referee/protocol/loose_json.h"
#include "referee/rules/openings.h"
#include "referee/stats/results.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#define REQUIRE(property) require(property, #property, __LINE__)

/* The same input twice: the bytes have no NUL after them, so that reading too far is caught. */
typedef struct {
    const char *bytes;
    size_t length;
    const char *string;
} Input;

static void require(bool holds, const char *property, int line) {
    if (holds)
        return;
    fprintf(stderr, __FILE__ ":%d: does not hold: %s\n", line, property);
    abort();
}

/* A parser fails exactly when it says why. Clears the error. */
static bool accepted(bool result, Error *error) {
    REQUIRE(result ? !error->kind : error->kind == ERROR_INPUT && *error->message);
    error_clear(error);
    return result;
}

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

static void fuzz_reply(Input input) {
    check_move(input);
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

static void fuzz_openings(Input input) {
    check_square_and_sizes(input.string);
    Error error = {0};
    Openings read = {0}, again = {0};
    if (accepted(openings_parse(input.string, ALL_SIZES, &read, &error), &error)) {
        Text text = {0};
        FOR_EACH (const Opening, opening, &read) {
            opening_write(*opening, &text);
            text_add(&text, "\n");
        }
        REQUIRE(openings_parse(text_string(&text), ALL_SIZES, &again, &error));
        REQUIRE(again.count == read.count);
        for (int i = 0; i < read.count; i++)
            REQUIRE(opening_code(openings_at(&read, i)) == opening_code(openings_at(&again, i)));
        text_free(&text);
    }
    free(read.items);
    free(again.items);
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
    static const SheetColumn COLUMNS[] = {{"first", "name"}, {"second", "url"}};
    Error error = {0};
    text_add(copy, "first,second,other\n");
    return accepted(sheet_read(sheet, &(SheetReader){COLUMNS, 2, copy_row, copy}, &error), &error);
}

static void fuzz_sheet(Input input) {
    Text once = {0}, twice = {0};
    if (copy_sheet(input.string, &once))
        REQUIRE(copy_sheet(once.bytes, &twice) && string_equals(once.bytes, twice.bytes));
    text_free(&once);
    text_free(&twice);

    Error error = {0};
    Standings standings = {0};
    if (accepted(results_parse(input.string, &standings, &error), &error)) {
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
    REQUIRE(!strpbrk(url.text, " ?#"));
    REQUIRE(url_parse(url.text, &again, &error) && string_equals(url.text, again.text));
    REQUIRE(string_equals(url.host, again.host) && string_equals(url.path, again.path));
    REQUIRE(url.port == again.port && url_same_origin(url.text, again.text));
    url_free(&url);
    url_free(&again);
}

/* An address is stored as text, and `kings resume` must get the same one back. */
static void fuzz_address(Input input) {
    check_url(input.string);
    Error error = {0};
    Address address, again;
    if (!accepted(address_parse(input.string, &address, &error), &error))
        return;
    char *text = address_text(&address);
    REQUIRE(address_read(text, &again, &error));
    char *same_text = address_text(&again);
    REQUIRE(string_equals(text, same_text) && address.kind == again.kind);
    REQUIRE(address.urls.count == again.urls.count && address.fixed_port == again.fixed_port);
    free(text);
    free(same_text);
    address_free(&address);
    address_free(&again);
}

static void fuzz_settings(Input input) {
    static const Setting TABLE[MAX_SETTINGS] = {{"depth", "", 1, 64, 6}, {"seed", "", -9, 999, 0}};
    Error error = {0};
    accepted(bot_check_spec(input.string, &error), &error);
    SettingValues values, again;
    if (!accepted(settings_parse(TABLE, input.string, &values, &error), &error))
        return;
    for (int i = 0; i < MAX_SETTINGS; i++)
        REQUIRE(values.numbers[i] >= TABLE[i].low && values.numbers[i] <= TABLE[i].high);
    char *text = string_format("seed=%d,depth=%d", settings_number(TABLE, &values, "seed", -1),
                               settings_number(TABLE, &values, "depth", -1));
    REQUIRE(settings_parse(TABLE, text, &again, &error));
    REQUIRE(memcmp(&values, &again, sizeof values) == 0);
    free(text);
}

static const Weight WEIGHTS[] = {{"room", 1, -5, 5}, {"centre", 2, 0, 1e9}, {NULL}};

static void require_read_back(const Weights *weights, const Weights *again) {
    for (int i = 0; WEIGHTS[i].key; i++) {
        REQUIRE(weights->values[i] >= WEIGHTS[i].low && weights->values[i] <= WEIGHTS[i].high);
        REQUIRE(again->values[i] == weights->values[i]);
    }
}

static void fuzz_weights(Input input) {
    Error error = {0};
    Weights weights = weights_at_start(WEIGHTS), again = {{0}};
    if (!accepted(weights_parse("mine", WEIGHTS, input.string, &weights, &error), &error))
        return;
    Text text = {0};
    weights_write("mine", WEIGHTS, &weights, &text);
    REQUIRE(weights_parse("mine", WEIGHTS, text.bytes, &again, &error));
    require_read_back(&weights, &again);
    text_free(&text);
}

static void fuzz_unicode(Input input) {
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

static int take(Input *input, int choices) {
    if (input->length == 0)
        return 0;
    input->length--;
    return (unsigned char)*input->bytes++ % choices;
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
            reply.delivery = (Delivery)take(&input, DELIVERY_OUR_FAULT);
            reply.status = 100 * (2 + take(&input, 4));
            reply.body = input.bytes;
            reply.length = input.length;
        }
        action = game_step(&game, &reply);
    }
    return action.state;
}

/* What the referee decides passes the audit, and the other winner does not. */
static void fuzz_audit(Input input) {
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

/* Whatever a memory holds, the learner must stay with the moves it is allowed. */
static void check_entry(Entry entry) {
    const Moves allowed = {{0, 1, 2}, 3};
    Moves recalled = recall_moves(&entry, allowed);
    REQUIRE(recalled.count >= 1 && recalled.count <= allowed.count);
    for (int i = 0; i < recalled.count; i++)
        REQUIRE(memchr(allowed.to, recalled.to[i], (size_t)allowed.count));
    entry_set_score(&entry, recalled.to[0], SCORE_LIMIT);
    REQUIRE(entry.count >= 1 && entry.count <= DIRECTIONS);
}

/* Adds to `rewritten` what the file leaves in a small book. Returns its intact length, or 0. */
static size_t read_memory(const Text *file, Text *rewritten) {
    Book book = book_new(2 * BOOK_WAYS);
    Error error = {0};
    size_t intact = 0;
    bool is_read = accepted(format_read(file, &book, &intact, &error), &error);
    format_add_header(rewritten);
    for (const Entry *slot = book.slots; is_read && slot < book.slots + book.capacity; slot++) {
        if (!slot->stamp)
            continue;
        REQUIRE(book_find(&book, slot->key) == slot);
        check_entry(*slot);
        format_add_entries(rewritten, slot, 1);
    }
    book_free(&book);
    return is_read ? intact : 0;
}

static void require_same_memory(const Text *file, const Text *expected) {
    Text found = {0};
    REQUIRE(read_memory(file, &found) == file->length);
    REQUIRE(found.length == expected->length &&
            memcmp(found.bytes, expected->bytes, found.length) == 0);
    text_free(&found);
}

/* Neither cutting off a torn write nor rewriting the file may change what it holds. */
static size_t check_memory(const Text *file) {
    Text rewritten = {0}, mended = {0};
    size_t intact = read_memory(file, &rewritten);
    if (intact) {
        REQUIRE(intact <= file->length);
        text_append(&mended, file->bytes, intact);
        require_same_memory(&mended, &rewritten);
        require_same_memory(&rewritten, &rewritten);
    }
    text_free(&rewritten);
    text_free(&mended);
    return intact;
}

static Entry take_entry(Input *input) {
    Entry entry = {.key = (uint64_t)take(input, 256)};
    /* Both the lowest stamps and the highest. */
    entry.stamp = (uint64_t)(take(input, 256) - 16);
    entry.count = take(input, DIRECTIONS + 1);
    for (int i = 0; i < entry.count; i++) {
        entry.moves[i].to = (Square)take(input, 256);
        entry.moves[i].score = (int16_t)(INT16_MIN + 257 * take(input, 256));
    }
    return entry;
}

/* Chance makes no checksum, so the input also picks games to write, and where a crash tears them.
 */
static void check_torn_memory(Input input) {
    enum { LONGEST_GAME = 4 };
    size_t lost = (size_t)take(&input, 256), zeros = (size_t)take(&input, 256);
    Text whole = {0}, torn = {0};
    LIST(size_t) ends = {0};
    format_add_header(&whole);
    while (input.length > 0) {
        Entry game[LONGEST_GAME];
        int count = 1 + take(&input, LONGEST_GAME);
        for (int i = 0; i < count; i++)
            game[i] = take_entry(&input);
        format_add_entries(&whole, game, count);
        LIST_PUSH(&ends, whole.length);
    }
    size_t expected = MEMORY_HEADER_BYTES;
    text_append(&torn, whole.bytes, whole.length - LESSER(lost, whole.length - expected));
    FOR_EACH (const size_t, end, &ends)
        expected = *end <= torn.length ? *end : expected;
    for (; zeros > 0; zeros--)
        text_append(&torn, "", 1);
    REQUIRE(check_memory(&torn) == expected);
    text_free(&whole);
    text_free(&torn);
    free(ends.items);
}

static void fuzz_memory(Input input) {
    Text file = {0};
    text_append(&file, input.bytes, input.length);
    check_memory(&file);
    text_free(&file);
    check_torn_memory(input);
}

static void check_checkpoint(const char *text) {
    static const Strategy STRATEGY = {.name = "mine", .weights = WEIGHTS};
    static const char SETTINGS[] = "seed = 7\npairs = 1\n";
    Tuner tuner = {.strategy = &STRATEGY, .size = MIN_POPULATION}, again = tuner;
    Error error = {0};
    uint64_t seed = 0;
    checkpoint_peek_seed(text, &seed);
    if (accepted(checkpoint_read(text, SETTINGS, &tuner, &error), &error)) {
        REQUIRE(seed == 7 && tuner.generation >= 0 && tuner.generation <= MAX_GENERATIONS);
        REQUIRE(!tuner.ranked == (tuner.generation == 0));
        char *written = checkpoint_write(&tuner, SETTINGS);
        REQUIRE(checkpoint_read(written, SETTINGS, &again, &error));
        REQUIRE(again.generation == tuner.generation);
        for (int i = 0; tuner.ranked && i < tuner.size; i++)
            require_read_back(&tuner.ranked[i], &again.ranked[i]);
        free(written);
    }
    free(tuner.ranked);
    free(again.ranked);
}

/* Chance makes no checksum, so the input is also tried with the right one after it. */
static void fuzz_checkpoint(Input input) {
    check_checkpoint(input.string);
    char *sealed =
        string_format("%schecksum = %016" PRIx64 "\n", input.string, hash_string(0, input.string));
    check_checkpoint(sealed);
    free(sealed);
}

static const struct {
    const char *name;
    void (*run)(Input input);
} TARGETS[] = {
    {"address", fuzz_address},       /* URLs, replicas and commands */
    {"reply", fuzz_reply},           /* moves, greetings and loose JSON */
    {"sheet", fuzz_sheet},           /* CSV, and results as far as their ratings */
    {"openings", fuzz_openings},     /* squares, sizes and openings files */
    {"unicode", fuzz_unicode},       /* escaping and normalizing */
    {"audit", fuzz_audit},           /* games, from the referee to `kings verify` */
    {"settings", fuzz_settings},     /* strategies' names and settings */
    {"weights", fuzz_weights},       /* weights files, read and written back */
    {"memory", fuzz_memory},         /* the learner's file, whole and torn */
    {"checkpoint", fuzz_checkpoint}, /* what `kings tune` resumes from */
};

static void (*run_target)(Input input);

int LLVMFuzzerInitialize(int *count, char ***arguments);
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerInitialize(int *count, char ***arguments) {
    (void)count, (void)arguments;
    const char *wanted = getenv("FUZZ_TARGET");
    for (size_t i = 0; i < COUNT_OF(TARGETS); i++)
        if (string_equals(wanted, TARGETS[i].name))
            run_target = TARGETS[i].run;
    if (run_target)
        return 0;
    if (wanted)
        fprintf(stderr, "there is no target \"%s\"; these are the ones there are:\n", wanted);
    for (size_t i = 0; i < COUNT_OF(TARGETS); i++)
        fprintf(wanted ? stderr : stdout, "%s\n", TARGETS[i].name);
    exit(wanted ? EXIT_FAILURE : EXIT_SUCCESS);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    Text text = {0};
    text_append(&text, (const char *)data, size);
    /* A copy has no room to spare, in which a stray read could hide. */
    char *string = string_copy(text.bytes);
    text_free(&text);
    run_target((Input){(const char *)data, size, string});
    free(string);
    return 0;
}
