/* Reading and changing a world's agents between steps. */
#ifndef THRONG_AGENTS_H
#define THRONG_AGENTS_H

#include <throng/world.h>

#ifdef __cplusplus
extern "C" {
#endif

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

/* Overwrites the positions or velocities of a group from the same layout. Measures and the next step see them.
 *
 * Only an `inertial` body keeps its momentum. A `direct` one takes its next velocity from its steering, so what is
 * written counts only as the velocity that its `max_force` and `max_turn` start from, and whose direction its
 * `min_speed` keeps. Wheels and fliers ignore it in their own moves. To drive any of those, give it a behaviour. */
THRONG_API ThrongStatus throng_world_write(ThrongWorld *world, int group, ThrongField field, const void *in,
                                           size_t stride, ThrongError *error);

typedef enum ThrongColumnType {
    THRONG_COLUMN_FLOAT = 0,   /* float32 holds it exactly */
    THRONG_COLUMN_INTEGER = 1, /* uint32_t does */
    THRONG_COLUMN_DOUBLE = 2,
} ThrongColumnType;

/* Something that each agent of a group has, such as "position", "energy" or a global that a script records. */
typedef struct ThrongColumn {
    const char *name;
    ThrongColumnType type;
    int width;       /* its values for each agent; a position has as many as the world has dimensions */
    int is_recorded; /* it is in frames and has measures, such as GROUP.NAME.max */
    int is_writable;
} ThrongColumn;

/* A group's columns count from 0. NULL past the last. It lasts until this is next called on the world. */
THRONG_API const ThrongColumn *throng_world_column(ThrongWorld *world, int group, int index);

/* Copies a column to `out`, which has room for `capacity` values: `width` for each agent, in id order. A name that no
 * column has may be a global of the group's script, which is NaN for a robot that holds no number in it. */
THRONG_API ThrongStatus throng_world_read_column(ThrongWorld *world, int group, const char *name, double *out,
                                                 size_t capacity, ThrongError *error);

/* The same, with each value rounded to a float. */
THRONG_API ThrongStatus throng_world_read_floats(ThrongWorld *world, int group, const char *name, float *out,
                                                 size_t capacity, ThrongError *error);

/* Overwrites it from exactly as many values, which are kept within its limits, as `energy` is within its `max`.
 * A script's global takes a whole number as an integer, unless the robot holds a float in it. */
THRONG_API ThrongStatus throng_world_write_column(ThrongWorld *world, int group, const char *name, const double *in,
                                                  size_t count, ThrongError *error);

/* Gives each agent of a group an action: three floats, laid out as for throng_world_write. It is added to the vectors
 * of the agent's behaviours in every step until the next call, so the body's limits apply to it. NULL makes all actions
 * zero, as those of new agents are. Actions are in snapshots, and once given they can be read as the column "action".
 * One that is zero changes neither the run nor its digest. */
THRONG_API ThrongStatus throng_world_steer(ThrongWorld *world, int group, const void *actions, size_t stride,
                                           ThrongError *error);

/* The result is one agent's state for people, as lines of "name: value", with its script's globals. */
THRONG_API ThrongStatus throng_world_describe_agent(ThrongWorld *world, uint32_t id, const char **text,
                                                    ThrongError *error);

/* Adds agents, whose positions and velocities are laid out as above. With NULL for `velocities` they move off as the
 * group's `start` says. Their ids count up from `*first_id`, which may be NULL; an id is never used twice.
 *
 * This and the next function change nothing if an argument is wrong. They run the agents' `init` or `destroy` if they
 * have a script; if that fails, or memory runs out, the world may have failed. */
THRONG_API ThrongStatus throng_world_add(ThrongWorld *world, int group, size_t count, const void *positions,
                                         const void *velocities, size_t stride, uint32_t *first_id, ThrongError *error);

THRONG_API ThrongStatus throng_world_remove(ThrongWorld *world, int group, size_t count, const uint32_t *ids,
                                            ThrongError *error);

/* The agents within some distance of a point, the boundary included: nearest first, and then by id.
 * Nearness is judged by the squared distance, so two distances that are equal as floats may not be in order of id. */
typedef struct ThrongNeighbors {
    size_t count; /* of items in each array */
    const uint32_t *id;
    const int *group;
    const float *distance;
    const float (*offset)[3]; /* from the point, the short way round a world that wraps */
    const float (*velocity)[3];
} ThrongNeighbors;

enum { THRONG_ALL_GROUPS = -1 };

/* Finds the agents of one group, or of all but walkers on the lattice. The list lasts until the world's next query or
 * its end. Querying never changes a run. */
THRONG_API ThrongStatus throng_world_query(ThrongWorld *world, int group, const float center[3], float radius,
                                           const ThrongNeighbors **found, ThrongError *error);

/* Agents and their neighbours. An agent is known by its row, which is its place in its group's id order. */
typedef struct ThrongPairs {
    size_t count;
    const uint32_t *i; /* the agent's row; these never fall */
    const uint32_t *j; /* its neighbour's */
    const float *distance;
    const float *offset; /* from i to j, the short way round a world that wraps: a float for each of its dimensions */
} ThrongPairs;

/* The result pairs each agent of `group` with those of `other` that are within `radius`, which may be infinite. The two
 * may be one group; no agent is paired with itself. With `nearest` above 0 an agent has at most so many neighbours,
 * nearest first and then by id. Without it their order depends only on the positions and the radius.
 * Listing them never changes a run. */
THRONG_API ThrongStatus throng_world_pairs(ThrongWorld *world, int group, int other, float radius, int nearest,
                                           const ThrongPairs **pairs, ThrongError *error);

/* Sets the `at` of a target that has `count` points. They go on from these positions at these velocities, which
 * pursuers and formations allow for; with NULL they stand still. */
THRONG_API ThrongStatus throng_world_move_target(ThrongWorld *world, const char *name, size_t count,
                                                 const void *positions, const void *velocities, size_t stride,
                                                 ThrongError *error);

#ifdef __cplusplus
}
#endif

#endif
