#include "commands/command.h"
#include "record/durable.h"
#include "record/run_reader.h"
#include "record/table.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

typedef struct Export {
    RunReader *reader;
    const SceneView *scene;
    size_t first, last; /* frames */
    bool all_columns;
    const char **extras; /* the further columns that any group records */
    int extra_count;
    FILE *file;
    Text row;
} Export;

static bool choose_frames(Export *export, const char *step_text, Error *error) {
    export->last = run_reader_frame_count(export->reader) - 1;
    if (!step_text) return true;
    int64_t step = run_reader_step(export->reader, export->last);
    if (strcmp(step_text, "last") != 0 && !parse_integer(step_text, &step))
        return fail(error, THRONG_BAD_INPUT, "`--step` takes a whole number or `last`, not `%s`", step_text);
    size_t frame = run_reader_find(export->reader, step);
    int64_t found = run_reader_step(export->reader, frame);
    if (found != step) {
        (void)fail(error, THRONG_BAD_INPUT, "no frame was recorded at step %" PRId64 "; the nearest: %" PRId64, step,
                   found);
        if (found < step && frame < export->last)
            error_append(error, " and %" PRId64, run_reader_step(export->reader, frame + 1));
        return false;
    }
    export->first = export->last = frame;
    return true;
}

static int find_name(const char *const *names, int count, const char *name) {
    while (count-- > 0 && strcmp(names[count], name) != 0) continue;
    return count;
}

static bool list_extras(Export *export, Arena *arena, Error *error) {
    const SceneView *scene = export->scene;
    size_t most = 1;
    for (int i = 0; i < scene->group_count; i++) most += (size_t)scene->groups[i].column_count;
    if (!(export->extras = ARENA_NEW(arena, const char *, most))) return fail_no_memory(error);
    for (const GroupView *group = scene->groups; group < scene->groups + scene->group_count; group++)
        for (int i = 0; i < group->column_count; i++)
            if (find_name(export->extras, export->extra_count, group->column_names[i]) < 0)
                export->extras[export->extra_count++] = group->column_names[i];
    return true;
}

static void end_row(Export *export) {
    table_end_row(&export->row);
    fputs(text_string(&export->row), export->file);
    text_truncate(&export->row, 0);
}

static void add_extras(Export *export, const GroupView *view, const GroupFrame *group, size_t agent) {
    Text *row = &export->row;
    float moving = group->velocity[0] ? atan2f(group->velocity[1][agent], group->velocity[0][agent]) : NAN;
    table_add_float(row, group->heading ? group->heading[agent] : moving);
    if (group->led && group->led[agent] <= 0xffffff) text_printf(row, "#%06" PRIx32, group->led[agent]);
    text_add(row, ",");
    for (int i = 0; i < export->extra_count; i++) {
        int column = find_name(view->column_names, view->column_count, export->extras[i]);
        table_add_float(row, column >= 0 && group->columns[column] ? group->columns[column][agent] : NAN);
    }
}

static void write_group(Export *export, const FrameView *frame, const GroupView *view, const GroupFrame *group) {
    Text *row = &export->row;
    for (size_t i = 0; i < group->count; i++) {
        text_printf(row, "%" PRId64 ",%.15g,", frame->step, frame->time);
        table_add_text(row, view->name);
        if (group->id) text_printf(row, "%" PRIu32, group->id[i]);
        text_add(row, ",");
        for (int axis = 0; axis < 3; axis++) table_add_float(row, group->position[axis] ? group->position[axis][i] : 0);
        for (int axis = 0; axis < 3; axis++) table_add_float(row, group->velocity[axis] ? group->velocity[axis][i] : 0);
        if (export->all_columns) add_extras(export, view, group, i);
        end_row(export);
    }
}

static bool write_frames(Export *export, Error *error) {
    text_add(&export->row, "step,time,group,id,x,y,z,vx,vy,vz,");
    if (export->all_columns) text_add(&export->row, "heading,led,");
    for (int i = 0; export->all_columns && i < export->extra_count; i++)
        table_add_text(&export->row, export->extras[i]);
    end_row(export);
    bool done = true;
    for (size_t i = export->first; done && i <= export->last && !ferror(export->file); i++) {
        Arena arena = {0};
        FrameView frame;
        done = run_reader_frame(export->reader, i, &arena, &frame, error);
        for (int group = 0; done && group < export->scene->group_count; group++)
            write_group(export, &frame, &export->scene->groups[group], &frame.groups[group]);
        arena_free(&arena);
    }
    return done && (!export->row.failed || fail_no_memory(error));
}

/* An ordinary file is replaced only by a whole export. Pipes, devices and links are written as they are. */
static bool write_file(Export *export, const char *path, Arena *arena, Error *error) {
    struct stat status;
    bool in_place = lstat(path, &status) == 0 && !S_ISREG(status.st_mode);
    const char *written = in_place ? path : arena_printf(arena, "%s" PARTIAL, path);
    if (!written) return fail_no_memory(error);
    if (!(export->file = fopen(written, "w"))) {
        fail_to_write(path, error);
        error->status = THRONG_BAD_INPUT;
        return false;
    }
    bool done = write_frames(export, error) && (!ferror(export->file) || fail_to_write(path, error));
    if (fclose(export->file) && done) done = fail_to_write(path, error);
    if (in_place) return done;
    if (done && file_rename(written, path, error)) return true;
    unlink(written);
    return false;
}

static bool export_run(Call *call, Error *error) {
    Export export = {.file = stdout, .all_columns = flag_given(call, "--all-columns")};
    if (!run_reader_open(call->operands.items[0], &export.reader, error)) return false;
    export.scene = run_reader_scene(export.reader);
    const char *path = flag_text(call, "--out");
    bool done = choose_frames(&export, flag_text(call, "--step"), error) && list_extras(&export, &call->arena, error) &&
                (path && strcmp(path, "-") != 0 ? write_file(&export, path, &call->arena, error)
                                                : write_frames(&export, error));
    text_free(&export.row);
    run_reader_close(export.reader);
    return done;
}

const Command export_command = {
    .name = "export",
    .operands = "RUN",
    .min_operands = 1,
    .max_operands = 1,
    .summary = "write a recorded run's agents as CSV",
    .details = "The columns are step,time,group,id,x,y,z,vx,vy,vz. One step of it can start another run: `start: "
               "{file: FILE}`.",
    .flags =
        (const Flag[]){{"--step", FLAG_TEXT, "N|last", "only the frame at this step (default: every frame)"},
                       {"--out", FLAG_TEXT, "FILE", "write to this file, not to standard output", "-o"},
                       {"--all-columns", FLAG_SWITCH, NULL, "add heading, led and whatever else the groups record"},
                       {0}},
    .run = export_run,
};
