#include "public/public.h"
#include "view/replay.h"

#include <string.h>

/* A GIF's delays are hundredths of a second, and browsers slow down any under two. */
static const double MAX_GIF_RATE = 50;

const char *short_name(Arena *arena, const char *path) {
    size_t end = strlen(path);
    while (end > 1 && path[end - 1] == '/') end--;
    char *copy = arena_copy_bytes(arena, path, end);
    if (!copy) return NULL;
    const char *name = path_base_name(copy);
    char *dot = strrchr(name, '.');
    if (dot && dot > name && file_exists(path)) *dot = '\0';
    return name;
}

static bool refuse(bool is_given, const char *why, Error *error) {
    return !is_given || fail(error, THRONG_BAD_INPUT, "%s", why);
}

static bool is_side(int pixels) { return !pixels || (pixels >= MIN_PICTURE_SIDE && pixels <= MAX_PICTURE_SIDE); }

bool picture_check_size(int width, int height, Error *error) {
    return (is_side(width) && is_side(height)) ||
           fail(error, THRONG_BAD_INPUT, "a picture's sides are from %d to %d pixels", MIN_PICTURE_SIDE,
                MAX_PICTURE_SIDE);
}

bool region_is_sound(const double region[4]) {
    for (int axis = 0; axis < 2; axis++) {
        double side = region[axis + 2] - region[axis]; /* positions are floats, which set these limits */
        if (!(side > fmax(1e-9 * fabs(region[axis]), 1e-30) && side < 1e38)) return false;
    }
    return true;
}

static bool is_replay(const char *path) { return path_has_extension(path, ".html"); }

static bool check_format(const ThrongRenderOptions *how, const char *path, Error *error) {
    if (is_replay(path))
        return refuse(how->width || how->height || how->theme || how->trails || how->trail_steps || how->fps != 0 ||
                          how->region || how->camera || how->snapshots || how->axes || how->join_targets || how->bare ||
                          how->field,
                      "an .html replay has its own controls, and takes only --step, --from, --every and --title",
                      error);
    Format format = format_of(path);
    if (format == FORMAT_UNKNOWN)
        return fail(error, THRONG_BAD_INPUT, "cannot tell what to write from the name `%s`: end it with %s", path,
                    ".png, .svg, .pdf, .gif, .mp4 or .html");
    if (format == FORMAT_GIF && how->fps > MAX_GIF_RATE)
        return fail(error, THRONG_BAD_INPUT, "a .gif plays at most %g frames per second; .mp4 can do more",
                    MAX_GIF_RATE);
    if (format == FORMAT_GIF || format == FORMAT_MP4)
        return refuse(how->snapshots, "--snapshots is for a still picture, not an animation", error);
    return refuse(how->every, "--every is for an animation: .gif or .mp4", error) &&
           refuse(how->fps != 0, "--fps is for an animation: .gif or .mp4", error);
}

/* The program's flags have these limits too, with messages that quote what was typed. */
static bool check_limits(const ThrongRenderOptions *how, Error *error) {
    const double *camera = how->camera;
    return refuse((how->step && *how->step < 0) || how->from_step < 0 || how->every < 0 || how->trail_steps < 0,
                  "--step, --from, --every and --trail-steps cannot be negative", error) &&
           refuse(how->snapshots < 0 || how->snapshots > MAX_SNAPSHOTS, "--snapshots is out of range", error) &&
           refuse(how->fps != 0 && !(how->fps >= 0.1 && how->fps <= 240), "--fps is from 0.1 to 240", error) &&
           refuse(how->region && !region_is_sound(how->region), "--region needs X0 < X1 and Y0 < Y1", error) &&
           refuse(camera && !(isfinite(camera[0]) && fabs(camera[1]) <= 90), "--camera is out of range", error) &&
           refuse(camera && how->axes && (camera[0] != 0 || camera[1] != 90), "--axes needs the view from above",
                  error) &&
           picture_check_size(how->width, how->height, error);
}

