#include "tests/unit/support.h"

#include "referee/stats/standings.h"

/* Of the players a, b and c. */
static Standings standings_of(Tally one, Tally other, Ranking ranking) {
    Standings standings = {0};
    standings_add_player(&standings, "a", NULL);
    standings_add_player(&standings, "b", NULL);
    standings_add_player(&standings, "c", NULL);
    standings_count(&standings, one);
    standings_count(&standings, other);
    standings_finish(&standings, ranking);
    return standings;
}

static Tally rated(int first, int second, int games, int first_wins, int distinct) {
    return (Tally){first, second, games, first_wins, games, first_wins, distinct};
}

/* Frees the standings. */
static char *ranks(Standings standings) {
    Text text = {0};
    FOR_EACH (const Standing, row, &standings.rows)
        text_format(&text, "%d%s ", row->rank, row->name);
    standings_free(&standings);
    return text_take(&text);
}

TEST(repeats_keep_the_score_and_add_no_certainty) {
    Standings once = standings_of(rated(0, 1, 4, 3, 4), rated(1, 0, 2, 1, 2), RANK_BY_ELO);
    Standings often = standings_of(rated(0, 1, 400, 300, 4), rated(1, 0, 20, 10, 2), RANK_BY_ELO);
    assert_int_equal(often.repeats, 414);
    assert_int_equal(often.rows.items[0].points, 310);
    assert_near(often.rows.items[0].rating.elo, once.rows.items[0].rating.elo, 1e-6);
    assert_near(often.rows.items[0].rating.error, once.rows.items[0].rating.error, 1e-6);
    standings_free(&once);
    standings_free(&often);
}

TEST(a_bot_that_keeps_to_one_winning_line_rates_above_its_victim) {
    /* From each seat, b loses nine different games and then wins the same one 91 times. */
    assert_owned_string(
        ranks(standings_of(rated(0, 1, 100, 9, 10), rated(1, 0, 100, 91, 10), RANK_BY_ELO)),
        "1b 2a 3c ");
}

TEST(unrated_games_score_points_and_give_no_rating) {
    Tally absent = {.first = 2, .second = 0, .games = 3, .first_wins = 3, .second_faults = 3};
    Standings standings = standings_of(rated(0, 1, 3, 2, 3), absent, RANK_BY_POINTS);
    const Standing *c = &standings.rows.items[0], *a = &standings.rows.items[1];
    assert_int_equal(c->points, 3);
    assert_false(c->rating.rated);
    assert_int_equal(a->games, 6);
    assert_int_equal(a->rated_games, 3);
    assert_int_equal(a->faults, 3);
    assert_near(a->rating.elo + standings.rows.items[2].rating.elo, 0, 1e-6);
    assert_false(standings.disconnected);
    assert_int_equal(standings_wins(&standings, 0, 1), 2);
    assert_int_equal(standings_wins(&standings, 1, 0), 1);
    assert_int_equal(standings_wins(&standings, 1, 2), 0);
    assert_owned_string(ranks(standings), "1c 2a 3b ");
}

TEST(equals_share_a_rank) {
    Tally out = rated(2, 1, 3, 2, 3), back = rated(1, 2, 3, 2, 3);
    assert_owned_string(ranks(standings_of(out, back, RANK_BY_POINTS)), "1b 1c 3a ");
    assert_owned_string(ranks(standings_of(out, back, RANK_BY_ELO)), "1b 1c 3a ");
}

TEST_GROUP(standings, CASE(repeats_keep_the_score_and_add_no_certainty),
           CASE(a_bot_that_keeps_to_one_winning_line_rates_above_its_victim),
           CASE(unrated_games_score_points_and_give_no_rating), CASE(equals_share_a_rank))
