/* The sign-up sheet, as an organizer types it or a web form exports it. */
#pragma once

#include "base/error.h"
#include "base/memory.h"

enum { MAX_SIGNUP_ROWS = 20000 };

/* One row. Its texts are never NULL, and its URL is empty if the team has none yet. */
typedef struct Signup {
    int line;
    char *name, *url, *version, *seed;
    char *sent_at, *sent_by;          /* a form's time and e-mail address */
    bool overflows;                   /* has text beyond the header's last column */
    const struct Signup *replaced_by; /* the row that counts in its place, or NULL */
    int rival; /* an earlier line that has its name but another sender, or 0 */
} Signup;

/* Release with signups_free(). */
typedef struct {
    LIST(Signup) rows;
    Text columns_taken; /* empty if there was nothing to decide */
    bool has_versions;
} Signups;

/* `choices` are as columns_choose() reads them. */
bool signups_parse(const char *text, const char *choices, Signups *signups, Error *error);
void signups_free(Signups *signups);
