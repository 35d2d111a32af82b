/* What a robot keeps in order to deal with others: its swarms, what it has heard of theirs, and its queued messages. */
#pragma once

#include "buzz/packets/stamps.h"
#include "buzz/packets/wire.h"
#include "buzz/vm/table.h"

#include <math.h>

/* In order of priority. The numbers are stored in packets, and so in checkpoints. */
typedef enum MessageKind {
    MESSAGE_BROADCAST,
    MESSAGE_SWARM_LIST,
    MESSAGE_PUT,
    MESSAGE_QUERY,
    MESSAGE_JOIN,
    MESSAGE_LEAVE,
} MessageKind;

static inline bool is_stigmergy(MessageKind kind) { return kind == MESSAGE_PUT || kind == MESSAGE_QUERY; }

typedef struct Swarm {
    uint16_t id;
    uint8_t is_member;
    uint8_t has_notice; /* a join or a leave waits to be sent */
} Swarm;

/* Another robot's membership of one swarm. */
typedef struct Membership {
    int32_t robot;
    uint32_t heard_at; /* the step of that robot's last word about any swarm */
    uint32_t swarm;
} Membership;

/* In a queue each message follows one of these, unaligned. */
typedef struct Envelope {
    uint32_t length;     /* of the message as we encode it */
    uint32_t wire_size;  /* of the reference's encoding, which is what a packet's capacity counts; 0 once replaced */
    uint32_t key_length; /* stigmergy: the leading bytes that name the store and the key */
    uint32_t timestamp;
} Envelope;

typedef struct QueueIndex QueueIndex;

typedef struct Queue {
    Text bytes;
    size_t head;
    uint32_t count;
    QueueIndex *index; /* of a long queue, until its messages move */
} Queue;

enum { QUEUE_BROADCAST, QUEUE_PUT, QUEUE_QUERY, QUEUE_COUNT };

typedef struct Social {
    Swarm *swarms;
    size_t swarm_count, swarm_capacity;
    Membership *heard; /* sorted by robot, then by swarm */
    size_t heard_count, heard_capacity;
    uint32_t list_due_at;
    bool has_list;            /* the list of its swarms waits to be sent */
    bool may_have_stray_puts; /* that wait, though the robot no longer has an entry with their key */
    uint64_t queued_bytes;
    StampCache stamps;
    Queue queues[QUEUE_COUNT];
} Social;

/* The robot's, made if need be; NULL means that the VM has failed. */
Social *buzz_social(BuzzVm *vm);
void buzz_social_destroy(const Memory *memory, Social *social);

/* ---- Encoding ---- */

/* Nil, a number, a string, or a function by its place alone. */
void buzz_put_plain(Text *out, Value value);
Value buzz_get_plain(BuzzVm *vm, ByteReader *in, uint8_t type);

/* In bytes: a store's id, a type with the number that follows it, and a stamp. */
enum { STORE_BYTES = 2, HEAD_BYTES = 5, STAMP_BYTES = 8 };

/* In the reference's encoding, without a string's bytes or a table's contents. */
static inline size_t wire_size_of(Value value) {
    static const uint8_t sizes[8] = {
        [BUZZ_NIL] = 1, [BUZZ_INTEGER] = 5, [BUZZ_FLOAT] = 9, [BUZZ_STRING] = 3, [BUZZ_TABLE] = 2, [BUZZ_CLOSURE] = 6};
    return sizes[buzz_type(value)];
}

/* These write where there is room, and give the end. A head is a type, and then a number, a length or a count. */
static inline char *write_head(char *out, BuzzType type, uint32_t number) {
    *out = (char)type;
    return mempcpy(out + 1, &number, sizeof number);
}

static inline char *write_number(char *out, Value number) {
    if (buzz_is_float(number) && isnan(buzz_as_float(number))) number = buzz_float(NAN);
    return write_head(out, buzz_type(number), (uint32_t)(number >> 32));
}

