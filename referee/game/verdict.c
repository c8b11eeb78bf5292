#include "referee/game/verdict.h"

#include <assert.h>

#define FAULT(reason, ...) ((Fault){reason, string_format(__VA_ARGS__)})

static Fault judge_delivery(RequestKind kind, const Reply *reply) {
    const char *path = request_path(kind);
    /* An error page is judged by its status, however long it runs or however it ends. */
    if (reply->status >= 400 || (reply->delivery == DELIVERY_WHOLE && reply->status / 100 != 2))
        return FAULT(REASON_BAD_REPLY, "%s was answered with status %d", path, reply->status);
    switch (reply->delivery) {
    case DELIVERY_WHOLE:
        break;
    case DELIVERY_LATE:
        return FAULT(REASON_TIMEOUT, "%s %s within the time limit", path,
                     reply->status ? "was not answered in full" : "was not answered");
    case DELIVERY_FORBIDDEN:
        return FAULT(REASON_UNREACHABLE, "its address is not allowed, so %s was not sent", path);
    case DELIVERY_UNKNOWN_HOST:
    case DELIVERY_REFUSED:
    case DELIVERY_NO_CONNECTION:
        return FAULT(REASON_UNREACHABLE, "no connection could be made for %s", path);
    case DELIVERY_UNTRUSTED:
        return FAULT(REASON_UNREACHABLE,
                     "its certificate is not trusted (it may be self-signed, out of date or for "
                     "another name), so %s was not sent",
                     path);
    case DELIVERY_DROPPED:
        return FAULT(REASON_UNREACHABLE, "the connection was closed %s the reply to %s",
                     reply->status ? "during" : "before", path);
    case DELIVERY_TOO_LONG:
        return FAULT(REASON_BAD_REPLY, "the reply to %s was longer than %d KiB", path,
                     REPLY_LIMIT_BYTES / 1024);
    case DELIVERY_NOT_HTTP:
        return FAULT(REASON_BAD_REPLY, "the reply to %s was not valid HTTP", path);
    case DELIVERY_INDENTED:
        return FAULT(REASON_BAD_REPLY,
                     "the reply to %s was not valid HTTP: its first header line is indented", path);
    case DELIVERY_REDIRECTED_AWAY:
        return FAULT(REASON_BAD_REPLY, "%s was redirected to another host, port or scheme", path);
    case DELIVERY_REDIRECTED_TOO_OFTEN:
        return FAULT(REASON_BAD_REPLY, "%s was redirected more than %d times", path,
                     REPLY_MAX_REDIRECTS);
    case DELIVERY_NO_SOCKET:
    case DELIVERY_NO_CA_FILE:
        assert(!reply_is_our_fault(reply)); /* which is never judged */
    }
    return (Fault){0};
}

Fault verdict_on_greeting(RequestKind kind, const Reply *reply, Greeting *greeting) {
    Fault fault = judge_delivery(kind, reply);
    if (fault.detail)
        return fault;
    *greeting = reply_read_greeting(reply->body, reply->length);
    return greeting->ok
               ? fault
               : FAULT(REASON_BAD_REPLY, "%s was answered with \"ok\": false", request_path(kind));
}

static Fault revisit(const GameRecord *record, Square square) {
    for (int i = 0; i < record->plies; i++)
        if (record->moves[i] == square)
            return FAULT(REASON_ILLEGAL_MOVE, "%s was visited at ply %d", square_name(square).text,
                         i + 1);
    return FAULT(REASON_ILLEGAL_MOVE, "%s was visited as a start square", square_name(square).text);
}

Fault verdict_on_move(const GameRecord *record, const Position *position, const Reply *reply,
                      Square *move) {
    Fault fault = judge_delivery(REQUEST_PLAY, reply);
    if (fault.detail)
        return fault;
    Point to;
    const char *problem = reply_read_move(reply->body, reply->length, &to);
    if (problem)
        return FAULT(REASON_BAD_REPLY, "%s", problem);
    fault = verdict_on_square(record, position, to);
    if (!fault.detail)
        *move = square_at(to.x, to.y);
    return fault;
}

Fault verdict_on_square(const GameRecord *record, const Position *position, Point to) {
    Legality legality = position_judge(position, to);
    if (legality == MOVE_OFF_BOARD)
        return FAULT(REASON_ILLEGAL_MOVE, "%d|%d is off the %dx%d board", to.x, to.y,
                     position->size, position->size);
    Square move = square_at(to.x, to.y), from = position_mover(position);
    if (move == from)
        return FAULT(REASON_ILLEGAL_MOVE, "the king already stands on %s", square_name(from).text);
    if (legality == MOVE_NOT_ADJACENT)
        return FAULT(REASON_ILLEGAL_MOVE, "%s is not next to %s", square_name(move).text,
                     square_name(from).text);
    return legality == MOVE_VISITED ? revisit(record, move) : (Fault){0};
}
