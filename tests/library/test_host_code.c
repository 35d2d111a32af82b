/* Behaviours, functions and sensors that the host writes in C. */
#include "support/worlds.h"

#include <stdio.h>

#define OK(call) require(!(call), "%s", error.message)

static ThrongError error;

static void cohere(void *context UNUSED, const ThrongAgent *agent, float vector[3]) {
    const ThrongNeighbors *near = throng_agent_neighbors(agent);
    for (size_t i = 0; i < near->count; i++)
        for (int axis = 0; axis < 3; axis++)
            vector[axis] +=
                (near->offset[i][axis] + near->velocity[i][axis] - agent->velocity[axis]) / (float)near->count;
}

static void jitter(void *context, const ThrongAgent *agent, float vector[3]) {
    for (int axis = 0; axis < 3; axis++) vector[axis] = *(const float *)context * (float)throng_agent_random(agent);
}

static ThrongWorld *world_with_behaviors(ThrongScenario *scenario, int threads, const char *simd) {
    static float one = 1;
    OK(throng_scenario_add_behavior(scenario, "cohere", cohere, NULL, &error));
    OK(throng_scenario_add_behavior(scenario, "jitter", jitter, &one, &error));
    return world_of(scenario, threads, simd);
}

TEST(a_behavior_sees_what_a_native_rule_sees) {
    const char *const worlds[] = {"{size: [40, 30], edges: wrap}", "{size: [20, 20, 20], edges: walls}"};
    const char *const reaches[] = {"",
                                   "radius: 6, view: 2",
                                   "groups: [a, b]",
                                   "radius: 2, groups: b",
                                   "nearest: 5",
                                   "nearest: 7, radius: 2, view: 4, groups: [a, b]"};
    for (int variant = 0; variant < 12; variant++) {
        const char *format = "world: %s\ngroups: {b: {count: 200}, a: {count: 600, sight: 3, start: {speed: 1}, "
                             "behaviors: {%s, separation: {weight: 0.1, nearest: 9}}}}";
        char own[200], native[200];
        snprintf(own, sizeof own, "pull: {kind: host, function: cohere, weight: 0.5, %s}", reaches[variant / 2]);
        snprintf(native, sizeof native, "cohesion: {weight: 0.5, %s}, alignment: {weight: 0.5, %s}",
                 reaches[variant / 2], reaches[variant / 2]);
        ThrongWorld *hosted = world_with_behaviors(scenario_from(format, worlds[variant % 2], own), 1, NULL);
        ThrongWorld *plain = world_from(format, worlds[variant % 2], native);
        run_steps(hosted, 1), run_steps(plain, 1);
        Vec *got = read_vectors(hosted, 1, THRONG_VELOCITY), *wanted = read_vectors(plain, 1, THRONG_VELOCITY);
        for (int i = 0; i < 600; i++) assert_vec(got[i], wanted[i].x, wanted[i].y, wanted[i].z, 1e-5);
        free(got), free(wanted);
        throng_world_destroy(hosted), throng_world_destroy(plain);
    }
}

TEST(a_behavior_repeats_on_any_threads_and_draws_evenly) {
    uint64_t digests[3];
    for (int i = 0; i < 3; i++) {
        ThrongWorld *world = world_with_behaviors(
            scenario_from("groups: {a: {count: 5000, sight: 2, behaviors: {cohere: host, jitter: host}},\n"
                          "  b: {count: 4000, body: direct, behaviors: {jitter: host, cohere: host}}}"),
            1 + i, i == 1 ? "scalar" : NULL);
        run_steps(world, 4);
        digests[i] = throng_world_digest(world);
        /* The mean length of a uniform point of the unit square. */
        assert_near(measure_of(world, "b.speed"), (sqrt(2) + asinh(1)) / 3, 0.015);
        throng_world_destroy(world);
    }
    assert_true(digests[0] == digests[1] && digests[0] == digests[2]);
}

/* Its vector depends on the order of the unsorted list. It is NaN, which fails the step, if that is not the sorted
 * list's neighbours over again. */
