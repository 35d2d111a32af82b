/* Making robots and VMs, and the calls that make up a turn. */
#include "buzz/library/social.h"

enum { SLOTS_PER_CALL = 32 };

size_t buzz_robot_size(const BuzzProgram *program) { return sizeof(BuzzRobot) + program->slot_count * sizeof(Value); }

BuzzRobot *buzz_robot_init(const BuzzProgram *program, void *zeroed, int32_t id, uint64_t seed) {
    BuzzRobot *robot = zeroed;
    robot->id = id;
    robot->seed = seed;
    if (program->template) memcpy(robot->slots, program->template->slots, program->slot_count * sizeof(Value));
    return robot;
}

void buzz_robot_release(const BuzzProgram *program, BuzzRobot *robot) {
    buzz_social_destroy(program->memory, robot->social);
    buzz_free_chunks(program->memory, robot->heap);
}

BuzzRobot *buzz_robot_create(const BuzzProgram *program, int32_t id, uint64_t seed) {
    void *zeroed = memory_alloc(program->memory, 1, buzz_robot_size(program));
    return zeroed ? buzz_robot_init(program, zeroed, id, seed) : NULL;
}

void buzz_robot_destroy(const BuzzProgram *program, BuzzRobot *robot) {
    if (!robot) return;
    buzz_robot_release(program, robot);
    memory_free(program->memory, robot);
}

BuzzValue buzz_robot_global(const BuzzRobot *robot, int slot) { return robot->slots[slot]; }

BuzzVm *buzz_vm_create(const BuzzProgram *program) {
    const Memory *memory = program->memory;
    BuzzVm *vm = memory_alloc(memory, 1, sizeof *vm);
    if (!vm) return NULL;
    /* The stack never moves. It is not zeroed, so the part that is never reached costs no memory. */
    size_t calls = (size_t)program->limits.call_depth + 1, largest = (size_t)program->largest_frame + 2 * STACK_MARGIN;
    size_t slots = calls * SLOTS_PER_CALL + 4 * largest;
    vm->program = program;

    vm->callbacks_left = program->limits.nesting;
    vm->text.memory = memory;
    vm->stack = memory_resize(memory, NULL, slots + largest, sizeof(Value));
    vm->frames = memory_resize(memory, NULL, calls, sizeof(Frame));
    vm->code = memory_resize(memory, NULL, program->code_length, sizeof(Instruction));
    vm->nursery = memory_resize(memory, NULL, NURSERY_BYTES, 1);
    if (program->takes_presets) vm->is_preset = memory_alloc(memory, program->slot_count, sizeof(bool));
    if (!vm->stack || !vm->frames || !vm->code || !vm->nursery || (program->takes_presets && !vm->is_preset)) {
        buzz_vm_destroy(vm);
        return NULL;
    }
    memcpy(vm->code, program->code, program->code_length * sizeof(Instruction));
    vm->top = vm->cleared = vm->stack;
    vm->stack_end = vm->stack + slots;
    vm->frame = vm->frames;
    vm->frames_end = vm->frames + calls;
    vm->nursery_next = vm->nursery;
    vm->nursery_end = vm->nursery + (program->stress_collector ? 0 : NURSERY_BYTES);
    return vm;
}

void buzz_vm_destroy(BuzzVm *vm) {
    if (!vm) return;
    const Memory *memory = vm->program->memory;
    void *blocks[] = {
        vm->stack,           vm->frames,   vm->code, vm->nursery, vm->written_slots.items, vm->written_tables.items,
        vm->unscanned.items, vm->is_preset};
    for (size_t i = 0; i < COUNT_OF(blocks); i++) memory_free(memory, blocks[i]);
    buzz_free_chunks(memory, vm->overflow);
    text_free(&vm->text);
    memory_free(memory, vm);
}

void *buzz_host(const BuzzVm *vm) { return vm->turn->host; }
const Error *buzz_error(const BuzzVm *vm) { return &vm->error; }

