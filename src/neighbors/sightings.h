/* The agents round one point, listed nearest first and then by id. So the list is the same whether a group was
 * searched through its index or, being unsorted, from end to end. */
#pragma once

#include "agents/target_index.h"
#include "neighbors/nearest.h"

typedef struct Gaze {
    float from[3]; /* inside a box that wraps */
    float radius;
    size_t most;                  /* to list */
    uint32_t self;                /* an id to leave out, or NOBODY */
    float view_cosine, facing[3]; /* as a Request's; facing nowhere sees all round */
    const uint32_t *among;        /* NULL, or the only `most` candidates, as a NearestFinder lists them */
    bool is_unsorted;             /* the list is left by group and place, and `most` must be no limit */
} Gaze;

typedef struct Sighting {
    float squared;
    uint32_t id, group, agent; /* the group's number, and the agent's place in it */
} Sighting;

/* One thread's working memory. Start from zero. */
typedef struct Sightings {
    Sighting *items;
    size_t count, capacity;
    size_t in_range; /* listed or not */
} Sightings;

/* All round an agent, and with no limit to the count. */
Gaze gaze_of_agent(const Group *group, size_t agent, float radius);

/* Narrows an agent's gaze to a field of view about the way that it faces. */
void gaze_narrow(Gaze *gaze, const Group *group, size_t agent, float view_cosine);

/* Whether a place is in range and in view. `squared` gets its squared distance. */
bool gaze_takes_in(const Gaze *gaze, const Box *box, const float place[3], float *squared);

/* Looks at the groups for which `watches` is true; with NULL at `only`, or failing that at all. False without memory.
 */
bool sightings_find(Sightings *sightings, const Stage *stage, const Gaze *gaze, const bool *watches, const Group *only);

/* The same for a target's points, whose `id` and `agent` count from 0. */
bool sightings_find_points(Sightings *sightings, const Stage *stage, const Gaze *gaze, const Target *target);

/* Nearest first, and then by id. */
void sightings_sort(Sightings *sightings);

void sightings_free(Sightings *sightings, const Memory *memory);

/* From the gaze to a place, the short way round. */
void gaze_offset(const Gaze *gaze, const Box *box, const float place[3], float offset[3]);

/* The runs of a group's agents that hold all those in range. The group must not be taking turns. */
void gaze_find_spans(const Gaze *gaze, const Group *group, Spans *spans);

/* Gives a group cells that suit searches of this radius once it is sorted. */
void group_fit_cells(Group *group, float radius);

/* The same, unless it has some. */
void group_expect_searches(Group *group, float radius);
