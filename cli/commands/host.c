/*
 * The port is taken first, so that a port that cannot be had leaves no new event behind. The event
 * is then opened, and this thread becomes its referee.
 */
#include "app/host.h"
#include "base/qr.h"
#include "cli/advice.h"
#include "cli/commands.h"
#include "cli/console.h"
#include "cli/interrupt.h"
#include "cli/setup.h"
#include "cli/terminal.h"
#include "referee/causes.h"
#include "web/server/hosting.h"

#include <pthread.h>
#include <string.h>
#include <sys/resource.h>

#define LOOPBACK_NETWORKS "127.0.0.0/8,::1"

enum {
    DEFAULT_PORT = 8000,
    DEFAULT_GRACE_MS = 10000,
    DEFAULT_OUTAGE_WAIT_MS = 86400000,
    DEMO_CHALLENGE_EVERY_MS = 4000,
    WEB_NICENESS = 5,
    QR_MARGIN = 2,
};

/* All are quick. Ten teams have up to 225 matches to play, which takes a quarter of an hour or
 * more. */
static const char *const DEMO_BOTS[] = {
    "Amber Owls=reference",
    "Blue Herons=flood",
    "Copper Foxes=forager",
    "Dusty Moths=forager:weights=start",
    "Early Larks=search:depth=1",
    "Fleet Hares=search:depth=2",
    "Golden Bees=search:depth=3",
    "Hazel Mice=search:depth=2,weights=start",
    "Ivory Swans=search:depth=1,weights=start",
    "Jade Newts=search:nodes=500",
};

/* Reading the options. */

static bool read_networks(const Arguments *arguments, OptionId id, Networks *networks,
                          Error *error) {
    if (networks_parse(option_string(arguments, id, ""), networks, error))
        return true;
    error_prefix(error, "--%s", OPTIONS[id].name);
    return false;
}

static bool read_allowed(const Arguments *arguments, Tournament *event, Error *error) {
    Networks networks = {0};
    bool is_valid = read_networks(arguments, OPTION_ALLOW, &networks, error);
    free(networks.items);
    const char *given = option_string(arguments, OPTION_ALLOW, NULL);
    event->allowed_networks =
        option_given(arguments, OPTION_DEMO)
            ? string_format("%s%s" LOOPBACK_NETWORKS, given ? given : "", given ? "," : "")
            : string_copy(given);
    return is_valid;
}

static bool read_bots(const Arguments *arguments, Tournament *event, Error *error) {
    LIST(const char *) words = {0};
    for (size_t i = 0; option_given(arguments, OPTION_DEMO) && i < COUNT_OF(DEMO_BOTS); i++)
        LIST_PUSH(&words, DEMO_BOTS[i]);
    for (int i = 0; i < arguments->word_count; i++)
        LIST_PUSH(&words, arguments->words[i]);
    Arguments with_demo = *arguments;
    with_demo.words = words.items;
    with_demo.word_count = words.count;
    setup_read_bots(&with_demo, event, error);
    free(words.items);
    return !error->kind;
}

static bool read_event(const Arguments *arguments, HostOptions *options, Error *error) {
    Tournament *event = &options->tournament;
    *event = setup_defaults(KIND_LADDER);
    event->grace_ms = DEFAULT_GRACE_MS;
    event->outage_wait_ms = DEFAULT_OUTAGE_WAIT_MS;
    const char *format = option_string(arguments, OPTION_HOSTED_FORMAT, KIND_LADDER);
    if (!tournament_set_kind(event, format) || !tournament_is_hosted(event))
        return REFUSE(error, "\"%s\" is not a format to host; --format takes: %s", format,
                      OPTIONS[OPTION_HOSTED_FORMAT].hints.words);
    options->join_code = option_string(arguments, OPTION_JOIN_CODE, NULL);
    if (options->join_code && !name_check(options->join_code, error)) {
        error_prefix(error, "--join-code");
        return false;
    }
    if (!setup_read_options(arguments, event, error) || !read_allowed(arguments, event, error))
        return false;
    if (option_given(arguments, OPTION_DEMO)) {
        if (!tournament_is_league(event))
            options->challenge_every_ms = DEMO_CHALLENGE_EVERY_MS;
        else if (!option_given(arguments, OPTION_REST))
            event->terms.rest_ms = DEMO_CHALLENGE_EVERY_MS;
        event->name = event->name ? event->name : string_copy("demo");
    }
    setup_read_adjustments(arguments, &options->adjustments, error);
    return read_bots(arguments, event, error);
}

