/* The one pass over neighbours that all of a group's behaviours share.
 *
 * The widest request scans the index's spans. As it goes it notes the candidates that some lane has within the next
 * request's radius, and so on down, so a short-range rule costs only the few candidates that are close. */
#include "agents/pairs_wide.h"
#include "space/cells_wide.h"

enum { MAX_CANDIDATES = 2048 };
enum { FLOCKING = WANT(SUM_COUNT) | WANT(SUM_OFFSET) | WANT(SUM_VELOCITY), ANY_SUMS = WANT(SUM_KINDS) };

typedef struct Sums {
    WideInt count;
    WideVector offset, velocity, inverse;
} Sums;

WIDE_INLINE float *sum_row(const Block *block, const Request *request, Sum sum) {
    return tile_row(block->tile, request, sum, 0) + block->at;
}

WIDE_INLINE Sums sums_load(const Block *block, const Request *request, unsigned wanted, int dimensions) {
    Sums sums = {0};
    if (wanted & WANT(SUM_COUNT)) sums.count = wide_load_int(sum_row(block, request, SUM_COUNT));
    if (wanted & WANT(SUM_OFFSET)) sums.offset = rows_load(sum_row(block, request, SUM_OFFSET), dimensions);
    if (wanted & WANT(SUM_VELOCITY)) sums.velocity = rows_load(sum_row(block, request, SUM_VELOCITY), dimensions);
    if (wanted & WANT(SUM_INVERSE)) sums.inverse = rows_load(sum_row(block, request, SUM_INVERSE), dimensions);
    return sums;
}

WIDE_INLINE void sums_store(const Block *block, const Request *request, Sums sums, unsigned wanted, int dimensions) {
    if (wanted & WANT(SUM_COUNT)) wide_store_int(sum_row(block, request, SUM_COUNT), sums.count);
    if (wanted & WANT(SUM_OFFSET)) rows_store(sum_row(block, request, SUM_OFFSET), sums.offset, dimensions);
    if (wanted & WANT(SUM_VELOCITY)) rows_store(sum_row(block, request, SUM_VELOCITY), sums.velocity, dimensions);
    if (wanted & WANT(SUM_INVERSE)) rows_store(sum_row(block, request, SUM_INVERSE), sums.inverse, dimensions);
}

WIDE_INLINE void sums_add(Sums *sums, const Block *block, uint32_t candidate, Pair pair, Mask sees, unsigned wanted,
                          int dimensions) {
    if (wanted & WANT(SUM_COUNT)) sums->count -= sees;
    if (wanted & WANT(SUM_OFFSET)) sums->offset = vector_add_where(sees, sums->offset, pair.offset);
    if (wanted & WANT(SUM_VELOCITY))
        sums->velocity =
            vector_add_where(sees, sums->velocity, vector_spread(block->watched->velocity, candidate, dimensions));
    if (wanted & WANT(SUM_INVERSE)) {
        Wide inverse = wide_keep(sees & (pair.squared > COINCIDENT * COINCIDENT), 1 / pair.squared);
        sums->inverse = vector_add(sums->inverse, vector_scale(pair.offset, inverse));
    }
}

WIDE_INLINE uint32_t *scan_span(const Block *block, Span span, Wide limit, Wide next_limit, Sums *sums, uint32_t *noted,
                                unsigned wanted, bool wraps, bool may_be_self, int dimensions) {
    for (size_t candidate = span.begin; candidate < span.end; candidate++) {
        Pair pair = pair_with(block, (uint32_t)candidate, wraps, may_be_self, dimensions);
        sums_add(sums, block, (uint32_t)candidate, pair, pair.squared <= limit, wanted, dimensions);
        *noted = (uint32_t)candidate;
        noted += wide_any(pair.squared <= next_limit);
    }
    return noted;
}

