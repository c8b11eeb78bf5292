#include "reports/check.h"

#include "reports/game.h"
#include "reports/plan.h"
#include "reports/replay.h"
#include "reports/table.h"

#define INDENT "            "

static char *curl_line(const Tournament *tournament, const Finding *finding) {
    Text line = {0};
    if (finding->game)
        replay_add_curl_line(finding->earlier, finding->game, tournament, &line);
    return line.bytes;
}

static void print_finding(const Tournament *tournament, const Exam *exam, const Finding *finding,
                          Output output) {
    Text text = {0};
    text_format(&text, "  %-8s  %s",
                finding->grade == GRADE_FAILED ? "FAILED" : grade_name(finding->grade),
                finding->title);
    text_format(&text, "%s%s\n", finding->detail ? ": " : "",
                finding->detail ? finding->detail : "");
    if (finding->cause)
        text_format(&text, INDENT "Likely cause: %s.\n", finding->cause);
    if (finding->game) {
        char *line = curl_line(tournament, finding);
        game_add_evidence(&finding->game->evidence, INDENT, &text);
        text_format(&text, INDENT "Game     %s%lld\n", output_hint(output, HINT_SHOW_GAME),
                    (long long)finding->game->id);
        char *start =
            replay_start_line(&tournament->entrants.items[exam->bot], &finding->game->evidence);
        if (start)
            text_format(&text, INDENT "To reproduce it, start the bot with: %s\n", start);
        free(start);
        text_format(&text, INDENT "%s\n", line);
        free(line);
    }
    output_print(output, "%s", text_string(&text));
    text_free(&text);
}

static const char *outcome(const Exam *exam) {
    Grade grade = exam_grade(exam);
    return grade == GRADE_FAILED    ? "failed"
           : grade == GRADE_WARNING ? "passed with a warning"
                                    : "passed";
}

static void print_exam(const Tournament *tournament, const Exam *exam, Grade least, Output output) {
    output_print(output, "%s\n", tournament->entrants.items[exam->bot].name);
    for (int i = 0; i < EXAM_FINDINGS; i++)
        if (exam->findings[i].grade >= least)
            print_finding(tournament, exam, &exam->findings[i], output);
    fputc('\n', output.stream);
}

static void print_side_by_side(const Tournament *tournament, const Exam *exams, int count,
                               Output output) {
    int failed = 0;
    for (const Exam *exam = exams; exam < exams + count; exam++)
        if (exam_grade(exam) >= GRADE_WARNING)
            print_exam(tournament, exam, GRADE_WARNING, output);
    Table table = {.output = output};
    table_column(&table, "Bot", ALIGN_LEFT);
    table_column(&table, "Mean ms", ALIGN_RIGHT);
    table_column(&table, "Most ms", ALIGN_RIGHT);
    table_column(&table, "Result", ALIGN_LEFT);
    for (const Exam *exam = exams; exam < exams + count; exam++) {
        table_cell(&table, "%s", tournament->entrants.items[exam->bot].name);
        table_cell(&table, exam->replies ? "%.1f" : "-", exam_mean_reply_ms(exam));
        table_cell(&table, exam->replies ? "%.1f" : "-", (double)exam->slowest_reply / 1000);
        table_cell(&table, "%s", outcome(exam));
        failed += exam_grade(exam) == GRADE_FAILED;
    }
    table_print(&table);
    fprintf(output.stream, "\n%d of %d bots passed.\n", count - failed, count);
}

static void add_finding_json(cJSON *array, const Tournament *tournament, const Exam *exam,
                             const Finding *finding) {
    cJSON *object = json_append_object(array);
    char *line = curl_line(tournament, finding);
    json_add_string(object, "bot", tournament->entrants.items[exam->bot].name);
    json_add_string(object, "check", finding->title);
    json_add_string(object, "result", grade_name(finding->grade));
    json_add_string(object, "detail", finding->detail);
    json_add_string(object, "cause", finding->cause);
    json_add_real(object, "game", finding->game, finding->game ? (double)finding->game->id : 0, 0);
    json_add_string(object, "curl", line);
    free(line);
}

static cJSON *check_json(const Tournament *tournament, const Exam *exams, int count) {
    cJSON *object = cJSON_CreateObject(), *bots = cJSON_CreateArray(),
          *checks = cJSON_CreateArray();
    bool passed = true;
    for (const Exam *exam = exams; exam < exams + count; exam++) {
        cJSON *bot = json_append_object(bots);
        json_add_string(bot, "name", tournament->entrants.items[exam->bot].name);
        json_add_string(bot, "result", grade_name(exam_grade(exam)));
        json_add_real(bot, "mean_reply_ms", exam->replies, exam_mean_reply_ms(exam), 3);
        json_add_real(bot, "max_reply_ms", exam->replies, (double)exam->slowest_reply / 1000, 3);
        for (int i = 0; i < EXAM_FINDINGS; i++)
            add_finding_json(checks, tournament, exam, &exam->findings[i]);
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
        cJSON *object = check_json(event, exams, count);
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
