/* The host's own code: its behaviours, its functions for scripts, and the agents that they are shown. */
#pragma once

#include "neighbors/sightings.h"
#include "throng/host.h"

typedef enum ExtensionType { EXTENSION_BEHAVIOR, EXTENSION_FUNCTION, EXTENSION_SENSOR } ExtensionType;

typedef struct Extension {
    ExtensionType type;
    const char *name;
    ThrongBehavior *behavior;
    ThrongFunction *function;
    void *context;
    struct Extension *next;
} Extension;

/* Appends copies of a list to another. False if memory ran out. */
bool extensions_append(Extension **list, const Extension *more, Arena *arena);

/* The arrays that a list shows, for filling. */
typedef struct NeighborArrays {
    uint32_t *id;
    int *group;
    float *distance;
    float (*offset)[3];
    float (*velocity)[3];
} NeighborArrays;

/* Sightings as the host sees them. Start from zero. */
typedef struct NeighborList {
    ThrongNeighbors shown;
    NeighborArrays arrays;
    Sightings sightings;
    void *block;
    size_t capacity;
} NeighborList;

/* As sightings_find. After a failure the list is empty. */
bool neighbor_list_fill(NeighborList *list, const Stage *stage, const Gaze *gaze, const bool *watches,
                        const Group *only);
void neighbor_list_free(NeighborList *list, const Memory *memory);

/* Makes room for `count`, and for a vector that begins at the last. New room is zero. False if memory ran out. */
bool neighbor_list_reserve(NeighborList *list, const Memory *memory, size_t count);

/* Lists all that a gaze takes in. It declines if they are many, or if a watched group is taking turns. */
typedef enum FewOutcome { FEW_LISTED, FEW_DECLINED, FEW_LACKED_MEMORY } FewOutcome;
typedef FewOutcome ListFew(NeighborList *list, const Stage *stage, const Gaze *gaze, const bool *watches);
ListFew SIMD_VARIANTS(list_few);

/* One thread's calls to the host. Start from zero. */
typedef struct Visit {
    ThrongAgent agent; /* first, so that the host's pointer leads back here */
    const Component *component;
    size_t place;
    const Request *reach;        /* what the agent's neighbours are; NULL: everyone within its group's sight */
    const NearestFinder *finder; /* its user sets this, for a reach that wants only the nearest */
    uint32_t draws;              /* its user sets this to 0 for each agent's turn */
    int worker;                  /* its user sets this */
    bool has_neighbors, has_unsorted, lacked_memory;
    NeighborList neighbors, unsorted;
    char apart[64];
} Visit;

/* `heading` is the agent's group_heading, which a behaviour works out for a block at once. */
const ThrongAgent *visit_agent(Visit *visit, const Component *component, size_t place, float heading,
                               const Request *reach);
void visit_free(Visit *visit, const Memory *memory);
