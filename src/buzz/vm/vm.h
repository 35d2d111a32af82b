/* Robots, VMs and the heap between them.
 *
 * New objects are bumped off the VM's nursery. A collection moves the survivors to the robot's own heap, when the
 * nursery is full and when the turn ends. Allocating never collects; it only asks for a collection, which the next
 * safe point grants. The safe points are the instructions that allocate, and buzz_call. */
#pragma once

#include "buzz/hosting.h"
#include "buzz/vm/program.h"

typedef struct Chunk {
    struct Chunk *next;
    size_t size;
    char bytes[];
} Chunk;

struct BuzzRobot {
    Chunk *heap;
    size_t heap_room; /* unused bytes in the newest chunk, which fills from its end */
    size_t heap_bytes, collect_at;
    struct Social *social; /* NULL until it joins a swarm, speaks, or hears of a swarm */
    uint64_t seed, draws;
    uint64_t kept_sensors; /* bits as in BuzzVm.provided */
    int32_t id, io_error;
    Value slots[];
};

/* Where a call returns to. `base` is NULL if that is C code. */
typedef struct Frame {
    Instruction *pc;
    Value *base;
} Frame;

typedef struct PointerList {
    void **items;
    size_t count, capacity;
} PointerList;

/* The swarms whose `exec` is running, innermost first. */
typedef struct SwarmScope {
    int id;
    const struct SwarmScope *outer;
} SwarmScope;

/* Neighbours mostly say the same things, so what a robot has looked up for one is kept for the rest of its turn. */
typedef struct Hearing {
    Block *shapes[4]; /* young ones, of the last records that were decoded */
    bool knows_topics;
    uint8_t listeners[256]; /* by a topic's tag: 0 if it surely has none, or else the likely one's field plus one */
} Hearing;

/* Slots above its arguments that a native function may fill with buzz_push. */
enum { STACK_MARGIN = 16 };

enum { SCRATCH_VALUES = 128 };

struct BuzzVm {
    char *nursery_next, *nursery_end;
    bool wants_collection, is_rehearsing;
    bool is_loading;    /* saved state, which no limit judges: a robot may have been halted for passing one */
    int callbacks_left; /* that may still nest */
    int64_t budget;
    Instruction *pc;   /* NULL outside the script */
    Instruction *code; /* a private copy, which holds the inline caches */
    Value *top;        /* the end of the values in use, while C code runs */
    Value *cleared;    /* below this, even unused slots are safe for the collector to follow */
    Frame *frame, *frames_end;

    const BuzzProgram *program;
    BuzzRobot *robot;
    const BuzzTurn *turn;
    uint64_t provided; /* a bit for each lazy global that holds the host's value */
    Value poses;       /* `neighbors.poses`, once this turn has needed it */
    const SwarmScope *swarm;
    const Instruction *statement, *stop; /* the top-level statement that a rehearsal is at, and where it must end */
    bool *is_preset; /* by slot, while the top-level code runs; NULL unless the program takes presets */

    Value *stack, *stack_end;
    Frame *frames;
    char *nursery;
    Chunk *overflow; /* young objects that did not fit */
    size_t overflow_bytes;
    PointerList written_slots, written_tables; /* old places that may point to young objects */
    PointerList unscanned;
    unsigned collections;
    Value scratch[SCRATCH_VALUES]; /* for machine code, between safe points */
    Text text;
    Hearing hearing;
    Error error;
};

/* ---- Allocating ---- */

void *buzz_allocate_slowly(BuzzVm *vm, size_t size);

/* `size` is a multiple of 8. NULL means that the VM has failed. */
static inline void *allocate(BuzzVm *vm, Kind kind, uint32_t count, size_t size) {
    Object *object = (Object *)vm->nursery_next;
    if (likely(size <= (size_t)(vm->nursery_end - vm->nursery_next)))
        vm->nursery_next += size;
    else if (!(object = buzz_allocate_slowly(vm, size)))
        return NULL;
    *object = (Object){kind, AGE_YOUNG, CLASS_NONE, count};
    return object;
}

