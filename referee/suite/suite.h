/* A test suite: positions, the moves that each expects, and what a bot made of them. */
#pragma once

#include "base/memory.h"
#include "referee/game/record.h"
#include "referee/rules/lines.h"

enum { MAX_SUITE_CASES = 100000, MAX_SUITE_GROUPS = 20 };

typedef enum { CASE_UNASKED, CASE_PASSED, CASE_WRONG_MOVE, CASE_FAULT } CaseResult;

typedef struct {
    PositionLine asked; /* the case owns its comment */
    CaseResult result;
    Square move; /* this and the next are set if the bot made a legal move */
    Micros waited;
    Reason reason; /* this and the rest are set for a fault */
    char *detail;
    Evidence evidence;
    GameLog log;
} SuiteCase;

/* Empty when zeroed. Release with suite_free(). */
typedef LIST(SuiteCase) Suite;

/* Every line must have `best` or `avoid`. */
bool suite_parse(const char *text, Suite *suite, Error *error);
void suite_free(Suite *suite);

/* Judges the bot's one move in a game that was dealt the case's line. After a fault, it takes the
 * bot's log out of the record. */
void suite_case_mark(SuiteCase *test, GameRecord *record);
/* Copies the detail and the evidence. */
void suite_case_fail(SuiteCase *test, Reason reason, const char *detail, const Evidence *evidence);

/* A comment that starts with one word and a colon, as "hard: ..." does, names a case's group. */
typedef struct {
    char name[32]; /* "" for none */
} GroupName;

GroupName suite_case_group(const SuiteCase *test);

typedef struct {
    GroupName group;
    int cases, passed, wrong_moves, faults;
} SuiteScore;

typedef struct {
    SuiteScore all;
    SuiteScore groups[MAX_SUITE_GROUPS]; /* the first so many, in the order that they appear */
    int group_count;
} SuiteScores;

SuiteScores suite_score(const Suite *suite);
