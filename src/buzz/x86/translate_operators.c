/* Arithmetic, comparisons and logic on numbers. The likelier type comes first, and the others are set aside. */
#include "buzz/x86/translate.h"

typedef struct Input {
    Operand at;
    BuzzType type;   /* BUZZ_FAILED where only the run will tell */
    Register holder; /* of a float that is in one; XMM0 never is */
} Input;

static Input input_in(const Translator *t, int number) {
    return fact_of(t, number).is_float ? (Input){slot(number), BUZZ_FLOAT, float_register(number)}
                                       : (Input){slot(number), BUZZ_FAILED};
}

typedef struct Binary {
    Opcode op; /* without its _K or IF_ */
    bool branches;
    Input left, right;
} Binary;

static bool is_binary(Opcode op) { return op >= OP_ADD && op <= OP_IF_GE_K; }

static Binary binary_of(const Translator *t) {
    const Instruction *pc = t->pc;
    bool has_constant = (pc->op - OP_ADD) % 2, branches = pc->op >= OP_IF_EQ;
    Input constant = {in_instruction(t, offsetof(Instruction, constant)), buzz_type(pc->constant)};
    return (Binary){pc->op - has_constant - (branches ? OP_IF_EQ - OP_EQ : 0), branches, input_in(t, pc->b),
                    has_constant ? constant : input_in(t, branches ? pc->other : pc->c)};
}

static void require_type(Translator *t, Input input, BuzzType type, size_t otherwise) {
    if (input.type != BUZZ_FAILED) return;
    EMIT_ON(COMPARE_WITH, input.at, type);
    x86_jump(&t->out, IF_NOT_EQUAL, otherwise);
}

void translate_store_float(Translator *t, Operand place) {
    EMIT_ON(SHIFT_VECTOR_LEFT_BY, in(XMM0), 32);
    EMIT(OR_VECTOR, XMM0, at_code(FLOAT_TYPE_AT));
    EMIT(STORE_HALF_VECTOR, XMM0, place);
}

void translate_float_result(Translator *t) {
    t->result.is_float = t->is_specialized && t->pc->a < KNOWN_SLOTS;
    if (t->result.is_float) EMIT(COPY_VECTOR, float_register(t->pc->a), in(XMM0));
    translate_store_float(t, slot(t->pc->a));
}

static void integer_result(Translator *t) {
    EMIT_ON(SHIFT_LEFT_64_BY, in(RAX), 32);
    EMIT(ADDRESS, RAX, at(RAX, BUZZ_INTEGER));
    EMIT(STORE_64, RAX, slot(t->pc->a));
}

static void condition_into(Translator *t, Register reg, Condition condition) {
    EMIT_ON(SET_IF + condition, in(reg), 0);
    EMIT(LOAD_8, reg, in(reg));
}

static void conclude_test(Translator *t, bool branches, Condition holds) {
    Condition agrees = holds ^ !t->pc->sense;
    if (branches)
        jump_by(t, agrees ^ 1, t->pc->jump);
    else {
        condition_into(t, RAX, agrees);
        integer_result(t);
    }
}

static void divide_integers(Translator *t, Opcode op) {
    EMIT(TEST, RCX, in(RCX));
    pause_if(t, IF_NOT_GREATER);
    x86_put(&t->out, X86_EXTEND_SIGN, 1);
    EMIT_ON(DIVIDE, in(RCX), 0);
    if (op == OP_DIVIDE) return;
    EMIT(LOAD, RAX, in(RDX));
    EMIT_ON(SHIFT_RIGHT_BY, in(RDX), 31);
    EMIT(AND, RDX, in(RCX));
    EMIT(ADD, RAX, in(RDX));
}

static void on_integers(Translator *t, Binary binary) {
    static const Condition conditions[] = {IF_EQUAL, IF_LESS, IF_NOT_GREATER, IF_GREATER, IF_NOT_LESS};
    Operand right = number_of(binary.right.at);
    EMIT(LOAD, RAX, number_of(binary.left.at));
    switch (binary.op) {
    case OP_ADD: EMIT(ADD, RAX, right); break;
    case OP_SUBTRACT: EMIT(SUBTRACT, RAX, right); break;
    case OP_MULTIPLY: EMIT(MULTIPLY, RAX, right); break;
    case OP_BIT_AND: EMIT(AND, RAX, right); break;
    case OP_BIT_OR: EMIT(OR, RAX, right); break;
    case OP_SHIFT_LEFT:
        EMIT(LOAD, RCX, right);
        EMIT_ON(SHIFT_LEFT_BY_RCX, in(RAX), 0);
        break;
    case OP_SHIFT_RIGHT:
        EMIT(LOAD, RCX, right);
        EMIT_ON(SHIFT_RIGHT_BY_RCX, in(RAX), 0);
        break;
    case OP_DIVIDE:
    case OP_MODULO:
        EMIT(LOAD, RCX, right);
        divide_integers(t, binary.op);
        break;
    default:
        EMIT(COMPARE, RAX, right);
        conclude_test(t, binary.branches, conditions[(binary.op - OP_EQ) / 2]);
        return;
    }
    integer_result(t);
}

