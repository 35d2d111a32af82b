/* The innermost loops of a flock: the sums of one or two requests, taken straight from the index's spans.
 *
 * Every short cut here leaves out only terms that a lane would not add, or tests that it would pass. Squared distances
 * are never negative, so they are compared as integers, which more of the processor's units can do. */
#pragma once

#include "neighbors/sums_wide.h"
#include "space/cells.h"

/* The sums to take of the wider request and of the closer one. Callers pass constants. */
typedef struct Fusion {
    unsigned wide, close;
} Fusion;

/* The box round a block. */
typedef struct Outline {
    float low[3], high[3];
} Outline;

typedef struct Scan {
    Sums wide, close;
    WideInt beyond_wide, beyond_close;
    WideInt nearest; /* the least squared distance so far, of the candidates that may be close */
} Scan;

typedef enum Meeting {
    MEET_FAR,         /* no candidate is close */
    MEET_OTHERS,      /* none is in the block */
    MEET_OWN_BLOCK,   /* all are within SELF_REACH of it */
    MEET_ANYONE_HERE, /* none is across an edge */
    MEET_ANYONE,
} Meeting;

/* Spans of more candidates than this are worth a closer look. */
enum { LONG_SPAN = 128 };

WIDE_INLINE WideInt just_beyond(const Block *block, float radius) {
    return ((WideInt)wide(radius * radius) + 1) & block->agents;
}

WIDE_INLINE void scan_run(Scan *scan, const Block *block, size_t begin, size_t end, Fusion fusion, Meeting meeting,
                          int dimensions) {
    for (size_t candidate = begin; candidate < end; candidate++) {
        Pair pair = pair_with(block, candidate, meeting == MEET_ANYONE, meeting >= MEET_ANYONE_HERE, dimensions);
        WideInt squared = (WideInt)pair.squared;
        if (meeting == MEET_OWN_BLOCK) squared |= self_mark((ptrdiff_t)candidate - block->self);
        if (meeting != MEET_FAR && fusion.wide) scan->nearest = wide_min_int(scan->nearest, squared);
        sums_add(&scan->wide, block, candidate, pair, squared < scan->beyond_wide, fusion.wide, dimensions);
        sums_add(&scan->close, block, candidate, pair, squared < scan->beyond_close, fusion.close, dimensions);
    }
}

/* Candidates in other rows of cells are seldom close. Where they are few, it pays to go back for those that are. */
WIDE_INLINE void scan_others(Scan *scan, const Block *block, Span span, uint32_t few, Fusion fusion, int dimensions) {
    if (!fusion.close || span.end - span.begin > few) {
        scan_run(scan, block, span.begin, span.end, fusion, MEET_OTHERS, dimensions);
        return;
    }
    WideInt nearest_before = scan->nearest;
    scan->nearest = wide_int(INT32_MAX);
    scan_run(scan, block, span.begin, span.end, (Fusion){fusion.wide, 0}, MEET_OTHERS, dimensions);
    if (__builtin_expect(wide_any(scan->nearest < scan->beyond_close), 0))
        scan_run(scan, block, span.begin, span.end, (Fusion){0, fusion.close}, MEET_OTHERS, dimensions);
    scan->nearest = wide_min_int(scan->nearest, nearest_before);
}

/* The length of a span in another row that has a close pair about one time in four. */
static inline uint32_t few_candidates(const Request requests[2]) {
    float ratio = requests[0].radius / requests[1].radius, few = ratio * ratio * ratio / 32;
    return few < LONG_SPAN ? (uint32_t)few : LONG_SPAN;
}

WIDE_INLINE void scan_span(Scan *scan, const Block *block, Span span, uint32_t few, Fusion fusion, int dimensions) {
    size_t self = block->self;
    if (span.end <= self || span.begin >= self + LANES) {
        scan_others(scan, block, span, few, fusion, dimensions);
        return;
    }
    size_t from = span.begin + SELF_REACH < self ? self - SELF_REACH : span.begin;
    size_t to = span.end > self + SELF_REACH ? self + SELF_REACH : span.end;
    scan_run(scan, block, span.begin, from, fusion, MEET_OTHERS, dimensions);
    scan_run(scan, block, from, to, fusion, MEET_OWN_BLOCK, dimensions);
    scan_run(scan, block, to, span.end, fusion, MEET_OTHERS, dimensions);
}

/* Whether the LANES candidates from `first` on are in range of every corner of the outline. */
WIDE_INLINE bool all_in_sight(const Block *block, const Outline *outline, size_t first, float radius, int dimensions) {
    Wide squared = wide(0);
    FOR_AXES (axis, dimensions) {
        Wide at = wide_load(block->watched->position[axis] + first);
        Wide farthest = wide_max(at - outline->low[axis], outline->high[axis] - at);
        squared += farthest * farthest;
    }
    return !wide_any(squared > radius * radius);
}

