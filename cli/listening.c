#include "cli/listening.h"

#include "cli/terminal.h"
#include "referee/causes.h"

#include <semaphore.h>
#include <signal.h>

/* A signal can arrive on any thread, and its handler may safely post a semaphore. */
static sem_t stopped;

static void on_signal(int number) {
    (void)number;
    sem_post(&stopped);
}

void listen_until_stopped(const char *what, const char *host, int port, HttpHandler *handler,
                          void *context, Error *error) {
    sem_init(&stopped, 0, 0);
    struct sigaction action = {.sa_handler = on_signal, .sa_flags = SA_RESTART};
    sigaction(SIGINT, &action, NULL);
    sigaction(SIGTERM, &action, NULL);
    HttpServer *server = http_server_start(host, port, handler, context, error);
    if (!server) {
        if (error->kind == ERROR_SYSTEM)
            error->cause = CAUSE_PORT_TAKEN;
        return;
    }
    terminal_print(stderr, "Serving %s%son %s until Ctrl-C\n", what ? what : "", what ? " " : "",
                   http_server_url(server));
    while (sem_wait(&stopped) != 0)
        continue;
    http_server_stop(server);
}
