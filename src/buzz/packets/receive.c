/* Handling packets. Most of what a robot hears is for others, or is old news, which their index tells at a glance. */
#include "buzz/packets/index.h"

/* With more, their fields would not fit in `Hearing.listeners`, and most tags would be taken. */
enum { MOST_FILTERED_TOPICS = 128 };

/* A packet that is being heard. */
typedef struct Heard {
    int32_t sender;
    const uint8_t *packet;
    const PacketIndex *index;
    bool shares_words; /* its sender runs the same program */
} Heard;

static void note_topics(BuzzVm *vm) {
    Hearing *hearing = &vm->hearing;
    Value listeners = vm->robot->slots[SLOT_LISTENERS];
    uint32_t count = listeners ? as_table(listeners)->head.count : 0;
    bool wants_all = count > MOST_FILTERED_TOPICS;
    memset(hearing->listeners, wants_all, sizeof hearing->listeners);
    hearing->listeners[TAG_FOR_ALL] = 1;
    for (uint32_t i = 0; i < count && !wants_all; i++) {
        Value topic = as_table(listeners)->keys->items[i];
        if (is_string(topic)) hearing->listeners[topic_tag(string_hash(as_string(topic)))] = (uint8_t)(i + 1);
    }
    hearing->knows_topics = true;
}

/* Gives the listener's field, or -1. */
static inline int64_t find_listener(const BuzzVm *vm, const Table *listeners, const Heading *heading,
                                    const char *topic) {
    int likely_field = vm->hearing.listeners[topic_tag(heading->topic_hash)] - 1;
    if (likely_field < 0 || !listeners->head.count) return -1;
    if (is_text(listeners->keys->items[likely_field], topic, heading->topic_length)) return likely_field;
    return buzz_find_text(listeners, topic, heading->topic_length, heading->topic_hash);
}

/* The records that a robot hears from its neighbours mostly have the same keys, and then they share one shape. */
static inline Block *shape_with(BuzzVm *vm, const Value *keys, uint32_t count) {
    Block **recent = recent_shape(vm, count), *shape = *recent;
    bool is_same = shape && shape->head.count == count;
    for (uint32_t i = 0; is_same && i < count; i++) is_same = shape->items[i] == keys[i];
    if (is_same) return shape;
    if (!(shape = new_shape(vm, count))) return NULL;
    shape->head.class = SHAPE_OF_MESSAGE;
    memcpy(shape->items, keys, count * sizeof(Value));
    return *recent = shape;
}

/* Makes the robot's own copy of the decoded record at `*next`, and passes over it. */
static Value copy_record(BuzzVm *vm, const Value **next) {
    uint32_t count = (uint32_t)(**next >> 32);
    const Value *keys = *next + 1, *value = keys + count;
    const Block *shape = shape_with(vm, keys, count);
    Table *table = shape ? new_table(vm, shape, count) : NULL;
    if (!table) return BUZZ_FAILED;
    for (uint32_t i = 0; i < count; i++) {
        if (likely(!is_table(*value))) {
            table->own[i] = *value++;
            continue;
        }
        *next = value;
        if ((table->own[i] = copy_record(vm, next)) == BUZZ_FAILED) return BUZZ_FAILED;
        value = *next;
    }
    *next = value;
    return tagged(table, BUZZ_TABLE);
}

static inline Value value_of(BuzzVm *vm, const Heard *heard, const Heading *heading) {
    if (heading->decoded && heard->shares_words) {
        const Value *decoded = (const Value *)heard->index + heading->decoded;
        return is_table(*decoded) ? copy_record(vm, &decoded) : *decoded;
    }
    ByteReader in = rest_of(heard->packet + heading->at, TOPIC_AT + heading->topic_length);
    if (in.left >= HEAD_BYTES && buzz_is_number(*in.next)) return (Value)u32_at(in.next + 1) << 32 | *in.next;
    return buzz_unpack(vm, &in);
}

static inline bool begin_handling(BuzzVm *vm) { return begin_call(vm) && (!vm->wants_collection || buzz_collect(vm)); }

static bool fail_damaged(BuzzVm *vm) { return buzz_fail(vm, "a message is damaged") != BUZZ_FAILED; }

