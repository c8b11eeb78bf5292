/* The page itself: web/page/, embedded at build time and filled in. */
#pragma once

#include "base/text.h"

#include <cJSON.h>

/* With `data` the page stands alone. With NULL it asks the server that it came from. */
void page_write(const cJSON *data, Text *html);
