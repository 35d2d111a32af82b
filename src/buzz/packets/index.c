/* Indexing a packet. It may have come from a damaged checkpoint; what makes no sense is left for receivers to refuse.
 */
#include "buzz/packets/index.h"

enum { MOST_DECODED_VALUES = 128 };

typedef struct Decoder {
    const BuzzProgram *program;
    ByteReader in;
    size_t count;
    Value values[MOST_DECODED_VALUES];
} Decoder;

static const Symbol *find_word(const BuzzProgram *program, const char *bytes, size_t length) {
    return buzz_find_symbol(program, bytes, length, hash_bytes(bytes, length));
}

/* The program's own string with the next bytes, or nil. */
static Value take_word(Decoder *decoder, uint32_t length) {
    const char *bytes = take_bytes(&decoder->in, length);
    const Symbol *symbol = bytes ? find_word(decoder->program, bytes, length) : NULL;
    return symbol ? tagged(symbol->string, BUZZ_STRING) : BUZZ_NIL;
}

static bool decode_value(Decoder *decoder);

static bool decode_record(Decoder *decoder, uint32_t count) {
    if (!count || count > MOST_RECORD_FIELDS || decoder->count + count > MOST_DECODED_VALUES) return false;
    Value *keys = &decoder->values[decoder->count];
    decoder->count += count;
    for (uint32_t i = 0; i < count; i++) {
        if (take_u8(&decoder->in) != BUZZ_STRING) return false;
        keys[i] = take_word(decoder, take_u32(&decoder->in));
        if (!keys[i] || (i && buzz_key_order(keys[i - 1], keys[i]) >= 0) || !decode_value(decoder)) return false;
    }
    return true;
}

static bool decode_value(Decoder *decoder) {
    uint8_t type = take_u8(&decoder->in);
    uint32_t number = take_u32(&decoder->in);
    if (decoder->in.failed || decoder->count == MOST_DECODED_VALUES) return false;
    Value *value = &decoder->values[decoder->count++];
    if (type == BUZZ_TABLE) {
        *value = record_mark(number);
        return decode_record(decoder, number);
    }
    if (type == BUZZ_STRING) {
        *value = take_word(decoder, number);
        return *value != BUZZ_NIL;
    }
    *value = (Value)number << 32 | type;
    return buzz_is_number(*value);
}

/* Adds a broadcast's value to the index that begins at `start`, and gives its place; or 0. */
static size_t add_decoded(const BuzzProgram *program, Text *buffer, size_t start, ByteReader in) {
    Decoder decoder;
    decoder.program = program;
    decoder.in = in;
    decoder.count = 0;
    size_t place = (buffer->length - start) / sizeof(Value);
    if (!decode_value(&decoder)) return 0;
    add_bytes(buffer, decoder.values, decoder.count * sizeof(Value));
    return place;
}

static inline void describe_broadcast(Heading *heading, const uint8_t *message, size_t size) {
    if (size <= TOPIC_AT || message[1] != BUZZ_STRING || u32_at(message + 2) >= size - TOPIC_AT) return;
    heading->subject = SUBJECT_TOPIC;
    heading->topic_length = u32_at(message + 2);
    heading->topic_hash = hash_bytes((const char *)message + TOPIC_AT, heading->topic_length);
    heading->decoded = 0;
}

static inline void describe_entry(const BuzzProgram *program, Heading *heading, const uint8_t *message, size_t size) {
    enum { KEY_AT = 1 + STORE_BYTES, TEXT_AT = KEY_AT + HEAD_BYTES };
    if (size < TEXT_AT + STAMP_BYTES) return;
    BuzzType type = message[KEY_AT];
    uint32_t number = u32_at(message + KEY_AT + 1);
    if (type == BUZZ_INTEGER) {
        heading->subject = SUBJECT_ENTRY;
        heading->entry = (NamedStamp){entry_name(id_at(message + 1), type, number), stamp_at(message + TEXT_AT)};
    } else if (type == BUZZ_STRING && number <= size - TEXT_AT - STAMP_BYTES) {
        const Symbol *word = find_word(program, (const char *)message + TEXT_AT, number);
        heading->subject = SUBJECT_ENTRY;
        heading->entry.name = word ? entry_name(id_at(message + 1), type, word->number) : 0;
        heading->entry.stamp = stamp_at(message + TEXT_AT + number);
    }
}

/* Counts the whole messages that a packet starts with, and gives their length. */
static size_t measure(const char *packet, size_t length, uint32_t *count) {
    size_t at = 0;
    for (*count = 0; length - at > LENGTH_BYTES; ++*count) {
        size_t size = u32_at(packet + at);
        if (!size || size > length - at - LENGTH_BYTES) break;
        at += LENGTH_BYTES + size;
    }
    return at;
}

/* Gives whether any broadcast has a value that is worth decoding. */
static bool fill_index(PacketIndex *index, const uint8_t *packet) {
    Heading *heading = headings_of(index);
    bool has_records = false;
    uint32_t at = LENGTH_BYTES, count = index->count;
    for (uint32_t i = 0; i < count; i++, heading++) {
        const uint8_t *message = packet + at;
        uint32_t size = size_of_message(message);
        heading->at = at;
        heading->kind = *message;
        heading->subject = SUBJECT_OTHER;
        if (heading->kind == MESSAGE_BROADCAST) describe_broadcast(heading, message, size);
        if (is_stigmergy(heading->kind)) describe_entry(index->program, heading, message, size);
        bool has_topic = heading->subject == SUBJECT_TOPIC;
        has_records |= has_topic && !buzz_is_number(message[TOPIC_AT + heading->topic_length]);
        index->tags[i] = has_topic ? topic_tag(heading->topic_hash) : TAG_FOR_ALL;
        at += size + LENGTH_BYTES;
    }
    index->tags[count] = TAG_FOR_ALL;
    return has_records;
}

/* The buffer moves as it grows, so the index is found afresh each time. */
static void decode_values(Text *buffer, size_t packet, size_t start) {
    const PacketIndex head = *(PacketIndex *)(buffer->bytes + start);
    for (uint32_t i = 0; i < head.count; i++) {
        const Heading *heading = &headings_of((PacketIndex *)(buffer->bytes + start))[i];
        if (heading->subject != SUBJECT_TOPIC) continue;
        ByteReader in = rest_of((uint8_t *)buffer->bytes + packet + heading->at, TOPIC_AT + heading->topic_length);
        size_t place = add_decoded(head.program, buffer, start, in);
        headings_of((PacketIndex *)(buffer->bytes + start))[i].decoded = place;
    }
}

bool buzz_index_packet(const BuzzProgram *program, Text *buffer, size_t packet) {
    size_t length = buffer->length - packet, start = whole_values(buffer->length);
    if (buffer->failed || !length) return !buffer->failed;
    uint32_t count;
    bool is_cut_short = measure(buffer->bytes + packet, length, &count) < length;
    if (!extend_text(buffer, start - buffer->length + headings_offset(count) + count * sizeof(Heading))) return false;
    PacketIndex *index = (PacketIndex *)(buffer->bytes + start);
    index->program = program;
    index->count = count;
    index->is_cut_short = is_cut_short;
    if (fill_index(index, (uint8_t *)buffer->bytes + packet)) decode_values(buffer, packet, start);
    return !buffer->failed;
}
