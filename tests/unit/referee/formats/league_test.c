/* Leagues between simulated bots, whose true ratings are known. Time passes in ticks. */
#include "tests/unit/support.h"

#include "referee/formats/league.h"

#include <math.h>

enum { FIELD = 49, MOST_PLAYERS = FIELD + 1, FIRST_MOVE_ELO = 35, USUAL_TICKS = 4 };

typedef struct {
    int count;
    Rng rng;
    double strength[FIELD];
    int slowness[FIELD]; /* how many times as long its matches take, less one */
    LeagueTeam teams[FIELD];
    int booked_with[FIELD], free_at[FIELD];
    int player_of[FIELD]; /* its latest version's index in the fit */
    int players, predecessors[MOST_PLAYERS];
    int wins[MOST_PLAYERS][MOST_PLAYERS], pairs[MOST_PLAYERS][MOST_PLAYERS]; /* by first, second */
    int met[FIELD][FIELD];
    int now, matches, rated_at, busy_ticks;
} League;

static double normal(Rng *rng) {
    double radius = sqrt(-2 * log(1 - rng_fraction(rng)));
    return radius * cos(2 * M_PI * rng_fraction(rng));
}

static League *league_of(int count, double spread, uint64_t seed) {
    League *league = NEW(League);
    league->count = league->players = count;
    league->rng = rng_seeded(seed);
    for (int team = 0; team < count; team++) {
        league->strength[team] = spread * normal(&league->rng);
        league->teams[team] = (LeagueTeam){true, .recent = {NOBODY, NOBODY, NOBODY, NOBODY}};
        league->player_of[team] = team;
        league->predecessors[team] = NO_PREDECESSOR;
    }
    return league;
}

static void rate(League *league) {
    Meetings meetings = {0};
    for (int a = 0; a < league->players; a++)
        for (int b = 0; b < league->players; b++)
            if (league->pairs[a][b])
                LIST_PUSH(&meetings, (Meeting){a, b, .weight = league->pairs[a][b],
                                               .first_weight = league->wins[a][b]});
    Ratings ratings = elo_fit(&meetings, league->players, league->predecessors);
    for (int team = 0; team < league->count; team++)
        league->teams[team].rating = ratings.players[league->player_of[team]];
    league->rated_at = league->matches;
    free(ratings.players);
    free(meetings.items);
}

static void play_match(League *league, int a, int b) {
    int ticks = 1 + rng_below(&league->rng, 2 * USUAL_TICKS - 1);
    ticks *= 1 + GREATER(league->slowness[a], league->slowness[b]);
    for (int game = 0; game < 2; game++) {
        int first = game ? b : a, second = game ? a : b;
        double lead = league->strength[first] - league->strength[second] + FIRST_MOVE_ELO;
        int row = league->player_of[first], column = league->player_of[second];
        league->wins[row][column] += rng_fraction(&league->rng) < elo_expected_score(lead);
        league->pairs[row][column]++;
        league->met[first][second]++;
        LeagueTeam *team = &league->teams[first];
        memmove(team->recent + 1, team->recent, sizeof team->recent - sizeof *team->recent);
        team->recent[0] = second;
        team->is_playing = true;
        team->is_booked = false;
        league->free_at[first] = league->now + ticks;
    }
    league->matches++;
}

/* As in the referee, the ratings that it pairs by are somewhat behind the games. */
static void tick(League *league) {
    LeagueTeam *teams = league->teams;
    if (league->matches - league->rated_at >= league->count / 2)
        rate(league);
    for (int team = 0; team < league->count; team++)
        teams[team].is_playing = league->now < league->free_at[team];
    Pairings pairings = league_pair(teams, league->count, FIELD);
    FOR_EACH (const Pairing, pairing, &pairings) {
        assert_false(teams[pairing->teams[0]].is_playing && teams[pairing->teams[1]].is_playing);
        for (int side = 0; side < 2; side++) {
            int team = pairing->teams[side];
            assert_true(teams[team].is_present && !teams[team].is_booked);
            teams[team].is_booked = true;
            league->booked_with[team] = pairing->teams[!side];
        }
    }
    free(pairings.items);
    for (int team = 0; team < league->count; team++) {
        if (teams[team].is_booked && !teams[team].is_playing &&
            !teams[league->booked_with[team]].is_playing)
            play_match(league, team, league->booked_with[team]);
        league->busy_ticks += teams[team].is_playing;
    }
    league->now++;
}

static void play(League *league, int matches) {
    for (int until = league->matches + matches; league->matches < until;)
        tick(league);
    rate(league);
}

static void play_at_random(League *league, int matches) {
    int order[FIELD];
    while (league->matches < matches) {
        any_order(&league->rng, order, league->count);
        for (int i = 0; i + 1 < league->count && league->matches < matches; i += 2)
            play_match(league, order[i], order[i + 1]);
    }
    rate(league);
}

static double points_of(const League *league, int team) {
    return league_points(league->teams[team].rating, 0);
}

/* Of all the pairs of teams, how many the table has the wrong way round. */
static int count_misordered(const League *league, bool by_points) {
    int wrong = 0;
    for (int a = 0; a < league->count; a++)
        for (int b = 0; b < league->count; b++)
            wrong += league->strength[a] > league->strength[b] &&
                     (by_points ? points_of(league, a) <= points_of(league, b)
                                : league->teams[a].rating.elo <= league->teams[b].rating.elo);
    return wrong;
}