/* The caller fills in the bytes. */
static inline String *new_string(BuzzVm *vm, Kind kind, uint32_t length) {
    String *string = allocate(vm, kind, length, string_size(length));
    if (!string) return NULL;
    vm->budget -= length / 16;
    string->hash = 0;
    string->bytes[length] = '\0';
    return string;
}

/* The same for a length that may be too great. */
String *buzz_new_string(BuzzVm *vm, Kind kind, size_t length);

/* The caller fills in the captured values. */
static inline Closure *new_closure(BuzzVm *vm, const Function *function, Value self) {
    Closure *closure = allocate(vm, KIND_CLOSURE, function->capture_count, closure_size(function->capture_count));
    if (!closure) return NULL;
    closure->function = function;
    closure->self = self;
    closure->origin = BUZZ_NIL;
    return closure;
}

static inline bool is_young(Value value) { return is_object(value) && as_object(value)->age == AGE_YOUNG; }

enum { NURSERY_BYTES = 256 << 10 };

/* By its address alone. Young objects that did not fit are elsewhere. */
static inline bool is_in_nursery(const BuzzVm *vm, Value value) {
    return value - (uintptr_t)vm->nursery < NURSERY_BYTES;
}

bool buzz_remember(BuzzVm *vm, PointerList *list, void *place);

/* Fails if the robot would hold more than its limit with `extra` bytes more. */
bool buzz_check_memory(BuzzVm *vm, size_t extra);

/* ---- Collecting. All move objects; their roots are the robot's slots and the stack below `top`. ---- */

bool buzz_collect(BuzzVm *vm);
bool buzz_collect_in_frame(BuzzVm *vm, Value *base); /* of a function of the script */
bool buzz_collect_after_turn(BuzzVm *vm);            /* with an empty stack */

/* Gives the robot its own copy of a frozen table, and of the frozen objects that are linked with it. */
bool buzz_thaw(BuzzVm *vm, const Table *table);

/* Makes the robot's whole heap immutable, so that other robots may point into it. */
bool buzz_freeze(BuzzVm *vm);

/* Stands before each frozen object. Objects that are linked, in either direction, form a family. */
typedef struct FrozenTag {
    uint32_t family;
    uint32_t member; /* counts from 0 within the family */
} FrozenTag;

static inline FrozenTag *frozen_tag(const void *object) { return (FrozenTag *)object - 1; }

void buzz_free_chunks(const Memory *memory, Chunk *chunk);

/* ---- Running ---- */

/* Runs from `pc` until the function that C code called returns. After a failure the caller unwinds the frames. */
Value buzz_interpret(BuzzVm *vm, Instruction *pc, Value *base);

/* Does the call instruction at `pc`, whose callee is written in C. */
bool buzz_call_native(BuzzVm *vm, Value *base, Instruction *pc);

/* buzz_call for any callee, once it and its arguments are at `base`. */
Value buzz_call_on_stack(BuzzVm *vm, Value *base, int count);

/* Makes the stack usable up to `end` and STACK_MARGIN beyond. */
bool buzz_extend_stack(BuzzVm *vm, const Value *end);

/* buzz_begin_call, inline. */
static inline bool begin_call(BuzzVm *vm) {
    Value *end = vm->stack + STACK_MARGIN;
    vm->budget = vm->program->limits.instructions;
    vm->top = vm->stack;
    return end + STACK_MARGIN <= vm->cleared || buzz_extend_stack(vm, end);
}

/* A function of the script whose frame fits, and is paid for. */
static inline Value buzz_enter_function(BuzzVm *vm, const Function *function, Value *base) {
    *vm->frame++ = (Frame){vm->pc, NULL};
    const Machine *machine = &vm->program->machine;
    if (!machine->entries) return buzz_interpret(vm, vm->code + function->entry, base);
    Pause pause = machine->enter(vm, base, machine->entries[function->entry].start);
    return pause.pc ? buzz_interpret(vm, pause.pc, pause.base) : pause.result;
}

