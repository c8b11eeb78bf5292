/* Whole files. */
#pragma once

#include "base/error.h"

/* The caller frees `content`, even on failure. */
bool file_read_bytes(const char *path, int limit_mib, Text *content, Error *error);
/* Reads UTF-8, without its byte-order mark and with every line end as \n. Caller frees. */
char *file_read_text(const char *path, int limit_mib, Error *error);
/* The same for a spreadsheet's text, which may be a workbook by mistake. `encoding` is a name that
 * iconv knows, or NULL for UTF-8. */
char *file_read_sheet(const char *path, int limit_mib, const char *encoding, Error *error);
/* Cuts the next line out of such a text, in place. NULL at the end. */
char *file_next_line(char **cursor);

/* Checks that the file could be written, without creating or changing it. */
bool file_check_writable(const char *path, Error *error);
/* Do both paths name one file? It need not exist yet. */
bool file_is_same(const char *a, const char *b);
bool file_write_text(const char *path, const char *text, Error *error);
/* All or nothing, even if the power fails: a reader finds the old content or the new. */
bool file_replace_bytes(const char *path, const void *bytes, size_t length, Error *error);
bool file_replace_text(const char *path, const char *text, Error *error);
