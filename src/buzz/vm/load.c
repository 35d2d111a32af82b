/* Reading a stored robot. Nothing is collected meanwhile, so no object moves. */
#include "buzz/vm/state.h"

enum { MOST_SHAPED_FIELDS = 16 };

typedef struct Loaded {
    Value object;
    const Block *keys; /* of a table */
} Loaded;

typedef struct Loader {
    BuzzVm *vm;
    ByteReader *in;
    const Numbering *shared; /* NULL when it is the template that is loaded */
    Loaded *own;
    size_t count, capacity;
} Loader;

static Value nonsense(Loader *loader) {
    loader->in->failed = true;
    return buzz_fail(loader->vm, "the saved state does not fit this script");
}

static Value enlist(Loader *loader, const void *object, BuzzType type, const Block *keys) {
    if (!object) return BUZZ_FAILED;
    if (!RESERVE(loader->vm->program->memory, loader->own, loader->capacity, loader->count + 1))
        return buzz_fail_no_memory(loader->vm);
    loader->own[loader->count] = (Loaded){tagged(object, type), keys};
    return loader->own[loader->count++].object;
}

static Value get_table(Loader *loader) {
    BuzzVm *vm = loader->vm;
    const char *name = get_string(loader->in);
    int class = buzz_find_class(vm->program, name, strlen(name));
    size_t count = get_count(loader->in, 5);
    if (count > INT32_MAX) return nonsense(loader);
    Block *keys = new_shape(vm, (uint32_t)count);
    if (!keys) return BUZZ_FAILED;
    for (size_t i = 0; i < count; i++) {
        Value key = keys->items[i] = buzz_get_plain(vm, loader->in, get_u8(loader->in));
        if (key == BUZZ_FAILED) return key;
        if (!is_key(key) || (i && buzz_key_order(keys->items[i - 1], key) >= 0)) return nonsense(loader);
    }
    bool is_shaped = class == CLASS_POSES || (count && count <= MOST_SHAPED_FIELDS && is_string(keys->items[0]));
    Table *table = is_shaped ? new_table(vm, keys, (uint32_t)count) : new_table(vm, NULL, 0);
    if (!table) return BUZZ_FAILED;
    table->head.class = class;
    memset(table->own, 0, table->head.count * sizeof(Value));
    return enlist(loader, table, BUZZ_TABLE, keys);
}

static Value get_closure(Loader *loader) {
    Value plain = buzz_get_plain(loader->vm, loader->in, get_u8(loader->in));
    if (plain == BUZZ_FAILED) return plain;
    if (!is_closure(plain) || as_closure(plain)->function->capture_count != get_u32(loader->in))
        return nonsense(loader);
    Closure *closure = new_closure(loader->vm, as_closure(plain)->function, BUZZ_NIL);
    if (closure) memset(closure->captured, 0, closure->head.count * sizeof(Value));
    return enlist(loader, closure, BUZZ_CLOSURE, NULL);
}

static Value get_userdata(Loader *loader) {
    size_t length = get_count(loader->in, 1);
    String *userdata = buzz_new_string(loader->vm, KIND_USERDATA, length);
    if (userdata) get_array(loader->in, userdata->bytes, length, 1);
    return enlist(loader, userdata, BUZZ_USERDATA, NULL);
}

static Value get_value(Loader *loader) {
    uint8_t type = get_u8(loader->in);
    if (type == STORED_TABLE) return get_table(loader);
    if (type == STORED_CLOSURE) return get_closure(loader);
    if (type == STORED_USERDATA) return loader->shared ? get_userdata(loader) : nonsense(loader);
    if (type == STORED_OWN || (type == STORED_SHARED && loader->shared)) {
        size_t number = get_u32(loader->in);
        if (number >= (type == STORED_OWN ? loader->count : loader->shared->count)) return nonsense(loader);
        return type == STORED_OWN ? loader->own[number].object : loader->shared->objects[number];
    }
    Value plain = buzz_get_plain(loader->vm, loader->in, type);
    if (type != BUZZ_CLOSURE || plain == BUZZ_FAILED) return plain;
    return plain && !as_closure(plain)->function->capture_count ? plain : nonsense(loader);
}

static bool get_values(Loader *loader, Value *values, size_t count) {
    for (size_t i = 0; i < count; i++) {
        Value value = get_value(loader);
        if (value == BUZZ_FAILED) return false;
        values[i] = value;
    }
    return true;
}

static bool get_contents(Loader *loader, Loaded loaded) {
    if (is_closure(loaded.object)) {
        Closure *closure = as_closure(loaded.object);
        if (!get_values(loader, &closure->self, 1) || !get_values(loader, &closure->origin, 1)) return false;
        if (closure->function->call && closure->self && !is_table(closure->self))
            return nonsense(loader) != BUZZ_FAILED;
        return get_values(loader, closure->captured, closure->head.count);
    }
    if (!loaded.keys) return true;
    Table *table = as_table(loaded.object);
    if (has_shape(table)) return get_values(loader, table->own, table->head.count);
    for (uint32_t i = 0; i < loaded.keys->head.count; i++)
        if (!buzz_put(loader->vm, loaded.object, loaded.keys->items[i], get_value(loader))) return false;
    return true;
}

