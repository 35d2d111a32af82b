/* A running world: what the files of this folder share. */
#pragma once

#include "life/life.h"
#include "neighbors/host.h"
#include "neighbors/nearest.h"
#include "neighbors/turns.h"
#include "physics/contacts.h"
#include "settings/node_expression.h"
#include "settings/path.h"
#include "world/model.h"

/* The latest value given to a live setting in mid-run. Replaying the list in order restores them all. */
typedef struct Change {
    Arena arena; /* holds the change itself */
    const char *path;
    const Node *value;
    SettingRef place;
    void *before;               /* the setting's struct as it was */
    Follower *followers_before; /* of its part */
    struct Change *next;
} Change;

typedef struct Event {
    const Part *part;
    const Expression *when;
    int64_t soonest; /* neither this event nor any after it can fire before this step */
    bool fired;
    int64_t fired_at; /* the step, once it has fired; -1 if a snapshot did not say */
} Event;

typedef struct TargetPath TargetPath;
typedef struct Worker Worker;

typedef struct WorldOptions {
    Log log;
    Simd simd;
    int threads;
    FileAccess files;
    char *folder_copy; /* what `files` points to */
} WorldOptions;

/* The memory of all the workers' rows. It outlasts a reset, which then need not clear it. */
typedef struct TileRows {
    float *floats;
    size_t capacity;
} TileRows;

struct ThrongWorld {
    ThrongModel *model;
    WorldOptions options;
    Stage stage;
    Part root; /* a copy of the model's, unless a reset has failed */
    ScenarioSettings *settings;
    const void *assembled_end; /* of the stage's arena, before the run */

    TargetPath *target_paths;
    Event *events;
    int events_past; /* the first so many have fired */
    Change *changes;
    bool followers_are_stale; /* the parameters, or what follows them, have changed since `configure` */
    const Expression *stop_when;

    /* Time is counted from the last change of `dt`, so that no rounding builds up. */
    int64_t clock_step;
    double clock_time;

    Worker *workers;
    TileRows tile_rows;
    Contacts contacts;
    NearestFinder nearest;
    Turns turns;
    Life life;
    ThrongProgress progress;
    bool is_finished;
    size_t split_agents; /* in all slabs, if it has peers */

    /* What the host was last handed. */
    NeighborList found;
    ThrongColumn column;
    ThrongInfo info;
    Text snapshot;
};

static inline GroupSettings *group_settings(const ThrongWorld *world, const Group *group) {
    return world->settings->groups.items[group - world->stage.groups].config;
}

/* ---- lifetime.c and build.c ---- */

/* A world that is checked and configured, but not started: it has no agents. NULL on failure. */
ThrongWorld *world_build(const ThrongScenario *scenario, const ThrongOptions *options, Error *error);
ThrongWorld *world_build_from(const ThrongModel *shared, uint64_t seed, const ThrongOptions *host, Error *error);

/* Takes a world that has only its model and options that far. */
bool world_assemble(ThrongWorld *world, uint64_t seed, Error *error);

/* Works out again all that follows from the settings. */
bool world_configure(ThrongWorld *world, Error *error);

static inline RandomKey part_random_key(const Part *part, uint64_t seed) {
    return (RandomKey){hash_add(part->path_hash, seed)};
}

/* ---- rewind.c ---- */

/* Leaves a world as world_assemble would for the seed, at far less cost. */
bool world_can_rewind(const ThrongWorld *world);
void world_rewind(ThrongWorld *world, uint64_t seed);

/* Outside its columns. */
bool component_may_keep_a_run(const Component *component);
void world_set_seed(ThrongWorld *world, uint64_t seed);

/* ---- info.c ---- */

/* Gives a model the facts of its first world. */
bool model_take_info(ThrongWorld *first, Error *error);

/* ---- combinations.c: each refuses, by name, parts that do not work together ---- */

bool check_walkers(const Stage *stage, Error *error);      /* before `attach` */
bool check_access(const ThrongWorld *world, Error *error); /* after `configure` */

/* ---- population.c ---- */