TEST(it_orders_49_bots_as_well_as_random_pairing_in_70_percent_of_the_games) {
    enum { SEEDS = 16, MATCHES = 2000, SPREAD = 300 };
    int wrong_at_random = 0, wrong_in_league = 0;
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        League *random = league_of(FIELD, SPREAD, seed), *league = league_of(FIELD, SPREAD, seed);
        play_at_random(random, MATCHES);
        play(league, MATCHES * 70 / 100 - FIELD / 2); /* its last tick may begin that many more */
        assert_true(league->matches <= MATCHES * 70 / 100);
        assert_true(league->busy_ticks > 0.8 * FIELD * league->now);
        wrong_at_random += count_misordered(random, false);
        wrong_in_league += count_misordered(league, true);
        free(random);
        free(league);
    }
    assert_that(wrong_in_league <= wrong_at_random, "%d against %d", wrong_in_league,
                wrong_at_random);
}

/* Two slow bots are hardly ever free at the same moment, and their ratings are long settled. */
TEST(the_top_bots_keep_meeting_even_if_they_are_slow) {
    int matches = 0, meetings = 0;
    for (uint64_t seed = 0; seed < 8; seed++) {
        League *league = league_of(20, 150, seed);
        league->strength[0] = 700;
        league->strength[1] = 500;
        league->slowness[0] = league->slowness[1] = 5;
        play(league, 1000);
        memset(league->met, 0, sizeof league->met);
        play(league, 1000);
        for (int other = 0; other < league->count; other++)
            matches += league->met[0][other];
        assert_true(league->met[0][1] > 0);
        meetings += league->met[0][1];
        free(league);
    }
    /* Chance would give one in 19, and the rule on recent opponents allows one in 5. */
    assert_that(10 * meetings > matches, "%d of %d", meetings, matches);
}

/* In so wide a field, each bot would learn most from its two neighbours alone. */
TEST(no_bot_is_left_with_the_same_few_opponents) {
    for (int count = 2; count <= 16; count++) {
        League *league = league_of(count, 0, (uint64_t)count);
        for (int team = 0; team < count; team++)
            league->strength[team] = 400.0 * team;
        play(league, 20 * count);
        memset(league->met, 0, sizeof league->met);
        play(league, 10 * count);
        for (int team = 0; team < count; team++) {
            int opponents = 0;
            for (int other = 0; other < count; other++)
                opponents += league->met[team][other] > 0;
            assert_that(opponents >= LESSER((count + 1) / 2, LEAGUE_RECENT_OPPONENTS + 1),
                        "bot %d of %d met %d others", team, count, opponents);
        }
        free(league);
    }
}

/* The same league is played twice. In one, a middling team leaves the first time that luck has
 * lifted its rating by 100 Elo. */
TEST(leaving_with_a_lucky_rating_does_not_pay) {
    int lucky = 0;
    for (uint64_t seed = 0; seed < 30; seed++) {
        League *league = league_of(10, 0, seed);
        play(league, 25);
        while (league->matches < 200 && league->teams[0].rating.elo < 100)
            play(league, 5);
        League *without = NEW(League);
        *without = *league;
        if (league->matches < 200) {
            lucky++;
            without->teams[0].is_present = false;
            play(league, 100);
            play(without, 100);
            double missed = 2 * 100.0 / 9;

            assert_true(league_points(without->teams[0].rating, missed) < points_of(league, 0));
        }
        free(league);
        free(without);
    }
    assert_true(lucky >= 5);
}

TEST(a_new_version_starts_where_the_old_one_stood_and_is_paired_first) {
    League *league = league_of(FIELD, 200, 1);
    play(league, 1500);
    Rating before = league->teams[7].rating;
    league->predecessors[FIELD] = 7;
    league->player_of[7] = league->players++;
    league->strength[7] += 400;
    rate(league);
    Rating after = league->teams[7].rating;
    assert_near(after.elo, before.elo, 0.01);
    assert_near(after.error, hypot(before.error, 1.96 * VERSION_SPREAD), 10);

    LeagueTeam idle[FIELD];
    for (int team = 0; team < FIELD; team++)
        idle[team] = (LeagueTeam){true, .rating = league->teams[team].rating,
                                  .recent = {NOBODY, NOBODY, NOBODY, NOBODY}};
    Pairings first = league_pair(idle, FIELD, 1);
    assert_int_equal(first.count, 1);
    assert_true(first.items[0].teams[0] == 7 || first.items[0].teams[1] == 7);
    free(first.items);

    play(league, 1000);
    assert_near(league->teams[7].rating.elo, before.elo + 400, 150);
    free(league);
}

TEST_GROUP(league, CASE(it_orders_49_bots_as_well_as_random_pairing_in_70_percent_of_the_games),
           CASE(the_top_bots_keep_meeting_even_if_they_are_slow),
           CASE(no_bot_is_left_with_the_same_few_opponents),
           CASE(leaving_with_a_lucky_rating_does_not_pay),
           CASE(a_new_version_starts_where_the_old_one_stood_and_is_paired_first))
