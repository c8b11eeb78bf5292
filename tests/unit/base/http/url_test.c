#include "tests/unit/support.h"

#include "base/http/url.h"

TEST(urls_are_completed_and_taken_apart) {
    static const struct {
        const char *typed, *text, *host, *path;
        int port;
    } URLS[] = {
        {"http://127.0.0.1:8081", "http://127.0.0.1:8081", "127.0.0.1", "", 8081},
        {"http://bot.test", "http://bot.test", "bot.test", "", 80},
        {"HTTPS://bot.test/", "https://bot.test", "bot.test", "", 443},
        {"bot.test", "http://bot.test:8080", "bot.test", "", 8080},
        {"bot.test:81/Kings/v2//", "http://bot.test:81/Kings/v2", "bot.test", "/Kings/v2", 81},
        {"bot.test?depth=10", "http://bot.test:8080/?depth=10", "bot.test", "", 8080},
        {"bot.test:81/a/?to=ftp://x@y/&my=1", "http://bot.test:81/a?to=ftp://x@y/&my=1", "bot.test",
         "/a", 81},
        {"http://bot.test/?", "http://bot.test", "bot.test", "", 80},
        {"[::1]:9000", "http://[::1]:9000", "[::1]", "", 9000},
    };
    FOR_ROWS (row, URLS) {
        Url url;
        Error error = {0};
        assert_that(url_parse(row->typed, &url, &error), "%s", error.message);
        assert_string_equal(url.text, row->text);
        assert_string_equal(url.host, row->host);
        assert_string_equal(url.path, row->path);
        assert_int_equal(url.port, row->port);
        url_free(&url);
    }
}

TEST(a_bad_url_is_refused_with_the_cause) {
    static const char *const URLS[][2] = {
        {"file:///bot", "only http and https"},
        {"ftp://bot.test", "only http and https"},
        {"", "host is missing"},
        {"http://", "host is missing"},
        {"./bot", "host is missing"},
        {"http://[::1", "is not a URL"},
        {"bot.test:0", "from 1 to 65535"},
        {"bot.test:65536", "from 1 to 65535"},
        {"bot.test:80x", "from 1 to 65535"},
        {"bot.test/a b", "a space"},
        {"bot/\xC2\xA0/", "may not have a space"}, /* it would be trimmed on reading it back */
        {"bot/\uFEFF/", "may not have a space"},
        {"bot/\u3000/", "may not have a space"},
        {"bot.test/?a=1&m=2", "may not set y, o, g, m or v"},
        {"bot.test/?v=2", "may not set"},
        {"bot.test/?a=1#b", "a fragment"},
        {"?a=1", "host is missing"},
        {"bot.test/#a", "a fragment"},
        {"bot.test/\r\n", "is not a URL"},
        {"alice@bot.test", "e-mail"},
    };
    FOR_ROWS (row, URLS) {
        Url url;
        Error error = {0};
        assert_that(!url_parse((*row)[0], &url, &error), "accepted %s", (*row)[0]);
        assert_refused(&error, (*row)[1]);
    }
}

TEST(a_host_that_would_not_be_read_back_is_refused) {
    static const char *const URLS[] = {"htl%c80", "http://a%c2%9bb", "a%2cb",         "a%2541",
                                       "%35",     "%30x7f.1",        "http://a%c2%a0"};
    FOR_ROWS (text, URLS) {
        Url url;
        Error error = {0};
        assert_that(!url_parse(*text, &url, &error), "%s was accepted", *text);
        assert_refused(&error, "host");
    }
}

TEST(a_url_that_outgrows_the_limit_when_completed_is_refused) {
    char *text = string_format("bot/%0*d", URL_LIMIT_BYTES - 4, 0);
    Url url;
    Error error = {0};
    assert_false(url_parse(text, &url, &error));
    assert_refused(&error, "too long");
    free(text);
}

TEST(an_origin_is_a_scheme_a_host_and_a_port) {
    static const char *const ELSEWHERE[] = {"https://bot.test:80/", "http://bot.test:81/",
                                            "http://bot.test.other.test/",
                                            "http://bot.test@other.test/", "/ping/"};
    assert_true(url_same_origin("http://bot.test/ping", "http://BOT.test:80/ping/?a"));
    FOR_ROWS (other, ELSEWHERE)
        assert_that(!url_same_origin("http://bot.test/ping", *other), "%s", *other);
}

TEST(a_query_is_kept_in_requests_and_redirects) {
    static const char *const REQUESTS[][3] = {
        {"http://h", "/play?m=1", "http://h/play?m=1"},
        {"http://h/?a=1&b", "/ping", "http://h/ping?a=1&b"},
        {"http://h/x?a=/", "/play?m=1", "http://h/x/play?m=1&a=/"},
    };
    static const char *const REDIRECTS[][3] = {
        {"http://h", "http://h/ping/", "http://h/ping/"},
        {"http://h/?a=1&a=2&b", "http://h/ping/#top", "http://h/ping/?a=1&a=2&b"},
        {"http://h/?a=1&b=2", "http://h/play/?b=3&m=1&aa=4", "http://h/play/?b=3&m=1&aa=4&a=1"},
    };
    Text url = {0};
    FOR_ROWS (row, REQUESTS) {
        url_add_request(&url, (*row)[0], (*row)[1]);
        assert_owned_string(text_take(&url), (*row)[2]);
    }
    FOR_ROWS (row, REDIRECTS) {
        text_add(&url, (*row)[1]);
        url_keep_query(&url, (*row)[0]);
        assert_owned_string(text_take(&url), (*row)[2]);
    }
}

TEST_GROUP(url, CASE(a_query_is_kept_in_requests_and_redirects),
           CASE(urls_are_completed_and_taken_apart), CASE(a_bad_url_is_refused_with_the_cause),
           CASE(a_host_that_would_not_be_read_back_is_refused),
           CASE(a_url_that_outgrows_the_limit_when_completed_is_refused),
           CASE(an_origin_is_a_scheme_a_host_and_a_port))
