/* Ladders in real files: the rules of 2015, and random days compared with a plain recount. */
#include "db/ladders.h"

#include "db/challenges.h"
#include "db/leaderboard.h"
#include "db/merge.h"
#include "db/sql.h"
#include "db/teams.h"
#include "db/tournaments.h"
#include "db/verify.h"
#include "referee/formats/kinds.h"
#include "tests/unit/support.h"

#include <unistd.h>

enum { A, B, C, TEAMS = 7, MOST_QUEUED = 6, MOST_CHALLENGES = 400, REFUSED = -1 };

static const bool BOTH_ANSWER[2] = {true, true};
static Error error;

typedef struct {
    Store *store;
    Tournament tournament;
} Event;

static Store *open_scratch(void) {
    char path[] = "/tmp/kings-ladders-test-XXXXXX";
    close(mkstemp(path));
    Store *store = store_open(path, STORE_CREATE, &error);
    assert_no_error(&error);
    sql_script(store, "PRAGMA synchronous = OFF");
    return store;
}

static void remove_scratch(Store *store) {
    assert_true(sql_check(store, &error));
    char *path = string_copy(store_path(store)), *lock = string_format("%s-lock", path);
    store_close(store);
    unlink(path);
    unlink(lock);
    free(path);
    free(lock);
}

/* The teams are called A, B, C and so on. */
static Event open_event(int teams) {
    Event event = {open_scratch(),
                   {.pairs = 1,
                    .instances = 1,
                    .sizes = ALL_SIZES,
                    .opening_source = string_copy(OPENINGS_CORNERS),
                    .directory = string_copy("/")}};
    assert_true(tournament_set_kind(&event.tournament, "ladder"));
    for (int team = 0; team < teams; team++)
        LIST_PUSH(&event.tournament.entrants, (Entrant){.name = string_format("%c", 'A' + team),
                                                        .address = string_copy("random")});
    tournament_generate_openings(&event.tournament);
    tournaments_create(event.store, &event.tournament, NULL, &error);
    assert_no_error(&error);
    return event;
}

static void close_event(Event *event) {
    tournament_free(&event->tournament);
    remove_scratch(event->store);
}

/* Returns its pair, or REFUSED with `error` set. */
static int challenge(Event *event, int challenger, int opponent) {
    int pair = REFUSED;
    ladders_challenge(event->store, event->tournament.id, (int[]){challenger, opponent},
                      BOTH_ANSWER, MOST_QUEUED, &pair, &error);
    return pair;
}

static void save(Event *event, LadderStep step) {
    Strings news = {0};
    ladders_save(event->store, &event->tournament, &(LadderSteps){.items = &step, .count = 1},
                 &(Flags){0}, &news, &error);
    assert_no_error(&error);
    strings_free(&news);
}

/* Stores a forfeit, which needs no moves. Returns its id. */
static int64_t play_game(Event *event, int pair, int first, int second, int winner) {
    save(event, (LadderStep){STEP_BEGIN, pair});
    GameRecord record = tournament_deal(&event->tournament, (Fixture){{first, second}, 1, pair});
    record_forfeit(&record, winner == first ? second : first, "it did not start", &(Evidence){0});
    save(event, (LadderStep){STEP_GAME, pair, .record = &record});
    int64_t id = record.id;
    record_free(&record);
    return id;
}

static void play_match(Event *event, int challenger, int opponent, int wins) {
    int pair = challenge(event, challenger, opponent);
    assert_no_error(&error);
    play_game(event, pair, challenger, opponent, wins > 0 ? challenger : opponent);
    play_game(event, pair, opponent, challenger, wins > 1 ? challenger : opponent);
}

static Actions begin_ruling(Event *event) {
    Actions actions;
    assert_true(actions_begin(&actions, event->store, event->tournament.id, "a note", &error));
    return actions;
}

static void end_ruling(Actions *actions) {
    actions_end(actions, &error);
    assert_no_error(&error);
    actions_free(actions);
}

static void void_game(Event *event, int64_t game) {
    Actions actions = begin_ruling(event);
    actions_void(&actions, &(GameIds){.items = &game, .count = 1}, &error);
    end_ruling(&actions);
}

/* Checks the standings, and that the view agrees with them. */
static void assert_points(Store *store, int64_t id, const double *points) {
    Leaderboard leaderboard;
    assert_true(leaderboard_of_tournament(store, id, &leaderboard, &error));
    FOR_EACH (const Standing, row, &leaderboard.standings.rows) {
        int rank = 1;
        FOR_EACH (const Standing, other, &leaderboard.standings.rows)
            rank += points[other->number] > points[row->number];
        assert_that(row->points == points[row->number], "%s has %.17g points, not %.17g", row->name,
                    row->points, points[row->number]);
        assert_int_equal(row->rank, rank);
        assert_true(sql_integer(store,
                                "SELECT (rank, points, tiebreak) IS (?, ?, ?) FROM leaderboard "
                                "WHERE tournament = ? AND bot = ?",
                                WITH(INTEGER(rank), REAL(row->points), STRING(row->tiebreak),
                                     STRING(leaderboard.tournament.name), STRING(row->name))));
    }
    leaderboard_free(&leaderboard);
}

