/* QR codes, by libqrencode. */
#pragma once

#include "base/names.h"

/* Adds one string for each row, with '1' for a dark square and '0' for a light one. Whoever draws
 * it adds the light margin. */
bool qr_encode(const char *text, Strings *rows, Error *error);
