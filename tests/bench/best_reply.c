/*
 * `make best-reply`: the most that any bot can score against `reference`, in the games of
 * `kings sim BOT reference --pairs 1000 --seed 1`. It tries every line against that bot's own
 * replies.
 */
#include "bots/bot.h"
#include "referee/rules/openings.h"

#include <stdio.h>

enum { PAIRS = 1000, SEED = 1 };

typedef enum { LOST, UNKNOWN, WON } Outlook;

typedef struct {
    Bot reference;
    Bot finisher; /* plays on after the moves that are tried in full; any win will do */
    Seat seat;    /* ours */
} Trial;

static Outlook explore(Trial *trial, Position position, int choices) {
    Moves moves = position_moves(&position);
    bool is_ours = position_turn(&position) == trial->seat;
    if (moves.count == 0)
        return is_ours ? LOST : WON;
    if (!is_ours)
        return explore(trial, position_after(position, bot_move(&trial->reference, &position)),
                       choices);
    if (choices == 0) {
        Position next = position_after(position, bot_move(&trial->finisher, &position));
        return explore(trial, next, 0) == WON ? WON : UNKNOWN;
    }
    Outlook best = LOST;
    for (int i = 0; i < moves.count && best != WON; i++) {
        Outlook outlook = explore(trial, position_after(position, moves.to[i]), choices - 1);
        best = GREATER(best, outlook);
    }
    return best;
}

static bool can_win(Trial *trial, Opening opening) {
    Outlook outlook = UNKNOWN;
    for (int choices = 0; outlook == UNKNOWN; choices++)
        outlook = explore(trial, position_start(opening), choices);
    return outlook == WON;
}

int main(void) {
    Trial trial;
    Error error = {0};
    if (!bot_open(&trial.reference, "reference", &error) ||
        !bot_open(&trial.finisher, "search:depth=2", &error))
        return 1;
    Openings openings = openings_random(ALL_SIZES, SEED);
    int won = 0;
    for (int pair = 0; pair < PAIRS; pair++)
        for (trial.seat = SEAT_FIRST; trial.seat <= SEAT_SECOND; trial.seat++)
            won += can_win(&trial, openings_at(&openings, pair));
    printf("%d of %d games can be won; every line loses the rest.\n", won, 2 * PAIRS);
    free(openings.items);
    bot_close(&trial.reference);
    bot_close(&trial.finisher);
    return 0;
}
