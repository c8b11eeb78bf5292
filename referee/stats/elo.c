#include "referee/stats/elo.h"

#include "referee/stats/matrix.h"

#include <math.h>
#include <string.h>

/* The fit works in natural log-odds. */
#define ELO_PER_UNIT (400 / M_LN10)
#define PRIOR_VARIANCE (1000 / ELO_PER_UNIT * 1000 / ELO_PER_UNIT)
#define Z_95 1.96
#define CONVERGED 1e-7

enum { MAX_NEWTON_STEPS = 200 };

/* The unknowns are each player's rating and then the first move's worth. */
typedef struct {
    const Meetings *meetings;
    int unknowns;
    double *values;
    double *gradient;   /* of the log posterior */
    double *diagonal;   /* of its negated Hessian */
    double *curvatures; /* each meeting's term in that Hessian */
} Fit;

double elo_expected_score(double elo) {
    return 1 / (1 + exp(-elo / ELO_PER_UNIT));
}

static double lead(const Fit *fit, const Meeting *meeting, const double *values) {
    return values[meeting->first] - values[meeting->second] + values[fit->unknowns - 1];
}

static void spread(const Fit *fit, const Meeting *meeting, double amount, double *vector) {
    vector[meeting->first] += amount;
    vector[meeting->second] -= amount;
    vector[fit->unknowns - 1] += amount;
}

static void differentiate(Fit *fit) {
    for (int i = 0; i < fit->unknowns; i++) {
        fit->gradient[i] = -fit->values[i] / PRIOR_VARIANCE;
        fit->diagonal[i] = 1 / PRIOR_VARIANCE;
    }
    for (int i = 0; i < fit->meetings->count; i++) {
        const Meeting *meeting = &fit->meetings->items[i];
        double chance = 1 / (1 + exp(-lead(fit, meeting, fit->values)));
        double curvature = fit->curvatures[i] = meeting->weight * chance * (1 - chance);
        spread(fit, meeting, meeting->first_weight - meeting->weight * chance, fit->gradient);
        fit->diagonal[meeting->first] += curvature;
        fit->diagonal[meeting->second] += curvature;
        fit->diagonal[fit->unknowns - 1] += curvature;
    }
}

static void multiply_by_hessian(const void *context, const double *vector, double *product) {
    const Fit *fit = context;
    for (int i = 0; i < fit->unknowns; i++)
        product[i] = vector[i] / PRIOR_VARIANCE;
    for (int i = 0; i < fit->meetings->count; i++) {
        const Meeting *meeting = &fit->meetings->items[i];
        spread(fit, meeting, fit->curvatures[i] * lead(fit, meeting, vector), product);
    }
}

/*
 * A step of d in a meeting's lead changes its curvature at most e^d-fold. So shortening the step
 * by ln(1 + d) / d, for the largest d, always climbs, and near the top it is Newton's full step.
 */
static double damping(const Fit *fit, const double *step) {
    double largest = 0;
    FOR_EACH (const Meeting, meeting, fit->meetings)
        if (meeting->weight > 0)
            largest = GREATER(largest, fabs(lead(fit, meeting, step)));
    return largest > 0 ? log1p(largest) / largest : 1;
}

static void climb(Fit *fit) {
    double *step = NEW_ARRAY(double, fit->unknowns);
    differentiate(fit);
    for (int turn = 0; turn < MAX_NEWTON_STEPS; turn++) {
        matrix_solve(fit->unknowns, multiply_by_hessian, fit, fit->diagonal, fit->gradient, step);
        double share = damping(fit, step), longest = 0;
        for (int i = 0; i < fit->unknowns; i++) {
            fit->values[i] += share * step[i];
            longest = GREATER(longest, fabs(step[i]));
        }
        differentiate(fit);
        if (longest < CONVERGED)
            break;
    }
    free(step);
}

static double *variances(const Fit *fit) {
    size_t n = (size_t)fit->unknowns;
    double *hessian = NEW_ARRAY(double, n *n), *first_move_row = hessian + (n - 1) * n;
    for (int i = 0; i < fit->meetings->count; i++) {
        const Meeting *meeting = &fit->meetings->items[i];
        size_t row = (size_t)GREATER(meeting->first, meeting->second),
               column = (size_t)LESSER(meeting->first, meeting->second);
        hessian[row * n + column] -= fit->curvatures[i];
        spread(fit, meeting, fit->curvatures[i], first_move_row);
    }
    for (size_t i = 0; i < n; i++)
        hessian[i * n + i] = fit->diagonal[i];
    double *inverse_diagonal = matrix_inverse_diagonal(fit->unknowns, hessian);
    free(hessian);
    return inverse_diagonal;
}

/* How many players one can get to from `start` along wins, or along losses. */
static int count_reached(const Meetings *meetings, int player_count, int start, bool along_wins) {
    bool *reached = NEW_ARRAY(bool, player_count);
    reached[start] = true;
    int count = 1;
    for (int before = 0; before < count;) {
        before = count;
        FOR_EACH (const Meeting, meeting, meetings) {
            if (reached[meeting->first] == reached[meeting->second])
                continue;
            bool first_must_win = reached[meeting->first] == along_wins;
            if (first_must_win ? meeting->first_weight > 0
                               : meeting->first_weight < meeting->weight) {
                reached[meeting->first] = reached[meeting->second] = true;
                count++;
            }
        }
    }
    free(reached);
    return count;
}

/* Marks who is rated and whether the prior has to step in. Returns how many are rated. */
static int survey(const Meetings *meetings, int player_count, Ratings *ratings) {
    bool first_won = false, second_won = false;
    int rated = 0, someone = 0;
    FOR_EACH (const Meeting, meeting, meetings) {
        if (meeting->weight <= 0)
            continue;
        rated += !ratings->players[meeting->first].rated + !ratings->players[meeting->second].rated;
        ratings->players[meeting->first].rated = ratings->players[meeting->second].rated = true;
        first_won |= meeting->first_weight > 0;
        second_won |= meeting->first_weight < meeting->weight;
        someone = meeting->first;
    }
    ratings->seat_decides = first_won != second_won;
    ratings->disconnected =
        rated > 0 && (count_reached(meetings, player_count, someone, true) < rated ||
                      count_reached(meetings, player_count, someone, false) < rated);
    return rated;
}

Rating elo_rating(double value, double variance) {
    return (Rating){true, value * ELO_PER_UNIT, Z_95 * sqrt(GREATER(variance, 0)) * ELO_PER_UNIT};
}

Ratings elo_fit(const Meetings *meetings, int player_count) {
    Ratings ratings = {.players = NEW_ARRAY(Rating, player_count)};
    int rated = survey(meetings, player_count, &ratings), n = player_count + 1;
    if (rated == 0)
        return ratings;
    Fit fit = {meetings,
               n,
               NEW_ARRAY(double, n),
               NEW_ARRAY(double, n),
               NEW_ARRAY(double, n),
               NEW_ARRAY(double, meetings->count)};
    climb(&fit);
    double *variance = variances(&fit);
    /* Games say nothing of the mean rating, so projecting it out takes away just the prior's share.
     */
    for (int i = 0; i < player_count; i++)
        if (ratings.players[i].rated)
            ratings.players[i] = elo_rating(fit.values[i], variance[i] - PRIOR_VARIANCE / rated);
    ratings.first_move = elo_rating(fit.values[n - 1], variance[n - 1]);
    free(variance);
    free(fit.values);
    free(fit.gradient);
    free(fit.diagonal);
    free(fit.curvatures);
    return ratings;
}
