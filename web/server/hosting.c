/*
 * The server's thread passes a request for one of ROUTES to the hosting's own thread, and any other
 * to the site. That thread checks the role, the body and the rate, and calls the route. A route
 * that only reads answers at once. One that changes something forwards an order to the host, and
 * when that has been stored the exchange joins the queue again, to be answered.
 *
 * So the referee never composes a page, and this thread never waits for the referee.
 */
#include "web/server/hosting.h"

#include "base/hash.h"
#include "base/unicode.h"
#include "referee/causes.h"
#include "web/server/api.h"
#include "web/server/hand.h"
#include "web/server/newcomer.h"
#include "web/server/organizer.h"
#include "web/server/relay.h"
#include "web/server/site.h"
#include "web/server/team.h"

#include <arpa/inet.h>
#include <assert.h>
#include <pthread.h>
#include <string.h>
#include <strings.h>

typedef enum { ROLE_ANYONE, ROLE_NEWCOMER, ROLE_PLAYER, ROLE_TEAM, ROLE_ORGANIZER } Role;

typedef struct {
    const char *method, *path;
    Role role; /* a newcomer has the join code in its body, and the last three have a token */
    Rate rate; /* a team's own, or else its client's */
    HttpResponse *(*begin)(Exchange *exchange);
    HttpResponse *(*finish)(Exchange *exchange); /* once the host has stored its order */
    Field fields[MAX_FIELDS];
} Route;

#define REQUIRED(key)                                                                              \
    { key, .is_required = true }

/* clang-format off */
static const Route ROUTES[] = {
    {"GET", "/api/guide", ROLE_ANYONE, NO_RATE, newcomer_get_guide},
    {"GET", "/api/starter", ROLE_ANYONE, NO_RATE, newcomer_get_starter},
    {"GET", "/api/relay", ROLE_ANYONE, NO_RATE, relay_get_file},
    {"POST", "/api/invitation", ROLE_NEWCOMER, NO_RATE, newcomer_invite, NULL,
        {REQUIRED("join_code"), REQUIRED("base")}},
    {"POST", "/api/teams", ROLE_NEWCOMER, RATE_NEW_TEAMS, newcomer_join, newcomer_joined,
        {REQUIRED("name"), REQUIRED("join_code")}},
    {"GET", "/api/team", ROLE_TEAM, NO_RATE, team_get},
    {"GET", "/api/team/game", ROLE_TEAM, NO_RATE, team_get_game},
    {"GET", "/api/team/notes", ROLE_TEAM, NO_RATE, exchange_reply_with_notes},
    {"PATCH", "/api/team", ROLE_TEAM, RATE_CHANGES, team_change, team_get,
        {{"url"}, {"version"}, {"available"}}},
    {"POST", "/api/relay", ROLE_TEAM, RATE_CHANGES, relay_link, NULL,
        {REQUIRED("url"), REQUIRED("id"), {"link", FIELD_NUMBER, .is_required = true}}},
    {"POST", "/api/challenges", ROLE_TEAM, RATE_CHALLENGES, team_challenge, team_accepted,
        {REQUIRED("opponent")}},
    {"POST", "/api/checks", ROLE_TEAM, RATE_TRIALS, team_check, team_accepted},
    {"POST", "/api/practice", ROLE_TEAM, RATE_TRIALS, team_practise, team_accepted,
        {REQUIRED("opponent"), {"seat"}, {"size", FIELD_NUMBER}}},
    {"POST", "/api/team/hand", ROLE_TEAM, RATE_TRIALS, hand_begin, hand_begun,
        {{"seat"}, {"size", FIELD_NUMBER}, {"patience_ms", FIELD_NUMBER}}},
    {"POST", "/api/hand", ROLE_ANYONE, RATE_HAND_GAMES, hand_begin, hand_begun,
        {REQUIRED("opponent"), {"seat"}, {"size", FIELD_NUMBER}, {"patience_ms", FIELD_NUMBER}}},
    {"GET", "/api/hand", ROLE_PLAYER, NO_RATE, hand_look, hand_show},
    {"PATCH", "/api/hand", ROLE_PLAYER, NO_RATE, hand_move, hand_show, {REQUIRED("move")}},
    {"DELETE", "/api/hand", ROLE_PLAYER, NO_RATE, hand_leave, hand_show},
    {"GET", "/api/organizer", ROLE_ORGANIZER, NO_RATE, organizer_get},
    {"GET", "/api/organizer/game", ROLE_ORGANIZER, NO_RATE, organizer_get_game},
    {"GET", "/api/organizer/notes", ROLE_ORGANIZER, NO_RATE, exchange_reply_with_notes},
    {"POST", "/api/rulings", ROLE_ORGANIZER, NO_RATE, organizer_rule, organizer_ruled,
        {REQUIRED("action"), {"note"}, {"tournament"}, {"name"}, {"url"}, {"new_name"}, {"reason"},
         {"version"}, {"benchmarks"}, {"pairs", FIELD_NUMBER},
         {"games", FIELD_NUMBERS}, {"add", FIELD_NUMBER}, {"take", FIELD_NUMBER},
         {"id", FIELD_NUMBER}, {"top", FIELD_NUMBER}, {"third_place", FIELD_FLAG},
         {"hold", FIELD_FLAG}, {"round", FIELD_NUMBER}}},
};
/* clang-format on */

