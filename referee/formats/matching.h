/* Pairing off the vertices of a graph, by Edmonds' blossom algorithm. */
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
/* Pairs off as many as can be. */
void matching_maximise(Matching *matching);
/* In a matching that is perfect, makes this pair final, unless that would leave someone out. */
bool matching_settle(Matching *matching, int a, int b);
void matching_free(Matching *matching);
