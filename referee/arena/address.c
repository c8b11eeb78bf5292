#include "referee/arena/address.h"

#include "base/text.h"

#include <string.h>
#include <strings.h>

bool address_is_command(const char *text) {
    return strncasecmp(text, "cmd:", 4) == 0 || strncasecmp(text, "cmd@", 4) == 0;
}

bool address_is_relayed(const char *text) {
    return string_after(text, RELAY_PREFIX "http://") != NULL;
}

static bool parse_command(const char *text, Address *address, Error *error) {
    const char *colon = strchr(text, ':');
    address->kind = ADDRESS_COMMAND;
    if (text + 3 != colon) {
        char *port = string_slice(text + 4, colon ? colon : text + 4);
        bool valid = colon && number_parse_int(port, 1, 65535, &address->command.fixed_port);
        free(port);
        if (!valid)
            return REFUSE(error, "cmd@ must be followed by a port from 1 to 65535 and a colon, as "
                                 "in cmd@8080:./bot");
    }
    if (strlen(colon + 1) > COMMAND_LIMIT_BYTES)
        return REFUSE(error, "a command is longer than the limit of %d bytes", COMMAND_LIMIT_BYTES);
    address->command.line = string_copy(colon + 1);
    return colon[1 + strspn(colon + 1, " \t")] || REFUSE(error, "no command follows \"%s\"", text);
}

static bool parse_urls(const char *text, Address *address, Error *error) {
    char *copy = string_copy(text), *rest = copy;
    address->kind = ADDRESS_URLS;
    while (rest && !error->kind) {
        Url url;
        bool follows_query = address->urls.count > 0 &&
                             strchr(address->urls.items[address->urls.count - 1].text, '?');
        const char *piece = string_trim(strsep(&rest, ","));
        if (follows_query && !strchr(piece, '?') && !strstr(piece, "://"))
            error_set(error, ERROR_INPUT,
                      "the comma before \"%.100s\" could be part of a query or begin a replica. "
                      "Write it as "
                      "%%2C, or begin the replica with http://",
                      piece);
        else if (address->urls.count == MAX_INSTANCES)
            error_set(error, ERROR_INPUT, "more than the limit of %d replicas", MAX_INSTANCES);
        else if (url_parse(piece, &url, error))
            LIST_PUSH(&address->urls, url);
    }
    free(copy);
    return !error->kind;
}

bool address_parse(const char *text, Address *address, Error *error) {
    *address = (Address){0};
    if ((address_is_command(text) ? parse_command : parse_urls)(text, address, error))
        return true;
    address_free(address);
    return false;
}

char *address_text(const Address *address) {
    Text text = {0};
    if (address->kind == ADDRESS_COMMAND && address->command.fixed_port)
        text_format(&text, "cmd@%d:", address->command.fixed_port);
    else if (address->kind == ADDRESS_COMMAND)
        text_add(&text, "cmd:");
    if (address->kind != ADDRESS_URLS)
        text_add(&text, address->strategy ? address->strategy : address->command.line);
    FOR_EACH (const Url, url, &address->urls)
        text_format(&text, "%s%s", text.length ? "," : "", url->text);
    return text_take(&text);
}

bool address_read(const char *text, Address *address, Error *error) {
    if (address_is_command(text) || string_after(text, "http://") || string_after(text, "https://"))
        return address_parse(text, address, error);
    if (address_is_relayed(text))
        return REFUSE(error, "it plays through a relay, which only its hosted event can reach");
    *address = (Address){.kind = ADDRESS_STRATEGY, .strategy = string_copy(text)};
    return true;
}

bool address_read_url(const char *text, Address *address, Error *error) {
    *address = (Address){.kind = ADDRESS_URLS, .is_relayed = address_is_relayed(text)};
    Url url;
    if (url_parse(address->is_relayed ? string_after(text, RELAY_PREFIX) : text, &url, error))
        LIST_PUSH(&address->urls, url);
    return !error->kind;
}

char *address_fill_in_port(const Address *address, const char *port) {
    static const char MARK[] = "{port}";
    const char *rest = address->command.line;
    Text filled = {0};
    for (const char *mark; (mark = strstr(rest, MARK)); rest = mark + strlen(MARK)) {
        text_append(&filled, rest, (size_t)(mark - rest));
        text_add(&filled, port);
    }
    text_add(&filled, rest);
    return text_take(&filled);
}

void address_free(Address *address) {
    FOR_EACH (Url, url, &address->urls)
        url_free(url);
    free(address->urls.items);
    free(address->command.line);
    free(address->strategy);
    *address = (Address){0};
}
