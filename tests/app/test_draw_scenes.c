/* Views built by hand, drawn bare at two pixels to the unit, and probed where each thing should be. */
#include "draw/framing.h"
#include "draw/picture.h"
#include "support/check.h"

enum { SIDE = 200, MOST = 128, RED = 0xff0000, GREEN = 0x00ff00 };

static const Palette *const palette = &DARK_PALETTE;

static struct {
    ThrongScene scene;
    ThrongGroupInfo group, *groups[1];
    ThrongGroupFrame agents, *all_agents[1];
    ThrongFrame frame;
    Picture picture;
    uint32_t id[MOST], led[MOST];
    float position[3][MOST], velocity[3][MOST], heading[MOST];
    uint32_t pixels[SIDE][SIDE];
} the;

static int begin(void **state UNUSED) {
    moments_free(&the.picture.samples);
    moments_free(&the.picture.snapshots);
    memset(&the, 0, sizeof the);
    the.group = (ThrongGroupInfo){.name = "birds", .body = "inertial", .look = {.color = RED, .size = 20}};
    the.scene =
        (ThrongScene){2, THRONG_EDGES_WRAP, true, .size = {100, 100, 100}, .groups = the.groups, .group_count = 1};
    the.agents = (ThrongGroupFrame){0, the.id, {the.position[0], the.position[1]}, {the.velocity[0], the.velocity[1]}};
    the.groups[0] = &the.group;
    the.all_agents[0] = &the.agents;
    the.frame = (ThrongFrame){.groups = the.all_agents};
    the.picture = (Picture){.style = {palette, SIDE, SIDE, .bare = true},
                            &the.scene,
                            .angle = FROM_ABOVE,
                            .crowd = &the.agents.count,
                            .frame = &the.frame,
                            .trail_steps = 1};
    return 0;
}

static void add_agent(float x, float y, float vx, float vy) {
    size_t i = the.agents.count++;
    the.id[i] = (uint32_t)i;
    the.position[0][i] = x, the.position[1][i] = y, the.velocity[0][i] = vx, the.velocity[1][i] = vy;
}

static void draw(void) {
    Error error;
    the.picture.stage = box_of_world(&the.scene);
    cairo_t *cr = canvas_create(FORMAT_PNG, SIDE, SIDE, NULL, &error);
    require(picture_draw(cr, &the.picture, &error), "%s", error.message);
    cairo_surface_flush(cairo_get_target(cr));
    memcpy(the.pixels, cairo_image_surface_get_data(cairo_get_target(cr)), sizeof the.pixels);
    cairo_destroy(cr);
}

static int32_t at(double x, double y) {
    return (int32_t)(the.pixels[(int)(SIDE / 2.0 - 2 * y)][(int)(SIDE / 2.0 + 2 * x)] & 0xffffff);
}

/* The most red within a unit of a point. The field and its grid have under 30. */
static int red_near(double x, double y) {
    int most = 0;
    for (int i = -2; i <= 2; i++)
        for (int j = -2; j <= 2; j++) most = (int)fmax(most, at(x + i / 2.0, y + j / 2.0) >> 16);
    return most;
}

static void keep_sample(void) {
    Error error;
    assert_true(moments_add_sample(&the.picture.samples, &the.scene, &the.frame, 1, &error));
    the.frame.step++;
}

TEST(an_agent_points_along_its_velocity_or_its_heading) {
    add_agent(15, 25, 0, 3);
    draw();
    assert_int_equal(at(15, 25 + 8), RED);
    assert_int_equal(at(15, 25 - 8), palette->field);
    the.heading[0] = (float)M_PI;
    the.agents.heading = the.heading;
    draw();
    assert_int_equal(at(15 - 8, 25), RED);
    assert_int_equal(at(15, 25 + 8), palette->field);
}

TEST(an_agent_on_a_wrapped_corner_shows_in_all_four) {
    the.group.radius = 10;
    add_agent(49, 49, 1, 0);
    draw();
    assert_true(red_near(42, 44) > 200 && red_near(-44, 44) > 200 && red_near(44, -44) > 200 &&
                red_near(-44, -46) > 200);
}

