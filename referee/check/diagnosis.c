#include "referee/check/diagnosis.h"

#include <string.h>

bool diagnosis_is_cornered(const Position *position) {
    Moves moves = position_moves(position);
    for (int i = 0; i < moves.count; i++)
        if (square_distance(moves.to[i], position_waiter(position)) != 1)
            return false;
    return moves.count > 0;
}

static const char *of_status(const Evidence *evidence) {
    bool is_ping = string_equals(evidence->request, request_path(REQUEST_PING));
    if (evidence->status / 100 == 3)
        return "it redirects in a loop or to another address. Give the address that it ends up at";
    if (evidence->status == 404 || evidence->status == 405)
        return "it does not serve this path to a GET. It needs /ping, /start and /play below its "
               "base URL";
    if (evidence->status == 400 && is_ping)
        return "it refuses the Host header, as Django does for a host missing from ALLOWED_HOSTS";
    if (evidence->status != 0 && is_ping)
        return "its /ping must give a 2xx status, and not \"ok\": false";
    return NULL;
}

const char *diagnosis_of_reply(const GameRecord *record) {
    const Evidence *evidence = &record->evidence;
    const char *body = text_string(&evidence->reply);
    if (record->reason == REASON_TIMEOUT && evidence->status)
        return "it began the reply and never ended it. Send a right Content-Length, or close the "
               "connection";
    if (record->reason == REASON_TIMEOUT && evidence->ply > 0)
        return "it thinks for too long, or loops for ever. Budget by the Kings-Timeout-Ms header";
    if (record->reason != REASON_BAD_REPLY || evidence->ply == 0 || evidence->status / 100 != 2)
        return of_status(evidence);
    if (body[strspn(body, " \t\r\n")] != '{' && strchr(body, '{'))
        return "it prints something before the JSON, such as a PHP warning. Send that to its log";
    /* A bot whose replies have been readable until now has a bug in its play, not in its JSON. */
    return evidence->ply <= 2 && record->opening.size == MIN_SIZE
               ? "its reply must start with JSON such as {\"m\": \"2|2\"}"
               : NULL;
}

const char *diagnosis_of_play(const GameRecord *record) {
    Position position = record_position(record, record->plies);
    if (diagnosis_is_cornered(&position))
        return "it has no answer when every move left is next to the opponent. Such a move is "
               "legal: play one";
    if (record->reason == REASON_ILLEGAL_MOVE)
        return "it loses track of the board. Both start squares count as visited, as does every "
               "move of either king; squares run from 1 to g";
    return "it throws an exception or crashes in this position; see its log";
}