/* Any other refusal has status 400. */
static const struct {
    int status;
    const char *word; /* for the page to explain; such a refusal also gets the front end's advice */
    const char *key;  /* that the message is about */
} REFUSALS[CAUSE_COUNT] = {
    [CAUSE_LOOPBACK] = {HTTP_BAD_REQUEST, "loopback"},
    [CAUSE_NOT_ALLOWED] = {HTTP_BAD_REQUEST, "not_allowed"},
    [CAUSE_OWN_PORT] = {HTTP_BAD_REQUEST, "own_port"},
    [CAUSE_UNKNOWN_HOST] = {HTTP_BAD_REQUEST, "unknown_host"},
    [CAUSE_ADDRESS_TAKEN] = {HTTP_CONFLICT, "taken"},
    [CAUSE_CONFLICT] = {HTTP_CONFLICT},
    [CAUSE_FULL] = {HTTP_CONFLICT},
    [CAUSE_NO_SUCH_BOT] = {HTTP_NOT_FOUND},
    [CAUSE_RULED] = {HTTP_CONFLICT},
    [CAUSE_NO_SUCH_RULING] = {HTTP_NOT_FOUND},
    [CAUSE_NO_SUCH_GAME] = {HTTP_NOT_FOUND},
    [CAUSE_NO_SUCH_TOURNAMENT] = {HTTP_NOT_FOUND},
    [CAUSE_BAD_NOTE] = {.key = "note"},
};

typedef struct {
    Exchange exchange; /* first, so that an Exchange pointer is a Job pointer */
    Hosting *hosting;
    const Route *route;
} Job;

typedef LIST(Job *) Jobs;

struct Hosting {
    HostingOptions options;
    Token organizer;
    Backend backend;
    Site *site;
    pthread_t thread;
    atomic_bool is_open; /* all of the above is set before this is */
    /* The mutex guards these. */
    pthread_mutex_t mutex;
    pthread_cond_t has_news;
    Jobs reads, changes;
    bool is_closing;
};

/* Who is asking. */

static bool is_numeric(const char *address) {
    struct in6_addr bytes;
    return inet_pton(AF_INET, address, &bytes) == 1 || inet_pton(AF_INET6, address, &bytes) == 1;
}

/* A proxy adds its own peer to the end of the header. Whatever comes before is the client's word.
 */