/* Calls a closure. Objects may move: afterwards, only values on the stack or in the robot's slots are good. */
static inline Value buzz_call(BuzzVm *vm, Value callee, const Value *arguments, int count) {
    Value *top = vm->top, *base = top + 1, result;
    Frame *frame = vm->frame;
    Instruction *pc = vm->pc;
    const Function *function = as_closure(callee)->function;
    bool is_usual = !function->call && base + function->frame_size + count + STACK_MARGIN <= vm->cleared &&
                    frame != vm->frames_end && count >= function->parameter_count && vm->budget >= function->length &&
                    vm->callbacks_left >= 0;
    if (unlikely(!is_usual)) {
        if (vm->callbacks_left < 0)
            return buzz_fail(vm, "callbacks nest deeper than the limit of %d", vm->program->limits.nesting);
        if (base + count + STACK_MARGIN > vm->cleared && !buzz_extend_stack(vm, base + count)) return BUZZ_FAILED;
    }
    base[-1] = callee;
    for (int i = 0; i < count; i++) base[i] = arguments[i];
    vm->callbacks_left--;
    if (likely(is_usual)) {
        vm->budget -= function->length;
        result = buzz_enter_function(vm, function, base);
    } else
        result = buzz_call_on_stack(vm, base, count);
    vm->callbacks_left++;
    vm->top = top;
    vm->frame = frame;
    vm->pc = pc;
    return result;
}

/* Keeps a value where the collector can see it, until the native function returns. */
static inline Value *buzz_push(BuzzVm *vm, Value value) {
    *vm->top = value;
    return vm->top++;
}

/* Computes and stores a lazy global. */
Value buzz_provide(BuzzVm *vm, int number);

static inline Value *frame_end(Value *base) { return base + as_closure(base[-1])->function->frame_size; }

static inline Value self_of(const Value *arguments) { return as_closure(arguments[-1])->self; }

/* ---- Faults. Those that give a Value give BUZZ_FAILED. ---- */

Value buzz_fail_budget(BuzzVm *vm);

/* Pays for work that a native function does. */
static inline bool spend(BuzzVm *vm, size_t instructions) {
    if (likely((vm->budget -= (int64_t)instructions) >= 0)) return true;
    buzz_fail_budget(vm);
    return false;
}

/* Fails if data is `depth` tables deep and that is too many. */
bool buzz_check_depth(BuzzVm *vm, int depth, const char *action);

Value buzz_fail_call(BuzzVm *vm, Value callee);
Value buzz_fail_index(BuzzVm *vm, Value table);
Value buzz_fail_key(BuzzVm *vm, Value key);
Value buzz_fail_operands(BuzzVm *vm, Value left, Value right, bool needs_integers);
Value buzz_fail_arguments(BuzzVm *vm, const Value *arguments, int count);

const char *buzz_type_name(Value value);   /* as `type` spells it */
const char *buzz_type_phrase(Value value); /* "an integer" */

/* Adds a value to `text` as `log` shows it. */
void buzz_format(Text *text, Value value, bool brief_floats);

/* As buzz_join, with a choice of format. The result is in `vm->text`. */
const char *buzz_join_as(BuzzVm *vm, const Value *values, int count, bool brief_floats);

enum { NUMBER_TEXT_SIZE = 56 };
size_t buzz_format_number(char text[NUMBER_TEXT_SIZE], Value number, bool brief_floats);

/* Empties the VM's spare text and gives it. */
static inline Text *spare_text(BuzzVm *vm) {
    if (vm->text.failed) text_free(&vm->text);
    text_truncate(&vm->text, 0);
    return &vm->text;
}

/* In instructions, which the interpreter and machine code must count alike. */
enum { COST_OF_COMPARING_TEXTS = 8, COMPARED_BYTES_PER_INSTRUCTION = 16 };

/* Any binary operator on any values. `op` is not one of the _K twins. */
Value buzz_operate(BuzzVm *vm, Opcode op, Value left, Value right);