/* Takes the sums of `request` over the spans, and lists as the block's candidates those that `next` may want. */
WIDE_INLINE void scan_spans(Block *block, const Span *spans, int count, const Request *request, const Request *next,
                            unsigned wanted, int dimensions) {
    Wide limit = block_limit(block, request->radius), next_limit = next ? block_limit(block, next->radius) : wide(-1);
    Sums sums = sums_load(block, request, wanted, dimensions);
    uint32_t *noted = block->candidates;
    for (const Span *span = spans; span < spans + count; span++)
        if (block->wraps)
            noted = scan_span(block, *span, limit, next_limit, &sums, noted, wanted, true, true, dimensions);
        else if (span->begin < block->self + LANES && span->end > block->self)
            noted = scan_span(block, *span, limit, next_limit, &sums, noted, wanted, false, true, dimensions);
        else
            noted = scan_span(block, *span, limit, next_limit, &sums, noted, wanted, false, false, dimensions);
    sums_store(block, request, sums, wanted, dimensions);
    block->candidate_count = (int)(noted - block->candidates);
}

/* The same over the block's candidates, which it thins out in place. */
WIDE_INLINE void scan_candidates(Block *block, const Request *request, const Request *next, unsigned known,
                                 int dimensions) {
    unsigned wanted = known == ANY_SUMS ? request->wanted : known;
    Wide limit = block_limit(block, request->radius), next_limit = next ? block_limit(block, next->radius) : wide(-1);
    Sums sums = sums_load(block, request, wanted, dimensions);
    uint32_t *noted = block->candidates;
    for (const uint32_t *listed = noted, *end = noted + block->candidate_count; listed < end; listed++) {
        uint32_t candidate = *listed;
        Pair pair = pair_with(block, candidate, block->wraps, true, dimensions);
        Mask sees = pair.squared <= limit;
        if (request->view_cosine >= -1) sees &= pair_in_view(block, pair, request->view_cosine, dimensions);
        sums_add(&sums, block, candidate, pair, sees, wanted, dimensions);
        *noted = candidate;
        noted += wide_any(pair.squared <= next_limit);
    }
    sums_store(block, request, sums, wanted, dimensions);
    block->candidate_count = (int)(noted - block->candidates);
}

WIDE_INLINE void meet_spans(Block *block, const Watch *watch, const Span *spans, int count, int dimensions) {
    const Request *const *request = watch->requests, *const *end = request + watch->count;
    const Request *second = watch->count > 1 ? request[1] : NULL;
    unsigned all_round = (*request)->view_cosine < -1 ? (*request)->wanted : 0;
    if (all_round == FLOCKING)
        scan_spans(block, spans, count, *request++, second, FLOCKING, dimensions);
    else if (all_round == WANT(SUM_COUNT))
        scan_spans(block, spans, count, *request++, second, WANT(SUM_COUNT), dimensions);
    else
        scan_spans(block, spans, count, *request, *request, 0, dimensions);

    for (; request < end && block->candidate_count; request++) {
        const Request *next = request + 1 < end ? request[1] : NULL;
        if ((*request)->law) {
            Block copy = *block; /* so that the block itself can stay in registers */
            (*request)->law(*request, &copy);
        } else if ((*request)->wanted == WANT(SUM_OFFSET)) {
            scan_candidates(block, *request, next, WANT(SUM_OFFSET), dimensions);
        } else if ((*request)->wanted == WANT(SUM_INVERSE)) {
            scan_candidates(block, *request, next, WANT(SUM_INVERSE), dimensions);
        } else if ((*request)->wanted == FLOCKING) {
            scan_candidates(block, *request, next, FLOCKING, dimensions);
        } else {
            scan_candidates(block, *request, next, ANY_SUMS, dimensions);
        }
    }
}

/* Goes through the spans in batches that the list of candidates has room for. */
WIDE_INLINE void meet_group(Block *block, const Watch *watch, Spans *spans, uint32_t points, int dimensions) {
    for (Span *first = spans->items, *end = first + spans->count; first < end;) {
        Span *last = end - 1;
        uint32_t whole_end = last->end, room = MAX_CANDIDATES;
        if (points > MAX_CANDIDATES) {
            for (last = first; last + 1 < end && last->end - last->begin < room; last++)
                room -= last->end - last->begin;
            whole_end = last->end;
            if (last->end - last->begin > room) last->end = last->begin + room;
        }
        meet_spans(block, watch, first, (int)(last - first) + 1, dimensions);
        *last = (Span){last->end, whole_end};
        first = last + (last->begin == last->end);
    }
}

/* A tile cut into blocks, with the box round each. Finding them all first keeps that work off the scans' path. */
typedef struct Blocks {
    int count;
    int starts[TILE_AGENTS + 1];
    float low[3][ROW_FLOATS], high[3][ROW_FLOATS];
} Blocks;

