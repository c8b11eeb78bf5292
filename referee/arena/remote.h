/* An endpoint at a URL. We cannot start or stop it, only see whether it answers. */
#pragma once

#include "referee/arena/endpoint.h"

/* Why an endpoint is absent. */
typedef struct {
    char *detail;
    Evidence evidence; /* of the ping that it failed last; empty if none could be sent */
} Absence;

/* It becomes one of the outage's witnesses, if it is on another machine. */
Endpoint *remote_open(Runtime *runtime, Outage *outage, const char *name, const Url *url,
                      Micros limit);
/* The same for a URL that leads from a relay, whose tunnel has that key. The key is borrowed. */
Endpoint *remote_open_relayed(Runtime *runtime, Outage *outage, const char *name, const Url *url,
                              const char *key, Micros limit);

/* Only a remote endpoint can be absent, and these two are for one that is. */
const Absence *remote_absence(const Endpoint *endpoint);
/* Has it failed a ping that was sent at the deadline or later? Sends that ping if need be. */
bool remote_has_missed(Endpoint *endpoint, Micros deadline);
