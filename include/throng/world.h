/* A world is one run of a scenario. */
#ifndef THRONG_WORLD_H
#define THRONG_WORLD_H

#include <throng/scenario.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct ThrongWorld ThrongWorld;

/* The world copies what it needs, so the scenario may be changed or destroyed afterwards. */
THRONG_API ThrongStatus throng_world_create(const ThrongScenario *scenario, const ThrongOptions *options,
                                            ThrongWorld **world, ThrongError *error);

/* The world that throng_world_create would give if the scenario had this `seed`. */
THRONG_API ThrongStatus throng_world_start(const ThrongModel *model, uint64_t seed, const ThrongOptions *options,
                                           ThrongWorld **world, ThrongError *error);

/* Starts the world again with a seed, as its scenario was when it was made: all later changes are gone. It works in
 * any state, and first calls the scripts' `reset` functions unless the run has failed or been finished.
 * If the new run cannot start, the world has failed and has no groups until a reset succeeds. */
THRONG_API ThrongStatus throng_world_reset(ThrongWorld *world, uint64_t seed, ThrongError *error);

THRONG_API void throng_world_destroy(ThrongWorld *world);

/* Advances by `dt`. One build, scenario and seed give the same bits for any thread count and SIMD path.
 * A world may be stepped beyond its `steps` or its `stop_when`, but not after a step has failed. */
THRONG_API ThrongStatus throng_world_step(ThrongWorld *world, ThrongError *error);

/* Ends the run, by calling the scripts' `destroy` functions; throng_world_destroy alone does not. The world can then
 * be read and measured, but not stepped, changed or saved. A second call does nothing. */
THRONG_API ThrongStatus throng_world_finish(ThrongWorld *world, ThrongError *error);

typedef enum ThrongProgress {
    THRONG_RUNNING = 0,
    THRONG_COMPLETE = 1, /* the scenario's `steps` are done */
    THRONG_STOPPED = 2,  /* its `stop_when` holds, or it was finished early */
    THRONG_FAILED = 3,   /* a step failed, or a change was left half made */
} ThrongProgress;

THRONG_API ThrongProgress throng_world_progress(const ThrongWorld *world);
THRONG_API int64_t throng_world_steps(const ThrongWorld *world); /* completed so far */
THRONG_API double throng_world_time(const ThrongWorld *world);

/* The facts as they are now. They last until this is next called on the world. */
THRONG_API const ThrongInfo *throng_world_info(ThrongWorld *world);

/* A hash of the whole logical state: equal digests mean equal runs. It may change between releases.
 * Hashing scripts takes memory: without that it is 0. */
THRONG_API uint64_t throng_world_digest(const ThrongWorld *world);

/* Changes a setting that `throng help` marks as live, such as "dt". On failure nothing has changed, unless memory ran
 * out and stayed out: then the world has failed. */
THRONG_API ThrongStatus throng_world_set(ThrongWorld *world, const char *path, const char *value, ThrongError *error);

/* One of the scenario's `events`, which has fired. */
typedef struct ThrongEvent {
    int index;           /* its place in `events`, from 0 */
    int64_t step;        /* the steps that were complete then */
    const char *actions; /* what it did, for people to read */
} ThrongEvent;

/* The result lists the events that have fired, in the order in which they did. It ends with NULL. */
THRONG_API ThrongStatus throng_world_events(const ThrongWorld *world, const ThrongEvent *const **events,
                                            ThrongError *error);

/* Computes a measure, such as "birds.polarization", now. Measuring never changes a run.
 * The value is NaN where the measure is undefined, as the mean speed of no agents is. The name may be one that the
 * scenario's `measures` define. GROUP.msd is bad input unless the scenario names it, since only then is it tracked. */
THRONG_API ThrongStatus throng_world_measure(ThrongWorld *world, const char *name, double *value, ThrongError *error);

/* Gives the whole state as bytes, which last until the world's next snapshot or its end. They may be stored: any
 * machine, and any later release, can read them. */
THRONG_API ThrongStatus throng_world_snapshot(ThrongWorld *world, const void **bytes, size_t *size, ThrongError *error);

/* As throng_world_create, but the new world goes on from a snapshot exactly as the old one would have.
 * The scenario must be the one that the old world was made from; only its `steps` may have changed. */
THRONG_API ThrongStatus throng_world_restore(const ThrongScenario *scenario, const ThrongOptions *options,
                                             const void *bytes, size_t size, ThrongWorld **world, ThrongError *error);

/* The same without the bytes or the scenario. The copy shares the world's model, so it reads no file. */
THRONG_API ThrongStatus throng_world_copy(const ThrongWorld *world, const ThrongOptions *options, ThrongWorld **copy,
                                          ThrongError *error);

#ifdef __cplusplus
}
#endif

#endif
