/* One digest for any thread count and SIMD path, watched or not; and memory that behaves. */
#include "base/simd.h"
#include "support/ledger.h"
#include "support/worlds.h"
#include "world/inspect.h"

/* Every native body, behaviour, obstacle and kind of event. */
static ThrongScenario *everything(const char *edges, int dimensions, int birds) {
    const char *z = dimensions == 3 ? ", 40" : "", *zero = dimensions == 3 ? ", 0" : "";
    return scenario_from(
        "world: {size: [500, 400%s], edges: %s, obstacles: {circle: {at: [20, 0], radius: 30},\n"
        "  box: {at: [-99, 50], size: [30, 9], angle: 1}, wall: {from: [90, -90], to: [150, 40]}}}\n"
        "targets: {lure: [90 * cos(t), birds.gyration%s], middle: {follow: birds}}\n"
        "groups:\n"
        "  birds:\n"
        "    count: %d\n"
        "    body: {min_speed: 1, max_speed: 3, max_force: 1, max_turn: 0.4, damping: {above: 2, factor: 0.9}}\n"
        "    sight: 5\n"
        "    behaviors: {cohesion: 0.01, alignment: 0.1, separation: {radius: 2, falloff: inverse, view: 4}, wander: "
        "0.1,\n"
        "      bound: 1, avoid: 1, seek: {target: lure, weight: 0.05}, evade: {from: [hawks, middle], radius: 20}}\n"
        "  hawks: {count: 37, body: {max_speed: 4}, sight: 60, behaviors: {pursue: {target: birds}, catch: {prey: "
        "birds, radius: 3}}}\n"
        "  spins: {count: 700, body: {kind: direct, speed: 1, max_force: 1}, sight: 20, behaviors: {vicsek: {noise: 1, "
        "groups: [spins, hawks]}}}\n"
        "  atoms: {count: 600, start: {ball: 19, at: [-150, -99%s]}, body: {kind: direct, max_speed: 1, radius: 0.4}, "
        "sight: 4,\n"
        "    behaviors: {lennard_jones: {distance: 0.7, repulsion: 4.5}}}\n"
        "  robots: {count: 30, body: {kind: e-puck, wheel_factor_spread: 0.1}, behaviors: {wander: 1}}\n"
        "events:\n"
        "  - {step: 2, set: {groups.birds.sight: 7, dt: 0.5}, fail: {group: atoms, share: 0.1}}\n"
        "  - {when: birds.speed > 0 and step > 3, remove: {group: birds, count: 9}, add: {group: atoms, count: 20}}\n",
        z, edges, zero, birds, zero);
}

static uint64_t digest_after_run(ThrongWorld *world, bool watched) {
    for (int step = 0; step < 7; step++) {
        run_steps(world, 1);
        if (!watched) continue;
        Arena arena = {0};
        FrameView frame;
        assert_true(inspect_frame(world, true, &arena, &frame, NULL));
        arena_free(&arena);
        assert_true(measure_of(world, "birds.neighbors") > 0 && measure_of(world, "atoms.psi6") > 0);
        assert_true(measure_of(world, "robots.clusters") > 0 && measure_of(world, "hawks.neighbors") >= 0);
    }
    uint64_t digest = throng_world_digest(world);
    throng_world_destroy(world);
    return digest;
}

TEST(threads_paths_and_watching_give_one_digest) {
    const char *edges[] = {"wrap", "walls", "open"};
    for (int variant = 0; variant < 6; variant++) {
        int dimensions = 2 + variant % 2, birds = variant < 2 ? 34000 : 3000;
        uint64_t expected =
            digest_after_run(world_of(everything(edges[variant / 2], dimensions, birds), 1, NULL), false);
        for (Simd simd = 0; simd < SIMD_COUNT; simd++) {
            if (!simd_is_supported(simd)) continue;
            ThrongWorld *world = world_of(everything(edges[variant / 2], dimensions, birds),
                                          (simd + variant) % 2 ? 5 : 2, simd_name(simd));
            require(digest_after_run(world, simd == 1) == expected, "variant %d differs on %s", variant,
                    simd_name(simd));
        }
    }
}

TEST(a_path_that_the_processor_lacks_is_refused) {
    Simd simd;
    Error error;
    assert_false(simd_choose("mmx", &simd, &error));
    assert_int_equal(error.status, THRONG_BAD_INPUT);
    assert_contains(error.message, "scalar");
}

TEST(a_steady_step_allocates_nothing) {
    Ledger ledger = {0};
    ThrongOptions options = ledger_options(&ledger, 2);
    ThrongScenario *scenario;
    ThrongWorld *world;
    assert_int_equal(throng_scenario_load("builtin:hunt.yaml", &options, &scenario, NULL), THRONG_OK);
    assert_int_equal(throng_scenario_set(scenario, "groups.hawks.behaviors.catch", "0", NULL), THRONG_OK);
    assert_int_equal(throng_world_create(scenario, &options, &world, NULL), THRONG_OK);
    run_steps(world, 30);
    long before = ledger.calls;
    run_steps(world, 100);
    assert_int_equal(ledger.calls, before);
    throng_world_destroy(world), throng_scenario_destroy(scenario);
    assert_int_equal(ledger.blocks, 0);
}

TEST(the_resolved_scenario_gives_the_same_run) {
    Arena arena = {0};
    ResolvedScenario resolved;
    ThrongScenario *scenario = everything("walls", 3, 100);
    assert_int_equal(throng_scenario_scale(scenario, 1000, NULL), THRONG_OK);
    assert_true(inspect_resolve(scenario, false, &arena, &resolved, NULL));
    assert_true(digest_after_run(world_from("%s", resolved.yaml), false) ==
                digest_after_run(world_of(scenario, 1, NULL), false));
    arena_free(&arena);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(threads_paths_and_watching_give_one_digest),
        cmocka_unit_test(a_path_that_the_processor_lacks_is_refused),
        cmocka_unit_test(a_steady_step_allocates_nothing),
        cmocka_unit_test(the_resolved_scenario_gives_the_same_run),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
