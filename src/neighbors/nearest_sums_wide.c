/* From the lists of the nearest to the same rows that the neighbour pass fills. */
#include "neighbors/nearest.h"
#include "neighbors/sums_wide.h"

/* The agents of a tile, and their lists for one query. */
typedef struct Listed {
    const Tile *tile;
    const Request *reach;
    const uint32_t *lists;
    const Group *first_watched;
} Listed;

/* Turns a number into a place in the group that it returns. */
WIDE_INLINE const Group *find_group(const Listed *listed, uint32_t *number) {
    const Group *group = listed->first_watched;
    while (*number >= group->count) {
        *number -= (uint32_t)group->count;
        do group++;
        while (!listed->reach->watches[group - group->stage->groups]);
    }
    return group;
}

/* Each lane's neighbour of one rank. */
typedef struct Neighbor {
    Mask exists;
    Pair pair;
    WideVector velocity;
} Neighbor;

WIDE_INLINE Wide gather_column(const float *column, const uint32_t agents[LANES]) {
    Wide values = wide(0);
#pragma GCC unroll 16
    FOR_LANES (lane) values[lane] = column[agents[lane]];
    return values;
}

WIDE_INLINE WideVector gather_vector(float *const columns[3], const uint32_t agents[LANES], int dimensions) {
    return (WideVector){gather_column(columns[0], agents), gather_column(columns[1], agents),
                        dimensions == 3 ? gather_column(columns[2], agents) : wide(0)};
}

WIDE_INLINE Pair pair_to(const Tile *tile, int at, WideVector place, int dimensions) {
    WideVector offset = vector_subtract(place, tile_position(tile, at, dimensions));
    if (tile_box(tile)->edges == THRONG_EDGES_WRAP) offset = vector_shortest(tile_box(tile), offset, dimensions);
    return (Pair){offset, vector_dot(offset, offset, dimensions)};
}

/* Takes from each watched group in turn the lanes whose numbers fall in it. */
WIDE_INLINE Neighbor gather(const Listed *listed, int at, int rank, int dimensions) {
    const Tile *tile = listed->tile;
    const Stage *stage = tile->group->stage;
    WideVector place = {0}, velocity = {0};
    Mask exists = {0};
    uint32_t first = 0;
    for (const Group *group = listed->first_watched; group < stage->groups + stage->group_count; group++) {
        if (!listed->reach->watches[group - stage->groups] || !group->count) continue;
        uint32_t agents[LANES];
        FOR_LANES (lane) {
            int agent = at + lane < tile->count ? at + lane : at;
            agents[lane] = listed->lists[agent * listed->reach->nearest + rank] - first;
        }
        WideInt numbers = wide_load_int(agents);
        Mask is_here = (numbers >= 0) & (numbers < (int32_t)group->count);
        wide_store_int(agents, numbers & is_here);
        place = vector_pick(is_here, gather_vector(group->position, agents, dimensions), place);
        velocity = vector_pick(is_here, gather_vector(group->velocity, agents, dimensions), velocity);
        exists |= is_here;
        first += (uint32_t)group->count;
    }
    return (Neighbor){exists, pair_to(tile, at, place, dimensions), velocity};
}

WIDE_INLINE void add_neighbors(const Tile *tile, const Request *request, int at, const Neighbor *neighbors, int count,
                               int dimensions) {
    const Block block = {.tile = tile, .at = at};
    const unsigned wanted = request->wanted;
    Sums sums = sums_load(&block, request, wanted, dimensions);
    for (const Neighbor *neighbor = neighbors; neighbor < neighbors + count; neighbor++) {
        Pair pair = neighbor->pair;
        Mask sees = neighbor->exists & (pair.squared <= request->radius * request->radius);
        sums.count -= sees;
        sums.offset = vector_add(sums.offset, vector_keep(sees, pair.offset));
        sums.velocity = vector_add(sums.velocity, vector_keep(sees, neighbor->velocity));
        if (!(wanted & WANT(SUM_INVERSE))) continue;
        Mask is_apart = sees & (pair.squared > COINCIDENT * COINCIDENT);
        sums.inverse = vector_add(sums.inverse, vector_keep(is_apart, vector_scale(pair.offset, 1 / pair.squared)));
    }
    sums_store(&block, request, sums, wanted, dimensions);
}

/* Whether the block is whole, and its lists are full and all of the first watched group. */
WIDE_INLINE bool has_plain_lists(const Listed *listed, int at) {
    if (at + LANES > listed->tile->count) return false;
    const uint32_t *numbers = listed->lists + at * listed->reach->nearest;
    Mask strays = {0};
    for (int i = 0; i < listed->reach->nearest; i++) {
        WideInt number = wide_load_int(numbers + i * LANES);
        strays |= (number < 0) | (number >= (int32_t)listed->first_watched->count);
    }
    return !wide_any(strays);
}

