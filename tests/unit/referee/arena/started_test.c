#include "tests/unit/support.h"

#include "referee/arena/pool.h"

#include <unistd.h>

/* Launches a process, and has it fail a ping that was sent so long afterwards. The loop does not
 * run meanwhile, so nothing else happens to it. Returns its start fault, or "". Caller frees. */
static char *fault_after(int seconds, int grace_seconds) {
    char folder[] = "/tmp/kings-test-XXXXXX";
    assert_non_null(mkdtemp(folder));
    Error error = {0};
    uv_loop_t loop;
    uv_loop_init(&loop);
    Claims *claims = claims_open(&error);
    assert_no_error(&error);
    Pool *pool =
        pool_open(&(RuntimeOptions){&loop, claims, .program = "true", .log_directory = folder});
    Tournament tournament = {
        .grace_ms = 1000 * grace_seconds, .timeout_ms = 1000, .instances = 1, .directory = folder};
    tournament.entrants = (Entrants){&(Entrant){"jvm", .address = "cmd:java Bot"}, 1};
    PooledBot *bot = pool_acquire(pool, &tournament, 0);
    Endpoint *endpoint = bot->endpoints.items[0];
    endpoint->type->tend(endpoint);
    assert_no_error(&endpoint->error);

    endpoint->last_chance_at = runtime_now(pool_runtime(pool)) + SECONDS(seconds);
    endpoint->type->tend(endpoint);
    char *fault = string_copy(pooled_bot_start_fault(bot) ? pooled_bot_start_fault(bot) : "");

    pool_close(pool);
    uv_run(&loop, UV_RUN_DEFAULT);
    uv_loop_close(&loop);
    pool_free(pool);
    claims_close(claims);
    char *log = string_format("%s/jvm.log", folder);
    unlink(log);
    free(log);
    assert_int_equal(rmdir(folder), 0);
    return fault;
}

TEST(a_bot_has_the_grace_to_start_and_never_less_than_30_seconds) {
    static const struct {
        int seconds, grace;
        const char *fault;
    } CASES[] = {
        {25, 0}, {31, 0, " in 30 s"}, {31, 5, " in 30 s"}, {170, 180}, {181, 180, " in 180 s"}};
    FOR_ROWS (row, CASES) {
        char *fault = fault_after(row->seconds, row->grace);
        assert_that(row->fault ? strstr(fault, row->fault) != NULL : !*fault,
                    "after %d s with a grace of %d s: \"%s\"", row->seconds, row->grace, fault);
        free(fault);
    }
}

TEST_GROUP(started, CASE(a_bot_has_the_grace_to_start_and_never_less_than_30_seconds))
