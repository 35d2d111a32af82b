/* Following a call expression's instructions, and those of the functions that it calls. */
#include "buzz/x86/inline.h"

enum { MOST_FOLLOWED = 256, MOST_SLOTS = 96 };

typedef struct Follower {
    const Translator *t;
    Trace *trace;
    Term *slots[MOST_SLOTS]; /* as on the real stack, from the trace's own frame upwards */
    int followed;
} Follower;

typedef struct Callee {
    const Closure *closure; /* NULL for the trace's own frame */
    int base, depth;
} Callee;

static Term *follow_function(Follower *follower, Callee callee);

static Term *read_slot(Follower *follower, Callee callee, int number) {
    Term *written = callee.base + number < MOST_SLOTS ? follower->slots[callee.base + number] : NULL;
    if (written || callee.closure) return written;
    return term_variable(follower->trace, slot(number), fact_of(follower->t, number).object);
}

static bool write_slot(Follower *follower, Callee callee, int number, Term *term) {
    if (!term || callee.base + number >= MOST_SLOTS) return false;
    follower->slots[callee.base + number] = term;
    return true;
}

static Term *read_global(Follower *follower, int number) {
    return term_variable(follower->trace, global(number), follower->t->program->template->slots[number]);
}

static Term *read_lazy_global(Follower *follower, int number) {
    Term *term = term_variable(follower->trace, global(number), BUZZ_NIL);
    if (term) term->needs |= IS_PRESENT;
    return term;
}

static int32_t larger(int32_t a, int32_t b) { return a > b ? a : b; }

static Term *follow_call(Follower *follower, Callee caller, const Instruction *pc) {
    Trace *trace = follower->trace;
    Term *closure = read_slot(follower, caller, pc->b);
    if (!closure || !is_closure(closure->value)) return NULL;
    closure->needs |= IS_AS_LIKELY;
    Callee callee = {as_closure(closure->value), caller.base + pc->b + 1, caller.depth + 1};
    const Function *function = callee.closure->function;
    if (function->call) return pc->c == 1 ? term_native(trace, function, read_slot(follower, caller, pc->b + 1)) : NULL;
    if (pc->c < function->parameter_count) return NULL;
    trace->instructions += (int32_t)function->length;
    trace->frames = larger(trace->frames, callee.depth);
    trace->slots = larger(trace->slots, callee.base + function->frame_size);
    return follow_function(follower, callee);
}

static Term *follow_arithmetic(Follower *follower, Callee callee, const Instruction *pc) {
    bool has_constant = (pc->op - OP_ADD) % 2;
    Term *left = read_slot(follower, callee, pc->b);
    Term *right = has_constant ? term_constant(follower->trace, pc->constant) : read_slot(follower, callee, pc->c);
    return term_arithmetic(follower->trace, pc->op - has_constant, left, right);
}

/* The term that an instruction puts in its target. */
static Term *follow_value(Follower *follower, Callee callee, size_t index) {
    Trace *trace = follower->trace;
    const Instruction *pc = follower->t->program->code + index;
    switch (pc->op) {
    case OP_MOVE: return read_slot(follower, callee, pc->b);
    case OP_LOAD: return term_constant(trace, pc->constant);
    case OP_LOAD_SELF: return callee.closure ? term_constant(trace, callee.closure->self) : NULL;
    case OP_GET_GLOBAL: return read_global(follower, pc->b);
    case OP_GET_LAZY: return read_lazy_global(follower, pc->b);
    case OP_GET_FIELD: return term_field(trace, read_slot(follower, callee, pc->b), pc->constant, index);
    case OP_GET_GLOBAL_FIELD: return term_field(trace, read_global(follower, pc->b), pc->constant, index);
    case OP_NEGATE: return term_negation(trace, read_slot(follower, callee, pc->b));
    case OP_NEW_TABLE:
        if (callee.base + pc->b + pc->c > MOST_SLOTS) return NULL;
        return term_table(trace, pc->shape, follower->slots + callee.base + pc->b);
    case OP_CALL: return follow_call(follower, callee, pc);
    default: return pc->op >= OP_ADD && pc->op <= OP_POWER_K ? follow_arithmetic(follower, callee, pc) : NULL;
    }
}

static bool follow_instruction(Follower *follower, Callee callee, size_t index) {
    const Instruction *pc = follower->t->program->code + index;
    if (++follower->followed > MOST_FOLLOWED) return false;
    if (pc->op != OP_LOAD_CAPTURED || !callee.closure)
        return write_slot(follower, callee, pc->a, follow_value(follower, callee, index));
    for (int i = 0; i < pc->c; i++)
        if (!write_slot(follower, callee, pc->a + i, term_constant(follower->trace, callee.closure->captured[i])))
            return false;
    return true;
}

static Term *follow_function(Follower *follower, Callee callee) {
    const Instruction *code = follower->t->program->code;
    size_t index = callee.closure->function->entry;
    for (; code[index].op != OP_RETURN; index++)
        if (!follow_instruction(follower, callee, index)) return NULL;
    return read_slot(follower, callee, code[index].b);
}

static void add_result(Trace *trace, Result result) {
    int at = 0;
    while (at < trace->result_count && trace->results[at].slot != result.slot) at++;
    trace->results[at] = result;
    trace->result_count += at == trace->result_count;
}

/* The one at the trace's end. */
static Term *follow_expression(Follower *follower) {
    const Callee own = {0};
    Trace *trace = follower->trace;
    size_t last = follower->t->labels[trace->end].call;
    if (!last) return NULL;
    for (size_t index = trace->end; index < last; index++)
        if (!follow_instruction(follower, own, index)) return NULL;
    const Instruction *call = follower->t->program->code + last;
    const Term *closure = read_slot(follower, own, call->b);
    if (!closure || !is_closure(closure->value) || as_closure(closure->value)->function->call) return NULL;
    Term *result = follow_call(follower, own, call);
    if (!write_slot(follower, own, call->a, result)) return NULL;
    add_result(trace, (Result){call->a, result});
    trace->end = last + 1;
    return result;
}

/* Gives how many expressions were followed. The trace is spoilt unless that is `most`. */
static int follow_expressions(const Translator *t, Trace *trace, int most) {
    *trace = (Trace){.end = t->index};
    Follower follower = {t, trace};
    for (int count = 0; count < most; count++) {
        const Term *result = follow_expression(&follower);
        /* A variable that is passed straight through might be overwritten by another result. */
        if (!result || (count && result->kind == TERM_VARIABLE)) return count;
    }
    return most;
}

static void keep(Term *term) {
    if (term->last_use == MOST_TERMS) return;
    term->last_use = MOST_TERMS;
    for (uint32_t i = 0; term->shape && i < term->shape->head.count; i++) keep(term->fields[i]);
}

bool follow_calls(const Translator *t, Trace *trace) {
    int count = t->labels[t->index].call ? follow_expressions(t, trace, MOST_EXPRESSIONS) : 0;
    if (!count) return false;
    follow_expressions(t, trace, count);
    for (int i = 0; i < trace->result_count; i++) keep(trace->results[i].term);
    return true;
}