static void assert_sound(Store *store) {
    Verification verification = {0};
    verify_store(store, &verification, &error);
    assert_no_error(&error);
    assert_that(verification.problem_count == 0, "%s", verification.problems.items[0]);
}

static Event play_the_example(void) {
    static const struct {
        int challenger, opponent, wins;
        double points[3];
    } MATCHES[] = {{A, B, 2, {13, 5, 8}},
                   {B, C, 1, {13, 6, 9}},
                   {C, A, 2, {7.5, 6, 16.5}},
                   {B, A, 2, {3.75, 9.75, 16.5}}};
    Event event = open_event(3);
    assert_points(event.store, event.tournament.id, (double[]){8, 8, 8});
    FOR_ROWS (match, MATCHES) {
        play_match(&event, match->challenger, match->opponent, match->wins);
        assert_points(event.store, event.tournament.id, match->points);
    }
    return event;
}

TEST(a_voided_match_counts_from_when_it_ends_again) {
    Event event = play_the_example();
    /* Without the first match, the last is the first meeting of A and B. */
    void_game(&event, 1);
    assert_points(event.store, event.tournament.id, (double[]){3.5, 12.5, 14});
    play_game(&event, 0, A, B, A);
    assert_points(event.store, event.tournament.id, (double[]){9.75, 6.25, 14});
    assert_sound(event.store);
    close_event(&event);
}

static void assert_challenge_refused(Event *event, int challenger, int opponent,
                                     const char *words) {
    assert_int_equal(challenge(event, challenger, opponent), REFUSED);
    assert_refused(&error, words);
}

TEST(a_challenge_needs_two_teams_that_are_there) {
    Event event = open_event(3);
    int pair = REFUSED;
    assert_challenge_refused(&event, A, A, "itself");
    ladders_challenge(event.store, event.tournament.id, (int[]){A, B}, (bool[]){false, true},
                      MOST_QUEUED, &pair, &error);
    assert_refused(&error, "your bot does not answer");
    ladders_challenge(event.store, event.tournament.id, (int[]){A, B}, (bool[]){true, false},
                      MOST_QUEUED, &pair, &error);
    assert_refused(&error, "that team's bot does not answer");

    Actions actions = begin_ruling(&event);
    teams_set_availability(&actions, B, AVAILABLE_ONCE);
    actions_withdraw(&actions, C);
    end_ruling(&actions);
    assert_challenge_refused(&event, A, C, "that team has been withdrawn");
    assert_challenge_refused(&event, C, A, "your team has been withdrawn");
    play_match(&event, A, B, 1);
    assert_challenge_refused(&event, A, B, "not marked itself available");

    actions = begin_ruling(&event);
    teams_close_ladder(&actions, 2, false, false);
    end_ruling(&actions);
    assert_challenge_refused(&event, B, A, "closed");
    assert_int_equal(sql_integer(event.store, "SELECT count(*) FROM challenges", NULL), 1);
    assert_sound(event.store);
    close_event(&event);
}

TEST(a_challenge_counts_toward_the_limits_until_it_lapses) {
    Event event = open_event(3);
    for (int pair = 0; pair < LADDER_MOST_MATCHES; pair++)
        assert_int_equal(challenge(&event, A, B), pair);
    assert_challenge_refused(&event, B, A, "five matches at most");
    assert_int_not_equal(challenge(&event, A, C), REFUSED);
    assert_challenge_refused(&event, A, C, "6 challenges waiting");
    save(&event, (LadderStep){STEP_LAPSE, 2, (char[]){"nobody came"}});
    assert_int_not_equal(challenge(&event, B, A), REFUSED);
    assert_int_equal(challenges_count_queued(event.store, event.tournament.id), 6);
    close_event(&event);
}

TEST(a_team_whose_points_round_to_nothing_is_out) {
    Event event = open_event(5);
    for (int opponent = 1; opponent <= 3; opponent++)
        play_match(&event, A, opponent, 1);
    int waiting = challenge(&event, 4, A);
    /* 11 / 2^11 rounds to 0.01, and half of that to 0.00. */
    for (int loss = 0; loss < 12; loss++)
        play_match(&event, A, 1 + loss % 3, 0);
    assert_challenge_refused(&event, A, 4, "your team is out");
    assert_challenge_refused(&event, 4, A, "that team is out");
    assert_true(sql_integer(event.store, "SELECT state = 'lapsed' FROM challenges WHERE pair = ?",
                            WITH(INTEGER(waiting))));
    close_event(&event);
}

