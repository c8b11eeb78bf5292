#include "tests/unit/support.h"

#include "referee/game/game.h"

enum { GREETINGS = 4 }; /* two pings and two starts */

static GameAction answer(Game *game, const char *body) {
    return game_step(game, &(Reply){DELIVERY_WHOLE, 200, body, strlen(body), MILLISECONDS(7)});
}

static void answer_move(Game *game, const char *square) {
    char *body = string_format("{\"m\":\"%s\"}", square);
    answer(game, body);
    free(body);
}

static void begin(Game *game, GameRecord *record, Opening opening, int greetings) {
    *record = (GameRecord){.opening = opening, .seeds = {11, 22}};
    game_begin(game, record);
    for (int i = 0; i < greetings; i++)
        answer(game, "{\"ok\":true}");
}

static void replay(Game *game, GameRecord *record, GameRecord script) {
    begin(game, record, script.opening, GREETINGS);
    for (int i = 0; i < script.plies; i++) {
        assert_int_equal(game->action.state, GAME_ASK);
        answer_move(game, square_name(script.moves[i]).text);
    }
    assert_int_equal(record->plies, script.plies);
}

TEST(requests_go_out_in_order) {
    static const struct {
        Seat seat;
        uint32_t seed;
        const char *target, *reply;
    } TALK[] = {
        {SEAT_FIRST, 0, "/ping", ""},
        {SEAT_SECOND, 0, "/ping", ""},
        {SEAT_FIRST, 11, "/start?y=1%7C2&o=15%7C14&g=15", ""},
        {SEAT_SECOND, 22, "/start?y=15%7C14&o=1%7C2&g=15", ""},
        {SEAT_FIRST, 0, "/play?m=15%7C14", "{m:'2|3'}"},
        {SEAT_SECOND, 0, "/play?m=2%7C3", "{m:'14|13'}"},
        {SEAT_FIRST, 0, "/play?m=14%7C13", "{m:'3|3'}"},
    };
    Game game;
    GameRecord record;
    begin(&game, &record, opening_of("15 1|2 15|14"), 0);
    GameAction action = game.action;
    FOR_ROWS (row, TALK) {
        assert_int_equal(action.state, GAME_ASK);
        assert_int_equal(action.seat, row->seat);
        assert_int_equal(action.request.seed, row->seed);
        assert_string_equal(action.request.target, row->target);
        action = answer(&game, row->reply);
    }
    Text moves = {0};
    record_write_moves(&record, &moves);
    assert_owned_string(text_take(&moves), "2|3 14|13 3|3");
    assert_int_equal(record.reply_micros[2], 7000);
    assert_int_equal(record_prompt(&record, 1), square_of("15|14"));
    assert_int_equal(record_prompt(&record, 3), square_of("14|13"));
}

TEST(a_ping_gives_keepalive_and_any_version_not_given_already) {
    Game game;
    GameRecord record = {.opening = opening_from_corners(8), .versions = {string_copy("given")}};
    game_begin(&game, &record);
    answer(&game, "{version:'a'}");
    answer(&game, "{version:'b',keepalive:true}");
    answer(&game, "{version:'c',keepalive:true}");
    assert_string_equal(record.versions[SEAT_FIRST], "given");
    assert_string_equal(record.versions[SEAT_SECOND], "b");
    assert_false(game.keepalive[SEAT_FIRST]);
    assert_true(game.keepalive[SEAT_SECOND]);
    record_free(&record);
}

static void assert_lost(const Game *game, Seat loser, const char *reason, const char *detail) {
    assert_string_equal(game->record->detail ? game->record->detail : "still playing", detail);
    assert_string_equal(reason_name(game->record->reason), reason);
    assert_int_equal(game->record->winner, seat_other(loser));
    assert_int_equal(game->action.seat, loser);
}