/* Adds to `bytes` what so many more agents take, and refuses a total that would not fit. */
bool world_check_room(const Group *group, int64_t count, Location at, double *bytes, Error *error);
bool world_check_memory(const ThrongWorld *world, Error *error);
bool world_populate(ThrongWorld *world, Error *error);
bool world_add_agents(const Start *start, Group *group, size_t count, Error *error);
bool world_remove_agents(Group *group, const bool *removed, Error *error);

/* For agents that no start places: whether there is memory for them, and once they are in place, their welcome. */
bool world_check_growth(const Group *group, size_t count, Error *error);
bool world_announce_added(Group *group, size_t first, Origin origin, Error *error);

/* ---- edits.c ---- */

/* For `attach`: lets the group's agents fail. */
bool world_allow_faults(Group *group, Error *error);

/* With the group's own start for whatever the list leaves open. `have_room` spares the search for overlaps. */
bool world_add_listed(const ThrongWorld *world, Group *group, ListedAgent *listed, size_t count, bool have_room,
                      Error *error);

/* After an agent has been given a position: brings it within the edges, and takes it from any carrier. */
void world_settle_agent(Group *group, size_t agent);

/* Its level speed stays the same. */
void world_turn_agent(const Group *group, size_t agent, float heading);

/* ---- api/edits.c ---- */

/* The group with this number, if its agents are columns. */
Group *world_group(const ThrongWorld *world, int number, Error *error);

/* ---- generations.c ---- */

bool generations_resolve(ThrongWorld *world, Error *error);

/* ---- step.c and steer.c ---- */

bool world_check_alive(const ThrongWorld *world, Error *error);

/* After `error`, which has left the state half changed. Always false. */
bool world_give_up(ThrongWorld *world, Error *error);

bool world_update_progress(ThrongWorld *world, Error *error);
bool world_plan_workers(ThrongWorld *world, Error *error);

/* Steers a group and writes its next positions and velocities. */
bool world_steer_group(ThrongWorld *world, Group *group, Error *error);

/* ---- split.c ---- */

/* After agents have come or gone. */
void split_count_agents(ThrongWorld *world);

/* Once placed or restored, agents go to their slabs. */
bool split_settle(Stage *stage, Error *error);

/* Before sensing, groups get their halos; after moving they lose them. */
bool split_gather(Stage *stage, Error *error);
void split_drop(Stage *stage);

/* ---- targets.c ---- */

bool targets_attach(ThrongWorld *world, Error *error);
bool targets_configure(ThrongWorld *world, Error *error);

/* Moves the targets to where they are at the stage's step and time. */
bool targets_update(ThrongWorld *world, Error *error);

/* ---- events.c ---- */

bool events_attach(ThrongWorld *world, Error *error);
bool events_compile(ThrongWorld *world, Error *error);
bool events_fire(ThrongWorld *world, Error *error);

/* ---- change.c ---- */

/* Makes the change of an entry of an event's `set` on trial, and puts it first in a list for changes_undo. */
bool change_try(ThrongWorld *world, const Node *entry, Change **trial, Error *error);
void changes_undo(ThrongWorld *world, Change *trial);

/* Makes a change. The caller must then call world_configure. */
bool change_make(ThrongWorld *world, const char *path, Location path_at, const Node *value, Error *error);
void changes_free(ThrongWorld *world);

/* Makes a change and configures the world; or, if that fails, leaves the world as it was. */
bool change_apply(ThrongWorld *world, const char *path, const Node *value, Error *error);

/* Brings the parameters, and the settings that follow them, up to date with the changes. */
bool changes_follow(ThrongWorld *world, Error *error);

/* ---- formula.c ---- */

/* An expression in `t`, `step` and measures. A target's path also has `k`, but only the groups' measures. */
const Expression *formula_compile(Stage *stage, Arena *arena, const Node *source, bool is_path, Error *error);

typedef struct Moment {
    double time, step, k, dt;
} Moment;

static inline Moment moment_now(const Stage *stage) {
    return (Moment){stage->time, (double)stage->step, .dt = stage->dt};
}

bool formula_evaluate(const Expression *expression, Moment moment, double *value, Error *error);

/* For `count` values of k from the moment's on, which is at most EXPRESSION_BATCH. */
bool formula_evaluate_batch(const Expression *expression, Moment moment, int count, double *values, Error *error);
