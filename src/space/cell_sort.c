/* A counting sort by bucket, finished within buckets. Points move little between sorts, so each thread takes a run
 * of the points and the run of buckets that they were in; the few strays are handed across. */
#include "base/parallel.h"
#include "space/cells.h"

#include <string.h>

enum { POINTS_PER_PART = 8192, SAMPLES_PER_PART = 32, SHORT_BUCKET = 128 };

/* The points that are finished and copied at a time, so that their order stays in the cache. */
enum { STRETCH = 512 };

typedef struct Sort {
    CellIndex *index;
    const Columns *columns;
    const uint32_t *id;
    const float *position[3];
    int part_count;
} Sort;

/* Several for each thread, so that one that is held up can be helped. */
static int most_parts(const CellIndex *index) { return index->threads > 1 ? 3 * index->threads : 1; }

static bool reserve(CellIndex *index, size_t count) {
    const Memory *memory = index->memory;
    if (!index->parts && !(index->parts = memory_alloc(memory, most_parts(index), sizeof(SortPart)))) return false;
    if (count > index->capacity || !index->entries) {
        size_t capacity = count + count / 8 + MAX_LANES;
        memory_free(memory, index->entries);
        index->capacity = 0;
        /* One block for the entries, the buckets, the order, the strays and the table. Much of it is never touched. */
        if (!(index->entries =
                  memory_resize(memory, NULL, (5 + BUCKETS_PER_POINT) * capacity + SPARE_BUCKETS, sizeof(uint32_t))))
            return false;
        index->bucket_of = (uint32_t *)(index->entries + capacity);
        index->order = index->bucket_of + capacity;
        index->starts = index->order + 2 * capacity;
        index->capacity = capacity - MAX_LANES;
    }
    return true;
}

void cell_index_free(CellIndex *index) {
    memory_free(index->memory, index->entries);

    memory_free(index->memory, index->parts);
}

/* The buckets of evenly spaced points, in order. Their quantiles balance the parts however the points are ordered. */
static const uint64_t *sample_buckets(const Sort *sort) {
    uint64_t *sample = sort->index->entries;
    size_t count = sort->part_count > 1 ? (size_t)sort->part_count * SAMPLES_PER_PART : 0;
    for (size_t i = 0, j; i < count; i++) {
        int32_t cell[3];
        cell_of_point(sort->index, sort->position, sort->index->count * i / count, cell);
        uint32_t bucket = bucket_of_cell(sort->index, cell);
        for (j = i; j > 0 && sample[j - 1] > bucket; j--) sample[j] = sample[j - 1];
        sample[j] = bucket;
    }
    return sample;
}

static void divide_into_parts(const Sort *sort) {
    CellIndex *index = sort->index;
    const uint64_t *sample = sample_buckets(sort);
    uint32_t *strays = index->order + index->capacity + MAX_LANES;
    uint32_t end = (uint32_t)index->count, last = index->bucket_count;
    for (int p = sort->part_count - 1; p >= 0; p--) {
        uint32_t begin = (uint32_t)(index->count * p / sort->part_count) / MAX_LANES * MAX_LANES;
        uint32_t first = p ? (uint32_t)sample[p * SAMPLES_PER_PART] : 0;
        index->parts[p] = (SortPart){begin, end, first, last, strays + begin};
        end = begin, last = first;
    }
}

static void locate_parts(void *context, size_t begin, size_t end, int worker) {
    static LocatePart *const locate[] = {SIMD_ADDRESSES(cells_locate)};
    const Sort *sort = context;
    (void)worker;
    for (size_t p = begin; p < end; p++) locate[sort->index->simd](sort->index, sort->position, &sort->index->parts[p]);
}

/* Leaves each of the part's buckets holding its end, and returns the sorted points that are the part's. */
static Span count_buckets(const Sort *sort, const SortPart *part) {
    const uint32_t *bucket_of = sort->index->bucket_of, first = part->first, width = part->last - first;
    uint32_t *starts = sort->index->starts, before = 0;
    memset(starts + first, 0, width * sizeof *starts);
    for (uint32_t i = part->begin, end = part->end; i < end; i++)
        if (bucket_of[i] - first < width) starts[bucket_of[i]]++;
    for (const SortPart *other = sort->index->parts; other < sort->index->parts + sort->part_count; other++) {
        if (other < part) before += other->end - other->begin - other->stray_count;
        for (uint32_t s = 0; s < other->stray_count; s++) {
            uint32_t bucket = bucket_of[other->strays[s]];
            before += bucket < first;
            if (bucket - first < width) starts[bucket]++;
        }
    }
    uint32_t total = before;
    for (uint32_t *bucket = starts + first, *end = bucket + width; bucket < end; bucket++) *bucket = total += *bucket;
    return (Span){before, total};
}

