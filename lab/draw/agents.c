/* Agents as darts, discs, glyphs or specks, by what they are and how large they come out. */
#include "draw/label.h"
#include "draw/painter.h"

enum { WHEEL_STEPS = 256, DEPTH_STEPS = 1024, MAX_SHADOWS = 200000 };

/* Lengths in pixels below which an agent loses its shape, its glyph, its outline. */
static const double LEAST_SHAPE = 3.5, LEAST_GLYPH = 8, LEAST_OUTLINE = 9;

typedef struct Brush {
    const ThrongGroupFrame *agents;
    int group;
    ThrongColorBy color_by;
    int32_t color;
    const ColorBar *bar; /* or NULL */
    int column;          /* that the bar shows */
    int roll;            /* a quadrotor's column, or -1 */
    double length;       /* in world units */
    double least_radius;
    bool solid, is_disc;
    const ThrongGroupInfo *objects; /* NULL unless they are */
    cairo_surface_t *sprite;        /* or NULL */
    bool sprite_turns;
} Brush;

typedef struct Crowd {
    const Painter *painter;
    const ThrongObstacle *const *obstacles;
    Brush *brushes; /* one for each group */
    int32_t wheel[WHEEL_STEPS];
    double alpha;
} Crowd;

double agent_pixels(const Painter *painter, int group) {
    const Camera *camera = &painter->camera;
    double extent = sqrt(camera->field.width * camera->field.height) / camera->scale;
    double length = look_length(painter->scene, group, painter->crowd[group], extent) * camera->scale;
    /* A few among many, such as hawks, must not be lost. */
    return painter->crowd[group] <= 2000 ? fmax(length, 3 * painter->unit) : length;
}

int32_t led_color(const Painter *painter, int group, uint32_t led) {
    if (!(led & 0xffffff)) return palette_group(painter->palette, painter->scene, group);
    /* Pure blue is lost on a dark field, and white or yellow on a light one. */
    return color_mix((int32_t)(led & 0xffffff), painter->palette->text, 0.3);
}

static Brush brush_for(const Painter *painter, const ThrongFrame *frame, int group) {
    const ThrongGroupInfo *view = painter->scene->groups[group];
    double pixels = agent_pixels(painter, group), area = painter->camera.field.width * painter->camera.field.height;
    Brush brush = {
        .agents = frame->groups[group],
        .group = group,
        .color_by = look_color_by(painter->scene, group, frame->groups[group]->led != NULL),
        .color = palette_group(painter->palette, painter->scene, group),
        .bar = view->color_scale ? &painter->bars[group] : NULL,
        .column = colored_column(view),
        .roll = shown_roll(view, frame->groups[group]),
        .length = pixels / painter->camera.scale,
        .least_radius = clamp(sqrt(0.3 * area / (double)painter->crowd[group]), 0.25, 0.9),
        .solid = view->radius > 0,
        .is_disc = look_is_disc(view),
        .objects = is_objects(view) ? view : NULL,
    };
    if (look_glyph(view) && pixels >= LEAST_GLYPH) {
        double sharpness = painter->pen.pixels ? 1.3 * painter->pen.scale : 4;
        int32_t ink = brush.bar ? painter->palette->field : brush.color; /* on a disc of the bar's colour */
        brush.sprite = label_sprite(view->look.glyph, (int)clamp(pixels * sharpness, 8, 512), ink);
        brush.sprite_turns = (unsigned char)view->look.glyph[0] >= 0xf0; /* a pictograph, not a letter */
    }
    return brush;
}

/* Where the agent faces, as a vector of any length. */
static void facing(const ThrongGroupFrame *agents, size_t i, float toward[3]) {
    for (int axis = 0; axis < 3; axis++) toward[axis] = agents->velocity[axis] ? agents->velocity[axis][i] : 0;
    if (!agents->heading) return;
    toward[0] = cosf(agents->heading[i]);
    toward[1] = sinf(agents->heading[i]);
    toward[2] = 0;
}

static int32_t color_of(const Crowd *crowd, const Brush *brush, size_t i, const float toward[3]) {
    if (brush->color_by == THRONG_COLOR_BY_LED) return led_color(crowd->painter, brush->group, brush->agents->led[i]);
    if (brush->color_by != THRONG_COLOR_BY_HEADING) return brush->color;
    double turns = atan2f(toward[1], toward[0]) / (2 * M_PI) + 1;
    return crowd->wheel[(int)clamp(turns * WHEEL_STEPS + 0.5, 0, 2 * WHEEL_STEPS) % WHEEL_STEPS];
}

