#include "neighbors/host.h"

bool extensions_append(Extension **list, const Extension *more, Arena *arena) {
    while (*list) list = &(*list)->next;
    for (; more; more = more->next, list = &(*list)->next) {
        Extension *copy = ARENA_NEW(arena, Extension, 1);
        const char *name = arena_copy(arena, more->name);
        if (!copy || !name) return false;
        *copy = (Extension){more->type, name, more->behavior, more->function, more->context};
        *list = copy;
    }
    return true;
}

bool neighbor_list_reserve(NeighborList *list, const Memory *memory, size_t count) {
    enum { NEIGHBOR_BYTES = sizeof(uint32_t) + sizeof(int) + 7 * sizeof(float) };
    if (count + MAX_LANES <= list->capacity) return true;
    if (!memory_reserve(memory, &list->block, &list->capacity, count + MAX_LANES, NEIGHBOR_BYTES)) return false;
    memset(list->block, 0, list->capacity * NEIGHBOR_BYTES);
    NeighborArrays *arrays = &list->arrays;
    arrays->id = list->block;
    arrays->group = (int *)(arrays->id + list->capacity);
    arrays->distance = (float *)(arrays->group + list->capacity);
    arrays->offset = (float(*)[3])(arrays->distance + list->capacity);
    arrays->velocity = arrays->offset + list->capacity;
    list->shown = (ThrongNeighbors){.id = arrays->id,
                                    .group = arrays->group,
                                    .distance = arrays->distance,
                                    .offset = (const float(*)[3])arrays->offset,
                                    .velocity = (const float(*)[3])arrays->velocity};
    return true;
}

bool neighbor_list_fill(NeighborList *list, const Stage *stage, const Gaze *gaze, const bool *watches,
                        const Group *only) {
    static ListFew *const list_few[] = {SIMD_ADDRESSES(list_few)};
    list->shown.count = 0;
    if (watches && gaze->most == SIZE_MAX) {
        FewOutcome outcome = list_few[stage->simd](list, stage, gaze, watches);
        if (outcome != FEW_DECLINED) return outcome == FEW_LISTED;
    }
    if (!sightings_find(&list->sightings, stage, gaze, watches, only) ||
        !neighbor_list_reserve(list, stage->memory, list->sightings.count))
        return false;
    NeighborArrays out = list->arrays;
    list->shown.count = list->sightings.count;
    for (size_t i = 0; i < list->sightings.count; i++) {
        const Sighting *seen = &list->sightings.items[i];
        out.id[i] = seen->id;
        out.group[i] = (int)seen->group;
        out.distance[i] = sqrtf(seen->squared);
        float place[3];
        vector_read(stage->groups[seen->group].position, seen->agent, place);
        gaze_offset(gaze, &stage->space.box, place, out.offset[i]);
        vector_read(stage->groups[seen->group].velocity, seen->agent, out.velocity[i]);
    }
    return true;
}

void neighbor_list_free(NeighborList *list, const Memory *memory) {
    sightings_free(&list->sightings, memory);
    memory_free(memory, list->block);
}

const ThrongAgent *visit_agent(Visit *visit, const Component *component, size_t place, float heading,
                               const Request *reach) {
    const Group *group = component->group;
    const Stage *stage = component->stage;
    visit->agent = (ThrongAgent){group->id[place],   (int)(group - stage->groups),
                                 .heading = heading, .step = stage->step,
                                 stage->time,        stage->dt};
    vector_read(group->position, place, visit->agent.position);
    vector_read(group->velocity, place, visit->agent.velocity);
    visit->component = component;
    visit->place = place;
    visit->reach = reach;
    visit->has_neighbors = visit->has_unsorted = visit->lacked_memory = false;
    return &visit->agent;
}

void visit_free(Visit *visit, const Memory *memory) {
    neighbor_list_free(&visit->neighbors, memory);
    neighbor_list_free(&visit->unsorted, memory);
}

static const ThrongNeighbors *list_neighbors(Visit *visit, bool is_unsorted) {
    const Group *group = visit->component->group;
    const Request *reach = visit->reach;
    NeighborList *list = is_unsorted ? &visit->unsorted : &visit->neighbors;
    bool *is_listed = is_unsorted ? &visit->has_unsorted : &visit->has_neighbors;
    if (*is_listed) return &list->shown;
    Gaze gaze = gaze_of_agent(group, visit->place, reach ? reach->radius : (float)group->sight);
    gaze.is_unsorted = is_unsorted;
    if (reach && reach->nearest) {
        gaze.among = nearest_list(visit->finder, group, reach, visit->place);
        gaze.most = (size_t)reach->nearest;
    } else if (reach)
        gaze_narrow(&gaze, group, visit->place, reach->view_cosine);
    *is_listed = true;
    list->shown.count = 0;
    visit->lacked_memory |=
        !isnan(gaze.radius) && !neighbor_list_fill(list, group->stage, &gaze, reach ? reach->watches : NULL, NULL);
    return &list->shown;
}

const ThrongNeighbors *throng_agent_neighbors(const ThrongAgent *agent) {
    return list_neighbors((Visit *)agent, false);
}

/* Only the groups that a behaviour watches within a radius are sure to be in an order that repeats. */
const ThrongNeighbors *throng_agent_neighbors_unsorted(const ThrongAgent *agent) {
    Visit *visit = (Visit *)agent;
    return list_neighbors(visit, visit->reach && !visit->reach->nearest && !visit->component->group->turns);
}

double throng_agent_random(const ThrongAgent *agent) {
    Visit *visit = (Visit *)agent;
    return random_unit_double(random_block(visit->component->random, agent->step, agent->id, visit->draws++).word[0]);
}
