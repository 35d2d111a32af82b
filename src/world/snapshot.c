/* A snapshot is one block for each slab. Each holds a block of what all slabs share, the groups' columns, and a
 * block for each component that saves. Everything goes by name, so a later release may order its own differently. */
#include "agents/target_index.h"
#include "fields/field.h"
#include "rules/own_measures.h"
#include "settings/yaml.h"
#include "world/world.h"

#include <inttypes.h>
#include <string.h>

enum { SNAPSHOT_VERSION = 1 };

static bool can_save(const ThrongWorld *world, Error *error) {
    FOR_COMPONENTS (component, &world->stage)
        if (component->kind->digest && !component->kind->save)
            return fail_at(error, part_at(component->part, ""),
                           "a run with `%s` cannot be checkpointed: `throng resume` would start it again",
                           component->kind->schema.name);
    return true;
}

/* ---- Saving ---- */

static void save_changes(const ThrongWorld *world, Text *out) {
    size_t count = 0;
    for (const Change *change = world->changes; change; change = change->next) count++;
    put_u64(out, count);
    for (const Change *change = world->changes; change; change = change->next) {
        Text yaml = {.memory = world->stage.memory};
        yaml_write(change->value, true, &yaml);
        put_string(out, change->path);
        put_string(out, text_string(&yaml));
        out->failed |= yaml.failed;
        text_free(&yaml);
    }
}

/* Targets are saved because they were placed before the step's contacts, deaths and births. */
static void save_shared(const ThrongWorld *world, Text *out) {
    const Stage *stage = &world->stage;
    put_u64(out, (uint64_t)stage->step);
    put_f64(out, stage->time);
    put_f64(out, stage->dt);
    put_u64(out, (uint64_t)world->clock_step);
    put_f64(out, world->clock_time);
    put_u32(out, stage->next_id);
    put_u64(out, (uint64_t)world->settings->events.count);
    for (int i = 0; i < world->settings->events.count; i++) put_u8(out, world->events[i].fired);
    save_changes(world, out);
    put_u64(out, (uint64_t)stage->target_count);
    for (const Target *target = stage->targets; target < stage->targets + stage->target_count; target++) {
        put_string(out, target->name);
        put_u64(out, target->count);
        put_array(out, target->position, 3 * target->count, sizeof(double));
        put_array(out, target->velocity, 3 * target->count, sizeof(double));
    }
    own_measures_save(stage, out);
    for (int i = 0; i < stage->target_count; i++) put_u8(out, stage->targets[i].is_lost);
    for (const Event *event = world->events; event < world->events + world->settings->events.count; event++)
        if (event->fired && event->when) put_u64(out, (uint64_t)event->fired_at);
}

static void save_group(const Group *group, Text *out) {
    uint32_t planes = 0;
    FOR_COLUMNS (column, group) planes += column_is_state(column) ? column_planes(column) : 0;
    put_string(out, group->name);
    put_u64(out, group->count);
    put_u32(out, planes);
    FOR_COLUMNS (column, group) {
        if (!column_is_state(column)) continue;
        FOR_PLANES (plane, column) {
            char name[MAX_PLANE_NAME];
            column_plane_name(column, plane, name);
            put_string(out, name);
            put_array(out, group_words(group, plane), group->count, sizeof(uint32_t));
        }
    }
}

static void save_slab(const ThrongWorld *world, Text *out) {
    size_t slab = put_block_begin(out);
    put_u32(out, SNAPSHOT_VERSION);
    put_string(out, THRONG_VERSION);
    put_u64(out, throng_world_digest(world));
    out->failed |= world->stage.lacked_memory;
    size_t shared = put_block_begin(out);
    save_shared(world, out);
    put_block_end(out, shared);
    FOR_GROUPS (group, &world->stage) save_group(group, out);
    FOR_COMPONENTS (component, &world->stage) {
        if (!component->kind->save) continue;
        put_string(out, component->part->path);
        size_t own = put_block_begin(out);
        component->kind->save(component, out);
        put_block_end(out, own);
    }
    put_block_end(out, slab);
}

bool throng_reserved_save(const ThrongWorld *world, Text *out, Error *error) {
    if (!can_save(world, error)) return false;
    if (out) save_slab(world, out);
    return true;
}

/* ---- Restoring ---- */

typedef struct Restoring {
    ThrongWorld *world;
    Location at;
    const char *release; /* that saved it; NULL before the first slab */
    uint64_t digest;
    Error *error;
} Restoring;

