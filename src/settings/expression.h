/* The expression language of target paths, `stop_when`, `when` and computed numbers. Truth is 1 and falsehood 0. */
#pragma once

#include "settings/node.h"

typedef struct Expression Expression;

/* Gives the names that an expression may use. NULL allows none but the constants. */
typedef struct ExpressionNames {
    /* Returns a handle for the name, or NULL with an error. */
    const void *(*find)(void *context, const char *name, Location at, Error *error);
    void *context;
} ExpressionNames;

typedef double ExpressionRead(void *context, const void *handle);

const Expression *expression_compile(Arena *arena, const Node *source, const ExpressionNames *names, Error *error);
double expression_evaluate(const Expression *expression, ExpressionRead *read, void *context);

/* The same for a batch of cases at once. Reading and evaluating both return how many values they wrote: one for each
 * case, or just one if it is the same for all, which is then worked out only once. */
enum { EXPRESSION_BATCH = 64 };
typedef int ExpressionReadBatch(void *context, const void *handle, double *values);
int expression_evaluate_batch(const Expression *expression, ExpressionReadBatch *read, void *context, double *values);

/* An undefined measure makes no condition hold. */
static inline bool expression_is_true(double value) { return value < 0 || value > 0; }
