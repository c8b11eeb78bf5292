#include "bots/engine/solver/mirror.h"
#include "tests/unit/bots/drawing.h"

TEST(a_mirror_goes_through_both_kings_and_fits_every_square) {
    static const struct {
        const char *board, *square, *image;
    } CASES[] = {
        {"..B ... A..", "1|2", "2|1"},
        {"A.. ... ..B", "1|2", "2|3"},
        {".B. ... .A.", "1|1", "3|1"},
        {"... A.B ...", "1|1", "1|3"},
        {"#.B ... A.#", "1|2", "2|1"},
        {"..B ... A..", "2|2", "2|2"},
        {"#.B ... A..", "1|2", "1|2"},
        /* Swapping the kings is no symmetry, since only one of them is to move. */
        {"... ... A.B", "1|2", "1|2"},
    };
    FOR_ROWS (row, CASES) {
        Position position = position_drawn(row->board);
        position.size = 3;
        assert_that(mirror_image(&position, square_of(row->square)) == square_of(row->image),
                    "%s in %s", row->square, row->board);
    }
}

TEST_GROUP(solver_mirror, CASE(a_mirror_goes_through_both_kings_and_fits_every_square))
