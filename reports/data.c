/*
 * A report builds one cJSON object, and CSV is derived from it: the keys of an array's first row
 * are the header, and each row is a line. So the two formats cannot disagree. Text from users and
 * bots is escaped for each format here.
 */
#include "reports/data.h"

#include "base/memory.h"
#include "base/unicode.h"

#include <csv.h>
#include <float.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

void json_add_string(cJSON *object, const char *key, const char *string) {
    cJSON_AddItemToObject(object, key, string ? cJSON_CreateString(string) : cJSON_CreateNull());
}

double json_round(double number, int decimals) {
    double scale = pow(10, decimals);
    /* Adding zero turns -0 into 0. */
    return round(number * scale) / scale + 0.0;
}

void json_add_real(cJSON *object, const char *key, bool known, double number, int decimals) {
    cJSON_AddItemToObject(
        object, key, known ? cJSON_CreateNumber(json_round(number, decimals)) : cJSON_CreateNull());
}

void json_add_exact(cJSON *object, const char *key, bool known, double number) {
    char digits[32];
    for (int precision = DBL_DIG; precision <= DBL_DECIMAL_DIG; precision++) {
        snprintf(digits, sizeof digits, "%.*g", precision, number);
        if (strtod(digits, NULL) == number)
            break;
    }
    bool is_number = known && isfinite(number);
    cJSON_AddItemToObject(object, key, is_number ? cJSON_CreateRaw(digits) : cJSON_CreateNull());
}

void json_add_seed(cJSON *object, uint64_t seed) {
    char *digits = string_format("%llu", (unsigned long long)seed);
    json_add_string(object, "seed", digits);
    free(digits);
}

cJSON *json_append_object(cJSON *array) {
    cJSON *object = cJSON_CreateObject();
    cJSON_AddItemToArray(array, object);
    return object;
}

const char *json_string(const cJSON *object, const char *key) {
    const char *string = cJSON_GetStringValue(cJSON_GetObjectItemCaseSensitive(object, key));
    return string ? string : "";
}

long long json_integer(const cJSON *object, const char *key) {
    const cJSON *item = cJSON_GetObjectItemCaseSensitive(object, key);
    return cJSON_IsNumber(item) ? (long long)item->valuedouble : 0;
}

void json_print_compact(const cJSON *item, Output output) {
    char *json = memory_check(cJSON_PrintUnformatted(item));
    fputs(json, output.stream);
    cJSON_free(json);
}

void json_print(cJSON *item, Output output) {
    char *json = memory_check(cJSON_Print(item));
    fprintf(output.stream, "%s\n", json);
    cJSON_free(json);
    cJSON_Delete(item);
}

static void csv_print_text(const char *string, Output output) {
    Text cell = {0};
    /* A spreadsheet would run these as a formula; after an apostrophe they stay text. */
    if (*string && strchr("=+-@", *string))
        text_add(&cell, "'");
    unicode_escape(&cell, string, strlen(string));
    if (strpbrk(text_string(&cell), "\",;"))
        csv_fwrite(output.stream, cell.bytes, cell.length);
    else
        fputs(text_string(&cell), output.stream);
    text_free(&cell);
}

/* Prints either the keys or the values of an object. */
static void csv_print_line(const cJSON *object, bool keys, Output output) {
    const char *separator = "";
    for (const cJSON *item = object->child; item; item = item->next) {
        if (cJSON_IsArray(item) || cJSON_IsObject(item))
            continue;
        fputs(separator, output.stream);
        separator = ",";
        if (keys || cJSON_IsString(item))
            csv_print_text(keys ? item->string : item->valuestring, output);
        else if (cJSON_IsRaw(item))
            fputs(item->valuestring, output.stream);
        else if (!cJSON_IsNull(item))
            fprintf(output.stream, "%.15g",
                    cJSON_IsNumber(item) ? item->valuedouble : cJSON_IsTrue(item));
    }
    fputc('\n', output.stream);
}

/* Without the mark, Excel reads UTF-8 as the system's old code page. */
static void csv_begin(Output output) {
    if (output.is_for_excel)
        fputs(BYTE_ORDER_MARK, output.stream);
}

void csv_print_header(const char *headings, Output output) {
    csv_begin(output);
    fprintf(output.stream, "%s\n", headings);
}

void csv_print_row(const cJSON *object, Output output) {
    csv_print_line(object, false, output);
}

void data_print(cJSON *object, const char *rows_key, Output output) {
    if (output.format == OUTPUT_JSON) {
        json_print(object, output);
        return;
    }
    const cJSON *first = cJSON_GetObjectItemCaseSensitive(object, rows_key)->child;
    csv_begin(output);
    if (first)
        csv_print_line(first, true, output);
    for (const cJSON *row = first; row; row = row->next)
        csv_print_row(row, output);
    cJSON_Delete(object);
}

void xml_add_text(Text *xml, const char *string) {
    Text printable = {0};
    unicode_escape_lines(&printable, string, strlen(string));
    for (const char *byte = text_string(&printable); *byte; byte++) {
        const char *entity = *byte == '<'   ? "&lt;"
                             : *byte == '>' ? "&gt;"
                             : *byte == '&' ? "&amp;"
                             : *byte == '"' ? "&quot;"
                                            : NULL;
        text_append(xml, entity ? entity : byte, entity ? strlen(entity) : 1);
    }
    text_free(&printable);
}
