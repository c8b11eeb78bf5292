#include "referee/arena/endpoint.h"

#include "referee/arena/identity.h"
#include "referee/game/verdict.h"

#include <assert.h>
#include <sys/stat.h>

#define START_PATIENCE SECONDS(30)
#define BUSY_PORT_PATIENCE SECONDS(3) /* a killed referee's bot may still be shutting down */
#define LATE_ANSWER_PATIENCE SECONDS(5)
#define ABSENT_PING_INTERVAL MILLISECONDS(500)

enum { MAX_STARTING = 16, MAX_NO_SHOWS = 3 };

static void enter(Endpoint *endpoint, EndpointState state) {
    endpoint->venue->starting +=
        (state == ENDPOINT_STARTING) - (endpoint->state == ENDPOINT_STARTING);
    endpoint->state = state;
    endpoint->state_since = venue_now(endpoint->venue);
    venue_wake(endpoint->venue);
}

static Micros time_in_state(const Endpoint *endpoint) {
    return venue_now(endpoint->venue) - endpoint->state_since;
}

bool endpoint_is_remote(const Endpoint *endpoint) {
    return endpoint->address->kind == ADDRESS_URLS;
}

bool endpoint_is_free(const Endpoint *endpoint) {
    return endpoint->state == ENDPOINT_IDLE && !endpoint->pinging && !endpoint->is_cold;
}

static void hang_up(Endpoint *endpoint) {
    if (endpoint->channel)
        channel_hang_up(endpoint->channel);
    endpoint->pinging = false;
}

static void endpoint_restart(Endpoint *endpoint, const char *why) {
    if (!endpoint->process || endpoint->state == ENDPOINT_STOPPING)
        return;
    venue_notice(endpoint->venue, "%s %s; restarting it (its log is %s)", endpoint->name, why,
                 endpoint->log_path);
    hang_up(endpoint);
    process_stop(endpoint->process);
    enter(endpoint, ENDPOINT_STOPPING);
}

static void give_up(Endpoint *endpoint, char *why) {
    Text tail = {0};
    process_add_log_tail(endpoint->process, &tail);
    error_set(&endpoint->venue->error, ERROR_SYSTEM, "%s did not start: %s. %s", endpoint->name,
              why, text_string(&tail));
    text_free(&tail);
    free(why);
}

static void note_absence(Endpoint *endpoint, const char *why, const Evidence *evidence) {
    if (endpoint->state != ENDPOINT_ABSENT) {
        endpoint->was_reported = !endpoint->venue->is_hushed;
        if (endpoint->was_reported)
            venue_notice(endpoint->venue, "%s is absent, and its games are put off: %s%s",
                         endpoint->name, why,
                         evidence->delivery == DELIVERY_UNTRUSTED
                             ? ". To trust it, give its file as --ca-file"
                             : "");
        endpoint->is_cold = endpoint->venue->options.warm_up > 0;
        enter(endpoint, ENDPOINT_ABSENT);
    }
    free(endpoint->absence);
    endpoint->absence = string_copy(why);
    evidence_free(&endpoint->absence_evidence);
    endpoint->absence_evidence = evidence_copy(evidence);
    endpoint->next_ping_at = venue_now(endpoint->venue) + ABSENT_PING_INTERVAL;
}

static void note_presence(Endpoint *endpoint) {
    if (endpoint->state == ENDPOINT_ABSENT && endpoint->was_reported)
        venue_notice(endpoint->venue, "%s is back", endpoint->name);
    endpoint->has_started = true;
    enter(endpoint, endpoint->is_cold ? ENDPOINT_WARMING : ENDPOINT_IDLE);
    endpoint->is_cold = false;
}

void endpoint_note_reply(Endpoint *endpoint, const Reply *reply) {
    venue_note_reply(endpoint->venue, reply);
    if (reply_is_silence(reply))
        endpoint->silent_at = venue_now(endpoint->venue);
    else if (!reply_is_our_fault(reply))
        endpoint->answered_at = venue_now(endpoint->venue);
}

static void on_ping(void *context, const Reply *reply) {
    Endpoint *endpoint = context;
    endpoint_note_reply(endpoint, reply);
    if (reply_is_our_fault(reply)) {
        hang_up(endpoint);
        return;
    }
    endpoint->last_chance_at = endpoint->pinged_at;
    Greeting greeting;
    Fault fault = verdict_on_greeting(REQUEST_PING, reply, &greeting);
    if (!fault.detail) {
        note_presence(endpoint);
    } else if (!endpoint_is_remote(endpoint)) {
        /* Some servers listen only on ::1, some only on 127.0.0.1. */
        endpoint->try_ipv6 ^= reply->delivery == DELIVERY_NO_CONNECTION;
        endpoint->next_ping_at =
            venue_now(endpoint->venue) + LESSER(time_in_state(endpoint) / 10, MILLISECONDS(100));
        if (reply->delivery != DELIVERY_NO_CONNECTION) {
            free(endpoint->absence);
            endpoint->absence = string_copy(fault.detail);
        }
    } else {
        Request ping = request_ping();
        Evidence evidence = evidence_of(&ping, reply, 0);
        note_absence(endpoint, fault.detail, &evidence);
        evidence_free(&evidence);
    }
    free(fault.detail);
    hang_up(endpoint);
}

