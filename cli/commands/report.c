#include "base/file.h"
#include "cli/commands.h"
#include "cli/terminal.h"
#include "db/tournaments.h"
#include "web/server/snapshot.h"

#include <string.h>

static bool check_path(const char *path, const Arguments *arguments, Error *error) {
    return file_check_writable(path, error) &&
           (!file_is_same(path, option_database(arguments)) ||
            REFUSE(error, "--out would overwrite the database"));
}

static bool write_report(const Arguments *arguments, Archive *archive, const char *path,
                         Error *error) {
    const char *name = option_string(arguments, OPTION_TOURNAMENT, NULL);
    int64_t id;
    if (!tournaments_find(archive->store, name, &id, error) ||
        !archive_prepare_store(archive->store, error) || !archive_refresh(archive, error))
        return false;
    if (id >= archive->tournaments.count || !archive->tournaments.items[id].name)
        return REFUSE(error,
                      "the games of %s are casual, and have no standings. kings show draws one",
                      name ? name : "that tournament");
    char *html = snapshot_page(archive, name ? (int)id : 0,
                               option_given(arguments, OPTION_ALL) ? 0 : (int)id, error);
    if (html && file_write_text(path, html, error))
        terminal_print(stderr, "Wrote %s (%.1f MB). Open it in a browser.\n", path,
                       (double)strlen(html) / 1e6);
    free(html);
    return !error->kind;
}

static ExitCode report(const Arguments *arguments, Error *error) {
    const char *path = option_string(arguments, OPTION_OUT, "report.html");
    Archive archive = {.store = check_path(path, arguments, error)
                                    ? store_open(option_database(arguments), STORE_READ, error)
                                    : NULL,
                       .shows_replies = option_given(arguments, OPTION_SHOW_REPLIES)};
    if (archive.store)
        write_report(arguments, &archive, path, error);
    archive_free(&archive);
    store_close(archive.store);
    return EXIT_DONE;
}

const Command COMMAND_REPORT = {
    .name = "report",
    .operands = "",
    .summary = "Write the standings and replays as one web page",
    .details = "The file needs no network. It holds no bot's URL, command or replies, unless\n"
               "--show-replies lets a reply give them away.\n",
    .example = "kings report --out league.html --tournament league",
    .options = {{OPTION_OUT, "where to write it (default: report.html)"},
                {OPTION_DB},
                {OPTION_TOURNAMENT, "only this tournament (default: all, opening on the latest)"},
                {OPTION_ALL, "open on all history"},
                {OPTION_SHOW_REPLIES}},
    .run = report,
};
