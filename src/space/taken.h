/* The room that solid bodies have taken, for placing them one after another without overlap. */
#pragma once

#include "base/memory.h"
#include "space/box.h"

typedef struct Taken {
    const Memory *memory;
    const Box *box;
    float largest;
    struct TakenBall *balls;
    uint32_t count, *newest; /* for each hash of a cell, its newest ball plus one */
    size_t hashes;
} Taken;

/* For up to `capacity` balls whose radii are at most `largest`. False if memory ran out. */
bool taken_init(Taken *taken, const Memory *memory, const Box *box, size_t capacity, float largest);
void taken_free(Taken *taken);

void taken_add(Taken *taken, const float center[3], float radius);
bool taken_overlaps(const Taken *taken, const float center[3], float radius);
