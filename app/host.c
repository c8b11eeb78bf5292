/*
 * A host is one long activity of a session. It plays the ladder or the league, takes requests at
 * its desk, and plays the final afterwards.
 */
#include "app/host.h"

#include "app/final.h"
#include "app/ladder_play.h"
#include "bots/catalog.h"
#include "db/tournaments.h"

struct Host {
    Activity activity; /* first, so that an Activity pointer is a Host pointer */
    Session *session;
    Tournament event; /* as it was at the start, with its openings */
    char *join_code;
    LadderPlay *play;
    LadderRunner *runner; /* the play's */
    Desk *desk;
    Presences presences;
    Final final;
    int challenge_every_ms;
    Micros next_challenge_at;
    Rng rng;
};

void host_submit(Host *host, HostRequest *request) {
    desk_submit(host->desk, request);
}

Presence host_presence(Host *host, int team) {
    return presences_get(&host->presences, team);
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

static void on_change(void *context) {
    ((Host *)context)->final.is_settled = false;
}

static bool has_trial(void *context, int team) {
    return host_presence(context, team).trial != 0;
}

static void on_tick(Activity *activity) {
    Host *host = (Host *)activity;
    presences_update(&host->presences, host->runner);
    desk_advance(host->desk, host->runner);
    ladder_play_tend(host->play);
    final_tend(&host->final);
    challenge_at_random(host);
}

static void on_interrupt(Activity *activity) {
    Host *host = (Host *)activity;
    bool is_wound_up = ladder_play_wind_up(host->play, REFEREE_SIGNALLED);
    desk_shut(host->desk);
    bool has_requests = desk_advance(host->desk, host->runner);
    if (is_wound_up && !has_requests && !host->final.is_out && host->presences.trials == 0)
        session_leave(host->session, activity);
}

void host_run(Host *host, int own_port, Error *error) {
    Session *session = host->session;
    session->policy.own_port = own_port;
    host->play =
        ladder_play_start(session, &host->event, &(LadderHooks){on_change, has_trial, host}, error);
    if (host->play) {
        host->runner = ladder_play_runner(host->play);
        host->final = (Final){session, &host->event, ladder_runner_ladder(host->runner)};
        session_join(session, &host->activity);
        session_run(session);
        ladder_play_finish(host->play);
    }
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
        return terms_check(event, error) && session_create(session, event, NULL, error);
    }
    adjustments_apply(&options->adjustments, event);
    free(event->allowed_networks);
    event->allowed_networks = string_copy(asked->allowed_networks);
    tournament_generate_openings(event);
    session_show_commands(session, event);
    return terms_check(event, error) && session_reopen(session, event, error) &&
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