static bool read_public_url(const Arguments *arguments, Url *url, Error *error) {
    const char *text = option_string(arguments, OPTION_PUBLIC_URL, NULL);
    if (text && (!strstr(text, "://") || strchr(text, '?')))
        return REFUSE(
            error,
            "--public-url takes a whole URL with no query, such as https://example.org/kings/");
    if (!text || url_parse(text, url, error))
        return true;
    error_prefix(error, "--public-url");
    return false;
}

/* The announcement. */

/* For a server that listens everywhere: this machine's address in the teams' networks if it has one
 * there, or else any that is not loopback. Caller frees. */
static char *find_own_address(const Arguments *arguments) {
    Networks allowed = {0};
    read_networks(arguments, OPTION_ALLOW, &allowed, &(Error){0}); /* it has been read before */
    uv_interface_address_t *interfaces = NULL;
    int count = 0;
    uv_interface_addresses(&interfaces, &count);
    char *best = NULL;
    for (const uv_interface_address_t *each = interfaces; each && each < interfaces + count;
         each++) {
        char address[INET_ADDRSTRLEN];
        if (each->is_internal || each->address.address4.sin_family != AF_INET)
            continue;
        uv_ip4_name(&each->address.address4, address, sizeof address);
        if (!best || (networks_contain(&allowed, address) && !networks_contain(&allowed, best))) {
            free(best);
            best = string_copy(address);
        }
    }
    uv_free_interface_addresses(interfaces, count);
    free(allowed.items);
    return best ? best : string_copy("127.0.0.1");
}

/* The page's URL as others can open it. Caller frees. */
static char *find_base(const Arguments *arguments, const HttpServer *server,
                       const Url *public_url) {
    const char *host = option_string(arguments, OPTION_HOST, "");
    if (public_url->text)
        return string_format("%s/", public_url->text);
    if (!string_equals(host, "0.0.0.0") && !string_equals(host, "::"))
        return string_copy(http_server_url(server));
    char *address = find_own_address(arguments);
    char *base = string_format("http://%s:%d/", address, http_server_port(server));
    free(address);
    return base;
}

static bool is_dark(const Strings *rows, int x, int y) {
    return x >= 0 && y >= 0 && x < rows->count && y < rows->count && rows->items[y][x] == '1';
}

/* Two rows to a line. The colours are set even under NO_COLOR, since a camera needs dark on light.
 */
static void print_qr_code(const char *link) {
    static const char *const BLOCKS[2][2] = {{" ", "▄"}, {"▀", "█"}};
    Strings rows = {0};
    Error ignored = {0}; /* the link is there to be typed */
    qr_encode(link, &rows, &ignored);
    for (int y = -QR_MARGIN; rows.count > 0 && y < rows.count + QR_MARGIN; y += 2) {
        fputs("  \033[30;107m", stdout);
        for (int x = -QR_MARGIN; x < rows.count + QR_MARGIN; x++)
            fputs(BLOCKS[is_dark(&rows, x, y)][is_dark(&rows, x, y + 1)], stdout);
        puts("\033[0m");
    }
    error_clear(&ignored);
    strings_free(&rows);
}

/* The web side. */

typedef struct {
    Hosting *hosting;
    const char *address;
    int port;
    HttpServer *server;
    Host *host;
    Error *error;
} Web;

static void announce(const Arguments *arguments, const Web *web, const Url *public_url) {
    char *base = find_base(arguments, web->server, public_url);
    HostingLinks links = hosting_links(web->hosting, base);
    terminal_print(stdout, "Hosting %s on %s until Ctrl-C\n", host_name(web->host),
                   http_server_url(web->server));
    if (terminal_is_interactive(stdout))
        print_qr_code(links.teams);
    terminal_print(stdout,
                   "Teams:     %s\nJoin code: %s\nProjector: %s\nOrganizer: %s\n"
                   "Keep the organizer's link secret. It is new at each start.\n",
                   links.teams, host_join_code(web->host), links.projector, links.organizer);
    fflush(stdout);
    hosting_links_free(&links);
    free(base);
}

