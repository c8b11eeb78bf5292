/* The targets of `make fuzz`, and what they share. */
#pragma once

#include "base/error.h"

#define REQUIRE(property) require(property, #property, __FILE__, __LINE__)

/* The same input twice: the bytes have no NUL after them, so that reading too far is caught. */
typedef struct {
    const char *bytes;
    size_t length;
    const char *string;
} Input;

void require(bool holds, const char *property, const char *file, int line);
/* A parser fails exactly when it says why. Clears the error. */
bool accepted(bool result, Error *error);
/* Uses up a byte to pick a number below `choices`. 0 once there are none left. */
int take(Input *input, int choices);

/* In referee.c. */
void fuzz_reply(Input input);
void fuzz_openings(Input input);
void fuzz_sheet(Input input);
void fuzz_address(Input input);
void fuzz_unicode(Input input);
void fuzz_audit(Input input);

/* In client.c. */
void fuzz_client(Input input);

/* In hosting.c. */
void fuzz_body(Input input);
void fuzz_networks(Input input);

/* In bots.c. */
void fuzz_settings(Input input);
void fuzz_weights(Input input);
void fuzz_memory(Input input);
void fuzz_checkpoint(Input input);
void fuzz_network(Input input);
void fuzz_proofs(Input input);
