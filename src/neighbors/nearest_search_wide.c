/* A block of askers, one in each lane, walks the tree together, and enters a box if it could better any lane's list.
 * With cells in place of a tree, it meets all that are within a radius, which grows until no list can be bettered.
 *
 * A quick walk keeps only squared distances, whose last bits give way to a tag that tells the point. That order is the
 * true one unless two come out alike, and for those few blocks an exact walk keeps whole squares and ids. */
#include "base/order_wide.h"
#include "neighbors/nearest.h"
#include "neighbors/pairs_wide.h"

#include <float.h>

enum { MAX_DEPTH = 40, MOST_FOR_QUICK = 24, TAGS = 512 };

/* One place in each lane's list. */
typedef struct Entry {
    Wide squared;
    WideInt rank; /* the id, in an order that signed comparison keeps */
    WideInt number;
} Entry;

#define NO_KEY ((WideInt)wide(FLT_MAX))

typedef struct Asking {
    Block block;
    WideInt self;
    Wide limit; /* the squared radius; below 0 in lanes without an asker */
    float view_cosine, view_sine;
} Asking;

typedef struct Walk {
    Asking asking;
    int count;
    uint32_t home; /* the askers' place among the watched tree's points; NOBODY if they are of another tree */

    WideInt tagged[MOST_FOR_QUICK + KEY_BATCH]; /* one more than is wanted, to show a tie for the last place */
    Wide bound;
    uint32_t met[TAGS + 1]; /* by tag, the points' numbers; then NOBODY */
    int met_count;

    Entry list[MAX_NEAREST];
    int64_t pairs_met; /* in cells */
} Walk;

/* What is the same for a whole walk, and known to the compiler. */
typedef struct Manner {
    bool is_quick, wraps;
    int dimensions;
} Manner;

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

/* The lanes that see a point, and its squared distance. */
WIDE_INLINE Mask sees_point(const Asking *asking, const KdPoint *point, Wide *squared, Manner manner) {
    const Block *block = &asking->block;
    Pair pair = {vector_subtract(vector_from(point->at), block->position)};
    if (manner.wraps) pair.offset = vector_shortest(block->box, pair.offset, manner.dimensions);
    *squared = pair.squared = vector_dot(pair.offset, pair.offset, manner.dimensions);
    Mask sees = (wide_int((int32_t)point->number) != asking->self) & (pair.squared <= asking->limit);
    return asking->view_cosine < -1 ? sees : sees & pair_in_view(block, pair, asking->view_cosine, manner.dimensions);
}

WIDE_INLINE void meet_exactly(Walk *walk, const NearestJob *job, Span span, Manner manner) {
    const Entry *last = &walk->list[walk->count - 1];
    for (const KdPoint *point = job->watched->points + span.begin; point < job->watched->points + span.end; point++) {
        Wide squared;
        Mask sees = sees_point(&walk->asking, point, &squared, manner);
        Entry new = {wide_pick(sees, squared, wide(INFINITY)), rank_of(job->ids[point->number]),
                     wide_int((int32_t)point->number)};
        Mask enters = comes_before(new.squared, new.rank, last);
        if (wide_any(enters)) insert(walk, new, enters);
    }
}

/* Gives each point the next tag, and a key for each lane. False if the tags run out. */
WIDE_INLINE bool tag_points(Walk *walk, const NearestJob *job, Span span, WideInt *restrict keys, Manner manner) {
    if (span.end - span.begin > (uint32_t)(TAGS - walk->met_count)) return false;
    uint32_t *met = walk->met + walk->met_count;
    WideInt tag = wide_int(walk->met_count);
    walk->met_count += (int)(span.end - span.begin);
    const Asking asking = walk->asking;
    for (const KdPoint *point = job->watched->points + span.begin, *end = point + (span.end - span.begin); point < end;
         point++) {
        Wide squared;
        Mask sees = sees_point(&asking, point, &squared, manner);
        *keys++ = pick_bits(sees, ((WideInt)squared & -TAGS) | tag, NO_KEY);
        *met++ = point->number;
        tag += 1;
    }
    return true;
}

/* `keys` has room to be filled up to a whole batch. */
WIDE_INLINE void keep_nearest(Walk *walk, WideInt *restrict keys, int count) {
    for (int i = 0; i < KEY_BATCH - 1; i++) keys[count + i] = NO_KEY;
    for (int i = 0; i < count; i += KEY_BATCH) keys_keep_least(walk->tagged, walk->count + 1, keys + i);
    walk->bound = wide_min(walk->asking.limit, (Wide)(walk->tagged[walk->count - 1] | (TAGS - 1)));
}

