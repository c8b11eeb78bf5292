/*
 * Every heading of a row gets a fit for every wanted column, and each column takes the heading that
 * fits it best. A tie is never broken by guessing: the error names the candidates. The user's own
 * choices are placed first, and no heading serves two columns.
 */
#include "base/columns.h"

#include "base/unicode.h"

#include <assert.h>
#include <string.h>
#include <strings.h>

enum { MOST_HEADINGS_SHOWN = 20, HEADING_WIDTH_SHOWN = 100, LONGEST_HEADING_JUDGED = 1000 };

/* Words. */

static bool is_listed(const char *word, size_t length, const char *list) {
    for (size_t step; *list; list += step + (list[step] == ' ')) {
        step = strcspn(list, " ");
        if (step == length && memcmp(word, list, length) == 0)
            return true;
    }
    return false;
}

bool words_any(const char *words, const char *list) {
    for (size_t step; *words; words += step + (words[step] == ' ')) {
        step = strcspn(words, " ");
        if (is_listed(words, step, list))
            return true;
    }
    return false;
}

bool words_all(const char *words, const char *list) {
    for (size_t step; *words && *words != '('; words += step + (words[step] == ' ')) {
        step = strcspn(words, " ");
        if (!is_listed(words, step, list))
            return false;
    }
    return true;
}

/* The user's choices. */

/* The column whose "name=" begins the text, or NO_PLACE. */
static int key_at(const WantedColumns *wanted, const char *text) {
    text += strspn(text, " ");
    for (int i = 0; i < wanted->count; i++) {
        size_t length = strlen(wanted->columns[i].name);
        if (strncasecmp(text, wanted->columns[i].name, length) == 0 && text[length] == '=')
            return i;
    }
    return NO_PLACE;
}

bool columns_choose(WantedColumns *wanted, const char *choices, Error *error) {
    for (const char *start = choices, *end; start; start = *end ? end + 1 : NULL) {
        int column = key_at(wanted, start);
        if (column == NO_PLACE) {
            Text names = {0};
            for (int i = 0; i < wanted->count; i++)
                text_format(&names, "%s%s", i ? ", " : "", wanted->columns[i].name);
            error_set(error, ERROR_INPUT,
                      "\"%.100s\" is not COLUMN=HEADING, with one of the columns %s", start,
                      names.bytes);
            text_free(&names);
            return false;
        }
        /* A heading may have commas of its own. */
        for (end = start; *end && (*end != ',' || key_at(wanted, end + 1) == NO_PLACE);)
            end++;
        char *heading = string_slice(strchr(start, '=') + 1, end);
        free(wanted->chosen[column]);
        wanted->chosen[column] = string_copy(string_trim(heading));
        free(heading);
    }
    return true;
}

void columns_free(WantedColumns *wanted) {
    for (int i = 0; i < wanted->count; i++)
        free(wanted->chosen[i]);
}

/* Matching. */

bool column_is_known_as(const SheetColumn *column, const char *heading) {
    for (int i = 0; i < MAX_SYNONYMS && column->synonyms[i]; i++)
        if (strcasecmp(column->synonyms[i], heading) == 0)
            return true;
    return strcasecmp(column->name, heading) == 0;
}

static void fit_to_choice(const char *choice, const Strings *headings, const Strings *words,
                          HeadingFit *fits) {
    char *part = unicode_words(choice);
    for (int place = 0; *choice && place < headings->count; place++) {
        if (strcasecmp(headings->items[place], choice) == 0)
            fits[place] = FIT_EXACT;
        else if (*part && strstr(words->items[place], part))
            fits[place] = string_equals(words->items[place], part) ? FIT_SYNONYM : FIT_GOOD;
    }
    free(part);
}

static void fit_to_column(const SheetColumn *column, const Strings *headings, const Strings *words,
                          HeadingFit *fits) {
    for (int place = 0; place < headings->count; place++) {
        const char *heading = headings->items[place];
        if (column_is_known_as(column, heading))
            fits[place] = strcasecmp(column->name, heading) == 0 ? FIT_EXACT : FIT_SYNONYM;
        else if (column_is_known_as(column, words->items[place]))
            fits[place] = FIT_GOOD;
    }
    if (column->judge)
        column->judge(words, fits);
}

