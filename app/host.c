/*
 * A host is one long activity of a session. Its runner plays the ladder, its desk takes requests,
 * and its final follows the ladder. The host itself keeps one errand at a time with the writer,
 * which stores the runner's steps and looks for rulings made by other processes. Every job on the
 * writer ends by reading the ladder again, so the runner always follows what is stored.
 */
#include "app/host.h"

#include "app/final.h"
#include "bots/catalog.h"
#include "db/ladders.h"
#include "db/tournaments.h"

#define POLL_INTERVAL MILLISECONDS(200)

/* The writer's while it is out. */
typedef struct {
    bool is_out;
    LadderSteps steps;
    /* What comes back: */
    bool has_news;
    Strings news, rulings;
    Ladder ladder;
    Error error;
} Errand;

struct Host {
    Activity activity; /* first, so that an Activity pointer is a Host pointer */
    Session *session;
    Tournament event; /* as it was at the start, with its openings */
    char *join_code;
    LadderRunner *runner;
    Desk *desk;
    Presences presences;
    Errand errand;
    int64_t last_action; /* the errand's too */
    Final final;
    Rater rater;
    int challenge_every_ms;
    Micros next_poll_at, next_challenge_at;
    Rng rng;
};

void host_submit(Host *host, HostRequest *request) {
    desk_submit(host->desk, request);
}

Presence host_presence(Host *host, int team) {
    return presences_get(&host->presences, team);
}

/* The errand. */

static void run_errand(void *context, Store *store) {
    Host *host = context;
    Errand *errand = &host->errand;
    int64_t last_action = host->last_action;
    if (errand->steps.count > 0)
        ladders_save(store, &host->event, &errand->steps, &errand->news, &errand->error);
    if (!errand->error.kind)
        actions_since(store, host->event.id, &host->last_action, &errand->rulings, &errand->error);
    errand->has_news = errand->steps.count > 0 || host->last_action != last_action;
    if (!errand->error.kind && errand->has_news)
        ladders_load(store, host->event.id, &errand->ladder, &errand->error);
    store_check_file(store, &errand->error);
}

static void send_errand(void *context);

static void on_errand_done(void *context) {
    Host *host = context;
    Errand *errand = &host->errand;
    if (errand->has_news && !errand->error.kind) {
        FOR_EACH (char *, sentence, &errand->news)
            session_tell(host->session, (Notice){0}, "%s", *sentence);
        FOR_EACH (char *, sentence, &errand->rulings)
            session_tell(host->session, (Notice){0}, "%s", *sentence);
        ladder_runner_follow(host->runner, &errand->ladder, &errand->steps);
        host->rater.is_stale = true;
    }
    host->final.is_settled &= !errand->has_news;
    session_fail(host->session, &errand->error);
    ladder_steps_free(&errand->steps);
    ladder_free(&errand->ladder);
    strings_free(&errand->news);
    strings_free(&errand->rulings);
    error_clear(&errand->error);
    errand->is_out = false;
    send_errand(host);
}

static void send_errand(void *context) {
    Host *host = context;
    if (host->errand.is_out || host->session->failure.kind)
        return;
    LadderSteps steps = ladder_runner_take_steps(host->runner);
    if (steps.count == 0 &&
        (session_is_interrupted(host->session) || clock_steady() < host->next_poll_at))
        return;
    host->errand = (Errand){true, steps};
    host->next_poll_at = clock_steady() + POLL_INTERVAL;
    writer_submit(host->session->writer, (WriterJob){run_errand, on_errand_done, host});
}

/* The demo. */

static void forget_request(HostRequest *request) {
    error_clear(&request->error);
    free((char *)request->name);
    free(request);
}

/* A challenge that is refused is simply lost. */
static void challenge_at_random(Host *host) {
    const Entrants *entrants = &ladder_runner_ladder(host->runner)->tournament.entrants;
    if (!host->challenge_every_ms || entrants->count < 2 ||
        clock_steady() < host->next_challenge_at)
        return;
    int team = rng_below(&host->rng, entrants->count),
        opponent = rng_below(&host->rng, entrants->count);
    if (team == opponent || !catalog_find(entrants->items[team].address))
        return;
    host->next_challenge_at = clock_steady() + MILLISECONDS(host->challenge_every_ms);
    HostRequest *request = NEW(HostRequest);
    *request = (HostRequest){HOST_CHALLENGE, team, string_copy(entrants->items[opponent].name),
                             .done = forget_request};
    host_submit(host, request);
}

/* The host as an activity of its session. */

static void on_tick(Activity *activity) {
    Host *host = (Host *)activity;
    session_fail(host->session, &pool_runtime(host->session->pool)->error);
    presences_update(&host->presences, host->runner);
    desk_advance(host->desk, host->runner);
    send_errand(host);
    final_tend(&host->final);
    challenge_at_random(host);
    rater_tend(&host->rater, false);
}

static void on_interrupt(Activity *activity) {
    Host *host = (Host *)activity;
    ladder_runner_stop(host->runner, REFEREE_SIGNALLED);
    desk_shut(host->desk);
    bool has_requests = desk_advance(host->desk, host->runner);
    send_errand(host);
    if (has_requests || host->errand.is_out || host->final.is_out || host->presences.trials > 0)
        return;
    host->rater.is_stale &= !host->session->failure.kind;
    if (!rater_tend(&host->rater, true))
        session_leave(host->session, activity);
}

