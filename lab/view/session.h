/* A scenario that someone is watching: its world, the changes made to it by hand, and the files that it came from. */
#pragma once

#include "client/client.h"
#include "view/history.h"
#include "view/watchlist.h"

enum { LOG_LINES = 4096, LOG_LINE_BYTES = 240 };

/* The newest lines that the world logged; line n is at n % LOG_LINES. */
typedef struct LogRing {
    char lines[LOG_LINES][LOG_LINE_BYTES];
    uint64_t count;
} LogRing;

/* What throng_world_set was given when `step` steps were complete. */
typedef struct HandChange {
    int64_t step;
    const char *path, *value;
} HandChange;

/* One world, from its first step or a snapshot. */
typedef struct Run {
    const Client *client;
    Arena arena;
    ThrongWorld *world;
    const ThrongScene *scene;
    History history;
    HandChange *changes;
    size_t change_count, change_capacity;
    int64_t failed_step; /* counting from 1; 0 unless one has failed */
    size_t changes_before_failure;
    bool passed_stop; /* it was stepped although its `stop_when` held */
    bool is_restored; /* it went on from a snapshot */
    LogRing log;
} Run;

/* Loads the scenario that a name stands for. */
typedef struct Loader {
    bool (*load)(void *context, const char *name, ThrongScenario **scenario, Error *error);
    void *context;
} Loader;

/* Start from `(Session){client, loader}`. A function that fails leaves the run as it was. */
typedef struct Session {
    const Client *client;
    Loader loader;
    const Text *snapshot; /* if not NULL, the first run goes on from it */
    Arena arena;
    const char *name; /* as the loader takes it */
    ThrongScenario *scenario;
    ThrongModel *model;
    const ThrongTopic *as_written; /* the live settings, before any hand changed them */
    const char *dropped;           /* the changes by hand that the last reload could not keep, in words; or NULL */
    Watchlist files, suspects;     /* those that it read, and those that a failure to open it again points to */
    Run *run;                      /* NULL until a scenario is open */
} Session;

/* Even if this fails, a session without a run takes the name, and watches the files for their repair. */
bool session_open(Session *session, const char *name, Error *error);

/* Opens the same scenario again. The seed and the sliders stay, each unless the files now give it another value. */
bool session_reload(Session *session, Error *error);

void session_close(Session *session);

/* With `keep_settings` the new run starts with what the sliders were last set to. If it cannot start, the old
 * seed's run starts again instead, or failing that the session has no run. */
bool session_restart(Session *session, uint64_t seed, bool keep_settings, Error *error);

/* Whether a file has changed, and has then been left alone since the call before. */
bool session_files_changed(Session *session);

/* As throng_world_set, and remembered. */
bool session_set(Session *session, const char *path, const char *value, Error *error);

/* Puts a target at the point `at`, which is YAML, and stops whatever moved it. */
bool session_move_target(Session *session, const char *name, const char *at, Error *error);

/* Has every group seek or evade the point `at`, which is YAML; NULL lets go. A strength of 1 suits each body. */
bool session_touch(Session *session, const char *at, bool evade, double strength, Error *error);

/* Whether a path is one of those that touches and clicks set. */
bool path_is_gesture(const char *path);

/* A live setting's value in the files, as YAML; empty if it has none. */
const char *session_written(const Session *session, const char *path);

/* Whether a live setting should have a control. */
bool session_offers(const Session *session, const char *path);

/* A scenario that runs to this step, and to this digest or failure, as a comment in it says. */
const char *session_save(Session *session, Arena *arena, Error *error);
