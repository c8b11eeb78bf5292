#include "bots/sim.h"
#include "tests/unit/bots/drawing.h"

/* Compiled in, to reach its static functions. Its public names are changed to avoid a clash. */
#define STRATEGY_LEARNER STRATEGY_LEARNER_UNDER_TEST
#include "bots/learner/learner.c" /* NOLINT(bugprone-suspicious-include) */

TEST(keys_never_change_and_ignore_the_seat) {
    Position position = position_start(opening_of("8 1|1 8|8"));
    Position swapped = position_start(opening_of("8 8|8 1|1"));
    assert_int_equal(book_key(&position), 0x2181300AD8784157U);
    assert_int_not_equal(book_key(&position), book_key(&swapped));
    swapped.plies = 1;
    assert_int_equal(book_key(&position), book_key(&swapped));
}

TEST(a_full_bucket_forgets_its_stalest_position) {
    Book book = book_new(BOOK_WAYS);
    for (uint64_t key = 0; key < BOOK_WAYS; key++)
        book_put(&book, &(BookEntry){.key = key, .stamp = 10 + key});
    book_put(&book, &(BookEntry){.key = 0, .stamp = 20});
    book_put(&book, &(BookEntry){.key = 100, .stamp = 21});
    book_put(&book, &(BookEntry){.key = 101, .stamp = 1});
    assert_true(book_find(&book, 0) && book_find(&book, 2) && book_find(&book, 100));
    assert_false(book_find(&book, 1) || book_find(&book, 101));
    book_free(&book);
}

TEST(moves_are_kept_best_first) {
    BookEntry entry = {0};
    Rng rng = rng_seeded(1);
    for (int i = 0; i < 500; i++) {
        Square to = (Square)rng_below(&rng, DIRECTIONS + 1);
        int score = rng_below(&rng, 41) - 20;
        entry_set_score(&entry, to, score);
        assert_int_equal(entry_score(&entry, to), score);
        for (int place = 1; place < entry.count; place++)
            assert_true(entry.moves[place - 1].score >= entry.moves[place].score);
    }
    assert_int_equal(entry.count, DIRECTIONS);
}

TEST(recall_prefers_a_winner_then_the_untried_then_the_least_bad) {
    Moves allowed = {{0, 1, 2}, 3};
    BookEntry entry = {0};
    assert_owned_string(moves_text_sorted(recall_moves(NULL, allowed)), "1|1 2|1 3|1");
    entry_set_score(&entry, 7, 100); /* not allowed */
    entry_set_score(&entry, 0, -5);
    assert_owned_string(moves_text_sorted(recall_moves(&entry, allowed)), "2|1 3|1");
    entry_set_score(&entry, 1, 5);
    assert_owned_string(moves_text_sorted(recall_moves(&entry, allowed)), "2|1");
    entry_set_score(&entry, 1, -9);
    entry_set_score(&entry, 2, -7);
    assert_owned_string(moves_text_sorted(recall_moves(&entry, allowed)), "1|1");
}

TEST(the_result_is_inferred_from_the_last_move) {
    static const struct {
        const char *drawing, *move;
        Outcome outcome;
    } ROWS[] = {
        {".AB.", "3|1", OUTCOME_WON},       /* it captured */
        {"A..#B", "2|1", OUTCOME_WON},      /* the other is trapped */
        {"A.#B", "2|1", OUTCOME_WON},       /* both are, and the other is to move */
        {"#.# A.B", "2|1", OUTCOME_LOST},   /* it can be captured */
        {"A.#B.", "2|1", OUTCOME_LOST},     /* it is trapped */
        {"A..B", "2|1", OUTCOME_UNKNOWN},   /* it would have been asked to capture */
        {"A..#B.", "2|1", OUTCOME_UNKNOWN}, /* abandoned */
    };
    FOR_ROWS (row, ROWS) {
        Position last = position_after(position_drawn(row->drawing), square_of(row->move));
        assert_that(outcome_infer(&last) == row->outcome, "%s", row->drawing);
    }
}

/* Two moves east along a corridor, the second from `ending`. */
static int back_up(Book *book, const char *ending) {
    Trail trail = {0};
    BookEntry changed[TRAIL_LIMIT];
    Position first = position_drawn("A...#B.."), second = position_drawn(ending);
    trail_add(&trail, &first, square_of("2|1"));
    trail_add(&trail, &second, square_of("3|1"));
    return trail_back_up(&trail, book, changed);
}

