/*
 * The least that libcurl can cost: bare_curl REQUESTS keep|close URL...
 * Each two URLs are a lane that asks them in turn, as a game does. Replies are thrown away.
 * $CA_FILE names the certificates to trust, which it reads only once.
 */
#include "base/memory.h"
#include "base/text.h"

#include <curl/curl.h>
#include <stdio.h>
#include <sys/epoll.h>

enum { EVENTS = 64 };

typedef struct {
    CURL *easy;
    char *urls[2];
    int turn;
} Lane;

static int epoll;
static long timeout_ms = -1;

static int on_socket(CURL *easy, curl_socket_t socket, int what, void *multi, void *known) {
    (void)easy;
    struct epoll_event event = {(what & CURL_POLL_IN ? EPOLLIN : 0) |
                                    (what & CURL_POLL_OUT ? EPOLLOUT : 0),
                                {.fd = socket}};
    epoll_ctl(epoll,
              what == CURL_POLL_REMOVE ? EPOLL_CTL_DEL
              : known                  ? EPOLL_CTL_MOD
                                       : EPOLL_CTL_ADD,
              socket, &event);
    if (what != CURL_POLL_REMOVE && !known)
        curl_multi_assign(multi, socket, multi);
    return 0;
}

static int on_timer(CURLM *multi, long milliseconds, void *context) {
    (void)multi, (void)context;
    timeout_ms = milliseconds;
    return 0;
}

static size_t discard(char *bytes, size_t size, size_t count, void *context) {
    (void)bytes, (void)context;
    return size * count;
}

static void ask(CURLM *multi, Lane *lane) {
    curl_easy_setopt(lane->easy, CURLOPT_URL, lane->urls[lane->turn++ % 2]);
    curl_multi_add_handle(multi, lane->easy);
}

static void wait_and_act(CURLM *multi) {
    struct epoll_event events[EVENTS];
    int running, count = timeout_ms == 0 ? 0 : epoll_wait(epoll, events, EVENTS, (int)timeout_ms);
    if (count == 0) {
        timeout_ms = -1;
        curl_multi_socket_action(multi, CURL_SOCKET_TIMEOUT, 0, &running);
    }
    for (int i = 0; i < count; i++)
        curl_multi_socket_action(multi, events[i].data.fd,
                                 events[i].events & EPOLLOUT ? CURL_CSELECT_OUT : CURL_CSELECT_IN,
                                 &running);
}

static void open_lane(Lane *lane, char **urls, struct curl_slist *closing) {
    *lane = (Lane){.easy = curl_easy_init()};
    for (int i = 0; i < 2; i++)
        lane->urls[i] = string_format("%s/play?m=7%%7C7", urls[i]);
    curl_easy_setopt(lane->easy, CURLOPT_PRIVATE, lane);
    curl_easy_setopt(lane->easy, CURLOPT_WRITEFUNCTION, discard);
    curl_easy_setopt(lane->easy, CURLOPT_NOSIGNAL, 1L);
    curl_easy_setopt(lane->easy, CURLOPT_PROXY, "");
    curl_easy_setopt(lane->easy, CURLOPT_CAINFO, getenv("CA_FILE"));
    curl_easy_setopt(lane->easy, CURLOPT_CAPATH, NULL);
    curl_easy_setopt(lane->easy, CURLOPT_HTTPHEADER, closing);
    curl_easy_setopt(lane->easy, CURLOPT_FORBID_REUSE, closing ? 1L : 0L);
}

int main(int count, char **words) {
    int left;
    if (count < 5 || !number_parse_int(words[1], 1, INT32_MAX, &left))
        return EXIT_FAILURE;
    CURLM *multi = curl_multi_init();
    epoll = epoll_create1(0);
    curl_multi_setopt(multi, CURLMOPT_SOCKETFUNCTION, on_socket);
    curl_multi_setopt(multi, CURLMOPT_SOCKETDATA, multi);
    curl_multi_setopt(multi, CURLMOPT_TIMERFUNCTION, on_timer);
    curl_multi_setopt(multi, CURLMOPT_MAXCONNECTS, (long)count);
    struct curl_slist *closing =
        string_equals(words[2], "close") ? curl_slist_append(NULL, "Connection: close") : NULL;
    for (int word = 3; word + 1 < count; word += 2) {
        Lane *lane = NEW(Lane);
        open_lane(lane, words + word, closing);
        ask(multi, lane);
    }
    while (left > 0) {
        wait_and_act(multi);
        int queued;
        for (CURLMsg *message; (message = curl_multi_info_read(multi, &queued)); left--) {
            char *lane = NULL;
            if (message->data.result != CURLE_OK)
                return EXIT_FAILURE;
            curl_easy_getinfo(message->easy_handle, CURLINFO_PRIVATE, &lane);
            curl_multi_remove_handle(multi, ((Lane *)lane)->easy);
            ask(multi, (Lane *)lane);
        }
    }
    return EXIT_SUCCESS;
}
