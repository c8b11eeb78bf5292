#include "reports/gate.h"

#include "reports/gate_words.h"
#include "reports/table.h"
#include "reports/terminal.h"

#include <math.h>

enum { GAUGE_WIDTH = 11 };

char *gate_status_line(const Gate *gate) {
    double lower = sprt_lower_bound(&gate->rules.sprt), upper = sprt_upper_bound(&gate->rules.sprt);
    double share = (gate->llr - lower) / (upper - lower);
    int mark = (int)lround((GAUGE_WIDTH - 1) * GREATER(0, LESSER(share, 1)));
    Rating estimate = sprt_estimate(gate->counts);
    Text line = {0};
    text_format(&line, "lost %d split %d won %d  Elo %+ld ± %ld  LLR %.2f [%.2f ",
                gate->counts.lost, gate->counts.split, gate->counts.won, lround(estimate.elo),
                lround(estimate.error), gate->llr, lower);
    text_repeat(&line, "─", mark);
    text_add(&line, "●");
    text_repeat(&line, "─", GAUGE_WIDTH - 1 - mark);
    text_format(&line, " %.2f]", upper);
    return text_take(&line);
}

static void add_counts(Table *table, PairCounts counts) {
    table_cell(table, "%d", counts.lost);
    table_cell(table, "%d", counts.split);
    table_cell(table, "%d", counts.won);
    table_cell(table, "%.1f%%", pair_counts_percent(counts));
}

static void print_sizes(const Gate *gate) {
    static const char *const HEADINGS[] = {"Size", "Pairs lost", "Split", "Won", "Score"};
    Table table = {0};
    for (size_t i = 0; i < COUNT_OF(HEADINGS); i++)
        table_column(&table, HEADINGS[i], ALIGN_RIGHT);
    for (int size = MIN_SIZE; size <= MAX_SIZE; size++) {
        if (pair_counts_total(gate->by_size[size]) > 0) {
            table_cell(&table, "%d", size);
            add_counts(&table, gate->by_size[size]);
        }
    }
    table_cell(&table, "All");
    add_counts(&table, gate->counts);
    table_print(&table);
}

static void print_text(const Gate *gate, char *const labels[2]) {
    Text text = {0};
    int pairs = pair_counts_total(gate->counts);
    if (gate->counts.lost > 0) {
        text_format(&text, "Openings that %s lost from both seats:\n", labels[VERSION_NEW]);
        gate_add_lost_openings(gate, "  ", &text);
        terminal_print(stdout, "%s\n", text.bytes);
        text_clear(&text);
    }
    if (pairs > 0) {
        print_sizes(gate);
        text_format(&text,
                    "\n%s won %d of %d games from the first seat, and %d of %d from the second.\n",
                    labels[VERSION_NEW], gate->wins_by_seat[SEAT_FIRST], pairs,
                    gate->wins_by_seat[SEAT_SECOND], pairs);
    }
    gate_add_faults(gate, labels, "", &text);
    terminal_print(stdout, "%sLLR %.2f, with bounds %.2f and %.2f.\n\n", text_string(&text),
                   gate->llr, sprt_lower_bound(&gate->rules.sprt),
                   sprt_upper_bound(&gate->rules.sprt));
    text_clear(&text);
    gate_add_sentence(gate, labels[VERSION_NEW], labels[VERSION_OLD], &text);
    terminal_paragraph(stdout, "%s", text.bytes);
    text_free(&text);
}

static void add_counts_json(cJSON *object, PairCounts counts) {
    cJSON_AddNumberToObject(object, "lost", counts.lost);
    cJSON_AddNumberToObject(object, "split", counts.split);
    cJSON_AddNumberToObject(object, "won", counts.won);
}

static void add_breakdown_json(cJSON *object, const Gate *gate) {
    cJSON *sizes = cJSON_AddArrayToObject(object, "by_size"),
          *seats = cJSON_AddObjectToObject(object, "by_seat");
    for (int size = MIN_SIZE; size <= MAX_SIZE; size++) {
        if (pair_counts_total(gate->by_size[size]) > 0) {
            cJSON *row = json_append_object(sizes);
            cJSON_AddNumberToObject(row, "size", size);
            add_counts_json(row, gate->by_size[size]);
        }
    }
    for (Seat seat = SEAT_FIRST; seat <= SEAT_SECOND; seat++) {
        cJSON *row = cJSON_AddObjectToObject(seats, seat_name(seat));
        cJSON_AddNumberToObject(row, "won", gate->wins_by_seat[seat]);
        cJSON_AddNumberToObject(row, "lost",
                                pair_counts_total(gate->counts) - gate->wins_by_seat[seat]);
    }
}

