#include "referee/stats/matrix.h"

#include "base/memory.h"

#include <math.h>

/* Of the squared residual. Newton's method corrects what is left. */
#define SOLVE_TOLERANCE 1e-10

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

void matrix_solve(int n, MatrixProduct *multiply, const void *context, const double *diagonal,
                  const double *target, double *x) {
    double *residual = NEW_ARRAY(double, n), *direction = NEW_ARRAY(double, n),
           *product = NEW_ARRAY(double, n);
    for (int i = 0; i < n; i++) {
        x[i] = 0;
        residual[i] = target[i];
        direction[i] = target[i] / diagonal[i];
    }
    double size = dot(residual, direction, n), enough = size * SOLVE_TOLERANCE;
    for (int turn = 0; turn < 10 * n && size > enough; turn++) {
        multiply(context, direction, product);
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

static double *row_of(double *matrix, int n, int row) {
    return matrix + (size_t)row * (size_t)n;
}

/* Cholesky: leaves L, where L times its transpose is the matrix. */
static void factor(int n, double *matrix) {
    for (int i = 0; i < n; i++) {
        double *row = row_of(matrix, n, i);
        for (int j = 0; j < i; j++) {
            const double *above = row_of(matrix, n, j);
            row[j] = (row[j] - dot(row, above, j)) / above[j];
        }
        row[i] = sqrt(row[i] - dot(row, row, i));
    }
}

double *matrix_inverse_diagonal(int n, double *matrix) {
    factor(n, matrix);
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
