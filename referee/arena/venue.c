#include "referee/arena/venue.h"

#include <limits.h>
#include <sys/resource.h>

enum { TICK_MS = 100, TICK_WHILE_STARTING_MS = 5 };

enum { SPARE_DESCRIPTORS = 32, MOST_DESCRIPTORS = 65536 };

int venue_raise_file_limit(void) {
    struct rlimit files = {0};
    getrlimit(RLIMIT_NOFILE, &files);
    struct rlimit raised = {LESSER(files.rlim_max, MOST_DESCRIPTORS), files.rlim_max};
    if (files.rlim_cur < raised.rlim_cur && setrlimit(RLIMIT_NOFILE, &raised) == 0)
        files = raised;
    return (int)LESSER(files.rlim_cur, MOST_DESCRIPTORS);
}

static void on_tick(uv_timer_t *tick) {
    venue_wake(tick->data);
}

static void on_soon(uv_idle_t *soon) {
    Venue *venue = soon->data;
    uv_idle_stop(soon);
    venue->advance(venue);
    if (venue->client)
        uv_timer_start(&venue->tick, on_tick, venue->starting ? TICK_WHILE_STARTING_MS : TICK_MS,
                       0);
}

void venue_open(Venue *venue, const VenueOptions *options, const Tournament *tournament,
                void (*advance)(Venue *)) {
    char program[PATH_MAX] = "kings";
    uv_exepath(program, &(size_t){sizeof program});
    *venue = (Venue){
        .options = *options,
        .client = http_client_open(options->loop, options->trace),
        .program = string_copy(program),
        .directory = string_copy(tournament->directory),
        .timeout_ms = tournament->timeout_ms,
        .cores = (int)uv_available_parallelism(),
        .descriptors = venue_raise_file_limit() - SPARE_DESCRIPTORS,
        .advance = advance,
    };
    uv_idle_init(options->loop, &venue->soon);
    uv_timer_init(options->loop, &venue->tick);
    venue->soon.data = venue->tick.data = venue;
    venue_wake(venue);
}

void venue_wake(Venue *venue) {
    if (venue->client)
        uv_idle_start(&venue->soon, on_soon);
}

void venue_notice(const Venue *venue, const char *format, ...) {
    Text sentence = {0};
    va_list arguments;
    va_start(arguments, format);
    text_vformat(&sentence, format, arguments);
    va_end(arguments);
    venue->options.notice(venue->options.context, text_string(&sentence));
    text_free(&sentence);
}

void venue_fail_for_sockets(Venue *venue) {
    error_set(&venue->error, ERROR_SYSTEM,
              "this machine has no sockets or ports to spare. Raise ulimit -n, or lower "
              "--concurrency");
}

void venue_close(Venue *venue) {
    http_client_close(venue->client);
    venue->client = NULL;
    uv_close((uv_handle_t *)&venue->soon, NULL);
    uv_close((uv_handle_t *)&venue->tick, NULL);
    free(venue->program);
    free(venue->directory);
    error_clear(&venue->error);
}
