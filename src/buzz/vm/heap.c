/* The nursery, and the copying collector that empties it, compacts a robot's heap, freezes and thaws. */
#include "buzz/library/social.h"

enum { LEAST_CHUNK = 232, MOST_CHUNK = 1 << 20, LEAST_COLLECTED_HEAP = 512, MOST_REMEMBERED = 1 << 15 };

enum { KEPT_STACK = 128 };

typedef struct Collector {
    BuzzVm *vm;
    unsigned ages; /* of the objects that move */
    Age new_age;
    size_t first_room; /* of a heap that is begun afresh; a multiple of 8 */
    uint32_t family;   /* that is being thawed */
    Object **copies;   /* of its members, which cannot hold their own new addresses */
    size_t copy_count, copy_capacity;
    PointerList frozen;
    bool failed;
} Collector;

static Chunk *add_chunk(const Memory *memory, Chunk **list, size_t size) {
    Chunk *chunk = memory_resize(memory, NULL, 1, sizeof(Chunk) + size);
    if (!chunk) return NULL;
    *chunk = (Chunk){*list, size};
    return *list = chunk;
}

void buzz_free_chunks(const Memory *memory, Chunk *chunk) {
    while (chunk) {
        Chunk *next = chunk->next;
        memory_free(memory, chunk);
        chunk = next;
    }
}

static bool check_limit(BuzzVm *vm, size_t bytes) {
    int64_t limit = vm->program->limits.memory;
    if (bytes <= (uint64_t)limit || vm->is_loading) return true;
    buzz_fail(vm, "the script holds more than its limit of %lld bytes of memory", (long long)limit);
    return false;
}

/* The heap may hold garbage, so only buzz_collect judges it. */
bool buzz_check_memory(BuzzVm *vm, size_t extra) {
    const Social *social = vm->robot->social;
    return check_limit(vm, vm->overflow_bytes + (social ? social->queued_bytes : 0) + extra);
}

void *buzz_allocate_slowly(BuzzVm *vm, size_t size) {
    bool is_alone = size > NURSERY_BYTES / 8 || vm->program->stress_collector;
    size_t room = is_alone ? size : NURSERY_BYTES / 4;
    if (!buzz_check_memory(vm, size) || !spend(vm, room / 32)) return NULL;
    Chunk *chunk = add_chunk(vm->program->memory, &vm->overflow, room);
    if (!chunk) {
        buzz_fail_no_memory(vm);
        return NULL;
    }
    vm->overflow_bytes += vm->overflow->next || is_alone ? room : size;
    vm->wants_collection = true;
    if (!is_alone) {
        vm->nursery_next = chunk->bytes + size;
        vm->nursery_end = chunk->bytes + room;
    }
    return chunk->bytes;
}

static inline bool list_add(const Memory *memory, PointerList *list, void *item) {
    if (list->count == list->capacity && !RESERVE(memory, list->items, list->capacity, list->count + 1)) return false;
    list->items[list->count++] = item;
    return true;
}

bool buzz_remember(BuzzVm *vm, PointerList *list, void *place) {
    if (list->count >= MOST_REMEMBERED) vm->wants_collection = true;
    if (list_add(vm->program->memory, list, place)) return true;
    buzz_fail_no_memory(vm);
    return false;
}

static size_t object_size(const Object *object) {
    switch (object->kind) {
    case KIND_TABLE: return table_size(has_shape((const Table *)object) ? object->count : 0);
    case KIND_CLOSURE: return closure_size(object->count);
    case KIND_STRING:
    case KIND_USERDATA: return string_size(object->count);
    default: return block_size(object->kind, object->count);
    }
}

static bool grow_heap(Collector *collector, size_t size) {
    BuzzRobot *robot = collector->vm->robot;
    size_t room = robot->heap ? robot->heap_bytes / 16 * 8 : collector->first_room;
    if (room < LEAST_CHUNK) room = LEAST_CHUNK;
    if (room > MOST_CHUNK) room = MOST_CHUNK;
    if (room < size) room = size;
    if (!add_chunk(collector->vm->program->memory, &robot->heap, room)) return false;
    robot->heap_room = room;
    return true;
}

static inline void *allocate_old(Collector *collector, size_t size) {
    BuzzRobot *robot = collector->vm->robot;
    if (unlikely(size > robot->heap_room) && !grow_heap(collector, size)) return NULL;
    robot->heap_bytes += size;
    robot->heap_room -= size;
    return robot->heap->bytes + robot->heap_room;
}