/* The facing on the canvas: of unit length when seen side on, shorter otherwise, and zero for an agent at rest. */
static Point on_canvas(const Camera *camera, const float toward[3]) {
    double x = toward[0], y = toward[1], z = toward[2], length = sqrt(x * x + y * y + z * z);
    if (!(length > 0 && isfinite(length))) return (Point){0, 0};
    return (Point){(x * camera->right[0] + y * camera->right[1]) / length,
                   -(x * camera->up[0] + y * camera->up[1] + z * camera->up[2]) / length};
}

/* Emoji animals face left. One that heads right is mirrored, so that it never swims on its back. */
static void paint_glyph(const Crowd *crowd, const Brush *brush, Point at, Point toward, double length) {
    cairo_t *cr = crowd->painter->cr;
    Rect field = crowd->painter->camera.field;
    if (!(fabs(at.x - field.x - field.width / 2) < field.width / 2 + length &&
          fabs(at.y - field.y - field.height / 2) < field.height / 2 + length && length < 1e5))
        return;
    double side = cairo_image_surface_get_width(brush->sprite);
    cairo_save(cr);
    cairo_translate(cr, at.x, at.y);
    if (brush->sprite_turns && (toward.x != 0 || toward.y != 0)) {
        if (toward.x > 0) cairo_scale(cr, -1, 1);
        cairo_rotate(cr, atan2(-toward.y, fabs(toward.x)));
    }
    cairo_scale(cr, length / side, length / side);
    cairo_set_source_surface(cr, brush->sprite, -side / 2, -side / 2);
    cairo_pattern_set_filter(cairo_get_source(cr), CAIRO_FILTER_BILINEAR);
    cairo_paint_with_alpha(cr, crowd->alpha);
    cairo_restore(cr);
}

static void paint_robot(const Crowd *crowd, Point at, Point toward, double radius, int32_t color, bool lit) {
    const Pen *pen = &crowd->painter->pen;
    const Palette *palette = crowd->painter->palette;
    double alpha = crowd->alpha;
    pen_dot(pen, at, radius, color, alpha);
    if (radius < 3) return;
    if (!lit) pen_dot(pen, at, radius - fmax(1.1, 0.17 * radius), color_mix(color, palette->field, 0.68), alpha);
    Point rim = {at.x + toward.x * radius * 0.92, at.y + toward.y * radius * 0.92};
    double width = fmax(1.2, 0.24 * radius);
    pen_line(pen, at, rim, width, lit ? palette->field : color, alpha);
    pen_dot(pen, at, width / 2, lit ? palette->field : color, alpha);
}

static void paint_dart(const Crowd *crowd, Point at, Point toward, double length, int32_t color) {
    const Pen *pen = &crowd->painter->pen;
    double seen = hypot(toward.x, toward.y), breadth = 0.6 * length;
    if (seen < 1e-6) {
        pen_dot(pen, at, 0.26 * length, color, crowd->alpha);
        return;
    }
    toward = (Point){toward.x / seen, toward.y / seen};
    double shown = length * fmax(seen, 0.55);
    if (length >= LEAST_OUTLINE && crowd->alpha == 1) /* tells overlapping agents apart */
        pen_dart(pen, at, toward, shown + 3.5, breadth + 2.4, crowd->painter->palette->field, 0.6);
    pen_dart(pen, at, toward, shown, breadth, color, crowd->alpha);
}

/* Its true outline, filled lightly so that it is taken for neither a robot nor an obstacle. */
static void paint_object(const Painter *painter, const ThrongGroupInfo *view, Point at, Point toward, int32_t color,
                         double alpha) {
    double scale = painter->camera.scale;
    double rim = fmin(1.5 * painter->unit, view->radius * scale / 4);
    for (int layer = 0; layer < 2; layer++) {
        int32_t ink = layer ? color_mix(color, painter->palette->field, view->color_scale ? 0 : 0.45) : color;
        double half = view->size[0] * scale / 2 - layer * rim;
        double width = view->size[1] * scale - 2 * layer * rim;
        Point back = {at.x - half * toward.x, at.y - half * toward.y};
        Point front = {at.x + half * toward.x, at.y + half * toward.y};
        if (view->size[0] == 0)
            pen_dot(&painter->pen, at, view->radius * scale - layer * rim, ink, alpha);
        else if (half > 0 && width > 0)
            pen_line(&painter->pen, back, front, width, ink, alpha);
    }
}

