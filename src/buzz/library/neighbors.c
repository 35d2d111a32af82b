/* `neighbors`, and the objects that its map, filter, kin and nonkin give. Each has a table of poses by robot id. */
#include "buzz/library/social.h"

static inline Table *new_poses(BuzzVm *vm, const Block *robots) {
    Table *poses = new_table(vm, robots, robots->head.count);
    if (poses) poses->head.class = CLASS_POSES;
    return poses;
}

static BuzzRecords describe_neighbors(BuzzVm *vm) {
    const BuzzTurn *turn = vm->turn;
    if (turn->describe_neighbors) return turn->describe_neighbors(vm);
    BuzzRecords poses = buzz_records(vm, vm->program->shapes[SHAPE_NEIGHBOR], turn->neighbor_count);
    for (uint32_t i = 0; poses.first != BUZZ_FAILED && i < turn->neighbor_count; i++) {
        Value *values = buzz_record_values(poses, i);
        values[0] = buzz_float(turn->neighbors[i].azimuth);
        values[1] = buzz_float(turn->neighbors[i].distance);
        values[2] = buzz_float(turn->neighbors[i].elevation);
    }
    return poses;
}

static NATIVE(sensed_poses) {
    if (vm->poses) return vm->poses;
    uint32_t total = vm->turn->neighbor_count;
    Block *robots = new_shape(vm, total);
    Table *poses = robots ? new_poses(vm, robots) : NULL;
    if (!poses) return BUZZ_FAILED;
    BuzzRecords described = describe_neighbors(vm);
    if (described.first == BUZZ_FAILED) return BUZZ_FAILED;
    for (uint32_t i = 0; i < total; i++) {
        robots->items[i] = buzz_integer(vm->turn->neighbors[i].id);
        poses->own[i] = buzz_record_at(described, i);
    }
    return vm->poses = tagged(poses, BUZZ_TABLE);
}

/* The functions of `neighbors` itself have no self. */
static Value poses_of(BuzzVm *vm, Value *arguments) {
    Value self = self_of(arguments);
    if (!self) return sensed_poses(vm, arguments, 0);
    const Table *list = as_table(self);
    const Block *shape = vm->program->shapes[SHAPE_POSES];
    Value poses = list->keys == shape ? list->own[0] : buzz_table_get(list, shape->items[0]);
    return is_table(poses) ? poses : buzz_fail(vm, "this table has no `poses`, so it is not a list of neighbours");
}

/* Until 2019, Buzz called the field `data`. */
static NATIVE(poses_by_old_name) { return poses_of(vm, arguments); }

/* Gives a walk that has keys of its own, and in which nil entries count. */
static inline bool walk_poses(BuzzVm *vm, Value *arguments, Walk *walk) {
    Value poses = poses_of(vm, arguments);
    if (poses == BUZZ_FAILED) return false;
    const Table *table = as_table(poses);
    Block *robots = keeps_nil(table) ? table->keys : new_shape(vm, (uint32_t)buzz_table_size(table));
    if (!robots) return false;
    if (robots != table->keys) buzz_list_keys(table, robots->items);
    const Value *slot = buzz_push(vm, poses);
    *walk = (Walk){slot, buzz_push(vm, tagged(robots, BUZZ_USERDATA)), 0, robots->head.count};
    return spend(vm, walk->count);
}

static Value wrap_poses(BuzzVm *vm, const Block *robots, const Value *values) {
    Table *poses = new_poses(vm, robots);
    for (uint32_t i = 0; poses && i < robots->head.count; i++) poses->own[i] = values[i];
    return buzz_handle(vm, CLASS_NEIGHBORS, SHAPE_POSES, tagged_or_failed(poses, BUZZ_TABLE));
}

static NATIVE(count_neighbors) {
    if (!self_of(arguments) && !vm->poses) return buzz_integer((int32_t)vm->turn->neighbor_count);
    Value poses = poses_of(vm, arguments);
    if (poses == BUZZ_FAILED) return BUZZ_FAILED;
    const Table *table = as_table(poses);
    return buzz_integer((int32_t)(keeps_nil(table) ? table->head.count : buzz_table_size(table)));
}

static NATIVE(get_neighbor) {
    Value poses = poses_of(vm, arguments);
    if (poses == BUZZ_FAILED) return BUZZ_FAILED;
    return is_key(arguments[0]) ? buzz_table_get(as_table(poses), arguments[0]) : BUZZ_NIL;
}

static NATIVE(for_each_neighbor) {
    Walk walk;
    if (!walk_poses(vm, arguments, &walk)) return BUZZ_FAILED;
    while (walk_any(&walk))
        if (buzz_call(vm, arguments[0], (Value[]){walk.key, walk.value}, 2) == BUZZ_FAILED) return BUZZ_FAILED;
    return BUZZ_NIL;
}

