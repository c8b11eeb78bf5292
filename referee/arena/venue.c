#include "referee/arena/venue.h"

#include "base/machine.h"

#include <limits.h>
#include <sys/resource.h>

#define SHORTAGE_PAUSE MILLISECONDS(500)
#define SHORTAGE_PATIENCE SECONDS(120) /* twice the time a closed connection holds its port */

enum { TICK_MS = 100, TICK_WHILE_STARTING_MS = 5 };

enum { SPARE_DESCRIPTORS = 32 };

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
        .program = string_copy(program),
        .directory = string_copy(tournament->directory),
        .ca_file = string_copy(tournament->ca_file),
        .timeout_ms = tournament->timeout_ms,
        .cores = machine_cores(),
        .descriptors = machine_raise_file_limit() - SPARE_DESCRIPTORS,
        .advance = advance,
    };
    venue->client = http_client_open(options->loop, (HttpOptions){options->trace, venue->ca_file});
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

Micros venue_now(const Venue *venue) {
    return http_client_clock(venue->client);
}

void venue_note_reply(Venue *venue, const Reply *reply) {
    if (reply->delivery == DELIVERY_NO_CA_FILE)
        error_set(&venue->error, ERROR_SYSTEM,
                  "cannot read the certificates to trust from %s. Name a PEM file with --ca-file",
                  venue->ca_file ? venue->ca_file : "the system's store");
    if (reply->delivery != DELIVERY_NO_SOCKET)
        return;
    Micros now = venue_now(venue);
    if (!venue->short_since || now - venue->short_until > SHORTAGE_PATIENCE) {
        venue->short_since = now;
        venue_notice(
            venue,
            "this machine is short of sockets or ports; the games it hit will be played again");
    } else if (now - venue->short_since > SHORTAGE_PATIENCE) {
        error_set(&venue->error, ERROR_SYSTEM,
                  "this machine has no sockets or ports to spare. Raise ulimit -n, or lower "
                  "--concurrency");
    }
    venue->short_until = now + SHORTAGE_PAUSE;
}

bool venue_is_short_of_sockets(const Venue *venue) {
    return venue_now(venue) < venue->short_until;
}

void venue_close(Venue *venue) {
    http_client_close(venue->client);
    venue->client = NULL;
    uv_close((uv_handle_t *)&venue->soon, NULL);
    uv_close((uv_handle_t *)&venue->tick, NULL);
    free(venue->program);
    free(venue->directory);
    free(venue->ca_file);
    error_clear(&venue->error);
}