/* Rounded as offsets are, and rounding keeps order: no point in the box comes out nearer than this. */
WIDE_INLINE Wide gap_along(const KdNode *node, const Box *box, int axis, Wide from, bool wraps) {
    Wide low = node->low[axis] - from, high = node->high[axis] - from, gap = wide_max(low, -high);
    if (wraps) gap = wide_min(gap, wide_min(box->size[axis] - high, low + box->size[axis]));
    return wide_max(gap, wide(0));
}

WIDE_INLINE Wide squared_gap(const Block *block, const KdNode *node, Manner manner) {
    bool wraps = manner.wraps;
    int dimensions = manner.dimensions;
    WideVector gap = {gap_along(node, block->box, 0, block->position.x, wraps),
                      gap_along(node, block->box, 1, block->position.y, wraps),
                      dimensions == 3 ? gap_along(node, block->box, 2, block->position.z, wraps) : wide(0)};
    return vector_dot(gap, gap, dimensions);
}

/* The lanes that surely see nothing of the ball round a box. Without this, an agent that looks out of the flock would
 * search all of it. The margins cover the rounding. */
WIDE_INLINE Mask is_out_of_view(const Walk *walk, const KdNode *node, bool wraps, int dimensions) {
    const Block *block = &walk->asking.block;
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
    return is_known &
           (aside * walk->asking.view_cosine - ahead * walk->asking.view_sine > radius + 0.004f * wide_sqrt(squared));
}

/* The branches that are yet to be visited. Compilers would copy an array of structs by way of the stack, and stall. */
typedef struct Waiting {
    Wide gap[MAX_DEPTH];
    uint32_t node[MAX_DEPTH], begin[MAX_DEPTH], end[MAX_DEPTH];
} Waiting;

WIDE_INLINE void put_waiting(Waiting *waiting, int depth, KdBranch branch, Wide gap) {
    waiting->gap[depth] = gap;
    waiting->node[depth] = branch.node;
    waiting->begin[depth] = branch.begin;
    waiting->end[depth] = branch.end;
}

WIDE_INLINE bool is_worth_a_visit(const Walk *walk, const KdNode *node, Wide gap, Manner manner) {
    Mask hopes =
        manner.is_quick ? gap <= walk->bound : comes_before(gap, rank_of(node->least_id), &walk->list[walk->count - 1]);
    return wide_any(hopes) && (walk->asking.view_cosine < -1 ||
                               wide_any(hopes & ~is_out_of_view(walk, node, manner.wraps, manner.dimensions)));
}

/* Stacks the askers' own leaf, if they have one, on all the branches that the way there passes. */
WIDE_INLINE int stack_way_home(const Walk *walk, const NearestJob *job, Waiting *waiting, Manner manner) {
    KdBranch branch = kd_root(job->watched);
    int depth = 0;
    while (manner.is_quick && walk->home != NOBODY && !kd_is_leaf(branch)) {
        bool is_upper = walk->home >= kd_child(branch, true).begin;
        KdBranch passed = kd_child(branch, !is_upper);
        put_waiting(waiting, depth++, passed,
                    squared_gap(&walk->asking.block, &job->watched->nodes[passed.node], manner));
        branch = kd_child(branch, is_upper);
    }
    put_waiting(waiting, depth, branch, wide(0));
    return depth + 1;
}

/* False if a quick walk runs out of tags. */
WIDE_INLINE bool meet_leaf(Walk *walk, const NearestJob *job, KdBranch leaf, Manner manner) {
    Span span = {leaf.begin, leaf.end};
    if (!manner.is_quick) {
        meet_exactly(walk, job, span, manner);
        return true;
    }
    WideInt keys[KD_LEAF + KEY_BATCH];
    if (!tag_points(walk, job, span, keys, manner)) return false;
    keep_nearest(walk, keys, (int)(span.end - span.begin));
    return true;
}

