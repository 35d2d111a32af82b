/* Counter-based random numbers: a draw is a function of what it is for, so no order of work can change it. */
#pragma once

#include "base/hash.h"

#include <Random123/philox.h>

/* A seed and a purpose. Purposes are names, such as a behaviour's path, so modules need not share out numbers. */
typedef struct RandomKey {
    uint64_t bits;
} RandomKey;

static inline RandomKey random_key(uint64_t seed, const char *purpose) {
    return (RandomKey){hash_add(hash_text(purpose), seed)};
}

typedef struct RandomBlock {
    uint32_t word[4];
} RandomBlock;

/* `subject` is an agent's id or a cell; `draw` counts the blocks that it takes in this step. */
static inline RandomBlock random_block(RandomKey key, uint64_t step, uint32_t subject, uint32_t draw) {
    philox4x32_ctr_t counter = {{subject, draw, (uint32_t)step, (uint32_t)(step >> 32)}};
    philox4x32_key_t halves = {{(uint32_t)key.bits, (uint32_t)(key.bits >> 32)}};
    philox4x32_ctr_t out = philox4x32(counter, halves);
    return (RandomBlock){{out.v[0], out.v[1], out.v[2], out.v[3]}};
}

/* Uniform in [0, 1). */
static inline float random_unit(uint32_t word) { return (float)(word >> 8) * 0x1p-24f; }
static inline double random_unit_double(uint32_t word) { return word * 0x1p-32; }

/* Uniform in [-1, 1). */
static inline float random_signed(uint32_t word) { return 2 * random_unit(word) - 1; }

/* A uniformly random unit vector; in 2-D its z is 0. */
void random_direction(uint32_t first, uint32_t second, int dimensions, float direction[3]);

/* A standard normal deviate. */
float random_normal(uint32_t first, uint32_t second);