/* A robot that hears others will need much of a small heap, which can come into the cache while its radio works. */
static void prefetch_heap(const BuzzRobot *robot) {
    enum { MOST_BYTES = 8192, CACHE_LINE = 64 };
    if (robot->heap_bytes > MOST_BYTES) return;
    size_t first = robot->heap_room;
    for (const Chunk *chunk = robot->heap; chunk; chunk = chunk->next, first = 0)
        for (size_t at = first; at < chunk->size; at += CACHE_LINE) __builtin_prefetch(chunk->bytes + at);
}

void buzz_enter(BuzzVm *vm, BuzzRobot *robot, const BuzzTurn *turn) {
    if (robot->social) prefetch_heap(robot);
    vm->robot = robot;
    vm->turn = turn;
    vm->is_loading = false;
    vm->hearing.knows_topics = false;
    vm->provided = robot->kept_sensors;
    vm->budget = vm->program->limits.instructions;
}

bool buzz_begin_call(BuzzVm *vm) { return begin_call(vm); }

static bool run_closure(BuzzVm *vm, Value closure) {
    return !is_closure(closure) || (buzz_begin_call(vm) && buzz_call(vm, closure, NULL, 0) != BUZZ_FAILED);
}

bool buzz_run_top_level(BuzzVm *vm) {
    for (size_t slot = 0; vm->is_preset && slot < vm->program->slot_count; slot++)
        vm->is_preset[slot] = vm->robot->slots[slot] != vm->program->template->slots[slot];
    return run_closure(vm, vm->program->start);
}

bool buzz_run_function(BuzzVm *vm, int slot) { return slot < 0 || run_closure(vm, vm->robot->slots[slot]); }

static void forget_lazy_globals(BuzzVm *vm, uint64_t forgotten) {
    vm->provided &= ~forgotten;
    for (; forgotten; forgotten &= forgotten - 1)
        vm->robot->slots[vm->program->lazy_slots[__builtin_ctzll(forgotten)]] = BUZZ_NIL;
}

void buzz_refresh_sensors(BuzzVm *vm) {
    forget_lazy_globals(vm, vm->provided);
    vm->robot->kept_sensors = 0;
}

Value buzz_provide(BuzzVm *vm, int number) {
    int slot = vm->program->lazy_slots[number];
    const Function *provider = vm->program->globals[slot].provider;
    Value frame[] = {provider->closure}, value = vm->is_rehearsing ? BUZZ_FAILED : provider->call(vm, frame + 1, 0);
    if (value == BUZZ_FAILED) return value;
    vm->provided |= (uint64_t)1 << number;
    return vm->robot->slots[slot] = value;
}

bool buzz_keep_sensors(BuzzVm *vm) {
    const BuzzProgram *program = vm->program;
    BuzzRobot *robot = vm->robot;
    if (!robot->slots[SLOT_LISTENERS] && !(robot->slots[SLOT_STORES] && program->has_conflict_callbacks)) return true;
    for (int number = 0; number < program->lazy_count; number++) {
        int slot = program->lazy_slots[number];
        if (!(program->globals[slot].provider->native->flags & BUZZ_SENSOR)) continue;
        if (!robot->slots[slot] && buzz_provide(vm, number) == BUZZ_FAILED) return false;
        robot->kept_sensors |= (uint64_t)1 << number;
    }
    return true;
}

bool buzz_leave(BuzzVm *vm) {
    vm->robot->kept_sensors &= vm->provided;
    forget_lazy_globals(vm, vm->provided & ~vm->robot->kept_sensors);
    vm->poses = BUZZ_NIL;
    vm->top = vm->stack;
    return buzz_collect_after_turn(vm);
}

bool buzz_run_alone(const BuzzProgram *program, const Log *log, const FileAccess *files, Error *error) {
    BuzzVm *vm = buzz_vm_create(program);
    BuzzRobot *robot = buzz_robot_create(program, 1, 1);
    BuzzTurn turn = {.log = *log, .files = files};
    bool ok = (vm && robot) || fail_no_memory(error);
    if (ok) {
        buzz_enter(vm, robot, &turn);
        ok = buzz_run_top_level(vm);
        if (!ok && error) *error = vm->error;
    }
    buzz_robot_destroy(program, robot);
    buzz_vm_destroy(vm);
    return ok;
}