TEST(verify_finds_what_does_not_follow_from_the_games) {
    static const struct {
        const char *change, *words;
    } CHANGES[] = {
        {"UPDATE entrants SET points = points + 1e-9 WHERE name = 'B'", "the points of B"},
        {"UPDATE entrants SET points = NULL WHERE name = 'C'", "the points of C"},
        {"UPDATE challenges SET moved = NULL WHERE pair = 1", "match 2 of"},
        {"UPDATE challenges SET challenger_wins = 1 WHERE pair = 0", "match 1 of"},
        {"UPDATE challenges SET opponent_before = 9 WHERE pair = 3", "match 4 of"},
        {"UPDATE challenges SET last_game = 1 WHERE pair = 3", "match 4 of"},
        {"UPDATE challenges SET state = 'lapsed' WHERE pair = 3", "not stored as played"},
        {"UPDATE challenges SET opponent = 9 WHERE pair = 3", "belongs to no challenge"},
        {"UPDATE games SET pair = 7 WHERE id = 8", "game 8: it belongs to no challenge"},
        {"UPDATE games SET winner_seat = NOT winner_seat WHERE id = 8", "match 4 of"},
        {"DELETE FROM challenges WHERE pair = 3", "game 7: it belongs to no challenge"},
        {"INSERT INTO challenges VALUES (1, 4, 0, 1, 0, 'played', NULL, 8, 2, 0, 0, 0, 0, 0)",
         "lacks a game"},
        {"INSERT INTO challenges (tournament, pair, challenger, opponent, accepted_ms, state) "
         "VALUES (1, 5, 0, 1, 0, 'lapsed')",
         "match 5 of"},
        {"INSERT INTO challenges (tournament, pair, challenger, opponent, accepted_ms, state) "
         "SELECT 1, pair + 4, 1, 0, 0, 'queued' FROM challenges",
         "A and B have 6 matches"},
        {"UPDATE tournaments SET finished_ms = 1; UPDATE challenges SET state = 'playing'",
         "marked as finished"},
    };
    FOR_ROWS (row, CHANGES) {
        Event event = play_the_example();
        sql_script(event.store, row->change);
        Verification verification = {0};
        verify_store(event.store, &verification, &error);
        assert_no_error(&error);
        bool is_found = false;
        FOR_EACH (char *, problem, &verification.problems)
            is_found |= strstr(*problem, row->words) != NULL;
        assert_that(is_found, "missed: %s", row->change);
        strings_free(&verification.problems);
        close_event(&event);
    }
}

/* Random days. */

typedef struct {
    int teams[2];
    int64_t games[2]; /* 0 while it has none that counts */
    bool challenger_won[2];
} KnownMatch;

typedef struct {
    KnownMatch matches[MOST_CHALLENGES];
    int count;
    int64_t last_game;
} Day;

static void recount(const Day *day, double points[TEAMS]) {
    bool have_met[TEAMS][TEAMS] = {0};
    for (int team = 0; team < TEAMS; team++)
        points[team] = 8;
    for (int64_t game = 1; game <= day->last_game; game++) {
        for (const KnownMatch *match = day->matches; match < day->matches + day->count; match++) {
            if (!match->games[0] || !match->games[1] ||
                GREATER(match->games[0], match->games[1]) != game)
                continue;
            int a = match->teams[0], b = match->teams[1];
            if (match->challenger_won[0] == match->challenger_won[1]) {
                int winner = match->challenger_won[0] ? a : b, loser = a + b - winner;
                points[loser] /= 2;
                points[winner] += points[loser];
            }
            points[a] += !have_met[a][b];
            points[b] += !have_met[a][b];
            have_met[a][b] = have_met[b][a] = true;
        }
    }
}

static void advance_at_random(Event *event, Day *day, Rng *rng) {
    Ladder ladder;
    assert_true(ladders_load(event->store, event->tournament.id, &ladder, &error));
    if (ladder.open.count > 0) {
        const Challenge *open = &ladder.open.items[rng_below(rng, ladder.open.count)];
        KnownMatch *match = &day->matches[open->pair];
        int game = open->is_played[0], winner = rng_below(rng, 2);
        assert_int_equal(match->games[game], 0);
        if (rng_below(rng, 20) == 0) {
            save(event, (LadderStep){STEP_LAPSE, open->pair, (char[]){"nobody came"}});
        } else {
            day->last_game = play_game(event, open->pair, match->teams[game], match->teams[!game],
                                       match->teams[winner]);
            match->games[game] = day->last_game;
            match->challenger_won[game] = winner == 0;
        }
    }
    ladder_free(&ladder);
}

