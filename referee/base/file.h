/* Whole text files. */
#pragma once

#include "referee/base/error.h"

/* Reads UTF-8, without its byte-order mark and with every line end as \n. Caller frees. */
char *file_read_text(const char *path, int limit_mib, Error *error);
/* Cuts the next line out of such a text, in place. NULL at the end. */
char *file_next_line(char **cursor);
