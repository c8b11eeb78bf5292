#include "referee/arena/endpoint.h"

#include "referee/game/verdict.h"

#include <assert.h>
#include <stdio.h>

static void set_activity(Endpoint *endpoint, EndpointActivity activity) {
    if (endpoint->claim)
        endpoint->claim->in_use +=
            (activity != ENDPOINT_IDLE) - (endpoint->activity != ENDPOINT_IDLE);
    endpoint->activity = activity;
}

void endpoint_set_status(Endpoint *endpoint, EndpointStatus status) {
    endpoint->status = status;
    runtime_wake(endpoint->runtime);
}

bool endpoint_is_idle(const Endpoint *endpoint) {
    return endpoint->activity == ENDPOINT_IDLE && endpoint->log_state == LOG_NONE &&
           !(endpoint->claim && endpoint->claim->in_use);
}

bool endpoint_is_free(const Endpoint *endpoint) {
    return endpoint->status == ENDPOINT_READY && endpoint_is_idle(endpoint);
}

void endpoint_hang_up(Endpoint *endpoint) {
    assert(endpoint->activity != ENDPOINT_PLAYING);
    if (endpoint->channel)
        channel_hang_up(endpoint->channel);
    set_activity(endpoint, ENDPOINT_IDLE);
}

/* The bot is told of the limit, but not of the margin. */
static void send_request(Endpoint *endpoint, const Request *request, Micros limit, Micros margin,
                         ReplyHandler *handler) {
    char timeout[48], seed[48];
    snprintf(timeout, sizeof timeout, HEADER_TIMEOUT ": %d", (int)(limit / MILLISECONDS(1)));
    if (request->kind == REQUEST_START)
        snprintf(seed, sizeof seed, HEADER_SEED ": %u", request->seed);
    Call call = {
        .target = request->target,
        .headers = {timeout, request->kind == REQUEST_START ? seed : NULL},
        .limit = limit + margin,
        .may_repeat = request->kind != REQUEST_PLAY, /* which would make the bot move twice */
        .looks_up_anew =
            request->kind == REQUEST_PING, /* its address may be another bot's by now */
    };
    channel_send(endpoint->channel, &call, handler, endpoint);
}

static void note_reply(Endpoint *endpoint, const Reply *reply) {
    runtime_note_reply(endpoint->runtime, reply);
    if (reply_is_silence(reply))
        endpoint->witness.silent_at = runtime_now(endpoint->runtime);
    else if (!reply_is_our_fault(reply))
        endpoint->witness.answered_at = runtime_now(endpoint->runtime);
}

/* Between games. */

static void on_ping(void *context, const Reply *reply) {
    Endpoint *endpoint = context;
    note_reply(endpoint, reply);
    if (!reply_is_our_fault(reply)) {
        endpoint->last_chance_at = endpoint->pinged_at;
        Fault fault = verdict_on_greeting(REQUEST_PING, reply, &(Greeting){0});
        endpoint->type->pinged(endpoint, reply, fault.detail);
        free(fault.detail);
    }
    endpoint_hang_up(endpoint);
}

void endpoint_ping(Endpoint *endpoint) {
    assert(endpoint_is_idle(endpoint));
    set_activity(endpoint, ENDPOINT_PINGING);
    endpoint->pinged_at = runtime_now(endpoint->runtime);
    Request ping = request_ping();
    send_request(endpoint, &ping, endpoint->limit, endpoint->margin, on_ping);
}

/* As a player. */

static void join(Player *player) {
    Endpoint *endpoint = (Endpoint *)player;
    assert(endpoint->activity == ENDPOINT_IDLE);
    set_activity(endpoint, ENDPOINT_PLAYING);
}

static void on_reply(void *context, const Reply *reply) {
    Endpoint *endpoint = context;
    note_reply(endpoint, reply);
    endpoint->handler(endpoint->context, &(Answer){ANSWER_REPLY, reply});
}

static void ask(Player *player, const Game *game, Micros limit, AnswerHandler *handler,
                void *context) {
    Endpoint *endpoint = (Endpoint *)player;
    assert(endpoint->activity == ENDPOINT_PLAYING);
    Micros margin = MILLISECONDS(game->record->margin_ms);
    endpoint->limit_in_game = limit + margin;
    endpoint->handler = handler;
    endpoint->context = context;
    if (game->action.request.kind == REQUEST_START)
        channel_keep_alive(endpoint->channel, game->keepalive[game->action.seat]);
    send_request(endpoint, &game->action.request, limit, margin, on_reply);
}

static void on_drained(void *context, const Reply *reply) {
    (void)reply;
    Endpoint *endpoint = context;
    bool is_stuck = !channel_is_idle(endpoint->channel);
    endpoint_hang_up(endpoint);
    endpoint->type->left(endpoint, is_stuck ? LEFT_STUCK : LEFT_IN_ORDER, NULL);
    runtime_wake(endpoint->runtime);
}

static void leave(Player *player, const Game *game, Seat seat) {
    Endpoint *endpoint = (Endpoint *)player;
    Evidence *evidence = &game->record->evidence;
    bool faulted = game->action.seat == seat && evidence->request;
    bool is_no_show = faulted && game->action.state == GAME_NO_SHOW;
    bool crashed = faulted && game->record->reason == REASON_UNREACHABLE;
    if (endpoint->type->ask_for_log)
        endpoint->type->ask_for_log(endpoint, crashed);
    if (faulted)
        evidence->url = string_copy(channel_url(endpoint->channel));
    /* Left alone, a late bot would write its old move over the next game's board. */
    Micros patience = GREATER(endpoint->limit_in_game, endpoint->type->least_patience);
    if (!is_no_show && channel_await_end(endpoint->channel, patience, on_drained, endpoint)) {
        set_activity(endpoint, ENDPOINT_DRAINING);
        return;
    }
    set_activity(endpoint, ENDPOINT_IDLE);
    if (faulted || endpoint->runtime->short_of_descriptors)
        endpoint_hang_up(endpoint);
    endpoint->type->left(endpoint,
                         is_no_show ? LEFT_NO_SHOW
                         : crashed  ? LEFT_CRASHED
                                    : LEFT_IN_ORDER,
                         game);
}

static const PlayerType ENDPOINT_PLAYER = {ask, join, leave};

Endpoint *endpoint_of(Player *player) {
    return player->type == &ENDPOINT_PLAYER ? (Endpoint *)player : NULL;
}

void endpoint_take_log(Endpoint *endpoint, GameLog *log) {
    *log = endpoint->log;
    endpoint->log = (GameLog){0};
    endpoint->log_state = LOG_NONE;
}

Endpoint endpoint_new(const EndpointType *type, Runtime *runtime, const char *name, Micros limit) {
    runtime_wake(runtime);
    return (Endpoint){.player = {&ENDPOINT_PLAYER},
                      .type = type,
                      .runtime = runtime,
                      .name = name,
                      .limit = limit,
                      .witness.host = NO_HOST};
}

void endpoint_close(Endpoint *endpoint) {
    endpoint_hang_up(endpoint);
    channel_close(endpoint->channel);
    endpoint->type->close(endpoint);
    text_free(&endpoint->log.text);
    error_clear(&endpoint->error);
    free(endpoint->start_fault);
    free(endpoint);
}
