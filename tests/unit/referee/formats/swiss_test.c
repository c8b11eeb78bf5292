#include "tests/unit/support.h"

#include "tests/unit/referee/formats/events.h"

enum { MOST = 11, BYE = MOST };

/* What a draw should go by, worked out apart from it. */
typedef struct {
    int order[MOST + 1], count;       /* best first, and then the bye if one is needed */
    int met[MOST + 1][MOST + 1];      /* how often */
    int last_met[MOST + 1][MOST + 1]; /* in which round */
    bool has_rematch;
} Table;

static Schedule *swiss(int entrants, int rounds) {
    Schedule *schedule = event_schedule(&FORMAT_SWISS, entrants, 1);
    schedule->tournament.rounds = rounds;
    return schedule;
}

static int opponent_in(const Match *match) {
    return match->players[1] == NOBODY ? BYE : match->players[1];
}

static Table table_of(const Schedule *schedule) {
    Table table = {0};
    int points[MOST + 1] = {0};
    FOR_EACH (const Match, match, &schedule->matches) {
        int a = match->players[0], b = opponent_in(match);
        table.met[a][b] = ++table.met[b][a];
        table.has_rematch |= table.met[a][b] > 1;
        table.last_met[a][b] = table.last_met[b][a] = match->round;
        points[a] += b == BYE ? match->games : match->wins[0];
        points[b] += match->wins[1];
    }
    const Entrants *entrants = &schedule->tournament.entrants;
    for (int score = 2 * schedule->tournament.rounds; score >= 0; score--)
        for (int i = 0; i < entrants->count; i++)
            if (points[i] == score && !entrants->items[i].withdrawn)
                table.order[table.count++] = i;
    if (table.count % 2)
        table.order[table.count++] = BYE;
    return table;
}

/* Backtracks in the published order of preference. `left` has a bit for each unpaired place. */
static bool search(const Table *table, unsigned left, int *partner) {
    int places[MOST + 1], count = 0;
    for (int place = 0; place <= MOST; place++)
        if (left >> place & 1)
            places[count++] = place;
    if (count == 0)
        return true;
    bool is_bye = table->order[places[count - 1]] == BYE;
    int place = places[is_bye ? count - 1 : 0];
    for (int i = 1; i < count; i++) {
        int other = places[is_bye ? count - 1 - i : i];
        int a = table->order[place], b = table->order[other];
        if (!table->met[a][b] && search(table, left & ~(1U << place | 1U << other), partner)) {
            partner[a] = b;
            partner[b] = a;
            return true;
        }
    }
    return false;
}

/* What a round repeats. Less is better, in the order of the fields. */
typedef struct {
    int most_met; /* how often the pair that has met most has met */
    int pairs;    /* how many pairs have met that often */
    int latest;   /* the last round in which one of those met */
} Repeats;

static Repeats with_pair(Repeats repeats, const Table *table, int a, int b) {
    if (table->met[a][b] > repeats.most_met)
        repeats = (Repeats){table->met[a][b]};
    if (table->met[a][b] == repeats.most_met) {
        repeats.pairs++;
        repeats.latest = GREATER(repeats.latest, table->last_met[a][b]);
    }
    return repeats;
}

static int weight_of(Repeats repeats) {
    return 10000 * repeats.most_met + 100 * repeats.pairs + repeats.latest;
}

/* Tries every way to pair the places in `left`. */
static Repeats least_repeats(const Table *table, unsigned left, Repeats so_far) {
    if (!left)
        return so_far;
    int place = __builtin_ctz(left);
    Repeats best = {.most_met = MAX_ROUNDS};
    for (int other = place + 1; other <= MOST; other++) {
        if (!(left >> other & 1))
            continue;
        Repeats next = with_pair(so_far, table, table->order[place], table->order[other]);
        if (weight_of(next) >= weight_of(best))
            continue;
        next = least_repeats(table, left & ~(1U << place | 1U << other), next);
        best = weight_of(next) < weight_of(best) ? next : best;
    }
    return best;
}