static bool misfit(const Restoring *restoring, const char *what) {
    return fail_at(restoring->error, restoring->at, "the checkpoint does not fit the scenario: `%s` differs", what);
}

static bool restore_changes(const Restoring *restoring, ByteReader *in) {
    ThrongWorld *world = restoring->world;
    Arena scratch = {.memory = world->stage.memory};
    size_t count = get_count(in, 1);
    bool done = true;
    for (size_t i = 0; done && i < count; i++) {
        const char *path = arena_copy(&world->stage.arena, get_string(in));
        const Node *value = path ? scenario_read_value(&scratch, path, get_string(in), restoring->error) : NULL;
        done = (path || fail_no_memory(restoring->error)) && value &&
               change_make(world, path, restoring->at, value, restoring->error);
    }
    arena_free(&scratch);
    return done && (!count || world_configure(world, restoring->error));
}

/* Older snapshots do not say when a condition came to hold. */
static void restore_event_steps(ThrongWorld *world, ByteReader *in) {
    for (Event *event = world->events; event < world->events + world->settings->events.count; event++) {
        const EventSettings *settings = event->part->config;
        if (!event->when)
            event->fired_at = settings->step;
        else if (event->fired)
            event->fired_at = in->left ? (int64_t)get_u64(in) : -1;
    }
}

static bool restore_shared(const Restoring *restoring, ByteReader *in) {
    ThrongWorld *world = restoring->world;
    Stage *stage = &world->stage;
    stage->step = (int64_t)get_u64(in);
    stage->time = get_f64(in);
    stage->dt = get_f64(in);
    world->clock_step = (int64_t)get_u64(in);
    world->clock_time = get_f64(in);
    stage->next_id = get_u32(in);
    if (get_u64(in) != (uint64_t)world->settings->events.count) return misfit(restoring, "events");
    for (int i = 0; i < world->settings->events.count; i++) world->events[i].fired = get_u8(in);
    if (!restore_changes(restoring, in)) return false;
    for (size_t left = get_count(in, 1); left; left--) {
        Target *target = stage_target(stage, get_string(in));
        if (!target || get_u64(in) != target->count) return misfit(restoring, "targets");
        get_array(in, target->position, 3 * target->count, sizeof(double));
        get_array(in, target->velocity, 3 * target->count, sizeof(double));
        target_update_index(target, stage);
    }
    if (in->failed || stage->step < 0) return misfit(restoring, "targets");
    if (!own_measures_load(stage, in)) return misfit(restoring, "measures");
    for (int i = 0; i < stage->target_count && in->left; i++) stage->targets[i].is_lost = get_u8(in);
    restore_event_steps(world, in);
    return true;
}

/* -1 if there is none. */
static int find_plane(const Group *group, const char *wanted) {
    FOR_COLUMNS (column, group)
        FOR_PLANES (plane, column) {
            char name[MAX_PLANE_NAME];
            column_plane_name(column, plane, name);
            if (column_is_state(column) && !strcmp(name, wanted)) return plane;
        }
    return -1;
}

/* Each process takes an even share of each slab's agents; they go where they belong afterwards. A column that
 * was not saved, because a later release added it, is as for a new agent. */
static bool restore_group(const Restoring *restoring, Group *group, ByteReader *in) {
    if (strcmp(get_string(in), group->name) != 0) return misfit(restoring, "groups");
    const Peers *peers = group->stage->peers;
    size_t saved = get_count(in, sizeof(uint32_t)), first = peers_share(peers, peers_rank(peers), saved);
    size_t count = peers_share(peers, peers_rank(peers) + 1, saved) - first;
    if (!group_reserve(group, group->count + count)) return fail_no_memory(restoring->error);
    group_clear_places(group, count);
    for (uint32_t left = get_index(in, MAX_COLUMNS + 1); left; left--) {
        const char *name = get_string(in);
        bool is_action = !strncmp(name, action_column.stored, strlen(action_column.stored));
        if (is_action && !group_add_actions(group, NULL, restoring->error)) return false;
        int plane = find_plane(group, name);
        const char *words = get_bytes(in, saved * sizeof(uint32_t));
        if (plane < 0 || !words) return misfit(restoring, group->name);
        memcpy(group_words(group, plane) + group->count, words + first * sizeof(uint32_t), count * sizeof(uint32_t));
    }
    group->count += count;
    group->sorted = false;
    return !in->failed || misfit(restoring, group->name);
}

