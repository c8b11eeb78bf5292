#include "reports/diff.h"

#include "db/games.h"
#include "reports/board.h"
#include "reports/gate.h"
#include "reports/replay.h"

/* Two games that should have been alike. */
typedef struct {
    const Tournament *tournament;
    StoredGame expected, actual;
    int ply;
    Seat seat; /* of the player who did something else */
    bool opponent_wavers;
} Parting;

static Seat mover_at(int ply) {
    return ply % 2 ? SEAT_FIRST : SEAT_SECOND;
}

static bool has_moved(const Parting *parting, const GameRecord *record) {
    return parting->ply <= record->plies && mover_at(parting->ply) == parting->seat;
}

static bool has_faulted(const Parting *parting, const GameRecord *record) {
    return parting->ply > record->plies && record->winner != parting->seat;
}

/* What the player who parted did in one of the two games. Caller frees. */
static char *deed(const Parting *parting, const GameRecord *record) {
    if (has_moved(parting, record))
        return string_format("played %s", square_name(record->moves[parting->ply - 1]).text);
    if (!has_faulted(parting, record))
        return string_copy("accepted /start");
    return string_format("faulted (%s: %s)", reason_name(record->reason), record->detail);
}

static Seat seat_that_parted(const Parting *parting) {
    const GameRecord *actual = &parting->actual.record,
                     *shorter = parting->expected.record.plies < parting->ply
                                    ? &parting->expected.record
                                    : actual;
    /* A fault at /start is at no ply, so it is the loser's whoever was to move. */
    return shorter->plies < parting->ply ? seat_other(shorter->winner) : mover_at(parting->ply);
}

static char *sentence_of(const Diff *diff, const Parting *parting, Output output) {
    const Tournament *tournament = parting->tournament;
    char *new = version_label(tournament, VERSION_NEW),
         *old = version_label(tournament, VERSION_OLD), *sentence;
    if (diff->result == DIFF_SAME) {
        sentence =
            string_format("SAME: %s played every move as %s did, in %d games on %d openings.", new,
                          old, diff->compared, tournament->pairs);
    } else if (diff->result == DIFF_FAULTED) {
        sentence = string_format(
            "UNDECIDED: %s and %s did not differ, but a fault cut %d of their %d games short, so "
            "too little was compared. %s %lld has the first fault.",
            new, old, diff->faults, diff->compared, output_hint(output, HINT_FIRST_FAULT),
            (long long)diff->first_fault);
    } else {
        char *expected = deed(parting, &parting->expected.record),
             *actual = deed(parting, &parting->actual.record);
        if (diff->result == DIFF_DIFFERENT && !parting->opponent_wavers)
            sentence = string_format(
                "DIFFERENT: at ply %d, %s %s where %s %s. They differ in %d of %d games.",
                parting->ply, new, actual, old, expected, diff->different, diff->compared);
        else
            sentence = string_format(
                "UNDECIDED: %s is not deterministic, so moves cannot be compared. In the same "
                "position, at ply %d, it %s once and %s once. Have it seed itself from the "
                "Kings-Seed header and not stop on the clock%s.",
                parting->opponent_wavers ? tournament->entrants.items[DIFF_OPPONENT].name : old,
                parting->ply, expected, actual, output_hint(output, HINT_NOT_DETERMINISTIC));
        free(expected);
        free(actual);
    }
    free(new);
    free(old);
    return sentence;
}