static void assert_least_repeats(const Table *table, const Schedule *schedule, int from) {
    Repeats least = least_repeats(table, (1U << table->count) - 1, (Repeats){0}), drawn = {0};
    for (int i = from; i < schedule->matches.count; i++) {
        const Match *match = &schedule->matches.items[i];
        drawn = with_pair(drawn, table, match->players[0], opponent_in(match));
    }
    assert_int_equal(drawn.most_met, least.most_met);
    if (least.pairs == 1 || !table->has_rematch)
        assert_int_equal(drawn.pairs, least.pairs);
    if (least.pairs == 1)
        assert_int_equal(drawn.latest, least.latest);
}

/* The matches from that place on are one round, with everyone who has not withdrawn in it once. */
static void assert_whole_round(const Schedule *schedule, int from, int round) {
    const Entrants *entrants = &schedule->tournament.entrants;
    int *seen = NEW_ARRAY(int, entrants->count), byes = 0;
    for (int i = from; i < schedule->matches.count; i++) {
        const Match *match = &schedule->matches.items[i];
        assert_int_equal(match->round, round);
        assert_int_equal(match->slot, i - from);
        seen[match->players[0]]++;
        ++*(match->players[1] == NOBODY ? &byes : &seen[match->players[1]]);
    }
    for (int i = 0; i < entrants->count; i++)
        assert_int_equal(seen[i], !entrants->items[i].withdrawn);
    assert_in_range(byes, 0, 1);
    free(seen);
}

static void score_at_random(Schedule *schedule, int from, Rng *rng) {
    for (int i = from; i < schedule->matches.count; i++)
        event_score(schedule, &schedule->matches.items[i], rng_below(rng, 3));
}

/* Someone may come late, leave or return. The first two stay, so that there is always a round. */
static void change_field(Entrants *entrants, Rng *rng) {
    if (entrants->count < MOST && rng_below(rng, 6) == 0)
        LIST_PUSH(entrants, (Entrant){0});
    int number = rng_below(rng, 4 * entrants->count);
    if (number >= 2 && number < entrants->count)
        entrants->items[number].withdrawn = !entrants->items[number].withdrawn;
}

/* True if the round could be drawn without a repeat. */
static bool draw_and_check(Schedule *schedule, int round) {
    Table table = table_of(schedule);
    int from = schedule->matches.count, partner[MOST + 1] = {0};
    bool avoidable = search(&table, (1U << table.count) - 1, partner);
    event_draw(schedule);
    assert_whole_round(schedule, from, round);
    assert_least_repeats(&table, schedule, from);
    for (int i = from; avoidable && i < schedule->matches.count; i++) {
        const Match *match = &schedule->matches.items[i];
        assert_int_equal(opponent_in(match), partner[match->players[0]]);
    }
    Schedule *resumed = event_rebuild(schedule, from);
    event_draw(resumed);
    char *expected = event_pairings(schedule, from);
    assert_owned_string(event_pairings(resumed, from), expected);
    free(expected);
    schedule_free(resumed);
    return avoidable;
}

TEST(each_draw_is_the_first_that_a_search_finds_free_of_repeats_and_survives_a_resume) {
    Rng rng = rng_seeded(1);
    int rounds_by_outcome[2] = {0};
    for (int event = 0; event < 600; event++) {
        int entrants = 2 + event % (MOST - 1);
        Schedule *schedule = swiss(entrants, 2 * entrants + 3);
        for (int round = 1; round <= schedule->tournament.rounds; round++) {
            int from = schedule->matches.count;
            if (event >= 200)
                change_field(&schedule->tournament.entrants, &rng);
            rounds_by_outcome[draw_and_check(schedule, round)]++;
            score_at_random(schedule, from, &rng);
        }
        assert_int_equal(event_draw(schedule), 0);
        schedule_free(schedule);
    }
    assert_true(rounds_by_outcome[false] > 500 && rounds_by_outcome[true] > 500);
}

TEST(histories_that_no_draw_would_make_are_paired_as_well) {
    Rng rng = rng_seeded(2);
    for (int event = 0; event < 1500; event++) {
        int entrants = 3 + event % (MOST - 2);
        Schedule *schedule = swiss(entrants, 2 * MOST);
        schedule_add(schedule, match_new(&schedule->tournament, 0, 1, 1));
        for (int a = 2; a < entrants; a++)
            for (int b = NOBODY; b < a; b++)
                if (rng_below(&rng, 10) < 6)
                    schedule_add(schedule, match_new(&schedule->tournament, a, b, 1));
        score_at_random(schedule, 0, &rng);
        draw_and_check(schedule, 2);
        schedule_free(schedule);
    }
}

