/* The few functions of base/bytes.h that messages need, inline: a robot may hear hundreds of them in a step. */
#pragma once

#include "base/bytes.h"

#include <string.h>

static inline uint32_t u32_at(const void *bytes) {
    uint32_t number;
    memcpy(&number, bytes, sizeof number);
    return number;
}

static inline const void *take_bytes(ByteReader *in, size_t size) {
    if (size > in->left || in->failed) {
        in->failed = true;
        return NULL;
    }
    in->next += size;
    in->left -= size;
    return in->next - size;
}

static inline uint8_t take_u8(ByteReader *in) {
    const uint8_t *bytes = take_bytes(in, 1);
    return bytes ? *bytes : 0;
}

static inline uint32_t take_u32(ByteReader *in) {
    const void *bytes = take_bytes(in, 4);
    return bytes ? u32_at(bytes) : 0;
}

/* Adds bytes for the caller to fill in, and gives them; NULL if the text has failed. */
static inline char *extend_text(Text *out, size_t size) {
    size_t length = out->length + size;
    if (out->failed || length >= out->capacity) {
        out->failed = out->failed || !RESERVE(out->memory, out->bytes, out->capacity, length + 1);
        if (out->failed) return NULL;
    }
    char *end = out->bytes + length;
    out->length = length;
    *end = '\0';
    return end - size;
}

/* As mempcpy. Most topics and messages are so short that the call would cost more than the copy. */
static inline char *write_bytes(char *out, const void *bytes, size_t size) {
    const char *from = bytes;
    if (size > 32) return mempcpy(out, from, size);
    if (size >= 16) {
        memcpy(out, from, 16);
        memcpy(out + size - 16, from + size - 16, 16);
    } else if (size >= 8) {
        memcpy(out, from, 8);
        memcpy(out + size - 8, from + size - 8, 8);
    } else if (size >= 4) {
        memcpy(out, from, 4);
        memcpy(out + size - 4, from + size - 4, 4);
    } else if (size) {
        out[0] = from[0];
        out[size / 2] = from[size / 2];
        out[size - 1] = from[size - 1];
    }
    return out + size;
}

static inline void add_bytes(Text *out, const void *bytes, size_t size) {
    char *room = extend_text(out, size);
    if (room) memcpy(room, bytes, size);
}

static inline void add_u8(Text *out, uint8_t number) { add_bytes(out, &number, sizeof number); }
static inline void add_u32(Text *out, uint32_t number) { add_bytes(out, &number, sizeof number); }
