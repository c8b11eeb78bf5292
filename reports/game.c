/*
 * The text form shows the board, the result, the evidence of any fault, and the commands that
 * reproduce the game. The JSON form is the game's row of the view game_history, with those details
 * added.
 */
#include "reports/game.h"

#include "base/unicode.h"
#include "db/history.h"
#include "referee/formats/label.h"
#include "reports/board.h"
#include "reports/notes.h"
#include "reports/replay.h"

typedef struct {
    const StoredGame *game;
    const Analysis *analysis; /* may be NULL */
    Output output;
} GameReport;

static Label name_in(const StoredGame *game, Seat seat) {
    return seat_label(&game->tournament, &game->record, seat);
}

void game_add_summary(const Tournament *tournament, const GameRecord *record, Text *text) {
    Seat named_first = record->is_void ? SEAT_FIRST : record->winner; /* nobody wins a void game */
    text_format(text, "%s %s %s on %dx%d in %d %s (%s",
                seat_label(tournament, record, named_first).text,
                record->is_void ? "played" : "beat",
                seat_label(tournament, record, seat_other(named_first)).text, record->opening.size,
                record->opening.size, record->plies, record->plies == 1 ? "ply" : "plies",
                reason_name(record->reason));
    if (reason_is_fault(record->reason))
        text_format(text, ": %s", record->detail);
    text_add(text, ")");
}

static char *printable_reply(const Evidence *evidence) {
    Text reply = {0};
    unicode_escape(&reply, text_string(&evidence->reply), evidence->reply.length);
    return text_take(&reply);
}

void game_add_evidence(const Evidence *evidence, const char *indent, Text *text) {
    char *reply = printable_reply(evidence);
    text_format(text, "%sRequest  GET %s\n", indent, evidence->request);
    if (evidence->status)
        text_format(text, "%sStatus   %d\n", indent, evidence->status);
    else
        text_format(text, "%sStatus   none\n", indent);
    text_format(text, "%sWaited   %.1f ms\n", indent, (double)evidence->waited / 1000);
    text_format(text, "%sReply    %s\n", indent, *reply ? reply : "(no body)");
    free(reply);
}

static void add_reply_times(const StoredGame *game, Seat seat, Text *text) {
    ReplyTimes times = record_reply_times(&game->record, seat);
    bool timed_out = record_timed_out(&game->record, seat);
    if (timed_out) {
        times.count++;
        times.total += MILLISECONDS(game->tournament.timeout_ms);
        times.slowest = GREATER(times.slowest, MILLISECONDS(game->tournament.timeout_ms));
    }
    if (times.slowest > 0) /* a person's moves are not timed */
        text_format(text, "%s replied in %.1f ms on average, %.1f ms at most%s.\n",
                    name_in(game, seat).text, (double)times.total / 1000 / times.count,
                    (double)times.slowest / 1000, timed_out ? ", counting its timeout" : "");
}

static void add_fault(const StoredGame *game, Text *text) {
    const GameRecord *record = &game->record;
    Seat loser = seat_other(record->winner);
    text_format(text, "\nThe fault of %s, ", name_in(game, loser).text);
    if (record->evidence.ply)
        text_format(text, "at ply %d:\n", record->evidence.ply);
    else
        text_add(text, "before the first move:\n");
    game_add_evidence(&record->evidence, "  ", text);
    notes_add_last_words(&record->logs[loser], "  ", text);
    char *start =
        replay_start_line(entrant_in_seat(&game->tournament, record, loser), &record->evidence);
    if (start)
        text_format(text, "\nTo reproduce it, start the bot:\n  %s\nand then run:\n", start);
    else
        text_add(text, "\nTo reproduce it:\n");
    free(start);
    replay_add_curl_lines(record, &game->tournament, "  ", text);
}

static void print_moves(const char *label, const Square *moves, int count, Output output) {
    Text text = {0};
    for (int i = 0; i < count; i++)
        text_format(&text, " %s", square_name(moves[i]).text);
    if (count > 0)
        output_paragraph(output, "%s:%s", label, text_string(&text));
    text_free(&text);
}

static void print_result(const StoredGame *game, Output output) {
    const GameRecord *record = &game->record;
    Text text = {0};
    game_add_summary(&game->tournament, record, &text);
    text_add(&text, ".");
    if (!reason_is_fault(record->reason))
        text_format(&text, " %s %s %s.", name_in(game, seat_other(record->winner)).text,
                    record->reason == REASON_CAPTURE ? "was" : "had", record->detail);
    output_paragraph(output, "%s", text_string(&text));
    if (record->is_void)
        output_paragraph(output, "This game is void, and counts for nothing: %s", game->void_note);
    text_free(&text);
    print_moves("Given, not played", record->moves, record->given, output);
    print_moves("Moves", record->moves + record->given, record->plies - record->given, output);
}

