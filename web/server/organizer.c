/*
 * The organizer sees everything, and makes rulings. A secret link can leak, so unlike the command
 * line it cannot run a command or name a file: an address is one URL or a strategy's plain name.
 */
#include "web/server/organizer.h"

#include "bots/catalog.h"
#include "reports/ladder.h"
#include "web/server/team.h"

#include <string.h>

enum { QUEUE_SHOWN = 200, ACTIONS_SHOWN = 50, USUAL_GRADING_PAIRS = 20, RULINGS_SHOWN = 200 };

/* The organizer's page. */

static void add_teams(cJSON *rows, Exchange *exchange) {
    TeamOverviews teams;
    overview_of_teams(exchange->backend->store, exchange->backend->event, NOBODY, &teams,
                      &exchange->error);
    for (int team = 0; team < teams.count; team++) {
        Presence presence = host_presence(exchange->backend->host, team);
        cJSON *row = json_append_object(rows);
        team_describe(row, &teams.items[team], &presence);
        cJSON_AddBoolToObject(row, "has_link", teams.items[team].has_link);
        cJSON_AddBoolToObject(row, "playing", teams.items[team].is_playing);
    }
    team_overviews_free(&teams);
}

HttpResponse *organizer_get(Exchange *exchange) {
    const Backend *backend = exchange->backend;
    cJSON *page = document_host(backend->publisher, &exchange->error);
    json_add_string(page, "join_code", host_join_code(backend->host));
    add_teams(cJSON_AddArrayToObject(page, "teams"), exchange);
    ChallengeFilter filter = {backend->event, CHALLENGES_OPEN, .limit = QUEUE_SHOWN};
    cJSON_AddItemToObject(page, "queue",
                          ladder_matches_json(backend->publisher.store, filter, &exchange->error));
    cJSON_AddNumberToObject(page, "queued",
                            challenges_count_queued(backend->store, backend->event));
    overview_list_actions(backend->store, backend->event, ACTIONS_SHOWN, document_append_row,
                          cJSON_AddArrayToObject(page, "actions"), &exchange->error);
    overview_list_reversible(backend->store, backend->event, RULINGS_SHOWN, document_append_row,
                             cJSON_AddArrayToObject(page, "reversible"), &exchange->error);
    return exchange_reply(exchange, HTTP_OK, page);
}

HttpResponse *organizer_get_game(Exchange *exchange) {
    int64_t id;
    return exchange_read_game_id(exchange, &id) ? exchange_reply_with_game(exchange, id) : NULL;
}

/* Rulings. */

static void read_address(Exchange *exchange, Address *address) {
    const char *text = body_text(exchange->body, "url");
    const Strategy *strategy = strchr(text, ':') ? NULL : catalog_find(text);
    Url url;
    if (strategy)
        *address = (Address){ADDRESS_STRATEGY, .strategy = string_copy(strategy->name)};
    else if (body_url(exchange->body, "url", &url, NULL, &exchange->error))
        LIST_PUSH(&address->urls, url);
}

static void read_add(Exchange *exchange) {
    Entry entry = {string_copy(exchange->name), .label = exchange->name};
    if (name_check(exchange->name, &exchange->error))
        read_address(exchange, &entry.address);
    LIST_PUSH(&exchange->ruling.entries, entry);
}

static void read_set_url(Exchange *exchange) {
    read_address(exchange, &exchange->ruling.address);
    exchange->other_name = body_name(exchange->body, "version");
    exchange->ruling.version =
        exchange->other_name && *exchange->other_name ? exchange->other_name : NULL;
}

static void require_note(Exchange *exchange) {
    const char *note = exchange->ruling.note;
    if (!note || strspn(note, " ") == strlen(note))
        error_set(&exchange->error, ERROR_INPUT, "%s needs a note that says why",
                  body_text(exchange->body, "action"));
}

static void read_void(Exchange *exchange) {
    const cJSON *games = cJSON_GetObjectItemCaseSensitive(exchange->body, "games");
    const char *reason = body_text(exchange->body, "reason");
    if (games ? exchange->name || reason : !exchange->name || !reason)
        error_set(&exchange->error, ERROR_INPUT,
                  "void takes either games, or both name and reason");
    require_note(exchange);
    if (reason && !reason_parse(reason, &exchange->ruling.reason))
        error_set(&exchange->error, ERROR_INPUT, "reason takes a reason such as timeout or absent");
    for (const cJSON *id = games ? games->child : NULL; id; id = id->next)
        LIST_PUSH(&exchange->ruling.games, id->valueint);
}

static void read_points(Exchange *exchange) {
    int added = (int)json_integer(exchange->body, "add"),
        taken = (int)json_integer(exchange->body, "take");
    if (!added == !taken)
        error_set(&exchange->error, ERROR_INPUT, "points takes either add or take");
    require_note(exchange);
    exchange->ruling.points = added - taken;
}

static void read_undo(Exchange *exchange) {
    exchange->ruling.undone = json_integer(exchange->body, "id");
}

static void read_rename(Exchange *exchange) {
    exchange->ruling.new_name = exchange->other_name = body_name(exchange->body, "new_name");
}

static void read_final(Exchange *exchange) {
    exchange->ruling.top = (int)json_integer(exchange->body, "top");
    exchange->ruling.third_place =
        cJSON_IsTrue(cJSON_GetObjectItemCaseSensitive(exchange->body, "third_place"));
    exchange->ruling.holds_rounds =
        cJSON_IsTrue(cJSON_GetObjectItemCaseSensitive(exchange->body, "hold"));
}

