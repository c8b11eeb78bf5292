/*
 * All inputs are checked before any is merged. They then go in one at a time, each in a transaction
 * of its own. Last, each tournament that they touched has its schedule and ratings worked out
 * again.
 */
#include "app/merge.h"

#include "base/file.h"
#include "db/tournaments.h"

#include <unistd.h>

/* A pattern such as *.db takes in the target too, once that is there. */
static Paths without_target(const Paths *inputs, const char *target) {
    bool target_exists = access(target, F_OK) == 0;
    Paths others = {0};
    for (int i = 0; i < inputs->count; i++)
        if (!target_exists || !file_is_same(inputs->items[i], target))
            LIST_PUSH(&others, inputs->items[i]);
    return others;
}

static void settle(Store *store, int64_t id, MergeOutcome *outcome, Error *error) {
    int due;
    if (!merge_settle(store, id, &due, error) || due == 0)
        return;
    Tournament tournament;
    if (tournaments_load(store, id, &tournament, error)) {
        Shortfall shortfall = {
            .name = string_copy(tournament.name), .due = due, .shards = tournament.shards};
        merge_add_missing_shards(store, id, &shortfall.missing_shards, error);
        LIST_PUSH(&outcome->shortfalls, shortfall);
    }
    tournament_free(&tournament);
}

static void merge_all(Store *store, const Paths *inputs, MergeOutcome *outcome, Error *error) {
    Error refusal = {0};
    int merged = 0;
    while (merged < inputs->count &&
           merge_file(store, inputs->items[merged], &outcome->totals, &refusal))
        merged++;
    outcome->is_complete = merged == inputs->count;
    if (merged > 0 && !outcome->is_complete)
        outcome->stopped_at = inputs->items[merged];
    /* The files before a refused one are in, so their tournaments must be settled all the same. */
    for (int i = 0; i < outcome->totals.tournaments.count && !error->kind; i++)
        settle(store, outcome->totals.tournaments.items[i], outcome, error);
    error_copy(error, &refusal);
    error_clear(&refusal);
}

bool merge_databases(const char *target, const Paths *inputs, MergeOutcome *outcome, Error *error) {
    *outcome = (MergeOutcome){0};
    Paths others = without_target(inputs, target);
    Store *store = merge_open(target, &others, error);
    if (store) {
        outcome->target_shard = merge_describe_shard(store);
        merge_all(store, &others, outcome, error);
    }
    store_close(store);
    free(others.items);
    return !error->kind;
}

void merge_outcome_free(MergeOutcome *outcome) {
    FOR_EACH (Shortfall, shortfall, &outcome->shortfalls) {
        free(shortfall->name);
        text_free(&shortfall->missing_shards);
    }
    free(outcome->shortfalls.items);
    free(outcome->target_shard);
    merger_free(&outcome->totals);
}
