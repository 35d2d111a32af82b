#include "support/worlds.h"

#include <stdio.h>

ThrongScenario *scenario_from(const char *format, ...) {
    char *yaml;
    va_list arguments;
    va_start(arguments, format);
    int length = vasprintf(&yaml, format, arguments);
    va_end(arguments);
    require(length >= 0, "out of memory");
    ThrongScenario *scenario;
    ThrongError error;
    ThrongStatus status = throng_scenario_parse(yaml, "test.yaml", NULL, &scenario, &error);
    free(yaml);
    require(!status, "%s", error.message);
    return scenario;
}

ThrongWorld *world_of(ThrongScenario *scenario, int threads, const char *simd) {
    ThrongOptions options = THRONG_OPTIONS_INIT;
    options.threads = threads, options.simd = simd;
    ThrongWorld *world;
    ThrongError error;
    require(!throng_world_create(scenario, &options, &world, &error), "%s", error.message);
    throng_scenario_destroy(scenario);
    return world;
}

void run_steps(ThrongWorld *world, int steps) {
    ThrongError error;
    while (steps-- > 0) require(!throng_world_step(world, &error), "%s", error.message);
}

double measure_of(ThrongWorld *world, const char *name) {
    ThrongError error;
    double value;
    require(!throng_world_measure(world, name, &value, &error), "%s", error.message);
    return value;
}

void set_live(ThrongWorld *world, const char *path, const char *value) {
    ThrongError error;
    require(!throng_world_set(world, path, value, &error), "%s", error.message);
}

Vec *read_vectors(ThrongWorld *world, int group, ThrongField field) {
    ThrongError error;
    Vec *vectors = calloc(throng_world_agent_count(world, group) + 1, sizeof *vectors);
    require(!throng_world_read(world, group, field, vectors, sizeof *vectors, &error), "%s", error.message);
    return vectors;
}

Vec read_vector(ThrongWorld *world, int group, ThrongField field, size_t agent) {
    Vec *vectors = read_vectors(world, group, field), one = vectors[agent];
    free(vectors);
    return one;
}

void write_vectors(ThrongWorld *world, int group, ThrongField field, const Vec *vectors) {
    ThrongError error;
    require(!throng_world_write(world, group, field, vectors, 0, &error), "%s", error.message);
}

void assert_refused(const char *yaml, const char *where, const char *cause) {
    ThrongScenario *scenario;
    ThrongWorld *world = NULL;
    ThrongError error;
    ThrongStatus status = throng_scenario_parse(yaml, "test.yaml", NULL, &scenario, &error);
    if (!status) status = throng_world_create(scenario, NULL, &world, &error);
    throng_world_destroy(world);
    throng_scenario_destroy(scenario);
    require(status == THRONG_BAD_INPUT, "status %d for: %s", status, yaml);
    assert_contains(error.message, where);
    assert_contains(error.message, cause);
}
