/* Cutting points that are sorted by bucket into stretches for cells_arrange, and breaking up the crowded runs. */
#include "space/sort/sort.h"

#include <string.h>

enum { MOST_DIGIT_BITS = 10 };

static uint64_t packed_cell(const Sort *sort, uint32_t i) { return (uint64_t)sort->keys[i] << 32 | sort->spare[i]; }

static void put(const Sort *sort, uint32_t i, uint64_t cell, uint32_t point) {
    sort->keys[i] = (uint32_t)(cell >> 32);
    sort->spare[i] = (uint32_t)cell;
    sort->points[i] = point;
}

/* Shell's sort, for points whose keys are all equal: in place, and quick on what is nearly in order. */
static void sort_exactly(const Sort *sort, Span run) {
    const uint32_t *points = sort->points;
    uint32_t gap = 1;
    for (uint32_t i = run.begin; i < run.end; i++)
        put(sort, i, key_of_point(sort->index, sort->position, points[i]), points[i]);
    while (gap < (run.end - run.begin) / 16) gap = 3 * gap + 1;
    for (; gap > 0; gap /= 3)
        for (uint32_t i = run.begin + gap; i < run.end; i++) {
            uint64_t cell = packed_cell(sort, i);
            uint32_t point = points[i], j = i;
            for (; j >= run.begin + gap; j -= gap) {
                uint64_t other = packed_cell(sort, j - gap);
                if (other < cell || (other == cell && is_before_in_row(sort, points[j - gap], point))) break;
                put(sort, j, other, points[j - gap]);
            }
            put(sort, j, cell, point);
        }
    /* Made-up keys that tell the points apart. */
    for (uint32_t i = run.begin; i < run.end; i++) sort->keys[i] = i;
}

/* A counting sort by the next bits of the keys. Returns the shift of the shorter runs that it leaves. */
static int split_run(const Sort *sort, Span run, int run_shift) {
    int bits = 32 - __builtin_clz(run.end - run.begin);
    bits = bits < MOST_DIGIT_BITS ? bits : MOST_DIGIT_BITS;
    bits = bits < run_shift ? bits : run_shift;
    uint32_t starts[(1 << MOST_DIGIT_BITS) + 1], mask = (1U << bits) - 1, shift = (uint32_t)(run_shift - bits);
    uint32_t *keys = sort->keys, *points = sort->points, *unsorted = sort->spare;
    const uint32_t *key_of = sort->index->key_of;
    memset(starts, 0, (mask + 2) * sizeof *starts);
    starts[0] = run.begin;
    for (uint32_t i = run.begin; i < run.end; i++) {
        starts[(keys[i] >> shift & mask) + 1]++;
        unsorted[i] = points[i];
    }
    for (uint32_t digit = 0, total = 0; digit <= mask; digit++) starts[digit] = total += starts[digit];
    for (uint32_t i = run.begin; i < run.end; i++) {
        uint32_t point = unsorted[i], key = key_of[point], slot = starts[key >> shift & mask]++;
        keys[slot] = key;
        points[slot] = point;
    }
    return (int)shift;
}

/* Where the first crowded run that begins in `among` does, or the end of `among`. Nearly always there is none. */
static uint32_t find_crowded(const uint32_t *keys, Span among, uint32_t runs_end, int run_shift) {
    if (runs_end - among.begin <= LONGEST_RUN) return among.end;
    size_t end = among.end < runs_end - LONGEST_RUN ? among.end : runs_end - LONGEST_RUN, i = among.begin;
    uint32_t any = 0;
    for (size_t j = i; j < end; j++) any |= ((keys[j] ^ keys[j + LONGEST_RUN]) >> run_shift) - 1;
    if (!(any >> 31)) return among.end;
    while ((keys[i] ^ keys[i + LONGEST_RUN]) >> run_shift) i++;
    return (uint32_t)i;
}

static uint32_t end_of_run(const uint32_t *keys, uint32_t member, uint32_t runs_end, int run_shift) {
    uint32_t end = member + 1;
    while (end < runs_end && !((keys[end] ^ keys[member]) >> run_shift)) end++;
    return end;
}

void cells_arrange_runs(const Sort *sort, Span runs, int run_shift) {
    static ArrangeStretch *const arrange[] = {SIMD_ADDRESSES(cells_arrange)};
    for (Span next = {runs.begin}; next.begin < runs.end; next.begin = next.end) {
        next.end = runs.end - next.begin > STRETCH ? next.begin + STRETCH : runs.end;
        uint32_t crowded = find_crowded(sort->keys, next, runs.end, run_shift);
        next.end = end_of_run(sort->keys, crowded > next.begin ? crowded - 1 : crowded, runs.end, run_shift);
        if (crowded > next.begin)
            arrange[sort->index->simd](sort, next, run_shift);
        else if (run_shift > 0)
            cells_arrange_runs(sort, next, split_run(sort, next, run_shift));
        else {
            sort_exactly(sort, next);
            cells_arrange_runs(sort, next, 0);
        }
    }
}
