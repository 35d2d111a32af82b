#include "buzz/vm/access.h"

static Value get_field(BuzzVm *vm, Value table, Instruction *pc) {
    if (!is_table(table)) return buzz_fail_index(vm, table);
    int64_t field = buzz_find_field(as_table(table), pc->constant);
    if (field < 0) return as_table(table)->head.class ? buzz_class_member(vm, table, pc->constant) : BUZZ_NIL;
    pc->c = (uint16_t)field;
    return as_table(table)->values[field];
}

static Value get_item(BuzzVm *vm, Value table, Value key) {
    if (!is_table(table)) return buzz_fail_index(vm, table);
    if (!is_key(key)) return buzz_fail_key(vm, key);
    if (is_string(key)) vm->budget -= as_string(key)->head.count / 16;
    Value value = buzz_table_get(as_table(table), key);
    return !value && as_table(table)->head.class ? buzz_class_member(vm, table, key) : value;
}

static bool check_writable(BuzzVm *vm, const Table *table, Value key) {
    const Class *class = &vm->program->classes[table->head.class];
    for (int i = 0; i < class->count && is_string(key); i++) {
        if (!(class->members[i]->native->flags & BUZZ_READ_ONLY) || buzz_key_order(class->keys[i], key)) continue;
        return buzz_fail(vm, "`%s` cannot be assigned; use `set`", as_string(key)->bytes) != BUZZ_FAILED;
    }
    return true;
}

/* Takes registers, because thawing moves what they hold. */
static bool store(BuzzVm *vm, const Value *table, const Value *key, const Value *value) {
    if (!is_table(*table)) return buzz_fail_index(vm, *table) != BUZZ_FAILED;
    if (!is_key(*key)) return buzz_fail_key(vm, *key) != BUZZ_FAILED;
    if (!check_writable(vm, as_table(*table), *key)) return false;
    if (as_table(*table)->head.age == AGE_FROZEN && !buzz_thaw(vm, as_table(*table))) return false;
    if (is_string(*key)) vm->budget -= as_string(*key)->head.count / 16;
    return buzz_put(vm, *table, *key, buzz_bind(vm, *value, *table));
}

static bool set_field(BuzzVm *vm, Value *base, Instruction *pc) {
    if (!store(vm, &base[pc->b], &pc->constant, &base[pc->a])) return false;
    if (!is_cached(base[pc->b], pc)) pc->c = (uint16_t)buzz_find_field(as_table(base[pc->b]), pc->constant);
    return true;
}

static inline bool set_item(BuzzVm *vm, const Value *base, const Instruction *pc) {
    Value table = base[pc->b], key = base[pc->c], value = base[pc->a];
    bool is_plain =
        is_table(table) && as_table(table)->head.age != AGE_FROZEN && buzz_is_integer(key) && !is_closure(value);
    return is_plain ? buzz_table_set(vm, as_table(table), key, value)
                    : store(vm, &base[pc->b], &base[pc->c], &base[pc->a]);
}

static Value get(BuzzVm *vm, const Value *base, Instruction *pc) {
    switch (pc->op) {
    case OP_GET_LAZY: return buzz_provide(vm, pc->c);
    case OP_GET_FIELD: return get_field(vm, base[pc->b], pc);
    case OP_GET_GLOBAL_FIELD: return get_field(vm, vm->robot->slots[pc->b], pc);
    default: return get_item(vm, base[pc->b], base[pc->c]);
    }
}

bool buzz_access(BuzzVm *vm, Value *base, Instruction *pc) {
    vm->pc = pc;
    if (pc->op == OP_SET_FIELD) {
        if (replace_field(base, pc)) return true;
        vm->top = frame_end(base);
        if (!set_field(vm, base, pc)) return false;
    } else if (pc->op == OP_SET_INDEX) {
        if (replace_item(base, pc)) return true;
        vm->top = frame_end(base);
        if (!set_item(vm, base, pc)) return false;
    } else {
        Value value = get(vm, base, pc);
        if (value == BUZZ_FAILED) return false;
        base[pc->a] = value;
    }
    return likely(!vm->wants_collection) || buzz_collect_in_frame(vm, base);
}
