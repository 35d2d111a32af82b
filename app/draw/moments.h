/* Frames kept for later: snapshots, and the samples that trails are drawn through. */
#pragma once

#include "base/arena.h"
#include "base/view.h"

typedef struct Moment {
    FrameView frame;
    Arena arena;
} Moment;

/* Oldest first. Start from zero. */
typedef struct Moments {
    Moment *items;
    size_t count, capacity;
} Moments;

bool moments_add_whole(Moments *moments, const SceneView *scene, const FrameView *frame, Error *error);

/* Keeps only what a trail needs, and of a crowd only a share: the same agents in every frame. */
bool moments_add_sample(Moments *moments, const SceneView *scene, const FrameView *frame, uint32_t one_in,
                        Error *error);

void moments_drop_before(Moments *moments, int64_t step);
void moments_free(Moments *moments);
