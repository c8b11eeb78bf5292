/*
 * The bot runs under a keeper (keeper.h), on a port of our choosing, with its output in a log file.
 * It is ready once it answers a ping. If it crashes or gets stuck, it is stopped and started again.
 *
 *   DOWN -> STARTING -> RUNNING -> STOPPING -> DOWN ...
 *
 * A bot that will not start sets the endpoint's error, and is stopped for good.
 */
#include "referee/arena/started.h"

#include "base/hash.h"
#include "base/unicode.h"
#include "referee/arena/keeper.h"

#include <ctype.h>
#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>

#define LEAST_START_PATIENCE SECONDS(30)
#define BUSY_PORT_PATIENCE SECONDS(3) /* a killed referee's bot may still be shutting down */

enum { MAX_STARTING = 16, MAX_NO_SHOWS = 3 };
enum { TAIL_BYTES = 2000, TAIL_LINES = 15, LOG_NAME_BYTES = 60 };

/* It outlives its endpoint, until the keeper has ended. */
typedef struct {
    uv_process_t handle; /* first, so that freeing it frees the Process */
    int lifeline;        /* the keeper's standard input */
    uv_poll_t watch;     /* on that, while a report is awaited */
    int reports_due;
    bool has_ended, is_abandoned;
    int exit_code;
} Process;

typedef enum { DOWN, STARTING, RUNNING, STOPPING } StartedState;

typedef struct {
    Endpoint endpoint;
    Launch launch;
    StartedState state;
    Micros state_since, next_ping_at;
    Process *process;
    int port;
    bool try_ipv6;
    int no_shows;     /* in a row */
    char *ping_fault; /* the latest while starting, other than a refused connection */
    char *log_path;
    off_t log_start; /* where this process's output begins */
} Started;

/* The log. */

/* A name is a stranger's text, so only its plain characters reach the file system. */
static char *name_log(const char *directory, const char *name, int instance) {
    Text path = {0};
    text_format(&path, "%s/", directory);
    size_t plain = 0;
    for (const char *byte = name; *byte && plain < LOG_NAME_BYTES; byte++) {
        if (isalnum((unsigned char)*byte) || *byte == '_' || (*byte == '-' && plain > 0)) {
            text_append(&path, byte, 1);
            plain++;
        }
    }
    if (plain < strlen(name))
        text_format(&path, "_%04x", (unsigned)(hash_string(0, name) & 0xFFFF));
    if (instance > 0)
        text_format(&path, ".%d", instance + 1);
    text_add(&path, ".log");
    return text_take(&path);
}

/* Adds the last lines that this process logged, made safe to print. */
static void add_log_tail(const Started *started, Text *text) {
    char bytes[TAIL_BYTES];
    ssize_t length = 0;
    int log = open(started->log_path, O_RDONLY | O_CLOEXEC);
    if (log >= 0) {
        off_t size = lseek(log, 0, SEEK_END);
        off_t own_start = size < started->log_start ? 0 : started->log_start;
        length = pread(log, bytes, sizeof bytes, GREATER(own_start, size - TAIL_BYTES));
        close(log);
    }
    while (length > 0 && bytes[length - 1] == '\n')
        length--;
    if (length <= 0) {
        text_format(text, "It wrote nothing to its log, %s", started->log_path);
        return;
    }
    ssize_t start = length;
    for (int lines = 0; start > 0 && (bytes[start - 1] != '\n' || ++lines < TAIL_LINES);)
        start--;
    text_format(text, "Its log, %s, ends:\n", started->log_path);
    unicode_escape_lines(text, bytes + start, (size_t)(length - start));
}

/* The process. */

static void free_process(uv_handle_t *handle) {
    close(((Process *)handle)->lifeline);
    free(handle);
}

static void on_watch_closed(uv_handle_t *watch) {
    uv_close((uv_handle_t *)((char *)watch - offsetof(Process, watch)), free_process);
}

static void close_process(Process *process) {
    uv_close((uv_handle_t *)&process->watch, on_watch_closed);
}

