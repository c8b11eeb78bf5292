#include "referee/formats/matching.h"

#include "base/memory.h"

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
    LIST(int) goals;   /* the unmatched vertices, other than the root */
    int looked_around; /* so many of the queue have no edge to a goal */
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

/* Tried as soon as a vertex is even: in a dense graph that saves shrinking nearly every blossom. */
static int find_goal(Search *search) {
    for (; search->looked_around < search->queued; search->looked_around++) {
        int from = search->queue[search->looked_around];
        FOR_EACH (const int, goal, &search->goals) {
            if (*edge(search->matching, from, *goal)) {
                search->nodes[*goal].parent = from;
                return *goal;
            }
        }
    }
    return UNMATCHED;
}

/* Follows the edges of one even vertex, until a goal is found. Blossoms cost more, so they wait. */
static int explore(Search *search, int from, bool may_shrink) {
    const Matching *matching = search->matching;
    Node *nodes = search->nodes;
    int end = UNMATCHED;
    for (int to = 0; to < matching->size && end == UNMATCHED; to++) {
        if (!*edge(matching, from, to) || matching->settled[to] ||
            nodes[from].base == nodes[to].base)
            continue;
        if (nodes[to].is_even && may_shrink) {
            shrink_blossom(search, from, to);
        } else if (!nodes[to].is_even && nodes[to].parent == UNMATCHED) {
            nodes[to].parent = from;
            make_even(search, matching->partner[to]);
        }
        end = find_goal(search);
    }
    return end;
}

/* The unmatched vertex at the far end of an alternating path from the root, or UNMATCHED. */
static int find_path(Search *search) {
    int end = find_goal(search);
    for (int head = 0; head < search->queued && end == UNMATCHED; head++) {
        end = explore(search, search->queue[head], false);
        if (end == UNMATCHED)
            end = explore(search, search->queue[head], true);
    }
    return end;
}

/* Release with search_free(). */
static Search search_from(Matching *matching, int root) {
    Search search = {matching, NEW_ARRAY(Node, matching->size), NEW_ARRAY(int, matching->size)};
    for (int vertex = 0; vertex < matching->size; vertex++) {
        search.nodes[vertex] = (Node){.parent = UNMATCHED, .base = vertex};
        if (matching->partner[vertex] == UNMATCHED && !matching->settled[vertex] && vertex != root)
            LIST_PUSH(&search.goals, vertex);
    }
    make_even(&search, root);
    return search;
}

static void search_free(Search *search) {
    free(search->nodes);
    free(search->queue);
    free(search->goals.items);
}

/* Finds `root` a partner, shifting other pairs as needed. Changes nothing if it cannot. */
static bool augment(Matching *matching, int root) {
    Search search = search_from(matching, root);
    int end = find_path(&search);
    for (int vertex = end; vertex != UNMATCHED;) {
        int parent = search.nodes[vertex].parent, next = matching->partner[parent];
        join(matching, vertex, parent);
        vertex = next;
    }
    search_free(&search);
    return end != UNMATCHED;
}

/*
 * Cuts each edge of `a` that is in no perfect matching, so that it costs no search of its own.
 * Without `a`, the rest can spare just the even vertices of a search from its partner.
 */
static void cut_hopeless_edges(Matching *matching, int a) {
    int partner = matching->partner[a];
    matching->settled[a] = true;
    matching->partner[partner] = UNMATCHED;
    Search search = search_from(matching, partner);
    find_path(&search);
    for (int b = 0; b < matching->size; b++)
        if (!search.nodes[b].is_even)
            *edge(matching, a, b) = *edge(matching, b, a) = false;
    search_free(&search);
    matching->settled[a] = false;
    matching->partner[partner] = a;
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
    cut_hopeless_edges(matching, a);
    return false;
}

void matching_free(Matching *matching) {
    free(matching->edges);
    free(matching->partner);
    free(matching->settled);
}
