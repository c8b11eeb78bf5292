/*
 * The ratings are the maximum a posteriori estimate of a Bradley-Terry model with a first-move
 * advantage and a wide Gaussian prior. The log posterior is concave, so damped Newton steps find
 * its one maximum. The error bars come from the inverse of the Hessian there.
 *
 * A player's prior is centred on 0 or, if it is a later version, on its predecessor's rating.
 */
#include "referee/stats/elo.h"

#include <assert.h>
#include <math.h>

/* The fit works in natural log-odds. */
#define ELO_PER_UNIT (400 / M_LN10)
#define PRIOR_VARIANCE (1000 / ELO_PER_UNIT * 1000 / ELO_PER_UNIT)
#define VERSION_VARIANCE (VERSION_SPREAD / ELO_PER_UNIT * VERSION_SPREAD / ELO_PER_UNIT)
#define Z_95 1.96
#define CONVERGED 1e-7
/* For the squared residual of a linear solve. The next Newton step corrects what is left. */
#define SOLVE_TOLERANCE 1e-10

enum { MAX_NEWTON_STEPS = 200 };

/* The unknowns are each player's rating and then the first-move advantage. */
typedef struct {
    const Meetings *meetings;
    const int *predecessors; /* may be NULL */
    int unknowns;
    double *values;
    double *gradient;   /* of the log posterior */
    double *diagonal;   /* of its negated Hessian */
    double *curvatures; /* each meeting's term in that Hessian */
} Fit;

double elo_expected_score(double elo) {
    return 1 / (1 + exp(-elo / ELO_PER_UNIT));
}

/* The log-odds that the first mover wins. */
static double log_odds(const Fit *fit, const Meeting *meeting, const double *values) {
    return values[meeting->first] - values[meeting->second] + values[fit->unknowns - 1];
}

/* The transpose of log_odds(): adds to the three unknowns that a meeting depends on. */
static void scatter(const Fit *fit, const Meeting *meeting, double amount, double *vector) {
    vector[meeting->first] += amount;
    vector[meeting->second] -= amount;
    vector[fit->unknowns - 1] += amount;
}

static int predecessor_of(const Fit *fit, int unknown) {
    return fit->predecessors && unknown < fit->unknowns - 1 ? fit->predecessors[unknown]
                                                            : NO_PREDECESSOR;
}

/* By the prior's part of the negated Hessian. */
static void multiply_by_prior(const Fit *fit, const double *vector, double *product) {
    for (int i = 0; i < fit->unknowns; i++) {
        int before = predecessor_of(fit, i);
        if (before == NO_PREDECESSOR) {
            product[i] = vector[i] / PRIOR_VARIANCE;
        } else {
            product[i] = (vector[i] - vector[before]) / VERSION_VARIANCE;
            product[before] -= product[i];
        }
    }
}

static void differentiate(Fit *fit) {
    multiply_by_prior(fit, fit->values, fit->gradient);
    for (int i = 0; i < fit->unknowns; i++) {
        int before = predecessor_of(fit, i);
        fit->gradient[i] = -fit->gradient[i];
        fit->diagonal[i] = 1 / (before == NO_PREDECESSOR ? PRIOR_VARIANCE : VERSION_VARIANCE);
        if (before != NO_PREDECESSOR)
            fit->diagonal[before] += 1 / VERSION_VARIANCE;
    }
    for (int i = 0; i < fit->meetings->count; i++) {
        const Meeting *meeting = &fit->meetings->items[i];
        double chance = 1 / (1 + exp(-log_odds(fit, meeting, fit->values)));
        double curvature = fit->curvatures[i] = meeting->weight * chance * (1 - chance);
        scatter(fit, meeting, meeting->first_weight - meeting->weight * chance, fit->gradient);
        fit->diagonal[meeting->first] += curvature;
        fit->diagonal[meeting->second] += curvature;
        fit->diagonal[fit->unknowns - 1] += curvature;
    }
}

