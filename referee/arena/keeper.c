#include "referee/arena/keeper.h"

#include "base/memory.h"
#include "base/platform.h"

#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/select.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>
#include <uv.h>

enum { EXIT_CANNOT_RUN = 127, EXIT_BY_SIGNAL = 128 };

#define TIME_TO_SHUT_DOWN SECONDS(1)
/* A crash closes its connection first. The last words and the exit come a little later. */
#define TIME_TO_DIE MILLISECONDS(250)

/* A log that would pass the limit keeps its start and its end, and loses the middle. */
enum { MIB = 1 << 20, LOG_LIMIT = 8 * MIB, LOG_START_KEPT = MIB, LOG_END_KEPT = 3 * MIB };
enum { PIPE_BYTES = 64 * 1024 };

typedef struct {
    pid_t leader; /* also the bot's process group */
    int exit_code;
    int output; /* the pipe from the bot; -1 once it has closed */
    sigset_t usual_mask;
    KeeperReport report;
    size_t report_length; /* of its output */
} Keeper;

static volatile sig_atomic_t told_to_stop;

static void on_signal(int number) {
    if (number != SIGCHLD && number != SIGXFSZ)
        told_to_stop = true;
}

/* The signals stay blocked except inside pause_for(), so that none is missed. */
static void catch_signals(Keeper *keeper) {
    static const int CAUGHT[] = {SIGCHLD, SIGXFSZ, SIGTERM, SIGINT, SIGHUP};
    sigset_t caught;
    sigemptyset(&caught);
    for (size_t i = 0; i < COUNT_OF(CAUGHT); i++) {
        sigaddset(&caught, CAUGHT[i]);
        sigaction(CAUGHT[i], &(struct sigaction){.sa_handler = on_signal}, NULL);
    }
    sigprocmask(SIG_BLOCK, &caught, &keeper->usual_mask);
}

/* What does not fit on the disk is dropped: the bot must not wait for it. */
static void append_to_log(const char *bytes, ssize_t length) {
    for (ssize_t written = 1; length > 0 && written > 0; bytes += written, length -= written)
        written = write(STDOUT_FILENO, bytes, (size_t)length);
}

static void make_room_in_log(off_t needed) {
    static const char MARK[] = "\n[kings: this log reached its limit, so its middle was cut out]\n";
    struct stat log;
    if (fstat(STDOUT_FILENO, &log) != 0 || log.st_size + needed <= LOG_LIMIT)
        return;
    char *end = NEW_ARRAY(char, LOG_END_KEPT);
    ssize_t length = pread(STDOUT_FILENO, end, LOG_END_KEPT, log.st_size - LOG_END_KEPT);
    if (ftruncate(STDOUT_FILENO, LOG_START_KEPT) == 0) {
        append_to_log(MARK, sizeof MARK - 1);
        append_to_log(end, length);
    }
    free(end);
}

/* The end is kept, since that is where a crash is. */
static void add_to_report(Keeper *keeper, const char *bytes, size_t length) {
    char *output = keeper->report.output;
    size_t added = LESSER(length, (size_t)GAME_LOG_LIMIT_BYTES);
    size_t kept = LESSER(keeper->report_length, GAME_LOG_LIMIT_BYTES - added);
    keeper->report.bytes_dropped += (int64_t)(keeper->report_length - kept + length - added);
    memmove(output, output + keeper->report_length - kept, kept);
    memcpy(output + kept, bytes + length - added, added);
    keeper->report_length = kept + added;
}

static void copy_output(Keeper *keeper) {
    char bytes[PIPE_BYTES];
    ssize_t length = read(keeper->output, bytes, sizeof bytes);
    if (length <= 0) {
        close(keeper->output);
        keeper->output = -1;
        return;
    }
    make_room_in_log(length);
    append_to_log(bytes, length);
    add_to_report(keeper, bytes, (size_t)length);
    /* A microsecond for each 64 bytes. A bot that prints faster than that is made to wait, so that
     * its flood does not take the cores and the disk from the others. */
    if (length >= PIPE_BYTES / 16)
        nanosleep(&(struct timespec){.tv_nsec = length / 64 * 1000}, NULL);
}

