/* Data out of scripts: measures, recorded columns, and what the viewer shows of one robot. */
#include "agents/summary.h"
#include "robot/globals.h"
#include "robot/script.h"

static const Script *script_of(const Measure *measure) { return measure->owner->self; }

/* NaN unless the global is a number. */
static double global_number(const Column *column, size_t agent) {
    const ScriptInstance *instance = script_instance(column->owner->self, agent);
    if (!instance) return NAN; /* a newcomer's variables start before its script does */
    BuzzValue value = buzz_robot_global(instance->robot, column->detail);
    return buzz_is_number(value) ? buzz_to_double(value) : NAN;
}

/* Its `detail` is below 0 if the script has no such global. */
static Column column_of_global(const Script *script, const char *name) {
    return (Column){{name, COLUMN_DOUBLE, .is_recorded = true},
                    script->component,
                    .width = 1,
                    .compute = global_number,
                    .detail = buzz_global(script->program, name)};
}

bool script_declare_columns(Script *script, Error *error) {
    FOR_ITEMS (name, script->columns)
        if (!group_declare(script_group(script), column_of_global(script, name->text), error)) return false;
    return true;
}

Script *group_script(const Group *group) {
    FOR_BEHAVIORS (behavior, group)
        if (behavior->kind->attach == script_attach) return behavior->self;
    return NULL;
}

bool script_find_global(const Group *group, const char *name, Column *column) {
    const Script *script = group_script(group);
    if (!script) return false;
    *column = column_of_global(script, name);
    return column->detail >= 0 && buzz_variable_name(script->program, (size_t)column->detail);
}

void script_offer_globals(const Group *group, Suggestion *suggestion) {
    const Script *script = group_script(group);
    for (size_t slot = 0; script && slot < buzz_slot_count(script->program); slot++) {
        const char *name = buzz_variable_name(script->program, slot);
        if (name) suggestion_offer(suggestion, name);
    }
}

bool column_is_global(const Column *column) {
    if (column->compute != global_number) return false;
    const Script *script = column->owner->self;
    return column->detail >= 0 && buzz_variable_name(script->program, (size_t)column->detail);
}

static BuzzValue global_value(const Column *column, size_t agent) {
    return buzz_robot_global(script_instance(column->owner->self, agent)->robot, column->detail);
}

static bool assign_number(const Column *column, size_t agent, double number) {
    Script *script = column->owner->self;
    bool is_whole = number == trunc(number) && fabs(number) <= INT32_MAX;
    bool is_integer = is_whole && buzz_type(global_value(column, agent)) != BUZZ_FLOAT;
    BuzzOverride value = {column->spec.name, .type = is_integer ? BUZZ_INTEGER : BUZZ_FLOAT, .number = number};
    BuzzVm *vm = worker_enter(script->fleet->workers, script, agent, script->fleet->stage->step);
    if (!vm) return false;
    bool assigned = buzz_assign(vm, &value);
    return buzz_leave(vm) && assigned;
}

bool script_write_global(const Column *column, const uint32_t *rows, const double *values, Error *error) {
    const Group *group = column->owner->group;
    for (size_t agent = 0; agent < group->count; agent++) {
        BuzzValue held = global_value(column, agent);
        if (!buzz_is_number(held) && buzz_type(held) != BUZZ_NIL)
            return fail(error, THRONG_BAD_INPUT, "agent %u of `%s` holds something other than a number in `%s`",
                        group->id[agent], group->name, column->spec.name);
    }
    for (size_t agent = 0; agent < group->count; agent++)
        if (!assign_number(column, agent, values[rows[agent]])) return fail_no_memory(error);
    return true;
}

static bool bytes_sent(const Measure *measure, double *value, Error *error) {
    (void)error;
    *value = (double)script_of(measure)->traffic.sent;
    return true;
}

static bool bytes_dropped(const Measure *measure, double *value, Error *error) {
    (void)error;
    *value = (double)script_of(measure)->traffic.dropped;
    return true;
}

static bool bytes_queued(const Measure *measure, double *value, Error *error) {
    (void)error;
    *value = 0;
    for (size_t agent = 0; agent < measure->group->count; agent++)
        if (group_measures(measure->group, agent))
            *value += (double)buzz_backlog(script_instance(script_of(measure), agent)->robot).bytes;
    return true;
}