TEST(a_colour_like_the_field_gives_way) {
    the.group.look.color = 0xffffff;
    assert_int_equal(palette_group(&DARK_PALETTE, &the.scene, 0), 0xffffff);
    assert_int_equal(palette_group(&LIGHT_PALETTE, &the.scene, 0), LIGHT_PALETTE.text);
}

TEST(colours_come_from_the_heading_or_the_led) {
    the.group.look.color = THRONG_NO_COLOR;
    add_agent(-25, 5, 1, 0);
    add_agent(25, 5, 0, 1);
    draw();
    assert_int_equal(at(-25, 5), palette->wheel[0]);
    assert_int_equal(at(25, 5), palette->wheel[HEADING_COLORS / 4]);

    the.group.look.size = NAN;
    the.group.radius = 8;
    the.led[0] = GREEN;
    the.agents.led = the.led;
    draw();
    assert_int_equal(at(-25 - 7, 5), color_mix(GREEN, palette->text, 0.3));
    assert_int_equal(at(-25 - 9, 5), palette->field);
    assert_int_equal(at(25, 5 + 4), palette->series[0]); /* the tick of a robot whose LED is off */
    assert_int_not_equal(at(25, 5 - 4), palette->series[0]);
}

TEST(an_agent_that_is_not_solid_can_be_a_disc) {
    the.group.look = (ThrongLook){.color = RED, .glyph = "disc", .size = 20};
    add_agent(0, 0, 1, 0);
    draw();
    for (int turn = 0; turn < 8; turn++) {
        assert_int_equal(at(8.5 * cos(turn * M_PI / 4), 8.5 * sin(turn * M_PI / 4)), RED);
        assert_int_not_equal(at(11.5 * cos(turn * M_PI / 4), 11.5 * sin(turn * M_PI / 4)), RED);
    }
}

TEST(an_emoji_is_mirrored_to_face_right) {
    the.group.look = (ThrongLook){.color = RED, .glyph = "🐟", .size = 40};
    add_agent(-25, 0, -1, 0);
    add_agent(25, 0, 1, 0);
    draw();
    assert_true((at(-25, 2) & 0xff) > 150 && (at(-25, 2) & 0xff) > at(-25, 2) >> 16); /* its own blue */
    for (int x = 5; x < 45; x++)
        for (int y = -20; y < 20; y++) assert_near(at(x + 0.25, y) & 0xff, at(-x - 0.25, y) & 0xff, 16);
}

TEST(a_trail_crosses_wrapped_edges_and_not_the_world) {
    the.group.look.size = 1;
    add_agent(40, 35, 1, 1);
    keep_sample();
    the.position[0][0] = -30, the.position[1][0] = -35; /* 30 right and 30 up, round the corner */
    draw();
    assert_true(red_near(45, 40) > 50 && red_near(-47.5, 47.5) > 50 && red_near(-38, -43) > 50);
    assert_true(red_near(5, 0) < 30 && red_near(-45, -30) < 30);
    the.scene.edges = THRONG_EDGES_WALLS;
    draw();
    assert_true(red_near(5, 0) > 50 && red_near(45, 40) < 30);
}

TEST(a_trail_follows_ids_through_deaths_and_births) {
    the.group.look.size = 1;
    add_agent(-15, 25, 1, 0);
    add_agent(-15, -25, 1, 0);
    keep_sample();
    the.id[0] = 1, the.position[0][0] = 15, the.position[1][0] = -25;
    the.id[1] = 2, the.position[0][1] = 15, the.position[1][1] = 5;
    draw();
    assert_true(red_near(0, -25) > 50);
    assert_true(red_near(0, 0) < 30 && red_near(0, -10) < 30 && red_near(0, 15) < 30);
}

TEST(earlier_snapshots_are_fainter) {
    Error error;
    add_agent(-35, 5, 1, 0);
    for (int i = 0; i < 2; i++, the.position[0][0] += 30)
        assert_true(moments_add_whole(&the.picture.snapshots, &the.scene, &the.frame, &error));
    draw();
    assert_true(30 < at(-35, 5) >> 16 && at(-35, 5) >> 16 < at(-5, 5) >> 16 && at(-5, 5) >> 16 < 200);
    assert_int_equal(at(25, 5), RED);
}

