#include "neighbors/sightings.h"

#include "base/maths.h"
#include "neighbors/turns.h"

#include <stdlib.h>

enum { FEW = 48 };

Gaze gaze_of_agent(const Group *group, size_t agent, float radius) {
    Gaze gaze = {.radius = radius, .most = SIZE_MAX, .self = group->id[agent], .view_cosine = -2};
    vector_read(group->position, agent, gaze.from);
    return gaze;
}

void gaze_narrow(Gaze *gaze, const Group *group, size_t agent, float view_cosine) {
    gaze->view_cosine = view_cosine;
    if (view_cosine < -1) return;
    if (group->heading_column) {
        SineCosine way = maths_sincosf(group_heading(group, agent));
        gaze->facing[0] = way.cosine;
        gaze->facing[1] = way.sine;
        return;
    }
    float velocity[3];
    vector_read(group->velocity, agent, velocity);
    float speed = sqrtf(dot3(velocity, velocity));
    FOR_AXES (axis, 3) gaze->facing[axis] = speed > 0 ? velocity[axis] / speed : 0;
}

void gaze_offset(const Gaze *gaze, const Box *box, const float place[3], float offset[3]) {
    FOR_AXES (axis, 3)
        offset[axis] = axis < box->dimensions ? box_shortest(box, axis, place[axis] - gaze->from[axis]) : 0;
}

static bool is_before(const Sighting *a, const Sighting *b) {
    return a->squared != b->squared ? a->squared < b->squared : a->id < b->id;
}

static int compare_sightings(const void *a, const void *b) { return is_before(b, a) - is_before(a, b); }

static void keep_nearest(Sightings *sightings, size_t most) {
    Sighting *items = sightings->items;
    if (sightings->count > FEW) qsort(items, sightings->count, sizeof *items, compare_sightings);
    for (size_t i = 1; sightings->count <= FEW && i < sightings->count; i++) {
        Sighting item = items[i];
        size_t at = i;
        for (; at && is_before(&item, &items[at - 1]); at--) items[at] = items[at - 1];
        items[at] = item;
    }
    if (sightings->count > most) sightings->count = most;
}

void sightings_sort(Sightings *sightings) { keep_nearest(sightings, SIZE_MAX); }

typedef struct Search {
    Sightings *sightings;
    const Stage *stage;
    const Gaze *gaze;
    float cut; /* the squared distance beyond which the list is already full */
} Search;

static Search search_begin(Sightings *sightings, const Stage *stage, const Gaze *gaze) {
    sightings->count = sightings->in_range = 0;
    return (Search){sightings, stage, gaze, gaze->most ? INFINITY : -1};
}

static bool is_in_view(const Gaze *gaze, const float offset[3], float squared) {
    if (gaze->view_cosine < -1 || dot3(gaze->facing, gaze->facing) == 0) return true;
    float ahead = dot3(gaze->facing, offset);
    return ahead * fabsf(ahead) >= gaze->view_cosine * fabsf(gaze->view_cosine) * squared;
}

static inline bool takes_in(const Gaze *gaze, const Box *box, const float place[3], float *squared) {
    float offset[3] = {box_shortest(box, 0, place[0] - gaze->from[0]), box_shortest(box, 1, place[1] - gaze->from[1]),
                       box->dimensions == 3 ? box_shortest(box, 2, place[2] - gaze->from[2]) : 0};
    *squared = dot3(offset, offset);
    return *squared <= gaze->radius * gaze->radius && is_in_view(gaze, offset, *squared);
}

bool gaze_takes_in(const Gaze *gaze, const Box *box, const float place[3], float *squared) {
    return takes_in(gaze, box, place, squared);
}

/* A list is cut back whenever it has twice what is wanted, so the few nearest of many cost little more than a scan. */
static inline bool offer(Search *search, const float place[3], Sighting sighting) {
    Sightings *sightings = search->sightings;
    const Gaze *gaze = search->gaze;
    if (!takes_in(gaze, &search->stage->space.box, place, &sighting.squared)) return true;
    sightings->in_range++;
    if (sighting.squared > search->cut) return true;
    if (!RESERVE(search->stage->memory, sightings->items, sightings->capacity, sightings->count + 1)) return false;
    sightings->items[sightings->count++] = sighting;
    if (sightings->count / 2 < gaze->most) return true;
    keep_nearest(sightings, gaze->most);
    search->cut = sightings->items[sightings->count - 1].squared;
    return true;
}

static inline bool offer_agent(Search *search, const Group *group, uint32_t agent) {
    float place[3];
    vector_read(group->position, agent, place);
    return group->id[agent] == search->gaze->self ||
           offer(search, place, (Sighting){0, group->id[agent], (uint32_t)(group - search->stage->groups), agent});
}

/* `first` is the number that the list has for the group's first agent. */
static bool search_list(Search *search, const Group *group, size_t first) {
    const uint32_t *among = search->gaze->among;
    for (size_t i = 0; i < search->gaze->most && among[i] != NOBODY; i++)
        if (among[i] >= first && among[i] < first + group->count &&
            !offer_agent(search, group, (uint32_t)(among[i] - first)))
            return false;
    return true;
}

static bool search_turns(Search *search, const Group *group) {
    size_t count = turns_find(group->turns, search->gaze->from, search->gaze->radius);
    for (size_t i = 0; i < count; i++)
        if (!offer_agent(search, group, group->turns->found[i])) return false;
    return true;
}

void gaze_find_spans(const Gaze *gaze, const Group *group, Spans *spans) {
    if (group->sorted && group->count) {
        cell_index_find(&group->index, gaze->from, gaze->from, fminf(gaze->radius, 4 * LARGEST_STATE), spans);
        return;
    }
    spans->count = 1;
    spans->items[0] = (Span){0, (uint32_t)group->count};
    spans->wraps = group->stage->space.box.edges == THRONG_EDGES_WRAP;
}

static bool search_group(Search *search, const Group *group) {
    if (group->turns) return search_turns(search, group);
    Spans spans;
    gaze_find_spans(search->gaze, group, &spans);
    FOR_SPANS (agent, &spans)
        if (!offer_agent(search, group, agent)) return false;
    return true;
}

bool sightings_find(Sightings *sightings, const Stage *stage, const Gaze *gaze, const bool *watches,
                    const Group *only) {
    Search search = search_begin(sightings, stage, gaze);
    size_t first = 0;
    FOR_GROUPS (group, stage) {
        if (watches ? !watches[group - stage->groups] : only && only != group) continue;
        if (!(gaze->among ? search_list(&search, group, first) : search_group(&search, group))) return false;
        first += group->count;
    }
    if (!gaze->is_unsorted) keep_nearest(sightings, gaze->most);
    return true;
}

bool sightings_find_points(Sightings *sightings, const Stage *stage, const Gaze *gaze, const Target *target) {
    Search search = search_begin(sightings, stage, gaze);
    for (uint32_t point = 0; point < target->count && !target->is_lost; point++) {
        float place[3];
        target_place(target, &stage->space.box, point, place);
        if (!offer(&search, place, (Sighting){0, point, 0, point})) return false;
    }
    keep_nearest(sightings, gaze->most);
    return true;
}

void sightings_free(Sightings *sightings, const Memory *memory) { memory_free(memory, sightings->items); }

void group_fit_cells(Group *group, float radius) {
    cell_index_set_cell(&group->index, radius > 0 && radius < LARGEST_STATE ? radius : 1);
    group->sorted = false;
}

void group_expect_searches(Group *group, float radius) {
    if (!(group->index.cell > 0)) group_fit_cells(group, radius);
}
