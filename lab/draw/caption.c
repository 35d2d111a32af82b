/* The words of a picture: its title, a key to the colours, the moment shown, and the scale. */
#include "draw/label.h"
#include "draw/legend.h"
#include "draw/picture.h"
#include "draw/ticks.h"

#include <inttypes.h>

static const double FONT = 12.5;

/* 1234567 as "1,234,567". */
static NumberText with_commas(uint64_t value) {
    char digits[24];
    int length = snprintf(digits, sizeof digits, "%" PRIu64, value);
    NumberText out = {0};
    for (int i = 0, n = 0; i < length; i++) {
        if (i && (length - i) % 3 == 0) out.text[n++] = ',';
        out.text[n++] = digits[i];
    }
    return out;
}

typedef struct Phrase {
    char text[400];
} Phrase;

/* The time has as many decimals in every frame, so that it does not jitter in an animation. */
static Phrase moment_words(const ThrongFrame *frame) {
    Phrase words;
    int length = snprintf(words.text, sizeof words.text, "step %s", with_commas((uint64_t)frame->step).text);
    if (frame->time == (double)frame->step || frame->step <= 0) return words;
    int decimals = (int)clamp(ceil(-log10(frame->time / (double)frame->step) - 1e-6), 0, 12);
    number_snprintf(words.text + length, sizeof words.text - (size_t)length, "  ·  t = %.*f", decimals, frame->time);
    return words;
}

void caption_draw_moment(cairo_t *cr, const Picture *picture, const ThrongFrame *frame, Rect strip, double unit) {
    LabelStyle style = {0.9 * FONT * unit, picture->style.palette->faint_text, ALIGN_CENTER, .max_width = strip.width};
    label_draw(cr, (Point){strip.x + strip.width / 2, strip.y + strip.height / 2}, style, moment_words(frame).text);
}

static void draw_wheel(cairo_t *cr, const Palette *palette, Point at, double unit) {
    for (int i = 0; i < 24; i++) {
        double angle = i * M_PI / 12;
        cairo_arc(cr, at.x, at.y, 5 * unit, -angle - M_PI / 20, -angle + M_PI / 20);
        stroke_with(cr, palette_heading(palette, angle), 1, 3.4 * unit);
    }
}

static void draw_group_key(cairo_t *cr, const Picture *picture, int group, Point at, double unit) {
    const ThrongGroupInfo *view = picture->scene->groups[group];
    const Palette *palette = picture->style.palette;
    int32_t color = palette_group(palette, picture->scene, group);
    Pen pen = pen_for(cr, (Rect){0, 0, picture->style.width, picture->style.height});
    if (look_glyph(view))
        label_draw(cr, at, (LabelStyle){FONT * unit, color, ALIGN_CENTER, .max_width = 24 * unit}, view->look.glyph);
    else if (view->color_scale)
        legend_draw_disc(cr, &picture->bars[group], at, 6 * unit);
    else if (look_color_by(picture->scene, group, picture->frame->groups[group]->led != NULL) ==
             THRONG_COLOR_BY_HEADING)
        draw_wheel(cr, palette, at, unit);
    else if (roll_column(view) >= 0)
        paint_quadrotor(&pen, at, (Deck){{11 * unit, -11 * unit}, {-11 * unit, -11 * unit}}, color, 1);
    else if (view->radius > 0 || view->occupies_cells || look_is_disc(view))
        pen_dot(&pen, at, 4.8 * unit, color, 1);
    else
        pen_dart(&pen, (Point){at.x - unit, at.y}, (Point){1, 0}, 13 * unit, 9 * unit, color, 1);
}

/* The key's entries are the groups, then the figures. */
static Phrase entry_words(const Picture *picture, int entry) {
    const ThrongScene *scene = picture->scene;
    Phrase words;
    if (entry < scene->group_count)
        snprintf(words.text, sizeof words.text, "%s %.300s", with_commas(picture->frame->groups[entry]->count).text,
                 scene->groups[entry]->name);
    else
        snprintf(words.text, sizeof words.text, "%.300s", scene->figures[entry - scene->group_count]->name);
    return words;
}

static void draw_key(cairo_t *cr, const Picture *picture, Point at, double end, double unit) {
    const ThrongScene *scene = picture->scene;
    const Palette *palette = picture->style.palette;
    LabelStyle style = {FONT * unit, palette->faint_text, .max_width = 220 * unit};
    int entries = scene->group_count + scene->figure_count;
    for (int entry = 0; entry < entries; entry++) {
        Phrase words = entry_words(picture, entry);
        double width = 20 * unit + label_width(cr, style, words.text), rest = entry + 1 < entries ? 48 * unit : 0;
        if (at.x + width + rest > end) {
            snprintf(words.text, sizeof words.text, "+%d", entries - entry);
            if (entry) label_draw(cr, at, style, words.text);
            return;
        }
        Point middle = {at.x + 7 * unit, at.y};
        int figure = entry - scene->group_count;
        if (figure < 0)
            draw_group_key(cr, picture, entry, middle, unit);
        else
            paint_figure_point(cr, scene, scene->figures[figure]->kind, middle, 6 * unit,
                               palette_figure(palette, scene, figure), 1);
        label_draw(cr, (Point){at.x + 20 * unit, at.y}, style, words.text);
        at.x += width + 18 * unit;
    }
}

void caption_draw(cairo_t *cr, const Picture *picture, Rect strip, double unit) {
    const Palette *palette = picture->style.palette;
    Point at = {strip.x, strip.y + strip.height / 2};
    double end = strip.x + strip.width;
    if (!picture->style.tile || !picture->snapshots.count) {
        LabelStyle style = {FONT * unit, palette->faint_text, ALIGN_RIGHT};
        end -= label_draw(cr, (Point){end, at.y}, style, moment_words(picture->frame).text) + 16 * unit;
    }
    if (picture->style.title && *picture->style.title) {
        LabelStyle style = {1.1 * FONT * unit, palette->text, .bold = true, .max_width = fmax(0.7 * (end - at.x), 1)};
        at.x += label_draw(cr, at, style, picture->style.title) + 22 * unit;
    }
    draw_key(cr, picture, at, end, unit);
}

void caption_draw_scale(const Painter *painter) {
    const Camera *camera = &painter->camera;
    double unit = painter->unit, length = round_step(0.06 * camera->field.width / camera->scale);
    if (camera->field.width < 200 * unit || camera->field.height < 80 * unit) return;
    NumberText text;
    number_snprintf(text.text, sizeof text.text, "%g", length);
    LabelStyle style = {11 * unit, painter->palette->faint_text};
    Point from = {round(camera->field.x + 16 * unit), round(camera->field.y + camera->field.height - 16 * unit) + 0.5};
    Point to = {from.x + round(length * camera->scale), from.y};
    double width = to.x - from.x + label_width(painter->cr, style, text.text) + 7 * unit;
    cairo_save(painter->cr);
    cairo_set_line_cap(painter->cr, CAIRO_LINE_CAP_ROUND);
    path_line(painter->cr, from, (Point){from.x + width, from.y});
    stroke_with(painter->cr, painter->palette->field, 0.92, 18 * unit);
    cairo_restore(painter->cr);
    path_line(painter->cr, from, to);
    for (int end = 0; end < 2; end++) {
        double x = (end ? to.x : from.x) + 0.5;
        path_line(painter->cr, (Point){x, from.y - 3 * unit}, (Point){x, from.y + 3 * unit});
    }
    stroke_with(painter->cr, style.color, 1, fmax(1, floor(unit)));
    label_draw(painter->cr, (Point){to.x + 7 * unit, to.y}, style, text.text);
}
