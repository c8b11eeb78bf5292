#include "bots/tune/deck.h"

#include "referee/rules/rng.h"

static void shuffle(Openings *pile, Rng *rng) {
    for (int left = pile->count; left > 1; left--) {
        Opening *drawn = &pile->items[rng_below(rng, left)], last = pile->items[left - 1];
        pile->items[left - 1] = *drawn;
        *drawn = last;
    }
}

Deck deck_shuffled(const Openings *openings, uint64_t seed) {
    Deck deck = {.pile_count = 0};
    Rng rng = rng_seeded(hash_string(seed, "deck"));
    for (int size = MIN_SIZE; size <= MAX_SIZE; size++) {
        Openings pile = {0};
        FOR_EACH (const Opening, opening, openings)
            if (opening->size == size)
                LIST_PUSH(&pile, *opening);
        shuffle(&pile, &rng);
        if (pile.items)
            deck.piles[deck.pile_count++] = pile;
    }
    return deck;
}

Opening deck_deal(const Deck *deck, long long number) {
    const Openings *pile = &deck->piles[number % deck->pile_count];
    return pile->items[number / deck->pile_count % pile->count];
}

long long deck_fresh_count(const Deck *deck) {
    int smallest = 0;
    for (int i = 1; i < deck->pile_count; i++)
        if (deck->piles[i].count < deck->piles[smallest].count)
            smallest = i;
    return (long long)deck->piles[smallest].count * deck->pile_count + smallest;
}

uint64_t deck_fingerprint(const Deck *deck) {
    uint64_t hash = 0;
    for (int i = 0; i < deck->pile_count; i++)
        FOR_EACH (const Opening, opening, &deck->piles[i])
            hash = hash_number(hash, (uint64_t)opening_code(*opening));
    return hash;
}

void deck_free(Deck *deck) {
    for (int i = 0; i < deck->pile_count; i++)
        free(deck->piles[i].items);
    *deck = (Deck){.pile_count = 0};
}
