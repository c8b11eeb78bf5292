/* Everything that is kept about one game. */
#pragma once

#include "base/text.h"
#include "referee/protocol/reply.h"
#include "referee/protocol/request.h"
#include "referee/rules/lines.h"

typedef enum {
    REASON_CAPTURE,
    REASON_TRAPPED,
    REASON_ILLEGAL_MOVE,
    REASON_BAD_REPLY,
    REASON_TIMEOUT,
    REASON_UNREACHABLE,
    REASON_ABSENT,
    REASON_COUNT,
} Reason;

/* A game's place in its tournament. */
typedef struct {
    int players[SEATS]; /* entrants' numbers */
    int round;          /* from 1 */
    int pair;           /* from 0; picks the opening */
} Fixture;

enum { EVIDENCE_REPLY_BYTES = 512 };

/* The request that a fault was the answer to. */
typedef struct {
    int ply;       /* 0 before the first move */
    char *url;     /* the bot's base URL */
    char *request; /* NULL if the game has no evidence */
    int status;
    Micros waited;
    Text reply;        /* its first bytes, raw */
    Delivery delivery; /* known only until it is stored */
} Evidence;

enum { GAME_LOG_LIMIT_BYTES = 32 << 10 };

/* What a bot that we started printed during one game, and how its process ended if it did. */
typedef struct {
    Text text;             /* its last bytes, raw */
    int64_t bytes_dropped; /* before those */
    bool has_exited;
    int exit_status; /* as a shell gives it: 128 plus the number of a signal */
} GameLog;

typedef struct {
    int64_t id; /* 0 until stored */
    Fixture fixture;
    Opening opening;
    uint32_t seeds[SEATS];
    char *versions[SEATS];      /* NULL if unknown */
    int version_numbers[SEATS]; /* in a league, until it is stored; 0 leaves it unrated */
    int plies;
    int given; /* so many of the first moves came with the opening, and no bot played them */
    Square moves[MAX_PLIES]; /* legal ones only */
    uint32_t reply_micros[MAX_PLIES];
    char **infos; /* by ply, from 0: the JSON that came with the move, or NULL. NULL if none did */
    GameLog logs[SEATS];
    int margin_ms; /* by which a reply may be late; known only until it is stored */
    Seat winner;
    Reason reason;
    char *detail; /* a printable sentence that names no URL */
    Evidence evidence;
    Micros started_at, ended_at;
    bool by_withdrawal; /* it was forfeited because the loser had withdrawn */
    bool is_void;       /* for an outage, if it is so before it is stored */
    /* The loser cannot start from a position, and this game has given moves. It was not played, so
     * it is no result and is never stored. */
    bool is_declined;
} GameRecord;

const char *reason_name(Reason reason);
bool reason_parse(const char *name, Reason *reason);
bool reason_is_fault(Reason reason);

/* Leaves the URL to the caller. Release with evidence_free(). */
Evidence evidence_of(const Request *request, const Reply *reply, int ply);
Evidence evidence_copy(const Evidence *evidence);
void evidence_free(Evidence *evidence);

typedef struct {
    int count;
    Micros total, slowest;
} ReplyTimes;

/* Of the legal moves that it played, so neither a timeout nor a given move is among them. */
ReplyTimes record_reply_times(const GameRecord *record, Seat seat);
bool record_timed_out(const GameRecord *record, Seat seat);
/* Completes a record that has been dealt, as lost by that entrant for absence. Copies the rest. */
void record_forfeit(GameRecord *record, int loser, const char *detail, const Evidence *evidence);
/* `ply` counts from 0. The first takes the text over, and does nothing for NULL. */
void record_set_info(GameRecord *record, int ply, char *info);
const char *record_info(const GameRecord *record, int ply);
/* A game that is to start after the line's moves. It has nothing to free yet. */
GameRecord record_from_line(Line line);
/* The opening and the given moves. */
Line record_given_line(const GameRecord *record);
/* The first ply, counted from 1, that the seat is asked for. */
int record_first_ply(const GameRecord *record, Seat seat);
/* The seat's /start. */
Request record_start_request(const GameRecord *record, Seat seat);
/* The position after the first `plies` moves. */
Position record_position(const GameRecord *record, int plies);
/* Where the opponent stood when `ply`, counted from 1, was asked for. */
Square record_prompt(const GameRecord *record, int ply);
/* Equal for games with the same opening, moves and result. */
uint64_t record_fingerprint(const GameRecord *record);
/* Adds the moves, with spaces between. */
void record_write_moves(const GameRecord *record, Text *text);
/* Frees what the record points to. */
void record_free(GameRecord *record);
