/* The rigid and elastic solves: hard links substituted, the rest factored, and scales kept within their bounds. */
#pragma once

#include "formation/cascade.h"

/* Limits on an independent scale, or on the length of a complex one whose imaginary part is `partner`. */
typedef struct Bound {
    int unknown, partner; /* `partner` is -1 for a real scale */
    double low, high;
} Bound;

typedef enum Hold { HOLD_NONE, HOLD_LOW, HOLD_HIGH } Hold;

/* Must stay where it was created. */
typedef struct Direct {
    Arena arena;
    const Layout *layout;
    const Equations *energy;
    Matrix basis;
    Matrix recentered;         /* what an elastic solve, whose basis is the identity, moves along instead */
    bool *moving, *moving_now; /* the independent unknowns that are not locked; and are not held either */
    double *locked, *fixed;    /* the values of the locked ones; and of the held ones too */
    bool any_locked;
    Cascade unbounded;

    Bound *bounds;
    int bound_count;
    uint8_t *holds; /* a Hold per bound */
    Cascade held;
    double *gradient, *reduced_gradient, *unheld;
} Direct;

/* Free it even after a failure. */
bool direct_create(Direct *direct, const Layout *layout, const Equations *energy, const Matrix *hard, Error *error);
void direct_free(Direct *direct);

/* `unknowns` come in as the last answer, or 0, and give the first guess at which scales rest on a bound.
 * Allocates, and so may fail, only when the set of scales that rest on a bound changes. */
bool direct_solve(Direct *direct, const double *goals, const double *home, double *unknowns, Error *error);

/* How fast the last solution changes, given how fast the goals do. */
void direct_rates(Direct *direct, const double *goal_rates, double *rates);
