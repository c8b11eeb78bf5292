/* A referee plays at random speeds, through real files, while a watcher holds the events to
 * account. */
#include "web/server/boards.h"

#include "db/bulletins.h"
#include "db/games.h"
#include "db/sql.h"
#include "db/tournaments.h"
#include "referee/formats/kinds.h"
#include "reports/data.h"
#include "tests/unit/support.h"

#include <unistd.h>

enum { MOST_MATCHES = MAX_BOARDS + 4, MOST_KEYS = 2000 };

static Error error;

typedef struct {
    Store *referee, *reader;
    Tournament tournament;
    GameRecord games[MOST_MATCHES]; /* entrants 2n and 2n + 1 play each other again and again */
    Boards *boards;
    Micros now;
    /* As a watcher has them, by key. */
    Text moves[MOST_KEYS];
    bool is_on[MOST_KEYS];
    int on, most_on, results;
    int64_t last_result;
} Hall;

static void deal(Hall *hall, int match, int pair) {
    hall->games[match] =
        tournament_deal(&hall->tournament, (Fixture){{2 * match, 2 * match + 1}, 1, pair});
    hall->games[match].started_at = hall->now + MILLISECONDS(pair);
}

static Hall *open_hall(void) {
    char path[] = "/tmp/kings-boards-test-XXXXXX";
    close(mkstemp(path));
    Hall *hall = NEW(Hall);
    hall->now = SECONDS(1000000);
    hall->referee = store_open(path, STORE_CREATE, &error);
    sql_script(hall->referee, "PRAGMA synchronous = OFF");
    hall->tournament = (Tournament){.pairs = 1000,
                                    .instances = 1,
                                    .sizes = 1 << MIN_SIZE,
                                    .opening_source = string_copy(OPENINGS_CORNERS),
                                    .directory = string_copy("/")};
    tournament_set_kind(&hall->tournament, KIND_ROUND_ROBIN);
    tournament_generate_openings(&hall->tournament);
    for (int i = 0; i < 2 * MOST_MATCHES; i++)
        LIST_PUSH(&hall->tournament.entrants,
                  (Entrant){string_format("bot %d", i), .address = string_copy("random")});
    tournaments_create(hall->referee, &hall->tournament, NULL, &error);
    hall->reader = store_open(path, STORE_READ, &error);
    assert_no_error(&error);
    hall->boards = boards_new(hall->tournament.id);
    for (int match = 0; match < MOST_MATCHES; match++)
        deal(hall, match, 0);
    return hall;
}

static void close_hall(Hall *hall) {
    char *path = string_copy(store_path(hall->referee)), *lock = string_format("%s-lock", path);
    boards_free(hall->boards);
    store_close(hall->reader);
    store_close(hall->referee);
    unlink(path);
    unlink(lock);
    for (int key = 0; key < MOST_KEYS; key++)
        text_free(&hall->moves[key]);
    tournament_free(&hall->tournament);
    free(path);
    free(lock);
    free(hall);
}

static void make_moves(Hall *hall, int match, int count, Rng *rng) {
    GameRecord *record = &hall->games[match];
    for (; count > 0; count--) {
        Position position = record_position(record, record->plies);
        Moves moves = position_moves(&position);
        if (moves.count > 0) {
            record->moves[record->plies++] = moves.to[rng_below(rng, moves.count)];
            continue;
        }
        record->detail = string_copy("");
        record->ended_at = hall->now;
        assert_true(games_save(hall->referee, &hall->tournament, &record, 1, &error));
        int pair = record->fixture.pair;
        record_free(record);
        deal(hall, match, pair + 1);
    }
}

static void check_result(Hall *hall, const cJSON *data) {
    StoredGame game;
    Text moves = {0};
    hall->last_result = json_integer(data, "id");
    assert_true(games_load(hall->reader, hall->last_result, &game, &error));
    record_write_moves(&game.record, &moves);
    assert_string_equal(string_trim(hall->moves[json_integer(data, "key")].bytes), moves.bytes);
    hall->results++;
    text_free(&moves);
    stored_game_free(&game);
}

static void hear(Hall *hall, const char *event, const cJSON *data) {
    long long key = json_integer(data, "key");
    assert_in_range(key, 0, MOST_KEYS - 1);
    if (string_equals(event, "moves")) {
        for (const cJSON *move = data->child; move; move = move->next) {
            key = strtol(move->string, NULL, 10);
            assert_true(hall->is_on[key] && !strchr(move->valuestring, ' '));
            text_format(&hall->moves[key], " %s", move->valuestring);
        }
    } else if (string_equals(event, "result")) {
        check_result(hall, data);
    } else {
        bool is_new = string_equals(event, "game");
        assert_int_not_equal(hall->is_on[key], is_new);
        hall->is_on[key] = is_new;
        hall->on += is_new ? 1 : -1;
        hall->most_on = GREATER(hall->most_on, hall->on);
        text_add(&hall->moves[key], json_string(data, "moves"));
    }
}

