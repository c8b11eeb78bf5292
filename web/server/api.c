/*
 * A route checks its parameters and calls one function of documents.c. A bad parameter is refused
 * with a status and a message of its own. Any other error comes from the database and names its
 * path, which is not for viewers, so they get a fixed message in its place.
 */
#include "web/server/api.h"

#include "base/unicode.h"

#include <limits.h>
#include <string.h>

enum { USUAL_PAGE = 50, LARGEST_PAGE = 500 };

/* A route can read only the parameters that are listed here. */
static const char *const PARAMETERS[] = {"tournament", "bot",   "opponent", "name",
                                         "id",         "size",  "reason",   "result",
                                         "before",     "limit", "round",    "by_withdrawal"};

typedef struct {
    Publisher from;
    const cJSON *question;
    int64_t tournament;
    int refusal; /* the status, if the error is the request's fault */
    Error error;
} Call;

cJSON *api_question(const HttpRequest *request) {
    cJSON *question = cJSON_CreateObject();
    json_add_string(question, "path", http_request_path(request));
    for (size_t i = 0; i < COUNT_OF(PARAMETERS); i++) {
        const char *value = http_request_parameter(request, PARAMETERS[i]);
        if (value && *value)
            json_add_string(question, PARAMETERS[i], value);
    }
    return question;
}

int api_extra_games(const cJSON *question) {
    int limit = USUAL_PAGE;
    return number_parse_int(json_string(question, "limit"), USUAL_PAGE, LARGEST_PAGE, &limit)
               ? limit - USUAL_PAGE
               : 0;
}

/* Parameters */

/* Returns false. An earlier error stands, since it may be why something was not found. */
PRINTF_LIKE(3) static bool reject(Call *call, int status, const char *format, ...) {
    Text message = {0};
    va_list arguments;
    va_start(arguments, format);
    text_vformat(&message, format, arguments);
    va_end(arguments);
    if (!call->error.kind)
        call->refusal = status;
    error_set(&call->error, ERROR_INPUT, "%s", text_string(&message));
    text_free(&message);
    return false;
}

/* NULL if it is missing or empty. */
static const char *parameter(const Call *call, const char *name) {
    const char *value = json_string(call->question, name);
    return *value ? value : NULL;
}

static const char *required(Call *call, const char *name) {
    const char *value = parameter(call, name);
    if (!value)
        reject(call, HTTP_BAD_REQUEST, "%s is missing", name);
    return value;
}

/* Each of these gives its default if the parameter is missing, or is refused. */

static int read_number(Call *call, const char *name, int low, int high, int usual) {
    const char *text = parameter(call, name);
    if (text && !number_parse_int(text, low, high, &usual))
        reject(call, HTTP_BAD_REQUEST, "%s takes a whole number from %d to %d", name, low, high);
    return usual;
}

static int64_t read_id(Call *call, const char *name) {
    const char *text = parameter(call, name);
    uint64_t id = INT64_MAX;
    if (text && (!number_parse_u64(text, &id) || id > INT64_MAX))
        reject(call, HTTP_BAD_REQUEST, "%s takes a game's number", name);
    return (int64_t)LESSER(id, INT64_MAX);
}

static PlayerFilter read_player(Call *call, const char *name) {
    const char *text = parameter(call, name);
    PlayerFilter player = {0};
    if (!text || publisher_find_player(call->from, call->tournament, text, &player, &call->error))
        return player;
    /* An entrant's name in all history, or a version's in a tournament, is known but has no games.
     */
    if (!publisher_find_player(call->from, !call->tournament, text, &player, &call->error))
        reject(call, HTTP_NOT_FOUND, "there is no bot called %.200s", text);
    return (PlayerFilter){.bot = NOBODY};
}

static void read_outcome(Call *call, GameFilter *filter) {
    const char *reason = parameter(call, "reason"), *result = parameter(call, "result");
    filter->only_faults = string_equals(reason, "fault");
    filter->reason = filter->only_faults ? NULL : reason;
    if (filter->reason && !reason_parse(reason, &(Reason){0}))
        reject(call, HTTP_BAD_REQUEST,
               "reason takes a reason such as capture or timeout, or fault");
    if (parameter(call, "by_withdrawal"))
        filter->withdrawals =
            read_number(call, "by_withdrawal", 0, 1, 0) ? ONLY_WITHDRAWALS : WITHOUT_WITHDRAWALS;
    filter->result = string_equals(result, "won")    ? BOT_WON
                     : string_equals(result, "lost") ? BOT_LOST
                                                     : BOT_WON_OR_LOST;
    if (result && (!filter->bot.bot || filter->result == BOT_WON_OR_LOST))
        reject(call, HTTP_BAD_REQUEST, "result takes won or lost, and needs bot");
}

/* Routes */

static cJSON *get_tournaments(Call *call) {
    cJSON *document = cJSON_CreateObject();
    char *revision = statistics_revision(call->from.store);
    json_add_string(document, "revision", revision);
    free(revision);
    cJSON_AddItemToObject(document, "tournaments",
                          document_tournaments(call->from, call->tournament, &call->error));
    if (call->from.hosted)
        cJSON_AddItemToObject(document, "host", document_host(call->from, &call->error));
    return document;
}