static int find_slot(const BuzzProgram *program, const char *name) {
    for (int slot = 0; slot < FIRST_GLOBAL; slot++)
        if (strcmp(name, slot_name(program, (size_t)slot)) == 0) return slot;
    return buzz_global(program, name);
}

static bool suits_slot(const Loader *loader, int slot, Value value) {
    if (slot >= FIRST_GLOBAL) return true;
    if (slot < 0 || !loader->shared) return false;
    if (slot != SLOT_TWISTER) return is_table(value) && as_table(value)->head.age != AGE_FROZEN;
    return buzz_type(value) == BUZZ_USERDATA && as_userdata(value)->head.count == TWISTER_BYTES;
}

static bool get_slots(Loader *loader) {
    BuzzVm *vm = loader->vm;
    bool ok = buzz_begin_call(vm);
    vm->is_loading = true;
    vm->budget = INT64_MAX;
    for (const char *name; ok && *(name = get_string(loader->in));) {
        int slot = find_slot(vm->program, name);
        bool is_kept = get_u8(loader->in);
        Value value = get_value(loader);
        ok = value != BUZZ_FAILED && (suits_slot(loader, slot, value) || nonsense(loader) != BUZZ_FAILED);
        if (!ok) break;
        vm->robot->slots[slot] = value;
        if (is_kept && vm->program->globals[slot].provider)
            vm->robot->kept_sensors = vm->provided |= (uint64_t)1 << vm->program->globals[slot].lazy_number;
    }
    for (size_t i = 0; ok && i < loader->count; i++) ok = get_contents(loader, loader->own[i]);
    memory_free(vm->program->memory, loader->own);
    return ok && (!loader->in->failed || nonsense(loader) != BUZZ_FAILED);
}

static bool replace_shared(BuzzProgram *program, ByteReader *in, Error *error) {
    BuzzRobot *template = buzz_robot_create(program, 0, 0);
    BuzzVm *vm = template ? buzz_vm_create(program) : NULL;
    bool ok = vm || fail_no_memory(error);
    if (ok) {
        BuzzTurn turn = {0};
        memset(template->slots, 0, program->slot_count * sizeof(Value));
        buzz_enter(vm, template, &turn);
        ok = get_slots(&(Loader){vm, in}) && buzz_freeze(vm);
        if (!ok && error) *error = vm->error;
    }
    buzz_vm_destroy(vm);
    buzz_robot_destroy(program, ok ? program->template : template);
    if (ok) program->template = template;
    return ok && ((buzz_translate(program) && buzz_number_shared(program)) || fail_no_memory(error));
}

bool buzz_load_shared(BuzzProgram *program, ByteReader *in, Error *error) {
    Text own = {.memory = program->memory};
    buzz_save_shared(program, &own);
    bool is_known = !own.failed;
    bool is_same = is_known && own.length <= in->left && !memcmp(own.bytes, in->next, own.length);
    if (is_same) get_bytes(in, own.length);
    text_free(&own);
    if (!is_known) return fail_no_memory(error);
    return is_same || replace_shared(program, in, error);
}

bool buzz_load_robot(BuzzVm *vm, ByteReader *in) {
    vm->robot->draws = get_u64(in);
    vm->robot->io_error = (int32_t)get_u32(in);
    return get_slots(&(Loader){vm, in, &vm->program->shared}) && (!get_u8(in) || buzz_get_social(vm, in));
}

static void get_queue(ByteReader *in, Social *social, int queue) {
    for (size_t left = get_count(in, sizeof(Envelope)); left && !in->failed; left--) {
        uint32_t words[4];
        get_array(in, words, 4, 4);
        Envelope envelope = {words[0], words[1], words[2], words[3]};
        const void *message = get_bytes(in, envelope.length);
        if (!envelope.wire_size || envelope.key_length >= envelope.length) in->failed = true;
        if (!in->failed) buzz_requeue(social, queue, envelope, message);
    }
}

bool buzz_get_social(BuzzVm *vm, ByteReader *in) {
    const Memory *memory = vm->program->memory;
    Social *social = buzz_social(vm);
    if (!social) return false;
    social->list_due_at = get_u32(in);
    social->has_list = get_u8(in);
    size_t count = get_count(in, 4);
    if (!RESERVE(memory, social->swarms, social->swarm_capacity, count)) return buzz_fail_no_memory(vm) != BUZZ_FAILED;
    for (; social->swarm_count < count; social->swarm_count++) {
        Swarm *swarm = &social->swarms[social->swarm_count];
        swarm->id = (uint16_t)get_id(in);
        swarm->is_member = get_u8(in) != 0;
        swarm->has_notice = get_u8(in) != 0;
    }
    count = get_count(in, 12);
    if (!RESERVE(memory, social->heard, social->heard_capacity, count)) return buzz_fail_no_memory(vm) != BUZZ_FAILED;
    for (uint32_t words[3]; social->heard_count < count; social->heard_count++) {
        get_array(in, words, 3, 4);
        social->heard[social->heard_count] = (Membership){(int32_t)words[0], words[1], words[2]};
    }
    for (int queue = 0; queue < QUEUE_COUNT; queue++) {
        get_queue(in, social, queue);
        if (social->queues[queue].bytes.failed) return buzz_fail_no_memory(vm) != BUZZ_FAILED;
    }
    return true;
}
