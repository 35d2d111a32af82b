#include "rules/kernel.h"

#include "domain/halo.h"
#include "fields/kernels.h"
#include "neighbors/sightings.h"
#include "rules/source.h"
#include "space/ground.h"

#include <inttypes.h>

enum { CACHE_LINE = 64 };

typedef struct KernelWorker {
    LaneRun run;
    const float **inputs;
    float *scratch;       /* a row for each input, used by those that are not planes */
    uint64_t version;     /* of the uniforms in its work area */
    const Output *faulty; /* NULL, or what turned non-finite for the lowest id */
    uint32_t faulty_id;
    char apart[CACHE_LINE];
} KernelWorker;

bool output_parse(Arena *arena, ExpressionScope *scope, const Node *node, const char *path, Wanted wanted,
                  Output *output, Error *error) {
    ExpressionSource source;
    if (!source_read(arena, node, path, &source, error)) return false;
    output->path = path;
    return expression_parse(scope, &source, wanted, &output->quantity, error);
}

static void *aligned(Arena *arena, size_t bytes) {
    char *block = arena_alloc(arena, bytes + CACHE_LINE, 1);
    return block ? block + -(uintptr_t)block % CACHE_LINE : NULL;
}

static void read_field(void *context UNUSED, const void *field, const float *const point[3], int count, float *values) {
    field_sample(field, FIELD_VALUE, point, count, values);
}

static bool equip(const Kernel *kernel, KernelWorker *worker, Arena *arena) {
    const LaneProgram *program = kernel->program;
    const Box *box = &kernel->stage->space.box;
    size_t inputs = (size_t)program->agent_inputs.count;
    worker->inputs = ARENA_NEW(arena, const float *, inputs);
    worker->scratch = ARENA_NEW(arena, float, inputs *LANE_ROW);
    worker->run = (LaneRun){.program = program,
                            .work = aligned(arena, lane_work_floats(program) * sizeof(float)),
                            .inputs = worker->inputs,
                            .call = read_field,
                            .queue = program->has_pairs ? aligned(arena, sizeof(LaneQueue)) : NULL};
    FOR_AXES (axis, box->dimensions) worker->run.period[axis] = box->edges == THRONG_EDGES_WRAP ? box->size[axis] : 0;
    return worker->inputs && worker->scratch && worker->run.work && (worker->run.queue || !program->has_pairs);
}

Kernel *kernel_compile(KernelRequest request, Error *error) {
    Arena *arena = request.names->arena;
    Stage *stage = request.names->stage;
    Kernel *kernel = ARENA_NEW(arena, Kernel, 1);
    Quantity *quantities = ARENA_NEW(arena, Quantity, request.output_count);
    KernelWorker *workers = ARENA_NEW(arena, KernelWorker, request.worker_count);
    if (!kernel || !quantities || !workers) return null_no_memory(error);
    for (int i = 0; i < request.output_count; i++) quantities[i] = request.outputs[i].quantity;
    const LaneProgram *program =
        lane_program_compile(arena, request.scope, quantities, request.output_count, request.common_sums, error);
    if (!program) return NULL;
    *kernel = (Kernel){.stage = stage,
                       .group = request.names->group,
                       .cells = request.names->cells,
                       .program = program,
                       .lanes = lane_kernels_for(stage->simd),
                       .outputs = request.outputs,
                       .uniforms = ARENA_NEW(arena, double, 2 * (size_t)program->uniform_count),
                       .workers = workers,
                       .worker_count = request.worker_count};
    bool equipped = kernel->uniforms;
    for (int i = 0; equipped && i < request.worker_count; i++) equipped = equip(kernel, &workers[i], arena);
    return equipped ? kernel : null_no_memory(error);
}

int *kernel_neighbor_planes(const Kernel *kernel, const bool *watches, Arena *arena) {
    const Stage *stage = kernel->stage;
    const LaneHandles *inputs = &kernel->program->neighbor_inputs;
    int *planes = ARENA_NEW(arena, int, (size_t)stage->group_count * inputs->count);
    for (int number = 0; planes && number < stage->group_count; number++)
        for (int i = 0; watches[number] && i < inputs->count; i++) {
            const Input *input = inputs->items[i];
            const Column *column = named_column(&stage->groups[number], input->column->spec.name);
            planes[number * inputs->count + i] = column->plane + input->axis;
        }
    return planes;
}

/* Loading uniforms costs a small world more than running the kernel, so it is done only when they have changed. */
bool kernel_prepare(Kernel *kernel, Error *error) {
    size_t count = (size_t)kernel->program->uniform_count;
    double *fresh = kernel->uniforms + count;
    UniformReader reader = uniform_reader(kernel->stage, error);
    lane_uniforms_evaluate(kernel->program, uniform_read, &reader, fresh);
    if (!kernel->version || memcmp(kernel->uniforms, fresh, count * sizeof *fresh) != 0) kernel->version++;
    memcpy(kernel->uniforms, fresh, count * sizeof *fresh);
    return !reader.failed;
}

