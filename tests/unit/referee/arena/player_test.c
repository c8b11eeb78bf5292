#include "referee/arena/player.h"
#include "tests/unit/support.h"

/* A new kind of player, which answers only when the test says so, as a person would. */
typedef struct {
    Player player;
    const Game *game;
    Micros limit;
    AnswerHandler *handler;
    void *context;
    int games_left;
} Person;

static void ask_person(Player *player, const Game *game, Micros limit, AnswerHandler *handler,
                       void *context) {
    *(Person *)player = (Person){*player, game, limit, handler, context};
}

static void see_off(Player *player, const Game *game, Seat seat) {
    (void)game, (void)seat;
    ((Person *)player)->games_left++;
}

static const PlayerType PERSON = {ask_person, .leave = see_off};

static bool first_legal_move(void *context, const Game *game, Square *move) {
    (void)context;
    *move = position_moves(&game->position).to[0];
    return true;
}

static void answer(Person *person) {
    Answer given = {ANSWER_READY, .waited = SECONDS(90)};
    if (person->game->action.request.kind == REQUEST_PLAY) {
        given.kind = ANSWER_MOVE;
        first_legal_move(NULL, person->game, &given.move);
    }
    person->handler(person->context, &given);
}

typedef struct {
    LiveGame live;
    GameRecord record;
    Person person;
    BuiltinPlayer builtin;
    int moves_seen, endings;
} Table;

static void count_move(LiveGame *live) {
    assert_int_equal(++((Table *)live)->moves_seen, live->game.record->plies);
}

static void count_ending(LiveGame *live) {
    ((Table *)live)->endings++;
}

static void sit_down(Table *table) {
    *table = (Table){.live = {.players = {&table->person.player, &table->builtin.player},
                              .limits = {SECONDS(600), SECONDS(3)},
                              .on_move = count_move,
                              .on_end = count_ending},
                     .record.opening = opening_of("8 1|1 8|8"),
                     .person.player = {&PERSON},
                     .builtin = {{&BUILTIN_PLAYER}, first_legal_move}};
    live_game_begin(&table->live, &table->record);
}

TEST(a_player_answers_in_its_own_time_and_every_move_is_seen) {
    Table table;
    sit_down(&table);
    while (table.live.is_playing) {
        assert_int_equal(table.person.limit, SECONDS(600));
        answer(&table.person);
    }
    assert_int_equal(table.live.game.action.state, GAME_OVER);
    assert_false(reason_is_fault(table.record.reason));
    assert_true(table.record.plies > 2);
    assert_int_equal(table.moves_seen, table.record.plies);
    assert_int_equal(table.record.reply_micros[0], SECONDS(90));
    assert_int_equal(table.endings, 1);
    record_free(&table.record);
}

TEST(a_game_that_is_cut_short_lets_its_players_go_once) {
    Table table;
    sit_down(&table);
    live_game_cut_short(&table.live);
    live_game_cut_short(&table.live);
    assert_int_equal(table.live.game.action.state, GAME_CUT_SHORT);
    assert_int_equal(table.person.games_left, 1);
    assert_int_equal(table.endings, 1);
}

TEST_GROUP(player, CASE(a_player_answers_in_its_own_time_and_every_move_is_seen),
           CASE(a_game_that_is_cut_short_lets_its_players_go_once))
