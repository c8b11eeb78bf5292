#include "bots/learner/book.h"

#include "base/hash.h"
#include "base/memory.h"

#include <assert.h>

uint64_t book_key(const Position *position) {
    uint64_t key = hash_number(position_mover(position), position_waiter(position));
    for (size_t i = 0; i < COUNT_OF(position->open.words); i++)
        key = hash_number(key, position->open.words[i]);
    return key;
}

Book book_new(int capacity) {
    assert(capacity >= BOOK_WAYS);
    capacity -= capacity % BOOK_WAYS;
    return (Book){.slots = NEW_ARRAY(BookEntry, capacity), .capacity = capacity};
}

/* Where the key is, or else the stalest slot of its bucket. */
static BookEntry *slot_for(const Book *book, uint64_t key) {
    BookEntry *bucket = book->slots + key % (uint64_t)(book->capacity / BOOK_WAYS) * BOOK_WAYS;
    BookEntry *stalest = bucket;
    for (BookEntry *slot = bucket; slot < bucket + BOOK_WAYS; slot++) {
        if (slot->stamp && slot->key == key)
            return slot;
        if (slot->stamp < stalest->stamp)
            stalest = slot;
    }
    return stalest;
}

const BookEntry *book_find(const Book *book, uint64_t key) {
    const BookEntry *slot = slot_for(book, key);
    return slot->stamp && slot->key == key ? slot : NULL;
}

void book_put(Book *book, const BookEntry *entry) {
    BookEntry *slot = slot_for(book, entry->key);
    if (slot->stamp < entry->stamp)
        *slot = *entry;
    book->latest_stamp = GREATER(book->latest_stamp, entry->stamp);
}

void book_free(Book *book) {
    free(book->slots);
    *book = (Book){0};
}

/* The move's index in the entry, or the entry's count if it is not there. */
static int place_of(const BookEntry *entry, Square to) {
    int place = 0;
    while (place < entry->count && entry->moves[place].to != to)
        place++;
    return place;
}

int entry_score(const BookEntry *entry, Square to) {
    int place = place_of(entry, to);
    return place < entry->count ? entry->moves[place].score : 0;
}

void entry_set_score(BookEntry *entry, Square to, int score) {
    /* Only two positions with one key could make a ninth move. It replaces the worst. */
    int place = LESSER(place_of(entry, to), DIRECTIONS - 1);
    entry->count = GREATER(entry->count, place + 1);
    for (; place > 0 && entry->moves[place - 1].score < score; place--)
        entry->moves[place] = entry->moves[place - 1];
    for (; place + 1 < entry->count && entry->moves[place + 1].score > score; place++)
        entry->moves[place] = entry->moves[place + 1];
    entry->moves[place] = (TriedMove){to, (int16_t)score};
}
