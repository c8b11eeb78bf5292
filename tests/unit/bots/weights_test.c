#include "tests/unit/support.h"

#include "base/file.h"
#include "bots/catalog.h"
#include "bots/weights.h"

#include <unistd.h>

static const Weight TABLE[] = {{"room", 1, -5, 5}, {"centre", 2, 0, 10}, {NULL}};

/* Through a file, as a bot does it. */
static bool load(const char *content, Weights *weights, Error *error) {
    char path[] = "/tmp/kings-weights-test-XXXXXX";
    close(mkstemp(path));
    assert_true(file_write_text(path, content, error));
    char *text = file_read_text(path, WEIGHTS_FILE_LIMIT_MIB, error);
    unlink(path);
    *weights = weights_at_start(TABLE);
    bool valid = text && weights_parse("mine", TABLE, text, weights, error);
    free(text);
    return valid;
}

TEST(files_are_read_as_people_type_them) {
    static const char *const FILES[] = {
        "room = -1.5\ncentre = 3\n",
        "centre=3\nroom=-1.5",
        "room = -1.5\r\ncentre = 3\r\n",
        "room = -1.5\rcentre = 3\r",
        "\xEF\xBB\xBFroom = -1.5\ncentre = 3\n",
        "Strategy = MINE\nROOM = -1.5\nCentre = 3\n",
        "# mine\n\n  room = -1.5 # was 1\n#room = 4\ncentre = 3#\n",
        "room\t-1.5\ncentre: 3.0  \n",
        "room,-15e-1\ncentre;3\n",
    };
    FOR_ROWS (file, FILES) {
        Weights weights;
        Error error = {0};
        assert_that(load(*file, &weights, &error), "%s: %s", *file, error.message);
        assert_that(weights.values[0] == -1.5 && weights.values[1] == 3, "misread %s", *file);
    }
}

TEST(a_weight_that_is_not_named_keeps_its_start) {
    Weights weights;
    assert_true(load("centre = 10", &weights, &(Error){0}));
    assert_true(weights.values[0] == 1 && weights.values[1] == 10);
}

TEST(mistakes_are_named_with_their_line) {
    static const struct {
        const char *file, *words;
    } ROWS[] = {
        {"room = 1,5", "with a point for decimals, not \"1,5\""},
        {"room = ,5", "with a point for decimals, not \",5\""},
        {"\r\n# note\r\nroom = 5.1", "line 3: room takes a number from -5 to 5"},
        {"centre = -0.1", "from 0 to 10"},
        {"room = nan", "not \"nan\""},
        {"room = 1 2", "not \"1 2\""},
        {"room", "not \"\""},
        {"room = 1\n= 2", "line 2: mine has no weight \"\""},
        {"room = 1\ncenter = 2", "line 2: mine has no weight \"center\""},
        {"strategy = theirs\nroom = 1", "for theirs, not for mine"},
        {"", "no weights"},
        {"# room = 1\n", "no weights"},
        {"room = 1 # caf\xE9", "not UTF-8"},
    };
    FOR_ROWS (row, ROWS) {
        Weights weights;
        Error error = {0};
        assert_that(!load(row->file, &weights, &error), "accepted %s", row->file);
        assert_refused(&error, row->words);
    }
}

TEST(what_is_written_is_read_back_exactly) {
    Rng rng = rng_seeded(1);
    for (int i = 0; i < 200; i++) {
        Weights weights = {{10 * rng_fraction(&rng) - 5, rng_below(&rng, 100) / 10.0}};
        Weights again = {{0}};
        Text text = {0};
        weights_write("mine", TABLE, &weights, &text);
        assert_true(weights_parse("mine", TABLE, text.bytes, &again, &(Error){0}));
        assert_memory_equal(&weights, &again, sizeof weights);
        text_free(&text);
    }
}

TEST(short_numbers_are_written_short) {
    Text text = {0};
    weights_write("mine", TABLE, &(Weights){{0.1, 7}}, &text);
    assert_owned_string(text_take(&text), "strategy = mine\nroom = 0.1\ncentre = 7\n");
}

TEST(every_shipped_weight_starts_within_its_bounds) {
    for (const Strategy *const *strategy = STRATEGIES; *strategy; strategy++) {
        const Weight *table = (*strategy)->weights;
        assert_in_range(weights_count(table), 0, MAX_WEIGHTS);
        for (const Weight *row = table; row && row->key; row++)
            assert_that(row->low <= row->start && row->start <= row->high, "%s", row->key);
    }
}

TEST_GROUP(weights, CASE(files_are_read_as_people_type_them),
           CASE(a_weight_that_is_not_named_keeps_its_start),
           CASE(mistakes_are_named_with_their_line), CASE(what_is_written_is_read_back_exactly),
           CASE(short_numbers_are_written_short),
           CASE(every_shipped_weight_starts_within_its_bounds))
