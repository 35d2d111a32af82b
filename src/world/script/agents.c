/* An agent, as the world script holds it: a table with its group's name and its id, which outlasts sorts and steps. */
#include "robot/tasks/carry.h"
#include "world/script/world_script.h"

BuzzValue agent_value(BuzzVm *vm, BuzzValue group_name, uint32_t id) {
    const CompiledWorldScript *compiled = running_script(vm)->compiled;
    const BuzzValue fields[] = {group_name, buzz_integer((int32_t)id)};
    return buzz_instance(vm, compiled->agent_class, compiled->agent_shape, fields);
}

typedef struct Agent {
    Roster *roster;
    Group *group;
    uint32_t id;
    size_t place; /* NOBODY if it has gone */
} Agent;

static bool find_self(BuzzVm *vm, const BuzzValue *arguments, Agent *agent) {
    const WorldScript *script = running_script(vm);
    BuzzValue self = buzz_self(arguments), id = buzz_field(self, "id");
    const char *name = buzz_text(buzz_field(self, "group"));
    Group *group = name ? stage_group(script->component->stage, name) : NULL;
    if (!group || group->walkers || !buzz_is_integer(id)) {
        buzz_fail(vm, "this is not an agent, or its `id` or `group` has been changed");
        return false;
    }
    *agent = (Agent){roster_of(script, group), group, (uint32_t)buzz_as_integer(id)};
    return roster_find(agent->roster, agent->id, &agent->place) || buzz_fail_no_memory(vm) != BUZZ_FAILED;
}

/* An edit that has had to wait may well come too late. */
static BuzzValue miss(BuzzVm *vm, const Agent *agent) {
    if (running_script(vm)->is_catching_up) return BUZZ_NIL;
    return buzz_fail(vm, "agent %u of `%s` has been removed", agent->id, agent->group->name);
}

/* ---- Reading ---- */

static BuzzValue column_value(BuzzVm *vm, const Agent *agent, const Column *column) {
    BuzzValue parts[3];
    FOR_AXES (part, 3)
        parts[part] =
            buzz_float(part < column->width ? (float)column_read(agent->group, column, agent->place, part) : 0);
    return column->spec.width ? buzz_record(vm, running_script(vm)->compiled->vector_shape, parts) : parts[0];
}

enum { POSITION, VELOCITY, HEADING };

static NATIVE(read_motion) {
    Agent agent;
    if (!find_self(vm, arguments, &agent)) return BUZZ_FAILED;
    if (agent.place == NOBODY) return BUZZ_NIL;
    const Group *group = agent.group;
    if (buzz_variant(arguments) == HEADING) return buzz_float(group_heading(group, agent.place));
    return column_value(vm, &agent,
                        buzz_variant(arguments) == POSITION ? &group->position_column : &group->velocity_column);
}

/* What `get` and `set` mean by a name: a variable comes before a global, and any other column after it. */
typedef struct Property {
    const Column *column;
    Script *robots;
    int slot;
} Property;

static Property find_property(const Group *group, const char *name) {
    Script *robots = group_script(group);
    int slot = robots ? buzz_global(robots->program, name) : -1;
    const Column *column = named_column(group, name);
    bool is_variable = column && column->spec.is_recorded && !column->owner;
    if (!is_variable && slot >= 0 && (!column || buzz_defines(robots->program, slot))) column = NULL;
    return (Property){column, robots, slot};
}

/* The scripts of one project often differ in their globals, so for a robot this is only worth a warning. */
static BuzzValue lack_property(BuzzVm *vm, const Group *group, const Property *property, const char *name) {
    Error cause;
    if (property->robots) {
        (void)buzz_require_global(property->robots->program, name, (Location){0}, &cause);
        buzz_warn(vm, "%s", cause.message);
        return BUZZ_NIL;
    }
    (void)state_variable(group, &(Node){.key = name}, &cause);
    return buzz_fail(vm, "%s", cause.message);
}

/* The item may have been moved or removed since the loads were noted. */
static BuzzValue read_load(BuzzVm *vm, const Agent *agent, Carry *carry) {
    if (!agent->roster->has_loads && !carry_note_loads(carry)) return buzz_fail_no_memory(vm);
    agent->roster->has_loads = true;
    uint32_t load = group_words(agent->group, carry->load_column)[agent->place];
    size_t item = NOBODY;
    if (load && !roster_find(roster_of(running_script(vm), carry->stock), load - 1, &item))
        return buzz_fail_no_memory(vm);
    return item != NOBODY && item_is_held(carry->stock, item) ? buzz_integer((int32_t)(load - 1)) : BUZZ_NIL;
}

