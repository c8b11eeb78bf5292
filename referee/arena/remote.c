/*
 * First the host's name is looked up, to learn which server the URL leads to, and that server is
 * claimed. From then on the endpoint is taken to be present until it fails a ping, and absent
 * until it answers one.
 *
 *   LOOKING_UP -> UNHEARD -> PRESENT <-> ABSENT
 *
 * It leaves UNHEARD at once, unless the outage watch or a warm-up wants it pinged first. With a
 * warm-up it also rests in WARMING_UP each time that it begins to answer.
 *
 * A bot behind a relay differs only in how it is found. Its channel connects through a tunnel, and
 * in place of the look-up we wait for the relay to dial in, which it must do anew when we start.
 */
#include "referee/arena/remote.h"

#include <assert.h>

#define ABSENT_PING_INTERVAL MILLISECONDS(500)

typedef enum { LOOKING_UP, UNHEARD, WARMING_UP, PRESENT, ABSENT } RemoteState;

typedef struct {
    Endpoint endpoint;
    Outage *outage;
    const Url *url; /* borrowed */
    Lookup *lookup; /* NULL if it is relayed, and then it has the next two */
    Tunnel *tunnel;
    const char *key; /* borrowed */
    RemoteState state;
    Micros state_since, next_ping_at;
    Absence absence;
    bool absence_was_told;
} Remote;

static void enter(Remote *remote, RemoteState state) {
    remote->state = state;
    remote->state_since = runtime_now(remote->endpoint.runtime);
    remote->endpoint.witness.absent_since = state == ABSENT ? remote->state_since : 0;
    endpoint_set_status(&remote->endpoint, state == PRESENT  ? ENDPOINT_READY
                                           : state == ABSENT ? ENDPOINT_ABSENT
                                                             : ENDPOINT_PREPARING);
}

static void note_absence(Remote *remote, const char *detail, const Evidence *evidence) {
    Runtime *runtime = remote->endpoint.runtime;
    if (remote->state != ABSENT) {
        Notice notice = {.cause = evidence->delivery == DELIVERY_UNTRUSTED
                                      ? CAUSE_UNTRUSTED_CERTIFICATE
                                      : NO_CAUSE};
        remote->absence_was_told = !runtime->is_hushed;
        if (remote->absence_was_told)
            runtime_tell(runtime, notice, "%s is absent, and its games are put off: %s",
                         remote->endpoint.name, detail);
        enter(remote, ABSENT);
    }
    Absence *absence = &remote->absence;
    free(absence->detail);
    evidence_free(&absence->evidence);
    *absence = (Absence){string_copy(detail), evidence_copy(evidence)};
    free(absence->evidence.url);
    absence->evidence.url = string_copy(remote->url->text);
    remote->next_ping_at = runtime_now(runtime) + ABSENT_PING_INTERVAL;
}

static void note_presence(Remote *remote) {
    Runtime *runtime = remote->endpoint.runtime;
    if (remote->state == ABSENT && remote->absence_was_told)
        runtime_tell(runtime, (Notice){0}, "%s is back", remote->endpoint.name);
    enter(remote, remote->state != PRESENT && runtime->options.warm_up > 0 ? WARMING_UP : PRESENT);
}

/* While another referee has the server, we may not even ping it. */
static bool take_claim(Remote *remote) {
    Endpoint *endpoint = &remote->endpoint;
    if (claims_lock(endpoint->runtime->options.claims, endpoint->claim))
        return true;
    note_absence(remote, "another referee is using it", &(Evidence){0});
    endpoint->last_chance_at = runtime_now(endpoint->runtime);
    return false;
}

static void ping_absent(Remote *remote) {
    if (endpoint_is_idle(&remote->endpoint) && take_claim(remote))
        endpoint_ping(&remote->endpoint);
}

/* Each relay counts as a machine of its own, since a whole campus may dial in from one address. */
static Identity identify(const Remote *remote) {
    return remote->tunnel ? (Identity){string_copy(remote->key), string_copy(remote->key)}
                          : identity_from_lookup(remote->url, remote->lookup);
}

