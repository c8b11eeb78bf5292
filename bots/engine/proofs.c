/*
 * A bucket is four slots in one cache line. There are no locks: a slot's first word is stored XORed
 * with its second, as Hyatt and Mann proposed, so a slot that two threads wrote at once matches no
 * key.
 */
#include "bots/engine/proofs.h"

#include "base/hash.h"
#include "base/memory.h"

#include <stdatomic.h>
#include <string.h>
#include <sys/mman.h>

enum { SLOTS_IN_BUCKET = 4, FIRST_BUCKETS = 4096, KEY_WORDS = 2, BOARD_WORDS = 4 };

/* The second word has the low bound, the high bound and the cost in a byte each, and then hash. */
enum { HIGH_AT = 8, COST_AT = 16, HASH_AT = 24 };

typedef struct {
    _Atomic uint64_t check, data;
} Slot;

typedef struct {
    Slot slots[SLOTS_IN_BUCKET];
} Bucket;

struct ProofTable {
    Bucket *buckets;
    uint64_t bucket_count, most_buckets;
    uint64_t salts[KEY_WORDS][BOARD_WORDS];
};

ProofTable *proof_table_new(size_t most_bytes, uint64_t seed) {
    ProofTable *table = NEW(ProofTable);
    table->most_buckets = GREATER(1, LESSER(most_bytes / sizeof(Bucket), UINT32_MAX));
    table->bucket_count = LESSER(table->most_buckets, FIRST_BUCKETS);
    size_t bytes = table->most_buckets * sizeof(Bucket);
    void *pages = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    table->buckets = memory_check(pages == MAP_FAILED ? NULL : pages);
#ifdef MADV_HUGEPAGE
    madvise(pages, bytes, MADV_HUGEPAGE);
#endif
    for (unsigned i = 0; i < KEY_WORDS * BOARD_WORDS; i++)
        table->salts[i / BOARD_WORDS][i % BOARD_WORDS] = hash_number(hash_number(0, seed), i);
    return table;
}

void proof_table_free(ProofTable *table) {
    munmap(table->buckets, table->most_buckets * sizeof(Bucket));
    free(table);
}

ProofKey proof_key(const ProofTable *table, const Bitboard *area, Square mover, Square waiter) {
    Bitboard board = *area;
    board.words[3] |= (uint64_t)mover << 48 | (uint64_t)waiter << 56; /* no board uses that row */
    ProofKey key = {{0}};
#pragma GCC unroll 4
    for (int i = 0; i < BOARD_WORDS; i++) {
        key.words[0] += hash_number(table->salts[0][i], board.words[i]);
        key.words[1] += hash_number(table->salts[1][i], board.words[i]);
    }
    return key;
}

static Slot *slots_for(const ProofTable *table, ProofKey key) {
    return table->buckets[(key.words[0] >> 32) * table->bucket_count >> 32].slots;
}

static uint64_t peek(const _Atomic uint64_t *word) {
    return atomic_load_explicit(word, memory_order_relaxed);
}

static Bounds bounds_in(uint64_t data) {
    return (Bounds){(uint8_t)data, (uint8_t)(data >> HIGH_AT)};
}

static bool holds(const Slot *slot, uint64_t data, ProofKey key) {
    return (peek(&slot->check) ^ data) == key.words[0] && (data ^ key.words[1]) >> HASH_AT == 0;
}

void proof_table_prefetch(const ProofTable *table, ProofKey key) {
    __builtin_prefetch(slots_for(table, key));
}

/* The second word of the key's slot, or 0. */
static uint64_t data_for(const ProofTable *table, ProofKey key) {
    const Slot *slots = slots_for(table, key);
    for (int i = 0; i < SLOTS_IN_BUCKET; i++) {
        uint64_t data = peek(&slots[i].data);
        if (holds(&slots[i], data, key))
            return data;
    }
    return 0;
}

bool proof_table_find(const ProofTable *table, ProofKey key, Bounds *bounds) {
    uint64_t data = data_for(table, key);
    if (data)
        *bounds = bounds_in(data);
    return data != 0;
}

int64_t proof_table_cost(const ProofTable *table, ProofKey key) {
    return (int64_t)((UINT64_C(1) << (uint8_t)(data_for(table, key) >> COST_AT)) / 2);
}

/* The cost is the number of bits in the proof's count of nodes. An empty slot has 0. */
static void put(ProofTable *table, ProofKey key, Bounds bounds, uint8_t cost) {
    Slot *slots = slots_for(table, key), *chosen = slots;
    uint8_t cheapest = UINT8_MAX;
    for (Slot *slot = slots; slot < slots + SLOTS_IN_BUCKET; slot++) {
        uint64_t data = peek(&slot->data);
        uint8_t its_cost = (uint8_t)(data >> COST_AT);
        if (holds(slot, data, key)) {
            chosen = slot;
            cost = GREATER(cost, its_cost);
            break;
        }
        if (its_cost < cheapest) {
            chosen = slot;
            cheapest = its_cost;
        }
    }
    uint64_t data = key.words[1] >> HASH_AT << HASH_AT | (uint64_t)cost << COST_AT |
                    (uint64_t)bounds.high << HIGH_AT | bounds.low;
    atomic_store_explicit(&chosen->check, key.words[0] ^ data, memory_order_relaxed);
    atomic_store_explicit(&chosen->data, data, memory_order_relaxed);
}

void proof_table_store(ProofTable *table, ProofKey key, Bounds bounds, int64_t nodes) {
    put(table, key, bounds, (uint8_t)(64 - __builtin_clzll((uint64_t)nodes | 1)));
}

/* In place. Entries only ever move up, so the buckets are emptied from the top down. */
static void spread(ProofTable *table, uint64_t bucket_count) {
    uint64_t left = table->bucket_count;
    table->bucket_count = bucket_count;
    while (left > 0) {
        Bucket *bucket = &table->buckets[--left];
        uint64_t words[SLOTS_IN_BUCKET][2];
        memcpy(words, (void *)bucket, sizeof words);
        memset((void *)bucket, 0, sizeof words);
        for (int i = 0; i < SLOTS_IN_BUCKET; i++) {
            uint64_t check = words[i][0], data = words[i][1];
            if (data)
                put(table, (ProofKey){{check ^ data, data}}, bounds_in(data),
                    (uint8_t)(data >> COST_AT));
        }
    }
}

bool proof_table_grow(ProofTable *table, int64_t entries) {
    uint64_t wanted = (uint64_t)entries / SLOTS_IN_BUCKET;
    if (wanted > table->bucket_count && table->bucket_count < table->most_buckets)
        spread(table, LESSER(GREATER(wanted, 2 * table->bucket_count), table->most_buckets));
    return wanted <= table->bucket_count;
}