void kernel_run_each_step(Kernel *kernel) {
    Kernel **end = &kernel->stage->kernels;
    while (*end) end = &(*end)->next;
    *end = kernel;
}

bool kernel_reads_field(const Kernel *kernel, const Field *field) {
    const LaneProgram *program = kernel->program;
    for (int i = 0; i < program->functions.count; i++)
        if (program->functions.items[i] == field) return true;
    for (int i = 0; i < program->agent_inputs.count; i++)
        if (((const Input *)program->agent_inputs.items[i])->field == field) return true;
    return false;
}

static void look_up_places(const Kernel *kernel, const Target *target, const LaneRun *run, float places[3][LANE_ROW]) {
    static FindNearestPoints *const find[] = {SIMD_ADDRESSES(find_nearest_points)};
    uint32_t points[LANE_ROW];
    PointSearch search = {{run->position[0], run->position[1], run->position[2]},
                          run->count,
                          INFINITY,
                          points,
                          {places[0], places[1], places[2]}};
    find[kernel->stage->simd](target->index, &kernel->stage->space.box, &search);
}

/* Of two points as near, the first counts. A target that has lost its group has none, and leaves each its own place. */
static void try_each_place(const Box *box, const Target *target, const LaneRun *run, float places[3][LANE_ROW]) {
    float least[LANE_AGENTS];
    for (int i = 0; i < run->count; i++) {
        least[i] = INFINITY;
        FOR_AXES (axis, box->dimensions) places[axis][i] = run->position[axis][i];
    }
    for (size_t point = 0; point < target->count && !target->is_lost; point++) {
        float place[3];
        target_place(target, box, point, place);
        for (int i = 0; i < run->count; i++) {
            float offset[3] = {0};
            FOR_AXES (axis, box->dimensions)
                offset[axis] = box_shortest(box, axis, place[axis] - run->position[axis][i]);
            if (!(dot3(offset, offset) < least[i])) continue;
            least[i] = dot3(offset, offset);
            FOR_AXES (axis, 3) places[axis][i] = place[axis];
        }
    }
}

static bool is_toward(const Input *input, const Target *target) {
    return input->kind == INPUT_TOWARD && input->target == target;
}

/* One search serves every axis, so the first of a target's inputs fills the rows of them all. */
static void fill_toward(const Kernel *kernel, const Input *input, const KernelWorker *worker) {
    const LaneHandles *inputs = &kernel->program->agent_inputs;
    const Box *box = &kernel->stage->space.box;
    const Target *target = input->target;
    const LaneRun *run = &worker->run;
    int first = 0;
    while (!is_toward(inputs->items[first], target)) first++;
    if (inputs->items[first] != input) return;
    float places[3][LANE_ROW];
    if (target->index && !target->is_lost)
        look_up_places(kernel, target, run, places);
    else
        try_each_place(box, target, run, places);
    for (int number = first; number < inputs->count; number++) {
        const Input *part = inputs->items[number];
        if (!is_toward(part, target)) continue;
        float *row = worker->scratch + (size_t)number * LANE_ROW;
        for (int i = 0; i < run->count; i++)
            row[i] = box_shortest(box, part->axis, places[part->axis][i] - run->position[part->axis][i]);
    }
}

static void fill_inside(const Box *box, const Zone *zone, const LaneRun *run, float *row) {
    for (int i = 0; i < run->count; i++) row[i] = zone_contains(zone, box, run->position[0][i], run->position[1][i]);
}

static bool has_same_cells(const Field *a, const Field *b) {
    return a && a->grid.count[0] == b->grid.count[0] && a->grid.count[1] == b->grid.count[1];
}

