/* Targets for what the shipped bots and the tuner read. */
#include "base/blob.h"
#include "bots/bot.h"
#include "bots/tune/tuner.h"
#include "tests/fuzz/targets.h"

#include <inttypes.h>
#include <string.h>

/* Compiled in, to reach its static functions. Its public names are changed to avoid a clash. */
#define STRATEGY_LEARNER STRATEGY_LEARNER_UNDER_TEST
#include "bots/learner/learner.c" /* NOLINT(bugprone-suspicious-include) */

#define proof_log_open proof_log_open_under_test
#define proof_log_add proof_log_add_under_test
#define proof_log_has_failed proof_log_has_failed_under_test
#define proof_log_close proof_log_close_under_test
#include "bots/engine/solver/proof_log.c" /* NOLINT(bugprone-suspicious-include) */

void fuzz_settings(Input input) {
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

static const Weight WEIGHT_TABLE[] = {{"room", 1, -5, 5}, {"centre", 2, 0, 1e9}, {NULL}};

static void require_read_back(const Weights *weights, const Weights *again) {
    for (int i = 0; WEIGHT_TABLE[i].key; i++) {
        REQUIRE(weights->values[i] >= WEIGHT_TABLE[i].low &&
                weights->values[i] <= WEIGHT_TABLE[i].high);
        REQUIRE(again->values[i] == weights->values[i]);
    }
}

void fuzz_weights(Input input) {
    Error error = {0};
    Weights weights = weights_at_start(WEIGHT_TABLE), again = {{0}};
    if (!accepted(weights_parse("mine", WEIGHT_TABLE, input.string, &weights, &error), &error))
        return;
    Text text = {0};
    weights_write("mine", WEIGHT_TABLE, &weights, &text);
    REQUIRE(weights_parse("mine", WEIGHT_TABLE, text.bytes, &again, &error));
    require_read_back(&weights, &again);
    text_free(&text);
}

/* Whatever a memory holds, the learner must stay with the moves it is allowed. */
static void check_entry(BookEntry entry) {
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
    for (const BookEntry *slot = book.slots; is_read && slot < book.slots + book.capacity; slot++) {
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

static BookEntry take_entry(Input *input) {
    BookEntry entry = {.key = (uint64_t)take(input, 256)};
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
        BookEntry game[LONGEST_GAME];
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

void fuzz_memory(Input input) {
    Text file = {0};
    text_append(&file, input.bytes, input.length);
    check_memory(&file);
    text_free(&file);
    check_torn_memory(input);
}

static void check_checkpoint(const char *text) {
    static const Strategy STRATEGY = {.name = "mine", .weights = WEIGHT_TABLE};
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
void fuzz_checkpoint(Input input) {
    check_checkpoint(input.string);
    char *sealed =
        string_format("%schecksum = %016" PRIx64 "\n", input.string, hash_string(0, input.string));
    check_checkpoint(sealed);
    free(sealed);
}

static bool unwraps(const Text *blob) {
    Text bytes = {0};
    Error error = {0};
    text_append(&bytes, blob->bytes, blob->length);
    bool is_whole =
        accepted(blob_unwrap((BlobKind){"network", 1, 1}, "input", &bytes, &error), &error);
    text_free(&bytes);
    return is_whole;
}

/* The fuzzer learns checksums from the comparisons that it watches, so some inputs are sound. */
void fuzz_network(Input input) {
    Text blob = {0};
    text_add(&blob, take(&input, 2) ? "kings network " : "");
    text_append(&blob, input.bytes, input.length);
    if (unwraps(&blob)) {
        REQUIRE(memchr(blob.bytes, '\n', blob.length));
        blob.bytes[take(&input, (int)blob.length)] ^= 1;
        REQUIRE(!unwraps(&blob));
    }
    text_free(&blob);
}

/* Whatever numbers a sound line has, the table gives the value that its first word names. */
void fuzz_proofs(Input input) {
    ProofLine line;
    snprintf(line.text, sizeof line.text, "%s", input.string);
    Node node = {0};
    if (!parse(line, &node.position, &(ProofNumbers){0}))
        return;
    ProofTable *table = proof_table_new(0, 0);
    take_in(line, table, &(ProofsRead){0});
    node.key = proof_key(table, &node.position.open, position_mover(&node.position),
                         position_waiter(&node.position));
    Value value = node_value(table, &node);
    REQUIRE((value == VALUE_WIN) == (string_after(line.text, "win ") != NULL));
    REQUIRE((value == VALUE_LOSS) == (string_after(line.text, "loss ") != NULL));
    proof_table_free(table);
}
