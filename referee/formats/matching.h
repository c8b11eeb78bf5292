/* Maximum matching in a general graph, by Edmonds' blossom algorithm. */
#pragma once

#include <stdbool.h>

enum { UNMATCHED = -1 };

/* Release with matching_free(). */
typedef struct {
    int size;
    bool *edges;   /* size x size, symmetric; settling may cut those that are of no use */
    int *partner;  /* or UNMATCHED */
    bool *settled; /* its pair is final, and no longer part of the graph */
} Matching;

Matching matching_new(int size);
void matching_allow(Matching *matching, int a, int b);
/* The two must not be partners. */
void matching_forbid(Matching *matching, int a, int b);
/* Matches as many vertices as possible, and returns how many are left. */
int matching_maximise(Matching *matching);
/* Makes this pair final, if the other vertices can still all be matched. Needs a perfect matching.
 */
bool matching_settle(Matching *matching, int a, int b);
void matching_free(Matching *matching);
