#include "run/runner.h"

#include "base/file.h"
#include "base/hash.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

const char *ending_name(Ending ending) {
    static const char *const NAMES[] = {"complete", "stopped", "failed", "interrupted"};
    return NAMES[ending];
}

/* A world that starts gives again some of the warnings that its model gave. */
static bool is_repeated(Runner *runner, const char *warning) {
    if (runner->world) return false;
    if (runner->model) return names_get(&runner->warned, warning);
    const char *copy = arena_copy(&runner->start_arena, warning);
    if (copy) names_put(&runner->warned, &runner->start_arena, copy, copy);
    return false;
}

static void route_log(void *context, ThrongLogKind kind, const char *line) {
    Runner *runner = context;
    if (kind == THRONG_LOG_WARNING && is_repeated(runner, line)) return;
    if (runner->out && kind == THRONG_LOG_SCRIPT) {
        text_add(&runner->recorder.log.pending, line);
        text_add(&runner->recorder.log.pending, "\n");
    } else if (runner->options.log) {
        runner->options.log(runner->options.context, kind, line);
    }
}

static ThrongOptions routed_options(Runner *runner) {
    ThrongOptions options = runner->options;
    options.log = route_log;
    options.context = runner;
    return options;
}

static bool agree(const Runner *runner, bool well, Error *error) { return peers_agree(runner->peers, well, error); }

Runner runner_for(const Client *client, const char *out) {
    Runner runner = {.client = client, .options = client->options, .out = out, .peers = client->peers};
    if (peers_rank(runner.peers)) runner.options.log = NULL;
    runner.recorder.peers = runner.peers;
    runner.recorder.warnings = (Log){runner.options.log, runner.options.context};
    runner.started_at = clock_seconds();
    return runner;
}

/* A rank reads only its share of the file, whose last bytes hold the checksum of all of it. */
static bool compare_checkpoint(const Peers *peers, const Checkpoint *checkpoint, Error *error) {
    uint32_t checksum = 0;
    if (checkpoint->size >= sizeof checksum)
        memcpy(&checksum, (const char *)checkpoint->bytes + checkpoint->size - sizeof checksum, sizeof checksum);
    return peers_compare(peers, hash_add(checkpoint->size, checksum), "checkpoints", error);
}

/* For a step that can fail only for want of a place to write. */
static bool written(Runner *runner, bool done) {
    runner->lost_output |= !done;
    return done;
}

/* For a step in which scripts ran. A file that they lost is the cause of whatever else went wrong. */
static bool scripts_ran(Runner *runner, bool done, Error *error) {
    return written(runner, script_files_check(&runner->recorder.scripts, error)) && done;
}

static bool report(const Runner *runner, bool done, Error *error) {
    if (done || error->status != THRONG_BAD_INPUT) return done;
    if (runner->recorder.has_written) error->status = THRONG_RUN_FAILED;
    return false;
}

static void direct(Runner *runner) {
    if (runner->out) runner->options.output_folder = runner->out;
    ScriptFiles *scripts = &runner->recorder.scripts;
    scripts->folder = runner->options.output_folder;
    scripts->at = &runner->recorder.at;
    scripts->log = (Log){runner->options.log, runner->options.context};
    runner->reserved = (struct ThrongReserved){runner->peers, scripts->folder ? script_files_watcher(scripts) : NULL};
    runner->options.reserved = &runner->reserved;
}

/* Ranks may differ in their files, memory and processors, and none may go on without the others. Those that were given
 * different jobs would give a wrong result, or wait for each other for ever. */
static bool gather_inputs(Runner *runner, const Inputs *known, Error *error) {
    Inputs *inputs = &runner->inputs;
    bool gathered = inputs_of_model(runner->model, runner->seed, known, &runner->start_arena, inputs, error);
    if (!agree(runner, gathered, error)) return false;
    uint64_t fingerprint = 0;
    for (int i = 0; runner->peers && i < inputs->count; i++)
        fingerprint = hash_add(fingerprint, checksum_add(0, inputs->files[i].bytes, inputs->files[i].size));
    return peers_compare(runner->peers, fingerprint, "scenarios: a setting, a flag or a file that is read differs",
                         error);
}

static bool compile(Runner *runner, const ThrongScenario *scenario, Error *error) {
    ThrongOptions options = routed_options(runner);
    bool compiled = !throng_model_compile(scenario, &options, &runner->own_model, error);
    if (!agree(runner, compiled, error)) return false;
    runner->model = runner->own_model;
    runner->seed = throng_model_info(runner->model)->seed;
    return true;
}

static bool create_world(Runner *runner, Error *error) {
    ThrongOptions options = routed_options(runner);
    return scripts_ran(runner, !throng_world_start(runner->model, runner->seed, &options, &runner->world, error),
                       error);
}

/* Frees what only the start needed. */
static bool end_start(Runner *runner, bool done, Error *error) {
    throng_model_destroy(runner->own_model);
    runner->model = runner->own_model = NULL;
    runner->warned = (Names){0};
    arena_free(&runner->start_arena);
    return report(runner, done, error);
}

/* ---- From a checkpoint ---- */

