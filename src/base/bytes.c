#include "base/bytes.h"

#include <string.h>

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "stored formats need byte swapping on this machine");

void put_u8(Text *out, uint8_t value) { text_add_bytes(out, &value, sizeof value); }
void put_u32(Text *out, uint32_t value) { text_add_bytes(out, &value, sizeof value); }
void put_u64(Text *out, uint64_t value) { text_add_bytes(out, &value, sizeof value); }
void put_f64(Text *out, double value) { text_add_bytes(out, &value, sizeof value); }
void put_array(Text *out, const void *items, size_t count, size_t size) { text_add_bytes(out, items, count * size); }

void put_string(Text *out, const char *string) {
    size_t size = string ? strlen(string) + 1 : 0;
    put_u32(out, (uint32_t)size);
    text_add_bytes(out, string, size);
}

size_t put_block_begin(Text *out) {
    put_u64(out, 0);
    return out->length;
}

void put_block_end(Text *out, size_t begun) {
    uint64_t size = out->length - begun;
    if (!out->failed) memcpy(out->bytes + begun - sizeof size, &size, sizeof size);
}

const void *get_bytes(ByteReader *in, size_t size) {
    if (size > in->left) in->failed = true;
    if (in->failed || !in->next) return NULL;
    in->next += size;
    in->left -= size;
    return in->next - size;
}

void get_array(ByteReader *in, void *items, size_t count, size_t size) {
    if (!count) return;
    const void *bytes = get_bytes(in, count * size);
    if (bytes)
        memcpy(items, bytes, count * size);
    else
        memset(items, 0, count * size);
}

#define DEFINE_GET(name, Type)                                                                                         \
    Type name(ByteReader *in) {                                                                                        \
        Type value;                                                                                                    \
        get_array(in, &value, 1, sizeof value);                                                                        \
        return value;                                                                                                  \
    }

DEFINE_GET(get_u8, uint8_t)
DEFINE_GET(get_u32, uint32_t)
DEFINE_GET(get_u64, uint64_t)
DEFINE_GET(get_f64, double)

const char *get_optional_string(ByteReader *in) {
    size_t size = get_u32(in);
    const char *string = size ? get_bytes(in, size) : NULL;
    if (string && string[size - 1]) in->failed = true;
    return in->failed ? NULL : string;
}

const char *get_string(ByteReader *in) {
    const char *string = get_optional_string(in);
    return string ? string : "";
}

size_t get_count(ByteReader *in, size_t size) {
    uint64_t count = get_u64(in);
    if (count > in->left / size) in->failed = true;
    return in->failed ? 0 : count;
}

uint32_t get_index(ByteReader *in, size_t limit) {
    uint32_t index = get_u32(in);
    if (index >= limit) in->failed = true;
    return in->failed ? 0 : index;
}

ByteReader get_block(ByteReader *in) {
    size_t size = get_count(in, 1);
    const void *bytes = get_bytes(in, size);
    return (ByteReader){bytes, size, in->failed};
}
