#include "cli/process_one.h"

#include "cli/command.h"

#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

static void reap(pid_t worker) {
    pid_t ended;
    for (int status; (ended = waitpid(-1, &status, WNOHANG)) > 0;)
        if (ended == worker)
            _exit(WIFEXITED(status) ? WEXITSTATUS(status) : EXIT_SIGNALLED + WTERMSIG(status));
}

/* The terminal sends Ctrl-C to the worker too, and a second one means more than the first. */
static bool is_from_keyboard(const siginfo_t *info) {
    return info->si_signo == SIGINT && info->si_code != SI_USER;
}

static _Noreturn void watch_over(pid_t worker, const sigset_t *signals) {
    for (;;) {
        siginfo_t info;
        int number = sigwaitinfo(signals, &info);
        if (number == SIGCHLD)
            reap(worker);
        else if (number > 0 && !is_from_keyboard(&info))
            kill(worker, number);
    }
}

void process_one_step_aside(void) {
    if (getpid() != 1)
        return;
    /* A blocked signal is queued even for process 1. */
    sigset_t all, usual;
    sigfillset(&all);
    sigprocmask(SIG_BLOCK, &all, &usual);
    pid_t worker = fork();
    if (worker > 0)
        watch_over(worker, &all);
    sigprocmask(SIG_SETMASK, &usual, NULL);
}
