/* Buzz values, and what a function written in C may do with them.
 *
 * Objects move when the collector runs, but it never runs inside the functions declared here: a value that a native
 * function holds stays good until it returns. A function that gives a value gives BUZZ_FAILED on failure, and one that
 * is handed BUZZ_FAILED fails in turn, so a nest of calls needs one check. */
#pragma once

#include "base/text.h"

#include <string.h>

typedef struct BuzzVm BuzzVm;
typedef struct BuzzBlock BuzzShape;

/* The low three bits are the type. A number is in the high half; any other value is an aligned address. */
typedef uint64_t BuzzValue;

typedef enum BuzzType {
    BUZZ_NIL,
    BUZZ_INTEGER,
    BUZZ_FLOAT,
    BUZZ_STRING,
    BUZZ_TABLE,
    BUZZ_CLOSURE,
    BUZZ_USERDATA,
    BUZZ_FAILED,
} BuzzType;

static inline BuzzType buzz_type(BuzzValue value) { return (BuzzType)(value & 7); }
static inline bool buzz_is_integer(BuzzValue value) { return (uint32_t)value == BUZZ_INTEGER; }
static inline bool buzz_is_float(BuzzValue value) { return (uint32_t)value == BUZZ_FLOAT; }
static inline bool buzz_is_number(BuzzValue value) { return (uint32_t)value - BUZZ_INTEGER < 2; }
static inline bool buzz_is_true(BuzzValue value) { return value > BUZZ_INTEGER; } /* neither nil nor integer 0 */

static inline BuzzValue buzz_integer(int32_t number) { return (uint64_t)(uint32_t)number << 32 | BUZZ_INTEGER; }
static inline int32_t buzz_as_integer(BuzzValue value) { return (int32_t)(value >> 32); }

static inline BuzzValue buzz_float(float number) {
    uint32_t bits;
    memcpy(&bits, &number, sizeof bits);
    return (uint64_t)bits << 32 | BUZZ_FLOAT;
}

static inline float buzz_as_float(BuzzValue value) {
    uint32_t bits = (uint32_t)(value >> 32);
    float number;
    memcpy(&number, &bits, sizeof number);
    return number;
}

/* Either kind of number. */
static inline float buzz_to_float(BuzzValue value) {
    return buzz_is_float(value) ? buzz_as_float(value) : (float)buzz_as_integer(value);
}

static inline double buzz_to_double(BuzzValue value) {
    return buzz_is_float(value) ? (double)buzz_as_float(value) : (double)buzz_as_integer(value);
}

typedef BuzzValue BuzzFunction(BuzzVm *vm, BuzzValue *arguments, int count);

/* Starts the definition of one, which need not use all of its parameters. */
#define NATIVE(name)                                                                                                   \
    BuzzValue name(__attribute__((unused)) BuzzVm *vm, __attribute__((unused)) BuzzValue *arguments,                   \
                   __attribute__((unused)) int count)

enum {
    BUZZ_PURE = 1,       /* the same for every robot, and without effects */
    BUZZ_LAZY = 2,       /* a variable: reading it calls the function, for a global at most once a turn */
    BUZZ_YIELDS = 4,     /* the reference lacks it, so a script's own use of this name wins */
    BUZZ_SENSOR = 8,     /* a lazy global that changes from step to step */
    BUZZ_ON_DEMAND = 16, /* a field that its table has only if the script mentions it, so other scripts' state stays */
    BUZZ_READ_ONLY = 32, /* a lazy member, which an assignment would otherwise hide */
};

/* Lists end with a NULL name. */
typedef struct BuzzNative {
    /* "goto", or "debug.rays.add", which makes the tables on its way. "debug.()" is what calling `debug` does,
     * and "swarm:join" is a method of the handles of one of the language's own classes. */
    const char *name;
    /* A letter each, checked before the call: Integer, Number, String, Table, Function or Any, in lower case.
     * Those after "|" are optional, and a final "*" repeats the last. */
    const char *parameters;
    BuzzFunction *call;
    unsigned flags;
    int variant;              /* for buzz_variant, so that one C function can serve several names */
    float (*on_float)(float); /* optional: does the same for one float, without the cost of a call */
} BuzzNative;

void *buzz_host(const BuzzVm *vm);
int buzz_variant(const BuzzValue *arguments);

/* Both add the script's file and line. buzz_fail gives BUZZ_FAILED. */
BuzzValue buzz_fail(BuzzVm *vm, const char *format, ...) PRINTF_LIKE(2);
BuzzValue buzz_fail_no_memory(BuzzVm *vm);
void buzz_warn(BuzzVm *vm, const char *format, ...) PRINTF_LIKE(2);

BuzzValue buzz_string(BuzzVm *vm, const char *bytes, size_t length);
BuzzValue buzz_table(BuzzVm *vm);
BuzzValue buzz_record(BuzzVm *vm, const BuzzShape *shape, const BuzzValue *values);
BuzzValue buzz_list(BuzzVm *vm, const BuzzValue *values, size_t count); /* with keys from 0 */

/* Records of one shape, made at once. The caller fills in all their values before it returns. */
typedef struct BuzzRecords {
    BuzzValue first; /* BUZZ_FAILED on failure */
    BuzzValue *first_values;
    size_t stride; /* in values */
} BuzzRecords;

BuzzRecords buzz_records(BuzzVm *vm, const BuzzShape *shape, size_t count);

static inline BuzzValue *buzz_record_values(BuzzRecords records, size_t index) {
    return records.first_values + index * records.stride;
}

static inline BuzzValue buzz_record_at(BuzzRecords records, size_t index) {
    return records.first + index * records.stride * sizeof(BuzzValue);
}

/* For a table that the caller has made. */
bool buzz_put(BuzzVm *vm, BuzzValue table, BuzzValue key, BuzzValue value);

/* Nil unless `table` is one that has this field. */
BuzzValue buzz_field(BuzzValue table, const char *name);

/* The same for a key that is an integer or a string. */
BuzzValue buzz_get(BuzzValue table, BuzzValue key);

/* How many keys a table has. They are listed in `keys` if all fit. */
size_t buzz_keys(BuzzValue table, BuzzValue *keys, size_t room);

/* NULL unless the value is a string. */
const char *buzz_text(BuzzValue value);

/* Counts work against the script's limit on instructions. */
bool buzz_spend(BuzzVm *vm, size_t instructions);

/* Joins values as `log` does. The text lasts until the next call; NULL on failure. */
const char *buzz_join(BuzzVm *vm, const BuzzValue *values, int count);