static Object *copy_object(Collector *collector, const Object *object) {
    const Memory *memory = collector->vm->program->memory;
    bool owns_values = object->kind == KIND_TABLE && has_shape((const Table *)object);
    size_t size = object_size(object);
    size_t tag = collector->new_age == AGE_FROZEN ? sizeof(FrozenTag) : 0;
    char *room = allocate_old(collector, tag + size);
    if (!room) return NULL;
    Object *copy = memcpy(room + tag, object, size);
    copy->age = collector->new_age;
    if (owns_values) ((Table *)copy)->values = ((Table *)copy)->own;
    if (tag && !list_add(memory, &collector->frozen, copy)) return NULL;
    bool is_leaf = copy->kind == KIND_STRING || copy->kind == KIND_USERDATA;
    return is_leaf || list_add(memory, &collector->vm->unscanned, copy) ? copy : NULL;
}

static Object *thaw_object(Collector *collector, Object *object) {
    FrozenTag tag = *frozen_tag(object);
    if (tag.family != collector->family) return object;
    if (!RESERVE(collector->vm->program->memory, collector->copies, collector->copy_capacity, tag.member + 1))
        return NULL;
    while (collector->copy_count <= tag.member) collector->copies[collector->copy_count++] = NULL;
    if (!collector->copies[tag.member]) collector->copies[tag.member] = copy_object(collector, object);
    return collector->copies[tag.member];
}

static inline bool must_move(const Collector *collector, Value value) {
    return is_object(value) && as_object(value)->age & collector->ages;
}

static inline void *move_object(Collector *collector, void *address);

/* Most survivors are records of numbers and constants, which are then done with. */
static inline Object *copy_record(Collector *collector, const Table *table) {
    uint32_t count = table->head.count;
    Table *copy = allocate_old(collector, table_size(count));
    if (!copy) return NULL;
    Object head = {KIND_TABLE, AGE_OLD, table->head.class, count};
    *copy = (Table){head, table->keys, copy->own, table->array};
    bool has_links = table->array;
    for (uint32_t i = 0; i < count; i++) {
        copy->own[i] = table->own[i];
        has_links |= must_move(collector, table->own[i]);
    }
    if (has_links)
        return list_add(collector->vm->program->memory, &collector->vm->unscanned, copy) ? &copy->head : NULL;
    copy->keys = move_object(collector, copy->keys);
    return &copy->head;
}

static Object *evacuate(Collector *collector, Object *object) {
    if (collector->failed) return object;
    bool is_frozen = object->age == AGE_FROZEN;
    bool is_record = object->kind == KIND_TABLE && has_shape((Table *)object) && collector->new_age == AGE_OLD;
    Object *copy;
    if (is_frozen)
        copy = thaw_object(collector, object);
    else
        copy = is_record ? copy_record(collector, (Table *)object) : copy_object(collector, object);
    if (!copy) {
        collector->failed = true;
        return object;
    }
    if (is_frozen) return copy;
    object->kind = KIND_MOVED;
    return *(Object **)(object + 1) = copy;
}

static inline void *move_object(Collector *collector, void *address) {
    Object *object = address;
    if (!(object->age & collector->ages)) return object;
    return object->kind == KIND_MOVED ? *(Object **)(object + 1) : evacuate(collector, object);
}

static inline void move_values(Collector *collector, Value *values, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (must_move(collector, values[i]))
            values[i] = tagged(move_object(collector, as_object(values[i])), buzz_type(values[i]));
}

static void scan_object(Collector *collector, Object *object) {
    if (object->kind == KIND_TABLE) {
        Table *table = (Table *)object;
        if (table->array) table->array = move_object(collector, table->array);
        if (!table->keys) return;
        table->keys = move_object(collector, table->keys);
        if (has_shape(table))
            move_values(collector, table->own, object->count);
        else
            table->values = table->keys->items + table->keys->head.count;
    } else if (object->kind == KIND_CLOSURE) {
        Closure *closure = (Closure *)object;
        move_values(collector, &closure->self, 1);
        move_values(collector, &closure->origin, 1);
        move_values(collector, closure->captured, object->count);
    } else {
        move_values(collector, ((Block *)object)->items, object->count * (object->kind == KIND_DICTIONARY ? 2ul : 1));
    }
}