TEST(leaders_meet_and_the_bye_goes_to_the_lowest_who_can_take_it) {
    static const char *const ROUNDS[] = {"0-1 2-3 4-bye ", "1-3 4-0 2-bye "};
    Schedule *schedule = swiss(5, 3);
    for (int round = 0; round < 2; round++) {
        assert_int_equal(event_draw(schedule), 3);
        assert_owned_string(event_pairings(schedule, 3 * round), ROUNDS[round]);
        for (int i = 3 * round; i < schedule->matches.count; i++)
            event_score(schedule, &schedule->matches.items[i], 0);
    }
    /* 3 has four points and the rest two. 4 and 2 have had their byes, so 1 is the lowest. */
    event_draw(schedule);
    assert_owned_string(event_pairings(schedule, 6), "3-0 1-bye 2-4 ");
    schedule_free(schedule);
}

TEST(once_everyone_has_met_the_rounds_come_again_in_their_order) {
    Rng rng = rng_seeded(4);
    for (int event = 0; event < 50; event++) {
        Schedule *schedule = swiss(3 + event % 2, 9);
        for (int round = 1; round <= 9; round++) {
            int from = schedule->matches.count;
            Table table = table_of(schedule);
            event_draw(schedule);
            for (int i = from; i < schedule->matches.count; i++) {
                const Match *match = &schedule->matches.items[i];
                assert_int_equal(table.last_met[match->players[0]][opponent_in(match)],
                                 GREATER(round - 3, 0));
            }
            score_at_random(schedule, from, &rng);
        }
        schedule_free(schedule);
    }
}

TEST(a_round_waits_for_the_last_and_needs_two_entrants) {
    Schedule *schedule = swiss(4, 3);
    Entrant *entrants = schedule->tournament.entrants.items;
    event_draw(schedule);
    event_score(schedule, &schedule->matches.items[0], 2);
    entrants[2].withdrawn = true;
    assert_int_equal(event_draw(schedule), 0);
    entrants[3].withdrawn = entrants[1].withdrawn = true;
    assert_int_equal(event_draw(schedule), 0);
    entrants[1].withdrawn = false;
    event_draw(schedule);
    assert_owned_string(event_pairings(schedule, 2), "0-1 ");
    schedule_free(schedule);
}

TEST(a_thousand_entrants_play_ten_rounds_without_a_rematch) {
    enum { ENTRANTS = 1000, ROUNDS = 10 };
    Rng rng = rng_seeded(3);
    Schedule *schedule = swiss(ENTRANTS, ROUNDS);
    for (int round = 1; round <= ROUNDS; round++) {
        int from = schedule->matches.count;
        event_draw(schedule);
        assert_whole_round(schedule, from, round);
        score_at_random(schedule, from, &rng);
    }
    bool *met = NEW_ARRAY(bool, ENTRANTS *ENTRANTS);
    FOR_EACH (const Match, match, &schedule->matches) {
        int a = match->players[0], b = match->players[1];
        assert_false(met[a * ENTRANTS + b]);
        met[a * ENTRANTS + b] = met[b * ENTRANTS + a] = true;
    }
    schedule_open(schedule);
    assert_int_equal(schedule->due, 0);
    assert_int_equal(schedule->total, FORMAT_SWISS.count_games(&schedule->tournament));
    free(met);
    schedule_free(schedule);
}

TEST_GROUP(swiss,
           CASE(each_draw_is_the_first_that_a_search_finds_free_of_repeats_and_survives_a_resume),
           CASE(histories_that_no_draw_would_make_are_paired_as_well),
           CASE(leaders_meet_and_the_bye_goes_to_the_lowest_who_can_take_it),
           CASE(once_everyone_has_met_the_rounds_come_again_in_their_order),
           CASE(a_round_waits_for_the_last_and_needs_two_entrants),
           CASE(a_thousand_entrants_play_ten_rounds_without_a_rematch))
