/* Building, cutting and parsing strings. */
#pragma once

#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define PRINTF_LIKE(format_at) __attribute__((format(printf, format_at, (format_at) + 1)))

/* A growing buffer, empty when zeroed. It may hold NULs, and always ends in one. */
typedef struct {
    char *bytes;
    size_t length, capacity;
} Text;

void text_append(Text *text, const char *bytes, size_t length);
void text_add(Text *text, const char *string);
void text_repeat(Text *text, const char *string, int times);
void text_format(Text *text, const char *format, ...) PRINTF_LIKE(2);
void text_vformat(Text *text, const char *format, va_list arguments)
    __attribute__((format(printf, 2, 0)));
/* Adds `word` so that a POSIX shell reads it back as one word. */
void text_add_shell_word(Text *text, const char *word);
/* Never NULL. Valid until the text next changes. */
const char *text_string(const Text *text);
/* Hands the bytes to the caller, who frees them, and leaves the text empty. */
char *text_take(Text *text);
void text_clear(Text *text);
void text_free(Text *text);

/* These three allocate; release with free(). The copy of NULL is NULL. */
char *string_copy(const char *string);
char *string_slice(const char *start, const char *end);
char *string_format(const char *format, ...) PRINTF_LIKE(1);

/* NULL equals only NULL. */
bool string_equals(const char *a, const char *b);
/* What follows `prefix`, or NULL if `string` does not start with it. */
const char *string_after(const char *string, const char *prefix);
/* Cuts white space, of any width or none, from both ends, in place. */
char *string_trim(char *string);
/* Does it contain, anywhere, a character that string_trim() treats as white space? */
bool string_has_blank(const char *string);
/* The "s" of "2 games". */
const char *plural(long long count);

/* Nothing may follow the number, and it must lie within the bounds. */
bool number_parse_int(const char *text, int low, int high, int *value);
bool number_parse_u64(const char *text, uint64_t *value);
bool number_parse_real(const char *text, double low, double high, double *value);
