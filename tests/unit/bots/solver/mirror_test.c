#include "bots/solver/mirror.h"
#include "tests/unit/bots/solver/naive.h"

TEST(a_mirror_goes_through_both_kings_and_fits_every_square) {
    static const struct {
        const char *board, *square, *image;
    } CASES[] = {
        {"..O ... X..", "1|2", "2|1"},
        {"X.. ... ..O", "1|2", "2|3"},
        {".O. ... .X.", "1|1", "3|1"},
        {"... X.O ...", "1|1", "1|3"},
        {"#.O ... X.#", "1|2", "2|1"},
        {"..O ... X..", "2|2", "2|2"},
        {"#.O ... X..", "1|2", "1|2"},
        /* Swapping the kings is no symmetry, since only one of them is to move. */
        {"... ... X.O", "1|2", "1|2"},
    };
    FOR_ROWS (row, CASES) {
        Position position = position_drawn(row->board);
        assert_that(mirror_image(&position, square_of(row->square)) == square_of(row->image),
                    "%s in %s", row->square, row->board);
    }
}

TEST_GROUP(solver_mirror, CASE(a_mirror_goes_through_both_kings_and_fits_every_square))
