#include "tests/unit/support.h"
#include "web/server/body.h"

static const Field FIELDS[] = {
    {"name", FIELD_TEXT, true}, {"top", FIELD_NUMBER}, {"games", FIELD_NUMBERS}, {"url"}, {NULL}};

TEST(a_body_is_read_whole) {
    Error error = {0};
    cJSON *body = body_parse(BYTES("{\"name\": \" e\\u0301\\\\u0000\\\" \",\r\n\t\"top\": 2e1, "
                                   "\"games\": [1, 2], \"url\": \" 192.168.1.7:8080/ \"}\n"),
                             FIELDS, &error);
    assert_no_error(&error);
    assert_owned_string(body_name(body, "name"), "é\\u0000\"");
    assert_null(body_text(body, "missing"));
    Url url;
    assert_true(body_url(body, "url", &url, NULL, &error));
    assert_string_equal(url.text, "http://192.168.1.7:8080");
    url_free(&url);
    cJSON_Delete(body);
}

TEST(what_cjson_would_forgive_is_refused) {
    static const struct {
        const char *bytes;
        size_t length;
        const char *why;
    } BAD[] = {
        {BYTES(""), "not a JSON object"},
        {BYTES("[]"), "not a JSON object"},
        {BYTES("{\"name\": \"a\"} x"), "not a JSON object"},
        {BYTES("{\"name\": \"\\ud800\"}"), "not a JSON object"},
        {BYTES("{\"name\": \"a\"}\0x"), "NUL"},
        {BYTES("{\"name\": \"a\\u0000b\"}"), "NUL"},
        {BYTES("{\"name\\u0000x\": \"a\"}"), "NUL"},
        {BYTES("{\"name\": \"a\\uZZZZb\"}"), "four hexadecimal"},
        {BYTES("{\"name\": \"\xFF\"}"), "UTF-8"},
        {BYTES("{\"name\": \"a\nb\"}"), "control code"},
        {BYTES("\x01{\"name\": \"a\"}"), "control code"},
        {BYTES("{\"name\": \"a\", \"name\": \"b\"}"), "name is given twice"},
        {BYTES("{\"Name\": \"a\"}"), "unknown key \"Name\"; this request takes name, top"},
        {BYTES("{}"), "name is missing"},
        {BYTES("{\"name\": null}"), "name takes a string"},
        {BYTES("{\"top\": \"2\"}"), "top takes a whole number"},
        {BYTES("{\"top\": 2.5}"), "top takes a whole number"},
        {BYTES("{\"top\": 0}"), "top takes a whole number"},
        {BYTES("{\"top\": 1e999}"), "top takes a whole number"},
        {BYTES("{\"games\": []}"), "games takes a list"},
        {BYTES("{\"games\": {\"a\": 1}}"), "games takes a list"},
        {BYTES("{\"games\": [1, true]}"), "games takes a list"},
    };
    FOR_ROWS (row, BAD) {
        Error error = {0};
        assert_that(!body_parse(row->bytes, row->length, FIELDS, &error), "took %s", row->bytes);
        assert_refused(&error, row->why);
    }
}

TEST_GROUP(body, CASE(a_body_is_read_whole), CASE(what_cjson_would_forgive_is_refused))
