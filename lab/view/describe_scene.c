#include "draw/field_bar.h"
#include "view/describe.h"

#include <math.h>

enum { MOST_SCENERY_CELLS = 2048 }; /* the longest side of a texture that WebGL 2 promises */

static json_t *describe_colors(const int32_t *colors, int count) {
    json_t *list = json_array();
    for (int i = 0; i < count; i++) json_array_append_new(list, json_integer(colors[i]));
    return list;
}

static json_t *describe_palette(const Palette *p) {
    return json_pack("{si si si si si si si si si si so so}", "page", p->page, "field", p->field, "grid", p->grid,
                     "border", p->border, "text", p->text, "obstacle", p->obstacle, "obstacle_edge", p->obstacle_edge,
                     "robot", p->robot, "wave", p->wave, "walker_crowd", p->walker_crowd, "series",
                     describe_colors(p->series, SERIES_COLORS), "wheel", describe_colors(p->wheel, HEADING_COLORS));
}

static json_t *describe_obstacle(const ThrongObstacle *obstacle) {
    static const char *const shapes[] = {
        [THRONG_SHAPE_CIRCLE] = "circle", [THRONG_SHAPE_BOX] = "box", [THRONG_SHAPE_WALL] = "wall"};
    return json_pack("{ss sb so so so so so}", "shape", shapes[obstacle->shape], "upright", obstacle->upright, "at",
                     PACKET_VECTOR(obstacle->at), "to", PACKET_VECTOR(obstacle->to), "size",
                     PACKET_VECTOR(obstacle->size), "angle", packet_number(obstacle->angle), "radius",
                     packet_number(obstacle->radius));
}

static json_t *describe_zones(const ThrongScene *scene) {
    json_t *zones = json_array();
    for (int i = 0; i < scene->zone_count; i++) {
        const ThrongZone *zone = scene->zones[i];
        json_array_append_new(zones,
                              json_pack("{so si}", "outline", describe_obstacle(zone->outline), "color", zone->color));
    }
    return zones;
}

static json_t *describe_light(const ThrongLight *light) {
    return json_pack("{so so si}", "at", PACKET_VECTOR(light->at), "intensity", packet_number(light->intensity),
                     "color", light->color);
}

static json_t *describe_bar(const ColorBar *bar) {
    return json_pack("{so sb sb so si}", "name", packet_string(bar->scale->name), "open", color_bar_has_open_ends(bar),
                     "listed", bar->scale->colors != NULL, "colors", describe_colors(bar->colors, bar->level_count),
                     "missing", bar->colors[NO_LEVEL]);
}

static json_t *describe_color_scale(const ThrongColorScale *scale) {
    if (!scale) return json_null();
    ColorBar bar = color_bar_start(scale, NULL);
    color_bar_paint(&bar, &DARK_PALETTE);
    return describe_bar(&bar);
}

static json_t *list_fields(const ThrongScene *scene) {
    json_t *fields = json_array();
    for (int f = 0; f < scene->field_count; f++) {
        const ThrongColorScale scale = field_scale(scene->fields[f]);
        ColorBar bar = color_bar_start(&scale, NULL);
        field_bar_paint(&bar, scene, f, &DARK_PALETTE);
        json_array_append_new(fields,
                              json_pack("{so sb}", "scale", describe_bar(&bar), "shown", scene->fields[f]->is_shown));
    }
    return fields;
}

static json_t *describe_group(const ThrongScene *scene, const ThrongFrame *frame, int g) {
    static const char *const color_bys[] = {
        [THRONG_COLOR_BY_GROUP] = "group", [THRONG_COLOR_BY_HEADING] = "heading", [THRONG_COLOR_BY_LED] = "led"};
    const ThrongGroupInfo *group = scene->groups[g];
    const size_t count = frame->groups[g]->count;
    const double length = group->occupies_cells ? frame->medium.cell[0] : look_length(scene, g, count, 1);
    const bool relative = !group->occupies_cells && length != look_length(scene, g, count, 2);
    return json_pack(
        "{so so si ss so sb so sb so so sb so so so}", "name", packet_string(group->name), "body",
        packet_string(group->body), "color", palette_group(&DARK_PALETTE, scene, g), "color_by",
        color_bys[look_color_by(scene, g, frame->groups[g]->led)], "glyph", packet_string(look_glyph(group)), "is_disc",
        look_is_disc(group), "length", packet_number(length), "relative", relative, "radius",
        packet_number(group->radius), "sight", packet_number(group->sight), "on_lattice", group->occupies_cells,
        "columns", packet_strings(group->column_names, group->column_count), "color_scale",
        describe_color_scale(group->color_scale), "size", packet_vector(group->size[0], group->size[1], 0));
}

static json_t *describe_figure(Text *packet, const ThrongScene *scene, int f) {
    const ThrongFigure *figure = scene->figures[f];
    return json_pack("{so ss si so so so}", "name", packet_string(figure->name), "kind",
                     figure->kind == THRONG_FIGURE_TARGET ? "target" : "formation", "color",
                     palette_figure(&DARK_PALETTE, scene, f), "glyph", packet_string(figure->look.glyph), "length",
                     packet_number(figure->look.size > 0 ? figure->look.size : NAN), "edges",
                     packet_array(packet, ARRAY_U32, figure->edges, 2 * figure->edge_count));
}

json_t *describe_scene(Text *packet, const char *title, const ThrongScene *scene, const ThrongFrame *frame) {
    static const char *const edges[] = {
        [THRONG_EDGES_OPEN] = "open", [THRONG_EDGES_WRAP] = "wrap", [THRONG_EDGES_WALLS] = "walls"};
    const Lens whole = {.cells = MOST_SCENERY_CELLS};
    json_t *obstacles = json_array(), *lights = json_array(), *groups = json_array(), *figures = json_array();
    for (int i = 0; i < scene->obstacle_count; i++)
        json_array_append_new(obstacles, describe_obstacle(scene->obstacles[i]));
    for (int i = 0; i < scene->light_count; i++) json_array_append_new(lights, describe_light(scene->lights[i]));
    for (int i = 0; i < scene->group_count; i++) json_array_append_new(groups, describe_group(scene, frame, i));
    for (int i = 0; i < scene->figure_count; i++) json_array_append_new(figures, describe_figure(packet, scene, i));
    const double height = scene->dimensions == 3 ? scene->size[2] : 0;
    json_t *size = scene->has_size ? packet_vector(scene->size[0], scene->size[1], height) : json_null();
    return json_pack("{so so so si ss so so so so so so si so so so}", "title", packet_string(title), "fields",
                     list_fields(scene), "palette", describe_palette(&DARK_PALETTE), "dimensions", scene->dimensions,
                     "edges", edges[scene->edges], "center", PACKET_VECTOR(scene->center), "size", size, "obstacles",
                     obstacles, "blocked", describe_raster(packet, &scene->blocked, &whole), "floor",
                     describe_raster(packet, &scene->floor, &whole), "lights", lights, "medium_levels",
                     scene->medium_levels, "groups", groups, "figures", figures, "zones", describe_zones(scene));
}

json_t *describe_problem(const char *text) {
    return json_pack("{ss so}", "type", "problem", "text", packet_string(text));
}
