#define _GNU_SOURCE /* NOLINT: the C library's switch for struct ucred and accept4() */
#include "base/platform.h"

#include <linux/tcp.h>
#include <netinet/in.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <unistd.h>

bool platform_time_since_data(int socket, Micros *age) {
    struct tcp_info info;
    socklen_t size = sizeof info;
    if (getsockopt(socket, IPPROTO_TCP, TCP_INFO, &info, &size) != 0)
        return false;
    *age = MILLISECONDS(info.tcpi_last_data_recv);
    return true;
}

int64_t platform_bytes_received(int socket) {
    struct tcp_info info = {0};
    getsockopt(socket, IPPROTO_TCP, TCP_INFO, &info, &(socklen_t){sizeof info});
    return (int64_t)info.tcpi_bytes_received;
}

void platform_acknowledge_now(int socket) {
    setsockopt(socket, IPPROTO_TCP, TCP_QUICKACK, &(int){1}, sizeof(int));
}

int platform_listen_locally(struct sockaddr *address, socklen_t *length) {
    int listener = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
    if (listener < 0)
        return -1;
    /* Given no name, the kernel makes up a short one. */
    *address = (struct sockaddr){AF_UNIX};
    *length = sizeof *address;
    if (bind(listener, address, sizeof address->sa_family) == 0 &&
        getsockname(listener, address, length) == 0 && listen(listener, SOMAXCONN) == 0)
        return listener;
    close(listener);
    return -1;
}

int platform_accept_own(int listener) {
    for (int taken; (taken = accept4(listener, NULL, NULL, SOCK_CLOEXEC | SOCK_NONBLOCK)) >= 0;) {
        struct ucred peer = {0};
        getsockopt(taken, SOL_SOCKET, SO_PEERCRED, &peer, &(socklen_t){sizeof peer});
        if (peer.pid == getpid())
            return taken;
        close(taken);
    }
    return -1;
}

void platform_adopt_orphans(const char *name) {
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    prctl(PR_SET_NAME, name);
}

void platform_signal_strays(int signal_number, int group) {
    FILE *children = fopen("/proc/thread-self/children", "r");
    if (!children)
        return;
    char *word = NULL;
    size_t capacity = 0;
    while (getdelim(&word, &capacity, ' ', children) > 0) {
        long child = strtol(word, NULL, 10);
        if (child > 0 && getpgid((pid_t)child) != group)
            kill((pid_t)child, signal_number);
    }
    free(word);
    fclose(children);
}

void platform_die_with_parent(void) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
}
