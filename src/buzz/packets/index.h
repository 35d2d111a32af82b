/* What every receiver would have to work out about a packet. The sender does it once, and puts it after the packet:
 *
 *     messages | PacketIndex, with a tag for each message | a Heading for each | the records that they carry
 *
 * It is no part of a robot's state, so checkpoints and digests never see it. */
#pragma once

#include "buzz/library/social.h"

/* A broadcast's tag comes from its topic. Other messages have the tag that every robot attends to. */
enum { TAG_FOR_ALL = 0 };
static inline uint8_t topic_tag(uint32_t hash) { return (uint8_t)hash; }

typedef struct PacketIndex {
    const BuzzProgram *program; /* whose words the names and records are made of */
    uint32_t count;
    bool is_cut_short; /* the packet goes on with something that is no message */
    uint8_t tags[];    /* one more, for all, ends them */
} PacketIndex;

typedef enum Subject {
    SUBJECT_TOPIC, /* a broadcast */
    SUBJECT_ENTRY, /* a stigmergy message whose key is an integer or a string */
    SUBJECT_OTHER,
} Subject;

typedef struct Heading {
    uint32_t at; /* in the packet */
    uint8_t kind, subject;
    union {
        struct {
            uint32_t topic_length, topic_hash;
            uint64_t
                decoded; /* where its value is, counting values from the start of the index; 0 if it is not there */
        };
        NamedStamp entry; /* whose name is 0 if the key is no word of the program */
    };
} Heading;

/* A decoded value is a number or one of the program's strings, or else a record: this, its keys, and then its values.
 */
static inline Value record_mark(uint32_t count) { return (Value)count << 32 | BUZZ_TABLE; }

static inline size_t whole_values(size_t bytes) { return (bytes + sizeof(Value) - 1) / sizeof(Value) * sizeof(Value); }

static inline size_t headings_offset(size_t count) { return whole_values(offsetof(PacketIndex, tags) + count + 1); }

static inline Heading *headings_of(const PacketIndex *index) {
    return (Heading *)((char *)index + headings_offset(index->count));
}

/* A message follows its length. In a broadcast, the topic's bytes come after the kind and a head. */
enum { LENGTH_BYTES = 4, TOPIC_AT = 1 + HEAD_BYTES };

static inline uint32_t size_of_message(const uint8_t *message) { return u32_at(message - LENGTH_BYTES); }

static inline ByteReader rest_of(const uint8_t *message, size_t skipped) {
    return byte_reader(message + skipped, size_of_message(message) - skipped);
}
