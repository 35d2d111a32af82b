/* From a source of frames to a picture or an animation in a file. */
#pragma once

#include "draw/picture.h"
#include "draw/source.h"

enum { MAX_SNAPSHOTS = 64 };

/* Zero is the default of every field but the style's palette. */
typedef struct RenderSettings {
    PictureStyle style;
    int64_t from;
    bool has_to;
    int64_t to; /* the step that a picture shows, or where an animation ends */
    bool trails;
    int64_t trail_steps;
    int snapshots;
    int64_t every; /* steps between an animation's frames */
    double frames_per_second;
    bool has_angle, has_region;
    Angle angle;
    DrawBounds region;       /* in x and y */
    const char *field;       /* a name, or "none" */
    const char *description; /* of an .html replay */
} RenderSettings;

/* The format is the extension's: .png, .svg, .pdf, .gif or .mp4. */
bool render_to_file(FrameSource *source, const RenderSettings *settings, const char *path, Error *error);
