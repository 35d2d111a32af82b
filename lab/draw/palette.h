/* The colours and proportions that pictures, plots and the viewer share. Colours are 0xRRGGBB. */
#pragma once

#include "base/error.h"
#include "throng/scene.h"

enum { SERIES_COLORS = 8, HEADING_COLORS = 12 };

typedef struct Palette {
    const char *name;
    int32_t page, field; /* outside the world's box, and inside it */
    int32_t grid, border;
    int32_t text, faint_text;
    int32_t obstacle, obstacle_edge;
    int32_t robot;                 /* the shell of a solid body whose LED is off */
    int32_t wave, wave_tail;       /* an excited cell of the medium, and one that has nearly recovered */
    int32_t walker, walker_crowd;  /* a cell with one walker, and with the most */
    int32_t target, formation;     /* the first figure of each kind */
    int32_t series[SERIES_COLORS]; /* groups in turn, and a plot's curves */
    int32_t wheel[HEADING_COLORS]; /* headings, counter-clockwise from the x axis */
} Palette;

extern const Palette DARK_PALETTE, LIGHT_PALETTE;

/* Without a name `palette` stays as it is. */
bool palette_find(const char *name, const Palette **palette, Error *error);

static inline bool palette_is_dark(const Palette *palette) { return (palette->page & 0xff) < 0x80; }

/* `share` of the way from one colour to the other. */
int32_t color_mix(int32_t from, int32_t to, double share);

/* A chosen colour that would vanish into the field, such as white on the light theme, gives way to the text's. */
int32_t palette_legible(const Palette *palette, int32_t color);

int32_t palette_heading(const Palette *palette, double radians);
int32_t palette_group(const Palette *palette, const ThrongScene *scene, int group);
int32_t palette_figure(const Palette *palette, const ThrongScene *scene, int figure);

/* Never THRONG_COLOR_BY_DEFAULT: LEDs if there are any, headings for a flock that is alone in its world, or else the
 * group. */
ThrongColorBy look_color_by(const ThrongScene *scene, int group, bool has_leds);

/* Which of a quadrotor's columns is its roll; the next is its pitch. -1 for any other body. */
int roll_column(const ThrongGroupInfo *group);

/* The same, but -1 too if the frame lacks the attitude, as one of a damaged file may. */
int shown_roll(const ThrongGroupInfo *group, const ThrongGroupFrame *agents);

/* `glyph: disc` names a shape. Any other glyph is text to draw, which look_glyph gives. */
bool look_is_disc(const ThrongGroupInfo *group);
const char *look_glyph(const ThrongGroupInfo *group);

/* An agent's length in world units, where `count` of the group share a view that is `extent` wide. */
double look_length(const ThrongScene *scene, int group, size_t count, double extent);
