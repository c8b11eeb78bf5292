#include "tests/unit/support.h"

#include "bots/engine/solver/node.h"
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

static Bitboard moves_of(const Children *children) {
    Bitboard moves = {{0}};
    for (int i = 0; i < children->count; i++) {
        assert_true(i == 0 || children->items[i - 1].promise >= children->items[i].promise);
        bitboard_add(&moves, node_move(&children->items[i]));
    }
    return moves;
}

static Node node_drawn(const char *board) {
    ProofTable *table = proof_table_new(0, 0);
    Node node = node_survey(kit_best(), table, position_drawn(board));
    proof_table_free(table);
    return node;
}

TEST(a_survey_forgets_what_no_king_can_reach) {
    Node node = node_drawn("A...B ##### ..... ..... .....");
    Position bare = position_drawn("A...B ##### ##### ##### #####");
    assert_memory_equal(&node.position.open, &bare.open, sizeof bare.open);
    assert_int_equal(node.room, 3);
    assert_false(node.is_sealed);
    assert_true(node_drawn("A.#.B ##### ..... ..... .....").is_sealed);
}

TEST(the_move_that_shuts_the_opponent_in_comes_first) {
    Node node = node_drawn("..... ..A.. ##.## ##.## ##..B");
    Children children;
    ProofTable *table = proof_table_new(0, 0);
    node_expand(kit_best(), table, &node, &children);
    proof_table_free(table);
    assert_int_equal(children.count, 6);
    assert_int_equal(node_move(&children.items[0]), square_of("3|3"));
}

TEST(ordering_keeps_every_safe_move_or_its_image_and_no_other) {
    Rng rng = rng_seeded(3);
    ProofTable *table = proof_table_new(0, 0);
    for (int i = 0; i < 200; i++) {
        Node node = node_survey(kit_best(), table, position_start(any_opening(&rng)));
        Moves safe = kit_safe_moves(&node.position);
        if (square_distance(node.position.kings[0], node.position.kings[1]) < 2)
            continue;
        Bitboard expected = {{0}};
        for (int move = 0; move < safe.count; move++)
            bitboard_add(&expected,
                         LESSER(safe.to[move], mirror_image(&node.position, safe.to[move])));
        Children children;
        node_expand(kit_best(), table, &node, &children);
        Bitboard moves = moves_of(&children);
        assert_memory_equal(&moves, &expected, sizeof expected);
    }
    proof_table_free(table);
}

TEST(stored_numbers_never_shrink_and_never_replace_a_proof) {
    Rng rng = rng_seeded(7);
    ProofTable *table = proof_table_new(1 << 20, 0);
    Node node = node_survey(kit_best(), table, position_start(opening_from_corners(8)));
    for (int i = 0; i < 2000; i++) {
        float win = (float)ldexp(1 + rng_fraction(&rng), rng_below(&rng, 61) - 23);
        ProofNumbers found = {0};
        node_store(table, &node, (ProofNumbers){win, 1}, 1);
        assert_true(node_find(table, &node, &found));
        assert_true(found.win >= win && found.win <= 1.25F * win && found.loss == 1);
    }
    const float EXTREMES[] = {1e-30F, 1e30F};
    FOR_ROWS (extreme, EXTREMES) {
        node_store(table, &node, (ProofNumbers){*extreme, *extreme}, 1);
        assert_int_equal(node_value(table, &node), VALUE_UNKNOWN);
    }
    node_store(table, &node, numbers_proven(false), 1);
    node_store(table, &node, (ProofNumbers){1, 1}, 1000);
    assert_int_equal(node_value(table, &node), VALUE_LOSS);
    proof_table_free(table);
}

TEST_GROUP(node, CASE(a_mirror_goes_through_both_kings_and_fits_every_square),
           CASE(a_survey_forgets_what_no_king_can_reach),
           CASE(the_move_that_shuts_the_opponent_in_comes_first),
           CASE(ordering_keeps_every_safe_move_or_its_image_and_no_other),
           CASE(stored_numbers_never_shrink_and_never_replace_a_proof))
