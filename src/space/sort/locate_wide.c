#include "base/pack_wide.h"
#include "space/cells_wide.h"
#include "space/sort/sort.h"

/* bucket_of_cell, for a block that reaches into the guards. `inside` gets the lanes that do not. */
WIDE_INLINE WideInt guarded_buckets(const CellAxis axes[3], const WideInt within[3], Mask *inside, int dimensions) {
    WideInt bucket = {0};
    for (int a = dimensions - 1; a >= 0; a--) {
        Mask from_first = within[a] >= 0, before_end = within[a] < axes[a].buckets;
        WideInt step = (wide_pick_int(before_end, within[a], wide_int(axes[a].buckets)) + 1) & from_first;
        bucket += step * axes[a].stride & *inside;
        *inside &= from_first & before_end;
    }
    return bucket;
}

/* Each lane's bucket, with its place along the bucket below it. Where a bucket mixes rows, that is 0. */
WIDE_INLINE WideInt block_keys(const CellAxis axes[3], const float *const position[3], size_t at, int place_bits,
                               float last_place, int dimensions) {
    WideInt within[3], bucket = {0}, faults = {0};
    FOR_AXES (a, dimensions) {
        within[a] = (wide_cell_along(&axes[a], wide_load(position[a] + at)) - axes[a].first) >> axes[a].shift;
        faults |= within[a] | (axes[a].buckets - 1 - within[a]);
    }
    Wide cells = (wide_load(position[0] + at) - axes[0].origin) * axes[0].scale - (float)axes[0].first;
    Wide place = (cells * (1 / (float)(1U << axes[0].shift)) - wide_from_int(within[0])) * (float)(1 << place_bits);
    WideInt low_bits = __builtin_convertvector(wide_min(wide_max(place, wide(0)), wide(last_place)), WideInt);
    if (__builtin_expect(wide_any(faults < 0), 0)) {
        Mask inside = ~(Mask){0};
        bucket = guarded_buckets(axes, within, &inside, dimensions);
        return bucket << place_bits | (low_bits & inside);
    }
    FOR_AXES (a, dimensions) bucket += (within[a] + 1) * axes[a].stride;
    return bucket << place_bits | low_bits;
}

WIDE_INLINE void locate(const Sort *sort, SortPart *part, int dimensions) {
    const CellIndex *index = sort->index;
    const CellAxis axes[3] = {index->axes[0], index->axes[1], index->axes[2]};
    const float *const position[3] = {sort->position[0], sort->position[1], sort->position[2]};
    const int place_bits = sort->place_bits;
    const float last_place = axes[0].stride ? (float)(1 << place_bits) - 1 : 0;
    uint32_t *key_of = index->key_of, *strays = part->strays, stray_count = 0;
    int32_t first = (int32_t)part->first << place_bits, last = (int32_t)part->last << place_bits;
    for (int32_t at = (int32_t)part->begin, end = (int32_t)part->end; at < end; at += LANES) {
        WideInt key = block_keys(axes, position, at, place_bits, last_place, dimensions);
        wide_store_int(key_of + at, key);
        Mask is_stray = (wide_lane_numbers() < end - at) & ((key < first) | (key >= last));
        unsigned bits = wide_bits(is_stray);
        wide_store_int(strays + stray_count, wide_packed_lanes(bits) + at);
        stray_count += (uint32_t)wide_count_bits(bits);
    }
    part->stray_count = stray_count;
}

void WIDE_NAME(cells_locate)(const Sort *sort, SortPart *part) {
    if (sort->index->box->dimensions == 2)
        locate(sort, part, 2);
    else
        locate(sort, part, 3);
}
