/*
 * An analysis has three steps, each with its own budget of nodes.
 *
 * 1. The solver works back from the end. If it reaches a turn on which the loser could still win,
 *    that turn is the answer.
 * 2. The judge surveys the earlier turns. A move's cost is its score below that of the best move.
 * 3. Failing a proof, the judge reviews the most suspect few at much greater depth, and the one
 *    that then costs most is blamed.
 *
 * A cost never uses hindsight. The move that was played is known to have ended badly, and the
 * others are not, so comparing across turns would blame whichever move came before the bad news.
 */
#include "bots/engine/analyst.h"

#include "bots/engine/judge.h"
#include "bots/engine/solver/solver.h"

enum {
    REVIEWS = 4,
    MOST_REVIEWS = 16, /* while no move stands out */
    LEAST_COST = 3,    /* of a move that is blamed */
    ABOUT_AS_GOOD = 4, /* a better move costs under a quarter of what the blamed one does */
};

/* One of the loser's turns. */
typedef struct {
    MoveScores rated;
    int best, played; /* scores; a fault counts as the best move */
    bool is_rated, is_reviewed;
} Turn;

typedef struct {
    const Analyst *analyst;
    const GameRecord *record;
    Solver solver; /* its budget counts the judge's nodes too */
    int64_t proving_ends_at;
    bool is_cancelled;
    Postmortem proofs;
    Turn turns[MAX_PLIES + 2]; /* by ply */
} Study;

Analyst analyst_with_effort(int effort) {
    return (Analyst){.proof_nodes = INT64_C(500000) * effort,
                     .survey_nodes = INT64_C(800000) * effort,
                     .review_nodes = INT64_C(300000) * effort,
                     .table_bytes = (size_t)LESSER(effort, 32) * 8 << 20};
}

static bool may_go_on(void *context) {
    Study *study = context;
    const Analyst *analyst = study->analyst;
    int64_t nodes = study->solver.budget.nodes;
    if (analyst->may_go_on && !analyst->may_go_on(analyst->context, &study->proofs, nodes))
        study->is_cancelled = true;
    return !study->is_cancelled && nodes < study->proving_ends_at;
}

/* The solver renews its own limit as it goes, so it is held to `nodes` by cancelling it. */
static void prove(Study *study, int64_t nodes) {
    Budget *budget = &study->solver.budget;
    study->proving_ends_at = budget->nodes + LESSER(nodes, UNLIMITED - budget->nodes);
    solver_analyse(&study->solver, study->record, &study->proofs);
    study->proving_ends_at = UNLIMITED;
    budget->is_cancelled = study->is_cancelled;
}

/* The solver begins again at the end of the game, and may be stopped before it has caught up. */
static void prove_more(Study *study) {
    Postmortem before = study->proofs;
    if (solution_is_complete(&before.solution))
        return;
    Budget budget = study->solver.budget;
    solver_close(&study->solver);
    study->solver = solver_open((SolverSetup){study->analyst->further_table_bytes});
    study->solver.budget = budget;
    prove(study, UNLIMITED);
    const Postmortem *now = &study->proofs;
    int unproven = now->solution.unproven.count;
    if (now->unknown_at > before.unknown_at ||
        (now->thrown_at == before.thrown_at && before.thrown_at &&
         unproven > before.solution.unproven.count))
        study->proofs = before;
}

static void rate(Study *study, Judge *judge, int ply, int64_t nodes) {
    Position position = record_position(study->record, ply - 1);
    Turn turn = {.best = SCORE_LOST, .is_rated = true};
    budget_renew(&study->solver.budget, nodes);
    if (!judge_rate(judge, &position, &study->solver.budget, &turn.rated) || study->is_cancelled)
        return;
    for (int i = 0; i < turn.rated.moves.count; i++)
        turn.best = GREATER(turn.best, turn.rated.scores[i]);
    turn.played = turn.best;
    for (int i = 0; i < turn.rated.moves.count && ply <= study->record->plies; i++)
        if (turn.rated.moves.to[i] == study->record->moves[ply - 1])
            turn.played = turn.rated.scores[i];
    study->turns[ply] = turn;
}

static int last_unproven_turn(const Study *study) {
    return study->proofs.thrown_at ? study->proofs.thrown_at - 2 : study->proofs.unknown_at;
}

static void survey(Study *study, Judge *judge) {
    int last = last_unproven_turn(study), given = study->record->given;
    for (int ply = last; ply > given && !study->is_cancelled; ply -= 2)
        rate(study, judge, ply, study->analyst->survey_nodes / ((last - given + 1) / 2));
}

static int cost_of(const Turn *turn) {
    return turn->best - turn->played;
}

/*
 * A move that leaves the opponent far behind did not lose the game, whatever it cost. A hopeless
 * game has little chance left to lose, so there even one point is a clear mistake.
 */
static bool stands_out(const Turn *turn) {
    if (-turn->played <= SCORE_HOPELESS)
        return false;
    return cost_of(turn) >= (turn->best <= SCORE_HOPELESS ? 1 : LEAST_COST);
}

