/* The way out of each cause of trouble, in the command line's own terms. */
#pragma once

#include "referee/causes.h"

/* The error's message, and then what to do about it. Caller frees. */
char *advice_for_error(const Error *error);
/* The notice's sentence, with our words for its cause in their place. Caller frees. */
char *advice_for_notice(const Notice *notice);
