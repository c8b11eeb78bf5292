#include "referee/formats/bracket.h"

int bracket_rounds(int entrants) {
    int rounds = 1;
    while (1 << rounds < entrants)
        rounds++;
    return rounds;
}

Tie *bracket_tie(const Bracket *bracket, int round, int slot) {
    int lines = 1 << bracket->rounds;
    return &bracket->ties.items[lines - (lines >> (round - 1)) + slot];
}

/* The usual order, 1 8 4 5 2 7 3 6, in which the top seeds meet as late as they can. */
static int seed_on_line(int line, int rounds) {
    int seed = 0;
    for (int depth = 1; depth <= rounds; depth++)
        if (line >> (rounds - depth) & 1)
            seed = (1 << depth) - 1 - seed;
    return seed;
}

static void find_players(const Bracket *bracket, int entrants, Tie *tie) {
    for (int side = 0; side < 2; side++) {
        int line = 2 * tie->slot + side;
        int player = tie->round == 1 ? seed_on_line(line, bracket->rounds)
                                     : bracket_tie(bracket, tie->round - 1, line)->winner;
        tie->players[side] = player < entrants ? player : NOBODY;
    }
}

static void decide(Tie *tie) {
    if (tie->round == 1 && tie->players[1] == NOBODY) {
        tie->state = TIE_BY_BYE;
        tie->winner = tie->players[0];
    } else if (tie->matches == 0 || tie->games_left > 0) {
        tie->state = tie->matches == 0 ? TIE_WAITING : TIE_PLAYING;
    } else if (tie->wins[0] != tie->wins[1]) {
        tie->state = TIE_BY_SCORE;
        tie->winner = tie->players[tie->wins[1] > tie->wins[0]];
    } else if (tie->matches > MAX_EXTRA_PAIRS) {
        tie->state = TIE_BY_SEED;
        tie->winner = LESSER(tie->players[0], tie->players[1]);
    } else {
        tie->state = TIE_LEVEL;
    }
}

Bracket bracket_read(const Tournament *tournament, const Matches *matches) {
    Bracket bracket = {.rounds = bracket_rounds(tournament->entrants.count)};
    for (int round = 1; round <= bracket.rounds; round++)
        for (int slot = 0; slot < 1 << (bracket.rounds - round); slot++)
            LIST_PUSH(&bracket.ties, (Tie){.round = round, .slot = slot, .winner = NOBODY});
    FOR_EACH (const Match, match, matches) {
        if (match->round > bracket.rounds || match->slot >= 1 << (bracket.rounds - match->round))
            continue;
        Tie *tie = bracket_tie(&bracket, match->round, match->slot);
        tie->matches++;
        tie->wins[0] += match->wins[0];
        tie->wins[1] += match->wins[1];
        tie->games_left += match_games_left(tournament, match);
    }
    FOR_EACH (Tie, tie, &bracket.ties) {
        find_players(&bracket, tournament->entrants.count, tie);
        decide(tie);
    }
    return bracket;
}
