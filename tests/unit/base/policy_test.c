#include "base/policy.h"
#include "base/token.h"
#include "tests/unit/support.h"

enum { OWN_PORT = 8000, BOT_PORT = 8080 };

static AddressPolicy allowing(const char *networks) {
    AddressPolicy policy = {.own_port = OWN_PORT};
    Error error = {0};
    networks_parse(networks, &policy.allowed, &error);
    assert_no_error(&error);
    return policy;
}

static Reach judge(const AddressPolicy *policy, const char *numeric) {
    return policy_judge(policy, numeric, BOT_PORT, false);
}

/* The first and the last address of each range, and the public ones on either side. */
static const struct {
    const char *below, *first, *last, *above;
} CLOSED_RANGES[] = {
    {"9.255.255.255", "10.0.0.0", "10.255.255.255", "11.0.0.0"},
    {"100.63.255.255", "100.64.0.0", "100.127.255.255", "100.128.0.0"},
    {"126.255.255.255", "127.0.0.0", "127.255.255.255", "128.0.0.0"},
    {"169.253.255.255", "169.254.0.0", "169.254.255.255", "169.255.0.0"},
    {"172.15.255.255", "172.16.0.0", "172.31.255.255", "172.32.0.0"},
    {"192.167.255.255", "192.168.0.0", "192.168.255.255", "192.169.0.0"},
    {"223.255.255.255", "224.0.0.0", "255.255.255.255", "1.0.0.0"},
    {"1.0.0.0", "0.0.0.0", "0.255.255.255", "1.0.0.0"},
};

static void check_every_spelling(const char *ipv4, bool is_public) {
    AddressPolicy policy = {0};
    char *rest = (char *)ipv4;
    unsigned long bytes[4];
    FOR_ROWS (byte, bytes)
        *byte = strtoul(rest + (byte != bytes), &rest, 10);
    char *spellings[] = {
        string_copy(ipv4), string_format("::ffff:%s", ipv4), string_format("64:ff9b::%s", ipv4),
        string_format("2002:%02lx%02lx:%02lx%02lx::1", bytes[0], bytes[1], bytes[2], bytes[3])};
    FOR_ROWS (spelling, spellings) {
        assert_that((judge(&policy, *spelling) == REACH_ALLOWED) == is_public, "%s", *spelling);
        free(*spelling);
    }
}

TEST(only_public_addresses_are_allowed_however_ipv4_is_wrapped) {
    FOR_ROWS (range, CLOSED_RANGES) {
        check_every_spelling(range->below, true);
        check_every_spelling(range->first, false);
        check_every_spelling(range->last, false);
        check_every_spelling(range->above, true);
    }
}

TEST(so_it_is_in_ipv6) {
    static const char *const CLOSED[] = {
        "::",      "::1",        "fe80::1",           "fc00::1",      "fdff::1", "fec0::1",
        "ff02::1", "::10.0.0.1", "::ffff:0:10.0.0.1", "64:ff9b:1::1", "2001::1", "2001:db8::1",
        "",        "a name"};
    AddressPolicy policy = {0};
    FOR_ROWS (address, CLOSED)
        assert_that(judge(&policy, *address) != REACH_ALLOWED, "%s", *address);
    assert_int_equal(judge(&policy, "2a00::1"), REACH_ALLOWED);
    assert_int_equal(judge(&policy, "::1"), REACH_LOOPBACK);
    assert_int_equal(judge(&policy, "::ffff:127.0.0.9"), REACH_LOOPBACK);
}

TEST(an_allowed_network_holds_just_the_addresses_with_its_prefix) {
    Rng rng = rng_seeded(1);
    for (int round = 0; round < 2000; round++) {
        int bits = 8 + rng_below(&rng, 25), base = rng_below(&rng, 1 << 24);
        int other = base ^ 1 << rng_below(&rng, 24);
        char *network = string_format("fd00::/8, 10.%d.%d.%d/%d", base >> 16, base >> 8 & 255,
                                      base & 255, bits);
        char *address = string_format("10.%d.%d.%d", other >> 16, other >> 8 & 255, other & 255);
        AddressPolicy policy = allowing(network);
        Reach expected = (base ^ other) >> (32 - bits) == 0 ? REACH_ALLOWED : REACH_NOT_PUBLIC;
        assert_that(judge(&policy, address) == expected, "%s in %s", address, network);
        free(policy.allowed.items);
        free(address);
        free(network);
    }
}

TEST(our_own_port_is_refused_whatever_is_allowed) {
    AddressPolicy policy = allowing("0.0.0.0/0 ::/0");
    assert_int_equal(policy_judge(&policy, "127.0.0.2", OWN_PORT, false), REACH_OWN_PORT);
    assert_int_equal(policy_judge(&policy, "10.0.0.1", OWN_PORT, true), REACH_OWN_PORT);
    assert_int_equal(policy_judge(&policy, "10.0.0.2", OWN_PORT, false), REACH_ALLOWED);
    assert_int_equal(policy_judge(&policy, "10.0.0.1", BOT_PORT, true), REACH_ALLOWED);
    free(policy.allowed.items);
}

TEST(what_is_no_network_is_refused) {
    static const char *const BAD[] = {"10.0.0/8", "10.0.0.0/33", "10.0.0.0/", "10.0.0.0/-1",
                                      "::/129",   "lan",         "/8"};
    FOR_ROWS (text, BAD) {
        Networks networks = {0};
        Error error = {0};
        assert_false(networks_parse(*text, &networks, &error));
        assert_refused(&error, "is not a network");
    }
}

TEST(tokens_differ_and_need_no_escaping_in_a_link) {
    Token one = token_new(), other = token_new();
    assert_int_equal(
        strspn(one.text, "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_"), 32);
    assert_true(token_equals(one.text, one.text));
    assert_false(token_equals(one.text, other.text));
    assert_false(token_equals(one.text, ""));
}

TEST_GROUP(policy, CASE(only_public_addresses_are_allowed_however_ipv4_is_wrapped),
           CASE(so_it_is_in_ipv6),
           CASE(an_allowed_network_holds_just_the_addresses_with_its_prefix),
           CASE(our_own_port_is_refused_whatever_is_allowed), CASE(what_is_no_network_is_refused),
           CASE(tokens_differ_and_need_no_escaping_in_a_link))
