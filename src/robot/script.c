/* Setting a script up: its settings, its program and its robots. */
#include "robot/script.h"

#include "life/life.h"
#include "robot/sensors/readings.h"
#include "robot/tasks/carry.h"
#include "robot/tasks/offers.h"
#include "settings/value.h"

const Schema script_limits_schema = {
    .name = "limits",
    .help = "A script that passes one of these has an error.",
    .settings =
        (const Setting[]){
            {SETTING(ScriptLimits, instructions, INTEGER), "100000000", "in one call of `step`, a listener or the like",
             BETWEEN(1, 1e15)},
            {SETTING(ScriptLimits, call_depth, INTEGER), "10000", "how deeply calls may nest",
             BETWEEN(1, BUZZ_MAX_CALL_DEPTH)},
            {SETTING(ScriptLimits, nesting, INTEGER), "1000", "how deeply code, callbacks and copied tables may nest",
             BETWEEN(1, BUZZ_MAX_NESTING)},
            {SETTING(ScriptLimits, memory, INTEGER), "67108864", "the bytes that one robot may hold", BETWEEN(1, 1e15)},
            {0},
        },
};

const Setting script_settings[] = {
    {SETTING(Script, file, FILE), NULL, "the Buzz source", .required = true},
    {SETTING(Script, globals, NODE), NULL,
     "values that replace the script's top-level assignments; one that is changed in mid-run is assigned to every "
     "robot",
     .live = true, .form = "map"},
    {SETTING(Script, columns, NODE), NULL, "numeric globals to record for each robot", .form = "names"},
    {SETTING(Script, on_error, CHOICE), "stop", "whether an error stops the run, or halts only that robot",
     .choices = (const char *const[]){"stop", "halt", NULL}},
    {SETTING(Script, first_id, INTEGER), NULL, "the `id` of the first robot, if it is not the agent's own",
     BETWEEN(0, 2e9)},
    {SETTING(Script, ids, NODE), NULL, "the `id` of each robot, if it is not the agent's own", .form = "numbers",
     .holds_numbers = true},
    {SETTING(Script, limits, SECTION), NULL, "what one robot may use", .schema = &script_limits_schema},
    {0},
};

/* The functions that suit a group. The host's come last, and so replace any others of their names. */
static const BuzzNative *const *script_natives(const Group *group, Arena *arena, Error *error) {
    unsigned fitted;
    if (!sensors_fitted(group, &fitted, error)) return NULL;
    size_t total = 0, kept = 0;
    while (sensor_natives[total].name) total++;
    BuzzNative *sensors = ARENA_NEW(arena, BuzzNative, total + 1);
    static const BuzzNative none[] = {{0}};
    const BuzzNative *const by_chassis[] = {
        [CHASSIS_NONE] = none, [CHASSIS_WHEELS] = wheel_natives, [CHASSIS_FLIER] = flier_natives};
    const BuzzNative *own = by_chassis[chassis_type(group)];
    const BuzzNative *scanner = fitted >> SENSOR_SCANNER & 1 ? scanner_natives : none;
    const BuzzNative *carrying = carry_of(group) ? carry_natives : none;
    const BuzzNative *fields = field_natives(group->stage, arena);
    const BuzzNative *hosts = host_natives(group->stage, arena);
    const BuzzNative *all[] = {action_natives, debug_natives, buzz_old_random_natives,
                               see_natives,    sensors,       own,
                               scanner,        offer_natives, carrying,
                               fields,         hosts,         NULL};
    void *lists = arena_alloc(arena, 1, sizeof all);
    if (!sensors || !fields || !hosts || !lists) return null_no_memory(error);
    for (size_t i = 0; i < total; i++)
        if ((i > SENSOR_ULTRASOUND || fitted >> i & 1) && !host_has_global(hosts, sensor_natives[i].name))
            sensors[kept++] = sensor_natives[i];
    return memcpy(lists, all, sizeof all);
}