static void place_column(Header *header, int column) {
    HeadingFit *fits = header->fits[column], best = FIT_NONE;
    for (int other = 0; other < MAX_COLUMNS; other++)
        if (header->places[other] != NO_PLACE)
            fits[header->places[other]] = FIT_NONE;
    for (int place = 0; place < header->headings.count; place++) {
        if (fits[place] > best) {
            best = fits[place];
            header->places[column] = place;
        }
    }
}

static HeadingFit fit_of(const Header *header, int column) {
    int place = header->places[column];
    return place == NO_PLACE ? FIT_NONE : header->fits[column][place];
}

static bool is_in(unsigned layout, int column) {
    return layout >> column & 1;
}

static unsigned any_layout(const WantedColumns *wanted) {
    unsigned columns = 0;
    for (int i = 0; i < MAX_LAYOUTS; i++)
        columns |= wanted->layouts[i];
    return columns;
}

/* A column that the user chose must be there, even an optional one. */
static bool is_needed(const WantedColumns *wanted, unsigned layout, int column) {
    return is_in(layout, column) || (wanted->chosen[column] && *wanted->chosen[column]);
}

static void choose_layout(const WantedColumns *wanted, Header *header) {
    for (int i = 0; i < wanted->count; i++)
        header->found += is_needed(wanted, any_layout(wanted), i) && fit_of(header, i);
    for (int each = 0; each < MAX_LAYOUTS && wanted->layouts[each] && !header->fit; each++) {
        unsigned layout = wanted->layouts[each];
        header->fit = FIT_EXACT;
        for (int i = 0; i < wanted->count; i++)
            if (is_needed(wanted, layout, i))
                header->fit = LESSER(header->fit, fit_of(header, i));
        for (int i = 0; i < wanted->count && header->fit; i++)
            if (is_in(any_layout(wanted) & ~layout, i))
                header->places[i] = NO_PLACE;
    }
}

Header header_match(const WantedColumns *wanted, Strings headings) {
    assert(wanted->count <= MAX_COLUMNS);
    Header header = {.headings = headings};
    Strings words = {0};
    FOR_EACH (char *, heading, &headings)
        LIST_PUSH(&words, unicode_words(strlen(*heading) > LONGEST_HEADING_JUDGED ? "" : *heading));
    for (int i = 0; i < MAX_COLUMNS; i++)
        header.places[i] = NO_PLACE;
    for (int i = 0; i < wanted->count; i++) {
        header.fits[i] = NEW_ARRAY(HeadingFit, headings.count);
        if (wanted->chosen[i]) {
            fit_to_choice(wanted->chosen[i], &headings, &words, header.fits[i]);
            place_column(&header, i);
        }
    }
    for (int i = 0; i < wanted->count; i++) {
        if (!wanted->chosen[i]) {
            fit_to_column(&wanted->columns[i], &headings, &words, header.fits[i]);
            place_column(&header, i);
        }
    }
    choose_layout(wanted, &header);
    strings_free(&words);
    return header;
}

void header_free(Header *header) {
    strings_free(&header->headings);
    for (int i = 0; i < MAX_COLUMNS; i++)
        free(header->fits[i]);
    *header = (Header){0};
}

/* Telling the user. */

static void add_heading(const char *before, const char *heading, Text *text) {
    char *shown = unicode_shorten(heading, HEADING_WIDTH_SHOWN);
    text_format(text, "%s\"", before);
    unicode_escape(text, shown, strlen(shown));
    text_add(text, "\"");
    free(shown);
}

/* Lists the headings, besides the one taken, that fit the column at least so well. */
static int add_rivals(const Header *header, int column, HeadingFit least, const char *first,
                      const char *next, Text *text) {
    int count = 0;
    for (int place = 0; place < header->headings.count && count < MOST_HEADINGS_SHOWN; place++)
        if (place != header->places[column] && header->fits[column][place] >= least)
            add_heading(count++ ? next : first, header->headings.items[place], text);
    return count;
}

