/*
 * Every shard builds the whole schedule and plays only its own pairs. Shards recognise each other
 * by a hash of their settings, so they need no coordinator.
 */
#include "referee/formats/shard.h"

#include "base/hash.h"
#include "base/names.h"

bool shard_has(const Tournament *tournament, int unit) {
    /* Pairs are dealt to the shards in turn. Each lap starts one shard later, because board sizes
     * rotate too, and a shard could otherwise get the same size every time. */
    return !tournament->shard ||
           (unit + unit / tournament->shards) % tournament->shards == tournament->shard - 1;
}

/* A file may lie elsewhere on each machine, so it is identified by a hash of its content. */
static char *describe_openings(const Tournament *tournament) {
    if (tournament_generates_openings(tournament))
        return string_format("--openings %s", tournament->opening_source);
    return string_format("a file of %d openings (%llx)", tournament->openings.count,
                         (unsigned long long)openings_hash(&tournament->openings));
}

/* Every setting that affects the games. These strings are hashed into stored ids: never reword. */
static Strings describe(const Tournament *t) {
    Strings settings = {0};
    char *sizes = sizes_text(t->sizes);
    LIST_PUSH(&settings, string_format("%d shards", t->shards));
    LIST_PUSH(&settings, string_format("--format %s", t->kind));
    LIST_PUSH(&settings, string_format("--seed %llu", (unsigned long long)t->seed));
    LIST_PUSH(&settings, string_format("--sizes %s", sizes));
    LIST_PUSH(&settings, describe_openings(t));
    LIST_PUSH(&settings, string_format("--pairs %d", t->pairs));
    LIST_PUSH(&settings, string_format("--timeout %d", t->timeout_ms));
    if (t->margin_ms)
        LIST_PUSH(&settings, string_format("--margin %d", t->margin_ms));
    if (t->benchmarks)
        LIST_PUSH(&settings, string_format("%d benchmarks", t->benchmarks));
    LIST_PUSH(&settings, string_format("%d bots", t->entrants.count));
    FOR_EACH (const Entrant, entrant, &t->entrants)
        LIST_PUSH(&settings, entrant_word(entrant));
    free(sizes);
    return settings;
}

char *shard_difference(const Tournament *a, const Tournament *b) {
    Strings one = describe(a), other = describe(b);
    char *difference = NULL;
    for (int i = 0; i < LESSER(one.count, other.count) && !difference; i++)
        if (!string_equals(one.items[i], other.items[i]))
            difference =
                string_format("one has %s, and the other %s", one.items[i], other.items[i]);
    strings_free(&one);
    strings_free(&other);
    return difference;
}

char *shard_uid(const Tournament *tournament) {
    Strings settings = describe(tournament);
    uint64_t hash = hash_string(0, tournament->name);
    FOR_EACH (char *, setting, &settings)
        hash = hash_string(hash, *setting);
    strings_free(&settings);
    return string_format("%016llx", (unsigned long long)hash);
}
