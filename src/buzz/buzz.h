/* The Buzz language, which knows nothing of worlds.
 *
 * A *program* is a compiled script. It never changes, so any number of robots and threads share it.
 * A *robot* is what one running copy keeps between steps: globals, heap, queued messages and a random stream.
 * A *VM* is one thread's workbench: a stack, a nursery and inline caches. It takes a robot for one turn, between
 * buzz_enter and buzz_leave. Which VM that is has no effect on the result. */
#pragma once

#include "base/bytes.h"
#include "base/file.h"
#include "buzz/native.h"

typedef struct BuzzProgram BuzzProgram;
typedef struct BuzzRobot BuzzRobot;

/* ---- Programs ---- */

typedef struct BuzzLimits {
    int64_t instructions; /* in one call from the host; builtins count by the size of their work */
    int call_depth;
    int nesting;    /* of brackets and blocks, of tables that are copied or sent, and of callbacks */
    int64_t memory; /* bytes that one robot holds */
} BuzzLimits;

enum { BUZZ_MAX_CALL_DEPTH = 10000000, BUZZ_DEFAULT_NESTING = 1000, BUZZ_MAX_NESTING = 2000 };

/* A value that the host gives a global, in place of the script's top-level assignments to it. */
typedef struct BuzzOverride {
    const char *name; /* of the global or the field; NULL for an item, which is keyed by its position */
    Location at;
    BuzzType type;
    double number;
    const char *text;
    const struct BuzzOverride *fields;
    size_t field_count;
} BuzzOverride;

/* Why the host leaves a global undefined here, for the messages of scripts that use it. Lists end with a NULL. */
typedef struct BuzzAbsence {
    const char *names; /* with a space between */
    const char *reason;
} BuzzAbsence;

/* Strings and overrides are needed only during buzz_compile; natives and absences must outlive the program. */
typedef struct BuzzOptions {
    const Memory *memory;
    Log log; /* for the compiler's warnings */
    const char *path;
    Location named_at;
    const char *source; /* NULL: read `path` */
    const char *const *include_folders;
    size_t include_folder_count;
    const BuzzNative *const *natives; /* the host's lists of functions, ending with NULL */
    const BuzzAbsence *absences;
    const BuzzOverride *overrides;
    size_t override_count;
    const char *const *host_globals; /* that it has though it never names them; the list ends with NULL */
    bool takes_presets; /* a global that the host sets before a robot's top-level code keeps its value through that */
    BuzzLimits limits;  /* zero: the default */
    bool brief_floats;  /* `log` prints 1.5 as ARGoS does, not 1.500000 */
    bool share_start;   /* run once, for all robots, the top-level code that cannot tell them apart */
    bool stress_collector; /* collect after every allocation */
    bool only_interpret;   /* make no machine code */
} BuzzOptions;

BuzzProgram *buzz_compile(const BuzzOptions *options, Error *error);
void buzz_program_destroy(BuzzProgram *program);

typedef struct BuzzInclude {
    Location at;
    const char *name;      /* as written */
    const char *path;      /* NULL for a built-in library */
    const char *copy_name; /* for a copy beside the script, where it will be found */
} BuzzInclude;

const BuzzInclude *buzz_includes(const BuzzProgram *program, size_t *count);

/* Where copies could not all have those names, this file beside them says which each include means. */
#define BUZZ_INCLUDE_GUIDE "includes.throng"

/* Adds a line to one. All but `name` are copies' names, and an empty `copy` is the built-in library. */
void buzz_guide_include(Text *guide, const char *script, const char *includer, const char *name, const char *copy);

/* Warns of each call to a global that neither the script nor the host defines, unless `supplier`, which may be NULL,
 * mentions it. */
void buzz_warn_of_undefined_calls(const BuzzProgram *program, const BuzzProgram *supplier, const Log *log);

/* The slot of a global, or -1 if the script never mentions it. */
int buzz_global(const BuzzProgram *program, const char *name);

size_t buzz_slot_count(const BuzzProgram *program);

/* The name of a slot's global if that is the script's own variable, and not a function or one of the host's; or NULL.
 */
const char *buzz_variable_name(const BuzzProgram *program, size_t slot);

/* Where the script first calls, or first names, a global that it never sets itself. The file is NULL if it does not. */
Location buzz_first_use(const BuzzProgram *program, const char *name, bool is_call);

/* Fails, naming any that is near, unless the script mentions this global. */
bool buzz_require_global(const BuzzProgram *program, const char *name, Location at, Error *error);

/* `rng.*`, as old scripts call `math.rng.*`. */
extern const BuzzNative buzz_old_random_natives[];

/* Whether the script has this word as a name, a field or a string. */
bool buzz_mentions(const BuzzProgram *program, const char *word);

