/* Values as bytes, for messages. A function travels as its place in the source. */
#include "buzz/library/social.h"

static inline void put_text(Text *out, BuzzType type, const char *bytes, size_t length) {
    char *room = extend_text(out, HEAD_BYTES + length);
    if (room) write_bytes(write_head(room, type, (uint32_t)length), bytes, length);
}

static inline void put_number(Text *out, Value number) {
    char *room = extend_text(out, HEAD_BYTES);
    if (room) write_number(room, number);
}

void buzz_put_plain(Text *out, Value value) {
    if (buzz_is_number(value)) {
        put_number(out, value);
    } else if (is_string(value)) {
        put_text(out, BUZZ_STRING, as_string(value)->bytes, as_string(value)->head.count);
    } else if (is_closure(value)) {
        const char *place = as_closure(value)->function->place;
        put_text(out, BUZZ_CLOSURE, place, strlen(place));
    } else {
        add_u8(out, buzz_type(value));
    }
}

static Value damaged(BuzzVm *vm, ByteReader *in) {
    in->failed = true;
    return buzz_fail(vm, "a message is damaged");
}

Value buzz_get_plain(BuzzVm *vm, ByteReader *in, uint8_t type) {
    uint64_t number = type == BUZZ_NIL ? 0 : take_u32(in);
    if (in->failed || type == BUZZ_TABLE || type > BUZZ_CLOSURE) return damaged(vm, in);
    if (type < BUZZ_STRING) return number << 32 | type;
    const char *bytes = take_bytes(in, number);
    if (!bytes) return damaged(vm, in);
    const Symbol *symbol = buzz_find_symbol(vm->program, bytes, number, hash_bytes(bytes, number));
    if (type == BUZZ_STRING) return symbol ? tagged(symbol->string, BUZZ_STRING) : buzz_string(vm, bytes, number);
    /* A robot that runs another script gets nil. */
    const Function *function = symbol ? symbol->function : NULL;
    return function && function != vm->program->top_level ? function->closure : BUZZ_NIL;
}

static inline bool pack_value(BuzzVm *vm, Text *out, Value value, size_t *wire_size, int depth);

static bool pack_table(BuzzVm *vm, Text *out, const Table *table, size_t *wire_size, int depth) {
    size_t size = buzz_table_size(table);
    if (!buzz_check_depth(vm, depth, "send") || !spend(vm, 32 * size + 8)) return false;
    bool is_record = has_shape(table) && !table->array && size == table->head.count;
    Block *keys = is_record ? table->keys : new_shape(vm, (uint32_t)size);
    if (!keys) return false;
    if (!is_record) buzz_list_keys(table, keys->items);
    add_u8(out, BUZZ_TABLE);
    add_u32(out, (uint32_t)size);
    for (size_t i = 0; i < size; i++) {
        Value value = is_record ? table->own[i] : buzz_table_get(table, keys->items[i]);
        if (!pack_value(vm, out, keys->items[i], wire_size, depth) || !pack_value(vm, out, value, wire_size, depth + 1))
            return false;
    }
    return true;
}

static inline bool pack_string(BuzzVm *vm, Text *out, const String *string, size_t *wire_size) {
    size_t length = string->head.count;
    *wire_size += length;
    if (length && (!spend(vm, length / SENT_BYTES_PER_INSTRUCTION) || !buzz_check_memory(vm, out->length + length)))
        return false;
    put_text(out, BUZZ_STRING, string->bytes, length);
    return true;
}

static bool pack_other(BuzzVm *vm, Text *out, Value value) {
    if (buzz_type(value) == BUZZ_USERDATA)
        return buzz_fail(vm, "cannot send userdata, such as an open file") != BUZZ_FAILED;
    if (is_closure(value) && as_closure(value)->head.count)
        return buzz_fail(vm, "cannot send a function that has captured local variables") != BUZZ_FAILED;
    buzz_put_plain(out, value);
    return true;
}