static bool is_told(const WantedColumns *wanted, const Header *header, int column) {
    return header->places[column] != NO_PLACE && !wanted->columns[column].is_aside;
}

bool header_check(const WantedColumns *wanted, const Header *header, Error *error) {
    for (int i = 0; i < wanted->count && !error->kind; i++) {
        if (!is_told(wanted, header, i))
            continue;
        const char *name = wanted->columns[i].name,
                   *heading = header->headings.items[header->places[i]];
        Text candidates = {0};
        add_heading("", heading, &candidates);
        int rivals = add_rivals(header, i, fit_of(header, i), " and ", " and ", &candidates);
        if (rivals > 0) {
            error_because(error, ERROR_INPUT, CAUSE_UNCLEAR_COLUMNS,
                          "the columns %s could %s be the %s. Rename one", candidates.bytes,
                          rivals == 1 ? "both" : "all", name);
            error->subject = string_format("%s=%.*s", name, (int)strcspn(heading, "\n"), heading);
        }
        text_free(&candidates);
    }
    return !error->kind;
}

void header_describe(const WantedColumns *wanted, const Header *header, Text *text) {
    Text description = {0};
    bool is_plain = true;
    for (int i = 0; i < wanted->count; i++) {
        is_plain &= header->places[i] == NO_PLACE || is_in(any_layout(wanted), i);
        if (!is_told(wanted, header, i))
            continue;
        text_format(&description, "%sthe %s", description.length ? ", " : "",
                    wanted->columns[i].name);
        add_heading(" from ", header->headings.items[header->places[i]], &description);
        int rivals = add_rivals(header, i, FIT_WEAK, " (not ", " or ", &description);
        text_add(&description, rivals ? ")" : "");
        is_plain &= rivals == 0 && fit_of(header, i) >= FIT_SYNONYM;
    }
    if (!is_plain)
        text_add(text, text_string(&description));
    text_free(&description);
}

static void add_needs(const WantedColumns *wanted, Text *text) {
    for (int each = 0; each < MAX_LAYOUTS && wanted->layouts[each]; each++) {
        const char *before = each ? " or " : "; it needs the columns ";
        for (int i = 0; i < wanted->count; i++) {
            if (is_needed(wanted, wanted->layouts[each], i)) {
                text_format(text, "%s%s", before, wanted->columns[i].name);
                before = ",";
            }
        }
    }
    for (int i = 0; i < wanted->count; i++) {
        const SheetColumn *column = &wanted->columns[i];
        if (wanted->chosen[i] && *wanted->chosen[i]) {
            text_format(text, "\n  %s was chosen to be", column->name);
            add_heading(" ", wanted->chosen[i], text);
        } else if (is_in(any_layout(wanted), i) && column->synonyms[0]) {
            text_format(text, "\n  %s may also be headed %s", column->name, column->synonyms[0]);
            for (int other = 1; other < MAX_SYNONYMS && column->synonyms[other]; other++)
                text_format(text, " or %s", column->synonyms[other]);
        }
    }
}

void header_explain_lack(const WantedColumns *wanted, const Header *closest, int line,
                         Error *error) {
    Text message = {0}, example = {0};
    text_add(&message, error->message);
    add_needs(wanted, &message);
    if (closest->headings.count > 0) {
        text_format(&message, "\n  line %d has", line);
        int shown = 0;
        FOR_EACH (char *, heading, &closest->headings)
            if (**heading && shown < MOST_HEADINGS_SHOWN)
                add_heading(shown++ ? ", " : " ", *heading, &message);
        text_add(&message, "\nPut such a header above the rows");
        for (int i = 0; i < wanted->count; i++)
            if (is_needed(wanted, wanted->layouts[0], i) && closest->places[i] == NO_PLACE)
                text_format(&example, "%s%s=HEADING", example.length ? "," : "",
                            wanted->columns[i].name);
        error->cause = CAUSE_UNCLEAR_COLUMNS;
        error->subject = text_take(&example);
    }
    free(error->message);
    error->message = text_take(&message);
}