static inline Stamp stamp_at(const uint8_t *bytes) { return (Stamp){(int32_t)u32_at(bytes), u32_at(bytes + 4)}; }

/* Whether a stigmergy message calls for nothing. */
static inline bool is_old_news(MessageKind kind, Stamp own, Stamp heard) {
    if (own.timestamp > heard.timestamp) return kind == MESSAGE_PUT;
    return own.timestamp && own.timestamp == heard.timestamp && own.robot == heard.robot;
}

static inline int id_at(const uint8_t *bytes) { return bytes[0] | bytes[1] << 8; }
static inline void put_id(Text *out, unsigned id) { add_bytes(out, (uint8_t[]){id & 0xff, id >> 8}, 2); }
static inline int get_id(ByteReader *in) {
    int low = take_u8(in);
    return low | take_u8(in) << 8;
}

enum { SENT_BYTES_PER_INSTRUCTION = 8 };

/* Adds a deep copy of a value to `out`, and its size in the reference's encoding to `*wire_size`. */
bool buzz_pack(BuzzVm *vm, Text *out, Value value, size_t *wire_size);
Value buzz_unpack(BuzzVm *vm, ByteReader *in);

/* A table with no more keys than this, all of them strings, is decoded as a record with a shape. */
enum { MOST_RECORD_FIELDS = 16 };

static inline Block **recent_shape(BuzzVm *vm, uint32_t count) {
    return &vm->hearing.shapes[count % COUNT_OF(vm->hearing.shapes)];
}

/* ---- Messages ---- */

/* What is known of the message in `vm->text`. */
typedef struct Draft {
    int queue;
    size_t wire_size, key_length; /* as in an Envelope */
    uint32_t timestamp;
    bool is_of_new_entry; /* the robot had none with its key */
} Draft;

/* Queues that message. One with a key replaces an older one with that key, or else is dropped. */
bool buzz_enqueue(BuzzVm *vm, const Draft *draft);

/* The commonest broadcast goes straight into its queue. */
bool buzz_broadcast_number(BuzzVm *vm, const String *topic, Value number);

bool buzz_hear_swarms(BuzzVm *vm, int32_t sender, MessageKind kind, ByteReader *reader);
bool buzz_hear_stigmergy(BuzzVm *vm, MessageKind kind, ByteReader *reader);

/* The stamp of the robot's own entry. `name` is a store and an integer or string key, whole, as a message has them. */
Stamp buzz_find_stamp(const BuzzVm *vm, const uint8_t *name, size_t *entry_count);

/* Finds where the message with this key waits. False if memory ran out. */
#define NOT_QUEUED SIZE_MAX
bool buzz_find_queued(Queue *queue, const char *key, size_t length, size_t *found);
void buzz_drop_index(Queue *queue);

/* Adds a message to a queue that is being restored. */
void buzz_requeue(Social *social, int which, Envelope envelope, const void *message);

static inline Envelope envelope_at(const Queue *queue, size_t at) {
    Envelope envelope;
    memcpy(&envelope, queue->bytes.bytes + at, sizeof envelope);
    return envelope;
}

enum { FORGOTTEN_AFTER = 50 };
static inline bool is_fresh_at(uint32_t step, const Membership *heard) {
    return step - heard->heard_at < FORGOTTEN_AFTER;
}

/* For checkpoints and digests, when `step` is complete. */
void buzz_put_social(Text *out, const Social *social, uint32_t step);
bool buzz_get_social(BuzzVm *vm, ByteReader *in);

/* Whether the robot believes that another is in a swarm. Ask in rising order of `robot`, with `*passed` 0 at first. */
bool buzz_is_kin(const BuzzVm *vm, int32_t robot, int swarm, size_t *passed);

/* The table in one of the robot's own slots, made if need be. */
Value buzz_slot_table(BuzzVm *vm, int slot);

/* The id of the handle whose method is running, or -1 after failing. */
int buzz_handle_id(BuzzVm *vm, const Value *arguments);
