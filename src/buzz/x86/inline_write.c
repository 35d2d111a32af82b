/* The code for a trace's terms. A term that has no register lives in the VM's scratch value of its
 * number. */
#include "buzz/x86/inline.h"

typedef struct Writer {
    Translator *t;
    const Trace *trace;
    int now;                           /* the term that is being worked out */
    const Term *held[FLOAT_REGISTERS]; /* by float_register */
    bool is_done[MOST_TERMS];          /* its fields have been read, or it has been made */
} Writer;

static int number_in(const Writer *writer, const Term *term) { return (int)(term - writer->trace->terms); }

static Operand scratch_of(const Writer *writer, const Term *term) {
    return at(VM, (int64_t)(offsetof(BuzzVm, scratch) + number_in(writer, term) * sizeof(Value)));
}

/* ---- Registers ---- */

static bool is_wanted_from(const Term *term, int first) { return term && term->last_use >= first; }

static void spill(Writer *writer, int holder, int first_use) {
    Translator *t = writer->t;
    const Term *term = writer->held[holder];
    if (is_wanted_from(term, first_use)) EMIT(STORE_FLOAT, float_register(holder), number_of(scratch_of(writer, term)));
    writer->held[holder] = NULL;
}

static Register take_register(Writer *writer, const Term *term) {
    int holder = 0;
    while (holder < FLOAT_REGISTERS - 1 && is_wanted_from(writer->held[holder], writer->now)) holder++;
    spill(writer, holder, writer->now);
    writer->held[holder] = term;
    return float_register(holder);
}

/* A constant is put in XMM1. */
static Operand float_operand(Writer *writer, const Term *term) {
    Translator *t = writer->t;
    for (int holder = 0; holder < FLOAT_REGISTERS; holder++)
        if (writer->held[holder] == term) return in(float_register(holder));
    if (term->kind == TERM_VARIABLE && term_is_float(term)) return number_of(term->place);
    if (term->kind != TERM_CONSTANT) return number_of(scratch_of(writer, term));
    EMIT_ON(SET_TO, in(RCX), buzz_as_integer(buzz_float(buzz_to_float(term->value))));
    EMIT(LOAD_FLOAT_BITS, XMM1, in(RCX));
    return in(XMM1);
}

static void load_float(Writer *writer, Register reg, const Term *term) {
    Operand operand = float_operand(writer, term);
    x86_with_register(&writer->t->out, operand.kind == IN_REGISTER ? X86_COPY_VECTOR : X86_LOAD_FLOAT, reg, operand);
}

/* ---- Variables and fields ---- */

static void require_type(Translator *t, Operand place, BuzzType type) {
    EMIT_ON(COMPARE_WITH, place, type);
    pause_if(t, IF_NOT_EQUAL);
}

static void load_any_number(Translator *t, Register reg, Operand place) {
    EMIT(LOAD_FLOAT, reg, number_of(place));
    EMIT_ON(COMPARE_WITH, place, BUZZ_FLOAT);
    size_t is_float = x86_skip(&t->out, IF_EQUAL);
    require_type(t, place, BUZZ_INTEGER);
    EMIT(INTEGER_TO_FLOAT, reg, number_of(place));
    x86_land(&t->out, is_float);
}

static void check_variable(Writer *writer, const Term *term) {
    Translator *t = writer->t;
    if (term->needs & IS_AS_LIKELY) {
        x86_load_constant(&t->out, RCX, term->value);
        EMIT(COMPARE_64, RCX, term->place);
        pause_if(t, IF_NOT_EQUAL);
    }
    if (term->needs & IS_FLOAT) {
        require_type(t, term->place, BUZZ_FLOAT);
    } else if (term->needs & IS_NUMBER) {
        load_any_number(t, take_register(writer, term), term->place);
    } else if (!(term->needs & IS_TABLE)) {
        if (term->needs & IS_PRESENT) translate_require_present(t, term->place);
        if (!(term->needs & IS_NO_CLOSURE)) return;
        EMIT(LOAD_64, RCX, term->place);
        translate_refuse_closure(t);
    }
}

static void read_field(Writer *writer, const Term *field) {
    Translator *t = writer->t;
    t->index = field->instruction;
    t->pc = t->program->code + t->index;
    Operand place = translate_cached_field(t);
    if (field->needs & IS_FLOAT) {
        require_type(t, place, BUZZ_FLOAT);
        EMIT(LOAD_FLOAT, take_register(writer, field), number_of(place));
        return;
    }
    copy_value(t, scratch_of(writer, field), place);
    if (field->needs & IS_NO_CLOSURE) translate_refuse_closure(t);
}

static Operand place_of(const Writer *writer, const Term *term) {
    return term->kind == TERM_VARIABLE ? term->place : scratch_of(writer, term);
}

/* All that the trace will want of a table is read at once. */
static void read_fields(Writer *writer, const Term *table) {
    const Trace *trace = writer->trace;
    if (writer->is_done[number_in(writer, table)]) return;
    writer->is_done[number_in(writer, table)] = true;
    translate_open_table(writer->t, place_of(writer, table));
    for (const Term *term = table; term < trace->terms + trace->term_count; term++)
        if (term->kind == TERM_FIELD && term->left == table) read_field(writer, term);
}

