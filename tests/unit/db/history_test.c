/* Bots, searches and rulings on real files. Random histories are compared with plain scans. */
#include "db/history.h"

#include "db/actions.h"
#include "db/games.h"
#include "db/leaderboard.h"
#include "db/schedules.h"
#include "db/sql.h"
#include "db/tournaments.h"
#include "referee/causes.h"
#include "referee/formats/kinds.h"
#include "tests/unit/support.h"

#include <unistd.h>

static const char *const NAMES[] = {"Owls", "Alice", "1:0 Winners", "a@b", "Équipe", "late"};
static const char *const VERSIONS[] = {NULL, "1", "2@x"};
static Error error;

static Store *open_scratch(void) {
    char path[] = "/tmp/kings-history-test-XXXXXX";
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

static int64_t create(Store *store, const char *kind, const char *const *names, int count) {
    Tournament tournament = {.pairs = 2,
                             .instances = 1,
                             .sizes = ALL_SIZES,
                             .opening_source = string_copy(OPENINGS_CORNERS),
                             .directory = string_copy("/")};
    tournament_set_kind(&tournament, kind);
    tournament.rounds = tournament_has_rounds(&tournament) ? 3 : 0;
    for (int i = 0; i < count; i++)
        LIST_PUSH(&tournament.entrants, (Entrant){.name = string_copy(names[i]),
                                                  .address = string_copy("http://127.0.0.1:9001"),
                                                  .is_unnamed = string_equals(names[i], "old:80")});
    tournaments_create(store, &tournament, NULL, &error);
    assert_no_error(&error);
    int64_t id = tournament.id;
    tournament_free(&tournament);
    return id;
}

/* Stores random results for up to `most` of the games that are due. */
static void play(Store *store, int64_t id, int most, Rng *rng) {
    static const bool READY[] = {true, true, true, true, true, true};
    for (int played = -1; played != 0; most -= played) {
        Schedule *schedule = schedules_plan(store, id, &error);
        assert_no_error(&error);
        Fixture fixture;
        for (played = 0;
             played < most && schedule->due > played && schedule_take(schedule, READY, &fixture);
             played++) {
            GameRecord record = tournament_deal(&schedule->tournament, fixture);
            record.winner = rng_below(rng, 2) ? SEAT_FIRST : SEAT_SECOND;
            record.reason = (Reason)rng_below(rng, REASON_COUNT);
            record.by_withdrawal = record.reason == REASON_ABSENT && fixture.pair % 2 == 0;
            record.detail = string_copy("");
            for (int seat = 0; seat < SEATS; seat++)
                record.versions[seat] = string_copy(VERSIONS[rng_below(rng, COUNT_OF(VERSIONS))]);
            assert_true(
                games_save(store, &schedule->tournament, &(GameRecord *){&record}, 1, &error));
            record_free(&record);
        }
        schedule_free(schedule);
    }
}

static void rule_at_random(Store *store, int64_t id, Rng *rng) {
    Actions actions;
    assert_true(actions_begin(&actions, store, id, NULL, &error));
    int number = rng_below(rng, actions.tournament.entrants.count);
    int choice = rng_below(rng, 4);
    GameIds games = {0};
    actions_find_losses(&actions, number, (Reason)rng_below(rng, REASON_COUNT), &games);
    if (choice == 0)
        actions_withdraw(&actions, number);
    else if (choice == 1 && !tournament_has_bracket(&actions.tournament))
        actions_add(&actions,
                    &(Entrant){.name = (char *)NAMES[number + (number < 5)], .address = "random"});
    else if (games.count > 0)
        actions_void(&actions, &games, &error);
    else
        actions_set_address(&actions, number, "flood", NULL);
    actions_end(&actions, &error);
    assert_no_error(&error);
    actions_free(&actions);
    free(games.items);
}

static PlayerFilter player_called(Store *store, const char *name, NameKind kind) {
    PlayerFilter player;
    history_find_player(store, name, kind, &player, &error);
    assert_no_error(&error);
    return player;
}

TEST(a_bot_is_the_same_in_every_tournament_whatever_the_case) {
    Store *store = open_scratch();
    Rng rng = rng_seeded(1);
    play(store, create(store, "round-robin", (const char *[]){"Owls", "Équipe"}, 2), 4, &rng);
    play(store, create(store, "round-robin", (const char *[]){"owls", "éQUIPE"}, 2), 4, &rng);
    sql_script(store, "UPDATE games SET first_version = NULL, second_version = NULL");
    GameIds games = {0};
    GameFilter filter = {.bot = player_called(store, "OWLS", NAME_OF_BOT)};
    assert_true(history_find_games(store, &filter, &games, NULL, &error));
    assert_int_equal(games.count, 8);
    Leaderboard all;
    assert_true(leaderboard_of_history(store, &all, &error));
    assert_int_equal(all.standings.rows.count, 2);
    assert_false(history_find_player(store, "owl@1", NAME_OF_BOT, &filter.bot, &error));
    assert_int_equal(error.cause, CAUSE_NO_SUCH_BOT);
    assert_refused(&error, "is called \"owl@1\"");
    leaderboard_free(&all);
    free(games.items);
    remove_scratch(store);
}

TEST(only_a_bot_that_goes_by_its_address_is_hidden) {
    Store *store = open_scratch();
    create(store, "round-robin", (const char *[]){"1:0 Winners", "old:80", "1:9", "127.0.0.1:9001"},
           4);
    create(store, "round-robin", (const char *[]){"OLD:80", "Owls"}, 2);
    Query *query = sql_query(store,
                             "SELECT group_concat(name) FROM (SELECT name FROM _public_entrants "
                             "ORDER BY tournament, number)",
                             NULL);
    assert_true(sql_row(store, query));
    assert_string_equal(sql_string(query, 0), "1:0 Winners,unnamed-1,1:9,unnamed-2,unnamed-1,Owls");
    sql_done(query);
    remove_scratch(store);
}

TEST(the_upgrade_tells_a_name_from_an_address_and_joins_spellings) {
    Store *store = store_open("tests/data/format-1-rich.sqlite", STORE_READ, &error);
    assert_no_error(&error);
    Query *query = sql_query(store,
                             "SELECT group_concat(name) FROM _public_bots WHERE unnamed OR "
                             "instr(name, ':') OR key = 'owls'",
                             NULL);
    assert_true(sql_row(store, query));
    assert_string_equal(sql_string(query, 0), "unnamed-1,1:0 Winners,Owls,unnamed-3");
    sql_done(query);
    assert_int_equal(player_called(store, "mine#2", NAME_OF_BOT).bot,
                     player_called(store, "Mine", NAME_OF_BOT).bot);
    assert_int_equal(
        sql_integer(store,
                    "SELECT count(*) FROM actions WHERE old_address = 'http://127.0.0.1:33177'",
                    NULL),
        1);
    assert_true(sql_integer(store, "SELECT sum(by_withdrawal) FROM games", NULL) > 0);
    store_close(store);
}

/* Is the bot of that index in NAMES, with that version, in the seat? -1 matches any. */
static bool is_seated(const GameRecord *game, int seat, int name, int version) {
    return name < 0 || (game->fixture.players[seat] == name &&
                        (version < 0 || string_equals(game->versions[seat], VERSIONS[version])));
}

/* A filter, and its players as indexes for is_seated(). */
typedef struct {
    GameFilter filter;
    int names[2], versions[2];
    char *labels[2];
} Trial;

static void choose_player(Store *store, Trial *trial, int side, Rng *rng) {
    static const NameKind KINDS[] = {NAME_OF_BOT, NAME_OF_ENTRANT, NAME_OF_VERSION, NAME_OF_BOT,
                                     NAME_OF_VERSION};
    int name = trial->names[side] = rng_below(rng, 10) - 5;
    int version = trial->versions[side] = rng_below(rng, 5) - 2;
    if (name < 0)
        return;
    trial->labels[side] = name_with_version(NAMES[name], VERSIONS[GREATER(version, 0)]);
    *(side ? &trial->filter.opponent : &trial->filter.bot) =
        player_called(store, trial->labels[side], KINDS[version + 2]);
}

static Trial any_trial(Store *store, int games, int size, Rng *rng) {
    Trial trial = {0};
    GameFilter *filter = &trial.filter;
    filter->tournament = rng_below(rng, 3);
    filter->result = (ResultFilter)rng_below(rng, 3);
    filter->only_faults = rng_below(rng, 3) == 0;
    filter->reason = rng_below(rng, 4) ? NULL : reason_name((Reason)rng_below(rng, REASON_COUNT));
    filter->size = rng_below(rng, 4) ? 0 : size;
    filter->round = rng_below(rng, 4) ? 0 : 1 + rng_below(rng, 3);
    filter->withdrawals =
        rng_below(rng, 2) ? WITH_WITHDRAWALS : (WithdrawalFilter)rng_below(rng, 3);
    filter->before = rng_below(rng, 2) ? 0 : rng_below(rng, games);
    filter->limit = rng_below(rng, 6);
    choose_player(store, &trial, 0, rng);
    choose_player(store, &trial, 1, rng);
    return trial;
}

static bool matches(const Trial *trial, const StoredGame *stored) {
    const GameFilter *filter = &trial->filter;
    const GameRecord *game = &stored->record;
    bool has_players = false;
    for (int seat = 0; seat < SEATS; seat++)
        has_players |=
            is_seated(game, seat, trial->names[0], trial->versions[0]) &&
            is_seated(game, !seat, trial->names[1], trial->versions[1]) &&
            (!filter->result || ((int)game->winner == seat) == (filter->result == BOT_WON));
    return has_players && !game->is_void &&
           (!filter->tournament || filter->tournament == stored->tournament.id) &&
           (!filter->only_faults || reason_is_fault(game->reason)) &&
           (!filter->reason || string_equals(filter->reason, reason_name(game->reason))) &&
           (!filter->round || filter->round == game->fixture.round) &&
           (!filter->withdrawals ||
            game->by_withdrawal == (filter->withdrawals == ONLY_WITHDRAWALS)) &&
           (!filter->size || filter->size == game->opening.size);
}

/* Returns how many games it found. */
static int check_search(Store *store, const Trial *trial, const StoredGame *stored, int count) {
    const GameFilter *filter = &trial->filter;
    GameIds games = {0};
    int64_t total;
    assert_true(history_find_games(store, filter, &games, &total, &error));
    int listed = 0;
    for (int id = count; id > 0; id--) {
        if (!matches(trial, &stored[id - 1]))
            continue;
        total--;
        if ((filter->before && id >= filter->before) || (filter->limit && listed == filter->limit))
            continue;
        assert_that(listed < games.count && games.items[listed] == id, "game %d is missing", id);
        listed++;
    }
    assert_int_equal(total, 0);
    assert_int_equal(games.count, listed);
    free(games.items);
    return listed;
}

TEST(a_search_finds_what_a_scan_of_every_game_finds) {
    Store *store = open_scratch();
    Rng rng = rng_seeded(2);
    int64_t ids[] = {create(store, "round-robin", NAMES, 5), create(store, "swiss", NAMES, 4)};
    for (int step = 0; step < 24; step++) {
        play(store, ids[step % 2], 8, &rng);
        if (step % 5 == 4)
            rule_at_random(store, ids[step % 2], &rng);
    }
    int count = (int)sql_integer(store, "SELECT count(*) FROM games", NULL), found = 0;
    StoredGame *stored = NEW_ARRAY(StoredGame, count);
    for (int i = 0; i < count; i++)
        assert_true(games_load(store, i + 1, &stored[i], &error));
    for (int i = 0; i < 2000; i++) {
        Trial trial = any_trial(store, count, stored[0].record.opening.size, &rng);
        found += check_search(store, &trial, stored, count) > 0;
        free(trial.labels[0]);
        free(trial.labels[1]);
    }
    assert_true(found > 300);
    for (int i = 0; i < count; i++)
        stored_game_free(&stored[i]);
    free(stored);
    remove_scratch(store);
}

static bool is_finished(Store *store, int64_t id) {
    return sql_integer(store, "SELECT finished_ms NOT NULL FROM tournaments WHERE id = ?",
                       WITH(INTEGER(id)));
}

TEST(a_ruling_leaves_the_progress_that_reading_every_game_would_give) {
    static const char *const KINDS[] = {"round-robin", "gauntlet", "swiss", "knockout"};
    Store *store = open_scratch();
    Rng rng = rng_seeded(3);
    int reopened = 0;
    for (int trial = 0; trial < 40; trial++) {
        int64_t id = create(store, KINDS[trial % 4], NAMES, 3 + trial % 3);
        for (int step = 0; step < 8; step++) {
            play(store, id, rng_below(&rng, 2) ? 200 : 7, &rng);
            bool was_finished = is_finished(store, id);
            rule_at_random(store, id, &rng);
            Schedule *whole = schedules_derive(store, id);
            int drawn = whole->matches.count, expected = schedule_expected_games(whole);
            schedule_draw(whole);
            bool finished = was_finished && whole->due == 0 && whole->matches.count == drawn;
            assert_that(is_finished(store, id) == finished, "trial %d, step %d", trial, step);
            assert_int_equal(sql_integer(store,
                                         "SELECT planned_games FROM tournaments WHERE id = ?",
                                         WITH(INTEGER(id))),
                             finished ? whole->total : expected);
            reopened += was_finished && !finished;
            schedule_free(whole);
        }
    }
    assert_true(reopened > 20);
    remove_scratch(store);
}

/* Commits the ruling that the planner is waiting behind. */
static bool end_ruling(void *actions, int waited_ms) {
    assert_int_equal(waited_ms, 0);
    return actions_end(actions, &error);
}

TEST(a_plan_is_made_again_if_a_ruling_came_after_it_read_the_results) {
    Store *store = open_scratch();
    int64_t id = create(store, "swiss", NAMES, 4);
    Store *organizer = store_open(store_path(store), STORE_WRITE, &error);
    Actions actions;
    assert_true(actions_begin(&actions, organizer, id, NULL, &error));
    actions_withdraw(&actions, 0);
    actions_withdraw(&actions, 1);
    store_on_busy(store, end_ruling, &actions);
    Schedule *schedule = schedules_plan(store, id, &error);
    assert_no_error(&error);
    assert_int_equal(schedule->due, 4);
    assert_int_equal(sql_integer(store, "SELECT count(*) FROM matches", NULL), 1);
    schedule_free(schedule);
    actions_free(&actions);
    store_close(organizer);
    remove_scratch(store);
}

TEST_GROUP(history, CASE(a_bot_is_the_same_in_every_tournament_whatever_the_case),
           CASE(only_a_bot_that_goes_by_its_address_is_hidden),
           CASE(the_upgrade_tells_a_name_from_an_address_and_joins_spellings),
           CASE(a_search_finds_what_a_scan_of_every_game_finds),
           CASE(a_ruling_leaves_the_progress_that_reading_every_game_would_give),
           CASE(a_plan_is_made_again_if_a_ruling_came_after_it_read_the_results))
