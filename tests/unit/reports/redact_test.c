#include "reports/site/redact.h"
#include "tests/unit/support.h"

#define URL "http://alice:hunter2@laptop.lan:9123/team/my%20robot"

static char *redacted(const char *url, const char *addresses, const char *reply, size_t length) {
    Evidence evidence = {.url = string_copy(url)};
    text_append(&evidence.reply, reply, length);
    char *clean = redact_reply(&evidence, addresses);
    evidence_free(&evidence);
    return clean;
}

TEST(each_part_of_an_address_is_hidden) {
    static const struct {
        const char *url, *addresses, *reply, *clean;
    } ROWS[] = {
        {URL, "", "at LAPTOP.lan Port 9123.", "at [hidden] Port [hidden]"},
        {URL, "", "<p>no /team/play here</p>", "<p>no [hidden] here</p>"},
        {URL, "", "my%20robot or 'my robot'", "[hidden] or '[hidden] [hidden]'"},
        {URL, "", "alice, hunter2", "[hidden], [hidden]"},
        {URL, "", "Authorization: Basic YWxpY2U6aHVudGVyMg==", "Authorization: Basic [hidden]"},
        {URL, "", "see https://other/x and ftp:\\/\\/y", "see [hidden] and [hidden]"},
        {URL, "", "10.0.0.7 localhost:1 v1.2.3", "[hidden] [hidden] v1.2.3"},
        {"http://pi:81/a", "", "pi Port 81 pi:81 /a/play spin",
         "[hidden] Port [hidden] [hidden] [hidden] spin"},
        {"http://[fd00::7]:9123", "", "[fd00::7] fd00::7", "[hidden] [hidden]"},
        {"http://[::1]:9123", "", "from ::1 std::sort", "from [hidden] std::sort"},
        {URL, "http://one.lan:1,http://twin.lan:2", "twin.lan is down", "[hidden] is down"},
        {URL, "cmd:./brain.py --key=sesame {port}", "File \"/home/brain.py\": sesame, port",
         "File \"[hidden]\": [hidden], port"},
    };
    FOR_ROWS (row, ROWS)
        assert_owned_string(redacted(row->url, row->addresses, row->reply, strlen(row->reply)),
                            row->clean);
}

TEST(an_innocent_reply_is_kept) {
    assert_owned_string(redacted(URL, "", BYTES("{\"m\": \"0|1\"} HTTP 500")),
                        "{\"m\": \"0|1\"} HTTP 500");
    assert_owned_string(redacted(URL, "", BYTES("")), "");
    assert_owned_string(redacted("", "%", BYTES("100%")), "100%");
}

TEST(control_codes_are_spelled_and_shelter_nothing) {
    assert_owned_string(redacted(URL, "", BYTES("\x1b[1m\xff\0hunter2\n")),
                        "\\x1b[1m\\xff\\x00[hidden]\\n");
}

TEST(a_word_that_was_cut_off_is_dropped) {
    char *reply = string_format("%*s", EVIDENCE_REPLY_BYTES, "at hunt");
    char *clean = redacted(URL, "", reply, EVIDENCE_REPLY_BYTES);
    assert_string_equal(string_trim(clean), "at …");
    free(clean);
    free(reply);
}

TEST_GROUP(redact, CASE(each_part_of_an_address_is_hidden), CASE(an_innocent_reply_is_kept),
           CASE(control_codes_are_spelled_and_shelter_nothing),
           CASE(a_word_that_was_cut_off_is_dropped))
