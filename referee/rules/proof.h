/* What has been proven about a position or a game. The solver fills these in, and reports print. */
#pragma once

#include "base/memory.h"
#include "referee/rules/position.h"

/* With best play, for the side to move. */
typedef enum { VALUE_UNKNOWN, VALUE_WIN, VALUE_LOSS } Value;

/* Each legal move is in one of the lists. */
typedef struct {
    Moves winning, losing, unproven;
} Solution;

enum { LONGEST_SOLVED_LINE = 16 };

/* Some moves from a position, and the value after them. */
typedef struct {
    Square moves[LONGEST_SOLVED_LINE];
    int plies;
    Value value;
    int64_t nodes; /* that the proof took */
} SolvedLine;

/* A share of the work of solving a position. Release with free(lines.items). */
typedef struct {
    int number, count; /* from 1 */
    LIST(SolvedLine) lines;
    int lines_in_all; /* of all the shards */
    bool is_listed;   /* false until it is known which lines it has */
} SolverShard;

/* Why a game was lost. Plies count from 1, and are the loser's turns; 0 is none. */
typedef struct {
    int lost_from;     /* on this turn and all later ones, every move loses */
    int thrown_at;     /* the last turn with a winning move; may be the ply of a fault */
    int unknown_at;    /* the turn at which the work was stopped */
    Solution solution; /* of the position at thrown_at, or else at unknown_at */
} Postmortem;

static inline bool moves_have(const Moves *moves, Square to) {
    for (int i = 0; i < moves->count; i++)
        if (moves->to[i] == to)
            return true;
    return false;
}

static inline int reading_order(Square square) {
    return square_x(square) * 16 + square_y(square);
}

/* Keeps a list in order of x, then y. */
static inline void moves_add_in_order(Moves *moves, Square to) {
    int place = moves->count++;
    for (; place > 0 && reading_order(moves->to[place - 1]) > reading_order(to); place--)
        moves->to[place] = moves->to[place - 1];
    moves->to[place] = to;
}

static inline bool solution_is_complete(const Solution *solution) {
    return solution->unproven.count == 0;
}

static inline Value solution_value(const Solution *solution) {
    if (solution->winning.count > 0)
        return VALUE_WIN;
    return solution_is_complete(solution) ? VALUE_LOSS : VALUE_UNKNOWN;
}

static inline bool solution_has_value(const Solution *solution) {
    return solution_value(solution) != VALUE_UNKNOWN;
}

static inline int shard_lines_solved(const SolverShard *shard) {
    int solved = 0;
    FOR_EACH (const SolvedLine, line, &shard->lines)
        solved += line->value != VALUE_UNKNOWN;
    return solved;
}

static inline bool shard_is_solved(const SolverShard *shard) {
    return shard->is_listed && shard_lines_solved(shard) == shard->lines.count;
}
