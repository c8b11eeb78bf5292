#include "tests/unit/support.h"

#include "referee/compare/gate.h"

/*
 * A pair is written as two letters, for NEW's games from the first seat and from the second:
 * w and l for won and lost on the board, O for won by OLD's fault and N for lost by NEW's.
 */
static GameRecord game_of(int pair, Seat seat, char letter) {
    GameRecord record = {
        .id = 2 * pair + (int)seat + 1,
        .fixture = {.round = 1, .pair = pair},
        .winner = strchr("wO", letter) ? seat : seat_other(seat),
        .reason = letter == 'O'   ? REASON_TIMEOUT
                  : letter == 'N' ? REASON_ILLEGAL_MOVE
                                  : REASON_CAPTURE,
    };
    record.fixture.players[seat] = VERSION_NEW;
    record.fixture.players[seat_other(seat)] = VERSION_OLD;
    return record;
}

static void record_game(Gate *gate, int pair, Seat seat, char letter) {
    GameRecord record = game_of(pair, seat, letter);
    gate_record(gate, &record);
}

static void add_pairs(Gate *gate, int count, const char *letters) {
    for (int pair = gate->pairs.count, end = pair + count; pair < end; pair++)
        for (Seat seat = SEAT_FIRST; seat <= SEAT_SECOND; seat++)
            record_game(gate, pair, seat, letters[seat]);
}

/* Sizes 8 and 9 in turn. */
static Tournament tournament_of(int pairs) {
    static Opening openings[] = {{.size = 8}, {.size = 9}};
    return (Tournament){.pairs = pairs, .openings = {.items = openings, .count = 2}};
}

static const GateRules USUAL = {.sprt = {-10, 0, 0.05, 0.05}, .max_pairs = 1000};

TEST(each_ending_comes_at_its_pair) {
    static const struct {
        struct {
            int count;
            const char *letters;
        } runs[3];
        int openings, max_pairs;
        bool strict;
        int counted;
        const char *ending, *verdict;
    } GATES[] = {
        {{{100, "ww"}}, 999, 999, false, 100, "stopped", "inconclusive"},
        {{{200, "ww"}}, 999, 999, false, 101, "upper_bound", "pass"},
        {{{200, "wl"}}, 999, 999, false, 101, "upper_bound", "pass"},
        {{{200, "ll"}}, 999, 999, false, 104, "lower_bound", "fail"},
        {{{50, "ww"}}, 30, 30, false, 30, "max_pairs", "inconclusive"},
        {{{50, "ww"}}, 30, 999, false, 30, "openings", "inconclusive"},
        /* A bound that is reached on the last pair counts. */
        {{{101, "ww"}}, 101, 101, false, 101, "upper_bound", "pass"},
        /* One side's faults are ordinary losses. */
        {{{200, "OO"}}, 999, 999, false, 101, "upper_bound", "pass"},
        {{{200, "NN"}}, 999, 999, false, 104, "lower_bound", "fail"},
        {{{200, "wN"}}, 999, 999, false, 101, "upper_bound", "pass"},
        /* The tenth rule: of a hundred pairs at first, then of all so far, and of all at the end.
         */
        {{{200, "NO"}}, 999, 999, false, 11, "both_fault", "inconclusive"},
        {{{200, "ON"}}, 999, 999, false, 11, "both_fault", "inconclusive"},
        {{{10, "NO"}, {200, "ww"}}, 999, 999, false, 111, "upper_bound", "pass"},
        {{{90, "ww"}, {90, "ll"}, {50, "NO"}}, 999, 999, false, 201, "both_fault", "inconclusive"},
        {{{2, "NO"}, {18, "ww"}}, 20, 20, false, 20, "max_pairs", "inconclusive"},
        {{{2, "NO"}, {17, "ww"}}, 19, 19, false, 19, "both_fault", "inconclusive"},
        /* Strict. */
        {{{5, "ww"}, {1, "wN"}, {200, "ww"}}, 999, 999, true, 6, "strict", "fail"},
        {{{100, "ww"}, {1, "Nw"}}, 999, 999, true, 101, "strict", "fail"},
        {{{5, "ON"}}, 999, 999, true, 1, "strict", "fail"},
        {{{200, "OO"}}, 999, 999, true, 101, "upper_bound", "pass"},
        {{{101, "ww"}, {5, "NN"}}, 999, 999, true, 101, "upper_bound", "pass"},
    };
    FOR_ROWS (row, GATES) {
        Tournament tournament = tournament_of(row->openings);
        Gate gate = gate_begin(
            &tournament,
            (GateRules){.sprt = USUAL.sprt, .strict = row->strict, .max_pairs = row->max_pairs});
        FOR_ROWS (run, row->runs)
            add_pairs(&gate, run->count, run->letters);
        const char *ending = gate_ending_name(gate.ending),
                   *verdict = verdict_name(gate_verdict(&gate));
        assert_that(gate.counted == row->counted && string_equals(ending, row->ending) &&
                        string_equals(verdict, row->verdict),
                    "row %d: %s by %s at pair %d", (int)(row - GATES), verdict, ending,
                    gate.counted);
        gate_free(&gate);
    }
}

TEST(running_out_of_time_is_inconclusive) {
    Gate gate = {.ending = GATE_OUT_OF_TIME};
    assert_int_equal(gate_verdict(&gate), VERDICT_INCONCLUSIVE);
    assert_string_equal(gate_ending_name(gate.ending), "max_time");
}

