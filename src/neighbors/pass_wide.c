/* The one pass over neighbours that all of a group's behaviours share.
 *
 * The usual sums of the widest one or two requests come straight from the index's spans. For any other request that
 * has a candidate in range, the candidates are listed, and each request thins the list out for the next. */
#include "neighbors/span_sums_wide.h"
#include "space/cells_wide.h"

enum { MAX_CANDIDATES = 2048, ANY_SUMS = WANT(SUM_KINDS) };

WIDE_INLINE int list_span(const Block *block, Span span, Wide limit, int count, bool wraps, int dimensions) {
    for (size_t candidate = span.begin; candidate < span.end; candidate++) {
        block->candidates[count] = (uint32_t)candidate;
        count += wide_any(pair_with(block, candidate, wraps, true, dimensions).squared <= limit);
    }
    return count;
}

/* Takes the sums of `request` over the block's candidates, and keeps those that `next` may want. */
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

WIDE_INLINE void meet_candidates(Block *block, const Request *const *request, const Request *const *end,
                                 int dimensions) {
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

/* Serves a watch's requests from `first` on, in batches that the list of candidates has room for. */
WIDE_INLINE void meet_listed(Block block, const Watch *watch, int first, const Spans *spans, int dimensions) {
    uint32_t candidates[MAX_CANDIDATES];
    const Request *const *requests = watch->requests + first, *const *end = watch->requests + watch->count;
    Wide limit = block_limit(&block, requests[0]->radius);
    block.candidates = candidates;
    for (const Span *span = spans->items; span < spans->items + spans->count; span++)
        for (Span part = {.end = span->begin}; part.end < span->end;) {
            uint32_t room = MAX_CANDIDATES - (uint32_t)block.candidate_count;
            part = (Span){part.end, span->end - part.end > room ? part.end + room : span->end};
            block.candidate_count = block.wraps
                                        ? list_span(&block, part, limit, block.candidate_count, true, dimensions)
                                        : list_span(&block, part, limit, block.candidate_count, false, dimensions);
            if (block.candidate_count < MAX_CANDIDATES / 2) continue;
            meet_candidates(&block, requests, end, dimensions);
            block.candidate_count = 0;
        }
    meet_candidates(&block, requests, end, dimensions);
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
    const float *x = tile->group->position[0] + tile->begin;
    int b = 0;
    for (int at = 0; at < tile->count; b++) {
        WideVector position = tile_position(tile, at, dimensions);
        WideInt row = wide_cell_along(&axes[1], position.y);
        Mask agents = tile_agents(tile, at) & (row == row[0]);
        if (dimensions == 3) {
            WideInt layer = wide_cell_along(&axes[2], position.z);
            agents &= layer == layer[0];
        }

        wide_range(agents, position.y, &blocks->low[1][b], &blocks->high[1][b]);
        if (dimensions == 3) wide_range(agents, position.z, &blocks->low[2][b], &blocks->high[2][b]);
        blocks->starts[b] = at;
        /* A branch that is well predicted lets the next block start before this one is known. */
        if (__builtin_expect(!wide_any(~agents), 1))
            at += LANES;
        else
            while (at < blocks->starts[b] + LANES && agents[at - blocks->starts[b]]) at++;
        blocks->low[0][b] = x[blocks->starts[b]];
        blocks->high[0][b] = x[at - 1];
    }
    blocks->starts[blocks->count = b] = tile->count;
    FOR_AXES (axis, dimensions) {
        wide_store(&blocks->low[axis][b], wide(0));
        wide_store(&blocks->high[axis][b], wide(0));
    }
}

static bool has_view(const Watch *watch) {
    for (int i = 0; i < watch->count; i++)
        if (watch->requests[i]->view_cosine >= -1) return true;
    return false;
}

WIDE_INLINE Outline outline_of(const Blocks *blocks, int b, int dimensions) {
    Outline outline = {0};
    FOR_AXES (axis, dimensions) {
        outline.low[axis] = blocks->low[axis][b];
        outline.high[axis] = blocks->high[axis][b];
    }
    return outline;
}

/* It makes its own outline: one that was handed over in memory would stall every block, searched or not. */
static __attribute__((noinline)) void search_round(const CellIndex *index, const Blocks *blocks, int b, float radius,
                                                   Spans *spans, int dimensions) {
    Outline outline = outline_of(blocks, b, dimensions);
    cell_index_find(index, outline.low, outline.high, radius, spans);
}

/* For LANES blocks, from `first` on. */
WIDE_INLINE BucketBoxes boxes_round(const CellIndex *index, const Blocks *blocks, int first, float radius,
                                    int dimensions) {
    Wide low[3], high[3];
    FOR_AXES (axis, dimensions) {
        low[axis] = wide_load(&blocks->low[axis][first]);
        high[axis] = wide_load(&blocks->high[axis][first]);
    }
    return find_bucket_boxes(index, low, high, radius, dimensions);
}

WIDE_INLINE Block block_of(const Tile *tile, const Watch *watch, const Blocks *blocks, int b, bool wraps,
                           int dimensions) {
    int at = blocks->starts[b];
    return (Block){.position = tile_position(tile, at, dimensions),
                   .agents = wide_lane_numbers() < blocks->starts[b + 1] - at,
                   .tile = tile,
                   .box = tile_box(tile),
                   .at = at,
                   .watched = watch->watched,
                   .self = watch->watched == tile->group ? (uint32_t)(tile->begin + at) : NOT_WATCHED,
                   .wraps = wraps};
}

/* Out of line, so that the loops before it keep their registers. */
static __attribute__((noinline)) void meet_the_rest(const Tile *tile, const Watch *watch, int first,
                                                    const Blocks *blocks, int b, const Spans *spans) {
    Block block = block_of(tile, watch, blocks, b, spans->wraps, tile_dimensions(tile));
    if (has_view(watch)) block.facing = tile_facing(tile, block.at, tile_dimensions(tile));
    WITH_DIMENSIONS(tile, meet_listed, block, watch, first, spans);
}

/* What the loops over a tile's blocks need, in copies that no store can change: what follows is then worked out once.
 */
typedef struct Pass {
    Tile tile;
    Request requests[2];
    int fused;
    uint32_t few;
    float rest_squared; /* the squared radius of the first request that is not fused, or NaN */
} Pass;

WIDE_INLINE Pass pass_of(const Tile *tile, const Watch *watch, Fusion fusion) {
    Pass pass = {*tile, {*watch->requests[0], *watch->requests[!!fusion.close]}, !!fusion.wide + !!fusion.close};
    float rest_radius = pass.fused < watch->count ? watch->requests[pass.fused]->radius : NAN;
    pass.few = few_candidates(pass.requests);
    pass.rest_squared = rest_radius * rest_radius;
    return pass;
}

/* Most blocks of a group that watches itself in a plane meet three short rows. A loop that knows no other case has far
 * less to do between them. It marks the blocks that it serves, and returns how many. */
WIDE_INLINE int watch_usual_blocks(const Tile *tile, const Watch *watch, const Blocks *blocks, bool *is_served,
                                   Fusion fusion) {
    const Pass pass = pass_of(tile, watch, fusion);
    const CellIndex *index = &tile->group->index;
    const uint32_t *starts = index->starts;
    const ptrdiff_t stride = index->axes[1].stride;
    int32_t corners[ROW_FLOATS], widths[ROW_FLOATS];
    for (int first = 0; first < blocks->count; first += LANES) {
        BucketBoxes boxes = boxes_round(index, blocks, first, pass.requests[0].radius, 2);
        wide_store_int(corners + first, boxes.corner | (boxes.extent[1] != 3));
        wide_store_int(widths + first, boxes.extent[0]);
    }
    int served = 0;
    for (int b = 0, count = blocks->count; b < count; b++) {
        if (corners[b] < 0) continue;
        const uint32_t *left = starts + corners[b];
        const uint32_t *right = left + widths[b];
        const Span rows[3] = {
            {left[0], right[0]}, {left[stride], right[stride]}, {left[2 * stride], right[2 * stride]}};
        Block block = block_of(&pass.tile, watch, blocks, b, false, 2);
        block.self = (uint32_t)(pass.tile.begin + block.at);
        uint32_t length = rows[1].end - rows[1].begin;
        if (length > SELF_REACH || block.self - rows[1].begin >= length) continue;
        if (rows[0].end - rows[0].begin > LONG_SPAN || rows[2].end - rows[2].begin > LONG_SPAN) continue;
        Wide nearest = sum_short_rows(&block, rows, pass.requests, pass.few, fusion);
        is_served[b] = true;
        served++;
        if (__builtin_expect(wide_any(block.agents & (nearest <= pass.rest_squared)), 0)) {
            Spans spans;
            search_round(index, blocks, b, pass.requests[0].radius, &spans, 2);
            meet_the_rest(tile, watch, pass.fused, blocks, b, &spans);
        }
    }
    return served;
}

WIDE_INLINE void watch_group(const Tile *tile, const Watch *watch, const Blocks *blocks, const bool *is_served,
                             Fusion fusion, int dimensions) {
    const Pass pass = pass_of(tile, watch, fusion);
    const CellIndex *index = &watch->watched->index;
    const float radius = pass.requests[0].radius;
    Spans spans;
    for (int first = 0; first < blocks->count; first += LANES) {
        BucketBoxes boxes = boxes_round(index, blocks, first, radius, dimensions);
        for (int b = first; b < first + LANES && b < blocks->count; b++) {
            if (is_served[b]) continue;
            Outline outline = outline_of(blocks, b, dimensions);
            if (boxes.corner[b - first] >= 0)
                bucket_box_spans(index, &boxes, b - first, &spans, dimensions);
            else
                search_round(index, blocks, b, radius, &spans, dimensions);
            Block block = block_of(&pass.tile, watch, blocks, b, spans.wraps, dimensions);
            Wide nearest =
                pass.fused ? sum_spans(&block, &outline, &spans, pass.requests, pass.few, fusion, dimensions) : wide(0);
            if (wide_any(block.agents & (nearest <= pass.rest_squared)))
                meet_the_rest(tile, watch, pass.fused, blocks, b, &spans);
        }
    }
}

static bool has_usual_blocks(const Tile *tile, const Watch *watch) {
    return watch->watched == tile->group && tile_dimensions(tile) == 2 && !tile->group->index.coarse;
}

/* Each fusion has functions of its own, for the sake of the compiler's time and registers. */
#define WATCHER(name, wide, close)                                                                                     \
    static __attribute__((noinline)) int name##_usually(const Tile *tile, const Watch *watch, const Blocks *blocks,    \
                                                        bool *is_served) {                                             \
        return watch_usual_blocks(tile, watch, blocks, is_served, (Fusion){wide, close});                              \
    }                                                                                                                  \
    static __attribute__((noinline)) void name(const Tile *tile, const Watch *watch, const Blocks *blocks) {           \
        bool is_served[TILE_AGENTS] = {0};                                                                             \
        if ((wide) != 0 && has_usual_blocks(tile, watch) &&                                                            \
            name##_usually(tile, watch, blocks, is_served) == blocks->count)                                           \
            return;                                                                                                    \
        WITH_DIMENSIONS(tile, watch_group, tile, watch, blocks, is_served, (Fusion){wide, close});                     \
    }
WATCHER(watch_listed, 0, 0)
WATCHER(watch_counting, WANT(SUM_COUNT), 0)
WATCHER(watch_offset, WANT(SUM_OFFSET), 0)
WATCHER(watch_flocking, FLOCKING, 0)
WATCHER(watch_flocking_and_offset, FLOCKING, WANT(SUM_OFFSET))
WATCHER(watch_flocking_and_inverse, FLOCKING, WANT(SUM_INVERSE))

/* What a request wants, if it looks all round. */
static unsigned plain_sums(const Watch *watch, int request) {
    return request < watch->count && watch->requests[request]->view_cosine < -1 ? watch->requests[request]->wanted : 0;
}

void WIDE_NAME(sum_neighbors)(const Tile *tile, const Watch *watches) {
    Blocks blocks;
    WITH_DIMENSIONS(tile, cut_into_blocks, tile, &blocks);
    for (const Watch *watch = watches; watch; watch = watch->next) {
        unsigned wide = plain_sums(watch, 0), close = plain_sums(watch, 1);
        if (wide == WANT(SUM_COUNT))
            watch_counting(tile, watch, &blocks);
        else if (wide == WANT(SUM_OFFSET))
            watch_offset(tile, watch, &blocks);
        else if (wide != FLOCKING)
            watch_listed(tile, watch, &blocks);
        else if (close == WANT(SUM_OFFSET))
            watch_flocking_and_offset(tile, watch, &blocks);
        else if (close == WANT(SUM_INVERSE))
            watch_flocking_and_inverse(tile, watch, &blocks);
        else
            watch_flocking(tile, watch, &blocks);
    }
}

WIDE_INLINE void visit_each_block(const Tile *tile, const CellIndex *index, float radius, BlockVisitor *visit,
                                  void *context, int dimensions) {
    Blocks blocks;
    Spans spans;
    cut_into_blocks(tile, &blocks, dimensions);
    for (int first = 0; first < blocks.count; first += LANES) {
        BucketBoxes boxes = boxes_round(index, &blocks, first, radius, dimensions);
        for (int b = first; b < first + LANES && b < blocks.count; b++) {
            if (boxes.corner[b - first] >= 0)
                bucket_box_spans(index, &boxes, b - first, &spans, dimensions);
            else
                search_round(index, &blocks, b, radius, &spans, dimensions);
            visit(context, blocks.starts[b], blocks.starts[b + 1] - blocks.starts[b], &spans);
        }
    }
}

void WIDE_NAME(visit_blocks)(const Tile *tile, const Group *watched, float radius, BlockVisitor *visit, void *context) {
    WITH_DIMENSIONS(tile, visit_each_block, tile, &watched->index, radius, visit, context);
}

#ifdef WIDE_IS_scalar
WIDE_INLINE void meet_alone(const Tile *tile, const Watch *watch, uint32_t *candidates, int count, int dimensions) {
    Block block = {.position = tile_position(tile, 0, dimensions),
                   .agents = tile_agents(tile, 0),
                   .tile = tile,
                   .box = tile_box(tile),
                   .watched = watch->watched,
                   .self = watch->watched == tile->group ? (uint32_t)tile->begin : NOT_WATCHED,
                   .wraps = tile_box(tile)->edges == THRONG_EDGES_WRAP,
                   .candidate_count = count};
    block.candidates = candidates;
    if (has_view(watch)) block.facing = tile_facing(tile, 0, dimensions);
    meet_candidates(&block, watch->requests, watch->requests + watch->count, dimensions);
}

void sum_candidates(const Tile *tile, const Watch *watch, uint32_t *candidates, size_t count) {
    WITH_DIMENSIONS(tile, meet_alone, tile, watch, candidates, (int)count);
}
#endif
