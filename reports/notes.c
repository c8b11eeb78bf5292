#include "reports/notes.h"

#include "base/unicode.h"
#include "referee/formats/label.h"

#include <signal.h>
#include <string.h>

enum { LAST_LINES = 12, LAST_BYTES = 1500, EXIT_BY_SIGNAL = 128 };

static void add_exit_status(const GameLog *log, Text *text) {
    int signal_number = log->exit_status - EXIT_BY_SIGNAL;
    text_format(text, "status %d", log->exit_status);
    if (signal_number > 0 && signal_number <= SIGSYS)
        text_format(text, " (signal %d: %s)", signal_number, strsignal(signal_number));
}

/* Made safe to print, with no line end after the last. Caller frees. */
static char *printable(const GameLog *log, size_t start) {
    size_t end = log->text.length;
    while (end > start && log->text.bytes[end - 1] == '\n')
        end--;
    Text text = {0};
    unicode_escape_lines(&text, text_string(&log->text) + start, end - start);
    return text_take(&text);
}

static size_t start_of_last_lines(const Text *text) {
    size_t start = text->length;
    for (int lines = 0; start > 0 && text->length - start < LAST_BYTES; start--)
        if (text->bytes[start - 1] == '\n' && start < text->length && ++lines == LAST_LINES)
            break;
    return start;
}

void notes_add_last_words(const GameLog *log, const char *indent, Text *text) {
    if (log->has_exited) {
        text_format(text, "%sExit     ", indent);
        add_exit_status(log, text);
        text_add(text, "\n");
    }
    char *lines = printable(log, start_of_last_lines(&log->text)), *rest = *lines ? lines : NULL;
    for (const char *label = "Printed"; rest; label = "")
        text_format(text, "%s%-8s %s\n", indent, label, strsep(&rest, "\n"));
    free(lines);
}

void notes_add_infos(const StoredGame *game, Text *text) {
    const GameRecord *record = &game->record;
    if (record->infos)
        text_add(text, "\nThe info that came with the moves:\n");
    for (int ply = 0; ply < record->plies; ply++) {
        const char *info = record_info(record, ply);
        if (info)
            text_format(text, "%5d  %c %-5s  %s\n", ply + 1, ply % 2 ? 'o' : 'x',
                        square_name(record->moves[ply]).text, info);
    }
}

static bool is_empty(const GameLog *log) {
    return log->text.length == 0 && !log->has_exited;
}

void notes_print_logs(const StoredGame *game, Output output) {
    Text text = {0};
    for (Seat seat = SEAT_FIRST; seat <= SEAT_SECOND; seat++) {
        const GameLog *log = &game->record.logs[seat];
        if (is_empty(log))
            continue;
        text_format(&text, "%s%s, moving %s in game %lld, printed", text.length ? "\n" : "",
                    seat_label(&game->tournament, &game->record, seat).text, seat_name(seat),
                    (long long)game->record.id);
        if (log->bytes_dropped > 0)
            text_format(&text, " %lld bytes that were not kept, and then",
                        (long long)log->bytes_dropped);
        char *lines = printable(log, 0);
        text_format(&text, "%s%s\n", *lines ? ":\n" : " nothing.", lines);
        free(lines);
        if (log->has_exited) {
            text_add(&text, "It exited with ");
            add_exit_status(log, &text);
            text_add(&text, ".\n");
        }
    }
    if (text.length > 0)
        output_print(output, "%s", text_string(&text));
    else
        output_paragraph(output,
                         "Game %lld has no log. Only a bot that kings starts from a command has "
                         "one, if it prints and flushes its output before it answers.",
                         (long long)game->record.id);
    text_free(&text);
}

cJSON *notes_info_json(const GameRecord *record, int ply) {
    const char *info = record_info(record, ply);
    cJSON *item = info ? cJSON_Parse(info) : NULL;
    return item ? item : cJSON_CreateNull();
}

cJSON *notes_log_json(const GameLog *log) {
    if (is_empty(log))
        return cJSON_CreateNull();
    cJSON *object = cJSON_CreateObject();
    char *lines = printable(log, 0);
    json_add_string(object, "text", lines);
    cJSON_AddNumberToObject(object, "bytes_dropped", (double)log->bytes_dropped);
    json_add_real(object, "exit_status", log->has_exited, log->exit_status, 0);
    free(lines);
    return object;
}