static bool is_hosts(const Property *property, const char *name, const char *builtin) {
    if (!property->robots || strcmp(name, builtin) != 0) return false;
    return property->slot < 0 || !buzz_defines(property->robots->program, property->slot);
}

static bool is_own_range(const Agent *agent, const char *name) {
    return agent->group->devices->range_column && !strcmp(name, OWN_RANGE);
}

static NATIVE(get) {
    Agent agent;
    if (!find_self(vm, arguments, &agent)) return BUZZ_FAILED;
    if (agent.place == NOBODY) return miss(vm, &agent);
    const char *name = buzz_text(arguments[0]);
    if (is_own_range(&agent, name)) return buzz_float(radio_range_of(agent.group, agent.place));
    Property property = find_property(agent.group, name);
    if (property.column && column_is_carried(property.column))
        return buzz_integer(item_is_held(agent.group, agent.place));
    if (property.column) return column_value(vm, &agent, property.column);
    const ScriptInstance *instance = property.robots ? script_instance(property.robots, agent.place) : NULL;
    if (!instance) return lack_property(vm, agent.group, &property, name);
    if (is_hosts(&property, name, "id")) return buzz_integer(instance->id);
    if (is_hosts(&property, name, "carrying") && property.robots->carry)
        return read_load(vm, &agent, property.robots->carry);
    if (property.slot < 0) return lack_property(vm, agent.group, &property, name);
    return buzz_copy_in(vm, buzz_robot_global(instance->robot, property.slot));
}

/* ---- Editing ---- */

static BuzzValue note_move(BuzzVm *vm, const Agent *agent) {
    world_settle_agent(agent->group, agent->place);
    running_script(vm)->has_moved_agents = true;
    return roster_note_move(agent->roster, agent->place) ? BUZZ_NIL : buzz_fail_no_memory(vm);
}

static bool read_parts(BuzzVm *vm, const Column *column, BuzzValue value, float parts[3]) {
    FOR_AXES (part, column->width) {
        BuzzValue number = column->spec.width ? buzz_field(value, (char[]){(char)('x' + part), '\0'}) : value;
        parts[part] = buzz_is_number(number) ? buzz_to_float(number) : NAN;
        if (fabsf(parts[part]) <= LARGEST_STATE) continue;
        buzz_fail(vm, "`%s` must be %s", column->spec.name,
                  column->spec.width ? "a table with a finite number for each axis, as `{.x = 1, .y = 0}`"
                                     : "a finite number");
        return false;
    }
    return true;
}

static BuzzValue set_column(BuzzVm *vm, const Agent *agent, const Column *column, const BuzzValue *arguments) {
    if (column->spec.only_reports) return buzz_fail(vm, "`%s` can only be read", column->spec.name);
    float parts[3] = {0};
    if (!read_parts(vm, column, arguments[1], parts)) return BUZZ_FAILED;
    if (running_script(vm)->caller) return postpone(vm, arguments, 2);
    FOR_AXES (part, column->width) column_write(agent->group, column, agent->place, part, parts[part]);
    return column == &agent->group->position_column ? note_move(vm, agent) : BUZZ_NIL;
}

static BuzzValue set_range(BuzzVm *vm, const Agent *agent, const BuzzValue *arguments) {
    float range = buzz_is_number(arguments[1]) ? buzz_to_float(arguments[1]) : NAN;
    if (!(range >= 0 && range <= LARGEST_STATE))
        return buzz_fail(vm, "`%s` must be a number from 0 to 1e18", OWN_RANGE);
    return set_column(vm, agent, group_column(agent->group, OWN_RANGE), arguments);
}

static BuzzValue set_id(BuzzVm *vm, Script *robots, ScriptInstance *instance, BuzzValue id) {
    if (!instance->is_waiting)
        return buzz_fail(vm, "a robot's `id` can be set only before it starts: in `init`, or on `add`");
    if (!buzz_is_integer(id) || buzz_as_integer(id) < 0) return buzz_fail(vm, "an `id` is an integer from 0");
    instance->id = buzz_as_integer(id);
    buzz_robot_set_id(instance->robot, instance->id);
    robots->fleet->has_own_ids = true;
    return BUZZ_NIL;
}

static BuzzValue set_global(BuzzVm *vm, const Agent *agent, const Property *property, BuzzValue value) {
    Script *robots = property->robots;
    BuzzVm *theirs = worker_enter(robots->fleet->workers, robots, agent->place, agent->group->stage->step);
    if (!theirs) return buzz_fail_no_memory(vm);
    int64_t budget = buzz_budget(theirs);
    BuzzValue copy = buzz_copy_in(theirs, value);
    if (copy != BUZZ_FAILED) buzz_set_global(theirs, property->slot, copy);
    size_t cost = (size_t)(budget - buzz_budget(theirs));
    if (!buzz_leave(theirs) || copy == BUZZ_FAILED) return fail_call(vm, "set", buzz_error(theirs));
    return buzz_spend(vm, cost) ? BUZZ_NIL : BUZZ_FAILED;
}

