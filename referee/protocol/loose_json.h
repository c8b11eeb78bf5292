/* JSON as bots write it: bare keys, single quotes, Python's True and None. */
#pragma once

#include <cJSON.h>

/*
 * The object at the start of the bytes, after any white space or byte-order mark. What follows it
 * is ignored. NULL if there is none. Release with cJSON_Delete().
 */
cJSON *loose_json_object(const char *bytes, size_t length);
