#include "referee/formats/ladder.h"

#include "referee/formats/format.h"

double ladder_settle(double points[2], int challenger_wins, bool is_first_meeting) {
    double moved = challenger_wins == 2 ? points[1] / 2 : challenger_wins == 0 ? -points[0] / 2 : 0;
    points[0] = points[0] + moved + is_first_meeting;
    points[1] = points[1] - moved + is_first_meeting;
    return moved;
}

bool ladder_is_out(double points) {
    return points < LADDER_FEWEST_POINTS;
}

const char *ladder_refusal(LadderTeam challenger, LadderTeam opponent, int matches) {
    if (challenger.withdrawn)
        return "your team has been withdrawn";
    if (ladder_is_out(challenger.points))
        return "your team is out, since it has no points left";
    if (opponent.withdrawn)
        return "that team has been withdrawn";
    if (ladder_is_out(opponent.points))
        return "that team is out, since it has no points left";
    if (matches >= LADDER_MOST_MATCHES)
        return "two teams play five matches at most, and you have had yours";
    if (!challenger.answers)
        return "your bot does not answer /ping";
    if (!opponent.is_available)
        return "that team has not marked itself available";
    return opponent.answers ? NULL : "that team's bot does not answer /ping";
}

void ladder_steps_free(LadderSteps *steps) {
    FOR_EACH (LadderStep, step, steps) {
        free(step->why);
        if (step->record)
            record_free(step->record);
        free(step->record);
    }
    free(steps->items);
    *steps = (LadderSteps){0};
}

void ladder_free(Ladder *ladder) {
    tournament_free(&ladder->tournament);
    free(ladder->open.items);
    free(ladder->versions);
    free(ladder->final_name);
    free(ladder->final_benchmarks);
    *ladder = (Ladder){0};
}

const Format FORMAT_LADDER = {.is_hosted = true, .ranking = RANK_AS_LADDER};
