#include "base/memory.h"

#include <stdio.h>

void *memory_check(void *allocated) {
    if (!allocated) {
        fputs("kings: out of memory\n", stderr);
        abort();
    }
    return allocated;
}

void *memory_new(size_t count, size_t size) {
    return memory_check(calloc(GREATER(count, 1), size));
}

void *memory_grow(void *items, int count, int *capacity, size_t size) {
    if (count < *capacity)
        return items;
    *capacity = GREATER(8, *capacity + *capacity / 2);
    return memory_check(realloc(items, (size_t)*capacity * size));
}

void memory_sort(void *items, int count, size_t size, int (*compare)(const void *, const void *)) {
    if (count > 1)
        qsort(items, (size_t)count, size, compare);
}
