/*
 * A diff knows only which two games differ. This report loads them, finds the first ply at which
 * they diverge, and says who did what there.
 */
#include "reports/diff.h"

#include "db/games.h"
#include "referee/formats/label.h"
#include "reports/board.h"
#include "reports/gate.h"
#include "reports/replay.h"

/* Two games that should have been identical, and the first ply at which they are not. */
typedef struct {
    const Tournament *tournament;
    StoredGame expected, actual;
    int ply;
    Seat seat;            /* of the player who did something else */
    bool blames_opponent; /* that player is the opponent, and not one of the two versions */
} Divergence;

static Seat mover_at(int ply) {
    return ply % 2 ? SEAT_FIRST : SEAT_SECOND;
}

static bool has_moved(const Divergence *split, const GameRecord *record) {
    return split->ply <= record->plies && mover_at(split->ply) == split->seat;
}

static bool has_faulted(const Divergence *split, const GameRecord *record) {
    return split->ply > record->plies && record->winner != split->seat;
}

/* What the player who diverged did in one of the two games. Caller frees. */
static char *describe_action(const Divergence *split, const GameRecord *record) {
    if (has_moved(split, record))
        return string_format("played %s", square_name(record->moves[split->ply - 1]).text);
    if (!has_faulted(split, record))
        return string_copy("accepted /start");
    return string_format("faulted (%s: %s)", reason_name(record->reason), record->detail);
}

static Seat diverging_seat(const Divergence *split) {
    const GameRecord *actual = &split->actual.record,
                     *shorter = split->expected.record.plies < split->ply ? &split->expected.record
                                                                          : actual;
    /* If one game ended early, its loser diverged. After a fault at /start, that may not be the
     * player whose turn it was. */
    return shorter->plies < split->ply ? seat_other(shorter->winner) : mover_at(split->ply);
}

/* Caller frees. */
static char *label_in(OutputFormat format, const Tournament *tournament, int number) {
    return format == OUTPUT_TEXT ? string_copy(entrant_label(tournament, number).text)
                                 : version_label(tournament, number);
}

static char *sentence_of(const Diff *diff, const Divergence *split, Output output) {
    const Tournament *tournament = split->tournament;
    char *new = label_in(output.format, tournament, VERSION_NEW),
         *old = label_in(output.format, tournament, VERSION_OLD), *sentence;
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
        char *expected = describe_action(split, &split->expected.record),
             *actual = describe_action(split, &split->actual.record);
        if (diff->result == DIFF_DIFFERENT && !split->blames_opponent)
            sentence = string_format(
                "DIFFERENT: at ply %d, %s %s where %s %s. They differ in %d of %d games.",
                split->ply, new, actual, old, expected, diff->different, diff->compared);
        else
            sentence = string_format(
                "UNDECIDED: %s is not deterministic, so moves cannot be compared. In the same "
                "position, at ply %d, it %s once and %s once. Have it seed itself from the "
                "Kings-Seed header and not stop on the clock%s.",
                split->blames_opponent ? tournament->entrants.items[DIFF_OPPONENT].name : old,
                split->ply, expected, actual, output_hint(output, HINT_NOT_DETERMINISTIC));
        free(expected);
        free(actual);
    }
    free(new);
    free(old);
    return sentence;
}

static void print_divergence(const Diff *diff, const Divergence *split, Output output) {
    const GameRecord *records[] = {&split->expected.record, &split->actual.record};

    const char *labels[] = {diff->result == DIFF_DIFFERENT ? "old" : "1st",
                            diff->result == DIFF_DIFFERENT ? "new" : "2nd"};
    BoardNote notes[COUNT_OF(records)];
    int count = 0;
    for (size_t i = 0; i < COUNT_OF(records); i++)
        if (has_moved(split, records[i]))
            notes[count++] = (BoardNote){records[i]->moves[split->ply - 1], labels[i]};
    fprintf(output.stream, "Before ply %d of games %lld (%s) and %lld (%s):\n\n", split->ply,
            (long long)records[0]->id, labels[0], (long long)records[1]->id, labels[1]);
    board_print(records[1], split->ply - 1, notes, count, output);
    board_print_legend(split->tournament, records[1], output);
    Text lines = {0};
    for (size_t i = 0; i < COUNT_OF(records); i++) {
        text_add(&lines, "\n  ");
        replay_add_play_line(split->tournament, records[i], &lines);
    }
    output_print(output, "\nTo play them again:%s\n\n", lines.bytes);
    text_free(&lines);
}

static void add_side_json(cJSON *difference, const char *key, const Divergence *split,
                          const GameRecord *record) {
    cJSON *side = cJSON_AddObjectToObject(difference, key);
    cJSON_AddNumberToObject(side, "game", (double)record->id);
    json_add_string(side, "move",
                    has_moved(split, record) ? square_name(record->moves[split->ply - 1]).text
                                             : NULL);
    json_add_string(side, "fault", has_faulted(split, record) ? record->detail : NULL);
}

static void print_json(const Diff *diff, const Divergence *split, const char *sentence,
                       Output output) {
    static const char *const VERDICTS[] = {[DIFF_SAME] = "same",
                                           [DIFF_FAULTED] = "faulted",
                                           [DIFF_DIFFERENT] = "different",
                                           [DIFF_NOT_DETERMINISTIC] = "not_deterministic"};
    cJSON *object = cJSON_CreateObject();
    json_add_string(object, "verdict",
                    VERDICTS[split->blames_opponent ? DIFF_NOT_DETERMINISTIC : diff->result]);
    json_add_string(object, "sentence", sentence);
    json_add_seed(object, split->tournament->seed);
    cJSON_AddNumberToObject(object, "games", diff->compared);
    cJSON_AddNumberToObject(object, "different", diff->different);
    cJSON_AddNumberToObject(object, "faults", diff->faults);
    if (diff_has_divergence(diff)) {
        cJSON *difference = cJSON_AddObjectToObject(object, "first_difference");
        cJSON_AddNumberToObject(difference, "ply", split->ply);
        add_side_json(difference, "expected", split, &split->expected.record);
        add_side_json(difference, "actual", split, &split->actual.record);
    }
    json_print(object, output);
}

static bool load_divergence(Store *store, const Diff *diff, Divergence *split, Error *error) {
    if (!games_load(store, diff->expected, &split->expected, error) ||
        !games_load(store, diff->actual, &split->actual, error))
        return false;
    split->ply = diff_first_ply(&split->expected.record, &split->actual.record);
    split->seat = diverging_seat(split);
    split->blames_opponent = split->actual.record.fixture.players[split->seat] == DIFF_OPPONENT;
    return true;
}

bool diff_report(Store *store, const Tournament *tournament, const Diff *diff, Output output,
                 Error *error) {
    Divergence split = {.tournament = tournament};
    if (!diff_has_divergence(diff) || load_divergence(store, diff, &split, error)) {
        char *sentence = sentence_of(diff, &split, output);
        if (output.format == OUTPUT_TEXT && diff_has_divergence(diff))
            print_divergence(diff, &split, output);
        if (output.format == OUTPUT_TEXT)
            output_paragraph(output, "%s", sentence);
        else
            print_json(diff, &split, sentence, output);
        if (diff->result == DIFF_SAME && diff->faults > 0)
            output_paragraph(output_warnings(output),
                             "Warning: %d of those games ended early, in the same fault for both "
                             "versions, so they prove little.%s",
                             diff->faults, output_hint(output, HINT_SAME_FAULTS));
        free(sentence);
    }
    stored_game_free(&split.expected);
    stored_game_free(&split.actual);
    return !error->kind;
}