static bool restore_component(const Restoring *restoring, ByteReader *in) {
    const char *path = get_string(in);
    ByteReader own = get_block(in);
    FOR_COMPONENTS (component, &restoring->world->stage) {
        if (!component->kind->load || strcmp(component->part->path, path) != 0) continue;
        *restoring->error = (Error){THRONG_OK};
        bool loaded = component->kind->load(component, &own, restoring->error);
        return (loaded && !own.failed) || (!restoring->error->status && misfit(restoring, path));
    }
    return misfit(restoring, path);
}

/* One that keeps a state cannot go on without it. A mere tally, which an earlier release did not keep, starts at 0. */
static bool check_components(const Restoring *restoring, ByteReader saved) {
    FOR_COMPONENTS (component, &restoring->world->stage) {
        bool is_missing = component->kind->load && component->kind->digest;
        for (ByteReader in = saved; is_missing && in.left && !in.failed; get_block(&in))
            is_missing = strcmp(get_string(&in), component->part->path) != 0;
        if (is_missing) return misfit(restoring, component->part->path);
    }
    return true;
}

static bool restore_slab(Restoring *restoring, ByteReader in) {
    uint32_t version = get_u32(&in);
    if (version > SNAPSHOT_VERSION)
        return fail_at(restoring->error, restoring->at,
                       "the state has format version %" PRIu32 "; this release reads up to %d", version,
                       SNAPSHOT_VERSION);
    bool is_first = !restoring->release;
    restoring->release = get_string(&in);
    restoring->digest = get_u64(&in);
    ByteReader shared = get_block(&in);
    if (in.failed) return fail_at(restoring->error, restoring->at, "the checkpoint is corrupt: it holds no world");
    if (is_first && !restore_shared(restoring, &shared)) return false;
    FOR_GROUPS (group, &restoring->world->stage)
        if (!restore_group(restoring, group, &in)) return false;
    if (!check_components(restoring, in)) return false;
    while (in.left)
        if (!restore_component(restoring, &in)) return false;
    return true;
}

static bool restore(ThrongWorld *world, Snapshot snapshot, Error *error) {
    Stage *stage = &world->stage;
    Restoring restoring = {world, {.file = snapshot.file}, .error = error};
    stage->resuming = true;
    FOR_COMPONENTS (component, stage)
        if (component->kind->start && !component->kind->start(component, error)) return false;
    do
        if (!restore_slab(&restoring, get_block(&snapshot.bytes))) return false;
    while (snapshot.bytes.left);
    stage->resuming = false;
    stage->is_populated = true;
    split_count_agents(world);
    uint64_t digest = throng_world_digest(world);
    if (stage->lacked_memory) return fail_no_memory(error);
    if (strcmp(restoring.release, THRONG_VERSION) != 0)
        warn_at(&stage->log, restoring.at,
                "release %s wrote this; the run goes on, but may differ from one made by either release alone",
                restoring.release);
    else if (restoring.digest != digest)
        warn_at(&stage->log, restoring.at,
                "another build wrote this: its digest differs, so the run may differ from an unbroken one");
    return fields_follow_targets(stage, error) && split_settle(stage, error) && world_update_progress(world, error);
}

bool throng_reserved_restore(const ThrongScenario *scenario, const ThrongOptions *options, Snapshot snapshot,
                             ThrongWorld **world, Error *error) {
    *world = world_build(scenario, options, error);
    if (*world && restore(*world, snapshot, error)) return true;
    throng_world_destroy(*world);
    *world = NULL;
    return false;
}

ThrongStatus throng_world_copy(const ThrongWorld *world, const ThrongOptions *options, ThrongWorld **copy,
                               ThrongError *error) {
    WITH_ERROR(error);
    ThrongOptions host = options_complete(options);
    Text state = {.memory = world->stage.memory};
    bool is_saved = world_check_alive(world, error) && throng_reserved_save(world, &state, error) &&
                    (!state.failed || fail_no_memory(error));
    *copy = is_saved ? world_build_from(world->model, world->stage.seed, &host, error) : NULL;
    if (*copy && !restore(*copy, (Snapshot){byte_reader(state.bytes, state.length), "copy"}, error)) {
        throng_world_destroy(*copy);
        *copy = NULL;
    }
    text_free(&state);
    return status_of(*copy, error);
}
