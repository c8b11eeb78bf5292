/*
 * The ratings are the maximum a posteriori estimate of a Bradley-Terry model with a first-move
 * advantage and a wide Gaussian prior. The log posterior is concave, so damped Newton steps find
 * its one maximum. The error bars come from the inverse of the Hessian there.
 */
#include "referee/stats/elo.h"

#include <math.h>

/* The fit works in natural log-odds. */
#define ELO_PER_UNIT (400 / M_LN10)
#define PRIOR_VARIANCE (1000 / ELO_PER_UNIT * 1000 / ELO_PER_UNIT)
#define Z_95 1.96
#define CONVERGED 1e-7
/* For the squared residual of a linear solve. The next Newton step corrects what is left. */
#define SOLVE_TOLERANCE 1e-10

enum { MAX_NEWTON_STEPS = 200 };

/* The unknowns are each player's rating and then the first-move advantage. */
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

static void differentiate(Fit *fit) {
    for (int i = 0; i < fit->unknowns; i++) {
        fit->gradient[i] = -fit->values[i] / PRIOR_VARIANCE;
        fit->diagonal[i] = 1 / PRIOR_VARIANCE;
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
    for (int i = 0; i < fit->unknowns; i++)
        product[i] = vector[i] / PRIOR_VARIANCE;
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

/* Overwrites the lower triangle of a symmetric positive definite matrix. Caller frees. */
static double *inverse_diagonal(int n, double *matrix) {
    cholesky(n, matrix);
    double *diagonal = NEW_ARRAY(double, n), *column = NEW_ARRAY(double, n);
    /* Entry j is the squared length of column j of L's inverse, which is zero above row j. */
    for (int j = 0; j < n; j++) {
        for (int i = j; i < n; i++) {
            const double *row = row_of(matrix, n, i);
            column[i] = ((i == j) - dot(row + j, column + j, i - j)) / row[i];
        }
        diagonal[j] = dot(column + j, column + j, n - j);
    }
    free(column);
    return diagonal;
}

/* The diagonal of the inverse Hessian. Caller frees. */
static double *variances(const Fit *fit) {
    size_t n = (size_t)fit->unknowns;
    double *hessian = NEW_ARRAY(double, n *n), *first_move_row = hessian + (n - 1) * n;
    for (int i = 0; i < fit->meetings->count; i++) {
        const Meeting *meeting = &fit->meetings->items[i];
        size_t row = (size_t)GREATER(meeting->first, meeting->second),
               column = (size_t)LESSER(meeting->first, meeting->second);
        hessian[row * n + column] -= fit->curvatures[i];
        scatter(fit, meeting, fit->curvatures[i], first_move_row);
    }
    for (size_t i = 0; i < n; i++)
        hessian[i * n + i] = fit->diagonal[i];
    double *variance = inverse_diagonal(fit->unknowns, hessian);
    free(hessian);
    return variance;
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

Ratings elo_fit(const Meetings *meetings, int player_count) {
    Ratings ratings = {.players = NEW_ARRAY(Rating, player_count)};
    int rated = mark_rated(meetings, player_count, &ratings), n = player_count + 1;
    if (rated == 0)
        return ratings;
    Fit fit = {meetings,
               n,
               NEW_ARRAY(double, n),
               NEW_ARRAY(double, n),
               NEW_ARRAY(double, n),
               NEW_ARRAY(double, meetings->count)};
    maximize(&fit);
    double *variance = variances(&fit);
    /* Errors are relative to the mean rating. Only the prior constrains that mean, so its variance
     * is known exactly, and is subtracted. */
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
