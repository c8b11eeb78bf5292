/* The JSON body of a request, read strictly against a list of the keys that it may have. */
#pragma once

#include "base/error.h"
#include "base/http/url.h"

#include <cJSON.h>

typedef enum {
    FIELD_TEXT,
    FIELD_NUMBER,  /* a whole one, from 1 to INT_MAX */
    FIELD_NUMBERS, /* a list of at least one of those */
    FIELD_FLAG,    /* true or false */
} FieldType;

enum { MAX_FIELDS = 20 };

typedef struct {
    const char *key; /* NULL ends a list of fields */
    FieldType type;
    bool is_required;
} Field;

/* An object whose keys are among the fields, each once and of its type. Its strings are UTF-8 and
 * whole. Release with cJSON_Delete(). */
cJSON *body_parse(const char *bytes, size_t length, const Field *fields, Error *error);
/* Holds a body that has been parsed to another list of fields. */
bool body_check(const cJSON *body, const Field *fields, Error *error);
/* NULL if the key is missing. */
const char *body_text(const cJSON *body, const char *key);
/* The text as a name is stored: trimmed, with accents composed. NULL if missing. Caller frees. */
char *body_name(const cJSON *body, const char *key);
/* One http or https URL, as people type it. Unless `is_relayed` is NULL, it may be a relayed one,
 * which sets that. Release with url_free(). */
bool body_url(const cJSON *body, const char *key, Url *url, bool *is_relayed, Error *error);
