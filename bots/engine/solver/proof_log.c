/*
 * After the title, each line is a result: "win", "loss" or "open", the two kings, the open squares
 * as four words in hex, the proof numbers and a checksum. A line that was torn by a crash fails its
 * checksum and is skipped, which costs only the time to prove it again.
 */
#include "bots/engine/solver/proof_log.h"

#include "base/hash.h"
#include "base/memory.h"

#include <errno.h>
#include <inttypes.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

#define TITLE "kings proofs 1\n"

/* With so much room for each line that is read, hardly any is crowded out of its bucket. */
enum { ENTRIES_FOR_A_LINE = 32 };
enum { LONGEST_LINE = 160 };

/* What is read counts as this costly, so that the table keeps it, and a proof above all. */
enum { OPEN_NODES = 1 << 20, PROOF_NODES = 1 << 30 };

struct ProofLog {
    FILE *file;
    char *path;
    atomic_int failure; /* an errno */
};

typedef struct {
    char text[LONGEST_LINE];
} ProofLine;

static ProofLine line_for(const Position *position, ProofNumbers numbers) {
    static const char *const WORDS[] = {
        [VALUE_UNKNOWN] = "open", [VALUE_WIN] = "win", [VALUE_LOSS] = "loss"};
    ProofLine line;
    const uint64_t *words = position->open.words;
    int length = snprintf(line.text, sizeof line.text,
                          "%s %s %s %" PRIx64 " %" PRIx64 " %" PRIx64 " %" PRIx64 " %.3g %.3g",
                          WORDS[numbers_value(numbers)], square_name(position_mover(position)).text,
                          square_name(position_waiter(position)).text, words[0], words[1], words[2],
                          words[3], numbers.win, numbers.loss);
    snprintf(line.text + length, sizeof line.text - (size_t)length, " %016" PRIx64 "\n",
             hash_string(0, line.text));
    return line;
}

static const char *next_word(char **rest) {
    return *rest ? strsep(rest, " ") : "";
}

/* A line is sound if writing what was read from it gives the same line, checksum and all. */
static bool parse(ProofLine line, Position *position, ProofNumbers *numbers) {
    ProofLine words = line;
    char *rest = words.text;
    next_word(&rest);
    for (int seat = 0; seat < SEATS; seat++)
        square_parse(next_word(&rest), MAX_SIZE, &position->kings[seat]);
    for (size_t i = 0; i < COUNT_OF(position->open.words); i++)
        position->open.words[i] = strtoull(next_word(&rest), NULL, 16);
    numbers->win = strtof(next_word(&rest), NULL);
    numbers->loss = strtof(next_word(&rest), NULL);
    return string_equals(line.text, line_for(position, *numbers).text);
}

static void take_in(ProofLine line, ProofTable *table, ProofsRead *read) {
    Node node = {0};
    ProofNumbers numbers;
    if (!parse(line, &node.position, &numbers)) {
        read->damaged_lines += !string_equals(line.text, TITLE);
        return;
    }
    const Square *kings = node.position.kings;
    node.key = proof_key(table, &node.position.open, kings[SEAT_FIRST], kings[SEAT_SECOND]);
    proof_table_grow(table, ENTRIES_FOR_A_LINE * ++read->results);
    node_store(table, &node, numbers,
               numbers_value(numbers) == VALUE_UNKNOWN ? OPEN_NODES : PROOF_NODES);
}

/* Skips empty lines and gives the rest a plain line end, so that a file can be treated as text. */
static bool read_line(FILE *file, ProofLine *line) {
    const char *trimmed = "";
    while (!*trimmed) {
        if (!fgets(line->text, sizeof line->text - 1, file))
            return false;
        trimmed = string_trim(line->text);
    }
    size_t length = strlen(trimmed);
    memmove(line->text, trimmed, length);
    memcpy(line->text + length, "\n", sizeof "\n");
    return true;
}

static bool read_proofs(ProofLog *log, ProofTable *table, ProofsRead *read, Error *error) {
    ProofLine line;
    if (read_line(log->file, &line) && !string_equals(line.text, TITLE))
        return REFUSE(error,
                      "%s is not a checkpoint of kings solve. Name another file, or a new one",
                      log->path);
    while (read_line(log->file, &line))
        take_in(line, table, read);
    return !ferror(log->file) ||
           FAIL(error, ERROR_SYSTEM, "cannot read %s: %s", log->path, strerror(errno));
}

/* One write, so that lines from several threads or processes never mix. */
static void append(ProofLog *log, const char *text) {
    flockfile(log->file);
    if (fputs(text, log->file) == EOF || fflush(log->file) != 0)
        log->failure = errno;
    funlockfile(log->file);
}

ProofLog *proof_log_open(const char *path, ProofTable *table, ProofsRead *read, Error *error) {
    struct stat status = {0};
    if (stat(path, &status) == 0 && !S_ISREG(status.st_mode)) {
        error_set(error, ERROR_INPUT, "%s is not a plain file", path);
        return NULL;
    }
    FILE *file = fopen(path, "a+");
    if (!file) {
        error_set(error, ERROR_INPUT, "cannot write %s: %s", path, strerror(errno));
        return NULL;
    }
    ProofLog *log = NEW(ProofLog);
    log->file = file;
    log->path = string_copy(path);
    *read = (ProofsRead){0};
    rewind(file);
    /* Each run begins with the title, on a line of its own since the last one may be torn. */
    if (read_proofs(log, table, read, error))
        append(log, status.st_size ? "\n" TITLE : TITLE);
    if (!error->kind && !log->failure)
        return log;
    proof_log_close(log, error);
    return NULL;
}

void proof_log_add(ProofLog *log, const Position *position, ProofNumbers numbers) {
    append(log, line_for(position, numbers).text);
}

bool proof_log_has_failed(const ProofLog *log) {
    return log->failure != 0;
}

bool proof_log_close(ProofLog *log, Error *error) {
    int failure = fclose(log->file) == 0 || log->failure ? log->failure : errno;
    if (failure)
        error_set(error, ERROR_SYSTEM, "cannot write %s: %s", log->path, strerror(failure));
    free(log->path);
    free(log);
    return !failure;
}
