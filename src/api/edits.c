/* What the host does to a world between steps: adding and removing agents, searching for them, moving targets. */
#include "base/number.h"
#include "world/world.h"

#include <inttypes.h>
#include <string.h>

Group *world_group(const ThrongWorld *world, int number, Error *error) {
    if (number < 0 || number >= world->stage.group_count) {
        fail(error, THRONG_BAD_INPUT, "there is no group %d", number);
        return NULL;
    }
    Group *group = &world->stage.groups[number];
    if (!group->walkers) return group;
    fail(error, THRONG_BAD_INPUT, "`%s` walk on the lattice: only their positions can be read", group->name);
    return NULL;
}

static Group *find_agents(const ThrongWorld *world, int number, Error *error) {
    return world_check_alive(world, error) ? world_group(world, number, error) : NULL;
}

/* Three floats for each of some things, as the host holds them. */
typedef struct Strided {
    const char *what, *bytes;
    size_t stride;
} Strided;

static bool read_strided(const Box *box, Strided in, size_t i, float vector[3], Error *error) {
    if (in.stride && in.stride < sizeof(float[3]))
        return fail(error, THRONG_BAD_INPUT, "the stride is less than the field");
    if (!in.bytes) return fail(error, THRONG_BAD_INPUT, "the %s is missing", in.what);
    memcpy(vector, in.bytes + i * (in.stride ? in.stride : sizeof(float[3])), sizeof(float[3]));
    if (box->dimensions == 2) vector[2] = 0;
    FOR_AXES (axis, 3)
        if (!(fabsf(vector[axis]) <= LARGEST_STATE))
            return fail(error, THRONG_BAD_INPUT, "%s %zu is non-finite", in.what, i);
    return true;
}

/* There is no way back from a change that is half made. */
static bool conclude(ThrongWorld *world, bool is_made, Error *error) {
    split_count_agents(world);
    return (is_made && targets_update(world, error)) || world_give_up(world, error);
}

static bool list_newcomers(const Box *box, ListedAgent *listed, size_t count, Strided positions, Strided velocities,
                           Error *error) {
    for (size_t i = 0; i < count; i++) {
        listed[i] = (ListedAgent){{0}, {NAN, NAN, NAN}, NAN};
        if (!read_strided(box, positions, i, listed[i].position, error) ||
            (velocities.bytes && !read_strided(box, velocities, i, listed[i].velocity, error)))
            return false;
    }
    return true;
}

ThrongStatus throng_world_add(ThrongWorld *world, int group, size_t count, const void *positions,
                              const void *velocities, size_t stride, uint32_t *first_id, ThrongError *error) {
    WITH_ERROR(error);
    Group *agents = find_agents(world, group, error);
    if (!agents) return error->status;
    uint32_t next_id = world->stage.next_id;
    if (count > MAX_AGENTS - agents->count || count > UINT32_MAX - next_id)
        return status_of(fail(error, THRONG_BAD_INPUT, "there are not ids for %zu more agents", count), error);
    ListedAgent *listed = memory_alloc(world->stage.memory, count, sizeof *listed);
    bool added = (listed || fail_no_memory(error)) &&
                 list_newcomers(&world->stage.space.box, listed, count, (Strided){"position", positions, stride},
                                (Strided){"velocity", velocities, stride}, error) &&
                 conclude(world, world_add_listed(world, agents, listed, count, false, error), error);
    memory_free(world->stage.memory, listed);
    if (added && first_id) *first_id = next_id;
    return status_of(added, error);
}

static bool mark_id(const Group *group, const uint32_t *order, uint32_t id, bool *marked, Error *error) {
    size_t low = 0, high = group->count;
    while (low < high)
        if (group->id[order[(low + high) / 2]] < id)
            low = (low + high) / 2 + 1;
        else
            high = (low + high) / 2;
    if (low == group->count || group->id[order[low]] != id)
        return fail(error, THRONG_BAD_INPUT, "`%s` has no agent %" PRIu32, group->name, id);
    return marked[order[low]] = true;
}

ThrongStatus throng_world_remove(ThrongWorld *world, int group, size_t count, const uint32_t *ids, ThrongError *error) {
    WITH_ERROR(error);
    Group *agents = find_agents(world, group, error);
    if (!agents || !count) return status_of(agents, error);
    uint32_t *order = group_id_order(agents);
    bool *removed = memory_alloc(world->stage.memory, agents->count, sizeof *removed);
    bool done = (order && removed) || fail_no_memory(error);
    for (size_t i = 0; done && i < count; i++) done = mark_id(agents, order, ids[i], removed, error);
    done = done && conclude(world, world_remove_agents(agents, removed, error), error);
    memory_free(world->stage.memory, order);
    memory_free(world->stage.memory, removed);
    return status_of(done, error);
}

