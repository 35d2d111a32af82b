#include "buzz/vm/table.h"

#include <stdlib.h>

enum { LEAST_CAPACITY = 4, ALWAYS_IN_ARRAY = 16, LONGEST_SCAN = 8, MOST_ENTRIES = 1 << 29 };

/* 1.0 and 1 are one key. */
static Value plain_key(Value key) {
    if (!buzz_is_float(key)) return key;
    float number = buzz_as_float(key);
    bool is_whole = number >= -0x1p31f && number < 0x1p31f && number == (float)(int32_t)number;
    return is_whole ? buzz_integer((int32_t)number) : key;
}

static inline bool same_key(Value stored, Value plain) {
    if (stored == plain) return true;
    if (!is_string(stored)) return buzz_is_float(stored) && plain_key(stored) == plain;
    if (!is_string(plain)) return false;
    const String *a = as_string(stored), *b = as_string(plain);
    return (a->head.age | b->head.age) != AGE_CONSTANT && string_is(a, b->bytes, b->head.count);
}

int buzz_key_order(Value a, Value b) {
    if (is_string(a) != is_string(b)) return is_string(a) ? 1 : -1;
    if (!is_string(a)) return (buzz_to_double(a) > buzz_to_double(b)) - (buzz_to_double(a) < buzz_to_double(b));
    return compare_bytes(as_string(a)->bytes, as_string(a)->head.count, as_string(b)->bytes, as_string(b)->head.count);
}

int buzz_compare_keys(const void *a, const void *b) { return buzz_key_order(*(const Value *)a, *(const Value *)b); }

static uint32_t *index_of(const Block *dictionary) {
    return (uint32_t *)(dictionary->items + 2 * (size_t)dictionary->head.count);
}

static size_t index_mask(const Block *dictionary) { return 2 * (size_t)dictionary->head.count - 1; }
static size_t first_place(uint64_t hash, size_t mask) { return (hash * 0x9e3779b97f4a7c15) >> __builtin_clzll(mask); }

/* The place in a dictionary's index that holds the key's position plus one, or the empty place where it would go. */
static inline uint32_t *probe(const Block *dictionary, Value plain) {
    uint32_t *index = index_of(dictionary);
    size_t mask = index_mask(dictionary);
    size_t at = first_place(is_string(plain) ? string_hash(as_string(plain)) : plain >> 32, mask);
    while (index[at] && !same_key(dictionary->items[index[at] - 1], plain)) at = (at + 1) & mask;
    return &index[at];
}

static int64_t find_plain(const Table *table, Value plain) {
    uint32_t count = table->head.count;
    if (!count) return -1;
    if (!has_shape(table)) return (int64_t)*probe(table->keys, plain) - 1;
    const Value *keys = table->keys->items;
    if (count > LONGEST_SCAN) {
        const Value *found = bsearch(&plain, keys, count, sizeof *keys, buzz_compare_keys);
        return found ? found - keys : -1;
    }
    for (uint32_t i = 0; i < count; i++)
        if (same_key(keys[i], plain)) return i;
    return -1;
}

/* Robots' ids are the commonest keys of dictionaries. Gives -1 unless the key is there as this integer. */
static inline int64_t find_integer(const Table *table, Value key) {
    if (!buzz_is_integer(key) || !table->head.count || has_shape(table)) return -1;
    const Block *dictionary = table->keys;
    const uint32_t *index = index_of(dictionary);
    size_t mask = index_mask(dictionary), at = first_place(key >> 32, mask);
    while (index[at] && dictionary->items[index[at] - 1] != key) at = (at + 1) & mask;
    return (int64_t)index[at] - 1;
}

int64_t buzz_find_field(const Table *table, Value key) { return find_plain(table, plain_key(key)); }

static Value *array_slot(const Table *table, Value plain) {
    bool is_inside = buzz_is_integer(plain) && table->array && plain >> 32 < table->array->head.count;
    return is_inside ? &table->array->items[plain >> 32] : NULL;
}

SLOW_PATH static Value get_any(const Table *table, Value key) {
    Value plain = plain_key(key);
    const Value *slot = array_slot(table, plain);
    if (slot && *slot) return *slot;
    int64_t field = find_plain(table, plain);
    return field < 0 ? BUZZ_NIL : table->values[field];
}

