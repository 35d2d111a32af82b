/* From a model to a world that is checked and configured. */
#include "flight/wind.h"
#include "measures/displacement.h"
#include "measures/measures.h"
#include "rules/own_measures.h"
#include "rules/weights.h"
#include "settings/bind.h"
#include "settings/followers.h"
#include "space/ground.h"
#include "world/script/hooks.h"

#include <string.h>

static bool build_box(ThrongWorld *world, Error *error) {
    const WorldSettings *settings = &world->settings->world;
    Box *box = &world->stage.space.box;
    *box = (Box){world_dimensions(world->settings), settings->edges, settings->size.count};
    if (!stage_check_vector(&world->stage, settings->size, part_at(&world->root, "world.size"), error) ||
        !stage_check_vector(&world->stage, settings->center, part_at(&world->root, "world.center"), error))
        return false;
    if (box->edges != THRONG_EDGES_OPEN && !box->has_size)
        return fail_at(error, part_at(&world->root, "world.edges"), "a world with edges needs a `size`");
    FOR_AXES (axis, box->dimensions) {
        box->center[axis] = (float)settings->center.v[axis];
        box->size[axis] = (float)settings->size.v[axis];
        box->low[axis] = box->center[axis] - box->size[axis] / 2;
        box->high[axis] = box->center[axis] + box->size[axis] / 2;
        if (box->has_size && box->high[axis] - box->low[axis] < COINCIDENT)
            return fail_at(error, part_at(&world->root, "world.size"), "the world is too small for float32 positions");
    }
    return true;
}

/* Counts a component if the stage has no room for them yet, and otherwise makes it. */
static Component *add_component(Stage *stage, const Part *part, Group *group) {
    if (!part->config) return NULL;
    if (!stage->components) {
        stage->component_count++;
        return NULL;
    }
    Component *component = &stage->components[stage->component_count++];
    Simd simd = group ? group_simd(group) : stage->simd;
    RandomKey random = part_random_key(part, stage->seed);
    *component = (Component){registry_kind(part->schema, simd), part, part->config, stage, group, random};
    return component;
}

static void add_components(ThrongWorld *world) {
    Stage *stage = &world->stage;
    const ScenarioSettings *settings = world->settings;
    stage->component_count = 0;
    for (int i = 0; i < settings->world.obstacles.count; i++)
        add_component(stage, &settings->world.obstacles.items[i], NULL);
    for (int i = 0; i < settings->world.lights.count; i++) add_component(stage, &settings->world.lights.items[i], NULL);
    add_component(stage, &settings->world.floor, NULL);
    for (int i = 0; i < settings->world.zones.count; i++) add_component(stage, &settings->world.zones.items[i], NULL);
    for (int i = 0; i < LAYER_COUNT; i++) add_component(stage, &settings->layers[i], NULL);
    stage->fields = stage->components ? stage->components + stage->component_count : NULL;
    stage->field_count = stage->components ? settings->fields.count : 0;
    for (int i = 0; i < settings->fields.count; i++) add_component(stage, &settings->fields.items[i], NULL);
    add_component(stage, &settings->world.script, NULL);
    FOR_GROUPS (group, stage) {
        const GroupSettings *own = group_settings(world, group);
        group->body = add_component(stage, &own->body, group);
        if (group->body) group->walkers = group->body->kind->walkers;
        group->behavior_count = own->behaviors.count;
        for (int i = 0; i < own->behaviors.count; i++) {
            Component *behavior = add_component(stage, &own->behaviors.items[i], group);
            if (behavior) behavior->weight = &((Behavior *)behavior->self)->weight;
            if (i == 0) group->behaviors = behavior;
        }
        for (size_t i = 0; i < COUNT_OF(own->tallies); i++) add_component(stage, &own->tallies[i], group);
    }
}

static bool make_tally(Arena *arena, const Part *owner, const Schema *schema, Part *tally) {
    const char *path = arena_printf(arena, "%s.%s", owner->path, schema->name);
    *tally = (Part){schema->name, path, schema, arena_alloc(arena, 1, schema->size), owner->node};
    return tally->path && tally->config;
}

static bool make_tallies(ThrongWorld *world, const Group *group, const Part *part) {
    GroupSettings *settings = part->config;
    Arena *arena = &world->stage.arena;
    bool has_collisions = measure_is_named(group, ".collisions", world->root.node);
    bool has_coverage = !isnan(settings->coverage_radius) || measure_is_named(group, ".coverage", world->root.node);
    return (!has_collisions || make_tally(arena, part, &tally_collisions.schema, &settings->tallies[0])) &&
           (!has_coverage || make_tally(arena, part, &tally_coverage.schema, &settings->tallies[1]));
}

