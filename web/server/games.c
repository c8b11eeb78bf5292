/*
 * One game, as the public may see it. An error page can hold passwords, source code and the bot's
 * address, and no rule can tell which words those are, so a reply is published whole or not at all.
 * The sentence in `detail` is the referee's own, and quotes nothing but a rejected move's square.
 */
#include "web/server/documents.h"

#include "base/unicode.h"
#include "reports/game.h"

static cJSON *evidence_json(const Evidence *evidence, bool shows_reply) {
    if (!evidence->request)
        return cJSON_CreateNull();
    Text reply = {0};
    if (shows_reply)
        unicode_escape(&reply, text_string(&evidence->reply), evidence->reply.length);
    else
        text_add(&reply, "[hidden]");
    cJSON *object = game_evidence_json(evidence, text_string(&reply));
    text_free(&reply);
    return object;
}

static void add_player(cJSON *document, const StoredGame *game, Seat seat) {
    static const char *const KEYS[SEATS][3] = {{"first", "first_bot", "first_start"},
                                               {"second", "second_bot", "second_start"}};
    const GameRecord *record = &game->record;
    const Entrant *entrant = &game->tournament.entrants.items[record->fixture.players[seat]];
    char *career = name_with_version(entrant->lineage ? entrant->lineage : entrant->name,
                                     record->versions[seat]);
    json_add_string(document, KEYS[seat][0], entrant->name);
    json_add_string(document, KEYS[seat][1], career);
    json_add_string(document, KEYS[seat][2], square_name(record->opening.starts[seat]).text);
    free(career);
}

cJSON *document_game(const Archive *archive, const StoredGame *game) {
    const GameRecord *record = &game->record;
    Text moves = {0};
    record_write_moves(record, &moves);
    double reply_ms[MAX_PLIES];
    for (int i = 0; i < record->plies; i++)
        reply_ms[i] = record->reply_micros[i] / 1000.0;
    cJSON *document = cJSON_CreateObject();
    cJSON_AddNumberToObject(document, "id", (double)record->id);
    json_add_string(document, "tournament", game->tournament.name);
    cJSON_AddNumberToObject(document, "round", record->fixture.round);
    add_player(document, game, SEAT_FIRST);
    add_player(document, game, SEAT_SECOND);
    cJSON_AddNumberToObject(document, "size", record->opening.size);
    json_add_string(document, "winner_seat", seat_name(record->winner));
    json_add_string(document, "reason", reason_name(record->reason));
    json_add_string(document, "detail", record->detail);
    cJSON_AddNumberToObject(document, "plies", record->plies);
    json_add_string(document, "moves", text_string(&moves));
    cJSON_AddItemToObject(document, "reply_ms", cJSON_CreateDoubleArray(reply_ms, record->plies));
    cJSON_AddNumberToObject(document, "timeout_ms", game->tournament.timeout_ms);
    json_add_string(document, "ended_at", clock_iso(record->ended_at).text);
    cJSON_AddItemToObject(document, "evidence",
                          evidence_json(&record->evidence, archive->shows_replies));
    cJSON_AddBoolToObject(document, "void", record->is_void);
    text_free(&moves);
    return document;
}
