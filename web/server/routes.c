#include "web/server/routes.h"

#include "base/text.h"
#include "base/unicode.h"
#include "web/server/page.h"
#include "web/server/search.h"

#include <string.h>

enum {
    STATUS_BAD_REQUEST = 400,
    STATUS_FORBIDDEN = 403,
    STATUS_NOT_FOUND = 404,
    STATUS_UNAVAILABLE = 503
};
enum { USUAL_PAGE = 50, LARGEST_PAGE = 500 };

typedef struct {
    Site *site;
    const HttpRequest *request;
    HttpResponse *response;
    int tournament;
    Error error;
} Call;

#define REJECT(call, code, ...)                                                                    \
    ((call)->response->status = (code), REFUSE(&(call)->error, __VA_ARGS__))

/* NULL if it is missing or empty. */
static const char *parameter(const Call *call, const char *name) {
    const char *value = http_request_parameter(call->request, name);
    return value && *value ? value : NULL;
}

static bool read_number(Call *call, const char *name, int low, int high, int *value) {
    const char *text = parameter(call, name);
    return !text || number_parse_int(text, low, high, value) ||
           REJECT(call, STATUS_BAD_REQUEST, "%s takes a whole number from %d to %d", name, low,
                  high);
}

static bool read_id(Call *call, const char *name, int64_t *id) {
    const char *text = parameter(call, name);
    uint64_t number = (uint64_t)*id;
    if (text && (!number_parse_u64(text, &number) || number > INT64_MAX))
        return REJECT(call, STATUS_BAD_REQUEST, "%s takes a game's number", name);
    *id = (int64_t)number;
    return true;
}

static bool read_label(Call *call, const char *name, bool is_required, int *label) {
    const char *text = parameter(call, name);
    if (!text)
        return !is_required || REJECT(call, STATUS_BAD_REQUEST, "%s is missing", name);
    *label = names_find(&call->site->archive.labels, text);
    return *label != NAME_UNKNOWN ||
           REJECT(call, STATUS_NOT_FOUND, "there is no bot called %.200s", text);
}

static bool read_outcome(Call *call, Search *search) {
    const char *ending = parameter(call, "reason"), *result = parameter(call, "result");
    Reason reason = REASON_COUNT;
    if (ending && !string_equals(ending, "fault") && !reason_parse(ending, &reason))
        return REJECT(call, STATUS_BAD_REQUEST,
                      "reason takes a reason such as capture or timeout, or fault");
    if (result &&
        (search->bot == ANY || !(string_equals(result, "won") || string_equals(result, "lost"))))
        return REJECT(call, STATUS_BAD_REQUEST, "result takes won or lost, and needs bot");
    search->reason = !ending ? ANY : reason == REASON_COUNT ? ANY_FAULT : (int)reason;
    search->won = result ? string_equals(result, "won") : ANY;
    return true;
}

/* Takes over the document, which may be NULL. */
static void send_json(Call *call, cJSON *document) {
    char *json = document ? memory_check(cJSON_PrintUnformatted(document)) : NULL;
    text_add(&call->response->body, json ? json : "");
    cJSON_free(json);
    cJSON_Delete(document);
}

static void get_page(Call *call) {
    call->response->content_type = "text/html; charset=utf-8";
    page_write(NULL, &call->response->body);
}

static void get_tournaments(Call *call) {
    cJSON *document = cJSON_CreateObject();
    json_add_string(document, "revision", call->site->archive.revision);
    cJSON_AddItemToObject(document, "tournaments",
                          document_tournaments(&call->site->archive, call->tournament));
    send_json(call, document);
}

static void get_standings(Call *call) {
    call->response->is_put_off =
        !standings_cache_get(call->site->standings, &call->site->archive, call->tournament,
                             &call->response->body, &call->error) &&
        !call->error.kind;
}

static void get_bot(Call *call) {
    int bot = ANY;
    if (read_label(call, "bot", true, &bot))
        send_json(call, document_bot(&call->site->archive, call->tournament, bot));
}

static void get_career(Call *call) {
    if (read_label(call, "name", true, &(int){0}))
        send_json(call, document_career(call->site->archive.store, parameter(call, "name"),
                                        call->tournament, &call->error));
}