/* Rating all of a long day's games takes a second, which a challenge must not wait for. So the
 * rater has a connection and a thread of its own. */
static void referee(Host *host, Ladder *ladder, Store *rating_store, int own_port) {
    Session *session = host->session;
    session_start(session, &host->event);
    session->policy.own_port = own_port;
    host->last_action = ladder->tournament.last_action;
    host->rater = (Rater){writer_start(&session->loop, rating_store, NULL, NULL), host->event.id,
                          .is_stale = true};
    host->runner =
        ladder_runner_open(session->pool, ladder, &host->event.openings, send_errand, host);
    host->final = (Final){session, &host->event, ladder_runner_ladder(host->runner)};
    session_join(session, &host->activity);
    session_run(session);
    writer_stop(host->rater.writer);
    error_clear(&host->rater.error);
    ladder_runner_free(host->runner);
    session_wait(session);
}

void host_run(Host *host, int own_port, Error *error) {
    Session *session = host->session;
    Ladder ladder = {0};
    Store *rating_store = NULL;
    if (ladders_load(session->store, host->event.id, &ladder, error))
        rating_store = store_open(session->options.database, STORE_WRITE, error);
    if (rating_store)
        referee(host, &ladder, rating_store, own_port);
    store_close(rating_store);
    ladder_free(&ladder);
    error_copy(error, &session->failure);
    desk_shut(host->desk);
}

/* Opening and closing. */

static bool find_event(Session *session, const Tournament *asked, Tournament *stored,
                       Error *error) {
    int64_t id = 0;
    if (!session_open_store(session, STORE_CREATE, error))
        return false;
    if (asked->name)
        tournaments_find_if_any(session->store, asked->name, &id, error);
    else
        tournaments_find_hosted(session->store, asked->kind, &id, error);
    if (!id || !tournaments_load(session->store, id, stored, error))
        return !error->kind;
    if (stored->hidden)
        return REFUSE_FOR(error, CAUSE_RULED, "%s is hidden, so it has no pages", stored->name);
    return stored->format == asked->format ||
           REFUSE_FOR(error, CAUSE_NAME_TAKEN, "%s is a %s, and not a %s", stored->name,
                      stored->kind, asked->kind);
}

/* Those that it has already stay as they are, since the organizer may have moved or withdrawn them.
 */
static bool enter_newcomers(Session *session, const Tournament *stored, const Entrants *asked,
                            Error *error) {
    Ruling ruling = {RULING_ADD, stored->name};
    FOR_EACH (const Entrant, entrant, asked) {
        if (tournament_find(stored, entrant->name) != NOBODY ||
            tournaments_had_name(session->store, stored->id, entrant->name))
            continue;
        LIST_PUSH(&ruling.entries, (Entry){string_copy(entrant->name),
                                           string_copy(entrant->version), .label = entrant->name});
        address_read(entrant->address, &ruling.entries.items[ruling.entries.count - 1].address,
                     error);
    }
    RulingOutcome outcome = {0};
    if (!error->kind && ruling.entries.count > 0)
        rule(session->store, &ruling, &outcome, error);
    ruling_outcome_free(&outcome);
    entries_free(&ruling.entries);
    return !error->kind;
}

static bool open_event(Session *session, HostOptions *options, Tournament *event, Error *error) {
    Tournament *asked = &options->tournament;
    if (!find_event(session, asked, event, error))
        return false;
    if (!event->id) {
        *event = *asked;
        *asked = (Tournament){0};
        event->pairs = 1;
        return session_create(session, event, NULL, error);
    }
    adjustments_apply(&options->adjustments, event);
    free(event->allowed_networks);
    event->allowed_networks = string_copy(asked->allowed_networks);
    tournament_generate_openings(event);
    session_show_commands(session, event);
    return session_reopen(session, event, error) &&
           enter_newcomers(session, event, &asked->entrants, error);
}

Host *host_open(Session *session, HostOptions *options, Error *error) {
    Host *host = NEW(Host);
    host->activity = (Activity){on_tick, on_interrupt};
    host->session = session;
    host->challenge_every_ms = options->challenge_every_ms;
    host->rng = rng_seeded((uint64_t)clock_calendar());
    session->relays = relays_new();
    presences_init(&host->presences);
    host->desk = desk_new(session, &host->event, &host->presences);
    if (open_event(session, options, &host->event, error))
        host->join_code =
            teams_set_join_code(session->store, host->event.id, options->join_code, error);
    tournament_free(&options->tournament);
    if (!error->kind)
        return host;
    host_close(host);
    return NULL;
}

int64_t host_tournament_id(const Host *host) {
    return host->event.id;
}

const char *host_name(const Host *host) {
    return host->event.name;
}

const char *host_join_code(const Host *host) {
    return host->join_code;
}

Relays *host_relays(const Host *host) {
    return host->session->relays;
}

void host_close(Host *host) {
    if (!host)
        return;
    desk_shut(host->desk);
    desk_free(host->desk);
    presences_free(&host->presences);
    tournament_free(&host->event);
    free(host->join_code);
    free(host);
}