/* `gather`, for such a block. */
WIDE_INLINE Neighbor gather_plainly(const Listed *listed, int at, int rank, int dimensions) {
    const Group *group = listed->first_watched;
    uint32_t agents[LANES];
#pragma GCC unroll 16
    FOR_LANES (lane) agents[lane] = listed->lists[(at + lane) * listed->reach->nearest + rank];
    Pair pair = pair_to(listed->tile, at, gather_vector(group->position, agents, dimensions), dimensions);
    return (Neighbor){~(Mask){0}, pair, gather_vector(group->velocity, agents, dimensions)};
}

/* Gathers a few ranks at a time, of the `ranks` that the requests want at most. */
WIDE_INLINE void sum_block(const Listed *listed, int at, const Request *const *requests, int request_count, int ranks,
                           int dimensions) {
    enum { AT_ONCE = 8 };
    const Tile *tile = listed->tile;
    const bool is_plain = has_plain_lists(listed, at);
    for (int first = 0; first < ranks; first += AT_ONCE) {
        Neighbor neighbors[AT_ONCE];
        int count = ranks - first < AT_ONCE ? ranks - first : AT_ONCE;
        for (int i = 0; i < count; i++)
            neighbors[i] = is_plain ? gather_plainly(listed, at, first + i, dimensions)
                                    : gather(listed, at, first + i, dimensions);
        for (int i = 0; i < request_count; i++) {
            int wanted = (int)clamp_int(requests[i]->nearest - first, 0, count);
            add_neighbors(tile, requests[i], at, neighbors, wanted, dimensions);
        }
    }
}

/* A law takes one list of candidates for a whole block, so it is called for one lane at a time. */
static void apply_law(const Listed *listed, const Request *request, int at) {
    const Tile *tile = listed->tile;
    uint32_t candidates[MAX_NEAREST];
    Block block = block_for_points(tile, at, request);
    block.tile = tile;
    block.at = at;
    block.self = NOT_WATCHED;
    block.candidates = candidates;
    block.wraps = block.box->edges == THRONG_EDGES_WRAP;
    for (int lane = 0; lane < LANES && at + lane < tile->count; lane++) {
        const uint32_t *list = listed->lists + (at + lane) * listed->reach->nearest;
        block.agents = wide_lane_numbers() == lane;
        block.candidate_count = 0;
        for (int rank = 0; rank < request->nearest && list[rank] != NOBODY; rank++) {
            uint32_t agent = list[rank];
            const Group *group = find_group(listed, &agent);
            if (block.candidate_count && group != block.watched) {
                request->law(request, &block);
                block.candidate_count = 0;
            }
            block.watched = group;
            candidates[block.candidate_count++] = agent;
        }
        if (block.candidate_count) request->law(request, &block);
    }
}

static bool takes_part(const Listed *listed, const Request *request) {
    return request->nearest && !request->has_own_pass &&
           requests_see_alike(request, listed->reach, listed->tile->group->stage->group_count);
}

WIDE_INLINE void sum_listed(const Listed *listed, int dimensions) {
    const Tile *tile = listed->tile;
    /* The rows of a query's requests are filled a batch at a time; one batch is nearly always enough. */
    enum { BATCH = 8 };
    for (const Request *request = tile->group->requests; request;) {
        const Request *batch[BATCH];
        int count = 0, ranks = 0;
        for (; request && count < BATCH; request = request->next) {
            if (!takes_part(listed, request)) continue;
            if (request->law) {
                FOR_BLOCKS (at, tile) apply_law(listed, request, at);
                continue;
            }
            batch[count++] = request;
            if (request->nearest > ranks) ranks = request->nearest;
        }
        FOR_BLOCKS (at, tile) sum_block(listed, at, batch, count, ranks, dimensions);
    }
}

void WIDE_NAME(sum_nearest)(const Tile *tile, const NearestFinder *finder) {
    const Group *group = tile->group;
    const uint32_t *lists = finder->lists;
    for (const NearestQuery *query = group->nearest_queries; query; query = query->next) {
        Listed listed = {tile, &query->reach, lists + tile->begin * query->reach.nearest, group->stage->groups};
        for (int g = 0; g + 1 < group->stage->group_count && !query->reach.watches[g]; g++) listed.first_watched++;
        WITH_DIMENSIONS(tile, sum_listed, &listed);
        lists += group->count * query->reach.nearest;
    }
}
