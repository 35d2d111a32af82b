/* Jacobi passes over the bodies that are near another: each reads the pass before, so no order matters. */
#include "agents/contacts.h"

#include "base/parallel.h"

#include <stdatomic.h>
#include <string.h>

enum { PASSES = 12, MAX_TOUCHING = 14, GRAIN = 512 };

/* How far beyond touching, in radii, a pair may be and still be pushed together in one step. */
#define MARGIN 0.5f

typedef struct Crowded {
    uint32_t member;
    int count;
    uint32_t near[MAX_TOUCHING]; /* members, nearest first, ties by id */
    float position[2][3];        /* as of even and odd passes */
} Crowded;

typedef struct Pass {
    Contacts *contacts;
    int number;
    atomic_bool pushed;
} Pass;

static bool is_solid(const Group *group) { return group->radius > 0; }

/* Upright cylinders meet side to side; for any other pair the offset is that of two balls. False if they cannot meet.
 */
static bool flatten_offset(const Group *own, const Group *other, float offset[3]) {
    if (own->height == 0 || other->height == 0) return true;
    bool level = offset[2] < own->height && -offset[2] < other->height;
    offset[2] = 0;
    return level;
}

typedef struct Nearest {
    int count;
    uint32_t *members;
    float squares[MAX_TOUCHING];
} Nearest;

/* False if the list is full of nearer bodies. */
static bool offer(Nearest *nearest, const Crowd *crowd, uint32_t member, float squared) {
    int place = nearest->count;
    for (; place > 0; place--) {
        float before = nearest->squares[place - 1];
        if (before < squared || (before == squared && crowd->id[nearest->members[place - 1]] < crowd->id[member]))
            break;
        if (place < MAX_TOUCHING)
            nearest->squares[place] = before, nearest->members[place] = nearest->members[place - 1];
    }
    if (place == MAX_TOUCHING) return false;
    nearest->squares[place] = squared, nearest->members[place] = member;
    nearest->count += nearest->count < MAX_TOUCHING;
    return true;
}

/* With a NULL `near`, it stops at the first. */
static inline int find_near(const Crowd *crowd, uint32_t member, uint32_t near[MAX_TOUCHING]) {
    const Group *own = crowd_group(crowd, member);
    float from[3], offset[3];
    point_read(crowd->index.position, member, from);
    float low[3] = {from[0], from[1], from[2] - crowd->tallest}, high[3] = {from[0], from[1], from[2] + crowd->tallest};
    Spans spans;
    Nearest nearest = {.members = near};
    cell_index_find(&crowd->index, low, high, (own->radius + crowd->widest) * (1 + MARGIN / 2), &spans);
    FOR_SPANS (other, &spans) {
        if (other == member) continue;
        const Group *group = crowd_group(crowd, other);
        cell_index_offset(&crowd->index, from, other, offset);
        if (!flatten_offset(own, group, offset)) continue;
        float squared = dot3(offset, offset), reach = (own->radius + group->radius) * (1 + MARGIN / 2);
        if (squared > reach * reach) continue;
        if (!near) return 1;
        /* Bodies on one spot come in order of id, so the rest of a pile has nothing better. */
        if (!offer(&nearest, crowd, other, squared) && squared == 0) return nearest.count;
    }
    return nearest.count;
}

static void mark_crowded(void *context, size_t begin, size_t end, int worker) {
    Contacts *contacts = context;
    (void)worker;
    for (size_t member = begin; member < end; member++)
        contacts->slots[member] = (uint32_t)find_near(&contacts->crowd, (uint32_t)member, NULL);
}

static void list_near(void *context, size_t begin, size_t end, int worker) {
    Contacts *contacts = context;
    (void)worker;
    for (Crowded *body = contacts->crowded + begin; body < contacts->crowded + end; body++) {
        body->count = find_near(&contacts->crowd, body->member, body->near);
        point_read(contacts->crowd.index.position, body->member, body->position[0]);
    }
}

/* Two bodies on one spot part along a line that both agree on. */
static void choose_parting(const Stage *stage, uint32_t own, uint32_t other, float offset[3]) {
    RandomBlock draw =
        random_block(random_key(stage->seed, "contacts"), stage->step, own < other ? own : other, own ^ other);
    random_direction(draw.word[0], draw.word[1], 2, offset);
    FOR_AXES (axis, 2) offset[axis] *= own < other ? 1 : -1;
}