static char *find_client(const Networks *proxies, const HttpRequest *request) {
    char *peer = http_request_peer(request);
    char *list = string_copy(http_request_last_header(request, "X-Forwarded-For"));
    const char *address = peer;
    if (list && networks_contain(proxies, peer)) {
        char *comma = strrchr(list, ',');
        const char *last = string_trim(comma ? comma + 1 : list);
        address = is_numeric(last) ? last : peer;
    }
    /* A socket on :: sees an IPv4 client in this form. */
    const char *inner = string_after(address, "::ffff:");
    char *client = string_copy(inner && is_numeric(inner) && !strchr(inner, ':') ? inner : address);
    free(list);
    free(peer);
    return client;
}

static int account_of_client(const Exchange *exchange) {
    return rates_account(exchange->backend->rates, exchange->client);
}

/* A token is too long to guess, so a right one is let in however many wrong ones its room sends. */
static bool check_token(Exchange *exchange, Role needed, const Token *organizer) {
    static const char SCHEME[] = "Bearer ";
    const char *header = http_request_header(exchange->request, "Authorization");
    if (!header || strncasecmp(header, SCHEME, strlen(SCHEME)) != 0)
        return exchange_refuse(
            exchange, HTTP_UNAUTHORIZED,
            "this needs the token of a secret link, as Authorization: Bearer TOKEN");
    const char *token = header + strlen(SCHEME);
    if (needed == ROLE_PLAYER) { /* only the host knows the keys of the games by hand */
        exchange->order.key = token;
        return true;
    }
    if (token_equals(token, organizer->text))
        return needed == ROLE_ORGANIZER ||
               exchange_refuse(exchange, HTTP_FORBIDDEN,
                               "this is for a team, and that token is the organizer's");
    if (!teams_find_by_token(exchange->backend->store, exchange->backend->event, token,
                             &exchange->team, &exchange->error))
        return false;
    if (exchange->team != NOBODY)
        return needed == ROLE_TEAM ||
               exchange_refuse(exchange, HTTP_FORBIDDEN,
                               "this is for the organizer, and that token is a team's");
    exchange_spend(exchange, RATE_WRONG_TOKENS, account_of_client(exchange));
    return exchange_refuse(
        exchange, HTTP_UNAUTHORIZED,
        "that link is wrong, or a newer one has replaced it. Its token is not the join code");
}

/* A code may be short, so past the rate it is not looked at: the answer would tell a right guess.
 */
static bool check_join_code(Exchange *exchange) {
    if (!exchange_is_within(exchange, RATE_WRONG_CODES, account_of_client(exchange)))
        return false;
    char *typed = body_name(exchange->body, "join_code");
    char *given = unicode_fold(typed),
         *right = unicode_fold(host_join_code(exchange->backend->host));
    bool is_right = token_equals(given, string_trim(right));
    free(right);
    free(given);
    free(typed);
    if (is_right)
        return true;
    exchange_spend(exchange, RATE_WRONG_CODES, account_of_client(exchange));
    return exchange_refuse(exchange, HTTP_FORBIDDEN, "that is not the join code");
}

static bool admit(Job *job) {
    Exchange *exchange = &job->exchange;
    const Route *route = job->route;
    exchange->client = find_client(&job->hosting->options.proxies, exchange->request);
    if (route->role >= ROLE_PLAYER && !check_token(exchange, route->role, &job->hosting->organizer))
        return false;
    if (string_equals(route->method, "POST") || string_equals(route->method, "PATCH")) {
        const Text *body = http_request_body(exchange->request);
        exchange->body =
            body_parse(text_string(body), body->length, route->fields, &exchange->error);
        if (!exchange->body)
            return false;
    }
    if (route->role == ROLE_NEWCOMER && !check_join_code(exchange))
        return false;
    return route->rate == NO_RATE ||
           exchange_spend(exchange, route->rate,
                          route->role == ROLE_TEAM ? exchange->team : account_of_client(exchange));
}

/* Answering. */

