/*
 * The build embeds page.html, and the bundled style and script. Writing the page fills the marks in
 * page.html, and draws a nonce for its Content-Security-Policy, so that no other script can run.
 */
#include "web/server/page.h"

#include "base/memory.h"

#include <string.h>
#include <uv.h>

static const unsigned char TEMPLATE[] = {
#include "web/page/page.html.inc"
};

static const unsigned char STYLE[] = {
#include "web/page/style.css.inc"
};

static const unsigned char SCRIPT[] = {
#include "web/page/main.js.inc"
};

/* No name or reply can hold this page's nonce, since they were all stored before it was drawn. */
static char *draw_nonce(void) {
    uint64_t words[2] = {0};
    uv_random(NULL, NULL, words, sizeof words, 0, NULL);
    return string_format("%016llx%016llx", (unsigned long long)words[0],
                         (unsigned long long)words[1]);
}

/* In JSON a "<" is always within a string, where an escape reads the same and cannot end the
 * script. */
void page_add_json(Text *html, cJSON *value) {
    char *json = memory_check(cJSON_PrintUnformatted(value));
    const char *rest = json;
    for (const char *angle; (angle = strchr(rest, '<')); rest = angle + 1) {
        text_append(html, rest, (size_t)(angle - rest));
        text_add(html, "\\u003c");
    }
    text_add(html, rest);
    cJSON_free(json);
    cJSON_Delete(value);
}

void page_write(const PageData *data, Text *html) {
    char *nonce = draw_nonce();
    char *policy = string_format("default-src 'none'; script-src 'nonce-%s'; style-src 'nonce-%s'; "
                                 "img-src data:; base-uri 'none'; form-action 'none'%s",
                                 nonce, nonce, data ? "" : "; connect-src 'self'");
    const char *const fillings[][2] = {{"{{policy}}", policy},
                                       {"{{nonce}}", nonce},
                                       {"{{style}}", (const char *)STYLE},
                                       {"{{script}}", (const char *)SCRIPT},
                                       {"{{data}}", data ? NULL : "null"}};
    /* One pass, so that nothing that is filled in is searched for marks. */
    for (const char *rest = (const char *)TEMPLATE; *rest;) {
        size_t mark = 0;
        while (mark < COUNT_OF(fillings) && !string_after(rest, fillings[mark][0]))
            mark++;
        if (mark == COUNT_OF(fillings)) {
            text_append(html, rest++, 1);
            continue;
        }
        if (fillings[mark][1])
            text_add(html, fillings[mark][1]);
        else if (data)
            data->write(data->context, html);
        rest += strlen(fillings[mark][0]);
    }
    free(policy);
    free(nonce);
}
