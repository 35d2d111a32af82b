/* A balanced tree of boxes round points. It has no scale of its own, so it suits any density, and any mix of them. */
#pragma once

#include "base/arena.h"
#include "space/box.h"

/* Every leaf but the last is full, and leaves pair up from the first: the widest SIMD block is one branch. */
enum { KD_LEAF = 8 };

/* Along the axis that they were cut on, two siblings' boxes overlap by less than this share of the coordinate. */
#define KD_OVERLAP 0x1p-15f

typedef struct KdPoint {
    float at[3];
    uint32_t number; /* the caller's; no two alike */
} KdPoint;

typedef struct KdNode {
    float low[3], high[3];
    uint32_t least_id;
} KdNode;

/* Start from zero. */
typedef struct KdTree {
    KdPoint *points; /* and as many again, for scratch */
    KdNode *nodes;
    size_t count, point_capacity, node_capacity;
} KdTree;

/* A node and its points. */
typedef struct KdBranch {
    uint32_t node, begin, end;
} KdBranch;

static inline KdBranch kd_root(const KdTree *tree) { return (KdBranch){0, 0, (uint32_t)tree->count}; }
static inline bool kd_is_leaf(KdBranch branch) { return branch.end - branch.begin <= KD_LEAF; }

static inline KdBranch kd_child(KdBranch branch, bool upper) {
    uint32_t leaves = (branch.end - branch.begin - 1) / KD_LEAF + 1, lower = leaves > 2 ? (leaves + 3) / 4 * 2 : 1;
    uint32_t middle = branch.begin + lower * KD_LEAF;
    return upper ? (KdBranch){branch.node + 2 * lower, middle, branch.end}
                 : (KdBranch){branch.node + 1, branch.begin, middle};
}

/* Makes room for the caller to write `count` points. False if memory ran out. */
bool kd_tree_resize(KdTree *tree, const Memory *memory, size_t count);

/* The same for a tree that keeps its size, and lasts as long as the arena. */
bool kd_tree_init_in(KdTree *tree, Arena *arena, size_t count);

/* Reorders the points, of which there must be some. `ids` has an id for each number. */
void kd_tree_build(KdTree *tree, const uint32_t *ids, int threads);

void kd_tree_free(KdTree *tree, const Memory *memory);
