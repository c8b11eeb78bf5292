/*
 * Each position comes from its own game between shipped bots, on a random opening. It is kept if
 * the solver proves that the side to move wins, and that at least half of its safe moves would
 * lose. So no position is passed merely by keeping away from the other king.
 *
 * Positions are graded by how many open squares the kings can still reach, which bounds how far a
 * bot must see. The solver runs without a limit, so the choice does not depend on its speed.
 */
#include "bots/suite/standard.h"

#include "bots/engine/solver.h"
#include "bots/sim.h"
#include "referee/rules/openings.h"

#include <assert.h>

enum { SOLVER_BYTES = 64 << 20 };

typedef struct {
    const char *name;
    int fewest_squares, most_squares;
} Grade;

static const Grade GRADES[SUITE_GRADES] = {{"easy", 6, 16}, {"medium", 17, 28}, {"hard", 29, 40}};
static const char *const PLAYERS[] = {"reference", "forager", "flood", "search:depth=2"};

const char *standard_suite(void) {
    static const unsigned char TEXT[] = {
#include "bots/suite/standard.suite.inc"
    };
    return (const char *)TEXT;
}

typedef struct {
    Bot bots[SEATS][COUNT_OF(PLAYERS)];
    Openings openings;
    Solver solver;
} Maker;

static GameRecord play_any_game(Maker *maker, Rng *rng) {
    GameRecord game = {.opening =
                           openings_at(&maker->openings, rng_below(rng, maker->openings.count))};
    Bot *bots[SEATS];
    for (int seat = 0; seat < SEATS; seat++) {
        bots[seat] = &maker->bots[seat][rng_below(rng, COUNT_OF(PLAYERS))];
        game.seeds[seat] = (uint32_t)rng_next(rng);
    }
    sim_play(bots, &game);
    return game;
}

/* 0 unless the kings can still meet, without being next to each other. */
static int squares_contested(const Kit *kit, const Position *position) {
    Square mover = position_mover(position), waiter = position_waiter(position);
    Territory land;
    kit->territory(&position->open, mover, waiter, &land);
    if (!land.kings_can_meet || square_distance(mover, waiter) == 1)
        return 0;
    return land.nearer_count[0] + land.nearer_count[1] + land.tied_count;
}

/* Tries one of the game's positions of that grade, if it has any. True if a line was added. */
static bool add_case(Maker *maker, const Grade *grade, const GameRecord *game, Rng *rng,
                     Text *text) {
    int fitting[MAX_PLIES], count = 0;
    for (int plies = 0; plies < game->plies; plies++) {
        Position position = record_position(game, plies);
        int squares = squares_contested(maker->solver.kit, &position);
        if (squares >= grade->fewest_squares && squares <= grade->most_squares)
            fitting[count++] = plies;
    }
    if (count == 0)
        return false;
    Line line = line_of(game->opening, game->moves, fitting[rng_below(rng, count)]);
    Position position = line_position(&line);
    Solution solution;
    solver_solve(&maker->solver, &position, &solution);
    assert(solution_is_complete(&solution));
    int wins = solution.winning.count, safe = kit_safe_moves(&position).count;
    if (wins == 0 || 2 * wins > safe)
        return false;
    char *comment = string_format("%s: %d squares in reach", grade->name,
                                  squares_contested(maker->solver.kit, &position));
    position_line_write(&(PositionLine){line, solution.winning, .comment = comment}, text);
    free(comment);
    return true;
}

static void maker_open(Maker *maker, uint64_t seed) {
    Error error = {0};
    for (int seat = 0; seat < SEATS; seat++)
        for (size_t i = 0; i < COUNT_OF(PLAYERS); i++)
            bot_open(&maker->bots[seat][i], PLAYERS[i], &error);
    assert(!error.kind);
    maker->openings = openings_random(ALL_SIZES, seed);
    maker->solver = solver_open(SOLVER_BYTES);
}

static void maker_close(Maker *maker) {
    for (int seat = 0; seat < SEATS; seat++)
        for (size_t i = 0; i < COUNT_OF(PLAYERS); i++)
            bot_close(&maker->bots[seat][i]);
    openings_free(&maker->openings);
    solver_close(&maker->solver);
}

char *suite_make(uint64_t seed, int cases_per_grade, SuiteProgress *progress, void *context) {
    Maker maker;
    maker_open(&maker, seed);
    Text text = {0};
    text_format(&text,
                "# Made from seed %llu. In each position the solver has proven that the moves\n"
                "# after \"best\" win, and that all others lose.\n",
                (unsigned long long)seed);
    for (int grade = 0; grade < SUITE_GRADES; grade++) {
        Rng rng = rng_seeded(hash_string(seed, GRADES[grade].name));
        for (int found = 0; found < cases_per_grade;) {
            GameRecord game = play_any_game(&maker, &rng);
            found += add_case(&maker, &GRADES[grade], &game, &rng, &text);
            if (progress)
                progress(context, grade * cases_per_grade + found, SUITE_GRADES * cases_per_grade);
        }
    }
    maker_close(&maker);
    return text_take(&text);
}