static void act_at_random(Event *event, Day *day, Rng *rng) {
    int choice = rng_below(rng, 10);
    if (choice < 3) {
        KnownMatch match = {{rng_below(rng, TEAMS), rng_below(rng, TEAMS)}};
        if (challenge(event, match.teams[0], match.teams[1]) == day->count)
            day->matches[day->count++] = match;
        assert_true(error.kind == ERROR_INPUT || !error.kind);
        error_clear(&error);
    } else if (choice > 3) {
        advance_at_random(event, day, rng);
    } else if (day->count > 0) {
        int64_t *game = &day->matches[rng_below(rng, day->count)].games[rng_below(rng, 2)];
        if (*game)
            void_game(event, *game);
        *game = 0;
    }
}

/* Pages of three, one after the other, must list just the team's challenges. */
static void assert_pages(Event *event, const Day *day, int team) {
    ChallengeFilter filter = {event->tournament.id, CHALLENGES_OF_TEAM, team, .limit = 3};
    StoredChallenges found = {0};
    for (int known = -1; known < found.count;) {
        known = found.count;
        filter.before = known ? found.items[known - 1].id : 0;
        assert_true(challenges_find(event->store, filter, &found, &error));
    }
    int listed = 0;
    for (int pair = day->count - 1; pair >= 0; pair--) {
        const KnownMatch *match = &day->matches[pair];
        if (match->teams[0] != team && match->teams[1] != team)
            continue;
        assert_true(listed < found.count);
        assert_int_equal(found.items[listed].id, pair + 1);
        assert_memory_equal(found.items[listed++].games, match->games, sizeof match->games);
    }
    assert_int_equal(listed, found.count);
    stored_challenges_free(&found);
}

/* However few milestones are asked for, the path runs from the start to the team's points now. */
static void assert_path(Event *event, int team, double points) {
    Milestones all = {0}, few = {0};
    assert_true(challenges_trace_points(event->store, event->tournament.id, team, MOST_CHALLENGES,
                                        &all, &error));
    assert_true(challenges_trace_points(event->store, event->tournament.id, team, 3, &few, &error));
    int64_t played = sql_integer(
        event->store,
        "SELECT count(*) FROM challenges WHERE state = 'played' AND ? IN (challenger, opponent)",
        WITH(INTEGER(team)));
    assert_int_equal(all.count, 1 + played);
    assert_in_range(few.count, 1, 1 + 3 + 1);
    assert_true(all.items[0].points == 8 && few.items[0].points == 8);
    assert_true(all.items[all.count - 1].points == points);
    assert_true(few.items[few.count - 1].points == points);
    free(all.items);
    free(few.items);
}

static bool merge(Store *into, const Store *from) {
    Merger merger = {0};
    int due = 0;
    if (merge_file(into, store_path(from), &merger, &error))
        FOR_EACH (const int64_t, id, &merger.tournaments)
            merge_settle(into, *id, &due, &error);
    merger_free(&merger);
    return !error.kind;
}

TEST(a_random_day_agrees_with_a_recount_and_so_does_a_copy_that_is_merged_now_and_then) {
    for (uint64_t seed = 1; seed <= 4; seed++) {
        Rng rng = rng_seeded(seed);
        /* The copy has a ladder of its own, so the tournament and its games get other ids there. */
        Event event = open_event(TEAMS), copy = play_the_example();
        Day day = {0};
        double points[TEAMS];
        for (int step = 1; step <= 300; step++) {
            act_at_random(&event, &day, &rng);
            recount(&day, points);
            assert_points(event.store, event.tournament.id, points);
            if (step % 100 != 0)
                continue;
            merge(copy.store, event.store);
            assert_no_error(&error);
            assert_points(copy.store, copy.tournament.id + 1, points);
            assert_sound(copy.store);
        }
        for (int team = 0; team < TEAMS; team++) {
            assert_pages(&event, &day, team);
            assert_path(&event, team, points[team]);
        }
        assert_sound(event.store);
        close_event(&event);
        close_event(&copy);
    }
}

TEST_GROUP(ladders, CASE(a_voided_match_counts_from_when_it_ends_again),
           CASE(a_challenge_needs_two_teams_that_are_there),
           CASE(a_challenge_counts_toward_the_limits_until_it_lapses),
           CASE(a_team_whose_points_round_to_nothing_is_out),
           CASE(verify_finds_what_does_not_follow_from_the_games),
           CASE(a_random_day_agrees_with_a_recount_and_so_does_a_copy_that_is_merged_now_and_then))