static char *word_refusal(const Job *job) {
    const Error *error = &job->exchange.error;
    if (REFUSALS[error->cause].word)
        return job->hosting->options.explain(error);
    if (REFUSALS[error->cause].key)
        return string_format("%s %s", REFUSALS[error->cause].key, error->message);
    /* Trouble that is not the request's fault may name paths of this machine. */
    bool is_shown = error->kind == ERROR_INPUT || job->route->role == ROLE_ORGANIZER;
    return string_copy(is_shown ? error->message : "the referee cannot do that just now");
}

static HttpResponse *refusal(const Job *job) {
    const Exchange *exchange = &job->exchange;
    assert(exchange->error.kind);
    int status = exchange->status ? exchange->status : REFUSALS[exchange->error.cause].status;
    if (!status)
        status = exchange->error.kind == ERROR_INPUT ? HTTP_BAD_REQUEST : HTTP_UNAVAILABLE;
    char *message = word_refusal(job);
    cJSON *document = api_error(message);
    free(message);
    if (REFUSALS[exchange->error.cause].word)
        json_add_string(document, "cause", REFUSALS[exchange->error.cause].word);
    HttpResponse *response = api_response(status, document);
    if (status == HTTP_UNAUTHORIZED)
        http_response_add_header(response, "WWW-Authenticate", "Bearer");
    if (status == HTTP_TOO_MANY_REQUESTS) {
        char *seconds = string_format("%d", exchange->retry_after);
        http_response_add_header(response, "Retry-After", seconds);
        free(seconds);
    }
    return response;
}

static void enqueue(Job *job) {
    Hosting *hosting = job->hosting;
    pthread_mutex_lock(&hosting->mutex);
    Jobs *queue = string_equals(job->route->method, "GET") ? &hosting->reads : &hosting->changes;
    LIST_PUSH(queue, job);
    pthread_cond_signal(&hosting->has_news);
    pthread_mutex_unlock(&hosting->mutex);
}

static void on_order_done(HostRequest *order) {
    enqueue((Job *)order);
}

static void work(Job *job) {
    Exchange *exchange = &job->exchange;
    HttpResponse *response = NULL;
    if (exchange->is_forwarded) {
        error_copy(&exchange->error, &exchange->order.error);
        response = exchange->error.kind ? NULL : job->route->finish(exchange);
    } else if (admit(job)) {
        response = job->route->begin(exchange);
        if (exchange->is_forwarded && !exchange->error.kind) {
            exchange->order.done = on_order_done;
            host_submit(exchange->backend->host, &exchange->order);
            return;
        }
    }
    if (!response)
        response = refusal(job);
    http_response_add_header(response, "Cache-Control", "no-store");
    http_respond(exchange->request, response);
    exchange_free(exchange);
    free(job);
}

static Jobs take_all(Hosting *hosting, Jobs *queue) {
    pthread_mutex_lock(&hosting->mutex);
    Jobs jobs = *queue;
    *queue = (Jobs){0};
    pthread_mutex_unlock(&hosting->mutex);
    return jobs;
}

static void work_on_changes(Hosting *hosting) {
    Jobs changes = take_all(hosting, &hosting->changes);
    FOR_EACH (Job *, job, &changes)
        work(*job);
    free(changes.items);
}

/* False once it is closing and no job is left. */
static bool await_jobs(Hosting *hosting) {
    pthread_mutex_lock(&hosting->mutex);
    while (hosting->reads.count + hosting->changes.count == 0 && !hosting->is_closing)
        pthread_cond_wait(&hosting->has_news, &hosting->mutex);
    bool has_jobs = hosting->reads.count + hosting->changes.count > 0;
    pthread_mutex_unlock(&hosting->mutex);
    return has_jobs;
}

/* Changes get a turn after every read, so a challenge never waits behind a roomful of pages. */
static void *run_hosting(void *context) {
    Hosting *hosting = context;
    while (await_jobs(hosting)) {
        work_on_changes(hosting);
        Jobs reads = take_all(hosting, &hosting->reads);
        FOR_EACH (Job *, job, &reads) {
            work(*job);
            work_on_changes(hosting);
        }
        free(reads.items);
    }
    return NULL;
}

