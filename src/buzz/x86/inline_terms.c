/* Making a trace's terms, and guessing the types of those that only the run will know. */
#include "buzz/x86/inline.h"

#define FOR_TERMS(term, trace) for (Term *term = (trace)->terms; term < (trace)->terms + (trace)->term_count; term++)

static Term *add_term(Trace *trace, Term term) {
    if (trace->term_count == MOST_TERMS) return NULL;
    trace->terms[trace->term_count] = term;
    return &trace->terms[trace->term_count++];
}

static bool is_unknown(const Term *term) { return term->kind == TERM_VARIABLE || term->kind == TERM_FIELD; }

Term *term_constant(Trace *trace, Value constant) { return add_term(trace, (Term){TERM_CONSTANT, .value = constant}); }

Term *term_variable(Trace *trace, Operand place, Value likely) {
    FOR_TERMS(term, trace)
    if (term->kind == TERM_VARIABLE && term->place.base == place.base && term->place.offset == place.offset)
        return term;
    return add_term(trace, (Term){TERM_VARIABLE, .value = likely, .place = place});
}

/* ---- Tables ---- */

static Term *field_of_new_table(Trace *trace, const Term *table, Value key) {
    for (uint32_t i = 0; table->shape && i < table->shape->head.count; i++)
        if (table->shape->items[i] == key) return table->fields[i];
    return term_constant(trace, BUZZ_NIL);
}

Term *term_field(Trace *trace, Term *table, Value key, size_t instruction) {
    if (!table) return NULL;
    if (table->kind == TERM_TABLE) return field_of_new_table(trace, table, key);
    /* Libraries seldom change, but a variable that began with a table of numbers soon holds another. */
    Value known = frozen_field(table->value, key);
    if (known && (table->kind == TERM_CONSTANT || !buzz_is_number(known))) {
        table->needs |= IS_AS_LIKELY;
        return term_constant(trace, known);
    }
    if (!is_unknown(table) || table->needs & (IS_FLOAT | IS_NUMBER)) return NULL;
    table->needs |= IS_TABLE;
    FOR_TERMS(term, trace)
    if (term->kind == TERM_FIELD && term->left == table && term->key == key) return term;
    return add_term(trace, (Term){TERM_FIELD, .left = table, .key = key, .instruction = instruction});
}

Term *term_table(Trace *trace, const Block *shape, Term *const *fields) {
    int count = shape ? (int)shape->head.count : 0;
    Term table = {TERM_TABLE, .shape = shape, .offset = trace->table_bytes};
    table.fields = trace->table_fields + trace->table_field_count;
    if ((trace->table_field_count += count) > MOST_TABLE_FIELDS) return NULL;
    for (int i = 0; i < count; i++) {
        if (!fields[i] || is_closure(fields[i]->value)) return NULL;
        table.fields[i] = fields[i];
        table.fields[i]->needs |= IS_NO_CLOSURE;
    }
    trace->table_bytes += table_size((size_t)count);
    return add_term(trace, table);
}

/* ---- Floats ---- */

/* Makes a term an operand of the next. `type` is IS_FLOAT or IS_NUMBER. */
static bool take_operand(const Trace *trace, Term *term, unsigned type) {
    if (!term || term->kind == TERM_TABLE || term->needs & IS_TABLE) return false;
    if (term->kind == TERM_CONSTANT) return type == IS_FLOAT ? term_is_float(term) : buzz_is_number(term->value);
    term->needs |= term->kind == TERM_FIELD ? IS_FLOAT : type; /* fields are mostly coordinates */
    term->last_use = trace->term_count;
    return true;
}

/* Two integers would give an integer, so one operand must be a float. */
static Term *likelier_float(Opcode op, Term *left, Term *right) {
    if (term_is_float(left) || term_is_float(right)) return term_is_float(left) ? left : right;
    if (left->kind == TERM_FIELD || right->kind == TERM_FIELD) return left->kind == TERM_FIELD ? left : right;
    bool has_integer = left->kind == TERM_CONSTANT || right->kind == TERM_CONSTANT;
    if (has_integer && (op == OP_ADD || op == OP_SUBTRACT)) return NULL; /* that is mostly counting */
    return buzz_is_integer(left->value) || buzz_is_float(right->value) ? right : left;
}

static Term *term_power(Trace *trace, Term *base, const Term *exponent) {
    if (exponent->kind != TERM_CONSTANT || !buzz_is_integer(exponent->value)) return NULL;
    int32_t whole = buzz_as_integer(exponent->value);
    if (whole < 1 || whole > MOST_EXPONENT || !take_operand(trace, base, IS_NUMBER)) return NULL;
    return add_term(trace, (Term){TERM_POWER, .left = base, .exponent = whole});
}

Term *term_arithmetic(Trace *trace, Opcode op, Term *left, Term *right) {
    if (!left || !right) return NULL;
    if (op == OP_POWER) return term_power(trace, left, right);
    bool suits = op <= OP_DIVIDE && take_operand(trace, likelier_float(op, left, right), IS_FLOAT) &&
                 take_operand(trace, left, IS_NUMBER) && take_operand(trace, right, IS_NUMBER);
    return suits ? add_term(trace, (Term){TERM_ARITHMETIC, .left = left, .right = right, .op = op}) : NULL;
}

Term *term_negation(Trace *trace, Term *operand) {
    if (!take_operand(trace, operand, IS_FLOAT)) return NULL;
    return add_term(trace, (Term){TERM_NEGATION, .left = operand});
}

Term *term_native(Trace *trace, const Function *function, Term *argument) {
    if (!function->on_float || !take_operand(trace, argument, IS_FLOAT)) return NULL;
    return add_term(trace, (Term){TERM_NATIVE, .left = argument, .function = function});
}
