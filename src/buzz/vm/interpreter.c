/* The loop that runs instructions. Each case does what is common and leaves the rest to a function. */
#include "buzz/vm/access.h"
#include "buzz/vm/arithmetic.h"

SLOW_PATH static bool fail_too_deep(BuzzVm *vm) {
    buzz_fail(vm, "calls nest too deeply for the limit of %d; does a function call itself without end?",
              vm->program->limits.call_depth);
    return false;
}

bool buzz_extend_stack(BuzzVm *vm, const Value *end) {
    size_t needed = (size_t)(end - vm->stack) + STACK_MARGIN, cleared = (size_t)(vm->cleared - vm->stack);
    if (needed + STACK_MARGIN > (size_t)(vm->stack_end - vm->stack)) return fail_too_deep(vm);
    if (needed <= cleared) return true;
    memset(vm->cleared, 0, (needed + STACK_MARGIN - cleared) * sizeof(Value));
    vm->cleared = vm->stack + needed + STACK_MARGIN;
    return true;
}

/* Checks the limits, and pads the arguments at `base` with nil. */
static inline bool prepare_frame(BuzzVm *vm, const Function *function, Value *base, int count) {
    const Value *end = base + function->frame_size;
    if (unlikely(vm->frame == vm->frames_end)) return fail_too_deep(vm);
    if (unlikely(end + STACK_MARGIN > vm->cleared) && !buzz_extend_stack(vm, end)) return false;
    if (unlikely(count < function->parameter_count))
        for (int i = count; i < function->parameter_count; i++) base[i] = BUZZ_NIL;
    return spend(vm, function->length);
}

static inline Value call_native(BuzzVm *vm, const Function *function, Value *arguments, int count) {
    vm->top = arguments + count;
    if (unlikely(count < function->least_arguments || count > function->most_arguments))
        return buzz_fail_arguments(vm, arguments, count);
    for (int i = 0; i < count; i++) {
        unsigned accepted = accepted_as_argument(function, i);
        if (unlikely(!(accepted >> buzz_type(arguments[i]) & 1))) return buzz_fail_arguments(vm, arguments, count);
    }
    if (unlikely(vm->is_rehearsing) && !function->is_pure) return BUZZ_FAILED;
    return function->call(vm, arguments, count);
}

/* What to call in place of something that is no closure. */
SLOW_PATH static Value stand_in(BuzzVm *vm, Value callee) {
    const Class *class = &vm->program->classes[is_table(callee) ? as_table(callee)->head.class : CLASS_NONE];
    for (int i = 0; i < class->count; i++)
        if (string_is(as_string(class->keys[i]), "()", 2)) return class->members[i]->closure;
    return buzz_fail_call(vm, callee);
}

SLOW_PATH static bool bind_fields(BuzzVm *vm, Table *table) {
    for (uint32_t i = 0; i < table->head.count; i++)
        if ((table->own[i] = buzz_bind(vm, table->own[i], tagged(table, BUZZ_TABLE))) == BUZZ_FAILED) return false;
    return true;
}

/* Floats go straight between memory and the vector registers, which is a few cycles less than by way of an integer. */
enum { TYPE_HALF = __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__, NUMBER_HALF = !TYPE_HALF };
typedef uint32_t __attribute__((may_alias)) Half;
typedef float __attribute__((may_alias)) FloatHalf;
typedef float __attribute__((vector_size(8), may_alias)) Halves;

static inline bool holds_float(const Value *slot) { return ((const Half *)slot)[TYPE_HALF] == BUZZ_FLOAT; }
static inline float float_in(const Value *slot) { return ((const FloatHalf *)slot)[NUMBER_HALF]; }

static inline void store_float(Value *slot, float number) {
    const float type = buzz_as_float((Value)BUZZ_FLOAT << 32);
    *(Halves *)slot = TYPE_HALF ? (Halves){number, type} : (Halves){type, number};
}

bool buzz_collect_in_frame(BuzzVm *vm, Value *base) {
    vm->top = frame_end(base);
    return buzz_collect(vm);
}

