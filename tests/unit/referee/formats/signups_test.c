#include "tests/unit/support.h"

#include "referee/formats/signups.h"

#include <ctype.h>

/* The rows that count, each as name=url, with @version and #seed if it has them. */
static char *teams_of(const char *text, const char *choices, Error *error) {
    Signups signups = {0};
    Text teams = {0};
    signups_parse(text, choices, &signups, error);
    FOR_EACH (const Signup, row, &signups.rows)
        if (!row->replaced_by)
            text_format(&teams, "%s%s=%s%s%s%s%s", teams.length ? " " : "", row->name, row->url,
                        *row->version ? "@" : "", row->version, *row->seed ? "#" : "", row->seed);
    signups_free(&signups);
    return text_take(&teams);
}

/* Below the header, each cell holds its column's number. */
static char *columns_of(const char *header, const char *choices, Error *error) {
    char *text = string_format("%s\n1,2,3,4,5,6,7\n", header);
    char *taken = teams_of(text, choices, error);
    free(text);
    return taken;
}

TEST(columns_are_taken_where_one_reading_is_sensible) {
    static const char *const HEADERS[][3] = {
        {"Timestamp,Email Address,Team name,What is your bot's URL?", "3=4"},
        {"ID,Start time,Email,Name,Team,URL", "5=6"},
        {"ID,Start time,Completion time,Email,Name,URL", "5=6"},
        {"Timestamp,Name,What is your team called?,Bot name,Bot’s address", "3=5"},
        {"Name,E-mail,Team,URL", "3=4"},
        {"Your name,Team name,Team members,GitHub URL,Bot URL *", "2=5"},
        {"Team (as on the badge),Link (GitHub),Project URL,botURL", "1=4"},
        {"Student ID,Full name,bot_url,Python version", "2=3"},
        {"Team\u00a0name,URL,Bot version,Seed", "1=2@3#4"},
        {"Name,Team,URL", "1=3"},
        {"name,url,team,contact email", "1=2"},
        {"Timestamp,Name,Team size,Bot name,URL", "2=5"},
        {"Team,Bot name,Address,Project URL", "1=3"},
        {"Name, address and contact of each team\nurl,name", "2=1"},
        {"Team name,Bot URL\na,b\nname,url", "a=b 1=2"},
        {"Team name,Bot name,URL", "2=3", "name=bot NAME"},
        {"Team,Bot", "1=2", "url=Bot"},
        {"Équipe,\"Où, exactement ?\",seed", "1=2", "name=équipe, url=Où, exactement,seed="},
    };
    FOR_ROWS (row, HEADERS) {
        Error error = {0};
        char *taken = columns_of((*row)[0], (*row)[2], &error);
        assert_no_error(&error);
        assert_that(string_equals(taken, (*row)[1]), "%s gave %s", (*row)[0], taken);
        free(taken);
    }
}

TEST(unclear_columns_are_named) {
    static const char *const HEADERS[][3] = {
        {"Team name,Bot name,URL", "\"Team name\" and \"Bot name\" could both be the name"},
        {"Student,Group,Player,URL", "\"Student\" and \"Group\" and \"Player\" could all be"},
        {"Team,Test URL,Live URL", "\"Test URL\" and \"Live URL\" could both be the url"},
        {"Team name,Email address,Repository URL", "line 1 has \"Team name\", \"Email address\""},
        {"Team,URL", "version was chosen to be \"Commit\"", "version=Commit"},
        {"Team,URL", "\"team=A\" is not COLUMN=HEADING", "team=A"},
    };
    FOR_ROWS (row, HEADERS) {
        Error error = {0};
        assert_owned_string(columns_of((*row)[0], (*row)[2], &error), "");
        assert_refused(&error, (*row)[1]);
    }
}

#define ANY(rng, table) (table)[rng_below(rng, (int)COUNT_OF(table))]

static const char *const NAMES[] = {
    "Team", "Team name", "bot", "What's your team's name?", "Name of the bot", "team_name"};
static const char *const URLS[] = {"URL", "Endpoint", "Bot URL", "What is your bot's URL?", "Link"};
static const char *const OTHERS[] = {"Timestamp",    "Email Address", "ID",           "GitHub link",
                                     "Team members", "Team size",     "Java version", "",
                                     "Notes",        "Last name"};

/* A sheet with the headings in any order and letter case, and one row, which has the `cells`. */
static char *any_sheet(Rng *rng, const char *const *headings, const char *const *cells, int count) {
    static const char *const SEPARATORS[] = {",", ";", "\t"};
    static const char *const TITLES[] = {"", "\n", "Teams, bots and their URLs\n\n"};
    const char *separator = ANY(rng, SEPARATORS);
    int order[8];
    Text text = {0};
    any_order(rng, order, count);
    text_add(&text, ANY(rng, TITLES));
    for (int i = 0; i < count; i++)
        text_format(&text, "%s%s", headings[order[i]], i + 1 < count ? separator : "\n");
    int letter_case = rng_below(rng, 3);
    for (char *letter = text.bytes; *letter && letter_case; letter++)
        *letter = (char)(letter_case == 1 ? toupper(*letter) : tolower(*letter));
    for (int i = 0; i < count; i++)
        text_format(&text, "%s%s", cells[order[i]] ? cells[order[i]] : "other",
                    i + 1 < count ? separator : "\n");
    return text_take(&text);
}