static void finish_lookup(Remote *remote) {
    Endpoint *endpoint = &remote->endpoint;
    Runtime *runtime = endpoint->runtime;
    if (remote->tunnel && tunnel_is_awaited(remote->tunnel, runtime_now(runtime)))
        return;
    if (remote->lookup && !lookup_is_done(remote->lookup)) {
        runtime->is_impatient = true;
        return;
    }
    Identity identity = identify(remote);
    endpoint->claim = claims_join(runtime->options.claims, identity.server);
    if (identity.other_host)
        outage_add_witness(remote->outage, &endpoint->witness, identity.other_host);
    identity_free(&identity);
    endpoint->has_started = true;
    if (take_claim(remote))
        enter(remote, UNHEARD);
}

static void tend(Endpoint *endpoint) {
    Remote *remote = (Remote *)endpoint;
    Runtime *runtime = endpoint->runtime;
    switch (remote->state) {
    case LOOKING_UP:
        finish_lookup(remote);
        break;
    case UNHEARD:
        if (!endpoint->witness.is_called && runtime->options.warm_up == 0)
            enter(remote, PRESENT);
        else if (endpoint_is_idle(endpoint))
            endpoint_ping(endpoint);
        break;
    case PRESENT:
        if (endpoint->witness.is_called && endpoint_is_idle(endpoint))
            endpoint_ping(endpoint);
        break;
    case WARMING_UP:
        if (runtime_now(runtime) - remote->state_since >= runtime->options.warm_up)
            enter(remote, PRESENT);
        break;
    case ABSENT:
        if (runtime_now(runtime) >= remote->next_ping_at)
            ping_absent(remote);
        break;
    }
}

static void pinged(Endpoint *endpoint, const Reply *reply, const char *fault) {
    if (!fault) {
        note_presence((Remote *)endpoint);
        return;
    }
    Request ping = request_ping();
    Evidence evidence = evidence_of(&ping, reply, 0);
    note_absence((Remote *)endpoint, fault, &evidence);
    evidence_free(&evidence);
}

/* An exam sends games to an absent endpoint too, which may then turn out to be present. */
static void left(Endpoint *endpoint, Leaving how, const Game *game) {
    if (how == LEFT_NO_SHOW)
        note_absence((Remote *)endpoint, game->record->detail, &game->record->evidence);
    else
        enter((Remote *)endpoint, PRESENT);
}

static void close_remote(Endpoint *endpoint) {
    Remote *remote = (Remote *)endpoint;
    if (remote->tunnel)
        relays_leave(endpoint->runtime->options.relays, remote->key);
    else
        lookup_close(remote->lookup);
    outage_remove_witness(remote->outage, &endpoint->witness);
    if (endpoint->claim)
        claims_leave(endpoint->runtime->options.claims, endpoint->claim);
    free(remote->absence.detail);
    evidence_free(&remote->absence.evidence);
}

/* We cannot restart it, so it gets longer than a started bot to finish a late request. */
static const EndpointType REMOTE = {tend, pinged, left, close_remote, .least_patience = SECONDS(5)};

static Remote *new_remote(Runtime *runtime, Outage *outage, const char *name, const Url *url,
                          Micros limit) {
    Remote *remote = NEW(Remote);
    *remote = (Remote){
        .endpoint = endpoint_new(&REMOTE, runtime, name, limit), .outage = outage, .url = url};
    remote->endpoint.channel = channel_open(runtime->client, url->text);
    return remote;
}

Endpoint *remote_open(Runtime *runtime, Outage *outage, const char *name, const Url *url,
                      Micros limit) {
    Remote *remote = new_remote(runtime, outage, name, url, limit);
    remote->lookup = lookup_start(url->host);
    return &remote->endpoint;
}

Endpoint *remote_open_relayed(Runtime *runtime, Outage *outage, const char *name, const Url *url,
                              const char *key, Micros limit) {
    Remote *remote = new_remote(runtime, outage, name, url, limit);
    remote->key = key;
    remote->tunnel = relays_join(runtime->options.relays, runtime->options.loop, key);
    channel_use_tunnel(remote->endpoint.channel, remote->tunnel);
    return &remote->endpoint;
}

const Absence *remote_absence(const Endpoint *endpoint) {
    assert(endpoint->type == &REMOTE && endpoint->status == ENDPOINT_ABSENT);
    return &((const Remote *)endpoint)->absence;
}

bool remote_has_missed(Endpoint *endpoint, Micros deadline) {
    assert(endpoint->type == &REMOTE && endpoint->status == ENDPOINT_ABSENT);
    if (endpoint->last_chance_at < deadline)
        ping_absent((Remote *)endpoint);
    return endpoint->last_chance_at >= deadline;
}
