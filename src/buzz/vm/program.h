/* A compiled program, as the compiler fills it in and the VMs read it. */
#pragma once

#include "base/arena.h"
#include "buzz/vm/machine.h"

typedef struct Source {
    const char *name;     /* as messages show it */
    const char *identity; /* the same however the file was reached */
    const char *text;
    bool is_built_in;
    const char *label; /* in functions' places: the base name as included, and "" for the script itself */
} Source;

typedef struct SourcePosition {
    const Source *source;
    int line, column;
} SourcePosition;

static inline Location location_of(SourcePosition at) {
    return (Location){at.source ? at.source->name : NULL, at.line, at.column};
}

/* A word of the program. */
typedef struct Symbol {
    String *string;
    int global;               /* its slot, or -1 */
    uint32_t number;          /* counts from 0 */
    bool is_mentioned;        /* by the script, and not only by the libraries' C code */
    const Function *function; /* whose place this is */
} Symbol;

typedef struct Global {
    const String *name;
    SourcePosition first_use, first_call, defined_at;
    const Function *definition; /* the last `function NAME` */
    const Function *provider;   /* of a lazy variable */
    int lazy_number;
    bool is_assigned, is_native, is_overridden;
    bool is_given_float;    /* by a top-level assignment */
    bool is_given_number;   /* by any assignment of a constant */
    bool is_assigned_later; /* within a function */
    bool counts_loops;      /* a `for` advances it */
} Global;

/* CLASS_POSES has no members: it marks a table of neighbours, whose nil entries count. */
enum { CLASS_NONE, CLASS_SWARM, CLASS_STIGMERGY, CLASS_NEIGHBORS, CLASS_POSES, MAX_CLASSES = 32, MAX_MEMBERS = 16 };

/* Members that a table has without storing them: lazy variables, and the methods of handles. */
typedef struct Class {
    const char *name;
    const Function *members[MAX_MEMBERS];
    Value keys[MAX_MEMBERS];
    int count;
} Class;

/* A robot's slots start with what the libraries keep for it; its globals follow. */
enum { SLOT_LISTENERS, SLOT_STORES, SLOT_TWISTER, SLOT_RANKED, FIRST_GLOBAL };

enum { SHAPE_ID, SHAPE_POSES, SHAPE_NEIGHBOR, SHAPE_STORE, SHAPE_ENTRY, SHAPE_FILE, SHAPE_COUNT };

enum { MAX_LAZY_GLOBALS = 64, TWISTER_BYTES = 2500 };

/* Objects, numbered as they are met. Start from zero. */
typedef struct Numbering {
    Value *objects;
    size_t count, capacity;
    uint32_t *index; /* a hash table of numbers plus one */
    size_t index_size;
} Numbering;

struct BuzzProgram {
    const Memory *memory;
    Arena arena;
    BuzzLimits limits;
    const BuzzAbsence *absences;
    const char *path, *script_folder;
    bool brief_floats, stress_collector, only_interpret, takes_presets;
    bool is_lexing, has_conflict_callbacks;

    BuzzInclude *includes;
    size_t include_count, include_capacity;
    Symbol **symbols; /* a hash table */
    size_t symbol_count, symbol_capacity;
    Global *globals; /* by slot */
    size_t slot_count, global_capacity;
    Function **functions; /* by number: the natives, then the script's */
    size_t function_count, function_capacity;

    Instruction *code;
    const struct SyntaxNode **origins; /* of each instruction, for errors */
    size_t code_length, code_capacity, origin_capacity;
    const Function *top_level;
    Value start; /* the closure that runs what is left of the top level for each robot */
    int largest_frame;
    Machine machine;

    Class classes[MAX_CLASSES];
    int class_count;
    uint16_t lazy_slots[MAX_LAZY_GLOBALS];
    int lazy_count;
    const Block *shapes[SHAPE_COUNT];
    Value letters[256]; /* the strings of one byte */

    BuzzRobot *template;     /* new robots copy its slots; its heap is frozen */
    Numbering shared;        /* the objects of that heap */
    uint16_t *slots_by_name; /* the order in which state is written */
};

/* All but the look-ups give NULL when memory runs out. */
Symbol *buzz_intern(BuzzProgram *program, const char *bytes, size_t length);
Symbol *buzz_find_symbol(const BuzzProgram *program, const char *bytes, size_t length, uint32_t hash);
Function *buzz_add_function(BuzzProgram *program);
Block *buzz_constant_shape(BuzzProgram *program, size_t count);

/* Makes a Function of each native, and the classes. */
bool buzz_declare_natives(BuzzProgram *program, const BuzzOptions *options, Error *error);

/* Ties the script's globals to natives and overrides. */
bool buzz_resolve_globals(BuzzProgram *program, const BuzzOptions *options, Error *error);

/* The class with this name, or CLASS_NONE. */
int buzz_find_class(const BuzzProgram *program, const char *name, size_t length);

/* The slot of the global that a native lives in or under, or -1. */
int buzz_native_slot(const BuzzProgram *program, const Function *function);

/* Makes the template: builtins, functions, overrides and, if asked for, the shared start. */
bool buzz_make_template(BuzzProgram *program, const BuzzOptions *options, Error *error);

/* Fills in `shared`, once the template is frozen. False if memory ran out. */
bool buzz_number_shared(BuzzProgram *program);

/* Adds the line at `at` to a message, and marks the column. */
void buzz_append_source_line(Error *error, SourcePosition at);

extern const BuzzNative buzz_base_natives[], buzz_math_natives[], buzz_random_natives[], buzz_string_natives[],
    buzz_io_natives[], buzz_neighbor_natives[], buzz_swarm_natives[], buzz_stigmergy_natives[];
