/* Loading, copying and outlining scenarios. */
#include "world/inspect.h"
#include "world/world.h"

bool inspect_load_scenario(const char *path, const ThrongOptions *options, FileAccess access, ThrongScenario **scenario,
                           Error *error) {
    return scenario_load(path, options, access, scenario, error);
}

void inspect_set_file_access(ThrongScenario *scenario, FileAccess access) { scenario->access = access; }

void inspect_set_peers(ThrongScenario *scenario, const Peers *peers) { scenario->peers = peers; }

void inspect_lend_scenario(ThrongScenario *scenario) { scenario->is_lent = true; }

bool inspect_copy_scenario(const ThrongScenario *scenario, ThrongScenario **copy, Error *error) {
    ThrongScenario *made = *copy = memory_alloc(&scenario->memory, 1, sizeof *made);
    if (!made) return fail_no_memory(error);
    *made = *scenario;
    made->arena = (Arena){.memory = &made->memory};
    made->file = arena_copy(&made->arena, scenario->file);
    made->root = node_copy(&made->arena, scenario->root);
    made->extensions = NULL;
    if (made->file && made->root && extensions_append(&made->extensions, scenario->extensions, &made->arena))
        return true;
    throng_scenario_destroy(made);
    *copy = NULL;
    return fail_no_memory(error);
}

bool inspect_outline(const ThrongScenario *scenario, const ThrongOptions *options, Arena *arena, RunInfo *run,
                     Error *error) {
    ThrongWorld *world = world_build(scenario, options, error);
    if (!world) return false;
    *run = inspect_run(world);
    const char **names = ARENA_NEW(arena, const char *, run->measure_count);
    bool copied = names;
    for (int i = 0; copied && i < run->measure_count; i++) copied = (names[i] = arena_copy(arena, run->measures[i]));
    run->measures = names;
    throng_world_destroy(world);
    return copied || fail_no_memory(error);
}
