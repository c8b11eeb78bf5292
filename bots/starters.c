#include "bots/starters.h"

#include "base/memory.h"

#include <assert.h>

#define TEXT (const unsigned char[])

static const unsigned char USAGE[] = {
#include "bots/starters/common/usage.md.inc"
};

/* clang-format off */
static const StarterFile FILES[] = {
    {"python", "bot.py", 0666, TEXT{
#include "bots/starters/python/bot.py.inc"
    }}, {"node", "bot.js", 0666, TEXT{
#include "bots/starters/node/bot.js.inc"
    }}, {"c", "bot.c", 0666, TEXT{
#include "bots/starters/c/bot.c.inc"
    }}, {"c", "Makefile", 0666, TEXT{
#include "bots/starters/c/Makefile.inc"
    }}, {"python", "start", 0777, TEXT{
#include "bots/starters/python/start.inc"
    }}, {"node", "start", 0777, TEXT{
#include "bots/starters/node/start.inc"
    }}, {"c", "start", 0777, TEXT{
#include "bots/starters/c/start.inc"
    }}, {NULL, "gate.sh", 0777, TEXT{
#include "bots/starters/common/gate.sh.inc"
    }, .is_for_ci = true}, {NULL, ".github/workflows/kings.yml", 0666, TEXT{
#include "bots/starters/common/workflow.yml.inc"
    }, .is_for_ci = true}, {"python", "Dockerfile", 0666, TEXT{
#include "bots/starters/python/Dockerfile.inc"
    }}, {"node", "Dockerfile", 0666, TEXT{
#include "bots/starters/node/Dockerfile.inc"
    }}, {"c", "Dockerfile", 0666, TEXT{
#include "bots/starters/c/Dockerfile.inc"
    }}, {"python", "README.md", 0666, TEXT{
#include "bots/starters/python/README.md.inc"
    }, USAGE}, {"node", "README.md", 0666, TEXT{
#include "bots/starters/node/README.md.inc"
    }, USAGE}, {"c", "README.md", 0666, TEXT{
#include "bots/starters/c/README.md.inc"
    }, USAGE}, {NULL, ".dockerignore", 0666, TEXT{
#include "bots/starters/common/dockerignore.inc"
    }}, {NULL, ".gitignore", 0666, TEXT{
#include "bots/starters/common/gitignore.inc"
    }},
};
/* clang-format on */

const StarterLanguage STARTER_LANGUAGES[] = {
    {"python", "HOST=0.0.0.0 PORT=8080 python3 bot.py"},
    {"node", "HOST=0.0.0.0 PORT=8080 node bot.js"},
    {"c", "cc -O2 -o bot bot.c && HOST=0.0.0.0 PORT=8080 ./bot"},
    {NULL},
};

bool starters_find(const char *language, Starter *starter, Error *error) {
    *starter = (Starter){.build_command = string_equals(language, "c") ? "make" : NULL};
    int count = 0;
    for (const StarterFile *file = FILES; file < FILES + COUNT_OF(FILES); file++) {
        assert(count <= MAX_FILES);
        if (!file->language || string_equals(file->language, language))
            starter->files[count++] = *file;
    }
    return starter->files[0].language ||
           REFUSE(error, "there is no starter in \"%.100s\"; choose python, node or c", language);
}

Starter starters_for_ci(void) {
    Starter starter = {0};
    int count = 0;
    for (const StarterFile *file = FILES; file < FILES + COUNT_OF(FILES); file++)
        if (file->is_for_ci)
            starter.files[count++] = *file;
    return starter;
}