/* ---- Arithmetic ---- */

static void call_native(Writer *writer, const Function *function) {
    Translator *t = writer->t;
    if (strcmp(function->name, "math.sqrt") == 0) {
        EMIT(SQUARE_ROOT, XMM0, in(XMM0));
        return;
    }
    for (int holder = 0; holder < FLOAT_REGISTERS; holder++) spill(writer, holder, writer->now + 1);
    x86_load_constant(&t->out, RAX, (uintptr_t)function->on_float);
    translate_c_call(t);
}

static void apply_to_operand(Writer *writer, const Term *term) {
    Translator *t = writer->t;
    load_float(writer, XMM0, term->left);
    if (term->kind == TERM_POWER) translate_whole_power(t, term->exponent);
    if (term->kind == TERM_NEGATION) EMIT(XOR_VECTOR, XMM0, at_code(SIGN_BIT_AT));
    if (term->kind == TERM_NATIVE) call_native(writer, term->function);
    EMIT(COPY_VECTOR, take_register(writer, term), in(XMM0));
}

static void apply_to_operands(Writer *writer, const Term *term) {
    Register reg = take_register(writer, term);
    load_float(writer, reg, term->left);
    x86_with_register(&writer->t->out, float_arithmetic(term->op), reg, float_operand(writer, term->right));
}

static void write_term(Writer *writer, const Term *term) {
    switch (term->kind) {
    case TERM_CONSTANT:
    case TERM_TABLE: break;
    case TERM_VARIABLE: check_variable(writer, term); break;
    case TERM_FIELD: read_fields(writer, term->left); break;
    case TERM_ARITHMETIC: apply_to_operands(writer, term); break;
    default: apply_to_operand(writer, term);
    }
}

/* ---- The result ---- */

static void store_term(Writer *writer, const Term *term, Operand place);

/* RAX holds the address of the trace's first table. */
static void make_table(Writer *writer, const Term *table) {
    if (writer->is_done[number_in(writer, table)]) return;
    writer->is_done[number_in(writer, table)] = true;
    translate_table_head(writer->t, table->offset, table->shape);
    for (uint32_t i = 0; table->shape && i < table->shape->head.count; i++)
        store_term(writer, table->fields[i], at(RAX, (int64_t)(table->offset + table_size(i))));
}

static void store_term(Writer *writer, const Term *term, Operand place) {
    Translator *t = writer->t;
    if (term->kind == TERM_CONSTANT) {
        x86_load_constant(&t->out, RCX, term->value);
    } else if (term->kind == TERM_TABLE) {
        make_table(writer, term);
        EMIT(ADDRESS, RCX, at(RAX, (int64_t)term->offset + BUZZ_TABLE));
    } else if (term->kind == TERM_VARIABLE || !term_is_float(term)) {
        EMIT(LOAD_64, RCX, place_of(writer, term));
    } else {
        load_float(writer, XMM0, term);
        translate_store_float(t, place);
        return;
    }
    EMIT(STORE_64, RCX, place);
}

/* The tables come first, since they may hold what a variable had. */
static void store_results(Writer *writer) {
    const Result *results = writer->trace->results, *end = results + writer->trace->result_count;
    for (const Result *result = results; result < end; result++)
        if (result->term->kind == TERM_TABLE) make_table(writer, result->term);
    for (const Result *result = results; result < end; result++) store_term(writer, result->term, slot(result->slot));
}

/* Real calls would fail at these limits, and so must be made. */
static void require_room_for_calls(Translator *t, const Trace *trace) {
    EMIT(ADDRESS, RCX, slot(trace->slots + 2 * STACK_MARGIN));
    EMIT(COMPARE_64, RCX, OF_VM(stack_end));
    pause_if(t, IF_ABOVE);
    EMIT(LOAD_64, RCX, OF_VM(frame));
    EMIT(ADDRESS, RCX, at(RCX, trace->frames * (int64_t)sizeof(Frame)));
    EMIT(COMPARE_64, RCX, OF_VM(frames_end));
    pause_if(t, IF_ABOVE);
}

/* Paying is the last guard. */
static void charge(Translator *t, const Trace *trace) {
    require_room_for_calls(t, trace);
    if (trace->table_bytes) translate_require_nursery(t, trace->table_bytes);
    EMIT_ON(SET_64_TO, in(RCX), trace->instructions);
    translate_pay(t);
    if (trace->table_bytes) EMIT(STORE_64, RDX, OF_VM(nursery_next));
}

void write_inlined(Translator *t, const Trace *trace) {
    Labels *labels = &t->labels[t->index];
    Translator inner = *t; /* which visits the instructions that read fields */
    inner.inlined = labels;
    Writer writer = {&inner, trace};
    for (; writer.now < trace->term_count; writer.now++) write_term(&writer, &trace->terms[writer.now]);
    charge(&inner, trace);
    store_results(&writer);
    t->out = inner.out;
    x86_jump(&t->out, ALWAYS, start_of(&t->labels[trace->end]));
    labels->not_inlined = (uint32_t)t->out.length;
}