/* A script may have hundreds, of which few are young. Their addresses tell which, without a look at each object. */
static void move_globals(Collector *collector) {
    const BuzzVm *vm = collector->vm;
    Value *slots = vm->robot->slots;
    size_t count = vm->program->slot_count;
    if (collector->ages != AGE_YOUNG || vm->overflow) {
        move_values(collector, slots, count);
        return;
    }
    for (size_t i = 0; i < count; i++)
        if (unlikely(is_in_nursery(vm, slots[i]))) move_values(collector, &slots[i], 1);
}

static void move_reachable(Collector *collector) {
    BuzzVm *vm = collector->vm;
    if (collector->ages == AGE_YOUNG) {
        /* Slots go first: one may lie in a young block, which must not move before the slot is mended. */
        for (size_t i = 0; i < vm->written_slots.count; i++) move_values(collector, vm->written_slots.items[i], 1);
        for (size_t i = 0; i < vm->written_tables.count; i++) scan_object(collector, vm->written_tables.items[i]);
    }
    move_globals(collector);
    move_values(collector, vm->stack, (size_t)(vm->top - vm->stack));
    move_values(collector, &vm->poses, 1);
    while (vm->unscanned.count && !collector->failed)
        scan_object(collector, vm->unscanned.items[--vm->unscanned.count]);
}

static void reset_nursery(BuzzVm *vm) {
    buzz_free_chunks(vm->program->memory, vm->overflow);
    vm->overflow = NULL;
    vm->overflow_bytes = vm->written_slots.count = vm->written_tables.count = vm->unscanned.count = 0;
    vm->nursery_next = vm->nursery;
    vm->nursery_end = vm->nursery + (vm->program->stress_collector ? 0 : NURSERY_BYTES);
    vm->wants_collection = false;
    memset(vm->hearing.shapes, 0, sizeof vm->hearing.shapes);
}

/* What lies above the top was not followed, but may be within a caller's frame. The margin stays usable, since C code
 * pushes values there that extending the stack would wipe. */
static void clear_unused_stack(BuzzVm *vm) {
    size_t unused = vm->cleared > vm->top ? (size_t)(vm->cleared - vm->top) : 0;
    size_t in_reach = (vm->top == vm->stack ? 0 : (size_t)vm->program->largest_frame) + STACK_MARGIN;
    if (unused > in_reach) unused = in_reach;
    if (unused) memset(vm->top, 0, unused * sizeof(Value));
    vm->cleared = vm->top + unused;
}

/* A heap that is half moved cannot be used, so running out of memory here costs the robot all that it had. */
static bool run_collector(Collector *collector) {
    BuzzVm *vm = collector->vm;
    BuzzRobot *robot = vm->robot;
    Chunk *from = NULL;
    if (collector->ages & AGE_OLD) {
        from = robot->heap;
        robot->heap = NULL;
        robot->heap_bytes = robot->heap_room = 0;
    }
    move_reachable(collector);
    buzz_free_chunks(vm->program->memory, from);
    reset_nursery(vm);
    clear_unused_stack(vm);
    if (!collector->failed) return true;
    memset(robot->slots, 0, vm->program->slot_count * sizeof(Value));
    memset(vm->stack, 0, (size_t)(vm->top - vm->stack) * sizeof(Value));
    vm->poses = BUZZ_NIL;
    buzz_fail_no_memory(vm);
    return false;
}

static bool collect_all(Collector *collector) {
    BuzzVm *vm = collector->vm;
    collector->ages |= AGE_YOUNG | AGE_OLD;
    if (!run_collector(collector)) return false;
    size_t live = vm->robot->heap_bytes, limit = (size_t)vm->program->limits.memory;
    size_t near_limit = limit > live + live / 4 ? limit : live + live / 4;
    vm->robot->collect_at = 2 * live <= limit ? 2 * live : near_limit;
    return check_limit(vm, live);
}

/* A heap that is due waits for the next collection, so that young survivors are not copied twice in a row. */
bool buzz_collect(BuzzVm *vm) {
    const BuzzRobot *robot = vm->robot;
    bool is_due = robot->heap_bytes > robot->collect_at && robot->heap_bytes > LEAST_COLLECTED_HEAP;
    if (vm->program->stress_collector && robot->heap_bytes < 8192 && vm->collections++ % 3 == 0) is_due = true;
    if (is_due) return collect_all(&(Collector){vm, 0, AGE_OLD, robot->collect_at / 8 * 8});
    if (!run_collector(&(Collector){vm, AGE_YOUNG, AGE_OLD})) return false;
    bool may_be_too_large =
        robot->heap_bytes > robot->collect_at && robot->heap_bytes > (size_t)vm->program->limits.memory;
    return !may_be_too_large || collect_all(&(Collector){vm, 0, AGE_OLD});
}

