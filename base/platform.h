/* Linux's own calls for sockets and processes, which POSIX lacks. */
#pragma once

#include "base/clock.h"

#include <stdbool.h>
#include <sys/socket.h>

/* How long ago the kernel last received data on this TCP socket, to within 4 ms. */
bool platform_time_since_data(int socket, Micros *age);
/* All that this TCP socket has received so far, or 0 if that is unknown. */
int64_t platform_bytes_received(int socket);
/* Acknowledges at once, so that a server that sends head and body apart does not wait 40 ms. */
void platform_acknowledge_now(int socket);
/* Listens on a local socket that has no file, and gives its address. -1 and errno on failure. */
int platform_listen_locally(struct sockaddr *address, socklen_t *length);
/* Takes the connection that this process has made to it, and closes any other. Never blocks. */
int platform_accept_own(int listener);
/* Makes this process the parent of its orphaned descendants, and shows it in ps as `name`. */
void platform_adopt_orphans(const char *name);
/* Signals every direct child, adopted ones too, that has left the process group `group`. */
void platform_signal_strays(int signal_number, int group);
void platform_die_with_parent(void);
