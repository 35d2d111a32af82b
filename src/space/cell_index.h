/* Keeps points sorted by row of cells (z, then y), then by x and by id, and finds the runs of them near a region.
 *
 * The order depends only on the box and the cell size. A table of buckets speeds up sorting and searching without
 * changing it: the table covers a window, chosen at each sort to fit the points, and whatever is outside the window
 * shares guard buckets along its rim. So memory follows the number of points, however far apart they are. */
#pragma once

#include "base/memory.h"
#include "base/simd.h"
#include "space/box.h"

/* Cells along one axis, and the buckets that cover them. */
typedef struct CellAxis {
    float origin, scale, lowest, highest;
    int32_t first;   /* the window's first cell */
    int32_t shift;   /* a bucket is 2^shift cells */
    int32_t buckets; /* in the window, between its two guards */
    int32_t stride;  /* in the table; 0 if buckets span the whole axis */
} CellAxis;

typedef struct CellIndex {
    const Memory *memory;
    const Box *box;
    Simd simd;
    int threads;
    float cell; /* the cells' height; they are narrower along x */
    CellAxis axes[3];
    bool coarse; /* buckets within the window are much wider than a cell is high, or there are none */

    size_t count;
    const float *position[3]; /* the sorted points */
    uint32_t *starts;         /* where each bucket begins */
    uint32_t bucket_count;

    size_t capacity;
    /* The sort's. */
    uint64_t *scratch;
    uint32_t *key_of, *strays;
    struct SortPart *parts;
} CellIndex;

/* Start from a CellIndex with its first four fields set. */
void cell_index_set_cell(CellIndex *index, float cell);
void cell_index_free(CellIndex *index);

/* Four-byte columns to put in order: the ids, a position for each axis, then any others. */
enum { MAX_COLUMNS = 128 };
typedef struct Columns {
    int count;
    void *from[MAX_COLUMNS], *to[MAX_COLUMNS];
} Columns;

/* Copies the columns in sorted order; each needs MAX_LANES of padding. Searches then read the copied positions.
 * False if memory ran out. */
bool cell_index_sort(CellIndex *index, const Columns *columns, size_t count);

/* If the points are many and in no order, copies the columns into a rough one, from which they sort much more quickly.
 * Returns whether it did. Either way the index must be sorted before it is searched. */
bool cell_index_deal(CellIndex *index, const Columns *columns, size_t count);

enum { MAX_SPANS = 1024 };

/* Ascending runs of sorted points that do not overlap. */
typedef struct Span {
    uint32_t begin, end;
} Span;

typedef struct Spans {
    int count;
    bool wraps;    /* offsets must be taken the short way round */
    bool are_rows; /* each lies in one row of cells, and so is in order of x */
    Span items[MAX_SPANS];
    bool crosses[MAX_SPANS]; /* where both of those hold, which of them may be reached across an edge */
} Spans;

static inline bool span_is_plain_row(const Spans *spans, int span) {
    return spans->are_rows && !(spans->wraps && spans->crosses[span]);
}

#define FOR_SPANS(point, spans)                                                                                        \
    for (const Span *span_ = (spans)->items; span_ < (spans)->items + (spans)->count; span_++)                         \
        for (uint32_t point = span_->begin; point < span_->end; point++)

/* Finds every point within `radius` of the region from `low` to `high`, and some others. */
void cell_index_find(const CellIndex *index, const float low[3], const float high[3], float radius, Spans *spans);

/* The offset from a place to a sorted point, and its squared length, rounded just as the kernels round them. */
static inline float cell_index_offset(const CellIndex *index, const float from[3], uint32_t point, float offset[3]) {
    offset[0] = box_shortest(index->box, 0, index->position[0][point] - from[0]);
    offset[1] = box_shortest(index->box, 1, index->position[1][point] - from[1]);
    offset[2] = index->position[2] ? box_shortest(index->box, 2, index->position[2][point] - from[2]) : 0;
    return dot3(offset, offset);
}

static inline void point_read(const float *const position[3], size_t point, float out[3]) {
    out[0] = position[0][point];
    out[1] = position[1][point];
    out[2] = position[2] ? position[2][point] : 0;
}
