#include "cli/starters.h"

#include "base/memory.h"
#include "base/text.h"

enum { PLAIN = 0666, EXECUTABLE = 0777 };

static const unsigned char GATE_SCRIPT[] = {
#include "bots/starters/common/gate.sh.inc"
};
static const unsigned char GITIGNORE[] = {
#include "bots/starters/common/gitignore.inc"
};
static const unsigned char DOCKERIGNORE[] = {
#include "bots/starters/common/dockerignore.inc"
};
static const unsigned char USAGE[] = {
#include "bots/starters/common/usage.md.inc"
};
static const unsigned char PYTHON_BOT[] = {
#include "bots/starters/python/bot.py.inc"
};
static const unsigned char PYTHON_START[] = {
#include "bots/starters/python/start.inc"
};
static const unsigned char PYTHON_DOCKERFILE[] = {
#include "bots/starters/python/Dockerfile.inc"
};
static const unsigned char PYTHON_README[] = {
#include "bots/starters/python/README.md.inc"
};
static const unsigned char NODE_BOT[] = {
#include "bots/starters/node/bot.js.inc"
};
static const unsigned char NODE_START[] = {
#include "bots/starters/node/start.inc"
};
static const unsigned char NODE_DOCKERFILE[] = {
#include "bots/starters/node/Dockerfile.inc"
};
static const unsigned char NODE_README[] = {
#include "bots/starters/node/README.md.inc"
};
static const unsigned char C_BOT[] = {
#include "bots/starters/c/bot.c.inc"
};
static const unsigned char C_MAKEFILE[] = {
#include "bots/starters/c/Makefile.inc"
};
static const unsigned char C_START[] = {
#include "bots/starters/c/start.inc"
};
static const unsigned char C_DOCKERFILE[] = {
#include "bots/starters/c/Dockerfile.inc"
};
static const unsigned char C_README[] = {
#include "bots/starters/c/README.md.inc"
};

static const Starter STARTERS[] = {
    {.language = "python",
     .files = {{"bot.py", PLAIN, {PYTHON_BOT}},
               {"start", EXECUTABLE, {PYTHON_START}},
               {"gate.sh", EXECUTABLE, {GATE_SCRIPT}},
               {"Dockerfile", PLAIN, {PYTHON_DOCKERFILE}},
               {"README.md", PLAIN, {PYTHON_README, USAGE}},
               {".dockerignore", PLAIN, {DOCKERIGNORE}},
               {".gitignore", PLAIN, {GITIGNORE}}}},
    {.language = "node",
     .files = {{"bot.js", PLAIN, {NODE_BOT}},
               {"start", EXECUTABLE, {NODE_START}},
               {"gate.sh", EXECUTABLE, {GATE_SCRIPT}},
               {"Dockerfile", PLAIN, {NODE_DOCKERFILE}},
               {"README.md", PLAIN, {NODE_README, USAGE}},
               {".dockerignore", PLAIN, {DOCKERIGNORE}},
               {".gitignore", PLAIN, {GITIGNORE}}}},
    {.language = "c",
     .build_command = "make",
     .files = {{"bot.c", PLAIN, {C_BOT}},
               {"Makefile", PLAIN, {C_MAKEFILE}},
               {"start", EXECUTABLE, {C_START}},
               {"gate.sh", EXECUTABLE, {GATE_SCRIPT}},
               {"Dockerfile", PLAIN, {C_DOCKERFILE}},
               {"README.md", PLAIN, {C_README, USAGE}},
               {".dockerignore", PLAIN, {DOCKERIGNORE}},
               {".gitignore", PLAIN, {GITIGNORE}}}},
};

const Starter *starters_find(const char *language, Error *error) {
    for (size_t i = 0; i < COUNT_OF(STARTERS); i++)
        if (string_equals(language, STARTERS[i].language))
            return &STARTERS[i];
    error_set(error, ERROR_INPUT, "there is no starter in \"%.100s\"; choose python, node or c",
              language);
    return NULL;
}
