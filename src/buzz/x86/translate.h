/* What the files that turn instructions into x86-64 code share.
 *
 * Each instruction is translated twice. Its *plain* code assumes nothing. Its *specialised* code relies on what the
 * instructions before it have found out since the last *head*, a place that control can reach from elsewhere. A guess
 * that fails leads to the plain code, which leads back at the next head. Both keep the frame up to date.
 *
 * The specialised code may also begin a call expression with an *inlined* version of all of it: see inline.h. */
#pragma once

#include "buzz/vm/vm.h"
#include "buzz/x86/assembler.h"

/* Machine code keeps these in place. All are the caller's to save, so entering it costs next to nothing. */
#define VM RDI
#define BASE RSI
#define ROBOT R8
#define CODE R9

enum { GUESSED_CAPTURES = 4 };

/* Where the pieces of an instruction's code begin. The second of two passes knows them all. */
typedef struct Labels {
    uint32_t specialized, plain;
    uint32_t slow_path; /* a less usual case, which lies out of the way */
    uint32_t pause;
    uint32_t resume; /* after a call; 0 for an instruction that is left to the interpreter */
    uint32_t call;   /* the outermost call whose expression begins here, or 0 */
    uint32_t not_inlined;
    bool is_head;
    Value captured[GUESSED_CAPTURES]; /* the likely objects, where the instruction loads captured values */
} Labels;

static inline uint32_t start_of(const Labels *labels) { return labels->is_head ? labels->specialized : labels->plain; }

typedef struct Fact {
    Value object;  /* of the template, which never changes */
    bool is_sure;  /* or else only likely */
    bool is_float; /* and then it is also in float_register */
} Fact;

/* Facts are kept for the first few slots of a frame. */
enum { FLOAT_REGISTERS = 14, KNOWN_SLOTS = 2 * FLOAT_REGISTERS };

static inline Register float_register(int slot) { return 2 + slot % FLOAT_REGISTERS; }

typedef struct Translator {
    Assembler out;
    const BuzzProgram *program;
    const Instruction *pc;
    size_t index; /* of that instruction */
    Labels *labels;
    bool is_specialized;
    const Labels *inlined;           /* where the trace that is being written begins, or NULL */
    Fact facts[KNOWN_SLOTS], result; /* before the instruction, and of its target */
} Translator;

static inline Fact fact_of(const Translator *t, int slot) {
    return t->is_specialized && slot < KNOWN_SLOTS ? t->facts[slot] : (Fact){0};
}

/* Vector constants at the start of the code, before its table of entries. */
enum { FLOAT_TYPE_AT = 0, SIGN_BIT_AT = 16, ENTRIES_AT = 32 };

#define EMIT(mnemonic, reg, operand) x86_with_register(&t->out, X86_##mnemonic, reg, operand)
#define EMIT_ON(mnemonic, operand, immediate) x86_with_immediate(&t->out, X86_##mnemonic, operand, immediate)

/* A member of the struct that a register points to, whose address carries `tag`. */
#define MEMBER(reg, tag, Struct, member) at(reg, (int64_t)offsetof(Struct, member) - (tag))
#define OF_VM(member) MEMBER(VM, 0, BuzzVm, member)

static inline Operand slot(int number) { return at(BASE, number * (int64_t)sizeof(Value)); }
static inline Operand global(int number) {
    return at(ROBOT, (int64_t)(offsetof(BuzzRobot, slots) + number * sizeof(Value)));
}

static inline Operand number_of(Operand value) {
    value.offset += 4;
    return value;
}

/* In the VM's own copy of the present instruction. */
static inline Operand in_instruction(const Translator *t, size_t offset) {
    return at(CODE, (int64_t)(t->index * sizeof(Instruction) + offset));
}

/* A trace cannot pause, so it starts again in the usual way. */
static inline void pause_if(Translator *t, Condition condition) {
    x86_jump(&t->out, condition, t->inlined ? t->inlined->not_inlined : t->labels[t->index].pause);
}

