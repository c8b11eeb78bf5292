/*
 * Each diagnosis is a list of symptoms, tried from the most specific to the most general. The first
 * that matches gives the cause, as a clause about the bot.
 */
#include "referee/check/diagnosis.h"

#include <string.h>

enum { MIN_PLIES_FOR_REVISIT = 4 };

bool diagnosis_is_cornered(const Position *position) {
    Moves moves = position_moves(position);
    for (int i = 0; i < moves.count; i++)
        if (square_distance(moves.to[i], position_waiter(position)) != 1)
            return false;
    return moves.count > 0;
}

static bool is_ping(const Evidence *evidence) {
    return string_equals(evidence->request, request_path(REQUEST_PING));
}

static bool was_hung_up_on(const GameRecord *record) {
    return record->reason == REASON_UNREACHABLE && record->evidence.delivery == DELIVERY_DROPPED;
}

static bool ends_in_ping(const char *url) {
    const char *ping = request_path(REQUEST_PING);
    size_t end = strcspn(url, "?"), length = strlen(ping);
    return end >= length && memcmp(url + end - length, ping, length) == 0;
}

static const char *diagnose_status(const Evidence *evidence) {
    if (evidence->status / 100 == 3)
        return "it redirects in a loop or to another address. Give the address that it ends up at";
    if (evidence->status == 404 && evidence->url && ends_in_ping(evidence->url))
        return "the URL given ends in /ping. Give its base, to which the referee adds each path";
    if (evidence->status == 404 || evidence->status == 405)
        return "it does not serve this path to a GET. It needs /ping, /start and /play below its "
               "base URL";
    if (evidence->status == 400 && is_ping(evidence))
        return "it refuses the Host header, as Django does for a host missing from ALLOWED_HOSTS";
    if (evidence->status != 0 && is_ping(evidence))
        return "its /ping must give a 2xx status, and not \"ok\": false";
    return NULL;
}

/* A bot that has made some legal moves, and then steps onto its opponent's trail, is failing to
 * record the moves that it is sent. That holds whatever the game was testing. */
static const char *diagnose_revisit(const GameRecord *record) {
    const Text *reply = &record->evidence.reply;
    Position position = record_position(record, record->plies);
    Point to;
    if (record->plies < MIN_PLIES_FOR_REVISIT || diagnosis_is_cornered(&position) ||
        reply_read_move(text_string(reply), reply->length, &to) ||
        position_judge(&position, to) != MOVE_VISITED)
        return NULL;
    for (int i = record->plies - 1; i >= 0; i -= 2)
        if (record->moves[i] == square_at(to.x, to.y))
            return "it loses track of the board: each m that it is sent is a square that it may "
                   "never enter";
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
    if (record->reason == REASON_TIMEOUT && is_ping(evidence))
        return "it never answers, being stuck or busy with another request, or a firewall drops "
               "the connection";
    if (record->reason == REASON_TIMEOUT)
        return "its /start takes too long, or never sends a reply";
    if (evidence->delivery == DELIVERY_UNTRUSTED)
        return "no authority that this machine trusts has signed its certificate for this name";
    if (evidence->delivery == DELIVERY_INDENTED)
        return "it sends a multi-line string with its indentation. Start each header line with the "
               "header's name";
    if (is_ping(evidence) && !evidence->status && evidence->url &&
        string_after(evidence->url, "https:"))
        return "it is not running, or speaks plain http";
    if (is_ping(evidence) && was_hung_up_on(record))
        return "it closes the connection without a whole reply. Its /ping throws an exception, or "
               "the port speaks https or forwards to nothing";
    if (record->reason == REASON_ILLEGAL_MOVE)
        return diagnose_revisit(record);
    if (record->reason != REASON_BAD_REPLY || evidence->ply == 0 || evidence->status / 100 != 2)
        return diagnose_status(evidence);
    if (string_after(body, "\"{"))
        return "it encodes its reply twice, and so sends a JSON string. Send the object";
    if (body[strspn(body, " \t\r\n")] != '{' && strchr(body, '{'))
        return "it prints something before the JSON, such as a PHP warning. Send that to its log";
    /* A bot whose replies have been readable until now has a bug in its play, not in its JSON. */
    return evidence->ply <= 2 && record->opening.size == MIN_SIZE
               ? "its reply must start with JSON such as {\"m\": \"2|2\"}"
               : NULL;
}

const char *diagnosis_of_play(const GameRecord *record) {
    Position position = record_position(record, record->plies);
    if (record->evidence.ply > 0 && diagnosis_is_cornered(&position))
        return "it has no answer when every move left is next to the opponent. Such a move is "
               "legal: play one";
    if (record->reason == REASON_ILLEGAL_MOVE)
        return "it loses track of the board. Both start squares count as visited, as does every "
               "move of either king; squares run from 1 to g";
    if (was_hung_up_on(record))
        return "it closes the connection without a whole reply, as many servers do on an "
               "exception; see its log";
    if (record->reason == REASON_UNREACHABLE)
        return "it has exited, or stopped listening; see its log";
    if (record->evidence.ply == 0)
        return "its /start must read y, o and g, in which the bar arrives as %7C, and give a 2xx "
               "status without \"ok\": false";
    return "it throws an exception or crashes in this position; see its log";
}
