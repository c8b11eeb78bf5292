/*
 * The referee knows nothing of these boards. Games in progress are taken from its bulletin, and
 * results from the database, so no result is shown before it is stored.
 *
 * A board may run behind its game, since it shows one move a beat. Two entrants have one board
 * between them, so fast bots play many games that are never shown. A free board takes a game in
 * progress if there is one. Otherwise it takes one from the backlog, the latest games that were
 * stored unseen. That is how a final is shown even if it was over in a millisecond.
 */
#include "web/server/boards.h"

#include "base/hash.h"
#include "db/bulletins.h"
#include "db/games.h"
#include "db/history.h"
#include "db/tournaments.h"
#include "reports/data.h"

#include <string.h>

/* A game that was stored so long before the first watcher came is still news. */
#define NEWS_LASTS SECONDS(10)
/* A younger game with no move may yet turn out to be none, if a bot fails its ping. */
#define SURELY_BEGUN SECONDS(1)

enum {
    MAX_BACKLOG = 2 * MAX_BOARDS,
    BACKLOG_OF_A_MATCH = 2,  /* its last pair, which decides a tie */
    BEATS_BETWEEN_LOOKS = 5, /* for stored games, while there is something to watch */
    BEATS_TO_TURN_UP = 5,    /* for a game that is neither in the bulletin nor stored */
    GAMES_REMEMBERED = 256,
};

typedef struct {
    int key; /* by which events refer to it */
    GameInProgress game;
    char *names[SEATS];
    int plies_shown;
    bool is_replay; /* it was over before it was put on */
    cJSON *result;  /* NULL until the game is stored */
    int beats_on_result, beats_missing;
} Board;

struct Boards {
    int64_t tournament_id;
    LIST(Board) shown;
    LIST(Board) backlog; /* oldest first */
    uint64_t seen[GAMES_REMEMBERED];
    int last_key;
    int64_t beats, last_stored;
    Micros opened_at;
};

static uint64_t identity_of(const GameInProgress *game) {
    uint64_t hash = hash_number(0, (uint64_t)(game->started_at / MILLISECONDS(1)));
    hash = hash_number(hash, (uint64_t)game->fixture.players[SEAT_FIRST]);
    return hash_number(hash, (uint64_t)game->fixture.pair);
}

static bool have_same_players(const GameInProgress *one, const GameInProgress *other) {
    const int *a = one->fixture.players, *b = other->fixture.players;
    return (a[0] == b[0] && a[1] == b[1]) || (a[0] == b[1] && a[1] == b[0]);
}

static bool was_seen(const Boards *boards, const GameInProgress *game) {
    uint64_t identity = identity_of(game);
    for (int i = 0; i < GAMES_REMEMBERED; i++)
        if (boards->seen[i] == identity)
            return true;
    return false;
}

static void free_board(Board *board) {
    free(board->names[SEAT_FIRST]);
    free(board->names[SEAT_SECOND]);
    cJSON_Delete(board->result);
}

/* Events */

/* Takes over the data. Compact JSON has no line end, so no name can end the event early. */
static void add_event(Text *events, const char *name, cJSON *data) {
    char *json = memory_check(cJSON_PrintUnformatted(data));
    text_format(events, "event: %s\ndata: %s\n\n", name, json);
    cJSON_free(json);
    cJSON_Delete(data);
}

static cJSON *with_key(const Board *board, cJSON *object) {
    cJSON_AddNumberToObject(object, "key", board->key);
    return object;
}

cJSON *board_json(const GameInProgress *game, int plies, char *const names[SEATS]) {
    Text moves = {0};
    for (int i = 0; i < plies; i++)
        text_format(&moves, "%s%s", i ? " " : "", square_name(game->moves[i]).text);
    cJSON *data = cJSON_CreateObject();
    json_add_string(data, "first", names[SEAT_FIRST]);
    json_add_string(data, "second", names[SEAT_SECOND]);
    cJSON_AddNumberToObject(data, "round", game->fixture.round);
    cJSON_AddNumberToObject(data, "size", game->opening.size);
    json_add_string(data, "first_start", square_name(game->opening.starts[SEAT_FIRST]).text);
    json_add_string(data, "second_start", square_name(game->opening.starts[SEAT_SECOND]).text);
    json_add_string(data, "moves", text_string(&moves));
    text_free(&moves);
    return data;
}

