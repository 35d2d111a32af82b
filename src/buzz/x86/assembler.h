/* Just enough of an x86-64 assembler for the translator. Nothing's length depends on where it or its target lies. */
#pragma once

#include <stddef.h>
#include <stdint.h>

typedef struct Assembler {
    uint8_t *bytes; /* NULL: only count them */
    size_t length;
} Assembler;

typedef enum Register { RAX, RCX, RDX, RSI = 6, RDI, R8, R9, R10, R11, XMM0 = 0, XMM1 } Register;

typedef struct Operand {
    enum { IN_REGISTER, IN_MEMORY, IN_ARRAY, IN_CODE } kind;
    Register base, index; /* the index counts eight bytes */
    int32_t offset;
} Operand;

static inline Operand in(Register base) { return (Operand){IN_REGISTER, base}; }
static inline Operand at(Register base, int64_t offset) { return (Operand){IN_MEMORY, base, 0, (int32_t)offset}; }
static inline Operand at_item(Register base, int64_t offset, Register index) {
    return (Operand){IN_ARRAY, base, index, (int32_t)offset};
}

/* A place among the assembler's own bytes. Not for an instruction that has an immediate. */
static inline Operand at_code(size_t place) { return (Operand){IN_CODE, 0, 0, (int32_t)place}; }

/* The low byte is the opcode, and the high one a prefix. X86_EXTENSION takes the place of the register. */
#define X86_EXTENSION(number) (0x8000 | (number) << 12)
enum { X86_64_BITS = 0x100, X86_ESCAPED = 0x200, X86_BYTE_IMMEDIATE = 0x400, X86_IMMEDIATE = 0x800 };
enum { X86_SINGLE = 0xf30000 | X86_ESCAPED, X86_DOUBLE = 0xf20000 | X86_ESCAPED, X86_PACKED = 0x660000 | X86_ESCAPED };

