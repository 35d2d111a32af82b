/* Scenarios, which describe a run, and models, which are scenarios compiled. */
#ifndef THRONG_SCENARIO_H
#define THRONG_SCENARIO_H

#include <throng/core.h>

#ifdef __cplusplus
extern "C" {
#endif

/* ---- Scenarios ---- */

typedef struct ThrongScenario ThrongScenario;

/* Reads a scenario file. Only its syntax is judged here, so that settings can still be changed. */
THRONG_API ThrongStatus throng_scenario_load(const char *path, const ThrongOptions *options, ThrongScenario **scenario,
                                             ThrongError *error);

/* The same for YAML in memory. Errors call it `name`, and the files that it names are looked for beside `name`.
 * "{}" is an empty scenario, to be built up by path. */
THRONG_API ThrongStatus throng_scenario_parse(const char *yaml, const char *name, const ThrongOptions *options,
                                              ThrongScenario **scenario, ThrongError *error);

/* The copy has the same options and host's code, and can be changed alone. */
THRONG_API ThrongStatus throng_scenario_copy(const ThrongScenario *scenario, ThrongScenario **copy, ThrongError *error);

/* The result lists the keys written in the map at a path, such as "groups", or "" for the top. It ends with NULL, and
 * is empty if no map is there. */
THRONG_API ThrongStatus throng_scenario_keys(const ThrongScenario *scenario, const char *path, const char *const **keys,
                                             ThrongError *error);

/* Sets the value at a path, such as "groups.birds.behaviors.cohesion.weight". `value` is YAML: "0.1", "[80, 60]".
 * A new group, target or obstacle is made by giving it a map, as "groups.birds" and "{count: 100}" do. */
THRONG_API ThrongStatus throng_scenario_set(ThrongScenario *scenario, const char *path, const char *value,
                                            ThrongError *error);

/* Puts an event first in `events`, which does what throng_world_set would do once `step` steps are complete. */
THRONG_API ThrongStatus throng_scenario_schedule(ThrongScenario *scenario, int64_t step, const char *path,
                                                 const char *value, ThrongError *error);

/* Scales the groups to `agents` in all, and the world and the start regions with them, keeping the density. */
THRONG_API ThrongStatus throng_scenario_scale(ThrongScenario *scenario, int64_t agents, ThrongError *error);

/* Finds what throng_world_create would refuse, without placing any agent. */
THRONG_API ThrongStatus throng_scenario_check(const ThrongScenario *scenario, const ThrongOptions *options,
                                              ThrongError *error);

THRONG_API void throng_scenario_destroy(ThrongScenario *scenario);

/* A formation at its least energy. Agents are listed depth first, and a lost one has NaN. */
typedef struct ThrongSolution {
    int dimensions;
    size_t count;
    const double (*positions)[3];
    const double *scales;
    double energy;
    const char *const *measures; /* as in ThrongInfo */
    const double *values;        /* of those measures */
    int measure_count;
} ThrongSolution;

/* Solves the scenario's `formation` with its targets as at `time`, without a step or an event. It gives a result. */
THRONG_API ThrongStatus throng_scenario_solve(const ThrongScenario *scenario, const ThrongOptions *options, double time,
                                              const ThrongSolution **solution, ThrongError *error);

/* ---- Models ---- */

/* A scenario that has been checked and compiled, with its scripts, maps and tables. Any number of worlds, on any
 * threads, can start from one without reading or compiling anything again. */
typedef struct ThrongModel ThrongModel;

/* The scenario may be changed or destroyed afterwards. The model's worlds take their memory as `options` says here. */
THRONG_API ThrongStatus throng_model_compile(const ThrongScenario *scenario, const ThrongOptions *options,
                                             ThrongModel **model, ThrongError *error);

/* Its worlds may go on. */
THRONG_API void throng_model_destroy(ThrongModel *model);

/* The facts of a run. */
typedef struct ThrongInfo {
    uint64_t seed;
    int64_t planned_steps; /* the scenario's `steps` */
    double dt;
    size_t agents; /* in all groups, or without groups in the formation; a model has none */
    const char *simd;
    int threads;
    bool has_stop_condition;
    /* The scenario's `record`, in steps: 0 is never, and -1 leaves the choice to whoever records. */
    int64_t measure_period, frame_period, checkpoint_period;
    const char *const *measures; /* the scenario's `measures`, or those that suit it */
    int measure_count;
    const char *includes; /* for people: a line for each `include` in its scripts, saying which file that is */
    const char *const *measure_definitions; /* for people: each of `measures` as the scenario defines it, or NULL */
} ThrongInfo;

/* For the scenario's own seed, and the options that it was compiled with. */
THRONG_API const ThrongInfo *throng_model_info(const ThrongModel *model);

/* A file that a scenario reads. */
typedef struct ThrongFile {
    const char *path;
    const char *copy_name; /* for a copy beside the resolved scenario; no two files share one */
    const char *text;      /* the contents of a built-in file, or of one that only the copies need (`path` is NULL) */
} ThrongFile;

typedef struct ThrongResolved {
    const char *yaml; /* a scenario with every setting spelt out, which gives the same run */
    const ThrongFile *const *files;
    int file_count;
} ThrongResolved;

/* How a resolved scenario names its files. */
typedef enum ThrongPaths {
    THRONG_PATHS_AS_OPENED = 0, /* from the working directory */
    THRONG_PATHS_ABSOLUTE = 1,
    THRONG_PATHS_OF_COPIES = 2, /* by `copy_name` */
} ThrongPaths;

/* The result is all that it takes to repeat the run of this seed. */
THRONG_API ThrongStatus throng_model_resolve(const ThrongModel *model, uint64_t seed, ThrongPaths paths,
                                             const ThrongResolved **resolved, ThrongError *error);

#ifdef __cplusplus
}
#endif

#endif