static bool is_finished_as_asked(Runner *runner, int64_t steps) {
    ThrongWorld *world = runner->world;
    if (throng_world_progress(world) == THRONG_RUNNING) return false;
    if (steps >= 0 && steps != throng_world_steps(world)) return false;
    return peers_total(runner->peers, !peers_rank(runner->peers) && recorder_has_finished(&runner->recorder));
}

static bool restore(Runner *runner, const ThrongScenario *scenario, Snapshot snapshot, int64_t steps, Error *error) {
    Recorder *recorder = &runner->recorder;
    ThrongOptions options = routed_options(runner);
    bool is_unchecked = runner->peers && !runner->model;
    if ((is_unchecked && !(compile(runner, scenario, error) && gather_inputs(runner, NULL, error))) ||
        !throng_reserved_restore(scenario, &options, snapshot, &runner->world, error))
        return false;
    int64_t done = throng_world_steps(runner->world), planned = throng_world_info(runner->world)->planned_steps;
    if (planned < done)
        return fail(error, THRONG_BAD_INPUT,
                    "the run has already made %" PRId64 " steps; `--steps` is the new total, and cannot be %" PRId64,
                    done, planned);
    bool is_asked_again = runner->model && !is_unchecked;
    if (!run_window_check(runner, is_asked_again, error) || !recorder_verify(recorder, error)) return false;
    runner->had_finished = is_finished_as_asked(runner, steps);
    if (runner->had_finished) return true;
    if (!recorder_continue(recorder, runner->world, error)) return false;
    bool keeps_steps = steps < 0 || peers_rank(runner->peers);
    return agree(runner, keeps_steps || scenario_file_set_steps(&recorder->directory, steps, error), error);
}

static bool open_checkpoint(Runner *runner, Checkpoint *checkpoint, Snapshot *snapshot, Error *error) {
    Recorder *recorder = &runner->recorder;
    const char *path = arena_printf(&recorder->arena, "%s/" CHECKPOINT_FILE, runner->out);
    if (!path) return fail_no_memory(error);
    if (!checkpoint_open(checkpoint, path, !peers_rank(runner->peers), &recorder->arena, &recorder->at, error))
        return false;
    *snapshot = (Snapshot){checkpoint->snapshot, path};
    return true;
}

static bool take_up(Runner *runner, const ThrongScenario *scenario, Error *error) {
    Checkpoint checkpoint = {0};
    Snapshot snapshot = {0};
    bool done = agree(runner, open_checkpoint(runner, &checkpoint, &snapshot, error), error) &&
                compare_checkpoint(runner->peers, &checkpoint, error) && restore(runner, scenario, snapshot, -1, error);
    checkpoint_close(&checkpoint);
    if (done && !peers_rank(runner->peers))
        client_warn(runner->client, "`%s` holds this run, unfinished, so it goes on from step %" PRId64, runner->out,
                    throng_world_steps(runner->world));
    return done;
}

/* ---- From the start ---- */

static bool take_directory(void *context, Error *error) {
    Runner *runner = context;
    runner->recorder.scripts.make_folder = NULL;
    return written(runner, recorder_create(&runner->recorder, runner->out, &runner->inputs, runner->replacing, error));
}

/* What is in the directory stays until the world has been made, or until a script needs a file there. Scripts begin
 * only when every agent has its place, so by then the scenario has passed its checks. */
static bool begin(Runner *runner, Error *error) {
    ScriptFiles *scripts = &runner->recorder.scripts;
    scripts->make_folder = take_directory;
    scripts->context = runner;
    if (!create_world(runner, error)) return false;
    if (scripts->make_folder && !take_directory(runner, error)) return false;
    return written(runner, recorder_begin(&runner->recorder, runner->world, error));
}

static bool begin_or_take_up(Runner *runner, const ThrongScenario *scenario, Error *error) {
    Earlier earlier = EARLIER_OTHER;
    bool surveyed =
        peers_rank(runner->peers) || recorder_survey(&runner->recorder, runner->out, &runner->inputs, &earlier, error);
    if (!written(runner, agree(runner, surveyed, error))) return false;
    earlier = (Earlier)peers_total(runner->peers, earlier);
    if (earlier == EARLIER_CHECKPOINT && runner->replacing == REPLACE_NOTHING) return take_up(runner, scenario, error);
    if (earlier != EARLIER_OTHER) runner->replacing = REPLACE_ATTEMPT;
    return begin(runner, error);
}

bool runner_start(Runner *runner, const ThrongScenario *scenario, Error *error) {
    direct(runner);
    bool done = compile(runner, scenario, error) &&
                (!(runner->out || runner->peers) || gather_inputs(runner, NULL, error)) &&
                (runner->out ? begin_or_take_up(runner, scenario, error) : create_world(runner, error));
    return end_start(runner, done, error);
}

bool runner_start_model(Runner *runner, const ThrongModel *model, uint64_t seed, const Inputs *known, Error *error) {
    direct(runner);
    runner->model = model;
    runner->seed = seed;
    runner->replacing = REPLACE_ATTEMPT;
    bool done = runner->out ? gather_inputs(runner, known, error) && begin_or_take_up(runner, NULL, error)
                            : create_world(runner, error);
    return end_start(runner, done, error);
}

