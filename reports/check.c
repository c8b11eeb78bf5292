/*
 * One bot gets a line for every check. Several bots get only their warnings and failures, then a
 * table that compares them, and a forecast from their reply times.
 */
#include "reports/check.h"

#include "referee/formats/label.h"
#include "reports/game.h"
#include "reports/notes.h"
#include "reports/plan.h"
#include "reports/replay.h"
#include "reports/table.h"

#define INDENT "            "

static char *curl_line(const Tournament *tournament, const CheckResult *result) {
    Text line = {0};
    if (result->game)
        replay_add_curl_line(result->earlier, result->game, tournament, &line);
    return line.bytes;
}

/* Caller frees. */
static char *likely_cause(const CheckResult *result, Output output) {
    if (result->game && result->game->evidence.delivery == DELIVERY_UNTRUSTED)
        return string_format("%s%s", result->cause, output_hint(output, HINT_TRUST_CERTIFICATE));
    return string_copy(result->cause);
}

static void print_result(const Tournament *tournament, const Exam *exam, const CheckResult *result,
                         Output output) {
    Text text = {0};
    char *cause = likely_cause(result, output), *curl = curl_line(tournament, result);
    text_format(&text, "  %-8s  %s%s",
                result->grade == GRADE_FAILED ? "FAILED" : grade_name(result->grade), result->title,
                result->detail ? ": " : "");
    /* A detail may end with lines from the bot's log. */
    for (const char *byte = result->detail; byte && *byte; byte++)
        text_format(&text, "%c%s", *byte, *byte == '\n' ? INDENT : "");
    text_add(&text, "\n");
    if (cause)
        text_format(&text, INDENT "Likely cause: %s.\n", cause);
    if (result->game) {
        const Evidence *evidence = &result->game->evidence;
        game_add_evidence(evidence, INDENT, &text);
        notes_add_last_words(&result->game->logs[seat_other(result->game->winner)], INDENT, &text);
        text_format(&text, INDENT "Game     %s%lld\n", output_hint(output, HINT_SHOW_GAME),
                    (long long)result->game->id);
        char *start = replay_start_line(&tournament->entrants.items[exam->bot], evidence);
        if (start)
            text_format(&text, INDENT "To reproduce it, start the bot with: %s\n", start);
        free(start);
        text_format(&text, INDENT "%s\n", curl);
    }
    output_print(output, "%s", text_string(&text));
    text_free(&text);
    free(cause);
    free(curl);
}

static const char *outcome(const Exam *exam) {
    Grade grade = exam_grade(exam);
    return grade == GRADE_FAILED    ? "failed"
           : grade == GRADE_WARNING ? "passed with a warning"
                                    : "passed";
}

static void print_exam(const Tournament *tournament, const Exam *exam, Grade least, Output output) {
    output_print(output, "%s\n", entrant_short_label(tournament, exam->bot).text);
    for (int i = 0; i < EXAM_CHECKS; i++)
        if (exam->results[i].grade >= least)
            print_result(tournament, exam, &exam->results[i], output);
    fputc('\n', output.stream);
}

static void print_side_by_side(const Tournament *tournament, const Exam *exams, int count,
                               Output output) {
    int failed = 0;
    for (const Exam *exam = exams; exam < exams + count; exam++)
        if (exam_grade(exam) >= GRADE_WARNING)
            print_exam(tournament, exam, GRADE_WARNING, output);
    Table table = {.output = output};
    table_columns(&table, "Bot|>Mean ms|>Most ms|Result");
    for (const Exam *exam = exams; exam < exams + count; exam++) {
        table_cell(&table, "%s", entrant_short_label(tournament, exam->bot).text);
        table_cell(&table, exam->replies ? "%.1f" : "-", exam_mean_reply_ms(exam));
        table_cell(&table, exam->replies ? "%.1f" : "-", (double)exam->slowest_reply / 1000);
        table_cell(&table, "%s", outcome(exam));
        failed += exam_grade(exam) == GRADE_FAILED;
    }
    table_print(&table);
    fprintf(output.stream, "\n%d of %d bots passed.\n", count - failed, count);
}

static void add_result_json(cJSON *array, const Tournament *tournament, const Exam *exam,
                            const CheckResult *result, Output output) {
    cJSON *object = json_append_object(array);
    char *line = curl_line(tournament, result), *cause = likely_cause(result, output);
    json_add_string(object, "bot", tournament->entrants.items[exam->bot].name);
    json_add_string(object, "check", result->title);
    json_add_string(object, "result", grade_name(result->grade));
    json_add_string(object, "detail", result->detail);
    json_add_string(object, "cause", cause);
    json_add_real(object, "game", result->game, result->game ? (double)result->game->id : 0, 0);
    json_add_string(object, "curl", line);
    free(line);
    free(cause);
}

static cJSON *check_json(const Tournament *tournament, const Exam *exams, int count,
                         Output output) {
    cJSON *object = cJSON_CreateObject(), *bots = cJSON_CreateArray(),
          *checks = cJSON_CreateArray();
    bool passed = true;
    for (const Exam *exam = exams; exam < exams + count; exam++) {
        cJSON *bot = json_append_object(bots);
        json_add_string(bot, "name", tournament->entrants.items[exam->bot].name);
        json_add_string(bot, "result", grade_name(exam_grade(exam)));
        json_add_real(bot, "mean_reply_ms", exam->replies, exam_mean_reply_ms(exam), 3);
        json_add_real(bot, "max_reply_ms", exam->replies, (double)exam->slowest_reply / 1000, 3);
        for (int i = 0; i < EXAM_CHECKS; i++)
            add_result_json(checks, tournament, exam, &exam->results[i], output);
        passed = passed && exam_grade(exam) != GRADE_FAILED;
    }
    cJSON_AddBoolToObject(object, "passed", passed);
    cJSON_AddItemToObject(object, "bots", bots);
    cJSON_AddItemToObject(object, "checks", checks);
    return object;
}

static Forecast forecast_of(const Tournament *event, const Exam *exams) {
    double *reply_ms = NEW_ARRAY(double, event->entrants.count);
    for (int i = 0; i < event->entrants.count; i++)
        reply_ms[i] = exam_mean_reply_ms(&exams[i]);
    Forecast forecast = forecast_from_latencies(event, reply_ms);
    free(reply_ms);
    return forecast;
}

void check_report(const Tournament *event, const Exam *exams, Output output) {
    int count = event->entrants.count;
    Forecast forecast = count > 1 ? forecast_of(event, exams) : (Forecast){0};
    if (output.format != OUTPUT_TEXT) {
        cJSON *object = check_json(event, exams, count, output);
        if (count > 1)
            cJSON_AddItemToObject(object, "forecast", plan_forecast_json(event, &forecast));
        data_print(object, "checks", output);
    } else if (count > 1) {
        print_side_by_side(event, exams, count, output);
        plan_print_forecast(event, &forecast, output);
    } else {
        print_exam(event, exams, GRADE_SKIPPED, output);
        output_print(output, "%s %s.\n", event->entrants.items[0].name, outcome(exams));
    }
    free(forecast.slowest.items);
}
