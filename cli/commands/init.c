#include "cli/commands.h"
#include "referee/base/memory.h"
#include "reports/terminal.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static const unsigned char GATE_SCRIPT[] = {
#include "bots/starters/common/gate.sh.inc"
};
static const unsigned char GITIGNORE[] = {
#include "bots/starters/common/gitignore.inc"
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
static const unsigned char PYTHON_README[] = {
#include "bots/starters/python/README.md.inc"
};
static const unsigned char NODE_BOT[] = {
#include "bots/starters/node/bot.js.inc"
};
static const unsigned char NODE_START[] = {
#include "bots/starters/node/start.inc"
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
static const unsigned char C_README[] = {
#include "bots/starters/c/README.md.inc"
};

enum { PLAIN = 0666, EXECUTABLE = 0777, MAX_FILES = 6, MAX_PARTS = 2 };

typedef struct {
    const char *name;
    mode_t mode;
    const unsigned char *parts[MAX_PARTS];
} StarterFile;

typedef struct {
    const char *language;
    const char *build_command; /* may be NULL */
    /* The strategy's file comes first, and a nameless one ends the list. */
    StarterFile files[MAX_FILES + 1];
} Starter;

static const Starter STARTERS[] = {
    {.language = "python",
     .files = {{"bot.py", PLAIN, {PYTHON_BOT}},
               {"start", EXECUTABLE, {PYTHON_START}},
               {"gate.sh", EXECUTABLE, {GATE_SCRIPT}},
               {"README.md", PLAIN, {PYTHON_README, USAGE}},
               {".gitignore", PLAIN, {GITIGNORE}}}},
    {.language = "node",
     .files = {{"bot.js", PLAIN, {NODE_BOT}},
               {"start", EXECUTABLE, {NODE_START}},
               {"gate.sh", EXECUTABLE, {GATE_SCRIPT}},
               {"README.md", PLAIN, {NODE_README, USAGE}},
               {".gitignore", PLAIN, {GITIGNORE}}}},
    {.language = "c",
     .build_command = "make",
     .files = {{"bot.c", PLAIN, {C_BOT}},
               {"Makefile", PLAIN, {C_MAKEFILE}},
               {"start", EXECUTABLE, {C_START}},
               {"gate.sh", EXECUTABLE, {GATE_SCRIPT}},
               {"README.md", PLAIN, {C_README, USAGE}},
               {".gitignore", PLAIN, {GITIGNORE}}}},
};

static const Starter *find_starter(const char *language, Error *error) {
    for (size_t i = 0; i < COUNT_OF(STARTERS); i++)
        if (string_equals(language, STARTERS[i].language))
            return &STARTERS[i];
    error_set(error, ERROR_INPUT, "there is no starter in \"%.100s\"; choose python, node or c",
              language);
    return NULL;
}

/* Makes any missing parents too, and returns a descriptor, or -1. */
static int open_folder(const char *path, Error *error) {
    int cause = 0;
    for (const char *end = path; *end;) {
        end += 1 + strcspn(end + 1, "/");
        char *prefix = string_slice(path, end);
        if (mkdir(prefix, EXECUTABLE) != 0 && errno != EEXIST && !cause)
            cause = errno;
        free(prefix);
    }
    int folder = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (folder < 0)
        error_set(error, ERROR_INPUT, "cannot use \"%s\" as a folder: %s", path,
                  strerror(cause ? cause : errno));
    return folder;
}

static bool check_nothing_exists(int folder, const Starter *starter, Error *error) {
    struct stat status;
    for (const StarterFile *file = starter->files; file->name; file++)
        if (fstatat(folder, file->name, &status, AT_SYMLINK_NOFOLLOW) == 0)
            return REFUSE(error, "%s already exists, so nothing was written. Name another folder",
                          file->name);
    return true;
}

static bool write_parts(int descriptor, const StarterFile *file) {
    for (int i = 0; i < MAX_PARTS && file->parts[i]; i++)
        if (dprintf(descriptor, "%s", (const char *)file->parts[i]) < 0)
            return false;
    return true;
}

static bool write_file(int folder, const StarterFile *file, Error *error) {
    int descriptor =
        openat(folder, file->name, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, file->mode);
    if (descriptor < 0)
        return FAIL(error, errno == EACCES ? ERROR_INPUT : ERROR_SYSTEM, "cannot create %s: %s",
                    file->name, strerror(errno));
    bool is_written = write_parts(descriptor, file);
    if (close(descriptor) == 0 && is_written)
        return true;
    error_set(error, ERROR_SYSTEM, "cannot write %s: %s", file->name, strerror(errno));
    unlinkat(folder, file->name, 0);
    return false;
}

/* All or none, since half a starter would make the next try refuse. */
static bool write_files(int folder, const Starter *starter, Error *error) {
    int written = 0;
    while (starter->files[written].name && write_file(folder, &starter->files[written], error))
        written++;
    while (error->kind && written > 0)
        unlinkat(folder, starter->files[--written].name, 0);
    return !error->kind;
}

static void print_next_steps(const Starter *starter, const char *path) {
    Text text = {0};
    text_add(&text, "Wrote");
    for (const StarterFile *file = starter->files; file->name; file++)
        text_format(&text, " %s%s", file->name, file[1].name ? "," : ".");
    text_format(&text, "\nThe strategy is in %s. Next:\n\n  cd %s", starter->files[0].name,
                *path == '-' ? "./" : "");
    text_add_shell_word(&text, path);
    if (starter->build_command)
        text_format(&text, "\n  %s", starter->build_command);
    text_add(&text,
             "\n  kings check mybot=cmd:./start\n  kings play mybot=cmd:./start reference\n\n"
             "Once it is in git, ./gate.sh tells whether a branch plays worse than main.\n");
    terminal_print(stdout, "%s", text_string(&text));
    text_free(&text);
}

static ExitCode init(const Arguments *arguments, Error *error) {
    const char *path = arguments->words[1];
    const Starter *starter = find_starter(arguments->words[0], error);
    int folder = starter ? open_folder(path, error) : -1;
    if (folder < 0)
        return EXIT_BAD_INPUT;
    if (check_nothing_exists(folder, starter, error) && write_files(folder, starter, error))
        print_next_steps(starter, path);
    else
        error_prefix(error, "in %s", path);
    close(folder);
    return EXIT_DONE;
}

const Command COMMAND_INIT = {
    .name = "init",
    .operands = "python|node|c DIR",
    .summary = "Write a starter bot, with its CI script and Dockerfile",
    .details = "Makes DIR if need be. If any of the files exists, it writes none.\n",
    .example = "kings init python mybot",
    .min_words = 2,
    .max_words = 2,
    .hints = {"python node c", .files = true},
    .run = init,
};