TEST(obstacles_have_their_shapes) {
    const ThrongObstacle obstacles[] = {
        {.shape = THRONG_SHAPE_CIRCLE, .at = {-25, 25}, .radius = 10},
        {.shape = THRONG_SHAPE_BOX, .at = {25, 25}, .size = {40, 6}, .angle = (float)M_PI / 4},
        {.shape = THRONG_SHAPE_WALL, .at = {-30, -25}, .to = {30, -25}, .radius = 3},
    };
    the.scene.obstacles = (const ThrongObstacle *[]){obstacles, obstacles + 1, obstacles + 2};
    the.scene.obstacle_count = COUNT_OF(obstacles);
    draw();
    const double inside[][2] = {{-25, 33}, {35, 35}, {5, -23.5}, {31.5, -25}};
    const double outside[][2] = {{-25, 37}, {35, 15}, {5, -18}, {35, -25}};
    for (size_t i = 0; i < COUNT_OF(inside); i++) {
        assert_int_equal(at(inside[i][0], inside[i][1]), palette->obstacle);
        assert_int_equal(at(outside[i][0], outside[i][1]), palette->field);
    }
}

TEST(cells_lie_row_by_row_from_the_lowest_y) {
    the.scene.medium_levels = 2;
    the.frame.medium = (ThrongRaster){2, 2, {-50, -50}, {50, 50}, (const uint8_t[]){2, 1, 0, 0}};
    the.scene.floor = (ThrongRaster){2, 1, {-50, 25}, {25, 25}, (const uint8_t[]){0, 255}};
    the.scene.blocked = (ThrongRaster){1, 1, {-50, -50}, {10, 10}, (const uint8_t[]){1}};
    the.group = (ThrongGroupInfo){
        .name = "amoebae", .body = "lattice", .look = {.color = THRONG_NO_COLOR}, .occupies_cells = true};
    the.agents = (ThrongGroupFrame){.position = {the.position[0], the.position[1]}};
    add_agent(25, 25, 0, 0);
    draw();
    assert_int_equal(at(-25, -25), palette->wave);
    assert_int_equal(at(25, -25), palette->wave_tail);
    assert_int_equal(at(25, 25), palette->walker);
    assert_int_equal(at(-25, 10), palette->field);
    assert_true(at(-40, 40) < palette->field && at(-10, 40) > palette->field);
    assert_int_equal(at(-45, -45), color_mix(palette->obstacle, palette->obstacle_edge, 0.7));
    add_agent(25, 25, 0, 0);
    draw();
    assert_true(at(25, 25) > palette->walker);
}

TEST(figures_marks_and_lights_are_where_they_say) {
    static const uint32_t edges[][2] = {{0, 1}, {1, 2}};
    static const double points[][3] = {{-35, 35}, {35, 35}, {NAN, NAN, NAN}};
    ThrongFigure figure = {"line", THRONG_FIGURE_FORMATION, {.color = RED, .size = NAN}, 3, 2, edges};
    const double(*figures[])[3] = {points};
    const ThrongMark marks[] = {{NULL, {-35, 5}, {-5, 5}, RED}, {"<b>\xff■■■", {5, -15}, .color = RED}};
    the.scene.figures = (ThrongFigure *[]){&figure}, the.scene.figure_count = 1, the.frame.figures = figures;
    the.scene.lights = (const ThrongLight *[]){&(ThrongLight){{-30, -30}, 1, GREEN}}, the.scene.light_count = 1;
    the.scene.group_count = 0;
    the.frame.marks = (const ThrongMark *[]){marks, marks + 1}, the.frame.mark_count = 2;
    draw();
    assert_int_equal(at(35, 35), RED);
    assert_true(red_near(0, 35) > 100 && red_near(-20, 5) > 80 && red_near(28, -11) > 150 && red_near(35, 15) < 30);
    assert_true((at(-30, -30) >> 8 & 0xff) > 200);
}

TEST(an_agent_covers_its_place_in_a_formation) {
    static const double points[][3] = {{15, 15}};
    const double(*figures[])[3] = {points};
    the.scene.figures =
        (ThrongFigure *[]){&(ThrongFigure){"dot", THRONG_FIGURE_FORMATION, {.color = GREEN, .size = NAN}, 1}};
    the.scene.figure_count = 1, the.frame.figures = figures;
    add_agent(15, 15, 1, 0);
    draw();
    assert_int_equal(at(15, 15), RED);
}

