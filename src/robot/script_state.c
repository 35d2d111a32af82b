/* Scripts in checkpoints and in the digest, which hashes the same bytes. */
#include "robot/script.h"

enum { FORMAT_VERSION = 1 };

static void put_robot(const Script *script, size_t agent, Text *out) {
    const ScriptInstance *instance = script_instance(script, agent);
    int64_t step = script->fleet->stage->step;
    Delivery packet = instance_packet(script->fleet, instance, step);
    put_u32(out, (uint32_t)instance->id);
    put_u8(out, (uint8_t)(instance->is_halted | instance->has_camera_on << 1 | instance->has_sent << 2));
    put_array(out, instance->backlog, COUNT_OF(instance->backlog), sizeof(uint32_t));
    put_u64(out, packet.length);
    text_add_bytes(out, packet.bytes, packet.length);
    outbox_save(script, instance, out);
    buzz_save_robot(script->program, instance->robot, (uint32_t)step, out);
}

static void put_common(const Script *script, Text *out) {
    put_u64(out, (uint64_t)script->born);
    put_u64(out, (uint64_t)script->next_id);
    put_u64(out, script->traffic.sent);
    put_u64(out, script->traffic.dropped);
    buzz_save_shared(script->program, out);
}

uint64_t hash_and_empty(uint64_t hash, Text *text) {
    for (size_t at = 0; at < text->length; at += 8) {
        uint64_t word = 0;
        memcpy(&word, text->bytes + at, text->length - at < 8 ? text->length - at : 8);
        hash = hash_add(hash, word);
    }
    text_truncate(text, 0);
    return hash;
}

uint64_t script_digest(const Component *component) {
    const Script *script = component->self;
    Text text = {.memory = component->stage->memory};
    put_common(script, &text);
    uint64_t digest = hash_and_empty(0, &text);
    for (size_t agent = 0; agent < component->group->count; agent++) {
        if (!script_instance(script, agent) || !script_instance(script, agent)->robot) continue; /* memory ran out */
        put_robot(script, agent, &text);
        digest += hash_and_empty(component->group->id[agent], &text);
    }
    if (text.failed) component->stage->lacked_memory = true;
    text_free(&text);
    return digest;
}

void globals_save_pending(const BuzzProgram *program, const Globals *wanted, const uint64_t *given, Text *out) {
    for (size_t i = 0; i < wanted->count; i++)
        if (given[buzz_global(program, wanted->items[i].name)] != wanted->hashes[i])
            put_string(out, wanted->items[i].name);
    put_string(out, "");
}

void globals_load_pending(const BuzzProgram *program, const Globals *wanted, uint64_t *given, ByteReader *in) {
    for (size_t i = 0; i < wanted->count; i++) given[buzz_global(program, wanted->items[i].name)] = wanted->hashes[i];
    for (const char *name; *(name = get_string(in));)
        if (buzz_global(program, name) >= 0) given[buzz_global(program, name)] = 0;
}

void script_save(const Component *component, Text *out) {
    const Script *script = component->self;
    put_u32(out, FORMAT_VERSION);
    put_common(script, out);
    globals_save_pending(script->program, &script->wanted, script->given, out);
    for (size_t agent = 0; agent < component->group->count; agent++) {
        put_robot(script, agent, out);
        sketch_save(script_instance(script, agent)->sketch, out);
    }
}

static bool get_common(Script *script, ByteReader *in, Error *error) {
    if (get_u32(in) != FORMAT_VERSION) in->failed = true;
    script->born = (int64_t)(get_u64(in) & INT64_MAX);
    script->next_id = (int64_t)get_u64(in);
    script->traffic.sent = get_u64(in);
    script->traffic.dropped = get_u64(in);
    if (in->failed || !buzz_load_shared(script->program, in, error)) return in->failed;
    globals_load_pending(script->program, &script->wanted, script->given, in);
    return true;
}

static bool get_packet(const Script *script, ScriptInstance *instance, ByteReader *in) {
    Fleet *fleet = script->fleet;
    int64_t step = fleet->stage->step;
    Text *buffer = &fleet->workers[0].packets[step & 1];
    size_t length = get_count(in, 1);
    instance->packets[step & 1] = (Packet){buffer->length, (uint32_t)length, 0, step & 0xffffff};
    if (length) text_add_bytes(buffer, get_bytes(in, length), length);
    return buzz_index_packet(script->program, buffer, instance->packets[step & 1].offset);
}

static bool get_robot(Script *script, size_t agent, ByteReader *in, Error *error) {
    Fleet *fleet = script->fleet;
    ScriptInstance *instance = instance_create(script, agent, (int32_t)get_index(in, (size_t)INT32_MAX + 1));
    if (!instance) return fail_no_memory(error);
    fleet->has_own_ids |= (uint32_t)instance->id != script_group(script)->id[agent];
    uint8_t flags = get_u8(in);
    instance->is_halted = flags & 1;
    instance->has_camera_on = flags & 2;
    instance->has_sent = flags & 4;
    get_array(in, instance->backlog, COUNT_OF(instance->backlog), sizeof(uint32_t));
    bool has_packets = get_packet(script, instance, in) && outbox_load(script, instance, in);
    BuzzVm *vm = has_packets ? worker_enter(fleet->workers, script, agent, fleet->stage->step) : NULL;
    if (!vm) return fail_no_memory(error);
    bool loaded = buzz_load_robot(vm, in);
    if (!buzz_leave(vm) || !loaded) {
        *error = *buzz_error(vm);
        return in->failed;
    }
    return sketch_load(fleet->stage->memory, instance, in) || fail_no_memory(error);
}

bool script_load(Component *component, ByteReader *in, Error *error) {
    Script *script = component->self;
    script->fleet->is_ready = true;
    if (!get_common(script, in, error)) return false;
    for (size_t agent = 0; agent < component->group->count && !in->failed; agent++)
        if (!get_robot(script, agent, in, error)) return false;
    return true;
}
