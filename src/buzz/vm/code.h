/* The instructions of the register machine. R is the frame's registers, G the robot's globals and K the constant. */
#pragma once

#include "buzz/vm/object.h"

/* Each of these is followed by its twin NAME_K, which takes K in place of its second register. */
#define WITH_CONSTANT(X, name) X(name) X(name##_K)

#define OPCODES(X)                                                                                                     \
    X(MOVE)                       /* R[a] = R[b] */                                                                    \
    X(LOAD)                       /* R[a] = K */                                                                       \
    X(LOAD_SELF)                  /* R[a] = the running closure's self */                                              \
    X(LOAD_CAPTURED)              /* R[a...] = its c captured values */                                                \
    X(GET_GLOBAL)                 /* R[a] = G[b] */                                                                    \
    X(SET_GLOBAL)                 /* G[b] = R[a] */                                                                    \
    X(SET_DEFAULT)                /* the same, unless the host has preset it */                                        \
    X(GET_LAZY)                   /* the same for the host's variable c */                                             \
    X(SET_LAZY)                   /* */                                                                                \
    X(GET_FIELD)                  /* R[a] = R[b].K; c is where K was last found */                                     \
    X(GET_GLOBAL_FIELD)           /* R[a] = G[b].K */                                                                  \
    X(SET_FIELD)                  /* R[b].K = R[a] */                                                                  \
    X(GET_INDEX)                  /* R[a] = R[b][R[c]] */                                                              \
    X(SET_INDEX)                  /* R[b][R[c]] = R[a] */                                                              \
    X(NEW_TABLE)                  /* R[a] = `shape` with the c values R[b...] */                                       \
    X(NEW_CLOSURE)                /* R[a] = `function` with self R[b] and the captured values R[c...] */               \
    WITH_CONSTANT(X, ADD)         /* R[a] = R[b] + R[c] */                                                             \
    WITH_CONSTANT(X, SUBTRACT)    /* */                                                                                \
    WITH_CONSTANT(X, MULTIPLY)    /* */                                                                                \
    WITH_CONSTANT(X, DIVIDE)      /* */                                                                                \
    WITH_CONSTANT(X, MODULO)      /* */                                                                                \
    WITH_CONSTANT(X, POWER)       /* */                                                                                \
    WITH_CONSTANT(X, SHIFT_LEFT)  /* */                                                                                \
    WITH_CONSTANT(X, SHIFT_RIGHT) /* */                                                                                \
    WITH_CONSTANT(X, BIT_AND)     /* */                                                                                \
    WITH_CONSTANT(X, BIT_OR)      /* */                                                                                \
    WITH_CONSTANT(X, AND)         /* */                                                                                \
    WITH_CONSTANT(X, OR)          /* */                                                                                \
    WITH_CONSTANT(X, EQ)          /* R[a] = (R[b] == R[c]) == sense */                                                 \
    WITH_CONSTANT(X, LT)          /* */                                                                                \
    WITH_CONSTANT(X, LE)          /* */                                                                                \
    WITH_CONSTANT(X, GT)          /* */                                                                                \
    WITH_CONSTANT(X, GE)          /* */                                                                                \
    WITH_CONSTANT(X, IF_EQ)       /* jump unless (R[b] == R[other]) == sense */                                        \
    WITH_CONSTANT(X, IF_LT)       /* */                                                                                \
    WITH_CONSTANT(X, IF_LE)       /* */                                                                                \
    WITH_CONSTANT(X, IF_GT)       /* */                                                                                \
    WITH_CONSTANT(X, IF_GE)       /* */                                                                                \
    X(IF)                         /* jump unless the truth of R[b] is `sense` */                                       \
    X(NEGATE)                     /* R[a] = -R[b] */                                                                   \
    X(COMPLEMENT)                 /* */                                                                                \
    X(NOT)                        /* */                                                                                \
    X(JUMP)                       /* forwards */                                                                       \
    X(LOOP)                       /* backwards, paying for the instructions that it passes */                          \
    X(CALL)                       /* R[a] = R[b](the c registers after it); `other` instructions fill them */          \
    X(RETURN)                     /* R[b] */                                                                           \
    X(STATEMENT)                  /* starts a top-level statement, where a shared start may end */

typedef enum Opcode {
#define X(name) OP_##name,
    OPCODES(X)
#undef X
} Opcode;

typedef struct Instruction {
    uint8_t op, sense;
    uint16_t b;
    union {
        struct {
            uint16_t a, c;
        };
        int32_t jump; /* from this instruction */
    };
    union {
        Value constant;
        uint16_t other;
        const Block *shape;
        const struct Function *function;
    };
} Instruction;

enum { MAX_CHECKED_PARAMETERS = 12, ANY_TYPE = 0xff };

/* A function of the script, or a native one. */
typedef struct Function {
    BuzzFunction *call; /* NULL for the script's */
    float (*on_float)(float);
    uint32_t entry, length; /* in the program's code */
    uint16_t parameter_count, frame_size, capture_count;
    bool uses_self;

    bool is_pure, is_member;
    int least_arguments, most_arguments;
    uint8_t accepted[MAX_CHECKED_PARAMETERS]; /* a bit per type; the last serves all further arguments */
    const BuzzNative *native;

    const char *name;  /* NULL for a lambda that is not assigned to anything */
    const char *place; /* names it in messages and checkpoints, whatever code it compiles to */
    uint32_t number;
    Value closure; /* the one closure that serves wherever nothing is captured or bound */
} Function;

static inline unsigned accepted_as_argument(const Function *native, int index) {
    return native->accepted[index < MAX_CHECKED_PARAMETERS ? index : MAX_CHECKED_PARAMETERS - 1];
}
