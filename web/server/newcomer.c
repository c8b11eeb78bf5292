/* A room may have no internet, so all that a newcomer needs to write a bot is in the program. */
#include "web/server/newcomer.h"

#include "base/qr.h"
#include "base/unicode.h"
#include "bots/catalog.h"
#include "bots/starters.h"

#include <ctype.h>
#include <string.h>

enum { BASE_LIMIT_BYTES = 500 };

static const unsigned char PROTOCOL[] = {
#include "docs/protocol.md.inc"
};

HttpResponse *newcomer_get_guide(Exchange *exchange) {
    cJSON *guide = cJSON_CreateObject();
    json_add_string(guide, "rules", (const char *)PROTOCOL);
    cJSON *starters = cJSON_AddArrayToObject(guide, "starters");
    for (const StarterLanguage *language = STARTER_LANGUAGES; language->name; language++) {
        Starter starter;
        starters_find(language->name, &starter, &exchange->error);
        cJSON *row = json_append_object(starters);
        json_add_string(row, "language", language->name);
        json_add_string(row, "file", starter.files[0].name);
        json_add_string(row, "run", language->run_line);
    }
    cJSON *strategies = cJSON_AddArrayToObject(guide, "strategies");
    for (const Strategy *const *strategy = STRATEGIES; *strategy; strategy++) {
        cJSON *row = json_append_object(strategies);
        json_add_string(row, "name", (*strategy)->name);
        json_add_string(row, "summary", (*strategy)->summary);
    }
    return exchange_reply(exchange, HTTP_OK, guide);
}

HttpResponse *newcomer_get_starter(Exchange *exchange) {
    const char *language = http_request_parameter(exchange->request, "language");
    Starter starter;
    if (!starters_find(language ? language : "", &starter, &exchange->error))
        return NULL;
    return http_download_new(starter.files[0].name, (const char *)starter.files[0].text);
}

char *newcomer_link(const char *base, const char *view, const char *const *parameters) {
    Text link = {0};
    text_format(&link, "%s#/%s", base, view);
    for (int i = 0; parameters[i]; i += 2) {
        text_format(&link, "%c%s=", i ? '&' : '?', parameters[i]);
        for (const unsigned char *at = (const unsigned char *)parameters[i + 1]; *at; at++) {
            if (isalnum(*at) || strchr("-._~", *at))
                text_format(&link, "%c", *at);
            else
                text_format(&link, "%%%02X", *at);
        }
    }
    return text_take(&link);
}

HttpResponse *newcomer_invite(Exchange *exchange) {
    const char *base = body_text(exchange->body, "base");
    bool is_a_url = string_after(base, "http://") || string_after(base, "https://");
    if (!is_a_url || strlen(base) > BASE_LIMIT_BYTES || strpbrk(base, "# ") ||
        !unicode_is_printable(base)) {
        error_set(&exchange->error, ERROR_INPUT,
                  "base takes this page's URL, of up to %d bytes, without its #", BASE_LIMIT_BYTES);
        return NULL;
    }
    char *link = newcomer_link(
        base, "join", (const char *[]){"code", host_join_code(exchange->backend->host), NULL});
    Strings rows = {0};
    qr_encode(link, &rows, &exchange->error);
    cJSON *invitation = cJSON_CreateObject();
    json_add_string(invitation, "link", link);
    cJSON_AddItemToObject(invitation, "qr",
                          cJSON_CreateStringArray((const char *const *)rows.items, rows.count));
    strings_free(&rows);
    free(link);
    return exchange_reply(exchange, HTTP_OK, invitation);
}

HttpResponse *newcomer_join(Exchange *exchange) {
    exchange->order.name = exchange->name = body_name(exchange->body, "name");
    return exchange_forward(exchange, HOST_JOIN);
}

HttpResponse *newcomer_joined(Exchange *exchange) {
    cJSON *team = cJSON_CreateObject();
    json_add_string(team, "token", exchange->order.token.text);
    json_add_string(team, "name", exchange->name);
    return exchange_reply(exchange, HTTP_CREATED, team);
}