/* Most turns keep nothing new, which the globals' addresses alone can tell. */
bool buzz_collect_after_turn(BuzzVm *vm) {
    const BuzzRobot *robot = vm->robot;
    if (vm->overflow || vm->written_slots.count || vm->written_tables.count || vm->program->stress_collector)
        return buzz_collect(vm);
    for (size_t i = 0, count = vm->program->slot_count; i < count; i++)
        if (is_in_nursery(vm, robot->slots[i])) return buzz_collect(vm);
    vm->nursery_next = vm->nursery;
    memset(vm->hearing.shapes, 0, sizeof vm->hearing.shapes);
    /* The next turn will need about as much of the stack, and extending it means a pause in the machine code. */
    if (vm->cleared > vm->stack + KEPT_STACK) vm->cleared = vm->stack + KEPT_STACK;
    memset(vm->stack, 0, (size_t)(vm->cleared - vm->stack) * sizeof(Value));
    return true;
}

bool buzz_thaw(BuzzVm *vm, const Table *table) {
    Collector collector = {vm, AGE_FROZEN, AGE_OLD, .family = frozen_tag(table)->family};
    bool ok = collect_all(&collector) && spend(vm, vm->robot->heap_bytes / 8);
    memory_free(vm->program->memory, collector.copies);
    return ok;
}

/* Union-find, with `family` as the parent's position in the list. */
static uint32_t find_family(const PointerList *frozen, uint32_t index) {
    for (FrozenTag *tag; (tag = frozen_tag(frozen->items[index]))->family != index; index = tag->family)
        tag->family = frozen_tag(frozen->items[tag->family])->family;
    return index;
}

/* Strings and shapes never change, so they stay shared and link nothing. */
static void join_families(const PointerList *frozen, uint32_t index, const void *linked) {
    const Object *object = linked;
    if (!object || object->age != AGE_FROZEN || object->kind == KIND_STRING || object->kind == KIND_SHAPE) return;
    uint32_t family = find_family(frozen, index);
    frozen_tag(frozen->items[find_family(frozen, frozen_tag(object)->family)])->family = family;
}

static void join_values(const PointerList *frozen, uint32_t index, const Value *values, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (is_object(values[i])) join_families(frozen, index, as_object(values[i]));
}

static void join_links(const PointerList *frozen, uint32_t index) {
    Object *object = frozen->items[index];
    if (object->kind == KIND_STRING) {
        string_hash((String *)object);
    } else if (object->kind == KIND_TABLE) {
        const Table *table = (const Table *)object;
        join_families(frozen, index, table->keys);
        join_families(frozen, index, table->array);
        join_values(frozen, index, table->values, object->count);
        if (table->array) join_values(frozen, index, table->array->items, table->array->head.count);
    } else if (object->kind == KIND_CLOSURE) {
        const Closure *closure = (const Closure *)object;
        join_values(frozen, index, &closure->self, 1);
        join_values(frozen, index, &closure->origin, 1);
        join_values(frozen, index, closure->captured, object->count);
    }
}

static void number_families(const PointerList *frozen) {
    for (uint32_t i = 0; i < frozen->count; i++) *frozen_tag(frozen->items[i]) = (FrozenTag){i, 0};
    for (uint32_t i = 0; i < frozen->count; i++) join_links(frozen, i);
    /* The head of a family counts the others, and so ends with the last number. */
    for (uint32_t i = 0; i < frozen->count; i++) {
        uint32_t family = find_family(frozen, i);
        if (family != i)
            *frozen_tag(frozen->items[i]) = (FrozenTag){family, frozen_tag(frozen->items[family])->member++};
    }
}

bool buzz_freeze(BuzzVm *vm) {
    Collector collector = {vm, 0, AGE_FROZEN};
    bool ok = collect_all(&collector);
    if (ok) number_families(&collector.frozen);
    memory_free(vm->program->memory, collector.frozen.items);
    return ok;
}
