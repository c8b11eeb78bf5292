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
static char *embeddable(const cJSON *data) {
    char *json = memory_check(cJSON_PrintUnformatted(data));
    Text safe = {0};
    const char *rest = json;
    for (const char *angle; (angle = strchr(rest, '<')); rest = angle + 1) {
        text_append(&safe, rest, (size_t)(angle - rest));
        text_add(&safe, "\\u003c");
    }
    text_add(&safe, rest);
    cJSON_free(json);
    return text_take(&safe);
}

void page_write(const cJSON *data, Text *html) {
    char *nonce = draw_nonce(), *json = data ? embeddable(data) : string_copy("null");
    char *policy = string_format("default-src 'none'; script-src 'nonce-%s'; style-src 'nonce-%s'; "
                                 "img-src data:; base-uri 'none'; form-action 'none'%s",
                                 nonce, nonce, data ? "" : "; connect-src 'self'");
    const char *const fillings[][2] = {{"{{policy}}", policy},
                                       {"{{nonce}}", nonce},
                                       {"{{style}}", (const char *)STYLE},
                                       {"{{script}}", (const char *)SCRIPT},
                                       {"{{data}}", json}};
    /* One pass, so that nothing that is filled in is searched for marks. */
    for (const char *rest = (const char *)TEMPLATE; *rest;) {
        size_t mark = 0;
        while (mark < COUNT_OF(fillings) && !string_after(rest, fillings[mark][0]))
            mark++;
        if (mark < COUNT_OF(fillings)) {
            text_add(html, fillings[mark][1]);
            rest += strlen(fillings[mark][0]);
        } else {
            text_append(html, rest++, 1);
        }
    }
    free(policy);
    free(json);
    free(nonce);
}
