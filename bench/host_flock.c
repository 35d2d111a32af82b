/* The flock with its three rules in a host's C behaviour, or built in. Each bird starts with about 20 neighbours.
 *
 *     host_flock sorted|unsorted|native
 */
#include <stdio.h>
#include <string.h>
#include <throng.h>
#include <time.h>

enum { STEPS = 10 };

#define BIRDS "{world: {size: [1880, 1880], edges: wrap}, groups: {birds: {count: 100000, body: {speed: 1}, sight: 15, "
static const char HOST[] = BIRDS "behaviors: {flock: {kind: host}}}}}";
static const char NATIVE[] =
    BIRDS "behaviors: {cohesion: 0.03, alignment: 0.05, separation: {weight: 0.015, radius: 1}}}}}";

static void flock(void *context, const ThrongAgent *bird, float vector[3]) {
    const int *is_sorted = context;
    const ThrongNeighbors *near = *is_sorted ? throng_agent_neighbors(bird) : throng_agent_neighbors_unsorted(bird);
    if (!near->count) return;
    float pull[2] = {0};
    float push[2] = {0};
    for (size_t i = 0; i < near->count; i++)
        for (int axis = 0; axis < 2; axis++) {
            pull[axis] += 0.03f * near->offset[i][axis] + 0.05f * (near->velocity[i][axis] - bird->velocity[axis]);
            if (near->distance[i] <= 1) push[axis] -= 0.015f * near->offset[i][axis];
        }
    for (int axis = 0; axis < 2; axis++) vector[axis] = pull[axis] / (float)near->count + push[axis];
}

int main(int argc, char **argv) {
    if (argc != 2) {
        fputs("usage: host_flock sorted|unsorted|native\n", stderr);
        return 2;
    }
    ThrongOptions options = THRONG_OPTIONS_INIT;
    options.threads = 1;
    ThrongError error;
    ThrongScenario *scenario = NULL;
    ThrongWorld *world = NULL;
    const char *text = strcmp(argv[1], "native") == 0 ? NATIVE : HOST;
    int is_sorted = strcmp(argv[1], "sorted") == 0;
    ThrongStatus status = throng_scenario_parse(text, "flock", &options, &scenario, &error);
    if (!status) status = throng_scenario_add_behavior(scenario, "flock", flock, &is_sorted, &error);
    if (!status) status = throng_world_create(scenario, &options, &world, &error);
    clock_t start = clock();
    for (int step = 0; !status && step < STEPS; step++) status = throng_world_step(world, &error);
    double seconds = (double)(clock() - start) / CLOCKS_PER_SEC;
    double neighbors = 0;
    if (!status) status = throng_world_measure(world, "birds.neighbors", &neighbors, &error);
    if (status)
        fprintf(stderr, "%s\n", error.message);
    else
        printf("{\"seconds\": %g, \"neighbors\": %g}\n", seconds, neighbors);
    throng_world_destroy(world);
    throng_scenario_destroy(scenario);
    return (int)status;
}
