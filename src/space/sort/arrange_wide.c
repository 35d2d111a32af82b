/* The last stage of a sort. A point moves forwards past the smaller keys that follow it, and back past the greater ones
 * before it; counting those takes no branch that depends on the order. */
#include "base/maths.h"
#include "base/wide.h"
#include "space/sort/sort.h"

enum { STRIDE = 4, MARGIN = LONGEST_RUN + STRIDE + MAX_LANES, MOST_POINTS = STRETCH + LONGEST_RUN };

static bool point_is_before(const Sort *sort, uint32_t a, uint32_t b) {
    uint64_t cell_a = key_of_point(sort->index, sort->position, a),
             cell_b = key_of_point(sort->index, sort->position, b);
    return cell_a != cell_b ? cell_a < cell_b : is_before_in_row(sort, a, b);
}

/* Points with equal keys were counted as being in order. */
static void break_ties(const Sort *sort, const int32_t *keys, const uint32_t *points, int i, int reach,
                       int32_t *places) {
    for (int j = i + 1; j <= i + reach; j++)
        if (keys[j] == keys[i] && point_is_before(sort, points[j], points[i])) {
            places[i]++;
            places[j]--;
        }
}

WIDE_INLINE void find_places(const Sort *sort, const int32_t *keys, const uint32_t *points, int count, int run_shift,
                             int32_t *places) {
    struct {
        int at, reach;
        unsigned lanes;
    } ties[MOST_POINTS / LANES + 1];
    int tie_count = 0;
    const int32_t within_run = (1 << run_shift) - 1;
    for (int at = 0; at < count; at += LANES) {
        WideInt key = wide_load_int(keys + at), place = wide_lane_numbers() + at;
        Mask real = place < count, tied = {0};
        WideInt run_first = key & ~within_run, run_last = key | within_run;
        int reach = 0;
        do {
            for (int step = 1; step <= STRIDE; step++) {
                WideInt after = wide_load_int(keys + at + reach + step);
                place += (wide_load_int(keys + at - reach - step) > key) - (key > after);
                tied |= key == after;
            }
            reach += STRIDE;
        } while (wide_any(real & ((wide_load_int(keys + at + reach + 1) <= run_last) |
                                  (wide_load_int(keys + at - reach - 1) >= run_first))));
        wide_store_int(places + at, place);
        ties[tie_count].at = at;
        ties[tie_count].reach = reach;
        tie_count += (ties[tie_count].lanes = wide_bits(tied & real)) != 0;
    }
    for (int t = 0; t < tie_count; t++)
        for (unsigned lanes = ties[t].lanes; lanes; lanes &= lanes - 1)
            break_ties(sort, keys, points, ties[t].at + __builtin_ctz(lanes), ties[t].reach, places);
}

enum { WORD_BITS = 64 };

/* Far enough for the points that come from the next row of a world of millions. */
enum { AHEAD = 8 * STRETCH };

/* Most blocks of the sorted order come from a window of the old one that is two blocks wide. */
typedef struct Windows {
    int count;
    uint32_t starts[MOST_POINTS / LANES];
    uint64_t outside[MOST_POINTS / WORD_BITS + 1]; /* a bit for each point that does not */
} Windows;

/* `windows` must be zero. */
WIDE_INLINE void find_windows(const uint32_t *order, int count, size_t all_points, Windows *windows) {
    const int32_t last_start = (int32_t)all_points - LANES;
    windows->count = WIDE_PERMUTES && last_start >= 0 ? count / LANES : 0;
    for (int w = 0; w < windows->count; w++) {
        int32_t start = (int32_t)order[w * LANES + LANES / 2] - LANES;
        start = (int32_t)clamp_int(start, 0, last_start);
        windows->starts[w] = (uint32_t)start;
        Mask outside = ((wide_load_int(order + w * LANES) - start) & -2 * LANES) != 0;
        windows->outside[(unsigned)w * LANES / WORD_BITS] |= (uint64_t)wide_bits(outside)
                                                             << (unsigned)w * LANES % WORD_BITS;
    }
    for (unsigned i = (unsigned)windows->count * LANES; i < (unsigned)count; i++)
        windows->outside[i / WORD_BITS] |= (uint64_t)1 << i % WORD_BITS;
}

static void copy_columns(const Sort *sort, Span stretch, const uint32_t *order) {
    int count = (int)(stretch.end - stretch.begin), loose_count = 0;
    Windows windows = {0};
    find_windows(order, count, sort->index->count, &windows);
    uint32_t loose[MOST_POINTS];
    int32_t within[MOST_POINTS];
    for (int word = 0; word * WORD_BITS < count; word++)
        for (uint64_t bits = windows.outside[word]; bits; bits &= bits - 1)
            loose[loose_count++] = (uint32_t)(word * WORD_BITS + __builtin_ctzll(bits));
    if (loose_count > count / 4 * 3) { /* the points were in no order */
        windows.count = 0;
        for (loose_count = 0; loose_count < count; loose_count++) loose[loose_count] = (uint32_t)loose_count;
    }
    for (int w = 0; w < windows.count; w++)
        wide_store_int(within + w * LANES, wide_load_int(order + w * LANES) - (int32_t)windows.starts[w]);

    uint32_t sources[MOST_POINTS];
    for (int i = 0; i < loose_count; i++) sources[i] = order[loose[i]];

    for (int c = 0; c < sort->columns->count; c++) {
        const uint32_t *from = sort->columns->from[c];
        uint32_t *to = (uint32_t *)sort->columns->to[c] + stretch.begin;
        const uint32_t *soon =
            from + (stretch.end + AHEAD < sort->index->count ? stretch.begin + AHEAD : stretch.begin);
        size_t ahead = stretch.end + STRETCH < sort->index->count ? STRETCH : 0;
#pragma GCC unroll 2
        for (size_t w = 0, window_count = (size_t)windows.count; w < window_count; w++) {
            const uint32_t *window = from + windows.starts[w];
            /* The order hops about too much for the processor to see that it runs forwards. */
            __builtin_prefetch(soon + w * LANES, 0, 2);
            __builtin_prefetch(to + w * LANES + ahead, 1, 2);
            wide_store_int(to + w * LANES, wide_permute(window, wide_load_int(within + w * LANES)));
        }
#pragma GCC unroll 4
        for (int i = 0; i < loose_count; i++) memcpy(to + loose[i], from + sources[i], sizeof *to);
    }
}

void WIDE_NAME(cells_arrange)(const Sort *sort, Span stretch, int run_shift) {
    int32_t padded_keys[MARGIN + MOST_POINTS + MARGIN], *keys = padded_keys + MARGIN, places[MOST_POINTS + MAX_LANES];
    const uint32_t *points = sort->points + stretch.begin;
    uint32_t order[MOST_POINTS];
    int count = (int)(stretch.end - stretch.begin);
    for (int i = 0; i < MARGIN; i++) {
        keys[i - MARGIN] = -1;
        keys[count + i] = INT32_MAX;
    }
    memcpy(keys, sort->keys + stretch.begin, count * sizeof *keys);
    find_places(sort, keys, points, count, run_shift, places);
#pragma GCC unroll 4
    for (int i = 0; i < count; i++) order[places[i]] = points[i];
    copy_columns(sort, stretch, order);
}