void endpoint_ping(Endpoint *endpoint) {
    Request ping = request_ping();
    endpoint->pinging = true;
    endpoint->pinged_at = venue_now(endpoint->venue);
    channel_send(endpoint->channel, &ping, on_ping, endpoint);
}

static void ping_if_ours(Endpoint *endpoint) {
    Error taken = {0};
    if (claims_take(endpoint->venue->options.claims, endpoint->identity, &taken)) {
        endpoint_ping(endpoint);
    } else {
        note_absence(endpoint, "another referee is using it", &(Evidence){0});
        endpoint->last_chance_at = venue_now(endpoint->venue);
    }
    error_clear(&taken);
}

bool endpoint_has_missed(Endpoint *endpoint, Micros deadline) {
    assert(endpoint->state == ENDPOINT_ABSENT);
    if (!endpoint->pinging && endpoint->last_chance_at < deadline)
        ping_if_ours(endpoint);
    return endpoint->last_chance_at >= deadline;
}

static void forget_process(Endpoint *endpoint) {
    process_close(endpoint->process);
    endpoint->process = NULL;
    if (endpoint->port && !endpoint->address->fixed_port)
        claims_release_port(endpoint->venue->options.claims, endpoint->port);
    endpoint->port = 0;
}

/* A new port each time, since a server cannot always bind the one it has just left. */
static bool find_port(Endpoint *endpoint, Error *error) {
    int fixed = endpoint->address->fixed_port;
    if (!fixed) {
        endpoint->port = claims_take_free_port(endpoint->venue->options.claims);
        return endpoint->port ||
               FAIL(error, ERROR_SYSTEM, "there is no free port for %s", endpoint->name);
    }
    endpoint->port = fixed;
    if (!claims_port_is_listening(fixed))
        return true;
    if (time_in_state(endpoint) > BUSY_PORT_PATIENCE)
        error_set(error, ERROR_SYSTEM,
                  "%s did not start: another program is using port %d. Stop it first",
                  endpoint->name, fixed);
    return false;
}

static void launch(Endpoint *endpoint) {
    Venue *venue = endpoint->venue;
    if (venue->starting >= MAX_STARTING || venue->error.kind || !find_port(endpoint, &venue->error))
        return;
    mkdir(venue->options.log_directory, 0777);
    bool needs_directory = endpoint->address->kind == ADDRESS_COMMAND ||
                           venue->options.traits_of(endpoint->address->launch).uses_files;
    Launch how = {venue->program, endpoint->address, endpoint->port,
                  needs_directory ? venue->directory : "/", endpoint->log_path};
    endpoint->process = process_start(venue->options.loop, &how, &venue->error);
    if (endpoint->process)
        enter(endpoint, ENDPOINT_STARTING);
}

/* The port that we chose was free, but another program can take it before the bot binds it. */
static void on_early_exit(Endpoint *endpoint, int exit_code) {
    if (!endpoint->address->fixed_port && claims_port_is_listening(endpoint->port) &&
        ++endpoint->no_shows < MAX_NO_SHOWS)
        endpoint_restart(endpoint, "lost its port to another program");
    else
        give_up(endpoint,
                string_format("it exited with status %d before answering /ping", exit_code));
}

static void await_start(Endpoint *endpoint) {
    int exit_code;
    if (process_has_ended(endpoint->process, &exit_code)) {
        on_early_exit(endpoint, exit_code);
    } else if (endpoint->pinging || venue_now(endpoint->venue) < endpoint->next_ping_at) {
        return;
    } else if (endpoint->last_chance_at > endpoint->state_since + START_PATIENCE) {
        give_up(endpoint,
                string_format("no good /ping on port %d in %d s (%s)", endpoint->port,
                              (int)(START_PATIENCE / SECONDS(1)),
                              endpoint->absence
                                  ? endpoint->absence
                                  : "nothing listens there; a command learns its port from {port} "
                                    "or $PORT, unless cmd@PORT: says which it has"));
    } else {
        char *url = string_format("http://%s:%d", endpoint->try_ipv6 ? "[::1]" : "127.0.0.1",
                                  endpoint->port);
        channel_close(endpoint->channel);
        endpoint->channel = channel_open(endpoint->venue->client, url, endpoint->venue->timeout_ms);
        free(url);
        endpoint_ping(endpoint);
    }
}

