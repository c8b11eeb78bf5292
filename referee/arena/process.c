#include "referee/arena/process.h"

#include "base/hash.h"
#include "base/unicode.h"
#include "referee/arena/keeper.h"

#include <ctype.h>
#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

enum { TAIL_BYTES = 2000, TAIL_LINES = 15, LOG_NAME_BYTES = 60 };

struct Process {
    uv_process_t handle; /* first, so that freeing it frees the Process */
    int lifeline;        /* the keeper's standard input; -1 once closed */
    char *log_path;
    off_t log_start;
    bool ended, abandoned;
    int exit_code;
};

/* A name is a stranger's text, so only its plain characters reach the file system. */
char *process_log_path(const char *directory, const char *name, int instance) {
    Text path = {0};
    text_format(&path, "%s/", directory);
    size_t plain = 0;
    for (const char *byte = name; *byte && plain < LOG_NAME_BYTES; byte++)
        if (isalnum((unsigned char)*byte) || *byte == '_' || (*byte == '-' && plain > 0))
            text_append(&path, byte, 1), plain++;
    if (plain < strlen(name))
        text_format(&path, "_%04x", (unsigned)(hash_string(0, name) & 0xFFFF));
    if (instance > 0)
        text_format(&path, ".%d", instance + 1);
    text_add(&path, ".log");
    return text_take(&path);
}

static void on_closed(uv_handle_t *handle) {
    free(((Process *)handle)->log_path);
    free(handle);
}

static void on_ended(uv_process_t *handle, int64_t status, int signal_number) {
    Process *process = (Process *)handle;
    process->ended = true;
    process->exit_code = signal_number ? 128 + signal_number : (int)status;
    if (process->abandoned)
        uv_close((uv_handle_t *)handle, on_closed);
}

static int spawn_keeper(uv_loop_t *loop, Process *process, const Launch *launch, int input,
                        int log) {
    char *self = launch->program, *port = string_format("%d", launch->port);
    char *command = address_fill_in_port(launch->address, port);
    char *shell[] = {self, KEEPER_COMMAND, port, "/bin/sh", "-c", command, NULL};
    char *shipped[] = {self, KEEPER_COMMAND,          port, self, "bot", "--port", port,
                       "--", launch->address->launch, NULL};
    uv_stdio_container_t streams[] = {
        {UV_INHERIT_FD, {.fd = input}}, {UV_INHERIT_FD, {.fd = log}}, {UV_INHERIT_FD, {.fd = log}}};
    uv_process_options_t options = {
        .exit_cb = on_ended,
        .file = self,
        .args = launch->address->kind == ADDRESS_COMMAND ? shell : shipped,
        .cwd = launch->directory,
        /* Out of the terminal's reach: a Ctrl-C that killed the bot first would look like a crash.
         */
        .flags = UV_PROCESS_DETACHED,
        .stdio_count = COUNT_OF(streams),
        .stdio = streams,
    };
    int code = uv_spawn(loop, &process->handle, &options);
    free(command);
    free(port);
    return code;
}

Process *process_start(uv_loop_t *loop, const Launch *launch, Error *error) {
    int log = open(launch->log_path, O_RDWR | O_CREAT | O_APPEND | O_CLOEXEC, 0666), ends[2];
    if (log < 0 || uv_pipe(ends, 0, 0) != 0) {
        error_set(error, ERROR_SYSTEM, "cannot log to %s: %s", launch->log_path, strerror(errno));
        if (log >= 0)
            close(log);
        return NULL;
    }
    Process *process = NEW(Process);
    *process = (Process){.lifeline = ends[1],
                         .log_path = string_copy(launch->log_path),
                         .log_start = lseek(log, 0, SEEK_END)};
    int code = spawn_keeper(loop, process, launch, ends[0], log);
    close(ends[0]);
    close(log);
    if (code == 0)
        return process;
    error_set(error, ERROR_SYSTEM, "cannot start a process in %s: %s", launch->directory,
              uv_strerror(code));
    process->ended = true;
    process_close(process);
    return NULL;
}

bool process_has_ended(const Process *process, int *exit_code) {
    *exit_code = process->exit_code;
    return process->ended;
}

void process_stop(Process *process) {
    if (process->lifeline >= 0)
        close(process->lifeline);
    process->lifeline = -1;
}

void process_add_log_tail(const Process *process, Text *text) {
    char bytes[TAIL_BYTES];
    ssize_t length = 0;
    int log = open(process->log_path, O_RDONLY | O_CLOEXEC);
    if (log >= 0) {
        off_t size = lseek(log, 0, SEEK_END),
              own_start = size < process->log_start ? 0 : process->log_start;
        length = pread(log, bytes, sizeof bytes, GREATER(own_start, size - TAIL_BYTES));
        close(log);
    }
    while (length > 0 && bytes[length - 1] == '\n')
        length--;
    if (length <= 0) {
        text_format(text, "It wrote nothing to its log, %s", process->log_path);
        return;
    }
    ssize_t start = length;
    for (int lines = 0; start > 0 && (bytes[start - 1] != '\n' || ++lines < TAIL_LINES);)
        start--;
    text_format(text, "Its log, %s, ends:\n", process->log_path);
    unicode_escape_lines(text, bytes + start, (size_t)(length - start));
}

void process_close(Process *process) {
    if (!process)
        return;
    process_stop(process);
    process->abandoned = true;
    if (process->ended)
        uv_close((uv_handle_t *)&process->handle, on_closed);
}