static void add_game_event(Text *events, const Board *board) {
    cJSON *data = with_key(board, board_json(&board->game, board->plies_shown, board->names));
    cJSON_AddBoolToObject(data, "is_replay", board->is_replay);
    add_event(events, "game", data);
}

static void add_result_event(Text *events, const Board *board) {
    add_event(events, "result", with_key(board, cJSON_Duplicate(board->result, true)));
}

void boards_describe(const Boards *boards, Text *events) {
    add_event(events, "reset", cJSON_CreateObject());
    FOR_EACH (const Board, board, &boards->shown) {
        add_game_event(events, board);
        if (board->beats_on_result > 0)
            add_result_event(events, board);
    }
}

/* Following the games */

/* One beat's reading of the database. */
typedef struct {
    Boards *boards;
    Store *store;
    Micros now;
    Bulletin bulletin;
    Tournament tournament; /* zeroed until it is needed */
    StoredGame scratch;
    Text *events;
    Error *error;
} Beat;

/* Read once a beat at most, since entrants come and are renamed. NULL on an error. */
static const Tournament *tournament_of(Beat *beat) {
    if (!beat->tournament.id && !beat->error->kind)
        tournaments_load(beat->store, beat->boards->tournament_id, &beat->tournament, beat->error);
    return beat->error->kind ? NULL : &beat->tournament;
}

static bool load_game(Beat *beat, int64_t id, Board *board) {
    if (!games_load_another(beat->store, id, &beat->scratch, beat->error))
        return false;
    const GameRecord *record = &beat->scratch.record;
    board->game = game_in_progress(record);
    board->result = cJSON_CreateObject();
    cJSON_AddNumberToObject(board->result, "id", (double)id);
    json_add_string(board->result, "winner_seat", seat_name(record->winner));
    json_add_string(board->result, "reason", reason_name(record->reason));
    json_add_string(board->result, "detail", record->detail);
    return true;
}

/* The bulletin was read first, and a game leaves that only once it is stored or given up. */
static void follow_game(Beat *beat, Board *board) {
    FOR_EACH (const GameInProgress, game, &beat->bulletin.games) {
        if (identity_of(game) == identity_of(&board->game)) {
            board->game = *game;
            board->beats_missing = 0;
            return;
        }
    }
    const Tournament *tournament = tournament_of(beat);
    int64_t id = tournament ? games_find_played(beat->store, tournament, board->game.fixture,
                                                board->game.started_at)
                            : 0;
    if (!id || !load_game(beat, id, board))
        board->beats_missing++;
}

/* False once the board is free. */
static bool advance_board(Beat *beat, Board *board, cJSON *moves) {
    if (!board->result)
        follow_game(beat, board);
    if (board->plies_shown < board->game.plies) {
        char *key = string_format("%d", board->key);
        json_add_string(moves, key, square_name(board->game.moves[board->plies_shown++]).text);
        free(key);
    } else if (board->result && board->beats_on_result++ == 0) {
        add_result_event(beat->events, board);
    }
    return board->beats_on_result <= BEATS_ON_RESULT && board->beats_missing <= BEATS_TO_TURN_UP;
}

static void advance_boards(Beat *beat) {
    Boards *boards = beat->boards;
    cJSON *moves = cJSON_CreateObject();
    int kept = 0;
    FOR_EACH (Board, board, &boards->shown) {
        if (advance_board(beat, board, moves)) {
            boards->shown.items[kept++] = *board;
        } else {
            add_event(beat->events, "gone", with_key(board, cJSON_CreateObject()));
            free_board(board);
        }
    }
    boards->shown.count = kept;
    if (moves->child)
        add_event(beat->events, "moves", moves);
    else
        cJSON_Delete(moves);
}

/* Choosing games */

/* Takes the board over if it gives true. */
static bool put_on_show(Beat *beat, Board board) {
    Boards *boards = beat->boards;
    FOR_EACH (const Board, other, &boards->shown)
        if (have_same_players(&other->game, &board.game))
            return false;
    if (boards->shown.count == MAX_BOARDS || was_seen(boards, &board.game))
        return false;
    const Tournament *tournament = tournament_of(beat);
    const int *players = board.game.fixture.players;
    if (!tournament || LESSER(players[0], players[1]) < 0 ||
        GREATER(players[0], players[1]) >= tournament->entrants.count)
        return false;
    for (int seat = 0; seat < SEATS; seat++)
        board.names[seat] = string_copy(tournament->entrants.items[players[seat]].name);
    board.key = ++boards->last_key;
    boards->seen[board.key % GAMES_REMEMBERED] = identity_of(&board.game);
    LIST_PUSH(&boards->shown, board);
    add_game_event(beat->events, &board);
    return true;
}

