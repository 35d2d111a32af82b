/* Your own code. It is added to a scenario, and every world made from that calls it: for its agents in any order, and
 * from all of its threads at once. `context` must outlive those worlds. The code may call the throng_agent_ and
 * throng_call_ functions but no other on that world, and must not throw. What it is handed lasts until it returns.
 *
 * If its result depends only on what it is handed, runs still repeat bit for bit. */
#ifndef THRONG_HOST_H
#define THRONG_HOST_H

#include <throng/agents.h>

#ifdef __cplusplus
extern "C" {
#endif

/* An agent, as the step began. */
typedef struct ThrongAgent {
    uint32_t id;
    int group;
    float position[3], velocity[3], heading;
    int64_t step; /* completed so far */
    double time, dt;
} ThrongAgent;

/* For a behaviour, the others that its `radius`, `view` and `groups` take in; for a script's function or sensor, those
 * of every group within the robot's `sight`. They are searched for only if this is called. */
THRONG_API const ThrongNeighbors *throng_agent_neighbors(const ThrongAgent *agent);

/* The same neighbours in no particular order, which is quicker. The order repeats from run to run, on any threads and
 * processor, so sums over them do too. */
THRONG_API const ThrongNeighbors *throng_agent_neighbors_unsorted(const ThrongAgent *agent);

/* Uniform in [0, 1). It depends on the seed, the step, the agent and how many it has drawn in this step. */
THRONG_API double throng_agent_random(const ThrongAgent *agent);

/* Gives an agent's vector, which starts as zero. It is weighted and summed with those of the other behaviours. */
typedef void ThrongBehavior(void *context, const ThrongAgent *agent, float vector[3]);

/* Supplies the code of the behaviours that the scenario lists as `NAME: {kind: host}`. */
THRONG_API ThrongStatus throng_scenario_add_behavior(ThrongScenario *scenario, const char *name,
                                                     ThrongBehavior *behavior, void *context, ThrongError *error);

/* A script's call: its arguments, and its result, which starts as nil. */
typedef struct ThrongCall ThrongCall;
typedef void ThrongFunction(void *context, const ThrongAgent *robot, ThrongCall *call);

/* Gives all Buzz scripts a function, such as "beep" or "arm.lift". It replaces a robot's own of that name. */
THRONG_API ThrongStatus throng_scenario_add_function(ThrongScenario *scenario, const char *name,
                                                     ThrongFunction *function, void *context, ThrongError *error);

/* The same for a global, such as "temperature", that holds the function's result. The function is called when the
 * script first reads it in a step; for a robot that listens to messages, in every step. */
THRONG_API ThrongStatus throng_scenario_add_sensor(ThrongScenario *scenario, const char *name, ThrongFunction *function,
                                                   void *context, ThrongError *error);

/* Arguments count from 0. `field` is NULL for the value itself, or a path into a table: "x", "wind.speed", "0.angle".
 * What is missing, or of another type, is NaN or NULL. */
THRONG_API double throng_call_number(ThrongCall *call, int argument, const char *field);
THRONG_API const char *throng_call_text(ThrongCall *call, int argument, const char *field);

/* Each sets the result, or with a `field` makes it a table and sets that. Buzz takes the integer 0 as false. */
THRONG_API void throng_call_give_integer(ThrongCall *call, const char *field, int32_t value);
THRONG_API void throng_call_give_float(ThrongCall *call, const char *field, float value);
THRONG_API void throng_call_give_text(ThrongCall *call, const char *field, const char *text);

/* Once the function returns, the script has an error at the line of the call. */
THRONG_API void throng_call_fail(ThrongCall *call, const char *cause);

#ifdef __cplusplus
}
#endif

#endif
