#include "db/store.h"

#include "db/sql.h"
#include "tests/unit/support.h"

#include <unistd.h>

/* A copy of the file of format 1, alone in a new folder. */
typedef struct {
    char folder[32];
    char *old, *fresh; /* the second is still to be made */
} Scratch;

static Scratch make_scratch(void) {
    Scratch scratch = {.folder = "/tmp/kings-store-test-XXXXXX"};
    assert_non_null(mkdtemp(scratch.folder));
    scratch.old = string_format("%s/old.db", scratch.folder);
    scratch.fresh = string_format("%s/fresh.db", scratch.folder);
    sqlite3 *sample;
    sqlite3_open_v2("file:tests/data/format-1.sqlite?immutable=1", &sample,
                    SQLITE_OPEN_READONLY | SQLITE_OPEN_URI, NULL);
    char *copy = string_format("VACUUM INTO '%s'", scratch.old);
    assert_int_equal(sqlite3_exec(sample, copy, NULL, NULL, NULL), SQLITE_OK);
    free(copy);
    sqlite3_close(sample);
    return scratch;
}

/* Also checks that nothing else was left there. */
static void remove_scratch(Scratch *scratch) {
    char *lock = string_format("%s-lock", scratch->fresh);
    unlink(lock);
    unlink(scratch->old);
    unlink(scratch->fresh);
    assert_int_equal(rmdir(scratch->folder), 0);
    free(lock);
    free(scratch->old);
    free(scratch->fresh);
}

static Store *open_store(const char *path, StoreAccess access) {
    Error error = {0};
    Store *store = store_open(path, access, &error);
    assert_no_error(&error);
    return store;
}

TEST(an_attached_input_is_in_the_current_format_and_its_file_is_not) {
    Scratch scratch = make_scratch();
    Store *store = open_store(scratch.fresh, STORE_CREATE);
    Error error = {0};
    for (int round = 0; round < 2; round++) {
        assert_true(store_attach_for_reading(store, scratch.old, "source", &error));
        assert_int_equal(sql_integer(store, "PRAGMA source.user_version", NULL),
                         store_format_version());
        assert_int_equal(sql_integer(store, "SELECT count(*) FROM source.games", NULL), 38);
        sql_script(store, "DETACH source");
        assert_true(sql_check(store, &error));
    }
    assert_false(store_attach_for_reading(store, "README.md", "source", &error));
    assert_refused(&error, "not a Kings Arena database");
    sql_run(store, "ATTACH ? AS source", WITH(STRING(scratch.old)));
    assert_int_equal(sql_integer(store, "PRAGMA source.user_version", NULL), 1);
    store_close(store);
    remove_scratch(&scratch);
}

TEST(closing_one_store_leaves_the_locks_of_another) {
    Scratch scratch = make_scratch();
    Store *referee = open_store(scratch.fresh, STORE_CREATE);
    Error error = {0};
    assert_true(store_lock_tournament(referee, 1, &error));
    for (int round = 0; round < 2; round++) {
        Store *rival = open_store(scratch.fresh, STORE_WRITE);
        assert_true(store_tournament_is_running(rival, 1));
        assert_false(store_lock_tournament(rival, 1, &error));
        assert_refused(&error, "another referee (process ");
        store_close(rival);
        assert_int_equal(store_state(referee), STORE_CURRENT);
    }
    store_close(referee);
    remove_scratch(&scratch);
}

TEST(checkpoints_are_never_taken_for_overwriting) {
    static const char *const STEPS[] = {
        "BEGIN IMMEDIATE; INSERT INTO notes VALUES (randomblob(3000)); COMMIT",
        "BEGIN IMMEDIATE; DELETE FROM notes; COMMIT",
        "PRAGMA wal_checkpoint(PASSIVE)",
        "PRAGMA wal_checkpoint(RESTART)",
        "PRAGMA wal_checkpoint(TRUNCATE)",
        "VACUUM",
    };
    Scratch scratch = make_scratch();
    Store *stores[] = {open_store(scratch.fresh, STORE_CREATE),
                       open_store(scratch.fresh, STORE_WRITE)};
    sql_script(stores[0], "CREATE TABLE notes (text); PRAGMA synchronous = OFF");
    sql_script(stores[1], "PRAGMA synchronous = OFF");
    Rng rng = rng_seeded(1);
    Error error = {0};
    for (int step = 0; step < 400; step++) {
        Store *actor = stores[rng_below(&rng, 2)];
        sql_script(actor, STEPS[rng_below(&rng, COUNT_OF(STEPS))]);
        sql_check(actor, &error);
        store_check_file(stores[rng_below(&rng, 2)], &error);
        assert_no_error(&error);
    }
    store_close(stores[0]);
    store_close(stores[1]);
    remove_scratch(&scratch);
}

TEST_GROUP(store, CASE(an_attached_input_is_in_the_current_format_and_its_file_is_not),
           CASE(closing_one_store_leaves_the_locks_of_another),
           CASE(checkpoints_are_never_taken_for_overwriting))