static void get_games(Call *call) {
    Search search = {.tournament = call->tournament,
                     .bot = ANY,
                     .opponent = ANY,
                     .before = INT64_MAX,
                     .limit = USUAL_PAGE};
    if (read_label(call, "bot", false, &search.bot) &&
        read_label(call, "opponent", false, &search.opponent) && read_outcome(call, &search) &&
        read_number(call, "size", MIN_SIZE, MAX_SIZE, &search.size) &&
        read_number(call, "limit", 1, LARGEST_PAGE, &search.limit) &&
        read_id(call, "before", &search.before))
        send_json(call, search_games(&call->site->archive, &search, &call->error));
}

static void get_game(Call *call) {
    int64_t id = 0;
    StoredGame game = {0};
    if ((parameter(call, "id") || REJECT(call, STATUS_BAD_REQUEST, "id is missing")) &&
        read_id(call, "id", &id) &&
        games_load(call->site->archive.store, id, &game, &call->error)) {
        send_json(call, document_game(&call->site->archive, &game));
    } else if (call->error.kind == ERROR_INPUT && call->response->status != STATUS_BAD_REQUEST) {
        error_clear(&call->error);
        (void)REJECT(call, STATUS_NOT_FOUND, "there is no game %lld", (long long)id);
    }
    stored_game_free(&game);
}

static const struct {
    const char *path;
    void (*get)(Call *call);
} ROUTES[] = {
    {"/", get_page},
    {"/api/tournaments", get_tournaments},
    {"/api/standings", get_standings},
    {"/api/bot", get_bot},
    {"/api/career", get_career},
    {"/api/games", get_games},
    {"/api/game", get_game},
};

/* Another site can point its own name at 127.0.0.1, and so read a private page through the browser.
 */
static bool check_host(Call *call) {
    const char *host = http_request_header(call->request, "Host");
    if (!call->site->is_private || !host || *host == '[')
        return true;
    size_t length = strcspn(host, ":");
    bool is_local = strspn(host, "0123456789.") == length ||
                    (length == strlen("localhost") && string_after(host, "localhost"));
    return is_local ||
           REJECT(call, STATUS_FORBIDDEN,
                  "this page is private: open it as localhost, or serve it with --host");
}

static bool find_tournament(Call *call) {
    const char *name = parameter(call, "tournament");
    call->tournament = name ? archive_find_tournament(&call->site->archive, name) : 0;
    return !name || call->tournament ||
           REJECT(call, STATUS_NOT_FOUND, "there is no tournament called %.200s", name);
}

static bool route(Call *call) {
    for (size_t i = 0; i < COUNT_OF(ROUTES); i++) {
        if (string_equals(http_request_path(call->request), ROUTES[i].path)) {
            ROUTES[i].get(call);
            return !call->error.kind;
        }
    }
    return REJECT(call, STATUS_NOT_FOUND, "there is no such path");
}

static bool read_database(Call *call) {
    Archive *archive = &call->site->archive;
    if (!archive->store)
        return REJECT(call, STATUS_UNAVAILABLE, "the database is gone, or cannot be read");
    return archive_refresh(archive, &call->error);
}

static void answer(Site *site, const HttpRequest *request, HttpResponse *response) {
    Call call = {.site = site, .request = request, .response = response};
    int ok = response->status;
    if (check_host(&call) && read_database(&call) && find_tournament(&call) && route(&call))
        return;
    /* The database's own errors name its path, which is not for viewers. */
    const char *message = response->status == ok
                              ? "the database cannot be read, or is too large for this view"
                              : call.error.message;
    Text printable = {0};
    unicode_escape(&printable, message, strlen(message));
    cJSON *document = cJSON_CreateObject();
    json_add_string(document, "error", text_string(&printable));
    response->status = response->status == ok ? STATUS_UNAVAILABLE : response->status;
    send_json(&call, document);
    text_free(&printable);
    error_clear(&call.error);
}

void routes_handle(void *context, const HttpRequest *request, HttpResponse *response) {
    Site *site = context;
    pthread_mutex_lock(&site->mutex);
    if (site->archive.store && store_state(site->archive.store) == STORE_LOST)
        response->is_put_off = true; /* until site_follow() has seen what is there now */
    else
        answer(site, request, response);
    pthread_mutex_unlock(&site->mutex);
}