static void on_process_end(uv_process_t *handle, int64_t status, int signal_number) {
    Process *process = (Process *)handle;
    process->has_ended = true;
    process->exit_code = signal_number ? 128 + signal_number : (int)status;
    if (process->is_abandoned)
        close_process(process);
}

/* The keeper asks the bot to end, and soon makes it. */
static void cut_lifeline(Process *process) {
    shutdown(process->lifeline, SHUT_WR);
}

static void abandon_process(Started *started) {
    Process *process = started->process;
    if (process) {
        cut_lifeline(process);
        uv_poll_stop(&process->watch);
        process->is_abandoned = true;
        if (process->has_ended)
            close_process(process);
    }
    if (started->port && !started->launch.address->command.fixed_port)
        claims_release_port(started->endpoint.runtime->options.claims, started->port);
    started->process = NULL;
    started->port = 0;
}

static int spawn_keeper(Started *started, int input, int log) {
    const RuntimeOptions *runtime = &started->endpoint.runtime->options;
    const Address *address = started->launch.address;
    bool is_command = address->kind == ADDRESS_COMMAND;
    char *self = (char *)runtime->program, *port = string_format("%d", started->port);
    char *what = is_command ? address_fill_in_port(address, port) : string_copy(address->strategy);
    char *shell[] = {self, KEEPER_COMMAND, port, "/bin/sh", "-c", what, NULL};
    char *shipped[] = {self, KEEPER_COMMAND, port, self, "bot", "--port", port, "--", what, NULL};
    uv_stdio_container_t streams[] = {
        {UV_INHERIT_FD, {.fd = input}}, {UV_INHERIT_FD, {.fd = log}}, {UV_INHERIT_FD, {.fd = log}}};
    uv_process_options_t options = {
        .exit_cb = on_process_end,
        .file = self,
        .args = is_command ? shell : shipped,
        .cwd = started->launch.directory,
        /* Out of reach of Ctrl-C, which would look like a crash if it got to the bot first. */
        .flags = UV_PROCESS_DETACHED,
        .stdio_count = COUNT_OF(streams),
        .stdio = streams,
    };
    int code = uv_spawn(runtime->loop, &started->process->handle, &options);
    free(what);
    free(port);
    return code;
}

static bool start_process(Started *started, Error *error) {
    mkdir(started->endpoint.runtime->options.log_directory, 0777);
    int log = open(started->log_path, O_RDWR | O_CREAT | O_APPEND | O_CLOEXEC, 0666), ends[2];
    if (log < 0 || socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends) != 0) {
        error_set(error, ERROR_SYSTEM, "cannot log to %s: %s", started->log_path, strerror(errno));
        if (log >= 0)
            close(log);
        return false;
    }
    started->log_start = lseek(log, 0, SEEK_END);
    started->process = NEW(Process);
    started->process->lifeline = ends[1];
    uv_poll_init(started->endpoint.runtime->options.loop, &started->process->watch, ends[1]);
    started->process->watch.data = started;
    int code = spawn_keeper(started, ends[0], log);
    close(ends[0]);
    close(log);
    if (code == 0)
        return true;
    started->process->has_ended = true;
    return FAIL(error, ERROR_SYSTEM, "cannot start a process in %s: %s",
                started->launch.directory ? started->launch.directory : ".", uv_strerror(code));
}

/* What it printed in a game. */

