#include "app/sim.h"

#include "base/batch.h"
#include "base/machine.h"
#include "bots/catalog.h"
#include "bots/sim.h"
#include "referee/arena/address.h"
#include "referee/causes.h"

#include <assert.h>

/* Threads finish games out of order, so for on_game() they are held back, a batch at a time. */
enum { PAIRS_HELD = 4096, CACHE_LINE = 64 };

typedef struct {
    Bot bots[2];
    SimResult result;
    char padding[CACHE_LINE]; /* against false sharing */
} SimThread;

typedef struct {
    const Tournament *tournament;
    const SimObserver *observer;
    int leader; /* the entrant who moves first in each pair's first game */
    SimThread *threads;
    int thread_count;
    int first_pair;   /* of the current batch */
    GameRecord *held; /* its games, if the observer wants them */
} Sim;

static void play_pair(void *context, int thread, int job) {
    Sim *sim = context;
    SimThread *own = &sim->threads[thread];
    int wins = 0;
    for (int game = 0; game < 2; game++) {
        int first = sim->leader ^ game;
        GameRecord record =
            tournament_deal(sim->tournament, (Fixture){{first, !first}, 1, sim->first_pair + job});
        sim_play((Bot *[]){&own->bots[first], &own->bots[!first]}, &record);
        wins += record.fixture.players[record.winner] == 0;
        own->result.plies += record.plies;
        if (sim->held)
            sim->held[2 * job + game] = record;
        else
            record_free(&record);
    }
    pair_counts_add(&own->result.pairs, wins);
}

static bool report(void *context, int jobs_begun) {
    const Sim *sim = context;
    if (sim->observer->on_progress)
        sim->observer->on_progress(sim->observer->context, sim->first_pair + jobs_begun);
    return true;
}

static void play_all(Sim *sim) {
    const SimObserver *observer = sim->observer;
    int pairs = sim->tournament->pairs, step = observer->on_game ? PAIRS_HELD : pairs;
    sim->held = observer->on_game ? NEW_ARRAY(GameRecord, 2 * (size_t)step) : NULL;
    for (; sim->first_pair < pairs; sim->first_pair += step) {
        int jobs = LESSER(step, pairs - sim->first_pair);
        batch_run(&(Batch){jobs, sim->thread_count, play_pair, report, sim});
        for (int i = 0; observer->on_game && i < 2 * jobs; i++) {
            observer->on_game(observer->context, &sim->held[i]);
            record_free(&sim->held[i]);
        }
    }
    free(sim->held);
}

bool sim_run(const Tournament *tournament, const SimObserver *observer, SimResult *result,
             Error *error) {
    assert(tournament->entrants.count == 2);
    int threads =
        tournament->concurrency ? LESSER(tournament->concurrency, MAX_INSTANCES) : machine_cores();
    FOR_EACH (const Entrant, entrant, &tournament->entrants) {
        const Strategy *strategy = catalog_find(entrant->address);
        if (!strategy)
            return REFUSE_FOR(error, CAUSE_NOT_SHIPPED,
                              "sim plays only shipped strategies, and %s is not one",
                              entrant->name);
        if (strategy->keeps_memory)
            threads = 1;
    }
    Sim sim = {tournament, observer, tournament_lot(tournament, 1) < tournament_lot(tournament, 0),
               NEW_ARRAY(SimThread, threads), threads};
    for (int i = 0; i < 2 * threads && !error->kind; i++)
        bot_open(&sim.threads[i / 2].bots[i % 2], tournament->entrants.items[i % 2].address, error);
    Micros began_at = clock_steady();
    if (!error->kind)
        play_all(&sim);
    *result = (SimResult){.seconds = (double)(clock_steady() - began_at) / SECONDS(1)};
    for (SimThread *thread = sim.threads; thread < sim.threads + threads; thread++) {
        result->pairs.lost += thread->result.pairs.lost;
        result->pairs.split += thread->result.pairs.split;
        result->pairs.won += thread->result.pairs.won;
        result->plies += thread->result.plies;
        bot_close(&thread->bots[0]);
        bot_close(&thread->bots[1]);
    }
    free(sim.threads);
    return !error->kind;
}
