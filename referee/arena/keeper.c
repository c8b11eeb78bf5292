#include "referee/arena/keeper.h"

#include "referee/base/memory.h"
#include "referee/base/platform.h"

#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <sys/select.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

enum { EXIT_CANNOT_RUN = 127, EXIT_BY_SIGNAL = 128 };

#define TIME_TO_SHUT_DOWN SECONDS(1)

typedef struct {
    pid_t leader; /* also the bot's process group */
    int exit_code;
    sigset_t usual_mask;
} Keeper;

static volatile sig_atomic_t told_to_stop;

static void on_signal(int number) {
    if (number != SIGCHLD)
        told_to_stop = true;
}

/* The signals stay blocked except inside pause_for(), so that none is missed. */
static void catch_signals(Keeper *keeper) {
    static const int CAUGHT[] = {SIGCHLD, SIGTERM, SIGINT, SIGHUP};
    sigset_t caught;
    sigemptyset(&caught);
    for (size_t i = 0; i < COUNT_OF(CAUGHT); i++) {
        sigaddset(&caught, CAUGHT[i]);
        sigaction(CAUGHT[i], &(struct sigaction){.sa_handler = on_signal}, NULL);
    }
    sigprocmask(SIG_BLOCK, &caught, &keeper->usual_mask);
}

/* Ends early on a signal. True if the pipe is watched and has closed. */
static bool pause_for(const Keeper *keeper, long milliseconds, bool watch_pipe) {
    fd_set readable;
    FD_ZERO(&readable);
    FD_SET(STDIN_FILENO, &readable);
    struct timespec wait = {.tv_nsec = milliseconds * 1000000};
    return pselect(watch_pipe, &readable, NULL, NULL, &wait, &keeper->usual_mask) > 0;
}

static void become_bot(const Keeper *keeper, const char *port, char *const *command) {
    setpgid(0, 0);
    platform_die_with_parent();
    sigprocmask(SIG_SETMASK, &keeper->usual_mask, NULL);
    dup2(open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO);
    setenv("PORT", port, true);
    execv(command[0], command);
    perror(command[0]);
    _exit(EXIT_CANNOT_RUN);
}

/* Collects those that have ended. True if any of the bot's processes is left. */
static bool reap(Keeper *keeper) {
    pid_t ended;
    for (int status; (ended = waitpid(-1, &status, WNOHANG)) > 0;)
        if (ended == keeper->leader)
            keeper->exit_code =
                WIFEXITED(status) ? WEXITSTATUS(status) : EXIT_BY_SIGNAL + WTERMSIG(status);
    return ended == 0 || kill(-keeper->leader, 0) == 0;
}

static void signal_bot(const Keeper *keeper, int number) {
    kill(-keeper->leader, number);
    platform_signal_strays(number, keeper->leader);
}

/* The log is opened for appending, so the bot just carries on at the new end. */
static void limit_log(void) {
    struct stat log;
    if (fstat(STDOUT_FILENO, &log) == 0 && log.st_size > (off_t)LOG_LIMIT_MIB << 20 &&
        ftruncate(STDOUT_FILENO, 0) == 0)
        fprintf(stderr, "kings: this log passed %d MiB and was started afresh\n", LOG_LIMIT_MIB);
}

int keeper_run(const char *port, char *const *command) {
    Keeper keeper = {0};
    catch_signals(&keeper);
    platform_adopt_orphans("bot-keeper");
    keeper.leader = fork();
    if (keeper.leader < 0) {
        perror("kings: fork");
        return EXIT_CANNOT_RUN;
    }
    if (keeper.leader == 0)
        become_bot(&keeper, port, command);
    setpgid(keeper.leader, keeper.leader);
    /* A command that ends well may have left its server running in the background. */
    while (reap(&keeper) && keeper.exit_code == 0 && !told_to_stop &&
           !pause_for(&keeper, 250, true))
        limit_log();
    signal_bot(&keeper, SIGTERM);
    for (Micros deadline = clock_steady() + TIME_TO_SHUT_DOWN; reap(&keeper);
         pause_for(&keeper, 10, false))
        if (clock_steady() > deadline)
            signal_bot(&keeper, SIGKILL);
    return keeper.exit_code;
}
