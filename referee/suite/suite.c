#include "referee/suite/suite.h"

#include <assert.h>
#include <string.h>

static bool take_line(void *context, const PositionLine *line, Error *error) {
    Suite *suite = context;
    if (line->best.count == 0 && line->avoid.count == 0)
        return REFUSE(error,
                      "it tests nothing; end it with \"best\" or \"avoid\" and some squares");
    if (suite->count == MAX_SUITE_CASES)
        return REFUSE(error, "a suite may have at most %d positions", MAX_SUITE_CASES);
    SuiteCase test = {.asked = *line};
    test.asked.comment = string_copy(line->comment);
    LIST_PUSH(suite, test);
    return true;
}

bool suite_parse(const char *text, Suite *suite, Error *error) {
    if (!position_lines_read(text, take_line, suite, error))
        return false;
    return suite->count > 0 ||
           REFUSE(error, "no positions; write one a line, such as 8 1|1 8|8 2|2 7|7 best 3|3");
}

void suite_free(Suite *suite) {
    FOR_EACH (SuiteCase, test, suite) {
        free((char *)test->asked.comment);
        free(test->detail);
        evidence_free(&test->evidence);
        text_free(&test->log.text);
    }
    free(suite->items);
    *suite = (Suite){0};
}

void suite_case_mark(SuiteCase *test, GameRecord *record) {
    if (record->plies == record->given) {
        suite_case_fail(test, record->reason, record->detail, &record->evidence);
        GameLog *log = &record->logs[seat_other(record->winner)];
        test->log = *log;
        *log = (GameLog){0};
        return;
    }
    test->move = record->moves[record->given];
    test->waited = record->reply_micros[record->given];
    test->result = position_line_accepts(&test->asked, test->move) ? CASE_PASSED : CASE_WRONG_MOVE;
}

void suite_case_fail(SuiteCase *test, Reason reason, const char *detail, const Evidence *evidence) {
    assert(test->result == CASE_UNASKED && reason_is_fault(reason));
    test->result = CASE_FAULT;
    test->reason = reason;
    test->detail = string_copy(detail);
    test->evidence = evidence_copy(evidence);
}

GroupName suite_case_group(const SuiteCase *test) {
    GroupName group = {""};
    const char *comment = test->asked.comment ? test->asked.comment : "";
    size_t length = strcspn(comment, " \t:");
    if (comment[length] == ':' && length < sizeof group.name)
        memcpy(group.name, comment, length);
    return group;
}

static void count(SuiteScore *score, const SuiteCase *test) {
    score->cases++;
    score->passed += test->result == CASE_PASSED;
    score->wrong_moves += test->result == CASE_WRONG_MOVE;
    score->faults += test->result == CASE_FAULT;
}

SuiteScores suite_score(const Suite *suite) {
    SuiteScores scores = {.group_count = 0};
    FOR_EACH (const SuiteCase, test, suite) {
        count(&scores.all, test);
        GroupName group = suite_case_group(test);
        int i = 0;
        while (i < scores.group_count && !string_equals(scores.groups[i].group.name, group.name))
            i++;
        if (!*group.name || i == MAX_SUITE_GROUPS)
            continue;
        if (i == scores.group_count)
            scores.groups[scores.group_count++].group = group;
        count(&scores.groups[i], test);
    }
    return scores;
}
