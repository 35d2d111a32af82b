/* A block of askers, one in each lane, walks the tree together, and enters a box if it could better any lane's list. */
#include "agents/nearest.h"
#include "agents/pairs_wide.h"

#include <float.h>

enum { MAX_DEPTH = 40 };

/* One place in each lane's list. */
typedef struct Entry {
    Wide squared;
    WideInt rank; /* the id, in an order that signed comparison keeps */
    WideInt number;
} Entry;

typedef struct Walk {
    Block block;
    WideInt self;
    float view_cosine, view_sine;
    int count;
    Entry list[MAX_NEAREST];
} Walk;

WIDE_INLINE WideInt rank_of(uint32_t id) { return wide_int((int32_t)(id ^ 0x80000000U)); }

/* Squares order as their bits do, and the lower rank takes one off to win a tie. */
WIDE_INLINE Mask comes_before(Wide squared, WideInt rank, const Entry *entry) {
    return (WideInt)squared + (rank < entry->rank) < (WideInt)entry->squared;
}

WIDE_INLINE WideInt pick_bits(Mask mask, WideInt yes, WideInt no) {
    return (WideInt)wide_pick(mask, (Wide)yes, (Wide)no);
}

/* From the back, each entry either stays, gives way to the newcomer, or takes the one before it. */
WIDE_INLINE void insert(Walk *walk, Entry new, Mask enters) {
    Entry *entry = &walk->list[walk->count - 1];
    for (; entry > walk->list; entry--) {
        const Entry *ahead = entry - 1;
        Mask passes = comes_before(new.squared, new.rank, ahead);
        *entry = (Entry){wide_max(ahead->squared, wide_min(new.squared, entry->squared)),
                         pick_bits(passes, ahead->rank, pick_bits(enters, new.rank, entry->rank)),
                         pick_bits(passes, ahead->number, pick_bits(enters, new.number, entry->number))};
        enters = passes;
    }
    *entry = (Entry){wide_min(new.squared, entry->squared), pick_bits(enters, new.rank, entry->rank),
                     pick_bits(enters, new.number, entry->number)};
}

WIDE_INLINE void meet_leaf(Walk *walk, const NearestJob *job, KdBranch leaf, bool wraps, int dimensions) {
    const Block *block = &walk->block;
    const Entry *last = &walk->list[walk->count - 1];
    Entry waiting[KD_LEAF];
    int count = 0;
    for (const KdPoint *point = job->watched->points + leaf.begin; point < job->watched->points + leaf.end; point++) {
        Pair pair = {vector_subtract(vector_from(point->at), block->position)};
        if (wraps) pair.offset = vector_shortest(block->box, pair.offset, dimensions);
        pair.squared = vector_dot(pair.offset, pair.offset, dimensions);
        WideInt number = wide_int((int32_t)point->number);
        Mask sees = number != walk->self;
        if (walk->view_cosine >= -1) sees &= pair_in_view(block, pair, walk->view_cosine, dimensions);
        Wide squared = wide_pick(sees, pair.squared, wide(INFINITY));
        waiting[count].squared = squared, waiting[count].number = number;
        count += wide_any(squared <= last->squared);
    }
    for (Entry *new = waiting; new < waiting + count; new ++) {
        new->rank = rank_of(job->ids[(uint32_t) new->number[0]]);
        insert(walk, *new, comes_before(new->squared, new->rank, last));
    }
}

/* Rounded as offsets are, and rounding keeps order: no point in the box comes out nearer than this. */
WIDE_INLINE Wide gap_along(const KdNode *node, const Box *box, int axis, Wide from, bool wraps) {
    Wide low = node->low[axis] - from, high = node->high[axis] - from, gap = wide_max(low, -high);
    if (wraps) gap = wide_min(gap, wide_min(box->size[axis] - high, low + box->size[axis]));
    return wide_max(gap, wide(0));
}

WIDE_INLINE Wide squared_gap(const Block *block, const KdNode *node, bool wraps, int dimensions) {
    WideVector gap = {gap_along(node, block->box, 0, block->position.x, wraps),
                      gap_along(node, block->box, 1, block->position.y, wraps),
                      dimensions == 3 ? gap_along(node, block->box, 2, block->position.z, wraps) : wide(0)};
    return vector_dot(gap, gap, dimensions);
}

/* The lanes that surely see nothing of the ball round a box. Without this, an agent that looks out of the flock would
 * search all of it. The margins cover the rounding. */
WIDE_INLINE Mask is_out_of_view(const Walk *walk, const KdNode *node, bool wraps, int dimensions) {
    const Block *block = &walk->block;
    float half[3];
    FOR_AXES (axis, 3) half[axis] = (node->high[axis] - node->low[axis]) / 2;
    WideVector offset = vector_add(vector_subtract(vector_from(node->low), block->position), vector_from(half));
    Mask is_known = vector_dot(block->facing, block->facing, dimensions) > 0.5f;
    float radius = 1.002f * sqrtf(dot3(half, half)) + COINCIDENT;
    if (wraps) {
        const float *size = block->box->size;
        offset = vector_shortest(block->box, offset, dimensions);
        radius += 1e-6f * (size[0] + size[1] + size[2]);
        is_known &=
            (wide_abs(offset.x) + half[0] < 0.499f * size[0]) & (wide_abs(offset.y) + half[1] < 0.499f * size[1]);
        if (dimensions == 3) is_known &= wide_abs(offset.z) + half[2] < 0.499f * size[2];
    }
    Wide squared = vector_dot(offset, offset, dimensions), ahead = vector_dot(offset, block->facing, dimensions);
    Wide aside = wide_sqrt(wide_max(squared - ahead * ahead, wide(0)));
    return is_known & (aside * walk->view_cosine - ahead * walk->view_sine > radius + 0.004f * wide_sqrt(squared));
}

