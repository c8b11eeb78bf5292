/*
 * The board analysis that the strategies and the solver share: flood fills, safe moves, and
 * articulation points.
 *
 * A flood fill grows a whole bitboard by one king step at a time. The fills are written once
 * (fills.h) and compiled twice, as plain C and as AVX2. Each build is a Kit, and both give the same
 * answers.
 */
#pragma once

#include "referee/rules/position.h"

enum { UNREACHABLE = 255 };

/* The open squares by which of two kings can get there in fewer steps. */
typedef struct {
    Bitboard nearer[2], tied;
    int nearer_count[2], tied_count;
    bool kings_can_meet; /* false once they are sealed off from each other */
} Territory;

/*
 * A king, and a wave that stands for everything that the other king might do: all the squares on
 * which it may have stood by now. It is the king's turn.
 */
typedef struct {
    Bitboard wave;
    Bitboard steps; /* the king's, that are out of the wave's reach */
    Bitboard ours,
        theirs; /* the squares that the king gets to first; and the rest, with the wave */
    int wave_count, our_count, their_count;
    bool is_sealed;
} Chase;

/* Paths go through `open` squares only. Where a king stands need not be open. */
typedef struct {
    const char *name;
    /* Returns how many open squares can be reached, and which. */
    int (*reach)(const Bitboard *open, Square from, Bitboard *reached);
    /* In king steps, by Square; 0 at `from`. */
    void (*distances)(const Bitboard *open, Square from, uint8_t steps[256]);
    void (*territory)(const Bitboard *open, Square a, Square b, Territory *territory);
    /* Lets a wave spread one step, though never next to the king. */
    void (*chase)(const Bitboard *open, Square king, const Bitboard *wave, Chase *chase);
} Kit;

extern const Kit KIT_PORTABLE;
/* NULL unless this processor has AVX2. */
const Kit *kit_avx2(void);
/* The quickest that this processor can run. */
const Kit *kit_best(void);

/* The legal moves that are not next to the other king, and do not capture it. */
Moves kit_safe_moves(const Position *position);
/* Are there none? The other king can guard three exits at most, so a count usually tells. */
static inline bool kit_is_cornered(const Position *position) {
    return position_exits(position, position_mover(position)) <= 3 &&
           kit_safe_moves(position).count == 0;
}

/* The safe moves, or every legal move if there are none. */
Moves kit_safest_moves(const Position *position);
/* Can the kings no longer reach each other? */
bool kit_is_sealed(const Kit *kit, const Position *position);

/* Articulation points, or cuts: the squares that a king cannot pass without splitting its area. */
typedef struct {
    Bitboard points; /* open squares that cut some others off from the king */
    int point_count;
    int reachable;
    /* The most squares along one chain of chambers. No path has more: a cut is passed once. */
    int fillable;
} Cuts;

/* Looks only at the open squares that a king on `from` can reach. */
Cuts cuts_find(const Bitboard *open, Square from);
