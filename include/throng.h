/* Throng: a swarm laboratory as a C library.
 *
 * A *scenario* is a description, read from YAML; a *world* is one run of it.
 *
 *     ThrongError error;
 *     ThrongScenario *scenario = NULL;
 *     ThrongWorld *world = NULL;
 *     if (throng_scenario_load("flock.yaml", NULL, &scenario, &error) ||
 *         throng_world_create(scenario, NULL, &world, &error))
 *         puts(error.message);
 *     else
 *         while (throng_world_progress(world) == THRONG_RUNNING) throng_world_step(world, &error);
 *     throng_world_destroy(world);
 *     throng_scenario_destroy(scenario);
 *
 * The library has no global state, never exits and never prints. Different worlds may run in different threads and
 * may share a scenario that nobody is changing. One world is for one thread at a time.
 *
 * A function that can fail returns a status, which is zero on success, and fills in `error` unless that is NULL.
 * Strings passed in are copied; strings handed out live as long as the object they came from. */
#ifndef THRONG_H
#define THRONG_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define THRONG_API __attribute__((visibility("default")))

#define THRONG_VERSION "0.1.0"

/* The version of the library that is linked, to compare with THRONG_VERSION. */
THRONG_API const char *throng_version(void);

/* ---- Errors ---- */

typedef enum ThrongStatus {
    THRONG_OK = 0,
    THRONG_RUN_FAILED = 1, /* the run cannot go on: a number turned non-finite, or a script failed */
    THRONG_BAD_INPUT = 2,  /* a scenario, a file that it names, or an argument is wrong */
    THRONG_NO_MEMORY = 3,
} ThrongStatus;

/* The message is for people. Where a file is at fault it starts with "FILE:LINE:COLUMN: ". */
typedef struct ThrongError {
    ThrongStatus status;
    char message[4092];
} ThrongError;

/* ---- What the host supplies ---- */

typedef enum ThrongLogKind {
    THRONG_LOG_WARNING = 0,
    THRONG_LOG_SCRIPT = 1, /* a line that a script logged, as "[STEP] ID: TEXT" */
} ThrongLogKind;

/* Start from THRONG_OPTIONS_INIT, or pass NULL for the defaults. Zero is the default of every field. */
typedef struct ThrongOptions {
    size_t size;      /* of this struct, so that later releases can add fields */
    int threads;      /* 0: one per processor */
    const char *simd; /* "scalar", "sse2", "avx2", "avx512" or "neon"; NULL: the best that the processor has */

    /* As realloc, and as free when `size` is 0. A world with several threads may call it from any of them. */
    void *(*reallocate)(void *context, void *block, size_t size);
    /* Receives one line, without its newline, on the thread that called the library. */
    void (*log)(void *context, ThrongLogKind kind, const char *line);
    void *context;
} ThrongOptions;

#define THRONG_OPTIONS_INIT                                                                                            \
    { sizeof(ThrongOptions), 0, NULL, NULL, NULL, NULL }

/* ---- Scenarios ---- */

typedef struct ThrongScenario ThrongScenario;

/* Reads a scenario file. Only its syntax is judged here, so that settings can still be changed. */
THRONG_API ThrongStatus throng_scenario_load(const char *path, const ThrongOptions *options, ThrongScenario **scenario,
                                             ThrongError *error);

/* The same for YAML in memory. Errors call it `name`, and the files that it names are looked for beside `name`. */
THRONG_API ThrongStatus throng_scenario_parse(const char *yaml, const char *name, const ThrongOptions *options,
                                              ThrongScenario **scenario, ThrongError *error);

/* Sets the value at a path, such as "groups.birds.behaviors.cohesion.weight". `value` is YAML: "0.1", "[80, 60]". */
THRONG_API ThrongStatus throng_scenario_set(ThrongScenario *scenario, const char *path, const char *value,
                                            ThrongError *error);

/* Scales the groups to `agents` in all, and the world and the start regions with them, keeping the density. */
THRONG_API ThrongStatus throng_scenario_scale(ThrongScenario *scenario, int64_t agents, ThrongError *error);

/* Finds what throng_world_create would refuse, without placing any agent. */
THRONG_API ThrongStatus throng_scenario_check(const ThrongScenario *scenario, const ThrongOptions *options,
                                              ThrongError *error);

THRONG_API void throng_scenario_destroy(ThrongScenario *scenario);

/* ---- Worlds ---- */

typedef struct ThrongWorld ThrongWorld;

/* The world copies what it needs, so the scenario may be changed or destroyed afterwards. */
THRONG_API ThrongStatus throng_world_create(const ThrongScenario *scenario, const ThrongOptions *options,
                                            ThrongWorld **world, ThrongError *error);

THRONG_API void throng_world_destroy(ThrongWorld *world);

/* Advances by `dt`. One build, scenario and seed give the same bits for any thread count and SIMD path.
 * A world may be stepped beyond its `steps` or its `stop_when`, but not after a step has failed. */
THRONG_API ThrongStatus throng_world_step(ThrongWorld *world, ThrongError *error);

typedef enum ThrongProgress {
    THRONG_RUNNING = 0,
    THRONG_COMPLETE = 1, /* the scenario's `steps` are done */
    THRONG_STOPPED = 2,  /* its `stop_when` holds */
    THRONG_FAILED = 3,   /* a step failed */
} ThrongProgress;

THRONG_API ThrongProgress throng_world_progress(const ThrongWorld *world);
THRONG_API int64_t throng_world_steps(const ThrongWorld *world); /* completed so far */
THRONG_API double throng_world_time(const ThrongWorld *world);

/* A hash of the whole logical state: equal digests mean equal runs. It may change between releases. */
THRONG_API uint64_t throng_world_digest(const ThrongWorld *world);

/* Changes a setting that `throng help` marks as live. On failure nothing has changed. */
THRONG_API ThrongStatus throng_world_set(ThrongWorld *world, const char *path, const char *value, ThrongError *error);

/* Computes a measure, such as "birds.polarization", now. Measuring never changes a run.
 * The value is NaN where the measure is undefined, as the mean speed of no agents is. */
THRONG_API ThrongStatus throng_world_measure(ThrongWorld *world, const char *name, double *value, ThrongError *error);

/* ---- Agents ---- */

/* Groups are numbered from 0, in the scenario's order. A number out of range has no name (NULL) and no agents. */
THRONG_API int throng_world_group_count(const ThrongWorld *world);
THRONG_API const char *throng_world_group_name(const ThrongWorld *world, int group);
THRONG_API size_t throng_world_agent_count(const ThrongWorld *world, int group);

typedef enum ThrongField {
    THRONG_ID = 0,       /* one uint32_t */
    THRONG_POSITION = 1, /* three floats; z is 0 in a 2-D world */
    THRONG_VELOCITY = 2, /* three floats */
    THRONG_HEADING = 3,  /* one float: radians from the x axis, counter-clockwise */
} ThrongField;

/* Copies one field of every agent of a group to `out`, in id order, `stride` bytes apart (0: packed). */
THRONG_API ThrongStatus throng_world_read(ThrongWorld *world, int group, ThrongField field, void *out, size_t stride,
                                          ThrongError *error);

/* Overwrites the positions or velocities of a group from the same layout. Measures and the next step see them. */
THRONG_API ThrongStatus throng_world_write(ThrongWorld *world, int group, ThrongField field, const void *in,
                                           size_t stride, ThrongError *error);

#ifdef __cplusplus
}
#endif

#endif
