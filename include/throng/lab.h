/* The laboratory, libthrong-lab: recording, sweeps and pictures. Each function does what the command of its name does,
 * and each option what the flag of its name does; messages call an option by its flag.
 *
 * Set the `size` of every struct that you pass, as in `ThrongRunOptions how = {sizeof how, .force = 1}`.
 * Zero is the default of every other field. A client, options or a result may be NULL. */
#ifndef THRONG_LAB_H
#define THRONG_LAB_H

#include <throng.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Whoever calls the laboratory. Its two functions are called often, on the thread that called. */
typedef struct ThrongClient {
    size_t size;
    /* For the worlds that are made, but all memory is the C library's. The log takes all warnings, and a sweep calls
     * it from its own threads, one at a time. */
    const ThrongOptions *options;
    void (*progress)(void *context, int64_t done, int64_t total); /* in steps; for a sweep, in runs */
    /* Once it gives non-zero, a run or a sweep returns THRONG_OK and can be continued, and a picture fails. */
    int (*should_stop)(void *context);
    void *context;
    const struct ThrongClientReserved *reserved; /* leave it NULL */
} ThrongClient;

#define THRONG_LAST_STEP INT64_MAX

/* ---- Runs ---- */

typedef struct ThrongRunOptions {
    size_t size;
    int force;             /* replace what Throng wrote in the folder */
    const int64_t *window; /* two steps; the second may be THRONG_LAST_STEP. Its results go in summary.json */
    int64_t every;
} ThrongRunOptions;

typedef struct ThrongRunResult {
    size_t size;
    ThrongProgress progress; /* THRONG_RUNNING if the client stopped it */
    int64_t steps;
    uint64_t digest;
} ThrongRunResult;

/* Runs a scenario to its end, and records it in `folder` unless that is NULL. */
THRONG_API ThrongStatus throng_lab_run(const ThrongScenario *scenario, const char *folder,
                                       const ThrongRunOptions *options, const ThrongClient *client,
                                       ThrongRunResult *result, ThrongError *error);

/* `steps` is the new total, or -1 to keep it. */
THRONG_API ThrongStatus throng_lab_resume(const char *folder, int64_t steps, const ThrongClient *client,
                                          ThrongRunResult *result, ThrongError *error);

/* A run directory, opened for reading by one thread at a time. Only the library makes one. */
typedef struct ThrongRecording {
    const ThrongScene *scene; /* NULL if the run recorded no frames */
    size_t frame_count;
    const int64_t *frame_steps;
    size_t row_count, column_count;  /* of the measures */
    const char *const *column_names; /* "step", "time", then the measures */
    const double *measures;          /* row by row; NaN where one was undefined */
} ThrongRecording;

THRONG_API ThrongStatus throng_recording_open(const char *folder, ThrongRecording **recording, ThrongError *error);

/* The frame has its agents in id order, and lasts until the next is read. */
THRONG_API ThrongStatus throng_recording_frame(ThrongRecording *recording, size_t index, const ThrongFrame **frame,
                                               ThrongError *error);

THRONG_API void throng_recording_close(ThrongRecording *recording);

typedef struct ThrongExportOptions {
    size_t size;
    const int64_t *step; /* only this one, which may be THRONG_LAST_STEP */
    int all_columns;
} ThrongExportOptions;

/* Here and for pictures, the extension of `path` names the format. */
THRONG_API ThrongStatus throng_lab_export(const char *folder, const char *path, const ThrongExportOptions *options,
                                          ThrongError *error);

/* ---- Sweeps ---- */

typedef struct ThrongSweepOptions {
    size_t size;
    const char *const *vary; /* each is "PATH=A,B,C" or "PATH=LO:HI:STEP" */
    size_t vary_count;
    /* Chosen points: a CSV file, or else a row of YAML values for each point, with one value for each path.
     * The path `seed` gives each row its seed. */
    const char *points_file;
    const char *const *paths, *const *points;
    size_t path_count, point_count;
    int64_t seeds;
    const uint64_t *first_seed; /* NULL: 1, or without `seeds` the scenario's own */
    int64_t agents;             /* scales each point, as throng_scenario_scale does */
    const int64_t *window;      /* two steps; the second may be THRONG_LAST_STEP */
    const char *const *curves;
    size_t curve_count;
    int64_t every;
    int record, force;
} ThrongSweepOptions;

typedef struct ThrongSweepResult {
    size_t size;
    int64_t runs, done;          /* fewer are done if the client stopped it */
    int64_t done_before, failed; /* of those that are done */
    double step_seconds;
} ThrongSweepResult;

/* The same call again continues a sweep that was stopped. A run that fails has a row that says why. */
THRONG_API ThrongStatus throng_lab_sweep(const ThrongScenario *scenario, const char *folder,
                                         const ThrongSweepOptions *options, const ThrongClient *client,
                                         ThrongSweepResult *result, ThrongError *error);

/* ---- Pictures ---- */

typedef struct ThrongRenderOptions {
    size_t size;
    int width, height;
    const char *theme, *title;
    const int64_t *step; /* NULL: the last */
    int64_t from_step, every, trail_steps;
    double fps;
    const double *region; /* x0, y0, x1, y1 */
    const double *camera; /* azimuth and elevation in degrees; 0 and 90 look from above */
    int trails, snapshots, tile, axes, join_targets, bare;
    const char *field;       /* to draw, or "none"; NULL: as the scenario says */
    const char *description; /* which an .html replay shows above its charts */
} ThrongRenderOptions;

THRONG_API ThrongStatus throng_lab_render_scenario(const ThrongScenario *scenario, const char *path,
                                                   const ThrongRenderOptions *options, const ThrongClient *client,
                                                   ThrongError *error);

THRONG_API ThrongStatus throng_lab_render_run(const char *folder, const char *path, const ThrongRenderOptions *options,
                                              const ThrongClient *client, ThrongError *error);

/* Draws the world as it is, without stepping it, and so refuses the options that need other steps. */
THRONG_API ThrongStatus throng_lab_render_world(ThrongWorld *world, const char *path,
                                                const ThrongRenderOptions *options, const ThrongClient *client,
                                                ThrongError *error);

typedef struct ThrongPlotOptions {
    size_t size;
    int width, height;
    const char *theme, *title;
    const char *const *measures; /* for each panel, names with commas between */
    size_t measure_count;
    const char *const *labels; /* one for each folder */
    const char *x, *band;
    const double *y_range; /* its two ends */
    int log_x, log_y, median, lines, columns;
    const char *x_label;
    const char *const *y_labels; /* one for all panels, or one for each */
    size_t y_label_count;
    double width_mm, height_mm; /* a size for print, in place of `width` and `height` */
} ThrongPlotOptions;

/* The folders are all runs or all sweeps. */
THRONG_API ThrongStatus throng_lab_plot(const char *const *folders, size_t folder_count, const char *path,
                                        const ThrongPlotOptions *options, const ThrongClient *client,
                                        ThrongError *error);

#ifdef __cplusplus
}
#endif

#endif
