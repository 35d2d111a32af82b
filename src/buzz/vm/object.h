/* How strings, tables and closures lie in memory. */
#pragma once

#include "buzz/buzz.h"

#define likely(condition) __builtin_expect(!!(condition), 1)
#define unlikely(condition) __builtin_expect(!!(condition), 0)
#define SLOW_PATH __attribute__((noinline))

typedef BuzzValue Value;

typedef enum Kind {
    KIND_STRING = BUZZ_STRING,
    KIND_TABLE = BUZZ_TABLE,
    KIND_CLOSURE = BUZZ_CLOSURE,
    KIND_USERDATA = BUZZ_USERDATA,
    KIND_SHAPE,
    KIND_DICTIONARY,
    KIND_ARRAY,
    KIND_MOVED,
} Kind;

/* Bits, so that a collection can name the ages that it moves. */
typedef enum Age {
    AGE_CONSTANT = 0, /* part of the program's code */
    AGE_YOUNG = 1,    /* in a VM's nursery */
    AGE_OLD = 2,      /* in a robot's heap */
    AGE_FROZEN = 4,   /* shared by all robots; one that writes to it first takes a copy */
} Age;

/* Every object starts with this and has at least eight more bytes, where a moved one keeps its new address. */
typedef struct Object {
    uint8_t kind, age;
    uint16_t class; /* of a table: see Class */
    uint32_t count;
} Object;

/* Userdata has this form too. Strings are compared by their bytes: only the program's own are interned. */
typedef struct String {
    Object head;   /* counts bytes */
    uint32_t hash; /* 0 until needed */
    char bytes[];  /* terminated */
} String;

/* A table's storage, whose head counts its capacity. One of:
 * - a shape: keys in walking order. It never changes, so tables share it.
 * - a dictionary: keys in order of arrival, then their values, then a hash index twice as long.
 * - an array: the values of the keys 0, 1, 2... */
typedef struct BuzzBlock {
    Object head;
    uint64_t live; /* values that are not nil; unused by shapes */
    Value items[];
} Block;

/* A field is a key and a value at one index, which code remembers as its inline cache. Nil marks an absent one. */
typedef struct Table {
    Object head;   /* counts fields */
    Block *keys;   /* a shape, a dictionary, or NULL */
    Value *values; /* `own` for a shape, inside the dictionary, or NULL */
    Block *array;  /* or NULL */
    Value own[];
} Table;

typedef struct Closure {
    Object head; /* counts captured values */
    const struct Function *function;
    Value self;
    Value origin; /* of a copy made to bind `self`: the closure that it is equal to */
    Value captured[];
} Closure;

static inline bool is_object(Value value) { return buzz_type(value) >= BUZZ_STRING; }
static inline bool is_string(Value value) { return buzz_type(value) == BUZZ_STRING; }
static inline bool is_table(Value value) { return buzz_type(value) == BUZZ_TABLE; }
static inline bool is_closure(Value value) { return buzz_type(value) == BUZZ_CLOSURE; }

// NOLINTNEXTLINE(performance-no-int-to-ptr): values are tagged addresses
static inline void *untag(Value value, BuzzType type) { return (void *)(uintptr_t)(value - type); }
static inline Object *as_object(Value value) { return untag(value, buzz_type(value)); }
static inline String *as_string(Value value) { return untag(value, BUZZ_STRING); }
static inline String *as_userdata(Value value) { return untag(value, BUZZ_USERDATA); }
static inline Table *as_table(Value value) { return untag(value, BUZZ_TABLE); }
static inline Closure *as_closure(Value value) { return untag(value, BUZZ_CLOSURE); }

static inline Value tagged(const void *object, BuzzType type) { return (Value)(uintptr_t)object + type; }
static inline Value tagged_or_failed(const void *object, BuzzType type) {
    return object ? tagged(object, type) : BUZZ_FAILED;
}

/* A block travels as userdata while it is on the stack, where no script can see it. */
static inline Block *as_block(Value value) { return untag(value, BUZZ_USERDATA); }

static inline size_t string_size(size_t length) { return (offsetof(String, bytes) + length + 8) & ~(size_t)7; }
static inline size_t table_size(size_t own) { return sizeof(Table) + own * sizeof(Value); }
static inline size_t closure_size(size_t captured) { return sizeof(Closure) + captured * sizeof(Value); }
static inline size_t block_size(Kind kind, size_t capacity) {
    return sizeof(Block) + capacity * sizeof(Value) * (kind == KIND_DICTIONARY ? 3 : 1);
}

static inline bool has_shape(const Table *table) { return table->values == table->own; }

/* Never 0. */
static inline uint32_t hash_bytes(const char *bytes, size_t length) {
    uint32_t hash = 2166136261u;
    for (size_t i = 0; i < length; i++) hash = (hash ^ (unsigned char)bytes[i]) * 16777619u;
    return (hash ^ hash >> 15) | 0x80000000u;
}

/* Shared strings have theirs from the start, so no two threads write one. */
static inline uint32_t string_hash(String *string) {
    if (!string->hash) string->hash = hash_bytes(string->bytes, string->head.count);
    return string->hash;
}

/* Keys and topics are mostly so short that calling memcmp would cost more than comparing them. */
static inline bool same_bytes(const char *a, const char *b, size_t length) {
    if (length > 16) return memcmp(a, b, length) == 0;
    if (length >= 8) return memcmp(a, b, 8) == 0 && memcmp(a + length - 8, b + length - 8, 8) == 0;
    if (length >= 4) return memcmp(a, b, 4) == 0 && memcmp(a + length - 4, b + length - 4, 4) == 0;
    return !length || (a[0] == b[0] && a[length / 2] == b[length / 2] && a[length - 1] == b[length - 1]);
}

static inline bool string_is(const String *string, const char *bytes, size_t length) {
    return string->head.count == length && same_bytes(string->bytes, bytes, length);
}

static inline bool is_text(Value value, const char *bytes, size_t length) {
    return is_string(value) && string_is(as_string(value), bytes, length);
}

static inline int compare_bytes(const char *a, size_t a_length, const char *b, size_t b_length) {
    size_t shared = a_length < b_length ? a_length : b_length, i = 0;
    for (; i < shared && i < 8; i++) /* most differ here, before a call would have begun */
        if (a[i] != b[i]) return (unsigned char)a[i] - (unsigned char)b[i];
    int order = i < shared ? memcmp(a + i, b + i, shared - i) : 0;
    return order ? order : (a_length > b_length) - (a_length < b_length);
}
