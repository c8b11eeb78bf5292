#include "referee/game/analysis.h"

#include <assert.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

/* An estimated loss that is smaller than this is too often the judge's own error. */
enum { LEAST_COST_FOR_A_TEST = 100 };

static const char *const FINDING_NAMES[FINDING_COUNT] = {
    [FINDING_UNKNOWN] = "unknown",
    [FINDING_NO_MOVES] = "no_moves",
    [FINDING_ALWAYS_LOST] = "always_lost",
    [FINDING_BLUNDER] = "blunder",
    [FINDING_FAULT] = "fault",
    [FINDING_LIKELY_BLUNDER] = "likely_blunder",
    [FINDING_LIKELY_FAULT] = "likely_fault",
};

int score_of_chance(double chance) {
    return (int)lround((SCORE_WON - 1) * (2 * chance - 1));
}

double score_chance(int score) {
    return (score - SCORE_LOST) / (double)(SCORE_WON - SCORE_LOST);
}

ChanceText score_chance_text(int score) {
    int percent = (int)lround(100 * score_chance(score));
    if (percent % 100 == 0 && abs(score) != SCORE_WON)
        return percent ? (ChanceText){"over 99%"} : (ChanceText){"under 1%"};
    ChanceText chance;
    snprintf(chance.text, sizeof chance.text, "%d%%", percent);
    return chance;
}

void moves_write(const Moves *moves, const char *between, Text *text) {
    for (int i = 0; i < moves->count; i++)
        text_format(text, "%s%s", i ? between : "", square_name(moves->to[i]).text);
}

const char *finding_name(Finding finding) {
    return FINDING_NAMES[finding];
}

bool finding_parse(const char *name, Finding *finding) {
    for (*finding = 0; *finding < FINDING_COUNT; ++*finding)
        if (string_equals(name, FINDING_NAMES[*finding]))
            return true;
    return false;
}

bool finding_is_proven(Finding finding) {
    return finding == FINDING_ALWAYS_LOST || finding == FINDING_BLUNDER || finding == FINDING_FAULT;
}

static bool blames_a_move(Finding finding) {
    return finding == FINDING_BLUNDER || finding == FINDING_LIKELY_BLUNDER;
}

const Square *analysis_played(const Analysis *analysis, const GameRecord *record) {
    return blames_a_move(analysis->finding) ? &record->moves[analysis->ply - 1] : NULL;
}

Solution analysis_solution(const Analysis *analysis, const GameRecord *record) {
    assert(analysis->ply > 0);
    Solution solution = {0};
    if (finding_is_proven(analysis->finding))
        solution = (Solution){.winning = analysis->better, .losing = analysis->bad};
    Position position = record_position(record, analysis->ply - 1);
    Moves legal = position_moves(&position);
    for (int i = 0; i < legal.count; i++)
        if (!moves_have(&solution.winning, legal.to[i]) &&
            !moves_have(&solution.losing, legal.to[i]))
            moves_add_in_order(&solution.unproven, legal.to[i]);
    return solution;
}

bool analysis_was_hopeless(const Analysis *analysis) {
    return analysis->finding == FINDING_LIKELY_BLUNDER &&
           analysis->scores[analysis->ply - 1] <= SCORE_HOPELESS;
}

bool analysis_makes_a_test(const Analysis *analysis) {
    return analysis->finding == FINDING_BLUNDER || analysis->cost >= LEAST_COST_FOR_A_TEST;
}

static bool are_legal(const Moves *moves, const Position *position) {
    Moves legal = position_moves(position);
    for (int i = 0; i < moves->count; i++)
        if (!moves_have(&legal, moves->to[i]))
            return false;
    return true;
}

bool analysis_fits(const Analysis *analysis, const GameRecord *record) {
    int ply = analysis->ply, last_turn = record->plies + 1;
    if (analysis->finding == FINDING_FAULT || analysis->finding == FINDING_LIKELY_FAULT) {
        if (ply != last_turn)
            return false;
    } else if (!blames_a_move(analysis->finding)) {
        return ply == 0;
    } else if (ply <= record->given || ply >= last_turn || (last_turn - ply) % 2 ||
               !moves_have(&analysis->bad, record->moves[ply - 1])) {
        return false;
    }
    Position position = record_position(record, ply - 1);
    return analysis->better.count > 0 && are_legal(&analysis->better, &position) &&
           are_legal(&analysis->bad, &position);
}