Value buzz_table_get(const Table *table, Value key) {
    const Value *slot = array_slot(table, key);
    if (slot && *slot) return *slot;
    int64_t field = find_integer(table, key);
    return field >= 0 && table->values[field] ? table->values[field] : get_any(table, key);
}

int64_t buzz_find_text(const Table *table, const char *bytes, size_t length, uint32_t hash) {
    if (!table->head.count) return -1;
    if (has_shape(table)) {
        for (uint32_t i = 0; i < table->head.count; i++)
            if (is_text(table->keys->items[i], bytes, length)) return i;
        return -1;
    }
    const uint32_t *index = index_of(table->keys);
    size_t mask = index_mask(table->keys), at = first_place(hash, mask);
    while (index[at] && !is_text(table->keys->items[index[at] - 1], bytes, length)) at = (at + 1) & mask;
    return (int64_t)index[at] - 1;
}

static inline bool write_slot(BuzzVm *vm, const Table *table, Value *slot, Value value) {
    bool is_remembered = is_object(*slot) && is_in_nursery(vm, *slot); /* its age would be a cache miss away */
    if (table->head.age == AGE_OLD && is_young(value) && !is_remembered && !buzz_remember(vm, &vm->written_slots, slot))
        return false;
    *slot = value;
    return true;
}

static inline bool write_counted(BuzzVm *vm, const Table *table, Block *block, Value *slot, Value value) {
    bool was_present = *slot;
    if (!write_slot(vm, table, slot, value)) return false;
    if (block->head.kind != KIND_SHAPE) block->live += (uint64_t)(value != BUZZ_NIL) - was_present;
    return true;
}

/* Empty storage for a table, with room for at least `needed` entries. */
static Block *new_storage(BuzzVm *vm, Table *table, Kind kind, size_t needed) {
    if (needed > MOST_ENTRIES) {
        buzz_fail(vm, "a table may have at most %d entries", MOST_ENTRIES / 2);
        return NULL;
    }
    uint32_t capacity = LEAST_CAPACITY;
    while (capacity < needed) capacity *= 2;
    size_t size = block_size(kind, capacity);
    Block *block = allocate(vm, kind, capacity, size);
    if (!block || (table->head.age == AGE_OLD && !buzz_remember(vm, &vm->written_tables, table))) return NULL;
    block->live = 0;
    memset(block->items, 0, size - sizeof(Block));
    return block;
}

static bool grow_array(BuzzVm *vm, Table *table, size_t needed) {
    const Block *old = table->array;
    Block *array = new_storage(vm, table, KIND_ARRAY, needed);
    if (!array) return false;
    if (old) {
        array->live = old->live;
        memcpy(array->items, old->items, old->head.count * sizeof(Value));
    }
    table->array = array;
    return true;
}

/* For a dictionary that is being filled. */
static void append_field(Block *dictionary, Value key, Value value) {
    dictionary->items[dictionary->live] = key;
    dictionary->items[dictionary->head.count + dictionary->live] = value;
    *probe(dictionary, plain_key(key)) = (uint32_t)++dictionary->live;
}

static void adopt_dictionary(Table *table, Block *dictionary) {
    table->head.count = (uint32_t)dictionary->live;
    table->keys = dictionary;
    table->values = dictionary->items + dictionary->head.count;
}

/* Moves the fields to a fresh dictionary that has room to spare, and drops the absent ones. */
static bool rebuild_fields(BuzzVm *vm, Table *table) {
    size_t live = live_fields(table);
    Block *dictionary = new_storage(vm, table, KIND_DICTIONARY, live + live / 2 + 1);
    if (!dictionary) return false;
    for (uint32_t i = 0; i < table->head.count; i++)
        if (table->values[i]) append_field(dictionary, table->keys->items[i], table->values[i]);
    adopt_dictionary(table, dictionary);
    return true;
}

/* The program's own copy of a string, if it has one, is the key that inline caches look for. */
static Value shared_key(const BuzzVm *vm, Value key) {
    if (!is_string(key) || as_string(key)->head.age == AGE_CONSTANT) return key;
    String *string = as_string(key);
    const Symbol *symbol = buzz_find_symbol(vm->program, string->bytes, string->head.count, string_hash(string));
    return symbol ? tagged(symbol->string, BUZZ_STRING) : key;
}

