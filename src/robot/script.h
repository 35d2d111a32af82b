/* The `script` behaviour: a Buzz program, and a running copy of it for each agent of a group. */
#pragma once

#include "base/pool.h"
#include "buzz/buzz.h"
#include "neighbors/host.h"
#include "robot/drive.h"
#include "robot/journal.h"
#include "robot/radio.h"

/* What a robot sent in one step. It lies in the buffer of the thread that ran it, until two steps later. */
typedef struct Packet {
    size_t offset;
    uint32_t length;
    uint32_t thread : 8, step : 24; /* the low bits of the step, which tell a stale one */
} Packet;

/* One agent's script. A column holds its address, so it follows the agent through sorts. */
typedef struct ScriptInstance {
    BuzzRobot *robot;
    int32_t id; /* as the script sees it */
    bool is_halted, has_camera_on, has_sent;
    bool is_waiting;     /* to run its top-level code and `init` */
    uint32_t backlog[3]; /* for `debug.msgqueue`: the broadcasts, stigmergy and swarm messages left by its last send */
    Packet packets[2];   /* by the step's parity */
    struct Sketch *sketch; /* what it has asked `debug` to draw, or NULL */
    Text *outbox;          /* its packets that are delayed, or NULL */
} ScriptInstance;

typedef enum OnError { ON_ERROR_STOP, ON_ERROR_HALT } OnError;

typedef struct ScriptLimits {
    int64_t instructions, call_depth, nesting, memory;
} ScriptLimits;

/* The entries of `globals`, each with a hash that tells when it has been changed. */
typedef struct Globals {
    BuzzOverride *items;
    uint64_t *hashes;
    size_t count;
} Globals;

typedef enum Record {
    RECORD_VECTOR,
    RECORD_PLANE_VECTOR,
    RECORD_POSE,
    RECORD_ORIENTATION,
    RECORD_RING,
    RECORD_GROUND,
    RECORD_SIDES,
    RECORD_WHEELS,
    RECORD_BATTERY,
    RECORD_BLOB,
    RECORD_COLOR,
    RECORD_NEIGHBOR,
    RECORD_BACKLOG,
    RECORD_MEDIUM,
    RECORD_WAVE,
    RECORD_SLOT,
    RECORD_SIGHTING,
    RECORD_SCAN,
    RECORD_CLOCK,
    RECORD_OFFER,
    RECORD_COUNT,
} Record;

typedef struct Script {
    Behavior behavior;
    const char *file;
    const Node *globals, *columns, *ids;
    int64_t first_id;
    int on_error;
    ScriptLimits limits;

    Component *component;
    struct Fleet *fleet;
    struct Script *next; /* in the fleet */
    BuzzProgram *program;
    Pool instances;              /* each followed by its robot */
    struct WorkerVm *worker_vms; /* one for each thread */
    Drive drive;
    const BuzzShape *const *shapes; /* for each Record */
    int instance_column;
    int scanner_column;   /* 0 unless it uses a distance scanner */
    const Column *energy; /* NULL without */
    struct Carry *carry;  /* NULL without */
    int step_slot;
    int agent_slot; /* of the table of variables; -1 if there is none */
    bool uses_io, uses_neighbors, looks_around, uses_camera, reads_backlog;
    bool calls_offers;                              /* of the world script */
    bool watches;                                   /* it may search the groups, by `see` or through the host's code */
    bool tells_offset, tells_velocity, tells_group; /* of each neighbour */

    const Globals *compiled; /* as the program was made with */
    Globals wanted;          /* as the settings are now */
    uint64_t *given;         /* by slot: the hash of the entry that its robots have */
    bool *is_changed;        /* for each wanted entry: robots get it in this step */
    int32_t *listed_ids;
    int64_t born;    /* how many of those have been used */
    int64_t next_id; /* after them; UNSET if robots have their agents' ids */
    BuzzTraffic traffic;
} Script;

/* A thread's share of one script, on cache lines of its own. */
typedef struct WorkerVm {
    BuzzVm *vm; /* made when first needed */
    BuzzTraffic traffic;
    char apart[104];
} WorkerVm;

