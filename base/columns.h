/* Finding the columns that a reader wants among the headings that people write. */
#pragma once

#include "base/names.h"

enum { MAX_COLUMNS = 6, MAX_SYNONYMS = 4, MAX_LAYOUTS = 2, NO_PLACE = -1 };

/* How well a heading fits a column. The last two are for a heading that is known by heart. */
typedef enum { FIT_NONE, FIT_WEAK, FIT_GOOD, FIT_SYNONYM, FIT_EXACT } HeadingFit;

typedef struct {
    const char *name;
    const char *synonyms[MAX_SYNONYMS];
    /* May revise each heading's fit. It gets the headings as unicode_words() spells them. */
    void (*judge)(const Strings *headings, HeadingFit *fits);
    bool is_aside; /* only a help in reading the rest, so the first that fits will do */
} SheetColumn;

typedef struct {
    const SheetColumn *columns;
    int count;
    /* Sets of columns, a bit for each. A header has all of one set, and the first is preferred.
     * Columns that are in no set are optional. */
    unsigned layouts[MAX_LAYOUTS];
    /* The user's own: a heading or a part of one, "" for none, or NULL to let the fits decide. */
    char *chosen[MAX_COLUMNS];
} WantedColumns;

/* A row, read as a header. Release with header_free(). */
typedef struct {
    Strings headings;
    HeadingFit *fits[MAX_COLUMNS]; /* by column and then by place */
    int places[MAX_COLUMNS];       /* NO_PLACE for a column that it lacks */
    int found;                     /* how many of the columns that some layout needs */
    HeadingFit fit; /* the worst among its layout's columns; FIT_NONE if it is not a header */
} Header;

/* Sets `chosen` from text such as "name=Team,url=Link", which may be NULL. */
bool columns_choose(WantedColumns *wanted, const char *choices, Error *error);
void columns_free(WantedColumns *wanted);
/* Is it the column's name or a synonym, in any letter case? */
bool column_is_known_as(const SheetColumn *column, const char *heading);

/* Takes the headings over. */
Header header_match(const WantedColumns *wanted, Strings headings);
/* Refuses a header in which two headings fit one column equally well. */
bool header_check(const WantedColumns *wanted, const Header *header, Error *error);
/* Says which column is which, unless there was nothing to decide. */
void header_describe(const WantedColumns *wanted, const Header *header, Text *text);
/* For a sheet with no header: adds to the error what is needed, and what `closest` has. */
void header_explain_lack(const WantedColumns *wanted, const Header *closest, int line,
                         Error *error);
void header_free(Header *header);

/* For judges. Both arguments are words with spaces between. Is any of `words` in the list? */
bool words_any(const char *words, const char *list);
/* Are all of them, up to any remark in brackets? */
bool words_all(const char *words, const char *list);
