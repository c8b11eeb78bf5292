#include "referee/base/lock.h"

#include "referee/base/hash.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

int lock_file_open(const char *path, Error *error) {
    int file = open(path, O_RDWR | O_CLOEXEC | O_CREAT | O_EXCL, 0666);
    if (file >= 0)
        fchmod(file, 0666);
    else if (errno == EEXIST) /* in /tmp, O_CREAT may not open another user's file */
        file = open(path, O_RDWR | O_CLOEXEC | O_NOFOLLOW);
    if (file < 0)
        error_set(error, ERROR_SYSTEM, "cannot open the lock file %s: %s", path, strerror(errno));
    return file;
}

static struct flock range_of(const char *name, short type) {
    return (struct flock){.l_type = type,
                          .l_whence = SEEK_SET,
                          .l_start = (off_t)(hash_string(0, name) >> 2),
                          .l_len = 1};
}

bool lock_take(int file, const char *name) {
    struct flock range = range_of(name, F_WRLCK);
    return fcntl(file, F_SETLK, &range) == 0;
}

void lock_release(int file, const char *name) {
    struct flock range = range_of(name, F_UNLCK);
    fcntl(file, F_SETLK, &range);
}

static struct flock find_rival(int file, const char *name) {
    struct flock range = range_of(name, F_WRLCK);
    return fcntl(file, F_GETLK, &range) == 0 ? range : range_of(name, F_UNLCK);
}

bool lock_is_held(int file, const char *name) {
    return find_rival(file, name).l_type != F_UNLCK;
}

LockHolder lock_holder(int file, const char *name) {
    LockHolder holder = {"in another container"};
    pid_t process = find_rival(file, name).l_pid;
    if (process > 0)
        snprintf(holder.text, sizeof holder.text, "process %d", (int)process);
    return holder;
}
