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

/* An undefined measure makes no condition hold. */
static inline bool expression_is_true(double value) { return value < 0 || value > 0; }