/* A keeper answers every request, if only by ending. */
static void on_report(uv_poll_t *watch, int status, int events) {
    (void)status, (void)events;
    Started *started = watch->data;
    Endpoint *endpoint = &started->endpoint;
    KeeperReport report;
    ssize_t length;
    /* A keeper that ended with our request unread shows as a reset, before its last report. */
    do
        length = recv(started->process->lifeline, &report, sizeof report, MSG_DONTWAIT);
    while (length < 0 && errno == ECONNRESET);
    if (length < 0 && errno == EAGAIN)
        return;
    length -= (ssize_t)offsetof(KeeperReport, output);
    started->process->reports_due = length < 0 ? 0 : started->process->reports_due - 1;
    if (started->process->reports_due > 0)
        return; /* that one was given up on */
    uv_poll_stop(watch);
    if (endpoint->log_state != LOG_AWAITED)
        return;
    if (length >= 0) {
        endpoint->log = (GameLog){.bytes_dropped = report.bytes_dropped,
                                  .has_exited = report.has_exited,
                                  .exit_status = report.exit_status};
        text_append(&endpoint->log.text, report.output, (size_t)length);
    }
    endpoint->log_state = LOG_READY;
    runtime_wake(endpoint->runtime);
}

/* A shipped strategy prints nothing of its games, so it is asked only if it has crashed. */
static void ask_for_log(Endpoint *endpoint, bool has_crashed) {
    Started *started = (Started *)endpoint;
    if (started->launch.address->kind != ADDRESS_COMMAND && !has_crashed)
        return;
    char request = has_crashed ? KEEPER_REPORT_CRASH : KEEPER_REPORT_NOW;
    send(started->process->lifeline, &request, 1, MSG_NOSIGNAL | MSG_DONTWAIT);
    started->process->reports_due++;
    uv_poll_start(&started->process->watch, UV_READABLE, on_report);
    endpoint->log_state = LOG_AWAITED;
}

/* The states. */

static Micros time_in_state(const Started *started) {
    return runtime_now(started->endpoint.runtime) - started->state_since;
}

static void enter(Started *started, StartedState state) {
    Runtime *runtime = started->endpoint.runtime;
    runtime->starting += (state == STARTING) - (started->state == STARTING);
    started->state = state;
    started->state_since = runtime_now(runtime);
    endpoint_set_status(&started->endpoint, state == RUNNING ? ENDPOINT_READY : ENDPOINT_PREPARING);
}

static void restart(Started *started, const char *why) {
    runtime_tell(started->endpoint.runtime, (Notice){0}, "%s %s; restarting it (its log is %s)",
                 started->endpoint.name, why, started->log_path);
    endpoint_hang_up(&started->endpoint);
    cut_lifeline(started->process);
    enter(started, STOPPING);
}

/* Frees `why`. */
static void give_up(Started *started, char *why) {
    Endpoint *endpoint = &started->endpoint;
    Text tail = {0};
    add_log_tail(started, &tail);
    endpoint->start_fault =
        string_format("did not start%s: %s", endpoint->has_started ? " again" : "", why);
    error_set(&endpoint->error, ERROR_SYSTEM, "%s %s. %s", endpoint->name, endpoint->start_fault,
              text_string(&tail));
    endpoint_hang_up(endpoint);
    cut_lifeline(started->process);
    enter(started, STOPPING);
    text_free(&tail);
    free(why);
}

/* A new port each time, since a server cannot always bind the one it has just left. */
static bool find_port(Started *started, Error *error) {
    const char *name = started->endpoint.name;
    int fixed = started->launch.address->command.fixed_port;
    started->port =
        fixed ? fixed : claims_take_free_port(started->endpoint.runtime->options.claims);
    if (!started->port)
        return FAIL(error, ERROR_SYSTEM, "there is no free port for %s", name);
    if (!fixed || !port_is_listening(fixed))
        return true;
    if (time_in_state(started) > BUSY_PORT_PATIENCE)
        error_set(error, ERROR_SYSTEM,
                  "%s did not start: another program is using port %d. Stop it first", name, fixed);
    return false;
}

static void launch(Started *started) {
    Error *error = &started->endpoint.error;
    if (started->endpoint.runtime->starting >= MAX_STARTING || !find_port(started, error))
        return;
    if (start_process(started, error))
        enter(started, STARTING);
}

/* The port that we chose was free, but another program can take it before the bot binds it. */
static void on_early_exit(Started *started) {
    bool lost_its_port =
        !started->launch.address->command.fixed_port && port_is_listening(started->port);
    if (lost_its_port && ++started->no_shows < MAX_NO_SHOWS)
        restart(started, "lost its port to another program");
    else
        give_up(started, string_format("it exited with status %d before answering /ping",
                                       started->process->exit_code));
}

