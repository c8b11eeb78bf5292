/* The sentences and lists that every form of a gate's report shares. */
#pragma once

#include "referee/compare/gate.h"

enum { LOST_OPENINGS_SHOWN = 20 };

typedef LIST(int) PairNumbers;

/* "mybot@3f2c1ab". Caller frees. */
char *version_label(const Tournament *tournament, int number);
/* Adds the verdict, its grounds and both sides' faults. The two labels are added as they are. */
void gate_add_sentence(const Gate *gate, const char *new, const char *old, Text *text);
/* Adds a line for each side's faults and one for any pairs left out, each after `bullet`. */
void gate_add_faults(const Gate *gate, char *const labels[2], const char *bullet, Text *text);
/* The pairs that NEW lost from both seats. The caller frees the items. */
PairNumbers gate_lost_pairs(const Gate *gate);
/* Adds the `kings play` line for the game of that pair in which NEW had `seat`. */
void gate_add_play_line(const Gate *gate, int pair, Seat seat, Text *text);
/* Adds the first LOST_OPENINGS_SHOWN of the lost pairs as shell lines, each after `indent`. */
void gate_add_lost_openings(const Gate *gate, const char *indent, Text *text);
/* NEW's share of the games, from 0 to 100. */
double pair_counts_percent(PairCounts counts);
