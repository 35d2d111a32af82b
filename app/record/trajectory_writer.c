#include "record/trajectory_writer.h"

#include "record/durable.h"
#include "record/h5md.h"
#include "record/safe_hdf5.h"
#include "record/view_bytes.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

struct TrajectoryWriter {
    Arena arena;
    const char *path, *partial_path; /* the second until the first commit */
    const SceneView *scene;
    SafeFile file;
    Layout layout;
    Series step, time;
    size_t frame_count, committed_count;
    int64_t *index_row;
    Text packed;
};

/* A series' share of one frame. It has no data where the frame has none of that kind. */
typedef struct Rows {
    const void *data;
    size_t count;
} Rows;

static Rows interleave(const float *const axes[3], size_t count, size_t width, Text *packed) {
    if (!axes[0] || !RESERVE(NULL, packed->bytes, packed->capacity, count * width * sizeof(float) + 1)) {
        packed->failed |= axes[0] != NULL;
        return (Rows){0};
    }
    float *out = (float *)packed->bytes;
    for (size_t axis = 0; axis < width; axis++)
        for (size_t i = 0; i < count; i++) out[i * width + axis] = axes[axis][i];
    return (Rows){out, count};
}

static Rows rows_if(const void *data, size_t count) { return (Rows){data, data ? count : 0}; }

static Rows gather_group(const Series *series, const GroupFrame *group, Text *packed) {
    switch (series->content) {
    case CONTENT_POSITION: return interleave(group->position, group->count, series->width, packed);
    case CONTENT_VELOCITY: return interleave(group->velocity, group->count, series->width, packed);
    case CONTENT_ID: return rows_if(group->id, group->count);
    case CONTENT_HEADING: return rows_if(group->heading, group->count);
    case CONTENT_LED: return rows_if(group->led, group->count);
    default: return rows_if(group->columns ? group->columns[series->column] : NULL, group->count);
    }
}

static Rows gather(const Series *series, const SceneView *scene, const FrameView *frame, Text *packed) {
    text_truncate(packed, 0);
    if (series->content <= CONTENT_COLUMN) return gather_group(series, &frame->groups[series->group], packed);
    if (series->content == CONTENT_MEDIUM) return rows_if(frame->medium.cells, (size_t)frame->medium.height);
    if (series->content == CONTENT_MARKS) put_marks(packed, frame);
    for (int i = 0; series->content == CONTENT_FIGURES && i < scene->figure_count; i++)
        put_array(packed, frame->figures[i], scene->figures[i].count, sizeof *frame->figures[i]);
    return (Rows){packed->length ? packed->bytes : NULL, packed->length / series_row_size(series)};
}

/* Datasets cannot be added safely later, so a group that starts empty gets every one that it may come to need. */
static bool is_wanted(const Series *series, const SceneView *scene, const FrameView *first, Rows rows) {
    if (series->content > CONTENT_COLUMN) return rows.data || series->content == CONTENT_MARKS;
    if (scene->groups[series->group].on_lattice) return rows.data || series->content == CONTENT_POSITION;
    return rows.data || !first->groups[series->group].count;
}

double trajectory_frame_size(const SceneView *scene, const FrameView *frame) {
    Arena arena = {0};
    Text packed = {0};
    Layout layout;
    double size = 0;
    bool planned = layout_plan(&layout, scene, &frame->medium, &arena);
    for (int i = 0; planned && i < layout.count; i++) {
        size_t rows = gather(&layout.series[i], scene, frame, &packed).count;
        size += sizeof(int64_t) + (double)(rows ? h5md_stored_rows(rows) : 0) * series_row_size(&layout.series[i]);
    }
    text_free(&packed);
    arena_free(&arena);
    return size;
}

static bool check(const TrajectoryWriter *writer, bool done, Error *error) {
    if (writer->packed.failed) return fail_no_memory(error);
    if (writer->file.disk) errno = safe_file_failure(&writer->file);
    if (!done && !errno) errno = EIO;
    return (done && !errno) || fail_to_write(writer->path, error);
}

static bool start(const char *path, const SceneView *scene, const FrameView *sample, TrajectoryWriter **out,
                  Error *error) {
    TrajectoryWriter *writer = *out = calloc(1, sizeof *writer);
    if (!writer) return fail_no_memory(error);
    writer->scene = scene;
    writer->step = (Series){.path = STEP_DATASET, .element = ELEMENT_INT64};
    writer->time = (Series){.path = TIME_DATASET, .element = ELEMENT_DOUBLE};
    Arena *arena = &writer->arena;
    return ((writer->path = arena_copy(arena, path)) && layout_plan(&writer->layout, scene, &sample->medium, arena) &&
            (writer->index_row = ARENA_NEW(arena, int64_t, INDEX_ROWS + writer->layout.count))) ||
           fail_no_memory(error);
}

