#include "tests/unit/support.h"

#include "referee/formats/bracket.h"
#include "referee/rules/rng.h"
#include "tests/unit/referee/formats/events.h"

enum { MOST = 33, PAIRS = 2 };

/* How many of the match's games its first player wins. */
typedef int Script(const Match *match);

static int favourite_wins(const Match *match) {
    return match->players[0] < match->players[1] ? match->games : 0;
}

static int always_level(const Match *match) {
    return match->games / 2;
}

static int outsider_wins_the_second_extra_pair(const Match *match) {
    return match->first_pair == PAIRS + 1 ? 2 - favourite_wins(match) : always_level(match);
}

/* Whoever has withdrawn forfeits. Release with free(ties.items). */
static Bracket play_out(Schedule *schedule, Script *script) {
    const Tournament *tournament = &schedule->tournament;
    const Entrant *entrants = tournament->entrants.items;
    for (int next = 0; event_draw(schedule) > 0;) {
        assert_int_equal(event_draw(schedule), 0);
        assert_null(bracket_find_stray(tournament, &schedule->matches));
        assert_true(schedule->matches.count < 2 * MOST * (1 + MAX_EXTRA_PAIRS));
        for (; next < schedule->matches.count; next++) {
            const Match *match = &schedule->matches.items[next];
            if (match_games_left(tournament, match) > 0)
                event_score(schedule, match,
                            entrants[match->players[0]].withdrawn   ? 0
                            : entrants[match->players[1]].withdrawn ? match->games
                                                                    : script(match));
        }
    }
    return bracket_read(tournament, &schedule->matches);
}

static int champion(const Bracket *bracket) {
    return bracket_tie(bracket, bracket->rounds, 0)->winner;
}

TEST(the_first_round_is_in_the_usual_order) {
    static const char *const DRAWS[] = {[2] = "0-1 ",
                                        [3] = "0-bye 1-2 ",
                                        [5] = "0-bye 3-4 1-bye 2-bye 1-2 ",
                                        [8] = "0-7 3-4 1-6 2-5 ",
                                        [16] = "0-15 7-8 3-12 4-11 1-14 6-9 2-13 5-10 "};
    for (int entrants = 2; entrants < (int)COUNT_OF(DRAWS); entrants++) {
        Schedule *schedule = event_schedule(&FORMAT_KNOCKOUT, entrants, PAIRS);
        event_draw(schedule);
        if (DRAWS[entrants])
            assert_owned_string(event_pairings(schedule, 0), DRAWS[entrants]);
        schedule_free(schedule);
    }
}

TEST(the_games_expected_count_extra_pairs_and_the_ties_still_to_come) {
    Schedule *schedule = event_schedule(&FORMAT_KNOCKOUT, 5, PAIRS);
    int extra_games = 0;
    for (int next = 0; event_draw(schedule) > 0;) {
        for (int i = next; i < schedule->matches.count; i++)
            extra_games += schedule->matches.items[i].first_pair > 0 ? 2 : 0;
        Schedule *resumed = event_rebuild(schedule, schedule->matches.count);
        schedule_open(resumed);
        assert_int_equal(schedule_expected_games(resumed), 4 * 2 * PAIRS + extra_games);
        schedule_free(resumed);
        for (; next < schedule->matches.count; next++) {
            const Match *match = &schedule->matches.items[next];
            if (match->players[1] != NOBODY)
                event_score(schedule, match, outsider_wins_the_second_extra_pair(match));
        }
    }
    assert_int_equal(extra_games, 4 * 4);
    schedule_free(schedule);
}

/* If the better seed always goes through, the best left meets the worst left in every round. */
static void assert_true_to_seed(const Bracket *bracket, int entrants, TieState state, int matches) {
    assert_in_range(entrants, (1 << (bracket->rounds - 1)) + 1, 1 << bracket->rounds);
    FOR_EACH (const Tie, tie, &bracket->ties) {
        int left = 2 << (bracket->rounds - tie->round), loser = left - 1 - tie->winner;
        bool is_bye = loser >= entrants;
        assert_in_range(tie->winner, 0, left / 2 - 1);
        assert_int_equal(tie->players[tie->players[0] == tie->winner], is_bye ? NOBODY : loser);
        assert_int_equal(tie->state, is_bye ? TIE_BY_BYE : state);
        assert_int_equal(tie->matches, is_bye ? 1 : matches);
    }
}

