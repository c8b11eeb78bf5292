/* What an analysis says about one game. The engine fills it in, db/ keeps it, and reports print. */
#pragma once

#include "referee/game/record.h"
#include "referee/rules/proof.h"

/*
 * A score is a player's chance of winning less that of losing, in thousandths. Only a proof reaches
 * either end; an estimate stays inside.
 */
enum { SCORE_WON = 1000, SCORE_LOST = -SCORE_WON, NO_SCORE = INT16_MIN };

/* Few games are saved from a score as low as this. */
enum { SCORE_HOPELESS = -600 };

typedef enum {
    FINDING_UNKNOWN,        /* nothing is proven, and no move stands out */
    FINDING_NO_MOVES,       /* the bots played none */
    FINDING_ALWAYS_LOST,    /* proven: the loser never had a winning move */
    FINDING_BLUNDER,        /* proven: the move turned a win into a loss */
    FINDING_FAULT,          /* proven: the loser was winning when it faulted */
    FINDING_LIKELY_BLUNDER, /* estimated: the move that cost the most */
    FINDING_LIKELY_FAULT,   /* estimated: the game was not lost when the fault came */
    FINDING_COUNT
} Finding;

/* Plies count from 1, and are the loser's turns; 0 is none. */
typedef struct {
    Finding finding;
    int ply; /* of the move or fault that is blamed */
    /*
     * At that ply. Under a proof these are the moves known to win and to lose. Otherwise they are
     * the moves about as good as the best, which comes first, and those no better than the one
     * played.
     */
    Moves better, bad;
    int cost;       /* of a likely blunder: how far its score is below that of the best move */
    int lost_from;  /* proven: on this turn and all later ones, every move loses */
    int unknown_at; /* the turn at which the solver gave up */
    int16_t scores[MAX_PLIES + 1]; /* the loser's, after each number of plies */
    bool has_bare_scores;          /* from the judge "search 1", whose scores were not chances */
    int effort;                    /* the work allowed, as a multiple of the usual */
    int64_t nodes;                 /* the work done */
    double seconds;
    bool was_interrupted;
} Analysis;

/* For an estimate, given as a chance from 0 to 1. */
int score_of_chance(double chance);
double score_chance(int score);

typedef struct {
    char text[16];
} ChanceText;

/* Such as "83%". An estimate is never rounded to certainty, but is "over 99%" or "under 1%". */
ChanceText score_chance_text(int score);

/* Adds the squares, with that text between them. */
void moves_write(const Moves *moves, const char *between, Text *text);

const char *finding_name(Finding finding);
bool finding_parse(const char *name, Finding *finding);
bool finding_is_proven(Finding finding);

/* The move that is blamed. NULL if there is none, as when a fault is. */
const Square *analysis_played(const Analysis *analysis, const GameRecord *record);
/* What is proven about each legal move at the blamed ply, of which there must be one. */
Solution analysis_solution(const Analysis *analysis, const GameRecord *record);
/* Was the loser so far behind already that the likely blunder can hardly have decided the game? */
bool analysis_was_hopeless(const Analysis *analysis);
/* Are the grounds good enough to hold it against a bot that plays the blamed move? */
bool analysis_makes_a_test(const Analysis *analysis);
/* Can this be an analysis of that game? */
bool analysis_fits(const Analysis *analysis, const GameRecord *record);
