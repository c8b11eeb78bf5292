#include "tests/unit/support.h"

#include "referee/stats/standings.h"

/* `names` has a letter for each player, and `games` a word for each game: "ab" if a beat b. */
static Standings played(const char *names, const char *games, Ranking ranking) {
    Standings standings = {.ranking = ranking};
    for (const char *name = names; *name; name++)
        standings_add_player(&standings, (char[]){*name, '\0'}, NULL);
    for (const char *game = games; *game; game += game[2] ? 3 : 2) {
        int winner = (int)(strchr(names, game[0]) - names),
            loser = (int)(strchr(names, game[1]) - names);
        standings_count(&standings, (Tally){LESSER(winner, loser), GREATER(winner, loser),
                                            .games = 1, .first_wins = winner < loser});
    }
    return standings;
}

/* As "1a 2b:head-to-head ". Frees the standings. */
static char *ranked(Standings standings) {
    standings_finish(&standings, standings.ranking);
    Text text = {0};
    FOR_EACH (const Standing, row, &standings.rows)
        text_format(&text, "%d%s%s%s ", row->rank, row->name, row->tiebreak ? ":" : "",
                    row->tiebreak ? row->tiebreak : "");
    standings_free(&standings);
    return text_take(&text);
}

/* With the players listed both ways round. */
static void assert_ranks(const char *games, Ranking ranking, const char *expected) {
    assert_owned_string(ranked(played("abcd", games, ranking)), expected);
    assert_owned_string(ranked(played("dcba", games, ranking)), expected);
}

TEST(points_need_no_label) {
    assert_ranks("dc db da cb ca ba", RANK_BY_POINTS, "1d 2c 3b 4a ");
}

TEST(head_to_head_comes_first) {
    /* Sonneborn-Berger would put c, who beat b, above d, who beat only c. */
    static const char GAMES[] = "ba ac ad bd cb dc";
    static const char RANKS[] = "1b:head-to-head 2a:head-to-head 3d:head-to-head 4c:head-to-head ";
    assert_ranks(GAMES, RANK_BY_POINTS, RANKS);
    assert_ranks(GAMES, RANK_AS_SWISS, RANKS);
}

TEST(sonneborn_berger_weighs_wins_and_buchholz_all_games) {
    /* a and b have 2 points, c 3 and d none. Wins: a 2 + 0, b 2 + 3. Games: a 4 + 6, b 4 + 3. */
    static const char GAMES[] = "ab ba ad bc ca ca cd";
    assert_ranks(GAMES, RANK_BY_POINTS, "1c 2b:Sonneborn-Berger 3a:Sonneborn-Berger 4d ");
    assert_ranks(GAMES, RANK_AS_SWISS, "1c 2a:Buchholz 3b:Buchholz 4d ");
}

TEST(head_to_head_is_skipped_unless_all_have_met) {
    /* a, b and c have a point each, and a never met c. d has two, and lost to c. */
    assert_ranks("ab bc cd da db", RANK_BY_POINTS, "1d 2c:Sonneborn-Berger 3a:shared 3b:shared ");
}

TEST(those_whom_head_to_head_leaves_level_go_on_to_the_next_rule) {
    /* All but d have 3. Among them a has 3, b 2 and c 2. Wins: b 3 + 3 + 0, c the same. */
    static const char GAMES[] = "ab ac ac bc ba cb cb bd cd";
    assert_ranks(GAMES, RANK_BY_POINTS, "1a:head-to-head 2b:shared 2c:shared 4d ");
    /* Level as before, but b has six games against those on 3 points, and c has three. */
    assert_ranks("ab ab ab bc ba cb ca bd cd", RANK_AS_SWISS,
                 "1a:head-to-head 2b:Buchholz 3c:Buchholz 4d ");
}

TEST(those_whom_nothing_parts_share_the_rank) {
    assert_ranks("ab bc ca ad bd cd", RANK_BY_POINTS, "1a:shared 1b:shared 1c:shared 4d ");
    assert_ranks("", RANK_AS_SWISS, "1a:shared 1b:shared 1c:shared 1d:shared ");
    assert_owned_string(ranked(played("a", "", RANK_BY_POINTS)), "1a ");
}

TEST(rounds_survived_come_before_points) {
    Standings standings = played("abc", "bc bc bc ab", RANK_BY_POINTS);
    standings.rows.items[0].progress = 2;
    standings.rows.items[1].progress = 1;
    assert_owned_string(ranked(standings), "1a 2b 3c ");
}

TEST_GROUP(tiebreaks, CASE(points_need_no_label), CASE(head_to_head_comes_first),
           CASE(sonneborn_berger_weighs_wins_and_buchholz_all_games),
           CASE(head_to_head_is_skipped_unless_all_have_met),
           CASE(those_whom_head_to_head_leaves_level_go_on_to_the_next_rule),
           CASE(those_whom_nothing_parts_share_the_rank), CASE(rounds_survived_come_before_points))