/* Of two branches as near, the one with the lower id is the more hopeful. */
WIDE_INLINE bool walk_tree(Walk *walk, const NearestJob *job, Manner manner) {
    const KdNode *nodes = job->watched->nodes;
    Waiting waiting;
    for (int depth = stack_way_home(walk, job, &waiting, manner); depth-- > 0;) {
        KdBranch branch = {waiting.node[depth], waiting.begin[depth], waiting.end[depth]};
        if (!is_worth_a_visit(walk, &nodes[branch.node], waiting.gap[depth], manner)) continue;
        if (!kd_is_leaf(branch)) {
            KdBranch lower = kd_child(branch, false), upper = kd_child(branch, true);
            Wide below = squared_gap(&walk->asking.block, &nodes[lower.node], manner);
            Wide above = squared_gap(&walk->asking.block, &nodes[upper.node], manner);
            int upper_first = above[0] < below[0];
            if (!manner.is_quick && above[0] == below[0])
                upper_first = nodes[upper.node].least_id < nodes[lower.node].least_id;
            put_waiting(&waiting, depth + upper_first, upper, above);
            put_waiting(&waiting, depth + !upper_first, lower, below);
            depth += 2;
        } else if (!meet_leaf(walk, job, branch, manner)) {
            return false;
        }
    }
    return true;
}

/* Lanes without an asker get a list that nothing can better. */
WIDE_INLINE void empty_lists(Walk *walk, bool is_quick) {
    if (is_quick) {
        for (int i = 0; i <= (walk->count | (KEY_BATCH - 1)); i++) walk->tagged[i] = NO_KEY;
        walk->bound = walk->asking.limit;
        walk->met_count = 0;
        return;
    }
    Mask asks = walk->asking.limit >= 0;
    for (int i = 0; i < walk->count; i++)
        walk->list[i] = (Entry){wide_keep(asks, walk->asking.limit),
                                wide_pick_int(asks, rank_of(UINT32_MAX), rank_of(0)), wide_int((int32_t)NOBODY)};
}

WIDE_INLINE bool meet_spans(Walk *walk, const NearestJob *job, const Spans *spans, Manner manner) {
    WideInt keys[TAGS + KEY_BATCH];
    for (const Span *span = spans->items; span < spans->items + spans->count; span++) {
        walk->pairs_met += (int64_t)(span->end - span->begin) * LANES;
        if (!manner.is_quick)
            meet_exactly(walk, job, *span, manner);
        else if (!tag_points(walk, job, *span, keys + walk->met_count, manner))
            return false;
    }
    if (manner.is_quick) keep_nearest(walk, keys, walk->met_count);
    return true;
}

WIDE_INLINE bool walk_cells(Walk *walk, const NearestJob *job, bool is_quick, int dimensions) {
    const CellIndex *index = &job->cells->index;
    float low[3] = {0};
    float high[3] = {0};
    wide_range(wide_int(-1), walk->asking.block.position.x, &low[0], &high[0]);
    wide_range(wide_int(-1), walk->asking.block.position.y, &low[1], &high[1]);
    if (dimensions == 3) wide_range(wide_int(-1), walk->asking.block.position.z, &low[2], &high[2]);
    float radius = index->cell < job->reach->radius ? index->cell : job->reach->radius;
    for (;;) {
        Spans spans;
        cell_index_find(index, low, high, radius, &spans);
        if (!(spans.wraps ? meet_spans(walk, job, &spans, (Manner){is_quick, true, dimensions})
                          : meet_spans(walk, job, &spans, (Manner){is_quick, false, dimensions})))
            return false;
        Wide bound = is_quick ? walk->bound : walk->list[walk->count - 1].squared;
        if (!wide_any(bound > radius * radius) || radius >= 4 * LARGEST_STATE) return true;
        float nearest;
        float furthest;
        wide_range(wide_int(-1), bound, &nearest, &furthest);
        radius = fminf(2 * radius, 1.001f * sqrtf(furthest));
        empty_lists(walk, is_quick);
    }
}

WIDE_INLINE bool walk_as_suits(Walk *walk, const NearestJob *job, bool is_quick) {
    bool is_flat = walk->asking.block.box->dimensions == 2;
    empty_lists(walk, is_quick);
    if (job->cells) return is_flat ? walk_cells(walk, job, is_quick, 2) : walk_cells(walk, job, is_quick, 3);
    if (!job->watched->count) return true;
    if (walk->asking.block.box->edges == THRONG_EDGES_WRAP)
        return is_flat ? walk_tree(walk, job, (Manner){is_quick, true, 2})
                       : walk_tree(walk, job, (Manner){is_quick, true, 3});
    return is_flat ? walk_tree(walk, job, (Manner){is_quick, false, 2})
                   : walk_tree(walk, job, (Manner){is_quick, false, 3});
}

