/*
 * A matching grows by augmenting paths: paths between two unmatched vertices whose edges are
 * alternately outside and inside the matching. Flipping such a path adds one pair. To find one, a
 * breadth-first search grows an alternating tree from an unmatched root. A vertex is "even" if it
 * is an even number of edges from the root, and "odd" otherwise. Odd cycles, called blossoms, are
 * shrunk to their base vertex as they are found.
 */
#include "referee/formats/matching.h"

#include "base/memory.h"

#include <assert.h>

/* A vertex's place in the alternating tree of one search. */
typedef struct {
    int parent; /* the even vertex from which an odd one was reached */
    int base;   /* of the blossom it is in */
    bool is_even, is_marked;
} Vertex;

typedef struct {
    Matching *matching;
    Vertex *vertices;
    int *queue, queued;
    LIST(int) goals;   /* the unmatched vertices, other than the root */
    int goals_checked; /* how many queued vertices are known to have no edge to a goal */
} AlternatingTree;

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
    assert(a != b);
    *edge(matching, a, b) = *edge(matching, b, a) = true;
}

void matching_forbid(Matching *matching, int a, int b) {
    assert(matching->partner[a] != b);
    *edge(matching, a, b) = *edge(matching, b, a) = false;
}

static void join(Matching *matching, int a, int b) {
    matching->partner[a] = b;
    matching->partner[b] = a;
}

static void make_even(AlternatingTree *tree, int vertex) {
    if (!tree->vertices[vertex].is_even)
        tree->queue[tree->queued++] = vertex;
    tree->vertices[vertex].is_even = true;
}

static void clear_marks(AlternatingTree *tree) {
    for (int vertex = 0; vertex < tree->matching->size; vertex++)
        tree->vertices[vertex].is_marked = false;
}

/* The base of the next even vertex toward the root, or UNMATCHED from the root itself. */
static int step_up(const AlternatingTree *tree, int base) {
    int odd = tree->matching->partner[base];
    return odd == UNMATCHED ? UNMATCHED : tree->vertices[tree->vertices[odd].parent].base;
}

static int common_ancestor(AlternatingTree *tree, int a, int b) {
    clear_marks(tree);
    for (a = tree->vertices[a].base; a != UNMATCHED; a = step_up(tree, a))
        tree->vertices[a].is_marked = true;
    for (b = tree->vertices[b].base; !tree->vertices[b].is_marked;)
        b = step_up(tree, b);
    return b;
}

/* Marks one side of the cycle, and points it round the other way for paths that enter there. */
static void mark_side(AlternatingTree *tree, int vertex, int across, int base) {
    Vertex *vertices = tree->vertices;
    while (vertices[vertex].base != base) {
        int odd = tree->matching->partner[vertex];
        vertices[vertices[vertex].base].is_marked = vertices[vertices[odd].base].is_marked = true;
        vertices[vertex].parent = across;
        across = odd;
        vertex = vertices[odd].parent;
    }
}

/* An edge between two even vertices closes an odd cycle, a blossom. It becomes one vertex. */
static void shrink_blossom(AlternatingTree *tree, int a, int b) {
    int base = common_ancestor(tree, a, b);
    clear_marks(tree);
    mark_side(tree, a, b, base);
    mark_side(tree, b, a, base);
    for (int vertex = 0; vertex < tree->matching->size; vertex++) {
        if (tree->vertices[tree->vertices[vertex].base].is_marked) {
            tree->vertices[vertex].base = base;
            make_even(tree, vertex);
        }
    }
}

/* Looks for an edge from a new even vertex to a goal. In a dense graph this avoids most blossoms.
 */
static int find_goal(AlternatingTree *tree) {
    for (; tree->goals_checked < tree->queued; tree->goals_checked++) {
        int from = tree->queue[tree->goals_checked];
        FOR_EACH (const int, goal, &tree->goals) {
            if (*edge(tree->matching, from, *goal)) {
                tree->vertices[*goal].parent = from;
                return *goal;
            }
        }
    }
    return UNMATCHED;
}

