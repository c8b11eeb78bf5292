#include "base/lock.h"

#include "base/hash.h"
#include "tests/unit/support.h"

#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

/* Two descriptors of a new file, which is gone once they are closed. */
typedef struct {
    int mine, theirs;
} Pair;

static Pair open_pair(void) {
    char path[] = "/tmp/kings-lock-test-XXXXXX";
    close(mkstemp(path));
    Error error = {0};
    Pair pair = {lock_file_open(path, &error), lock_file_open(path, &error)};
    unlink(path);
    assert_no_error(&error);
    return pair;
}

static void assert_held_by_us(int file, const char *name) {
    assert_true(lock_is_held(file, name));
    assert_false(lock_take(file, name));
    assert_owned_string(string_format("process %d", (int)getpid()), lock_holder(file, name).text);
}

/* As earlier releases lock a name. */
static bool set_classic_lock(int file, const char *name, short type) {
    struct flock range = {
        .l_type = type, .l_start = (off_t)(hash_string(0, name) >> 2), .l_len = 1};
    return fcntl(file, F_SETLK, &range) == 0;
}

TEST(two_descriptors_of_one_process_exclude_each_other) {
    Pair pair = open_pair();
    assert_true(lock_take(pair.mine, "1"));
    assert_true(lock_take(pair.mine, "1"));
    assert_false(lock_is_held(pair.mine, "1"));
    assert_held_by_us(pair.theirs, "1");
    assert_true(lock_take(pair.theirs, "2"));
    lock_release(pair.mine, "1");
    assert_true(lock_take(pair.theirs, "1"));
    assert_held_by_us(pair.mine, "1");
    close(pair.theirs);
    assert_true(lock_take(pair.mine, "2"));
    close(pair.mine);
}

TEST(a_lock_is_released_only_through_its_own_descriptor) {
    Pair pair = open_pair();
    assert_true(lock_take(pair.mine, "1"));
    lock_release(pair.theirs, "1");
    close(dup(pair.theirs));
    assert_held_by_us(pair.theirs, "1");
    close(pair.mine);
    close(pair.theirs);
}

TEST(locks_of_earlier_releases_count_both_ways) {
    Pair pair = open_pair();
    assert_true(set_classic_lock(pair.theirs, "1", F_WRLCK));
    assert_held_by_us(pair.mine, "1");
    assert_true(set_classic_lock(pair.theirs, "1", F_UNLCK));
    assert_true(lock_take(pair.mine, "1"));
    assert_false(set_classic_lock(pair.theirs, "1", F_WRLCK));
    close(pair.mine);
    close(pair.theirs);
}

TEST(a_started_program_does_not_keep_a_lock) {
    Pair pair = open_pair();
    assert_true(lock_take(pair.mine, "1"));
    int ready[2];
    assert_int_equal(pipe(ready), 0);
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, ready[1], STDOUT_FILENO);
    char *words[] = {"sh", "-c", "echo; exec sleep 600", NULL};
    pid_t child;
    assert_int_equal(posix_spawn(&child, "/bin/sh", &actions, NULL, words, (char *[]){NULL}), 0);
    assert_int_equal(read(ready[0], &(char){0}, 1), 1);
    close(pair.mine);
    bool is_free = lock_take(pair.theirs, "1");
    kill(child, SIGKILL);
    waitpid(child, NULL, 0);
    posix_spawn_file_actions_destroy(&actions);
    close(ready[0]);
    close(ready[1]);
    close(pair.theirs);
    assert_true(is_free);
}

TEST_GROUP(lock, CASE(two_descriptors_of_one_process_exclude_each_other),
           CASE(a_lock_is_released_only_through_its_own_descriptor),
           CASE(locks_of_earlier_releases_count_both_ways),
           CASE(a_started_program_does_not_keep_a_lock))
