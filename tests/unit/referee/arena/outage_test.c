#include "referee/arena/outage.h"
#include "tests/unit/support.h"

enum { HOSTS = 5 };

typedef struct {
    Outage outage;
    Witness witnesses[HOSTS];
} Network;

/* Every host answered at 1 s. */
static void connect_hosts(Network *network, int hosts) {
    static const char *const NAMES[HOSTS] = {"a", "b", "c", "d", "e"};
    *network = (Network){0};
    for (int i = 0; i < hosts; i++) {
        network->witnesses[i] = (Witness){.answered_at = SECONDS(1), .is_needed = true};
        outage_add_witness(&network->outage, &network->witnesses[i], NAMES[i]);
    }
}

static Loss time_out(Network *network, int host, int asked_at, int failed_at) {
    Witness *witness = &network->witnesses[host];
    witness->silent_at = SECONDS(failed_at);
    bool suspect = outage_suspect(&network->outage, witness, SECONDS(asked_at));
    return (Loss){REASON_TIMEOUT, suspect, SECONDS(asked_at), SECONDS(failed_at)};
}

static LossFate fate(const Network *network, const Loss *loss, int now) {
    return outage_judge_loss(&network->outage, loss, REFEREE_PLAYING, SECONDS(now));
}

TEST(a_lost_connection_counts_once_we_have_outlived_it) {
    static const struct {
        Reason reason;
        RefereeState state;
        int age_ms;
        LossFate fate;
    } CASES[] = {
        {REASON_UNREACHABLE, REFEREE_PLAYING, 999, LOSS_TOO_FRESH},
        {REASON_UNREACHABLE, REFEREE_PLAYING, 1000, LOSS_COUNTS},
        {REASON_UNREACHABLE, REFEREE_SIGNALLED, 999, LOSS_FORGOTTEN},
        {REASON_UNREACHABLE, REFEREE_SIGNALLED, 1000, LOSS_COUNTS},
        {REASON_UNREACHABLE, REFEREE_STOPPING, 0, LOSS_COUNTS},
        {REASON_TIMEOUT, REFEREE_SIGNALLED, 0, LOSS_COUNTS},
        {REASON_CAPTURE, REFEREE_PLAYING, 0, LOSS_COUNTS},
    };
    FOR_ROWS (row, CASES) {
        Loss loss = {row->reason, .failed_at = SECONDS(5)};
        assert_int_equal(outage_judge_loss(&(Outage){0}, &loss, row->state,
                                           SECONDS(5) + MILLISECONDS(row->age_ms)),
                         row->fate);
    }
}

TEST(with_two_hosts_no_loss_is_doubted) {
    Network network;
    connect_hosts(&network, 2);
    Loss loss = time_out(&network, 0, 2, 5);
    assert_int_equal(fate(&network, &loss, 5), LOSS_COUNTS);
    assert_false(outage_is_in_doubt(&network.outage));
    outage_free(&network.outage);
}

TEST(a_loss_counts_once_enough_hosts_have_answered_after_it) {
    Network network;
    connect_hosts(&network, HOSTS);
    Loss loss = time_out(&network, 0, 2, 5);
    for (int host = 1; host <= 3; host++) {
        assert_int_equal(outage_update(&network.outage, SECONDS(4 + host)), OUTAGE_NO_NEWS);
        assert_int_equal(fate(&network, &loss, 4 + host), LOSS_AWAITS_ROLL_CALL);
        assert_true(network.witnesses[host].is_called);
        network.witnesses[host].answered_at = SECONDS(5 + host);
    }
    assert_int_equal(outage_judge_loss(&network.outage, &loss, REFEREE_STOPPING, SECONDS(8)),
                     LOSS_FORGOTTEN);
    outage_update(&network.outage, SECONDS(8));
    assert_int_equal(fate(&network, &loss, 8), LOSS_COUNTS);
    /* Those answers came before this failure, so they say nothing about it. */
    Loss later = time_out(&network, 4, 6, 9);
    outage_update(&network.outage, SECONDS(9));
    assert_int_equal(fate(&network, &later, 9), LOSS_AWAITS_ROLL_CALL);
    outage_free(&network.outage);
}

TEST(losses_in_an_outage_are_void_twice_at_most) {
    Network network;
    connect_hosts(&network, HOSTS);
    Loss loss = time_out(&network, 0, 2, 5);
    network.witnesses[1].silent_at = network.witnesses[2].silent_at = SECONDS(6);
    assert_int_equal(outage_update(&network.outage, SECONDS(6)), OUTAGE_BEGAN);
    for (loss.times_voided = 0; loss.times_voided <= 2; loss.times_voided++)
        assert_int_equal(fate(&network, &loss, 6), loss.times_voided < 2 ? LOSS_VOID : LOSS_COUNTS);
    for (int host = 0; host < 3; host++) {
        assert_int_equal(outage_update(&network.outage, SECONDS(10)), OUTAGE_NO_NEWS);
        network.witnesses[host].answered_at = SECONDS(10);
    }
    assert_int_equal(outage_update(&network.outage, SECONDS(11)), OUTAGE_ENDED);
    Loss straggler = time_out(&network, 3, 10, 13), afterwards = time_out(&network, 4, 12, 15);
    assert_int_equal(fate(&network, &straggler, 13), LOSS_VOID);
    assert_int_equal(fate(&network, &afterwards, 15), LOSS_AWAITS_ROLL_CALL);
    outage_free(&network.outage);
}

TEST(it_is_an_outage_if_three_hosts_and_most_of_those_present_fall_silent) {
    Rng rng = rng_seeded(1);
    for (int trial = 0; trial < 500; trial++) {
        Network network;
        connect_hosts(&network, HOSTS);
        Loss loss = time_out(&network, 0, 2, 5);
        int silent = 1, present = 1;
        bool is_absent[HOSTS] = {0};
        for (int host = 1; host < HOSTS; host++) {
            is_absent[host] = rng_below(&rng, 5) == 0;
            network.witnesses[host].absent_since = is_absent[host] ? SECONDS(2) : 0;
        }
        outage_update(&network.outage, SECONDS(5));
        for (int host = 1; host < HOSTS; host++) {
            bool is_silent = is_absent[host] || rng_below(&rng, 2);
            *(is_silent ? &network.witnesses[host].silent_at
                        : &network.witnesses[host].answered_at) = SECONDS(6);
            present += !is_absent[host];
            silent += !is_absent[host] && is_silent;
        }
        outage_update(&network.outage, SECONDS(7));
        assert_int_equal(fate(&network, &loss, 7),
                         silent >= 3 && 2 * silent > present ? LOSS_VOID : LOSS_COUNTS);
        outage_free(&network.outage);
    }
}

TEST_GROUP(outage, CASE(a_lost_connection_counts_once_we_have_outlived_it),
           CASE(with_two_hosts_no_loss_is_doubted),
           CASE(a_loss_counts_once_enough_hosts_have_answered_after_it),
           CASE(losses_in_an_outage_are_void_twice_at_most),
           CASE(it_is_an_outage_if_three_hosts_and_most_of_those_present_fall_silent))
