/* Values as little-endian bytes, for stored formats and messages. Failure sticks on both sides, so check it once. */
#pragma once

#include "base/text.h"

#include <stdint.h>

void put_u8(Text *out, uint8_t value);
void put_u32(Text *out, uint32_t value);
void put_u64(Text *out, uint64_t value);
void put_f64(Text *out, double value);
void put_string(Text *out, const char *string); /* may be NULL */

/* Plain numbers of one type, without their count. Never structs: their layout is not a format. */
void put_array(Text *out, const void *items, size_t count, size_t size);

/* A block is what is put between these two, after its length, so that a reader can hand it on or skip it. */
size_t put_block_begin(Text *out);
void put_block_end(Text *out, size_t begun);

/* Reading past the end sets `failed` and gives zeros. Set it yourself for a value that makes no sense. */
typedef struct ByteReader {
    const uint8_t *next;
    size_t left;
    bool failed;
} ByteReader;

static inline ByteReader byte_reader(const void *bytes, size_t size) { return (ByteReader){bytes, size, false}; }

uint8_t get_u8(ByteReader *in);
uint32_t get_u32(ByteReader *in);
uint64_t get_u64(ByteReader *in);
double get_f64(ByteReader *in);

/* These point into the reader's bytes. */
const char *get_string(ByteReader *in);             /* "" on failure, and where NULL was put */
const char *get_optional_string(ByteReader *in);    /* NULL then */
const void *get_bytes(ByteReader *in, size_t size); /* unaligned; NULL on failure */
ByteReader get_block(ByteReader *in);

void get_array(ByteReader *in, void *items, size_t count, size_t size);

/* A u64 that counts items of at least `size` bytes each. It fails if so many cannot follow, so is safe to allocate. */
size_t get_count(ByteReader *in, size_t size);

/* A u32 that must be below `limit`. */
uint32_t get_index(ByteReader *in, size_t limit);
