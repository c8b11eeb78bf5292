/* Flood fills over a whole board at once. Each kit gives the same answers; one may be quicker. */
#pragma once

#include "referee/rules/position.h"

enum { UNREACHABLE = 255 };

/* The open squares by which of two kings can get there in fewer steps. */
typedef struct {
    Bitboard nearer[2], tied;
    int nearer_count[2], tied_count;
    bool kings_can_meet; /* false once they are sealed off from each other */
} Territory;

/* Paths go through `open` squares only. Where a king stands need not be open. */
typedef struct {
    const char *name;
    /* Returns how many open squares can be reached, and which. */
    int (*reach)(const Bitboard *open, Square from, Bitboard *reached);
    /* In king steps, by Square; 0 at `from`. */
    void (*distances)(const Bitboard *open, Square from, uint8_t steps[256]);
    void (*territory)(const Bitboard *open, Square a, Square b, Territory *territory);
} Kit;

extern const Kit KIT_PORTABLE;
/* NULL unless this processor has AVX2. */
const Kit *kit_avx2(void);
/* The quickest that this processor can run. */
const Kit *kit_best(void);

/* The legal moves that are not next to the other king, and do not capture it. */
Moves kit_safe_moves(const Position *position);
/* Those, or every legal move if there are none. */
Moves kit_safest_moves(const Position *position);
/* Can the kings no longer reach each other? */
bool kit_is_sealed(const Kit *kit, const Position *position);
