/* Any text as an expression, which must have the same value alone and in a batch. */
#include "harness.h"
#include "settings/expression.h"

#include <math.h>

enum { CASES = 3 };

static const double k[CASES] = {1, -2.5, 1e300}, t = 0.25;

static const void *find(void *context, const char *name, Location at, Error *error) {
    (void)context;
    if (strchr("kt", name[0])) return name[0] == 'k' ? k : &t;
    return (void)fail_at(error, at, "unknown name"), NULL;
}

static double read_one(void *context, const void *handle) { return handle == k ? k[*(int *)context] : t; }

static int read_batch(void *context, const void *handle, double *values) {
    (void)context;
    int count = handle == k ? CASES : 1;
    memcpy(values, handle, count * sizeof *values);
    return count;
}

void fuzz(const char *bytes, size_t size) {
    (void)size;
    Arena arena = {.memory = &fuzz_memory};
    Error error = {0};
    const Expression *expression =
        expression_compile(&arena, &(Node){NODE_SCALAR, .text = bytes}, &(ExpressionNames){find}, &error);
    if (explained(expression, &error)) {
        double values[EXPRESSION_BATCH];
        int count = expression_evaluate_batch(expression, read_batch, NULL, values);
        for (int i = 0; i < CASES; i++) {
            double alone = expression_evaluate(expression, read_one, &i), batched = values[count > 1 ? i : 0];
            if (alone != batched && !(isnan(alone) && isnan(batched))) broken("a batch gives the same value", bytes);
        }
    }
    arena_free(&arena);
}
