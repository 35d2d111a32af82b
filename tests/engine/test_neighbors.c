/* The cell index and the neighbour pass, against a search of all pairs. */
#include "space/cells.h"
#include "support/worlds.h"
#include "world/world.h"

#include <stdio.h>

typedef enum Layout { UNIFORM, LATTICE, CLUMPS, ONE_SPOT, OUTLIERS, LINE, LAYOUTS } Layout;

static void scatter_agents(ThrongWorld *world, int group, Layout layout, float size, float radius, Dice *dice) {
    size_t count = throng_world_agent_count(world, group);
    Vec *places = calloc(count + 1, sizeof *places), *velocities = calloc(count + 1, sizeof *velocities);
    for (size_t i = 0; i < count; i++) {
        float *place = &places[i].x, *velocity = &velocities[i].x;
        Dice clump = {1000 * (uint64_t)dice_below(dice, 4)};
        FOR_AXES (axis, 3) {
            float anywhere = (float)dice_between(dice, -size / 2, size / 2);
            place[axis] = layout == LATTICE    ? roundf(anywhere / radius) * radius
                          : layout == CLUMPS   ? (float)dice_between(&clump, -size / 2, size / 2) + anywhere / 50
                          : layout == ONE_SPOT ? size / 2
                          : layout == LINE     ? anywhere * (float)(axis == 1)
                                               : anywhere;
            if (layout == OUTLIERS && dice_below(dice, 30) == 0) place[axis] *= powf(10, (float)dice_below(dice, 10));
            velocity[axis] = (float)dice_between(dice, -1, 1);
        }
    }
    write_vectors(world, group, THRONG_POSITION, places);
    write_vectors(world, group, THRONG_VELOCITY, velocities);
    free(places), free(velocities);
}

static void assert_in_cell_order(const Group *group) {
    for (size_t i = 1; i < group->count; i++) {
        uint64_t before = key_of_point(&group->index, group->index.position, i - 1);
        uint64_t key = key_of_point(&group->index, group->index.position, i);
        float x_before = group->position[0][i - 1], x = group->position[0][i];
        bool follows = x_before < x || (x_before == x && group->id[i - 1] < group->id[i]);
        require(before < key || (before == key && follows), "out of order at %zu", i);
    }
    uint32_t *order = group_id_order(group);
    for (size_t i = 1; i < group->count; i++) assert_int_equal(group->id[order[i]], group->id[order[i - 1]] + 1);
    free(order);
}

/* Count, then offset, velocity and inverse offset. */
static void sum_all_pairs(const Group *group, size_t agent, const Request *request, float sums[4][3]) {
    float from[3], offset[3];
    vector_read(group->position, agent, from);
    FOR_GROUPS (watched, group->stage)
        for (uint32_t other = 0; request->watches[watched - group->stage->groups] && other < watched->count; other++) {
            float squared = cell_index_offset(&watched->index, from, other, offset);
            if ((watched == group && other == agent) || squared > request->radius * request->radius) continue;
            sums[SUM_COUNT][0]++;
            FOR_AXES (axis, group->stage->space.box.dimensions) {
                sums[SUM_OFFSET][axis] += offset[axis];
                sums[SUM_VELOCITY][axis] += watched->velocity[axis][other];
                if (squared > COINCIDENT * COINCIDENT) sums[SUM_INVERSE][axis] += offset[axis] * (1 / squared);
            }
        }
}

static void compare_agent(const Tile *tile, int at, const Request *request, const float expected[4][3]) {
    for (Sum sum = SUM_COUNT; sum <= SUM_INVERSE; sum++)
        for (int axis = 0; request->wanted & WANT(sum) && axis < (sum ? tile->group->stage->space.box.dimensions : 1);
             axis++) {
            float found = tile_row(tile, request, sum, axis)[at];
            int32_t count;
            memcpy(&count, &found, sizeof count);
            if (sum == SUM_COUNT) found = (float)count;
            require(found == expected[sum][axis], "sum %d is %.9g, not %.9g", sum, found, expected[sum][axis]);
        }
}