/* Keys for buzz_record: words in byte order, with a space between. Make them before any robot runs. */
const BuzzShape *buzz_shape(BuzzProgram *program, const char *keys);

/* Runs the top-level code on one robot, number 1, that has no neighbours. */
bool buzz_run_alone(const BuzzProgram *program, const Log *log, const FileAccess *files, Error *error);

/* ---- Robots ---- */

BuzzRobot *buzz_robot_create(const BuzzProgram *program, int32_t id, uint64_t seed);
void buzz_robot_destroy(const BuzzProgram *program, BuzzRobot *robot);
BuzzValue buzz_robot_global(const BuzzRobot *robot, int slot);

/* The same in memory of the caller's, aligned to eight bytes. */
size_t buzz_robot_size(const BuzzProgram *program);
BuzzRobot *buzz_robot_init(const BuzzProgram *program, void *zeroed, int32_t id, uint64_t seed);
void buzz_robot_release(const BuzzProgram *program, BuzzRobot *robot);

/* Adds a line "NAME: VALUE" for each global that the script has set, functions aside. */
void buzz_list_globals(const BuzzProgram *program, const BuzzRobot *robot, Text *out);

/* ---- Turns ---- */

BuzzVm *buzz_vm_create(const BuzzProgram *program);
void buzz_vm_destroy(BuzzVm *vm);

typedef struct BuzzNeighbor {
    int32_t id;
    float distance, azimuth, elevation;
} BuzzNeighbor;

/* In bytes as ARGoS counts them. */
typedef struct BuzzTraffic {
    uint64_t sent, dropped;
} BuzzTraffic;

typedef struct BuzzTurn {
    void *host;              /* for buzz_host */
    Log log;                 /* takes the script's lines, bare, and warnings */
    const FileAccess *files; /* for `io`; NULL allows the working directory */
    uint32_t step;
    const BuzzNeighbor *neighbors; /* by ascending id, each once */
    uint32_t neighbor_count;
    /* Optional: makes the neighbours' entries, for a host that has more to tell. */
    BuzzRecords (*describe_neighbors)(BuzzVm *vm);
    uint32_t packet_bytes; /* 0: no limit */
    BuzzTraffic *traffic;  /* added to; without it messages are checked and then dropped */
} BuzzTurn;

/* `turn` must last until buzz_leave, which is due even after a failure. False means: see buzz_error. */
void buzz_enter(BuzzVm *vm, BuzzRobot *robot, const BuzzTurn *turn);
bool buzz_run_top_level(BuzzVm *vm);
bool buzz_run_function(BuzzVm *vm, int slot); /* does nothing if the slot is -1 or holds no function */
bool buzz_leave(BuzzVm *vm);

/* Listeners run before sensors are read, and so see the last step's. For a robot that has any, the first of these keeps
 * every BUZZ_SENSOR for its next turn; the second, called after the listeners, lets them go. */
bool buzz_keep_sensors(BuzzVm *vm);
void buzz_refresh_sensors(BuzzVm *vm);

/* Assigns to a global that the script mentions. */
bool buzz_assign(BuzzVm *vm, const BuzzOverride *value);

/* "FILE:LINE:COLUMN: cause", then the source line and a traceback. */
const Error *buzz_error(const BuzzVm *vm);

/* ---- Messages ---- */

/* Ends a step: adds to `packet` the queued messages that fit. */
bool buzz_send(BuzzVm *vm, Text *packet);

/* Adds an index after the packet that fills `buffer` from `start` on. False if memory ran out. */
bool buzz_index_packet(const BuzzProgram *program, Text *buffer, size_t start);

/* Handles a packet, calling listeners and conflict callbacks. `length` does not count the index, which must follow it.
 * Both must last until buzz_leave. */
bool buzz_receive(BuzzVm *vm, int32_t sender, const char *packet, size_t length);

typedef struct BuzzBacklog {
    uint32_t broadcasts, stigmergy, swarm; /* messages */
    uint64_t bytes;
} BuzzBacklog;

BuzzBacklog buzz_backlog(const BuzzRobot *robot);

/* ---- State between turns, by its meaning: equal states give equal bytes. ---- */

/* What robots share comes first, and is restored first, before any robot is made. A program that has it already
 * is left alone, so a world can be copied while others run its program. */
void buzz_save_shared(const BuzzProgram *program, Text *out);
bool buzz_load_shared(BuzzProgram *program, ByteReader *in, Error *error);

/* `step` is the last that was completed. */
void buzz_save_robot(const BuzzProgram *program, const BuzzRobot *robot, uint32_t step, Text *out);

/* Within a turn of a new robot. For nonsense these set `in->failed`. */
bool buzz_load_robot(BuzzVm *vm, ByteReader *in);
