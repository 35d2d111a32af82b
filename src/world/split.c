/* What a step does besides when its world is split over several processes. Without peers, nothing. */
#include "agents/halo.h"
#include "world/world.h"

static bool only_runs(const ComponentKind *kind) {
    return !kind->start && !kind->ready && !kind->welcome && !kind->dismiss && !kind->sense && !kind->resolve &&
           !kind->claim && !kind->live && !kind->bear && !kind->digest && !kind->measures && !kind->find_measure &&
           !kind->describe_frame;
}

bool split_check(const ThrongWorld *world, Error *error) {
    static const char ADVICE[] = "cannot be split over MPI ranks yet; use one process with threads, or `throng sweep`";
    const Stage *stage = &world->stage;
    if (!stage->peers) return true;
    const Component *culprit = NULL; /* one with a state of its own, such as a script, says more than its body does */
    FOR_COMPONENTS (component, stage)
        if (!component->kind->splits && !only_runs(component->kind) &&
            (!culprit || (component->kind->digest && !culprit->kind->digest)))
            culprit = component;
    if (culprit)
        return fail_at(error, part_at(culprit->part, ""), "a world with `%s` %s", culprit->kind->schema.name, ADVICE);
    FOR_GROUPS (group, stage)
        if (group->nearest_queries)
            return fail_at(error, part_at(group->nearest_queries->asker->part, "nearest"), "a world with `nearest` %s",
                           ADVICE);
    FOR_GROUPS (group, stage)
        if (group->radius > 0)
            return fail_at(error, part_at(group->body->part, "radius"),
                           "a world with contacts (`%s` has a solid body) %s", group->name, ADVICE);
    return true;
}

void split_count_agents(ThrongWorld *world) {
    const Stage *stage = &world->stage;
    size_t held = 0;
    if (!stage->peers) return;
    FOR_GROUPS (group, stage) held += group_size(group);
    world->split_agents = peers_total(stage->peers, held);
}

static float reach_of(const Group *watched) {
    float reach = 0;
    FOR_GROUPS (watcher, watched->stage)
        for (const Watch *watch = watcher->watches; watch; watch = watch->next)
            if (watch->watched == watched) reach = fmaxf(reach, watch->requests[0]->radius);
    return reach;
}

bool split_gather(Stage *stage, Error *error) {
    FOR_GROUPS (group, stage)
        if (stage->peers && group->needs_sorting &&
            !(halo_balance(stage, error) && halo_gather(group, reach_of(group), error)))
            return false;
    return true;
}

bool split_settle(Stage *stage, Error *error) {
    if (!split_gather(stage, error)) return false;
    FOR_GROUPS (group, stage)
        if (group->needs_sorting) halo_drop(group, group->position);
    return true;
}

void split_drop(Stage *stage) {
    FOR_GROUPS (group, stage)
        if (group->needs_sorting) halo_drop(group, group->next_position);
}
