/*
 * cJSON does the parsing, but it is forgiving: it passes bad UTF-8 and control codes, reads a
 * broken \u escape as a NUL, at which a string then seems to end, and keeps a key that comes twice.
 * Each of those could store something other than what was sent, so each is refused here.
 */
#include "web/server/body.h"

#include "base/memory.h"
#include "base/names.h"
#include "base/unicode.h"
#include "referee/arena/address.h"

#include <limits.h>
#include <math.h>
#include <string.h>

static const char *const TYPE_NAMES[] = {
    [FIELD_TEXT] = "a string",
    [FIELD_NUMBER] = "a whole number from 1 to 2147483647",
    [FIELD_NUMBERS] = "a list of whole numbers from 1 to 2147483647, with at least one",
    [FIELD_FLAG] = "true or false",
};

static bool check_characters(const char *json, Error *error) {
    bool is_in_string = false;
    for (const char *at = json; *at; at++) {
        if ((unsigned char)*at < ' ' && (is_in_string || !strchr("\t\n\r", *at)))
            return REFUSE(error, "the body is not JSON: it has a bare control code");
        if (string_after(at, "\\u0000"))
            return REFUSE(error, "the body has a NUL character");
        if (string_after(at, "\\u") && strspn(at + 2, "0123456789abcdefABCDEF") < 4)
            return REFUSE(error, "the body is not JSON: \\u takes four hexadecimal digits");
        if (*at == '\\' && at[1])
            at++;
        else if (*at == '"')
            is_in_string = !is_in_string;
    }
    return true;
}

static bool is_number(const cJSON *item) {
    double value = cJSON_GetNumberValue(item); /* NaN for any other type */
    return value >= 1 && value <= INT_MAX && value == floor(value);
}

static bool has_type(const cJSON *item, FieldType type) {
    if (type == FIELD_FLAG)
        return cJSON_IsBool(item);
    if (type != FIELD_NUMBERS)
        return type == FIELD_TEXT ? cJSON_IsString(item) : is_number(item);
    for (const cJSON *element = item->child; element; element = element->next)
        if (!is_number(element))
            return false;
    return cJSON_IsArray(item) && item->child;
}

static bool refuse_key(const char *key, const Field *fields, Error *error) {
    Text keys = {0};
    for (const Field *field = fields; field->key; field++)
        text_format(&keys, "%s%s", keys.length ? ", " : "", field->key);
    error_set(error, ERROR_INPUT, "unknown key \"%.100s\"; this request takes %s", key,
              keys.length ? text_string(&keys) : "none");
    text_free(&keys);
    return false;
}

bool body_check(const cJSON *body, const Field *fields, Error *error) {
    for (const cJSON *item = body->child; item; item = item->next) {
        const Field *field = fields;
        while (field->key && !string_equals(field->key, item->string))
            field++;
        if (!field->key)
            return refuse_key(item->string, fields, error);
        if (cJSON_GetObjectItemCaseSensitive(body, field->key) != item)
            return REFUSE(error, "%s is given twice", field->key);
        if (!has_type(item, field->type))
            return REFUSE(error, "%s takes %s", field->key, TYPE_NAMES[field->type]);
    }
    for (const Field *field = fields; field->key; field++)
        if (field->is_required && !cJSON_GetObjectItemCaseSensitive(body, field->key))
            return REFUSE(error, "%s is missing", field->key);
    return true;
}

cJSON *body_parse(const char *bytes, size_t length, const Field *fields, Error *error) {
    if (unicode_valid_length(bytes, length) < length) {
        error_set(error, ERROR_INPUT, "the body is not UTF-8, or has a NUL character");
        return NULL;
    }
    char *json = string_slice(bytes, bytes + length);
    cJSON *body = check_characters(json, error) ? cJSON_ParseWithOpts(json, NULL, true) : NULL;
    free(json);
    if (!body || !cJSON_IsObject(body))
        error_set(error, ERROR_INPUT, "the body is not a JSON object");
    else if (body_check(body, fields, error))
        return body;
    cJSON_Delete(body);
    return NULL;
}

const char *body_text(const cJSON *body, const char *key) {
    return cJSON_GetStringValue(cJSON_GetObjectItemCaseSensitive(body, key));
}

char *body_name(const cJSON *body, const char *key) {
    char *copy = string_copy(body_text(body, key));
    char *name = copy ? name_tidy(string_trim(copy)) : NULL;
    free(copy);
    return name;
}

/* A command line takes more kinds of address. For those, url_parse() would blame the port. */
static bool read_url(const char *text, Url *url, Error *error) {
    const char *problem = address_is_command(text) ? "it is a command. Start the bot yourself"
                          : strchr(text, ',')      ? "it has a comma, as a list does. Give one URL"
                          : strchr(text, ' ')      ? "it has a space, as a command or a list does"
                                                   : NULL;
    if (problem)
        return REFUSE(error, "\"%.100s\" is not a URL such as http://host:8080: %s", text, problem);
    return url_parse(text, url, error);
}

bool body_url(const cJSON *body, const char *key, Url *url, bool *is_relayed, Error *error) {
    char *copy = string_copy(body_text(body, key));
    const char *text = string_trim(copy);
    if (is_relayed && address_is_relayed(text)) {
        *is_relayed = true;
        text = string_after(text, RELAY_PREFIX);
    }
    bool is_valid = read_url(text, url, error);
    free(copy);
    return is_valid;
}