static inline bool hear_broadcast(BuzzVm *vm, const Heard *heard, const Heading *heading) {
    if (!vm->robot->slots[SLOT_LISTENERS]) return true;
    if (!begin_handling(vm)) return false;
    const Table *listeners = as_table(vm->robot->slots[SLOT_LISTENERS]);
    int64_t field = find_listener(vm, listeners, heading, (const char *)heard->packet + heading->at + TOPIC_AT);
    if (field < 0 || !is_closure(listeners->values[field])) return true;
    Value passed[] = {listeners->keys->items[field], value_of(vm, heard, heading), buzz_integer(heard->sender)};
    return passed[1] != BUZZ_FAILED && buzz_call(vm, listeners->values[field], passed, 3) != BUZZ_FAILED;
}

static bool hear_other(BuzzVm *vm, const Heard *heard, const Heading *heading) {
    if (heading->kind == MESSAGE_BROADCAST) return fail_damaged(vm);
    ByteReader in = rest_of(heard->packet + heading->at, 1);
    if (!is_stigmergy(heading->kind)) return buzz_hear_swarms(vm, heard->sender, heading->kind, &in);
    return begin_handling(vm) && buzz_hear_stigmergy(vm, heading->kind, &in);
}

/* Finds the stamp of the robot's own entry. False if memory ran out. */
static inline bool recall_stamp(BuzzVm *vm, const Heard *heard, const Heading *heading, Stamp *own) {
    Social *social = vm->robot->social;
    EntryName name = social && heard->shares_words ? heading->entry.name : 0;
    if (name && social->stamps.size && stamp_place(&social->stamps, name)->name == name) {
        *own = stamp_place(&social->stamps, name)->stamp;
        return true;
    }
    size_t entry_count;
    *own = buzz_find_stamp(vm, heard->packet + heading->at + 1, &entry_count);
    bool is_about_to_change = own->timestamp < heading->entry.stamp.timestamp;
    if (!name || is_about_to_change) return true;
    return buzz_cache_stamp(vm->program->memory, &social->stamps, (NamedStamp){name, *own}, entry_count);
}

/* Whether the robot will pass on a query for this entry anyway. */
static bool is_asking(Social *social, const uint8_t *message) {
    const uint8_t *name = message + 1, *key = name + STORE_BYTES;
    size_t size = STORE_BYTES + HEAD_BYTES + (*key == BUZZ_STRING ? u32_at(key + 1) : 0), at;
    return social && buzz_find_queued(&social->queues[QUEUE_QUERY], (const char *)name, size, &at) && at != NOT_QUEUED;
}

static bool hear_entry(BuzzVm *vm, const Heard *heard, const Heading *heading) {
    Stamp own;
    if (!recall_stamp(vm, heard, heading, &own)) return buzz_fail_no_memory(vm) != BUZZ_FAILED;
    if (is_old_news(heading->kind, own, heading->entry.stamp)) return true;
    bool is_unanswered = !own.timestamp && !heading->entry.stamp.timestamp;
    if (is_unanswered && is_asking(vm->robot->social, heard->packet + heading->at)) return true;
    return hear_other(vm, heard, heading);
}

/* Gives the first message from `i` on that the cache does not show to be old news. */
static inline size_t pass_old_news(const Social *social, const Heading *headings, size_t i, size_t count) {
    if (!social || !social->stamps.size) return i;
    for (; i < count && headings[i].subject == SUBJECT_ENTRY; i++) {
        const NamedStamp *heard = &headings[i].entry, *own = stamp_place(&social->stamps, heard->name);
        if (own->name != heard->name || !is_old_news(headings[i].kind, own->stamp, heard->stamp)) break;
    }
    return i;
}

static inline bool hear(BuzzVm *vm, const Heard *heard, const Heading *heading) {
    if (heading->subject == SUBJECT_ENTRY) return hear_entry(vm, heard, heading);
    return heading->subject == SUBJECT_TOPIC ? hear_broadcast(vm, heard, heading) : hear_other(vm, heard, heading);
}

bool buzz_receive(BuzzVm *vm, int32_t sender, const char *packet, size_t length) {
    if (!length) return true;
    const char *end = packet + length;
    const PacketIndex *index = (const PacketIndex *)(end + -(uintptr_t)end % sizeof(Value));
    const Heard heard = {sender, (const uint8_t *)packet, index, index->program == vm->program};
    const Heading *headings = headings_of(index);
    for (size_t i = 0, count = index->count; i < count; i++) {
        if (!vm->hearing.knows_topics) note_topics(vm); /* a listener may change them */
        while (!vm->hearing.listeners[index->tags[i]]) i++;
        if (heard.shares_words) i = pass_old_news(vm->robot->social, headings, i, count);
        if (i < count && !hear(vm, &heard, &headings[i])) return false;
    }
    return !index->is_cut_short || fail_damaged(vm);
}
