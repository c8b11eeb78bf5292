/*
 * A form's headings are questions, such as "What is your bot's URL?", so they are judged by their
 * words. A form also has a row for each time that it was sent. Of a team's rows the newest counts,
 * but only where it is clear that they are one team's, and which is the newest.
 */
#include "referee/formats/signups.h"

#include "base/sheet.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

/* The columns. */

#define FILLERS "a an are do enter for in is of on our please s the to what which you your "
#define URL_WORDS "url uri endpoint address link "
#define MAIL_WORDS "email mail "
#define TEAM_WORDS "team teamname "
#define BOT_WORDS "bot botname "
#define OTHER_NAMES "name nickname student group entrant player participant "

enum { NAME, URL, VERSION, SEED, TIME, EMAIL, COLUMN_COUNT };

static bool is_time(const char *heading) {
    return words_any(heading, "timestamp submitted") ||
           (words_any(heading, "time date") &&
            words_any(heading, "start completion submit submission"));
}

/* Does the heading ask for the name of one of `subjects`? `alone` has the words that go with it. */
static bool asks_for_name(const char *heading, const char *subjects, const char *alone) {
    if (!words_any(heading, subjects) ||
        words_any(heading, URL_WORDS MAIL_WORDS
                  "member members mate mates captain lead leader contact author owner file names"))
        return false;
    return words_any(heading, "name called") || words_all(heading, alone);
}

/* A form asks for the name of whoever fills it in, and puts that beside their e-mail address. */
static bool is_beside_email(const Strings *headings, int place) {
    return (place > 0 && words_any(headings->items[place - 1], MAIL_WORDS)) ||
           (place + 1 < headings->count && words_any(headings->items[place + 1], MAIL_WORDS));
}

static bool is_team(const char *heading) {
    return asks_for_name(heading, TEAM_WORDS, FILLERS TEAM_WORDS);
}

/* Does "Name" mean a person, with the team's name in another column? */
static bool name_is_a_person(const Strings *headings, const HeadingFit *fits) {
    bool is_form = false, has_name = false, has_team = false;
    for (int place = 0; place < headings->count; place++) {
        bool is_name = fits[place] == FIT_EXACT;
        is_form |= is_time(headings->items[place]) || (is_name && is_beside_email(headings, place));
        has_name |= is_name;
        has_team |= is_team(headings->items[place]);
    }
    return is_form && has_name && has_team;
}

static void judge_names(const Strings *headings, HeadingFit *fits) {
    bool prefers_team = name_is_a_person(headings, fits);
    for (int place = 0; place < headings->count; place++) {
        const char *heading = headings->items[place];
        if (prefers_team && is_team(heading))
            fits[place] = FIT_EXACT;
        else if (fits[place] == FIT_EXACT)
            fits[place] = prefers_team ? FIT_WEAK : FIT_EXACT;
        else if (asks_for_name(heading, TEAM_WORDS BOT_WORDS, FILLERS TEAM_WORDS BOT_WORDS))
            fits[place] = GREATER(fits[place], FIT_GOOD);
        else if (words_any(heading, OTHER_NAMES) && words_all(heading, FILLERS OTHER_NAMES "full"))
            fits[place] = FIT_WEAK;
    }
}

static void judge_urls(const Strings *headings, HeadingFit *fits) {
    for (int place = 0; place < headings->count; place++) {
        const char *heading = headings->items[place];
        bool leads_elsewhere =
            words_any(heading, MAIL_WORDS
                      "git github gitlab repo repository source code video slides website logo "
                      "avatar photo picture profile postal mailing shipping street home edit");
        if (fits[place] >= FIT_SYNONYM)
            continue;
        if (leads_elsewhere || !words_any(heading, URL_WORDS))
            fits[place] = FIT_NONE;
        else
            fits[place] = words_any(heading, "bot") ? FIT_GOOD : FIT_WEAK;
    }
}

/* Not "Python version". */
static void judge_versions(const Strings *headings, HeadingFit *fits) {
    for (int place = 0; place < headings->count; place++)
        if (!fits[place] && words_any(headings->items[place], "version") &&
            words_all(headings->items[place], FILLERS "version bot"))
            fits[place] = FIT_GOOD;
}

static void judge_times(const Strings *headings, HeadingFit *fits) {
    for (int place = 0; place < headings->count; place++)
        fits[place] = is_time(headings->items[place]) ? FIT_GOOD : FIT_NONE;
}

static void judge_emails(const Strings *headings, HeadingFit *fits) {
    for (int place = 0; place < headings->count; place++)
        fits[place] = words_any(headings->items[place], MAIL_WORDS) ? FIT_GOOD : FIT_NONE;
}

static const SheetColumn COLUMNS[COLUMN_COUNT] = {
    [NAME] = {"name", {"team", "bot"}, judge_names},
    [URL] = {"url", {"address", "endpoint"}, judge_urls},
    [VERSION] = {"version", .judge = judge_versions},
    [SEED] = {"seed", {"seeding"}},
    [TIME] = {"time", .judge = judge_times, .is_aside = true},
    [EMAIL] = {"email", .judge = judge_emails, .is_aside = true},
};

/* Teams that sent the form twice. */

enum { FIRST_PART, SECOND_PART, THIRD_PART, HOUR, MINUTE, SECOND, TIME_PARTS };

/* A number that grows with the time, or 0 if the text is no date when read in that order. A date
 * that begins with its year has only one order. */