static inline void jump_by(Translator *t, Condition condition, int32_t instructions) {
    x86_jump(&t->out, condition, start_of(&t->labels[(ptrdiff_t)t->index + instructions]));
}

static inline void copy_value(Translator *t, Operand to, Operand from) {
    EMIT(LOAD_64, RCX, from);
    EMIT(STORE_64, RCX, to);
}

/* Leaves the value, with its tag, in RAX. */
static inline void load_object(Translator *t, Operand value, BuzzType type) {
    EMIT(LOAD_64, RAX, value);
    EMIT(ADDRESS, RCX, at(RAX, -(int)type));
    EMIT_ON(TEST_8_WITH, in(RCX), 7);
    pause_if(t, IF_NOT_EQUAL);
}

/* Goes on in the plain code unless the guess is right. Leaves it in RCX. */
static inline void require_guess(Translator *t, Operand value, Value guess) {
    x86_load_constant(&t->out, RCX, guess);
    EMIT(COMPARE_64, RCX, value);
    x86_jump(&t->out, IF_NOT_EQUAL, t->labels[t->index].plain);
}

static inline void load_pinned_registers(Translator *t) {
    EMIT(LOAD_64, ROBOT, OF_VM(robot));
    EMIT(LOAD_64, CODE, OF_VM(code));
}

/* For OP_ADD to OP_DIVIDE. */
static inline Mnemonic float_arithmetic(Opcode op) {
    static const Mnemonic mnemonics[] = {X86_ADD_FLOAT, X86_SUBTRACT_FLOAT, X86_MULTIPLY_FLOAT, X86_DIVIDE_FLOAT};
    return mnemonics[(op - OP_ADD) / 2];
}

/* A Pause is returned in RAX and RDX. */
static inline void translate_pause(Translator *t) {
    EMIT(ADDRESS, RAX, in_instruction(t, 0));
    EMIT(LOAD_64, RDX, in(BASE));
    x86_put(&t->out, X86_RETURN, 1);
}

/* Instructions on variables and tables; false for any other. */
bool translate_access(Translator *t);

/* Leaves a table in RAX, its keys in R11 and its values in RDX. */
void translate_open_table(Translator *t, Operand table);

/* The place of the instruction's field in the open table, if that is where it was last found. */
Operand translate_cached_field(Translator *t);

/* Pauses unless a value is present, and gives its place back. */
Operand translate_require_present(Translator *t, Operand place);

/* Leaves the nursery's next address in RAX, and the address after `size` bytes in RDX. */
void translate_require_nursery(Translator *t, size_t size);

/* Pauses if RCX holds a closure, which a table would have to bind. */
void translate_refuse_closure(Translator *t);

/* Writes all but the values of a table, `offset` bytes after RAX. */
void translate_table_head(Translator *t, size_t offset, const Block *shape);

/* A field of a table that never changes, or nil. */
Value frozen_field(Value table, Value key);

/* Takes the cost in RCX. */
void translate_pay(Translator *t);

/* Calls the C function in RAX. */
void translate_c_call(Translator *t);

/* Has one of the interpreter's functions do the instruction, which costs less than a pause. */
void translate_by_c(Translator *t, bool (*function)(BuzzVm *, Value *, Instruction *));

/* Gives whether the instruction after the call can still be specialised. */
bool translate_call(Translator *t);
void translate_call_slow_path(Translator *t);
void translate_return(Translator *t);
void translate_loop(Translator *t);

/* Operators and tests. The first gives false, having written nothing, for one that is left to the interpreter. */
bool translate_operator(Translator *t);
void translate_operator_slow_path(Translator *t);

/* Raises XMM0 to a power from 1 to MOST_EXPONENT, as whole_power does. */
enum { MOST_EXPONENT = 64 };
void translate_whole_power(Translator *t, int32_t exponent);

/* Stores the float in XMM0 as a value. */
void translate_store_float(Translator *t, Operand place);

/* Puts the float in XMM0 in the instruction's target. */
void translate_float_result(Translator *t);

/* Loads a float from a slot, or goes to `otherwise`. */
void translate_float_operand(Translator *t, int number, size_t otherwise);