static uint32_t *list_of(const NearestJob *job, const KdPoint *asker) {
    return job->lists + (size_t)asker->number * job->reach->nearest;
}

/* False if the order is in doubt. A tag on a square of 0 is a subnormal number, which a host may have had flushed. */
static bool list_quickly(Walk *walk, const NearestJob *job, const KdPoint *askers, int count) {
    if (!walk_as_suits(walk, job, true)) return false;
    Mask doubts = (Wide)walk->tagged[0] < FLT_MIN;
    int32_t tags[MOST_FOR_QUICK][LANES];
    const int wanted = walk->count;
    for (int i = 0; i < wanted; i++) {
        Mask exists = walk->tagged[i] < NO_KEY;
        doubts |= ((walk->tagged[i] ^ walk->tagged[i + 1]) < TAGS) & exists;
        wide_store_int(tags[i], wide_pick_int(exists, walk->tagged[i] & (TAGS - 1), wide_int(TAGS)));
    }
    if (wide_any(doubts)) return false;
    /* Lanes without an asker go first, and the first asker's own list then overwrites theirs. */
    uint32_t *lists[LANES];
    FOR_LANES (lane) lists[lane] = list_of(job, &askers[lane < count ? lane : 0]);
    for (int i = 0; i < wanted; i++)
#pragma GCC unroll 16
        for (int lane = LANES - 1; lane >= 0; lane--) lists[lane][i] = walk->met[tags[i][lane]];
    return true;
}

static void list_exactly(Walk *walk, const NearestJob *job, const KdPoint *askers, int count) {
    walk_as_suits(walk, job, false);
    for (int lane = 0; lane < count; lane++)
        for (int i = 0; i < walk->count; i++) list_of(job, &askers[lane])[i] = (uint32_t)walk->list[i].number[lane];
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

static void begin_walk(Walk *walk, const NearestJob *job, const KdPoint *askers, int count) {
    WideVector position = {0};
    WideInt numbers = wide_int(0);
#pragma GCC unroll 16
    FOR_LANES (lane) {
        const KdPoint *asker = &askers[lane < count ? lane : 0];
        vector_set_lane(&position, lane, asker->at);
        numbers[lane] = (int32_t)asker->number;
        __builtin_prefetch(list_of(job, asker), 1);
        __builtin_prefetch(list_of(job, asker) + walk->count - 1, 1);
    }
    walk->asking.block.position = position;
    walk->asking.self = job->first_self == NOBODY ? wide_int((int32_t)NOBODY) : numbers + (int32_t)job->first_self;
    if (walk->asking.view_cosine >= -1) walk->asking.block.facing = facing_of(job->group, askers, count);
    float limit = job->reach->radius * job->reach->radius;
    walk->asking.limit = wide_pick(wide_lane_numbers() < count, wide(limit < FLT_MAX ? limit : FLT_MAX), wide(-1));
    walk->home = job->askers == job->watched ? (uint32_t)(askers - job->askers->points) : NOBODY;
}

/* A new row of cells starts at a lower x, far from where the last one ended. */
static int count_in_row(const KdPoint *askers, int most) {
    int count = 1;
    while (count < most && askers[count].at[0] >= askers[count - 1].at[0]) count++;
    return count;
}

void WIDE_NAME(list_nearest)(void *context, size_t begin, size_t end, int worker UNUSED) {
    const NearestJob *job = context;
    float cosine = job->reach->view_cosine;
    Walk walk;
    walk.asking.block = (Block){.box = &job->group->stage->space.box};
    walk.met[TAGS] = NOBODY;
    walk.count = job->reach->nearest;
    walk.asking.view_cosine = cosine;
    walk.asking.view_sine = sqrtf(fmaxf(1 - cosine * cosine, 0));
    walk.pairs_met = 0;
    for (size_t first = begin; first < end;) {
        const KdPoint *askers = job->askers->points + first;
        int count = end - first < LANES ? (int)(end - first) : LANES;
        if (job->cells && walk.pairs_met > job->cells->allowance) break;
        if (job->cells) count = count_in_row(askers, count);
        first += (size_t)count;
        begin_walk(&walk, job, askers, count);
        if (walk.count > MOST_FOR_QUICK || !list_quickly(&walk, job, askers, count))
            list_exactly(&walk, job, askers, count);
    }
    if (job->cells) job->cells->allowance -= walk.pairs_met;
}
