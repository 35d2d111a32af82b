/* Keeping the least of many keys in each lane, by sorting networks. A key is the bits of a float that is not negative.
 */
#pragma once

#include "base/wide.h"

/* Keys come in batches of this many vectors. */
enum { KEY_BATCH = 8 };

/* More of a processor's units compare integers than floats, but SSE2 has a minimum only for floats. */
WIDE_INLINE void keys_order(WideInt *low, WideInt *high) {
    WideInt a = *low;
    WideInt b = *high;
#if defined WIDE_IS_sse2
    *low = (WideInt)wide_min((Wide)a, (Wide)b);
    *high = (WideInt)wide_max((Wide)b, (Wide)a);
#else
    *low = wide_min_int(a, b);
#if defined WIDE_IS_avx512
    *high = (WideInt)_mm512_max_epi32((__m512i)a, (__m512i)b);
#elif defined WIDE_IS_avx2
    *high = (WideInt)_mm256_max_epi32((__m256i)a, (__m256i)b);
#elif defined WIDE_IS_neon
    *high = vmaxq_s32(a, b);
#else
    *high = wide_int(a[0] > b[0] ? a[0] : b[0]);
#endif
#endif
}

/* Batcher's odd-even merge sort. */
WIDE_INLINE void keys_sort(WideInt keys[KEY_BATCH]) {
    static const int pairs[][2] = {{0, 1}, {2, 3}, {4, 5}, {6, 7}, {0, 2}, {1, 3}, {4, 6}, {5, 7}, {1, 2}, {5, 6},
                                   {0, 4}, {1, 5}, {2, 6}, {3, 7}, {2, 4}, {3, 5}, {1, 2}, {3, 4}, {5, 6}};
#pragma GCC unroll 19
    for (size_t i = 0; i < sizeof pairs / sizeof *pairs; i++) keys_order(&keys[pairs[i][0]], &keys[pairs[i][1]]);
}

/* For keys that rise and then fall, or fall and then rise. */
WIDE_INLINE void keys_sort_bitonic(WideInt keys[KEY_BATCH]) {
#pragma GCC unroll 3
    for (int gap = KEY_BATCH / 2; gap > 0; gap /= 2)
#pragma GCC unroll 8
        for (int i = 0; i < KEY_BATCH; i++)
            if (!(i & gap)) keys_order(&keys[i], &keys[i + gap]);
}

/* Of two sorted batches, `kept` gets the lesser half in order, and `passing` the rest in bitonic order. */
WIDE_INLINE void keys_merge(WideInt kept[KEY_BATCH], WideInt passing[KEY_BATCH]) {
#pragma GCC unroll 8
    for (int i = 0; i < KEY_BATCH; i++) keys_order(&kept[i], &passing[KEY_BATCH - 1 - i]);
    keys_sort_bitonic(kept);
}

/* Offers a batch to a sorted list of the `wanted` least, which has room for whole batches. Nothing branches on a key.
 */
WIDE_INLINE void keys_keep_least(WideInt *list, int wanted, const WideInt batch[KEY_BATCH]) {
    WideInt passing[KEY_BATCH];
#pragma GCC unroll 8
    for (int i = 0; i < KEY_BATCH; i++) passing[i] = batch[i];
    if (wanted <= KEY_BATCH / 2) {
        for (int place = 0; place < wanted; place++)
#pragma GCC unroll 8
            for (int i = 0; i < KEY_BATCH; i++) keys_order(&list[place], &passing[i]);
        return;
    }
    keys_sort(passing);
    for (; wanted > KEY_BATCH; wanted -= KEY_BATCH, list += KEY_BATCH) {
        keys_merge(list, passing);
        keys_sort_bitonic(passing);
    }
    keys_merge(list, passing);
}