static void weigh_by_place(void *context UNUSED, const ThrongAgent *agent, float vector[3]) {
    const ThrongNeighbors *any = throng_agent_neighbors_unsorted(agent);
    const ThrongNeighbors *sorted = throng_agent_neighbors(agent);
    size_t matches = 0;
    for (size_t j = 0; j < sorted->count; j++) {
        size_t i = 0;
        while (i < any->count && any->id[i] != sorted->id[j]) i++;
        if (i == any->count) continue;
        bool is_same = any->group[i] == sorted->group[j] && any->distance[i] == sorted->distance[j];
        for (int axis = 0; axis < 3; axis++) {
            is_same &= any->offset[i][axis] == sorted->offset[j][axis];
            is_same &= any->velocity[i][axis] == sorted->velocity[j][axis];
            vector[axis] += any->offset[i][axis] / (float)(i + 9);
        }
        matches += is_same;
    }
    if (matches != sorted->count || matches != any->count) vector[0] = NAN;
}

TEST(an_unsorted_list_has_the_same_neighbors_in_an_order_that_repeats) {
    const char *const groups[] = {"behaviors: {weigh: {kind: host, weight: 0, radius: 3, groups: [a, b]}}",
                                  "behaviors: {weigh: {kind: host, weight: 0, nearest: 5}}",
                                  "sight: 2, behaviors: {weigh: {kind: host, weight: 0, view: 3}}",
                                  "update: shuffled, sight: 2, behaviors: {weigh: {kind: host, weight: 0}}"};
    for (int variant = 0; variant < 8; variant++) {
        uint64_t digests[2];
        for (int way = 0; way < 2; way++) {
            ThrongScenario *scenario = scenario_from(
                "{world: {size: [%s], edges: wrap}, groups: {b: {count: 90}, a: {count: 1100, body: {speed: 1}, %s}}}",
                variant % 2 ? "50, 40" : "20, 20, 15", groups[variant / 2]);
            OK(throng_scenario_add_behavior(scenario, "weigh", weigh_by_place, NULL, &error));
            ThrongWorld *world = world_of(scenario, 1 + way, way ? "scalar" : NULL);
            /* A query gives cells to groups that have none. */
            const ThrongNeighbors *found;
            if (way) OK(throng_world_query(world, THRONG_ALL_GROUPS, (float[3]){0}, 7, &found, &error));
            set_live(world, "groups.a.behaviors.weigh.weight", "1");
            run_steps(world, 2);
            digests[way] = throng_world_digest(world);
            throng_world_destroy(world);
        }
        require(digests[0] == digests[1], "variant %d differs", variant);
    }
}

static void face_heading(void *context UNUSED, const ThrongAgent *agent, float vector[3]) {
    vector[0] = 2 * cosf(agent->heading);
    vector[1] = 2 * sinf(agent->heading);
}

TEST(a_behavior_is_told_each_agents_heading) {
    ThrongScenario *scenario = scenario_from("groups: {a: {count: 300, start: {speed: 1}, behaviors: {face: host}}}");
    OK(throng_scenario_add_behavior(scenario, "face", face_heading, NULL, &error));
    ThrongWorld *world = world_of(scenario, 1, NULL);
    Vec *before = read_vectors(world, 0, THRONG_VELOCITY);
    run_steps(world, 1);
    Vec *after = read_vectors(world, 0, THRONG_VELOCITY);
    for (int i = 0; i < 300; i++) assert_vec(after[i], 3 * before[i].x, 3 * before[i].y, 0, 1e-5);
    free(before), free(after);
    throng_world_destroy(world);
}

TEST(a_behavior_that_is_missing_or_wild_is_named) {
    static float wild = NAN;
    assert_refused("groups: {a: {count: 1, behaviors: {\n  swirl: host}}}",
                   "test.yaml:2:", "not supplied a behaviour `swirl`");
    ThrongScenario *scenario = scenario_from("groups: {a: {count: 1, behaviors: {swirl: host}}}");
    OK(throng_scenario_add_behavior(scenario, "swirl", jitter, &wild, &error));
    assert_int_equal(throng_scenario_add_behavior(scenario, "swirl", jitter, NULL, NULL), THRONG_BAD_INPUT);
    ThrongWorld *world = world_of(scenario, 1, NULL);
    assert_int_equal(throng_world_step(world, &error), THRONG_RUN_FAILED);
    assert_contains(error.message, "under the behaviour `swirl`");
    throng_world_destroy(world);
}