static void paint_shape(const Crowd *crowd, const Brush *brush, size_t i, Point at, Point toward, double length,
                        int32_t color) {
    if (brush->objects) {
        paint_object(crowd->painter, brush->objects, at, toward, color, crowd->alpha);
        if (brush->sprite) paint_glyph(crowd, brush, at, toward, 0.6 * length);
    } else if (brush->sprite) {
        if (brush->bar) pen_dot(&crowd->painter->pen, at, 0.55 * length, color, crowd->alpha);
        paint_glyph(crowd, brush, at, toward, length);
    } else if (brush->is_disc) {
        pen_dot(&crowd->painter->pen, at, length / 2, color, crowd->alpha);
    } else if (brush->roll >= 0) {
        const float *const *angles = brush->agents->columns + brush->roll;
        Deck deck = deck_of(&crowd->painter->camera, angles[0][i], angles[1][i], brush->agents->heading[i], length);
        paint_quadrotor(&crowd->painter->pen, at, deck, color, crowd->alpha);
    } else if (brush->solid) {
        bool lit = brush->color_by == THRONG_COLOR_BY_LED ? brush->agents->led[i] & 0xffffff : length < 12;
        paint_robot(crowd, at, toward, length / 2, color, lit || brush->bar);
    } else {
        paint_dart(crowd, at, toward, length, color);
    }
}

/* For an agent that reaches over a wrapped edge, how many pixels along an axis its other part lies; or else 0. */
static double wrapped_shift(const Painter *painter, const Brush *brush, size_t i, int axis) {
    const ThrongScene *scene = painter->scene;
    if (scene->edges != THRONG_EDGES_WRAP || !painter->camera.flat) return 0;
    double offset = brush->agents->position[axis][i] - scene->center[axis];
    if (fabs(offset) < scene->size[axis] / 2 - 0.6 * brush->length) return 0;
    return -copysign(scene->size[axis] * painter->camera.scale, offset);
}

static void paint_agent(const Crowd *crowd, const Brush *brush, size_t i) {
    const Painter *painter = crowd->painter;
    Projected place = project_agent(&painter->camera, brush->agents, i);
    float toward[3];
    facing(brush->agents, i, toward);
    /* Haze would move a colour along its bar. */
    int32_t color = brush->bar ? color_on_bar(brush->bar, brush->agents, brush->column, i)
                               : in_haze(painter, color_of(crowd, brush, i, toward), place.depth);
    double length = brush->length * place.scale;
    if (length < LEAST_SHAPE) {
        double radius = length * (brush->solid || brush->is_disc ? 0.5 : 0.38);
        pen_dot(&painter->pen, place.at, clamp(radius, brush->least_radius, INFINITY), color, crowd->alpha);
        return;
    }
    Point seen = on_canvas(&painter->camera, toward);
    Point shift = {wrapped_shift(painter, brush, i, 0), -wrapped_shift(painter, brush, i, 1)};
    for (int across = 0; across <= (shift.x != 0); across++)
        for (int down = 0; down <= (shift.y != 0); down++)
            paint_shape(crowd, brush, i, (Point){place.at.x + across * shift.x, place.at.y + down * shift.y}, seen,
                        length, color);
}

static void paint_flat(const Crowd *crowd, int obstacles) {
    const ThrongScene *scene = crowd->painter->scene;
    for (int i = 0; i < obstacles; i++) paint_obstacle(crowd->painter, crowd->obstacles[i]);
    for (int g = 0; g < scene->group_count; g++)
        for (size_t i = 0; crowd->brushes[g].agents && i < crowd->brushes[g].agents->count; i++)
            paint_agent(crowd, &crowd->brushes[g], i);
}

/* ---- In depth ---- */

typedef struct Item {
    int32_t group; /* -1 for an obstacle */
    uint32_t index;
} Item;

