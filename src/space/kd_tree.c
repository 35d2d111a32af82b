/* Each branch is cut at a fixed rank along the axis on which a sample of its points spreads most. */
#include "space/kd_tree.h"

#include "base/hash.h"
#include "base/maths.h"
#include "base/parallel.h"

#include <string.h>

enum { SAMPLES = 8, FEW_POINTS = 256, PIVOT_SAMPLES = 31, RANKED_POINTS = 32 };
enum { POINTS_PER_TASK = 4096, TASKS_PER_THREAD = 4 };

static size_t most_nodes(size_t count) { return 2 * (count / KD_LEAF + 1); }

bool kd_tree_resize(KdTree *tree, const Memory *memory, size_t count) {
    tree->count = count;
    return RESERVE(memory, tree->points, tree->point_capacity, 2 * count) &&
           RESERVE(memory, tree->nodes, tree->node_capacity, most_nodes(count));
}

bool kd_tree_init_in(KdTree *tree, Arena *arena, size_t count) {
    *tree = (KdTree){.count = count};
    tree->points = ARENA_NEW(arena, KdPoint, 2 * count);
    tree->nodes = ARENA_NEW(arena, KdNode, most_nodes(count));
    return tree->points && tree->nodes;
}

void kd_tree_free(KdTree *tree, const Memory *memory) {
    memory_free(memory, tree->points);
    memory_free(memory, tree->nodes);
}

static inline float lesser(float a, float b) { return a < b ? a : b; }
static inline float greater(float a, float b) { return a > b ? a : b; }

static inline KdNode bound_points(const KdPoint *points, size_t count, size_t stride) {
    KdNode box = {{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}, UINT32_MAX};
    for (size_t i = 0; i < count; i += stride)
        FOR_AXES (axis, 3) {
            box.low[axis] = lesser(box.low[axis], points[i].at[axis]);
            box.high[axis] = greater(box.high[axis], points[i].at[axis]);
        }
    return box;
}

static int widest_axis(const KdPoint *points, size_t count) {
    /* An odd stride does not fall into step with the rows of a grid whose side is a power of two. */
    KdNode box = bound_points(points, count, (count / (count > FEW_POINTS ? 4 * SAMPLES : SAMPLES) - 1) | 1);
    int widest = box.high[1] - box.low[1] > box.high[0] - box.low[0];
    return box.high[2] - box.low[2] > box.high[widest] - box.low[widest] ? 2 : widest;
}

static inline uint32_t ordered_bits(float value) {
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits ^ (-(bits >> 31) | 0x80000000U);
}

/* Orders points along an axis with no ties, so that a crowd on one spot is cut as quickly as any other. */
static inline uint64_t key_of(const KdPoint *point, int axis) {
    return (uint64_t)ordered_bits(point->at[axis]) << 32 | point->number;
}

/* Moves those below the pivot to the front, with no branch to mispredict, and counts them. */
static size_t partition(KdPoint *points, KdPoint *spare, size_t count, int axis, uint64_t pivot) {
    KdPoint *below = points, *above = spare;
    for (const KdPoint *point = points; point < points + count; point++) {
        size_t is_below = key_of(point, axis) < pivot;
        memcpy(above, point, sizeof *point);
        memcpy(below, above, sizeof *point);
        below += is_below;
        above += 1 - is_below;
    }
    memcpy(below, spare, (size_t)(above - spare) * sizeof *spare);
    return (size_t)(below - points);
}

/* A key that some of the points are below, and some not; as nearly as a sample can tell, `rank` of them. */
static uint64_t choose_pivot(const KdPoint *points, size_t count, int axis, size_t rank) {
    uint64_t keys[PIVOT_SAMPLES], luck = hash_add(count, rank);
    size_t taken = count > 4 * FEW_POINTS ? PIVOT_SAMPLES : 7, stride = count / taken;
    size_t first = (luck >> 32) * stride >> 32, wanted = rank * (taken + 1) / (count + 1);
    wanted = (size_t)clamp_int((int64_t)wanted, 1, (int64_t)taken - 1);
    for (size_t i = 0; i < taken; i++) keys[i] = key_of(&points[first + i * stride], axis);
    uint64_t pivot = 0;
    for (size_t i = 0; i < taken; i++) {
        size_t below = 0;
        for (size_t j = 0; j < taken; j++) below += keys[j] < keys[i];
        pivot = below == wanted ? keys[i] : pivot;
    }
    return pivot;
}

