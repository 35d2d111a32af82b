/* The quick searches, for a target's nearest point and for the host's neighbours, against plain ones. */
#include "support/worlds.h"
#include "world/world.h"

#include <stdio.h>

static const char *const WORLDS[] = {"{size: [40, 32], edges: wrap}", "{size: [40, 32], edges: walls}",
                                     "{size: [16, 20, 12], edges: wrap}", "{size: [16, 20, 12], edges: open}"};

/* Whole numbers put many at the same distance, and some on one spot. */
static void put_on_lattice(ThrongWorld *world, int group) {
    Vec *places = read_vectors(world, group, THRONG_POSITION);
    for (Vec *v = places; v < places + throng_world_agent_count(world, group); v++)
        *v = (Vec){truncf(v->x), truncf(v->y), truncf(v->z)};
    write_vectors(world, group, THRONG_POSITION, places);
    free(places);
}

static ThrongWorld *seekers(int space, const char *points, const char *behavior) {
    ThrongWorld *world = world_from("{world: %s, targets: {t1: {count: 300, at: [%s%s]}}, groups: {a: {count: 203, "
                                    "body: {max_speed: 1}, behaviors: {%s}}}}",
                                    WORLDS[space], points, space < 2 ? "" : ", 'floor(k / 60)'", behavior);
    put_on_lattice(world, 0);
    return world;
}

TEST(an_index_finds_the_point_that_trying_them_all_does) {
    const char *const points[] = {"'30 * sin(k + t)', '25 * cos(3 * k)'",
                                  "'2 * floor(4 * sin(k))', '2 * floor(k / 40)'", "3, 't'"};
    const char *const behaviors[] = {"seek: {target: t1}", "pursue: {target: t1, radius: 2}",
                                     "arrive: {target: t1, radius: 5, slowing: 2}", "rule: {steer: toward(t1)}"};
    for (int variant = 0; variant < 4 * 3 * 4; variant++) {
        ThrongWorld *quick = seekers(variant % 4, points[variant / 4 % 3], behaviors[variant / 12]);
        ThrongWorld *plain = seekers(variant % 4, points[variant / 4 % 3], behaviors[variant / 12]);
        assert_non_null(stage_target(&quick->stage, "t1")->index);
        stage_target(&plain->stage, "t1")->index = NULL;
        run_steps(quick, 4);
        run_steps(plain, 4);
        require(throng_world_digest(quick) == throng_world_digest(plain), "variant %d differs", variant);
        throng_world_destroy(quick);
        throng_world_destroy(plain);
    }
}

static uint32_t try_every_point(const Target *target, const Box *box, const float from[3], float radius) {
    uint32_t nearest = NO_POINT;
    float least = radius * radius;
    for (uint32_t point = (uint32_t)target->count; point-- > 0;) {
        float place[3];
        float offset[3];
        target_place(target, box, point, place);
        FOR_AXES (axis, 3)
            offset[axis] = axis < box->dimensions ? box_shortest(box, axis, place[axis] - from[axis]) : 0;
        if (dot3(offset, offset) > least) continue;
        least = dot3(offset, offset);
        nearest = point;
    }
    return nearest;
}

/* Searchers wander in short steps, with a few leaps. Far from the origin, the tree's boxes overlap. */
static void search_along_a_walk(const Target *target, const Box *box, float middle, Dice *dice) {
    enum { COUNT = 101, ROOM = COUNT + MAX_LANES };
    static FindNearestPoints *const paths[] = {SIMD_ADDRESSES(find_nearest_points)};
    float from[3][ROOM] = {0};
    float radius = dice_below(dice, 3) ? INFINITY : 0.5f;
    uint32_t expected[COUNT];
    float at[3] = {0};
    for (int i = 0; i < COUNT; i++) {
        FOR_AXES (axis, box->dimensions) {
            float x =
                i % 19 ? at[axis] + (float)dice_between(dice, -0.4, 0.4) : middle + (float)dice_between(dice, -9, 9);
            from[axis][i] = at[axis] = box_confine(box, axis, x, 0);
        }
        expected[i] = try_every_point(target, box, at, radius);
    }
    for (Simd simd = 0; simd < SIMD_COUNT && simd_is_supported(simd); simd++) {
        uint32_t points[ROOM];
        float places[3][ROOM];
        PointSearch search = {{from[0], from[1], from[2]}, COUNT, radius, points, {places[0], places[1], places[2]}};
        paths[simd](target->index, box, &search);
        assert_memory_equal(points, expected, sizeof expected);
    }
}

TEST(searchers_that_walk_together_find_what_each_would_alone) {
    const char *const spreads[] = {"9 * sin(%d * k * k)", "floor(9 * sin(%d * k * k))", "9 * pow(sin(%d * k * k), 9)"};
    Dice dice = {2};
    for (int variant = 0; variant < 15; variant++) {
        int space = variant % 5;
        int middle = space == 4 ? 400000 : 0;
        char at[3][64];
        FOR_AXES (axis, 3) snprintf(at[axis], sizeof at[axis], spreads[variant / 5], axis + 1);
        ThrongWorld *world =
            world_from("{world: %s, targets: {t1: {count: 1500, at: ['%d + %s', '%d + %s'%s%s%s]}}, "
                       "groups: {a: {count: 1, behaviors: {seek: {target: t1}}}}}",
                       space < 4 ? WORLDS[space] : "{edges: open}", middle, at[0], middle, at[1],
                       space / 2 == 1 ? ", '" : "", space / 2 == 1 ? at[2] : "", space / 2 == 1 ? "'" : "");
        for (int walk = 0; walk < 3; walk++)
            search_along_a_walk(stage_target(&world->stage, "t1"), &world->stage.space.box, (float)middle, &dice);
        throng_world_destroy(world);
    }
}

