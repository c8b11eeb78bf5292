#include "referee/arena/runtime.h"

#define SHORTAGE_PAUSE MILLISECONDS(500)
#define SHORTAGE_PATIENCE SECONDS(120) /* twice the time a closed connection holds its port */

enum { TICK_MS = 100, IMPATIENT_TICK_MS = 5 };

static void on_tick(uv_timer_t *tick) {
    runtime_wake(tick->data);
}

static void on_soon(uv_idle_t *soon) {
    Runtime *runtime = soon->data;
    uv_idle_stop(soon);
    runtime->is_impatient = false;
    runtime->advance(runtime);
    if (runtime->client)
        uv_timer_start(&runtime->tick, on_tick, runtime->is_impatient ? IMPATIENT_TICK_MS : TICK_MS,
                       0);
}

void runtime_open(Runtime *runtime, const RuntimeOptions *options, void (*advance)(Runtime *)) {
    *runtime = (Runtime){.options = *options,
                         .client = http_client_open(options->loop, options->http),
                         .advance = advance};
    uv_idle_init(options->loop, &runtime->soon);
    uv_timer_init(options->loop, &runtime->tick);
    runtime->soon.data = runtime->tick.data = runtime;
    runtime_wake(runtime);
}

void runtime_wake(Runtime *runtime) {
    if (runtime->client)
        uv_idle_start(&runtime->soon, on_soon);
}

Micros runtime_now(const Runtime *runtime) {
    return http_client_clock(runtime->client);
}

void runtime_tell(const Runtime *runtime, Notice notice, const char *format, ...) {
    Text text = {0};
    va_list arguments;
    va_start(arguments, format);
    text_vformat(&text, format, arguments);
    va_end(arguments);
    notice.text = text_string(&text);
    runtime->options.notice(runtime->options.context, &notice);
    text_free(&text);
}

void runtime_fail_for_sockets(Error *error) {
    error_because(error, ERROR_SYSTEM, CAUSE_NO_SOCKETS,
                  "this machine has no sockets or ports to spare");
}

void runtime_note_reply(Runtime *runtime, const Reply *reply) {
    const char *ca_file = runtime->options.http.ca_file;
    if (reply->delivery == DELIVERY_NO_CA_FILE)
        error_because(&runtime->error, ERROR_SYSTEM, CAUSE_BAD_CA_FILE,
                      "cannot read the certificates to trust from %s",
                      ca_file ? ca_file : "the system's store");
    if (reply->delivery != DELIVERY_NO_SOCKET)
        return;
    Micros now = runtime_now(runtime);
    if (!runtime->short_since || now - runtime->short_until > SHORTAGE_PATIENCE) {
        runtime->short_since = now;
        runtime_tell(
            runtime, (Notice){0},
            "this machine is short of sockets or ports; the games it hit will be played again");
    } else if (now - runtime->short_since > SHORTAGE_PATIENCE) {
        runtime_fail_for_sockets(&runtime->error);
    }
    runtime->short_until = now + SHORTAGE_PAUSE;
}

bool runtime_is_short_of_sockets(const Runtime *runtime) {
    return runtime_now(runtime) < runtime->short_until;
}

void runtime_close(Runtime *runtime) {
    http_client_close(runtime->client);
    runtime->client = NULL;
    uv_close((uv_handle_t *)&runtime->soon, NULL);
    uv_close((uv_handle_t *)&runtime->tick, NULL);
    error_clear(&runtime->error);
}
