/*
 * A name's lock is one byte, placed by the name's hash. Earlier releases took a classic POSIX lock
 * on the same byte, and the kernel makes the two kinds exclude each other.
 *
 * The kernel does not say which process holds an open file description lock. So the holder also
 * locks a tag: a range that is as long as its process id. An id means something only within one PID
 * namespace, so the tag's place depends on the namespace, and nobody outside it finds the tag.
 */
#define _GNU_SOURCE /* NOLINT: the C library's switch for F_OFD_SETLK */

#include "base/lock.h"

#include "base/hash.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* The locks lie below this offset, and the tags from it on. */
#define FIRST_TAG ((off_t)1 << 62)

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

static off_t place_of_lock(const char *name) {
    return (off_t)(hash_string(0, name) >> 2);
}

static off_t place_of_tag(const char *name) {
    struct stat pid_namespace = {0};
    stat("/proc/self/ns/pid", &pid_namespace);
    return FIRST_TAG + (off_t)(hash_string(pid_namespace.st_ino, name) >> 3);
}

static bool set_range(int file, short type, off_t start, off_t length) {
    struct flock range = {.l_type = type, .l_whence = SEEK_SET, .l_start = start, .l_len = length};
    return fcntl(file, F_OFD_SETLK, &range) == 0;
}

/* The range that another descriptor has locked over this byte. Its type is F_UNLCK if none has. */
static struct flock find_rival(int file, off_t byte) {
    struct flock range = {.l_type = F_WRLCK, .l_whence = SEEK_SET, .l_start = byte, .l_len = 1};
    return fcntl(file, F_OFD_GETLK, &range) == 0 ? range : (struct flock){.l_type = F_UNLCK};
}

bool lock_take(int file, const char *name) {
    if (!set_range(file, F_WRLCK, place_of_lock(name), 1))
        return false;
    set_range(file, F_WRLCK, place_of_tag(name), getpid());
    return true;
}

void lock_release(int file, const char *name) {
    set_range(file, F_UNLCK, place_of_tag(name), getpid());
    set_range(file, F_UNLCK, place_of_lock(name), 1);
}

bool lock_is_held(int file, const char *name) {
    return find_rival(file, place_of_lock(name)).l_type != F_UNLCK;
}

LockHolder lock_holder(int file, const char *name) {
    LockHolder holder = {"in another container"};
    struct flock tag = find_rival(file, place_of_tag(name));
    /* A classic lock has no tag, but the kernel names its holder. */
    pid_t process =
        tag.l_type != F_UNLCK ? (pid_t)tag.l_len : find_rival(file, place_of_lock(name)).l_pid;
    if (process > 0)
        snprintf(holder.text, sizeof holder.text, "process %d", (int)process);
    return holder;
}