typedef struct Visit {
    Wide gap;
    KdBranch branch;
} Visit;

WIDE_INLINE bool is_worth_a_visit(const Walk *walk, const KdNode *node, Wide gap, bool wraps, int dimensions) {
    Mask hopes = comes_before(gap, rank_of(node->least_id), &walk->list[walk->count - 1]);
    return wide_any(hopes) &&
           (walk->view_cosine < -1 || wide_any(hopes & ~is_out_of_view(walk, node, wraps, dimensions)));
}

WIDE_INLINE void walk_tree(Walk *walk, const NearestJob *job, bool wraps, int dimensions) {
    const KdNode *nodes = job->watched->nodes;
    Visit stack[MAX_DEPTH];
    stack[0] = (Visit){wide(0), kd_root(job->watched)};
    for (int depth = 1; depth > 0;) {
        KdBranch branch = stack[--depth].branch;
        if (!is_worth_a_visit(walk, &nodes[branch.node], stack[depth].gap, wraps, dimensions)) continue;
        if (kd_is_leaf(branch)) {
            meet_leaf(walk, job, branch, wraps, dimensions);
            continue;
        }
        KdBranch lower = kd_child(branch, false), upper = kd_child(branch, true);
        Wide below = squared_gap(&walk->block, &nodes[lower.node], wraps, dimensions);
        Wide above = squared_gap(&walk->block, &nodes[upper.node], wraps, dimensions);
        int upper_first = (above[0] < below[0]) |
                          ((above[0] == below[0]) & (nodes[upper.node].least_id < nodes[lower.node].least_id));
        stack[depth + upper_first] = (Visit){above, upper};
        stack[depth + !upper_first] = (Visit){below, lower};
        depth += 2;
    }
}

static WideVector facing_of(const Group *group, const KdPoint *askers, int count) {
    WideVector velocity = {0};
    Wide heading = wide(0);
    for (int lane = 0; lane < count; lane++) {
        float own[3];
        vector_read(group->velocity, askers[lane].number, own);
        vector_set_lane(&velocity, lane, own);
        if (group->heading_column) heading[lane] = group_heading(group, askers[lane].number);
    }
    if (!group->heading_column) return vector_unit(velocity, group->stage->space.box.dimensions);
    WideSineCosine facing = wide_sincos(heading);
    return (WideVector){facing.cosine, facing.sine, wide(0)};
}

/* Lanes without an asker get a list that nothing can better. */
static void begin_walk(Walk *walk, const NearestJob *job, const KdPoint *askers, int count) {
    FOR_LANES (lane) {
        const KdPoint *asker = &askers[lane < count ? lane : 0];
        vector_set_lane(&walk->block.position, lane, asker->at);
        walk->self[lane] = (int32_t)(job->first_self == NOBODY ? NOBODY : job->first_self + asker->number);
    }
    if (walk->view_cosine >= -1) walk->block.facing = facing_of(job->group, askers, count);
    Mask asks = wide_lane_numbers() < count;
    float limit = fminf(job->reach->radius * job->reach->radius, FLT_MAX);
    for (int i = 0; i < walk->count; i++)
        walk->list[i] = (Entry){wide_keep(asks, wide(limit)), wide_pick_int(asks, rank_of(UINT32_MAX), rank_of(0)),
                                wide_int((int32_t)NOBODY)};
}

void WIDE_NAME(list_nearest)(void *context, size_t begin, size_t end, int worker) {
    const NearestJob *job = context;
    const Box *box = &job->group->stage->space.box;
    float cosine = job->reach->view_cosine;
    Walk walk;
    (void)worker;
    walk.block = (Block){.box = box}, walk.self = wide_int(0), walk.count = job->reach->nearest;
    walk.view_cosine = cosine, walk.view_sine = sqrtf(fmaxf(1 - cosine * cosine, 0));
    for (size_t first = begin; first < end; first += LANES) {
        const KdPoint *askers = job->askers->points + first;
        int count = end - first < LANES ? (int)(end - first) : LANES;
        begin_walk(&walk, job, askers, count);
        if (job->watched->count && box->edges == EDGES_WRAP)
            box->dimensions == 2 ? walk_tree(&walk, job, true, 2) : walk_tree(&walk, job, true, 3);
        else if (job->watched->count)
            box->dimensions == 2 ? walk_tree(&walk, job, false, 2) : walk_tree(&walk, job, false, 3);
        for (int lane = 0; lane < count; lane++) {
            uint32_t *list = job->lists + (size_t)askers[lane].number * walk.count;
            for (int i = 0; i < walk.count; i++) list[i] = (uint32_t)walk.list[i].number[lane];
        }
    }
}
