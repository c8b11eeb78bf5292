/*
 * The source of games for a ladder or a league: plays its challenges on the pool, one match for
 * each team at a time. Like a Runner, it never gets ahead of the database. It asks for each step to
 * be stored, and leaves that challenge alone until the step is confirmed.
 */
#pragma once

#include "referee/arena/pool.h"
#include "referee/formats/ladder.h"

typedef struct LadderRunner LadderRunner;

/* Takes the ladder over, and borrows the openings. `has_steps` is called when there are some to
 * take. */
LadderRunner *ladder_runner_open(Pool *pool, Ladder *ladder, const Openings *openings,
                                 void (*has_steps)(void *context), void *context);
const Ladder *ladder_runner_ladder(const LadderRunner *runner);
/* NULL if the team has no address, or has withdrawn. */
PooledBot *ladder_runner_bot(const LadderRunner *runner, int team);
/* Its bot is up, and has not failed its latest ping. It may be in a game. */
bool ladder_runner_could_play(const LadderRunner *runner, int team);
Bulletin ladder_runner_bulletin(const LadderRunner *runner);
/* The steps that are waiting to be stored. Release them with ladder_steps_free(). */
LadderSteps ladder_runner_take_steps(LadderRunner *runner);
/* Takes over the ladder as it is stored now. `stored` are the steps that it is the first to hold.
 */
void ladder_runner_follow(LadderRunner *runner, Ladder *ladder, const LadderSteps *stored);
/* Drops the games in progress and lets the bots go. There may be steps to take afterwards. */
void ladder_runner_stop(LadderRunner *runner, RefereeState why);
void ladder_runner_free(LadderRunner *runner);
