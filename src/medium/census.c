/* Sums over a lattice's cells. */
#include "medium/slab.h"

#include <limits.h>
#include <math.h>
#include <string.h>

static uint64_t eight_counts(const uint8_t *counts) {
    uint64_t eight;
    memcpy(&eight, counts, sizeof eight);
    return eight;
}

static void count_row(Census *census, const uint8_t *counts, int width, int y) {
    uint64_t walkers = 0, occupied = 0, sum = 0, squares = 0, first = 0, x = 0;
    for (int start = -1; start < width; start += 8) /* from the empty column before the cells, to stay in the row */
        for (uint64_t eight = eight_counts(counts + start); eight;) {
            int shift = __builtin_ctzll(eight) & ~7;
            uint64_t count = eight >> shift & 255;
            eight ^= count << shift;
            x = start + shift / 8;
            first = occupied++ ? first : x;
            walkers += count, sum += count * x, squares += count * x * x;
        }
    if (!walkers) return;
    if ((int)first < census->low[0]) census->low[0] = (int)first;
    if ((int)x > census->high[0]) census->high[0] = (int)x;
    if (!census->walkers) census->low[1] = y;
    census->high[1] = y;
    census->walkers += walkers, census->occupied_cells += occupied;
    census->sum[0] += sum, census->sum[1] += walkers * y;
    census->sum_of_squares += squares + walkers * y * y;
}

Census lattice_census(const Lattice *lattice, int crowd) {
    const LatticePlan *plan = &lattice->plan;
    Census census = {.low = {INT_MAX, INT_MAX}, .high = {-1, -1}};
    for (int y = plan->first_row; y < plan->first_row + plan->row_count; y++)
        count_row(&census, lattice_walker_row(lattice, crowd, y), plan->width, y);
    return census;
}

double census_gyration(const Census *census) {
    unsigned __int128 spread =
        census->sum_of_squares * census->walkers - census->sum[0] * census->sum[0] - census->sum[1] * census->sum[1];
    return sqrt((double)spread) / (double)census->walkers;
}

uint64_t lattice_count_excited(const Lattice *lattice) {
    const Slabs *slabs = lattice->slabs;
    uint64_t count = 0, levels = lattice->plan.levels;
    for (const Slab *slab = slabs->items; slab < slabs->items + slabs->count; slab++)
        for (size_t w = HALO * slabs->row_words; w < (HALO + slab->row_count) * slabs->row_words; w++) {
            uint64_t at_top = UINT64_MAX;
            for (int d = 0; d < slabs->state_planes; d++)
                at_top &= slab_digit(slabs, slab, d)[w] ^ ((levels >> d & 1) - 1);
            count += __builtin_popcountll(at_top);
        }
    return count;
}

/* Hashes each run of eight bytes with its place in the whole lattice. Empty ones add nothing. */
static uint64_t digest_runs(uint64_t layer, uint64_t first_place, const void *bytes, size_t count) {
    uint64_t digest = 0, salt = hash_add(0, layer);
    for (size_t i = 0; i < count; i++) {
        uint64_t run = eight_counts((const uint8_t *)bytes + 8 * i);
        digest += run ? hash_add(hash_add(salt, first_place + i), run) : 0;
    }
    return digest;
}

uint64_t lattice_digest(const Lattice *lattice) {
    const Slabs *slabs = lattice->slabs;
    uint64_t digest = 0;
    for (const Slab *slab = slabs->items; slab < slabs->items + slabs->count; slab++) {
        size_t own = HALO * slabs->row_words, count = slab->row_count * slabs->row_words;
        uint64_t first = slab->first_row * slabs->row_words;
        for (int d = 0; d < slabs->state_planes; d++)
            digest += digest_runs(d, first, slab_digit(slabs, slab, d) + own, count);
        for (int c = 0; c < lattice->plan.crowd_count; c++)
            digest += digest_runs(MAX_STATE_PLANES + c, 8 * first, slab_counts(slabs, slab, c) + 64 * own, 8 * count);
    }
    return digest;
}
