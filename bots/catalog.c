#include "bots/catalog.h"

#include <string.h>
#include <strings.h>

const Strategy *const STRATEGIES[] = {
    &STRATEGY_REFERENCE, /* the 2015 winner comes first */
    &STRATEGY_RANDOM,    &STRATEGY_FLOOD,  &STRATEGY_FORAGER,  &STRATEGY_LEARNER,
    &STRATEGY_SEARCH,    &STRATEGY_NEURAL, &STRATEGY_SPARRING, NULL,
};

const Strategy *catalog_find(const char *spec) {
    size_t length = strcspn(spec, ":");
    for (const Strategy *const *strategy = STRATEGIES; *strategy; strategy++)
        if (strlen((*strategy)->name) == length &&
            strncasecmp((*strategy)->name, spec, length) == 0)
            return *strategy;
    return NULL;
}

char *catalog_names(void) {
    Text names = {0};
    for (const Strategy *const *strategy = STRATEGIES; *strategy; strategy++)
        text_format(&names, "%s%s", names.length ? ", " : "", (*strategy)->name);
    return text_take(&names);
}
