#include "formation/substitute.h"

typedef struct Unknown {
    int formula;  /* its row in `formulas`, plus 1; 0 while it is independent */
    int fresh_at; /* how many were dependent when the formula was last known to name none of them */
    double dependents;
} Unknown;

typedef struct Substitution {
    const Layout *layout;
    Unknown *unknowns;
    int dependent_count;
    Matrix formulas, reduced;
    int *stack;
    size_t depth, stack_capacity;
} Substitution;

static void push_if_stale(Substitution *state, int index) {
    const Unknown *unknown = &state->unknowns[index];
    if (!unknown->formula || unknown->fresh_at == state->dependent_count) return;
    if (RESERVE(state->formulas.memory, state->stack, state->stack_capacity, state->depth + 1))
        state->stack[state->depth++] = index;
    else
        state->formulas.failed = true;
}

static void add_in_independents(const Substitution *state, Matrix *out, int index, double factor) {
    if (state->unknowns[index].formula)
        matrix_add_row(out, &state->formulas, state->unknowns[index].formula - 1, factor);
    else
        matrix_add(out, index, factor);
}

static void rewrite_formula(Substitution *state, Unknown *unknown) {
    Matrix *formulas = &state->formulas;
    for (int i = formulas->start[unknown->formula - 1]; i < formulas->start[unknown->formula]; i++)
        add_in_independents(state, formulas, formulas->entries[i].column, formulas->entries[i].value);
    matrix_end_row(formulas);
    if (!formulas->failed) unknown->formula = formulas->rows;
}

/* Brings an unknown's formula down to the unknowns that are still independent. */
static void refresh(Substitution *state, int index) {
    push_if_stale(state, index);
    while (state->depth && !state->formulas.failed) {
        size_t depth = state->depth;
        Unknown *unknown = &state->unknowns[state->stack[depth - 1]];
        bool names_dependents = false;
        FOR_ENTRIES(entry, &state->formulas, unknown->formula - 1) {
            names_dependents |= state->unknowns[entry->column].formula != 0;
            push_if_stale(state, entry->column);
        }
        if (state->depth > depth) continue;
        if (names_dependents) rewrite_formula(state, unknown);
        unknown->fresh_at = state->dependent_count;
        state->depth--;
    }
}

static bool is_center(const Layout *layout, int unknown) { return unknown % layout->stalk < layout->plan->dimensions; }

/* A centre if there is one, with a large coefficient; of those, the one that the fewest formulas name. */
static MatrixEntry choose_pivot(const Substitution *state) {
    double largest[2] = {0, 0};
    FOR_ENTRIES(entry, &state->reduced, 0) {
        bool center = is_center(state->layout, entry->column);
        largest[center] = fmax(largest[center], fabs(entry->value));
    }
    bool center = largest[true] > 0;
    MatrixEntry pivot = {-1};
    FOR_ENTRIES(entry, &state->reduced, 0) {
        if (is_center(state->layout, entry->column) != center || fabs(entry->value) < largest[center] / 2) continue;
        if (pivot.column < 0 || state->unknowns[entry->column].dependents <= state->unknowns[pivot.column].dependents)
            pivot = *entry;
    }
    return pivot;
}

static void impose(Substitution *state, const Matrix *hard, int row) {
    FOR_ENTRIES(entry, hard, row) refresh(state, entry->column);
    matrix_clear(&state->reduced);
    FOR_ENTRIES(entry, hard, row) add_in_independents(state, &state->reduced, entry->column, entry->value);
    matrix_end_row(&state->reduced);
    if (state->reduced.failed || !state->reduced.count) return; /* an empty row follows from earlier ones */

    MatrixEntry pivot = choose_pivot(state);
    Unknown *unknown = &state->unknowns[pivot.column];
    FOR_ENTRIES(entry, &state->reduced, 0) {
        if (entry->column == pivot.column) continue;
        matrix_add(&state->formulas, entry->column, -entry->value / pivot.value);
        if (is_center(state->layout, entry->column) == is_center(state->layout, pivot.column))
            state->unknowns[entry->column].dependents += unknown->dependents + 1;
    }
    matrix_end_row(&state->formulas);
    if (state->formulas.failed) return;
    unknown->formula = state->formulas.rows;
    unknown->fresh_at = ++state->dependent_count;
}

static bool check_progress(const Substitution *state, const Matrix *hard, Error *error) {
    if (state->formulas.failed || state->reduced.failed) return fail_no_memory(error);
    return state->formulas.count < 4e6 + 32.0 * hard->count ||
           fail(error, THRONG_BAD_INPUT,
                "too many teams hang together by hard links that leave their scales apart; give those links `project` "
                "or `centroid` ends, or move them to the formation's own `links`");
}

static bool find_basis(Substitution *state, const Matrix *hard, Matrix *basis, Error *error) {
    if (!state->unknowns || hard->failed) return fail_no_memory(error);
    for (int row = 0; row < hard->rows; row++) {
        if (!check_progress(state, hard, error)) return false;
        impose(state, hard, row);
    }
    for (int unknown = 0; unknown < basis->columns; unknown++) {
        refresh(state, unknown);
        if (!check_progress(state, hard, error)) return false;
        add_in_independents(state, basis, unknown, 1);
        matrix_end_row(basis);
    }
    return !basis->failed || fail_no_memory(error);
}

bool substitute(const Layout *layout, const Matrix *hard, Matrix *basis, Error *error) {
    const Memory *memory = hard->memory;
    Substitution state = {layout, memory_alloc(memory, layout->unknown_count, sizeof(Unknown)),
                          .formulas = matrix_begin(memory, layout->unknown_count, hard->tolerance),
                          .reduced = matrix_begin(memory, layout->unknown_count, hard->tolerance)};
    *basis = matrix_begin(memory, layout->unknown_count, 0);
    bool ok = find_basis(&state, hard, basis, error);
    matrix_free(&state.formulas);
    matrix_free(&state.reduced);
    memory_free(memory, state.unknowns);
    memory_free(memory, state.stack);
    return ok;
}
