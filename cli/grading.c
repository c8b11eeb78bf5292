#include "cli/grading.h"

#include "base/file.h"
#include "cli/terminal.h"
#include "reports/grades.h"

static bool write_file(const Grades *grades, const char *path, Output output, Error *error) {
    char *csv = NULL;
    size_t length;
    output.format = OUTPUT_CSV;
    output.stream = memory_check(open_memstream(&csv, &length));
    grades_report(grades, output);
    fclose(output.stream);
    file_write_text(path, csv, error);
    free(csv);
    return !error->kind;
}

bool grading_report(const Arguments *arguments, Store *store, int64_t tournament, Error *error) {
    const char *path = option_string(arguments, OPTION_GRADES, NULL);
    Output output = option_output(arguments);
    Grades grades;
    if (grades_load(store, tournament, &grades, error) &&
        write_file(&grades, path, output, error)) {
        grades_report(&grades, output);
        fflush(stdout);
        grades_warn(&grades, output_warnings(output));
        terminal_print(stderr, "Wrote %s.\n", path);
    }
    grades_free(&grades);
    return !error->kind;
}
