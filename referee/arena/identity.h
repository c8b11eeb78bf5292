/* Telling when two URLs lead to the same bot. */
#pragma once

#include "base/names.h"
#include "referee/arena/address.h"

/* Equal for URLs on the same machine, and NULL for this one. Caller frees. */
char *identity_of_other_host(const Url *url);
/* Equal for URLs that reach the same bot. Caller frees. */
char *identity_of_url(const Url *url);
char *identity_of_local_port(int port);
bool identity_host_resolves(const char *host);
/* Adds every endpoint that the address fixes beforehand, twice if it names it twice. */
void identity_list(const Address *address, Strings *identities);