static void multiply_by_hessian(const Fit *fit, const double *vector, double *product) {
    multiply_by_prior(fit, vector, product);
    for (int i = 0; i < fit->meetings->count; i++) {
        const Meeting *meeting = &fit->meetings->items[i];
        scatter(fit, meeting, fit->curvatures[i] * log_odds(fit, meeting, vector), product);
    }
}

/* Eight sums side by side, which the compiler keeps in vector registers. */
static double dot(const double *a, const double *b, int n) {
    double sums[8] = {0}, total = 0;
    int i = 0;
    for (; i + 8 <= n; i += 8)
#pragma GCC unroll 8
        for (int lane = 0; lane < 8; lane++)
            sums[lane] += a[i + lane] * b[i + lane];
    for (; i < n; i++)
        total += a[i] * b[i];
    for (int lane = 0; lane < 8; lane++)
        total += sums[lane];
    return total;
}

/* Newton's step x solves (negated Hessian) x = gradient. It is found by conjugate gradients with a
 * Jacobi preconditioner, which needs only products with the Hessian, and never the matrix. */
static void solve_for_step(const Fit *fit, double *x) {
    int n = fit->unknowns;
    const double *diagonal = fit->diagonal;
    double *residual = NEW_ARRAY(double, n), *direction = NEW_ARRAY(double, n),
           *product = NEW_ARRAY(double, n);
    for (int i = 0; i < n; i++) {
        x[i] = 0;
        residual[i] = fit->gradient[i];
        direction[i] = fit->gradient[i] / diagonal[i];
    }
    double size = dot(residual, direction, n), enough = size * SOLVE_TOLERANCE;
    for (int iteration = 0; iteration < 10 * n && size > enough; iteration++) {
        multiply_by_hessian(fit, direction, product);
        double length = size / dot(direction, product, n), previous = size;
        size = 0;
        for (int i = 0; i < n; i++) {
            x[i] += length * direction[i];
            residual[i] -= length * product[i];
            size += residual[i] * residual[i] / diagonal[i];
        }
        for (int i = 0; i < n; i++)
            direction[i] = residual[i] / diagonal[i] + size / previous * direction[i];
    }
    free(residual);
    free(direction);
    free(product);
}

/*
 * A step of d in a meeting's log_odds changes its curvature at most e^d-fold. So shortening the
 * step by ln(1 + d) / d, for the largest d, never overshoots. Near the maximum the factor is 1.
 */
static double damping(const Fit *fit, const double *step) {
    double largest = 0;
    FOR_EACH (const Meeting, meeting, fit->meetings)
        if (meeting->weight > 0)
            largest = GREATER(largest, fabs(log_odds(fit, meeting, step)));
    return largest > 0 ? log1p(largest) / largest : 1;
}

