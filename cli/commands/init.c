#include "base/names.h"
#include "bots/starters.h"
#include "cli/commands.h"
#include "cli/terminal.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* Makes each folder of `path` up to `last`, and adds the new ones to `made`. Returns the first
 * failure's errno, or 0. */
static int make_folders(int base, const char *path, const char *last, Strings *made) {
    int cause = 0;
    for (const char *end = path; end < last;) {
        end += 1 + strcspn(end + 1, "/");
        char *prefix = string_slice(path, end);
        if (mkdirat(base, prefix, 0777) == 0)
            LIST_PUSH(made, string_copy(prefix));
        else if (errno != EEXIST && !cause)
            cause = errno;
        free(prefix);
    }
    return cause;
}

/* Returns a descriptor, or -1. */
static int open_folder(const char *path, bool may_make, Error *error) {
    Strings made = {0};
    int cause = may_make ? make_folders(AT_FDCWD, path, path + strlen(path), &made) : 0;
    strings_free(&made);
    int folder = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (folder < 0)
        error_set(error, ERROR_INPUT, "cannot use \"%s\" as a folder: %s", path,
                  strerror(cause ? cause : errno));
    return folder;
}

static bool exists(int folder, const char *name) {
    struct stat status;
    return fstatat(folder, name, &status, AT_SYMLINK_NOFOLLOW) == 0;
}

static bool check_nothing_exists(int folder, const Starter *starter, Error *error) {
    for (const StarterFile *file = starter->files; file->name; file++)
        if (exists(folder, file->name))
            return REFUSE(error,
                          "%s already exists, so nothing was written. Name another folder, or add "
                          "only the files for CI with --bare",
                          file->name);
    return true;
}

static bool write_file(int folder, const StarterFile *file, Error *error) {
    int descriptor =
        openat(folder, file->name, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, file->mode);
    if (descriptor < 0)
        return FAIL(error, errno == EACCES || errno == ENOTDIR ? ERROR_INPUT : ERROR_SYSTEM,
                    "cannot create %s: %s", file->name, strerror(errno));
    const char *ending = file->ending ? (const char *)file->ending : "";
    bool is_written = dprintf(descriptor, "%s%s", (const char *)file->text, ending) >= 0;
    if (close(descriptor) == 0 && is_written)
        return true;
    error_set(error, ERROR_SYSTEM, "cannot write %s: %s", file->name, strerror(errno));
    unlinkat(folder, file->name, 0);
    return false;
}

/* All or none, since half a starter would make the next try refuse. */
static bool write_files(int folder, const Starter *starter, Error *error) {
    Strings made = {0};
    for (const StarterFile *file = starter->files; file->name && !error->kind; file++) {
        const char *slash = strrchr(file->name, '/');
        if (slash)
            make_folders(folder, file->name, slash, &made);
        if (write_file(folder, file, error))
            LIST_PUSH(&made, string_copy(file->name));
    }
    for (int i = made.count - 1; error->kind && i >= 0; i--)
        if (unlinkat(folder, made.items[i], 0) != 0)
            unlinkat(folder, made.items[i], AT_REMOVEDIR);
    strings_free(&made);
    return !error->kind;
}

static void print_written(const Starter *starter) {
    Text text = {0};
    for (const StarterFile *file = starter->files; file->name; file++)
        text_format(&text, " %s%s", file->name, file[1].name ? "," : ".");
    if (text.length > 0)
        terminal_paragraph(stdout, "Wrote%s", text.bytes);
    text_free(&text);
}

#define HOW_TO_GATE                                                                                \
    "Once it is in git, ./gate.sh tells whether a branch plays worse than main.\n"                 \
    "For GitHub to run that, set KINGS_SOURCE in .github/workflows/kings.yml.\n"

static void print_next_steps(const Starter *starter, const char *path) {
    Text text = {0};
    print_written(starter);
    text_format(&text, "The strategy is in %s. Next:\n\n  cd %s", starter->files[0].name,
                *path == '-' ? "./" : "");
    text_add_shell_word(&text, path);
    if (starter->build_command)
        text_format(&text, "\n  %s", starter->build_command);
    text_add(&text,
             "\n  kings check mybot=cmd:./start\n  kings play mybot=cmd:./start reference\n\n");
    text_add(&text, HOW_TO_GATE);
    terminal_print(stdout, "%s", text_string(&text));
    text_free(&text);
}

static void write_starter(const char *language, const char *path, Error *error) {
    Starter starter;
    int folder = starters_find(language, &starter, error) ? open_folder(path, true, error) : -1;
    if (folder < 0)
        return;
    if (check_nothing_exists(folder, &starter, error) && write_files(folder, &starter, error))
        print_next_steps(&starter, path);
    else
        error_prefix(error, "in %s", path);
    close(folder);
}

/* A bot may have some of the files already, and then gets the rest. */
static void add_ci_files(const char *path, Error *error) {
    int folder = open_folder(path, false, error), count = 0;
    if (folder < 0)
        return;
    Starter all = starters_for_ci(), missing = {0};
    for (const StarterFile *file = all.files; file->name; file++) {
        if (exists(folder, file->name))
            terminal_print(stdout, "Kept %s, which already exists.\n", file->name);
        else
            missing.files[count++] = *file;
    }
    if (write_files(folder, &missing, error)) {
        print_written(&missing);
        if (!exists(folder, "start"))
            terminal_print(stdout, "\nAdd an executable script, ./start, that runs your bot on the "
                                   "port $PORT.\nIf the bot must be built first, add ./build too.");
        terminal_print(stdout, "\nHave git ignore .kings/, gate.xml, gate.md and arena.db*.\n%s",
                       HOW_TO_GATE);
    } else {
        error_prefix(error, "in %s", path);
    }
    close(folder);
}

static ExitCode init(const Arguments *arguments, Error *error) {
    bool is_bare = option_given(arguments, OPTION_BARE);
    if (is_bare && arguments->word_count == 2)
        error_set(error, ERROR_INPUT, "--bare takes no language, as in: kings init --bare mybot");
    else if (is_bare)
        add_ci_files(arguments->word_count ? arguments->words[0] : ".", error);
    else if (arguments->word_count == 2)
        write_starter(arguments->words[0], arguments->words[1], error);
    else
        error_set(error, ERROR_INPUT, "init needs %s, as in: kings init python mybot",
                  COMMAND_INIT.operands);
    return EXIT_DONE;
}

const Command COMMAND_INIT = {
    .name = "init",
    .operands = "python|node|c DIR",
    .summary = "Write a starter bot, with its files for CI and a Dockerfile",
    .details = "Makes DIR if need be. If any of the files exists, it writes none.\n"
               "With --bare, give only the folder of your bot, or nothing for this one. It gets\n"
               "gate.sh and a GitHub workflow, unless it has them.\n",
    .example = "kings init python mybot\n"
               "  kings init --bare .",
    .max_words = 2,
    .hints = {"python node c", .files = true},
    .options = {{OPTION_BARE}},
    .run = init,
};
