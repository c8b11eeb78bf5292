/*
 * The learner's book: a set-associative hash table of fixed size, from a position to the moves
 * tried there, best first. A key belongs to one bucket of BOOK_WAYS slots, and a full bucket evicts
 * its least recently changed entry.
 */
#pragma once

#include "referee/rules/position.h"

enum { BOOK_WAYS = 8, SCORE_LIMIT = 1 << 14 };

typedef struct {
    Square to;
    int16_t score; /* from -SCORE_LIMIT, for always lost, to SCORE_LIMIT */
} TriedMove;

typedef struct {
    uint64_t key;
    uint64_t stamp; /* higher for those that changed later; 0 for an empty slot */
    int count;
    TriedMove moves[DIRECTIONS];
} BookEntry;

/* Release with book_free(). */
typedef struct {
    BookEntry *slots;
    int capacity;
    uint64_t latest_stamp;
} Book;

/* Keys are stored in memory files, so this must never change. A key ignores the mover's seat. */
uint64_t book_key(const Position *position);
/* The capacity is rounded down to whole buckets. */
Book book_new(int capacity);
/* NULL if unknown. */
const BookEntry *book_find(const Book *book, uint64_t key);
/* A full bucket forgets the position with the lowest stamp, which may be this one. */
void book_put(Book *book, const BookEntry *entry);
void book_free(Book *book);

/* 0 for a move that was never tried. */
int entry_score(const BookEntry *entry, Square to);
/* Adds the move if it is new, and gives it its place in the order. */
void entry_set_score(BookEntry *entry, Square to, int score);
