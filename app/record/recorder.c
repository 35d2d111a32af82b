#include "record/recorder.h"

#include "commands/console.h"
#include "record/series.h"
#include "record/table.h"
#include "world/inspect.h"

#include <math.h>

/* What the default periods aim for. With a checkpoint they keep a directory under about 200 MB. */
static const double TRAJECTORY_BYTES = 150e6, MEASURES_BYTES = 20e6, BYTES_PER_CELL = 20;
static const double MOST_FRAMES = 2000, MOST_ROWS = 100000;

/* How far the files may lag behind the run. */
static const double FLUSH_SECONDS = 0.5, COMMIT_SECONDS = 5;
enum { FLUSH_BYTES = 1 << 16 };

bool recorder_create(Recorder *recorder, const char *path, const ThrongScenario *scenario, bool force, Error *error) {
    static const char *const OUTPUTS[] = {SUMMARY_FILE, MEASURES_FILE, TRAJECTORY_FILE, LOG_FILE, NULL};
    Arena arena = {0};
    Inputs inputs;
    bool done = inputs_gather(scenario, &arena, &inputs, error) &&
                inputs_store(&inputs, &recorder->directory, path, DIRECTORY_RUN, OUTPUTS, force, error);
    arena_free(&arena);
    return done;
}

/* The least of 1, 2, 5, 10, 20... that cuts `steps` into at most `count` periods. */
static int64_t round_period(int64_t steps, double count) {
    int64_t period = 1;
    for (int i = 0; (double)period * count < (double)steps && period < INT64_MAX / 5; i++)
        period = i % 3 == 1 ? period / 2 * 5 : period * 2;
    return period;
}

static bool default_frame_period(Recorder *recorder, int64_t steps, int64_t *period, Error *error) {
    Arena arena = {0};
    FrameView frame;
    bool done = inspect_frame(recorder->world, false, &arena, &frame, error);
    double size = done ? trajectory_frame_size(&recorder->scene, &frame) : 1;
    arena_free(&arena);
    double frames = floor(TRAJECTORY_BYTES / size);
    *period = frames < 2 ? 0 : round_period(steps, fmin(frames - 1, MOST_FRAMES));
    if (!*period)
        console_warn("one frame takes %.0f MB, so none is recorded unless you set `record.frames`", size / 1e6);
    return done;
}

static bool choose_periods(Recorder *recorder, Periods *periods, Error *error) {
    RunInfo run = inspect_run(recorder->world);
    double rows = fmin(MOST_ROWS, MEASURES_BYTES / (BYTES_PER_CELL * (run.measure_count + 1)));
    *periods = (Periods){run.record.measures, run.record.frames};
    if (periods->measures < 0) periods->measures = round_period(run.planned_steps, rows);
    return periods->frames >= 0 || default_frame_period(recorder, run.planned_steps, &periods->frames, error);
}

static bool add_row(Recorder *recorder, Error *error) {
    RunInfo run = inspect_run(recorder->world);
    Text *out = &recorder->measures.pending;
    size_t start = out->length;
    recorder->last_row = throng_world_steps(recorder->world);
    table_add_integer(out, recorder->last_row);
    text_printf(out, "%.15g,", throng_world_time(recorder->world)); /* 0.3, not 3 times 0.1 */
    for (int i = 0; i < run.measure_count; i++) {
        double value;
        if (throng_world_measure(recorder->world, run.measures[i], &value, error))
            return text_truncate(out, start), false;
        table_add_number(out, value);
    }
    table_end_row(out);
    return true;
}

static bool add_frame(Recorder *recorder, Error *error) {
    Arena arena = {0};
    FrameView frame;
    bool done = inspect_frame(recorder->world, true, &arena, &frame, error) &&
                (recorder->trajectory ? trajectory_append(recorder->trajectory, &frame, error)
                                      : trajectory_create(directory_file(&recorder->directory, TRAJECTORY_FILE),
                                                          &recorder->scene, &frame, &recorder->trajectory, error));
    arena_free(&arena);
    recorder->last_frame = throng_world_steps(recorder->world);
    recorder->frame_count++;
    return done;
}

static bool add_what_is_due(Recorder *recorder, bool is_last, Error *error) {
    int64_t step = throng_world_steps(recorder->world);
    Periods periods = recorder->periods;
    bool row = periods.measures && step > recorder->last_row && (is_last || step % periods.measures == 0);
    bool frame = periods.frames && step > recorder->last_frame && (is_last || step % periods.frames == 0);
    return (!row || add_row(recorder, error)) && (!frame || add_frame(recorder, error));
}

static bool open_measures(Recorder *recorder, Error *error) {
    RunInfo run = inspect_run(recorder->world);
    Text *out = &recorder->measures.pending;
    text_add(out, "step,time,");
    for (int i = 0; i < run.measure_count; i++) table_add_text(out, run.measures[i]);
    table_end_row(out);
    return line_file_open(&recorder->measures, directory_file(&recorder->directory, MEASURES_FILE), (Extent){0}, error);
}

bool recorder_begin(Recorder *recorder, ThrongWorld *world, Error *error) {
    recorder->world = world;
    recorder->last_row = recorder->last_frame = -1;
    return inspect_scene(world, &recorder->arena, &recorder->scene, error) &&
           choose_periods(recorder, &recorder->periods, error) &&
           line_file_open(&recorder->log, directory_file(&recorder->directory, LOG_FILE), (Extent){0}, error) &&
           (!recorder->periods.measures || open_measures(recorder, error)) && add_what_is_due(recorder, false, error) &&
           recorder_sync(recorder, error);
}

static bool flush(Recorder *recorder, Error *error) {
    recorder->flushed_at = console_clock();
    return line_file_flush(&recorder->measures, error) && line_file_flush(&recorder->log, error);
}

static bool commit(Recorder *recorder, Error *error) {
    bool done = !recorder->trajectory || trajectory_commit(recorder->trajectory, error);
    recorder->committed_at = console_clock();
    return done;
}

bool recorder_step(Recorder *recorder, Error *error) {
    if (!add_what_is_due(recorder, false, error)) return false;
    double now = console_clock();
    bool is_full = recorder->measures.pending.length + recorder->log.pending.length > FLUSH_BYTES;
    if ((is_full || now - recorder->flushed_at > FLUSH_SECONDS) && !flush(recorder, error)) return false;
    return now - recorder->committed_at < COMMIT_SECONDS || commit(recorder, error);
}

bool recorder_end(Recorder *recorder, Error *error) {
    bool is_over = throng_world_progress(recorder->world) != THRONG_RUNNING;
    return add_what_is_due(recorder, is_over, error) && recorder_sync(recorder, error);
}

bool recorder_sync(Recorder *recorder, Error *error) {
    return (!recorder->measures.path || line_file_sync(&recorder->measures, error)) &&
           (!recorder->log.path || line_file_sync(&recorder->log, error)) && commit(recorder, error);
}

void recorder_close(Recorder *recorder) {
    trajectory_close(recorder->trajectory);
    line_file_close(&recorder->measures);
    line_file_close(&recorder->log);
    directory_close(&recorder->directory);
    arena_free(&recorder->arena);
}
