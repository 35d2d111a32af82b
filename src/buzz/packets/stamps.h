/* A cache of the stamps of a robot's stigmergy entries. It hears of hundreds in a step, nearly all of them old news.
 * Here that takes one look, where the store's tables take five. */
#pragma once

#include "buzz/vm/vm.h"

/* Who wrote an entry, and when. */
typedef struct Stamp {
    int32_t robot;
    uint32_t timestamp; /* 0: there is no entry */
} Stamp;

/* A store and a key in one number, which is never 0. The key is an integer, or the number of a word of the program. */
typedef uint64_t EntryName;

static inline EntryName entry_name(int store, BuzzType key_type, uint32_t key) {
    return (uint64_t)key_type << 48 | (uint64_t)store << 32 | key;
}

typedef struct NamedStamp {
    EntryName name;
    Stamp stamp;
} NamedStamp;

/* Each name has one place, which others may take. Start from zero. */
typedef struct StampCache {
    NamedStamp *places;
    size_t size; /* 0 or a power of two */
} StampCache;

/* Keys that count up, such as robots' ids, get places of their own. The cache must have some. */
static inline NamedStamp *stamp_place(const StampCache *cache, EntryName name) {
    return &cache->places[(name + 37 * (name >> 32)) & (cache->size - 1)];
}

/* Notes a stamp, and grows to suit a store with `entry_count` entries. False if memory ran out. */
bool buzz_cache_stamp(const Memory *memory, StampCache *cache, NamedStamp stamp, size_t entry_count);

void buzz_forget_stamps(const Memory *memory, StampCache *cache);