static void assert_sums_match_all_pairs(const Group *group) {
    static SumNeighbors *const paths[] = {SIMD_ADDRESSES(sum_neighbors)};
    bool large = group->stage->groups->count > 1000; /* then a sample will do */
    for (size_t begin = 0; begin < group->count; begin += large ? 32 * TILE_AGENTS : TILE_AGENTS) {
        Tile tiles[SIMD_COUNT];
        int count = group->count - begin < TILE_AGENTS ? (int)(group->count - begin) : TILE_AGENTS;
        if (large && count > 20) count = 20;
        for (Simd simd = 0; simd < SIMD_COUNT; simd++) {
            tiles[simd] = (Tile){group, begin, count, .sums = calloc(group->sum_rows + 2, ROW_FLOATS * sizeof(float))};
            if (simd_is_supported(simd)) paths[simd](&tiles[simd], group->watches);
        }
        for (int at = 0; at < count; at++)
            for (const Request *request = group->requests; request; request = request->next) {
                float expected[4][3] = {{0}};
                sum_all_pairs(group, begin + at, request, expected);
                for (Simd simd = 0; simd < SIMD_COUNT; simd++)
                    if (simd_is_supported(simd)) compare_agent(&tiles[simd], at, request, expected);
            }
        for (Simd simd = 0; simd < SIMD_COUNT; simd++) free(tiles[simd].sums);
    }
}

static void check_random_world(uint64_t seed, int count, int threads) {
    static const char *const edges[] = {"open", "wrap", "walls"};
    Dice dice = {seed << 32};
    float size = (float)(1 << dice_below(&dice, 9)) * (dice_below(&dice, 2) ? 1 : 1.05f);
    float radius = size * (dice_below(&dice, 2) ? 1 / (float)(1 << dice_below(&dice, 8))
                                                : (float)pow(10, dice_between(&dice, -3.5, 0.3)));
    char sides[64];
    snprintf(sides, sizeof sides, dice_below(&dice, 2) ? "%.9g, %.9g" : "%.9g, %.9g, %.9g", size, size, size);
    Simd simd = dice_below(&dice, SIMD_COUNT);
    ThrongWorld *world =
        world_of(scenario_from("world: {size: [%s], edges: %s}\n"
                               "groups:\n"
                               "  a:\n"
                               "    count: %d\n"
                               "    sight: %.9g\n"
                               "    behaviors:\n"
                               "      cohesion: {groups: [a, b]}\n"
                               "      alignment: {groups: [a, b]}\n"
                               "      separation: {radius: %.9g}\n"
                               "      wary: {kind: separation, falloff: inverse, groups: b, radius: %.9g}\n"
                               "  b: {count: %d, sight: %.9g, behaviors: {cohesion: 1}}\n",
                               sides, edges[dice_below(&dice, 3)], count, radius, radius / 2, radius * 3,
                               dice_below(&dice, 200), radius / 20),
                 threads, simd_is_supported(simd) ? simd_name(simd) : NULL);
    for (int round = 0; round < 2; round++) {
        FOR_GROUPS (group, &world->stage) {
            scatter_agents(world, (int)(group - world->stage.groups), dice_below(&dice, LAYOUTS), size, radius, &dice);
            assert_true(group_sort(group, NULL));
            assert_in_cell_order(group);
        }
        FOR_GROUPS (group, &world->stage) assert_sums_match_all_pairs(group);
    }
    throng_world_destroy(world);
}

TEST(sums_equal_those_over_all_pairs_bit_for_bit) {
    for (int seed = 1; seed <= 200; seed++) check_random_world(seed, seed % 10 ? seed * 3 / 2 : seed % 7, 1);
}

TEST(so_do_those_of_worlds_that_threads_sort) {
    for (int seed = 1; seed <= 12; seed++) check_random_world(1000 + seed, 30000, 2 + seed % 4);
}