/* A game that has gone on for a while is joined where a board would have got to by now. */
static void show_games_in_progress(Beat *beat) {
    FOR_EACH (const GameInProgress, game, &beat->bulletin.games) {
        Micros age = GREATER(beat->now - game->started_at, 0);
        if (game->plies > game->given || age >= SURELY_BEGUN)
            put_on_show(beat,
                        (Board){.game = *game,
                                .plies_shown = (int)LESSER(game->given + age / BEAT, game->plies)});
    }
}

/* Goes from the newest back, and drops what there is no room for. */
static void trim_backlog(Boards *boards) {
    Board *items = boards->backlog.items;
    int count = boards->backlog.count, first_kept = count;
    for (int i = count - 1; i >= 0; i--) {
        int later = 0;
        for (int j = first_kept; j < count; j++)
            later += have_same_players(&items[i].game, &items[j].game);
        if (later < BACKLOG_OF_A_MATCH && count - first_kept < MAX_BACKLOG &&
            !was_seen(boards, &items[i].game))
            items[--first_kept] = items[i];
        else
            free_board(&items[i]);
    }
    boards->backlog.count -= first_kept;
    if (first_kept > 0)
        memmove(items, items + first_kept, (size_t)boards->backlog.count * sizeof *items);
}

static void fill_backlog(Beat *beat) {
    Boards *boards = beat->boards;
    GameIds ids = {0};
    GameFilter latest = {.tournament = boards->tournament_id, .limit = MAX_BACKLOG};
    history_find_games(beat->store, &latest, &ids, NULL, beat->error);
    for (int i = ids.count - 1; i >= 0; i--) {
        Board board = {.is_replay = true};
        if (ids.items[i] <= boards->last_stored || !load_game(beat, ids.items[i], &board))
            continue;
        boards->last_stored = ids.items[i];
        board.plies_shown = board.game.given;
        if (board.game.plies > board.game.given &&
            beat->scratch.record.ended_at > boards->opened_at - NEWS_LASTS)
            LIST_PUSH(&boards->backlog, board);
        else
            free_board(&board);
    }
    free(ids.items);
    trim_backlog(boards);
}

/* A knockout's rounds are replayed in turn, or a finalist would give its semi-final away. */
static bool is_too_early(Beat *beat, const Board *board) {
    FOR_EACH (const Board, other, &beat->boards->shown)
        if (other->game.fixture.round < board->game.fixture.round)
            return tournament_of(beat) && tournament_has_bracket(&beat->tournament);
    return false;
}

static void show_backlog(Beat *beat) {
    Boards *boards = beat->boards;
    if (boards->shown.count == 0 || boards->beats % BEATS_BETWEEN_LOOKS == 0)
        fill_backlog(beat);
    int kept = 0;
    FOR_EACH (Board, board, &boards->backlog)
        if (is_too_early(beat, board) || !put_on_show(beat, *board))
            boards->backlog.items[kept++] = *board;
    boards->backlog.count = kept;
}

bool boards_advance(Boards *boards, Store *store, Micros now, Text *events, Error *error) {
    Beat beat = {boards, store, now, .events = events, .error = error};
    if (boards->beats++ == 0)
        boards->opened_at = now;
    bulletins_read(store, boards->tournament_id, &beat.bulletin);
    advance_boards(&beat);
    show_games_in_progress(&beat);
    show_backlog(&beat);
    free(beat.bulletin.games.items);
    stored_game_free(&beat.scratch);
    tournament_free(&beat.tournament);
    return !error->kind;
}

Boards *boards_new(int64_t tournament) {
    Boards *boards = NEW(Boards);
    boards->tournament_id = tournament;
    return boards;
}

void boards_free(Boards *boards) {
    FOR_EACH (Board, board, &boards->shown)
        free_board(board);
    FOR_EACH (Board, board, &boards->backlog)
        free_board(board);
    free(boards->shown.items);
    free(boards->backlog.items);
    free(boards);
}
