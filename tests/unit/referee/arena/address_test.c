#include "tests/unit/support.h"

#include "referee/arena/address.h"

TEST(an_address_is_stored_in_one_spelling_that_reads_back) {
    static const struct {
        const char *typed, *stored;
        AddressKind kind;
        int fixed_port, urls;
    } ADDRESSES[] = {
        {"a.test", "http://a.test:8080", ADDRESS_URLS, 0, 1},
        {"a.test:1/, https://b.test", "http://a.test:1,https://b.test", ADDRESS_URLS, 0, 2},
        {"cmd:./bot --port {port} a,b:c", "cmd:./bot --port {port} a,b:c", ADDRESS_COMMAND},
        {"CMD@08080:python2 bot.py", "cmd@8080:python2 bot.py", ADDRESS_COMMAND, 8080},
    };
    FOR_ROWS (row, ADDRESSES) {
        Address both[2];
        Error error = {0};
        assert_true(address_parse(row->typed, &both[0], &error));
        assert_true(address_read(row->stored, &both[1], &error));
        FOR_ROWS (address, both) {
            assert_owned_string(address_text(address), row->stored);
            assert_int_equal(address->kind, row->kind);
            assert_int_equal(address->command.fixed_port, row->fixed_port);
            assert_int_equal(address->urls.count, row->urls);
            address_free(address);
        }
    }
}

TEST(any_other_stored_address_is_a_strategy) {
    Address address;
    assert_true(address_read("random:seed=1", &address, &(Error){0}));
    assert_int_equal(address.kind, ADDRESS_STRATEGY);
    assert_owned_string(address_text(&address), "random:seed=1");
    address_free(&address);
}

static void assert_address_refused(const char *text, const char *words) {
    Address address;
    Error error = {0};
    assert_that(!address_parse(text, &address, &error), "accepted %s", text);
    assert_refused(&error, words);
}

TEST(a_bad_address_is_refused_with_the_cause) {
    static const char *const ADDRESSES[][2] = {
        {"cmd:", "no command follows"},       {"cmd@80: \t", "no command follows"},
        {"cmd@8080", "and a colon"},          {"cmd@:./bot", "a port from 1"},
        {"cmd@65536:./bot", "a port from 1"}, {"a.test,ftp://b.test", "\"ftp://b.test\""},
    };
    FOR_ROWS (row, ADDRESSES)
        assert_address_refused((*row)[0], (*row)[1]);
}

TEST(an_address_past_a_limit_is_refused) {
    static const struct {
        const char *start, *piece;
        int times;
    } LIMITS[] = {{"cmd:", "x", COMMAND_LIMIT_BYTES + 1},
                  {"a.test/", "x", URL_LIMIT_BYTES},
                  {"a.test", ",a.test", MAX_INSTANCES}};
    FOR_ROWS (row, LIMITS) {
        Text text = {0};
        text_add(&text, row->start);
        text_repeat(&text, row->piece, row->times);
        assert_address_refused(text.bytes, "the limit of");
        text_free(&text);
    }
}

TEST_GROUP(address, CASE(an_address_is_stored_in_one_spelling_that_reads_back),
           CASE(any_other_stored_address_is_a_strategy),
           CASE(a_bad_address_is_refused_with_the_cause), CASE(an_address_past_a_limit_is_refused))
