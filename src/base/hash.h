/* Hashes for the digest. They depend on values alone, never on addresses. */
#pragma once

#include <stdint.h>

/* Folds one more value into a hash; the order of values matters. */
static inline uint64_t hash_add(uint64_t hash, uint64_t value) {
    hash = (hash ^ value) * 0x9e3779b97f4a7c15 + 1;
    hash = (hash ^ hash >> 32) * 0xd6e8feb86659fd93;
    return hash ^ hash >> 29;
}

static inline uint64_t hash_text(const char *text) {
    uint64_t hash = 0;
    for (; *text; text++) hash = hash_add(hash, (unsigned char)*text);
    return hash;
}