TEST(toward_gives_each_target_and_axis_its_own) {
    ThrongWorld *world = world_from("{targets: {few: {at: [[3, 4], [90, 90]]}, many: {count: 99, at: [-1 - k, 20]}}, "
                                    "groups: {a: {count: 1, body: direct, behaviors: {rule: {steer: "
                                    "'toward(many).y * toward(few) + toward(many)'}}}}}");
    write_vectors(world, 0, THRONG_POSITION, &(Vec){0});
    run_steps(world, 1);
    assert_vec(read_vector(world, 0, THRONG_VELOCITY, 0), 58, 100, 0, 0);
    throng_world_destroy(world);
}

TEST(sorting_many_seekers_changes_no_result) {
    uint64_t digests[2];
    for (int is_plain = 0; is_plain < 2; is_plain++) {
        ThrongWorld *world =
            world_from("{world: %s, targets: {t1: {count: 70, at: ['15 * sin(k)', '15 * cos(3 * k)']}}, "
                       "groups: {a: {count: 3000, behaviors: {seek: {target: t1}, wander: 1}}}}",
                       WORLDS[0]);
        if (is_plain) stage_target(&world->stage, "t1")->index = NULL;
        uint32_t before = world->stage.groups->reorderings;
        run_steps(world, 18);
        assert_int_equal(world->stage.groups->reorderings - before, is_plain ? 0 : 2);
        digests[is_plain] = throng_world_digest(world);
        throng_world_destroy(world);
    }
    assert_true(digests[0] == digests[1]);
}

TEST(an_index_follows_its_points_through_a_snapshot) {
    const char *points = "'15 * sin(k + t)', '15 * cos(3 * k)'";
    ThrongWorld *world = seekers(0, points, "seek: {target: t1}");
    ThrongScenario *scenario = scenario_from("{world: %s, targets: {t1: {count: 300, at: [%s]}}, groups: {a: {count: "
                                             "203, body: {max_speed: 1}, behaviors: {seek: {target: t1}}}}}",
                                             WORLDS[0], points);
    run_steps(world, 3);
    const void *bytes;
    size_t size;
    ThrongWorld *restored;
    assert_int_equal(throng_world_snapshot(world, &bytes, &size, NULL), THRONG_OK);
    assert_int_equal(throng_world_restore(scenario, NULL, bytes, size, &restored, NULL), THRONG_OK);
    run_steps(world, 1);
    run_steps(restored, 1);
    assert_true(throng_world_digest(world) == throng_world_digest(restored));
    throng_scenario_destroy(scenario);
    throng_world_destroy(world);
    throng_world_destroy(restored);
}

static void assert_same_lists(const ThrongNeighbors *a, const ThrongNeighbors *b) {
    assert_int_equal(a->count, b->count);
    assert_memory_equal(a->id, b->id, a->count * sizeof *a->id);
    assert_memory_equal(a->group, b->group, a->count * sizeof *a->group);
    assert_memory_equal(a->distance, b->distance, a->count * sizeof *a->distance);
    assert_memory_equal(a->offset, b->offset, a->count * sizeof *a->offset);
    assert_memory_equal(a->velocity, b->velocity, a->count * sizeof *a->velocity);
}

/* A list that names no groups is made the plain way. */
static void compare_lists(const Stage *stage, Dice *dice) {
    NeighborList quick = {0};
    NeighborList plain = {0};
    for (size_t agent = 0; agent < stage->groups->count; agent += 7) {
        Gaze gaze = gaze_of_agent(stage->groups, agent, (float)dice_below(dice, agent % 5 ? 5 : 30));
        if (agent % 3 == 0) gaze_narrow(&gaze, stage->groups, agent, (float)dice_between(dice, -1, 1));
        gaze.is_unsorted = agent % 2;
        assert_true(neighbor_list_fill(&quick, stage, &gaze, (bool[]){true, true}, NULL));
        assert_true(neighbor_list_fill(&plain, stage, &gaze, NULL, NULL));
        assert_same_lists(&quick.shown, &plain.shown);
    }
    neighbor_list_free(&quick, stage->memory);
    neighbor_list_free(&plain, stage->memory);
}

TEST(the_hosts_list_is_the_plain_one_bit_for_bit) {
    Dice dice = {1};
    for (Simd simd = 0; simd < SIMD_COUNT; simd++)
        for (int variant = 0; variant < 16 && simd_is_supported(simd); variant++) {
            ThrongScenario *scenario = scenario_from(
                "{world: %s, groups: {a: {count: 700, start: {speed: 1}}, b: {count: 205}}}", WORLDS[variant % 4]);
            ThrongWorld *world = world_of(scenario, 1, simd_name(simd));
            for (int group = 0; group < 2; group++) {
                if (variant & 4) put_on_lattice(world, group);
                group_expect_searches(&world->stage.groups[group], 3);
                if (variant & 8) assert_true(group_sort(&world->stage.groups[group], NULL));
            }
            compare_lists(&world->stage, &dice);
            throng_world_destroy(world);
        }
}
