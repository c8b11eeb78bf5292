#include "app/play.h"
#include "db/verify.h"
#include "referee/formats/kinds.h"
#include "tests/unit/app/rig.h"

enum { LEAGUE_GAMES = 10, CASUAL_GAMES = 5 };

/* A league of a and b, during which a also plays casual games against c, one after another. */
typedef struct {
    Rig rig;
    Tournament league, casual[CASUAL_GAMES];
    PlayResult results[1 + CASUAL_GAMES];
    int casual_begun, league_begun;
    int league_begun_before_last_casual;
    const GameRecord *game_of_a; /* the one that it is in the middle of */
    int starts_of_a;             /* when that began */
} Sharing;

/* Bot a is in every game. So from a game's first move to its last, no other game may move, and no
 * other /start may reach a's server. */
static void watch_move(Sharing *sharing, const GameRecord *record) {
    if (record->plies == 1) {
        assert_null(sharing->game_of_a);
        sharing->game_of_a = record;
        sharing->starts_of_a++;
    }
    assert_ptr_equal(sharing->game_of_a, record);
    assert_int_equal(sharing->rig.bots[0].starts, sharing->starts_of_a);
    Position position = record_position(record, record->plies);
    if (position_moves(&position).count == 0)
        sharing->game_of_a = NULL;
}

static void on_casual_move(void *context, const GameRecord *record) {
    Sharing *sharing = context;
    sharing->league_begun_before_last_casual = sharing->league_begun;
    watch_move(sharing, record);
}

/* Each casual game is asked for while a is in the middle of a league game. */
static void on_league_move(void *context, const GameRecord *record) {
    Sharing *sharing = context;
    watch_move(sharing, record);
    sharing->league_begun += record->plies == 1;
    if (record->plies != 1 || sharing->casual_begun == CASUAL_GAMES)
        return;
    int next = sharing->casual_begun++;
    play_start(&sharing->rig.session, &sharing->casual[next],
               &(PlayHooks){.moved = on_casual_move, .context = sharing},
               &sharing->results[1 + next]);
}

/* Keeps the league going until the last casual game is over, and then a little longer. */
static bool league_goes_on(void *context, const GameRecord *record) {
    (void)record;
    const Sharing *sharing = context;
    return sharing->rig.bots[2].starts < CASUAL_GAMES ||
           sharing->league_begun < sharing->league_begun_before_last_casual + LEAGUE_GAMES;
}

static void share_a_bot(const char *casual_name) {
    Sharing sharing = {0};
    Rig *rig = &sharing.rig;
    Error error = {0};
    rig_open(rig);
    sharing.league = rig_tournament(rig, KIND_ROUND_ROBIN, "league", 2, 100000);
    assert_true(session_create(&rig->session, &sharing.league, NULL, &error));
    FOR_ROWS (casual, sharing.casual) {
        *casual = rig_tournament(rig, KIND_PLAY, NULL, 2, 1);
        entrant_free(&casual->entrants.items[0]);
        entrant_free(&casual->entrants.items[1]);
        casual->entrants.items[0] =
            (Entrant){.name = string_copy(casual_name), .address = string_copy(rig->bots[0].url)};
        casual->entrants.items[1] =
            (Entrant){.name = string_copy("c"), .address = string_copy(rig->bots[2].url)};
        assert_true(session_create(&rig->session, casual, NULL, &error));
    }
    session_start(&rig->session, &sharing.league);
    play_start(&rig->session, &sharing.league,
               &(PlayHooks){league_goes_on, on_league_move, .context = &sharing},
               &sharing.results[0]);
    session_wait(&rig->session);

    FOR_ROWS (result, sharing.results)
        assert_no_error(&result->error);
    assert_int_equal(rig->bots[2].starts, CASUAL_GAMES);
    assert_true(rig->games_stored >= LEAGUE_GAMES + CASUAL_GAMES);
    Verification verification = {0};
    assert_true(verify_store(rig->session.store, &verification, &error));
    assert_int_equal(verification.problem_count, 0);
    assert_int_equal(verification.games, rig->games_stored);
    FOR_ROWS (casual, sharing.casual)
        tournament_free(casual);
    tournament_free(&sharing.league);
    rig_close(rig);
}

TEST(a_tournament_and_casual_games_share_a_bot_one_game_at_a_time) {
    share_a_bot("a");
}

TEST(so_they_do_when_they_know_its_server_by_different_names) {
    share_a_bot("another name");
}

TEST_GROUP(play, CASE(a_tournament_and_casual_games_share_a_bot_one_game_at_a_time),
           CASE(so_they_do_when_they_know_its_server_by_different_names))
