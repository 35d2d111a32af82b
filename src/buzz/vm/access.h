/* The instructions that read and write tables and the host's variables. The usual cases are here, for inlining. */
#pragma once

#include "buzz/vm/table.h"

static inline bool is_cached(Value table, const Instruction *pc) {
    return is_table(table) && pc->c < as_table(table)->head.count &&
           as_table(table)->keys->items[pc->c] == pc->constant;
}

/* The slot of a present item of the table's array, or NULL. */
static inline Value *array_item(Value table, Value key) {
    Block *array = is_table(table) && buzz_is_integer(key) ? as_table(table)->array : NULL;
    return array && key >> 32 < array->head.count && array->items[key >> 32] ? &array->items[key >> 32] : NULL;
}

/* Whether replacing a present value needs no counting, binding, thawing or remembering. */
static inline bool is_plain_store(Value table, Value value) {
    Age age = as_table(table)->head.age;
    return buzz_is_number(value) ? age != AGE_FROZEN : age == AGE_YOUNG && value && !is_closure(value);
}

/* These two give false, having done nothing, unless the store is plain. */
static inline bool replace_field(const Value *base, const Instruction *pc) {
    Value table = base[pc->b], value = base[pc->a];
    if (!is_cached(table, pc) || !as_table(table)->values[pc->c] || !is_plain_store(table, value)) return false;
    as_table(table)->values[pc->c] = value;
    return true;
}

static inline bool replace_item(const Value *base, const Instruction *pc) {
    Value *item = array_item(base[pc->b], base[pc->c]);
    if (!item || !is_plain_store(base[pc->b], base[pc->a])) return false;
    *item = base[pc->a];
    return true;
}

static inline bool is_access(Opcode op) { return op == OP_GET_LAZY || (op >= OP_GET_FIELD && op <= OP_SET_INDEX); }

/* Does the instruction at `pc`, which is an access that no cache or array could serve. It is a safe point. */
bool buzz_access(BuzzVm *vm, Value *base, Instruction *pc);
