/* How many cores there are to use. In a container that is often a quota, not what the machine has.
 */
#pragma once

#include <stdio.h>

/* How many cores this process may keep busy: those it may run on, or its CPU quota if that is less.
 */
int cores_available(void);
/* The least CPU quota, in whole cores, of the control groups that are listed as in
 * /proc/self/cgroup and of those above them, read from the folder `root`. INT_MAX if they have
 * none. */
int cores_in_quota(FILE *groups, const char *root);
