/* What the stages of a sort share.
 *
 * Each point gets a *key*: its bucket, then as many bits as are left of its place along the bucket. Keys never
 * decrease along the index's order, so only points with equal keys need comparing exactly. */
#pragma once

#include "space/cells.h"

#include <stdatomic.h>

/* The points from `begin` to `end`, and the buckets from `first` to `last` (excluded), that one thread sorts. */
typedef struct SortPart {
    uint32_t begin, end, first, last;
    uint32_t *strays; /* its points that belong in another part's buckets, ascending */
    uint32_t stray_count;
    uint32_t *handed; /* where in the index's scratch its strays for each part begin */
} SortPart;

typedef struct Sort {
    CellIndex *index;
    const Columns *columns;
    const uint32_t *id;
    const float *position[3];
    int part_count;
    int place_bits; /* of a key, below its bucket */
    /* In the buckets' order. They borrow the first sorted columns, which overwrite them while in the cache. */
    uint32_t *keys, *points, *spare;
    _Atomic uint32_t stray_count; /* of the parts that have been located */
} Sort;

/* Fits the table's window to the points, unless they are few. False if memory ran out. */
bool cells_begin_sort(Sort *sort, CellIndex *index, const Columns *columns, size_t count);

/* Fills the index's `key_of` for a part's points, and lists its strays. */
typedef void LocatePart(const Sort *sort, SortPart *part);
LocatePart SIMD_VARIANTS(cells_locate);

/* A *run* is the points whose keys agree above some bit. One of more than LONGEST_RUN points is crowded. */
enum { LONGEST_RUN = 32, STRETCH = 512 };

/* Copies to the sorted columns a stretch of whole runs, which are in order and not crowded. */
typedef void ArrangeStretch(const Sort *sort, Span stretch, int run_shift);
ArrangeStretch SIMD_VARIANTS(cells_arrange);

/* The same for any number of runs of any length. */
void cells_arrange_runs(const Sort *sort, Span runs, int run_shift);

static inline bool is_before_in_row(const Sort *sort, uint32_t a, uint32_t b) {
    const float *x = sort->position[0];
    return x[a] != x[b] ? x[a] < x[b] : sort->id[a] < sort->id[b];
}
