/* Tables. They are walked in one order, which depends on their contents alone: numbers ascending, then strings in
 * byte order. Keys here are numbers other than NaN, or strings. */
#pragma once

#include "buzz/vm/vm.h"

static inline bool is_key(Value value) {
    return buzz_is_integer(value) || is_string(value) ||
           (buzz_is_float(value) && buzz_as_float(value) == buzz_as_float(value));
}

int buzz_key_order(Value a, Value b);
int buzz_compare_keys(const void *a, const void *b); /* the same, for qsort */

/* With `count` values for the caller to fill in. `shape` is NULL for an empty table. */
static inline Table *new_table(BuzzVm *vm, const Block *shape, uint32_t count) {
    Table *table = allocate(vm, KIND_TABLE, count, table_size(count));
    if (!table) return NULL;
    table->keys = (Block *)shape;
    table->values = shape ? table->own : NULL;
    table->array = NULL;
    return table;
}

/* The caller fills in the keys, in walking order. */
static inline Block *new_shape(BuzzVm *vm, uint32_t count) {
    return allocate(vm, KIND_SHAPE, count, block_size(KIND_SHAPE, count));
}

/* The class of a shape that stands in for a dictionary: a walk does not visit a key that was nil when it began. */
enum { SHAPE_OF_MESSAGE = 1 };

/* A table of one field, which has the methods of a class. */
Value buzz_handle(BuzzVm *vm, int class, int shape, Value value);

/* Whether this is a table of neighbours, in which nil entries count. */
static inline bool keeps_nil(const Table *table) {
    return table->head.class == CLASS_POSES && has_shape(table) && !table->array;
}

/* The index of a field, which may be nil, or -1. */
int64_t buzz_find_field(const Table *table, Value key);

/* The same for a string that has not been made. */
int64_t buzz_find_text(const Table *table, const char *bytes, size_t length, uint32_t hash);

Value buzz_table_get(const Table *table, Value key);

static inline Value table_get_text(const Table *table, const char *bytes, size_t length) {
    int64_t field = buzz_find_text(table, bytes, length, hash_bytes(bytes, length));
    return field < 0 ? BUZZ_NIL : table->values[field];
}

static inline Value table_item(const Table *table, int32_t key) {
    const Block *array = table->array;
    if (array && (uint32_t)key < array->head.count && array->items[key]) return array->items[key];
    if (!table->head.count) return BUZZ_NIL;
    return buzz_table_get(table, buzz_integer(key));
}

/* Stores a value as it is, in a table that is not frozen. */
bool buzz_table_set(BuzzVm *vm, Table *table, Value key, Value value);

/* What storing a value in `table` really stores: a function that uses self gets a copy bound to the table. */
Value buzz_bind(BuzzVm *vm, Value value, Value table);

/* The member of a table's class, bound or computed, or nil. */
Value buzz_class_member(BuzzVm *vm, Value table, Value key);

/* The fields that are not nil. */
static inline size_t live_fields(const Table *table) {
    if (!has_shape(table)) return table->keys ? table->keys->live : 0;
    size_t count = 0;
    for (uint32_t i = 0; i < table->head.count; i++) count += table->values[i] != BUZZ_NIL;
    return count;
}

size_t buzz_table_size(const Table *table);

/* Puts a dictionary's fields, of which none is nil, in the order of `keys`. Walks then need not sort or seek them. */
bool buzz_reorder_fields(BuzzVm *vm, Table *table, const Block *keys);

/* Writes the keys in walking order. `keys` has room for buzz_table_size. */
void buzz_list_keys(const Table *table, Value *keys);

/* A walk over the keys that a table has when it starts. It survives collections, and changes to the table. */
typedef struct Walk {
    const Value *table, *keys; /* on the stack; `keys` is nil for a plain array */
    uint32_t next, count;
    Value key, value;
} Walk;

/* Takes one slot of the stack. */
bool buzz_start_walk(BuzzVm *vm, const Value *table, Walk *walk);

/* If a dictionary's fields are in walking order, a key with `left` to go is that far from their end. */
static inline Value walked_value(const Table *table, Value key, uint32_t left) {
    uint32_t field = table->head.count - left;
    bool is_there = field < table->head.count && table->keys->items[field] == key && table->values[field];
    return is_there ? table->values[field] : buzz_table_get(table, key);
}

/* Moves to the next key, whose value may be nil. */
static inline bool walk_any(Walk *walk) {
    if (walk->next == walk->count) return false;
    uint32_t index = walk->next++;
    const Table *table = as_table(*walk->table);
    const Block *keys = *walk->keys ? as_block(*walk->keys) : NULL;
    walk->key = keys ? keys->items[index] : buzz_integer((int32_t)index);
    if (keys)
        walk->value = table->keys == keys ? table->values[index] : walked_value(table, walk->key, walk->count - index);
    else
        walk->value = table_item(table, (int32_t)index);
    return true;
}

static inline bool walk_next(Walk *walk) {
    while (walk_any(walk))
        if (walk->value) return true;
    return false;
}

/* The present key again, after a call that may have moved it. */
static inline Value walk_key(const Walk *walk) {
    return *walk->keys ? as_block(*walk->keys)->items[walk->next - 1] : walk->key;
}

/* A deep copy, which leaves functions bound as they were. */
Value buzz_clone(BuzzVm *vm, Value value, int depth);
