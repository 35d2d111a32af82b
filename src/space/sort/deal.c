/* Dealing points that are in no order into a few hundred piles of buckets. A sort would fetch each of their values from
 * anywhere in memory; dealing reads every column from end to end, and leaves the sort only short hops. */
#include "base/parallel.h"
#include "space/sort/sort.h"

#include <string.h>

enum { FEWEST_POINTS = 65536, SAMPLES = 64, PILE_BITS = 9, PILES = 1 << PILE_BITS, MOST_HANDS = 8, LINE = 16 };

typedef struct Deal {
    Sort sort;
    int pile_shift; /* from a key to its pile */
    int hand_count;
    uint32_t cursors[MOST_HANDS][PILES];
} Deal;

/* The share of the points that one thread deals. */
static SortPart hand_of(const Deal *deal, size_t hand) {
    const CellIndex *index = deal->sort.index;
    size_t share = (index->count / (size_t)deal->hand_count / MAX_LANES + 1) * MAX_LANES;
    size_t end = (hand + 1) * share < index->count ? (hand + 1) * share : index->count;
    return (SortPart){(uint32_t)(hand * share), (uint32_t)end, .last = index->bucket_count,
                      deal->sort.keys + hand * share};
}

static void count_piles(void *context, size_t begin, size_t end, int worker UNUSED) {
    static LocatePart *const locate[] = {SIMD_ADDRESSES(cells_locate)};
    Deal *deal = context;
    const uint32_t *key_of = deal->sort.index->key_of;
    const int shift = deal->pile_shift;
    for (size_t h = begin; h < end; h++) {
        SortPart hand = hand_of(deal, h);
        locate[deal->sort.index->simd](&deal->sort, &hand);
        for (size_t i = hand.begin; i < hand.end; i++) deal->cursors[h][key_of[i] >> shift]++;
    }
}

static void deal_hands(void *context, size_t begin, size_t end, int worker UNUSED) {
    Deal *deal = context;
    const Columns *columns = deal->sort.columns;
    uint32_t *slots = deal->sort.index->key_of;
    const int shift = deal->pile_shift;
    for (size_t h = begin; h < end; h++) {
        const SortPart hand = hand_of(deal, h);
        for (size_t i = hand.begin; i < hand.end; i++) slots[i] = deal->cursors[h][slots[i] >> shift]++;
        for (int c = 0; c < columns->count; c++) {
            const uint32_t *from = columns->from[c];
            uint32_t *to = columns->to[c];
#pragma GCC unroll 4
            for (size_t i = hand.begin; i < hand.end; i++) {
                __builtin_prefetch(to + slots[i] + LINE, 1);
                memcpy(to + slots[i], from + i, sizeof *to);
            }
        }
    }
}

static uint32_t bucket_of_point(const Sort *sort, size_t point) {
    int32_t cell[3];
    cell_of_point(sort->index, sort->position, point, cell);
    return bucket_of_cell(sort->index, cell);
}

/* Whether most points are far from the one that follows them. */
static bool is_shuffled(const Sort *sort) {
    int far_count = 0;
    for (size_t sample = 0; sample < SAMPLES; sample++) {
        size_t point = sort->index->count * sample / SAMPLES;
        int64_t apart = (int64_t)bucket_of_point(sort, point) - bucket_of_point(sort, point + 1);
        far_count += (apart < 0 ? -apart : apart) > sort->index->bucket_count / 16;
    }
    return far_count > SAMPLES / 2;
}

bool cell_index_deal(CellIndex *index, const Columns *columns, size_t count) {
    if (count < FEWEST_POINTS) return false;
    Sort sort;
    if (!cells_begin_sort(&sort, index, columns, count) || !is_shuffled(&sort)) return false;
    int key_bits = 32 - __builtin_clz(index->bucket_count) + sort.place_bits;
    Deal deal = {sort, key_bits - PILE_BITS, index->threads < MOST_HANDS ? index->threads : MOST_HANDS};
    parallel_for(index->threads, (size_t)deal.hand_count, 1, count_piles, &deal);
    uint32_t total = 0;
    for (int pile = 0; pile < PILES; pile++)
        for (int h = 0; h < deal.hand_count; h++) {
            uint32_t size = deal.cursors[h][pile];
            deal.cursors[h][pile] = total;
            total += size;
        }
    parallel_for(index->threads, (size_t)deal.hand_count, 1, deal_hands, &deal);
    return true;
}
