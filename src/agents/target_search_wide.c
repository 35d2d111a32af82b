/* A block of searchers, one in each lane, walks a target's tree. The first lane leads the way to its own leaf, and
 * those that are near it finish the walk with it. Any others start again, with a leader of their own.
 *
 * A walk begins at the last branch on the previous leader's way that holds this one, and climbs only as far as it must.
 * So searchers that follow one another closely take no longer in a larger tree. */
#include "agents/target_index.h"
#include "space/vector_wide.h"

enum { MAX_DEPTH = 40, NONE = INT32_MAX };

/* A squared distance and then a point's number, so that the least is the nearest, and the first of those as near. */
typedef struct Rank {
    Wide squared;
    WideInt number;
} Rank;

typedef struct Walk {
    Wide from[3];
    float size[3];
    float slack[3]; /* how far into a branch's box another's point may seem to be */
    bool wraps;
    int dimensions;
} Walk;

/* Squares order as their bits do, and the lower number takes one off to win a tie. */
WIDE_INLINE Mask is_before(Rank a, Rank b) { return (WideInt)a.squared + (a.number < b.number) < (WideInt)b.squared; }

WIDE_INLINE Wide squared_distance(const Walk *walk, const float place[3]) {
    Wide gaps[3] = {0};
    FOR_AXES (axis, walk->dimensions) {
        gaps[axis] = place[axis] - walk->from[axis];
        if (walk->wraps) gaps[axis] = wide_min(wide_abs(gaps[axis]), walk->size[axis] - wide_abs(gaps[axis]));
    }
    WideVector gap = {gaps[0], gaps[1], gaps[2]};
    return vector_dot(gap, gap, walk->dimensions);
}

/* Rounded as a point's is, and rounding keeps order: nothing in the node's box has a lower rank. */
WIDE_INLINE Rank node_rank(const Walk *walk, const KdNode *node) {
    Wide gaps[3] = {0};
    FOR_AXES (axis, walk->dimensions) {
        Wide below = node->low[axis] - walk->from[axis];
        Wide above = walk->from[axis] - node->high[axis];
        Wide gap = wide_max(below, above);
        if (walk->wraps) gap = wide_min(gap, walk->size[axis] + wide_min(below, above));
        gaps[axis] = wide_max(gap, wide(0));
    }
    WideVector gap = {gaps[0], gaps[1], gaps[2]};
    return (Rank){vector_dot(gap, gap, walk->dimensions), wide_int((int32_t)node->least_id)};
}

typedef struct Best {
    Rank rank;
    Wide place[3];
} Best;

WIDE_INLINE void meet_leaf(const Walk *walk, const KdTree *tree, KdBranch leaf, Best *best) {
    Best now = *best;
    for (const KdPoint *point = tree->points + leaf.begin; point < tree->points + leaf.end; point++) {
        Rank rank = {squared_distance(walk, point->at), wide_int((int32_t)point->number)};
        Mask is_better = is_before(rank, now.rank);
        now.rank.number = (WideInt)wide_pick(is_better, (Wide)rank.number, (Wide)now.rank.number);
        now.rank.squared = wide_min(rank.squared, now.rank.squared);
        FOR_AXES (axis, walk->dimensions)
            now.place[axis] = wide_pick(is_better, wide(point->at[axis]), now.place[axis]);
    }
    *best = now;
}

/* The lanes that are so deep inside a node's box that every point of another branch is further off than this. */
WIDE_INLINE unsigned enclosed_by(const Walk *walk, const KdNode *node, Wide squared) {
    Wide depth = wide(LARGEST_STATE);
    FOR_AXES (axis, walk->dimensions) {
        Wide to_side = wide_min(walk->from[axis] - node->low[axis], node->high[axis] - walk->from[axis]);
        depth = wide_min(depth, to_side - walk->slack[axis]);
    }
    return wide_bits(depth * wide_abs(depth) > squared);
}

/* The lanes that are no further from the leader than its leaf is wide. */
WIDE_INLINE unsigned companions_of(const Walk *walk, int leader, const KdNode *leaf) {
    float place[3] = {0};
    float diagonal[3] = {0};
    FOR_AXES (axis, walk->dimensions) {
        place[axis] = walk->from[axis][leader];
        diagonal[axis] = leaf->high[axis] - leaf->low[axis];
    }
    return wide_bits(squared_distance(walk, place) <= dot3(diagonal, diagonal)) | 1U << leader;
}

/* The branches that are yet to be visited. Compilers would copy an array of structs by way of the stack, and stall. */
typedef struct Waiting {
    Wide squared[MAX_DEPTH];
    uint32_t node[MAX_DEPTH], begin[MAX_DEPTH], end[MAX_DEPTH];
} Waiting;

