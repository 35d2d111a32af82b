/* Values as bytes, for messages. A function travels as its place in the source. */
#include "buzz/social.h"

#include <math.h>

void buzz_write_number(Text *out, uint64_t number, int bytes) {
    unsigned char encoded[8];
    for (int i = 0; i < 8; i++) encoded[i] = (unsigned char)(number >> 8 * i);
    text_add_bytes(out, encoded, (size_t)bytes);
}

const char *buzz_read_bytes(Reader *reader, size_t length) {
    if (reader->failed || length > (size_t)(reader->end - reader->next)) {
        reader->failed = true;
        return NULL;
    }
    reader->next += length;
    return (const char *)reader->next - length;
}

uint64_t buzz_read_number(Reader *reader, int bytes) {
    const char *encoded = buzz_read_bytes(reader, (size_t)bytes);
    uint64_t number = 0;
    for (int i = 0; encoded && i < bytes; i++) number |= (uint64_t)(unsigned char)encoded[i] << 8 * i;
    return number;
}

static void write_text(Text *out, BuzzType type, const char *bytes, size_t length) {
    buzz_write_number(out, length << 8 | type, 5);
    text_add_bytes(out, bytes, length);
}

static bool pack_value(BuzzVm *vm, Text *out, Value value, size_t *wire_size, int depth);

static bool pack_table(BuzzVm *vm, Text *out, const Table *table, size_t *wire_size, int depth) {
    size_t size = buzz_table_size(table);
    Block *keys =
        buzz_check_depth(vm, depth, "send") && spend(vm, 32 * size + 8) ? new_shape(vm, (uint32_t)size) : NULL;
    if (!keys) return false;
    buzz_list_keys(table, keys->items);
    buzz_write_number(out, size << 8 | BUZZ_TABLE, 5);
    *wire_size += 1;
    for (size_t i = 0; i < size; i++)
        if (!pack_value(vm, out, keys->items[i], wire_size, depth) ||
            !pack_value(vm, out, buzz_table_get(table, keys->items[i]), wire_size, depth + 1))
            return false;
    return true;
}

static bool pack_value(BuzzVm *vm, Text *out, Value value, size_t *wire_size, int depth) {
    *wire_size += 1;
    switch (buzz_type(value)) {
    case BUZZ_NIL: buzz_write_number(out, BUZZ_NIL, 1); return true;
    case BUZZ_INTEGER:
    case BUZZ_FLOAT:
        if (buzz_is_float(value) && isnan(buzz_as_float(value))) value = buzz_float(NAN);
        buzz_write_number(out, value >> 32 << 8 | buzz_type(value), 5);
        *wire_size += buzz_is_float(value) ? 8 : 4;
        return true;
    case BUZZ_STRING: {
        const String *string = as_string(value);
        if (!spend(vm, string->head.count / 8) || !buzz_check_memory(vm, out->length + string->head.count))
            return false;
        write_text(out, BUZZ_STRING, string->bytes, string->head.count);
        *wire_size += 2 + string->head.count;
        return true;
    }
    case BUZZ_TABLE: return pack_table(vm, out, as_table(value), wire_size, depth);
    case BUZZ_CLOSURE: {
        const Function *function = as_closure(value)->function;
        if (function->capture_count)
            return buzz_fail(vm, "cannot send a function that has captured local variables") != BUZZ_FAILED;
        write_text(out, BUZZ_CLOSURE, function->place, strlen(function->place));
        *wire_size += 5;
        return true;
    }
    default: return buzz_fail(vm, "cannot send userdata, such as an open file") != BUZZ_FAILED;
    }
}

bool buzz_pack(BuzzVm *vm, Text *out, Value value, size_t *wire_size) {
    return pack_value(vm, out, value, wire_size, 0) && (!out->failed || buzz_fail_no_memory(vm) != BUZZ_FAILED);
}

static Value unpack_value(BuzzVm *vm, Reader *reader, int depth);

static Value unpack_table(BuzzVm *vm, Reader *reader, size_t size, int depth) {
    Value table = depth <= BUZZ_MAX_NESTING ? buzz_table(vm) : buzz_fail(vm, "a message is damaged");
    for (size_t i = 0; i < size && table != BUZZ_FAILED; i++) {
        Value key = unpack_value(vm, reader, depth + 1);
        if (!is_key(key)) return key == BUZZ_FAILED ? key : buzz_fail(vm, "a message is damaged");
        if (!buzz_put(vm, table, key, unpack_value(vm, reader, depth + 1))) return BUZZ_FAILED;
    }
    return table;
}

static Value unpack_value(BuzzVm *vm, Reader *reader, int depth) {
    uint64_t type = buzz_read_number(reader, 1), number = type == BUZZ_NIL ? 0 : buzz_read_number(reader, 4);
    const char *bytes = type == BUZZ_STRING || type == BUZZ_CLOSURE ? buzz_read_bytes(reader, number) : "";
    if (reader->failed || !bytes || type > BUZZ_CLOSURE) return buzz_fail(vm, "a message is damaged");
    if (type < BUZZ_STRING) return number << 32 | type;
    if (type == BUZZ_TABLE) return unpack_table(vm, reader, number, depth);
    if (type == BUZZ_STRING) {
        const Symbol *symbol = buzz_find_symbol(vm->program, bytes, number, hash_bytes(bytes, number));
        return symbol ? tagged(symbol->string, BUZZ_STRING) : buzz_string(vm, bytes, number);
    }
    /* A robot that runs another script gets nil. */
    const Function *function = buzz_find_function(vm->program, bytes, number);
    return function && !function->capture_count && function != vm->program->top_level ? function->closure : BUZZ_NIL;
}

Value buzz_unpack(BuzzVm *vm, Reader *reader) { return unpack_value(vm, reader, 0); }
