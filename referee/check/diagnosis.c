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

/* Losing track, or misreading? Either way the bot steps onto a visited square. But one that only
 * misreads has every square with one-digit coordinates right, so the square tells them apart. */

static const char LOSES_TRACK[] =
    "it loses track of the board: each m that it is sent is a square that it may never enter";
static const char LOSES_OWN_TRACK[] =
    "it loses track of the board: it must remember every square that it has left";

#define HOW_TO_READ "Split at the bar, which arrives as %7C, and read each side as a whole number"

static bool has_two_digits(Square square) {
    return square_x(square) > 9 || square_y(square) > 9;
}

static bool may_be_read_as(int sent, int read) {
    return sent > 9 ? read == sent / 10 || read == sent % 10 : read == sent;
}

/* Is `read` what is left of `sent` when a digit is dropped from each long coordinate? */
static bool is_misreading(Square sent, Point read) {
    return has_two_digits(sent) && may_be_read_as(square_x(sent), read.x) &&
           may_be_read_as(square_y(sent), read.y);
}

/* Would a bot that misread each m think that it had no move left? It may then answer anything. */
static bool seems_trapped(const GameRecord *record, const Position *position) {
    Moves moves = position_moves(position);
    for (int i = 0; i < moves.count; i++) {
        Point to = {square_x(moves.to[i]), square_y(moves.to[i])};
        bool seems_visited = false;
        for (int ply = record->plies + 1; ply > 0; ply -= 2)
            seems_visited |= is_misreading(record_prompt(record, ply), to);
        if (!seems_visited)
            return false;
    }
    return true;
}

static bool read_illegal_move(const GameRecord *record, Point *to) {
    const Text *reply = &record->evidence.reply;
    return record->reason == REASON_ILLEGAL_MOVE &&
           !reply_read_move(text_string(reply), reply->length, to);
}

static bool captures_a_misreading(const GameRecord *record) {
    Point to;
    return read_illegal_move(record, &to) &&
           is_misreading(record_prompt(record, record->plies + 1), to);
}

typedef enum { NO_REVISIT, OWN_SQUARE, SENT_IN_START, SENT_IN_PLAY } Revisit;

/* If the fault was a step onto a visited square: which, and how the bot had learnt of it. */
static Revisit find_revisit(const GameRecord *record, Square *square) {
    Position position = record_position(record, record->plies);
    Point to;
    if (!read_illegal_move(record, &to) || position_judge(&position, to) != MOVE_VISITED)
        return NO_REVISIT;
    *square = square_at(to.x, to.y);
    for (int i = record->plies - 1; i >= 0; i -= 2)
        if (record->moves[i] == *square)
            return SENT_IN_PLAY;
    return *square == record->opening.starts[seat_other(position_turn(&position))] ? SENT_IN_START
                                                                                   : OWN_SQUARE;
}

const char *diagnosis_of_lost_track(const GameRecord *record) {
    Position position = record_position(record, record->plies);
    Square square;
    Revisit revisit = find_revisit(record, &square);
    if (!revisit || record->plies < MIN_PLIES_FOR_REVISIT || has_two_digits(square) ||
        diagnosis_is_cornered(&position) || seems_trapped(record, &position) ||
        captures_a_misreading(record))
        return NULL;
    if (revisit == SENT_IN_PLAY)
        return LOSES_TRACK;
    /* On a small board, the game's own topic explains this better. */
    return revisit == OWN_SQUARE && record->opening.size > 9 ? LOSES_OWN_TRACK : NULL;
}

const char *diagnosis_of_misreading(const GameRecord *record) {
    Square square;
    Revisit revisit = find_revisit(record, &square);
    if (captures_a_misreading(record))
        return "it misreads two-digit squares in /play, and tried to capture where the opponent "
               "is not. " HOW_TO_READ;
    if (!revisit || revisit == OWN_SQUARE || !has_two_digits(square))
        return NULL;
    return revisit == SENT_IN_START
               ? "it misreads two-digit squares in /start, and so takes o for a free "
                 "square. " HOW_TO_READ
               : "it misreads two-digit squares in /play, and so takes them for free "
                 "ones. " HOW_TO_READ;
}

const char *diagnosis_of_first_digits(const GameRecord *record, bool has_read_start) {
    int ply = record->evidence.ply, sent = 0;
    for (int earlier = ply; earlier > 0; earlier -= 2)
        sent += has_two_digits(record_prompt(record, earlier));
    if (ply <= 2 && sent == 0)
        return "it reads one digit of y, o or g in /start, or assumes 8x8. " HOW_TO_READ;
    if ((ply > 2 || has_read_start) && sent == 1 && has_two_digits(record_prompt(record, ply)))
        return "it reads one digit of m in /play, or its board is too small. " HOW_TO_READ;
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
        return diagnosis_of_lost_track(record);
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