TEST(top_seeds_get_the_byes_and_meet_as_late_as_they_can) {
    for (int entrants = 2; entrants <= MOST; entrants++) {
        Schedule *schedule = event_schedule(&FORMAT_KNOCKOUT, entrants, PAIRS);
        Bracket bracket = play_out(schedule, favourite_wins);
        assert_true_to_seed(&bracket, entrants, TIE_BY_SCORE, 1);
        schedule_open(schedule);
        assert_int_equal(schedule->total, FORMAT_KNOCKOUT.count_games(&schedule->tournament));
        free(bracket.ties.items);
        schedule_free(schedule);
    }
}

TEST(a_tie_that_stays_level_goes_to_the_better_seed_after_four_extra_pairs) {
    for (int entrants = 2; entrants <= MOST; entrants++) {
        Schedule *schedule = event_schedule(&FORMAT_KNOCKOUT, entrants, PAIRS);
        Bracket bracket = play_out(schedule, always_level);
        assert_true_to_seed(&bracket, entrants, TIE_BY_SEED, 1 + 4);
        schedule_open(schedule);
        assert_int_equal(schedule->total, (entrants - 1) * 2 * (PAIRS + 4));
        free(bracket.ties.items);
        schedule_free(schedule);
    }
}

TEST(the_first_extra_pair_that_is_won_decides) {
    for (int entrants = 2; entrants <= MOST; entrants++) {
        Schedule *schedule = event_schedule(&FORMAT_KNOCKOUT, entrants, PAIRS);
        Bracket bracket = play_out(schedule, outsider_wins_the_second_extra_pair);
        assert_int_equal(champion(&bracket), entrants - 1);
        FOR_EACH (const Tie, tie, &bracket.ties)
            assert_int_equal(tie->matches, tie->state == TIE_BY_BYE ? 1 : 3);
        free(bracket.ties.items);
        schedule_free(schedule);
    }
}

TEST(extra_pairs_are_on_openings_that_the_tie_has_not_used) {
    static const int LENGTHS[] = {1, 2, 3, 8, 5000};
    FOR_ROWS (pairs, LENGTHS) {
        Schedule *schedule = event_schedule(&FORMAT_KNOCKOUT, 2, *pairs);
        const Tournament *tournament = &schedule->tournament;
        Openings corners = openings_corners(tournament->sizes);
        for (int pair = 0; pair < *pairs; pair++)
            assert_int_equal(opening_code(tournament_opening(tournament, pair)),
                             opening_code(openings_at(&corners, pair)));
        free(play_out(schedule, always_level).ties.items);
        for (int extra = 0; extra < MAX_EXTRA_PAIRS; extra++) {
            assert_int_equal(schedule->matches.items[1 + extra].first_pair, *pairs + extra);
            Opening opening = tournament_opening(tournament, *pairs + extra);
            assert_int_equal(opening.size, MIN_SIZE);
            for (int pair = 0; pair < *pairs + extra; pair++)
                assert_int_not_equal(opening_code(tournament_opening(tournament, pair)),
                                     opening_code(opening));
        }
        free(corners.items);
        schedule_free(schedule);
    }
}

TEST(the_best_seed_who_stays_wins_however_many_withdraw) {
    Rng rng = rng_seeded(1);
    for (int entrants = 2; entrants <= MOST; entrants++) {
        for (int quarters = 1; quarters <= 4; quarters++) {
            Schedule *schedule = event_schedule(&FORMAT_KNOCKOUT, entrants, PAIRS);
            int best = 0;
            for (int i = entrants - 1; i >= 0; i--) {
                bool leaves = rng_below(&rng, 4) < quarters;
                schedule->tournament.entrants.items[i].withdrawn = leaves;
                best = leaves ? best : i;
            }
            Bracket bracket = play_out(schedule, favourite_wins);
            assert_int_equal(champion(&bracket), best);
            free(bracket.ties.items);
            schedule_free(schedule);
        }
    }
}

