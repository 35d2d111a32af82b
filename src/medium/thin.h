/* Trying a Chance on a plane of cells. */
#pragma once

#include "base/simd.h"
#include "medium/chance.h"

#include <stddef.h>

/* Keeps each set bit of `count` words with the chance's probability. They are numbered from `first_word`.
 * Up to MAX_LANES words beyond them are read, and written back as they were. */
typedef void Thin(const Chance *chance, uint64_t step, uint32_t first_word, uint64_t *cells, size_t count);

Thin SIMD_VARIANTS(thin);
