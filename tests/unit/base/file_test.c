#include "tests/unit/support.h"

#include "base/file.h"

#include <unistd.h>

static char *read_back(const char *bytes, size_t length, Error *error) {
    char path[] = "/tmp/kings-file-test-XXXXXX";
    int file = mkstemp(path);
    assert_int_equal(write(file, bytes, length), length);
    close(file);
    char *text = file_read_text(path, 1, error);
    unlink(path);
    return text;
}

TEST(the_byte_order_mark_goes_and_line_ends_become_one_kind) {
    Error error = {0};
    assert_owned_string(read_back(BYTES("\xEF\xBB\xBFx\r\ny\rz\n\r"), &error), "x\ny\nz\n\n");
    assert_owned_string(read_back(BYTES(""), &error), "");
}

TEST(other_encodings_are_refused_by_line) {
    Error error = {0};
    assert_null(read_back(BYTES("a\r\nb\r\nZo\xEB"), &error));
    assert_refused(&error, "is not UTF-8 text (see line 3)");
    assert_null(read_back(BYTES("a\rb\rZo\x91"), &error));
    assert_refused(&error, "(see line 3)");
    assert_null(read_back(BYTES("a\0b\0"), &error));
    assert_refused(&error, "(see line 1)");
}

TEST(a_file_may_reach_the_limit_and_not_pass_it) {
    Error error = {0};
    Text text = {0};
    text_repeat(&text, "sixteen letters\n", 1 << 16);
    assert_owned_string(read_back(text.bytes, text.length, &error), text.bytes);
    text_add(&text, "x");
    assert_null(read_back(text.bytes, text.length, &error));
    assert_refused(&error, "larger than the limit of 1 MiB");
    text_free(&text);
}

TEST(what_cannot_be_read_is_named) {
    Error error = {0};
    assert_null(file_read_text("tests/data/missing", 1, &error));
    assert_refused(&error, "cannot read tests/data/missing: No such file");
    assert_null(file_read_text("tests/data", 1, &error));
    assert_refused(&error, "cannot read tests/data: Is a directory");
}

TEST_GROUP(file, CASE(the_byte_order_mark_goes_and_line_ends_become_one_kind),
           CASE(other_encodings_are_refused_by_line),
           CASE(a_file_may_reach_the_limit_and_not_pass_it), CASE(what_cannot_be_read_is_named))
