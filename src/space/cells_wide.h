#pragma once

#include "base/wide.h"
#include "space/cell_index.h"

/* cell_along, for a block. */
WIDE_INLINE WideInt wide_cell_along(const CellAxis *axis, Wide x) {
    Wide scaled = wide_min(wide_max((x - axis->origin) * axis->scale, wide(axis->lowest)), wide(axis->highest));
    WideInt truncated = __builtin_convertvector(scaled, WideInt);
    return truncated + (wide_from_int(truncated) > scaled);
}
