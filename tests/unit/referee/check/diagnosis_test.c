#include "tests/unit/support.h"

#include "referee/check/diagnosis.h"

static void end_with_illegal_move(GameRecord *record, const char *square) {
    record->reason = REASON_ILLEGAL_MOVE;
    record->evidence.ply = record->plies + 1;
    text_format(&record->evidence.reply, "{\"m\": \"%s\"}", square);
}

static bool says(const char *cause, const char *words) {
    return words ? cause && strstr(cause, words) : !cause;
}

TEST(the_square_that_is_entered_again_tells_misreading_from_losing_track) {
    static const struct {
        const char *opening, *moves, *then, *lost_track, *misreading;
    } ROWS[] = {
        {"11 5|5 8|5", "5|6 7|5 5|7 8|6 6|6 9|6", "7|5", "each m", NULL},
        {"11 5|5 8|5", "5|6 9|5 5|7 10|5", "5|6", "that it has left", NULL},
        {"8 5|5 8|5", "5|6 8|4 5|7 8|3", "5|6", NULL, NULL},
        {"11 8|8 11|8", "8|9 10|8 8|10 11|7 9|9 11|6", "10|8", NULL, "in /play"},
        {"11 8|8 11|8", "9|8 11|7 10|9 11|6", "11|8", NULL, "in /start"},
        /* It takes 11|5 for 1|5, which is next to it. */
        {"11 1|5 9|5", "1|6 10|5 2|6 11|5", "1|5", NULL, "tried to capture"},
        {"11 8|8 11|8", "9|8 11|7 10|9 11|6", "5|5", NULL, NULL},
    };
    FOR_ROWS (row, ROWS) {
        GameRecord record = record_of(opening_of(row->opening), row->moves);
        end_with_illegal_move(&record, row->then);
        assert_that(says(diagnosis_of_lost_track(&record), row->lost_track) &&
                        says(diagnosis_of_misreading(&record), row->misreading),
                    "row %td", row - ROWS);
        record_free(&record);
    }
}

/* All the illegal moves that came late in a game were made by that one bot. */
TEST(the_bot_of_2015_that_misreads_is_never_said_to_lose_track) {
    cJSON *lines = data_lines("field-games.jsonl"), *line;
    int seen = 0;
    cJSON_ArrayForEach (line, lines) {
        GameRecord record = record_from_json(line);
        if (record.plies > 8 && string_equals(string_at(line, "reason"), "illegal_move")) {
            end_with_illegal_move(&record, string_at(cJSON_GetObjectItem(line, "then"), "m"));
            assert_null(diagnosis_of_reply(&record));
            assert_true(says(diagnosis_of_misreading(&record), "two-digit squares in /play"));
            seen++;
        }
        record_free(&record);
    }
    assert_int_equal(seen, 13);
    cJSON_Delete(lines);
}

TEST_GROUP(diagnosis, CASE(the_square_that_is_entered_again_tells_misreading_from_losing_track),
           CASE(the_bot_of_2015_that_misreads_is_never_said_to_lose_track))
