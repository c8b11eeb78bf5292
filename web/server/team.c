/*
 * Every answer here is about the team whose token came with the request. Of any other team it gives
 * only the public name, the points, and whether it can be challenged.
 */
#include "web/server/team.h"

#include "db/leagues.h"
#include "reports/ladder.h"

enum { MATCHES_SHOWN = 20, TRIALS_SHOWN = 10, FAULTS_SHOWN = 20, VERSIONS_SHOWN = 50 };

static const char *const TROUBLES[] = {
    [TROUBLE_NO_ADDRESS] = "no_address",
    [TROUBLE_NOT_ASKED_YET] = "not_asked_yet",
    [TROUBLE_NOT_ALLOWED] = "not_allowed",
    [TROUBLE_UNKNOWN_HOST] = "unknown_host",
    [TROUBLE_CLOSED] = "closed",
    [TROUBLE_SILENT] = "silent",
    [TROUBLE_CERTIFICATE] = "certificate",
    [TROUBLE_BAD_REPLY] = "bad_reply",
    [TROUBLE_NO_RELAY] = "no_relay",
    [TROUBLE_RELAYED_CLOSED] = "relayed_closed",
    [TROUBLE_RELAYED_SILENT] = "relayed_silent",
};

/* The team's page. */

/* As the standings have them. Only `points` itself is at stake in a match. */
static double total_points(const TeamOverview *team) {
    return team->disqualified ? 0 : team->points + team->adjustment;
}

void team_describe(cJSON *object, const TeamOverview *team, const Presence *presence) {
    Trouble trouble = team->address ? presence->trouble : TROUBLE_NO_ADDRESS;
    json_add_string(object, "name", team->name);
    json_add_string(object, "url", team->address);
    json_add_string(object, "version", team->version);
    json_add_string(object, "available", team->available);
    json_add_exact(object, "points", team->has_points, total_points(team));
    cJSON_AddBoolToObject(object, "out", team->is_out);
    cJSON_AddBoolToObject(object, "withdrawn", team->withdrawn);
    cJSON_AddBoolToObject(object, "disqualified", team->disqualified);
    cJSON_AddBoolToObject(object, "answers", trouble == TROUBLE_NONE);
    json_add_string(object, "trouble", TROUBLES[trouble]);
    json_add_string(object, "detail", *presence->detail ? presence->detail : NULL);
}

static LadderTeam on_the_ladder(const TeamOverview *team, const Presence *presence) {
    return (LadderTeam){team->points, team->withdrawn, presence->trouble == TROUBLE_NONE,
                        !string_equals(team->available, "no")};
}

static void write_string(Text *json, const char *string) {
    cJSON item = {.type = string ? cJSON_String : cJSON_NULL, .valuestring = (char *)string};
    char *quoted = memory_check(cJSON_PrintUnformatted(&item));
    text_add(json, quoted);
    cJSON_free(quoted);
}

/* Every open page asks for a row on every team. As a tree of cJSON, those rows would take most of
 * the server's time, so they are written straight out. */
static void write_opponent(Text *json, LadderTeam own, const TeamOverview *other,
                           const Presence *presence, bool is_closed) {
    const char *why_not =
        is_closed ? "the ladder is closed"
                  : ladder_refusal(own, on_the_ladder(other, presence), other->meetings);
    double to_win = ladder_settle((double[]){own.points, other->points}, 2, false);
    double to_lose = -ladder_settle((double[]){own.points, other->points}, 0, false);
    text_add(json, json->length > 1 ? ",{\"name\":" : "{\"name\":");
    write_string(json, other->public_name);
    text_format(json,
                ",\"points\":%.17g,\"to_win\":%.17g,\"to_lose\":%.17g,\"matches\":%d,\"bonus\":%d,"
                "\"busy\":%s,\"can_challenge\":%s,\"why_not\":",
                total_points(other), to_win, to_lose, other->meetings, other->meetings == 0,
                other->is_playing || presence->trial ? "true" : "false",
                why_not ? "false" : "true");
    write_string(json, why_not);
    text_add(json, "}");
}

static void add_teams(cJSON *page, Exchange *exchange, const Presence *presence) {
    const Backend *backend = exchange->backend;
    EventOverview event;
    TeamOverviews teams;
    overview_of_event(backend->store, backend->event, &event, &exchange->error);
    if (overview_of_teams(backend->store, backend->event, exchange->team, &teams,
                          &exchange->error)) {
        team_describe(page, &teams.items[exchange->team], presence);
        LadderTeam own = on_the_ladder(&teams.items[exchange->team], presence);
        Text opponents = {0};
        text_add(&opponents, "[");
        for (int other = 0; other < teams.count && !event.is_league; other++) {
            Presence theirs = host_presence(backend->host, other);
            if (other != exchange->team && !teams.items[other].withdrawn)
                write_opponent(&opponents, own, &teams.items[other], &theirs, event.finalists > 0);
        }
        text_add(&opponents, "]");
        cJSON_AddRawToObject(page, "opponents", opponents.bytes);
        text_free(&opponents);
    }
    team_overviews_free(&teams);
    event_overview_free(&event);
}