/* Sorts at most `room` points by counting those before each, which compilers vectorise. It ignores the last bits of
 * a coordinate, within KD_OVERLAP: boxes are fitted afterwards. */
static inline void sort_few(KdPoint *points, KdPoint *spare, size_t count, int axis, int room) {
    int32_t keys[RANKED_POINTS], ranks[RANKED_POINTS] = {0};
    for (int i = 0; i < room; i++)
        keys[i] = (size_t)i < count ? (int32_t)(ordered_bits(points[i].at[axis]) / 2 & -RANKED_POINTS) + i : INT32_MAX;
    for (size_t j = 0; j < count; j++)
        for (int i = 0; i < room; i++) ranks[i] += keys[j] < keys[i];
    memcpy(spare, points, count * sizeof *points);
    for (size_t i = 0; i < count; i++) points[ranks[i]] = spare[i];
}

static void cut(KdTree *tree, KdBranch branch) {
    KdPoint *points = tree->points + branch.begin, *spare = tree->points + tree->count + branch.begin;
    size_t count = branch.end - branch.begin, rank = kd_child(branch, false).end - branch.begin;
    int axis = widest_axis(points, count);
    while (count > RANKED_POINTS && rank > 0) {
        size_t below = partition(points, spare, count, axis, choose_pivot(points, count, axis, rank));
        if (below > rank)
            count = below;
        else {
            points += below;
            count -= below;
            rank -= below;
        }
    }
    if (rank > 0 && count > RANKED_POINTS / 2)
        sort_few(points, spare, count, axis, RANKED_POINTS);
    else if (rank > 0)
        sort_few(points, spare, count, axis, RANKED_POINTS / 2);
}

static void bound_branch(KdTree *tree, KdBranch branch, const uint32_t *ids) {
    KdNode *node = &tree->nodes[branch.node];
    if (kd_is_leaf(branch)) {
        *node = bound_points(tree->points + branch.begin, branch.end - branch.begin, 1);
        for (uint32_t i = branch.begin; i < branch.end; i++)
            if (ids[tree->points[i].number] < node->least_id) node->least_id = ids[tree->points[i].number];
        return;
    }
    const KdNode *a = &tree->nodes[kd_child(branch, false).node], *b = &tree->nodes[kd_child(branch, true).node];
    FOR_AXES (axis, 3) {
        node->low[axis] = lesser(a->low[axis], b->low[axis]);
        node->high[axis] = greater(a->high[axis], b->high[axis]);
    }
    node->least_id = a->least_id < b->least_id ? a->least_id : b->least_id;
}

static void build_branch(KdTree *tree, KdBranch branch, const uint32_t *ids) {
    if (!kd_is_leaf(branch)) {
        cut(tree, branch);
        build_branch(tree, kd_child(branch, false), ids);
        build_branch(tree, kd_child(branch, true), ids);
    }
    bound_branch(tree, branch, ids);
}

/* Threads share the top of the tree a level at a time, and then take whole branches. */
typedef struct Level {
    KdTree *tree;
    const uint32_t *ids;
    int depth;
    bool is_last;
} Level;

static KdBranch branch_at(const Level *level, size_t number) {
    KdBranch branch = kd_root(level->tree);
    for (int bit = level->depth; bit-- > 0;) branch = kd_child(branch, number >> bit & 1);
    return branch;
}

static void build_level(void *context, size_t begin, size_t end, int worker) {
    const Level *level = context;
    (void)worker;
    for (size_t number = begin; number < end; number++)
        if (level->is_last)
            build_branch(level->tree, branch_at(level, number), level->ids);
        else
            cut(level->tree, branch_at(level, number));
}

void kd_tree_build(KdTree *tree, const uint32_t *ids, int threads) {
    Level level = {tree, ids};
    for (;; level.depth++) {
        size_t branches = (size_t)1 << level.depth;
        level.is_last = branches >= (size_t)threads * TASKS_PER_THREAD || tree->count / branches < POINTS_PER_TASK;
        parallel_for(threads, branches, 1, build_level, &level);
        if (level.is_last) break;
    }
    while (level.depth-- > 0)
        for (size_t number = 0; number < (size_t)1 << level.depth; number++)
            bound_branch(tree, branch_at(&level, number), ids);
}
