#include "tests/unit/support.h"

#include "referee/formats/matching.h"

enum { MOST_VERTICES = 14, GRAPHS = 3000 };

static bool has_edge(const Matching *matching, int a, int b) {
    return matching->edges[a * matching->size + b];
}

/* By trying everything. `left` has a bit for each vertex that may be used. */
static int most_pairs(const Matching *matching, unsigned left) {
    if (!left)
        return 0;
    int a = __builtin_ctz(left), best = 0, ceiling = __builtin_popcount(left) / 2;
    left &= left - 1;
    for (int b = a + 1; b < matching->size && best < ceiling; b++) {
        int pairs = left >> b & 1 && has_edge(matching, a, b)
                        ? 1 + most_pairs(matching, left & ~(1U << b))
                        : 0;
        best = GREATER(best, pairs);
    }
    int without = best < ceiling ? most_pairs(matching, left) : 0;
    return GREATER(best, without);
}

/* Sparse, since that is where paths are long and run through blossoms. */
static Matching any_graph(Rng *rng, int size) {
    Matching matching = matching_new(size);
    int degree = 1 + rng_below(rng, 4);
    for (int a = 0; a < size; a++)
        for (int b = 0; b < a; b++)
            if (rng_below(rng, size) < degree)
                matching_allow(&matching, a, b);
    return matching;
}

static int count_valid_pairs(const Matching *matching) {
    int matched = 0;
    for (int a = 0; a < matching->size; a++) {
        int b = matching->partner[a];
        if (b != UNMATCHED) {
            assert_true(has_edge(matching, a, b));
            assert_int_equal(matching->partner[b], a);
            matched++;
        }
    }
    return matched / 2;
}

TEST(as_many_are_paired_as_brute_force_can_pair) {
    Rng rng = rng_seeded(1);
    for (int graph = 0; graph < GRAPHS; graph++) {
        Matching matching = any_graph(&rng, 1 + graph % MOST_VERTICES);
        matching_maximise(&matching);
        assert_that(count_valid_pairs(&matching) ==
                        most_pairs(&matching, (1U << matching.size) - 1),
                    "graph %d", graph);
        matching_free(&matching);
    }
}

/* Returns how many edges were refused. */
static int settle_at_random(Matching *matching, Rng *rng) {
    bool edges[MOST_VERTICES * MOST_VERTICES] = {0};
    memcpy(edges, matching->edges, (size_t)matching->size * (size_t)matching->size);
    const Matching original = {matching->size, edges};
    int refused = 0, final[MOST_VERTICES] = {0};
    for (unsigned left = (1U << matching->size) - 1; left;) {
        int a = rng_below(rng, matching->size), b = rng_below(rng, matching->size);
        if (!(left >> a & 1))
            continue;
        unsigned rest = left & ~(1U << a | 1U << b);
        bool is_open = left >> b & 1 && has_edge(&original, a, b);
        bool possible = is_open && 2 * most_pairs(&original, rest) == __builtin_popcount(rest);
        assert_int_equal(matching_settle(matching, a, b), possible);
        assert_int_equal(count_valid_pairs(matching), matching->size / 2);
        refused += is_open && !possible;
        if (possible) {
            left = rest;
            final[a] = b;
            final[b] = a;
        }
    }
    assert_memory_equal(matching->partner, final, (size_t)matching->size * sizeof(int));
    return refused;
}

TEST(a_pair_is_settled_exactly_when_the_rest_can_still_be_paired) {
    Rng rng = rng_seeded(2);
    int refused = 0;
    for (int graph = 0; graph < GRAPHS; graph++) {
        Matching matching = any_graph(&rng, 2 + 2 * (graph % (MOST_VERTICES / 2)));
        matching_maximise(&matching);
        if (2 * count_valid_pairs(&matching) == matching.size)
            refused += settle_at_random(&matching, &rng);
        matching_free(&matching);
    }
    assert_true(refused > 500);
}

TEST_GROUP(matching, CASE(as_many_are_paired_as_brute_force_can_pair),
           CASE(a_pair_is_settled_exactly_when_the_rest_can_still_be_paired))
