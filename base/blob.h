/*
 * Binary files that prove themselves whole. A blob is a line such as "kings network 1", which names
 * its kind and format, then its content, and then a 16-byte BLAKE2b checksum of both.
 */
#pragma once

#include "base/error.h"

typedef struct {
    const char *name; /* such as "network" */
    int format;
    int limit_mib;
} BlobKind;

/* An empty blob, for the caller to add the content to. */
Text blob_begin(BlobKind kind);
/* Adds the checksum, replaces the file all at once, and frees the blob. */
bool blob_write(Text *blob, const char *path, Error *error);
/* Gives just the content, or says why the file cannot be trusted. The caller frees `content`. */
bool blob_read(BlobKind kind, const char *path, Text *content, Error *error);
/* The same for bytes in memory. `source` names them in a message. */
bool blob_unwrap(BlobKind kind, const char *source, Text *bytes, Error *error);
