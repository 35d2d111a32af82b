#include "view/gallery.h"

#include "client/client.h"
#include "view/describe.h"

enum {
    TRAIL_STEPS = 16, /* the last steps, which give agents their trails */
    PATH_FRAMES = 60, /* frames from the whole run, which give a bare formation its paths */
};

/* Every example gets a picture after one slice of time. Those that needed more then get a second try. */
static const double SLICE_SECONDS = 0.04;
static const double MOST_SECONDS = 1.5;
static const Lens LENS = {.agents = FEW_AGENTS, .cells = 512, .compact = true};

/* Whether the step has been reached, or never will be. */
static bool advance(ThrongWorld *world, int64_t step, double deadline) {
    while (throng_world_steps(world) < step && throng_world_progress(world) == THRONG_RUNNING) {
        if (clock_seconds() > deadline) return false;
        throng_world_step(world, NULL);
    }
    return true;
}

static bool is_bare(const ThrongScene *scene) { return !scene->group_count && !scene->field_count; }

/* A medium is at its best early, before all have gathered. */
static int64_t best_step(const Gallery *gallery) {
    const int64_t planned = throng_world_info(gallery->world)->planned_steps;
    if (is_bare(gallery->scene)) return 0;
    return gallery->scene->medium_levels ? planned / 8 : planned * 2 / 3;
}

static json_t *describe_preview(Text *packet, const Gallery *gallery) {
    ThrongWorld *world = gallery->world;
    const ThrongScene *scene = gallery->scene;
    const int64_t stride = is_bare(scene) ? throng_world_info(world)->planned_steps / PATH_FRAMES + 1 : 1;
    const double deadline = clock_seconds() + SLICE_SECONDS;
    json_t *frames = json_array(), *description = NULL;
    bool going = throng_world_progress(world) != THRONG_FAILED;
    for (int i = 0; going && i <= (is_bare(scene) ? PATH_FRAMES : TRAIL_STEPS); i++) {
        const ThrongFrame *frame;
        going = !throng_world_frame(world, THRONG_ID_ORDER, &frame, NULL);
        if (going && !description) description = describe_scene(packet, gallery->example.name, scene, frame);
        if (going) json_array_append_new(frames, describe_frame(packet, scene, frame, &LENS));
        throng_free(frame);
        going = going && advance(world, throng_world_steps(world) + stride, deadline);
    }
    return json_pack("{ss so so}", "type", "preview", "frames", frames, "scene", description);
}

static void end_example(Gallery *gallery) {
    throng_world_destroy(gallery->world);
    arena_free(&gallery->arena);
    throng_free(gallery->scene);
    gallery->scene = NULL;
    gallery->world = NULL;
    gallery->seconds = 0;
}

static bool begin_example(Gallery *gallery, Example example) {
    const ThrongOptions options = {sizeof options, .threads = 1};
    const char *path = arena_printf(&gallery->arena, "builtin:%s", example.file->name);
    ThrongScenario *scenario = NULL;
    Error error;
    gallery->example = example;
    if (!path || throng_scenario_load(path, &options, &scenario, &error) ||
        throng_world_create(scenario, &options, &gallery->world, &error) ||
        throng_world_scene(gallery->world, &gallery->scene, &error))
        end_example(gallery);
    throng_scenario_destroy(scenario);
    return gallery->world;
}

json_t *gallery_describe(Gallery *gallery) {
    if (!gallery->list) {
        gallery->list = json_array();
        for (Example example = {0}; example_next(&example); end_example(gallery)) {
            const bool begun = begin_example(gallery, example);
            const json_int_t agents = begun ? (json_int_t)throng_world_info(gallery->world)->agents : 0;
            json_array_append_new(gallery->list, json_pack("{ss so sI}", "name", example.name, "description",
                                                           packet_string(example.description), "agents", agents));
        }
        gallery->waiting = json_copy(gallery->list);
    }
    return json_pack("{ss sO}", "type", "gallery", "examples", gallery->list);
}

bool gallery_work(Gallery *gallery) {
    json_t *entry = json_array_get(gallery->waiting, gallery->next);
    if (!entry) return false;
    if (!gallery->world && !begin_example(gallery, example_find(json_string_value(json_object_get(entry, "name"))))) {
        gallery->next++;
        return true;
    }
    const bool is_first_try = gallery->next < json_array_size(gallery->list);
    const double started = clock_seconds();
    const bool arrived = advance(gallery->world, best_step(gallery), started + SLICE_SECONDS);
    gallery->seconds += clock_seconds() - started;
    if (!arrived && !is_first_try && gallery->seconds < MOST_SECONDS) return true;
    if (!arrived && is_first_try) json_array_append(gallery->waiting, entry);
    gallery->next++;
    Text packet = {0};
    if (RESERVE(NULL, gallery->previews, gallery->capacity, gallery->count + 1) &&
        packet_finish(&packet, describe_preview(&packet, gallery)))
        gallery->previews[gallery->count++] = packet;
    end_example(gallery);
    return true;
}

void gallery_free(Gallery *gallery) {
    end_example(gallery);
    for (size_t i = 0; i < gallery->count; i++) text_free(&gallery->previews[i]);
    memory_free(NULL, gallery->previews);
    json_decref(gallery->list);
    json_decref(gallery->waiting);
}