/* A name that the group does have is never looked up here. */
static const BuzzAbsence absences[] = {
    {"takeoff land rotate", "only a flier has it: give the group the `body` `eye-bot`, `spiri` or `flier`"},
    {"set_wheels gripper_lock gripper_unlock turret_enable turret_disable turret_set",
     "only a wheeled robot has it: give the group a `body` such as `foot-bot`"},
    {"wheels", "only a wheeled robot has this sensor, and only if it is among its `sensors`"},
    {"pose", "this sensor, which ARGoS calls `<positioning>`, is not among the robot's `sensors`"},
    {"proximity light ground battery blobs ultrasound distance_scanner",
     "this sensor is not among the robot's `sensors`"},
    {"fields", "it holds the scenario's `fields`, and the scenario has none"},
    {"pick drop carrying", "only a group with the behaviour `carry` has it"},
    {"agent", "it holds the variables of the group's `state`, and the group has none"},
    {"lidar", "the robot has none: give its `sensors` a `lidar`, such as `lidar: {rays: 36}`"},
    {0},
};

bool script_list_includes(Stage *stage, const char *file, const BuzzProgram *program, Error *error) {
    size_t count;
    const BuzzInclude *includes = buzz_includes(program, &count);
    for (size_t i = 0; i < count; i++) {
        Inclusion *inclusion = ARENA_NEW(&stage->arena, Inclusion, 1);
        if (!inclusion) return fail_no_memory(error);
        *inclusion = (Inclusion){
            file, includes[i].at.file, includes[i].name, includes[i].path, includes[i].copy_name, stage->inclusions};
        stage->inclusions = inclusion;
    }
    return true;
}

static bool uses(const Script *script, const char *global) { return buzz_global(script->program, global) >= 0; }

static void warn_of_old_names(const Script *script) {
    static const char *const renamed[][3] = {{"debug", "`debug(...)`", "`debug.print`"},
                                             {"rng", "`rng`", "`math.rng`"},
                                             {"setleds", "`setleds`", "`set_leds`"}};
    Error message = {0};
    Location first = {0};
    for (size_t i = 0; i < COUNT_OF(renamed); i++) {
        Location at = buzz_first_use(script->program, renamed[i][0], strcmp(renamed[i][0], "rng") != 0);
        if (!at.file) continue;
        error_append(&message, "%s%s is now %s", first.file ? ", " : "", renamed[i][1], renamed[i][2]);
        if (!first.file) first = at;
    }
    if (first.file) warn_at(&script->component->stage->log, first, "old names still work, but %s", message.message);
}

static void warn_of_script(const Script *script) {
    const Log *log = &script->component->stage->log;
    const WorldLink *world = script->component->stage->world_script;
    buzz_warn_of_undefined_calls(script->program, world && world->may_offer ? world->program : NULL, log);
    warn_of_old_names(script);
    Location neighbors = buzz_first_use(script->program, "neighbors", false);
    bool needs_bearings = neighbors.file && buzz_mentions(script->program, "azimuth") && !uses(script, "see");
    if (needs_bearings && script_group(script)->devices->lacks_bearings)
        warn_at(log, neighbors, "neighbours have no `azimuth` unless `radio.bearing` is true");
    Location blobs = buzz_first_use(script->program, "blobs", false);
    if (blobs.file && !uses(script, "camera_enable")) warn_at(log, blobs, "`blobs` is empty until `camera_enable()`");
}

typedef struct CompiledScript {
    BuzzProgram *program;
    Globals globals; /* that it was made with */
    const BuzzShape *shapes[RECORD_COUNT];
} CompiledScript;

BuzzOptions script_options(const Component *component, const char *file, const ScriptLimits *limits,
                           const Globals *globals) {
    const Stage *stage = component->stage;
    return (BuzzOptions){
        .memory = stage->memory,
        .log = stage->log,
        .path = file,
        .named_at = part_at(component->part, "file"),
        .include_folders = stage->scripts->include_folders,
        .include_folder_count = stage->scripts->include_folder_count,
        .overrides = globals->items,
        .override_count = globals->count,
        .limits = {limits->instructions, (int)limits->call_depth, (int)limits->nesting, limits->memory},
        .brief_floats = true,
        .only_interpret = stage->interprets_scripts};
}

static bool compile(void *asset, void *context, Arena *arena, Error *error) {
    CompiledScript *compiled = asset;
    Script *script = context;
    const Stage *stage = script->component->stage;
    const WorldLink *world = stage->world_script;
    if (!globals_read(&stage->parameters, script->globals, arena, &compiled->globals, error)) return false;
    BuzzOptions options = script_options(script->component, script->file, &script->limits, &compiled->globals);
    options.natives = script_natives(script_group(script), arena, error);
    options.absences = absences;
    options.takes_presets = world && world->may_preset;
    /* The top level may read `agent`, or what the world script gives it. */
    options.share_start = !script_group(script)->state && !(world && (world->may_preset || world->may_offer));
    if (!options.natives) return false;
    script->program = compiled->program = buzz_compile(&options, error);
    if (!compiled->program) return false;
    warn_of_script(script);
    return sensor_shapes_make(compiled->program, compiled->shapes) || fail_no_memory(error);
}

