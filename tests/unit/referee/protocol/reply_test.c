#include "tests/unit/support.h"

#define SEVENTY_DIGITS "1234567890123456789012345678901234567890123456789012345678901234567890"

typedef struct {
    const char *bytes;
    size_t length;
} Body;

/* From a block with no NUL after it, so that the sanitizer sees any read past the end. */
static const char *read_move(Body body, Point *move) {
    char *exact = memcpy(NEW_ARRAY(char, body.length), body.bytes, body.length);
    const char *problem = reply_read_move(exact, body.length, move);
    free(exact);
    return problem;
}

static const Body MOVES_TO_4_12[] = {
    {BYTES("{\"m\": \"4|12\"}")},
    {BYTES(" \r\n\t{ \"m\"\n:\"4|12\" }")},
    {BYTES("\xEF\xBB\xBF{\"m\":\"4|12\"}")},
    {BYTES("\n\xEF\xBB\xBF\xEF\xBB\xBF {\"m\":\"4|12\"}")},
    {BYTES("{\"m\":\" 4 | 12 \"}")},
    {BYTES("{\"m\":\"4|12\\n\"}")},
    {BYTES("{\"\\u006d\":\"4\\u007C12\"}")},
    {BYTES("{m:\"4|12\"}")},
    {BYTES("{'m': '4|12'}")},
    {BYTES("{u'm': u'4|12'}")},
    {BYTES("{'sure': True, 'plan': None, 'say': 'a \"b\" isn\\'t caf\\xe9', 'm': '4|12'}")},
    {BYTES("{\"why\":{\"m\":\"1|1\"},\"M\":\"2|2\",\"m\":\"4|12\"}")},
    {BYTES("{\"say\":\"} it's \\\" \\\\\",\"m\":\"4|12\"}")},
    {BYTES("{\"say\":\"\xFF\x01\\u0000\0\",\"m\":\"4|12\"}")},
    {BYTES("{\"cut\":\"\\ud83d\",\"rest\":\"\\ude00\",\"m\":\"4|12\"}")},
    {BYTES("{\"scores\":[-1.5e+3,NaN,-Infinity,7L,0x1F],\"m\":\"4|12\"}")},
    {BYTES("{\"bitboard\":" SEVENTY_DIGITS ",\"m\":\"4|12\"}")},
    {BYTES("{\"m\":\"4|12\"}<html>it's {\0\xFF")},
    {BYTES("{\"m\":\"4|12\"}{\"m\":\"1|1\"}")},
};

TEST(moves_are_read_in_every_style) {
    FOR_ROWS (body, MOVES_TO_4_12) {
        Point move = {0};
        const char *problem = read_move(*body, &move);
        assert_that(!problem && move.x == 4 && move.y == 12, "%s: %s", body->bytes, problem);
    }
}

TEST(a_reply_cut_short_gives_no_move_or_the_right_one) {
    FOR_ROWS (body, MOVES_TO_4_12) {
        for (size_t length = 0; length < body->length; length++) {
            Point move = {0};
            if (!read_move((Body){body->bytes, length}, &move))
                assert_that(move.y == 12 && memchr(body->bytes, '}', length), "%.*s", (int)length,
                            body->bytes);
        }
    }
}

TEST(an_unreadable_move_says_why) {
    static const char NO_OBJECT[] = "the reply does not start with a JSON object",
                      NO_KEY[] = "the reply has no key \"m\"",
                      NO_SQUARE[] = "\"m\" is not a string of the form x|y";
    static const struct {
        Body body;
        const char *problem;
    } BAD[] = {
        {{BYTES("")}, "the reply has no body"},
        {{BYTES(" \n")}, NO_OBJECT},
        {{BYTES("4|5")}, NO_OBJECT},
        {{BYTES("[{\"m\":\"4|5\"}]")}, NO_OBJECT},
        {{BYTES("<b>Warning</b>: {\"m\":\"4|5\"}")}, NO_OBJECT},
        {{BYTES("\xEF\xBB{\"m\":\"4|5\"}")}, NO_OBJECT},
        {{BYTES("{\"m\":\0\"4|5\"}")}, NO_OBJECT},
        {{BYTES("{\"m\":4|5}")}, NO_OBJECT},
        {{BYTES("{}")}, NO_KEY},
        {{BYTES("{\"M\":\"4|5\"}")}, NO_KEY},
        {{BYTES("{\"m\\u0000x\":\"4|5\"}")}, NO_KEY},
        {{BYTES("{\"move\":{\"m\":\"4|5\"}}")}, NO_KEY},
        {{BYTES("{\"m\":null}")}, NO_SQUARE},
        {{BYTES("{\"m\":[4,5]}")}, NO_SQUARE},
        {{BYTES("{\"m\":\"4,5\"}")}, NO_SQUARE},
        {{BYTES("{\"m\":\"4|\"}")}, NO_SQUARE},
        {{BYTES("{\"m\":\"4|5|6\"}")}, NO_SQUARE},
        {{BYTES("{\"m\":\"4.0|5.0\"}")}, NO_SQUARE},
        /* cJSON alone reads each of these as 4|5. */
        {{BYTES("{\"m\":\"4|5\\u0000x\"}")}, NO_SQUARE},
        {{BYTES("{\"m\":\"4|5\0x\"}")}, NO_SQUARE},
        {{BYTES("{\"m\":\"4|5\\uZZZZx\"}")}, NO_SQUARE},
    };
    FOR_ROWS (row, BAD) {
        Point move;
        const char *problem = read_move(row->body, &move);
        assert_that(string_equals(problem, row->problem), "%s: %s", row->body.bytes, problem);
    }
}

