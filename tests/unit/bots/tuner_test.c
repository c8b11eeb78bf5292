#include "tests/unit/support.h"

#include "bots/tune/tuner.h"

static OpeningCycle cycle_of(SizeSet sizes) {
    Openings openings = openings_random(sizes, 1);
    OpeningCycle cycle = cycle_shuffled(&openings, 1);
    free(openings.items);
    return cycle;
}

static Tuner tuner_of(const char *spec) {
    Tuner tuner = {.strategy = &STRATEGY_FORAGER, .size = MIN_POPULATION, .pairs = 5};
    assert_true(
        evaluator_open(&tuner.evaluator, spec, (const char *[]){spec, NULL}, 2, &(Error){0}));
    tuner.evaluator.openings = cycle_of(1 << 8);
    return tuner;
}

TEST(no_opening_comes_again_until_its_size_is_used_up) {
    OpeningCycle cycle = cycle_of(1 << 8 | 1 << 9);
    Openings dealt = {0};
    assert_int_equal(cycle_fresh_count(&cycle), 2 * 2940);
    for (int i = 0; i <= 2 * 2940; i++) {
        LIST_PUSH(&dealt, cycle_opening(&cycle, i));
        assert_int_equal(dealt.items[i].size, 8 + i % 2);
    }
    openings_drop_repeats(&dealt);
    assert_int_equal(dealt.count, 2 * 2940);
    free(dealt.items);
    cycle_free(&cycle);
}

TEST(candidates_play_the_same_openings_from_both_seats) {
    Tuner tuner = tuner_of("forager");
    Weights start = weights_at_start(tuner.strategy->weights);
    Weights candidates[] = {start, tuner.evaluator.initial, start};
    double fitness[3];
    assert_true(evaluator_measure(&tuner.evaluator, (Trial){candidates, 3, 0, 100}, fitness));
    assert_true(fitness[1] == 0.5);
    assert_true(fitness[0] == fitness[2] && fitness[0] < 0.5);
    tuner_free(&tuner);
}

static Square go_east_or_north(Turn *turn) {
    return position_moves(&turn->position).to[0];
}

TEST(a_solo_run_ends_beside_the_other_king_and_never_takes_it) {
    Bot bot = {.strategy = &(Strategy){.choose = go_east_or_north}};
    assert_int_equal(solo_turns_survived(&bot, opening_of("8 1|1 8|1"), 1), 5);
    assert_int_equal(solo_turns_survived(&bot, opening_of("8 1|1 8|8"), 1), 7 + 5);
    assert_int_equal(solo_turns_survived(&bot, opening_of("8 1|1 2|1"), 1), 0);
}

/* Along the rows, back and forth. */
static Square mow(Turn *turn) {
    Moves moves = kit_safe_moves(&turn->position);
    Square lowest = moves.to[0];
    for (int i = 1; i < moves.count; i++)
        if (square_y(moves.to[i]) < square_y(lowest) ||
            (square_y(moves.to[i]) == square_y(lowest) &&
             position_exits(&turn->position, moves.to[i]) <
                 position_exits(&turn->position, lowest)))
            lowest = moves.to[i];
    return lowest;
}

TEST(a_solo_run_may_fill_most_of_the_largest_board) {
    Bot bot = {.strategy = &(Strategy){.choose = mow}};
    assert_in_range(solo_turns_survived(&bot, opening_of("15 1|1 15|15"), 1), 13 * 15 - 1, 225 - 5);
}

TEST(several_opponents_share_the_openings) {
    static const char *const FIELDS[][3] = {{"random"}, {"forager"}, {"random", "forager"}};
    double fitness[3];
    for (int i = 0; i < 3; i++) {
        Evaluator evaluator;
        assert_true(evaluator_open(&evaluator, "forager", FIELDS[i], 1, &(Error){0}));
        evaluator.openings = cycle_of(1 << 8);
        assert_true(
            evaluator_measure(&evaluator, (Trial){&evaluator.initial, 1, 0, 200}, &fitness[i]));
        evaluator_close(&evaluator);
    }
    assert_true(fitness[0] > fitness[1] + 0.25);
    assert_near(fitness[2], (fitness[0] + fitness[1]) / 2, 0.06);
}

TEST(a_lucky_leader_does_not_become_champion) {
    Tuner tuner = tuner_of("forager");
    tuner.ranked = NEW_ARRAY(Weights, tuner.size);
    for (int i = 0; i < tuner.size; i++)
        tuner.ranked[i] = weights_at_start(tuner.strategy->weights);
    Champion champion;
    assert_true(tuner_choose_champion(&tuner, &champion));
    assert_true(champion.is_unchanged);
    assert_memory_equal(&champion.weights, &tuner.evaluator.initial, sizeof(Weights));
    tuner_free(&tuner);
}

TEST(a_stopped_generation_changes_nothing) {
    Tuner tuner = tuner_of("forager");
    atomic_int stop = 1;
    tuner.evaluator.stop = &stop;
    assert_false(tuner_advance(&tuner, &(GenerationFitness){0}));
    assert_true(tuner.generation == 0 && !tuner.ranked);
    tuner_free(&tuner);
}

TEST(a_checkpoint_is_read_back_exactly_or_not_at_all) {
    Tuner tuner = tuner_of("forager"), again = {.strategy = tuner.strategy, .size = tuner.size};
    Error error = {0};
    assert_true(tuner_advance(&tuner, &(GenerationFitness){0}));
    char *text = checkpoint_write(&tuner, "seed = 7\n");
    assert_false(checkpoint_read(text, "seed = 8\n", &again, &error));
    assert_refused(&error, "\"seed = 7\", and this one has \"seed = 8\"");
    for (char *byte = text; *byte; byte += byte[1] ? 2 : 1) {
        *byte ^= 1;
        assert_false(checkpoint_read(text, "seed = 7\n", &again, &error));
        assert_refused(&error, "it is ");
        *byte ^= 1;
    }
    assert_true(checkpoint_read(text, "seed = 7\n", &again, &error));
    assert_int_equal(again.generation, 1);
    assert_memory_equal(again.ranked, tuner.ranked, MIN_POPULATION * sizeof(Weights));
    free(text);
    tuner_free(&tuner);
    tuner_free(&again);
}

TEST_GROUP(tuner, CASE(no_opening_comes_again_until_its_size_is_used_up),
           CASE(candidates_play_the_same_openings_from_both_seats),
           CASE(a_solo_run_ends_beside_the_other_king_and_never_takes_it),
           CASE(a_solo_run_may_fill_most_of_the_largest_board),
           CASE(several_opponents_share_the_openings),
           CASE(a_lucky_leader_does_not_become_champion),
           CASE(a_stopped_generation_changes_nothing),
           CASE(a_checkpoint_is_read_back_exactly_or_not_at_all))
