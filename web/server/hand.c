#include "web/server/hand.h"

#include "web/server/boards.h"

static const char *const STAGES[] = {
    [HAND_WAITING] = "waiting", [HAND_BOTS_TURN] = "bots_turn",   [HAND_PERSONS_TURN] = "your_turn",
    [HAND_OVER] = "over",       [HAND_CALLED_OFF] = "called_off",
};

static cJSON *describe(const LobbyView *view) {
    cJSON *game = board_json(&view->game, view->game.plies, view->names);
    json_add_string(game, "seat", seat_name(view->seat));
    json_add_string(game, "state", STAGES[view->stage]);
    json_add_real(game, "id", view->id != 0, (double)view->id, 0);
    json_add_string(game, "why_called_off", view->why_called_off);
    return game;
}

HttpResponse *hand_begin(Exchange *exchange) {
    HostRequest *order = &exchange->order;
    exchange_read_game_terms(exchange);
    bool is_given = cJSON_IsNumber(cJSON_GetObjectItemCaseSensitive(exchange->body, "patience_ms"));
    long long patience = is_given ? json_integer(exchange->body, "patience_ms") : USUAL_PATIENCE_MS;
    if (patience < 1 || patience > MAX_PATIENCE_MS)
        error_set(&exchange->error, ERROR_INPUT, "patience_ms takes a number from 1 to %d",
                  MAX_PATIENCE_MS);
    order->patience_ms = (int)patience;
    return exchange_forward(exchange, HOST_HAND_BEGIN);
}

HttpResponse *hand_begun(Exchange *exchange) {
    cJSON *game = describe(&exchange->order.view);
    json_add_string(game, "token", exchange->order.token.text);
    return exchange_reply(exchange, HTTP_CREATED, game);
}

HttpResponse *hand_look(Exchange *exchange) {
    return exchange_forward(exchange, HOST_HAND_LOOK);
}

HttpResponse *hand_move(Exchange *exchange) {
    if (!point_parse(body_text(exchange->body, "move"), &exchange->order.move))
        error_set(&exchange->error, ERROR_INPUT, "move takes a square, such as 2|3");
    /* The rate is the whole event's, since it bounds the work of the bots that we run for them. */
    else
        exchange_spend(exchange, RATE_HAND_MOVES, 0);
    return exchange_forward(exchange, HOST_HAND_MOVE);
}

HttpResponse *hand_leave(Exchange *exchange) {
    return exchange_forward(exchange, HOST_HAND_LEAVE);
}

HttpResponse *hand_show(Exchange *exchange) {
    return exchange_reply(exchange, HTTP_OK, describe(&exchange->order.view));
}
