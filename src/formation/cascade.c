#include "formation/cascade.h"

/* Free directions come out of a factorisation, so they carry more noise than the rows do. */
#define FREE_TOLERANCE 1e-9

static bool is_identity(const Matrix *matrix) {
    bool same = matrix->rows == matrix->columns && matrix->count == matrix->rows;
    for (int i = 0; same && i < matrix->rows; i++)
        same = matrix->start[i] == i && matrix->entries[i].column == i && matrix->entries[i].value == 1;
    return same;
}

static bool factor_level(Cascade *cascade, const Equations *equations, double tolerance, Error *error) {
    Level *level = &cascade->levels[cascade->level_count++];
    level->equations = equations;
    Matrix rows = matrix_product(&equations->matrix, &level->directions, tolerance);
    bool ok = least_squares_create(&level->problem, &rows, equations->weights, equations->even_weights, error);
    matrix_free(&rows);
    return ok;
}

/* Hands what the last level left free to the next. */
static bool pass_on_freedom(Cascade *cascade, Error *error) {
    Level *next = &cascade->levels[cascade->level_count], *last = next - 1;
    Matrix null = matrix_transpose(&last->problem.null);
    next->directions = matrix_product(&last->directions, &null, FREE_TOLERANCE);
    matrix_free(&null);
    return !next->directions.failed || fail_no_memory(error);
}

static void mark_free_teams(Cascade *cascade, const Layout *layout) {
    const int *start = cascade->levels[LEVEL_SCALES].directions.start;
    for (int team = 0; team < layout->plan->part_count; team++) {
        int first = layout->teams[team].first_body, end = first + layout_body_count(layout, team);
        cascade->free_teams[team] = start[end * layout->stalk] > start[first * layout->stalk];
    }
}

bool cascade_create(Cascade *cascade, const Layout *layout, const Equations *energy, const Matrix *basis,
                    const bool *moving, Error *error) {
    *cascade = (Cascade){basis->memory};
    cascade->free_teams = memory_alloc(cascade->memory, layout->plan->part_count, sizeof(bool));
    if (!cascade->free_teams) return fail_no_memory(error);
    cascade->levels[LEVEL_ENERGY].directions = matrix_keep_columns(basis, moving);
    if (!factor_level(cascade, energy, energy->matrix.tolerance, error)) return false;
    Level *first = &cascade->levels[LEVEL_ENERGY];
    first->is_identity = is_identity(&first->directions);
    while (first->first_goal < energy->matrix.rows && energy->goal[first->first_goal] == GOAL_ZERO) first->first_goal++;
    if (!cascade_nullity(cascade)) return true;

    if (!pass_on_freedom(cascade, error)) return false;
    mark_free_teams(cascade, layout);
    cascade->scales = equations_of_scales(layout, cascade->free_teams, cascade->memory);
    if (!factor_level(cascade, &cascade->scales, FREE_TOLERANCE, error)) return false;
    if (!cascade->levels[LEVEL_SCALES].problem.null.rows) return true;

    cascade->positions = equations_of_positions(layout, cascade->free_teams, cascade->memory);
    return pass_on_freedom(cascade, error) && factor_level(cascade, &cascade->positions, FREE_TOLERANCE, error);
}

void cascade_free(Cascade *cascade) {
    for (int i = 0; i < LEVEL_COUNT; i++) {
        matrix_free(&cascade->levels[i].directions);
        least_squares_free(&cascade->levels[i].problem);
    }
    equations_free(&cascade->scales);
    equations_free(&cascade->positions);
    memory_free(cascade->memory, cascade->free_teams);
    *cascade = (Cascade){0};
}

static void solve_level(const Level *level, const double *goals, bool displaced, double *unknowns) {
    const Matrix *rows = &level->equations->matrix;
    double *wanted = level->problem.wanted;
    LeastSquares problem = level->problem;
    problem.first_wanted = displaced ? 0 : level->first_goal;
    for (int row = problem.first_wanted; row < rows->rows; row++)
        wanted[row] = goals ? goals[level->equations->goal[row]] : 0;
    for (int row = 0; displaced && row < rows->rows; row++) wanted[row] -= matrix_row_times(rows, row, unknowns);
    least_squares_solve(&problem);
    for (int i = 0; i < level->directions.rows; i++)
        unknowns[i] +=
            level->is_identity ? problem.solution[i] : matrix_row_times(&level->directions, i, problem.solution);
}

void cascade_solve(const Cascade *cascade, const double *goals, const double *home, bool displaced, double *unknowns) {
    solve_level(&cascade->levels[LEVEL_ENERGY], goals, displaced, unknowns);
    cascade_break_ties(cascade, goals, home, unknowns);
}

void cascade_break_ties(const Cascade *cascade, const double *goals, const double *home, double *unknowns) {
    for (int i = LEVEL_SCALES; i < cascade->level_count; i++)
        solve_level(&cascade->levels[i], i == LEVEL_POSITIONS ? home : goals, true, unknowns);
}
