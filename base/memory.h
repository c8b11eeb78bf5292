/* Allocation. Running out of memory aborts here, so no caller checks for NULL. */
#pragma once

#include <stddef.h>
#include <stdlib.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define LESSER(a, b) ((a) < (b) ? (a) : (b))
#define GREATER(a, b) ((a) > (b) ? (a) : (b))
/* -1, 0 or 1, as qsort wants it. */
#define COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

/* Zeroed. Release with free(). */
#define NEW(Type) ((Type *)memory_new(1, sizeof(Type)))
#define NEW_ARRAY(Type, count) ((Type *)memory_new((size_t)(count), sizeof(Type)))

/* A growable array, empty when zeroed. Release with free(list.items). */
#define LIST(Type)                                                                                 \
    struct {                                                                                       \
        Type *items;                                                                               \
        int count, capacity;                                                                       \
    }
#define LIST_PUSH(list, ...)                                                                       \
    ((list)->items =                                                                               \
         memory_grow((list)->items, (list)->count, &(list)->capacity, sizeof *(list)->items),      \
     (list)->items[(list)->count++] = (__VA_ARGS__))
#define FOR_EACH(Type, item, list)                                                                 \
    for (Type *item = (list)->items; item && item < (list)->items + (list)->count; item++)

/* Passes on what a library allocated, or aborts if it could not. */
void *memory_check(void *allocated) __attribute__((returns_nonnull));
void *memory_new(size_t count, size_t size) __attribute__((returns_nonnull));
/* Makes room for one item after the first `count`. */
void *memory_grow(void *items, int count, int *capacity, size_t size)
    __attribute__((returns_nonnull));
/* qsort, which may not be given the NULL of an empty list. */
void memory_sort(void *items, int count, size_t size, int (*compare)(const void *, const void *));