static int64_t read_time(const char *text, bool day_first) {
    int64_t parts[TIME_PARTS] = {0};
    const char *cursor = text;
    for (int i = 0; i < TIME_PARTS; i++) {
        cursor += strcspn(cursor, "0123456789");
        for (; isdigit((unsigned char)*cursor); cursor++)
            parts[i] = (10 * parts[i] + *cursor - '0') % 10000;
    }
    bool is_pm = strstr(text, "PM") || strstr(text, "pm");
    if (is_pm || strstr(text, "AM") || strstr(text, "am"))
        parts[HOUR] = parts[HOUR] % 12 + (is_pm ? 12 : 0);
    bool year_first = parts[FIRST_PART] > 31;
    int64_t year = parts[year_first ? FIRST_PART : THIRD_PART],
            month = parts[year_first || day_first ? SECOND_PART : FIRST_PART],
            day = parts[year_first  ? THIRD_PART
                        : day_first ? FIRST_PART
                                    : SECOND_PART];
    int64_t date = (year * 100 + month) * 100 + day;
    if (!isdigit((unsigned char)*text) || month < 1 || month > 12)
        return 0;
    return ((date * 100 + parts[HOUR]) * 100 + parts[MINUTE]) * 100 + parts[SECOND];
}

/* Forms add rows at the bottom, but a sheet may have been sorted since. So the upper row is the
 * newer only if it is so however the dates can be read. */
static Signup *newer_row(Signup *upper, Signup *lower) {
    bool upper_may_be = false, lower_may_be = false;
    for (int day_first = 0; day_first <= 1; day_first++) {
        int64_t above = read_time(upper->sent_at, day_first),
                below = read_time(lower->sent_at, day_first);
        upper_may_be |= below && above > below;
        lower_may_be |= above && below >= above;
    }
    return upper_may_be && !lower_may_be ? upper : lower;
}

/* Of two rows with one name, the one that counts. NULL if they may be two teams. */
static Signup *choose_row(Signup *upper, Signup *lower) {
    bool says_the_same =
        string_equals(upper->url, lower->url) && string_equals(upper->version, lower->version);
    if (upper->overflows || lower->overflows)
        return NULL;
    if (!string_equals(upper->url, lower->url) && *upper->sent_by && *lower->sent_by &&
        !name_equals(upper->sent_by, lower->sent_by)) {
        lower->rival = upper->line;
        return NULL;
    }
    if (!*upper->url != !*lower->url)
        return *upper->url ? upper : lower;
    if (*upper->sent_at && *lower->sent_at)
        return newer_row(upper, lower);
    return says_the_same && string_equals(upper->seed, lower->seed) ? upper : NULL;
}

/* The row that counts moves up to the team's first, since a gauntlet goes by the rows' order. */
static void settle_repeat(Signup *first, Signup *later) {
    const Signup *kept = choose_row(first, later);
    if (!kept)
        return;
    if (kept == later) {
        Signup older = *first;
        *first = *later;
        *later = older;
    }
    later->replaced_by = first;
    /* The organizer writes the seed in afterwards, on either row. */
    if (!*first->seed) {
        free(first->seed);
        first->seed = string_copy(later->seed);
    }
}

static void settle_repeats(Signups *signups) {
    Names names = {0};
    Signup **firsts = NEW_ARRAY(Signup *, signups->rows.count); /* by the name's number */
    FOR_EACH (Signup, row, &signups->rows) {
        char *key = name_loose_key(row->name);
        Signup **first = &firsts[names_add(&names, key)];
        free(key);
        if (*first && *row->name)
            settle_repeat(*first, row);
        else
            *first = row;
    }
    free(firsts);
    names_free(&names);
}

/* Reading. */

static char *copy_cell(const SheetRow *row, int column) {
    return string_copy(row->cells[column] ? row->cells[column] : "");
}

/* A form may insist on an answer, and "TBD" would otherwise be a host's name. */
static char *copy_url(const char *cell) {
    static const char *const PLACEHOLDERS[] = {"-",     "?",       "n/a", "none", "not yet",
                                               "later", "pending", "tba", "tbd",  "todo"};
    for (size_t i = 0; i < COUNT_OF(PLACEHOLDERS); i++)
        if (strcasecmp(cell, PLACEHOLDERS[i]) == 0)
            return string_copy("");
    return string_copy(cell);
}

static bool collect(void *context, const SheetRow *row, Error *error) {
    Signups *signups = context;
    if (signups->rows.count == MAX_SIGNUP_ROWS)
        return REFUSE(error, "line %d: more than the limit of %d rows", row->line, MAX_SIGNUP_ROWS);
    signups->has_versions = row->cells[VERSION];
    LIST_PUSH(&signups->rows,
              (Signup){row->line, name_tidy(row->cells[NAME]), copy_url(row->cells[URL]),
                       copy_cell(row, VERSION), copy_cell(row, SEED), copy_cell(row, TIME),
                       copy_cell(row, EMAIL), row->overflows});
    return true;
}

bool signups_parse(const char *text, const char *choices, Signups *signups, Error *error) {
    SheetReader reader = {{COLUMNS, COLUMN_COUNT, {1 << NAME | 1 << URL}},
                          choices,
                          collect,
                          signups,
                          &signups->columns_taken};
    if (!sheet_read(text, &reader, error))
        return false;
    settle_repeats(signups);
    return true;
}

void signups_free(Signups *signups) {
    FOR_EACH (Signup, row, &signups->rows) {
        free(row->name);
        free(row->url);
        free(row->version);
        free(row->seed);
        free(row->sent_at);
        free(row->sent_by);
    }
    free(signups->rows.items);
    text_free(&signups->columns_taken);
    *signups = (Signups){0};
}
