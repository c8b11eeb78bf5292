#include "bots/starters.h"
#include "cli/commands.h"
#include "cli/terminal.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* Makes any missing parents too, and returns a descriptor, or -1. */
static int open_folder(const char *path, Error *error) {
    int cause = 0;
    for (const char *end = path; *end;) {
        end += 1 + strcspn(end + 1, "/");
        char *prefix = string_slice(path, end);
        if (mkdir(prefix, 0777) != 0 && errno != EEXIST && !cause)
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

static bool write_file(int folder, const StarterFile *file, Error *error) {
    int descriptor =
        openat(folder, file->name, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, file->mode);
    if (descriptor < 0)
        return FAIL(error, errno == EACCES ? ERROR_INPUT : ERROR_SYSTEM, "cannot create %s: %s",
                    file->name, strerror(errno));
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
    Starter starter;
    int folder =
        starters_find(arguments->words[0], &starter, error) ? open_folder(path, error) : -1;
    if (folder < 0)
        return EXIT_BAD_INPUT;
    if (check_nothing_exists(folder, &starter, error) && write_files(folder, &starter, error))
        print_next_steps(&starter, path);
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
