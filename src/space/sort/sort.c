/* A counting sort by bucket, finished within buckets. Points move little between sorts, so it goes by parts: a run of
 * the points and the run of buckets that they were in, small enough to stay in the cache. Strays are handed across. */
#include "space/sort/sort.h"

#include "base/parallel.h"

#include <string.h>

enum { POINTS_PER_PART = 8192, ENOUGH_PARTS = 64, MOST_PARTS = 256, MOST_PLACE_BITS = 20 };

/* Larger parts have fewer strays, so once the threads have enough parts, they grow to twice the size. */
static int parts_for(size_t count) {
    size_t parts = count / POINTS_PER_PART + 1;
    if (parts > ENOUGH_PARTS) parts = parts / 2 > ENOUGH_PARTS ? parts / 2 : ENOUGH_PARTS;
    return parts < MOST_PARTS ? (int)parts : MOST_PARTS;
}

static bool reserve(CellIndex *index, size_t count) {
    if (count <= index->capacity && index->parts) return true;
    size_t capacity = count + count / 8 + MAX_LANES, parts = (size_t)parts_for(capacity);
    size_t words = (4 + BUCKETS_PER_POINT) * capacity + SPARE_BUCKETS + parts * (parts + 1);
    cell_index_free(index);
    index->capacity = 0;
    /* One block, much of which is never touched. */
    if (!(index->parts = memory_resize(index->memory, NULL, parts * sizeof(SortPart) + words * sizeof(uint32_t), 1)))
        return false;
    index->scratch = (uint64_t *)(index->parts + parts);
    index->strays = (uint32_t *)(index->scratch + capacity);
    index->key_of = index->strays + capacity;
    index->starts = index->key_of + capacity + parts * (parts + 1);
    for (size_t p = 0; p < parts; p++) index->parts[p].handed = index->key_of + capacity + p * (parts + 1);
    index->capacity = capacity - MAX_LANES;
    return true;
}

void cell_index_free(CellIndex *index) { memory_free(index->memory, index->parts); }

/* The median of three, as any one of them may have come from afar. */
static uint32_t bucket_around(const Sort *sort, uint32_t point) {
    uint32_t buckets[3];
    for (uint32_t i = 0; i < 3; i++) {
        int32_t cell[3];
        cell_of_point(sort->index, sort->position, point - 1 + i, cell);
        buckets[i] = bucket_of_cell(sort->index, cell);
    }
    uint32_t low = buckets[buckets[1] < buckets[0]], high = buckets[buckets[1] >= buckets[0]];
    if (buckets[2] < low) return low;
    return buckets[2] > high ? high : buckets[2];
}

static void divide_into_parts(const Sort *sort) {
    const CellIndex *index = sort->index;
    SortPart *parts = index->parts;
    parts[0].begin = parts[0].first = 0;
    for (int p = 1, q; p < sort->part_count; p++) {
        parts[p].begin = (uint32_t)(index->count * p / sort->part_count) / MAX_LANES * MAX_LANES;
        uint32_t first = bucket_around(sort, parts[p].begin);
        for (q = p; parts[q - 1].first > first; q--) parts[q].first = parts[q - 1].first;
        parts[q].first = first;
    }
    for (int p = 0; p < sort->part_count; p++) {
        parts[p].end = p + 1 < sort->part_count ? parts[p + 1].begin : (uint32_t)index->count;
        parts[p].last = p + 1 < sort->part_count ? parts[p + 1].first : index->bucket_count;
        parts[p].strays = sort->keys + parts[p].begin;
    }
}

static uint32_t part_holding(const Sort *sort, uint32_t bucket) {
    const SortPart *part = sort->index->parts;
    for (uint32_t left = (uint32_t)sort->part_count; left > 1; left -= left / 2)
        part += part[left / 2].first <= bucket ? left / 2 : 0;
    return (uint32_t)(part - sort->index->parts);
}

/* Moves a part's strays to the index, and lists them again, each with its key above it, by the part that they go to.
 * The parts' lists lie end to end, in whatever order, so that few pages are ever touched. */
