/* Untrusted UTF-8: checking it, measuring it and making it safe to show. */
#pragma once

#include "base/text.h"

#define BYTE_ORDER_MARK "\xEF\xBB\xBF"

/* How many leading bytes are UTF-8 with no NUL. */
size_t unicode_valid_length(const char *bytes, size_t length);
/* Valid, with no control characters, line separators or bidirectional overrides. */
bool unicode_is_printable(const char *string);
/* Adds the bytes, spelling what is not printable as \n, \r, \t or \xNN. */
void unicode_escape(Text *text, const char *bytes, size_t length);
/* The same, except that line ends stay line ends. */
void unicode_escape_lines(Text *text, const char *bytes, size_t length);
int unicode_length(const char *string);
/* In terminal columns. */
int unicode_width(const char *string);
/* A copy, cut with an ellipsis if it is wider than `width`. Caller frees. */
char *unicode_shorten(const char *string, int width);

/* These three allocate; release with free(). Text that is not UTF-8 is copied as it is. */
/* With accents composed, so that one name has one spelling. */
char *unicode_compose(const char *string);
/* A key that is equal for names that differ only in case or invisible marks. */
char *unicode_fold(const char *string);
/* Its words, folded, with single spaces between: "your bot s url" for "Your bot's URL?". A capital
 * after a small letter begins a word, and an opening bracket is one. */
char *unicode_words(const char *string);