typedef enum Mnemonic {
    /* A register, then any operand. */
    X86_LOAD = 0x8b,
    X86_LOAD_64 = X86_LOAD | X86_64_BITS,
    X86_LOAD_8 = 0xb6 | X86_ESCAPED,
    X86_LOAD_16 = 0xb7 | X86_ESCAPED,
    X86_STORE_64 = 0x89 | X86_64_BITS,
    X86_ADDRESS = 0x8d | X86_64_BITS,
    X86_ADD = 0x03,
    X86_SUBTRACT = 0x2b,
    X86_SUBTRACT_64 = X86_SUBTRACT | X86_64_BITS,
    X86_MULTIPLY = 0xaf | X86_ESCAPED,
    X86_AND = 0x23,
    X86_OR = 0x0b,
    X86_COMPARE = 0x3b,
    X86_COMPARE_64 = X86_COMPARE | X86_64_BITS,
    X86_TEST = 0x85,
    X86_TEST_BIT = 0xa3 | X86_ESCAPED, /* the register numbers a bit of the operand; "below" if it is set */
    X86_TEST_64 = X86_TEST | X86_64_BITS,

    X86_LOAD_FLOAT = 0x10 | X86_SINGLE,
    X86_COPY_VECTOR = 0x28 | X86_ESCAPED,
    X86_STORE_HALF_VECTOR = 0xd6 | X86_PACKED,
    X86_STORE_FLOAT = 0x11 | X86_SINGLE,
    X86_LOAD_FLOAT_BITS = 0x6e | X86_PACKED,
    X86_STORE_FLOAT_BITS = 0x7e | X86_PACKED,
    X86_INTEGER_TO_FLOAT = 0x2a | X86_SINGLE,
    X86_FLOAT_TO_DOUBLE = 0x5a | X86_SINGLE,
    X86_DOUBLE_TO_FLOAT = 0x5a | X86_DOUBLE,
    X86_ADD_FLOAT = 0x58 | X86_SINGLE,
    X86_SUBTRACT_FLOAT = 0x5c | X86_SINGLE,
    X86_MULTIPLY_FLOAT = 0x59 | X86_SINGLE,
    X86_DIVIDE_FLOAT = 0x5e | X86_SINGLE,
    X86_SQUARE_ROOT = 0x51 | X86_SINGLE,
    X86_MULTIPLY_DOUBLE = 0x59 | X86_DOUBLE,
    X86_COMPARE_FLOAT = 0x2e | X86_ESCAPED,
    X86_EQUAL_FLOAT = 0xc2 | X86_SINGLE | X86_BYTE_IMMEDIATE,
    X86_OR_VECTOR = 0xeb | X86_PACKED,
    X86_XOR_VECTOR = 0xef | X86_PACKED,

    /* Any operand, then an immediate if they have one. */
    X86_COMPARE_WITH = 0x83 | X86_EXTENSION(7) | X86_BYTE_IMMEDIATE,
    X86_AND_WITH = 0x83 | X86_EXTENSION(4) | X86_BYTE_IMMEDIATE,
    X86_COMPARE_64_WITH = X86_COMPARE_WITH | X86_64_BITS,
    X86_COMPARE_8_WITH = 0x80 | X86_EXTENSION(7) | X86_BYTE_IMMEDIATE,
    X86_COMPARE_LARGE = 0x81 | X86_EXTENSION(7) | X86_IMMEDIATE,
    X86_TEST_8_WITH = 0xf6 | X86_EXTENSION(0) | X86_BYTE_IMMEDIATE,
    X86_SET_TO = 0xc7 | X86_EXTENSION(0) | X86_IMMEDIATE,
    X86_SET_64_TO = 0xc7 | X86_EXTENSION(0) | X86_64_BITS | X86_IMMEDIATE,
    X86_SHIFT_LEFT_64_BY = 0xc1 | X86_EXTENSION(4) | X86_64_BITS | X86_BYTE_IMMEDIATE,
    X86_SHIFT_RIGHT_BY = 0xc1 | X86_EXTENSION(7) | X86_BYTE_IMMEDIATE,
    X86_SHIFT_VECTOR_LEFT_BY = 0x73 | X86_EXTENSION(6) | X86_PACKED | X86_BYTE_IMMEDIATE,
    X86_SHIFT_LEFT_BY_RCX = 0xd3 | X86_EXTENSION(4),
    X86_SHIFT_RIGHT_BY_RCX = 0xd3 | X86_EXTENSION(7),
    X86_NEGATE = 0xf7 | X86_EXTENSION(3),
    X86_DIVIDE = 0xf7 | X86_EXTENSION(7),
    X86_SET_IF = 0x90 | X86_EXTENSION(0) | X86_ESCAPED, /* plus a condition */
    X86_CALL = 0xff | X86_EXTENSION(2),
    X86_JUMP = 0xff | X86_EXTENSION(4),
} Mnemonic;

/* Whole instructions. The first two are followed by a register below R8. */
enum { X86_PUSH = 0x50, X86_POP = 0x58, X86_EXTEND_SIGN = 0x99, X86_RETURN = 0xc3 };

/* Flipping the lowest bit negates one. */
typedef enum Condition {
    IF_BELOW = 2,
    IF_NOT_BELOW,
    IF_EQUAL,
    IF_NOT_EQUAL,
    IF_NOT_ABOVE,
    IF_ABOVE,

    IF_LESS = 12,
    IF_NOT_LESS,
    IF_NOT_GREATER,
    IF_GREATER,
    ALWAYS,
} Condition;

void x86_put(Assembler *assembler, uint64_t value, int bytes);
void x86_with_register(Assembler *assembler, Mnemonic mnemonic, Register reg, Operand operand);
void x86_with_immediate(Assembler *assembler, Mnemonic mnemonic, Operand operand, int32_t immediate);
void x86_load_constant(Assembler *assembler, Register reg, uint64_t constant);
void x86_jump(Assembler *assembler, Condition condition, size_t target);

/* A jump over what is assembled until x86_land is given its result. */
size_t x86_skip(Assembler *assembler, Condition condition);
void x86_land(Assembler *assembler, size_t skip);
