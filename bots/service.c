#include "bots/service.h"

#include "base/memory.h"
#include "base/text.h"
#include "base/unicode.h"
#include "referee/protocol/request.h"
#include "referee/rules/openings.h"

#include <cJSON.h>
#include <string.h>

static void add_json_string(Text *body, const char *string) {
    Text printable = {0};
    unicode_escape(&printable, string, strlen(string));
    cJSON *item = cJSON_CreateStringReference(text_string(&printable));
    char *json = memory_check(cJSON_PrintUnformatted(item));
    text_add(body, json);
    cJSON_free(json);
    cJSON_Delete(item);
    text_free(&printable);
}

static bool ping(Service *service, const HttpRequest *request, Text *body, Error *error) {
    (void)request, (void)error;
    text_add(body, "{\"ok\":true,\"keepalive\":true,\"positions\":true");
    if (*service->bot->version) {
        text_add(body, ",\"version\":");
        add_json_string(body, service->bot->version);
    }
    text_add(body, "}\n");
    return true;
}

/* Marks the squares of a list such as "3|4,4|4" as visited. Each stands for one move made. */
static bool visit_all(const char *list, Position *position, Error *error) {
    char *copy = string_copy(list), *rest = copy;
    while (rest && !error->kind) {
        const char *name = strsep(&rest, ",");
        Square square;
        if (!square_parse(name, position->size, &square)) {
            error_set(error, ERROR_INPUT, "v lists \"%.40s\", which is not a square of the board",
                      name);
        } else if (bitboard_has(&position->open, square)) {
            bitboard_remove(&position->open, square);
            position->plies++;
        }
    }
    free(copy);
    return !error->kind;
}

/* The same position with the other king to move. */
static Position with_kings_swapped(Position position) {
    Square first = position.kings[SEAT_FIRST];
    position.kings[SEAT_FIRST] = position.kings[SEAT_SECOND];
    position.kings[SEAT_SECOND] = first;
    return position;
}

static bool start(Service *service, const HttpRequest *request, Text *body, Error *error) {
    const char *own = http_request_parameter(request, "y"),
               *other = http_request_parameter(request, "o");
    const char *size = http_request_parameter(request, "g"),
               *seed_text = http_request_header(request, HEADER_SEED);
    if (!own || !other || !size)
        return REFUSE(error, "/start takes y, o and g, as in /start?y=1|1&o=8|8&g=8");
    /* Until the first /play says otherwise, take it that the opponent moves first. */
    Opening opening;
    if (!opening_parse(size, other, own, &opening, error))
        return false;
    uint64_t seed = (uint64_t)opening_code(opening);
    if (seed_text && !number_parse_u64(seed_text, &seed))
        return REFUSE(error, HEADER_SEED " must be a whole number");
    Position position = position_start(opening);
    const char *visited = http_request_parameter(request, "v");
    if (visited && *visited && !visit_all(visited, &position, error))
        return false;
    service->position = position_mover(&position) == opening.starts[SEAT_FIRST]
                            ? position
                            : with_kings_swapped(position);
    service->phase = AWAITING_FIRST_PLAY;
    bot_begin_game(service->bot, seed);
    text_add(body, "{\"ok\":true}\n");
    return true;
}

/* The position in which we are to move, once the opponent is known to stand on `to`. */
static bool follow_opponent(const Service *service, Point to, Position *position, Error *error) {
    const Position *before = &service->position;
    Square from = position_mover(before);
    if (service->phase == AWAITING_FIRST_PLAY && to.x == square_x(from) && to.y == square_y(from))
        *position = with_kings_swapped(*before);
    else if (position_is_captured(before))
        return REFUSE(error, "the game is over; send /start");
    else if (position_judge(before, to) == MOVE_LEGAL)
        *position = position_after(*before, square_at(to.x, to.y));
    else
        return REFUSE(error, "%d|%d is not a legal move for the king on %s", to.x, to.y,
                      square_name(from).text);
    return position_moves(position).count > 0 ||
           REFUSE(error, "the game is over after that move; send /start");
}

/* The rest of the limit is for the network, and for a busy machine. */
static Micros deadline_of(const HttpRequest *request) {
    const char *header = http_request_header(request, HEADER_TIMEOUT);
    int limit_ms = DEFAULT_TIMEOUT_MS;
    if (header)
        number_parse_int(header, 1, INT32_MAX, &limit_ms);
    Micros limit = MILLISECONDS(limit_ms);
    return clock_steady() + GREATER(limit / 2, limit - limit / 10 - MILLISECONDS(100));
}

static bool play(Service *service, const HttpRequest *request, Text *body, Error *error) {
    const char *move = http_request_parameter(request, "m");
    Point to;
    Position position;
    if (service->phase == AWAITING_START)
        return REFUSE(error, "no game has begun; send /start first");
    if (!move || !point_parse(move, &to))
        return REFUSE(error, "/play takes the opponent's square, as in /play?m=7|7");
    if (!follow_opponent(service, to, &position, error))
        return false;
    service->bot->deadline = deadline_of(request);
    Square chosen = bot_move(service->bot, &position);
    if (service->bot->was_cut_short && service->log)
        fprintf(service->log, "ply %d: the deadline in " HEADER_TIMEOUT " cut the thinking short\n",
                position.plies + 1);
    service->position = position_after(position, chosen);
    service->phase = PLAYING;
    text_format(body, "{\"m\":\"%s\"", square_name(chosen).text);
    const Thought *thought = &service->bot->thought;
    if (thought->is_told)
        text_format(body, ",\"info\":{\"depth\":%d,\"score\":%d,\"nodes\":%lld}", thought->depth,
                    thought->score, (long long)thought->nodes);
    text_add(body, "}\n");
    return true;
}

void service_handle(void *context, HttpRequest *request) {
    static bool (*const HANDLERS[])(Service *, const HttpRequest *, Text *, Error *) = {
        [REQUEST_PING] = ping, [REQUEST_START] = start, [REQUEST_PLAY] = play};
    /* Not even HEAD, since handling it would make a move. */
    if (!string_equals(http_request_method(request), "GET")) {
        http_refuse_method(request);
        return;
    }
    Error error = {0};
    Text body = {0};
    int status = HTTP_NOT_FOUND;
    for (RequestKind kind = 0; kind < COUNT_OF(HANDLERS); kind++) {
        const char *rest = string_after(http_request_path(request), request_path(kind));
        if (string_equals(rest, "") || string_equals(rest, "/"))
            status = HANDLERS[kind](context, request, &body, &error) ? HTTP_OK : HTTP_BAD_REQUEST;
    }
    if (status == HTTP_NOT_FOUND)
        error_set(&error, ERROR_INPUT, "the paths are /ping, /start and /play");
    if (error.kind) {
        text_add(&body, "{\"ok\":false,\"error\":");
        add_json_string(&body, error.message);
        text_add(&body, "}\n");
    }
    error_clear(&error);
    http_respond(request, http_response_new(status, HTTP_JSON, &body));
}