static void release_compiled(void *asset, const Memory *memory) {
    (void)memory;
    buzz_program_destroy(((CompiledScript *)asset)->program);
}

static bool take_program(Script *script, Error *error) {
    static const AssetKind kind = {sizeof(CompiledScript), compile, release_compiled};
    Stage *stage = script->component->stage;
    const CompiledScript *compiled = asset_get(&stage->assets, &kind, script, error);
    if (!compiled) return false;
    script->program = compiled->program;
    script->shapes = compiled->shapes;
    script->instances = (Pool){stage->memory, sizeof(ScriptInstance) + buzz_robot_size(script->program)};
    script->given = ARENA_NEW(&stage->arena, uint64_t, buzz_slot_count(script->program));
    if (!script->given) return fail_no_memory(error);
    const Globals *globals = script->compiled = &compiled->globals;
    for (size_t i = 0; i < globals->count; i++)
        script->given[buzz_global(script->program, globals->items[i].name)] = globals->hashes[i];
    return true;
}

static void note_needs(Script *script) {
    script->step_slot = buzz_global(script->program, "step");
    bool has_variables = script_group(script)->state && buzz_first_use(script->program, "agent", false).file;
    script->agent_slot = has_variables ? buzz_global(script->program, "agent") : -1;
    script->reads_backlog = buzz_mentions(script->program, "msgqueue");
    script->uses_io = uses(script, "io");
    script->uses_neighbors = uses(script, "neighbors");
    script->uses_camera = uses(script, "blobs");
    script->looks_around = script->uses_camera || uses(script, "proximity") || uses(script, "light") ||
                           uses(script, "lidar") || uses(script, "ultrasound") || uses(script, "distance_scanner");
    script->watches = uses(script, "see");
    for (const Extension *code = script->component->stage->extensions; code; code = code->next)
        script->watches |= code->type != EXTENSION_BEHAVIOR;
    script->tells_offset = buzz_mentions(script->program, "offset");
    script->tells_velocity = buzz_mentions(script->program, "velocity");
    script->tells_group = buzz_mentions(script->program, "group");
}

static bool check_lists(Script *script, Error *error) {
    FOR_ITEMS (name, script->columns)
        if (!buzz_require_global(script->program, name->text, name->at, error)) return false;
    int32_t *next = script->listed_ids =
        ARENA_NEW(&script->component->stage->arena, int32_t, node_item_count(script->ids));
    if (!next) return fail_no_memory(error);
    script->next_id = script->first_id;
    FOR_ITEMS (id, script->ids) {
        double number;
        if (!value_number(&script->component->stage->parameters, id, "ids", &number, error)) return false;
        if (number < 0 || number > 2e9 || number != floor(number))
            return fail_at(error, id->at, "`ids` is a list of whole numbers from 0 to 2000000000");
        *next++ = (int32_t)number;
        if (number >= (double)script->next_id) script->next_id = (int64_t)number + 1;
    }
    return true;
}

static Fleet *new_fleet(Stage *stage) {
    Fleet *fleet = ARENA_NEW(&stage->arena, Fleet, 1);
    Script **scripts = ARENA_NEW(&stage->arena, Script *, stage->group_count);
    ScriptWorker *workers = ARENA_NEW(&stage->arena, ScriptWorker, stage->threads);
    if (!fleet || !scripts || !workers) return NULL;
    const Text empty = {.memory = stage->memory};
    for (int i = 0; i < stage->threads; i++)
        workers[i] = (ScriptWorker){
            .fleet = fleet, .number = i, .query = {stage->memory}, .packets = {empty, empty}, .journal = {empty}};
    *fleet = (Fleet){stage, NULL, scripts, workers};
    return fleet;
}

static bool join_fleet(Script *script, Error *error) {
    const Component *component = script->component;
    Stage *stage = component->stage;
    Fleet *fleet = NULL;
    for (const Component *other = stage->components; other < component && !fleet; other++)
        if (other->kind == component->kind) fleet = ((Script *)other->self)->fleet;
    if (!fleet && !(fleet = new_fleet(stage))) return fail_no_memory(error);
    Script **place = &fleet->scripts[component->group - stage->groups];
    if (*place) return fail_at(error, part_at(component->part, ""), "a group can run only one script");
    if (!(script->worker_vms = ARENA_NEW(&stage->arena, WorkerVm, stage->threads))) return fail_no_memory(error);
    Script **end = &fleet->first;
    while (*end) end = &(*end)->next;
    *place = *end = script;
    script->fleet = fleet;
    fleet->has_own_ids |= script->ids || script->first_id != UNSET;
    return true;
}