static void maximize(Fit *fit) {
    double *step = NEW_ARRAY(double, fit->unknowns);
    differentiate(fit);
    for (int iteration = 0; iteration < MAX_NEWTON_STEPS; iteration++) {
        solve_for_step(fit, step);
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

static double *row_of(double *matrix, int n, int row) {
    return matrix + (size_t)row * (size_t)n;
}

/* Cholesky decomposition in place: L times its transpose is the original matrix. */
static void cholesky(int n, double *matrix) {
    for (int i = 0; i < n; i++) {
        double *row = row_of(matrix, n, i);
        for (int j = 0; j < i; j++) {
            const double *above = row_of(matrix, n, j);
            row[j] = (row[j] - dot(row, above, j)) / above[j];
        }
        row[i] = sqrt(row[i] - dot(row, row, i));
    }
}

/* Solves L x = vector in place, for a vector that is zero before `from`. */
static void substitute_forward(int n, double *lower, int from, double *vector) {
    for (int i = from; i < n; i++) {
        const double *row = row_of(lower, n, i);
        vector[i] = (vector[i] - dot(row + from, vector + from, i - from)) / row[i];
    }
}

/* Its lower triangle. Caller frees. */
static double *negated_hessian(const Fit *fit) {
    size_t n = (size_t)fit->unknowns;
    double *hessian = NEW_ARRAY(double, n *n), *first_move_row = hessian + (n - 1) * n;
    for (int i = 0; i < fit->meetings->count; i++) {
        const Meeting *meeting = &fit->meetings->items[i];
        size_t row = (size_t)GREATER(meeting->first, meeting->second),
               column = (size_t)LESSER(meeting->first, meeting->second);
        hessian[row * n + column] -= fit->curvatures[i];
        scatter(fit, meeting, fit->curvatures[i], first_move_row);
    }
    for (size_t i = 0; i < n; i++) {
        int before = predecessor_of(fit, (int)i);
        hessian[i * n + i] = fit->diagonal[i];
        if (before != NO_PREDECESSOR)
            hessian[i * n + (size_t)before] -= 1 / VERSION_VARIANCE;
    }
    return hessian;
}

/* Each unknown's weight in the mean that ratings are measured from. Caller frees. */
static double *weights_in_mean(const Fit *fit, const Ratings *ratings) {
    double *weights = NEW_ARRAY(double, fit->unknowns), count = 0;
    for (int i = 0; i < fit->unknowns - 1; i++) {
        weights[i] = ratings->players[i].rated;
        if (predecessor_of(fit, i) != NO_PREDECESSOR)
            weights[predecessor_of(fit, i)] = 0;
    }
    for (int i = 0; i < fit->unknowns; i++)
        count += weights[i];
    for (int i = 0; i < fit->unknowns; i++)
        weights[i] /= count;
    return weights;
}

/* With L from the Cholesky decomposition, a weighted sum w of the unknowns has as its variance the
 * squared length of L's inverse times w. For a rating, that sum is the player less the mean. */
static void read_off_ratings(const Fit *fit, Ratings *ratings) {
    int n = fit->unknowns;
    double *lower = negated_hessian(fit), *column = NEW_ARRAY(double, n);
    double *weights = weights_in_mean(fit, ratings), mean = dot(weights, fit->values, n);
    cholesky(n, lower);
    substitute_forward(n, lower, 0, weights);
    for (int j = 0; j < n; j++) {
        for (int i = 0; i < n; i++)
            column[i] = i == j;
        substitute_forward(n, lower, j, column);
        if (j == n - 1) {
            ratings->first_move = elo_rating(fit->values[j], dot(column, column, n));
        } else if (ratings->players[j].rated) {
            for (int i = 0; i < n; i++)
                column[i] -= weights[i];
            ratings->players[j] = elo_rating(fit->values[j] - mean, dot(column, column, n));
        }
    }
    free(lower);
    free(column);
    free(weights);
}

/* How many players are reachable from `start` in the graph of wins, or in that of losses. */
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

/* Marks who is rated, and whether the games alone have a finite fit. Returns how many are rated. */
static int mark_rated(const Meetings *meetings, int player_count, Ratings *ratings) {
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

Ratings elo_fit(const Meetings *meetings, int player_count, const int *predecessors) {
    Ratings ratings = {.players = NEW_ARRAY(Rating, player_count)};
    int rated = mark_rated(meetings, player_count, &ratings), n = player_count + 1;
    if (rated == 0)
        return ratings;
    for (int i = 0; predecessors && i < player_count; i++) {
        assert(predecessors[i] < i);
        ratings.players[i].rated |=
            predecessors[i] != NO_PREDECESSOR && ratings.players[predecessors[i]].rated;
    }
    Fit fit = {meetings,
               predecessors,
               n,
               NEW_ARRAY(double, n),
               NEW_ARRAY(double, n),
               NEW_ARRAY(double, n),
               NEW_ARRAY(double, meetings->count)};
    maximize(&fit);
    read_off_ratings(&fit, &ratings);
    free(fit.values);
    free(fit.gradient);
    free(fit.diagonal);
    free(fit.curvatures);
    return ratings;
}
