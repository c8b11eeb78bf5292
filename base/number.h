/* Numbers from text. Nothing may follow the number, and it must lie within the bounds. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

bool number_parse_int(const char *text, int low, int high, int *value);
bool number_parse_u64(const char *text, uint64_t *value);
bool number_parse_real(const char *text, double low, double high, double *value);