void endpoint_tend(Endpoint *endpoint) {
    int exit_code;
    switch (endpoint->state) {
    case ENDPOINT_IDLE:
        if (endpoint->process && process_has_ended(endpoint->process, &exit_code))
            endpoint_restart(endpoint, "ended between games");
        else if (endpoint->is_cold && !endpoint->pinging)
            endpoint_ping(endpoint);
        break;
    case ENDPOINT_ABSENT:
        if (!endpoint->pinging && venue_now(endpoint->venue) >= endpoint->next_ping_at)
            ping_if_ours(endpoint);
        break;
    case ENDPOINT_WARMING:
        if (time_in_state(endpoint) >= endpoint->venue->options.warm_up)
            enter(endpoint, ENDPOINT_IDLE);
        break;
    case ENDPOINT_DOWN:
        launch(endpoint);
        break;
    case ENDPOINT_STARTING:
        await_start(endpoint);
        break;
    case ENDPOINT_STOPPING:
        if (process_has_ended(endpoint->process, &exit_code)) {
            forget_process(endpoint);
            enter(endpoint, ENDPOINT_DOWN);
        }
        break;
    case ENDPOINT_PLAYING:
    case ENDPOINT_DRAINING:
        break;
    }
}

void endpoint_enter_game(Endpoint *endpoint) {
    enter(endpoint, ENDPOINT_PLAYING);
}

static void on_drained(void *context, const Reply *reply) {
    Endpoint *endpoint = context;
    if (endpoint->process && reply->delivery == DELIVERY_LATE &&
        !channel_is_idle(endpoint->channel)) {
        endpoint_restart(endpoint, "is still working on a game that is over");
        return;
    }
    hang_up(endpoint);
    enter(endpoint, ENDPOINT_IDLE);
}

static void leave_as_no_show(Endpoint *endpoint, const GameRecord *record) {
    hang_up(endpoint);
    if (endpoint_is_remote(endpoint))
        note_absence(endpoint, record->detail, &record->evidence);
    else if (++endpoint->no_shows < MAX_NO_SHOWS)
        endpoint_restart(endpoint, "failed /ping");
    else
        give_up(endpoint,
                string_format("it keeps failing /ping after a restart (%s)", record->detail));
}

void endpoint_leave_game(Endpoint *endpoint, const Game *game, Seat seat) {
    const GameRecord *record = game->record;
    bool was_asked_last = game->action.seat == seat;
    if (was_asked_last && game->action.state == GAME_NO_SHOW) {
        leave_as_no_show(endpoint, record);
        return;
    }
    if (game->action.state == GAME_OVER)
        endpoint->no_shows = 0;
    bool faulted =
        was_asked_last && game->action.state == GAME_OVER && reason_is_fault(record->reason);
    /* Left alone, a late bot would write its old move over the next game's board. */
    Micros patience = MILLISECONDS(endpoint->venue->timeout_ms);
    if (channel_await_end(endpoint->channel,
                          endpoint->process ? patience : GREATER(patience, LATE_ANSWER_PATIENCE),
                          on_drained, endpoint)) {
        enter(endpoint, ENDPOINT_DRAINING);
    } else if (faulted && endpoint->process && record->reason == REASON_UNREACHABLE) {
        endpoint_restart(endpoint, "crashed, or dropped the connection");
    } else {
        if (faulted || endpoint->venue->short_of_descriptors)
            hang_up(endpoint);
        enter(endpoint, ENDPOINT_IDLE);
    }
}

Endpoint *endpoint_open(Venue *venue, const char *name, const Address *address, int instance) {
    Endpoint *endpoint = NEW(Endpoint);
    *endpoint = (Endpoint){.venue = venue, .name = string_copy(name), .address = address};
    if (!endpoint_is_remote(endpoint)) {
        endpoint->log_path = process_log_path(venue->options.log_directory, name, instance);
        enter(endpoint, ENDPOINT_DOWN);
        return endpoint;
    }
    const Url *url = &address->urls.items[instance];
    Error taken = {0};
    endpoint->identity = identity_of_url(url);
    endpoint->host = identity_of_other_host(url);
    endpoint->channel = channel_open(venue->client, url->text, venue->timeout_ms);
    endpoint->has_started = true;
    endpoint->is_cold = venue->options.warm_up > 0;
    if (!claims_take(venue->options.claims, endpoint->identity, &taken))
        note_absence(endpoint, "another referee is using it", &(Evidence){0});
    error_clear(&taken);
    return endpoint;
}

void endpoint_close(Endpoint *endpoint) {
    enter(endpoint, ENDPOINT_DOWN);
    channel_close(endpoint->channel);
    forget_process(endpoint);
    if (endpoint->identity)
        claims_release(endpoint->venue->options.claims, endpoint->identity);
    evidence_free(&endpoint->absence_evidence);
    free(endpoint->absence);
    free(endpoint->identity);
    free(endpoint->host);
    free(endpoint->log_path);
    free(endpoint->name);
    free(endpoint);
}