TEST(a_huge_coordinate_does_not_wrap_onto_the_board) {
    static const Body HUGE[] = {{BYTES("{m:'4294967297|1'}")},
                                {BYTES("{m:'1|-4294967295'}")},
                                {BYTES("{m:'" SEVENTY_DIGITS "|1'}")}};
    FOR_ROWS (body, HUGE) {
        Point move = {0};
        assert_null(read_move(*body, &move));
        assert_false(point_is_on_board(move, MAX_SIZE));
    }
}

TEST(deep_nesting_is_refused_without_a_crash) {
    Text text = {0};
    text_add(&text, "{\"m\":");
    text_repeat(&text, "[", REPLY_LIMIT_BYTES - 5);
    assert_non_null(read_move((Body){text.bytes, text.length}, &(Point){0}));
    text_free(&text);
}

TEST(greetings_are_read_in_every_style) {
    static const struct {
        const char *body;
        Greeting greeting;
    } GREETINGS[] = {
        {"{\"ok\": true}", {.ok = true}},
        {"{\"ok\": \"true\"}", {.ok = true}},
        {"{\"ok\":true}<html></html>", {.ok = true}},
        {"", {.ok = true}},
        {"pong", {.ok = true}},
        {"{\"OK\":false,\"KeepAlive\":true}", {.ok = true}},
        {"{\"ok\": false}", {.ok = false}},
        {"\xEF\xBB\xBF{'ok': False} sorry", {.ok = false}},
        {"{\"keepalive\":true}", {.ok = true, .keepalive = true}},
        {"{\"keepalive\":false}", {.ok = true}},
        {"{\"version\":\"3f2c1ab\"}", {.ok = true, .version = "3f2c1ab"}},
        {"{\"version\":1.1}", {.ok = true, .version = "1.1"}},
        {"{\"version\":[1]}", {.ok = true}},
        {"{\"version\":\"\\u00e9\\ud83d\\ude00\"}", {.ok = true, .version = "é\U0001F600"}},
        {"{\"version\":\"\\u001b[2J\\n\xFF\"}", {.ok = true, .version = "\\x1b[2J\\n\\xff"}},
    };
    FOR_ROWS (row, GREETINGS) {
        Greeting read = reply_read_greeting(row->body, strlen(row->body));
        assert_that(read.ok == row->greeting.ok && read.keepalive == row->greeting.keepalive, "%s",
                    row->body);
        assert_string_equal(read.version, row->greeting.version);
    }
}

TEST(a_long_version_is_cut_between_characters) {
    Text text = {0};
    text_add(&text, "{\"version\":\"v");
    text_repeat(&text, "é", VERSION_LIMIT_BYTES);
    text_add(&text, "\"}");
    Greeting greeting = reply_read_greeting(text.bytes, text.length);
    assert_int_equal(strlen(greeting.version), VERSION_LIMIT_BYTES - 1);
    text_free(&text);
}

TEST(an_error_status_is_never_silence) {
    assert_true(reply_is_silence(&(Reply){.delivery = DELIVERY_LATE}));
    assert_true(reply_is_silence(&(Reply){.delivery = DELIVERY_DROPPED, .status = 200}));
    assert_false(reply_is_silence(&(Reply){.delivery = DELIVERY_DROPPED, .status = 500}));
    assert_false(reply_is_silence(&(Reply){.delivery = DELIVERY_NOT_HTTP}));
}

TEST_GROUP(reply, CASE(moves_are_read_in_every_style),
           CASE(a_reply_cut_short_gives_no_move_or_the_right_one),
           CASE(an_unreadable_move_says_why), CASE(a_huge_coordinate_does_not_wrap_onto_the_board),
           CASE(deep_nesting_is_refused_without_a_crash), CASE(greetings_are_read_in_every_style),
           CASE(a_long_version_is_cut_between_characters), CASE(an_error_status_is_never_silence))
