/*
 * A keeper is a small process between the referee and one started bot. Its standard input is a pipe
 * from the referee. When that closes, even through kill -9, it ends the bot and all its
 * descendants. It also copies the bot's output to its own, the log, and keeps that within a limit.
 */
#pragma once

#define KEEPER_COMMAND "keep"

/* Runs `command` with $PORT set. Returns its exit code, or 128 plus its signal, once all are gone.
 */
int keeper_run(const char *port, char *const *command);
