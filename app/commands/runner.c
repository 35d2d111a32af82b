#include "commands/runner.h"

#include "base/file.h"
#include "cluster/cluster.h"
#include "commands/scenario_flags.h"
#include "world/inspect.h"

#include <inttypes.h>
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

static ThrongOptions routed_options(Runner *runner) {
    ThrongOptions options = runner->options;
    options.log = route_log;
    options.context = runner;
    return options;
}

static bool agree(const Runner *runner, bool well, Error *error) { return peers_agree(runner->peers, well, error); }

bool runner_from_flags(Runner *runner, const Call *call, const char *out, Error *error) {
    *runner = (Runner){.out = out, .force = flag_given(call, "--force"), .started_at = console_clock()};
    if (!cluster_join(error)) return false;
    console_catch_signals();
    runner->peers = runner->recorder.peers = cluster_peers();
    runner->quiet = flag_given(call, "--quiet") || cluster_rank();
    runner->options = scenario_options(call);
    if (flag_given(call, "--json")) runner->options.context = stderr;
    if (cluster_rank()) runner->options.log = NULL;
    return true;
}

static void direct(const Runner *runner, ThrongScenario *scenario, FileAccess access) {
    if (runner->out) access.output_folder = runner->out;
    inspect_set_file_access(scenario, access);
    inspect_set_peers(scenario, runner->peers);
}

static bool check_silently(const Runner *runner, const ThrongScenario *scenario, Error *error) {
    ThrongOptions silent = runner->options;
    silent.log = NULL;
    return agree(runner, !throng_scenario_check(scenario, &silent, error), error);
}

static bool create_world(Runner *runner, const ThrongScenario *scenario, Error *error) {
    ThrongOptions options = routed_options(runner);
    return !throng_world_create(scenario, &options, &runner->world, error);
}

bool runner_start(Runner *runner, ThrongScenario *scenario, FileAccess access, Error *error) {
    if (!runner->started_at) runner->started_at = console_clock();
    direct(runner, scenario, access);
    /* Ranks may differ in their files, memory and processors, and none may go on without the others. */
    if (runner->peers && !check_silently(runner, scenario, error)) return false;
    if (!runner->out) return create_world(runner, scenario, error);

    Recorder *recorder = &runner->recorder;
    Arena arena = {0};
    Inputs inputs;
    bool ready = agree(runner, inputs_gather(scenario, &arena, &inputs, error), error);
    bool folder_first = ready && inputs_open_files(&inputs);
    ready = ready && (folder_first || create_world(runner, scenario, error)) &&
            recorder_create(recorder, runner->out, &inputs, runner->force, error) &&
            (!folder_first || create_world(runner, scenario, error));
    arena_free(&arena);
    return ready && recorder_begin(recorder, runner->world, error);
}

static bool restore(Runner *runner, const ThrongScenario *scenario, Snapshot snapshot, int64_t steps, Error *error) {
    ThrongOptions options = routed_options(runner);
    if ((runner->peers && !check_silently(runner, scenario, error)) ||
        !inspect_restore(scenario, &options, snapshot, &runner->world, error))
        return false;
    int64_t done = throng_world_steps(runner->world), planned = inspect_run(runner->world).planned_steps;
    if (planned < done)
        return fail(error, THRONG_BAD_INPUT,
                    "the run has already made %" PRId64 " steps; `--steps` is the new total, and cannot be %" PRId64,
                    done, planned);
    return recorder_continue(&runner->recorder, runner->world, error) &&
           agree(runner,
                 steps < 0 || peers_rank(runner->peers) ||
                     scenario_file_set_steps(&runner->recorder.directory, steps, error),
                 error);
}

static bool load_scenario(Runner *runner, FileAccess access, int64_t steps, ThrongScenario **scenario, Error *error) {
    const char *path = arena_printf(&runner->recorder.arena, "%s/" SCENARIO_FILE, runner->out);
    if (!path) return fail_no_memory(error);
    if (throng_scenario_load(path, &runner->options, scenario, error)) return false;
    direct(runner, *scenario, access);
    char text[24];
    snprintf(text, sizeof text, "%" PRId64, steps);
    return steps < 0 || !throng_scenario_set(*scenario, "steps", text, error);
}

static bool start_again(Runner *runner, ThrongScenario *scenario, FileAccess access, Error *error) {
    if (!peers_rank(runner->peers))
        console_warn("`%s` has no checkpoint, so the run starts again from step 0", runner->out);
    directory_close(&runner->recorder.directory);
    runner->force = true;
    return runner_start(runner, scenario, access, error);
}

bool runner_resume(Runner *runner, FileAccess access, int64_t steps, Error *error) {
    Recorder *recorder = &runner->recorder;
    bool leads = !peers_rank(runner->peers);
    if (!agree(runner, !leads || directory_reopen(&recorder->directory, runner->out, DIRECTORY_RUN, error), error))
        return false;
    const char *path = arena_printf(&recorder->arena, "%s/" CHECKPOINT_FILE, runner->out);
    if (!path) return fail_no_memory(error);
    bool is_saved = peers_total(runner->peers, file_exists(path));
    ThrongScenario *scenario = NULL;
    Checkpoint checkpoint = {0};
    bool done = (!is_saved || checkpoint_open(&checkpoint, path, leads, &recorder->arena, &recorder->at, error)) &&
                load_scenario(runner, access, steps, &scenario, error);
    done = agree(runner, done, error) &&
           (is_saved ? restore(runner, scenario, (Snapshot){checkpoint.snapshot, path}, steps, error)
                     : start_again(runner, scenario, access, error));
    checkpoint_close(&checkpoint);
    throng_scenario_destroy(scenario);
    return done;
}

static bool step_to_end(Runner *runner, Error *error) {
    ThrongWorld *world = runner->world;
    Progress progress = {.unit = "steps", .total = inspect_run(world).planned_steps, .hidden = runner->quiet};
    if (runner->observe && !runner->observe(runner->context, world, error)) return false;
    while (throng_world_progress(world) == THRONG_RUNNING && !peers_total(runner->peers, (uint64_t)console_signal())) {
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
    if (peers_rank(runner->peers)) return true;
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
