/* Prints the digest of a scenario after ten steps, or the error that stops it. */
#include <inttypes.h>
#include <stdio.h>
#include <throng.h>

/* A host may use the names that the library uses inside. */
int arena_alloc, memory_free, text_add;

int main(int count, char **arguments) {
    ThrongError error;
    ThrongScenario *scenario = NULL;
    ThrongWorld *world = NULL;
    if (count != 2) return THRONG_BAD_INPUT;
    ThrongStatus status = throng_scenario_load(arguments[1], NULL, &scenario, &error);
    if (!status) status = throng_world_create(scenario, NULL, &world, &error);
    while (!status && throng_world_steps(world) < 10) status = throng_world_step(world, &error);
    if (status)
        puts(error.message);
    else
        printf("%016" PRIx64 "\n", throng_world_digest(world));
    throng_world_destroy(world);
    throng_scenario_destroy(scenario);
    return status;
}
