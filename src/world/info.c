/* The facts of a run. */
#include "formation/formation.h"
#include "robot/tasks/offers.h"
#include "world/script/hooks.h"

#include <string.h>

static int64_t period(int64_t setting) { return setting == UNSET ? -1 : setting; }

static size_t count_agents(const ThrongWorld *world) {
    const Stage *stage = &world->stage;
    if (stage->peers) return world->split_agents;
    const Formation *formation = stage->group_count ? NULL : stage_formation(stage);
    size_t count = formation ? plan_agent_count(&formation->section.plan) : 0;
    FOR_GROUPS (group, stage) count += group_size(group);
    return count;
}

const ThrongInfo *throng_world_info(ThrongWorld *world) {
    const Stage *stage = &world->stage;
    const RecordSettings *record = &world->settings->record;
    world->info = (ThrongInfo){.seed = stage->seed,
                               .planned_steps = world->settings->steps,
                               .dt = stage->dt,
                               .agents = count_agents(world),
                               .simd = simd_name(stage->simd),
                               .threads = stage->threads,
                               .has_stop_condition = world->stop_when || world_script_may_stop(world),
                               .measure_period = period(record->measures),
                               .frame_period = period(record->frames),
                               .checkpoint_period = period(record->checkpoint),
                               .measures = world->model->measure_names,
                               .measure_count = world->model->measure_count,
                               .includes = world->model->info.includes,
                               .measure_definitions = world->model->measure_definitions};
    return &world->info;
}

const ThrongInfo *throng_model_info(const ThrongModel *model) { return &model->info; }

static bool is_first_of_its_file(const Script *script) {
    for (const Script *earlier = script->fleet->first; earlier != script; earlier = earlier->next)
        if (!strcmp(earlier->file, script->file)) return false;
    return true;
}

static void list_includes(const BuzzProgram *program, Text *out) {
    size_t count;
    const BuzzInclude *includes = buzz_includes(program, &count);
    for (size_t i = 0; i < count; i++)
        text_printf(out, "%s:%d: \"%s\" is %s\n", includes[i].at.file, includes[i].at.line, includes[i].name,
                    includes[i].path ? includes[i].path : "built in");
}

bool model_take_info(ThrongWorld *first, Error *error) {
    ThrongModel *model = first->model;
    Text includes = {.memory = &model->memory};
    if (first->stage.world_script) list_includes(first->stage.world_script->program, &includes);
    FOR_GROUPS (group, &first->stage) {
        const Script *script = group_script(group);
        if (script && is_first_of_its_file(script)) list_includes(script->program, &includes);
    }
    model->info = *throng_world_info(first);
    model->info.agents = 0;
    if (!includes.failed) model->info.includes = arena_copy(&model->arena, text_string(&includes));
    text_free(&includes);
    return model->info.includes || fail_no_memory(error);
}