/* Shadows on the floor tell the eye how high things are. */
static void paint_shadows(const Crowd *crowd, const Brush *brush) {
    const Painter *painter = crowd->painter;
    const ThrongGroupFrame *agents = brush->agents;
    for (size_t i = 0; i < agents->count; i += agents->count / MAX_SHADOWS + 1) {
        double x = agents->position[0][i], y = agents->position[1][i];
        const DrawBounds *stage = &painter->camera.stage;
        if (x < stage->low[0] || x > stage->high[0] || y < stage->low[1] || y > stage->high[1]) continue;
        Projected below = camera_project(&painter->camera, x, y, stage->low[2]);
        pen_dot(&painter->pen, below.at, fmax(0.24 * brush->length * below.scale, 0.6), painter->palette->border, 0.3);
    }
}

/* Counts an item in its slot, farthest first; or with `items`, puts it where the slot has got to. */
static void file_item(size_t *slots, Item *items, Item item, double depth) {
    size_t *slot = &slots[(int)clamp((1.2 - depth) / 1.4 * DEPTH_STEPS, 0, DEPTH_STEPS - 1)];
    if (items) items[*slot] = item;
    ++*slot;
}

static void file_items(const Crowd *crowd, int obstacles, size_t *slots, Item *items) {
    const Camera *camera = &crowd->painter->camera;
    const ThrongScene *scene = crowd->painter->scene;
    for (int i = 0; i < obstacles; i++) {
        const ThrongObstacle *obstacle = crowd->obstacles[i];
        const float *at = obstacle->at, *to = obstacle->shape == THRONG_SHAPE_WALL ? obstacle->to : at;
        double z = obstacle->upright || obstacle->shape == THRONG_SHAPE_WALL ? camera->focus[2] : at[2];
        file_item(slots, items, (Item){-1, (uint32_t)i},
                  camera_project(camera, (at[0] + to[0]) / 2, (at[1] + to[1]) / 2, z).depth);
    }
    for (int g = 0; g < scene->group_count; g++)
        for (size_t i = 0; crowd->brushes[g].agents && i < crowd->brushes[g].agents->count; i++)
            file_item(slots, items, (Item){g, (uint32_t)i}, project_agent(camera, crowd->brushes[g].agents, i).depth);
}

static bool paint_in_depth(const Crowd *crowd, int obstacles) {
    const ThrongScene *scene = crowd->painter->scene;
    size_t slots[DEPTH_STEPS] = {0}, total = 0;
    file_items(crowd, obstacles, slots, NULL);
    for (int i = 0; i < DEPTH_STEPS; i++) {
        total += slots[i];
        slots[i] = total - slots[i];
    }
    Item *items = memory_alloc(NULL, total + 1, sizeof *items);
    if (!items) return false;
    file_items(crowd, obstacles, slots, items);
    for (int g = 0; g < scene->group_count && crowd->alpha == 1; g++)
        if (crowd->brushes[g].agents) paint_shadows(crowd, &crowd->brushes[g]);
    for (size_t i = 0; i < total; i++)
        if (items[i].group < 0)
            paint_obstacle(crowd->painter, crowd->obstacles[items[i].index]);
        else
            paint_agent(crowd, &crowd->brushes[items[i].group], items[i].index);
    memory_free(NULL, items);
    return true;
}

bool paint_agents(const Painter *painter, const ThrongFrame *frame, double alpha, bool with_obstacles) {
    const ThrongScene *scene = painter->scene;
    Crowd crowd = {painter, frame->obstacles ? frame->obstacles : scene->obstacles,
                   memory_alloc(NULL, (size_t)scene->group_count + 1, sizeof(Brush)), .alpha = alpha};
    if (!crowd.brushes) return false;
    for (int i = 0; i < WHEEL_STEPS; i++)
        crowd.wheel[i] = palette_heading(painter->palette, 2 * M_PI * i / WHEEL_STEPS);
    for (int g = 0; g < scene->group_count; g++)
        if (!scene->groups[g]->occupies_cells || !frame->medium.cells) crowd.brushes[g] = brush_for(painter, frame, g);
    int obstacles = with_obstacles ? scene->obstacle_count : 0;
    if (painter->camera.flat) paint_flat(&crowd, obstacles);
    bool ok = painter->camera.flat || paint_in_depth(&crowd, obstacles);
    for (int g = 0; g < scene->group_count; g++) cairo_surface_destroy(crowd.brushes[g].sprite);
    memory_free(NULL, crowd.brushes);
    return ok;
}
