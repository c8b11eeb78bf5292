/* A bot for the Battle of the Kings. Its strategy is choose_move(): start there. */
#include <arpa/inet.h>
#include <microhttpd.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { MAX_SIZE = 15, DIRECTIONS = 8 };

typedef struct {
    int x, y; /* 1|1 is at the bottom left */
} Square;

typedef struct {
    int size; /* 0 until the first /start */
    Square me, opponent;
    bool visited[MAX_SIZE + 1][MAX_SIZE + 1];
} Game;

static const Square STEPS[DIRECTIONS] = {{1, 0},  {1, 1},   {0, 1},  {-1, 1},
                                         {-1, 0}, {-1, -1}, {0, -1}, {1, -1}};

static bool are_adjacent(Square a, Square b) {
    int dx = abs(a.x - b.x), dy = abs(a.y - b.y);
    return (dx > dy ? dx : dy) == 1;
}

static bool is_on_board(const Game *game, Square square) {
    return square.x >= 1 && square.x <= game->size && square.y >= 1 && square.y <= game->size;
}

/* Lists the unvisited squares one step away, and returns how many there are. */
static int list_exits(const Game *game, Square square, Square exits[DIRECTIONS]) {
    int count = 0;
    for (int i = 0; i < DIRECTIONS; i++) {
        Square next = {square.x + STEPS[i].x, square.y + STEPS[i].y};
        if (is_on_board(game, next) && !game->visited[next.x][next.y])
            exits[count++] = next;
    }
    return count;
}

/* Captures if it can, and otherwise takes the safe square with the most exits. */
static Square choose_move(const Game *game) {
    if (are_adjacent(game->me, game->opponent))
        return game->opponent;

    /* The referee never asks a king that has no move. */
    Square moves[DIRECTIONS], exits[DIRECTIONS], best = game->me;
    int move_count = list_exits(game, game->me, moves), best_score = 0;
    for (int i = 0; i < move_count; i++) {
        bool is_safe = !are_adjacent(moves[i], game->opponent);
        int score = is_safe ? list_exits(game, moves[i], exits) : -1;
        if (i == 0 || score > best_score) {
            best = moves[i];
            best_score = score;
        }
    }
    return best;
}

/* The rest speaks the protocol. */

typedef struct MHD_Connection Connection;

static const char *parameter(Connection *connection, const char *name) {
    const char *value = MHD_lookup_connection_value(connection, MHD_GET_ARGUMENT_KIND, name);
    return value ? value : "";
}

/* Reads a square, and marks it as visited. False if it is not on the board. */
static bool visit(Game *game, const char *text, Square *square) {
    char *bar;
    square->x = (int)strtol(text, &bar, 10);
    square->y = *bar == '|' ? (int)strtol(bar + 1, NULL, 10) : 0;
    if (!is_on_board(game, *square))
        return false;
    game->visited[square->x][square->y] = true;
    return true;
}

/* The same for each square of a list, such as "3|4,4|4". */
static bool visit_all(Game *game, const char *list) {
    for (Square square; *list; list += *list == ',') {
        if (!visit(game, list, &square))
            return false;
        list += strcspn(list, ",");
    }
    return true;
}

static enum MHD_Result reply(Connection *connection, unsigned status, const char *json) {
    struct MHD_Response *response =
        MHD_create_response_from_buffer(strlen(json), (void *)json, MHD_RESPMEM_MUST_COPY);
    if (!response)
        return MHD_NO;
    MHD_add_response_header(response, "Content-Type", "application/json");
    enum MHD_Result result = MHD_queue_response(connection, status, response);
    MHD_destroy_response(response);
    return result;
}

static enum MHD_Result start(Game *game, Connection *connection) {
    Game fresh = {.size = (int)strtol(parameter(connection, "g"), NULL, 10)};
    if (fresh.size > MAX_SIZE || !visit(&fresh, parameter(connection, "y"), &fresh.me) ||
        !visit(&fresh, parameter(connection, "o"), &fresh.opponent))
        return reply(connection, 400, "{\"error\": \"expected a size and two squares\"}");
    /* A game that starts from a position, as a test does, lists the squares already used. */
    if (!visit_all(&fresh, parameter(connection, "v")))
        return reply(connection, 400, "{\"error\": \"expected a list of squares\"}");
    *game = fresh;
    return reply(connection, 200, "{\"ok\": true}");
}

static enum MHD_Result play(Game *game, Connection *connection) {
    /* If we move first, this "move" is the opponent's start square. */
    if (!visit(game, parameter(connection, "m"), &game->opponent))
        return reply(connection, 400, "{\"error\": \"expected a square\"}");
    game->me = choose_move(game);
    if (is_on_board(game, game->me))
        game->visited[game->me.x][game->me.y] = true;
    char json[64];
    snprintf(json, sizeof json, "{\"m\": \"%d|%d\"}", game->me.x, game->me.y);
    return reply(connection, 200, json);
}

static enum MHD_Result on_request(void *context, Connection *connection, const char *path,
                                  const char *method, const char *version, const char *upload,
                                  size_t *upload_size, void **request_state) {
    (void)method, (void)version, (void)upload, (void)upload_size;
    Game *game = context;
    /* Each request calls this twice. A reply to the first call would close the connection. */
    if (!*request_state) {
        *request_state = game;
        return MHD_YES;
    }
    if (strcmp(path, "/ping") == 0)
        return reply(connection, 200, "{\"ok\": true, \"keepalive\": true, \"positions\": true}");
    if (strcmp(path, "/start") == 0)
        return start(game, connection);
    if (strcmp(path, "/play") == 0 && game->size > 0)
        return play(game, connection);
    return reply(connection, 400, "{\"error\": \"expected /ping, or /start and then /play\"}");
}

static const char *setting(const char *name, const char *fallback) {
    const char *value = getenv(name);
    return value && *value ? value : fallback;
}

int main(void) {
    static Game game;
    const char *host = setting("HOST", "127.0.0.1"), *port = setting("PORT", "8080");
    long number = strtol(port, NULL, 10);
    struct sockaddr_in address = {.sin_family = AF_INET, .sin_port = htons((uint16_t)number)};
    if (number < 1 || number > UINT16_MAX || inet_pton(AF_INET, host, &address.sin_addr) != 1) {
        fprintf(stderr, "HOST must be an IPv4 address, and PORT from 1 to 65535\n");
        return EXIT_FAILURE;
    }
    if (!MHD_start_daemon(MHD_USE_AUTO_INTERNAL_THREAD | MHD_USE_ERROR_LOG, (uint16_t)number, NULL,
                          NULL, on_request, &game, MHD_OPTION_SOCK_ADDR, &address,
                          MHD_OPTION_END)) {
        fprintf(stderr, "Cannot listen on %s:%s\n", host, port);
        return EXIT_FAILURE;
    }
    fprintf(stderr, "Listening on http://%s:%s\n", host, port);
    for (;;)
        pause();
}
