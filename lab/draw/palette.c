#include "draw/palette.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

const Palette DARK_PALETTE = {
    .name = "dark",
    .page = 0x080b14,
    .field = 0x0f1524,
    .grid = 0x1b2438,
    .border = 0x34415e,
    .text = 0xe4e9f4,
    .faint_text = 0x8793ad,
    .obstacle = 0x2a354d,
    .obstacle_edge = 0x5a6b90,
    .robot = 0x46557a,
    .wave = 0xff9447,
    .wave_tail = 0x5c2440,
    .walker = 0x35c98f,
    .walker_crowd = 0xe6fff2,
    .target = 0xffb454,
    .formation = 0x6fb7ff,
    .series = {0x5ec8f8, 0xff6b6b, 0xffd166, 0x6ee7a8, 0xc4a1ff, 0xff9f5a, 0xf78fd0, 0xb8e062},
    .wheel = {0x4cc9ff, 0x7fb0ff, 0xb39aff, 0xe68ae6, 0xff85b0, 0xff8f7a, 0xffa94d, 0xf0c93f, 0xb5dc55, 0x6be38a,
              0x2fe3c0, 0x22d8ea},
};

const Palette LIGHT_PALETTE = {
    .name = "light",
    .page = 0xffffff,
    .field = 0xfafbfd,
    .grid = 0xe6e9f0,
    .border = 0xa9b1c2,
    .text = 0x1c2333,
    .faint_text = 0x5d677d,
    .obstacle = 0xccd3e0,
    .obstacle_edge = 0x78849e,
    .robot = 0xb4bdd0,
    .wave = 0xff7f2a,
    .wave_tail = 0xffe2c2,
    .walker = 0x1a9850,
    .walker_crowd = 0x06281a,
    .target = 0xe67e0d,
    .formation = 0x2b72b8,
    .series = {0x1f77c4, 0xe4572e, 0x1a9e6f, 0x8a5cd0, 0xd99a00, 0xd1489a, 0x14a0b4, 0x6b7489},
    .wheel = {0x0b8ad0, 0x4a74e0, 0x835ed6, 0xb34db3, 0xd2447f, 0xdc4f43, 0xd06d0a, 0xad8a00, 0x759c14, 0x27a24f,
              0x00a088, 0x0098b0},
};

int32_t color_mix(int32_t from, int32_t to, double share) {
    int32_t mixed = 0;
    for (int shift = 0; shift < 24; shift += 8) {
        int a = from >> shift & 0xff, b = to >> shift & 0xff;
        mixed |= (int32_t)(a + (b - a) * share + 0.5) << shift;
    }
    return mixed;
}

int32_t palette_heading(const Palette *palette, double radians) {
    double turns = isfinite(radians) ? radians / (2 * M_PI) : 0;
    double place = (turns - floor(turns)) * HEADING_COLORS;
    int stop = (int)place;
    return color_mix(palette->wheel[stop % HEADING_COLORS], palette->wheel[(stop + 1) % HEADING_COLORS], place - stop);
}

int32_t palette_legible(const Palette *palette, int32_t color) {
    for (int shift = 0; shift < 24; shift += 8)
        if (abs((color >> shift & 0xff) - (palette->field >> shift & 0xff)) > 40) return color;
    return palette->text;
}

int32_t palette_group(const Palette *palette, const ThrongScene *scene, int group) {
    const ThrongGroupInfo *view = scene->groups[group];
    if (view->look.color != THRONG_NO_COLOR) return palette_legible(palette, view->look.color);
    int earlier_walkers = 0;
    for (int i = 0; i < group; i++) earlier_walkers += scene->groups[i]->occupies_cells;
    return view->occupies_cells && !earlier_walkers ? palette->walker : palette->series[group % SERIES_COLORS];
}

int32_t palette_figure(const Palette *palette, const ThrongScene *scene, int figure) {
    const ThrongFigure *view = scene->figures[figure];
    if (view->look.color != THRONG_NO_COLOR) return palette_legible(palette, view->look.color);
    if (view->kind == THRONG_FIGURE_TARGET) return palette->target;
    int earlier = 0;
    for (int i = 0; i < figure; i++) earlier += scene->figures[i]->kind == THRONG_FIGURE_FORMATION;
    /* Slots must not be taken for the agents on them, so theirs are the colours after the groups'. */
    int spare = SERIES_COLORS - scene->group_count;
    if (scene->group_count && spare > 0) return palette->series[scene->group_count + (earlier + 2) % spare];
    return earlier ? palette->series[(earlier + 2) % SERIES_COLORS] : palette->formation;
}

ThrongColorBy look_color_by(const ThrongScene *scene, int group, bool has_leds) {
    const ThrongGroupInfo *view = scene->groups[group];
    if (view->look.color_by == THRONG_COLOR_BY_LED && !has_leds) return THRONG_COLOR_BY_GROUP;
    if (view->look.color_by != THRONG_COLOR_BY_DEFAULT) return view->look.color_by;
    if (view->look.color != THRONG_NO_COLOR || view->occupies_cells) return THRONG_COLOR_BY_GROUP;
    if (has_leds) return THRONG_COLOR_BY_LED;
    bool alone = scene->group_count == 1 && !scene->medium_levels && !scene->field_count;
    for (int i = 0; i < scene->figure_count; i++) alone = alone && scene->figures[i]->kind != THRONG_FIGURE_FORMATION;
    return alone && view->radius <= 0 && roll_column(view) < 0 ? THRONG_COLOR_BY_HEADING : THRONG_COLOR_BY_GROUP;
}

int roll_column(const ThrongGroupInfo *group) {
    for (int i = 0; i + 1 < group->column_count && !strcmp(group->body, "quadrotor"); i++)
        if (!strcmp(group->column_names[i], "roll") && !strcmp(group->column_names[i + 1], "pitch")) return i;
    return -1;
}

int shown_roll(const ThrongGroupInfo *group, const ThrongGroupFrame *agents) {
    int roll = roll_column(group);
    return roll >= 0 && agents->heading && agents->columns && agents->columns[roll] && agents->columns[roll + 1] ? roll
                                                                                                                 : -1;
}

bool look_is_disc(const ThrongGroupInfo *group) { return group->look.glyph && !strcmp(group->look.glyph, "disc"); }

const char *look_glyph(const ThrongGroupInfo *group) { return look_is_disc(group) ? NULL : group->look.glyph; }

double look_length(const ThrongScene *scene, int group, size_t count, double extent) {
    const ThrongGroupInfo *view = scene->groups[group];
    if (view->look.size > 0) return view->look.size;
    if (view->radius > 0) return 2 * view->radius;
    /* Flocks crowd together, so an agent gets well under its even share of the view. */
    double length = extent * fmin(0.42 / sqrt((double)count + 1), 1.0 / 45);
    if (roll_column(view) >= 0) return 2.2 * length; /* or its tilt would not show */
    if (look_is_disc(view)) return 0.7 * length;     /* it covers more than a dart does */
    return view->look.glyph ? 1.7 * length : length;
}

bool palette_find(const char *name, const Palette **palette, Error *error) {
    if (!name) return true;
    *palette = strcmp(name, DARK_PALETTE.name) == 0 ? &DARK_PALETTE : &LIGHT_PALETTE;
    return strcmp(name, (*palette)->name) == 0 ||
           fail(error, THRONG_BAD_INPUT, "--theme is `dark` or `light`, not `%s`", name);
}
