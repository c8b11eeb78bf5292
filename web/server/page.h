/* The web page's HTML, with its style, its script and perhaps its data inside. */
#pragma once

#include "base/text.h"

#include <cJSON.h>

/* Adds a report's JSON straight to the page, piece by piece, since as one tree it would take twenty
 * times the memory. Whatever holds text from outside must go through page_add_json(). */
typedef struct {
    void (*write)(void *context, Text *html);
    void *context;
} PageData;

/* With `data` the page stands alone. With NULL it asks the server that it came from. */
void page_write(const PageData *data, Text *html);
/* Adds the value so that it cannot end the script that it stands in, and deletes it. */
void page_add_json(Text *html, cJSON *value);
