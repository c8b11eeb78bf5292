/* A host runs on a thread of its own, and each test is its front end. */
#include "app/host.h"
#include "db/sql.h"
#include "referee/formats/kinds.h"
#include "tests/unit/app/rig.h"

#include <semaphore.h>

enum { OWN_PORT = 1 };

typedef struct {
    Rig rig;
    Host *host;
    pthread_t thread;
    Error error;
    Store *reader;
} Day;

typedef struct {
    HostRequest request; /* first, so that a HostRequest pointer is a Waiter pointer */
    sem_t answered;
} Waiter;

static void *referee(void *context) {
    Day *day = context;
    host_run(day->host, OWN_PORT, &day->error);
    return NULL;
}

static void start(Day *day, const char *allowed) {
    HostOptions options = {rig_tournament(&day->rig, KIND_LADDER, "day", 0, 1),
                           {AS_BEFORE, AS_BEFORE, AS_BEFORE, AS_BEFORE}};
    options.tournament.allowed_networks = string_copy(allowed);
    day->host = host_open(&day->rig.session, &options, &day->error);
    day->reader = store_open(day->rig.database, STORE_READ, &day->error);
    assert_no_error(&day->error);
    assert_int_equal(pthread_create(&day->thread, NULL, referee, day), 0);
}

static void stop(Day *day) {
    day->rig.interrupts++;
    pthread_join(day->thread, NULL);
    assert_no_error(&day->error);
    store_close(day->reader);
    host_close(day->host);
    rig_new_session(&day->rig);
}

static void on_answer(HostRequest *request) {
    sem_post(&((Waiter *)request)->answered);
}

/* Gives the cause of a refusal, or NO_CAUSE if it was granted. */
static Cause ask(Day *day, HostRequest request) {
    Waiter waiter = {request};
    waiter.request.done = on_answer;
    sem_init(&waiter.answered, 0, 0);
    host_submit(day->host, &waiter.request);
    sem_wait(&waiter.answered);
    sem_destroy(&waiter.answered);
    Cause cause = waiter.request.error.cause;
    if (cause == NO_CAUSE)
        assert_no_error(&waiter.request.error);
    error_clear(&waiter.request.error);
    ruling_outcome_free(&waiter.request.outcome);
    return cause;
}

static Cause move(Day *day, int team, const char *address) {
    Url url;
    assert_true(url_parse(address, &url, &day->error));
    Cause cause =
        ask(day, (HostRequest){HOST_CHANGE_TEAM, team, .url = &url, .available = AVAILABLE_ALWAYS});
    url_free(&url);
    return cause;
}

static void open_day(Day *day) {
    *day = (Day){0};
    rig_open(&day->rig);
    start(day, "127.0.0.1/32");
    for (int team = 0; team < RIG_BOTS; team++) {
        assert_int_equal(
            ask(day, (HostRequest){HOST_JOIN, .name = (char[]){(char)('a' + team), 0}}), NO_CAUSE);
        assert_int_equal(move(day, team, day->rig.bots[team].url), NO_CAUSE);
        assert_int_equal(host_presence(day->host, team).trouble, TROUBLE_NONE);
    }
}

static void await(Day *day, const char *condition) {
    while (!sql_integer(day->reader, condition, NULL)) {
        assert_true(sql_check(day->reader, &day->error));
        uv_sleep(1);
    }
}

static Cause make_ruling(Day *day, Ruling ruling) {
    return ask(day, (HostRequest){HOST_RULE, .ruling = &ruling});
}

TEST(a_day_goes_from_joining_to_a_champion_with_a_restart_between) {
    Day day;
    open_day(&day);
    assert_int_equal(ask(&day, (HostRequest){HOST_CHECK, 0}), NO_CAUSE);
    assert_int_equal(ask(&day, (HostRequest){HOST_CHALLENGE, 0, "B"}), NO_CAUSE);
    await(&day,
          "SELECT count(*) FROM challenges, trials WHERE state = 'played' AND report NOT NULL");
    assert_int_equal(make_ruling(&day, (Ruling){RULING_PAUSE}), NO_CAUSE);
    assert_int_equal(ask(&day, (HostRequest){HOST_CHALLENGE, 2, "a"}), NO_CAUSE);
    stop(&day);
    start(&day, "127.0.0.1/32");
    assert_int_equal(make_ruling(&day, (Ruling){RULING_RESUME}), NO_CAUSE);
    await(&day, "SELECT count(*) = 2 FROM challenges WHERE state = 'played'");
    /* Three teams of 8, and a point each for two first meetings. */
    assert_int_equal(sql_integer(day.reader, "SELECT total(points) = 28 FROM entrants", NULL), 1);
    assert_int_equal(make_ruling(&day, (Ruling){RULING_FINAL, .top = 2}), NO_CAUSE);
    assert_int_equal(ask(&day, (HostRequest){HOST_CHALLENGE, 1, "c"}), CAUSE_CONFLICT);
    await(&day, "SELECT finished_ms FROM tournaments WHERE name = 'day-final'");
    stop(&day);
    rig_close(&day.rig);
}

TEST(an_address_is_judged_when_it_is_saved_and_again_on_each_connection) {
    Day day;
    open_day(&day);
    assert_int_equal(move(&day, 0, day.rig.bots[1].url), CAUSE_ADDRESS_TAKEN);
    assert_int_equal(move(&day, 0, "127.0.0.2:2"), CAUSE_LOOPBACK);
    assert_int_equal(move(&day, 0, "127.0.0.1:1"), CAUSE_OWN_PORT);
    stop(&day);
    start(&day, NULL);
    while (host_presence(day.host, 0).trouble == TROUBLE_NOT_ASKED_YET)
        uv_sleep(1);
    assert_int_equal(host_presence(day.host, 0).trouble, TROUBLE_NOT_ALLOWED);
    assert_int_equal(ask(&day, (HostRequest){HOST_CHALLENGE, 0, "b"}), CAUSE_CONFLICT);
    stop(&day);
    rig_close(&day.rig);
}

TEST_GROUP(host, CASE(a_day_goes_from_joining_to_a_champion_with_a_restart_between),
           CASE(an_address_is_judged_when_it_is_saved_and_again_on_each_connection))
