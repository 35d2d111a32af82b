#include "space/cells.h"
#include "space/cells_wide.h"

/* bucket_of_cell, for a block. `inside` loses the lanes that fall in a guard. */
WIDE_INLINE WideInt locate_block(const CellAxis axes[3], const float *const position[3], size_t at, int dimensions,
                                 Mask *inside) {
    WideInt bucket = {0};
    for (int a = dimensions - 1; a >= 0; a--) {
        WideInt within = (wide_cell_along(&axes[a], wide_load(position[a] + at)) - axes[a].first) >> axes[a].shift;
        Mask from_first = within >= 0, before_end = within < axes[a].buckets;
        WideInt step = (wide_pick_int(before_end, within, wide_int(axes[a].buckets)) + 1) & from_first;
        bucket += step * axes[a].stride & *inside;
        *inside &= from_first & before_end;
    }
    return bucket;
}

WIDE_INLINE void locate(const CellIndex *index, const float *const columns[3], SortPart *part, int dimensions) {
    const CellAxis axes[3] = {index->axes[0], index->axes[1], index->axes[2]};
    const float *const position[3] = {columns[0], columns[1], columns[2]};
    uint32_t *bucket_of = index->bucket_of, stray_count = 0;
    int32_t first = (int32_t)part->first, last = (int32_t)part->last, end = (int32_t)part->end;
    Mask guarded = {0};
    for (int32_t at = (int32_t)part->begin; at < end; at += LANES) {
        Mask real = wide_lane_numbers() < end - at, inside = ~(Mask){0};
        WideInt bucket = locate_block(axes, position, at, dimensions, &inside);
        wide_store_int(bucket_of + at, bucket);
        guarded |= real & ~inside;
        for (unsigned strays = wide_bits(real & ((bucket < first) | (bucket >= last))); strays; strays &= strays - 1)
            part->strays[stray_count++] = at + __builtin_ctz(strays);
    }
    part->stray_count = stray_count;
    part->uses_guards = wide_any(guarded);
}

void WIDE_NAME(cells_locate)(const CellIndex *index, const float *const position[3], SortPart *part) {
    if (index->box->dimensions == 2)
        locate(index, position, part, 2);
    else
        locate(index, position, part, 3);
}
