/* Finding the queued stigmergy message that has a key. A short queue is searched, and a long one gets a hash table. */
#include "buzz/library/social.h"

enum { LONGEST_SEARCH = 512 }; /* in bytes */

/* For each key, where its last message is, plus one. That message may have been retired since. */
struct QueueIndex {
    size_t end; /* of the messages that have been entered */
    size_t used, size;
    size_t places[];
};

static const char *key_at(const Queue *queue, size_t at) { return queue->bytes.bytes + at + sizeof(Envelope) + 1; }
static size_t next_after(const Queue *queue, size_t at) {
    return at + sizeof(Envelope) + envelope_at(queue, at).length;
}

static inline bool has_key(const Queue *queue, size_t at, const char *key, size_t length) {
    return envelope_at(queue, at).key_length == length && same_bytes(key_at(queue, at), key, length);
}

static size_t *place_of(const Queue *queue, const char *key, size_t length) {
    QueueIndex *index = queue->index;
    size_t mask = index->size - 1, at = (hash_bytes(key, length) * 0x9e3779b97f4a7c15) >> __builtin_clzll(mask);
    while (index->places[at] && !has_key(queue, index->places[at] - 1, key, length)) at = (at + 1) & mask;
    return &index->places[at];
}

void buzz_drop_index(Queue *queue) {
    if (queue->index) memory_free(queue->bytes.memory, queue->index);
    queue->index = NULL;
}

static bool start_index(Queue *queue) {
    size_t size = 64;
    while (size < 4 * (size_t)queue->count) size *= 2;
    buzz_drop_index(queue);
    queue->index = memory_alloc(queue->bytes.memory, 1, sizeof(QueueIndex) + size * sizeof(size_t));
    if (queue->index) *queue->index = (QueueIndex){.end = queue->head, .size = size};
    return queue->index;
}

static bool update_index(Queue *queue) {
    if (!queue->index && !start_index(queue)) return false;
    while (queue->index->end < queue->bytes.length) {
        if (2 * queue->index->used >= queue->index->size && !start_index(queue)) return false;
        size_t at = queue->index->end;
        Envelope envelope = envelope_at(queue, at);
        queue->index->end = next_after(queue, at);
        if (!envelope.wire_size) continue;
        size_t *place = place_of(queue, key_at(queue, at), envelope.key_length);
        queue->index->used += !*place;
        *place = at + 1;
    }
    return true;
}

bool buzz_find_queued(Queue *queue, const char *key, size_t length, size_t *found) {
    *found = NOT_QUEUED;
    if (queue->bytes.length - queue->head <= LONGEST_SEARCH) {
        for (size_t at = queue->head; at < queue->bytes.length; at = next_after(queue, at))
            if (envelope_at(queue, at).wire_size && has_key(queue, at, key, length)) *found = at;
        return true;
    }
    if (!update_index(queue)) return false;
    size_t place = *place_of(queue, key, length);
    if (place && envelope_at(queue, place - 1).wire_size) *found = place - 1;
    return true;
}