WIDE_INLINE void put_waiting(Waiting *waiting, int depth, KdBranch branch, Rank rank) {
    waiting->squared[depth] = rank.squared;
    waiting->node[depth] = branch.node;
    waiting->begin[depth] = branch.begin;
    waiting->end[depth] = branch.end;
}

/* The branches from the root towards the last leader's leaf. */
typedef struct Way {
    int last;
    KdBranch branches[MAX_DEPTH];
} Way;

/* Those who walk together. The leader sets out alone, and others may join only until it has passed over a branch. */
typedef struct Party {
    unsigned lanes, pending;
    bool is_setting_out;
} Party;

WIDE_INLINE void search_branch(const Walk *walk, const KdTree *tree, KdBranch top, Party *party, Way *way, Best *best) {
    Waiting waiting;
    put_waiting(&waiting, 0, top, node_rank(walk, &tree->nodes[top.node]));
    for (int depth = 1; depth-- > 0;) {
        KdBranch branch = {waiting.node[depth], waiting.begin[depth], waiting.end[depth]};
        Rank rank = {waiting.squared[depth], wide_int((int32_t)tree->nodes[branch.node].least_id)};
        unsigned hopeful;
        while ((hopeful = party->lanes & wide_bits(is_before(rank, best->rank))) && !kd_is_leaf(branch)) {
            KdBranch lower = kd_child(branch, false);
            KdBranch upper = kd_child(branch, true);
            Rank below = node_rank(walk, &tree->nodes[lower.node]);
            Rank above = node_rank(walk, &tree->nodes[upper.node]);
            if (wide_bits(is_before(above, below)) & hopeful & -hopeful) {
                put_waiting(&waiting, depth++, lower, below);
                branch = upper;
                rank = above;
            } else {
                put_waiting(&waiting, depth++, upper, above);
                branch = lower;
                rank = below;
            }
            if (party->is_setting_out) way->branches[++way->last] = branch;
        }
        if (hopeful) meet_leaf(walk, tree, branch, best);
        if (hopeful && party->is_setting_out)
            party->lanes = party->pending & companions_of(walk, __builtin_ctz(hopeful), &tree->nodes[branch.node]);
        party->is_setting_out = false;
    }
}

/* Returns the lanes whose search it has finished: the first of `pending`, and its companions. */
WIDE_INLINE unsigned walk_tree(const Walk *walk, const KdTree *tree, unsigned pending, Way *way, Best *best) {
    Party party = {pending & -pending, pending, .is_setting_out = true};
    while (way->last && !(party.lanes & enclosed_by(walk, &tree->nodes[way->branches[way->last].node], wide(0))))
        way->last--;
    int level = way->last;
    for (KdBranch next = way->branches[level];; level--) {
        search_branch(walk, tree, next, &party, way, best);
        KdBranch done = way->branches[level];
        if (!level || !(party.lanes & ~enclosed_by(walk, &tree->nodes[done.node], best->rank.squared)))
            return party.lanes;
        KdBranch parent = way->branches[level - 1];
        next = kd_child(parent, done.begin == parent.begin);
    }
}

WIDE_INLINE void find(const KdTree *tree, const Box *box, const PointSearch *search, bool wraps, int dimensions) {
    Walk walk = {.size = {box->size[0], box->size[1], box->size[2]}, .wraps = wraps, dimensions};
    FOR_AXES (axis, dimensions) {
        float furthest = fabsf(tree->nodes->low[axis]) + fabsf(tree->nodes->high[axis]);
        walk.slack[axis] = KD_OVERLAP * (furthest + (wraps ? box->size[axis] : 0));
    }
    Way way;
    way.last = 0;
    way.branches[0] = kd_root(tree);
    for (int at = 0; at < search->count; at += LANES) {
        Best best = {{wide(search->radius * search->radius), wide_int(NONE)}};
        FOR_AXES (axis, dimensions) best.place[axis] = walk.from[axis] = wide_load(search->from[axis] + at);
        Mask searches = wide_lane_numbers() < search->count - at;
        for (unsigned pending = wide_bits(searches); pending;) pending &= ~walk_tree(&walk, tree, pending, &way, &best);
        wide_store_int(search->points + at, best.rank.number | ~searches | (best.rank.number == NONE));
        FOR_AXES (axis, dimensions) wide_store(search->places[axis] + at, best.place[axis]);
    }
}

void WIDE_NAME(find_nearest_points)(const TargetIndex *index, const Box *box, const PointSearch *search) {
    bool wraps = box->edges == THRONG_EDGES_WRAP;
    if (box->dimensions == 2)
        wraps ? find(&index->tree, box, search, true, 2) : find(&index->tree, box, search, false, 2);
    else
        wraps ? find(&index->tree, box, search, true, 3) : find(&index->tree, box, search, false, 3);
}
