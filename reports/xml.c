#include "reports/xml.h"

#include "base/unicode.h"

#include <string.h>

void xml_add_text(Text *xml, const char *string) {
    Text printable = {0};
    unicode_escape_lines(&printable, string, strlen(string));
    for (const char *byte = text_string(&printable); *byte; byte++) {
        const char *entity = *byte == '<'   ? "&lt;"
                             : *byte == '>' ? "&gt;"
                             : *byte == '&' ? "&amp;"
                             : *byte == '"' ? "&quot;"
                                            : NULL;
        text_append(xml, entity ? entity : byte, entity ? strlen(entity) : 1);
    }
    text_free(&printable);
}