TEST(in_depth_a_ball_hides_only_what_is_behind_it) {
    the.scene.dimensions = 3;
    the.agents.position[2] = the.position[2], the.agents.velocity[2] = the.velocity[2];
    the.scene.obstacles = (const ThrongObstacle *[]){&(ThrongObstacle){.shape = THRONG_SHAPE_CIRCLE, .radius = 20}};
    the.scene.obstacle_count = 1;
    the.picture.angle = (Angle){0, 0};
    add_agent(0, -40, 1, 0);
    draw();
    assert_true(at(0, 0) >> 16 > 200);
    the.position[1][0] = 40;
    draw();
    assert_true(at(0, 0) >> 16 < 100);
}

TEST(the_floor_point_undoes_the_projection) {
    Dice dice = {7};
    for (int i = 0; i < 200; i++) {
        Angle angle = i ? (Angle){dice_between(&dice, -180, 180), dice_between(&dice, 5, 89)} : FROM_ABOVE;
        Camera camera = camera_fit((DrawBounds){{10, -5, 2}, {30, 5, 8}}, angle, (Rect){7, 9, 300, 200}, false);
        double x = dice_between(&dice, 10, 30), y = dice_between(&dice, -5, 5);
        Point seen = camera_project(&camera, x, y, 2).at, back = camera_floor_point(&camera, seen);
        assert_true(seen.x >= 7 && seen.x <= 307 && seen.y >= 9 && seen.y <= 209);
        assert_near(back.x, x, 1e-9);
        assert_near(back.y, y, 1e-9);
    }
}

TEST(a_stray_does_not_shrink_the_crowd) {
    the.group.look.size = NAN;
    for (int i = 0; i < 100; i++) add_agent((float)(i % 10), floorf((float)i / 10), 0, 0);
    add_agent(12, 0, 0, 0);
    add_agent(1e9f, 0, 0, 0);
    DrawBounds box = EMPTY_BOX;
    framing_add_frame(&box, &the.scene, &the.frame);
    assert_true(box.low[0] == 0 && box.high[0] == 12 && box.high[1] == 9);
}

TEST(the_view_holds_still_unless_the_content_travels_far) {
    for (int pace = 1; pace <= 10; pace += 9) {
        DrawBounds boxes[20];
        for (int i = 0; i < 20; i++) boxes[i] = (DrawBounds){{i * pace, 0}, {i * pace + 10, 10}};
        assert_true(framing_steady(boxes, 20, &the.scene));
        for (int i = 0; i < 20; i++) {
            assert_true(boxes[i].low[0] < i * pace && boxes[i].high[0] > i * pace + 10);
            assert_near(box_middle(&boxes[i], 0), pace == 1 ? 14.5 : i * pace + 5, 1e-9);
            assert_near(box_side(&boxes[i], 0), box_side(&boxes[0], 0), 1e-9);
        }
    }
}

#define SCENE_TEST(name) cmocka_unit_test_setup(name, begin)

int main(void) {
    const struct CMUnitTest tests[] = {
        SCENE_TEST(an_agent_points_along_its_velocity_or_its_heading),
        SCENE_TEST(an_agent_on_a_wrapped_corner_shows_in_all_four),
        SCENE_TEST(a_colour_like_the_field_gives_way),
        SCENE_TEST(colours_come_from_the_heading_or_the_led),
        SCENE_TEST(an_agent_that_is_not_solid_can_be_a_disc),
        SCENE_TEST(an_emoji_is_mirrored_to_face_right),
        SCENE_TEST(a_trail_crosses_wrapped_edges_and_not_the_world),
        SCENE_TEST(a_trail_follows_ids_through_deaths_and_births),
        SCENE_TEST(earlier_snapshots_are_fainter),
        SCENE_TEST(obstacles_have_their_shapes),
        SCENE_TEST(cells_lie_row_by_row_from_the_lowest_y),
        SCENE_TEST(figures_marks_and_lights_are_where_they_say),
        SCENE_TEST(an_agent_covers_its_place_in_a_formation),
        SCENE_TEST(in_depth_a_ball_hides_only_what_is_behind_it),
        SCENE_TEST(the_floor_point_undoes_the_projection),
        SCENE_TEST(a_stray_does_not_shrink_the_crowd),
        SCENE_TEST(the_view_holds_still_unless_the_content_travels_far),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
