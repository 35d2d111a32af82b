#include "commands/runner.h"

#include "world/inspect.h"

#include <stdlib.h>

const char *ending_name(Ending ending) {
    static const char *const NAMES[] = {"complete", "stopped", "failed", "interrupted"};
    return NAMES[ending];
}

static void route_log(void *context, ThrongLogKind kind, const char *line) {
    Runner *runner = context;
    if (runner->out && kind == THRONG_LOG_SCRIPT)
        text_printf(&runner->recorder.log.pending, "%s\n", line);
    else if (runner->options.log)
        runner->options.log(runner->options.context, kind, line);
}

static bool create_world(Runner *runner, const ThrongScenario *scenario, Error *error) {
    ThrongOptions options = runner->options;
    options.log = route_log;
    options.context = runner;
    return !throng_world_create(scenario, &options, &runner->world, error);
}

bool runner_start(Runner *runner, ThrongScenario *scenario, FileAccess access, Error *error) {
    if (!runner->started_at) runner->started_at = console_clock();
    if (runner->out) access.output_folder = runner->out;
    inspect_set_file_access(scenario, access);
    if (!runner->out) return create_world(runner, scenario, error);

    Recorder *recorder = &runner->recorder;
    ThrongOptions silent = runner->options;
    silent.log = NULL;
    /* A script that may write files can do so as soon as it starts, so its directory must be there first. */
    bool ready = access.allow_io ? !throng_scenario_check(scenario, &silent, error) &&
                                       recorder_create(recorder, runner->out, scenario, runner->force, error) &&
                                       create_world(runner, scenario, error)
                                 : create_world(runner, scenario, error) &&
                                       recorder_create(recorder, runner->out, scenario, runner->force, error);
    return ready && recorder_begin(recorder, runner->world, error);
}

static bool step_to_end(Runner *runner, Error *error) {
    ThrongWorld *world = runner->world;
    Progress progress = {.unit = "steps", .total = inspect_run(world).planned_steps, .hidden = runner->quiet};
    if (runner->observe && !runner->observe(runner->context, world, error)) return false;
    while (throng_world_progress(world) == THRONG_RUNNING && !console_signal()) {
        progress_show(&progress, throng_world_steps(world));
        runner->agent_steps += (double)inspect_run(world).agents;
        if (throng_world_step(world, error)) return false;
        if (runner->out && !recorder_step(&runner->recorder, error)) return false;
        if (runner->observe && !runner->observe(runner->context, world, error)) return false;
    }
    return !runner->out || recorder_end(&runner->recorder, error);
}

static bool conclude(Runner *runner, Error *error) {
    ThrongWorld *world = runner->world;
    RunInfo run = inspect_run(world);
    if (!(runner->measures = calloc((size_t)run.measure_count + 1, sizeof(double)))) return fail_no_memory(error);
    for (int i = 0; i < run.measure_count; i++)
        if (throng_world_measure(world, run.measures[i], &runner->measures[i], error)) return false;
    runner->digest = throng_world_digest(world);
    ThrongProgress progress = throng_world_progress(world);
    runner->ending = progress == THRONG_RUNNING   ? ENDING_INTERRUPTED
                     : progress == THRONG_STOPPED ? ENDING_STOPPED
                                                  : ENDING_COMPLETE;
    return runner->ending == ENDING_INTERRUPTED || inspect_finish(world, error);
}

static bool write_summary(Runner *runner, const Error *failure, Error *error) {
    Text json = {0};
    summary_add_json(&json, runner, failure);
    bool done = json.failed
                    ? fail_no_memory(error)
                    : directory_write(&runner->recorder.directory, SUMMARY_FILE, json.bytes, json.length, error);
    text_free(&json);
    return done;
}

bool runner_finish(Runner *runner, Error *error) {
    double start = console_clock();
    runner->setup_seconds = start - runner->started_at;
    bool done = step_to_end(runner, error);
    runner->step_seconds = console_clock() - start;
    if (!runner->quiet) progress_clear();
    if (done && conclude(runner, error))
        return !runner->out || (recorder_sync(&runner->recorder, error) && write_summary(runner, NULL, error));
    runner->ending = ENDING_FAILED;
    if (runner->out) {
        recorder_sync(&runner->recorder, NULL);
        write_summary(runner, error, NULL);
    }
    return false;
}

void runner_close(Runner *runner) {
    throng_world_destroy(runner->world);
    recorder_close(&runner->recorder);
    free(runner->measures);
}