TEST(the_board_ends_games) {
    static const struct {
        const char *opening, *moves, *last;
        Seat loser;
        const char *reason, *detail;
    } ENDS[] = {
        {"8 1|1 2|2", "", "2|2", SEAT_SECOND, "capture", "captured on 2|2"},
        {"8 1|1 3|3", "2|2", "2|2", SEAT_FIRST, "capture", "captured on 2|2"},
        {"8 1|2 8|8", "2|2 8|7 2|1 8|6 1|1", "8|5", SEAT_FIRST, "trapped",
         "no legal move from 1|1"},
        {"8 1|1 8|8", "", "0|1", SEAT_FIRST, "illegal_move", "0|1 is off the 8x8 board"},
        {"8 1|1 8|8", "2|2", "9|8", SEAT_SECOND, "illegal_move", "9|8 is off the 8x8 board"},
        {"8 1|1 8|8", "", "1|1", SEAT_FIRST, "illegal_move", "the king already stands on 1|1"},
        {"8 1|1 8|8", "", "8|8", SEAT_FIRST, "illegal_move", "8|8 is not next to 1|1"},
        {"8 1|1 8|8", "2|2 7|7", "1|1", SEAT_FIRST, "illegal_move",
         "1|1 was visited as a start square"},
        {"8 1|1 8|8", "2|2 7|7 3|2 6|7 4|2", "7|7", SEAT_SECOND, "illegal_move",
         "7|7 was visited at ply 2"},
    };
    FOR_ROWS (row, ENDS) {
        Game game;
        GameRecord record;
        replay(&game, &record, record_of(opening_of(row->opening), row->moves));
        answer_move(&game, row->last);
        assert_int_equal(game.action.state, GAME_OVER);
        assert_lost(&game, row->loser, row->reason, row->detail);
        assert_int_equal(record.evidence.request != NULL, reason_is_fault(record.reason));
        record_free(&record);
    }
}

TEST(a_failed_delivery_is_a_fault_whatever_its_body) {
    static const struct {
        Delivery delivery;
        int status;
        const char *reason, *detail;
    } FAULTS[] = {
        {DELIVERY_WHOLE, 500, "bad_reply", "/play was answered with status 500"},
        {DELIVERY_WHOLE, 304, "bad_reply", "/play was answered with status 304"},
        {DELIVERY_TOO_LONG, 500, "bad_reply", "/play was answered with status 500"},
        {DELIVERY_LATE, 404, "bad_reply", "/play was answered with status 404"},
        {DELIVERY_TOO_LONG, 200, "bad_reply", "the reply to /play was longer than 64 KiB"},
        {DELIVERY_NOT_HTTP, 0, "bad_reply", "the reply to /play was not valid HTTP"},
        {DELIVERY_REDIRECTED_AWAY, 301, "bad_reply",
         "/play was redirected to another host, port or scheme"},
        {DELIVERY_REDIRECTED_TOO_OFTEN, 301, "bad_reply", "/play was redirected more than 3 times"},
        {DELIVERY_LATE, 0, "timeout", "/play was not answered within the time limit"},
        {DELIVERY_LATE, 200, "timeout", "/play was not answered in full within the time limit"},
        {DELIVERY_NO_CONNECTION, 0, "unreachable", "no connection could be made for /play"},
        {DELIVERY_DROPPED, 0, "unreachable", "the connection was closed before the reply to /play"},
        {DELIVERY_DROPPED, 200, "unreachable",
         "the connection was closed during the reply to /play"},
    };
    FOR_ROWS (row, FAULTS) {
        Game game;
        GameRecord record;
        begin(&game, &record, opening_from_corners(8), GREETINGS);
        game_step(&game, &(Reply){row->delivery, row->status, BYTES("{m:'2|2'}")});
        assert_int_equal(game.action.state, GAME_OVER);
        assert_lost(&game, SEAT_FIRST, row->reason, row->detail);
        assert_int_equal(record.plies, 0);
        record_free(&record);
    }
}

TEST(a_failed_ping_is_a_no_show_and_a_failed_start_is_a_loss) {
    for (int good = 0; good < GREETINGS; good++) {
        Game game;
        GameRecord record;
        begin(&game, &record, opening_from_corners(8), good);
        assert_int_equal(answer(&game, "{\"ok\":false}").state,
                         good < 2 ? GAME_NO_SHOW : GAME_OVER);
        assert_lost(&game, good % 2 ? SEAT_SECOND : SEAT_FIRST, "bad_reply",
                    good < 2 ? "/ping was answered with \"ok\": false"
                             : "/start was answered with \"ok\": false");
        assert_int_equal(record.evidence.ply, 0);
        record_free(&record);
    }
}

TEST(any_2xx_status_will_do) {
    Game game;
    GameRecord record;
    begin(&game, &record, opening_from_corners(8), 0);
    for (int i = 0; i < GREETINGS; i++)
        assert_int_equal(game_step(&game, &(Reply){DELIVERY_WHOLE, 204, ""}).state, GAME_ASK);
    game_step(&game, &(Reply){DELIVERY_WHOLE, 201, BYTES("{m:'2|2'}")});
    assert_int_equal(record.plies, 1);
}

