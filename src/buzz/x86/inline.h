/* Inlining a call expression such as `add(sum, scale(seen.offset, 0.5))`, with all the functions that it calls.
 *
 * A *trace* is one such expression, or several in a row. Its instructions are followed with *terms* in place of values,
 * and code is then written for the terms. Floats stay in registers, and a table that does not outlive the trace is
 * never written. Only what has no effects and no branches is followed, and nothing is stored before the last guard has
 * passed. So a guard that fails can start the first expression again in the usual way.
 *
 * Instructions and nursery bytes are charged as if every call and table were real, so the limits fall where they do in
 * the interpreter. */
#pragma once

#include "buzz/x86/translate.h"

typedef enum TermKind {
    TERM_CONSTANT,   /* `value` */
    TERM_VARIABLE,   /* at `place`; `value` is what it is likely to be */
    TERM_FIELD,      /* `left`'s `key`, as `instruction` reads it */
    TERM_TABLE,      /* `shape`, with `fields` */
    TERM_ARITHMETIC, /* `left` `op` `right` */
    TERM_POWER,      /* `left` to the power of `exponent` */
    TERM_NEGATION,   /* of `left` */
    TERM_NATIVE,     /* `function` of `left` */
} TermKind;

/* What guards must make sure of, for a variable or a field. */
enum { IS_FLOAT = 1, IS_NUMBER = 2, IS_TABLE = 4, IS_AS_LIKELY = 8, IS_PRESENT = 16, IS_NO_CLOSURE = 32 };

typedef struct Term {
    TermKind kind;
    unsigned needs;
    int last_use; /* the last term that takes it as a number, or MOST_TERMS if it is stored */
    Value value, key;
    int32_t exponent;
    Operand place;
    struct Term *left, *right;
    Opcode op;
    size_t instruction;
    const Function *function;
    const Block *shape;
    struct Term **fields;
    size_t offset; /* of a table, among the trace's in the nursery */
} Term;

enum { MOST_TERMS = SCRATCH_VALUES, MOST_TABLE_FIELDS = 256, MOST_EXPRESSIONS = 8 };

typedef struct Result {
    int slot;
    Term *term;
} Result;

/* Each term comes after those that it is made of. */
typedef struct Trace {
    Term terms[MOST_TERMS];
    int term_count;
    Term *table_fields[MOST_TABLE_FIELDS];
    int table_field_count;
    Result results[MOST_EXPRESSIONS]; /* a slot has at most one */
    int result_count;
    size_t end; /* the instruction after the last call */

    /* What the real calls would take. */
    int32_t instructions, frames, slots;
    size_t table_bytes;
} Trace;

/* False unless a call expression begins at the present instruction, and can be inlined. */
bool follow_calls(const Translator *t, Trace *trace);

/* The code goes on at the trace's end, or else at what follows it. */
void write_inlined(Translator *t, const Trace *trace);

/* ---- Making terms. These take and give NULL for what cannot be inlined. ---- */

Term *term_constant(Trace *trace, Value constant);
Term *term_variable(Trace *trace, Operand place, Value likely);
Term *term_field(Trace *trace, Term *table, Value key, size_t instruction);
Term *term_table(Trace *trace, const Block *shape, Term *const *fields);
Term *term_arithmetic(Trace *trace, Opcode op, Term *left, Term *right);
Term *term_negation(Trace *trace, Term *operand);
Term *term_native(Trace *trace, const Function *function, Term *argument);

static inline bool term_is_float(const Term *term) {
    return term->kind == TERM_CONSTANT ? buzz_is_float(term->value)
                                       : term->kind >= TERM_ARITHMETIC || term->needs & IS_FLOAT;
}
