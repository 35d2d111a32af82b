#include "draw/render.h"

#include "base/file.h"
#include "flags/picture_flags.h"
#include "flags/scenario_flags.h"
#include "public/public.h"
#include "record/run_reader.h"
#include "view/notes.h"

#include <string.h>

static const Flag FLAGS[] = {
    {"--out", FLAG_TEXT, "FILE", "the picture (.png, .svg, .pdf), animation (.gif, .mp4) or replay (.html) to write",
     "-o", .required = true},
    {"--step", FLAG_TEXT, "N|last", "the step to draw, or at which an animation ends (default last)"},
    {"--from", FLAG_INTEGER, "N", "the step at which an animation, snapshots and trails begin", .min = 0, .max = 1e15},
    {"--trails", FLAG_SWITCH, NULL, "draw fading trails"},
    {"--trail-steps", FLAG_INTEGER, "N", "draw trails of this many steps", .min = 1, .max = 1e15},
    {"--snapshots", FLAG_INTEGER, "N", "show N evenly spaced moments, the earlier ones fainter", .min = 1,
     .max = MAX_SNAPSHOTS},
    {"--tile", FLAG_SWITCH, NULL, "put the snapshots side by side, as they always are with a medium or a field"},
    {"--field", FLAG_TEXT, "NAME|none", "the field to draw (default as the scenario's `look` says)"},
    {"--every", FLAG_INTEGER, "N", "steps between an animation's frames", .min = 1, .max = 1e15},
    {"--fps", FLAG_NUMBER, "RATE", "an animation's frames per second (default 25 for .gif, 30 for .mp4)", .min = 0.1,
     .max = 240},
    {"--size", FLAG_TEXT, "W[xH]", "in pixels; without H the height suits the world"},
    {"--theme", FLAG_TEXT, "dark|light", "the colours (default dark)"},
    {"--title", FLAG_TEXT, "TEXT", "the caption's title (default the scenario's or run's name)"},
    {"--region", FLAG_TEXT, "X0,Y0,X1,Y1", "show only this rectangle of the world"},
    {"--camera", FLAG_TEXT, "top|AZ,EL", "look at a 3-D world from above, or from an azimuth and elevation in degrees"},
    {"--axes", FLAG_SWITCH, NULL, "draw x and y axes, looking from above"},
    {"--join-targets", FLAG_SWITCH, NULL, "join each target's points into a dashed polygon"},
    {"--bare", FLAG_SWITCH, NULL, "draw the world alone, without margin, caption or scale"},
    {0},
};

static bool check_replay_flags(const Call *call, Error *error) {
    static const char *const names[] = {"--out", "--step", "--from", "--every", "--title"};
    for (const Flag *flag = FLAGS; flag->name; flag++) {
        bool heeded = false;
        for (size_t i = 0; i < COUNT_OF(names); i++) heeded |= !strcmp(flag->name, names[i]);
        if (!heeded && flag_given(call, flag->name))
            return fail(error, THRONG_BAD_INPUT, "%s is not for an .html replay, which has its own controls",
                        flag->name);
    }
    return true;
}

static bool read_step(const char *text, int64_t *step, Error *error) {
    return !text || !strcmp(text, "last") || (number_parse_integer(text, step) && *step >= 0) ||
           fail(error, THRONG_BAD_INPUT, "--step takes a step's number or `last`, not `%s`", text);
}

static bool read_camera(const char *text, bool has_axes, double degrees[2], Error *error) {
    if (!text || strcmp(text, "top") == 0) return true;
    if (!parse_numbers(text, ",", 2, degrees) || fabs(degrees[1]) > 90)
        return fail(error, THRONG_BAD_INPUT,
                    "--camera takes `top`, or AZIMUTH,ELEVATION in degrees with an elevation from -90 to 90, not `%s`",
                    text);
    return !has_axes || fail(error, THRONG_BAD_INPUT, "--axes needs the view from above: use `--camera top`");
}

static bool read_region(const char *text, double region[4], Error *error) {
    return !text || (parse_numbers(text, ",", 4, region) && region_is_sound(region)) ||
           fail(error, THRONG_BAD_INPUT, "--region takes X0,Y0,X1,Y1 with X0 < X1 and Y0 < Y1, not `%s`", text);
}

static bool draw(Call *call, const char *path, ThrongRenderOptions *options, Error *error) {
    const char *name = call->operands.items[0];
    Console console;
    console_open(&console, call, "steps");
    console.options.context = NULL; /* a picture was asked for, not the scripts' logs */
    if (is_run_directory(name))
        return scenario_flags_refuse(call, "a recorded run", error) &&
               !throng_lab_render_run(name, path, options, &console.client, error);
    if (!options->title && !options->bare) options->title = short_name(&call->arena, name);
    Text purpose = {0};
    if (path_has_extension(path, ".html")) purpose_read(name, &purpose);
    options->description = purpose.bytes;
    ThrongScenario *scenario;
    bool done = scenario_open(call, name, &scenario, error) &&
                !throng_lab_render_scenario(scenario, path, options, &console.client, error);
    throng_scenario_destroy(scenario);
    text_free(&purpose);
    return done;
}

static bool render(Call *call, Error *error) {
    const char *path = flag_text(call, "--out");
    int64_t step = -1;
    double region[4], camera[2] = {FROM_ABOVE.azimuth, FROM_ABOVE.elevation};
    ThrongRenderOptions options = {.size = sizeof options,
                                   .theme = flag_text(call, "--theme"),
                                   .title = flag_text(call, "--title"),
                                   .from_step = flag_integer(call, "--from", 0),
                                   .every = flag_integer(call, "--every", 0),
                                   .trail_steps = flag_integer(call, "--trail-steps", 0),
                                   .fps = flag_number(call, "--fps", 0),
                                   .trails = flag_given(call, "--trails"),
                                   .snapshots = (int)flag_integer(call, "--snapshots", 0),
                                   .tile = flag_given(call, "--tile"),
                                   .axes = flag_given(call, "--axes"),
                                   .join_targets = flag_given(call, "--join-targets"),
                                   .bare = flag_given(call, "--bare"),
                                   .field = flag_text(call, "--field")};
    if (path_has_extension(path, ".html") && !check_replay_flags(call, error)) return false;
    if (!render_check(&options, path, error) || !picture_flag_size(call, &options.width, &options.height, error) ||
        !read_step(flag_text(call, "--step"), &step, error) ||
        !read_camera(flag_text(call, "--camera"), options.axes, camera, error) ||
        !read_region(flag_text(call, "--region"), region, error))
        return false;
    if (step >= 0) options.step = &step;
    if (flag_given(call, "--camera")) options.camera = camera;
    if (flag_given(call, "--region")) options.region = region;
    return draw(call, path, &options, error);
}

const Command render_command = {
    .name = "render",
    .operands = "SCENARIO|RUN",
    .min_operands = 1,
    .max_operands = 1,
    .summary = "draw a picture, an animation, or a replay for the browser",
    .details = "A scenario is run as it is drawn; a run directory is drawn from its recorded frames. A picture shows "
               "the last step, and an animation the whole run. An open world is framed by its content. .mp4 needs "
               "ffmpeg on PATH.",
    .flags = FLAGS,
    .takes_scenario = true,
    .run = render,
};
