/* How a lattice is stored; for src/medium alone.
 *
 * It is cut into slabs of rows. Each has a copy of the two rows beyond either edge, its halo, and that is enough to
 * step it in place with no word from any other: it works out for itself who walks in. Threads and processes differ
 * only in how the halo gets there.
 *
 * A plane has one bit a cell, row after row. Cell x is at column x + 1, and the columns on either side of the cells are
 * blocked, so a neighbour is always a fixed number of bits away. Walkers' counts are bytes in the same order. */
#pragma once

#include "medium/lattice.h"
#include "medium/thin.h"

enum { HALO = 2, MAX_STATE_PLANES = 8 };

typedef struct Slab {
    int first_row, row_count; /* its own */
    uint64_t *open;           /* the first of its planes: then come the states' binary digits, then the counts */
} Slab;

/* The planes that a step works out from a slab. One thread's, and reused for slab after slab. */
enum { EXCITED, NEUTRAL, FIRING, OCCUPIED, VACANT, CHOSEN, PENDING, CELLS, DRAWS, SCRATCH_PLANES };

typedef struct Slabs {
    const Memory *memory;
    Slab *items;
    int count, state_planes;
    size_t row_words, plane_words; /* the second is padded for the widest kernel */
    uint64_t *storage, *scratch;
    size_t scratch_plane_words; /* with a margin of more than a row on either side */
    Thin *thin;

    /* For each 3x3 patch of allowed cells: in the top byte how many a walker may step to, and from the bottom their
     * places in the patch, four bits each. With none, the first is the centre. */
    uint64_t options[512];
} Slabs;

static inline uint64_t *slab_digit(const Slabs *slabs, const Slab *slab, int digit) {
    return slab->open + (1 + digit) * slabs->plane_words;
}

static inline uint8_t *slab_counts(const Slabs *slabs, const Slab *slab, int colony) {
    return (uint8_t *)slab_digit(slabs, slab, slabs->state_planes + 8 * colony);
}

static inline const Slab *slab_holding(const Lattice *lattice, int y) {
    return &lattice->slabs->items[(y - lattice->plan.first_row) / lattice->plan.slab_rows];
}

/* Where a row starts in each of the slab's planes. */
static inline size_t slab_row_word(const Slabs *slabs, const Slab *slab, int y) {
    return (size_t)(y - slab->first_row + HALO) * slabs->row_words;
}

static inline uint64_t *scratch_plane(const Slabs *slabs, int worker, int plane) {
    size_t margin = (slabs->scratch_plane_words - slabs->plane_words) / 2;
    return slabs->scratch + ((size_t)worker * SCRATCH_PLANES + plane) * slabs->scratch_plane_words + margin;
}

typedef void SlabStep(const Lattice *lattice, const Slab *slab, uint64_t step, int worker);

SlabStep SIMD_VARIANTS(slab_step);
