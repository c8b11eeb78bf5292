#include "cli/naming.h"

#include "base/network.h"
#include "bots/bot.h"
#include "bots/catalog.h"

#include <string.h>
#include <unistd.h>

static bool is_a_script(const char *word) {
    static const char *const ENDINGS[] = {".py",  ".js", ".mjs", ".ts",  ".jar",
                                          ".php", ".rb", ".pl",  ".lua", ".sh"};
    for (size_t i = 0; i < COUNT_OF(ENDINGS); i++)
        if (string_equals(strrchr(word, '.'), ENDINGS[i]))
            return true;
    return false;
}

/* A word such as "refrence" would otherwise be a host that never answers. */
static bool check_bare_word(const char *text, Error *error) {
    bool is_a_command = !strpbrk(text, ":,") && strchr(text, ' ');
    bool could_be_a_typo = *text && !is_a_command && !strpbrk(text, ".:/,") && !host_resolves(text);
    bool is_a_path = *text == '.' || *text == '/' || access(text, F_OK) == 0;
    bool is_a_file =
        !strchr(text, ':') && (is_a_script(text) || (is_a_path && !host_resolves(text)));
    if (is_a_file || is_a_command)
        return REFUSE(error,
                      "\"%s\" looks like a file or a command, not an address. Write "
                      "'NAME=cmd:COMMAND' to start a bot, or 'NAME=HOST:PORT', as one word, for a "
                      "running one; "
                      "kings run takes a sheet of entrants as --roster",
                      text);
    if (!could_be_a_typo)
        return true;
    char *names = catalog_names();
    error_set(error, ERROR_INPUT,
              "\"%.100s\" is neither a shipped strategy (%s) nor a known host. For a host that is "
              "not up yet, add its port",
              text, names);
    free(names);
    return false;
}

bool naming_read_address(const char *text, Address *address, Error *error) {
    *address = (Address){0};
    const char *colon = strchr(text, ':');
    /* "random:8080" is a host that happens to share a strategy's name, and "serch:depth=6" a typo.
     */
    bool has_port = colon && strspn(colon + 1, "0123456789") > 0;
    bool has_settings = colon && !has_port && colon[1] != '/' && *text != '[' &&
                        strchr(colon, '=') && text[strcspn(text, "?=")] != '?';
    if (address_is_command(text) || !((catalog_find(text) && !has_port) || has_settings))
        return address_parse(text, address, error);
    if (!bot_check_spec(text, error))
        return false;
    *address =
        (Address){.kind = ADDRESS_STRATEGY,
                  .strategy = string_format("%s%s", catalog_find(text)->name, colon ? colon : "")};
    return true;
}

bool naming_read_typed_address(const char *text, Address *address, Error *error) {
    *address = (Address){0};
    return (catalog_find(text) || check_bare_word(text, error)) &&
           naming_read_address(text, address, error);
}

/* "bot.py" for "python3 src/bot.py {port}", or else the program's file name. It is shown on the web
 * page, so no other argument is taken, nor a variable's value. */
static char *name_for_command(const char *command) {
    char *copy = string_copy(command), *rest = copy;
    const char *chosen = NULL, *before = "";
    for (char *word; (word = strsep(&rest, " \t\n;&")); before = *word ? word : before) {
        bool is_plain = *word && *word != '-' && !strpbrk(word, "=:@${");
        bool is_quoted = strpbrk(word, "\"'");
        word += strspn(word, "\"'");
        word[strcspn(word, "\"'")] = '\0';
        bool is_the_bot =
            is_plain && (is_a_script(word) || (string_after(word, "./") && *before != '-'));
        if (is_the_bot || (is_plain && !is_quoted && !chosen))
            chosen = strrchr(word, '/') ? strrchr(word, '/') + 1 : word;
        if (is_the_bot)
            break;
    }
    char *name = string_copy(chosen && *chosen ? chosen : "cmd");
    free(copy);
    return name;
}

static char *default_name(const Address *address) {
    if (address->urls.count > 0)
        return string_format("%s:%d", address->urls.items[0].host, address->urls.items[0].port);
    return address->kind == ADDRESS_COMMAND ? name_for_command(address->command.line)
                                            : string_copy(catalog_find(address->strategy)->name);
}

/* A colon before the first = belongs to a command or a strategy's settings, unless the word begins
 * with something that can only be a name, such as "1:0 Winners". In host/?depth=2 the = is a
 * query's. */
static const char *end_of_label(const char *word) {
    const char *equals = strchr(word, '=');
    bool is_name = equals && memchr(word, ' ', (size_t)(equals - word)) &&
                   !address_is_command(word) && !catalog_find(word);
    const char *path = word + strcspn(word, "/?="), *query = path + strcspn(path, "?=");
    if (!is_name && *path == '/' && *query == '?' && query[1] != '=')
        return word;
    return is_name ? equals : word + strcspn(word, "=:");
}

/* The @ that begins the version, or NULL. One after a backslash is part of the name. */
static const char *find_at_sign(const char *word, const char *stop) {
    for (const char *byte = word; byte < stop; byte++)
        if (*byte == '@' && (byte == word || byte[-1] != '\\'))
            return byte;
    return NULL;
}

static char *unescape_name(const char *start, const char *end) {
    Text name = {0};
    for (const char *byte = start; byte < end; byte++)
        if (!string_after(byte, "\\@"))
            text_append(&name, byte, 1);
    return text_take(&name);
}

/* Sets the name and the version where the word gives them, and returns the address. Caller frees.
 */
static char *split_word(const char *word, Entry *entry) {
    const char *stop = end_of_label(word), *at = find_at_sign(word, stop);
    if (*stop == '=') {
        entry->name = unescape_name(word, at ? at : stop);
        entry->version = at ? string_slice(at + 1, stop) : NULL;
        return string_copy(stop + 1);
    }
    char *bare = string_slice(word, at ? at : stop);
    bool is_versioned_strategy = at && catalog_find(bare);
    entry->version = is_versioned_strategy ? string_slice(at + 1, stop) : NULL;
    char *address = is_versioned_strategy ? string_format("%s%s", bare, stop) : string_copy(word);
    free(bare);
    return address;
}

static bool check_version(const char *version, Error *error) {
    if (!version || name_check(version, error))
        return true;
    error_prefix(error, "after the @");
    return false;
}

static bool read_word(const char *word, Entry *entry, Error *error) {
    char *text = split_word(word, entry);
    if (!*text)
        error_set(error, ERROR_INPUT, "no strategy, URL or command is given");
    if (entry->name)
        name_check(entry->name, error);
    if (!error->kind && check_version(entry->version, error))
        naming_read_typed_address(text, &entry->address, error);
    free(text);
    if (error->kind || entry->name)
        return !error->kind;
    entry->name = default_name(&entry->address);
    entry->is_unnamed = true;
    return name_check(entry->name, error);
}

bool naming_read_words(const char *const *words, int count, Entries *entries, Error *error) {
    if (count > MAX_ENTRANTS)
        return REFUSE(error, "more than the limit of %d entrants", MAX_ENTRANTS);
    for (int i = 0; i < count; i++) {
        LIST_PUSH(entries, (Entry){.label = words[i]});
        if (!read_word(words[i], &entries->items[entries->count - 1], error)) {
            error_prefix(error, "bot %.200s", words[i]);
            return false;
        }
    }
    return true;
}