/* A packet that a robot has heard. */
typedef struct Delivery {
    int32_t sender;
    uint32_t length;
    const char *bytes;
} Delivery;

/* A thread, and the robot that it is running: what a host function gets from buzz_host. */
typedef struct ScriptWorker {
    Script *script;
    ScriptInstance *instance;
    size_t agent;
    BuzzTurn turn;
    struct Fleet *fleet;
    int number;

    NearbyQuery query;
    Link *links; /* one for each of `neighbors`; copied, if they must outlast another query */
    Link *kept_links;
    BuzzNeighbor *neighbors;
    Delivery *deliveries;
    size_t link_capacity, neighbor_capacity, delivery_capacity;

    Visit visit;

    Text packets[2];
    Journal journal;
    uint64_t failed_rank; /* the first robot, in id order, that failed here; UINT64_MAX if none has */
    Error failure;
    char apart[64];
} ScriptWorker;

/* What all the scripted groups of a world share. They step as one, so that logs come in id order. */
typedef struct Fleet {
    Stage *stage;
    Script *first;
    Script **scripts; /* by group; NULL for one without */
    ScriptWorker *workers;
    RobotIndex robots;
    Warnings warnings;
    bool is_ready;    /* the first robots have started, and the run has not been finished */
    bool has_own_ids; /* some script's ids are not its agents' */
    bool has_packets; /* some robot sent something in the last step */
} Fleet;

static inline Group *script_group(const Script *script) { return script->component->group; }

static inline ScriptInstance *script_instance(const Script *script, size_t agent) {
    uint64_t address = group_read_bits(script_group(script), script->instance_column, agent);
    return (ScriptInstance *)(uintptr_t)address; // NOLINT(performance-no-int-to-ptr): planes are four bytes wide
}

/* What the robot sent in a step; no bytes if that was nothing, or longer ago than the last two. */
static inline Delivery instance_packet(const Fleet *fleet, const ScriptInstance *instance, int64_t step) {
    Packet packet = instance->packets[step & 1];
    if (!packet.length || packet.step != (step & 0xffffff)) return (Delivery){instance->id};
    return (Delivery){instance->id, packet.length,
                      fleet->workers[packet.thread].packets[step & 1].bytes + packet.offset};
}

static inline ScriptWorker *worker_of(const BuzzVm *vm) { return buzz_host(vm); }

/* ---- The behaviour's hooks ---- */

extern const Setting script_settings[];
extern const MeasureKind script_measures[];

bool script_attach(Component *component, Error *error);
bool script_configure(Component *component, Error *error);
bool script_on_add(Component *component, size_t first, Error *error);
bool script_ready(Component *component, Error *error);
bool script_sense(Component *component, Error *error);
bool script_on_remove(Component *component, const bool *removed, Error *error);
bool script_finish(Component *component, Error *error);
bool script_reset(Component *component, Error *error);
void script_release(Component *component);
uint64_t script_digest(const Component *component);
void script_save(const Component *component, Text *out);
bool script_load(Component *component, ByteReader *in, Error *error);
void script_find_measure(Component *component, const char *name, Measure *measure);
bool script_attach_grippers(const Script *script, Error *error); /* if it names any of their functions */
bool script_describe_frame(Component *component, const uint32_t *order, Arena *arena, ThrongFrame *frame);
void script_describe_agent(Component *component, size_t agent, Text *out);

/* ---- For events ---- */

/* NULL if the group runs none. */
Script *group_script(const Group *group);

/* Assigns a map's values to globals of the robots that are `chosen`. With NULL for those, it only checks the map. */
bool script_assign(Script *script, const Node *globals, const bool *chosen, Error *error);

/* ---- For the world script too ---- */

extern const Schema script_limits_schema;

/* For checkpoints: which of the wanted entries have yet to be assigned. `given` has a hash for each slot. */
void globals_save_pending(const BuzzProgram *program, const Globals *wanted, const uint64_t *given, Text *out);
void globals_load_pending(const BuzzProgram *program, const Globals *wanted, uint64_t *given, ByteReader *in);

/* What every script of a world is compiled with. */
BuzzOptions script_options(const Component *component, const char *file, const ScriptLimits *limits,
                           const Globals *globals);