TEST(a_tie_is_drawn_once_its_two_are_known_and_the_same_after_a_resume) {
    Schedule *schedule = event_schedule(&FORMAT_KNOCKOUT, 8, PAIRS);
    event_draw(schedule);
    event_score(schedule, &schedule->matches.items[0], 1);
    assert_int_equal(event_draw(schedule), 0);
    event_score(schedule, &schedule->matches.items[1], 3);
    event_score(schedule, &schedule->matches.items[2], 2);
    Schedule *both[] = {schedule, event_rebuild(schedule, 4)};
    FOR_ROWS (each, both) {
        event_draw(*each);
        assert_owned_string(event_pairings(*each, 4), "1-6 7-3 ");
        schedule_free(*each);
    }
}

static const Match *stray_of(const Schedule *schedule) {
    return bracket_find_stray(&schedule->tournament, &schedule->matches);
}

TEST(a_match_is_stray_once_the_result_it_was_drawn_from_is_changed) {
    Script *scripts[] = {favourite_wins, always_level, outsider_wins_the_second_extra_pair};
    FOR_ROWS (script, scripts) {
        for (int entrants = 2; entrants <= 9; entrants++) {
            Schedule *schedule = event_schedule(&FORMAT_KNOCKOUT, entrants, PAIRS);
            free(play_out(schedule, *script).ties.items);
            /* Something was drawn from each match but the last. */
            for (int place = 0; place < schedule->matches.count - 1; place++) {
                Match *match = &schedule->matches.items[place], played = *match;
                if (match->players[1] == NOBODY)
                    continue;
                int winner = played.wins[1] > played.wins[0];
                if (played.wins[0] == played.wins[1])
                    winner = played.players[1] < played.players[0];
                match->wins[winner] = 0;
                match->wins[!winner] = match->games;
                assert_true(stray_of(schedule) > match);
                *match = played;
                match->wins[winner]--;
                assert_true(stray_of(schedule) > match);
                *match = played;
            }
            assert_null(stray_of(schedule));
            schedule_free(schedule);
        }
    }
}

TEST(a_match_that_the_bracket_has_no_place_for_is_stray) {
    static const Match STRAYS[] = {
        {{0, 3}, .round = 1, .games = 2 * PAIRS},                      /* drawn twice */
        {{0, 3}, .round = 1, .first_pair = PAIRS, .games = 2},         /* the tie is not level */
        {{1, 2}, .round = 1, .slot = 2, .games = 2 * PAIRS},           /* below the last line */
        {{0, 1}, .round = 3, .games = 2 * PAIRS},                      /* after the final */
        {{0, NOBODY}, .round = 2, .games = 2 * PAIRS},                 /* a bye in the final */
        {{0, 1}, .round = 2, .games = 2},                              /* too short */
        {{0, 1}, .round = 2, .first_pair = PAIRS, .games = 2 * PAIRS}, /* on other openings */
    };
    FOR_ROWS (stray, STRAYS) {
        Schedule *schedule = event_schedule(&FORMAT_KNOCKOUT, 4, PAIRS);
        event_draw(schedule);
        FOR_EACH (const Match, match, &schedule->matches)
            event_score(schedule, match, favourite_wins(match));
        schedule_add(schedule, *stray);
        assert_ptr_equal(stray_of(schedule), &schedule->matches.items[2]);
        schedule_free(schedule);
    }
}

TEST(the_losers_of_the_semi_finals_play_for_third_place) {
    for (int entrants = 2; entrants <= MOST; entrants++) {
        Schedule *schedule = event_schedule(&FORMAT_KNOCKOUT, entrants, PAIRS);
        schedule->tournament.third_place = true;
        Bracket bracket = play_out(schedule, favourite_wins);
        const Tie *third = bracket_third_place(&bracket);
        assert_int_equal(third != NULL, entrants >= FEWEST_FOR_THIRD_PLACE);
        assert_true(!third ||
                    (third->players[0] == 3 && third->players[1] == 2 && third->winner == 2));
        assert_int_equal(bracket_tie(&bracket, bracket.rounds, 0)->winner, 0);
        schedule_open(schedule);
        assert_int_equal(schedule->total, tournament_count_games(&schedule->tournament));
        free(bracket.ties.items);
        schedule_free(schedule);
    }
}

/* Plays at random, and now and then disqualifies somebody between two matches. */
static void play_with_cheats(Schedule *schedule, Rng *rng) {
    Tournament *tournament = &schedule->tournament;
    for (int next = 0; event_draw(schedule) > 0 || next < schedule->matches.count; next++) {
        const Match *match = &schedule->matches.items[next];
        if (match_games_left(tournament, match) > 0)
            event_score(schedule, match, rng_below(rng, match->games + 1));
        Entrant *cheat = &tournament->entrants.items[rng_below(rng, tournament->entrants.count)];
        if (rng_below(rng, 4) == 0)
            cheat->withdrawn = cheat->disqualified = true;
        assert_null(bracket_find_stray(tournament, &schedule->matches));
    }
}

