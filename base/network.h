/* Host names and local ports. */
#pragma once

#include <stdbool.h>

/* A name being looked up on a thread of its own, so that a slow one holds up nothing else. */
typedef struct Lookup Lookup;

/* `host` is as in a URL: an IPv6 address has its brackets. */
Lookup *lookup_start(const char *host);
/* The same on this thread, so that it is done on return. Never on the event loop. */
Lookup *lookup_now(const char *host);
bool lookup_is_done(Lookup *lookup);
/* Once it is done: one of the host's addresses, always the same one, as text. NULL if it has none.
 */
const char *lookup_address(const Lookup *lookup);
/* It need not be done. */
void lookup_close(Lookup *lookup);

/* Takes as long as the look-up does. */
bool host_resolves(const char *host);
/* Is this numeric address one of our own? 127.0.0.2 and up count as other machines. */
bool address_is_this_machine(const char *numeric);

/* On loopback. */
bool port_is_listening(int port);
/* Not even a closed connection is waiting to expire on it. */
bool port_is_unused(int port);