static int score_in(const Book *book, const char *drawing, const char *move) {
    Position position = position_drawn(drawing);
    const BookEntry *entry = book_find(book, book_key(&position));
    return entry ? entry_score(entry, square_of(move)) : 0;
}

TEST(a_result_is_backed_up_through_the_whole_game) {
    Book book = book_new(64);
    assert_int_equal(back_up(&book, "#A..#.B"), 0);
    assert_int_equal(score_in(&book, "A...#B..", "2|1"), 0);
    for (int i = 0; i < 100; i++)
        assert_int_equal(back_up(&book, "#A.##.B"), 2);
    assert_true(score_in(&book, "A...#B..", "2|1") < 0);
    assert_int_equal(back_up(&book, "#A..##B"), 2);
    assert_true(score_in(&book, "A...#B..", "2|1") > 0);
    assert_true(score_in(&book, "#A..##B", "3|1") > 0);
    assert_true(score_in(&book, "#A.##.B", "3|1") < 0);
    book_free(&book);
}

TEST(guesses_follow_the_weights_of_each_stage) {
    enum { DRAWS = 4000 };
    static const uint8_t PLIES[STAGES] = {0, 10, 32};
    Position position = position_drawn("....B ..... .A... ..#..");
    Moves moves = position_moves(&position);
    Rng rng = rng_seeded(1);
    Square corner = square_of("1|1");
    double earlier_share = 0;
    for (Stage stage = 0; stage < STAGES; stage++) {
        position.plies = PLIES[stage];
        assert_int_equal(guess_stage(&position), stage);
        int total = 0, drawn = 0;
        for (int i = 0; i < moves.count; i++)
            total += guess_weight(&position, moves.to[i]);
        for (int i = 0; i < DRAWS; i++)
            drawn += guess_move(&position, &moves, &rng) == corner;
        double share = (double)guess_weight(&position, corner) / total;
        assert_near((double)drawn / DRAWS, share, 0.015);
        assert_true(share > earlier_share);
        earlier_share = share;
    }
}

static void check_safety(const GameRecord *record, Seat seat) {
    for (int ply = seat; ply < record->plies; ply += 2) {
        Position position = record_position(record, ply);
        assert_true(square_distance(record->moves[ply], position_waiter(&position)) != 1 ||
                    kit_safe_moves(&position).count == 0);
    }
}

static int wins_in_the_last_100(uint64_t seed) {
    Bot learner, reference;
    Error error = {0};
    assert_true(bot_open(&learner, "learner", &error) && bot_open(&reference, "reference", &error));
    Openings openings = openings_corners(1 << 8);
    Rng rng = rng_seeded(seed);
    int wins = 0;
    for (int game = 0; game < 1000; game++) {
        GameRecord record = {.opening = openings_at(&openings, game / 2)};
        Seat seat = game % 2 ? SEAT_SECOND : SEAT_FIRST;
        Bot *bots[SEATS] = {&reference, &reference};
        bots[seat] = &learner;
        record.seeds[seat] = (uint32_t)rng_next(&rng);
        sim_play(bots, &record);
        if (game < 50)
            check_safety(&record, seat);
        wins += game >= 900 && record.winner == seat;
    }
    free(openings.items);
    bot_close(&learner);
    bot_close(&reference);
    return wins;
}

TEST(it_learns_to_beat_reference_without_a_needless_unsafe_step) {
    for (uint64_t seed = 1; seed <= 10; seed++)
        assert_in_range(wins_in_the_last_100(seed), 90, 100);
}

TEST_GROUP(learner, CASE(keys_never_change_and_ignore_the_seat),
           CASE(a_full_bucket_forgets_its_stalest_position), CASE(moves_are_kept_best_first),
           CASE(recall_prefers_a_winner_then_the_untried_then_the_least_bad),
           CASE(the_result_is_inferred_from_the_last_move),
           CASE(a_result_is_backed_up_through_the_whole_game),
           CASE(guesses_follow_the_weights_of_each_stage),
           CASE(it_learns_to_beat_reference_without_a_needless_unsafe_step))