static cJSON *get_standings(Call *call) {
    return document_standings(call->from, call->tournament, &call->error);
}

static cJSON *get_bot(Call *call) {
    const char *name = required(call, "bot");
    PlayerFilter player = read_player(call, "bot");
    return call->error.kind
               ? NULL
               : document_bot(call->from, call->tournament, name, player, &call->error);
}

static cJSON *get_career(Call *call) {
    const char *name = required(call, "name");
    read_player(call, "name");
    return call->error.kind ? NULL
                            : document_career(call->from, call->tournament, name, &call->error);
}

static cJSON *get_games(Call *call) {
    GameFilter filter = {.tournament = call->tournament, .without_casual = true};
    filter.bot = read_player(call, "bot");
    filter.opponent = read_player(call, "opponent");
    read_outcome(call, &filter);
    filter.size = read_number(call, "size", MIN_SIZE, MAX_SIZE, 0);
    filter.round = read_number(call, "round", 1, INT_MAX, 0);
    if (filter.round && !call->tournament)
        reject(call, HTTP_BAD_REQUEST, "round needs tournament");
    filter.limit = read_number(call, "limit", 1, LARGEST_PAGE, USUAL_PAGE);
    int64_t before = read_id(call, "before");
    filter.before = GREATER(before, 1); /* to the filter, 0 means no bound */
    return call->error.kind ? NULL : document_games(call->from, filter, &call->error);
}

static cJSON *get_game(Call *call) {
    required(call, "id");
    int64_t id = read_id(call, "id");
    if (call->error.kind)
        return NULL;
    StoredGame game;
    cJSON *document = NULL;
    if (games_load(call->from.store, id, &game, &call->error)) {
        document = document_whole_game(call->from, &game);
        if (call->from.shows_logs)
            cJSON_AddItemToObject(document, "notes",
                                  document_notes(call->from, &game, BOTH_SEATS, &call->error));
    } else if (call->error.kind == ERROR_INPUT) {
        error_clear(&call->error);
        reject(call, HTTP_NOT_FOUND, "there is no game %lld", (long long)id);
    }
    stored_game_free(&game);
    return document;
}

static cJSON *get_matches(Call *call) {
    required(call, "tournament");
    ChallengeFilter filter = {call->tournament, CHALLENGES_ALL};
    const char *name = parameter(call, "bot");
    if (name) {
        read_player(call, "bot"); /* to refuse a name that nobody has */
        filter.choice = CHALLENGES_OF_TEAM;
        filter.team = challenges_find_team(call->from.store, call->tournament, name);
    }
    filter.id = read_number(call, "id", 1, INT_MAX, 0);
    filter.before = read_number(call, "before", 1, INT_MAX, 0);
    filter.limit = read_number(call, "limit", 1, LARGEST_PAGE, USUAL_PAGE);
    return call->error.kind ? NULL : document_matches(call->from, filter, &call->error);
}

static const struct {
    const char *path;
    cJSON *(*get)(Call *call);
} ROUTES[] = {
    {"/api/tournaments", get_tournaments},
    {"/api/standings", get_standings},
    {"/api/bot", get_bot},
    {"/api/career", get_career},
    {"/api/games", get_games},
    {"/api/game", get_game},
    {"/api/matches", get_matches},
};

static cJSON *route(Call *call) {
    const char *name = parameter(call, "tournament");
    if (!call->from.store)
        reject(call, HTTP_UNAVAILABLE, "the database is gone, or cannot be read");
    else if (name)
        call->tournament = statistics_find_tournament(call->from.store, name, &call->error);
    if (name && !call->tournament)
        reject(call, HTTP_NOT_FOUND, "there is no tournament called %.200s", name);
    for (size_t i = 0; i < COUNT_OF(ROUTES) && !call->error.kind; i++)
        if (string_equals(parameter(call, "path"), ROUTES[i].path))
            return ROUTES[i].get(call);
    reject(call, HTTP_NOT_FOUND, "there is no such path");
    return NULL;
}

/* Responses */

HttpResponse *api_response(int status, cJSON *document) {
    char *json = memory_check(cJSON_PrintUnformatted(document));
    Text body = {0};
    text_add(&body, json);
    cJSON_free(json);
    cJSON_Delete(document);
    return http_response_new(status, HTTP_JSON, &body);
}

cJSON *api_error(const char *message) {
    Text printable = {0};
    unicode_escape(&printable, message, strlen(message));
    cJSON *document = cJSON_CreateObject();
    json_add_string(document, "error", text_string(&printable));
    text_free(&printable);
    return document;
}

HttpResponse *api_refusal(int status, const char *message) {
    return api_response(status, api_error(message));
}

HttpResponse *api_answer(Publisher from, const cJSON *question, bool *has_failed) {
    Call call = {.from = from, .question = question};
    cJSON *document = route(&call);
    *has_failed = call.error.kind && (!call.refusal || call.refusal == HTTP_UNAVAILABLE);
    if (!call.error.kind)
        return api_response(HTTP_OK, document);
    HttpResponse *response =
        call.refusal ? api_refusal(call.refusal, call.error.message)
                     : api_refusal(HTTP_UNAVAILABLE,
                                   "the database cannot be read, or is too large for this view");
    cJSON_Delete(document);
    error_clear(&call.error);
    return response;
}