TEST(no_disqualification_spoils_a_bracket_or_leaves_a_cheat_with_a_title) {
    Rng rng = rng_seeded(1);
    for (int trial = 0; trial < 2000; trial++) {
        Schedule *schedule = event_schedule(&FORMAT_KNOCKOUT, 2 + rng_below(&rng, 11), PAIRS);
        schedule->tournament.third_place = trial % 2;
        play_with_cheats(schedule, &rng);
        const Entrant *entrants = schedule->tournament.entrants.items;
        Bracket bracket = bracket_read(&schedule->tournament, &schedule->matches);
        FOR_EACH (const Tie, tie, &bracket.ties) {
            assert_true(tie->state >= TIE_BY_BYE);
            if (tie->round < bracket.rounds)
                continue;
            bool are_both_out =
                entrants[tie->players[0]].disqualified && entrants[tie->players[1]].disqualified;
            assert_true(are_both_out ? tie->winner == NOBODY : !entrants[tie->winner].disqualified);
        }
        free(bracket.ties.items);
        schedule_free(schedule);
    }
}

/* Plays what is drawn at random, one match at a time, until only the organizer can add more. */
static void play_until_held(Schedule *schedule, Rng *rng, int *next, int round) {
    for (; event_draw(schedule) > 0 || *next < schedule->matches.count; ++*next) {
        const Match *match = &schedule->matches.items[*next];
        if (match_games_left(&schedule->tournament, match) == 0)
            continue;
        assert_int_equal(match->round, round);
        assert_int_equal(schedule_held_round(schedule), 0);
        event_score(schedule, match, rng_below(rng, match->games + 1));
    }
}

TEST(each_round_is_held_once_and_nothing_of_it_is_played_before_it_is_started) {
    Rng rng = rng_seeded(2);
    for (int trial = 0; trial < 500; trial++) {
        int entrants = 2 + rng_below(&rng, MOST - 1), next = 0;
        Schedule *schedule = event_schedule(&FORMAT_KNOCKOUT, entrants, PAIRS);
        schedule->tournament.holds_rounds = true;
        schedule->tournament.third_place = trial % 2;
        play_until_held(schedule, &rng, &next, 0);
        for (int round = 1; round <= bracket_rounds(entrants); round++) {
            assert_int_equal(schedule_held_round(schedule), round);
            schedule_draw_held_round(schedule);
            play_until_held(schedule, &rng, &next, round);
            assert_null(bracket_find_stray(&schedule->tournament, &schedule->matches));
        }
        assert_int_equal(schedule_held_round(schedule), 0);
        Bracket bracket = bracket_read(&schedule->tournament, &schedule->matches);
        FOR_EACH (const Tie, tie, &bracket.ties)
            assert_int_not_equal(tie->winner, NOBODY);
        free(bracket.ties.items);
        schedule_free(schedule);
    }
}

TEST_GROUP(knockout, CASE(each_round_is_held_once_and_nothing_of_it_is_played_before_it_is_started),
           CASE(the_losers_of_the_semi_finals_play_for_third_place),
           CASE(no_disqualification_spoils_a_bracket_or_leaves_a_cheat_with_a_title),
           CASE(the_first_round_is_in_the_usual_order),
           CASE(the_games_expected_count_extra_pairs_and_the_ties_still_to_come),
           CASE(top_seeds_get_the_byes_and_meet_as_late_as_they_can),
           CASE(a_tie_that_stays_level_goes_to_the_better_seed_after_four_extra_pairs),
           CASE(the_first_extra_pair_that_is_won_decides),
           CASE(extra_pairs_are_on_openings_that_the_tie_has_not_used),
           CASE(the_best_seed_who_stays_wins_however_many_withdraw),
           CASE(a_tie_is_drawn_once_its_two_are_known_and_the_same_after_a_resume),
           CASE(a_match_is_stray_once_the_result_it_was_drawn_from_is_changed),
           CASE(a_match_that_the_bracket_has_no_place_for_is_stray))
