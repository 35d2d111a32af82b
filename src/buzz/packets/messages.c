/* Queues, and the packets that drain them. In a packet each message follows its length in four bytes. */
#include "buzz/library/social.h"

enum { WIRE_HEADER = 2, WIRE_LENGTH = 2, SWARM_LIST_PERIOD = 10, COST_OF_A_MESSAGE = 50 };

typedef struct Sender {
    BuzzVm *vm;
    Social *social;
    Text *packet;
    uint64_t used;
} Sender;

typedef enum Fate { FATE_SENT, FATE_DROPPED, FATE_WAITS } Fate;

Social *buzz_social(BuzzVm *vm) {
    if (vm->robot->social) return vm->robot->social;
    Social *social = memory_alloc(vm->program->memory, 1, sizeof *social);
    if (!social) {
        buzz_fail_no_memory(vm);
        return NULL;
    }
    social->list_due_at = SWARM_LIST_PERIOD;
    for (int i = 0; i < QUEUE_COUNT; i++) social->queues[i].bytes.memory = vm->program->memory;
    return vm->robot->social = social;
}

void buzz_social_destroy(const Memory *memory, Social *social) {
    if (!social) return;
    for (int i = 0; i < QUEUE_COUNT; i++) {
        buzz_drop_index(&social->queues[i]);
        text_free(&social->queues[i].bytes);
    }
    buzz_forget_stamps(memory, &social->stamps);
    memory_free(memory, social->swarms);
    memory_free(memory, social->heard);
    memory_free(memory, social);
}

BuzzBacklog buzz_backlog(const BuzzRobot *robot) {
    const Social *social = robot->social;
    if (!social) return (BuzzBacklog){0};
    uint32_t notices = social->has_list;
    for (size_t i = 0; i < social->swarm_count; i++) notices += social->swarms[i].has_notice;
    return (BuzzBacklog){social->queues[QUEUE_BROADCAST].count,
                         social->queues[QUEUE_PUT].count + social->queues[QUEUE_QUERY].count, notices,
                         social->queued_bytes};
}

static inline void retire(Social *social, Queue *queue, size_t at) {
    Envelope envelope = envelope_at(queue, at);
    social->queued_bytes -= envelope.wire_size + WIRE_LENGTH;
    queue->count--;
    envelope.wire_size = 0;
    memcpy(queue->bytes.bytes + at, &envelope, sizeof envelope);
}

/* Retires an older stigmergy message with this key, or finds one that is at least as new. False if memory ran out. */
static bool make_way(Social *social, const char *key, const Draft *draft, bool *is_needless) {
    if (!social->queues[QUEUE_PUT].count) social->may_have_stray_puts = false;
    bool may_have_put = !draft->is_of_new_entry || social->may_have_stray_puts;
    for (int which = may_have_put ? QUEUE_PUT : QUEUE_QUERY; which <= QUEUE_QUERY; which++) {
        Queue *queue = &social->queues[which];
        if (!queue->count) continue;
        size_t at;
        if (!buzz_find_queued(queue, key, draft->key_length, &at)) return false;
        if (at == NOT_QUEUED) continue;
        *is_needless = envelope_at(queue, at).timestamp >= draft->timestamp;
        if (!*is_needless) retire(social, queue, at);
        break;
    }
    return true;
}

/* Keeps only the first `length` bytes, to which the waiting messages have been moved. */
static void restart_queue(Queue *queue, size_t length) {
    if (!queue->bytes.length) return;
    queue->head = 0;
    text_truncate(&queue->bytes, length);
    buzz_drop_index(queue);
}

/* Squeezes out what has been sent or replaced, once that is most of the queue. */
static void compact(Queue *queue) {
    size_t kept = 0;
    for (size_t at = queue->head, size; at < queue->bytes.length; at += size) {
        Envelope envelope = envelope_at(queue, at);
        size = sizeof envelope + envelope.length;
        if (!envelope.wire_size) continue;
        memmove(queue->bytes.bytes + kept, queue->bytes.bytes + at, size);
        kept += size;
    }
    restart_queue(queue, kept);
}

/* Gives room for the message; NULL if memory ran out. */
static inline char *add_envelope(Social *social, Queue *queue, Envelope envelope) {
    char *room = extend_text(&queue->bytes, sizeof envelope + envelope.length);
    if (!room) return NULL;
    queue->count++;
    social->queued_bytes += envelope.wire_size + WIRE_LENGTH;
    return mempcpy(room, &envelope, sizeof envelope);
}

