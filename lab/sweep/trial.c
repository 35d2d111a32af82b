#include "base/bytes.h"
#include "record/table.h"
#include "sweep/sweep.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>
#include <unistd.h>

enum { LOG_FLUSH_BYTES = 1 << 16 };

typedef struct Trial {
    const Sweep *sweep;
    SweepPoint *point;
    int64_t run;
    Arena arena;
    const char *folder_path;
    Runner runner;
    Text start, row, curve; /* `start` begins each of the other two's rows */
    Text spreads;
    WindowTally *tallies;
    /* Without a run directory, these are opened only if a script logs. */
    Directory folder;
    LineFile log;
} Trial;

static void take_log_line(void *context, ThrongLogKind kind, const char *line) {
    Trial *trial = context;
    if (kind == THRONG_LOG_SCRIPT) {
        text_add(&trial->log.pending, line);
        text_add(&trial->log.pending, "\n");
    }
    relay_warn_once(trial->sweep->relay, kind, line);
}

static bool open_log(Trial *trial, Error *error) {
    static const char *const FILES[] = {LOG_FILE, NULL};
    if (trial->log.path) return true;
    Directory *folder = &trial->folder;
    return directory_claim(folder, trial->folder_path, FILES, true, error) &&
           directory_reset(folder, DIRECTORY_RUN, 0, error) &&
           line_file_open(&trial->log, directory_file(folder, LOG_FILE), (Extent){0}, error);
}

static bool flush_log(Trial *trial, size_t from_size, Error *error) {
    if (trial->log.pending.length < from_size) return true;
    bool done = open_log(trial, error) && line_file_flush(&trial->log, error);
    trial->runner.lost_output |= !done;
    return done;
}

/* NaN where this point's scenario has no such measure. */
static double measure(ThrongWorld *world, const char *name) {
    double value;
    return throng_world_measure(world, name, &value, NULL) ? NAN : value;
}

static void add_to_curve(Trial *trial, ThrongWorld *world) {
    Words names = trial->sweep->curves;
    text_printf(&trial->curve, "%s%" PRId64 ",%.15g,", text_string(&trial->start), throng_world_steps(world),
                throng_world_time(world));
    for (int i = 0; i < names.count; i++) table_add_number(&trial->curve, measure(world, names.items[i]));
    text_printf(&trial->curve, "%" PRId64 "\n", trial->run + 1);
}

static void add_to_window(Trial *trial, ThrongWorld *world) {
    Words names = trial->sweep->measures;
    for (int i = 0; i < names.count; i++) window_add(&trial->tallies[i], measure(world, names.items[i]));
}

static bool observe(void *context, ThrongWorld *world, Error *error) {
    Trial *trial = context;
    const Sweep *sweep = trial->sweep;
    int64_t step = throng_world_steps(world);
    bool is_last = throng_world_progress(world) != THRONG_RUNNING;
    if (sweep->curves.count && (is_last || step % sweep->window.every == 0)) add_to_curve(trial, world);
    if (window_is_due(&sweep->window, step)) add_to_window(trial, world);
    return flush_log(trial, LOG_FLUSH_BYTES, error);
}

/* An earlier attempt at this run may have left scripts' files there. */
static bool clear_folder(const char *path, Error *error) {
    return folder_make(path) ? script_files_rewind_to_start(path, error) : fail_to_write(path, error);
}

static bool prepare(Trial *trial, Error *error) {
    const Sweep *sweep = trial->sweep;
    trial->folder_path = arena_printf(&trial->arena, "%s/" RUNS_FOLDER "%06" PRId64, sweep->out, trial->run + 1);
    trial->tallies = ARENA_NEW(&trial->arena, WindowTally, sweep->measures.count + 1);
    if (!trial->folder_path || !trial->tallies) return fail_no_memory(error);
    trial->runner = runner_for(&sweep->relay->client, sweep->records ? trial->folder_path : NULL);
    trial->runner.observe = observe;
    trial->runner.context = trial;
    trial->runner.options = sweep->options;
    trial->runner.options.output_folder = trial->folder_path;
    trial->runner.options.log = take_log_line;
    trial->runner.options.context = trial;
    trial->runner.lost_output = !sweep->records && sweep->has_scripts && !clear_folder(trial->folder_path, error);
    return !trial->runner.lost_output;
}

