#include "tests/unit/support.h"

#include "referee/compare/gate.h"

#include <math.h>

enum { VOID_IDS = 10000 }; /* added to the id of a void game */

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

static void record_void_game(Gate *gate, int pair, Seat seat, char letter) {
    GameRecord record = game_of(pair, seat, letter);
    record.id += VOID_IDS;
    record.is_void = true;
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

static const GateRules USUAL = {
    .sprt = {-10, 0, 0.05, 0.05}, .max_pairs = 1000, .both_fault_percent = BOTH_FAULT_PERCENT};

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
        /* Over half left out: of a hundred pairs at first, then of all so far or at the end. */
        {{{200, "NO"}}, 999, 999, false, 51, "both_fault", "inconclusive"},
        {{{200, "ON"}}, 999, 999, false, 51, "both_fault", "inconclusive"},
        {{{50, "NO"}, {200, "ww"}}, 999, 999, false, 151, "upper_bound", "pass"},
        {{{90, "ww"}, {90, "ll"}, {200, "NO"}}, 999, 999, false, 361, "both_fault", "inconclusive"},
        {{{10, "NO"}, {10, "ww"}}, 20, 20, false, 20, "max_pairs", "inconclusive"},
        {{{10, "NO"}, {9, "ww"}}, 19, 19, false, 19, "both_fault", "inconclusive"},
        /* Strict. */
        {{{5, "ww"}, {1, "wN"}, {200, "ww"}}, 999, 999, true, 6, "strict", "fail"},
        {{{100, "ww"}, {1, "Nw"}}, 999, 999, true, 101, "strict", "fail"},
        {{{5, "ON"}}, 999, 999, true, 1, "strict", "fail"},
        {{{200, "OO"}}, 999, 999, true, 101, "upper_bound", "pass"},
        {{{101, "ww"}, {5, "NN"}}, 999, 999, true, 101, "upper_bound", "pass"},
    };
    FOR_ROWS (row, GATES) {
        Tournament tournament = tournament_of(row->openings);
        GateRules rules = USUAL;
        rules.strict = row->strict;
        rules.max_pairs = row->max_pairs;
        Gate gate = gate_begin(&tournament, rules);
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

TEST(min_pairs_holds_back_a_pass_but_not_a_fail) {
    static const struct {
        const char *first_200, *rest;
        int min_pairs;
        bool strict;
        int counted;
        GateEnding ending;
    } GATES[] = {
        {"wl", "wl", 50, false, 101, GATE_ACCEPTED},
        {"wl", "wl", 300, false, 300, GATE_ACCEPTED},
        {"wl", "wl", 1000, false, 1000, GATE_ACCEPTED},
        {"ll", "ll", 300, false, 104, GATE_REJECTED},
        {"wl", "wN", 300, true, 201, GATE_NEW_FAULTED},
    };
    Tournament tournament = tournament_of(1000);
    FOR_ROWS (row, GATES) {
        GateRules rules = USUAL;
        rules.min_pairs = row->min_pairs;
        rules.strict = row->strict;
        Gate gate = gate_begin(&tournament, rules);
        add_pairs(&gate, 200, row->first_200);
        add_pairs(&gate, 800, row->rest);
        assert_int_equal(gate.ending, row->ending);
        assert_int_equal(gate.counted, row->counted);
        gate_free(&gate);
    }
}

TEST(a_quick_pass_is_withheld_if_over_half_was_no_evidence) {
    Tournament tournament = tournament_of(1000);
    GateRules rules = USUAL;
    rules.sprt.elo0 = -200;
    Gate gate = gate_begin(&tournament, rules);
    add_pairs(&gate, 6, "NO");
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
    record_void_game(&gate, 0, SEAT_FIRST, 'O');
    record_game(&gate, 0, SEAT_SECOND, 'l');
    add_pairs(&gate, 5, "ww");
    assert_int_equal(gate.counted, 0);
    record_game(&gate, 0, SEAT_FIRST, 'l');
    assert_int_equal(gate.counted, 6);
    assert_int_equal(gate.counts.lost, 1);
    assert_int_equal(gate.first_fault[VERSION_OLD], VOID_IDS + 1);
    assert_int_equal(gate_total_faults(&gate, VERSION_OLD), 1);
    gate_free(&gate);
}

TEST(strict_sees_a_fault_in_a_game_that_was_played_again) {
    Tournament tournament = tournament_of(1000);
    GateRules rules = USUAL;
    rules.strict = true;
    Gate gate = gate_begin(&tournament, rules);
    record_void_game(&gate, 3, SEAT_SECOND, 'N');
    for (int game = 0; game < 20; game++)
        record_game(&gate, game / 2, (Seat)(game % 2), 'w');
    assert_int_equal(gate.ending, GATE_NEW_FAULTED);
    assert_int_equal(gate.counts.won, 4);
    assert_int_equal(gate.first_fault[VERSION_NEW], VOID_IDS + 8);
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
    static const char *const MIXES[] = {"wl", "wll", "wwl", "wwwwwlllllON", "wlON", "ON"};
    Tournament tournament = tournament_of(PAIRS);
    Rng rng = rng_seeded(2);
    unsigned endings = 0;
    for (size_t trial = 0; trial < 200; trial++) {
        const char *mix = MIXES[trial % COUNT_OF(MIXES)];
        GateRules rules = {{-100, 0, 0.05, 0.05},
                           .strict = trial % 7 == 0,
                           .max_pairs = PAIRS,
                           .both_fault_percent = BOTH_FAULT_PERCENT};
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

TEST(swapping_the_versions_mirrors_the_gate) {
    static const char LETTERS[] = "wlON", MIRRORED[] = "lwNO";
    Tournament tournament = tournament_of(1000);
    GateRules rules = USUAL;
    rules.sprt = (Sprt){-50, 50, 0.05, 0.05};
    Rng rng = rng_seeded(4);
    for (int trial = 0; trial < 100; trial++) {
        Gate gate = gate_begin(&tournament, rules), mirror = gate_begin(&tournament, rules);
        for (int game = 0; gate.ending == GATE_OPEN; game++) {
            int outcome = rng_below(&rng, 4);
            Seat seat = (Seat)(game % 2);
            record_game(&gate, game / 2, seat, LETTERS[outcome]);
            record_game(&mirror, game / 2, seat_other(seat), MIRRORED[outcome]);
        }
        assert_int_equal(mirror.counted, gate.counted);
        assert_int_equal(mirror.no_evidence, gate.no_evidence);
        assert_near(mirror.llr, -gate.llr, 1e-9);
        assert_int_equal(gate_total_faults(&mirror, VERSION_OLD),
                         gate_total_faults(&gate, VERSION_NEW));
        gate_free(&gate);
        gate_free(&mirror);
    }
}

/* The simulation of docs/ratings.md: whole gates between bots that fault at random. */

enum { SIMULATED_PLIES = 60, SIMULATED_MAX_PAIRS = 20000 };

typedef struct {
    double fault_rates[2]; /* of VERSION_NEW and VERSION_OLD, for each move */
    double board_score;    /* NEW's share of the games that no fault ends */
    bool play_alike;       /* they split each pair, but for the openings that NEW always loses */
} Bots;

typedef struct {
    double pass, fail, inconclusive;
} Percentages;

/* The chance that `version` ends a game by a fault, when NEW has `new_seat`. */
static double fault_chance(const Bots *bots, Seat new_seat, int version) {
    double unbroken = 1, chance = 0;
    for (int ply = 0; ply < SIMULATED_PLIES; ply++) {
        int mover = ply % 2 == (int)new_seat ? VERSION_NEW : VERSION_OLD;
        if (mover == version)
            chance += unbroken * bots->fault_rates[mover];
        unbroken *= 1 - bots->fault_rates[mover];
    }
    return chance;
}

/* Two equally flaky bots whose results, faults included, are `elo` apart. */
static Bots equally_flaky(double fault_rate, double elo, bool play_alike) {
    double played_out = pow(1 - fault_rate, SIMULATED_PLIES);
    double board_score = 0.5 + (elo_expected_score(elo) - 0.5) / played_out;
    return (Bots){{fault_rate, fault_rate}, board_score, play_alike};
}

/* Who would win each game of a pair if nobody faulted. */
static void draw_board_results(const Bots *bots, Rng *rng, char letters[SEATS]) {
    if (bots->play_alike) {
        letters[SEAT_FIRST] = rng_fraction(rng) < 2 * bots->board_score ? 'w' : 'l';
        letters[SEAT_SECOND] = 'l';
        return;
    }
    for (int seat = 0; seat < SEATS; seat++)
        letters[seat] = rng_fraction(rng) < bots->board_score ? 'w' : 'l';
}

static Percentages simulate(Bots bots, double elo0, int gates, Rng *rng) {
    Tournament tournament = tournament_of(SIMULATED_MAX_PAIRS);
    GateRules rules = USUAL;
    rules.sprt.elo0 = elo0;
    rules.max_pairs = SIMULATED_MAX_PAIRS;
    double new_faults[SEATS], either_faults[SEATS];
    for (Seat seat = SEAT_FIRST; seat <= SEAT_SECOND; seat++) {
        new_faults[seat] = fault_chance(&bots, seat, VERSION_NEW);
        either_faults[seat] = new_faults[seat] + fault_chance(&bots, seat, VERSION_OLD);
    }
    int verdicts[VERDICT_INCONCLUSIVE + 1] = {0};
    for (int i = 0; i < gates; i++) {
        Gate gate = gate_begin(&tournament, rules);
        while (gate.ending == GATE_OPEN) {
            char letters[SEATS];
            draw_board_results(&bots, rng, letters);
            for (int seat = 0; seat < SEATS; seat++) {
                double draw = rng_fraction(rng);
                if (draw < either_faults[seat])
                    letters[seat] = draw < new_faults[seat] ? 'N' : 'O';
            }
            add_pairs(&gate, 1, letters);
        }
        verdicts[gate_verdict(&gate)]++;
        gate_free(&gate);
    }
    return (Percentages){100.0 * verdicts[VERDICT_PASS] / gates,
                         100.0 * verdicts[VERDICT_FAIL] / gates,
                         100.0 * verdicts[VERDICT_INCONCLUSIVE] / gates};
}

/* The stated 5%, and three standard errors of a rate that is measured over so many gates. */
static double most_errors(int gates) {
    return 5 + 3 * sqrt(5.0 * 95 / gates);
}

TEST(the_error_rates_hold_for_equally_flaky_bots) {
    static const struct {
        double elo0, fault_rate;
        bool play_alike;
        int gates;
    } ROWS[] = {
        {-50, 0, true, 1000},     {-50, 0.001, true, 1000}, {-50, 0.01, true, 1000},
        {-50, 0.02, true, 1000},  {-50, 0, false, 1000},    {-50, 0.001, false, 1000},
        {-50, 0.01, false, 1000}, {-50, 0.02, false, 1000}, {-10, 0.01, true, 200},
    };
    Rng rng = rng_seeded(1);
    FOR_ROWS (row, ROWS) {
        Bots equal = equally_flaky(row->fault_rate, 0, row->play_alike),
             weaker = equally_flaky(row->fault_rate, row->elo0, row->play_alike);
        Percentages of_equal = simulate(equal, row->elo0, row->gates, &rng);
        Percentages of_weaker = simulate(weaker, row->elo0, row->gates, &rng);
        print_message("elo0 %g, fault rate %g, %s: equal fails %.1f%%, weaker passes %.1f%%\n",
                      row->elo0, row->fault_rate, row->play_alike ? "alike" : "unalike",
                      of_equal.fail, of_weaker.pass);
        assert_true(of_equal.fail <= most_errors(row->gates));
        assert_true(of_weaker.pass <= most_errors(row->gates));
        assert_near(of_equal.inconclusive + of_weaker.inconclusive, 0, 0);
    }
}

TEST(a_new_crash_fails_and_its_fix_passes) {
    enum { GATES = 200 };
    static const double FAULT_RATES[] = {1, 0.01, 0.001};
    Rng rng = rng_seeded(1);
    FOR_ROWS (rate, FAULT_RATES) {
        Bots crash = {.fault_rates[VERSION_NEW] = *rate, .board_score = 0.5, .play_alike = true};
        Bots fix = {.fault_rates[VERSION_OLD] = *rate, .board_score = 0.5, .play_alike = true};
        Percentages of_crash = simulate(crash, -10, GATES, &rng);
        Percentages of_fix = simulate(fix, -10, GATES, &rng);
        print_message("fault rate %g: the crash fails %.1f%%, its fix passes %.1f%%\n", *rate,
                      of_crash.fail, of_fix.pass);
        assert_true(100 - of_crash.fail <= most_errors(GATES));
        assert_near(of_fix.pass, 100, 0);
    }
}

TEST_GROUP(gate, CASE(each_ending_comes_at_its_pair), CASE(running_out_of_time_is_inconclusive),
           CASE(min_pairs_holds_back_a_pass_but_not_a_fail),
           CASE(a_quick_pass_is_withheld_if_over_half_was_no_evidence),
           CASE(tallies_leave_out_pairs_that_are_no_evidence_but_not_their_faults),
           CASE(a_void_game_holds_up_every_later_pair_until_it_is_played_again),
           CASE(strict_sees_a_fault_in_a_game_that_was_played_again),
           CASE(the_order_in_which_games_arrive_changes_nothing),
           CASE(swapping_the_versions_mirrors_the_gate),
           CASE(the_error_rates_hold_for_equally_flaky_bots),
           CASE(a_new_crash_fails_and_its_fix_passes))