static bool build_stage(ThrongWorld *world, Error *error) {
    Stage *stage = &world->stage;
    const Parts *groups = &world->settings->groups;
    stage->seed = (uint64_t)world->settings->seed;
    stage->groups = ARENA_NEW(&stage->arena, Group, groups->count);
    stage->space.solids = ARENA_NEW(&stage->arena, Solid, world->settings->world.obstacles.count);
    stage->space.lights = ARENA_NEW(&stage->arena, ThrongLight, world->settings->world.lights.count);
    stage->space.zones = ARENA_NEW(&stage->arena, Zone, world->settings->world.zones.count);
    if (!stage->groups || !stage->space.solids || !stage->space.lights || !stage->space.zones)
        return fail_no_memory(error);
    for (const Part *part = groups->items; part < groups->items + groups->count; part++) {
        Group *group = &stage->groups[stage->group_count++];
        group_init(group, stage, part->name, part_at(part, ""));
        group->update = (UpdateOrder)group_settings(world, group)->update;
        if (!names_put(&stage->group_names, &stage->arena, part->name, group) || !make_tallies(world, group, part))
            return fail_no_memory(error);
    }
    add_components(world);
    if (!(stage->components = ARENA_NEW(&stage->arena, Component, stage->component_count))) {
        stage->component_count = 0;
        return fail_no_memory(error);
    }
    add_components(world);
    return true;
}

static void set_clock(ThrongWorld *world) {
    Stage *stage = &world->stage;
    if (isnan(world->settings->dt)) {
        world->settings->dt = 1;
        FOR_COMPONENTS (component, stage)
            if (component->kind->usual_dt > 0)
                world->settings->dt = fmin(world->settings->dt, component->kind->usual_dt);
    }
    if (stage->dt == world->settings->dt) return;
    stage->dt = world->settings->dt;
    world->clock_step = stage->step;
    world->clock_time = stage->time;
}

static void read_group_settings(ThrongWorld *world) {
    FOR_GROUPS (group, &world->stage) {
        GroupSettings *settings = group_settings(world, group);
        group->devices = &settings->devices;
        group->sight =
            number_or(settings->sight, group->body->kind->usual_sight > 0 ? group->body->kind->usual_sight : NAN);
        group->link_distance = number_or(settings->link_distance, group->sight);
        group->coverage_radius = number_or(settings->coverage_radius, group->sight);
        group->measure_failed = settings->measure_failed;
        group->start_count = settings->count == UNSET ? 0 : (size_t)settings->count;
        group->nearest_queries = NULL;
        group->requests = NULL;
        group->watches = NULL;
        group->needs_sorting = false;
        group->watched_within = 0;
        group->gate_count = 0;
        group->is_heading_watched = false;
        if (group->state) state_forget_rules(group->state);
    }
}

bool world_configure(ThrongWorld *world, Error *error) {
    Stage *stage = &world->stage;
    if (!changes_follow(world, error)) return false;
    arena_clear(&stage->plan);
    stage->kernels = NULL;
    stage->is_at_rest = false;
    set_clock(world);
    read_group_settings(world);
    FOR_COMPONENTS (component, stage) {
        component->reads = component->kind->reads;
        component->writes = component->kind->writes;
        if (component->kind->configure && !component->kind->configure(component, error)) return false;
        if (component->weight && !weights_configure(component, error)) return false;
    }
    WorldSettings *air = &world->settings->world;
    if (!wind_configure(stage, air->wind, &air->warned_of_wind, error)) return false;
    if (!own_measures_compile(stage, error)) return false;
    if (!check_access(world, error) || !targets_configure(world, error) || !requests_plan(stage, error)) return false;
    FOR_GROUPS (group, stage)
        if (group->state) state_plan_rows(group->state);
    return world_plan_workers(world, error);
}

static bool attach(Component *component, Error *error) {
    const ComponentKind *kind = component->kind;
    if (kind->columns && !component_check_single(component, error)) return false;
    for (const ColumnSpec *const *spec = kind->columns; spec && *spec; spec++)
        if (!group_declare(component->group, (Column){**spec, component}, error)) return false;
    return !kind->attach || kind->attach(component, error);
}

static bool track_displacements(ThrongWorld *world, Error *error) {
    FOR_GROUPS (group, &world->stage) {
        bool has_msd = measure_is_named(group, ".msd", world->root.node);
        if (group->walkers || !(has_msd || world->settings->record.unwrapped)) continue;
        if (!displacement_track(group, has_msd, error)) return false;
    }
    return true;
}

