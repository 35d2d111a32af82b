#include "agents/target_index.h"

#include <string.h>

enum { FEW_POINTS = 64 };

void target_place(const Target *target, const Box *box, size_t point, float place[3]) {
    FOR_AXES (axis, 3) {
        place[axis] = (float)target->position[point][axis];
        if (box->edges == THRONG_EDGES_WRAP && axis < box->dimensions) place[axis] = box_wrap(box, axis, place[axis]);
    }
}

/* Whether any has moved. */
static bool copy_places(const Target *target, const Box *box, KdTree *tree) {
    bool has_moved = false;
    for (KdPoint *point = tree->points; point < tree->points + tree->count; point++) {
        float place[3];
        target_place(target, box, point->number, place);
        FOR_AXES (axis, 3) has_moved |= place[axis] != point->at[axis];
        memcpy(point->at, place, sizeof place);
    }
    return has_moved;
}

bool target_expect_searches(Target *target, Stage *stage, Error *error) {
    if (target->index || target->count <= FEW_POINTS || target->count >= INT32_MAX) return true;
    TargetIndex *index = ARENA_NEW(&stage->arena, TargetIndex, 1);
    if (!index || !kd_tree_init_in(&index->tree, &stage->arena, target->count)) return fail_no_memory(error);
    index->numbers = ARENA_NEW(&stage->arena, uint32_t, target->count);
    if (!index->numbers) return fail_no_memory(error);
    for (uint32_t i = 0; i < target->count; i++) index->numbers[i] = index->tree.points[i].number = i;
    copy_places(target, &stage->space.box, &index->tree);
    kd_tree_build(&index->tree, index->numbers, stage->threads);
    target->index = index;
    return true;
}

void target_update_index(Target *target, const Stage *stage) {
    TargetIndex *index = target->index;
    if (index && copy_places(target, &stage->space.box, &index->tree))
        kd_tree_build(&index->tree, index->numbers, stage->threads);
}
