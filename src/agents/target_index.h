/* The nearest of a target's many points, found through a tree that is built again whenever they move. */
#pragma once

#include "agents/stage.h"
#include "space/kd_tree.h"

#define NO_POINT UINT32_MAX

typedef struct TargetIndex {
    KdTree tree;
    uint32_t *numbers; /* 0, 1, 2...: a point's number serves as its id */
} TargetIndex;

/* Where agents see a point: in floats, and inside a box that wraps. */
void target_place(const Target *target, const Box *box, size_t point, float place[3]);

/* Gives the target an index, unless its points are so few that trying them all is quicker. */
bool target_expect_searches(Target *target, Stage *stage, Error *error);

/* Due whenever the points may have moved. */
void target_update_index(Target *target, const Stage *stage);

/* Each array has MAX_LANES of padding. */
typedef struct PointSearch {
    const float *from[3];
    int count;
    float radius;
    uint32_t *points; /* gets the nearest, or the first of those as near; NO_POINT if none is within the radius */
    float *places[3]; /* gets its place, or else the searcher's own */
} PointSearch;

/* It is quickest if searchers that follow one another are close together. */
typedef void FindNearestPoints(const TargetIndex *index, const Box *box, const PointSearch *search);
FindNearestPoints SIMD_VARIANTS(find_nearest_points);
