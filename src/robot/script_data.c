/* Data out of scripts: measures, recorded columns, and what the viewer shows of one robot. */
#include "agents/recorded.h"
#include "base/exact_sum.h"
#include "robot/script.h"

static const Script *script_of(const Measure *measure) { return measure->owner->self; }

static bool is_measured(const Group *group, size_t agent) {
    return group->measure_failed || !group_faults(group, agent);
}

/* NaN unless the global is a number. */
static double global_number(const Script *script, size_t agent, int slot) {
    BuzzValue value = buzz_robot_global(script_pilot(script, agent)->robot, slot);
    return buzz_is_number(value) ? buzz_to_double(value) : NAN;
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
        if (is_measured(measure->group, agent))
            *value += (double)buzz_backlog(script_pilot(script_of(measure), agent)->robot).bytes;
    return true;
}

static bool halted(const Measure *measure, double *value, Error *error) {
    (void)error;
    *value = 0;
    for (size_t agent = 0; agent < measure->group->count; agent++)
        *value += script_pilot(script_of(measure), agent)->is_halted;
    return true;
}

static bool talks(const Measure *measure) {
    const BuzzProgram *program = script_of(measure)->program;
    return buzz_mentions(program, "broadcast") || buzz_global(program, "swarm") >= 0 ||
           buzz_global(program, "stigmergy") >= 0;
}

static bool talks_in_packets(const Measure *measure) { return talks(measure) && measure->group->radio->bytes != UNSET; }
static bool may_halt(const Measure *measure) { return script_of(measure)->on_error == ON_ERROR_HALT; }

const MeasureKind script_measures[] = {
    {"bytes_sent", "the bytes of messages that its robots have sent so far", bytes_sent, talks},
    {"bytes_queued", "the bytes of messages that wait for room in a packet", bytes_queued, talks_in_packets},
    {"bytes_dropped", "the bytes of messages so far that no packet could hold", bytes_dropped, talks_in_packets},
    {"halted", "the robots whose scripts have stopped with an error", halted, may_halt},
    {0},
};

enum { MEAN, MIN, MAX, SUM };

static bool summarize(const Measure *measure, double *value, Error *error);

static const MeasureKind summaries[] = {[MEAN] = {"mean", NULL, summarize},
                                        [MIN] = {"min", NULL, summarize},
                                        [MAX] = {"max", NULL, summarize},
                                        [SUM] = {"sum", NULL, summarize}};

/* Over the robots in which the global is a number. */
static bool summarize(const Measure *measure, double *value, Error *error) {
    (void)error;
    ExactSum sum = {0};
    double least = NAN, most = NAN, count = 0;
    for (size_t agent = 0; agent < measure->group->count; agent++) {
        double number = global_number(script_of(measure), agent, (int)measure->detail) + 0.0; /* -0 would tie with 0 */
        if (isnan(number) || !is_measured(measure->group, agent)) continue;
        exact_sum_add(&sum, number);
        least = fmin(least, number), most = fmax(most, number), count++;
    }
    double total = exact_sum_value(&sum);
    const double results[] = {[MEAN] = count ? total / count : NAN, [MIN] = least, [MAX] = most, [SUM] = total};
    *value = results[measure->kind - summaries];
    return true;
}

static const char *lacks_global(const Measure *measure) {
    return measure ? "a global of that name in the script" : NULL;
}

static const char *lacks_summary(const Measure *measure) {
    return measure ? "`.mean`, `.min`, `.max` or `.sum` after the global's name" : NULL;
}

void script_find_measure(Component *component, const char *name, Measure *measure) {
    static const MeasureKind no_global = {"", .lacks = lacks_global}, no_summary = {"", .lacks = lacks_summary};
    char global[MAX_KEY_BYTES];
    const char *summary = path_next(name, global);
    measure->detail = buzz_global(((const Script *)component->self)->program, global);
    if (measure->detail >= 0) measure->kind = &no_summary;
    for (size_t i = 0; summary && i < COUNT_OF(summaries); i++)
        if (!strcmp(summary, summaries[i].name)) measure->kind = measure->detail < 0 ? &no_global : &summaries[i];
}

bool script_describe_scene(const Component *component, Arena *arena, SceneView *scene) {
    const Script *script = component->self;
    FOR_ITEMS (name, script->columns)
        if (!recorded_name(component, name->text, arena, scene)) return false;
    return true;
}

bool script_describe_frame(Component *component, const uint32_t *order, Arena *arena, FrameView *frame) {
    const Script *script = component->self;
    const Group *group = component->group;
    FOR_ITEMS (name, script->columns) {
        float *values = recorded_values(component, arena, frame);
        if (!values) return false;
        int slot = buzz_global(script->program, name->text);
        for (size_t i = 0; i < group->count; i++) values[i] = (float)global_number(script, order ? order[i] : i, slot);
    }
    return sketch_add_marks(script, order, arena, frame);
}

void script_describe_agent(Component *component, size_t agent, Text *out) {
    const Script *script = component->self;
    const Pilot *pilot = script_pilot(script, agent);
    if (script->fleet->has_own_ids) text_printf(out, "script id: %d\n", pilot->id);
    if (pilot->is_halted) text_add(out, "script: halted by an error\n");
    uint64_t queued = buzz_backlog(pilot->robot).bytes;
    if (queued) text_printf(out, "bytes queued: %llu\n", (unsigned long long)queued);
    buzz_list_globals(script->program, pilot->robot, out);
}