static void hand_over_strays(Sort *sort, SortPart *part) {
    const uint32_t *key_of = sort->index->key_of;
    uint32_t *cursors = part->handed + 1, *destinations = sort->spare + part->begin;
    uint32_t total = atomic_fetch_add(&sort->stray_count, part->stray_count);
    part->strays = memcpy(sort->index->strays + total, part->strays, part->stray_count * sizeof *part->strays);
    memset(cursors, 0, sort->part_count * sizeof *cursors);
    for (uint32_t s = 0; s < part->stray_count; s++)
        destinations[s] = part_holding(sort, key_of[part->strays[s]] >> sort->place_bits);
    for (uint32_t s = 0; s < part->stray_count; s++) cursors[destinations[s]]++;
    part->handed[0] = total;
    for (int p = 0; p < sort->part_count; p++) {
        total += cursors[p];
        cursors[p] = total - cursors[p];
    }
    for (uint32_t s = 0; s < part->stray_count; s++)
        sort->index->scratch[cursors[destinations[s]]++] = (uint64_t)key_of[part->strays[s]] << 32 | part->strays[s];
}

#define FOR_ARRIVALS(entry, sort, p)                                                                                   \
    for (const SortPart *from_ = (sort)->index->parts; from_ < (sort)->index->parts + (sort)->part_count; from_++)     \
        for (const uint64_t *entry = (sort)->index->scratch + from_->handed[p],                                        \
                            *end_ = (sort)->index->scratch + from_->handed[(p) + 1];                                   \
             entry < end_; entry++)

static void locate_parts(void *context, size_t begin, size_t end, int worker UNUSED) {
    static LocatePart *const locate[] = {SIMD_ADDRESSES(cells_locate)};
    Sort *sort = context;
    for (SortPart *part = sort->index->parts + begin; part < sort->index->parts + end; part++) {
        locate[sort->index->simd](sort, part);
        hand_over_strays(sort, part);
    }
}

/* Where a part's points begin once sorted. */
static uint32_t points_before(const Sort *sort, size_t p) {
    uint32_t before = 0;
    for (const SortPart *other = sort->index->parts; other < sort->index->parts + sort->part_count; other++) {
        before += other->handed[p] - other->handed[0];
        if (other < sort->index->parts + p) before += other->end - other->begin - other->stray_count;
    }
    return before;
}

/* A part's points between two of its strays. */
static Span between_strays(const SortPart *part, uint32_t before) {
    return (Span){before ? part->strays[before - 1] + 1 : part->begin,
                  before < part->stray_count ? part->strays[before] : part->end};
}

/* A bucket's cursor is the table's entry for the next: it goes from the bucket's start to that one's.
 * Returns the sorted points that are the part's. */
static Span set_cursors(const Sort *sort, size_t p) {
    const SortPart *part = &sort->index->parts[p];
    const uint32_t *key_of = sort->index->key_of;
    const int shift = sort->place_bits;
    uint32_t *cursors = sort->index->starts + 1;
    memset(cursors + part->first, 0, (part->last - part->first) * sizeof *cursors);
    for (uint32_t s = 0; s <= part->stray_count; s++) {
        Span own = between_strays(part, s);
#pragma GCC unroll 4
        for (size_t i = own.begin; i < own.end; i++) cursors[key_of[i] >> shift]++;
    }
    FOR_ARRIVALS (entry, sort, p) cursors[*entry >> (32 + shift)]++;
    uint32_t before = points_before(sort, p), total = before;
#pragma GCC unroll 8
    for (uint32_t *cursor = cursors + part->first, *end = cursors + part->last; cursor < end; cursor++) {
        uint32_t count = *cursor;
        *cursor = total;
        total += count;
    }
    return (Span){before, total};
}

