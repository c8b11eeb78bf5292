#include "cli/template.h"

#include <assert.h>
#include <stdio.h>
#include <string.h>

void template_print(const unsigned char *template, const Filling *fillings) {
    const char *rest = (const char *)template;
    for (const Filling *filling = fillings; filling->mark; filling++) {
        const char *mark = strstr(rest, filling->mark);
        assert(mark);
        fwrite(rest, 1, (size_t)(mark - rest), stdout);
        filling->print();
        rest = mark + strlen(filling->mark);
    }
    fputs(rest, stdout);
}
