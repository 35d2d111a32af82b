/* A behaviour that the program which embeds the library has written in C. */
#include "neighbors/host.h"

#include "base/suggest.h"
#include "neighbors/tile_wide.h"

#include <string.h>

typedef struct Host {
    NeighborRule rule;
    const char *function;
    const Extension *code;
    Request reach;
    Visit *visits; /* one for each thread */
} Host;

static const Setting settings[] = {
    {SETTING(Host, function, TEXT), NULL, "the name given to throng_scenario_add_behavior; its own name by default"},
    {0},
};

static bool attach(Component *behavior, Error *error) {
    Host *self = behavior->self;
    Stage *stage = behavior->stage;
    Suggestion suggestion = {.typed = self->function ? self->function : behavior->part->name};
    for (const Extension *code = stage->extensions; code; code = code->next) {
        if (code->type != EXTENSION_BEHAVIOR) continue;
        if (!strcmp(code->name, suggestion.typed)) self->code = code;
        suggestion_offer(&suggestion, code->name);
    }
    if (self->code) {
        self->visits = ARENA_NEW(&stage->arena, Visit, stage->threads);
        return self->visits || fail_no_memory(error);
    }
    fail_at(error, part_at(behavior->part, "function"),
            "this program has not supplied a behaviour `%s` through throng_scenario_add_behavior", suggestion.typed);
    return suggestion.best && suggestion_append(&suggestion, error);
}

/* It takes no sums: each agent's list is made if the host asks for it. */
static bool configure(Component *behavior, Error *error) {
    Host *self = behavior->self;
    if (!self->rule.groups && self->rule.nearest == UNSET &&
        isnan(number_or(self->rule.sighted.radius, behavior->group->sight)))
        return request_begin(behavior, &self->reach, error);
    if (!request_for_rule(behavior, 0, &self->reach, error)) return false;
    if (self->reach.nearest) return request_submit(behavior, self->reach, &(const Request *){NULL}, error);
    FOR_GROUPS (group, behavior->stage) {
        if (!component_is_active(behavior) || !self->reach.watches[group - behavior->stage->groups]) continue;
        /* An unsorted list follows the cells, so they must not be ones that some earlier search left. */
        group_fit_cells(group, self->reach.radius);
        group_watch(group, self->reach.radius);
        behavior->reads |= ACCESS_NEIGHBORS;
    }
    return true;
}

WIDE_INLINE Wide headings_of(const Tile *tile, int at) {
    const Group *group = tile->group;
    if (group->heading_column) return wide_load(group_floats(group, group->heading_column) + tile->begin + at);
    WideVector velocity = tile_velocity(tile, at, 2);
    return wide_atan2(velocity.y, velocity.x);
}

static void run(const Component *behavior, const Tile *tile) {
    const Host *self = behavior->self;
    Visit *visit = &self->visits[tile->worker];
    visit->finder = tile->nearest;
    visit->worker = tile->worker;
    float headings[ROW_FLOATS];
    FOR_BLOCKS (at, tile) wide_store(headings + at, headings_of(tile, at));
    for (int at = 0; at < tile->count; at++) {
        float vector[3] = {0};
        visit->draws = 0;
        const ThrongAgent *agent = visit_agent(visit, behavior, tile->begin + at, headings[at], &self->reach);
        self->code->behavior(self->code->context, agent, vector);
        if (visit->lacked_memory) behavior->stage->lacked_memory = true;
        FOR_AXES (axis, tile_dimensions(tile)) tile->steering[axis][at] += vector[axis] * (float)*behavior->weight;
    }
}

static void release(Component *behavior) {
    const Host *self = behavior->self;
    for (int i = 0; self->visits && i < behavior->stage->threads; i++)
        visit_free(&self->visits[i], behavior->stage->memory);
}

const ComponentKind WIDE_NAME(behavior_host) = {
    {"host", "The vector that a C function gives. Only a program that embeds the library can supply one.", settings,
     sizeof(Host), &neighbor_rule_schema},
    .attach = attach,
    .configure = configure,
    .run = run,
    .release = release,
};