static void await_start(Started *started) {
    static const char NO_LISTENER[] = "nothing listens there. Either it needs a longer grace, or "
                                      "it ignores {port} and $PORT and needs cmd@PORT:";
    Endpoint *endpoint = &started->endpoint;
    Micros patience = GREATER(LEAST_START_PATIENCE, started->launch.grace);
    endpoint->runtime->is_impatient = true;
    if (started->process->has_ended) {
        on_early_exit(started);
    } else if (endpoint->last_chance_at > started->state_since + patience) {
        give_up(started, string_format("no good /ping on port %d in %d s (%s)", started->port,
                                       (int)(patience / SECONDS(1)),
                                       started->ping_fault ? started->ping_fault : NO_LISTENER));
    } else if (endpoint_is_idle(endpoint) &&
               runtime_now(endpoint->runtime) >= started->next_ping_at) {
        char *url =
            string_format("http://%s:%d", started->try_ipv6 ? "[::1]" : "127.0.0.1", started->port);
        channel_close(endpoint->channel);
        endpoint->channel = channel_open(endpoint->runtime->client, url);
        free(url);
        endpoint_ping(endpoint);
    }
}

static void tend(Endpoint *endpoint) {
    Started *started = (Started *)endpoint;
    if (endpoint->error.kind)
        return;
    switch (started->state) {
    case DOWN:
        launch(started);
        break;
    case STARTING:
        await_start(started);
        break;
    case RUNNING:
        if (started->process->has_ended && endpoint_is_idle(endpoint))
            restart(started, "ended between games");
        break;
    case STOPPING:
        if (started->process->has_ended && endpoint->log_state != LOG_AWAITED) {
            abandon_process(started);
            enter(started, DOWN);
        }
        break;
    }
}

static void pinged(Endpoint *endpoint, const Reply *reply, const char *fault) {
    Started *started = (Started *)endpoint;
    if (started->state != STARTING)
        return;
    if (!fault) {
        endpoint->has_started = true;
        enter(started, RUNNING);
        return;
    }
    started->next_ping_at =
        runtime_now(endpoint->runtime) + LESSER(time_in_state(started) / 10, MILLISECONDS(100));
    if (reply_had_no_connection(reply)) {
        started->try_ipv6 = !started->try_ipv6; /* some servers listen only on ::1 */
    } else {
        free(started->ping_fault);
        started->ping_fault = string_copy(fault);
    }
}

static void left(Endpoint *endpoint, Leaving how, const Game *game) {
    Started *started = (Started *)endpoint;
    if (!game || game->action.state == GAME_OVER)
        started->no_shows = 0;
    if (how == LEFT_CRASHED)
        restart(started, "crashed, or dropped the connection");
    else if (how == LEFT_STUCK)
        restart(started, "is still working on a game that is over");
    else if (how == LEFT_NO_SHOW && ++started->no_shows < MAX_NO_SHOWS)
        restart(started, "failed /ping");
    else if (how == LEFT_NO_SHOW && game)
        give_up(started,
                string_format("it keeps failing /ping after a restart (%s)", game->record->detail));
}

static void close_started(Endpoint *endpoint) {
    Started *started = (Started *)endpoint;
    enter(started, DOWN);
    abandon_process(started);
    free(started->ping_fault);
    free(started->log_path);
}

static const EndpointType STARTED = {tend, pinged, left, close_started, .ask_for_log = ask_for_log};

Endpoint *started_open(Runtime *runtime, const Launch *launch, Micros limit) {
    Started *started = NEW(Started);
    *started = (Started){
        .endpoint = endpoint_new(&STARTED, runtime, launch->name, limit),
        .launch = *launch,
        .log_path = name_log(runtime->options.log_directory, launch->name, launch->instance)};
    enter(started, DOWN);
    return &started->endpoint;
}
