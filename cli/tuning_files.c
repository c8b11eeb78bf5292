#include "cli/tuning.h"

#include "base/file.h"
#include "base/lock.h"
#include "bots/tune/checkpoint.h"

#include <inttypes.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static bool exists(const char *path) {
    return lstat(path, &(struct stat){0}) == 0;
}

/* NULL for anything but a readable plain file; to read a pipe could take for ever. */
static char *read_quietly(const char *path, int limit_mib) {
    struct stat file;
    Error ignored = {0};
    bool is_plain = stat(path, &file) == 0 && S_ISREG(file.st_mode);
    char *text = is_plain ? file_read_text(path, limit_mib, &ignored) : NULL;
    error_clear(&ignored);
    return text;
}

void tuning_find_files(Tuning *tuning, const char *out, uint64_t *seed) {
    tuning->out =
        out ? string_copy(out) : string_format("%s.weights", tuning->tuner.strategy->name);
    tuning->checkpoint = string_format("%s.checkpoint", tuning->out);
    tuning->lock = string_format("%s.lock", tuning->checkpoint);
    char *text = read_quietly(tuning->checkpoint, CHECKPOINT_LIMIT_MIB);
    if (text)
        checkpoint_peek_seed(text, seed);
    free(text);
}

/* The first line of a weights file, by which a run knows its own. Caller frees. */
static char *signature(const Tuning *tuning) {
    return string_format("# From run %016" PRIx64 " of kings tune:\n",
                         hash_string(0, tuning->settings));
}

static bool check_out_is_ours(const Tuning *tuning, Error *error) {
    char *text = read_quietly(tuning->out, WEIGHTS_FILE_LIMIT_MIB), *own = signature(tuning);
    bool is_ours = !exists(tuning->out) || (text && string_after(text, own));
    free(text);
    free(own);
    return is_ours ||
           REFUSE(error, "%s exists, and is not from this run. Remove it, or choose another --out",
                  tuning->out);
}

static bool take_lock(Tuning *tuning, Error *error) {
    int file = lock_file_open(tuning->lock, error);
    if (file < 0)
        return false;
    if (lock_take(file, "tune")) {
        tuning->lock_file = file;
        return true;
    }
    close(file);
    return REFUSE(error, "another kings tune is writing %s. Wait for it, or choose another --out",
                  tuning->out);
}

static bool resume(Tuning *tuning, Error *error) {
    char *text = read_quietly(tuning->checkpoint, CHECKPOINT_LIMIT_MIB);
    Error cause = {0};
    if (!checkpoint_read(text ? text : "", tuning->settings, &tuning->tuner, &cause))
        error_set(error, ERROR_INPUT,
                  "cannot resume from %s: %s. To start afresh, remove it or choose another --out",
                  tuning->checkpoint, cause.message);
    else if (tuning->tuner.generation > tuning->generations)
        error_set(error, ERROR_INPUT,
                  "%s is already at generation %d. Raise --generations, or choose another --out",
                  tuning->checkpoint, tuning->tuner.generation);
    error_clear(&cause);
    free(text);
    return !error->kind;
}

bool tuning_claim_files(Tuning *tuning, Error *error) {
    return file_check_writable(tuning->out, error) && take_lock(tuning, error) &&
           (!exists(tuning->checkpoint) || resume(tuning, error)) &&
           check_out_is_ours(tuning, error);
}

bool tuning_save_checkpoint(const Tuning *tuning, Error *error) {
    char *text = checkpoint_write(&tuning->tuner, tuning->settings);
    bool saved = file_replace_text(tuning->checkpoint, text, error);
    free(text);
    return saved;
}

bool tuning_save_weights(const Tuning *tuning, const Weights *weights, Error *error) {
    const Strategy *strategy = tuning->tuner.strategy;
    char *own = signature(tuning);
    Text text = {0};
    text_format(&text, "%s# ", own);
    /* A line end in a file's name must not end the comment. */
    for (const char *next = tuning->recipe; *next; next++)
        text_append(&text, strchr("\r\n", *next) ? "?" : next, 1);
    text_add(&text, "\n");
    weights_write(strategy->name, strategy->weights, weights, &text);
    /* Checked again, since hours may have passed. */
    bool saved = check_out_is_ours(tuning, error) &&
                 file_replace_text(tuning->out, text_string(&text), error);
    text_free(&text);
    free(own);
    return saved;
}

void tuning_release_files(Tuning *tuning) {
    if (tuning->lock_file >= 0) {
        unlink(tuning->lock);
        close(tuning->lock_file);
    }
    free(tuning->out);
    free(tuning->checkpoint);
    free(tuning->lock);
}