/* Adds what a program includes to the stage's `inclusions`. */
bool script_list_includes(Stage *stage, const char *file, const BuzzProgram *program, Error *error);

/* Adds the bytes to a hash, and empties the text. */
uint64_t hash_and_empty(uint64_t hash, Text *text);

/* Adds whose error it is, in brackets, to the end of a message's first line. */
void script_attribute(const Error *cause, const char *whose, int64_t step, Error *error);

/* `fields.NAME.CALL`, whose variant is the field's number. NULL if memory ran out. */
const BuzzNative *natives_for_each_field(const Stage *stage, const BuzzNative *calls, Arena *arena);

/* Starts the robots that were added while the world script ran. */
bool script_start_waiting(Script *script, Error *error);

/* ---- Between its files ---- */

bool globals_read(const Parameters *parameters, const Node *node, Arena *arena, Globals *globals, Error *error);

/* Keeps what the buffer has from `start` on, and puts there the packet that is due. False if memory ran out. */
bool outbox_exchange(const Script *script, ScriptInstance *instance, int64_t step, Text *buffer, size_t start);
void outbox_save(const Script *script, const ScriptInstance *instance, Text *out);
bool outbox_load(const Script *script, ScriptInstance *instance, ByteReader *in);
void outbox_free(const Memory *memory, Text *outbox);

/* Makes a column of each global that is to be recorded. */
bool script_declare_columns(Script *script, Error *error);

/* Gives an agent a robot that has run nothing yet. NULL if memory ran out. */
ScriptInstance *instance_create(Script *script, size_t agent, int32_t id);
/* Moves the instances in memory to the order of the group, if there is room. */
void instances_line_up(Script *script);
void instance_destroy(Script *script, size_t agent);

typedef enum ScriptEntry { ENTRY_START, ENTRY_STEP, ENTRY_DESTROY, ENTRY_RESET } ScriptEntry;

/* Has a worker take up a robot. NULL if memory ran out; otherwise buzz_leave is due. */
BuzzVm *worker_enter(ScriptWorker *worker, Script *script, size_t agent, int64_t step);

/* Runs one robot. False leaves the cause in `*error`. */
bool worker_run(ScriptWorker *worker, Script *script, size_t agent, ScriptEntry entry, Error *error);

/* Around a turn. False means: see buzz_error. */
bool variables_lend(ScriptWorker *worker, BuzzVm *vm);
bool variables_take_back(ScriptWorker *worker, BuzzVm *vm);

extern const BuzzNative action_natives[], wheel_natives[], flier_natives[], sensor_natives[], debug_natives[];

extern const BuzzNative see_natives[], scanner_natives[];

NATIVE(lidar_table);
NATIVE(ultrasound_table);

bool scanner_attach(Script *script, Error *error);

/* As a robot's step begins, its last commands to the scanner take hold. */
void scanner_begin_step(const Script *script, size_t agent);

/* Sorts the groups if that will speed up the script's searches. No result depends on it. */
bool see_prepare(const Script *script, Error *error);

/* `fields.NAME.read` and `.deposit`. NULL if memory ran out. */
const BuzzNative *field_natives(const Stage *stage, Arena *arena);

/* The host's functions and sensors. NULL if memory ran out. */
const BuzzNative *host_natives(const Stage *stage, Arena *arena);
bool host_has_global(const BuzzNative *natives, const char *name);

bool sensor_shapes_make(BuzzProgram *program, const BuzzShape *shapes[RECORD_COUNT]);
BuzzRecords neighbor_tables(BuzzVm *vm);

/* A colour from three numbers up to 255. */
uint32_t color_arguments(const BuzzValue *arguments);

/* Forgets the last step's label and rays, and extends the trail. False if memory ran out. */
bool sketch_begin_step(ScriptWorker *worker);
void sketch_free(const Memory *memory, struct Sketch *sketch);
bool sketch_add_marks(const Script *script, const uint32_t *order, Arena *arena, ThrongFrame *frame);
void sketch_save(const struct Sketch *sketch, Text *out);
bool sketch_load(const Memory *memory, ScriptInstance *instance, ByteReader *in);
