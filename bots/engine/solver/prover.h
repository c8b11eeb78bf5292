/* The proof search of one thread. */
#pragma once

#include "bots/engine/neural/network.h"
#include "bots/engine/path.h"
#include "bots/engine/solver/proof_log.h"

#include <stdatomic.h>

enum { BUSY_SLOTS = 4096 };

/* What the threads of one solver share. */
typedef struct {
    const Kit *kit;
    ProofTable *table;
    ProofLog *log; /* may be NULL */
    uint64_t seed; /* any but 0 shakes up the order of moves */
    int threads;
    _Atomic uint32_t busy[BUSY_SLOTS]; /* marks the nodes that some thread is in */
} Crew;

typedef struct {
    Crew *crew;
    const NeuralNet *network;
    const Inference *inference;
    Budget budget;
    Racer racer;                 /* with a small table of its own, which stays in the cache */
    const Node *path[MAX_PLIES]; /* the nodes that it has marked, from the root down */
    int path_length;
    const Node *overtaken_at; /* one of those that another thread has since proven; or NULL */
    bool (*may_go_on)(void *context);
    void *context;
} Prover;

/* `bytes` is for its own table. Release with prover_free(). */
Prover *prover_new(Crew *crew, size_t bytes);
void prover_free(Prover *prover);
/* Unknown only if it was stopped, after so many nodes or by `may_go_on`, which is polled. */
Value prover_prove(Prover *prover, const Node *node, int64_t nodes, bool (*may_go_on)(void *),
                   void *context);