static bool add_entry(BuzzVm *vm, Table *table, Value key, Value value) {
    uint64_t index = key >> 32;
    if (buzz_is_integer(key) && index < ALWAYS_IN_ARRAY + (table->array ? 2 * table->array->live : 0) &&
        !array_slot(table, key) && !grow_array(vm, table, index + 1))
        return false;
    Value *slot = array_slot(table, key);
    if (slot) return write_counted(vm, table, table->array, slot, value);
    bool is_full = !table->keys || has_shape(table) || table->head.count == table->keys->head.count;
    if (is_full && !rebuild_fields(vm, table)) return false;
    uint32_t field = table->head.count;
    if (!write_slot(vm, table, &table->keys->items[field], shared_key(vm, key))) return false;
    *probe(table->keys, plain_key(key)) = ++table->head.count;
    return write_counted(vm, table, table->keys, &table->values[field], value);
}

SLOW_PATH static bool set_any(BuzzVm *vm, Table *table, Value key, Value value) {
    Value plain = plain_key(key), *slot = array_slot(table, plain);
    if (slot && *slot) {
        /* Walks report a key as it was last written, and the array cannot spell 1.0. */
        if (!write_counted(vm, table, table->array, slot, key == plain ? value : BUZZ_NIL)) return false;
        if (key == plain) return true;
    }
    int64_t field = find_plain(table, plain);
    if (field < 0) return !value || add_entry(vm, table, key, value);
    if (value && !is_string(key) && table->keys->items[field] != key) {
        if (has_shape(table)) return rebuild_fields(vm, table) && buzz_table_set(vm, table, key, value);
        table->keys->items[field] = key;
    }
    return write_counted(vm, table, table->keys, &table->values[field], value);
}

bool buzz_table_set(BuzzVm *vm, Table *table, Value key, Value value) {
    int64_t field = find_integer(table, key);
    if (field < 0 || !table->values[field] || !value) return set_any(vm, table, key, value);
    return write_slot(vm, table, &table->values[field], value);
}

size_t buzz_table_size(const Table *table) { return live_fields(table) + (table->array ? table->array->live : 0); }

bool buzz_reorder_fields(BuzzVm *vm, Table *table, const Block *keys) {
    Block *dictionary = new_storage(vm, table, KIND_DICTIONARY, table->keys->head.count);
    if (!dictionary) return false;
    for (uint32_t i = 0; i < keys->head.count; i++) {
        int64_t field = buzz_find_field(table, keys->items[i]);
        if (field >= 0) append_field(dictionary, keys->items[i], table->values[field]);
    }
    adopt_dictionary(table, dictionary);
    return true;
}

Value buzz_bind(BuzzVm *vm, Value value, Value table) {
    if (!is_closure(value) || !as_closure(value)->function->uses_self) return value;
    const Closure *closure = as_closure(value);
    Closure *bound = new_closure(vm, closure->function, table);
    if (!bound) return BUZZ_FAILED;
    bound->origin = closure->origin ? closure->origin : value;
    for (uint32_t i = 0; i < closure->head.count; i++) bound->captured[i] = closure->captured[i];
    return tagged(bound, BUZZ_CLOSURE);
}

Value buzz_class_member(BuzzVm *vm, Value table, Value key) {
    const Class *class = &vm->program->classes[as_table(table)->head.class];
    key = shared_key(vm, key);
    for (int i = 0; i < class->count; i++) {
        if (class->keys[i] != key) continue;
        const Function *member = class->members[i];
        if (!(member->native->flags & BUZZ_LAZY)) return buzz_bind(vm, member->closure, table);
        Value frame[] = {buzz_bind(vm, member->closure, table)};
        return vm->is_rehearsing || frame[0] == BUZZ_FAILED ? BUZZ_FAILED : member->call(vm, frame + 1, 0);
    }
    return BUZZ_NIL;
}

static bool clone_values(BuzzVm *vm, Value *values, size_t count, int depth) {
    for (size_t i = 0; i < count; i++)
        if (is_table(values[i]) && (values[i] = buzz_clone(vm, values[i], depth + 1)) == BUZZ_FAILED) return false;
    return spend(vm, count + 8);
}

