/* What lies in cells, cut down to what a page can show: maps, floors, the medium and fields. */
#include "draw/field_bar.h"
#include "view/describe.h"

/* Every `stride`-th cell of a rectangle of them. */
typedef struct Window {
    int first[2], count[2], stride;
} Window;

static Window window_of(const ThrongRaster *raster, const Lens *lens) {
    const bool from_above = lens->aimed && !lens->rows[2][0] && !lens->rows[2][1] && !lens->rows[2][2];
    Window window = {0};
    int *first = window.first;
    int end[2] = {raster->width, raster->height};
    for (int axis = 0; from_above && axis < 2; axis++) {
        if (end[axis] <= lens->cells) continue;
        const float *row = lens->rows[lens->rows[0][0] ? axis : 1 - axis]; /* a phone may stand the world on end */
        const double middle = -row[3] / (double)row[axis], reach = LENS_MARGIN / fabs((double)row[axis]);
        const double low = (middle - reach - raster->low[axis]) / raster->cell[axis];
        const double high = (middle + reach - raster->low[axis]) / raster->cell[axis];
        first[axis] = (int)fmin(fmax(floor(low), 0), end[axis] - 1);
        end[axis] = (int)fmin(fmax(ceil(high), first[axis] + 1), end[axis]);
    }
    window.stride = ((int)fmax(end[0] - first[0], end[1] - first[1]) - 1) / lens->cells + 1;
    for (int axis = 0; axis < 2; axis++) {
        first[axis] -= first[axis] % window.stride; /* so that a pan samples the same cells */
        window.count[axis] = (end[axis] - first[axis] - 1) / window.stride + 1;
    }
    return window;
}

static size_t row_start(Window window, int y, size_t row_length) {
    return (size_t)(window.first[1] + y * window.stride) * row_length + (size_t)window.first[0];
}

static json_t *describe_window(const ThrongRaster *raster, Window window, json_t *cells) {
    return json_pack("{si si s[ff] s[ff] so}", "width", window.count[0], "height", window.count[1], "low",
                     raster->low[0] + window.first[0] * raster->cell[0],
                     raster->low[1] + window.first[1] * raster->cell[1], "cell", raster->cell[0] * window.stride,
                     raster->cell[1] * window.stride, "cells", cells);
}

json_t *describe_raster(Text *packet, const ThrongRaster *raster, const Lens *lens) {
    if (!raster->cells) return json_null();
    const Window window = window_of(raster, lens);
    json_t *cells;
    uint8_t *restrict out = packet_reserve(packet, ARRAY_U8, (size_t)window.count[0] * window.count[1], &cells);
    for (int y = 0; out && y < window.count[1]; y++, out += window.count[0]) {
        const uint8_t *row = raster->cells + row_start(window, y, (size_t)raster->width);
        for (int x = 0; x < window.count[0]; x++) out[x] = row[x * window.stride];
    }
    return describe_window(raster, window, cells);
}

/* A level for each cell, on a bar that fits those that are sent. The page keeps its own bar steady. */
static json_t *describe_field(Text *packet, const ThrongFieldInfo *field, const ThrongFieldFrame *frame,
                              const Lens *lens) {
    const ThrongRaster grid = field_raster(field, NULL);
    const Window window = window_of(&grid, lens);
    const size_t count = (size_t)window.count[0] * window.count[1];
    float *values = memory_resize(NULL, NULL, count, sizeof *values);
    if (!values) return NULL;
    for (int y = 0; y < window.count[1]; y++) {
        const float *row = frame->cells + row_start(window, y, frame->stride);
        for (int x = 0; x < window.count[0]; x++) values[(size_t)y * window.count[0] + x] = row[x * window.stride];
    }
    const ThrongColorScale scale = field_scale(field);
    ColorBar bar = color_bar_start(&scale, NULL);
    field_bar_see(&bar, values, count);
    json_t *levels;
    uint8_t *restrict out = packet_reserve(packet, ARRAY_U8, count, &levels);
    for (size_t i = 0; out && i < count; i++) out[i] = color_bar_level(&bar, values[i]);
    memory_free(NULL, values);
    return json_pack("{so so}", "raster", describe_window(&grid, window, levels), "span", describe_span(&bar));
}

json_t *describe_fields(Text *packet, const ThrongScene *scene, const ThrongFrame *frame, const Lens *lens) {
    json_t *fields = json_array();
    for (int f = 0; f < scene->field_count; f++) {
        const bool is_chosen = lens->has_chosen ? f == lens->field : scene->fields[f]->is_shown;
        json_t *field = is_chosen || lens->all_fields ? describe_field(packet, scene->fields[f], frame->fields[f], lens)
                                                      : json_null();
        if (json_array_append_new(fields, field)) packet->failed = true;
    }
    return fields;
}