bool render_check(const ThrongRenderOptions *options, const char *path, Error *error) {
    return check_format(options, path, error) &&
           refuse(options->tile && !options->snapshots, "--tile needs --snapshots N", error) &&
           refuse(options->bare && options->axes, "--axes cannot go with --bare", error) &&
           refuse(options->bare && options->title, "--title cannot go with --bare", error) &&
           palette_find(options->theme, &(const Palette *){NULL}, error) && check_limits(options, error);
}

static RenderSettings settings_of(const ThrongRenderOptions *how, const char *title) {
    RenderSettings settings = {
        .style = {&DARK_PALETTE, how->width, how->height, title, how->bare, how->axes, how->join_targets, how->tile},
        .from = how->from_step,
        .has_to = how->step && *how->step != THRONG_LAST_STEP,
        .trails = how->trails || how->trail_steps,
        .trail_steps = how->trail_steps,
        .snapshots = how->snapshots,
        .every = how->every,
        .frames_per_second = how->fps,
        .has_angle = how->camera,
        .has_region = how->region,
        .field = how->field,
        .description = how->description,
    };
    palette_find(how->theme, &settings.style.palette, NULL);
    if (how->step) settings.to = *how->step;
    if (how->camera) settings.angle = (Angle){how->camera[0], how->camera[1]};
    if (how->region) settings.region = (DrawBounds){{how->region[0], how->region[1]}, {how->region[2], how->region[3]}};
    return settings;
}

/* One of the three is set. */
typedef struct Subject {
    const ThrongScenario *scenario;
    const char *folder;
    ThrongWorld *world;
} Subject;

static FrameSource *open_source(Subject subject, const ThrongRenderOptions *how, const Client *client, Error *error) {
    if (subject.scenario) return source_from_scenario(subject.scenario, client, error);
    if (subject.folder) return source_from_run(subject.folder, client, error);
    bool needs_steps = how->step || how->from_step || how->every || how->trails || how->trail_steps || how->snapshots;
    if (!refuse(needs_steps, "a world is drawn as it is: other steps, trails and snapshots need a scenario or a run",
                error))
        return NULL;
    return source_from_world(subject.world, client, error);
}

static ThrongStatus render(Subject subject, const char *path, const ThrongRenderOptions *options,
                           const ThrongClient *client, ThrongError *error) {
    ThrongRenderOptions how = {sizeof how};
    Error own;
    if (!options_take(&how, options, &own)) return status_of(false, &own, error);
    Client caller = client_from(client);
    FrameSource *source = render_check(&how, path, &own) ? open_source(subject, &how, &caller, &own) : NULL;
    if (!source) return status_of(false, &own, error);
    Arena arena = {0};
    source->name = how.title ? how.title : short_name(&arena, subject.folder ? subject.folder : "");
    RenderSettings settings = settings_of(&how, source->name);
    bool done = (source->name || fail_no_memory(&own)) &&
                (is_replay(path) ? replay_write_html(source, &settings, subject.folder, path, &own)
                                 : render_to_file(source, &settings, path, &own));
    source->close(source);
    arena_free(&arena);
    return status_of(done, &own, error);
}

ThrongStatus throng_lab_render_scenario(const ThrongScenario *scenario, const char *path,
                                        const ThrongRenderOptions *options, const ThrongClient *client,
                                        ThrongError *error) {
    return render((Subject){.scenario = scenario}, path, options, client, error);
}

ThrongStatus throng_lab_render_run(const char *folder, const char *path, const ThrongRenderOptions *options,
                                   const ThrongClient *client, ThrongError *error) {
    return render((Subject){.folder = folder}, path, options, client, error);
}

ThrongStatus throng_lab_render_world(ThrongWorld *world, const char *path, const ThrongRenderOptions *options,
                                     const ThrongClient *client, ThrongError *error) {
    return render((Subject){.world = world}, path, options, client, error);
}