/* In a tight flock nearly everyone sees everyone, and the flocking sums need no test. */
WIDE_INLINE void scan_far(Scan *scan, const Block *block, const Outline *outline, Span span, float radius,
                          int dimensions) {
    bool is_tight = LANES > 1 && !wide_any(~block->agents) && outline->high[1] - outline->low[1] < 0.7f * radius;
    for (size_t from = span.begin, to; from < span.end; from = to) {
        for (to = from; is_tight && to + LANES <= span.end && all_in_sight(block, outline, to, radius, dimensions);)
            to += LANES;
        scan->wide.count += (int32_t)(to - from);
        for (; from < to; from += 2)
            for (size_t i = from; i < from + 2; i++) {
                WideVector velocity = vector_spread(block->watched->velocity, i, dimensions);
                scan->wide.offset = vector_add(scan->wide.offset, pair_with(block, i, false, false, dimensions).offset);
                scan->wide.velocity = vector_add(scan->wide.velocity, velocity);
            }
        to = is_tight && to + 2 * LANES < span.end ? to + 2 * LANES : span.end;
        scan_run(scan, block, from, to, (Fusion){FLOCKING, 0}, MEET_FAR, dimensions);
    }
}

/* The part of a span whose x is from `low` to `high`, by bisection without a branch to mispredict. */
WIDE_INLINE Span narrow_row(const float *x, Span span, float low, float high) {
    size_t begin = span.begin, end = span.begin;
    for (size_t left = span.end - span.begin; left > 1; left -= left / 2) {
        begin += left / 2 & -(size_t)(x[begin + left / 2 - 1] < low);
        end += left / 2 & -(size_t)(x[end + left / 2 - 1] <= high);
    }
    return (Span){(uint32_t)begin + (x[begin] < low), (uint32_t)end + (x[end] <= high)};
}

/* Of a long row, only the middle can be close. */
WIDE_INLINE void scan_row(Scan *scan, const Block *block, const Outline *outline, Span span, const Request requests[2],
                          uint32_t few, Fusion fusion, int dimensions) {
    Span middle = span;
    bool is_long = fusion.close && span.end - span.begin > LONG_SPAN;
    if (__builtin_expect(is_long, 0)) {
        float reach = search_radius(requests[1].radius);
        middle = narrow_row(block->watched->position[0], span, outline->low[0] - reach, outline->high[0] + reach);
        scan_far(scan, block, outline, (Span){span.begin, middle.begin}, requests[0].radius, dimensions);
    }
    scan_span(scan, block, middle, is_long ? 0 : few, fusion, dimensions);
    if (__builtin_expect(is_long, 0))
        scan_far(scan, block, outline, (Span){middle.end, span.end}, requests[0].radius, dimensions);
}

WIDE_INLINE Scan scan_begin(const Block *block, const Request requests[2], Fusion fusion, int dimensions) {
    return (Scan){sums_load(block, &requests[0], fusion.wide, dimensions),
                  sums_load(block, &requests[1], fusion.close, dimensions), just_beyond(block, requests[0].radius),
                  just_beyond(block, requests[1].radius), (WideInt)wide(INFINITY)};
}

WIDE_INLINE Wide scan_end(const Scan *scan, const Block *block, const Request requests[2], Fusion fusion,
                          int dimensions) {
    sums_store(block, &requests[0], scan->wide, fusion.wide, dimensions);
    sums_store(block, &requests[1], scan->close, fusion.close, dimensions);
    return (Wide)scan->nearest;
}

/* Takes the sums of the first one or two requests. Returns each lane's least squared distance to a candidate, which is
 * exact within the last one's radius. */
WIDE_INLINE Wide sum_spans(const Block *block, const Outline *outline, const Spans *spans, const Request requests[2],
                           uint32_t few, Fusion fusion, int dimensions) {
    Scan scan = scan_begin(block, requests, fusion, dimensions);
    for (int s = 0; s < spans->count; s++)
        if (__builtin_expect(span_is_plain_row(spans, s), 1))
            scan_row(&scan, block, outline, spans->items[s], requests, few, fusion, dimensions);
        else if (block->wraps)
            scan_run(&scan, block, spans->items[s].begin, spans->items[s].end, fusion, MEET_ANYONE, dimensions);
        else
            scan_run(&scan, block, spans->items[s].begin, spans->items[s].end, fusion, MEET_ANYONE_HERE, dimensions);
    return scan_end(&scan, block, requests, fusion, dimensions);
}

/* The same in a plane, for three rows of at most SELF_REACH candidates, with the block in the middle one. */
WIDE_INLINE Wide sum_short_rows(const Block *block, const Span rows[3], const Request requests[2], uint32_t few,
                                Fusion fusion) {
    Scan scan = scan_begin(block, requests, fusion, 2);
    scan_others(&scan, block, rows[0], few, fusion, 2);
    scan_run(&scan, block, rows[1].begin, rows[1].end, fusion, MEET_OWN_BLOCK, 2);
    scan_others(&scan, block, rows[2], few, fusion, 2);
    return scan_end(&scan, block, requests, fusion, 2);
}
