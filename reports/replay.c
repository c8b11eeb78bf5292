#include "reports/replay.h"

#include <string.h>

static void add_bot(const Entrant *entrant, Text *text) {
    /* A roster can give a name that the command line cannot spell; the game does not depend on it.
     */
    bool can_be_named = !strpbrk(entrant->name, "=:@") && *entrant->name != '-' &&
                        !string_equals(entrant->name, entrant->address);
    char *spec = can_be_named
                     ? string_format("%s%s%s=%s", entrant->name, entrant->version ? "@" : "",
                                     entrant->version ? entrant->version : "", entrant->address)
                     : string_copy(entrant->address);
    text_add(text, " ");
    text_add_shell_word(text, spec);
    free(spec);
}

void replay_add_play_line(const Tournament *tournament, const GameRecord *record, Text *text) {
    const Opening *opening = &record->opening;
    text_add(text, "kings play");
    for (int seat = 0; seat < SEATS; seat++)
        add_bot(&tournament->entrants.items[record->fixture.players[seat]], text);
    text_format(text, " --size %d --starts '%s,%s' --bot-seeds %u,%u", opening->size,
                square_name(opening->starts[SEAT_FIRST]).text,
                square_name(opening->starts[SEAT_SECOND]).text, record->seeds[SEAT_FIRST],
                record->seeds[SEAT_SECOND]);
    if (tournament->timeout_ms != DEFAULT_TIMEOUT_MS)
        text_format(text, " --timeout %d", tournament->timeout_ms);
}

static void add_curl(const char *url, Request request, int timeout_ms, const char *indent,
                     Text *text) {
    text_format(text, "%scurl -sSgL -m %g -H '" HEADER_TIMEOUT ": %d' ", indent,
                timeout_ms / 1000.0, timeout_ms);
    if (request.kind == REQUEST_START)
        text_format(text, "-H '" HEADER_SEED ": %u' ", request.seed);
    char *whole = string_format("%s%s", url, request.target);
    text_add_shell_word(text, whole);
    text_add(text, "\n");
    free(whole);
}

void replay_add_curl_lines(const GameRecord *record, int timeout_ms, const char *indent,
                           Text *text) {
    const Evidence *evidence = &record->evidence;
    Seat loser = seat_other(record->winner);
    add_curl(evidence->url, request_ping(), timeout_ms, indent, text);
    if (string_equals(evidence->request, request_path(REQUEST_PING)))
        return;
    add_curl(evidence->url, request_start(record->opening, loser, record->seeds[loser]), timeout_ms,
             indent, text);
    for (int ply = loser == SEAT_FIRST ? 1 : 2; ply <= LESSER(evidence->ply, record->plies + 1);
         ply += 2)
        add_curl(evidence->url, request_play(record_prompt(record, ply)), timeout_ms, indent, text);
}
