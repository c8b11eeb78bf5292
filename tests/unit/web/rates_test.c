#include "tests/unit/support.h"
#include "web/server/rates.h"

/* How many the account can do at that moment. */
static int spend_all(Rates *rates, Rate rate, int account, Micros now) {
    int spent = 0;
    for (; rates_wait(rates, rate, account, now) == 0; spent++)
        rates_spend(rates, rate, account, now);
    return spent;
}

TEST(a_minutes_worth_may_come_at_once_and_is_earned_back_evenly) {
    Rates *rates = rates_new(1);
    for (Rate rate = NO_RATE + 1; rate < RATE_KINDS; rate++) {
        int limit = RATE_LIMITS[rate].per_minute;
        assert_int_equal(spend_all(rates, rate, 7, SECONDS(5)), limit);
        assert_int_equal(rates_wait(rates, rate, 7, SECONDS(5)), SECONDS(60) / limit);
        assert_int_equal(spend_all(rates, rate, 8, SECONDS(5)), limit);
        assert_int_equal(spend_all(rates, rate, 7, SECONDS(35)), limit / 2);
        assert_int_equal(spend_all(rates, rate, 7, SECONDS(9999)), limit);
    }
    free(rates);
}

TEST(an_ipv6_network_is_one_client) {
    Rates *rates = rates_new(1);
    int account = rates_account(rates, "2001:db8:0:1::1");
    assert_int_equal(rates_account(rates, "2001:db8:0:1:ffff::2"), account);
    assert_int_not_equal(rates_account(rates, "2001:db8:0:2::1"), account);
    assert_int_not_equal(rates_account(rates, "192.0.2.1"), rates_account(rates, "192.0.2.2"));
    free(rates);
}

TEST_GROUP(rates, CASE(a_minutes_worth_may_come_at_once_and_is_earned_back_evenly),
           CASE(an_ipv6_network_is_one_client))
