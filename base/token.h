/* Secrets that stand for a person's rights. Only their hashes are ever stored. */
#pragma once

#include <stdbool.h>

/* 192 random bits, in letters that a URL can carry as they are. */
typedef struct {
    char text[33];
} Token;

typedef struct {
    unsigned char bytes[32];
} TokenHash;

Token token_new(void);
/* Eight letters and digits that are hard to misread, for people to type. */
Token token_new_code(void);
TokenHash token_hash(const char *text);
/* Takes the same time wherever they differ. */
bool token_equals(const char *a, const char *b);