static void refuse_method(HttpRequest *request, const char *allowed) {
    char *message = string_format("this path takes only %s", allowed);
    HttpResponse *response = api_refusal(HTTP_BAD_METHOD, message);
    http_response_add_header(response, "Allow", allowed);
    http_respond(request, response);
    free(message);
}

void hosting_handle(void *context, HttpRequest *request) {
    Hosting *hosting = context;
    if (!hosting->is_open) {
        http_respond(request, api_refusal(HTTP_UNAVAILABLE, "the event is starting"));
        return;
    }
    const char *method = http_request_method(request);
    const Route *found = NULL;
    Text allowed = {0};
    for (const Route *route = ROUTES; route < ROUTES + COUNT_OF(ROUTES); route++) {
        if (!string_equals(route->path, http_request_path(request)))
            continue;
        text_format(&allowed, "%s%s", allowed.length ? ", " : "", route->method);
        if (string_equals(route->method, string_equals(method, "HEAD") ? "GET" : method))
            found = route;
    }
    if (found) {
        Job *job = NEW(Job);
        *job = (Job){
            {.backend = &hosting->backend, .request = request, .team = NOBODY}, hosting, found};
        enqueue(job);
    } else if (allowed.length > 0) {
        refuse_method(request, text_string(&allowed));
    } else {
        site_handle(hosting->site, request);
    }
    text_free(&allowed);
}

/* Opening and closing. */

Hosting *hosting_new(const HostingOptions *options) {
    Hosting *hosting = NEW(Hosting);
    *hosting = (Hosting){.options = *options,
                         .organizer = token_new(),
                         .backend.rates = rates_new(hash_string(0, token_new().text)),
                         .mutex = PTHREAD_MUTEX_INITIALIZER,
                         .has_news = PTHREAD_COND_INITIALIZER};
    return hosting;
}

bool hosting_open(Hosting *hosting, Host *host, Error *error) {
    const HostingOptions *options = &hosting->options;
    Backend *backend = &hosting->backend;
    backend->host = host;
    backend->event = host_tournament_id(host);
    backend->store = store_open(options->path, STORE_READ, error);
    backend->publisher = publisher_open(options->path, false, error);
    backend->publisher.hosted = backend->event;
    if (error->kind)
        return false;
    hosting->site = site_open(&(SiteOptions){.path = options->path,
                                             .host = options->host,
                                             .hosted = backend->event,
                                             .explain = options->explain},
                              error);
    if (!hosting->site)
        return false;
    if (pthread_create(&hosting->thread, NULL, run_hosting, hosting) != 0)
        return FAIL(error, ERROR_SYSTEM, "cannot start a thread for the teams' pages");
    hosting->is_open = true;
    return true;
}

void hosting_close(Hosting *hosting) {
    pthread_mutex_lock(&hosting->mutex);
    hosting->is_closing = true;
    pthread_cond_signal(&hosting->has_news);
    pthread_mutex_unlock(&hosting->mutex);
    if (hosting->is_open)
        pthread_join(hosting->thread, NULL);
    site_close(hosting->site);
    store_close(hosting->backend.publisher.store);
    store_close(hosting->backend.store);
    free(hosting->backend.rates);
    free(hosting);
}

HostingLinks hosting_links(const Hosting *hosting, const char *base) {
    const char *name = host_name(hosting->backend.host),
               *code = host_join_code(hosting->backend.host);
    return (HostingLinks){
        newcomer_link(base, "join", (const char *[]){"code", code, NULL}),
        newcomer_link(base, "projector", (const char *[]){"t", name, "code", code, NULL}),
        newcomer_link(base, "organizer", (const char *[]){"token", hosting->organizer.text, NULL}),
    };
}

void hosting_links_free(HostingLinks *links) {
    free(links->teams);
    free(links->projector);
    free(links->organizer);
}