void buzz_requeue(Social *social, int which, Envelope envelope, const void *message) {
    char *room = add_envelope(social, &social->queues[which], envelope);
    if (room) memcpy(room, message, envelope.length);
    social->may_have_stray_puts = true;
}

static void drop(BuzzVm *vm, size_t size) {
    buzz_warn(vm, "a message can never be sent and is dropped: it needs packets of %zu bytes, and they have %u",
              size + WIRE_HEADER + 1, vm->turn->packet_bytes);
    vm->turn->traffic->dropped += size;
}

static inline bool drop_if_too_large(BuzzVm *vm, size_t wire_size) {
    uint32_t capacity = vm->turn->packet_bytes;
    size_t size = wire_size + WIRE_LENGTH;
    if (!capacity || size + WIRE_HEADER < capacity) return false;
    drop(vm, size);
    return true;
}

/* With a third to spare, compacting takes constant time for each message. */
static bool widen(const Memory *memory, Queue *queue, size_t size) {
    compact(queue);
    size_t needed = queue->bytes.length + queue->bytes.length / 2 + size + 1;
    return RESERVE(memory, queue->bytes.bytes, queue->bytes.capacity, needed);
}

/* Gives room for a message at the end of a queue. NULL means that the VM has failed. */
static inline char *join_queue(BuzzVm *vm, Social *social, int which, Envelope envelope) {
    Queue *queue = &social->queues[which];
    size_t size = sizeof envelope + envelope.length;
    bool has_room = queue->bytes.length + size < queue->bytes.capacity || widen(vm->program->memory, queue, size);
    char *room = has_room ? add_envelope(social, queue, envelope) : NULL;
    if (!room) buzz_fail_no_memory(vm);
    return room;
}

/* NULL means that the VM has failed. */
static inline Social *pay_to_send(BuzzVm *vm, size_t length, size_t wire_size) {
    Social *social = vm->robot->social ? vm->robot->social : buzz_social(vm);
    if (!social || !spend(vm, COST_OF_A_MESSAGE) || !buzz_check_memory(vm, wire_size)) return NULL;
    if (length <= INT32_MAX) return social;
    buzz_fail(vm, "this message is too long");
    return NULL;
}

bool buzz_enqueue(BuzzVm *vm, const Draft *draft) {
    const Text *message = &vm->text;
    if (message->failed) return buzz_fail_no_memory(vm) != BUZZ_FAILED;
    if (!vm->turn->traffic) return true;
    Social *social = pay_to_send(vm, message->length, draft->wire_size);
    if (!social) return false;
    bool is_needless = false;
    if (draft->key_length && !make_way(social, message->bytes + 1, draft, &is_needless))
        return buzz_fail_no_memory(vm) != BUZZ_FAILED;
    if (is_needless || drop_if_too_large(vm, draft->wire_size)) return true;
    Envelope envelope = {(uint32_t)message->length, (uint32_t)draft->wire_size, (uint32_t)draft->key_length,
                         draft->timestamp};
    char *room = join_queue(vm, social, draft->queue, envelope);
    if (room) write_bytes(room, message->bytes, envelope.length);
    return room;
}

bool buzz_broadcast_number(BuzzVm *vm, const String *topic, Value number) {
    uint32_t topic_length = topic->head.count;
    size_t length = 1 + HEAD_BYTES + (size_t)topic_length + HEAD_BYTES;
    size_t wire_size = 1 + wire_size_of(BUZZ_STRING) + topic_length + wire_size_of(number);
    if (!spend(vm, topic_length / SENT_BYTES_PER_INSTRUCTION)) return false;
    if (!vm->turn->traffic) return true;
    Social *social = pay_to_send(vm, length, wire_size);
    if (!social) return false;
    if (drop_if_too_large(vm, wire_size)) return true;
    char *out = join_queue(vm, social, QUEUE_BROADCAST, (Envelope){(uint32_t)length, (uint32_t)wire_size});
    if (!out) return false;
    *out++ = MESSAGE_BROADCAST;
    out = write_head(out, BUZZ_STRING, topic_length);
    out = write_bytes(out, topic->bytes, topic_length);
    write_number(out, number);
    return true;
}

