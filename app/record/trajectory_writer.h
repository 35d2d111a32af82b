/* Writes trajectory.h5. Whatever happens to the process or the disk, the frames up to the last commit stay readable. */
#pragma once

#include "base/error.h"
#include "base/view.h"

typedef struct TrajectoryWriter TrajectoryWriter;

/* Starts a file with its first frame. It replaces the one at `path` at its first commit. Frames have their agents in id
 * order, and the scene must outlive the writer. Close the writer whatever the result. */
bool trajectory_create(const char *path, const SceneView *scene, const FrameView *first, TrajectoryWriter **writer,
                       Error *error);

/* Opens a file to add to the `frame_count` frames that it has. `sample` is any frame of that run. */
bool trajectory_continue(const char *path, const SceneView *scene, const FrameView *sample, size_t frame_count,
                         TrajectoryWriter **writer, Error *error);

bool trajectory_append(TrajectoryWriter *writer, const FrameView *frame, Error *error);
bool trajectory_commit(TrajectoryWriter *writer, Error *error);
void trajectory_close(TrajectoryWriter *writer); /* NULL is fine */

/* About how many bytes such a frame takes in the file. */
double trajectory_frame_size(const SceneView *scene, const FrameView *frame);
