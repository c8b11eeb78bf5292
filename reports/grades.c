/*
 * A score is the percentage of games that a student won. It is given against each benchmark, and
 * over all of them. A benchmark's columns are named after it, behind a prefix, so that no name can
 * clash with another column.
 */
#include "reports/grades.h"

#include "base/unicode.h"
#include "reports/table.h"

#include <string.h>

typedef struct {
    char *key; /* its folded name */
    const Entrant *entrant;
    const GradeRow *row;
    Score total;
} Student;

typedef LIST(Student) Students;

static int by_name(const void *left, const void *right) {
    return strcmp(((const Student *)left)->key, ((const Student *)right)->key);
}

static Students list_students(const Grades *grades) {
    const Tournament *tournament = &grades->tournament;
    Students students = {0};
    for (int number = tournament->benchmarks; number < grades->rows.count; number++) {
        const Entrant *entrant = &tournament->entrants.items[number];
        Student student = {unicode_fold(entrant->name), entrant, &grades->rows.items[number]};
        for (int i = 0; i < tournament->benchmarks; i++) {
            student.total.wins += student.row->scores[i].wins;
            student.total.games += student.row->scores[i].games;
        }
        LIST_PUSH(&students, student);
    }
    memory_sort(students.items, students.count, sizeof(Student), by_name);
    return students;
}

static double percent(Score score) {
    return score.games > 0 ? json_round(100.0 * score.wins / score.games, 1) : 0;
}

/* NULL if there is nothing to say. */
static const char *status_of(const Entrant *entrant, const GradeRow *row) {
    if (entrant->disqualified)
        return "disqualified";
    if (entrant->withdrawn)
        return "withdrawn";
    if (!*entrant->address)
        return "no address";
    return row->is_late ? "late version" : NULL;
}

static void add_student_json(cJSON *rows, const Tournament *tournament, const Student *student) {
    const GradeRow *row = student->row;
    cJSON *object = json_append_object(rows);
    json_add_string(object, "name", student->entrant->name);
    json_add_string(object, "version", row->version ? row->version : student->entrant->version);
    for (int i = 0; i < tournament->benchmarks; i++) {
        char *key = string_format("vs_%s", tournament->entrants.items[i].name);
        json_add_real(object, key, row->scores[i].games > 0, percent(row->scores[i]), 1);
        free(key);
    }
    json_add_real(object, "score", student->total.games > 0, percent(student->total), 1);
    cJSON_AddNumberToObject(object, "wins", student->total.wins);
    cJSON_AddNumberToObject(object, "games", student->total.games);
    cJSON_AddNumberToObject(object, "faults", row->faults);
    cJSON_AddNumberToObject(object, "forfeits", row->forfeits);
    json_add_string(object, "first_fault", row->fault_reason);
    json_add_string(object, "first_fault_cause", row->fault_detail);
    json_add_real(object, "first_fault_game", row->faults > 0, (double)row->fault_game, 0);
    json_add_string(object, "status", status_of(student->entrant, row));
}

static cJSON *grades_json(const Tournament *tournament, const Students *students) {
    cJSON *object = cJSON_CreateObject();
    json_add_string(object, "tournament", tournament->name);
    json_add_seed(object, tournament->seed);
    cJSON_AddBoolToObject(object, "finished", tournament->finished);
    cJSON *rows = cJSON_AddArrayToObject(object, "grades");
    FOR_EACH (const Student, student, students)
        add_student_json(rows, tournament, student);
    return object;
}

static void add_score(Table *table, Score score) {
    table_cell(table, score.games > 0 ? "%.1f" : "-", percent(score));
}

static void print_table(const Tournament *tournament, const Students *students, Output output) {
    output_print(output, "%s (seed %llu): the percentage of games that each student won\n\n",
                 tournament->name, (unsigned long long)tournament->seed);
    Table table = {.output = output};
    table_columns(&table, "Student");
    for (int i = 0; i < tournament->benchmarks; i++)
        table_column(&table, tournament->entrants.items[i].name, true);
    table_columns(&table, ">Score|>Faults|First fault");
    FOR_EACH (const Student, student, students) {
        const GradeRow *row = student->row;
        const char *status = status_of(student->entrant, row);
        if (status)
            table_cell(&table, "%s (%s)", student->entrant->name, status);
        else
            table_cell(&table, "%s", student->entrant->name);
        for (int i = 0; i < tournament->benchmarks; i++)
            add_score(&table, row->scores[i]);
        add_score(&table, student->total);
        table_cell(&table, "%d", row->faults);
        if (row->faults > 0)
            table_cell(&table, "%s: %s", row->fault_reason, row->fault_detail);
        else
            table_cell(&table, "%s", "");
    }
    table_print(&table);
}

void grades_report(const Grades *grades, Output output) {
    Students students = list_students(grades);
    if (output.format == OUTPUT_TEXT)
        print_table(&grades->tournament, &students, output);
    else
        data_print(grades_json(&grades->tournament, &students), "grades", output);
    FOR_EACH (Student, student, &students)
        free(student->key);
    free(students.items);
}

void grades_warn(const Grades *grades, Output output) {
    const Tournament *tournament = &grades->tournament;
    if (!tournament->finished || tournament->shard)
        output_paragraph(output, "Warning: %s is %s, so these grades count only some of its games.",
                         tournament->name, tournament->shard ? "a shard" : "unfinished");
    for (int i = tournament->benchmarks; i < grades->rows.count; i++) {
        const Entrant *student = &tournament->entrants.items[i];
        if (!*student->address)
            output_paragraph(output, "Warning: %s has no address, and so no scores.",
                             student->name);
        if (grades->rows.items[i].is_late)
            output_paragraph(
                output,
                "Warning: %s played another version than the one that it had at the deadline.",
                student->name);
    }
    for (int i = 0; i < tournament->benchmarks; i++) {
        const GradeRow *row = &grades->rows.items[i];
        if (row->faults > 0)
            output_paragraph(output,
                             "Warning: the benchmark %s lost %d game%s by its own fault, which "
                             "count for the students. The first is game %lld (%s: %s).",
                             tournament->entrants.items[i].name, row->faults, plural(row->faults),
                             (long long)row->fault_game, row->fault_reason, row->fault_detail);
    }
}