static bool attach_components(ThrongWorld *world, Error *error) {
    set_clock(world);
    read_group_settings(world);
    if (!check_walkers(&world->stage, error)) return false;
    FOR_GROUPS (group, &world->stage)
        if (!state_create(group, &group_settings(world, group)->state, error)) return false;
    FOR_COMPONENTS (component, &world->stage)
        if (!attach(component, error)) return false;
    if (!track_displacements(world, error)) return false;
    if (!own_measures_declare(&world->stage, world->settings->measures, error)) return false;
    FOR_GROUPS (group, &world->stage)
        if (!state_attach(group, &group_settings(world, group)->state, error)) return false;
    if (!space_index_solids(&world->stage.space, &world->stage.arena)) return fail_no_memory(error);
    FOR_GROUPS (group, &world->stage) {
        GroupSettings *settings = group_settings(world, group);
        const Part *part = &world->settings->groups.items[group - world->stage.groups];
        if (!look_attach(group, &settings->look, part, error)) return false;
        if (!start_prepare(&settings->start, part, group, &settings->count, error)) return false;
    }
    return true;
}

static const char *definition_of(Arena *arena, const Node *entry) {
    if (entry->type != NODE_MAP) return entry->text;
    const Node *value = node_child(entry, "value"), *over = node_child(entry, "over");
    if (!over || node_is_null(over)) return value->text;
    return arena_printf(arena, "%s, %s over time", value->text, over->text);
}

static bool list_measure(Stage *stage, ThrongModel *model, const Node *item, Names *listed, Error *error) {
    if (item->type == NODE_MAP) {
        FOR_CHILDREN (entry, item) {
            model->measure_names[model->measure_count] = entry->key;
            model->measure_definitions[model->measure_count] = definition_of(&model->arena, entry);
            if (!model->measure_definitions[model->measure_count++]) return fail_no_memory(error);
        }
        return true;
    }
    if (item->type != NODE_SCALAR)
        return fail_at(error, item->at, "`measures` is a list of names such as GROUP.count, and of `NAME: EXPRESSION`");
    if (!measure_find(stage, item->text, item->at, &(Measure){0}, error)) return false;
    if (names_get(listed, item->text) || own_measure_named(stage, item->text))
        return fail_at(error, item->at, "`%s` is listed twice", item->text);
    model->measure_names[model->measure_count++] = item->text;
    return names_put(listed, &stage->arena, item->text, item) || fail_no_memory(error);
}

static bool list_measures(ThrongWorld *world, Error *error) {
    Stage *stage = &world->stage;
    ThrongModel *model = world->model;
    ScenarioSettings *shared = model->root.config;
    if (!shared->measures) {
        Node *names = node_new(&model->arena, NODE_LIST, world->root.node->at);
        if (!names || !world_script_list_measures(world, &model->arena, names) ||
            !measures_that_suit(stage, &model->arena, names))
            return fail_no_memory(error);
        world->settings->measures = shared->measures = names;
    }
    int most = node_item_count(shared->measures) + (stage->own_measures ? stage->own_measures->count : 0);
    model->measure_names = ARENA_NEW(&model->arena, const char *, most);
    model->measure_definitions = ARENA_NEW(&model->arena, const char *, most);
    if (!model->measure_names || !model->measure_definitions) return fail_no_memory(error);
    Names listed = {0};
    FOR_ITEMS (item, shared->measures)
        if (!list_measure(stage, model, item, &listed, error)) return false;
    return true;
}

static bool compile_stop(ThrongWorld *world, Error *error) {
    if (!world->settings->stop_when) return true;
    world->stop_when = formula_compile(&world->stage, &world->stage.arena, world->settings->stop_when, false, error);
    return world->stop_when;
}

/* What is the same for all the worlds of a model is checked in the first. */
static bool check_once(ThrongWorld *world, Error *error) {
    return world->model->is_checked || (list_measures(world, error) && world_check_memory(world, error));
}

/* A seed other than the scenario's takes the place of any expression that gave that one. */
static bool take_seed(ThrongWorld *world, uint64_t seed) {
    if (world->settings->seed == (int64_t)seed) return true;
    world->settings->seed = (int64_t)seed;
    const Setting *setting = schema_setting(&scenario_schema, "seed");
    Arena *arena = &world->stage.arena;
    return followers_copy(arena, &world->root) &&
           follower_set(arena, &world->root, &scenario_schema, setting, world->settings, NULL, false);
}

bool world_assemble(ThrongWorld *world, uint64_t seed, Error *error) {
    if (!settings_clone(&world->stage.arena, &world->root)) return fail_no_memory(error);
    world->settings = world->root.config;
    world->stage.parameters = world->settings->declared;
    if (!take_seed(world, seed) || !parameters_clone(&world->stage.parameters, &world->stage.arena))
        return fail_no_memory(error);
    bool built = build_box(world, error) && build_stage(world, error) && targets_attach(world, error) &&
                 attach_components(world, error) && events_attach(world, error) && world_configure(world, error) &&
                 events_compile(world, error) && check_once(world, error) && compile_stop(world, error);
    world->assembled_end = arena_end(&world->stage.arena);
    if (!built || world->model->is_checked) return built;
    world->model->is_checked = true;
    return model_take_info(world, error);
}
