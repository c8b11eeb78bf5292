#include "reports/sim.h"

#include "reports/board.h"

#include <math.h>

void sim_print_game(const Tournament *tournament, const GameRecord *record, Output output) {

    Text moves = {0};
    record_write_moves(record, &moves);
    cJSON *row = cJSON_CreateObject();
    cJSON_AddNumberToObject(row, "pair", record->fixture.pair + 1);
    json_add_string(row, "first", entrant_in_seat(tournament, record, SEAT_FIRST)->name);
    json_add_string(row, "second", entrant_in_seat(tournament, record, SEAT_SECOND)->name);
    cJSON_AddNumberToObject(row, "size", record->opening.size);
    json_add_string(row, "first_start", square_name(record->opening.starts[SEAT_FIRST]).text);
    json_add_string(row, "second_start", square_name(record->opening.starts[SEAT_SECOND]).text);
    json_add_string(row, "winner", entrant_in_seat(tournament, record, record->winner)->name);
    json_add_string(row, "reason", reason_name(record->reason));
    cJSON_AddNumberToObject(row, "plies", record->plies);
    json_add_string(row, "moves", text_string(&moves));
    csv_print_row(row, output);
    cJSON_Delete(row);
    text_free(&moves);
}

void sim_report(const Tournament *tournament, const SimResult *result, Output output) {
    const char *names[] = {tournament->entrants.items[0].name, tournament->entrants.items[1].name};
    PairCounts pairs = result->pairs;
    int games = 2 * pair_counts_total(pairs),
        wins[] = {2 * pairs.won + pairs.split, 2 * pairs.lost + pairs.split};
    Rating estimate = sprt_estimate(pairs);
    double rate = games / GREATER(result->seconds, 1e-6);
    if (output.format == OUTPUT_TEXT) {
        output_print(output, "%s %d, %s %d: %.1f%% of %d games, %+ld ± %ld Elo.\n", names[0],
                     wins[0], names[1], wins[1], 100.0 * wins[0] / games, games,
                     lround(estimate.elo), lround(estimate.error));
        fprintf(output.stream, "Pairs lost %d, split %d, won %d. Seed %llu. %.0f games a second.\n",
                pairs.lost, pairs.split, pairs.won, (unsigned long long)tournament->seed, rate);
        return;
    }
    cJSON *object = cJSON_CreateObject();
    cJSON_AddNumberToObject(object, "games", games);
    cJSON_AddItemToObject(object, "wins", cJSON_CreateIntArray(wins, 2));
    cJSON_AddItemToObject(object, "names", cJSON_CreateStringArray(names, 2));
    json_add_real(object, "elo", true, estimate.elo, 3);
    json_add_real(object, "error", true, estimate.error, 3);
    cJSON_AddNumberToObject(object, "plies", (double)result->plies);
    json_add_real(object, "games_per_second", true, rate, 1);
    json_add_seed(object, tournament->seed);
    json_print(object, output);
}
