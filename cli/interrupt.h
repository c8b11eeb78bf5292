/* Ctrl-C, SIGTERM and SIGHUP. Under nohup, SIGHUP stays ignored. */
#pragma once

#include <stdatomic.h>

/* The first signal that came, or 0; and how many have come. */
extern atomic_int interrupt_signal, interrupt_count;

/* From now on the first signal is only noted. A second of its kind ends the process. */
void interrupt_catch(void);
/* From now on every signal is only noted. */
void interrupt_catch_all(void);
