/* Stands in for factor.c. No factor is ever made, so none is solved with or freed. */
#include "formation/factor.h"

static bool fail_missing(Error *error) {
    return fail(error, THRONG_BAD_INPUT,
                "this build of Throng has no SuiteSparse, so a formation needs `solve: diffusion`");
}

bool factor_create(Factor *factor, const Matrix *matrix, Error *error) {
    *factor = (Factor){.arena = {matrix->memory}};
    return fail_missing(error);
}

bool factor_null_space(Matrix *matrix, bool *loose, Matrix *null, Error *error) {
    (void)matrix, (void)loose, (void)null;
    return fail_missing(error);
}

void factor_free(Factor *factor) { (void)factor; }
void factor_solve(const Factor *factor, double *vector) { (void)factor, (void)vector; }
void factor_solve_lanes(const Factor *factor, double (*vectors)[FACTOR_LANES]) { (void)factor, (void)vectors; }
void factor_ground(Matrix *matrix, const bool *loose, double damping) { (void)matrix, (void)loose, (void)damping; }