/* ---- For scripts ---- */

static void describe(void *context, const ThrongAgent *robot, ThrongCall *call) {
    ++*(int *)context;
    const ThrongNeighbors *near = throng_agent_neighbors(robot);
    throng_call_give_float(call, "at.x", robot->position[0]);
    throng_call_give_integer(call, "at.step", (int32_t)robot->step);
    for (size_t i = 0; i < near->count; i++) {
        char field[40];
        snprintf(field, sizeof field, "near.%zu", i);
        throng_call_give_integer(call, field, (int32_t)near->id[i]);
    }
}

static void pick(void *context UNUSED, const ThrongAgent *robot UNUSED, ThrongCall *call) {
    const char *field = throng_call_text(call, 1, NULL), *text = throng_call_text(call, 0, field);
    double number = throng_call_number(call, 0, field);
    if (number < 0) throng_call_fail(call, "that is negative");
    if (text) throng_call_give_text(call, NULL, text);
    if (!isnan(number)) throng_call_give_float(call, NULL, (float)number);
}

static void draw(void *context UNUSED, const ThrongAgent *robot, ThrongCall *call) {
    throng_call_give_float(call, NULL, (float)throng_agent_random(robot));
}

typedef struct Rig {
    ThrongScenario *scenario;
    ThrongOptions options;
    ThrongWorld *world;
    int readings;
    char log[1000];
} Rig;

static void keep_line(void *context, ThrongLogKind kind UNUSED, const char *line) {
    Rig *rig = context;
    snprintf(rig->log + strlen(rig->log), sizeof rig->log - strlen(rig->log), "%s\n", line);
}

/* One robot, a bird within its sight and one beyond. */
static void rig_up(Rig *rig, const char *script) {
    *rig = (Rig){scenario_from("groups: {r: {body: foot-bot, start: {positions: [[2, 0]]}, behaviors: {script: '%s'}},"
                               " b: {start: {positions: [[9, 0], [3, 0]]}}}",
                               scratch_file("rig.bzz", script)),
                 {sizeof(ThrongOptions), 1, .log = keep_line, .context = rig}};
    OK(throng_scenario_add_sensor(rig->scenario, "radar", describe, &rig->readings, &error));
    OK(throng_scenario_add_sensor(rig->scenario, "goto", draw, NULL, &error));
    const char *const names[] = {"pick", "arm.hand.pick", "battery", "gripper_lock", "math.pick", "pose.pick"};
    for (size_t i = 0; i < sizeof names / sizeof *names; i++)
        OK(throng_scenario_add_function(rig->scenario, names[i], pick, NULL, &error));
    OK(throng_world_create(rig->scenario, &rig->options, &rig->world, &error));
}

static void rig_down(Rig *rig) { throng_world_destroy(rig->world), throng_scenario_destroy(rig->scenario); }

TEST(a_function_takes_and_gives_values) {
    Rig rig;
    rig_up(&rig,
           "T = {.a = {.b = 'deep'}, .0 = 7}\nlog(pick(1.5), ' ', pick('x'), ' ', pick(), ' ', pick(T), ' ', "
           "pick(T, 'a.b'), ' ', pick(T, '0'), ' ', pick(T, 'a.b.c'), ' ', arm.hand.pick(2), math.pick(math.abs(-3)))\n"
           "function step() {\n  pick(-1) }");
    assert_string_equal(rig.log, "[0] 0: 1.5 x [nil] [nil] deep 7 [nil] 23\n");
    assert_int_equal(throng_world_step(rig.world, &error), THRONG_RUN_FAILED);
    assert_contains(error.message, "rig.bzz:4:");
    assert_contains(error.message, "`pick`: that is negative (robot 0, step 1)");
    rig_down(&rig);
}

