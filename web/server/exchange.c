#include "web/server/exchange.h"

#include "db/overview.h"
#include "referee/causes.h"
#include "web/server/api.h"

bool exchange_refuse(Exchange *exchange, int status, const char *format, ...) {
    if (exchange->error.kind)
        return false;
    Text message = {0};
    va_list arguments;
    va_start(arguments, format);
    text_vformat(&message, format, arguments);
    va_end(arguments);
    exchange->status = status;
    exchange->error = (Error){ERROR_INPUT, text_take(&message)};
    return false;
}

bool exchange_is_within(Exchange *exchange, Rate rate, int account) {
    Micros wait = rates_wait(exchange->backend->rates, rate, account, clock_steady());
    if (wait == 0)
        return true;
    exchange->retry_after = (int)(wait / SECONDS(1)) + 1;
    return exchange_refuse(
        exchange, HTTP_TOO_MANY_REQUESTS, "the limit is %d %s in a minute; try again in %d s",
        RATE_LIMITS[rate].per_minute, RATE_LIMITS[rate].what, exchange->retry_after);
}

bool exchange_spend(Exchange *exchange, Rate rate, int account) {
    if (!exchange_is_within(exchange, rate, account))
        return false;
    rates_spend(exchange->backend->rates, rate, account, clock_steady());
    return true;
}

HttpResponse *exchange_forward(Exchange *exchange, HostRequestKind kind) {
    exchange->order.kind = kind;
    exchange->order.team = exchange->team;
    exchange->is_forwarded = true;
    return NULL;
}

HttpResponse *exchange_reply(Exchange *exchange, int status, cJSON *document) {
    if (!exchange->error.kind)
        return api_response(status, document);
    cJSON_Delete(document);
    return NULL;
}

void exchange_read_game_terms(Exchange *exchange) {
    const char *seat = body_text(exchange->body, "seat");
    exchange->order.seat = string_equals(seat, seat_name(SEAT_SECOND)) ? SEAT_SECOND : SEAT_FIRST;
    if (seat && !string_equals(seat, seat_name(exchange->order.seat)))
        error_set(&exchange->error, ERROR_INPUT, "seat takes first or second");
    exchange->order.name = body_text(exchange->body, "opponent");
    exchange->order.size = (int)json_integer(exchange->body, "size");
}

bool exchange_read_game_id(Exchange *exchange, int64_t *id) {
    const char *text = http_request_parameter(exchange->request, "id");
    uint64_t number;
    if (!text || !number_parse_u64(text, &number) || number > INT64_MAX)
        return REFUSE(&exchange->error, "id takes a game's number");
    *id = (int64_t)number;
    return true;
}

HttpResponse *exchange_reply_with_game(Exchange *exchange, int64_t id) {
    Publisher from = exchange->backend->publisher;
    from.shows_replies = true;
    StoredGame game;
    cJSON *document = NULL;
    if (games_load(from.store, id, &game, &exchange->error)) {
        document = document_game(from, &game);
        if (game.record.evidence.request)
            json_add_string(cJSON_GetObjectItemCaseSensitive(document, "evidence"), "url",
                            game.record.evidence.url);
    }
    stored_game_free(&game);
    return exchange_reply(exchange, HTTP_OK, document);
}

HttpResponse *exchange_reply_with_notes(Exchange *exchange) {
    const Backend *backend = exchange->backend;
    StoredGame game = {0};
    cJSON *document = NULL;
    int64_t id;
    if (exchange_read_game_id(exchange, &id) &&
        games_load(backend->publisher.store, id, &game, &exchange->error)) {
        bool seats[SEATS];
        for (int seat = 0; seat < SEATS; seat++)
            seats[seat] =
                exchange->team == NOBODY ||
                overview_is_own_place(backend->store, backend->event, exchange->team,
                                      game.tournament.id, game.record.fixture.players[seat]);
        document = document_notes(backend->publisher, &game, seats, &exchange->error);
    }
    stored_game_free(&game);
    return exchange_reply(exchange, HTTP_OK, document);
}

void exchange_free(Exchange *exchange) {
    error_clear(&exchange->order.error);
    ruling_outcome_free(&exchange->order.outcome);
    lobby_view_free(&exchange->order.view);
    free(exchange->client);
    cJSON_Delete(exchange->body);
    error_clear(&exchange->error);
    free(exchange->name);
    free(exchange->other_name);
    strings_free(&exchange->names);
    url_free(&exchange->url);
    entries_free(&exchange->ruling.entries);
    address_free(&exchange->ruling.address);
    free(exchange->ruling.games.items);
}