static bool steer(Group *group, Strided actions, Error *error) {
    const Box *box = &group->stage->space.box;
    float action[3] = {0};
    if (!actions.bytes && !group->actions) return true;
    for (size_t i = 0; actions.bytes && i < group->count; i++)
        if (!read_strided(box, actions, i, action, error)) return false;
    uint32_t *rows = group_rows(group);
    bool is_ready = rows ? group_add_actions(group, NULL, error) : fail_no_memory(error);
    for (size_t agent = 0; is_ready && agent < group->count; agent++) {
        if (actions.bytes) read_strided(box, actions, rows[agent], action, error);
        FOR_AXES (axis, box->dimensions) column_write(group, group->actions, agent, axis, action[axis]);
    }
    group->stage->is_at_rest = false;
    memory_free(group->stage->memory, rows);
    return is_ready;
}

ThrongStatus throng_world_steer(ThrongWorld *world, int group, const void *actions, size_t stride, ThrongError *error) {
    WITH_ERROR(error);
    Group *agents = find_agents(world, group, error);
    return status_of(agents && steer(agents, (Strided){"action", actions, stride}, error), error);
}

static bool query(ThrongWorld *world, int number, const float center[3], float radius, Error *error) {
    const Stage *stage = &world->stage;
    const Box *box = &stage->space.box;
    const Group *only = number == THRONG_ALL_GROUPS ? NULL : find_agents(world, number, error);
    Gaze gaze = {.radius = radius, .most = SIZE_MAX, .self = NOBODY, .view_cosine = -2};
    if (!(number == THRONG_ALL_GROUPS ? world_check_alive(world, error) : only != NULL)) return false;
    if (!(radius >= 0)) return fail(error, THRONG_BAD_INPUT, "the radius must be 0 or more");
    FOR_AXES (axis, box->dimensions) {
        if (!(fabsf(center[axis]) <= LARGEST_STATE)) return fail(error, THRONG_BAD_INPUT, "the centre is non-finite");
        gaze.from[axis] = box->edges == THRONG_EDGES_WRAP ? box_wrap(box, axis, center[axis]) : center[axis];
    }
    FOR_GROUPS (group, stage) {
        if (!group->count || (only && only != group)) continue;
        group_expect_searches(group, radius);
        if (!group_sort(group, error)) return false;
    }
    return neighbor_list_fill(&world->found, stage, &gaze, NULL, only) || fail_no_memory(error);
}

ThrongStatus throng_world_query(ThrongWorld *world, int group, const float center[3], float radius,
                                const ThrongNeighbors **found, ThrongError *error) {
    WITH_ERROR(error);
    *found = &world->found.shown;
    world->found.shown.count = 0;
    return status_of(query(world, group, center, radius, error), error);
}

/* A moving point is an expression in `t`, so it goes into snapshots as any other change does. */
static bool write_points(const Stage *stage, size_t count, Strided positions, Strided velocities, Text *yaml,
                         Error *error) {
    const Box *box = &stage->space.box;
    text_add(yaml, "[");
    for (size_t i = 0; i < count; i++) {
        float place[3], velocity[3] = {0};
        if (!read_strided(box, positions, i, place, error) ||
            (velocities.bytes && !read_strided(box, velocities, i, velocity, error)))
            return false;
        FOR_AXES (axis, box->dimensions) {
            text_printf(yaml, "%s%s", axis ? ", " : i ? ", [" : "[", number_text(place[axis]).text);
            if (velocity[axis] != 0)
                text_printf(yaml, " + (%s) * (t - %s)", number_text(velocity[axis]).text,
                            number_text(stage->time).text);
        }
        text_add(yaml, "]");
    }
    text_add(yaml, "]");
    return !yaml->failed || fail_no_memory(error);
}

ThrongStatus throng_world_move_target(ThrongWorld *world, const char *name, size_t count, const void *positions,
                                      const void *velocities, size_t stride, ThrongError *error) {
    WITH_ERROR(error);
    Target *target;
    if (!world_check_alive(world, error) ||
        !stage_find(&world->stage, &(Node){.type = NODE_SCALAR, .text = name}, NULL, &target, error))
        return error->status;
    if (count != target->count)
        return status_of(fail(error, THRONG_BAD_INPUT, "`%s` has %zu points, not %zu", name, target->count, count),
                         error);
    char path[MAX_KEY_BYTES + sizeof "targets..at"];
    number_snprintf(path, sizeof path, "targets.%s.at", name);
    Text yaml = {.memory = world->stage.memory};
    bool moved = write_points(&world->stage, count, (Strided){"position", positions, stride},
                              (Strided){"velocity", velocities, stride}, &yaml, error) &&
                 !throng_world_set(world, path, yaml.bytes, error);
    text_free(&yaml);
    return status_of(moved, error);
}