TEST(the_host_replaces_a_robots_own_names) {
    Rig rig;
    rig_up(&rig, "function init() { first = goto }\n"
                 "function step() { log(battery(1), gripper_lock(2), pose.pick(3), type(goto), goto != first) }");
    run_steps(rig.world, 1);
    assert_string_equal(rig.log, "[1] 0: 123float1\n");
    rig_down(&rig);
}

TEST(a_sensor_is_read_once_in_a_step_that_wants_it) {
    Rig rig;
    rig_up(&rig, "n = 0 function step() { n = n + 1\n"
                 "if (n % 2) log(radar.at.x, ' ', radar.at.step, ' ', size(radar.near), ' ', radar.near[0]) }");
    run_steps(rig.world, 4);
    assert_string_equal(rig.log, "[1] 0: 2 0 1 2\n[3] 0: 2 2 1 2\n");
    assert_int_equal(rig.readings, 2);
    rig_down(&rig);
}

TEST(a_snapshot_keeps_a_script_that_holds_the_hosts_function) {
    Rig rig;
    rig_up(&rig, "function init() { kept = gripper_lock } function step() { log(kept(5)) }");
    const void *bytes;
    size_t size;
    ThrongWorld *restored;
    OK(throng_world_snapshot(rig.world, &bytes, &size, &error));
    OK(throng_world_restore(rig.scenario, &rig.options, bytes, size, &restored, &error));
    run_steps(restored, 1);
    assert_string_equal(rig.log, "[1] 0: 5\n");
    throng_world_destroy(restored);
    rig_down(&rig);
}

TEST(robots_that_come_and_go_run_init_and_destroy) {
    Rig rig;
    rig_up(&rig, "function init() { log('at ', pose) log(radar.at.x) } function destroy() { log('gone') }");
    rig.log[0] = '\0';
    OK(throng_world_add(rig.world, 0, 1, &(Vec){5, 5}, &(Vec){0, 0.1f}, 0, NULL, &error));
    OK(throng_world_remove(rig.world, 0, 1, &(uint32_t){0}, &error));
    assert_contains(rig.log, "[0] 3: 5\n[0] 0: gone\n");
    float heading;
    OK(throng_world_read(rig.world, 0, THRONG_HEADING, &heading, 0, &error));
    assert_near(heading, M_PI / 2, 1e-6);
    rig_down(&rig);
}

TEST(a_world_whose_new_robots_found_no_room_can_be_measured) {
    ThrongWorld *world = world_from("groups: {r: {count: 2, body: foot-bot, behaviors: {script: '%s'}}}\n"
                                    "events: [{step: 0, add: {count: 3, start: {ball: 0.01}}}]",
                                    scratch_file("one.bzz", "x = 1"));
    assert_int_equal(throng_world_step(world, &error), THRONG_RUN_FAILED);
    assert_contains(error.message, "no room");
    assert_near(measure_of(world, "r.x.sum"), 2, 0);
    throng_world_destroy(world);
}

TEST(a_name_that_cannot_work_is_refused) {
    ThrongScenario *scenario = scenario_from("{}");
    OK(throng_scenario_add_function(scenario, "arm.lift", pick, NULL, &error));
    OK(throng_scenario_add_function(scenario, "arm.lifted", pick, NULL, &error));
    const char *const names[] = {"",    "2a",       "a b",         "a.", ".a",   "a:b",
                                 "arm", "arm.lift", "arm.lift.up", "id", "id.x", NULL};
    for (size_t i = 0; i < sizeof names / sizeof *names; i++)
        require(throng_scenario_add_function(scenario, names[i], pick, NULL, NULL) == THRONG_BAD_INPUT, "name %zu", i);
    assert_int_equal(throng_scenario_add_sensor(scenario, "arm.angle", pick, NULL, NULL), THRONG_BAD_INPUT);
    assert_int_equal(throng_scenario_add_sensor(scenario, "angle", NULL, NULL, NULL), THRONG_BAD_INPUT);
    throng_scenario_destroy(scenario);
}
