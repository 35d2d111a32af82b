#include "agents/look.h"

#include "agents/group.h"
#include "agents/stage.h"
#include "base/suggest.h"
#include "settings/value.h"

#include <string.h>

enum { MAX_LISTED_COLORS = 250 };

/* In the order of ThrongColorBy. */
static const char *const color_bys[] = {"default", "group", "heading", "led", NULL};

const Schema look_schema = {
    .name = "look",
    .help = "How it is drawn. It never changes a run.",
    .shorthand = "color",
    .settings =
        (const Setting[]){
            {SETTING(ThrongLook, color, COLOR), NULL, "a name such as orange, or \"#ff8c00\""},
            {SETTING(ThrongLook, color_by, CHOICE), "default", "what the colour shows", .choices = color_bys},
            {SETTING(ThrongLook, glyph, TEXT), NULL, "an emoji to draw in its place"},
            {SETTING(ThrongLook, size, NUMBER), NULL, "its length in the world's units", ABOVE(0)},
            {0},
        },
};

const Schema group_look_schema = {
    .name = "look",
    .help = "How a group is drawn. It never changes a run.",
    .shorthand = "color",
    .settings =
        (const Setting[]){
            {SETTING(GroupLook, color, COLOR), NULL, "a name such as orange, or \"#ff8c00\""},
            {SETTING(GroupLook, color_by, TEXT), "default",
             "what the colour shows: group, heading, led, speed, energy, a variable or a script's recorded column",
             .words = color_bys},
            {SETTING(GroupLook, glyph, TEXT), NULL, "an emoji to draw in its place, or `disc`"},
            {SETTING(GroupLook, size, NUMBER), NULL, "its length in the world's units", ABOVE(0)},
            {SETTING(GroupLook, range, VECTOR), NULL, "the two ends of the colour bar; by default they fit the values"},
            {SETTING(GroupLook, colors, NODE), NULL,
             "a colour for each whole value, from 0 or from the start of `range`", .form = "colors"},
            {0},
        },
};

static const Column *recorded_column(const Group *group, const char *name) {
    const Column *column = group_column(group, name);
    return column && group_records(group, column) ? column : NULL;
}

/* THRONG_COLOR_BY_DEFAULT if the name is none of the fixed choices. */
static ThrongColorBy fixed_choice(const Group *group, const char *name) {
    const Column *column = recorded_column(group, name);
    bool is_variable = column && !column->compute;
    for (int i = 0; color_bys[i] && !is_variable; i++)
        if (!strcmp(name, color_bys[i])) return (ThrongColorBy)i;
    return THRONG_COLOR_BY_DEFAULT;
}

static bool refuse_name(const Group *group, const char *name, Location at, Error *error) {
    Suggestion suggestion = {.typed = name};
    for (const char *const *choice = color_bys; *choice; choice++) suggestion_offer(&suggestion, *choice);
    suggestion_offer(&suggestion, "speed");
    FOR_COLUMNS (column, group)
        if (group_records(group, column)) suggestion_offer(&suggestion, column->spec.name);
    fail_at(error, at, "`%s` has no `%.200s` to colour by", group->name, name);
    if (suggestion_is_close(&suggestion)) return suggestion_append(&suggestion, error);
    error_append(error, "; it has `group`, `heading`, `led`, `speed`");
    FOR_COLUMNS (column, group)
        if (group_records(group, column) && column->width == 1) error_append(error, ", `%s`", column->spec.name);
    return false;
}

static bool find_number(const Group *group, Location at, ThrongColorScale *scale, Error *error) {
    const Column *column = group_column(group, scale->name);
    if (group->walkers)
        return fail_at(error, at, "`%s` are walkers, which are drawn by the cell and cannot be coloured by `%.200s`",
                       group->name, scale->name);
    if (column && column->width > 1)
        return fail_at(error, at, "`%s` is a vector, and `color_by` needs a number", scale->name);
    column = recorded_column(group, scale->name);
    if (column) scale->period = column->period;
    return column || !strcmp(scale->name, "speed") || refuse_name(group, scale->name, at, error);
}

bool look_check_range(Vector range, Location at, Error *error) {
    return (range.count == 2 && range.v[0] < range.v[1] && isnormal((float)(range.v[1] - range.v[0]))) ||
           fail_at(error, at, "`range` must be a low number and then a higher one, such as [0, 1]");
}

static bool read_range(Vector range, Location at, ThrongColorScale *scale, Error *error) {
    if (!look_check_range(range, at, error)) return false;
    scale->low = range.v[0];
    scale->high = range.v[1];
    return true;
}

static bool read_colors(Arena *arena, const Node *list, ThrongColorScale *scale, Error *error) {
    if (list->type != NODE_LIST || !list->count || list->count > MAX_LISTED_COLORS)
        return fail_at(error, list->at, "`colors` must be a list of 1 to %d colours, such as [blue, red]",
                       MAX_LISTED_COLORS);
    int32_t *colors = ARENA_NEW(arena, int32_t, list->count);
    if (!colors) return fail_no_memory(error);
    scale->colors = colors;
    FOR_CHILDREN (item, list)
        if (!value_color(item->text, &colors[scale->color_count++]))
            return fail_at(error, item->at, "`colors` must hold colours such as orange or \"#ff8c00\", not `%.200s`",
                           item->type == NODE_SCALAR ? item->text : node_describe(item));
    return true;
}

/* Without a `range`, listed colours count from 0, and a cycle is shown whole. */
static bool settle_ends(ThrongColorScale *scale, Location range_at, Error *error) {
    if (isnan(scale->low) && (scale->colors || scale->period > 0)) {
        scale->low = 0;
        scale->high = scale->colors ? scale->color_count - 1 : scale->period;
    }
    bool fits = scale->low == floor(scale->low) && scale->high == scale->low + scale->color_count - 1;
    if (!scale->colors || fits) return true;
    return fail_at(error, range_at, "beside %d `colors`, `range` must span as many whole values, such as [1, %d]",
                   scale->color_count, scale->color_count);
}

static bool attach_scale(Group *group, const GroupLook *look, const Part *part, Error *error) {
    Arena *arena = &group->stage->arena;
    ThrongColorScale *scale = ARENA_NEW(arena, ThrongColorScale, 1);
    if (!scale) return fail_no_memory(error);
    *scale = (ThrongColorScale){look->color_by, NAN, NAN};
    group->color_scale = scale;
    group->look.color_by = THRONG_COLOR_BY_GROUP;
    Location range_at = part_at(part, "look.range");
    if (!find_number(group, part_at(part, "look.color_by"), scale, error)) return false;
    if (look->range.count && !read_range(look->range, range_at, scale, error)) return false;
    if (look->colors && !read_colors(arena, look->colors, scale, error)) return false;
    return settle_ends(scale, range_at, error);
}

bool look_attach(Group *group, const GroupLook *look, const Part *part, Error *error) {
    group->look = (ThrongLook){look->color, fixed_choice(group, look->color_by), look->glyph, look->size};
    bool is_fixed = !strcmp(look->color_by, color_bys[group->look.color_by]);
    if (!is_fixed) return attach_scale(group, look, part, error);
    if (!look->range.count && !look->colors) return true;
    return fail_at(error, part_at(part, look->colors ? "look.colors" : "look.range"),
                   "`%s` has no effect unless `color_by` names a number, such as `speed` or a variable",
                   look->colors ? "colors" : "range");
}