/* A plane where there is one, and otherwise `row`. */
static const float *input_values(const Kernel *kernel, const Input *input, KernelRange range, const LaneRun *run,
                                 float *row) {
    const Group *group = kernel->group;
    const Box *box = &kernel->stage->space.box;
    switch (input->kind) {
    case INPUT_PARENT:
        if (!range.has_parents) return memset(row, 0, (size_t)range.count * sizeof *row);
        /* fall through */
    case INPUT_COLUMN: return group_floats(group, input->column->plane + input->axis) + range.begin;
    case INPUT_PLACE: return run->position[input->axis];
    case INPUT_TOWARD: fill_toward(kernel, input, &kernel->workers[range.worker]); break;
    case INPUT_INSIDE: fill_inside(box, input->zone, run, row); break;
    case INPUT_GRADIENT: field_sample(input->field, input->axis, run->position, range.count, row); break;
    case INPUT_FIELD:
        /* Where no path reaches, a distance's cell is not what is read there. */
        if (has_same_cells(kernel->cells, input->field) && !input->field->is_distance)
            return input->field->now.cells + range.begin;
        field_sample(input->field, FIELD_VALUE, run->position, range.count, row);
        break;
    case INPUT_INDEX:
        for (int i = 0; i < range.count; i++) row[i] = (float)(range.first_index + i);
        break;
    case INPUT_GLOBAL:
        for (int i = 0; i < range.count; i++) row[i] = (float)column_read(group, input->column, range.begin + i, 0);
        break;
    }
    return row;
}

const LaneRun *kernel_begin_at(const Kernel *kernel, KernelRange range, const uint32_t *ids,
                               const float *const position[3]) {
    const LaneHandles *handles = &kernel->program->agent_inputs;
    KernelWorker *worker = &kernel->workers[range.worker];
    LaneRun *run = &worker->run;
    if (worker->version != kernel->version) lane_uniforms_load(kernel->program, kernel->uniforms, run->work);
    worker->version = kernel->version;
    run->count = range.count;
    run->seed = kernel->stage->seed;
    run->step = (uint64_t)kernel->stage->step;
    run->ids = ids;
    run->sums = range.sums;
    memcpy(run->position, position, sizeof run->position);
    for (int i = 0; i < handles->count; i++)
        worker->inputs[i] = input_values(kernel, handles->items[i], range, run, worker->scratch + (size_t)i * LANE_ROW);
    kernel->lanes->begin(run);
    return run;
}

const LaneRun *kernel_begin(const Kernel *kernel, KernelRange range) {
    const Group *group = kernel->group;
    const float *position[3] = {0};
    FOR_AXES (axis, kernel->stage->space.box.dimensions) position[axis] = group->position[axis] + range.begin;
    return kernel_begin_at(kernel, range, group->id + range.begin, position);
}

/* NULL if all of an agent's results are finite. */
static const Output *faulty_output(const Kernel *kernel, const LaneRun *run, int agent) {
    for (int output = 0; output < kernel->program->output_count; output++)
        for (int part = 0; part < kernel->program->outputs[output].parts; part++)
            if (!isfinite(lane_output(run, output, part)[agent])) return &kernel->outputs[output];
    return NULL;
}

void kernel_finish(const Kernel *kernel, KernelRange range) {
    const Group *group = kernel->group;
    KernelWorker *worker = &kernel->workers[range.worker];
    if (kernel->lanes->finish(&worker->run, &(LaneFault){0})) return;
    for (int i = 0; i < range.count; i++) {
        size_t agent = range.begin + i;
        const Output *faulty = faulty_output(kernel, &worker->run, i);
        if (!faulty || (worker->faulty && worker->faulty_id < group->id[agent])) continue;
        /* A copy in the halo lacks some of its neighbours. */
        if (kernel->program->has_pairs || kernel->program->sum_count)
            if (!halo_is_own(kernel->stage, group->position, agent)) continue;
        worker->faulty = faulty;
        worker->faulty_id = group->id[agent];
        kernel->stage->has_faults = true;
    }
}

bool kernel_check(Kernel *kernel, int64_t step, Error *error) {
    const Output *faulty = NULL;
    uint32_t id = 0;
    for (KernelWorker *worker = kernel->workers; worker < kernel->workers + kernel->worker_count; worker++) {
        if (worker->faulty && (!faulty || worker->faulty_id < id)) {
            faulty = worker->faulty;
            id = worker->faulty_id;
        }
        worker->faulty = NULL;
    }
    if (!faulty) return true;
    error_format(error, THRONG_RUN_FAILED, faulty->quantity.at,
                 "step %" PRId64 ": `%s` turned non-finite for agent %" PRIu32 " of `%s`", step, faulty->path, id,
                 kernel->group->name);
    if (kernel->program->has_pairs)
        error_append(error,
                     "; agents on one spot need `where distance > 0`, and an agent that is alone has a `count()` of 0");
    return false;
}

bool kernels_prepare(Stage *stage, Error *error) {
    for (Kernel *kernel = stage->kernels; kernel; kernel = kernel->next)
        if (!kernel_prepare(kernel, error)) return false;
    return true;
}

bool kernels_check(const Group *group, Error *error) {
    const Stage *stage = group->stage;
    for (Kernel *kernel = stage->kernels; kernel && stage->has_faults; kernel = kernel->next)
        if (kernel->group == group && !kernel_check(kernel, stage->step + 1, error)) return false;
    return true;
}
