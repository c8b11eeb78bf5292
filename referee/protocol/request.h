/* What the referee asks of a bot. */
#pragma once

#include "referee/rules/position.h"

#define HEADER_TIMEOUT "Kings-Timeout-Ms"
#define HEADER_SEED "Kings-Seed"

enum { DEFAULT_TIMEOUT_MS = 3000 };

typedef enum { REQUEST_PING, REQUEST_START, REQUEST_PLAY } RequestKind;

typedef struct {
    RequestKind kind;
    uint32_t seed;   /* of a /start */
    char target[48]; /* path and query, to follow the bot's base URL */
} Request;

Request request_ping(void);
Request request_start(Opening opening, Seat seat, uint32_t seed);
/* `opponent` is where the other king stands: its last move, or its start square. */
Request request_play(Square opponent);
/* "/ping", "/start" or "/play" */
const char *request_path(RequestKind kind);
