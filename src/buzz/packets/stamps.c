#include "buzz/packets/stamps.h"

enum { FEWEST_PLACES = 16, MOST_PLACES = 1 << 16 };

static bool grow(const Memory *memory, StampCache *cache) {
    size_t size = cache->size ? 2 * cache->size : FEWEST_PLACES;
    StampCache grown = {memory_alloc(memory, size, sizeof(NamedStamp)), size};
    if (!grown.places) return false;
    for (size_t i = 0; i < cache->size; i++)
        if (cache->places[i].name) *stamp_place(&grown, cache->places[i].name) = cache->places[i];
    memory_free(memory, cache->places);
    *cache = grown;
    return true;
}

bool buzz_cache_stamp(const Memory *memory, StampCache *cache, NamedStamp stamp, size_t entry_count) {
    bool is_crowded = cache->size < entry_count + FEWEST_PLACES / 2;
    if (is_crowded && cache->size < MOST_PLACES && !grow(memory, cache)) return false;
    *stamp_place(cache, stamp.name) = stamp;
    return true;
}

void buzz_forget_stamps(const Memory *memory, StampCache *cache) {
    memory_free(memory, cache->places);
    *cache = (StampCache){0};
}
