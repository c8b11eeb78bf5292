/* A channel's request in libcurl's hands: its reply is counted, timed, and named if it goes wrong.
 */
#pragma once

#include "base/http/client.h"
#include "base/text.h"
#include "referee/protocol/reply.h"
#include "referee/protocol/request.h"

/* One request and its reply. A redirect starts another. */
typedef struct {
    size_t bytes;                /* as libcurl hands them over, without the framing of chunks */
    size_t raw_bytes;            /* as they came, once the reply is known to be chunked */
    int64_t socket_bytes_before; /* what the kernel had counted by then */
    long errno_on_connecting; /* left by another of the host's addresses, which was tried first */
    bool connected, head_complete, too_long;
    bool follows_status_line; /* the next header line is a reply's first */
    bool is_indented;         /* and it was */
} Hop;

/* The channel sets the first four fields, and counts the redirects. */
typedef struct {
    Transfer transfer;
    HttpClient *client;
    char *base_url;
    Micros limit;
    int redirects;
    RequestKind kind;
    Hop hop;
    Text body;
    Micros sent_at, stalled_before; /* the client's clock and stall count when it went out */
    Micros waited;                  /* until the latest bytes came */
} Exchange;

/* Starts the clock for a new request. */
void exchange_begin(Exchange *exchange, RequestKind kind);
/* Leaves the transfer wanting only its URL, its headers and its connection. */
void exchange_prepare_hop(Exchange *exchange);
Delivery exchange_end_hop(const Exchange *exchange, CURLcode code);
bool exchange_has_reached_bot(const Exchange *exchange);
/* Valid until the next hop. A whole reply that took too long is late. */
Reply exchange_reply(Exchange *exchange, Delivery delivery);