static void print_text(const StoredGame *game, Output output) {
    const GameRecord *record = &game->record;
    output_print(output, "Game %lld, in %s: %s against %s\n\n", (long long)record->id,
                 game->tournament.name, name_in(game, SEAT_FIRST).text,
                 name_in(game, SEAT_SECOND).text);
    board_print(record, record->plies, NULL, 0, output);
    board_print_legend(&game->tournament, record, output);
    fputc('\n', output.stream);
    print_result(game, output);
    Text text = {0};
    add_reply_times(game, SEAT_FIRST, &text);
    add_reply_times(game, SEAT_SECOND, &text);
    notes_add_infos(game, &text);
    if (record->evidence.request)
        add_fault(game, &text);
    text_add(&text, "\nTo play it again:\n  ");
    replay_add_play_line(&game->tournament, record, &text);
    output_print(output, "%s\n", text_string(&text));
    text_free(&text);
}

static cJSON *moves_json(const StoredGame *game) {
    cJSON *moves = cJSON_CreateArray();
    for (int i = 0; i < game->record.plies; i++) {
        cJSON *move = json_append_object(moves);
        Square square = game->record.moves[i];
        cJSON_AddNumberToObject(move, "game", (double)game->record.id);
        cJSON_AddNumberToObject(move, "ply", i + 1);
        json_add_string(
            move, "bot",
            entrant_in_seat(&game->tournament, &game->record, i % 2 ? SEAT_SECOND : SEAT_FIRST)
                ->name);
        json_add_string(move, "square", square_name(square).text);
        cJSON_AddNumberToObject(move, "x", square_x(square));
        cJSON_AddNumberToObject(move, "y", square_y(square));
        json_add_real(move, "reply_ms", i >= game->record.given,
                      game->record.reply_micros[i] / 1000.0, 3);
    }
    return moves;
}

cJSON *game_evidence_json(const Evidence *evidence, const char *reply) {
    cJSON *object = cJSON_CreateObject();
    cJSON_AddNumberToObject(object, "ply", evidence->ply);
    json_add_string(object, "request", evidence->request);
    json_add_real(object, "status", evidence->status != 0, evidence->status, 0);
    json_add_real(object, "waited_ms", true, (double)evidence->waited / 1000, 3);
    json_add_string(object, "reply", reply);
    return object;
}

static cJSON *evidence_json(const StoredGame *game) {
    const Evidence *evidence = &game->record.evidence;
    if (!evidence->request)
        return cJSON_CreateNull();
    char *reply = printable_reply(evidence);
    cJSON *object = game_evidence_json(evidence, reply);
    Text curl = {0};
    replay_add_curl_lines(&game->record, &game->tournament, "", &curl);
    json_add_string(object, "curl", text_string(&curl));
    const GameLog *log = &game->record.logs[seat_other(game->record.winner)];
    json_add_real(object, "exit_status", log->has_exited, log->exit_status, 0);
    text_free(&curl);
    free(reply);
    return object;
}

/* A RowVisitor for the game's row of game_history. */
static void print_json(void *context, cJSON *row) {
    const GameReport *report = context;
    const StoredGame *game = report->game;
    cJSON *object = cJSON_Duplicate(row, true);
    Text line = {0};
    replay_add_stored_play_line(&game->tournament, &game->record, &line);
    cJSON_AddBoolToObject(object, "void", game->record.is_void);
    json_add_string(object, "void_note", game->void_note);
    json_add_string(object, "replay", text_string(&line));
    cJSON_AddItemToObject(object, "evidence", evidence_json(game));
    cJSON *moves = moves_json(game), *logs = cJSON_CreateObject();
    int ply = 0;
    for (cJSON *move = moves->child; move; move = move->next)
        cJSON_AddItemToObject(move, "info", notes_info_json(&game->record, ply++));
    for (Seat seat = SEAT_FIRST; seat <= SEAT_SECOND; seat++)
        cJSON_AddItemToObject(logs, seat_name(seat), notes_log_json(&game->record.logs[seat]));
    cJSON_AddItemToObject(object, "move_history", moves);
    cJSON_AddItemToObject(object, "logs", logs);
    if (report->analysis)
        cJSON_AddItemToObject(object, "analysis", analysis_json(report->analysis, &game->record));
    json_print(object, report->output);
    text_free(&line);
}

static void print_csv(const StoredGame *game, Output output) {
    cJSON *moves = moves_json(game);
    csv_print_header("game,ply,bot,square,x,y,reply_ms", output);
    for (const cJSON *move = moves->child; move; move = move->next)
        csv_print_row(move, output);
    cJSON_Delete(moves);
}

bool game_report_loaded(Store *store, const StoredGame *game, const Analysis *analysis,
                        Output output, Error *error) {
    const GameRecord *record = &game->record;
    if (output.format == OUTPUT_JSON)
        history_list_games(store, &(GameFilter){.game = record->id}, false, print_json,
                           &(GameReport){game, analysis, output}, error);
    else if (output.format == OUTPUT_CSV)
        print_csv(game, output);
    else
        print_text(game, output);
    if (output.format == OUTPUT_TEXT && analysis)
        analysis_print(analysis, record, name_in(game, seat_other(record->winner)).text, output);
    return !error->kind;
}

bool game_report(Store *store, int64_t id, Output output, Error *error) {
    StoredGame game;
    if (games_load(store, id, &game, error) && games_load_notes(store, &game.record, error))
        game_report_loaded(store, &game, NULL, output, error);
    stored_game_free(&game);
    return !error->kind;
}
