#include "bots/flood/rays.h"

int rays_cast(const Bitboard *open, Square from) {
    int seen = 0;
    for (int direction = 0; direction < DIRECTIONS; direction++)
        for (Square at = square_step(from, direction); bitboard_has(open, at);
             at = square_step(at, direction))
            seen++;
    return seen;
}
