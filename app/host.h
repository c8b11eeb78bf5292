/*
 * Hosting an event: teams enter themselves, test their bots and challenge each other, while the
 * organizer makes rulings. A front end submits their requests from any thread. Each is answered
 * only once it is stored. To show the event, a front end reads the database, and asks the host only
 * for what is not stored: whose bot answers just now.
 */
#pragma once

#include "app/desk.h"
#include "app/run.h"

typedef struct Host Host;

typedef struct {
    /* Of a hosted kind, with any entrants of the organizer's. If the database has one of its name,
     * or for no name any of its kind, that carries on: it takes the adjustments, the networks and
     * any new entrants. */
    Tournament tournament;
    Adjustments adjustments;
    const char *join_code;  /* NULL keeps the stored one, or makes one up */
    int challenge_every_ms; /* unless 0, the shipped bots make challenges of their own, for a demo
                             */
} HostOptions;

/* Stores the event or reopens it, and takes the tournament over. The session must be new. */
Host *host_open(Session *session, HostOptions *options, Error *error);
/* These never change while it is open. */
int64_t host_tournament_id(const Host *host);
const char *host_name(const Host *host);
const char *host_join_code(const Host *host);
Relays *host_relays(const Host *host);
/* Referees until the session is interrupted or fails. No team's address may lead to `own_port` on
 * this machine. Every request has been answered when it returns, and later ones are refused at
 * once. */
void host_run(Host *host, int own_port, Error *error);
void host_close(Host *host);

/* These two from any thread. */
void host_submit(Host *host, HostRequest *request);
Presence host_presence(Host *host, int team);
