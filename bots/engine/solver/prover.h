/* The proof search of one thread. */
#pragma once

#include "bots/engine/neural/selective.h"
#include "bots/engine/solver/node.h"
#include "bots/engine/solver/proof_log.h"
#include "referee/rules/proof.h"

#include <stdatomic.h>

enum { BUSY_SLOTS = 4096 };

/* What the threads of one solver share. */
typedef struct {
    const Kit *kit;
    ProofTable *table;
    ProofLog *log; /* may be NULL */
    uint64_t seed; /* any but 0 shakes up the order of moves */
    int threads;
    _Atomic uint32_t busy[BUSY_SLOTS]; /* marks the large nodes that some thread is in */
} Crew;

typedef struct {
    Crew *crew;
    Budget budget;
    TranspositionTable guesses; /* for the searches that order the moves */
    Selective guide;
    Racer racer;                 /* with a small table of its own, which stays in the cache */
    const Node *path[MAX_PLIES]; /* the large nodes that it is in, from the root down */
    int path_length;
    const Node *overtaken_at; /* one of those that another thread has since proven; or NULL */
    bool (*may_go_on)(void *context);
    void *context;
} Prover;

/* `bytes` is for its own two tables. Release with prover_free(). */
Prover *prover_new(Crew *crew, size_t bytes);
void prover_free(Prover *prover);

/* What the table knows. */
Value prover_look_up(const Crew *crew, const Node *node);
/* Allows so many nodes from now on. `may_go_on` is polled, and may be NULL. */
void prover_begin(Prover *prover, int64_t nodes, bool (*may_go_on)(void *), void *context);
/* After this, the order of moves depends on nothing that came before. */
void prover_forget_guesses(Prover *prover);
/* Sorts the moves by a search with the network, and makes each promise its value. */
void prover_order(Prover *prover, Children *children, int depth);
/* Unknown only if it was stopped. */
Value prover_prove(Prover *prover, Node node);