TEST(a_quick_pass_is_withheld_if_over_a_tenth_was_no_evidence) {
    Tournament tournament = tournament_of(1000);
    Gate gate = gate_begin(&tournament, (GateRules){{-200, 0, 0.05, 0.05}, .max_pairs = 1000});
    add_pairs(&gate, 1, "NO");
    add_pairs(&gate, 20, "ww");
    assert_true(gate.llr >= sprt_upper_bound(&gate.rules.sprt));
    assert_int_equal(gate.ending, GATE_BOTH_FAULT);
    gate_free(&gate);
}

TEST(tallies_leave_out_pairs_that_are_no_evidence_but_not_their_faults) {
    static const char *const PAIRS[] = {"ww", "wl", "NO", "lN", "Ol", "ww"};
    Tournament tournament = tournament_of(1000);
    Gate gate = gate_begin(&tournament, USUAL);
    FOR_ROWS (letters, PAIRS)
        add_pairs(&gate, 1, *letters);
    static const PairCounts ALL = {1, 2, 2}, ON_EIGHT = {0, 1, 1}, ON_NINE = {1, 1, 1};
    assert_memory_equal(&gate.counts, &ALL, sizeof ALL);
    assert_memory_equal(&gate.by_size[8], &ON_EIGHT, sizeof ALL);
    assert_memory_equal(&gate.by_size[9], &ON_NINE, sizeof ALL);
    assert_near(gate.llr, sprt_llr(&USUAL.sprt, ALL), 0);
    assert_int_equal(gate.no_evidence, 1);
    assert_int_equal(gate.wins_by_seat[SEAT_FIRST], 4);
    assert_int_equal(gate.wins_by_seat[SEAT_SECOND], 2);
    assert_int_equal(gate.faults[VERSION_NEW][REASON_ILLEGAL_MOVE], 2);
    assert_int_equal(gate.faults[VERSION_OLD][REASON_TIMEOUT], 2);
    assert_int_equal(gate.first_fault[VERSION_NEW], 5);
    assert_int_equal(gate.first_fault[VERSION_OLD], 6);
    gate_free(&gate);
}

TEST(a_void_game_holds_up_every_later_pair_until_it_is_played_again) {
    Tournament tournament = tournament_of(1000);
    Gate gate = gate_begin(&tournament, USUAL);
    GameRecord excused = game_of(0, SEAT_FIRST, 'O');
    excused.is_void = true;
    gate_record(&gate, &excused);
    record_game(&gate, 0, SEAT_SECOND, 'l');
    add_pairs(&gate, 5, "ww");
    assert_int_equal(gate.counted, 0);
    record_game(&gate, 0, SEAT_FIRST, 'l');
    assert_int_equal(gate.counted, 6);
    assert_int_equal(gate.counts.lost, 1);
    assert_int_equal(gate.first_fault[VERSION_OLD], 0);
    gate_free(&gate);
}

static void assert_alike(const Gate *a, const Gate *b) {
    assert_int_equal(a->ending, b->ending);
    assert_int_equal(a->counted, b->counted);
    assert_int_equal(a->no_evidence, b->no_evidence);
    assert_near(a->llr, b->llr, 0);
    assert_memory_equal(&a->counts, &b->counts, sizeof a->counts);
    assert_memory_equal(a->by_size, b->by_size, sizeof a->by_size);
    assert_memory_equal(a->wins_by_seat, b->wins_by_seat, sizeof a->wins_by_seat);
    assert_memory_equal(a->faults, b->faults, sizeof a->faults);
    assert_memory_equal(a->first_fault, b->first_fault, sizeof a->first_fault);
}

TEST(the_order_in_which_games_arrive_changes_nothing) {
    enum { PAIRS = 60, GAMES = 2 * PAIRS };
    static const char *const MIXES[] = {"wl", "wll", "wwl", "wwwwwlllllON", "wlON"};
    Tournament tournament = tournament_of(PAIRS);
    Rng rng = rng_seeded(2);
    unsigned endings = 0;
    for (size_t trial = 0; trial < 200; trial++) {
        const char *mix = MIXES[trial % COUNT_OF(MIXES)];
        GateRules rules = {{-100, 0, 0.05, 0.05}, .strict = trial % 7 == 0, .max_pairs = PAIRS};
        Gate in_order = gate_begin(&tournament, rules), shuffled = gate_begin(&tournament, rules);
        char letters[GAMES];
        for (int game = 0; game < GAMES; game++) {
            letters[game] = mix[rng_below(&rng, (int)strlen(mix))];
            record_game(&in_order, game / 2, (Seat)(game % 2), letters[game]);
        }
        int order[GAMES];
        any_order(&rng, order, GAMES);
        FOR_ROWS (game, order)
            record_game(&shuffled, *game / 2, (Seat)(*game % 2), letters[*game]);
        assert_alike(&in_order, &shuffled);
        endings |= 1U << in_order.ending;
        gate_free(&in_order);
        gate_free(&shuffled);
    }
    assert_int_equal(endings, 1U << GATE_ACCEPTED | 1U << GATE_REJECTED | 1U << GATE_NEW_FAULTED |
                                  1U << GATE_BOTH_FAULT | 1U << GATE_OUT_OF_PAIRS);
}

TEST_GROUP(gate, CASE(each_ending_comes_at_its_pair), CASE(running_out_of_time_is_inconclusive),
           CASE(a_quick_pass_is_withheld_if_over_a_tenth_was_no_evidence),
           CASE(tallies_leave_out_pairs_that_are_no_evidence_but_not_their_faults),
           CASE(a_void_game_holds_up_every_later_pair_until_it_is_played_again),
           CASE(the_order_in_which_games_arrive_changes_nothing))
