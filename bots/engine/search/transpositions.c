#include "bots/engine/search/transpositions.h"

#include "base/hash.h"
#include "base/memory.h"

#include <string.h>

Transpositions transpositions_new(int bits) {
    uint64_t slots = UINT64_C(1) << bits;
    return (Transpositions){.slots = NEW_ARRAY(Finding, slots), .mask = slots - 1, .era = 1};
}

void transpositions_free(Transpositions *table) {
    free(table->slots);
}

void transpositions_clear(Transpositions *table) {
    if (table->era == UINT8_MAX) {
        memset(table->slots, 0, (table->mask + 1) * sizeof *table->slots);
        table->era = 0;
    }
    table->era++;
}

/* Five hashes side by side, since a chain would make each wait for the last. */
uint64_t transpositions_key(const Position *position) {
    const uint64_t *words = position->open.words;
    uint64_t kings = (uint64_t)position_mover(position) << 8 | position_waiter(position);
    return hash_number(UINT64_C(0x243F6A8885A308D3), words[0]) ^
           hash_number(UINT64_C(0x13198A2E03707344), words[1]) ^
           hash_number(UINT64_C(0xA4093822299F31D0), words[2]) ^
           hash_number(UINT64_C(0x082EFA98EC4E6C89), words[3]) ^ hash_number(0, kings);
}

const Finding *transpositions_find(const Transpositions *table, uint64_t key) {
    const Finding *slot = &table->slots[key & table->mask];
    return slot->key == key && slot->era == table->era ? slot : NULL;
}

/* The newest always wins its slot, being the likeliest to be met again soon. */
void transpositions_store(Transpositions *table, Finding finding) {
    finding.era = table->era;
    table->slots[finding.key & table->mask] = finding;
}
