/* A tuning run's openings, dealt so that every size keeps its share however long it lasts. */
#pragma once

#include "referee/rules/openings.h"

typedef struct {
    Openings piles[MAX_SIZE - MIN_SIZE + 1]; /* one for each size there is, shuffled */
    int pile_count;
} Deck;

/* There must be at least one opening. */
Deck deck_shuffled(const Openings *openings, uint64_t seed);
/* The sizes take turns, and each goes round again only when its own pile is used up. */
Opening deck_deal(const Deck *deck, long long number);
/* How many can be dealt before any comes again. */
long long deck_fresh_count(const Deck *deck);
uint64_t deck_fingerprint(const Deck *deck);
void deck_free(Deck *deck);
