/* Writes a run directory while a world runs. Start from a zeroed Recorder, and close it whatever happens. */
#pragma once

#include "record/durable.h"
#include "record/inputs.h"
#include "record/trajectory_writer.h"

#define LOG_FILE "log.txt"
#define MEASURES_FILE "measures.csv"
#define SUMMARY_FILE "summary.json"

/* In steps; 0 is never. */
typedef struct Periods {
    int64_t measures, frames;
} Periods;

typedef struct Recorder {
    Directory directory;
    Arena arena;
    LineFile measures, log; /* scripts' lines may be added to `log.pending` before the directory exists */
    ThrongWorld *world;
    SceneView scene;
    TrajectoryWriter *trajectory;
    Periods periods;
    int64_t last_row, last_frame; /* their steps */
    size_t frame_count;
    double flushed_at, committed_at; /* by console_clock */
} Recorder;

/* Takes the directory and puts the scenario in it. */
bool recorder_create(Recorder *recorder, const char *path, const ThrongScenario *scenario, bool force, Error *error);

/* Records the start of a world, which must outlive the recorder. */
bool recorder_begin(Recorder *recorder, ThrongWorld *world, Error *error);

/* After each step: records what is due. */
bool recorder_step(Recorder *recorder, Error *error);

/* After the last step. A run that is over gets a last row and frame, whatever the periods. */
bool recorder_end(Recorder *recorder, Error *error);

/* Puts all that was recorded on disk. */
bool recorder_sync(Recorder *recorder, Error *error);

void recorder_close(Recorder *recorder);
