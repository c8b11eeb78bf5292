/*
 * Buckets hold small slots, each with a few bits of the hash and the index of its key. The keys lie
 * in a separate array, in order of arrival. So a miss seldom reads a key, and a short search
 * touches little memory.
 */
#include "bots/engine/proofs.h"

#include "base/hash.h"
#include "base/memory.h"

#include <string.h>

enum { SLOTS_IN_BUCKET = 8 };

typedef struct {
    uint32_t key_index;
    uint8_t tag;  /* some bits of the hash */
    uint8_t cost; /* the bits in the proof's node count; 0 if the slot is empty */
    Bounds bounds;
} Slot;

struct ProofTable {
    Slot *slots;
    ProofKey *keys;
    uint32_t bucket_count, key_count;
};

ProofTable *proof_table_new(size_t bytes) {
    size_t buckets = bytes / (SLOTS_IN_BUCKET * (sizeof(Slot) + sizeof(ProofKey)));
    buckets = GREATER(1, LESSER(buckets, UINT32_MAX / SLOTS_IN_BUCKET));
    ProofTable *table = NEW(ProofTable);
    table->bucket_count = (uint32_t)buckets;
    table->slots = NEW_ARRAY(Slot, buckets * SLOTS_IN_BUCKET);
    table->keys = NEW_ARRAY(ProofKey, buckets * SLOTS_IN_BUCKET);
    return table;
}

void proof_table_free(ProofTable *table) {
    free(table->slots);
    free(table->keys);
    free(table);
}

static uint64_t hash_of(const ProofKey *key) {
    return hash_number(hash_number(key->words[0], key->words[2]),
                       hash_number(key->words[1], key->words[3]));
}

static Slot *bucket_of(const ProofTable *table, uint64_t hash) {
    return &table->slots[((hash >> 32) * table->bucket_count >> 32) * SLOTS_IN_BUCKET];
}

static Slot *slot_holding(const ProofTable *table, const ProofKey *key, uint64_t hash) {
    Slot *bucket = bucket_of(table, hash);
    for (Slot *slot = bucket; slot < bucket + SLOTS_IN_BUCKET && slot->cost; slot++)
        if (slot->tag == (uint8_t)hash &&
            memcmp(&table->keys[slot->key_index], key, sizeof *key) == 0)
            return slot;
    return NULL;
}

static Slot *claim_slot(ProofTable *table, const ProofKey *key, uint64_t hash) {
    Slot *bucket = bucket_of(table, hash), *cheapest = bucket;
    for (Slot *slot = bucket + 1; slot < bucket + SLOTS_IN_BUCKET; slot++)
        if (slot->cost < cheapest->cost)
            cheapest = slot;
    uint32_t key_index = cheapest->cost ? cheapest->key_index : table->key_count++;
    table->keys[key_index] = *key;
    *cheapest = (Slot){.key_index = key_index, .tag = (uint8_t)hash};
    return cheapest;
}

void proof_table_prefetch(const ProofTable *table, const ProofKey *key) {
    __builtin_prefetch(bucket_of(table, hash_of(key)));
}

bool proof_table_find(const ProofTable *table, const ProofKey *key, Bounds *bounds) {
    const Slot *slot = slot_holding(table, key, hash_of(key));
    if (slot)
        *bounds = slot->bounds;
    return slot != NULL;
}

void proof_table_store(ProofTable *table, const ProofKey *key, Bounds bounds, int64_t nodes) {
    uint64_t hash = hash_of(key);
    Slot *slot = slot_holding(table, key, hash);
    if (!slot)
        slot = claim_slot(table, key, hash);
    uint8_t cost = (uint8_t)(64 - __builtin_clzll((uint64_t)nodes | 1));
    slot->cost = GREATER(slot->cost, cost);
    slot->bounds = bounds;
}
