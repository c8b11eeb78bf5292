/* What strangers send to a hosted event, and the networks that their addresses are held to. */
#include "base/policy.h"
#include "base/unicode.h"
#include "referee/arena/address.h"
#include "tests/fuzz/targets.h"
#include "web/server/body.h"

#include <string.h>

/* Once stored, it must read back as that one URL, and never as a command, a strategy or a list. */
static void check_team_address(const cJSON *body) {
    Error error = {0};
    Url url;
    Address stored;
    if (!accepted(body_url(body, "url", &url, &(bool){false}, &error), &error))
        return;
    REQUIRE(address_read(url.text, &stored, &error));
    REQUIRE(stored.kind == ADDRESS_URLS && stored.urls.count == 1);
    REQUIRE(string_equals(stored.urls.items[0].host, url.host) &&
            stored.urls.items[0].port == url.port);
    address_free(&stored);
    url_free(&url);
}

void fuzz_body(Input input) {
    static const Field FIELDS[] = {{"url", FIELD_TEXT, true},
                                   {"name"},
                                   {"top", FIELD_NUMBER},
                                   {"games", FIELD_NUMBERS},
                                   {NULL}};
    Error error = {0};
    cJSON *body = body_parse(input.bytes, input.length, FIELDS, &error);
    if (!accepted(body != NULL, &error))
        return;
    REQUIRE(cJSON_GetArraySize(body) < (int)COUNT_OF(FIELDS));
    char *name = body_name(body, "name");
    REQUIRE(!name || unicode_valid_length(name, strlen(name)) == strlen(name));
    free(name);
    check_team_address(body);
    cJSON_Delete(body);
}

void fuzz_networks(Input input) {
    Error error = {0};
    AddressPolicy policy = {.own_port = 8000};
    if (accepted(networks_parse(input.string, &policy.allowed, &error), &error)) {
        REQUIRE(policy.allowed.count <= MAX_NETWORKS);
        /* Each network holds the address that it was written with. */
        const char *start = input.string + strspn(input.string, ", ");
        char *first = string_slice(start, start + strcspn(start, "/, "));
        REQUIRE(networks_contain(&policy.allowed, first) == (policy.allowed.count > 0));
        REQUIRE(!*first || policy_judge(&policy, first, 8080, false) == REACH_ALLOWED);
        REQUIRE(policy_judge(&policy, first, policy.own_port, true) != REACH_ALLOWED);
        free(first);
    }
    free(policy.allowed.items);
}
