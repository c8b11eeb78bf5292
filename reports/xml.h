/* Text from strangers, inside XML. */
#pragma once

#include "base/text.h"

/* Adds the string so that it stays text, in an element or in a double-quoted attribute. */
void xml_add_text(Text *xml, const char *string);
