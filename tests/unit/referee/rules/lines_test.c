#include "tests/unit/support.h"

static bool write_back(void *text, const PositionLine *line, Error *error) {
    (void)error;
    position_line_write(line, text);
    return true;
}

static char *rewritten(const char *file, Error *error) {
    Text text = {0};
    position_lines_read(file, write_back, &text, error);
    return text_take(&text);
}

TEST(lines_are_read_as_people_type_them) {
    static const char *const FILES[][2] = {
        {"8 1|1 8|8", "8 1|1 8|8\n"},
        {"8 1|1 8|8 2|2 #", "8 1|1 8|8 2|2\n"},
        {"My suite\n8,1|1,8|8,2|2,7|7,BEST,3|3,3 | 2,3|3,,\n", "8 1|1 8|8 2|2 7|7 best 3|3 3|2\n"},
        {"8\t1|1 8|8 Avoid 1|2#  easy: a # b ", "8 1|1 8|8 avoid 1|2 # easy: a # b\n"},
        {"8 1|1 8|8 avoid 1|2 best 2|2", "8 1|1 8|8 best 2|2 avoid 1|2\n"},
        {"8 1|1 2|2 best 2|2", "8 1|1 2|2 best 2|2\n"},
    };
    FOR_ROWS (row, FILES) {
        Error error = {0};
        assert_owned_string(rewritten((*row)[0], &error), (*row)[1]);
        assert_no_error(&error);
    }
}

TEST(bad_lines_are_refused_by_number) {
    static const char *const FILES[][2] = {
        {"\n8 1|1 8|8 3|3", "line 2: ply 1 is illegal: the first player is on 1|1, and 3|3 is not"},
        {"8 1|1 8|8 2|2 7|7 1|1", "ply 3 is illegal: the first player is on 2|2, and 1|1 has been"},
        {"8 1|1 8|8 2|2 best 3|3", "the second player is on 8|8, and 3|3 is not one step away"},
        {"8 1|1 8|8 2|2 9|9", "9|9 is off the board"},
        {"8 1|1 8|8 2-2", "ply 1, \"2-2\", is not a square"},
        {"8 1|1 8|8 bm 2|2", "expected a square, \"best\" or \"avoid\", not \"bm\""},
        {"8 1|1 8|8 best", "no square follows \"best\""},
        {"8 1|1 8|8 avoid best 2|2", "no square follows \"avoid\""},
        {"8 1|1 2|2 2|2", "the game is over after ply 1: the second player was captured"},
        {"8 1|2 8|8 2|2 7|7 2|1 6|6 1|1 5|5",
         "the game is over after ply 6: the first player has no move"},
        {"8 1|1 8|8 avoid 1|2 2|2 2|1", "rules out every move"},
        {"8 1|1 8|8 best 2|2 avoid 2|2", "rules out every move"},
        {"8\n8 1|1 8|8\n7 1|1 2|2", "2 lines are bad:\n  line 1: expected a size and two squares, "
                                    "such as 11 3|4 9|9\n  line 3: the size"},
        {"8\n8\n8\n8\n8\n8\n8\n8\n8\n8\n8\n8\n", "9|9\n  and 2 more"},
    };
    FOR_ROWS (row, FILES) {
        Error error = {0};
        free(rewritten((*row)[0], &error));
        assert_refused(&error, (*row)[1]);
    }
}

TEST(any_line_that_is_written_is_read_back) {
    Rng rng = rng_seeded(1);
    for (int trial = 0; trial < 300; trial++) {
        PositionLine line = {.line.opening = any_opening(&rng), .comment = "two\nlines"};
        Position position = line_position(&line.line);
        for (int wanted = rng_below(&rng, 60); wanted > 0; wanted--) {
            Moves moves = position_moves(&position);
            Square move = moves.to[rng_below(&rng, moves.count)];
            Position next = position_after(position, move);
            if (position_moves(&next).count == 0)
                continue;
            line.line.moves[line.line.plies++] = move;
            position = next;
        }
        Moves legal = position_moves(&position);
        for (int i = 0; i < legal.count; i++) {
            Moves *list = i == 0 || rng_below(&rng, 2) ? &line.best : &line.avoid;
            list->to[list->count++] = legal.to[i];
            assert_int_equal(position_line_accepts(&line, legal.to[i]), list == &line.best);
        }
        Text text = {0};
        Error error = {0};
        position_line_write(&line, &text);
        assert_owned_string(rewritten(text_string(&text), &error), text_string(&text));
        assert_no_error(&error);
        text_free(&text);
    }
}

TEST_GROUP(lines, CASE(lines_are_read_as_people_type_them), CASE(bad_lines_are_refused_by_number),
           CASE(any_line_that_is_written_is_read_back))