bool script_attach(Component *component, Error *error) {
    Script *script = component->self;
    Group *group = component->group;
    script->component = component;
    script->carry = carry_of(group);
    if (!radio_attach(group, error) || !join_fleet(script, error) || !take_program(script, error) ||
        !check_lists(script, error) || !script_list_includes(component->stage, script->file, script->program, error))
        return false;
    note_needs(script);
    if (uses(script, "distance_scanner") && !scanner_attach(script, error)) return false;
    return drive_attach(&script->drive, component, uses(script, "steer"), uses(script, "set_led"), error) &&
           component_add_column(component, (ColumnSpec){"script", COLUMN_HANDLE}, &script->instance_column, error) &&
           script_attach_grippers(script, error) && script_declare_columns(script, error);
}

bool script_configure(Component *component, Error *error) {
    Script *script = component->self;
    script->energy = group_column_as(component->group, &energy_column);
    if (!globals_read(&component->stage->parameters, script->globals, &component->stage->plan, &script->wanted, error))
        return false;
    if (!(script->is_changed = ARENA_NEW(&component->stage->plan, bool, script->wanted.count)))
        return fail_no_memory(error);
    for (size_t i = 0; i < script->wanted.count; i++)
        if (!buzz_require_global(script->program, script->wanted.items[i].name, script->wanted.items[i].at, error))
            return false;
    return true;
}

static void set_instance(const Script *script, size_t agent, const ScriptInstance *instance) {
    group_write_bits(script_group(script), script->instance_column, agent, (uintptr_t)instance);
}

ScriptInstance *instance_create(Script *script, size_t agent, int32_t id) {
    const Group *group = script_group(script);
    ScriptInstance *instance = pool_take(&script->instances, group->count);
    if (!instance) return NULL;
    set_instance(script, agent, instance);
    instance->id = id;
    instance->robot =
        buzz_robot_init(script->program, instance + 1, id, hash_add(script->component->random.bits, group->id[agent]));
    return instance;
}

void instances_line_up(Script *script) {
    size_t count = script_group(script)->count;
    Pool lined_up = {script->instances.memory, script->instances.size};
    if (!pool_reserve(&lined_up, count)) return;
    for (size_t agent = 0; agent < count; agent++) {
        ScriptInstance *instance = memcpy(pool_take(&lined_up, count), script_instance(script, agent), lined_up.size);
        instance->robot = (BuzzRobot *)(instance + 1);
        set_instance(script, agent, instance);
    }
    pool_free(&script->instances);
    script->instances = lined_up;
}

void instance_destroy(Script *script, size_t agent) {
    const Memory *memory = script->component->stage->memory;
    ScriptInstance *instance = script_instance(script, agent);
    if (!instance) return;
    buzz_robot_release(script->program, instance->robot);
    sketch_free(memory, instance->sketch);
    outbox_free(memory, instance->outbox);
    pool_give_back(&script->instances, instance);
    set_instance(script, agent, NULL);
}

static void free_fleet(Fleet *fleet) {
    const Memory *memory = fleet->stage->memory;
    for (ScriptWorker *worker = fleet->workers; worker < fleet->workers + fleet->stage->threads; worker++) {
        query_free(&worker->query);
        visit_free(&worker->visit, memory);
        memory_free(memory, worker->kept_links);
        memory_free(memory, worker->neighbors);
        memory_free(memory, worker->deliveries);
        text_free(&worker->packets[0]);
        text_free(&worker->packets[1]);
        journal_free(&worker->journal);
    }
    robot_index_free(&fleet->robots);
}

void script_release(Component *component) {
    Script *script = component->self;
    if (!script->fleet) return;
    for (size_t agent = 0; script->instance_column && agent < component->group->count; agent++)
        instance_destroy(script, agent);
    for (int i = 0; i < component->stage->threads; i++) buzz_vm_destroy(script->worker_vms[i].vm);
    pool_free(&script->instances);
    if (script->fleet->first == script) free_fleet(script->fleet);
}
