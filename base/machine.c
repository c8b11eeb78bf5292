#include "base/machine.h"

#include "base/memory.h"
#include "base/text.h"

#include <limits.h>
#include <string.h>
#include <sys/resource.h>
#include <uv.h>

enum { MOST_DESCRIPTORS = 65536 };

/* The number that is word `place` of a control group's file, or 0, as for "max" or a missing file.
 */
static long long read_setting(const char *group, const char *name, int place) {
    char *path = string_format("%s/%s", group, name), line[64] = "", *rest = line;
    FILE *file = fopen(path, "r");
    free(path);
    if (!file)
        return 0;
    long long number = 0;
    for (bool has_line = fgets(line, sizeof line, file); has_line && place >= 0; place--)
        number = strtoll(rest, &rest, 10);
    fclose(file);
    return number;
}

/* Rounded down, since a bot with part of a core is stopped for the rest of each period. */
static int quota_of(const char *group, bool is_version_2) {
    long long quota = read_setting(group, is_version_2 ? "cpu.max" : "cpu.cfs_quota_us", 0);
    long long period = is_version_2 ? read_setting(group, "cpu.max", 1)
                                    : read_setting(group, "cpu.cfs_period_us", 0);
    return quota > 0 && period > 0 ? (int)LESSER(GREATER(quota / period, 1), INT_MAX) : INT_MAX;
}

int machine_cpu_quota(FILE *groups, const char *root) {
    int least = INT_MAX;
    /* Each line is ID:CONTROLLERS:PATH. Version 2 names no controllers, and has no folder for them.
     */
    for (char line[PATH_MAX]; fgets(line, sizeof line, groups);) {
        char *rest = line;
        strsep(&rest, ":");
        const char *controllers = strsep(&rest, ":");
        if (!rest)
            continue;
        char *group = string_format("%s/%s%s", root, controllers, strsep(&rest, "\n"));
        /* A container may see only the top folder, under a path that names one far below. */
        for (char *slash; strlen(group) > strlen(root) && (slash = strrchr(group, '/'));
             *slash = '\0') {
            int quota = quota_of(group, !*controllers);
            least = LESSER(least, quota);
        }
        free(group);
    }
    return least;
}

/* libuv counts the quota itself only from version 1.49. */
int machine_cores(void) {
    int cores = (int)uv_available_parallelism();
    FILE *groups = fopen("/proc/self/cgroup", "r");
    if (!groups)
        return cores;
    int quota = machine_cpu_quota(groups, "/sys/fs/cgroup");
    fclose(groups);
    return LESSER(cores, quota);
}

int machine_raise_file_limit(void) {
    struct rlimit files = {0};
    getrlimit(RLIMIT_NOFILE, &files);
    struct rlimit raised = {LESSER(files.rlim_max, MOST_DESCRIPTORS), files.rlim_max};
    if (files.rlim_cur < raised.rlim_cur && setrlimit(RLIMIT_NOFILE, &raised) == 0)
        files = raised;
    return (int)LESSER(files.rlim_cur, MOST_DESCRIPTORS);
}
