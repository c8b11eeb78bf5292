#include "cli/interrupt.h"

#include <signal.h>
#include <stddef.h>

const int INTERRUPT_SIGNALS[INTERRUPT_SIGNAL_COUNT] = {SIGINT, SIGTERM, SIGHUP};
atomic_int interrupt_signal;

static void note_signal(int number) {
    interrupt_signal = number;
}

bool interrupt_applies(int number) {
    struct sigaction current;
    return number != SIGHUP || sigaction(SIGHUP, NULL, &current) != 0 ||
           current.sa_handler != SIG_IGN;
}

void interrupt_catch(void) {
    struct sigaction action = {.sa_handler = note_signal,
                               .sa_flags = (int)(SA_RESETHAND | SA_RESTART)};
    for (int i = 0; i < INTERRUPT_SIGNAL_COUNT; i++)
        if (interrupt_applies(INTERRUPT_SIGNALS[i]))
            sigaction(INTERRUPT_SIGNALS[i], &action, NULL);
}
