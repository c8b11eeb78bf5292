/*
 * The solver's checkpoint: a file to which the outcome of each costly visit to a node is added at
 * once. A proof is true wherever it was found, so the files of different runs may simply be joined.
 */
#pragma once

#include "base/error.h"
#include "bots/engine/solver/node.h"

typedef struct ProofLog ProofLog;

typedef struct {
    int64_t results, damaged_lines;
} ProofsRead;

/* Creates the file, or reads the proofs that it has into the table. NULL with an error. */
ProofLog *proof_log_open(const char *path, ProofTable *table, ProofsRead *read, Error *error);
/* Any thread may call this. */
void proof_log_add(ProofLog *log, const Position *position, ProofNumbers numbers);
/* Has a proof been lost, as to a full disk? */
bool proof_log_has_failed(const ProofLog *log);
/* Says why, if one was. */
bool proof_log_close(ProofLog *log, Error *error);
