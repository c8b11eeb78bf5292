/*
 * As a container's first process, a program is not ended by signals that it has no handler for, and
 * inherits every orphan. Rather than teach that to each command, kings becomes its own small init.
 */
#pragma once

/* Returns at once in any other process. Process 1 returns in a child instead, passes signals on to
 * it, reaps whatever ends, and exits as the child does. */
void process_one_step_aside(void);
