#include "referee/protocol/reply.h"

#include "base/memory.h"
#include "base/unicode.h"
#include "referee/protocol/loose_json.h"

#include <stdio.h>
#include <string.h>

static void read_version(const cJSON *item, Greeting *greeting) {
    if (cJSON_IsNumber(item))
        snprintf(greeting->version, sizeof greeting->version, "%.15g", item->valuedouble);
    if (!cJSON_IsString(item))
        return;
    Text printable = {0};
    unicode_escape(&printable, item->valuestring, strlen(item->valuestring));
    /* Cut between characters. */
    size_t length = unicode_valid_length(text_string(&printable),
                                         LESSER(printable.length, VERSION_LIMIT_BYTES));
    memcpy(greeting->version, text_string(&printable), length);
    text_free(&printable);
}

Greeting reply_read_greeting(const char *body, size_t length) {
    cJSON *object = loose_json_object(body, length);
    Greeting greeting = {
        .ok = !cJSON_IsFalse(cJSON_GetObjectItemCaseSensitive(object, "ok")),
        .keepalive = cJSON_IsTrue(cJSON_GetObjectItemCaseSensitive(object, "keepalive")),
        .positions = cJSON_IsTrue(cJSON_GetObjectItemCaseSensitive(object, "positions")),
    };
    read_version(cJSON_GetObjectItemCaseSensitive(object, "version"), &greeting);
    cJSON_Delete(object);
    return greeting;
}

const char *reply_read_move(const char *body, size_t length, Point *move) {
    if (length == 0)
        return "the reply has no body";
    cJSON *object = loose_json_object(body, length);
    const cJSON *item = cJSON_GetObjectItemCaseSensitive(object, "m");
    const char *problem = NULL;
    if (!object)
        problem = "the reply does not start with a JSON object";
    else if (!item)
        problem = "the reply has no key \"m\"";
    else if (!cJSON_IsString(item) || !point_parse(item->valuestring, move))
        problem = "\"m\" is not a string of the form x|y";
    cJSON_Delete(object);
    return problem;
}

char *reply_read_info(const char *body, size_t length) {
    /* Most replies have one key, and are not worth parsing twice. */
    if (length == 0 || !memchr(body, ',', length))
        return NULL;
    cJSON *object = loose_json_object(body, length);
    const cJSON *item = cJSON_GetObjectItemCaseSensitive(object, "info");
    char *info = item && !cJSON_IsNull(item) ? memory_check(cJSON_PrintUnformatted(item)) : NULL;
    cJSON_Delete(object);
    size_t size = info ? strlen(info) : 0;
    if (!info || (size <= INFO_LIMIT_BYTES && unicode_valid_length(info, size) == size))
        return info;
    free(info);
    return size > INFO_LIMIT_BYTES
               ? string_format("{\"omitted\":\"%zu bytes, and the limit is %d\"}", size,
                               INFO_LIMIT_BYTES)
               : string_copy("{\"omitted\":\"it is not UTF-8\"}");
}
