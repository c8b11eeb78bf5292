/* An endpoint that is a process of ours: a shell command, or a shipped strategy. */
#pragma once

#include "referee/arena/address.h"
#include "referee/arena/endpoint.h"

/* Everything is borrowed. */
typedef struct {
    const char *name;
    const Address *address;
    const char *directory; /* NULL if any will do */
    int instance;          /* from 0 */
    Micros grace;          /* its time to start, if that is longer than the usual */
} Launch;

Endpoint *started_open(Runtime *runtime, const Launch *launch, Micros limit);
