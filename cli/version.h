#pragma once

/* The Makefile reads this line too. */
#define KINGS_VERSION "0.1.0"

/* With the database format, and then a line for each library. */
void version_print(void);
