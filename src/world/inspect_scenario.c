/* Copying and resolving scenarios. */
#include "base/file.h"
#include "scenario/yaml.h"
#include "settings/bind.h"
#include "world/inspect.h"
#include "world/world.h"

#include <string.h>
#include <strings.h>

bool inspect_load_scenario(const char *path, const ThrongOptions *options, FileAccess access, ThrongScenario **scenario,
                           Error *error) {
    return scenario_load(path, options, access, scenario, error);
}

void inspect_set_file_access(ThrongScenario *scenario, FileAccess access) { scenario->access = access; }

void inspect_set_peers(ThrongScenario *scenario, const Peers *peers) { scenario->peers = peers; }

static ThrongOptions options_of(const ThrongScenario *scenario) {
    return (ThrongOptions){sizeof(ThrongOptions), 1, .reallocate = scenario->memory.reallocate,
                           .context = scenario->memory.context};
}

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

typedef struct Inputs {
    Arena *arena;
    ResolvedScenario *resolved;
    int capacity;
    bool for_copies;
} Inputs;

static bool is_taken(const ResolvedScenario *resolved, const char *name) {
    static const char *const ours[] = {"scenario.yaml",  "summary.json", "measures.csv", "trajectory.h5",
                                       "log.txt",        "runs.csv",     "summary.csv",  "manifest.txt",
                                       "checkpoint.bin", "sweep.json",   "curves.csv",   "curve_summary.csv"};
    for (size_t i = 0; i < COUNT_OF(ours); i++)
        if (!strcasecmp(name, ours[i])) return true;
    for (int i = 0; i < resolved->file_count; i++)
        if (!strcasecmp(name, resolved->files[i].copy_name)) return true;
    return false;
}

static const InputFile *add_input(Inputs *inputs, const char *path, const char *copy_name) {
    ResolvedScenario *resolved = inputs->resolved;
    if (resolved->file_count == inputs->capacity) {
        InputFile *grown = ARENA_NEW(inputs->arena, InputFile, inputs->capacity = 2 * inputs->capacity + 4);
        if (!grown) return NULL;
        for (int i = 0; i < resolved->file_count; i++) grown[i] = resolved->files[i];
        resolved->files = grown;
    }
    InputFile file = {arena_copy(inputs->arena, path), copy_name ? arena_copy(inputs->arena, copy_name) : NULL};
    if (!file.path || !file.copy_name) return NULL;
    resolved->files[resolved->file_count] = file;
    return &resolved->files[resolved->file_count++];
}

static const char *rename_input(void *context, const char *path) {
    Inputs *inputs = context;
    const InputFile *file = NULL;
    for (int i = 0; i < inputs->resolved->file_count; i++)
        if (!strcmp(inputs->resolved->files[i].path, path)) file = &inputs->resolved->files[i];
    const char *name = path_base_name(path);
    for (int n = 2; !file && name && is_taken(inputs->resolved, name); n++)
        name = arena_printf(inputs->arena, "%d-%s", n, path_base_name(path));
    if (!file) file = add_input(inputs, path, name);
    return !file ? NULL : inputs->for_copies ? file->copy_name : path;
}

static bool resolve(const ThrongWorld *world, Inputs *inputs) {
    for (const ExtraInput *extra = world->stage.extra_inputs; extra; extra = extra->next)
        if (!is_taken(inputs->resolved, extra->copy_name) && !add_input(inputs, extra->path, extra->copy_name))
            return false;
    Text yaml = {.memory = &world->memory};
    yaml_write(settings_resolve(inputs->arena, &world->root, rename_input, inputs), false, &yaml);
    if (!yaml.failed) inputs->resolved->yaml = arena_copy(inputs->arena, yaml.bytes);
    text_free(&yaml);
    return inputs->resolved->yaml;
}

bool inspect_resolve(const ThrongScenario *scenario, bool for_copies, Arena *arena, ResolvedScenario *resolved,
                     Error *error) {
    ThrongOptions options = options_of(scenario);
    ThrongWorld *world = world_build(scenario, &options, error);
    *resolved = (ResolvedScenario){0};
    bool done = world && (resolve(world, &(Inputs){arena, resolved, 0, for_copies}) || fail_no_memory(error));
    throng_world_destroy(world);
    return done;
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
