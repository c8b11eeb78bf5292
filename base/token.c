#include "base/token.h"

#include "base/memory.h"

#include <sodium.h>
#include <string.h>

enum { TOKEN_BYTES = 24, CODE_LENGTH = 8 };

static void start_sodium(void) {
    if (sodium_init() < 0)
        abort(); /* there is no source of randomness, and so no safe way to go on */
}

Token token_new(void) {
    unsigned char bytes[TOKEN_BYTES];
    Token token;
    start_sodium();
    randombytes_buf(bytes, sizeof bytes);
    sodium_bin2base64(token.text, sizeof token.text, bytes, sizeof bytes,
                      sodium_base64_VARIANT_URLSAFE_NO_PADDING);
    return token;
}

Token token_new_code(void) {
    static const char LETTERS[] = "abcdefghjkmnpqrstuvwxyz23456789";
    Token code = {0};
    start_sodium();
    for (int i = 0; i < CODE_LENGTH; i++)
        code.text[i] = LETTERS[randombytes_uniform(sizeof LETTERS - 1)];
    return code;
}

TokenHash token_hash(const char *text) {
    TokenHash hash;
    start_sodium();
    crypto_generichash(hash.bytes, sizeof hash.bytes, (const unsigned char *)text, strlen(text),
                       NULL, 0);
    return hash;
}

bool token_equals(const char *a, const char *b) {
    TokenHash one = token_hash(a), other = token_hash(b);
    return sodium_memcmp(one.bytes, other.bytes, sizeof one.bytes) == 0;
}
