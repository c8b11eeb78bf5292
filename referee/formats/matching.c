#include "referee/formats/matching.h"

#include "referee/base/memory.h"

/* A vertex's place in the alternating tree of one search. */
typedef struct {
    int parent; /* the even vertex from which an odd one was reached */
    int base;   /* of the blossom it is in */
    bool is_even, is_marked;
} Node;

typedef struct {
    Matching *matching;
    Node *nodes;
    int *queue, queued;
} Search;

Matching matching_new(int size) {
    Matching matching = {size, NEW_ARRAY(bool, (size_t)size *(size_t)size), NEW_ARRAY(int, size),
                         NEW_ARRAY(bool, size)};
    for (int vertex = 0; vertex < size; vertex++)
        matching.partner[vertex] = UNMATCHED;
    return matching;
}

static bool *edge(const Matching *matching, int a, int b) {
    return &matching->edges[(size_t)a * (size_t)matching->size + (size_t)b];
}

void matching_allow(Matching *matching, int a, int b) {
    *edge(matching, a, b) = *edge(matching, b, a) = true;
}

static void join(Matching *matching, int a, int b) {
    matching->partner[a] = b;
    matching->partner[b] = a;
}

static void make_even(Search *search, int vertex) {
    if (!search->nodes[vertex].is_even)
        search->queue[search->queued++] = vertex;
    search->nodes[vertex].is_even = true;
}

static void clear_marks(Search *search) {
    for (int vertex = 0; vertex < search->matching->size; vertex++)
        search->nodes[vertex].is_marked = false;
}

/* The base of the next even vertex toward the root, or UNMATCHED from the root itself. */
static int step_up(const Search *search, int base) {
    int odd = search->matching->partner[base];
    return odd == UNMATCHED ? UNMATCHED : search->nodes[search->nodes[odd].parent].base;
}

static int common_ancestor(Search *search, int a, int b) {
    clear_marks(search);
    for (a = search->nodes[a].base; a != UNMATCHED; a = step_up(search, a))
        search->nodes[a].is_marked = true;
    for (b = search->nodes[b].base; !search->nodes[b].is_marked;)
        b = step_up(search, b);
    return b;
}

/* Marks one side of the cycle, and points it round the other way for paths that enter there. */
static void mark_side(Search *search, int vertex, int across, int base) {
    Node *nodes = search->nodes;
    while (nodes[vertex].base != base) {
        int odd = search->matching->partner[vertex];
        nodes[nodes[vertex].base].is_marked = nodes[nodes[odd].base].is_marked = true;
        nodes[vertex].parent = across;
        across = odd;
        vertex = nodes[odd].parent;
    }
}

/* An edge between two even vertices closes an odd cycle, which from then on acts as one of them. */
static void shrink_blossom(Search *search, int a, int b) {
    int base = common_ancestor(search, a, b);
    clear_marks(search);
    mark_side(search, a, b, base);
    mark_side(search, b, a, base);
    for (int vertex = 0; vertex < search->matching->size; vertex++) {
        if (search->nodes[search->nodes[vertex].base].is_marked) {
            search->nodes[vertex].base = base;
            make_even(search, vertex);
        }
    }
}

/* The unmatched vertex at the far end of an alternating path from the root, or UNMATCHED. */
static int find_path(Search *search) {
    const Matching *matching = search->matching;
    Node *nodes = search->nodes;
    for (int head = 0; head < search->queued; head++) {
        int from = search->queue[head];
        for (int to = 0; to < matching->size; to++) {
            if (!*edge(matching, from, to) || matching->settled[to] ||
                nodes[from].base == nodes[to].base)
                continue;
            if (nodes[to].is_even) {
                shrink_blossom(search, from, to);
            } else if (nodes[to].parent == UNMATCHED) {
                nodes[to].parent = from;
                if (matching->partner[to] == UNMATCHED)
                    return to;
                make_even(search, matching->partner[to]);
            }
        }
    }
    return UNMATCHED;
}

/* Finds `root` a partner, shifting other pairs as needed. Changes nothing if it cannot. */
static bool augment(Matching *matching, int root) {
    Search search = {matching, NEW_ARRAY(Node, matching->size), NEW_ARRAY(int, matching->size), 0};
    for (int vertex = 0; vertex < matching->size; vertex++)
        search.nodes[vertex] = (Node){.parent = UNMATCHED, .base = vertex};
    make_even(&search, root);
    int end = find_path(&search);
    for (int vertex = end; vertex != UNMATCHED;) {
        int parent = search.nodes[vertex].parent, next = matching->partner[parent];
        join(matching, vertex, parent);
        vertex = next;
    }
    free(search.nodes);
    free(search.queue);
    return end != UNMATCHED;
}

void matching_maximise(Matching *matching) {
    for (int vertex = 0; vertex < matching->size; vertex++)
        if (matching->partner[vertex] == UNMATCHED)
            augment(matching, vertex);
}

bool matching_settle(Matching *matching, int a, int b) {
    if (!*edge(matching, a, b) || matching->settled[b])
        return false;
    int left_by_a = matching->partner[a], left_by_b = matching->partner[b];
    matching->settled[a] = matching->settled[b] = true;
    if (left_by_a == b)
        return true;
    matching->partner[left_by_a] = matching->partner[left_by_b] = UNMATCHED;
    if (augment(matching, left_by_a)) {
        join(matching, a, b);
        return true;
    }
    matching->settled[a] = matching->settled[b] = false;
    join(matching, a, left_by_a);
    join(matching, b, left_by_b);
    return false;
}

void matching_free(Matching *matching) {
    free(matching->edges);
    free(matching->partner);
    free(matching->settled);
}