TEST(our_own_fault_is_never_a_bots) {
    for (int good = 0; good <= GREETINGS; good++) {
        Game game;
        GameRecord record;
        begin(&game, &record, opening_from_corners(8), good);
        assert_int_equal(game_step(&game, &(Reply){DELIVERY_NO_SOCKET}).state, GAME_ABANDONED);
        assert_null(record.detail);
    }
}

TEST(evidence_keeps_the_request_and_the_first_raw_bytes) {
    static const char PAGE[2 * EVIDENCE_REPLY_BYTES] = "<h1>\0\xFF\x1B";
    Game game;
    GameRecord record;
    replay(&game, &record, record_of(opening_from_corners(8), "2|2"));
    game_step(&game, &(Reply){DELIVERY_WHOLE, 200, PAGE, sizeof PAGE, 1234});
    assert_lost(&game, SEAT_SECOND, "bad_reply", "the reply does not start with a JSON object");
    Evidence evidence = evidence_copy(&record.evidence);
    record_free(&record);
    assert_int_equal(evidence.ply, 2);
    assert_string_equal(evidence.request, "/play?m=2%7C2");
    assert_int_equal(evidence.status, 200);
    assert_int_equal(evidence.waited, 1234);
    assert_int_equal(evidence.reply.length, EVIDENCE_REPLY_BYTES);
    assert_memory_equal(evidence.reply.bytes, PAGE, EVIDENCE_REPLY_BYTES);
    evidence_free(&evidence);
}

TEST(the_games_of_2015_get_their_recorded_verdicts) {
    cJSON *lines = data_lines("field-games.jsonl"), *line;
    assert_int_equal(cJSON_GetArraySize(lines), 352);
    cJSON_ArrayForEach (line, lines) {
        Game game;
        GameRecord record;
        replay(&game, &record, record_from_json(line));
        const cJSON *then = cJSON_GetObjectItem(line, "then");
        if (string_at(then, "m"))
            answer_move(&game, string_at(then, "m"));
        else if (then)
            game_step(&game,
                      &(Reply){DELIVERY_WHOLE, cJSON_GetObjectItem(then, "status")->valueint, ""});
        assert_int_equal(game.action.state, GAME_OVER);
        assert_string_equal(seat_name(record.winner), string_at(line, "winner"));
        assert_string_equal(reason_name(record.reason), string_at(line, "reason"));
        record_free(&record);
    }
    cJSON_Delete(lines);
}

TEST(a_game_from_a_position_is_only_for_bots_that_announce_them) {
    static const Square MOVES[] = {17}; /* 2|2 */
    Game game;
    GameRecord record = record_from_line(line_of(opening_of("8 1|1 8|8"), MOVES, 1));
    game_begin(&game, &record);
    answer(&game, "{positions:true}");
    assert_int_equal(answer(&game, "{positions:false}").state, GAME_OVER);
    assert_true(record.is_declined && record.winner == SEAT_FIRST);

    game_begin(&game, &record);
    answer(&game, "{positions:true}");
    assert_string_equal(answer(&game, "{positions:true}").request.target,
                        "/start?y=2%7C2&o=8%7C8&g=8&v=1%7C1");
    assert_string_equal(answer(&game, "").request.target, "/start?y=8%7C8&o=2%7C2&g=8&v=1%7C1");
    assert_int_equal(answer(&game, "").seat, SEAT_SECOND);
    assert_string_equal(game.action.request.target, "/play?m=2%7C2");
    answer_move(&game, "7|7");
    assert_false(record.is_declined);
    assert_int_equal(record_reply_times(&record, SEAT_FIRST).count, 0);
    assert_int_equal(record_reply_times(&record, SEAT_SECOND).total, MILLISECONDS(7));
    record_free(&record);
}

TEST_GROUP(game, CASE(requests_go_out_in_order),
           CASE(a_game_from_a_position_is_only_for_bots_that_announce_them),
           CASE(a_ping_gives_keepalive_and_any_version_not_given_already),
           CASE(the_board_ends_games), CASE(a_failed_delivery_is_a_fault_whatever_its_body),
           CASE(a_failed_ping_is_a_no_show_and_a_failed_start_is_a_loss),
           CASE(any_2xx_status_will_do), CASE(our_own_fault_is_never_a_bots),
           CASE(evidence_keeps_the_request_and_the_first_raw_bytes),
           CASE(the_games_of_2015_get_their_recorded_verdicts))
