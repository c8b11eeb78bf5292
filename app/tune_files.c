#include "app/tune_files.h"

#include "base/file.h"
#include "base/lock.h"
#include "base/memory.h"
#include "bots/tune/checkpoint.h"
#include "referee/causes.h"

#include <sys/stat.h>
#include <unistd.h>

#define LOCK_PATH "%s.lock"

char *tune_file_checkpoint(const char *out) {
    return string_format("%s.checkpoint", out);
}

bool tune_file_exists(const char *path) {
    return lstat(path, &(struct stat){0}) == 0;
}

char *tune_file_read(const char *path, int limit_mib) {
    struct stat file;
    Error ignored = {0};
    bool is_plain = stat(path, &file) == 0 && S_ISREG(file.st_mode);
    char *text = is_plain ? file_read_text(path, limit_mib, &ignored) : NULL;
    error_clear(&ignored);
    return text;
}

void tune_file_find_seed(const char *checkpoint, uint64_t *seed) {
    char *text = tune_file_read(checkpoint, CHECKPOINT_LIMIT_MIB);
    if (text)
        checkpoint_peek_seed(text, seed);
    free(text);
}

bool tune_file_refuse(const char *checkpoint, Error *cause, Error *error) {
    error_because(error, ERROR_INPUT, CAUSE_BAD_CHECKPOINT,
                  "cannot resume from %s: %s. To start afresh, remove it", checkpoint,
                  cause->message);
    error_clear(cause);
    return false;
}

int tune_file_lock(const char *checkpoint, const char *out, Error *error) {
    char *path = string_format(LOCK_PATH, checkpoint);
    int lock = lock_file_open(path, error);
    free(path);
    if (lock < 0 || lock_take(lock, "tune"))
        return lock;
    error_because(error, ERROR_INPUT, CAUSE_TUNING_FILE_TAKEN,
                  "another kings tune is writing %s. Wait for it", out);
    close(lock);
    return -1;
}

void tune_file_unlock(const char *checkpoint, int lock) {
    char *path = string_format(LOCK_PATH, checkpoint);
    unlink(path);
    close(lock);
    free(path);
}
