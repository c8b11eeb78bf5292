#include "reports/tuning.h"

#include "reports/gate.h"
#include "reports/table.h"

#include <math.h>

enum { MILESTONES = 4 };

/* A result within this share of the range from a bound was probably stopped by it. */
#define NEAR_A_BOUND 0.05

/* The path of a whole number lies between the values that the bot is given. */
static Numeral on_path(const Spsa *spsa, int number, int step) {
    Parameter parameter = spsa->parameters.items[number];
    parameter.decimals = GREATER(parameter.decimals, 1);
    return parameter_numeral(&parameter, spsa->path.items[step].values[number]);
}

char *tuning_status_line(const Spsa *spsa, int steps) {
    Text line = {0};
    text_format(&line, "Step %d of %d:", spsa->steps.count, steps);
    for (int i = 0; i < spsa->parameters.count; i++)
        text_format(&line, " %s=%s", spsa->parameters.items[i].name,
                    on_path(spsa, i, spsa->steps.count).text);
    return text_take(&line);
}

typedef struct {
    int games, faults;
    int empty_steps; /* in which neither version started */
    int level_steps;
} Totals;

static Totals add_up(const Spsa *spsa) {
    Totals totals = {0};
    FOR_EACH (const StepResult, step, &spsa->steps) {
        int games = step->wins[SIDE_PLUS] + step->wins[SIDE_MINUS];
        totals.games += games;
        totals.faults += step->faults;
        totals.empty_steps += games == 0;
        totals.level_steps += step->wins[SIDE_PLUS] == step->wins[SIDE_MINUS];
    }
    return totals;
}

static void print_table(const Spsa *spsa, Output output) {
    Table table = {output};
    Vector result = spsa_estimate(spsa);
    int milestones = LESSER(MILESTONES, spsa->steps.count);
    table_columns(&table, "Parameter|>Low|>High|>Start");
    for (int n = 1; n <= milestones; n++) {
        char *heading = string_format("Step %d", spsa->steps.count * n / milestones);
        table_column(&table, heading, true);
        free(heading);
    }
    table_columns(&table, ">Result");
    for (int i = 0; i < spsa->parameters.count; i++) {
        const Parameter *parameter = &spsa->parameters.items[i];
        table_cell(&table, "%s", parameter->name);
        table_cell(&table, "%s", parameter_numeral(parameter, parameter->low).text);
        table_cell(&table, "%s", parameter_numeral(parameter, parameter->high).text);
        table_cell(&table, "%s", parameter_numeral(parameter, parameter->start).text);
        for (int n = 1; n <= milestones; n++)
            table_cell(&table, "%s", on_path(spsa, i, spsa->steps.count * n / milestones).text);
        table_cell(&table, "%s", parameter_numeral(parameter, result.values[i]).text);
    }
    table_print(&table);
}

static void warn_of_bounds(const Spsa *spsa, Output output) {
    Vector result = spsa_estimate(spsa);
    for (int i = 0; i < spsa->parameters.count; i++) {
        const Parameter *parameter = &spsa->parameters.items[i];
        double room = fmin(result.values[i] - parameter->low, parameter->high - result.values[i]);
        if (room < NEAR_A_BOUND * (parameter->high - parameter->low))
            output_paragraph(output, "%s is at the edge of its range. A wider one may do better.",
                             parameter->name);
    }
}

void tuning_report_parameters(const Spsa *spsa, Output output) {
    Totals totals = add_up(spsa);
    print_table(spsa, output);
    output_paragraph(output, "The result is the mean of the path's second half, after %d games.",
                     totals.games);
    if (totals.level_steps == spsa->steps.count)
        output_paragraph(output, "Every step was level, so nothing moved. Does the bot read its "
                                 "parameters, and do they change its moves?");
    else
        warn_of_bounds(spsa, output);
    if (totals.faults > 0)
        output_paragraph(output,
                         "%d of the games %s lost by a fault, or by a version that did not start.",
                         totals.faults, totals.faults == 1 ? "was" : "were");
    if (totals.empty_steps > 0)
        output_paragraph(output, "In %d step%s neither version started.", totals.empty_steps,
                         plural(totals.empty_steps));
}

static void add_numeral(cJSON *object, const char *key, const Parameter *parameter, double value) {
    cJSON_AddNumberToObject(object, key, strtod(parameter_numeral(parameter, value).text, NULL));
}

static void add_parameters(cJSON *array, const Spsa *spsa) {
    Vector result = spsa_estimate(spsa);
    for (int i = 0; i < spsa->parameters.count; i++) {
        const Parameter *parameter = &spsa->parameters.items[i];
        cJSON *row = json_append_object(array);
        json_add_string(row, "name", parameter->name);
        cJSON_AddBoolToObject(row, "whole", parameter->decimals == 0);
        add_numeral(row, "low", parameter, parameter->low);
        add_numeral(row, "high", parameter, parameter->high);
        add_numeral(row, "start", parameter, parameter->start);
        add_numeral(row, "result", parameter, result.values[i]);
    }
}

/* No parameter's name has a hyphen, so none can clash with the step's key. */
static void add_path(cJSON *array, const Spsa *spsa) {
    for (int step = 0; step < spsa->path.count; step++) {
        cJSON *row = json_append_object(array);
        cJSON_AddNumberToObject(row, "after-step", step);
        for (int i = 0; i < spsa->parameters.count; i++)
            cJSON_AddNumberToObject(row, spsa->parameters.items[i].name,
                                    strtod(on_path(spsa, i, step).text, NULL));
    }
}

static void add_gate(cJSON *object, const Gate *gate) {
    json_add_string(object, "verdict", verdict_name(gate_verdict(gate)));
    json_add_string(object, "ending", gate_ending_name(gate->ending));
    json_add_string(object, "tournament", gate->tournament->name);
    gate_add_figures_json(gate, object);
}

void tuning_report_data(const Spsa *spsa, const char *bot, const Gate *gate, Output output) {
    Totals totals = add_up(spsa);
    cJSON *object = cJSON_CreateObject();
    json_add_string(object, "bot", bot);
    json_add_seed(object, spsa->seed);
    cJSON_AddNumberToObject(object, "steps", spsa->steps.count);
    cJSON_AddNumberToObject(object, "games", totals.games);
    cJSON_AddNumberToObject(object, "faults", totals.faults);
    add_parameters(cJSON_AddArrayToObject(object, "parameters"), spsa);
    add_gate(cJSON_AddObjectToObject(object, "gate"), gate);
    add_path(cJSON_AddArrayToObject(object, "path"), spsa);
    data_print(object, "path", output);
}
