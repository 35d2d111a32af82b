/* Catching steers nobody: after the move, each agent claims its nearest prey in reach, and the claimed die together. */
#include "agents/behavior.h"
#include "base/wide.h"

typedef struct Catch {
    Behavior behavior;
    const Node *prey;
    double radius;
    Group **hunted;
    int hunted_count;
} Catch;

static const Setting settings[] = {
    {SETTING(Catch, prey, NODE), NULL, "the groups that it catches", .required = true, .form = "names"},
    {SETTING(Catch, radius, NUMBER), NULL, "how near the prey's centre must be", BETWEEN(0, 1e18), .required = true,
     .live = true},
    {0},
};

static bool attach(Component *behavior, Error *error) {
    Catch *self = behavior->self;
    if (!(self->hunted = ARENA_NEW(&behavior->stage->arena, Group *, node_item_count(self->prey))))
        return fail_no_memory(error);
    FOR_ITEMS (name, self->prey) {
        Group *prey;
        if (!stage_find(behavior->stage, name, &prey, NULL, error)) return false;
        if (prey->body->kind->on_lattice || behavior->group->body->kind->on_lattice)
            return fail_at(error, name->at, "`%s` does not work with walkers on the lattice", behavior->part->name);
        if (!prey->dying_column && !group_add_column(prey, "dying", false, &prey->dying_column, error)) return false;
        /* For prey that nobody steers by; any that is looked at gets cells to suit. */
        cell_index_set_cell(&prey->index, self->radius > 0 ? (float)self->radius : 1);
        self->hunted[self->hunted_count++] = prey;
    }
    return true;
}

static void claim_nearest(const Catch *self, const Group *group, size_t agent) {
    Group *caught = NULL;
    uint32_t place = 0;
    float from[3], offset[3], radius = (float)self->radius, nearest = radius * radius;
    vector_read(group->position, agent, from);
    for (int i = 0; i < self->hunted_count; i++) {
        Group *prey = self->hunted[i];
        Spans spans;
        cell_index_find(&prey->index, from, from, radius, &spans);
        FOR_SPANS (other, &spans) {
            float squared = cell_index_offset(&prey->index, from, other, offset);
            if (squared > nearest || prey->id[other] == group->id[agent]) continue;
            if (!caught || squared < nearest || prey->id[other] < caught->id[place])
                caught = prey, place = other, nearest = squared;
        }
    }
    if (caught) group_doom(caught, place);
}

static bool resolve(Component *behavior, Error *error) {
    const Catch *self = behavior->self;
    for (int i = 0; i < self->hunted_count; i++)
        if (!group_sort(self->hunted[i], error)) return false;
    for (size_t agent = 0; agent < behavior->group->count; agent++) claim_nearest(self, behavior->group, agent);
    return true;
}

const ComponentKind WIDE_NAME(behavior_catch) = {
    {"catch", "After each move, the nearest prey within the radius is removed. It adds nothing to the steering.",
     settings, sizeof(Catch), &behavior_schema},
    .attach = attach,
    .resolve = resolve,
};