/* Backwards, so that points which stayed in their cell are still in id order, and each bucket is left at its start. */
static void scatter(const Sort *sort, const SortPart *part) {
    const uint32_t *bucket_of = sort->index->bucket_of, first = part->first, width = part->last - first;
    uint32_t *starts = sort->index->starts, *order = sort->index->order;
    /* Slots are drawn before any is filled: a store to a place not yet known would hold up the next draw. */
    for (uint32_t end = part->end, slots[STRETCH]; end > part->begin;) {
        uint32_t count = end - part->begin < STRETCH ? end - part->begin : STRETCH, begin = end -= count;
        const uint32_t *buckets = bucket_of + begin;
        for (size_t i = count; i-- > 0;) slots[i] = buckets[i] - first < width ? --starts[buckets[i]] : UINT32_MAX;
        for (uint32_t i = 0; i < count; i++)
            if (slots[i] != UINT32_MAX) order[slots[i]] = begin + i;
    }
    for (const SortPart *other = sort->index->parts; other < sort->index->parts + sort->part_count; other++)
        for (uint32_t s = other->stray_count; s-- > 0;)
            if (bucket_of[other->strays[s]] - first < width)
                order[--starts[bucket_of[other->strays[s]]]] = other->strays[s];
}

/* Shell's sort by entry and then id: in place, and quick on what is nearly in order. */
static void sort_span(const Sort *sort, Span span) {
    uint64_t *entries = sort->index->entries + span.begin;
    uint32_t *order = sort->index->order + span.begin, count = span.end - span.begin, gap = 1;
    while (gap < count / 16) gap = 3 * gap + 1;
    for (; gap > 0; gap /= 3)
        for (uint32_t i = gap; i < count; i++) {
            uint64_t entry = entries[i];
            uint32_t point = order[i], j = i;
            for (; j >= gap; j -= gap) {
                uint64_t other = entries[j - gap];
                if (other < entry || (other == entry && sort->id[order[j - gap]] < sort->id[point])) break;
                entries[j] = other, order[j] = order[j - gap];
            }
            entries[j] = entry, order[j] = point;
        }
}

/* The start of the bucket after a part's last is another thread's to write. */
static Span bucket_span(const Sort *sort, const SortPart *part, Span sorted, uint32_t bucket) {
    const uint32_t *starts = sort->index->starts;
    return (Span){starts[bucket], bucket + 1 < part->last ? starts[bucket + 1] : sorted.end};
}

static void order_by_cell(const Sort *sort, Span span) {
    if (span.end - span.begin < 2) return;
    for (uint32_t i = span.begin; i < span.end; i++)
        sort->index->entries[i] = key_of_point(sort->index, sort->position, sort->index->order[i]);
    sort_span(sort, span);
}

/* Every guard is at an end of a row of the table. */
static bool is_guard(const CellIndex *index, uint32_t bucket) {
    return (bucket + 1) % (uint32_t)index->axes[1].stride < 2;
}

static void order_guards(const Sort *sort, const SortPart *part, Span sorted) {
    uint32_t row = (uint32_t)sort->index->axes[1].stride;
    for (uint32_t start = part->first / row * row; start < part->last; start += row)
        for (uint32_t b = start; b < start + row && b < part->last; b += row - 1)
            if (b >= part->first) order_by_cell(sort, bucket_span(sort, part, sorted, b));
}

static inline uint64_t rank_of(const uint32_t *bucket_of, const uint32_t *id, uint32_t point) {
    return (uint64_t)bucket_of[point] << 32 | id[point];
}