/* On XMM0 and XMM1. With a NaN, neither is above the other nor equal to it. */
static void on_floats(Translator *t, Binary binary) {
    if (binary.op <= OP_DIVIDE) {
        x86_with_register(&t->out, float_arithmetic(binary.op), XMM0, in(XMM1));
        translate_float_result(t);
    } else if (binary.op == OP_EQ) {
        EMIT(EQUAL_FLOAT, XMM0, in(XMM1));
        EMIT(STORE_FLOAT_BITS, XMM0, in(RAX));
        EMIT(TEST, RAX, in(RAX));
        conclude_test(t, binary.branches, IF_NOT_EQUAL);
    } else {
        bool is_less = binary.op <= OP_LE;
        EMIT(COMPARE_FLOAT, is_less ? XMM1 : XMM0, in(is_less ? XMM0 : XMM1));
        conclude_test(t, binary.branches, binary.op == OP_LT || binary.op == OP_GT ? IF_ABOVE : IF_NOT_BELOW);
    }
}

static void load_as_float(Translator *t, Register reg, Input input) {
    if (input.holder)
        EMIT(COPY_VECTOR, reg, in(input.holder));
    else
        EMIT(LOAD_FLOAT, reg, number_of(input.at));
    if (input.type == BUZZ_INTEGER) EMIT(INTEGER_TO_FLOAT, reg, number_of(input.at));
}

void translate_float_operand(Translator *t, int number, size_t otherwise) {
    require_type(t, input_in(t, number), BUZZ_FLOAT, otherwise);
    load_as_float(t, XMM0, input_in(t, number));
}

static void load_any_number(Translator *t, Register reg, Input input) {
    load_as_float(t, reg, input);
    if (input.type != BUZZ_FAILED) return;
    EMIT_ON(COMPARE_WITH, input.at, BUZZ_FLOAT);
    size_t is_float = x86_skip(&t->out, IF_EQUAL);
    require_type(t, input, BUZZ_INTEGER, t->labels[t->index].pause);
    EMIT(INTEGER_TO_FLOAT, reg, number_of(input.at));
    x86_land(&t->out, is_float);
}

static bool takes_floats(Opcode op) { return op <= OP_DIVIDE || op >= OP_EQ; }

/* Adding or comparing with a whole constant is mostly counting. */
static bool expects_integers(Binary binary) {
    return !takes_floats(binary.op) || (binary.left.type != BUZZ_FLOAT && binary.right.type == BUZZ_INTEGER &&
                                        binary.op != OP_MULTIPLY && binary.op != OP_DIVIDE);
}

void translate_whole_power(Translator *t, int32_t exponent) {
    if (exponent == 2) {
        EMIT(MULTIPLY_FLOAT, XMM0, in(XMM0));
        return;
    }
    EMIT(FLOAT_TO_DOUBLE, XMM0, in(XMM0));
    for (; exponent % 2 == 0; exponent /= 2) EMIT(MULTIPLY_DOUBLE, XMM0, in(XMM0));
    if (exponent > 1) EMIT(COPY_VECTOR, XMM1, in(XMM0));
    while (exponent /= 2) {
        EMIT(MULTIPLY_DOUBLE, XMM1, in(XMM1));
        if (exponent % 2) EMIT(MULTIPLY_DOUBLE, XMM0, in(XMM1));
    }
    EMIT(DOUBLE_TO_FLOAT, XMM0, in(XMM0));
}

static bool translate_power(Translator *t, Binary binary) {
    int32_t exponent = buzz_as_integer(t->pc->constant);
    if (binary.right.type != BUZZ_INTEGER || exponent < 1 || exponent > MOST_EXPONENT) return false;
    translate_float_operand(t, t->pc->b, t->labels[t->index].pause);
    translate_whole_power(t, exponent);
    translate_float_result(t);
    return true;
}

static void truth_into(Translator *t, Register reg, Operand value, bool sense) {
    EMIT_ON(COMPARE_64_WITH, value, BUZZ_INTEGER);
    condition_into(t, reg, sense ? IF_ABOVE : IF_NOT_ABOVE);
}

