#include "referee/game/record.h"

#include "base/hash.h"
#include "base/memory.h"
#include "referee/rules/openings.h"

#include <string.h>
#include <strings.h>

static const char *const REASON_NAMES[REASON_COUNT] = {
    [REASON_CAPTURE] = "capture",
    [REASON_TRAPPED] = "trapped",
    [REASON_ILLEGAL_MOVE] = "illegal_move",
    [REASON_BAD_REPLY] = "bad_reply",
    [REASON_TIMEOUT] = "timeout",
    [REASON_UNREACHABLE] = "unreachable",
    [REASON_ABSENT] = "absent",
};

const char *reason_name(Reason reason) {
    return REASON_NAMES[reason];
}

bool reason_parse(const char *name, Reason *reason) {
    for (Reason candidate = 0; candidate < REASON_COUNT; candidate++) {
        if (strcasecmp(name, REASON_NAMES[candidate]) == 0) {
            *reason = candidate;
            return true;
        }
    }
    return false;
}

bool reason_is_fault(Reason reason) {
    return reason != REASON_CAPTURE && reason != REASON_TRAPPED;
}

Evidence evidence_of(const Request *request, const Reply *reply, int ply) {
    Evidence evidence = {.ply = ply,
                         .request = string_copy(request->target),
                         .status = reply->status,
                         .waited = reply->waited,
                         .delivery = reply->delivery};
    text_append(&evidence.reply, reply->body, LESSER(reply->length, EVIDENCE_REPLY_BYTES));
    return evidence;
}

Evidence evidence_copy(const Evidence *evidence) {
    Evidence copy = *evidence;
    copy.url = string_copy(evidence->url);
    copy.request = string_copy(evidence->request);
    copy.reply = (Text){0};
    text_append(&copy.reply, evidence->reply.bytes, evidence->reply.length);
    return copy;
}

void evidence_free(Evidence *evidence) {
    free(evidence->url);
    free(evidence->request);
    text_free(&evidence->reply);
    *evidence = (Evidence){0};
}

ReplyTimes record_reply_times(const GameRecord *record, Seat seat) {
    ReplyTimes times = {0};
    for (int i = record_first_ply(record, seat) - 1; i < record->plies; i += SEATS, times.count++) {
        times.total += record->reply_micros[i];
        times.slowest = GREATER(times.slowest, record->reply_micros[i]);
    }
    return times;
}

bool record_timed_out(const GameRecord *record, Seat seat) {
    return record->reason == REASON_TIMEOUT && record->winner != seat;
}

void record_forfeit(GameRecord *record, int loser, const char *detail, const Evidence *evidence) {
    record->winner = record->fixture.players[SEAT_FIRST] == loser ? SEAT_SECOND : SEAT_FIRST;
    record->reason = REASON_ABSENT;
    record->detail = string_copy(detail);
    record->evidence = evidence_copy(evidence);
    record->started_at = record->ended_at = clock_calendar();
}

void record_set_info(GameRecord *record, int ply, char *info) {
    if (info && !record->infos)
        record->infos = NEW_ARRAY(char *, MAX_PLIES);
    if (info)
        record->infos[ply] = info;
}

const char *record_info(const GameRecord *record, int ply) {
    return record->infos ? record->infos[ply] : NULL;
}

GameRecord record_from_line(Line line) {
    GameRecord record = {.opening = line.opening, .plies = line.plies, .given = line.plies};
    memcpy(record.moves, line.moves, line.plies);
    return record;
}

Line record_given_line(const GameRecord *record) {
    return line_of(record->opening, record->moves, record->given);
}

int record_first_ply(const GameRecord *record, Seat seat) {
    return record->given + 1 + (record->given % SEATS != (int)seat);
}

Request record_start_request(const GameRecord *record, Seat seat) {
    Position position = record_position(record, record->given);
    return request_start(&position, seat, record->seeds[seat]);
}

Position record_position(const GameRecord *record, int plies) {
    Position position = position_start(record->opening);
    for (int i = 0; i < plies; i++)
        position = position_after(position, record->moves[i]);
    return position;
}

Square record_prompt(const GameRecord *record, int ply) {
    return ply == 1 ? record->opening.starts[SEAT_SECOND] : record->moves[ply - 2];
}

uint64_t record_fingerprint(const GameRecord *record) {
    uint64_t hash = hash_number((uint64_t)opening_code(record->opening), record->winner);
    hash = hash_string(hash, reason_name(record->reason));
    for (int i = 0; i < record->plies; i++)
        hash = hash_number(hash, record->moves[i]);
    return hash;
}

void record_write_moves(const GameRecord *record, Text *text) {
    for (int i = 0; i < record->plies; i++)
        text_format(text, "%s%s", i ? " " : "", square_name(record->moves[i]).text);
}

void record_free(GameRecord *record) {
    free(record->versions[SEAT_FIRST]);
    free(record->versions[SEAT_SECOND]);
    for (int ply = 0; record->infos && ply < MAX_PLIES; ply++)
        free(record->infos[ply]);
    free(record->infos);
    text_free(&record->logs[SEAT_FIRST].text);
    text_free(&record->logs[SEAT_SECOND].text);
    free(record->detail);
    evidence_free(&record->evidence);
    *record = (GameRecord){0};
}
