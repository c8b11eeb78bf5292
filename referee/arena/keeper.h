/*
 * A keeper is a small process between the referee and one started bot. Its standard input is a
 * socket from the referee. When that closes, even through kill -9, it ends the bot and all its
 * descendants. It also copies the bot's output to its own, the log, and keeps that within a limit.
 *
 * After each game the referee sends one of the requests below, and the keeper answers with one
 * packet: a KeeperReport, cut short after its last byte of output. It sends one more as it ends.
 */
#pragma once

#include "referee/game/record.h"

#define KEEPER_COMMAND "keep"

enum {
    KEEPER_REPORT_NOW = 'n',
    KEEPER_REPORT_CRASH = 'c', /* first gives the bot a moment to finish dying */
};

/* What the bot has done since the last report. */
typedef struct {
    int64_t bytes_dropped; /* from the start, since the output has a limit */
    int32_t has_exited, exit_status;
    char output[GAME_LOG_LIMIT_BYTES];
} KeeperReport;

/* Runs `command` with $PORT set. Returns its exit code, or 128 plus its signal, once all are gone.
 */
int keeper_run(const char *port, char *const *command);