/* Puts buckets of one cell in id order, for a stretch of whole buckets. Only newcomers to a cell are out of place. */
static void order_by_id(const Sort *sort, const SortPart *part, Span sorted, Span stretch, bool uses_guards) {
    const uint32_t *bucket_of = sort->index->bucket_of, *id = sort->id;
    uint32_t *order = sort->index->order;
    uint64_t highest = 0;
    for (uint32_t i = stretch.begin; i < stretch.end; i++) {
        uint32_t point = order[i], j = i;
        uint64_t rank = rank_of(bucket_of, id, point);
        if (rank >= highest || (uses_guards && is_guard(sort->index, bucket_of[point]))) {
            highest = rank;
            continue;
        }
        uint32_t stop = i - stretch.begin > SHORT_BUCKET ? i - SHORT_BUCKET : stretch.begin;
        do order[j] = order[j - 1];
        while (--j > stop && rank_of(bucket_of, id, order[j - 1]) > rank);
        order[j] = point;
        if (i - j < SHORT_BUCKET) continue;
        Span bucket = bucket_span(sort, part, sorted, bucket_of[point]);
        order_by_cell(sort, bucket);
        i = bucket.end - 1;
    }
}

/* The order hops about too much for the processor to see that it runs forwards, hence the prefetches. */
static void gather(const Sort *sort, Span stretch) {
    enum { LINE = 16 };
    const uint32_t *order = sort->index->order;
    size_t ahead = stretch.end + 2 * STRETCH < sort->index->count ? 2 * STRETCH : 0;
    for (int c = 0; c < sort->columns->count; c++) {
        const uint32_t *restrict from = sort->columns->from[c];
        uint32_t *restrict to = sort->columns->to[c];
        size_t i = stretch.begin;
        for (; i + LINE <= stretch.end; i += LINE) {
            __builtin_prefetch(from + i + ahead, 0, 2), __builtin_prefetch(to + i + ahead, 1, 2);
#pragma GCC unroll 16
            for (size_t j = 0; j < LINE; j++) memcpy(to + i + j, from + order[i + j], sizeof *to);
        }
        for (; i < stretch.end; i++) memcpy(to + i, from + order[i], sizeof *to);
    }
}

static void sort_part(const Sort *sort, const SortPart *part) {
    const CellIndex *index = sort->index;
    Span sorted = count_buckets(sort, part);
    scatter(sort, part);
    bool uses_guards = false;
    for (int p = 0; p < sort->part_count; p++) uses_guards |= index->parts[p].uses_guards;
    if (index->coarse)
        for (uint32_t b = part->first; b < part->last; b++) order_by_cell(sort, bucket_span(sort, part, sorted, b));
    else if (uses_guards)
        order_guards(sort, part, sorted);

    for (Span stretch = {sorted.begin}; stretch.begin < sorted.end; stretch.begin = stretch.end) {
        stretch.end =
            sorted.end - stretch.begin <= STRETCH
                ? sorted.end
                : bucket_span(sort, part, sorted, index->bucket_of[index->order[stretch.begin + STRETCH]]).end;
        if (!index->coarse) order_by_id(sort, part, sorted, stretch, uses_guards);
        gather(sort, stretch);
    }
}

static void sort_parts(void *context, size_t begin, size_t end, int worker) {
    const Sort *sort = context;
    (void)worker;
    for (size_t p = begin; p < end; p++) sort_part(sort, &sort->index->parts[p]);
}

bool cell_index_sort(CellIndex *index, const Columns *columns, size_t count) {
    size_t affordable = count / POINTS_PER_PART + 1;
    Sort sort = {index, columns, columns->from[0]};
    /* In a first sort nearly all points are strays, which every part must look through. */
    int wanted = index->entries ? most_parts(index) : index->threads;
    sort.part_count = affordable < (size_t)wanted ? (int)affordable : wanted;
    FOR_AXES (axis, index->box->dimensions) {
        sort.position[axis] = columns->from[1 + axis];
        index->position[axis] = columns->to[1 + axis];
    }
    index->count = count;
    cells_choose_window(index, sort.position, count);
    if (!reserve(index, count)) return false;
    divide_into_parts(&sort);
    parallel_for(index->threads, sort.part_count, 1, locate_parts, &sort);
    parallel_for(index->threads, sort.part_count, 1, sort_parts, &sort);
    index->starts[index->bucket_count] = (uint32_t)count;
    return true;
}
