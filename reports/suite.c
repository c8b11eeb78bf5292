#include "reports/suite.h"

#include "reports/board.h"
#include "reports/data.h"
#include "reports/game.h"
#include "reports/notes.h"
#include "reports/solution.h"
#include "reports/table.h"

static Seat seat_asked(const SuiteCase *test) {
    return test->asked.line.plies % 2 ? SEAT_SECOND : SEAT_FIRST;
}

static bool has_moved(const SuiteCase *test) {
    return test->result == CASE_PASSED || test->result == CASE_WRONG_MOVE;
}

static bool has_failed(const SuiteCase *test) {
    return test->result == CASE_WRONG_MOVE || test->result == CASE_FAULT;
}

/* Caller frees. */
static char *describe_failure(const SuiteCase *test) {
    Text text = {0};
    if (test->result == CASE_FAULT)
        text_format(&text, "%s: %s", reason_name(test->reason), test->detail);
    else
        text_format(&text, "played %s", square_name(test->move).text);
    text_add(&text, "; the line says ");
    position_line_write_expectation(&test->asked, &text);
    return text_take(&text);
}

static void draw(const SuiteCase *test, Output output) {
    const PositionLine *asked = &test->asked;
    BoardNote notes[2 * DIRECTIONS + 1];
    int count = 0;
    for (int i = 0; i < asked->best.count; i++)
        notes[count++] = (BoardNote){asked->best.to[i], "+"};
    for (int i = 0; i < asked->avoid.count; i++)
        notes[count++] = (BoardNote){asked->avoid.to[i], "-"};
    if (has_moved(test))
        notes[count++] = (BoardNote){test->move, "??"};
    GameRecord record = record_from_line(asked->line);
    board_print(&record, record.plies, notes, count, output);
    Position position = line_position(&asked->line);
    output_print(output, "\n%c is to move, from %s.%s%s%s\n", "XO"[seat_asked(test)],
                 square_name(position_mover(&position)).text, has_moved(test) ? "  ?? played" : "",
                 asked->best.count ? "  + best" : "", asked->avoid.count ? "  - avoid" : "");
}

static void print_failure(const SuiteRun *run, const SuiteCase *test, Output output) {
    char *failure = describe_failure(test);
    output_print(output, "%s:%d: %s\n", run->name, test->asked.number, failure);
    free(failure);
    if (test->asked.comment)
        output_print(output, "# %s\n", test->asked.comment);
    fputc('\n', output.stream);
    draw(test, output);
    Text text = {0};
    if (test->evidence.request)
        game_add_evidence(&test->evidence, "  ", &text);
    notes_add_last_words(&test->log, "  ", &text);
    output_print(output, "%s\n", text_string(&text));
    text_free(&text);
}

static void print_groups(const SuiteScores *scores, Output output) {
    Table table = {.output = output};
    table_columns(&table, "Group|>Passed|>Of|>Share");
    for (int i = 0; i < scores->group_count; i++) {
        const SuiteScore *score = &scores->groups[i];
        table_cell(&table, "%s", score->group.name);
        table_cell(&table, "%d", score->passed);
        table_cell(&table, "%d", score->cases);
        table_cell(&table, "%d%%", 100 * score->passed / score->cases);
    }
    table_print(&table);
    fputc('\n', output.stream);
}

static void print_text(const SuiteRun *run, const SuiteScores *scores, Output output) {
    FOR_EACH (const SuiteCase, test, run->suite)
        if (has_failed(test))
            print_failure(run, test, output);
    if (scores->group_count > 1)
        print_groups(scores, output);
    const SuiteScore *all = &scores->all;
    if (all->passed == all->cases)
        output_paragraph(output, "PASS: %s passed %d of %d position%s.", run->bot, all->passed,
                         all->cases, plural(all->cases));
    else
        output_paragraph(
            output, "FAIL: %s passed %d of %d position%s, with %d wrong move%s and %d fault%s.",
            run->bot, all->passed, all->cases, plural(all->cases), all->wrong_moves,
            plural(all->wrong_moves), all->faults, plural(all->faults));
}

/* JSON. */

static void add_score(cJSON *object, const SuiteScore *score) {
    cJSON_AddNumberToObject(object, "positions", score->cases);
    cJSON_AddNumberToObject(object, "solved", score->passed);
    cJSON_AddNumberToObject(object, "wrong_moves", score->wrong_moves);
    cJSON_AddNumberToObject(object, "faults", score->faults);
}

