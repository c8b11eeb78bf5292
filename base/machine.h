/* How much of this machine we may use. In a container that is often less than it has. */
#pragma once

#include <stdio.h>

/* How many cores this process may keep busy: those it may run on, or its CPU quota if that is less.
 */
int machine_cores(void);
/* The least CPU quota, in whole cores, of the control groups that are listed as in
 * /proc/self/cgroup and of those above them, read from the folder `root`. INT_MAX if they have
 * none. */
int machine_cpu_quota(FILE *groups, const char *root);
/* Raises the open-file limit as far as is of use, and returns the limit now in force. */
int machine_raise_file_limit(void);
