#include "agents/component.h"
#include "base/suggest.h"

#include <string.h>

Group *stage_group(const Stage *stage, const char *name) {
    FOR_GROUPS (group, stage)
        if (!strcmp(group->name, name)) return group;
    return NULL;
}

Target *stage_target(const Stage *stage, const char *name) {
    for (int i = 0; i < stage->target_count; i++)
        if (!strcmp(stage->targets[i].name, name)) return &stage->targets[i];
    return NULL;
}

bool stage_find(const Stage *stage, const Node *node, Group **group, Target **target, Error *error) {
    const char *wanted = group && target ? "group or target" : group ? "group" : "target";
    if (node->type != NODE_SCALAR)
        return fail_at(error, node->at, "expected the name of a %s, not %s", wanted, node_describe(node));
    if (group) *group = stage_group(stage, node->text);
    if (target) *target = stage_target(stage, node->text);
    if ((group && *group) || (target && *target)) return true;
    Suggestion suggestion = {.typed = node->text};
    for (int i = 0; group && i < stage->group_count; i++) suggestion_offer(&suggestion, stage->groups[i].name);
    for (int i = 0; target && i < stage->target_count; i++) suggestion_offer(&suggestion, stage->targets[i].name);
    fail_at(error, node->at, "there is no %s `%s`", wanted, node->text);
    suggestion_append(&suggestion, error);
    return false;
}

bool stage_check_vector(const Stage *stage, Vector vector, Location at, Error *error) {
    int dimensions = stage->space.box.dimensions;
    if (!vector.count || vector.count == dimensions) return true;
    return fail_at(error, at, "%d numbers in a %d-D world (`world.size` or `world.dimensions` decides)", vector.count,
                   dimensions);
}

Component *stage_component(const Stage *stage, const Group *group, const char *kind) {
    FOR_COMPONENTS (component, stage)
        if (component->group == group && !strcmp(component->kind->schema.name, kind)) return component;
    return NULL;
}
