/*
 * Each position comes from its own game between shipped bots, on a random opening. It is kept if
 * the solver proves that the side to move wins, and that at least half of its safe moves would
 * lose. So no position is passed merely by keeping away from the other king.
 *
 * A position is graded by how far ahead a search must look: the least depth from which it finds a
 * winning move at every greater depth that is tried. Only positions with few open squares in reach
 * are taken. So the solver needs no limit, and the choice does not depend on its speed.
 */
#include "bots/suite/standard.h"

#include "bots/engine/solver/solver.h"
#include "bots/sim.h"
#include "referee/rules/openings.h"

#include <assert.h>
#include <stdio.h>

enum { SUITE_GRADES = 3, SOLVER_BYTES = 64 << 20, FEWEST_SQUARES = 10, MOST_SQUARES = 32 };

static const struct {
    const char *name;
    int greatest_depth;
    int share; /* five positions in six are easy, so hard ones take long to find */
} GRADES[SUITE_GRADES] = {{"easy", 1, 6}, {"medium", 5, 2}, {"hard", MAX_PLIES, 1}};

static const char *const PLAYERS[] = {"reference", "forager", "flood", "search:depth=2"};
/* The one at place n looks n + 1 plies ahead. */
static const char *const GRADERS[] = {"search:depth=1,nodes=50000", "search:depth=2,nodes=50000",
                                      "search:depth=3,nodes=50000", "search:depth=4,nodes=50000",
                                      "search:depth=5,nodes=50000", "search:depth=6,nodes=50000"};

const char *standard_suite(void) {
    static const unsigned char TEXT[] = {
#include "bots/suite/standard.suite.inc"
    };
    return (const char *)TEXT;
}

typedef struct {
    Bot bots[SEATS][COUNT_OF(PLAYERS)];
    Bot graders[COUNT_OF(GRADERS)];
    Openings openings;
    Solver solver;
    Rng rng;
} Maker;

static GameRecord play_any_game(Maker *maker) {
    Rng *rng = &maker->rng;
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

/* Picks a position of a new game, and proves it. False if it would make no test. */
static bool find_case(Maker *maker, PositionLine *found) {
    GameRecord game = play_any_game(maker);
    int fitting[MAX_PLIES], count = 0;
    Position position = position_start(game.opening);
    for (int plies = 0; plies < game.plies; plies++) {
        int squares = squares_contested(kit_best(), &position);
        if (squares >= FEWEST_SQUARES && squares <= MOST_SQUARES)
            fitting[count++] = plies;
        position = position_after(position, game.moves[plies]);
    }
    if (count == 0)
        return false;
    Line line = line_of(game.opening, game.moves, fitting[rng_below(&maker->rng, count)]);
    position = line_position(&line);
    Solution solution;
    solver_solve(&maker->solver, &position, &solution);
    assert(solution_is_complete(&solution));
    *found = (PositionLine){line, solution.winning};
    return found->best.count > 0 && 2 * found->best.count <= kit_safe_moves(&position).count;
}

static int depth_needed(Maker *maker, const PositionLine *line) {
    Position position = line_position(&line->line);
    int depth = COUNT_OF(GRADERS);
    while (depth > 0 &&
           position_line_accepts(line, bot_move(&maker->graders[depth - 1], &position)))
        depth--;
    return depth + 1;
}

static void maker_open(Maker *maker, uint64_t seed) {
    Error error = {0};
    for (int seat = 0; seat < SEATS; seat++)
        for (size_t i = 0; i < COUNT_OF(PLAYERS); i++)
            bot_open(&maker->bots[seat][i], PLAYERS[i], &error);
    for (size_t i = 0; i < COUNT_OF(GRADERS); i++)
        bot_open(&maker->graders[i], GRADERS[i], &error);
    assert(!error.kind);
    maker->rng = rng_seeded(hash_string(seed, "suite"));
    maker->openings = openings_random(ALL_SIZES, seed);
    maker->solver = solver_open((SolverSetup){SOLVER_BYTES});
}

static void maker_close(Maker *maker) {
    for (int seat = 0; seat < SEATS; seat++)
        for (size_t i = 0; i < COUNT_OF(PLAYERS); i++)
            bot_close(&maker->bots[seat][i]);
    for (size_t i = 0; i < COUNT_OF(GRADERS); i++)
        bot_close(&maker->graders[i]);
    openings_free(&maker->openings);
    solver_close(&maker->solver);
}

char *suite_make(uint64_t seed, int hard_cases, SuiteProgress *progress, void *context) {
    Maker maker;
    maker_open(&maker, seed);
    Text lines[SUITE_GRADES] = {{0}};
    int counts[SUITE_GRADES] = {0}, wanted = 0;
    for (int grade = 0; grade < SUITE_GRADES; grade++)
        wanted += GRADES[grade].share * hard_cases;
    for (int found = 0; found < wanted;) {
        PositionLine line;
        if (!find_case(&maker, &line))
            continue;
        int depth = depth_needed(&maker, &line), grade = 0;
        while (depth > GRADES[grade].greatest_depth)
            grade++;
        if (counts[grade] == GRADES[grade].share * hard_cases)
            continue;
        char comment[32];
        snprintf(comment, sizeof comment, "%s: depth %d%s", GRADES[grade].name, depth,
                 depth > (int)COUNT_OF(GRADERS) ? " or more" : "");
        line.comment = comment;
        position_line_write(&line, &lines[grade]);
        counts[grade]++;
        found++;
        if (progress)
            progress(context, found, wanted);
    }
    maker_close(&maker);
    Text text = {0};
    text_format(&text,
                "# Made from seed %llu. In each position the solver has proven that the moves\n"
                "# after \"best\" win, and that all others lose.\n",
                (unsigned long long)seed);
    for (int grade = 0; grade < SUITE_GRADES; grade++) {
        text_add(&text, text_string(&lines[grade]));
        text_free(&lines[grade]);
    }
    return text_take(&text);
}