/* A block ends where its row of cells does, which keeps it compact. */
WIDE_INLINE void cut_into_blocks(const Tile *tile, Blocks *blocks, int dimensions) {
    const CellAxis *axes = tile->group->index.axes;
    int b = 0;
    for (int at = 0; at < tile->count; b++) {
        WideVector position = tile_position(tile, at, dimensions);
        WideInt row = wide_cell_along(&axes[1], position.y);
        Mask agents = tile_agents(tile, at) & (row == row[0]);
        if (dimensions == 3) {
            WideInt layer = wide_cell_along(&axes[2], position.z);
            agents &= layer == layer[0];
        }
        wide_range(agents, position.x, &blocks->low[0][b], &blocks->high[0][b]);
        wide_range(agents, position.y, &blocks->low[1][b], &blocks->high[1][b]);
        if (dimensions == 3) wide_range(agents, position.z, &blocks->low[2][b], &blocks->high[2][b]);
        blocks->starts[b] = at;
        /* A branch that is well predicted lets the next block start before this one is known. */
        if (__builtin_expect(!wide_any(~agents), 1))
            at += LANES;
        else
            while (at < blocks->starts[b] + LANES && agents[at - blocks->starts[b]]) at++;
    }
    blocks->starts[blocks->count = b] = tile->count;
    FOR_AXES (axis, dimensions) wide_store(&blocks->low[axis][b], wide(0)), wide_store(&blocks->high[axis][b], wide(0));
}

static bool has_view(const Watch *watch) {
    for (int i = 0; i < watch->count; i++)
        if (watch->requests[i]->view_cosine >= -1) return true;
    return false;
}

static void search_round_block(const Watch *watch, const Blocks *blocks, int b, Spans *spans) {
    float low[3] = {0}, high[3] = {0};
    FOR_AXES (axis, watch->watched->index.box->dimensions)
        low[axis] = blocks->low[axis][b], high[axis] = blocks->high[axis][b];
    cell_index_find(&watch->watched->index, low, high, watch->requests[0]->radius, spans);
}

WIDE_INLINE void watch_group(const Tile *tile, const Watch *watch, const Blocks *blocks, int dimensions) {
    const CellIndex *index = &watch->watched->index;
    uint32_t candidates[MAX_CANDIDATES + 1];
    Spans spans;
    Block block = {.tile = tile, .box = tile_box(tile), .watched = watch->watched, .candidates = candidates};
    bool needs_facing = has_view(watch);
    for (int first = 0; first < blocks->count; first += LANES) {
        Wide low[3], high[3];
        FOR_AXES (axis, dimensions)
            low[axis] = wide_load(&blocks->low[axis][first]), high[axis] = wide_load(&blocks->high[axis][first]);
        BucketBoxes boxes = find_bucket_boxes(index, low, high, watch->requests[0]->radius, dimensions);
        for (int b = first; b < first + LANES && b < blocks->count; b++) {
            uint32_t points = UINT32_MAX;
            if (boxes.corner[b - first] >= 0)
                points = bucket_box_spans(index, &boxes, b - first, &spans, dimensions);
            else
                search_round_block(watch, blocks, b, &spans);
            block.at = blocks->starts[b];
            block.agents = wide_lane_numbers() < blocks->starts[b + 1] - block.at;
            block.position = tile_position(tile, block.at, dimensions);
            if (needs_facing) block.facing = tile_facing(tile, block.at, dimensions);
            block.self = watch->watched == tile->group ? (uint32_t)(tile->begin + block.at) : NOT_WATCHED;
            block.wraps = spans.wraps;
            meet_group(&block, watch, &spans, points, dimensions);
        }
    }
}

WIDE_INLINE void sum_tile(const Tile *tile, const Watch *watches, int dimensions) {
    Blocks blocks;
    cut_into_blocks(tile, &blocks, dimensions);
    for (const Watch *watch = watches; watch; watch = watch->next) watch_group(tile, watch, &blocks, dimensions);
}

void WIDE_NAME(sum_neighbors)(const Tile *tile, const Watch *watches) {
    WITH_DIMENSIONS(tile, sum_tile, tile, watches);
}