/* The first so many matches are in the bulletin. */
static void beat(Hall *hall, int matches) {
    Bulletin bulletin = {0};
    for (int match = 0; match < matches; match++)
        LIST_PUSH(&bulletin.games, game_in_progress(&hall->games[match]));
    bulletins_post(hall->referee, hall->tournament.id, &bulletin);
    free(bulletin.games.items);
    Text events = {0};
    hall->now += BEAT;
    assert_true(boards_advance(hall->boards, hall->reader, hall->now, &events, &error));
    for (char *rest = events.bytes, *line; rest && *(line = strsep(&rest, "\n"));
         strsep(&rest, "\n")) {
        cJSON *data = cJSON_Parse(string_after(strsep(&rest, "\n"), "data: "));
        hear(hall, string_after(line, "event: "), data);
        cJSON_Delete(data);
    }
    text_free(&events);
}

TEST(each_board_shows_a_real_game_a_move_at_a_time_whatever_its_speed) {
    Rng rng = rng_seeded(1);
    Hall *hall = open_hall();
    for (int beats = 0; beats < 150; beats++) {
        for (int match = 0; match < MOST_MATCHES; match++)
            make_moves(hall, match, rng_below(&rng, match % 7 ? 2 + match % 3 : 60), &rng);
        beat(hall, MOST_MATCHES);
    }
    assert_int_equal(hall->most_on, MAX_BOARDS);
    assert_true(hall->results > MAX_BOARDS);
    close_hall(hall);
}

TEST(the_last_pair_of_a_match_that_nobody_saw_is_shown_once) {
    Rng rng = rng_seeded(2);
    Hall *hall = open_hall();
    while (hall->games[0].fixture.pair < 5)
        make_moves(hall, 0, 1, &rng);
    for (int beats = 0; beats < 300; beats++)
        beat(hall, 0);
    assert_int_equal(hall->results, 2);
    assert_int_equal(hall->last_result, 5);
    assert_int_equal(hall->most_on, 1);
    assert_int_equal(hall->on, 0);
    close_hall(hall);
}

TEST(a_knockouts_rounds_are_replayed_in_turn) {
    Rng rng = rng_seeded(4);
    Hall *hall = open_hall();
    sql_script(hall->referee, "UPDATE tournaments SET kind = 'knockout'");
    for (int match = 0; match < 2; match++) {
        hall->games[match].fixture.round = match + 1;
        while (hall->games[match].fixture.pair == 0)
            make_moves(hall, match, 1, &rng);
    }
    for (int beats = 0; beats < 300; beats++)
        beat(hall, 0);
    assert_int_equal(hall->results, 2);
    assert_int_equal(hall->most_on, 1);
    close_hall(hall);
}

TEST(a_slow_game_is_joined_where_it_stands_and_one_that_is_cut_short_has_no_result) {
    Rng rng = rng_seeded(3);
    Hall *hall = open_hall();
    make_moves(hall, 0, 3, &rng);
    hall->now += SECONDS(60);
    beat(hall, 1);
    assert_int_equal(hall->moves[1].length, strlen("2|2 7|7 3|3"));
    for (int beats = 0; beats < 10; beats++)
        beat(hall, 0);
    assert_int_equal(hall->on + hall->results, 0);
    close_hall(hall);
}

TEST(a_bulletin_that_is_torn_or_left_behind_is_not_read) {
    Hall *hall = open_hall();
    Bulletin bulletin;
    beat(hall, 2);
    assert_true(bulletins_read(hall->reader, hall->tournament.id, &bulletin));
    assert_int_equal(bulletin.games.count, 2);
    free(bulletin.games.items);

    FILE *file = fopen(hall->referee->scratch_files.list.items[0], "r+");
    fseek(file, -10, SEEK_END);
    fputc(1, file);
    fclose(file);
    assert_false(bulletins_read(hall->reader, hall->tournament.id, &bulletin));

    beat(hall, 2);
    store_unlock_tournament(hall->referee, hall->tournament.id);
    assert_false(bulletins_read(hall->reader, hall->tournament.id, &bulletin));
    close_hall(hall);
}

TEST_GROUP(boards, CASE(each_board_shows_a_real_game_a_move_at_a_time_whatever_its_speed),
           CASE(the_last_pair_of_a_match_that_nobody_saw_is_shown_once),
           CASE(a_slow_game_is_joined_where_it_stands_and_one_that_is_cut_short_has_no_result),
           CASE(a_knockouts_rounds_are_replayed_in_turn),
           CASE(a_bulletin_that_is_torn_or_left_behind_is_not_read))