static NATIVE(set) {
    Agent agent;
    if (!find_self(vm, arguments, &agent)) return BUZZ_FAILED;
    if (agent.place == NOBODY) return miss(vm, &agent);
    const char *name = buzz_text(arguments[0]);
    if (is_own_range(&agent, name)) return set_range(vm, &agent, arguments);
    Property property = find_property(agent.group, name);
    if (property.column) return set_column(vm, &agent, property.column, arguments);
    ScriptInstance *instance = property.robots ? script_instance(property.robots, agent.place) : NULL;
    if (!instance) return lack_property(vm, agent.group, &property, name);
    if (is_hosts(&property, name, "id")) return set_id(vm, property.robots, instance, arguments[1]);
    if (is_hosts(&property, name, "carrying") && property.robots->carry)
        return buzz_fail(vm, "`carrying` can only be read; to take an item from its carrier, `move` it");
    if (property.slot < 0) return lack_property(vm, agent.group, &property, name);
    if (buzz_type(arguments[1]) > BUZZ_TABLE)
        return buzz_fail(vm, "a robot can be given numbers, strings and tables; for a function, use `offer`");
    if (!arguments[1] && instance->is_waiting && buzz_defines(property.robots->program, property.slot))
        return buzz_fail(vm, "the value for `%s` is nil, which cannot replace the robot's own", name);
    return running_script(vm)->caller ? postpone(vm, arguments, count)
                                      : set_global(vm, &agent, &property, arguments[1]);
}

static NATIVE(move) {
    Agent agent;
    float pose[3];
    if (!find_self(vm, arguments, &agent) || !number_arguments(vm, "move", arguments, count, pose)) return BUZZ_FAILED;
    if (agent.place == NOBODY) return miss(vm, &agent);
    if (running_script(vm)->caller) return postpone(vm, arguments, count);
    FOR_AXES (axis, 2) agent.group->position[axis][agent.place] = pose[axis];
    if (count > 2) world_turn_agent(agent.group, agent.place, pose[2]);
    return note_move(vm, &agent);
}

static NATIVE(remove_agent) {
    Agent agent;
    if (!find_self(vm, arguments, &agent)) return BUZZ_FAILED;
    if (!agent.roster->leaving_column) return buzz_fail(vm, "write `remove` as one word");
    if (agent.place == NOBODY) return BUZZ_NIL;
    if (running_script(vm)->caller) return postpone(vm, arguments, count);
    group_words(agent.group, agent.roster->leaving_column)[agent.place] = 1;
    agent.roster->has_leavers = true;
    return BUZZ_NIL;
}

static NATIVE(fail_agent) {
    static const char *const kinds[] = {
        [FAULT_MOTORS] = "motors", [FAULT_RADIO] = "radio", [FAULT_MOTORS | FAULT_RADIO] = "both"};
    Agent agent;
    if (!find_self(vm, arguments, &agent)) return BUZZ_FAILED;
    if (!agent.group->fault_column) return buzz_fail(vm, "write `fail` as one word");
    uint32_t faults = FAULT_MOTORS | FAULT_RADIO;
    while (count && faults && strcmp(kinds[faults], buzz_text(arguments[0])) != 0) faults--;
    if (!faults)
        return buzz_fail(vm, "`fail` takes \"motors\", \"radio\" or \"both\", not \"%.100s\"", buzz_text(arguments[0]));
    if (agent.place == NOBODY) return miss(vm, &agent);
    if (running_script(vm)->caller) return postpone(vm, arguments, count);
    group_words(agent.group, agent.group->fault_column)[agent.place] |= faults;
    return BUZZ_NIL;
}

const BuzzNative agent_natives[] = {
    {"agent:position", "", read_motion, BUZZ_LAZY | BUZZ_READ_ONLY, POSITION},
    {"agent:velocity", "", read_motion, BUZZ_LAZY | BUZZ_READ_ONLY, VELOCITY},
    {"agent:heading", "", read_motion, BUZZ_LAZY | BUZZ_READ_ONLY, HEADING},
    {"agent:get", "s", get},
    {"agent:set", "sa", set},
    {"agent:move", "nn|n", move},
    {"agent:remove", "", remove_agent},
    {"agent:fail", "|s", fail_agent},
    {0},
};
