#include "tests/unit/support.h"

#include "bots/learner/journal.h"

#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

enum { CAPACITY = 16, GAME = 3, GAME_BYTES = GAME * MEMORY_RECORD_BYTES };

/* A memory file in a directory of its own. */
typedef struct {
    char directory[32], *path;
    Book book;
    Journal *journal;
    Error error;
} Rig;

static bool reopen(Rig *rig) {
    journal_close(rig->journal);
    book_free(&rig->book);
    rig->book = book_new(CAPACITY);
    rig->journal = journal_open(rig->path, &rig->book, &rig->error);
    return rig->journal;
}

static Rig rig_new(void) {
    Rig rig = {.directory = "/tmp/kings-journal-test-XXXXXX"};
    rig.path = string_format("%s/memory", mkdtemp(rig.directory));
    assert_true(reopen(&rig));
    return rig;
}

static void rig_free(Rig *rig) {
    journal_close(rig->journal);
    book_free(&rig->book);
    unlink(rig->path);
    assert_int_equal(rmdir(rig->directory), 0);
    free(rig->path);
}

static bool save_game(Rig *rig) {
    BookEntry changed[GAME];
    for (int i = 0; i < GAME; i++) {
        uint64_t stamp = rig->book.latest_stamp + 1;
        changed[i] = (BookEntry){hash_number(0, stamp), stamp, 2, {{17, 300}, {1, -2}}};
        book_put(&rig->book, &changed[i]);
    }
    return journal_save(rig->journal, &rig->book, changed, GAME, &rig->error);
}

static Text contents(const Rig *rig) {
    Text bytes = {0};
    char block[4096];
    FILE *file = memory_check(fopen(rig->path, "rb"));
    text_append(&bytes, block, fread(block, 1, sizeof block, file));
    fclose(file);
    return bytes;
}

static void overwrite(const Rig *rig, const char *bytes, size_t length, size_t zeros) {
    FILE *file = memory_check(fopen(rig->path, "r+b"));
    assert_int_equal(fwrite(bytes, 1, length, file), length);
    fclose(file);
    assert_int_equal(truncate(rig->path, (off_t)length), 0);
    assert_int_equal(truncate(rig->path, (off_t)(length + zeros)), 0);
}

static size_t length_of(const Rig *rig) {
    struct stat status;
    assert_int_equal(stat(rig->path, &status), 0);
    return (size_t)status.st_size;
}

static void check_refused_untouched(Rig *rig, const char *bytes, size_t length, const char *why) {
    overwrite(rig, bytes, length, 0);
    assert_false(reopen(rig));
    assert_refused(&rig->error, why);
    Text after = contents(rig);
    assert_int_equal(after.length, length);
    assert_memory_equal(after.bytes, bytes, length);
    text_free(&after);
}

TEST(a_file_of_version_1_stays_readable) {
    static const char FILE_1[] = "kings learner\n\1\0"
                                 "\x08\x07\x06\x05\x04\x03\x02\x01\x09\x00\x00\x00\x00\x00\x00\x00"
                                 "\x02\x11\x2C\x01\x01\xFE\xFF\x00\x00\x00\x00\x00\x00\x00\x00\x00"
                                 "\x00\x00\x00\x00\x00\x00\x00\x00\x00\xAB\x03\xCE\x22\x33\x3C\x0A";
    Rig rig = rig_new();
    overwrite(&rig, BYTES(FILE_1), 0);
    assert_true(reopen(&rig));
    const BookEntry *entry = book_find(&rig.book, 0x0102030405060708);
    assert_true(entry && entry->stamp == 9 && entry->count == 2 && entry_score(entry, 17) == 300 &&
                entry_score(entry, 1) == -2);
    rig_free(&rig);
}

TEST(a_write_torn_anywhere_loses_just_that_game) {
    Rig rig = rig_new();
    assert_true(save_game(&rig) && save_game(&rig));
    Text whole = contents(&rig);
    for (size_t lost = 1; lost <= GAME_BYTES; lost++)
        for (size_t zeros = 0; zeros <= lost; zeros += lost) {
            overwrite(&rig, whole.bytes, whole.length - lost, zeros);
            assert_true(reopen(&rig));
            assert_int_equal(rig.book.latest_stamp, GAME);
            assert_int_equal(length_of(&rig), whole.length - GAME_BYTES);
        }
    assert_true(save_game(&rig) && reopen(&rig));
    assert_int_equal(rig.book.latest_stamp, 2 * GAME);
    text_free(&whole);
    rig_free(&rig);
}

TEST(foreign_newer_and_damaged_files_are_refused_untouched) {
    Rig rig = rig_new();
    assert_true(save_game(&rig));
    Text good = contents(&rig);
    check_refused_untouched(&rig, BYTES("kings"), "not a learner's memory");
    check_refused_untouched(&rig, BYTES("SQLite format 3\0 and so on"), "not a learner's memory");
    check_refused_untouched(&rig, BYTES("kings learner\n\2\0"), "has format 2");
    for (size_t at = MEMORY_HEADER_BYTES; at < good.length; at++) {
        good.bytes[at] ^= 1;
        check_refused_untouched(&rig, good.bytes, good.length, "damaged at byte");
        good.bytes[at] ^= 1;
    }
    text_free(&good);
    rig_free(&rig);
}

TEST(the_file_stays_bounded_locked_and_equal_to_the_book) {
    Rig rig = rig_new();
    for (int game = 0; game < 30; game++) {
        assert_true(save_game(&rig));
        assert_in_range(length_of(&rig), 0, journal_limit(CAPACITY));
        Book copy = book_new(CAPACITY);
        assert_null(journal_open(rig.path, &copy, &rig.error));
        assert_refused(&rig.error, "another learner is using this memory");
        Text bytes = contents(&rig);
        assert_true(format_read(&bytes, &copy, &(size_t){0}, &rig.error));
        for (const BookEntry *slot = rig.book.slots; slot < rig.book.slots + CAPACITY; slot++)
            assert_true(!slot->stamp || book_find(&copy, slot->key));
        text_free(&bytes);
        book_free(&copy);
    }
    rig_free(&rig);
}

TEST(a_failed_save_is_made_up_for_by_the_next) {
    Rig rig = rig_new();
    char *obstacle = string_format("%s.rewriting", rig.path);
    assert_int_equal(mkdir(obstacle, 0700), 0);
    for (int game = 0; game < 30 && save_game(&rig);)
        game++;
    assert_int_equal(rig.error.kind, ERROR_SYSTEM);
    error_clear(&rig.error);
    rmdir(obstacle);
    uint64_t latest = rig.book.latest_stamp;
    assert_true(journal_save(rig.journal, &rig.book, NULL, 0, &rig.error) && reopen(&rig));
    assert_int_equal(rig.book.latest_stamp, latest);
    free(obstacle);
    rig_free(&rig);
}

TEST_GROUP(journal, CASE(a_file_of_version_1_stays_readable),
           CASE(a_write_torn_anywhere_loses_just_that_game),
           CASE(foreign_newer_and_damaged_files_are_refused_untouched),
           CASE(the_file_stays_bounded_locked_and_equal_to_the_book),
           CASE(a_failed_save_is_made_up_for_by_the_next))
