/* A session on a database of its own, and bots that are served in this process. */
#pragma once

#include "app/run.h"
#include "bots/service.h"
#include "tests/unit/support.h"

enum { RIG_BOTS = 3 };

/* A real HTTP server, which notes each game that is begun on it. */
typedef struct {
    Bot bot;
    Service service;
    HttpServer *server;
    char *url;
    atomic_int starts;
} ServedBot;

typedef struct {
    char *folder, *database;
    Session session;
    atomic_int interrupts;
    int games_stored, interrupt_after; /* so many games; 0 for never */
    int times_stopped;
    Text notices;
    ServedBot bots[RIG_BOTS];
} Rig;

void rig_open(Rig *rig);
/* As if the program were run again. */
void rig_new_session(Rig *rig);
/* Between the first `bots` of them, called a, b and c. Release with tournament_free(). */
Tournament rig_tournament(const Rig *rig, const char *kind, const char *name, int bots, int pairs);
/* Runs a round-robin of all three, and returns whether it was completed. */
bool rig_run(Rig *rig, const char *name, int pairs, Error *error);
void rig_close(Rig *rig);