static Block *copy_block(BuzzVm *vm, const Block *block) {
    size_t size = block_size(block->head.kind, block->head.count);
    Block *copy = allocate(vm, block->head.kind, block->head.count, size);
    if (copy) memcpy(&copy->head + 1, &block->head + 1, size - sizeof(Object));
    return copy;
}

Value buzz_clone(BuzzVm *vm, Value value, int depth) {
    if (!is_table(value)) return value;
    const Table *table = as_table(value);
    uint32_t count = table->head.count;
    if (!buzz_check_depth(vm, depth, "clone")) return BUZZ_FAILED;
    Table *copy = has_shape(table) ? new_table(vm, table->keys, count) : new_table(vm, NULL, 0);
    if (!copy) return BUZZ_FAILED;
    copy->head.class = table->head.class;
    if (has_shape(table)) {
        memcpy(copy->own, table->own, count * sizeof(Value));
    } else if (table->keys) {
        if (!(copy->keys = copy_block(vm, table->keys))) return BUZZ_FAILED;
        copy->values = copy->keys->items + copy->keys->head.count;
        copy->head.count = count;
    }
    if (table->array && (!(copy->array = copy_block(vm, table->array)) ||
                         !clone_values(vm, copy->array->items, copy->array->head.count, depth)))
        return BUZZ_FAILED;
    return clone_values(vm, copy->values, copy->values ? count : 0, depth) ? tagged(copy, BUZZ_TABLE) : BUZZ_FAILED;
}

Value buzz_handle(BuzzVm *vm, int class, int shape, Value value) {
    Value handle = buzz_record(vm, vm->program->shapes[shape], &value);
    if (handle != BUZZ_FAILED) as_table(handle)->head.class = class;
    return handle;
}

BuzzValue buzz_table(BuzzVm *vm) { return tagged_or_failed(new_table(vm, NULL, 0), BUZZ_TABLE); }

BuzzValue buzz_record(BuzzVm *vm, const BuzzShape *shape, const BuzzValue *values) {
    Table *table = new_table(vm, shape, shape->head.count);
    for (uint32_t i = 0; table && i < shape->head.count; i++)
        if ((table->own[i] = values[i]) == BUZZ_FAILED) return BUZZ_FAILED;
    return tagged_or_failed(table, BUZZ_TABLE);
}

BuzzRecords buzz_records(BuzzVm *vm, const BuzzShape *shape, size_t count) {
    if (!count) return (BuzzRecords){0};
    const uint32_t fields = shape->head.count;
    const size_t size = table_size(fields);
    Table *first = allocate(vm, KIND_TABLE, fields, count * size);
    if (!first) return (BuzzRecords){BUZZ_FAILED};
    const Object head = first->head;
    for (size_t i = 0; i < count; i++) {
        Table *table = (Table *)((char *)first + i * size);
        table->head = head;
        table->keys = (Block *)shape;
        table->values = table->own;
        table->array = NULL;
    }
    return (BuzzRecords){tagged(first, BUZZ_TABLE), first->own, size / sizeof(Value)};
}

BuzzValue buzz_list(BuzzVm *vm, const BuzzValue *values, size_t count) {
    Table *table = new_table(vm, NULL, 0);
    if (!table || (count && !grow_array(vm, table, count))) return BUZZ_FAILED;
    for (size_t i = 0; i < count; i++) {
        if ((table->array->items[i] = values[i]) == BUZZ_FAILED) return BUZZ_FAILED;
        table->array->live += values[i] != BUZZ_NIL;
    }
    return tagged(table, BUZZ_TABLE);
}

bool buzz_put(BuzzVm *vm, BuzzValue table, BuzzValue key, BuzzValue value) {
    return table != BUZZ_FAILED && key != BUZZ_FAILED && value != BUZZ_FAILED &&
           buzz_table_set(vm, as_table(table), key, value);
}

size_t buzz_keys(BuzzValue table, BuzzValue *keys, size_t room) {
    size_t count = is_table(table) ? buzz_table_size(as_table(table)) : 0;
    if (count && count <= room) buzz_list_keys(as_table(table), keys);
    return count;
}

BuzzValue buzz_field(BuzzValue table, const char *name) {
    return is_table(table) ? table_get_text(as_table(table), name, strlen(name)) : BUZZ_NIL;
}