static void print_parting(const Diff *diff, const Parting *parting, Output output) {
    const GameRecord *records[] = {&parting->expected.record, &parting->actual.record};
    const Entrant *entrants = parting->tournament->entrants.items;
    const char *labels[] = {diff->result == DIFF_DIFFERENT ? "old" : "1st",
                            diff->result == DIFF_DIFFERENT ? "new" : "2nd"};
    BoardNote notes[COUNT_OF(records)];
    int count = 0;
    for (size_t i = 0; i < COUNT_OF(records); i++)
        if (has_moved(parting, records[i]))
            notes[count++] = (BoardNote){records[i]->moves[parting->ply - 1], labels[i]};
    fprintf(output.stream, "Before ply %d of games %lld (%s) and %lld (%s):\n\n", parting->ply,
            (long long)records[0]->id, labels[0], (long long)records[1]->id, labels[1]);
    board_print(records[1], parting->ply - 1, notes, count, output);
    fputc('\n', output.stream);
    board_print_legend(entrants[records[1]->fixture.players[SEAT_FIRST]].name,
                       entrants[records[1]->fixture.players[SEAT_SECOND]].name, output);
    Text lines = {0};
    for (size_t i = 0; i < COUNT_OF(records); i++) {
        text_add(&lines, "\n  ");
        replay_add_play_line(parting->tournament, records[i], &lines);
    }
    output_print(output, "\nTo play them again:%s\n\n", lines.bytes);
    text_free(&lines);
}

static void add_side_json(cJSON *difference, const char *key, const Parting *parting,
                          const GameRecord *record) {
    cJSON *side = cJSON_AddObjectToObject(difference, key);
    cJSON_AddNumberToObject(side, "game", (double)record->id);
    json_add_string(side, "move",
                    has_moved(parting, record) ? square_name(record->moves[parting->ply - 1]).text
                                               : NULL);
    json_add_string(side, "fault", has_faulted(parting, record) ? record->detail : NULL);
}

static void print_json(const Diff *diff, const Parting *parting, const char *sentence,
                       Output output) {
    static const char *const VERDICTS[] = {[DIFF_SAME] = "same",
                                           [DIFF_FAULTED] = "faulted",
                                           [DIFF_DIFFERENT] = "different",
                                           [DIFF_NOT_DETERMINISTIC] = "not_deterministic"};
    cJSON *object = cJSON_CreateObject();
    json_add_string(object, "verdict",
                    VERDICTS[parting->opponent_wavers ? DIFF_NOT_DETERMINISTIC : diff->result]);
    json_add_string(object, "sentence", sentence);
    json_add_seed(object, parting->tournament->seed);
    cJSON_AddNumberToObject(object, "games", diff->compared);
    cJSON_AddNumberToObject(object, "different", diff->different);
    cJSON_AddNumberToObject(object, "faults", diff->faults);
    if (diff_has_parting(diff)) {
        cJSON *difference = cJSON_AddObjectToObject(object, "first_difference");
        cJSON_AddNumberToObject(difference, "ply", parting->ply);
        add_side_json(difference, "expected", parting, &parting->expected.record);
        add_side_json(difference, "actual", parting, &parting->actual.record);
    }
    json_print(object, output);
}

static bool find_parting(Store *store, const Diff *diff, Parting *parting, Error *error) {
    if (!games_load(store, diff->expected, &parting->expected, error) ||
        !games_load(store, diff->actual, &parting->actual, error))
        return false;
    parting->ply = diff_first_ply(&parting->expected.record, &parting->actual.record);
    parting->seat = seat_that_parted(parting);
    parting->opponent_wavers =
        parting->actual.record.fixture.players[parting->seat] == DIFF_OPPONENT;
    return true;
}

bool diff_report(Store *store, const Tournament *tournament, const Diff *diff, Output output,
                 Error *error) {
    Parting parting = {.tournament = tournament};
    if (!diff_has_parting(diff) || find_parting(store, diff, &parting, error)) {
        char *sentence = sentence_of(diff, &parting, output);
        if (output.format == OUTPUT_TEXT && diff_has_parting(diff))
            print_parting(diff, &parting, output);
        if (output.format == OUTPUT_TEXT)
            output_paragraph(output, "%s", sentence);
        else
            print_json(diff, &parting, sentence, output);
        if (diff->result == DIFF_SAME && diff->faults > 0)
            output_paragraph(output_warnings(output),
                             "Warning: %d of those games ended early, in the same fault for both "
                             "versions, so they show little.%s",
                             diff->faults, output_hint(output, HINT_SAME_FAULTS));
        free(sentence);
    }
    stored_game_free(&parting.expected);
    stored_game_free(&parting.actual);
    return !error->kind;
}
