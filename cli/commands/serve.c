#include "cli/commands.h"
#include "reports/site/routes.h"
#include "reports/terminal.h"

#include <errno.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

enum { DEFAULT_PORT = 8000, LOWEST_PRIORITY = 19, RENEW_INTERVAL_MS = 200 };

static Store *open_store(const Arguments *arguments, Error *error) {
    Store *store = store_open(option_database(arguments), STORE_READ, error);
    if (!store || archive_prepare_store(store, error))
        return store;
    store_close(store);
    return NULL;
}

/* This thread makes slow standings, from `spare`, while the server's thread answers. */
static void run_site(Site *site, Store *spare, const char *host, int port, Error *error) {
    site->is_private = string_after(host, "127.") || string_equals(host, "localhost") ||
                       string_equals(host, "::1");
    /* The page opens on the newest tournament. */
    standings_cache_prepare(site->standings, &site->archive,
                            GREATER(site->archive.tournaments.count - 1, 0));
    HttpServer *server = http_server_start(host, port, routes_handle, site, error);
    if (!server)
        return;
    terminal_print(stderr, "Serving on %s until Ctrl-C\n", http_server_url(server));
    for (bool was_busy = true;
         !http_server_await_signal(server, was_busy ? 0 : RENEW_INTERVAL_MS);) {
        was_busy = standings_cache_renew(site->standings, spare);
        http_server_retry(server);
    }
    http_server_stop(server);
}

static ExitCode serve(const Arguments *arguments, Error *error) {
    int port = DEFAULT_PORT;
    if (!option_int(arguments, OPTION_PORT, 0, 65535, &port, error))
        return EXIT_BAD_INPUT;
    const char *path = option_database(arguments);
    if (option_given(arguments, OPTION_CREATE))
        store_close(store_open(path, STORE_CREATE, error));
    else if (access(path, F_OK) != 0 && errno == ENOENT)
        error_set(
            error, ERROR_INPUT,
            "there is no database %s. Name another with --db, or add --create to wait for games",
            path);
    if (error->kind)
        return EXIT_BAD_INPUT;
    /* The referee and its bots come first, however many are watching. Threads inherit this. */
    setpriority(PRIO_PROCESS, 0, LOWEST_PRIORITY);
    Site site = {.archive.store = open_store(arguments, error), .standings = standings_cache_new()};
    Store *spare = site.archive.store ? open_store(arguments, error) : NULL;
    if (spare && archive_refresh(&site.archive, error))
        run_site(&site, spare, option_string(arguments, OPTION_HOST, "127.0.0.1"), port, error);
    standings_cache_free(site.standings);
    archive_free(&site.archive);
    store_close(site.archive.store);
    store_close(spare);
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
                {OPTION_HOST}},
    .run = serve,
};
