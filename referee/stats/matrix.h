/* The two pieces of linear algebra that ratings need, for symmetric positive definite matrices. */
#pragma once

typedef void MatrixProduct(const void *context, const double *vector, double *product);

/* Solves A x = target by conjugate gradients, given A's diagonal and a way to multiply by A. */
void matrix_solve(int n, MatrixProduct *multiply, const void *context, const double *diagonal,
                  const double *target, double *x);
/* Reads, and overwrites, the lower triangle of an n x n matrix stored by rows. Caller frees. */
double *matrix_inverse_diagonal(int n, double *matrix);
