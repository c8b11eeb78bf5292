#include "bots/engine/transpositions.h"

#include "base/hash.h"
#include "base/memory.h"

#include <string.h>

enum { FEWEST_BITS = 10, MOST_BITS = 20 };

TranspositionTable transpositions_new(int bits) {
    uint64_t slots = UINT64_C(1) << bits;
    return (TranspositionTable){
        .slots = NEW_ARRAY(TableEntry, slots), .mask = slots - 1, .generation = 1};
}

/* Most nodes are leaves, which take no slot, and a small table stays in the cache. */
TranspositionTable transpositions_for(int64_t nodes) {
    int bits = FEWEST_BITS;
    while (bits < MOST_BITS && INT64_C(8) << bits < nodes)
        bits++;
    return transpositions_new(bits);
}

void transpositions_free(TranspositionTable *table) {
    free(table->slots);
}

void transpositions_clear(TranspositionTable *table) {
    if (table->generation == UINT8_MAX) {
        memset(table->slots, 0, (table->mask + 1) * sizeof *table->slots);
        table->generation = 0;
    }
    table->generation++;
}

/* Five independent hashes, which the processor can work on in parallel. */
uint64_t transpositions_key(const Position *position) {
    const uint64_t *words = position->open.words;
    uint64_t kings = (uint64_t)position_mover(position) << 8 | position_waiter(position);
    return hash_number(UINT64_C(0x243F6A8885A308D3), words[0]) ^
           hash_number(UINT64_C(0x13198A2E03707344), words[1]) ^
           hash_number(UINT64_C(0xA4093822299F31D0), words[2]) ^
           hash_number(UINT64_C(0x082EFA98EC4E6C89), words[3]) ^ hash_number(0, kings);
}

const TableEntry *transpositions_find(const TranspositionTable *table, uint64_t key) {
    const TableEntry *slot = &table->slots[key & table->mask];
    return slot->key == key && slot->generation == table->generation ? slot : NULL;
}

/* Always replaces: the newest entry is the likeliest to be needed again soon. */
void transpositions_store(TranspositionTable *table, TableEntry entry) {
    entry.generation = table->generation;
    table->slots[entry.key & table->mask] = entry;
}
