/* One request to a route of a hosted event, as the route sees it. hosting.c lists the routes. */
#pragma once

#include "app/host.h"
#include "base/http/server.h"
#include "web/server/body.h"
#include "web/server/documents.h"
#include "web/server/rates.h"

/* What all exchanges share. Only the thread that answers them uses it. */
typedef struct {
    Host *host;
    int64_t event;
    Store *store;        /* sees addresses and tokens' hashes */
    Publisher publisher; /* sees public names */
    Rates *rates;
} Backend;

/*
 * A route either gives a response, or sets `error`, or fills in `order` and calls
 * exchange_forward(). Whatever it leaves in the exchange is released with it.
 */
typedef struct {
    HostRequest order; /* first, so that a HostRequest pointer is an Exchange pointer */
    bool is_forwarded;
    const Backend *backend;
    HttpRequest *request;
    char *client; /* its address in numbers, from behind any proxy */
    int team;     /* whose token it carries, or NOBODY */
    cJSON *body;  /* NULL for a GET or a DELETE */
    Error error;
    int status;      /* of the error; 0 leaves it to the error's cause */
    int retry_after; /* in seconds, with status 429 */
    /* For `order` to point to. */
    char *name, *other_name;
    Strings names;
    Url url;
    Ruling ruling;
} Exchange;

/* Returns false. An earlier error stands. */
bool exchange_refuse(Exchange *exchange, int status, const char *format, ...) PRINTF_LIKE(3);
/* Refuses the exchange if the account has used up that rate. */
bool exchange_is_within(Exchange *exchange, Rate rate, int account);
/* The same, and otherwise counts it. */
bool exchange_spend(Exchange *exchange, Rate rate, int account);
/* Has `order` sent to the host. Returns NULL, for the route to return. */
HttpResponse *exchange_forward(Exchange *exchange, HostRequestKind kind);
/* Takes over the document. NULL if the exchange has failed. */
HttpResponse *exchange_reply(Exchange *exchange, int status, cJSON *document);
/* Puts the body's `opponent`, `seat` and `size` in the order. */
void exchange_read_game_terms(Exchange *exchange);
/* The game that the parameter `id` names. */
bool exchange_read_game_id(Exchange *exchange, int64_t *id);
/* As /api/game, with what the bot sent and where it was asked. */
HttpResponse *exchange_reply_with_game(Exchange *exchange, int64_t id);
/* The notes on the game that `id` names: the team's own, or for the organizer both sides'. */
HttpResponse *exchange_reply_with_notes(Exchange *exchange);
void exchange_free(Exchange *exchange);