/* Ends early on a signal or on output, which it copies. True if the referee's socket is watched
 * and can be read. */
static bool pause_for(Keeper *keeper, long milliseconds, bool watch_referee) {
    fd_set readable;
    FD_ZERO(&readable);
    if (watch_referee)
        FD_SET(STDIN_FILENO, &readable);
    if (keeper->output >= 0)
        FD_SET(keeper->output, &readable);
    struct timespec wait = {.tv_nsec = milliseconds * 1000000};
    if (pselect(FD_SETSIZE, &readable, NULL, NULL, &wait, &keeper->usual_mask) <= 0)
        return false;
    if (keeper->output >= 0 && FD_ISSET(keeper->output, &readable))
        copy_output(keeper);
    /* pselect() lets no signal in while there is output to read, which may be always. */
    pselect(0, NULL, NULL, NULL, &(struct timespec){0}, &keeper->usual_mask);
    return FD_ISSET(STDIN_FILENO, &readable);
}

static void become_bot(const Keeper *keeper, int output, const char *port, char *const *command) {
    setpgid(0, 0);
    platform_die_with_parent();
    sigprocmask(SIG_SETMASK, &keeper->usual_mask, NULL);
    dup2(open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO);
    dup2(output, STDOUT_FILENO);
    dup2(output, STDERR_FILENO);
    setenv("PORT", port, true);
    setenv("PYTHONUNBUFFERED", "1", false); /* or its lines would turn up in a later game */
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

/* A command that ends well may have left its server running in the background. */
static bool is_running(Keeper *keeper) {
    return reap(keeper) && keeper->exit_code == 0;
}

/* Whatever the bot printed before its last reply is in the pipe by now, and one read takes all. */
static void send_report(Keeper *keeper, bool has_exited) {
    pause_for(keeper, 0, false);
    keeper->report.has_exited = has_exited;
    keeper->report.exit_status = keeper->exit_code;
    send(STDIN_FILENO, &keeper->report, offsetof(KeeperReport, output) + keeper->report_length,
         MSG_NOSIGNAL);
    keeper->report.bytes_dropped = 0;
    keeper->report_length = 0;
}

/* Returns when the bot has ended, or must. */
static void watch_over(Keeper *keeper) {
    while (is_running(keeper) && !told_to_stop) {
        char request;
        if (!pause_for(keeper, 250, true))
            continue;
        if (read(STDIN_FILENO, &request, 1) != 1)
            return;
        Micros deadline = clock_steady() + (request == KEEPER_REPORT_CRASH ? TIME_TO_DIE : 0);
        while (is_running(keeper) && clock_steady() < deadline)
            pause_for(keeper, 10, false);
        if (is_running(keeper))
            send_report(keeper, false);
    }
}

int keeper_run(const char *port, char *const *command) {
    Keeper keeper = {0};
    catch_signals(&keeper);
    platform_adopt_orphans("bot-keeper");
    uv_file ends[2];
    keeper.leader = uv_pipe(ends, 0, 0) == 0 ? fork() : -1;
    if (keeper.leader < 0) {
        perror("kings: cannot start the bot");
        return EXIT_CANNOT_RUN;
    }
    if (keeper.leader == 0)
        become_bot(&keeper, ends[1], port, command);
    close(ends[1]);
    keeper.output = ends[0];
    setpgid(keeper.leader, keeper.leader);
    watch_over(&keeper);
    signal_bot(&keeper, SIGTERM);
    for (Micros deadline = clock_steady() + TIME_TO_SHUT_DOWN; reap(&keeper);
         pause_for(&keeper, 10, false))
        if (clock_steady() > deadline)
            signal_bot(&keeper, SIGKILL);
    send_report(&keeper, true);
    return keeper.exit_code;
}
