/*
 * The pool holds the bots, and plays games between them for any number of sources: a tournament, a
 * casual game, an exam. Sources that ask for the same bot share it, and no server is ever given two
 * games at once. The pool lives until it is closed, whatever its sources do.
 */
#pragma once

#include "referee/arena/address.h"
#include "referee/arena/endpoint.h"
#include "referee/formats/tournament.h"
#include "referee/game/bulletin.h"

typedef struct Pool Pool;

/* Two entrants are the same bot to the pool if they have one name, address and directory. */
typedef struct {
    char *name; /* for people: in messages, and in the name of its log */
    char *entrant_name, *address_text, *directory;
    char *server; /* the entrant's */
    Address address;
    bool is_guarded; /* by the policy on addresses */
    bool is_a_copy;  /* that one source has to itself */
    BotTraits traits;
    LIST(Endpoint *) endpoints;
    Error error; /* an address that cannot be read */
    int users;
    bool is_reserved; /* by an earlier source, in this advance */
    bool is_needed;   /* a source has games for it; each says so again in every advance */
} PooledBot;

/* Something that has games to play. It sets the fields down to `forgives_outages`. */
typedef struct Source {
    /* Starts what it can. Called whenever anything may have changed, and several times a second. */
    void (*advance)(struct Source *source);
    /* A game has ended, and the record is the source's again. Only with GAME_OVER is it to be
     * stored; if it is void, it is also to be played again. */
    void (*game_ended)(struct Source *source, GameRecord *record, GameState state);
    /* After each move of its games. May be NULL. */
    void (*moved)(struct Source *source, const GameRecord *record);
    bool goes_first;       /* before sources that could otherwise keep its bots busy for good */
    bool forgives_outages; /* so its losses are judged as outage.h describes */
    int playing;           /* games in progress */
} Source;

/* A seat is taken by a free endpoint of `bot`, or else by `player`. */
typedef struct {
    PooledBot *bot;
    Player *player;
    int timeout_ms;
} Seating;

Pool *pool_open(const RuntimeOptions *options);
Runtime *pool_runtime(Pool *pool);
/* Every source must have been removed. It stops the bots; the loop runs on until they are gone. */
void pool_close(Pool *pool);
/* After pool_close(), once the loop has ended. */
void pool_free(Pool *pool);

void pool_add_source(Pool *pool, Source *source);
/* Ends all of the source's games now, each with a call to game_ended(). */
void pool_remove_source(Pool *pool, Source *source, RefereeState why);

/* Starts the bot if need be. It is stopped when the last of its users has released it. */
PooledBot *pool_acquire(Pool *pool, const Tournament *tournament, int number);
/* The same, but no other source will get it. */
PooledBot *pool_acquire_copy(Pool *pool, const Tournament *tournament, int number);
void pool_release(Pool *pool, PooledBot *bot);

bool pooled_bot_is_for(const PooledBot *bot, const Entrant *entrant);
/* NULL if none is free. */
Endpoint *pooled_bot_free_endpoint(const PooledBot *bot);
bool pooled_bot_is_absent(const PooledBot *bot);
bool pooled_bot_has_started(const PooledBot *bot);

typedef enum { BOT_UNHEARD, BOT_PRESENT, BOT_ABSENT } Attendance;

/* Whether it is free and has answered since that time, or has failed a ping that was sent since
 * then. If neither is known yet, this pings it when it can, so call it again later. */
Attendance pooled_bot_call(PooledBot *bot, Micros since);
/* Why it will never play, or NULL. */
const Error *pooled_bot_error(const PooledBot *bot);
/* The same, but an instance that will not start by the bot's own doing is only told of, once. */
const Error *pooled_bot_excuse(PooledBot *bot);
/* "did not start: ...", if that is so of every instance by the bot's own doing; otherwise NULL. */
const char *pooled_bot_start_fault(const PooledBot *bot);

/* Nothing may be started or forfeited: the network is down, or we are short of sockets. */
bool pool_is_paused(Pool *pool);
/* Absence proves nothing just now, since the network may be down. */
bool pool_doubts_network(const Pool *pool);
/* How many games at once the open-file limit allows. */
int pool_capacity(const Pool *pool);
/* May the source start a game with this bot? `concurrency` limits its games, unless it is 0. Then
 * the cores do, since bots that think on too few of them lose on time through no fault of theirs.
 */
bool pool_has_room_for(const Pool *pool, const Source *source, const PooledBot *bot,
                       int concurrency);

/* Plays the record, which has been dealt. `times_voided` counts its fixture's earlier outages. */
void pool_play(Pool *pool, Source *source, GameRecord *record, const Seating seats[SEATS],
               int times_voided);
/* Cuts the game short, if it is still in progress. True if it was. */
bool pool_abort(Pool *pool, const GameRecord *record);
/* The source's games that it has not been handed back, and any wait for the network. */
Bulletin pool_bulletin(Pool *pool, const Source *source);