static void read_round(Exchange *exchange) {
    exchange->ruling.round = (int)json_integer(exchange->body, "round");
}

static void read_grade(Exchange *exchange) {
    char *list = exchange->other_name = body_name(exchange->body, "benchmarks");
    for (char *name; (name = strsep(&list, ","));)
        if (name[strspn(name, " ")])
            LIST_PUSH(&exchange->names, string_copy(string_trim(name)));
    int pairs = (int)json_integer(exchange->body, "pairs");
    exchange->ruling.bots = (const char *const *)exchange->names.items;
    exchange->ruling.bot_count = exchange->names.count;
    exchange->ruling.pairs = pairs ? pairs : USUAL_GRADING_PAIRS;
}

#define EVERY_RULING                                                                               \
    {"action"}, {"note"}, {                                                                        \
        "tournament"                                                                               \
    }
#define NAME                                                                                       \
    { "name", .is_required = true }
#define URL                                                                                        \
    { "url", .is_required = true }

static const struct {
    const char *action;
    RulingKind kind;
    Field fields[MAX_FIELDS];
    void (*read)(Exchange *exchange); /* whatever it takes besides a name; may be NULL */
} RULINGS[] = {
    {"add", RULING_ADD, {EVERY_RULING, NAME, URL}, read_add},
    {"withdraw", RULING_WITHDRAW, {EVERY_RULING, NAME}},
    {"set-url", RULING_SET_ADDRESS, {EVERY_RULING, NAME, URL, {"version"}}, read_set_url},
    {"void",
     RULING_VOID,
     {EVERY_RULING, {"games", FIELD_NUMBERS}, {"name"}, {"reason"}},
     read_void},
    {"disqualify", RULING_DISQUALIFY, {EVERY_RULING, NAME}, require_note},
    {"points",
     RULING_POINTS,
     {EVERY_RULING, NAME, {"add", FIELD_NUMBER}, {"take", FIELD_NUMBER}},
     read_points},
    {"hide", RULING_HIDE, {{"action"}, {"note"}, {"tournament", .is_required = true}}},
    {"undo", RULING_UNDO, {{"action"}, {"note"}, {"id", FIELD_NUMBER, true}}, read_undo},
    {"open", RULING_OPEN, {EVERY_RULING}},
    {"close", RULING_CLOSE, {EVERY_RULING}},
    {"pause", RULING_PAUSE, {EVERY_RULING}},
    {"resume", RULING_RESUME, {EVERY_RULING}},
    {"freeze", RULING_FREEZE, {EVERY_RULING}},
    {"unfreeze", RULING_UNFREEZE, {EVERY_RULING}},
    {"new-link", RULING_NEW_LINK, {EVERY_RULING, NAME}},
    {"rename", RULING_RENAME, {EVERY_RULING, NAME, {"new_name"}}, read_rename},
    {"final",
     RULING_FINAL,
     {EVERY_RULING, {"top", FIELD_NUMBER, true}, {"third_place", FIELD_FLAG}, {"hold", FIELD_FLAG}},
     read_final},
    {"start-round", RULING_START_ROUND, {EVERY_RULING, {"round", FIELD_NUMBER, true}}, read_round},
    {"grade",
     RULING_GRADE,
     {EVERY_RULING, {"benchmarks", .is_required = true}, {"pairs", FIELD_NUMBER}},
     read_grade},
};

static void refuse_action(Exchange *exchange) {
    Text actions = {0};
    for (size_t i = 0; i < COUNT_OF(RULINGS); i++)
        text_format(&actions, "%s%s", i ? ", " : "", RULINGS[i].action);
    error_set(&exchange->error, ERROR_INPUT, "action takes one of: %s", text_string(&actions));
    text_free(&actions);
}

HttpResponse *organizer_rule(Exchange *exchange) {
    size_t row = 0;
    while (row < COUNT_OF(RULINGS) &&
           !string_equals(RULINGS[row].action, body_text(exchange->body, "action")))
        row++;
    if (row == COUNT_OF(RULINGS)) {
        refuse_action(exchange);
        return NULL;
    }
    if (!body_check(exchange->body, RULINGS[row].fields, &exchange->error))
        return NULL;
    const char *note = body_text(exchange->body, "note");
    exchange->name = body_name(exchange->body, "name");
    exchange->ruling = (Ruling){.kind = RULINGS[row].kind,
                                .tournament = body_text(exchange->body, "tournament"),
                                .note = note && *note ? note : NULL,
                                .bots = (const char *const *)&exchange->name,
                                .bot_count = exchange->name != NULL};
    if (RULINGS[row].read)
        RULINGS[row].read(exchange);
    exchange->order.ruling = &exchange->ruling;
    return exchange_forward(exchange, HOST_RULE);
}

HttpResponse *organizer_ruled(Exchange *exchange) {
    const RulingOutcome *outcome = &exchange->order.outcome;
    cJSON *answer = cJSON_CreateObject(), *done = cJSON_AddArrayToObject(answer, "done");
    FOR_EACH (char *, sentence, &outcome->done)
        cJSON_AddItemToArray(done, cJSON_CreateString(*sentence));
    if (outcome->reversible)
        cJSON_AddNumberToObject(answer, "id", (double)outcome->reversible);
    if (exchange->ruling.kind == RULING_NEW_LINK)
        json_add_string(answer, "token", outcome->token.text);
    return exchange_reply(exchange, HTTP_OK, answer);
}
