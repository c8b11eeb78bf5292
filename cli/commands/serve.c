#include "cli/advice.h"
#include "cli/commands.h"
#include "cli/listening.h"
#include "cli/terminal.h"
#include "web/server/site.h"

#include <stdlib.h>
#include <sys/resource.h>

enum { DEFAULT_PORT = 8000, LOWEST_PRIORITY = 19 };

static void print_availability(const char *path, const Error *loss) {
    char *message = loss ? advice_for_error(loss) : NULL;
    if (message)
        terminal_print(stderr, "The page is unavailable for now: %s\n", message);
    else
        terminal_print(stderr, "Showing %s again\n", path);
    free(message);
}

static ExitCode serve(const Arguments *arguments, Error *error) {
    int port = DEFAULT_PORT;
    if (!option_int(arguments, OPTION_PORT, 0, 65535, &port, error))
        return EXIT_BAD_INPUT;
    SiteOptions options = {.path = option_database(arguments),
                           .may_create = option_given(arguments, OPTION_CREATE),
                           .shows_replies = option_given(arguments, OPTION_SHOW_REPLIES),
                           .shows_logs = option_given(arguments, OPTION_SHOW_LOGS),
                           .host = option_string(arguments, OPTION_HOST, "127.0.0.1"),
                           .explain = advice_for_error,
                           .on_availability = print_availability};
    /* The referee and its bots come first, however many are watching. Threads inherit this. */
    setpriority(PRIO_PROCESS, 0, LOWEST_PRIORITY);
    Site *site = site_open(&options, error);
    if (site)
        listen_until_stopped(NULL, options.host, port, site_handle, site, error);
    site_close(site);
    return EXIT_DONE;
}

const Command COMMAND_SERVE = {
    .name = "serve",
    .operands = "",
    .summary = "Show the web page live, while games are played",
    .example = "kings serve --db event.db --host 0.0.0.0",
    .options = {{OPTION_DB},
                {OPTION_CREATE},
                {OPTION_PORT, "the port to listen on; 0 takes a free one (default: 8000)"},
                {OPTION_HOST},
                {OPTION_SHOW_REPLIES},
                {OPTION_SHOW_LOGS}},
    .run = serve,
};
