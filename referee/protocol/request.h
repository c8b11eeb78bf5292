/* What the referee asks of a bot. */
#pragma once

#include "referee/rules/position.h"

#define HEADER_TIMEOUT "Kings-Timeout-Ms"
#define HEADER_SEED "Kings-Seed"

enum { DEFAULT_TIMEOUT_MS = 3000 };

typedef enum { REQUEST_PING, REQUEST_START, REQUEST_PLAY } RequestKind;

/* The longest is a /start that lists nearly every square of the largest board. */
enum { TARGET_LIMIT_BYTES = 48 + MAX_PLIES * (sizeof "15%7C15," - 1) };

typedef struct {
    RequestKind kind;
    uint32_t seed;                   /* of a /start */
    char target[TARGET_LIMIT_BYTES]; /* path and query, to follow the bot's base URL */
} Request;

Request request_ping(void);
/* Lists the visited squares, if any moves have been made. */
Request request_start(const Position *position, Seat seat, uint32_t seed);
/* `opponent` is where the other king stands: its last move, or its start square. */
Request request_play(Square opponent);
/* "/ping", "/start" or "/play" */
const char *request_path(RequestKind kind);
