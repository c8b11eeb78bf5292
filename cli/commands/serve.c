#include "cli/commands.h"
#include "cli/terminal.h"
#include "web/server/routes.h"

#include <errno.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>

enum { DEFAULT_PORT = 8000, LOWEST_PRIORITY = 19, RENEW_INTERVAL_MS = 200 };

static void follow_database(Site *site) {
    bool was_open = site->archive.store != NULL;
    Error error = {0};
    site_follow(site, &error);
    if (was_open && error.kind)
        terminal_print(stderr, "The page is unavailable for now: %s\n", error.message);
    else if (!was_open && site->archive.store)
        terminal_print(stderr, "Showing %s again\n", site->path);
    error_clear(&error);
}

/* This thread follows the database and makes slow standings, while the server's thread answers. */
static void run_site(Site *site, const char *host, int port, Error *error) {
    site->is_private = string_after(host, "127.") || string_equals(host, "localhost") ||
                       string_equals(host, "::1");
    HttpServer *server = http_server_start_with_head(host, port, routes_handle, site, error);
    if (!server)
        return;
    terminal_print(stderr, "Serving on %s until Ctrl-C\n", http_server_url(server));
    for (bool was_busy = true;
         !http_server_await_signal(server, was_busy ? 0 : RENEW_INTERVAL_MS);) {
        was_busy = site->spare && standings_cache_renew(site->standings, site->spare);
        follow_database(site);
        http_server_retry(server);
    }
    http_server_stop(server);
}

/* --create leaves a database that is there alone, since that may be read-only, or an older one. */
static bool find_database(const char *path, bool may_create, Error *error) {
    struct stat file = {0};
    bool is_missing = stat(path, &file) != 0 && errno == ENOENT;
    if (may_create && file.st_size == 0)
        store_close(store_open(path, STORE_CREATE, error));
    else if (is_missing)
        error_set(
            error, ERROR_INPUT,
            "there is no database %s. Name another with --db, or add --create to wait for games",
            path);
    return !error->kind;
}

static ExitCode serve(const Arguments *arguments, Error *error) {
    int port = DEFAULT_PORT;
    const char *path = option_database(arguments);
    if (!option_int(arguments, OPTION_PORT, 0, 65535, &port, error) ||
        !find_database(path, option_given(arguments, OPTION_CREATE), error))
        return EXIT_BAD_INPUT;
    /* The referee and its bots come first, however many are watching. Threads inherit this. */
    setpriority(PRIO_PROCESS, 0, LOWEST_PRIORITY);
    Site site = {.path = path,
                 .shows_replies = option_given(arguments, OPTION_SHOW_REPLIES),
                 .mutex = PTHREAD_MUTEX_INITIALIZER};
    if (site_open(&site, error))
        run_site(&site, option_string(arguments, OPTION_HOST, "127.0.0.1"), port, error);
    site_close(&site);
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
                {OPTION_SHOW_REPLIES}},
    .run = serve,
};