/* A state machine's test, such as `state == "joined"`. The program has one copy of each of its own strings. */
static bool compare_with_word(Translator *t, Binary binary) {
    if (as_string(t->pc->constant)->head.count >= COMPARED_BYTES_PER_INSTRUCTION) return false;
    load_object(t, binary.left.at, BUZZ_STRING);
    EMIT_ON(COMPARE_8_WITH, MEMBER(RAX, BUZZ_STRING, String, head.age), AGE_CONSTANT);
    pause_if(t, IF_NOT_EQUAL);
    EMIT(LOAD_64, RCX, OF_VM(budget));
    EMIT(ADDRESS, RCX, at(RCX, -COST_OF_COMPARING_TEXTS));
    EMIT(STORE_64, RCX, OF_VM(budget));
    EMIT(COMPARE_64, RAX, binary.right.at);
    conclude_test(t, binary.branches, IF_EQUAL);
    return true;
}

static bool translate_binary(Translator *t, Binary binary) {
    if (binary.op == OP_POWER) return translate_power(t, binary);
    if (binary.op == OP_AND || binary.op == OP_OR) {
        truth_into(t, RAX, binary.left.at, true);
        truth_into(t, RCX, binary.right.at, true);
        x86_with_register(&t->out, binary.op == OP_AND ? X86_AND : X86_OR, RAX, in(RCX));
        integer_result(t);
        return true;
    }
    if (binary.op == OP_EQ && binary.right.type == BUZZ_NIL) {
        EMIT_ON(COMPARE_64_WITH, binary.left.at, BUZZ_NIL);
        conclude_test(t, binary.branches, IF_EQUAL);
        return true;
    }
    if (binary.op == OP_EQ && binary.right.type == BUZZ_STRING) return compare_with_word(t, binary);
    BuzzType known = binary.right.type, expected = expects_integers(binary) ? BUZZ_INTEGER : BUZZ_FLOAT;
    if (known != BUZZ_FAILED && known != BUZZ_INTEGER && known != expected) return false;
    if (binary.left.type != BUZZ_FAILED && binary.left.type != expected) return false;
    require_type(t, binary.left, expected, t->labels[t->index].slow_path);
    require_type(t, binary.right, expected, t->labels[t->index].slow_path);
    if (expected == BUZZ_INTEGER)
        on_integers(t, binary);
    else {
        load_as_float(t, XMM0, binary.left);
        load_as_float(t, XMM1, binary.right);
        on_floats(t, binary);
    }
    return true;
}

bool translate_operator(Translator *t) {
    Input operand = input_in(t, t->pc->b);
    switch (t->pc->op) {
    case OP_IF:
        EMIT_ON(COMPARE_64_WITH, operand.at, BUZZ_INTEGER);
        conclude_test(t, true, IF_ABOVE);
        return true;
    case OP_NOT:
        truth_into(t, RAX, operand.at, false);
        integer_result(t);
        return true;
    case OP_NEGATE:
        translate_float_operand(t, t->pc->b, t->labels[t->index].slow_path);
        EMIT(XOR_VECTOR, XMM0, at_code(SIGN_BIT_AT));
        translate_float_result(t);
        return true;
    default: return is_binary(t->pc->op) && translate_binary(t, binary_of(t));
    }
}

static void binary_slow_path(Translator *t, Binary binary) {
    if (!takes_floats(binary.op) || binary.right.type == BUZZ_NIL || binary.right.type == BUZZ_STRING) return;
    if (!expects_integers(binary) && binary.right.type != BUZZ_FLOAT) {
        EMIT_ON(COMPARE_WITH, binary.left.at, BUZZ_INTEGER);
        size_t left_differs = x86_skip(&t->out, IF_NOT_EQUAL);
        EMIT_ON(COMPARE_WITH, binary.right.at, BUZZ_INTEGER);
        size_t right_differs = x86_skip(&t->out, IF_NOT_EQUAL);
        on_integers(t, binary);
        jump_by(t, ALWAYS, 1);
        x86_land(&t->out, left_differs);
        x86_land(&t->out, right_differs);
    }
    load_any_number(t, XMM0, binary.left);
    load_any_number(t, XMM1, binary.right);
    on_floats(t, binary);
    jump_by(t, ALWAYS, 1);
}

void translate_operator_slow_path(Translator *t) {
    if (is_binary(t->pc->op)) binary_slow_path(t, binary_of(t));
    if (t->pc->op != OP_NEGATE) return;
    require_type(t, (Input){slot(t->pc->b), BUZZ_FAILED}, BUZZ_INTEGER, t->labels[t->index].pause);
    EMIT(LOAD, RAX, number_of(slot(t->pc->b)));
    EMIT_ON(NEGATE, in(RAX), 0);
    integer_result(t);
    jump_by(t, ALWAYS, 1);
}