static inline bool pack_value(BuzzVm *vm, Text *out, Value value, size_t *wire_size, int depth) {
    *wire_size += wire_size_of(value);
    if (is_string(value)) return pack_string(vm, out, as_string(value), wire_size);
    if (is_table(value)) return pack_table(vm, out, as_table(value), wire_size, depth);
    if (!buzz_is_number(value)) return pack_other(vm, out, value);
    put_number(out, value);
    return true;
}

bool buzz_pack(BuzzVm *vm, Text *out, Value value, size_t *wire_size) {
    return pack_value(vm, out, value, wire_size, 0) && (!out->failed || buzz_fail_no_memory(vm) != BUZZ_FAILED);
}

static inline Value unpack_value(BuzzVm *vm, ByteReader *in, int depth);

/* Passes over the next value if it is this string. */
static inline bool take_key(ByteReader *in, const String *key) {
    size_t length = key->head.count;
    return in->left >= 5 + length && in->next[0] == BUZZ_STRING && u32_at(in->next + 1) == length &&
           same_bytes((const char *)in->next + 5, key->bytes, length) && take_bytes(in, 5 + length);
}

/* A small table whose keys are strings. They come in walking order, and so are a shape as they stand. The records that
 * a robot hears from its neighbours mostly have the same keys, and then they share the first one's shape. */
static Value unpack_record(BuzzVm *vm, ByteReader *in, uint32_t count, int depth) {
    Block **recent = recent_shape(vm, count), *known = *recent;
    Table *table = new_table(vm, known, count);
    if (!table) return BUZZ_FAILED;
    table->values = table->own;
    uint32_t i = 0;
    for (; known && known->head.count == count && i < count && take_key(in, as_string(known->items[i])); i++)
        if ((table->own[i] = unpack_value(vm, in, depth + 1)) == BUZZ_FAILED) return BUZZ_FAILED;
    if (i == count) return tagged(table, BUZZ_TABLE);

    Block *shape = table->keys = new_shape(vm, count);
    if (!shape) return BUZZ_FAILED;
    shape->head.class = SHAPE_OF_MESSAGE;
    if (i) memcpy(shape->items, known->items, i * sizeof(Value));
    for (; i < count; i++) {
        Value key = shape->items[i] = buzz_get_plain(vm, in, take_u8(in));
        if (key == BUZZ_FAILED) return key;
        if (!is_string(key) || (i && buzz_key_order(shape->items[i - 1], key) >= 0)) return damaged(vm, in);
        if ((table->own[i] = unpack_value(vm, in, depth + 1)) == BUZZ_FAILED) return BUZZ_FAILED;
    }
    *recent = shape;
    return tagged(table, BUZZ_TABLE);
}

static Value unpack_table(BuzzVm *vm, ByteReader *in, int depth) {
    if (depth > BUZZ_MAX_NESTING) return damaged(vm, in);
    uint32_t count = take_u32(in);
    if (count && count <= MOST_RECORD_FIELDS && in->left && *in->next == BUZZ_STRING)
        return unpack_record(vm, in, count, depth);
    Value table = buzz_table(vm);
    for (uint32_t left = count; left && table != BUZZ_FAILED; left--) {
        Value key = buzz_get_plain(vm, in, take_u8(in));
        if (!is_key(key)) return key == BUZZ_FAILED ? key : damaged(vm, in);
        if (!buzz_put(vm, table, key, unpack_value(vm, in, depth + 1))) return BUZZ_FAILED;
    }
    return table;
}

static inline Value unpack_value(BuzzVm *vm, ByteReader *in, int depth) {
    uint8_t type = take_u8(in);
    if (buzz_is_number(type) && in->left >= 4) return (uint64_t)take_u32(in) << 32 | type;
    if (type == BUZZ_TABLE) return unpack_table(vm, in, depth);
    Value value = buzz_get_plain(vm, in, type);
    return is_closure(value) && as_closure(value)->function->capture_count ? BUZZ_NIL : value;
}

Value buzz_unpack(BuzzVm *vm, ByteReader *in) { return unpack_value(vm, in, 0); }
