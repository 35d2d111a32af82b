#include "space/taken.h"

#include "base/hash.h"

typedef struct TakenBall {
    float center[3], radius;
    uint32_t older;
} TakenBall;

bool taken_init(Taken *taken, const Memory *memory, const Box *box, size_t capacity, float largest) {
    *taken = (Taken){memory, box, largest, .hashes = 8 * capacity + 1};
    taken->balls = memory_alloc(memory, capacity, sizeof *taken->balls);
    taken->newest = memory_alloc(memory, taken->hashes, sizeof *taken->newest);
    return taken->balls && taken->newest;
}

void taken_free(Taken *taken) {
    memory_free(taken->memory, taken->balls);
    memory_free(taken->memory, taken->newest);
}

/* The chain of the cell that is `steps` away from the point's. Cells are at least one diameter wide. */
static uint32_t *chain_near(const Taken *taken, const float point[3], const int steps[3]) {
    const Box *box = taken->box;
    uint64_t hash = 0;
    for (int axis = box->dimensions == 3 ? 2 : 1; axis >= 0; axis--) {
        bool wraps = box->edges == EDGES_WRAP;
        double around = fmin(fmax(floor(box->size[axis] / (2.0 * taken->largest)), 1), 0x1p40);
        double width = wraps ? box->size[axis] / around : 2.0 * taken->largest;
        double cell = floor(((double)point[axis] - box->low[axis]) / width) + steps[axis];
        uint64_t whole = (uint64_t)(int64_t)fmod(wraps ? cell + around : cell, wraps ? around : 0x1p62);
        hash = axis ? hash_add(hash, whole) : hash + whole; /* so that cells side by side share a cache line */
    }
    return &taken->newest[hash % taken->hashes];
}

void taken_add(Taken *taken, const float center[3], float radius) {
    uint32_t *newest = chain_near(taken, center, (int[3]){0});
    taken->balls[taken->count++] = (TakenBall){{center[0], center[1], center[2]}, radius, *newest};
    *newest = taken->count;
}

bool taken_overlaps(const Taken *taken, const float center[3], float radius) {
    for (int near = 0; near < (taken->box->dimensions == 2 ? 9 : 27); near++) {
        int steps[3] = {near % 3 - 1, near / 3 % 3 - 1, near / 9 - 1};
        for (uint32_t next = *chain_near(taken, center, steps); next; next = taken->balls[next - 1].older) {
            const TakenBall *ball = &taken->balls[next - 1];
            float offset[3], reach = ball->radius + radius;
            FOR_AXES (axis, 3) offset[axis] = box_shortest(taken->box, axis, ball->center[axis] - center[axis]);
            if (dot3(offset, offset) < reach * reach) return true;
        }
    }
    return false;
}
