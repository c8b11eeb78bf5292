#include "cli/commands.h"
#include "cli/terminal.h"
#include "web/server/snapshot.h"

static ExitCode report(const Arguments *arguments, Error *error) {
    SnapshotOptions options = {.database = option_database(arguments),
                               .out = option_string(arguments, OPTION_OUT, "report.html"),
                               .tournament = option_string(arguments, OPTION_TOURNAMENT, NULL),
                               .opens_on_history = option_given(arguments, OPTION_ALL),
                               .shows_replies = option_given(arguments, OPTION_SHOW_REPLIES),
                               .shows_logs = option_given(arguments, OPTION_SHOW_LOGS)};
    size_t size = snapshot_write(&options, error);
    if (size > 0)
        terminal_print(stderr, "Wrote %s (%.1f MB). Open it in a browser.\n", options.out,
                       (double)size / 1e6);
    return EXIT_DONE;
}

const Command COMMAND_REPORT = {
    .name = "report",
    .operands = "",
    .summary = "Write the standings and replays as one web page",
    .details = "The file needs no network. It holds no bot's URL, command, replies or logs,\n"
               "unless --show-replies or --show-logs lets them out.\n",
    .example = "kings report --out league.html --tournament league",
    .options = {{OPTION_OUT, "where to write it (default: report.html)"},
                {OPTION_DB},
                {OPTION_TOURNAMENT, "only this tournament (default: all, opening on the latest)"},
                {OPTION_ALL, "open on all history"},
                {OPTION_SHOW_REPLIES},
                {OPTION_SHOW_LOGS}},
    .run = report,
};
