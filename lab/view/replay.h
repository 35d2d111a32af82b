/* Recorded frames in the browser: served from a run directory, or written into a page of their own. */
#pragma once

#include "draw/render.h"
#include "record/run_reader.h"
#include "view/history.h"
#include "view/transport.h"

typedef struct Replay {
    const char *folder;
    RunReader *reader; /* NULL while the files cannot be read */
    Text opening;      /* the packet that describes the run */
    uint64_t stamp;    /* of the files, when they were last read */
    Error failure;     /* to read them again, until it has been reported */
} Replay;

/* Start from a zeroed Replay, and close it whatever the result. */
bool replay_open(Replay *replay, const char *run_folder, Error *error);
void replay_serve(Replay *replay, Transport *transport, const Client *client); /* following the files, until it stops */
void replay_close(Replay *replay);

/* The message that opens a replay. It takes `scene`. Its run is that of `run_folder`, or if that is NULL of `world`. */
json_t *describe_replay(Text *packet, json_t *scene, const double *steps, size_t step_count, History *history,
                        const char *run_folder, ThrongWorld *world);

/* A page that needs no other file. `run_folder` is where the source's frames come from, or NULL for a scenario.
 * Of the settings it heeds `from`, `to`, `every` and `description`. */
bool replay_write_html(FrameSource *source, const RenderSettings *settings, const char *run_folder, const char *path,
                       Error *error);
