/* A scripted world gives an error, and leaks nothing, whichever allocation fails. */
#include "support/check.h"

typedef struct Budget {
    long left, held;
} Budget;

static void *fail_in_turn(void *context, void *block, size_t size) {
    Budget *budget = context;
    if (size && budget->left-- == 0) return NULL;
    budget->held += !block - !size;
    if (size) return realloc(block, size);
    free(block);
    return NULL;
}

static void any_allocation_may_fail(void **state) {
    (void)state;
    const char *script = scratch_file(
        "a.bzz", "include 'vec2.bzz' T = {} function init() { s = swarm.create(1) s.join() debug.trajectory.enable() "
                 "neighbors.listen('t', function(t, v, r) { T[r] = v }) } function step() { debug.print(id) log(id) "
                 "neighbors.broadcast('t', pose) debug.rays.add(1, 1, 1, 1, 1, proximity[0].value) "
                 "neighbors.foreach(function(r, d) { goto(d.velocity.x, 1) }) }");
    const char *yaml = "groups: {robots: {count: 3, body: foot-bot, start: {density: 4}, behaviors: {script: "
                       "{file: a.bzz, globals: {T: [1]}, limits: {call_depth: 10}}}}}";
    Budget budget = {-1};
    for (long first = 0; budget.left < 0; first++) {
        budget = (Budget){first};
        ThrongOptions options = {sizeof options, 1, NULL, fail_in_turn, NULL, &budget};
        ThrongScenario *scenario = NULL;
        ThrongWorld *world = NULL;
        ThrongError error;
        ThrongStatus status = throng_scenario_parse(yaml, script, NULL, &scenario, &error);
        if (!status) status = throng_world_create(scenario, &options, &world, &error);
        for (int step = 0; step < 3 && !status; step++) status = throng_world_step(world, &error);
        require(status == THRONG_NO_MEMORY || !status, "allocation %ld: %s", first, error.message);
        throng_world_destroy(world);
        throng_scenario_destroy(scenario);
        require(budget.held == 0, "allocation %ld: %ld blocks leak", first, budget.held);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(any_allocation_may_fail)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