/* Of the reviewed turns that stand out. 0 if there is none. */
static int costliest_turn(const Study *study) {
    int costliest = 0;
    for (int ply = last_unproven_turn(study); ply > 0; ply -= 2) {
        const Turn *turn = &study->turns[ply];
        if (turn->is_reviewed && stands_out(turn) &&
            (!costliest || cost_of(turn) > cost_of(&study->turns[costliest])))
            costliest = ply;
    }
    return costliest;
}

/* A fall in the score by the next turn hints at a mistake that was too deep for the survey. */
static int suspicion_of(const Study *study, int ply) {
    const Turn *turn = &study->turns[ply];
    bool has_next = ply < last_unproven_turn(study) && turn[2].is_rated;
    return cost_of(turn) + (has_next ? GREATER(turn->played - turn[2].best, 0) / 2 : 0);
}

/* Of the turns that have a choice and await a review. 0 if there is none. */
static int prime_suspect(const Study *study) {
    int suspect = 0;
    for (int ply = last_unproven_turn(study); ply > 0; ply -= 2) {
        const Turn *turn = &study->turns[ply];
        if (turn->rated.moves.count > 1 && !turn->is_reviewed &&
            (!suspect || suspicion_of(study, ply) > suspicion_of(study, suspect)))
            suspect = ply;
    }
    return suspect;
}

static void review(Study *study, Judge *judge) {
    for (int done = 0; done < (costliest_turn(study) ? REVIEWS : MOST_REVIEWS); done++) {
        int ply = prime_suspect(study);
        if (!ply || study->is_cancelled)
            return;
        rate(study, judge, ply, study->analyst->review_nodes);
        study->turns[ply].is_reviewed = !study->is_cancelled;
    }
}

static void write_scores(const Study *study, int16_t *scores) {
    const Postmortem *proofs = &study->proofs;
    int plies = study->record->plies;
    for (int i = 0; i <= MAX_PLIES; i++)
        scores[i] = NO_SCORE;
    for (int ply = last_unproven_turn(study); ply > 0; ply -= 2) {
        const Turn *turn = &study->turns[ply];
        if (turn->is_rated)
            scores[ply - 1] = (int16_t)turn->best;
        if (turn->is_rated && ply <= plies)
            scores[ply] = (int16_t)turn->played;
    }
    if (proofs->thrown_at)
        scores[proofs->thrown_at - 1] = SCORE_WON;
    /* The winner had a way to the first lost turn, so the position before that is lost as well. */
    if (proofs->lost_from)
        for (int i = GREATER(proofs->lost_from - 2, study->record->given); i <= plies; i++)
            scores[i] = SCORE_LOST;
}

static void blame_by_estimate(const Study *study, Finding finding, int ply, Analysis *analysis) {
    const Turn *turn = &study->turns[ply];
    analysis->finding = finding;
    analysis->ply = ply;
    analysis->cost = cost_of(turn);
    for (int score = turn->best; score >= SCORE_LOST; score--)
        for (int i = 0; i < turn->rated.moves.count; i++) {
            if (turn->rated.scores[i] != score)
                continue;
            if (ABOUT_AS_GOOD * (turn->best - score) <= cost_of(turn))
                analysis->better.to[analysis->better.count++] = turn->rated.moves.to[i];
            else if (score <= turn->played && finding == FINDING_LIKELY_BLUNDER)
                moves_add_in_order(&analysis->bad, turn->rated.moves.to[i]);
        }
}

static void conclude(const Study *study, Analysis *analysis) {
    const Postmortem *proofs = &study->proofs;
    int last_turn = study->record->plies + 1, costliest = costliest_turn(study);
    const Turn *fault = &study->turns[last_turn];
    *analysis = (Analysis){.lost_from = proofs->lost_from,
                           .unknown_at = proofs->unknown_at,
                           .nodes = study->solver.budget.nodes};
    write_scores(study, analysis->scores);
    if (study->record->plies == study->record->given) {
        analysis->finding = FINDING_NO_MOVES;
    } else if (proofs->thrown_at) {
        analysis->finding = proofs->thrown_at == last_turn ? FINDING_FAULT : FINDING_BLUNDER;
        analysis->ply = proofs->thrown_at;
        analysis->better = proofs->solution.winning;
        analysis->bad = proofs->solution.losing;
    } else if (!proofs->unknown_at) {
        analysis->finding = FINDING_ALWAYS_LOST;
    } else if (proofs->unknown_at == last_turn && fault->is_rated && fault->best > SCORE_HOPELESS) {
        blame_by_estimate(study, FINDING_LIKELY_FAULT, last_turn, analysis);
    } else if (costliest) {
        blame_by_estimate(study, FINDING_LIKELY_BLUNDER, costliest, analysis);
    }
}

bool analyst_run(const Analyst *analyst, const GameRecord *record, Analysis *analysis) {
    Study *study = NEW(Study);
    *study = (Study){analyst, record, solver_open((SolverSetup){analyst->table_bytes})};
    study->solver.budget = (Budget){UNLIMITED, may_go_on, study};
    Judge *judge = judge_new(analyst->review_nodes);
    prove(study, analyst->proof_nodes);
    survey(study, judge);
    if (study->proofs.unknown_at)
        review(study, judge);
    if (analyst->further_table_bytes && !study->is_cancelled)
        prove_more(study);
    conclude(study, analysis);
    bool is_finished = !study->is_cancelled;
    judge_free(judge);
    solver_close(&study->solver);
    free(study);
    return is_finished;
}