static inline Fate admit(Sender *sender, size_t wire_size) {
    const BuzzTurn *turn = sender->vm->turn;
    size_t size = wire_size + WIRE_LENGTH;
    if (drop_if_too_large(sender->vm, wire_size)) return FATE_DROPPED;
    if (turn->packet_bytes && sender->used + size > turn->packet_bytes) return FATE_WAITS;
    sender->used += size;
    turn->traffic->sent += size;
    return FATE_SENT;
}

static void begin_message(Text *packet, MessageKind kind, size_t id_count) {
    add_u32(packet, (uint32_t)(1 + 2 * id_count));
    add_u8(packet, kind);
}

static void add_message(Text *packet, const char *message, uint32_t length) {
    char *room = extend_text(packet, sizeof length + length);
    if (room) write_bytes(mempcpy(room, &length, sizeof length), message, length);
}

/* These give false once a message has to wait, which holds up all that are behind it. */
static bool send_queue(Sender *sender, int which) {
    Queue *queue = &sender->social->queues[which];
    while (queue->count) {
        Envelope envelope = envelope_at(queue, queue->head);
        if (envelope.wire_size) {
            Fate fate = admit(sender, envelope.wire_size);
            if (fate == FATE_WAITS) return false;
            if (fate == FATE_SENT)
                add_message(sender->packet, queue->bytes.bytes + queue->head + sizeof envelope, envelope.length);
            retire(sender->social, queue, queue->head);
        }
        queue->head += sizeof envelope + envelope.length;
    }
    restart_queue(queue, 0);
    return true;
}

static bool send_swarm_list(Sender *sender) {
    Social *social = sender->social;
    if (!social->has_list) return true;
    size_t count = 0;
    for (size_t i = 0; i < social->swarm_count; i++) count += social->swarms[i].is_member;
    Fate fate = admit(sender, 3 + 2 * count);
    if (fate == FATE_WAITS) return false;
    if (fate == FATE_SENT) begin_message(sender->packet, MESSAGE_SWARM_LIST, count);
    for (size_t i = 0; i < social->swarm_count; i++) {
        if (fate == FATE_SENT && social->swarms[i].is_member) put_id(sender->packet, social->swarms[i].id);
        if (fate == FATE_SENT) social->swarms[i].has_notice = false;
    }
    social->has_list = false;
    return true;
}

static bool send_notices(Sender *sender, MessageKind kind) {
    for (size_t i = 0; i < sender->social->swarm_count; i++) {
        Swarm *swarm = &sender->social->swarms[i];
        if (!swarm->has_notice || swarm->is_member != (kind == MESSAGE_JOIN)) continue;
        Fate fate = admit(sender, 3);
        if (fate == FATE_WAITS) return false;
        if (fate == FATE_SENT) {
            begin_message(sender->packet, kind, 1);
            put_id(sender->packet, swarm->id);
        }
        swarm->has_notice = false;
    }
    return true;
}

bool buzz_send(BuzzVm *vm, Text *packet) {
    Social *social = vm->robot->social;
    if (!social) return true;
    if (social->swarm_count && vm->turn->step >= social->list_due_at) {
        social->has_list = true;
        social->list_due_at = vm->turn->step + SWARM_LIST_PERIOD;
    }
    Sender sender = {vm, social, packet, WIRE_HEADER};
    if (send_queue(&sender, QUEUE_BROADCAST) && send_swarm_list(&sender) && send_queue(&sender, QUEUE_PUT) &&
        send_queue(&sender, QUEUE_QUERY) && send_notices(&sender, MESSAGE_JOIN))
        send_notices(&sender, MESSAGE_LEAVE);
    return !packet->failed || buzz_fail_no_memory(vm) != BUZZ_FAILED;
}

Value buzz_slot_table(BuzzVm *vm, int slot) {
    Value table = vm->robot->slots[slot] ? vm->robot->slots[slot] : buzz_table(vm);
    if (table != BUZZ_FAILED) vm->robot->slots[slot] = table;
    return table;
}

int buzz_handle_id(BuzzVm *vm, const Value *arguments) {
    Value self = self_of(arguments);
    Value id = is_table(self) ? buzz_table_get(as_table(self), vm->program->shapes[SHAPE_ID]->items[0]) : BUZZ_NIL;
    if (buzz_is_integer(id)) return buzz_as_integer(id) & 0xffff;
    buzz_fail(vm, "`%s` has lost its handle: a function that is stored in a table takes that table as self",
              as_closure(arguments[-1])->function->name);
    return -1;
}