static NATIVE(reduce_neighbors) {
    Walk walk;
    if (!walk_poses(vm, arguments, &walk)) return BUZZ_FAILED;
    Value total = arguments[1];
    while (total != BUZZ_FAILED && walk_any(&walk))
        total = buzz_call(vm, arguments[0], (Value[]){walk.key, walk.value, total}, 3);
    return total;
}

/* Results wait on the stack, where the collector finds them, until the last is known. */
static bool make_room(BuzzVm *vm, size_t count) {
    return vm->top + count + STACK_MARGIN <= vm->cleared || buzz_extend_stack(vm, vm->top + count);
}

static NATIVE(map_neighbors) {
    Walk walk;
    if (!walk_poses(vm, arguments, &walk)) return BUZZ_FAILED;
    const Value *results = vm->top;
    while (walk_any(&walk)) {
        Value result = buzz_call(vm, arguments[0], (Value[]){walk.key, walk.value}, 2);
        if (result == BUZZ_FAILED) return BUZZ_FAILED;
        buzz_push(vm, result);
    }
    return wrap_poses(vm, as_block(*walk.keys), results);
}

enum { BY_FUNCTION, KIN, NONKIN };

static inline Value is_chosen(BuzzVm *vm, Value *arguments, int variant, const Walk *walk, size_t *passed) {
    if (variant == BY_FUNCTION) return buzz_call(vm, arguments[0], (Value[]){walk->key, walk->value}, 2);
    bool is_kin = !vm->swarm ||
                  (buzz_is_integer(walk->key) && buzz_is_kin(vm, buzz_as_integer(walk->key), vm->swarm->id, passed));
    return buzz_integer(is_kin == (variant == KIN));
}

static NATIVE(filter_neighbors) {
    Walk walk;
    if (!walk_poses(vm, arguments, &walk)) return BUZZ_FAILED;
    int variant = buzz_variant(arguments);
    Value *chosen = vm->top; /* keys and values in turn */
    size_t passed = 0;
    while (walk_any(&walk)) {
        if (!make_room(vm, 2)) return BUZZ_FAILED;
        buzz_push(vm, walk.key);
        buzz_push(vm, walk.value);
        Value answer = is_chosen(vm, arguments, variant, &walk, &passed);
        if (answer == BUZZ_FAILED) return BUZZ_FAILED;
        vm->top -= buzz_is_true(answer) ? 0 : 2;
    }
    Block *robots = new_shape(vm, (uint32_t)(vm->top - chosen) / 2);
    if (!robots) return BUZZ_FAILED;
    for (size_t i = 0; i < robots->head.count; i++) {
        robots->items[i] = chosen[2 * i];
        chosen[i] = chosen[2 * i + 1];
    }
    return wrap_poses(vm, robots, chosen);
}

static NATIVE(broadcast) {
    if (buzz_is_number(arguments[1]))
        return buzz_broadcast_number(vm, as_string(arguments[0]), arguments[1]) ? BUZZ_NIL : BUZZ_FAILED;
    Text *message = spare_text(vm);
    Draft draft = {QUEUE_BROADCAST, .wire_size = 1};
    add_u8(message, MESSAGE_BROADCAST);
    bool ok = buzz_pack(vm, message, arguments[0], &draft.wire_size) &&
              buzz_pack(vm, message, arguments[1], &draft.wire_size) && buzz_enqueue(vm, &draft);
    return ok ? BUZZ_NIL : BUZZ_FAILED;
}

static NATIVE(set_listener) {
    Value listener = count == 2 ? arguments[1] : BUZZ_NIL;
    vm->hearing.knows_topics = false;
    return buzz_put(vm, buzz_slot_table(vm, SLOT_LISTENERS), arguments[0], listener) ? BUZZ_NIL : BUZZ_FAILED;
}

#define LIST_FUNCTIONS(prefix)                                                                                         \
    {prefix "map", "f", map_neighbors}, {prefix "reduce", "fa", reduce_neighbors},                                     \
        {prefix "foreach", "f", for_each_neighbor}, {prefix "count", "", count_neighbors},                             \
        {prefix "get", "a", get_neighbor}, {prefix "filter", "f", filter_neighbors, 0, BY_FUNCTION},                   \
        {prefix "kin", "", filter_neighbors, 0, KIN}, {                                                                \
        prefix "nonkin", "", filter_neighbors, 0, NONKIN                                                               \
    }

const BuzzNative buzz_neighbor_natives[] = {
    LIST_FUNCTIONS("neighbors."),
    LIST_FUNCTIONS("neighbors:"),
    {"neighbors.poses", "", sensed_poses, BUZZ_LAZY},
    {"neighbors.data", "", sensed_poses, BUZZ_LAZY},
    {"neighbors:data", "", poses_by_old_name, BUZZ_LAZY},
    {"neighbors.broadcast", "sa", broadcast},
    {"neighbors.listen", "sf", set_listener},
    {"neighbors.ignore", "s", set_listener},
    {0},
};
