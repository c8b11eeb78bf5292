#include "cli/interrupt.h"

#include "base/memory.h"

#include <signal.h>

atomic_int interrupt_signal, interrupt_count;

static void note_signal(int number) {
    if (interrupt_count++ == 0)
        interrupt_signal = number;
}

static void catch_with(unsigned flags) {
    static const int SIGNALS[] = {SIGINT, SIGTERM, SIGHUP};
    struct sigaction action = {.sa_handler = note_signal, .sa_flags = (int)(flags | SA_RESTART)},
                     before;
    for (size_t i = 0; i < COUNT_OF(SIGNALS); i++) {
        sigaction(SIGNALS[i], NULL, &before);
        if (SIGNALS[i] != SIGHUP || before.sa_handler != SIG_IGN)
            sigaction(SIGNALS[i], &action, NULL);
    }
}

void interrupt_catch(void) {
    catch_with(SA_RESETHAND);
}

void interrupt_catch_all(void) {
    catch_with(0);
}
