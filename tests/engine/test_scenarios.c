/* Settings, paths, expressions, starts, targets and events. */
#include "base/maths.h"
#include "support/worlds.h"
#include "world/world.h"

#include <stdio.h>

TEST(bad_input_is_refused_with_its_place_and_cause) {
    const char *const cases[][3] = {
        {"steps: 1\nstpes: 2", ":2:1:", "unknown key `stpes`; did you mean `steps`?"},
        {"groups:\n  a: {count: many}", ":2:14:", "`count` must be a finite number, not `many`"},
        {"groups:\n  a: {count: -5}", ":2:14:", "must be at least 0, not -5"},
        {"groups:\n  a: {count: 2.5}", ":2:14:", "whole number"},
        {"groups:\n  a: {count: [1]}", ":2:14:", "not a list"},
        {"groups:\n  a: {count: 1, sight: .nan}", ":2:24:", "finite"},
        {"groups:\n  a: {count: 1, sight: 1e999}", ":2:24:", "finite"},
        {"groups:\n  a: {count: 1, sight: true}", ":2:24:", "finite"},
        {"dt: 0,5", ":1:5:", "decimals take a point"},
        {"seed: 1\nsteps: 2\nseed: 3", ":3:1:", "duplicate key `seed`: it is also on line 1"},
        {"groups:\n  a: {count: 1, behaviors: {}, behaviours: {}}", ":2:32:", "duplicate key"},
        {"groups:\n  a: {start: {file: absent.csv}}", ":2:21:", "there is no file `absent.csv`"},

        {"groups:\n  a: {sight: 1}", ":2:3:", "needs a `count`"},
        {"groups:\n  a: {count: 1, body: inertail}", ":2:23:", "did you mean `inertial`?"},
        {"groups:\n  a: {count: 1, behaviors: {cohesoin: 1}}", ":2:29:", "did you mean `cohesion`?"},
        {"groups:\n  a: {count: 1, behaviors: {cohesion: 1}}", ":2:29:", "needs a `radius`, or a `sight`"},
        {"groups:\n  a: {count: 1, behaviors: {seek: 1}}", ":2:29:", "needs `target`"},
        {"groups:\n  a: {count: 1, behaviors: {seek: {target: b}}}", ":2:44:", "no group or target `b`"},
        {"groups:\n  a: {count: 1, body: {min_speed: 2, max_speed: 1}}", ":2:49:", "below `min_speed`"},
        {"groups:\n  a: {count: 3, start: {positions: [[0, 0]]}}", ":2:14:", "the start lists 1"},
        {"groups:\n  a: {count: 3, start: {density: 1, ball: 2}}", ":2:43:", "both `density` and `ball`"},
        {"groups:\n  a.b: {count: 3}", ":2:3:", "no `.`"},
        {"world: {size: [4, 4], edges: walls}\ngroups: {a: {start: {positions: [[3, 0]]}}}",
         ":2:34:", "outside the walls"},
        {"world: {size: [4, 4], edges: wrap}\ngroups: {a: {count: 99, start: {density: 1}}}", ":2:32:", "does not fit"},
        {"world: {size: [4, 4]}\ntargets: {a: [1, 2, 3]}", ":2:14:", "3 numbers in a 2-D world"},
        {"targets: {a: [min(t, 4), 1]}", ":1:15:", "put the whole expression in quotes"},
        {"world: {edges: wrap}", ":1:16:", "needs a `size`"},
        {"world: {edges: torus}", ":1:16:", "`open`, `wrap`, `walls`"},
        {"targets: {a: [0, 0]}\ngroups: {a: {count: 1}}", ":2:10:", "name of a target too"},
        {"targets: {a: [1 / t, 0]}", ":1:", "non-finite"},
        {"groups: {a: {count: 1}}\nmeasures: [a.sped]", ":2:12:", "did you mean `speed`?"},
        {"groups: {a: {count: 1}}\nmeasures: [a.neighbors]", ":2:12:", "needs a group with a `sight`"},
        {"groups: {a: {count: 1}}\nstop_when: t > 1 and b.count < 2", ":2:22:", "nothing is called `b`"},
        {"stop_when: t = 1", ":1:14:", "compare with `==`"},
        {"stop_when: 1 < t < 2", ":1:", "join two comparisons"},
        {"stop_when: sine(t)", ":1:12:", "did you mean `sin`?"},
        {"stop_when: (t", ":1:14:", "expected `)`"},
        {"events: [{step: 1, set: {seed: 2}}]", ":1:26:", "cannot change during a run"},
        {"events: [{step: 1, set: {dt: -2}}]", ":1:30:", "above 0"},
        {"events: [{set: {dt: 2}}]", ":1:10:", "either `step` or `when`"},
        {"groups: {a: {count: 1}}\nevents: [{step: 1, remove: {count: 1, share: 1}}]", ":2:20:", "exactly one of"},
        {"world:\n\tsize: [1, 1]", ":2:1:", "spaces, not tabs"},
        {"world:\u00a0{size: [1, 1]}\nseed: 1\nb: c: d", "test.yaml:", "line 1 has a no-break space"},
        {"a: [1, 2", ":", "not valid YAML"},
        {"", ":1:1:", "empty"},
        {"steps: 1\n---\nsteps: 2", ":3:1:", "a second starts here"},
        {"a: &a [*a]", ":1:8:", "anchor"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) assert_refused(cases[i][0], cases[i][1], cases[i][2]);
}

TEST(more_agents_than_memory_are_refused_before_any_is_made) {
    char text[4096] = "groups:\n";
    for (int i = 100; i < 200; i++) snprintf(text + strlen(text), 32, "  %d: {count: 2e9}\n", i);
    assert_refused(text, ":16: ", "GB of memory");
}

TEST(runaway_nesting_and_aliases_are_refused) {
    char text[4096] = "a0: &a0 [x, x, x, x, x, x, x, x, x]\n";
    for (int i = 1; i < 12; i++) {
        snprintf(text + strlen(text), 32, "a%d: &a%d [", i, i);
        for (int copy = 0; copy < 9; copy++)
            snprintf(text + strlen(text), 16, "*a%d%s", i - 1, copy < 8 ? ", " : "]\n");
    }
    assert_refused(text, "test.yaml:", "aliases expand");
    memset(text, '[', 2000);
    assert_refused(text, "test.yaml:1:", "nested more than");
    memset(text, '(', 2000), memcpy(text, "stop_when: ", 12), text[11] = '(', text[2000] = '\0';
    assert_refused(text, "test.yaml:1:", "too many operations");
}

TEST(expressions_follow_the_usual_precedence) {
    const struct {
        const char *text;
        double value;
    } cases[] = {{"1 + 2 * 3 - 4 / 8", 6.5},
                 {"-2 ^ 2", -4},
                 {"2 ^ 3 ** 2", 512},
                 {"2 ^ -1", 0.5},
                 {"2 * -3", -6},
                 {"-7 % 3", 2},
                 {"1 < 2 and not 3 <= 2", 1},
                 {"1 or 0 and 0", 1},
                 {"not 1 == 2", 1},
                 {"180 deg", PI},
                 {"90° + .5e1", PI / 2 + 5},
                 {"max(abs(-3), hypot(3, 4)) + floor(1.5)", 6},
                 {"atan2(1, 1) * 4 - pi", 0},
                 {"1_000 != 1e3", 0}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        double value;
        Error error;
        require(value_number(&(Parameters){0}, &(Node){.text = cases[i].text}, "x", &value, &error), "%s",
                error.message);
        assert_near(value, cases[i].value, 1e-12);
    }
}

static uint64_t digest_of(ThrongScenario *scenario) {
    ThrongWorld *world = world_of(scenario, 1, NULL);
    run_steps(world, 5);
    uint64_t digest = throng_world_digest(world);
    throng_world_destroy(world);
    return digest;
}

#define FLOCK(body, behaviors)                                                                                         \
    "{world: {size: [9, 9]}, groups: {a: {count: 30, sight: 2, body: " body ", behaviors: {" behaviors "}}}}"
#define USUAL_FLOCK FLOCK("{min_speed: 1, max_speed: 2}", "cohesion: 0.1, alignment: {weight: 0.2, radius: 1}")

TEST(setting_a_path_equals_editing_the_file) {
    const char *const cases[][3] = {
        {"groups.a.behaviors.cohesion.radius", "1",
         FLOCK("{min_speed: 1, max_speed: 2}",
               "cohesion: {weight: 0.1, radius: 1}, alignment: {weight: 0.2, radius: 1}")},
        {"groups.a.behaviours.alignment", "0.5",
         FLOCK("{min_speed: 1, max_speed: 2}", "cohesion: 0.1, alignment: {weight: 0.5, radius: 1}")},
        {"groups.a.behaviors.wander.jitter", "1",
         FLOCK("{min_speed: 1, max_speed: 2}",
               "cohesion: 0.1, alignment: {weight: 0.2, radius: 1}, wander: {jitter: 1}")},
        {"groups.a.body.speed", "3", FLOCK("{speed: 3}", "cohesion: 0.1, alignment: {weight: 0.2, radius: 1}")},
        {"groups.a.body.min_speed", "null",
         FLOCK("{max_speed: 2}", "cohesion: 0.1, alignment: {weight: 0.2, radius: 1}")},
        {"groups.a.body.kind", "direct",
         FLOCK("{kind: direct, min_speed: 1, max_speed: 2}", "cohesion: 0.1, alignment: {weight: 0.2, radius: 1}")},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        ThrongScenario *scenario = scenario_from(USUAL_FLOCK);
        assert_int_equal(throng_scenario_set(scenario, cases[i][0], cases[i][1], NULL), THRONG_OK);
        uint64_t digest = digest_of(scenario);
        assert_true(digest == digest_of(scenario_from("%s", cases[i][2])) &&
                    digest != digest_of(scenario_from(USUAL_FLOCK)));
    }
}

TEST(a_misspelt_path_adds_nothing) {
    ThrongScenario *scenario = scenario_from(USUAL_FLOCK);
    ThrongError error;
    assert_int_equal(throng_scenario_set(scenario, "groups.b.count", "5", &error), THRONG_BAD_INPUT);
    assert_contains(error.message, "groups.b.count=5: there is no `b` in `groups`");
    assert_int_equal(throng_scenario_set(scenario, "groups.a.behaviors.cohesion.wieght", "5", &error),
                     THRONG_BAD_INPUT);
    assert_contains(error.message, "did you mean `weight`?");
    assert_true(digest_of(scenario) == digest_of(scenario_from(USUAL_FLOCK)));
}

TEST(a_refused_live_change_leaves_the_run_as_it_was) {
    ThrongWorld *world = world_from(USUAL_FLOCK);
    const char *const refused[][2] = {{"groups.a.body.max_speed", "0.5"},
                                      {"groups.a.count", "3"},
                                      {"groups.a.sight", "null"},
                                      {"groups.a.behaviors.cohesion.groups", "b"},
                                      {"targets.pointer.at", "[1 / t, 0]"}};
    for (size_t i = 0; i < COUNT_OF(refused); i++)
        assert_int_equal(throng_world_set(world, refused[i][0], refused[i][1], NULL), THRONG_BAD_INPUT);
    run_steps(world, 5);
    assert_true(throng_world_digest(world) == digest_of(scenario_from(USUAL_FLOCK)));
    throng_world_destroy(world);
}

TEST(json_anchors_and_other_spellings_read_alike) {
    uint64_t plain = digest_of(scenario_from("groups: {a: {count: 10, sight: 2, behaviors: {cohesion: 1}}, b: {count: "
                                             "20, sight: 2, behaviors: {cohesion: 1}}}"));
    assert_true(plain == digest_of(scenario_from("groups:\r\n  a: &flock {count: 1e1, sight: 2, behaviours: {cohesion: "
                                                 "}}\r\n  b: {<<: *flock, count: 2_0}\r\n")));
    assert_true(plain == digest_of(scenario_from(
                             "{\"groups\":{\"a\":{\"count\":10,\"sight\":2,\"behaviors\":{\"cohesion\":1}},\n"
                             "\t\"b\":{\"count\":20,\"sight\":2.0,\"behaviors\":{\"cohesion\":{}}}}}")));
}

TEST(scaling_keeps_the_density_and_every_group) {
    ThrongScenario *scenario = scenario_from(
        "{world: {size: [10, 20, 30]}, groups: {a: {count: 797}, b: {count: 3, start: {ball: 4, at: [2, 0, 0]}}}}");
    assert_int_equal(throng_scenario_scale(scenario, 100, NULL), THRONG_OK);
    ThrongWorld *world = world_of(scenario, 1, NULL);
    const Start *start = &group_settings(world, &world->stage.groups[1])->start;
    assert_true(throng_world_agent_count(world, 0) == 99 && throng_world_agent_count(world, 1) == 1);
    assert_near(world->stage.space.box.size[2], 15, 1e-6);
    assert_near(start->ball, 2, 1e-12);
    assert_near(start->at.v[0], 1, 1e-12);
    throng_world_destroy(world);
}

TEST(random_starts_fill_their_regions_evenly) {
    const struct {
        const char *world, *start;
        double gyration;
    } cases[] = {{"size: [30, 40]", "", 50 / sqrt(12)},       {"", "density: 2", 100 / sqrt(6)},
                 {"dimensions: 3", "density: 20", 5},         {"", "ball: 8, at: [5, 5]", 8 / sqrt(2)},
                 {"dimensions: 3", "ball: 8", 8 * sqrt(0.6)}, {"", "gaussian: [3, 4]", 5}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        ThrongWorld *world = world_from("{world: {%s}, groups: {a: {count: 20000, body: {speed: 2}, start: {%s}}}}",
                                        cases[i].world, cases[i].start);
        assert_near(measure_of(world, "a.gyration") / cases[i].gyration, 1, 0.015);
        assert_near(measure_of(world, "a.polarization"), 0, 0.02);
        assert_near(measure_of(world, "a.speed"), 2, 1e-5);
        throng_world_destroy(world);
    }
}

TEST(tables_read_alike_however_they_were_saved) {
    const char *tables[] = {
        "x,y,vx,vy\n1.5,2,0,-1\n3,4,0.25,0\n",
        "\xef\xbb\xbfStart, as measured\r\n\r\nVY;Y;vx; X ;\r\n-1;2;0;1,5;\r\n;;;;\r\n0;4;0,25;\"3\";\r\n",
        "x\ty\tz\tvx\tvy\n1.5\t2\t0\t0\t\u22121\n3e0\t4\t\t.25\t0",
        "step,group,id,x,y,vx,vy\n0,a,0,9,9,9,9\n5,\"b, c\",7,9,9,9,9\n5,a,0,1.5,2,0,-1\n5,a,1,3,4,0.25,0\n",
        "group,x,y,vx,vy\nother,1.5,2,0,-1\nother,3,4,0.25,0\n",
    };
    for (size_t i = 0; i < COUNT_OF(tables); i++) {
        ThrongWorld *world = world_from("groups: {a: {start: {file: %s}}}", scratch_file("start.csv", tables[i]));
        assert_int_equal(throng_world_agent_count(world, 0), 2);
        assert_vec(read_vector(world, 0, THRONG_POSITION, 0), 1.5, 2, 0, 0);
        assert_vec(read_vector(world, 0, THRONG_VELOCITY, 0), 0, -1, 0, 0);
        assert_vec(read_vector(world, 0, THRONG_VELOCITY, 1), 0.25, 0, 0, 0);
        throng_world_destroy(world);
    }
}

TEST(a_bad_table_is_refused_at_its_cell) {
    const char *const cases[][3] = {{"x,y\n1,2\n3,nan\n", "start.csv:3:3:", "finite"},
                                    {"x,y\n1,5,2,5\n", "start.csv:2:5:", "4 cells"},
                                    {"x\ty\n1,234\t2\n", "start.csv:2:1:", "fraction or thousands"},
                                    {"a,b\n1,2\n", "start.csv:1:1:", "column `x`"},
                                    {"x,y,vx\n1,2,3\n", "start.csv:1:1:", "`vy`"},
                                    {"x,y\n\n", "start.csv:1:1:", "no rows"},
                                    {"x,y,z\n1,2,3\n", "start.csv:2:1:", "2-D"},
                                    {"x,y\n1,\"2\n", "start.csv:2:3:", "never closed"},
                                    {"group,x,y\nb,1,2\nc,1,2\n", "test.yaml:1:", "none is `a`"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        char yaml[256];
        snprintf(yaml, sizeof yaml, "groups: {a: {start: {file: %s}}}", scratch_file("start.csv", cases[i][0]));
        assert_refused(yaml, cases[i][1], cases[i][2]);
    }
}

TEST(targets_follow_expressions_waypoints_and_groups) {
    ThrongWorld *world =
        world_from("targets:\n  row: {count: 3, at: [k * t, step]}\n"
                   "  patrol: {waypoints: [[0, 0], [3, 0], [3, 4]], speed: 4.25, loop: true}\n"
                   "  stop: {waypoints: [[0, 0], [1, 1]]}\n  escort: {follow: a, at: [0, 10]}\n"
                   "groups: {a: {start: {positions: [[0, 0], [2, 0]], velocities: [[1, 0], [3, 0]]}}}\ndt: 0.5");
    run_steps(world, 4);
    const Target *targets = world->stage.targets;
    assert_true(targets[0].position[2][0] == 6 && targets[0].position[2][1] == 4 && targets[0].velocity[2][0] == 3);
    assert_near(targets[1].position[0][0], 2.1, 1e-12);
    assert_near(targets[1].position[0][1], 2.8, 1e-12);
    assert_true(targets[2].position[0][0] == 1 && targets[2].velocity[0][0] == 0);
    assert_true(targets[3].position[0][0] == 5 && targets[3].position[0][1] == 10 && targets[3].velocity[0][0] == 2);
    throng_world_destroy(world);
}

TEST(events_fire_once_and_in_order) {
    ThrongWorld *world =
        world_from("groups: {a: {count: 1, body: {speed: 1}}}\nstop_when: a.speed > 6.5\nevents:\n"
                   "  - {step: 2, set: {groups.a.body.speed: 9}}\n"
                   "  - {when: t >= 2, set: {groups.a.body.speed: 3, dt: 0.25}}\n"
                   "  - {step: 3, set: {groups.a.body.speed: 5}}\n"
                   "  - {when: a.speed > 4, set: {groups.a.body.min_speed: 7, groups.a.body.max_speed: 7}}\n");
    const double speeds[] = {1, 1, 3, 5, 7};
    for (size_t step = 0; step < COUNT_OF(speeds); step++) {
        assert_int_equal(throng_world_progress(world), THRONG_RUNNING);
        run_steps(world, 1);
        assert_near(measure_of(world, "a.speed"), speeds[step], 1e-5);
    }
    assert_int_equal(throng_world_progress(world), THRONG_STOPPED);
    assert_near(throng_world_time(world), 2.75, 0);
    throng_world_destroy(world);
}

static void assert_fired(const ThrongWorld *world, const char *expected) {
    const ThrongEvent *const *events;
    Text told = {0};
    assert_int_equal(throng_world_events(world, &events, NULL), THRONG_OK);
    for (const ThrongEvent *const *event = events; *event; event++)
        text_printf(&told, "%d at %d: %s\n", (*event)->index, (int)(*event)->step, (*event)->actions);
    assert_string_equal(text_string(&told), expected);
    text_free(&told);
    throng_free(events);
}

TEST(a_world_and_its_copy_list_the_events_that_fired_until_a_reset) {
    ThrongWorld *copy, *world = world_from("groups: {a: {count: 9}}\nevents:\n"
                                           "  - {when: a.count < 9, set: {dt: 0.5, groups.a.sight: 2}}\n"
                                           "  - {step: 2, remove: {count: 3}}\n  - {step: 5, add: {count: 1}}\n");
    const char *fired = "1 at 2: remove 3 of a\n0 at 3: dt = 0.5; groups.a.sight = 2\n";
    run_steps(world, 5);
    assert_fired(world, fired);
    assert_int_equal(throng_world_copy(world, NULL, &copy, NULL), THRONG_OK);
    assert_fired(copy, fired);
    assert_int_equal(throng_world_reset(world, 1, NULL), THRONG_OK);
    assert_fired(world, "");
    throng_world_destroy(copy);
    throng_world_destroy(world);
}

TEST(a_rule_that_starts_with_die_when_can_change_it) {
    ThrongWorld *world = world_from("groups: {a: {count: 9, behaviors: {rule: {die_when: 0},\n"
                                    "  drift: {kind: rule, steer: [1, 0]}}}}");
    const char *const conditions[] = {"id < 2", "id == 5", "0"};
    const double counts[] = {7, 6, 6};
    for (size_t i = 0; i < COUNT_OF(counts); i++) {
        set_live(world, "groups.a.behaviors.rule.die_when", conditions[i]);
        run_steps(world, 1);
        assert_near(measure_of(world, "a.count"), counts[i], 0);
    }
    ThrongError error;
    assert_int_equal(throng_world_set(world, "groups.a.behaviors.drift.die_when", "1", &error), THRONG_BAD_INPUT);
    assert_contains(error.message, "`drift` started without a `die_when`");
    run_steps(world, 1);
    assert_near(measure_of(world, "a.count"), 6, 0);
    throng_world_destroy(world);
}

TEST(events_fail_remove_and_add_agents) {
    ThrongWorld *world =
        world_from("groups: {a: {count: 100, body: {speed: 1}, measure_failed: false}}\nevents:\n"
                   "  - {step: 0, remove: {id: [0, 99]}}\n  - {step: 1, remove: {count: 18}, fail: {share: 0}}\n"
                   "  - {step: 2, fail: {share: 0.25, what: motors}}\n  - {step: 3, fail: {count: 10, what: motors}}\n"
                   "  - {step: 4, add: {start: {positions: [[7, 7]], headings: [0]}}}\n");
    const double working[] = {98, 80, 60, 50, 51};
    for (size_t step = 0; step < COUNT_OF(working); step++) {
        run_steps(world, 1);
        assert_near(measure_of(world, "a.count"), working[step], 0);
        assert_near(measure_of(world, "a.speed"), 1, 1e-6);
    }
    uint32_t ids[81], still = 0;
    Vec *velocities = read_vectors(world, 0, THRONG_VELOCITY);
    for (int i = 0; i < 81; i++) still += velocities[i].x == 0 && velocities[i].y == 0;
    assert_true(still == 30 && measure_of(world, "a.failed") == 30);
    assert_int_equal(throng_world_read(world, 0, THRONG_ID, ids, 0, NULL), THRONG_OK);
    assert_true(ids[0] > 0 && ids[79] < 99 && ids[80] == 100);
    assert_vec(read_vector(world, 0, THRONG_POSITION, 80), 8, 7, 0, 1e-6);
    free(velocities);
    throng_world_destroy(world);
}

TEST(a_run_that_turns_non_finite_names_the_step_agent_and_behaviour) {
    ThrongWorld *world =
        world_from("groups:\n  a:\n    sight: 2\n    start: {positions: [[50, 50], [0, 0], [1, 0]]}\n    behaviors:\n"
                   "      alignment: 1\n      shove: {kind: separation, weight: 0}\n"
                   "events: [{step: 3, set: {groups.a.behaviors.shove.weight: 1e300}}]");
    ThrongError error;
    run_steps(world, 3);
    assert_int_equal(throng_world_step(world, &error), THRONG_RUN_FAILED);
    assert_contains(error.message, "test.yaml:7:7: step 4: agent 0 of `a` turned non-finite");
    assert_contains(error.message, "behaviour `shove`");
    assert_true(throng_world_progress(world) == THRONG_FAILED && throng_world_steps(world) == 3);
    assert_int_equal(throng_world_step(world, &error), THRONG_RUN_FAILED);
    throng_world_destroy(world);
}

static void keep_warning(void *context, ThrongLogKind kind, const char *line) {
    if (kind == THRONG_LOG_WARNING) snprintf(context, 512, "%s", line);
}

TEST(a_world_too_large_for_floats_gets_a_warning) {
    char warning[512] = "";
    ThrongScenario *scenario = scenario_from("{world: {size: [1e8, 1e8]}, groups: {a: {count: 9, body: {speed: 1}}}}");
    ThrongWorld *world;
    assert_int_equal(
        throng_world_create(scenario, &(ThrongOptions){sizeof(ThrongOptions), .log = keep_warning, .context = warning},
                            &world, NULL),
        THRONG_OK);
    assert_contains(warning, "too coarse");
    throng_world_destroy(world), throng_scenario_destroy(scenario);
}