/* Each body takes half of an overlap. Returns the number of overlaps. */
static int sum_pushes(const Contacts *contacts, const Crowded *body, int side, float push[3]) {
    const Crowd *crowd = &contacts->crowd;
    const Group *own = crowd_group(crowd, body->member);
    int overlaps = 0;
    for (int i = 0; i < body->count; i++) {
        uint32_t other = body->near[i];
        if (!contacts->slots[other]) continue;
        const float *there = contacts->crowded[contacts->slots[other] - 1].position[side];
        float offset[3], touching = own->radius + crowd_group(crowd, other)->radius;
        FOR_AXES (axis, 3)
            offset[axis] = box_shortest(crowd->index.box, axis, there[axis] - body->position[side][axis]);
        if (!flatten_offset(own, crowd_group(crowd, other), offset)) continue;
        float distance = sqrtf(dot3(offset, offset)), overlap = touching - distance;
        if (overlap <= 1e-4f * touching) continue;
        if (distance < 1e-6f * touching)
            choose_parting(crowd->stage, crowd->id[body->member], crowd->id[other], offset), distance = 1;
        FOR_AXES (axis, 3) push[axis] -= offset[axis] * (overlap / 2 / distance);
        overlaps++;
    }
    return overlaps;
}

static void push_apart(void *context, size_t begin, size_t end, int worker) {
    Pass *pass = context;
    const Contacts *contacts = pass->contacts;
    int side = pass->number % 2;
    bool pushed = false;
    (void)worker;
    for (Crowded *body = contacts->crowded + begin; body < contacts->crowded + end; body++) {
        float push[3] = {0}, *next = memcpy(body->position[!side], body->position[side], sizeof push);
        int overlaps = sum_pushes(contacts, body, side, push);
        if (!overlaps) continue;
        /* In a packed crowd, full pushes from every side would overshoot and ring. */
        if (overlaps > 3)
            FOR_AXES (axis, 3) push[axis] *= 3.0f / (float)overlaps;
        space_sweep(&contacts->crowd.stage->space, next, push, crowd_group(&contacts->crowd, body->member)->radius,
                    IMPACT_SLIDE, (float[3]){0});
        pushed = true;
    }
    if (pushed) pass->pushed = true;
}

/* A body loses as much of its speed into the others as was undone, and gains none: contacts do not bounce. */
static void settle(const Crowd *crowd, const Crowded *body, const float position[3]) {
    Group *group = crowd_group(crowd, body->member);
    size_t agent = crowd->agent[body->member];
    float shift[3], velocity[3];
    vector_read(group->position, agent, shift);
    vector_read(group->velocity, agent, velocity);
    FOR_AXES (axis, 3) shift[axis] = box_shortest(crowd->index.box, axis, position[axis] - shift[axis]);
    float squared = dot3(shift, shift), against = -dot3(velocity, shift);
    if (squared == 0) return;
    if (against > 0)
        FOR_AXES (axis, 3) velocity[axis] += shift[axis] * fminf(against / squared, 1 / (float)crowd->stage->dt);
    vector_write(group->position, agent, position);
    vector_write(group->velocity, agent, velocity);
}

static bool find_crowded(Contacts *contacts, const Stage *stage) {
    size_t count = contacts->crowd.count;
    if (!RESERVE(stage->memory, contacts->slots, contacts->slot_capacity, count)) return false;
    parallel_for(stage->threads, count, GRAIN, mark_crowded, contacts);
    contacts->crowded_count = 0;
    for (size_t member = 0; member < count; member++) {
        if (!contacts->slots[member]) continue;
        if (!RESERVE(stage->memory, contacts->crowded, contacts->crowded_capacity, contacts->crowded_count + 1))
            return false;
        contacts->crowded[contacts->crowded_count].member = (uint32_t)member;
        contacts->slots[member] = (uint32_t)++contacts->crowded_count;
    }
    parallel_for(stage->threads, contacts->crowded_count, GRAIN, list_near, contacts);
    return true;
}

bool contacts_resolve(Contacts *contacts, const Stage *stage, Error *error) {
    float widest = 0;
    FOR_GROUPS (group, stage) widest = fmaxf(widest, group->radius);
    if (widest == 0) return true;
    if (!crowd_gather(&contacts->crowd, stage, is_solid, 12 * widest, error)) return false;
    if (!find_crowded(contacts, stage)) return fail_no_memory(error);
    Pass pass = {contacts, 0, true};
    for (; pass.number < PASSES && pass.pushed; pass.number++) {
        pass.pushed = false;
        parallel_for(stage->threads, contacts->crowded_count, GRAIN, push_apart, &pass);
    }
    for (size_t i = 0; i < contacts->crowded_count; i++)
        settle(&contacts->crowd, &contacts->crowded[i], contacts->crowded[i].position[pass.number % 2]);
    return true;
}

void contacts_free(Contacts *contacts) {
    if (!contacts->crowd.stage) return;
    memory_free(contacts->crowd.stage->memory, contacts->slots);
    memory_free(contacts->crowd.stage->memory, contacts->crowded);
    crowd_free(&contacts->crowd);
}