/* Follows the edges of one even vertex, until a goal is found. Blossoms cost more, so they wait. */
static int explore(AlternatingTree *tree, int from, bool may_shrink) {
    const Matching *matching = tree->matching;
    Vertex *vertices = tree->vertices;
    int end = UNMATCHED;
    for (int to = 0; to < matching->size && end == UNMATCHED; to++) {
        if (!*edge(matching, from, to) || matching->settled[to] ||
            vertices[from].base == vertices[to].base)
            continue;
        if (vertices[to].is_even && may_shrink) {
            shrink_blossom(tree, from, to);
        } else if (!vertices[to].is_even && vertices[to].parent == UNMATCHED) {
            vertices[to].parent = from;
            make_even(tree, matching->partner[to]);
        }
        end = find_goal(tree);
    }
    return end;
}

/* The unmatched vertex at the far end of an alternating path from the root, or UNMATCHED. */
static int find_path(AlternatingTree *tree) {
    int end = find_goal(tree);
    for (int head = 0; head < tree->queued && end == UNMATCHED; head++) {
        end = explore(tree, tree->queue[head], false);
        if (end == UNMATCHED)
            end = explore(tree, tree->queue[head], true);
    }
    return end;
}

/* Release with tree_free(). */
static AlternatingTree tree_new(Matching *matching, int root) {
    AlternatingTree tree = {matching, NEW_ARRAY(Vertex, matching->size),
                            NEW_ARRAY(int, matching->size)};
    for (int vertex = 0; vertex < matching->size; vertex++) {
        tree.vertices[vertex] = (Vertex){.parent = UNMATCHED, .base = vertex};
        if (matching->partner[vertex] == UNMATCHED && !matching->settled[vertex] && vertex != root)
            LIST_PUSH(&tree.goals, vertex);
    }
    make_even(&tree, root);
    return tree;
}

static void tree_free(AlternatingTree *tree) {
    free(tree->vertices);
    free(tree->queue);
    free(tree->goals.items);
}

/* Matches `root` by flipping an augmenting path. Changes nothing if there is none. */
static bool augment(Matching *matching, int root) {
    AlternatingTree tree = tree_new(matching, root);
    int end = find_path(&tree);
    for (int vertex = end; vertex != UNMATCHED;) {
        int parent = tree.vertices[vertex].parent, next = matching->partner[parent];
        join(matching, vertex, parent);
        vertex = next;
    }
    tree_free(&tree);
    return end != UNMATCHED;
}

/*
 * Cuts each edge of `a` that is in no perfect matching, so that it costs no search of its own.
 * With `a` removed, a search from its partner marks as even exactly the vertices that some maximum
 * matching leaves unmatched. Only those can be paired with `a`.
 */
static void cut_hopeless_edges(Matching *matching, int a) {
    int partner = matching->partner[a];
    matching->settled[a] = true;
    matching->partner[partner] = UNMATCHED;
    AlternatingTree tree = tree_new(matching, partner);
    find_path(&tree);
    for (int b = 0; b < matching->size; b++)
        if (!tree.vertices[b].is_even)
            *edge(matching, a, b) = *edge(matching, b, a) = false;
    tree_free(&tree);
    matching->settled[a] = false;
    matching->partner[partner] = a;
}

int matching_maximise(Matching *matching) {
    int left = 0;
    for (int vertex = 0; vertex < matching->size; vertex++)
        if (matching->partner[vertex] == UNMATCHED && !augment(matching, vertex))
            left++;
    return left;
}

bool matching_settle(Matching *matching, int a, int b) {
    if (!*edge(matching, a, b) || matching->settled[b])
        return false;
    int left_by_a = matching->partner[a], left_by_b = matching->partner[b];
    assert(left_by_a != UNMATCHED && left_by_b != UNMATCHED);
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