static bool create_datasets(TrajectoryWriter *writer, const FrameView *first) {
    hid_t file = writer->file.id;
    Layout *layout = &writer->layout;
    /* The index is created first so that it grows last: a frame that it lists is whole. */
    bool done = h5md_create_table(file, &layout->index, INDEX_ROWS + layout->count) &&
                h5md_create_table(file, &writer->step, 0) && h5md_create_table(file, &writer->time, 0) &&
                h5md_describe(file, writer->scene, &first->medium);
    for (Series *series = layout->series; done && series < layout->series + layout->count; series++) {
        Rows rows = gather(series, writer->scene, first, &writer->packed);
        if (is_wanted(series, writer->scene, first, rows))
            done = h5md_create_element(file, series, rows.count, &writer->step, &writer->time);
    }
    return done;
}

bool trajectory_create(const char *path, const SceneView *scene, const FrameView *first, TrajectoryWriter **out,
                       Error *error) {
    if (!start(path, scene, first, out, error)) return false;
    TrajectoryWriter *writer = *out;
    if (!(writer->partial_path = arena_printf(&writer->arena, "%s" PARTIAL, path))) return fail_no_memory(error);
    unlink(writer->partial_path);
    hdf5_enter();
    bool done = safe_file_open(&writer->file, writer->partial_path, true) && create_datasets(writer, first);
    hdf5_leave();
    return check(writer, done, error) && trajectory_append(writer, first, error);
}

bool trajectory_continue(const char *path, const SceneView *scene, const FrameView *sample, size_t frame_count,
                         TrajectoryWriter **out, Error *error) {
    if (!start(path, scene, sample, out, error)) return false;
    TrajectoryWriter *writer = *out;
    writer->frame_count = writer->committed_count = frame_count;
    hdf5_enter();
    bool done = safe_file_open(&writer->file, path, false) &&
                layout_open(&writer->layout, writer->file.id, &writer->arena) &&
                (writer->step.dataset = H5Dopen2(writer->file.id, writer->step.path, H5P_DEFAULT)) > 0 &&
                (writer->time.dataset = H5Dopen2(writer->file.id, writer->time.path, H5P_DEFAULT)) > 0;
    hdf5_leave();
    return check(writer, done, error);
}

static bool write_frame(TrajectoryWriter *writer, const FrameView *frame) {
    const Layout *layout = &writer->layout;
    size_t at = writer->frame_count;
    uint32_t checksum = checksum_add(0, &frame->step, sizeof frame->step);
    checksum = checksum_add(checksum, &frame->time, sizeof frame->time);
    for (int i = 0; i < layout->count; i++) {
        const Series *series = &layout->series[i];
        Rows rows = series->dataset ? gather(series, writer->scene, frame, &writer->packed) : (Rows){0};
        if (series->dataset && !series_write(series, at, rows.count, rows.data)) return false;
        writer->index_row[INDEX_ROWS + i] = (int64_t)rows.count;
        checksum = checksum_add(checksum, rows.data, rows.count * series_row_size(series));
    }
    writer->index_row[INDEX_STEP] = frame->step;
    writer->index_row[INDEX_CHECKSUM] = checksum;
    return series_write(&writer->step, at, 1, &frame->step) && series_write(&writer->time, at, 1, &frame->time) &&
           series_write(&layout->index, at, INDEX_ROWS + layout->count, writer->index_row);
}

bool trajectory_append(TrajectoryWriter *writer, const FrameView *frame, Error *error) {
    hdf5_enter();
    bool done = write_frame(writer, frame);
    hdf5_leave();
    writer->frame_count++;
    return check(writer, done, error);
}

bool trajectory_commit(TrajectoryWriter *writer, Error *error) {
    if (writer->committed_count == writer->frame_count) return true;
    hdf5_enter();
    bool done = safe_file_commit(&writer->file);
    hdf5_leave();
    if (!check(writer, done, error)) return false;
    if (writer->partial_path && !file_rename(writer->partial_path, writer->path, error)) return false;
    writer->partial_path = NULL;
    writer->committed_count = writer->frame_count;
    return true;
}

void trajectory_close(TrajectoryWriter *writer) {
    if (!writer) return;
    hdf5_enter();
    safe_file_close(&writer->file);
    hdf5_leave();
    if (writer->partial_path) unlink(writer->partial_path);
    text_free(&writer->packed);
    arena_free(&writer->arena);
    free(writer);
}
