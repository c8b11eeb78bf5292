/*
 * Requests are not stored, so they are rebuilt from the game's opening, seeds and moves, by the
 * same functions that the referee used to send them. Every word from a user is quoted for the
 * shell.
 */
#include "reports/replay.h"

#include "referee/arena/address.h"

#include <string.h>

/* The referee uses no proxy, and http_proxy would capture even 127.0.0.1. */
#define NO_PROXY "--noproxy '*'"

static void add_ca_file(const Tournament *tournament, const char *option, Text *text) {
    if (!tournament->ca_file)
        return;
    text_format(text, " %s ", option);
    text_add_shell_word(text, tournament->ca_file);
}

static void add_bot(Entrant entrant, bool as_stored, Text *text) {
    if (!as_stored && entrant.lineage)
        entrant.name = entrant.lineage;
    /* A roster allows names that a command line cannot express. Such a name is left out. */
    bool can_be_named = !strpbrk(entrant.name, "=:@") && *entrant.name != '-' &&
                        !string_equals(entrant.name, entrant.address);
    char *spec = can_be_named ? entrant_word(&entrant) : string_copy(entrant.address);
    text_add(text, " ");
    text_add_shell_word(text, spec);
    free(spec);
}

static void add_play_line(const Tournament *tournament, const GameRecord *record, bool as_stored,
                          Text *text) {
    const Opening *opening = &record->opening;
    text_add(text, "kings play");
    for (Seat seat = SEAT_FIRST; seat <= SEAT_SECOND; seat++)
        add_bot(tournament->entrants.items[record->fixture.players[seat]], as_stored, text);
    text_format(text, " --size %d --starts '%s,%s' --bot-seeds %u,%u", opening->size,
                square_name(opening->starts[SEAT_FIRST]).text,
                square_name(opening->starts[SEAT_SECOND]).text, record->seeds[SEAT_FIRST],
                record->seeds[SEAT_SECOND]);
    for (int i = 0; i < record->given; i++)
        text_format(text, "%s%s%s", i == 0 ? " --moves '" : " ", square_name(record->moves[i]).text,
                    i == record->given - 1 ? "'" : "");
    if (tournament->timeout_ms != DEFAULT_TIMEOUT_MS)
        text_format(text, " --timeout %d", tournament->timeout_ms);
    if (tournament->margin_ms)
        text_format(text, " --margin %d", tournament->margin_ms);
    add_ca_file(tournament, "--ca-file", text);
}

void replay_add_play_line(const Tournament *tournament, const GameRecord *record, Text *text) {
    add_play_line(tournament, record, false, text);
}

void replay_add_stored_play_line(const Tournament *tournament, const GameRecord *record,
                                 Text *text) {
    add_play_line(tournament, record, true, text);
}

static void add_curl(const char *url, Request request, bool follow, const Tournament *tournament,
                     const char *indent, Text *text) {
    int timeout_ms = tournament->timeout_ms;
    text_format(text, "%scurl -sSg%c " NO_PROXY " -m %g -H '" HEADER_TIMEOUT ": %d' ", indent,
                follow ? 'L' : 'i', timeout_ms / 1000.0, timeout_ms);
    if (request.kind == REQUEST_START)
        text_format(text, "-H '" HEADER_SEED ": %u' ", request.seed);
    Text whole = {0};
    url_add_request(&whole, url, request.target);
    text_add_shell_word(text, whole.bytes);
    add_ca_file(tournament, "--cacert", text);
    text_add(text, "\n");
    text_free(&whole);
}

typedef LIST(Request) Requests;

/* What `seat` was sent, up to its fault or else to the end. */
static void list_requests(const GameRecord *record, Seat seat, Requests *requests) {
    const Evidence *evidence = &record->evidence;
    LIST_PUSH(requests, request_ping());
    if (string_equals(evidence->request, request_path(REQUEST_PING)))
        return;
    LIST_PUSH(requests, record_start_request(record, seat));
    int last = evidence->request ? LESSER(evidence->ply, record->plies + 1) : record->plies;
    for (int ply = record_first_ply(record, seat); ply <= last; ply += 2)
        LIST_PUSH(requests, request_play(record_prompt(record, ply)));
}

void replay_add_curl_lines(const GameRecord *record, const Tournament *tournament,
                           const char *indent, Text *text) {
    Requests requests = {0};
    list_requests(record, seat_other(record->winner), &requests);
    /* A redirect that the referee refused is shown, not followed. */
    bool refused = record->evidence.status / 100 == 3;
    for (int i = 0; i < requests.count; i++)
        add_curl(record->evidence.url, requests.items[i], !refused || i < requests.count - 1,
                 tournament, indent, text);
    free(requests.items);
}

void replay_add_curl_line(const GameRecord *earlier, const GameRecord *record,
                          const Tournament *tournament, Text *text) {
    Seat seat = seat_other(record->winner);
    Requests requests = {0};
    if (earlier)
        list_requests(earlier, seat, &requests);
    list_requests(record, seat, &requests);
    /* curl asks for each of {a,b,c} in turn, so brackets and braces in the base must be escaped. */
    Text base = {0}, urls = {0};
    for (const char *byte = record->evidence.url; *byte; byte++)
        text_format(&base, "%s%c", strchr("[]{}", *byte) ? "\\" : "", *byte);
    const char *query = strchr(text_string(&base), '?');
    Text targets = {0};
    text_add(&targets, requests.count > 1 ? "/{" : "/");
    /* Each target ends with the mark that the base's query needs after it. */
    FOR_EACH (const Request, request, &requests)
        text_format(&targets, "%s%s%s", request > requests.items ? "," : "", request->target + 1,
                    !query                         ? ""
                    : strchr(request->target, '?') ? "&"
                                                   : "?");
    text_format(&targets, "%s%s", requests.count > 1 ? "}" : "", query ? query + 1 : "");
    char *path = string_format("%.*s", (int)strcspn(text_string(&base), "?"), text_string(&base));
    url_add_request(&urls, path, targets.bytes);
    free(path);
    text_free(&targets);
    text_free(&base);
    text_format(
        text, "curl -sSL " NO_PROXY " -m %g -H '" HEADER_TIMEOUT ": %d' -H '" HEADER_SEED ": %u' ",
        tournament->timeout_ms / 1000.0, tournament->timeout_ms, record->seeds[seat]);
    text_add_shell_word(text, text_string(&urls));
    add_ca_file(tournament, "--cacert", text);
    text_free(&urls);
    free(requests.items);
}

char *replay_start_line(const Entrant *entrant, const Evidence *evidence) {
    const char *colon = strrchr(evidence->url, ':');
    Address address;
    Error unreadable = {0};
    Text line = {0};
    if (colon && address_read(entrant->address, &address, &unreadable)) {
        if (address.kind == ADDRESS_COMMAND) {
            char *command = address_fill_in_port(&address, colon + 1);
            text_add(&line, "PORT=");
            text_add_shell_word(&line, colon + 1);
            text_add(&line, " sh -c ");
            text_add_shell_word(&line, command);
            free(command);
        }
        address_free(&address);
    }
    error_clear(&unreadable);
    return line.bytes;
}