TEST(order_case_and_other_columns_never_change_the_choice) {
    Rng rng = rng_seeded(1);
    for (int trial = 0; trial < 500; trial++) {
        const char *headings[8] = {ANY(&rng, NAMES), ANY(&rng, URLS)}, *cells[8] = {"a", "b"};
        for (int i = 2; i < 8; i++)
            headings[i] = ANY(&rng, OTHERS);
        char *text = any_sheet(&rng, headings, cells, 2 + rng_below(&rng, 7));
        Error error = {0};
        char *teams = teams_of(text, NULL, &error);
        assert_that(string_equals(teams, "a=b"), "%s gave %s", text,
                    error.kind ? error.message : teams);
        free(teams);
        free(text);
    }
}

/* Whichever way a sheet with two candidates is read, their order plays no part. */
TEST(a_rival_is_never_settled_by_order_and_can_always_be_chosen) {
    Rng rng = rng_seeded(2);
    for (int trial = 0; trial < 300; trial++) {
        const char *headings[] = {ANY(&rng, NAMES), ANY(&rng, NAMES), ANY(&rng, URLS)};
        const char *cells[] = {"a", "rival", "b"};
        char *one = any_sheet(&rng, headings, cells, 3),
             *other = any_sheet(&rng, headings, cells, 3);
        Error first = {0}, second = {0}, chosen = {0};
        char *teams = teams_of(one, NULL, &first), *choice = string_format("name=%s", headings[1]);
        assert_owned_string(teams_of(other, NULL, &second), teams);
        assert_int_equal(first.cause, *teams ? NO_CAUSE : CAUSE_UNCLEAR_COLUMNS);
        if (headings[0] != headings[1])
            assert_owned_string(teams_of(one, choice, &chosen), "rival=b");
        error_clear(&first);
        error_clear(&second);
        free(choice);
        free(teams);
        free(one);
        free(other);
    }
}

#define FORM "Timestamp,Email,Team,URL,Seed\n"

TEST(of_a_team_s_rows_the_newest_counts_where_that_is_clear) {
    static const char *const SHEETS[][2] = {
        {FORM "1/2/2026 9:00,a@x,Owls,old,3\n1/2/2026 10:00,A@x,OWLS,new\n", "OWLS=new#3"},
        {FORM "2026-02-01 10:00,,Owls,new\n2026-01-02 11:00,,Owls,old\n", "Owls=new"},
        {FORM "1/2/26 1:05 PM,,Owls,new\n1/2/26 12:05 PM,,Owls,old\n", "Owls=new"},
        {FORM "31/1/2026 9:00,,Owls,old\n1/2/2026 8:00,,Owls,new\n", "Owls=new"},
        {FORM "1/31/2026 9:00,,Owls,old\n2/1/2026 8:00,,Owls,new\n", "Owls=new"},
        {FORM "2/1/2026 8:00,,Owls,new\n1/31/2026 9:00,,Owls,old\n", "Owls=new"},
        {FORM "12/1/2026 8:00,,Owls,old\n1/12/2026 9:00,,Owls,new\n", "Owls=new"},
        {FORM "Jan 30 2026,,Owls,old\nFeb 2 2026,,Owls,new\n", "Owls=new"},
        {FORM "1/2/26 9:00,a@x,Owls,u\n1/2/26 9:30,b@x,Owls,u\n", "Owls=u"},
        {FORM "1/2/26 9:00,a@x,Owls,u\n1/2/26 9:30,a@x,Owls,\n", "Owls=u"},
        {FORM "1/2/26 9:00,a@x,Owls,u\n1/2/26 9:30,b@x,Owls,v\n", "Owls=u Owls=v"},
        {"name,url\nRed\u00a0Owls,\nRed Owls,u\nRed\u202fOwls,u\n", "Red Owls=u"},
        {FORM "1,,Al's Owls,old\n2,,Bees,TBD\n3,,Al’s  Owls,new\n", "Al’s  Owls=new Bees="},
        {"name,url\nOwls,u\nOwls,v\n,w\n,w\n", "Owls=u Owls=v =w =w"},
    };
    FOR_ROWS (row, SHEETS) {
        Error error = {0};
        assert_owned_string(teams_of((*row)[0], NULL, &error), (*row)[1]);
        assert_no_error(&error);
    }
}

TEST_GROUP(signups, CASE(columns_are_taken_where_one_reading_is_sensible),
           CASE(unclear_columns_are_named),
           CASE(order_case_and_other_columns_never_change_the_choice),
           CASE(a_rival_is_never_settled_by_order_and_can_always_be_chosen),
           CASE(of_a_team_s_rows_the_newest_counts_where_that_is_clear))