typedef struct {
    cJSON *array;
    int64_t running; /* the trial that is under way */
} Trials;

/* One with no result that is not under way was cut off, by an error or with the referee. */
static void add_trial(void *context, cJSON *row) {
    const Trials *trials = context;
    const char *report = body_text(row, "report");
    int64_t id = json_integer(row, "id"), game = json_integer(row, "game");
    cJSON *trial = json_append_object(trials->array);
    cJSON_AddNumberToObject(trial, "id", (double)id);
    json_add_string(trial, "kind", body_text(row, "kind"));
    json_add_string(trial, "opponent", body_text(row, "opponent"));
    json_add_string(trial, "state",
                    id == trials->running ? "running"
                    : report || game      ? "done"
                                          : "stopped");
    json_add_string(trial, "trouble", body_text(row, "trouble"));
    json_add_string(trial, "started_at", body_text(row, "started_at"));
    json_add_real(trial, "game", game != 0, (double)game, 0);
    cJSON_AddItemToObject(
        trial, "won", game ? cJSON_CreateBool(json_integer(row, "won") != 0) : cJSON_CreateNull());
    cJSON_AddRawToObject(trial, "report", report ? report : "null");
}

HttpResponse *team_get(Exchange *exchange) {
    const Backend *backend = exchange->backend;
    /* Read first: a trial is under way until its result is stored, so it is never seen with
     * neither. */
    Presence presence = host_presence(backend->host, exchange->team);
    cJSON *page = cJSON_CreateObject();
    json_add_string(page, "event", host_name(backend->host));
    json_add_string(page, "your_address", exchange->client);
    add_teams(page, exchange, &presence);
    ChallengeFilter filter = {backend->event, CHALLENGES_OF_TEAM, exchange->team,
                              .limit = MATCHES_SHOWN};
    cJSON_AddItemToObject(page, "matches",
                          ladder_matches_json(backend->publisher.store, filter, &exchange->error));
    leagues_list_versions(backend->store, backend->event, exchange->team, VERSIONS_SHOWN,
                          document_append_row, cJSON_AddArrayToObject(page, "versions"),
                          &exchange->error);
    Trials trials = {cJSON_AddArrayToObject(page, "trials"), presence.trial};
    overview_list_trials(backend->store, backend->event, exchange->team, TRIALS_SHOWN, add_trial,
                         &trials, &exchange->error);
    overview_list_faults(backend->store, backend->event, exchange->team, FAULTS_SHOWN,
                         document_append_row, cJSON_AddArrayToObject(page, "faults"),
                         &exchange->error);
    return exchange_reply(exchange, HTTP_OK, page);
}

HttpResponse *team_get_game(Exchange *exchange) {
    int64_t id;
    if (!exchange_read_game_id(exchange, &id))
        return NULL;
    if (overview_is_own_fault(exchange->backend->store, exchange->backend->event, exchange->team,
                              id))
        return exchange_reply_with_game(exchange, id);
    exchange_refuse(exchange, HTTP_FORBIDDEN, "your team did not lose game %lld by a fault",
                    (long long)id);
    return NULL;
}

/* What a team can do. */

HttpResponse *team_change(Exchange *exchange) {
    const char *available = body_text(exchange->body, "available");
    if (available && !availability_parse(available, &exchange->order.available))
        error_set(&exchange->error, ERROR_INPUT, "available takes no, once or always");
    /* Each new address is pinged, so without a rate a team could scan the allowed networks. */
    if (body_text(exchange->body, "url") &&
        exchange_spend(exchange, RATE_ADDRESSES, exchange->team)) {
        body_url(exchange->body, "url", &exchange->url, &exchange->order.is_relayed,
                 &exchange->error);
        exchange->order.url = &exchange->url;
    }
    exchange->order.version = exchange->name = body_name(exchange->body, "version");
    return exchange_forward(exchange, HOST_CHANGE_TEAM);
}

HttpResponse *team_challenge(Exchange *exchange) {
    exchange->other_name = body_name(exchange->body, "opponent");
    exchange->name = overview_entered_name(exchange->backend->store, exchange->backend->event,
                                           exchange->other_name, &exchange->error);
    exchange->order.name = exchange->name;
    return exchange_forward(exchange, HOST_CHALLENGE);
}

HttpResponse *team_check(Exchange *exchange) {
    return exchange_forward(exchange, HOST_CHECK);
}

HttpResponse *team_practise(Exchange *exchange) {
    exchange_read_game_terms(exchange);
    return exchange_forward(exchange, HOST_PRACTISE);
}

HttpResponse *team_accepted(Exchange *exchange) {
    cJSON *receipt = cJSON_CreateObject();
    cJSON_AddNumberToObject(receipt, "id", (double)exchange->order.id);
    return exchange_reply(exchange, HTTP_ACCEPTED, receipt);
}