bool buzz_call_native(BuzzVm *vm, Value *base, Instruction *pc) {
    vm->pc = pc;
    Value result = call_native(vm, as_closure(base[pc->b])->function, base + pc->b + 1, pc->c);
    if (unlikely(result == BUZZ_FAILED)) return false;
    base[pc->a] = result;
    return likely(!vm->wants_collection) || buzz_collect_in_frame(vm, base);
}

// clang-format off
#define DISPATCH() goto *next[pc->op]
#define NEXT() do { pc++; DISPATCH(); } while (0)
#define RESULT(value) do { base[pc->a] = (value); NEXT(); } while (0)
#define BRANCH(truth) do { if ((truth) == pc->sense) NEXT(); pc += pc->jump; DISPATCH(); } while (0)

/* For a result that may be a failure, or may have been allocated. */
#define CHECKED(value) do { vm->pc = pc; x = (value); goto checked_result; } while (0)

#define BOTH_INTEGERS (buzz_is_integer(x) && buzz_is_integer(y))
#define BOTH_FLOATS (buzz_is_float(x) && buzz_is_float(y))
#define BOTH_NUMBERS (buzz_is_number(x) && buzz_is_number(y))
#define X_INTEGER buzz_as_integer(x)
#define Y_INTEGER buzz_as_integer(y)

#define BINARY(name, second, ...)                                                                                      \
    name: x = base[pc->b], y = base[pc->second]; __VA_ARGS__;                                                          \
    name##_K: x = base[pc->b], y = pc->constant; __VA_ARGS__;