/* Starts the server, or once there is a host, the routes. The referee and its bots come before any
 * page. On Linux a priority belongs to one thread, passes to those that it starts, and cannot be
 * raised again, so this runs on a thread of its own. */
static void *start_humbly(void *context) {
    Web *web = context;
    setpriority(PRIO_PROCESS, 0, getpriority(PRIO_PROCESS, 0) + WEB_NICENESS);
    if (web->host)
        hosting_open(web->hosting, web->host, web->error);
    else
        web->server =
            http_server_start(web->address, web->port, hosting_handle, web->hosting, web->error);
    if (!web->server && web->error->kind == ERROR_SYSTEM)
        web->error->cause = CAUSE_PORT_TAKEN;
    return NULL;
}

static bool start(Web *web) {
    pthread_t thread;
    if (pthread_create(&thread, NULL, start_humbly, web) != 0)
        return FAIL(web->error, ERROR_SYSTEM, "cannot start a thread for the web page");
    pthread_join(thread, NULL);
    return !web->error->kind;
}

static void run_event(Console *console, HostOptions *options, Error *error) {
    const Arguments *arguments = console->arguments;
    Web web = {.address = option_string(arguments, OPTION_HOST, "127.0.0.1"),
               .port = DEFAULT_PORT,
               .error = error};
    /* Behind a proxy the page has a name of its own, though the server listens only on loopback. */
    bool is_proxied =
        option_given(arguments, OPTION_PROXY) || option_given(arguments, OPTION_PUBLIC_URL);
    HostingOptions web_options = {option_database(arguments), is_proxied ? "0.0.0.0" : web.address,
                                  .explain = advice_for_error};
    Url public_url = {0};
    read_networks(arguments, OPTION_PROXY, &web_options.proxies, error);
    option_int(arguments, OPTION_PORT, 0, 65535, &web.port, error);
    read_public_url(arguments, &public_url, error);
    web.hosting = hosting_new(&web_options);
    if (!error->kind && start(&web))
        web.host = host_open(&console->session, options, error);
    if (web.host && start(&web)) {
        interrupt_catch_all();
        announce(arguments, &web, &public_url);
        host_run(web.host, http_server_port(web.server), error);
    }
    if (web.server)
        http_server_stop(web.server);
    hosting_close(web.hosting);
    host_close(web.host);
    url_free(&public_url);
    free(web_options.proxies.items);
}

static ExitCode host(const Arguments *arguments, Error *error) {
    Console console;
    HostOptions options = {0};
    console_open(&console, arguments, error);
    /* The same line carries on, and several tournaments at once cannot share one bar. */
    console.session.options.observer.stopped = NULL;
    console.session.options.observer.progress = NULL;
    if (!error->kind && read_event(arguments, &options, error))
        run_event(&console, &options, error);
    tournament_free(&options.tournament);
    adjustments_free(&options.adjustments);
    return console_close(&console, true, EXIT_DONE, error);
}

const Command COMMAND_HOST = {
    .name = "host",
    .operands = "[BOT...]",
    .summary = "Host an event that teams enter and play from their browsers",
    .details =
        "It prints a link for teams and a secret one for the organizer, and runs until it is\n"
        "stopped. The same line carries on after any stop.\n",
    .example = "kings host --demo\n"
               "  kings host --name hackday --host 0.0.0.0 --allow 192.168.1.0/24 reference",
    .max_words = ANY_NUMBER,
    .takes_bots = true,
    .options = {{OPTION_NAME,
                 "what to call the event (default: the open one, or its format and a number)"},
                {OPTION_HOSTED_FORMAT},
                LEAGUE_OPTIONS,
                {OPTION_DEMO},
                {OPTION_HOST},
                {OPTION_PORT, "the port to listen on; 0 takes a free one (default: 8000)"},
                {OPTION_ALLOW},
                {OPTION_JOIN_CODE},
                {OPTION_PUBLIC_URL},
                {OPTION_PROXY},
                ROSTER_OPTIONS,
                {OPTION_ALLOW_COMMANDS},
                {OPTION_OPENINGS},
                {OPTION_GRACE,
                 "how long a match that has begun waits for an absent bot (default: 10)"},
                {OPTION_OUTAGE_WAIT,
                 "how long to pause for a network outage before stopping (default: 86400)"},
                {OPTION_INSTANCES},
                {OPTION_DIRECTORY},
                REFEREE_OPTIONS},
    .run = host,
};