/* ---- Resuming ---- */

static bool load_scenario(Runner *runner, int64_t steps, ThrongScenario **scenario, Error *error) {
    const char *path = arena_printf(&runner->recorder.arena, "%s/" SCENARIO_FILE, runner->out);
    if (!path) return fail_no_memory(error);
    if (throng_scenario_load(path, &runner->options, scenario, error)) return false;
    direct(runner);
    char text[24];
    snprintf(text, sizeof text, "%" PRId64, steps);
    return steps < 0 || !throng_scenario_set(*scenario, "steps", text, error);
}

static bool start_again(Runner *runner, ThrongScenario *scenario, Error *error) {
    if (!peers_rank(runner->peers))
        client_warn(runner->client, "`%s` has no checkpoint, so the run starts again from step 0", runner->out);
    runner->replacing = REPLACE_ATTEMPT;
    return runner_start(runner, scenario, error);
}

bool runner_resume(Runner *runner, int64_t steps, Error *error) {
    Recorder *recorder = &runner->recorder;
    bool leads = !peers_rank(runner->peers);
    if (!agree(runner, !leads || directory_reopen(&recorder->directory, runner->out, DIRECTORY_RUN, error), error))
        return false;
    bool is_saved =
        peers_total(runner->peers, leads && file_exists(directory_file(&recorder->directory, CHECKPOINT_FILE)));
    ThrongScenario *scenario = NULL;
    Checkpoint checkpoint = {0};
    Snapshot snapshot = {0};
    bool done = (!is_saved || open_checkpoint(runner, &checkpoint, &snapshot, error)) &&
                load_scenario(runner, steps, &scenario, error);
    done = agree(runner, done, error) && compare_checkpoint(runner->peers, &checkpoint, error) &&
           (is_saved ? restore(runner, scenario, snapshot, steps, error) : start_again(runner, scenario, error));
    checkpoint_close(&checkpoint);
    throng_scenario_destroy(scenario);
    return end_start(runner, done, error);
}

/* ---- To the end ---- */

static bool step_to_end(Runner *runner, Error *error) {
    ThrongWorld *world = runner->world;
    int64_t planned = throng_world_info(world)->planned_steps;
    if (!run_window_open(runner, error) || !run_window_sample(runner, error)) return false;
    if (runner->observe && !runner->observe(runner->context, world, error)) return false;
    while (throng_world_progress(world) == THRONG_RUNNING &&
           !peers_total(runner->peers, client_stops(runner->client))) {
        client_progress(runner->client, throng_world_steps(world), planned);
        runner->agent_steps += (double)throng_world_info(world)->agents;
        if (!scripts_ran(runner, !throng_world_step(world, error), error)) return false;
        if (!run_window_sample(runner, error)) return false;
        if (runner->out && !written(runner, recorder_step(&runner->recorder, error))) return false;
        if (runner->observe && !runner->observe(runner->context, world, error)) return false;
    }
    return !runner->out || written(runner, recorder_end(&runner->recorder, error));
}

static bool conclude(Runner *runner, Error *error) {
    ThrongWorld *world = runner->world;
    ThrongInfo run = *throng_world_info(world);
    if (!(runner->measures = calloc((size_t)run.measure_count + 1, sizeof(double)))) return fail_no_memory(error);
    for (int i = 0; i < run.measure_count; i++)
        if (throng_world_measure(world, run.measures[i], &runner->measures[i], error)) return false;
    runner->digest = throng_world_digest(world);
    ThrongProgress progress = throng_world_progress(world);
    runner->ending = progress == THRONG_RUNNING   ? ENDING_INTERRUPTED
                     : progress == THRONG_STOPPED ? ENDING_STOPPED
                                                  : ENDING_COMPLETE;
    if (runner->ending == ENDING_INTERRUPTED || runner->had_finished) return true;
    return scripts_ran(runner, !throng_world_finish(world, error), error);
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
    double start = clock_seconds();
    runner->setup_seconds = start - runner->started_at;
    if (runner->had_finished) return conclude(runner, error);
    bool done = step_to_end(runner, error);
    runner->step_seconds = clock_seconds() - start;
    if (done && conclude(runner, error))
        return !runner->out ||
               written(runner, recorder_sync(&runner->recorder, error) && write_summary(runner, NULL, error));
    runner->ending = ENDING_FAILED;
    if (!runner->out) return false;
    Error loss;
    bool is_synced = recorder_sync(&runner->recorder, &loss);
    bool is_kept = write_summary(runner, error, is_synced ? &loss : NULL) && is_synced;
    if (!is_kept && !runner->lost_output) error_append(error, "; then %s", loss.message);
    runner->lost_output |= !is_kept;
    if (error->status == THRONG_BAD_INPUT) error->status = THRONG_RUN_FAILED;
    return false;
}

void runner_close(Runner *runner) {
    throng_world_destroy(runner->world);
    recorder_close(&runner->recorder);
    free(runner->measures);
}
