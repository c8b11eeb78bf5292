/* In a position that is its own mirror image, a move and its image have the same value. */
#pragma once

#include "referee/rules/position.h"

/* The image of a square; the square itself if the position has no mirror through both kings. */
Square mirror_image(const Position *position, Square square);