static void scatter(const Sort *sort, size_t p, Span sorted) {
    enum { LINE = 16, AHEAD = 512 };
    const SortPart *part = &sort->index->parts[p];
    const uint32_t *key_of = sort->index->key_of;
    const int shift = sort->place_bits;
    uint32_t *cursors = sort->index->starts + 1, *keys = sort->keys, *points = sort->points;
    for (uint32_t s = 0; s <= part->stray_count; s++) {
        Span own = between_strays(part, s);
        size_t i = own.begin;
        /* Stores to one line of the cache go much faster one after another than in turns with those to another. */
        for (uint32_t slots[LINE]; i + LINE <= own.end; i += LINE) {
#pragma GCC unroll 16
            for (size_t j = 0; j < LINE; j++) slots[j] = cursors[key_of[i + j] >> shift]++;
            size_t soon = slots[0] + AHEAD < sorted.end ? slots[0] + AHEAD : slots[0];
            __builtin_prefetch(keys + soon, 1);
            __builtin_prefetch(points + soon, 1);
#pragma GCC unroll 16
            for (size_t j = 0; j < LINE; j++) keys[slots[j]] = key_of[i + j];
#pragma GCC unroll 16
            for (size_t j = 0; j < LINE; j++) points[slots[j]] = (uint32_t)(i + j);
        }
        for (; i < own.end; i++) {
            uint32_t slot = cursors[key_of[i] >> shift]++;
            keys[slot] = key_of[i];
            points[slot] = (uint32_t)i;
        }
    }
    FOR_ARRIVALS (entry, sort, p) {
        uint32_t slot = cursors[*entry >> (32 + shift)]++;
        keys[slot] = (uint32_t)(*entry >> 32);
        points[slot] = (uint32_t)*entry;
    }
}

static void sort_parts(void *context, size_t begin, size_t end, int worker UNUSED) {
    const Sort *sort = context;
    for (size_t p = begin; p < end; p++) {
        Span sorted = set_cursors(sort, p);
        scatter(sort, p, sorted);
        cells_arrange_runs(sort, sorted, sort->place_bits);
    }
}

/* Each point counts those that go before it. */
static void sort_few(const Sort *sort) {
    const CellIndex *index = sort->index;
    const Columns *columns = sort->columns;
    const float *x = columns->from[1];
    const float *y = columns->from[2];
    int64_t rows[FEW_POINTS];
    for (size_t i = 0; i < index->count; i++) {
        int64_t layer = index->box->dimensions == 3 ? cell_along(&index->axes[2], sort->position[2][i]) : 0;
        rows[i] = layer * (1LL << 32) + cell_along(&index->axes[1], y[i]);
    }
    for (size_t i = 0; i < index->count; i++) {
        size_t place = 0;
        for (size_t j = 0; j < index->count; j++) {
            bool is_left = (x[j] < x[i]) | ((x[j] == x[i]) & (sort->id[j] < sort->id[i]));
            place += (rows[j] < rows[i]) | ((rows[j] == rows[i]) & is_left);
        }
        for (int c = 0; c < columns->count; c++)
            memcpy((uint32_t *)columns->to[c] + place, (const uint32_t *)columns->from[c] + i, sizeof(uint32_t));
    }
}

bool cells_begin_sort(Sort *sort, CellIndex *index, const Columns *columns, size_t count) {
    *sort = (Sort){index, columns, columns->from[0], .part_count = parts_for(count)};
    sort->keys = columns->to[0];
    sort->points = columns->to[1];
    sort->spare = columns->to[2];
    FOR_AXES (axis, index->box->dimensions) {
        sort->position[axis] = columns->from[1 + axis];
        index->position[axis] = columns->to[1 + axis];
    }
    index->count = count;
    if (count <= FEW_POINTS) return true;
    cells_choose_window(index, sort->position, count);
    int spare_bits = __builtin_clz(index->bucket_count) - 1;
    sort->place_bits = spare_bits < MOST_PLACE_BITS ? spare_bits : MOST_PLACE_BITS;
    return reserve(index, count);
}

bool cell_index_sort(CellIndex *index, const Columns *columns, size_t count) {
    Sort sort;
    if (!cells_begin_sort(&sort, index, columns, count)) return false;
    if (count <= FEW_POINTS) {
        index->coarse = true;
        sort_few(&sort);
        return true;
    }
    index->starts[0] = 0;
    divide_into_parts(&sort);
    parallel_for(index->threads, sort.part_count, 1, locate_parts, &sort);
    parallel_for(index->threads, sort.part_count, 1, sort_parts, &sort);
    return true;
}