static bool carry_out(Trial *trial, Error *error) {
    const Sweep *sweep = trial->sweep;
    SweepPoint *point = trial->point;
    uint64_t seed = plan_seed_of(&sweep->plan, trial->run);
    bool done = prepare(trial, error) && point_prepare(point, sweep, error) &&
                runner_start_model(&trial->runner, point->model, seed, &point->inputs, error) &&
                runner_finish(&trial->runner, error);
    if (!trial->runner.lost_output) done = flush_log(trial, 1, error) && done;
    if (sweep->has_scripts && trial->folder_path) rmdir(trial->folder_path); /* if nothing was written there */
    return done;
}

static double final_value(const Runner *runner, const char *name) {
    ThrongInfo run = *throng_world_info(runner->world);
    for (int i = 0; i < run.measure_count; i++)
        if (!strcmp(run.measures[i], name)) return runner->measures[i];
    return measure(runner->world, name);
}

static void make_row(Trial *trial, Ending ending, const char *message) {
    const Runner *runner = &trial->runner;
    Words names = trial->sweep->measures;
    bool failed = ending == ENDING_FAILED;
    Text *row = &trial->row;
    text_add(row, text_string(&trial->start));
    table_add_integer(row, runner->world ? throng_world_steps(runner->world) : 0);
    table_add_text(row, ending_name(ending));
    if (!failed) text_printf(row, "%016" PRIx64, runner->digest);
    text_add(row, ",");
    for (int i = 0; i < names.count; i++) table_add_number(row, failed ? NAN : final_value(runner, names.items[i]));
    for (int i = 0; trial->sweep->window.is_set && i < names.count; i++) {
        table_add_number(row, failed ? NAN : window_mean(&trial->tallies[i]));
        table_add_number(&trial->spreads, failed ? NAN : window_sd(&trial->tallies[i]));
    }
    table_add_integer(row, trial->run + 1);
    table_add_text(row, message);
}

void sweep_run_one(const Sweep *sweep, SweepPoint *point, int64_t run, Text *out) {
    Trial trial = {.sweep = sweep, .point = point, .run = run};
    Error error;
    sweep_add_run(&trial.start, sweep, run);
    Ending ending = sweep->relay->stops         ? ENDING_INTERRUPTED
                    : carry_out(&trial, &error) ? trial.runner.ending
                                                : ENDING_FAILED;
    const char *message = ending == ENDING_FAILED ? error.message : "";
    if (ending != ENDING_INTERRUPTED) make_row(&trial, ending, message);
    put_u64(out, (uint64_t)run);
    put_u32(out, ending);
    put_u8(out, ending == ENDING_FAILED && (trial.runner.lost_output || error.status == THRONG_NO_MEMORY));
    put_f64(out, trial.runner.step_seconds);
    put_string(out, text_string(&trial.row));
    put_string(out, ending == ENDING_FAILED ? "" : text_string(&trial.curve));
    put_string(out, message);
    put_string(out, text_string(&trial.spreads));
    out->failed |= trial.start.failed || trial.row.failed || trial.curve.failed || trial.spreads.failed;
    runner_close(&trial.runner);
    line_file_close(&trial.log);
    directory_close(&trial.folder);
    text_free(&trial.start);
    text_free(&trial.row);
    text_free(&trial.curve);
    text_free(&trial.spreads);
    arena_free(&trial.arena);
}

bool result_read(const Text *bytes, Result *result) {
    ByteReader in = byte_reader(bytes->bytes, bytes->failed ? 0 : bytes->length);
    result->run = (int64_t)get_u64(&in);
    result->ending = get_u32(&in);
    result->is_void = get_u8(&in);
    result->step_seconds = get_f64(&in);
    result->row = get_string(&in);
    result->curve = get_string(&in);
    result->message = get_string(&in);
    result->spreads = get_string(&in);
    return !in.failed;
}