/* Long rows, crowded buckets and blocks that see nearly everything, some of them across an edge. */
TEST(so_do_those_of_tight_flocks) {
    for (int seed = 1; seed <= 16; seed++) {
        Dice dice = {seed};
        ThrongWorld *world =
            world_from("{world: {size: [%s], edges: wrap}, groups: {a: {count: 700, sight: 15, behaviors: "
                       "{cohesion: 1, alignment: 1, separation: {radius: %g, falloff: %s}}}}}",
                       seed % 4 ? "90, 90" : "60, 60, 60", dice_between(&dice, 0.2, 3), seed % 3 ? "none" : "inverse");
        Vec *places = read_vectors(world, 0, THRONG_POSITION);
        const double center[3] = {dice_between(&dice, 0, 45), dice_between(&dice, 0, 45), 0};
        for (int i = 0; i < 700; i++)
            FOR_AXES (axis, 3) {
                double offset = dice_between(&dice, -1, 1) * dice_between(&dice, 0, i % 40 ? 6 : 20);
                (&places[i].x)[axis] = (float)(center[axis] + (seed % 5 ? offset : round(offset)));
            }
        write_vectors(world, 0, THRONG_POSITION, places);
        assert_true(group_sort(world->stage.groups, NULL));
        assert_in_cell_order(world->stage.groups);
        assert_sums_match_all_pairs(world->stage.groups);
        free(places);
        throng_world_destroy(world);
    }
}

/* Short rows in a plane have a loop of their own for each set of sums. Some agents share a spot. */
TEST(so_do_those_of_thin_flocks) {
    const char *const rules[] = {"separation: 1", "alignment: 1", "alignment: 1, separation: {radius: 0.5}",
                                 "alignment: 1, separation: {radius: 3, falloff: inverse}, cohesion: {radius: 2}"};
    for (int variant = 0; variant < 8; variant++) {
        Dice dice = {variant};
        ThrongWorld *world = world_from("{world: {size: [200, 60], edges: %s}, groups: {a: {count: 800, sight: 6, "
                                        "behaviors: {%s}}}}",
                                        variant % 2 ? "wrap" : "walls", rules[variant / 2]);
        Vec *places = read_vectors(world, 0, THRONG_POSITION);
        for (int i = 0; i < 20; i++) places[i] = places[dice_below(&dice, 800)];
        write_vectors(world, 0, THRONG_POSITION, places);
        assert_true(group_sort(world->stage.groups, NULL));
        assert_sums_match_all_pairs(world->stage.groups);
        free(places);
        throng_world_destroy(world);
    }
}

TEST(a_moving_flock_stays_in_order) {
    ThrongWorld *world = world_of(scenario_from("{world: {size: [900, 900], edges: wrap}, groups: {a: {count: 40000, "
                                                "body: {speed: 4}, sight: 5, behaviors: {cohesion: 0.5}}}}"),
                                  5, NULL);
    for (int step = 0; step < 6; step++) {
        run_steps(world, 1);
        assert_true(group_sort(world->stage.groups, NULL));
        assert_in_cell_order(world->stage.groups);
    }
    throng_world_destroy(world);
}

/* So many in no order are dealt into piles first, which counts as a reordering of its own. */
TEST(a_large_shuffled_group_is_sorted_with_all_its_values) {
    const char *const worlds[] = {"{size: [300, 300], edges: wrap}", "{size: [300, 300, 300], edges: open}"};
    const Layout layouts[] = {UNIFORM, OUTLIERS, LATTICE};
    for (int variant = 0; variant < 3; variant++) {
        Dice dice = {variant};
        ThrongWorld *world =
            world_of(scenario_from("{world: %s, groups: {a: {count: 66001, sight: 2, behaviors: {cohesion: 1}}}}",
                                   worlds[variant % 2]),
                     1 + variant, variant == 2 ? "scalar" : NULL);
        Group *group = world->stage.groups;
        scatter_agents(world, 0, layouts[variant], 300, 2, &dice);
        uint64_t digest = group_digest(group);
        uint32_t before = group->reorderings;
        assert_true(group_sort(group, NULL));
        assert_int_equal(group->reorderings - before, 2);
        assert_in_cell_order(group);
        assert_true(group_digest(group) == digest);
        throng_world_destroy(world);
    }
}

TEST(a_far_agent_does_not_enlarge_the_table) {
    ThrongWorld *world =
        world_from("groups: {a: {count: 5000, start: {density: 1}, sight: 2, behaviors: {cohesion: 1}}}");
    Vec *places = read_vectors(world, 0, THRONG_POSITION);
    places[0] = (Vec){1e9f, -1e9f};
    write_vectors(world, 0, THRONG_POSITION, places);
    run_steps(world, 1);
    assert_false(world->stage.groups->index.coarse);
    assert_in_range(world->stage.groups->index.bucket_count, 1, 4 * 5000 + 256);
    free(places);
    throng_world_destroy(world);
}