static void add_case(cJSON *object, const SuiteCase *test) {
    Text position = {0};
    line_write(&test->asked.line, &position);
    cJSON_AddNumberToObject(object, "line", test->asked.number);
    json_add_string(object, "position", text_string(&position));
    text_free(&position);
    cJSON_AddItemToObject(object, "best", move_list_json(&test->asked.best));
    cJSON_AddItemToObject(object, "avoid", move_list_json(&test->asked.avoid));
    json_add_string(object, "comment", test->asked.comment);
    cJSON_AddBoolToObject(object, "passed", test->result == CASE_PASSED);
    SquareName move = square_name(test->move);
    json_add_string(object, "move", has_moved(test) ? move.text : NULL);
    json_add_real(object, "reply_ms", has_moved(test), (double)test->waited / 1000, 3);
    json_add_string(object, "fault", test->result == CASE_FAULT ? reason_name(test->reason) : NULL);
    json_add_string(object, "detail", test->detail);
}

static void print_json(const SuiteRun *run, const SuiteScores *scores, Output output) {
    cJSON *object = cJSON_CreateObject();
    json_add_string(object, "bot", run->bot);
    json_add_string(object, "suite", run->name);
    cJSON_AddBoolToObject(object, "passed", scores->all.passed == scores->all.cases);
    add_score(object, &scores->all);
    cJSON *groups = cJSON_AddArrayToObject(object, "groups");
    for (int i = 0; i < scores->group_count; i++) {
        cJSON *group = json_append_object(groups);
        json_add_string(group, "name", scores->groups[i].group.name);
        add_score(group, &scores->groups[i]);
    }
    cJSON *results = cJSON_AddArrayToObject(object, "results");
    FOR_EACH (const SuiteCase, test, run->suite)
        add_case(json_append_object(results), test);
    json_print(object, output);
}

void suite_report(const SuiteRun *run, Output output) {
    SuiteScores scores = suite_score(run->suite);
    (output.format == OUTPUT_JSON ? print_json : print_text)(run, &scores, output);
}

/* JUnit. */

static void add_attribute(Text *xml, const char *name, const char *value) {
    text_format(xml, " %s=\"", name);
    xml_add_text(xml, value);
    text_add(xml, "\"");
}

static void add_failure(const SuiteRun *run, const SuiteCase *test, Text *xml) {
    char *failure = describe_failure(test), *drawing = NULL;
    size_t length = 0;
    FILE *stream = memory_check(open_memstream(&drawing, &length));
    print_failure(run, test, (Output){.stream = stream});
    fclose(stream);
    text_add(xml, "<failure");
    add_attribute(xml, "type",
                  test->result == CASE_FAULT ? reason_name(test->reason) : "wrong_move");
    add_attribute(xml, "message", failure);
    text_add(xml, ">");
    xml_add_text(xml, drawing);
    text_add(xml, "</failure>");
    free(drawing);
    free(failure);
}

static void add_testcase(const SuiteRun *run, const SuiteCase *test, const char *trouble,
                         Text *xml) {
    const char *comment = test->asked.comment;
    char *name = string_format("line %d%s%s", test->asked.number, comment ? ", " : "",
                               comment ? comment : "");
    text_add(xml, "    <testcase");
    add_attribute(xml, "classname", run->name);
    add_attribute(xml, "name", name);
    text_format(xml, " time=\"%.3f\">", (double)test->waited / SECONDS(1));
    if (has_failed(test)) {
        add_failure(run, test, xml);
    } else if (test->result == CASE_UNASKED) {
        text_add(xml, "<error");
        add_attribute(xml, "message", trouble ? trouble : "the test was interrupted");
        text_add(xml, "/>");
    }
    text_add(xml, "</testcase>\n");
    free(name);
}

char *suite_junit(const SuiteRun *run, const char *trouble) {
    SuiteScore all = suite_score(run->suite).all;
    int failures = all.wrong_moves + all.faults;
    Text xml = {0};
    text_add(&xml, "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n  <testsuite");
    add_attribute(&xml, "name", run->bot);
    text_format(&xml, " tests=\"%d\" failures=\"%d\" errors=\"%d\">\n", all.cases, failures,
                all.cases - all.passed - failures);
    FOR_EACH (const SuiteCase, test, run->suite)
        add_testcase(run, test, trouble, &xml);
    text_add(&xml, "  </testsuite>\n</testsuites>\n");
    return text_take(&xml);
}