#define ARITHMETIC_ON(name, operator, on_integers, is_safe, right)                                                      \
    slot = &base[pc->b];                                                                                               \
    if (likely(holds_float(slot) && holds_float(right))) {                                                             \
        store_float(&base[pc->a], float_in(slot) operator float_in(right));                                            \
        NEXT();                                                                                                        \
    }                                                                                                                  \
    x = *slot, y = *(right);                                                                                           \
    if (likely(BOTH_INTEGERS && (is_safe))) RESULT(buzz_integer(on_integers(X_INTEGER, Y_INTEGER)));                   \
    if (BOTH_NUMBERS && !BOTH_INTEGERS) RESULT(buzz_float(buzz_to_float(x) operator buzz_to_float(y)));                \
    CHECKED(buzz_operate(vm, OP_##name, x, y));

#define ARITHMETIC(name, ...)                                                                                          \
    name: ARITHMETIC_ON(name, __VA_ARGS__, &base[pc->c])                                                               \
    name##_K: ARITHMETIC_ON(name, __VA_ARGS__, &pc->constant)

#define ON_INTEGERS(name, is_safe, result)                                                                             \
    BINARY(name, c,                                                                                                    \
        if (likely(BOTH_INTEGERS && (is_safe))) RESULT(buzz_integer(result));                                          \
        CHECKED(buzz_operate(vm, OP_##name, x, y)))

#define COMPARISON(name, operator)                                                                                     \
    BINARY(name, c,                                                                                                    \
        if (likely(BOTH_INTEGERS)) RESULT(buzz_integer((X_INTEGER operator Y_INTEGER) == pc->sense));                  \
        if (BOTH_NUMBERS) RESULT(buzz_integer((buzz_to_float(x) operator buzz_to_float(y)) == pc->sense));             \
        comparison = OP_##name; goto compare)                                                                          \
    BINARY(IF_##name, other,                                                                                           \
        if (likely(BOTH_INTEGERS)) BRANCH(X_INTEGER operator Y_INTEGER);                                               \
        if (BOTH_NUMBERS) BRANCH(buzz_to_float(x) operator buzz_to_float(y));                                          \
        comparison = OP_##name; goto compare)

Value buzz_interpret(BuzzVm *vm, Instruction *pc, Value *base) {
#define X(name) &&name,
    static const void *const labels[] = {OPCODES(X)};
#undef X
#define X(name) &&try_machine,
    static const void *const to_machine[] = {OPCODES(X)};
#undef X
    const Machine *const machine = &vm->program->machine;
    const void *const *const next = machine->entries ? to_machine : labels;
    Value *const globals = vm->robot->slots;
    Value x, y, *slot;
    Opcode comparison;
    goto *labels[pc->op];

try_machine: {
    const MachineEntry *entry = &machine->entries[pc - vm->code];
    if (entry->resume) {
        Pause pause = machine->enter(vm, base, entry->start);
        if (!pause.pc) return pause.result;
        pc = pause.pc;
        base = pause.base;
    }
    goto *labels[pc->op];
}

MOVE: RESULT(base[pc->b]);
LOAD: RESULT(pc->constant);
LOAD_SELF: RESULT(self_of(base));
LOAD_CAPTURED:
    for (size_t i = 0, count = pc->c, first = pc->a; i < count; i++) base[first + i] = as_closure(base[-1])->captured[i];
    NEXT();

GET_GLOBAL: RESULT(globals[pc->b]);
SET_LAZY: vm->provided &= ~((uint64_t)1 << pc->c);
SET_GLOBAL: globals[pc->b] = base[pc->a]; NEXT();
SET_DEFAULT:
    if (!vm->is_preset[pc->b]) globals[pc->b] = base[pc->a];
    NEXT();
GET_LAZY:
    if (globals[pc->b]) RESULT(globals[pc->b]);
    goto access;

GET_FIELD:
    x = base[pc->b];
    if (likely(is_cached(x, pc))) RESULT(as_table(x)->values[pc->c]);
    goto access;
GET_GLOBAL_FIELD:
    x = globals[pc->b];
    if (likely(is_cached(x, pc))) RESULT(as_table(x)->values[pc->c]);
    goto access;
GET_INDEX:
    if (likely(slot = array_item(base[pc->b], base[pc->c]))) RESULT(*slot);
    goto access;
SET_FIELD:
    if (likely(replace_field(base, pc))) NEXT();
    goto access;
SET_INDEX:
    if (likely(replace_item(base, pc))) NEXT();
access:
    if (unlikely(!buzz_access(vm, base, pc))) return BUZZ_FAILED;
    NEXT();

NEW_TABLE: {
    vm->pc = pc;
    size_t count = pc->c;
    const Value *values = base + pc->b;
    Table *table = new_table(vm, pc->shape, (uint32_t)count);
    if (unlikely(!table)) return BUZZ_FAILED;
    bool has_closure = false;
    for (size_t i = 0; i < count; i++) has_closure |= is_closure(table->own[i] = values[i]);
    if (unlikely(has_closure) && !bind_fields(vm, table)) return BUZZ_FAILED;
    base[pc->a] = tagged(table, BUZZ_TABLE);
    if (likely(!vm->wants_collection)) NEXT();
    goto safe_point;
}
NEW_CLOSURE: {
    vm->pc = pc;
    Closure *closure = new_closure(vm, pc->function, pc->sense ? base[pc->b] : BUZZ_NIL);
    if (unlikely(!closure)) return BUZZ_FAILED;
    for (size_t i = 0; i < closure->head.count; i++) closure->captured[i] = base[pc->c + i];
    base[pc->a] = tagged(closure, BUZZ_CLOSURE);
    goto safe_point;
}

    ARITHMETIC(ADD, +, integer_add, true)
    ARITHMETIC(SUBTRACT, -, integer_subtract, true)
    ARITHMETIC(MULTIPLY, *, integer_multiply, true)
    ARITHMETIC(DIVIDE, /, integer_divide, Y_INTEGER != 0)
    ON_INTEGERS(MODULO, Y_INTEGER != 0, integer_modulo(X_INTEGER, Y_INTEGER))
    ON_INTEGERS(SHIFT_LEFT, true, integer_shift_left(X_INTEGER, Y_INTEGER))
    ON_INTEGERS(SHIFT_RIGHT, true, X_INTEGER >> (Y_INTEGER & 31))
    ON_INTEGERS(BIT_AND, true, X_INTEGER & Y_INTEGER)
    ON_INTEGERS(BIT_OR, true, X_INTEGER | Y_INTEGER)
    BINARY(POWER, c,
        if (buzz_is_float(x) && y == buzz_integer(2)) RESULT(buzz_float(buzz_as_float(x) * buzz_as_float(x)));
        if (buzz_is_number(x) && buzz_is_integer(y) && (uint32_t)Y_INTEGER <= 64)
            RESULT(buzz_float(whole_power(buzz_to_float(x), Y_INTEGER)));
        CHECKED(buzz_operate(vm, OP_POWER, x, y)))
    BINARY(AND, c, RESULT(buzz_integer(buzz_is_true(x) && buzz_is_true(y))))
    BINARY(OR, c, RESULT(buzz_integer(buzz_is_true(x) || buzz_is_true(y))))
    COMPARISON(EQ, ==)
    COMPARISON(LT, <)
    COMPARISON(LE, <=)
    COMPARISON(GT, >)
    COMPARISON(GE, >=)

NEGATE:
    x = base[pc->b];
    if (buzz_is_float(x)) RESULT(buzz_float(-buzz_as_float(x)));
    if (buzz_is_integer(x)) RESULT(buzz_integer(integer_subtract(0, X_INTEGER)));
    CHECKED(buzz_fail_operands(vm, x, x, false));
COMPLEMENT:
    x = base[pc->b];
    if (buzz_is_integer(x)) RESULT(buzz_integer(~X_INTEGER));
    CHECKED(buzz_fail_operands(vm, x, x, true));
NOT: RESULT(buzz_integer(!buzz_is_true(base[pc->b])));

IF: BRANCH(buzz_is_true(base[pc->b]));
LOOP:
    if (unlikely((vm->budget += pc->jump) < 0)) CHECKED(buzz_fail_budget(vm));
    pc += pc->jump;
    DISPATCH();
JUMP:
    pc += pc->jump;
    DISPATCH();

CALL: {
    Value *arguments = base + pc->b + 1;
    vm->pc = pc;
    x = arguments[-1];
    if (unlikely(!is_closure(x))) { x = arguments[-1] = stand_in(vm, x); if (x == BUZZ_FAILED) return BUZZ_FAILED; }
    const Function *function = as_closure(x)->function;
    if (function->on_float && pc->c == 1 && holds_float(arguments)) {
        store_float(&base[pc->a], function->on_float(float_in(arguments)));
        NEXT();
    }
    if (function->call) {
        if (unlikely(!buzz_call_native(vm, base, pc))) return BUZZ_FAILED;
        NEXT();
    }
    if (unlikely(!prepare_frame(vm, function, arguments, pc->c))) return BUZZ_FAILED;
    *vm->frame++ = (Frame){pc, base};
    base = arguments;
    pc = vm->code + function->entry;
    DISPATCH();
}
RETURN: {
    x = base[pc->b];
    const Frame *frame = --vm->frame;
    pc = frame->pc;
    base = frame->base;
    if (!base) return x;
    RESULT(x);
}
STATEMENT:
    if (pc == vm->stop) return BUZZ_NIL;
    vm->statement = pc;
    NEXT();

compare:
    vm->pc = pc;
    x = comparison == OP_EQ && !(x && y) ? buzz_integer(x == y) : buzz_operate(vm, comparison, x, y);
    if (x == BUZZ_FAILED) return BUZZ_FAILED;
    if (pc->op >= OP_IF_EQ) BRANCH(buzz_is_true(x));
    x = buzz_integer(buzz_is_true(x) == pc->sense);
checked_result:
    if (unlikely(x == BUZZ_FAILED)) return BUZZ_FAILED;
    base[pc->a] = x;
safe_point:
    if (unlikely(vm->wants_collection) && !buzz_collect_in_frame(vm, base)) return BUZZ_FAILED;
    NEXT();
}
// clang-format on

Value buzz_call_on_stack(BuzzVm *vm, Value *base, int count) {
    const Function *function = as_closure(base[-1])->function;
    if (!function->call)
        return prepare_frame(vm, function, base, count) ? buzz_enter_function(vm, function, base) : BUZZ_FAILED;
    vm->top = base + count;
    if (!spend(vm, 4) || (vm->wants_collection && !buzz_collect(vm))) return BUZZ_FAILED;
    return call_native(vm, function, base, count);
}