static void add_faults_json(cJSON *faults, const Gate *gate) {
    for (int version = VERSION_NEW; version <= VERSION_OLD; version++) {
        cJSON *row = cJSON_AddObjectToObject(faults, version == VERSION_NEW ? "new" : "old");
        for (Reason reason = 0; reason < REASON_COUNT; reason++)
            if (gate->faults[version][reason] > 0)
                cJSON_AddNumberToObject(row, reason_name(reason), gate->faults[version][reason]);
    }
}

static void add_lost_openings_json(cJSON *array, const Gate *gate) {
    PairNumbers lost = gate_lost_pairs(gate);
    FOR_EACH (const int, pair, &lost) {
        Opening opening = tournament_opening(gate->tournament, *pair);
        cJSON *row = json_append_object(array);
        cJSON_AddNumberToObject(row, "size", opening.size);
        json_add_string(row, "first_start", square_name(opening.starts[SEAT_FIRST]).text);
        json_add_string(row, "second_start", square_name(opening.starts[SEAT_SECOND]).text);
        cJSON *games = cJSON_AddArrayToObject(row, "games"),
              *replays = cJSON_AddArrayToObject(row, "replay");
        for (Seat seat = SEAT_FIRST; seat <= SEAT_SECOND; seat++) {
            Text line = {0};
            gate_add_play_line(gate, *pair, seat, &line);
            cJSON_AddItemToArray(
                games, cJSON_CreateNumber((double)gate->pairs.items[*pair].games[seat].id));
            cJSON_AddItemToArray(replays, cJSON_CreateString(line.bytes));
            text_free(&line);
        }
    }
    free(lost.items);
}

void gate_add_figures_json(const Gate *gate, cJSON *object) {
    Rating estimate = sprt_estimate(gate->counts);
    bool measured = pair_counts_total(gate->counts) > 0;
    json_add_real(object, "llr", true, gate->llr, 6);
    json_add_real(object, "lower_bound", true, sprt_lower_bound(&gate->rules.sprt), 6);
    json_add_real(object, "upper_bound", true, sprt_upper_bound(&gate->rules.sprt), 6);
    json_add_real(object, "elo", measured, estimate.elo, 3);
    json_add_real(object, "error", measured, estimate.error, 3);
    add_counts_json(cJSON_AddObjectToObject(object, "pairs"), gate->counts);
    cJSON_AddNumberToObject(object, "no_evidence", gate->no_evidence);
    add_faults_json(cJSON_AddObjectToObject(object, "faults"), gate);
}

static cJSON *gate_json(const Gate *gate, char *const labels[2]) {
    cJSON *object = cJSON_CreateObject();
    Text sentence = {0};
    gate_add_sentence(gate, labels[VERSION_NEW], labels[VERSION_OLD], &sentence);
    json_add_string(object, "verdict", verdict_name(gate_verdict(gate)));
    json_add_string(object, "ending", gate_ending_name(gate->ending));
    json_add_string(object, "sentence", sentence.bytes);
    json_add_string(object, "tournament", gate->tournament->name);
    json_add_seed(object, gate->tournament->seed);
    json_add_string(object, "new", labels[VERSION_NEW]);
    json_add_string(object, "old", labels[VERSION_OLD]);
    gate_add_figures_json(gate, object);
    add_breakdown_json(object, gate);
    add_lost_openings_json(cJSON_AddArrayToObject(object, "lost_openings"), gate);
    text_free(&sentence);
    return object;
}

void gate_report(const Gate *gate, Output output) {
    char *labels[] = {version_label(gate->tournament, VERSION_NEW),
                      version_label(gate->tournament, VERSION_OLD)};
    if (output == OUTPUT_TEXT)
        print_text(gate, labels);
    else
        data_print(gate_json(gate, labels), "by_size", output);
    free(labels[VERSION_NEW]);
    free(labels[VERSION_OLD]);
}