static bool halted(const Measure *measure, double *value, Error *error) {
    (void)error;
    *value = 0;
    for (size_t agent = 0; agent < measure->group->count; agent++)
        *value += script_instance(script_of(measure), agent)->is_halted;
    return true;
}

static bool sends_messages(const BuzzProgram *program) {
    return buzz_mentions(program, "broadcast") || buzz_global(program, "swarm") >= 0 ||
           buzz_global(program, "stigmergy") >= 0;
}

static bool talks(const Measure *measure) { return sends_messages(script_of(measure)->program); }

static bool talks_in_packets(const Measure *measure) {
    return talks(measure) && measure->group->devices->radio.bytes != UNSET;
}
static bool may_halt(const Measure *measure) { return script_of(measure)->on_error == ON_ERROR_HALT; }

const MeasureKind script_measures[] = {
    {"bytes_sent", "the bytes of messages that its robots have sent so far", bytes_sent, talks},
    {"bytes_queued", "the bytes of messages that wait for room in a packet", bytes_queued, talks_in_packets},
    {"bytes_dropped", "the bytes of messages so far that no packet could hold", bytes_dropped, talks_in_packets},
    {"halted", "the robots whose scripts have stopped with an error", halted, may_halt},
    {0},
};

static const char *lacks_global(const Measure *measure) {
    return measure ? "a global of that name in the script" : NULL;
}

static const char *lacks_summary(const Measure *measure) {
    return measure ? SUMMARY_ENDINGS " after the global's name" : NULL;
}

void script_find_measure(Component *component, const char *name, Measure *measure) {
    static const MeasureKind no_global = {"", .lacks = lacks_global}, no_summary = {"", .lacks = lacks_summary};
    char global[MAX_KEY_BYTES];
    const char *summary = path_next(name, global);
    measure->column = column_of_global(component->self, global);
    measure->column.spec.name = NULL;
    bool is_global = measure->column.detail >= 0;
    if (is_global) measure->kind = &no_summary;
    if (summary && summary_kind(summary)) measure->kind = is_global ? summary_kind(summary) : &no_global;
}

bool script_describe_frame(Component *component, const uint32_t *order, Arena *arena, ThrongFrame *frame) {
    return sketch_add_marks(component->self, order, arena, frame);
}

enum { MOST_LISTED_NEIGHBORS = 40 };

/* Whom its radio reaches now. The index is a new one, since the fleet's is of an earlier moment. */
static void describe_neighbors(const Script *script, size_t agent, Text *out) {
    const Fleet *fleet = script->fleet;
    RobotIndex robots = {0};
    NearbyQuery query = {fleet->stage->memory};
    Link *links;
    size_t count;
    if (robot_index_update(&robots, fleet->stage, &(Error){0}) &&
        radio_listen(&query, &robots, script_group(script), agent, &links, &count)) {
        text_add(out, count ? "hears:" : "hears: nobody");
        for (size_t i = 0; i < count && i < MOST_LISTED_NEIGHBORS; i++) {
            const Script *theirs = group_script(links[i].group);
            text_printf(out, "%s %d", i ? "," : "", script_instance(theirs, links[i].agent)->id);
        }
        if (count > MOST_LISTED_NEIGHBORS) text_printf(out, " and %zu more", count - MOST_LISTED_NEIGHBORS);
        text_add(out, "\n");
    } else {
        out->failed = true;
    }
    query_free(&query);
    robot_index_free(&robots);
}

void script_describe_agent(Component *component, size_t agent, Text *out) {
    const Script *script = component->self;
    const ScriptInstance *instance = script_instance(script, agent);
    if (script->fleet->has_own_ids) text_printf(out, "script id: %d\n", instance->id);
    if (instance->is_halted) text_add(out, "script: halted by an error\n");
    if (script->uses_neighbors || sends_messages(script->program)) describe_neighbors(script, agent, out);
    uint64_t queued = buzz_backlog(instance->robot).bytes;
    if (queued) text_printf(out, "bytes queued: %llu\n", (unsigned long long)queued);
    buzz_list_globals(script->program, instance->robot, out);
}
