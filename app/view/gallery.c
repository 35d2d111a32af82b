#include "view/gallery.h"

#include "commands/console.h"
#include "view/describe.h"
#include "world/inspect.h"

enum {
    TRAIL_STEPS = 16, /* the last steps, which give agents their trails */
    PATH_FRAMES = 60, /* frames from the whole run, which give a bare formation its paths */
};

/* Every example gets a quick picture, and then time to develop. */
static const double PASS_SECONDS[] = {0.04, 1.5};
static const double SLICE_SECONDS = 0.04;
static const Lens LENS = {.agents = FEW_AGENTS, .cells = 512, .compact = true};

json_t *gallery_describe(void) {
    json_t *examples = json_array();
    for (Example example = {0}; example_next(&example);)
        json_array_append_new(examples, json_pack("{so so}", "name", packet_string(example.name), "description",
                                                  packet_string(example.description)));
    return json_pack("{ss so}", "type", "gallery", "examples", examples);
}

/* Whether the step has been reached, or never will be. */
static bool advance(ThrongWorld *world, int64_t step, double deadline) {
    while (throng_world_steps(world) < step && throng_world_progress(world) == THRONG_RUNNING) {
        if (console_clock() > deadline) return false;
        throng_world_step(world, NULL);
    }
    return true;
}

static bool is_bare(const SceneView *scene) { return !scene->group_count; }

/* A medium is at its best early, before all have gathered. */
static int64_t best_step(const Gallery *gallery) {
    const int64_t planned = inspect_run(gallery->world).planned_steps;
    return is_bare(&gallery->scene) ? 0 : gallery->scene.medium_levels ? planned / 8 : planned * 2 / 3;
}

static json_t *describe_preview(Text *packet, const Gallery *gallery) {
    ThrongWorld *world = gallery->world;
    const SceneView *scene = &gallery->scene;
    const int64_t stride = is_bare(scene) ? inspect_run(world).planned_steps / PATH_FRAMES + 1 : 1;
    const double deadline = console_clock() + SLICE_SECONDS;
    json_t *frames = json_array(), *description = NULL;
    bool going = throng_world_progress(world) != THRONG_FAILED;
    for (int i = 0; going && i <= (is_bare(scene) ? PATH_FRAMES : TRAIL_STEPS); i++) {
        Arena arena = {0};
        FrameView frame;
        going = inspect_frame(world, true, &arena, &frame, &(Error){0});
        if (going && !description) description = describe_scene(packet, gallery->example.name, scene, &frame);
        if (going) json_array_append_new(frames, describe_frame(packet, scene, &frame, &LENS));
        arena_free(&arena);
        going = going && advance(world, frame.step + stride, deadline);
    }
    return json_pack("{ss so so}", "type", "preview", "frames", frames, "scene", description);
}

static void end_example(Gallery *gallery) {
    throng_world_destroy(gallery->world);
    arena_free(&gallery->arena);
    gallery->world = NULL;
    gallery->seconds = 0;
}

static void begin_next_example(Gallery *gallery) {
    if (!example_next(&gallery->example)) {
        gallery->example = (Example){0};
        gallery->complete = ++gallery->pass == COUNT_OF(PASS_SECONDS);
        return;
    }
    const ThrongOptions options = {sizeof options, .threads = 1};
    const char *path = arena_printf(&gallery->arena, "builtin:%s", gallery->example.file->name);
    ThrongScenario *scenario = NULL;
    Error error;
    if (!path || throng_scenario_load(path, &options, &scenario, &error) ||
        throng_world_create(scenario, &options, &gallery->world, &error) ||
        !inspect_scene(gallery->world, &gallery->arena, &gallery->scene, &error))
        end_example(gallery);
    throng_scenario_destroy(scenario);
}

void gallery_work(Gallery *gallery) {
    if (!gallery->world) return begin_next_example(gallery);
    const double started = console_clock();
    const bool arrived = advance(gallery->world, best_step(gallery), started + SLICE_SECONDS);
    gallery->seconds += console_clock() - started;
    if (!arrived && gallery->seconds < PASS_SECONDS[gallery->pass]) return;
    Text packet = {0};
    if (RESERVE(NULL, gallery->previews, gallery->capacity, gallery->count + 1) &&
        packet_finish(&packet, describe_preview(&packet, gallery)))
        gallery->previews[gallery->count++] = packet;
    end_example(gallery);
}

void gallery_free(Gallery *gallery) {
    end_example(gallery);
    for (size_t i = 0; i < gallery->count; i++) text_free(&gallery->previews[i]);
    memory_free(NULL, gallery->previews);
}
