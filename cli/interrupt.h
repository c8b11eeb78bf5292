/* Ctrl-C and its kin, for commands that compute instead of running an event loop. */
#pragma once

#include <stdatomic.h>
#include <stdbool.h>

enum { INTERRUPT_SIGNAL_COUNT = 3 };

extern const int INTERRUPT_SIGNALS[INTERRUPT_SIGNAL_COUNT];
/* The signal that has come, or 0. */
extern atomic_int interrupt_signal;

/* False for SIGHUP under nohup. */
bool interrupt_applies(int number);
/* From now on the first signal is only noted. A second of its kind ends the process. */
void interrupt_catch(void);
