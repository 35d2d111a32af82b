/* Virtual stigmergy. Stores and their entries are tables that no script can reach, so that collecting, hashing and
 * saving them takes no code here. A deleted key keeps its entry, with nil data, so that old news cannot revive it. */
#include "buzz/library/social.h"
#include "buzz/vm/arithmetic.h"

/* The fields of SHAPE_STORE and SHAPE_ENTRY. */
enum { STORE_ENTRIES, STORE_ON_CONFLICT, STORE_ON_CONFLICT_LOST, STORE_SIZE };
enum { ENTRY_DATA, ENTRY_ROBOT, ENTRY_TIMESTAMP };

/* How often a query that nobody can answer is passed on. */
enum { QUERY_HOPS = 16 };

typedef struct Entry {
    Value data;
    Stamp stamp;
} Entry;

static Value field_key(const BuzzVm *vm, int shape, int field) { return vm->program->shapes[shape]->items[field]; }

static inline Value field_of(const BuzzVm *vm, Value table, int shape, int field) {
    if (!is_table(table)) return BUZZ_NIL;
    const Table *fields = as_table(table);
    return fields->keys == vm->program->shapes[shape] ? fields->own[field]
                                                      : buzz_table_get(fields, field_key(vm, shape, field));
}

static inline Value find_store(const BuzzVm *vm, int id) {
    Value stores = vm->robot->slots[SLOT_STORES];
    Value store = stores ? table_item(as_table(stores), id) : BUZZ_NIL;
    return is_table(field_of(vm, store, SHAPE_STORE, STORE_ENTRIES)) ? store : BUZZ_NIL;
}

static inline Value store_field(const BuzzVm *vm, int id, int field) {
    return field_of(vm, find_store(vm, id), SHAPE_STORE, field);
}

static inline Entry read_entry(const BuzzVm *vm, Value table) {
    int32_t robot = buzz_as_integer(field_of(vm, table, SHAPE_ENTRY, ENTRY_ROBOT));
    uint32_t timestamp = (uint32_t)buzz_as_integer(field_of(vm, table, SHAPE_ENTRY, ENTRY_TIMESTAMP));
    return (Entry){field_of(vm, table, SHAPE_ENTRY, ENTRY_DATA), {robot, timestamp}};
}

static Value entry_table(BuzzVm *vm, Entry entry) {
    Value fields[] = {entry.data, buzz_integer(entry.stamp.robot), buzz_integer((int32_t)entry.stamp.timestamp)};
    return buzz_record(vm, vm->program->shapes[SHAPE_ENTRY], fields);
}

/* Nil is a key here, though not in a table: there it goes by a string that no script can spell. */
static Value table_key(const BuzzVm *vm, Value key) { return key ? key : vm->program->letters[0]; }
static Value script_key(const BuzzVm *vm, Value key) { return key == vm->program->letters[0] ? BUZZ_NIL : key; }

static inline Entry find_entry(const BuzzVm *vm, int id, Value key) {
    Value entries = store_field(vm, id, STORE_ENTRIES);
    return read_entry(vm, entries ? buzz_table_get(as_table(entries), table_key(vm, key)) : BUZZ_NIL);
}

/* `own` is the robot's entry until now. */
static inline bool send_entry(BuzzVm *vm, MessageKind kind, int id, Value key, Entry entry, Entry own, int hops) {
    Text *message = spare_text(vm);
    Draft draft = {.queue = kind == MESSAGE_PUT ? QUEUE_PUT : QUEUE_QUERY,
                   .wire_size = 7,
                   .timestamp = entry.stamp.timestamp,
                   .is_of_new_entry = !own.stamp.timestamp};
    add_bytes(message, (uint8_t[]){kind, id & 0xff, id >> 8}, 1 + STORE_BYTES);
    if (!buzz_pack(vm, message, key, &draft.wire_size)) return false;
    draft.key_length = message->length - 1;
    add_bytes(message, &entry.stamp, STAMP_BYTES);
    add_u8(message, (uint8_t)hops);
    return buzz_pack(vm, message, entry.data, &draft.wire_size) && buzz_enqueue(vm, &draft);
}

/* 0 for a string that is no word of the program. A float goes by the integer that may be its twin. */
static EntryName name_of(const BuzzVm *vm, int id, Value key) {
    if (buzz_is_integer(key)) return entry_name(id, BUZZ_INTEGER, (uint32_t)buzz_as_integer(key));
    if (buzz_is_float(key)) return entry_name(id, BUZZ_INTEGER, (uint32_t)float_to_integer(buzz_as_float(key)));
    String *text = as_string(key);
    const Symbol *word = buzz_find_symbol(vm->program, text->bytes, text->head.count, string_hash(text));
    return word ? entry_name(id, BUZZ_STRING, word->number) : 0;
}

static bool note_stamp(BuzzVm *vm, int id, Value key, Stamp stamp, size_t entry_count) {
    Social *social = vm->robot->social;
    EntryName name = social && social->stamps.size ? name_of(vm, id, key) : 0;
    if (!name) return true;
    if (buzz_is_float(key)) {
        *stamp_place(&social->stamps, name) = (NamedStamp){0};
        return true;
    }
    return buzz_cache_stamp(vm->program->memory, &social->stamps, (NamedStamp){name, stamp}, entry_count) ||
           buzz_fail_no_memory(vm) != BUZZ_FAILED;
}

static bool set_size(BuzzVm *vm, Value store, int32_t size) {
    if (as_table(store)->keys != vm->program->shapes[SHAPE_STORE])
        return buzz_put(vm, store, field_key(vm, SHAPE_STORE, STORE_SIZE), buzz_integer(size));
    as_table(store)->own[STORE_SIZE] = buzz_integer(size);
    return true;
}

static bool keep_entry(BuzzVm *vm, int id, Value key, Entry entry, Entry old) {
    int32_t change = (entry.data != BUZZ_NIL) - (old.data != BUZZ_NIL);
    Value store = find_store(vm, id), entries = field_of(vm, store, SHAPE_STORE, STORE_ENTRIES);
    int32_t size = buzz_as_integer(field_of(vm, store, SHAPE_STORE, STORE_SIZE)) + change;
    return buzz_put(vm, entries, table_key(vm, key), entry_table(vm, entry)) &&
           note_stamp(vm, id, table_key(vm, key), entry.stamp, (uint32_t)size) &&
           (!change || set_size(vm, store, size));
}

static bool keep_and_send(BuzzVm *vm, int id, Value key, Entry entry, Entry old) {
    return send_entry(vm, MESSAGE_PUT, id, key, entry, old, 0) && keep_entry(vm, id, key, entry, old);
}

static NATIVE(create) {
    Value id = buzz_integer(buzz_as_integer(arguments[0]) & 0xffff);
    Social *social = vm->robot->social;
    if (social && find_store(vm, buzz_as_integer(id))) {
        buzz_forget_stamps(vm->program->memory, &social->stamps);
        social->may_have_stray_puts = true;
    }
    Value store = buzz_record(vm, vm->program->shapes[SHAPE_STORE], (Value[]){buzz_table(vm), 0, 0, buzz_integer(0)});
    if (!buzz_put(vm, buzz_slot_table(vm, SLOT_STORES), id, store)) return BUZZ_FAILED;
    return buzz_handle(vm, CLASS_STIGMERGY, SHAPE_ID, id);
}

/* The id of the handle's store, or -1 after failing. */
static int store_id(BuzzVm *vm, const Value *arguments, bool takes_key) {
    int id = buzz_handle_id(vm, arguments);
    if (id < 0) return -1;
    if (!find_store(vm, id))
        buzz_fail(vm, "stigmergy %d has not been created", id);
    else if (takes_key && !is_key(table_key(vm, arguments[0])))
        buzz_fail(vm, "a key must be a number or a string, not %s",
                  buzz_is_float(arguments[0]) ? "NaN" : buzz_type_phrase(arguments[0]));
    else
        return id;
    return -1;
}

static NATIVE(put) {
    int id = store_id(vm, arguments, true);
    if (id < 0) return BUZZ_FAILED;
    Entry old = find_entry(vm, id, arguments[0]);
    Entry entry = {arguments[1], {vm->robot->id, old.stamp.timestamp + 1}};
    return keep_and_send(vm, id, arguments[0], entry, old) ? BUZZ_NIL : BUZZ_FAILED;
}

static NATIVE(get) {
    int id = store_id(vm, arguments, true);
    if (id < 0) return BUZZ_FAILED;
    Entry entry = find_entry(vm, id, arguments[0]);
    if (!entry.stamp.timestamp) entry.stamp.robot = vm->robot->id;
    return send_entry(vm, MESSAGE_QUERY, id, arguments[0], entry, entry, QUERY_HOPS) ? entry.data : BUZZ_FAILED;
}

static NATIVE(count_entries) {
    int id = store_id(vm, arguments, false);
    return id < 0 ? BUZZ_FAILED : store_field(vm, id, STORE_SIZE);
}

static NATIVE(set_callback) {
    int id = store_id(vm, arguments, false);
    Value key = field_key(vm, SHAPE_STORE, buzz_variant(arguments));
    return id >= 0 && buzz_put(vm, find_store(vm, id), key, arguments[0]) ? BUZZ_NIL : BUZZ_FAILED;
}

enum { FOR_EACH, MAP, REDUCE };

static NATIVE(walk_entries) {
    int id = store_id(vm, arguments, false), how = buzz_variant(arguments);
    if (id < 0) return BUZZ_FAILED;
    Value start = how == REDUCE ? arguments[1] : BUZZ_NIL;
    if (how == MAP) start = buzz_table(vm);
    Walk walk;
    if (start == BUZZ_FAILED || !buzz_start_walk(vm, buzz_push(vm, store_field(vm, id, STORE_ENTRIES)), &walk))
        return BUZZ_FAILED;
    Value *result = buzz_push(vm, start);
    while (walk_next(&walk)) {
        Entry entry = read_entry(vm, walk.value);
        if (!entry.data) continue;
        Value passed[] = {script_key(vm, walk.key), entry.data, buzz_integer(entry.stamp.robot), *result};
        Value answer = buzz_call(vm, arguments[0], passed, how == REDUCE ? 4 : 3);
        if (answer == BUZZ_FAILED || (how == MAP && !buzz_put(vm, *result, walk_key(&walk), answer)))
            return BUZZ_FAILED;
        if (how == REDUCE) *result = answer;
    }
    return *result;
}

/* Gives a table with the winner's `robot` and `data`; anything else drops the message. */
static Value judge(BuzzVm *vm, int id, Value key, Entry local, Entry remote) {
    Value callback = store_field(vm, id, STORE_ON_CONFLICT);
    if (!is_closure(callback)) {
        bool local_wins = !local.data == !remote.data ? local.stamp.robot > remote.stamp.robot : local.data != BUZZ_NIL;
        return entry_table(vm, local_wins ? local : remote);
    }
    Value passed[] = {key, entry_table(vm, local), entry_table(vm, remote)};
    return passed[1] == BUZZ_FAILED || passed[2] == BUZZ_FAILED ? BUZZ_FAILED : buzz_call(vm, callback, passed, 3);
}

static bool settle_conflict(BuzzVm *vm, int id, Value disputed, Entry local, Entry remote) {
    Value before = entry_table(vm, local);
    if (before == BUZZ_FAILED) return false;
    const Value *key = buzz_push(vm, disputed), *lost = buzz_push(vm, before);
    Value verdict = judge(vm, id, disputed, local, remote);
    if (verdict == BUZZ_FAILED) return false;
    if (!buzz_is_integer(field_of(vm, verdict, SHAPE_ENTRY, ENTRY_ROBOT))) {
        buzz_warn(vm, "the onconflict function of stigmergy %d must return a table with `robot` and `data`", id);
        return true;
    }
    Entry winner = read_entry(vm, verdict);
    winner.stamp.timestamp = local.stamp.timestamp;
    Entry old = find_entry(vm, id, *key); /* the callback may have changed it */
    if (!keep_and_send(vm, id, *key, winner, old)) return false;
    Value callback = store_field(vm, id, STORE_ON_CONFLICT_LOST);
    if (!is_closure(callback) || local.stamp.robot != vm->robot->id || winner.stamp.robot == vm->robot->id) return true;
    return buzz_call(vm, callback, (Value[]){*key, *lost}, 2) != BUZZ_FAILED;
}

Stamp buzz_find_stamp(const BuzzVm *vm, const uint8_t *name, size_t *entry_count) {
    Value store = find_store(vm, id_at(name)), entries = field_of(vm, store, SHAPE_STORE, STORE_ENTRIES);
    *entry_count = (uint32_t)buzz_as_integer(field_of(vm, store, SHAPE_STORE, STORE_SIZE));
    if (!entries) return (Stamp){0};
    const uint8_t *key = name + STORE_BYTES;
    uint32_t number = u32_at(key + 1);
    if (*key == BUZZ_INTEGER) return read_entry(vm, table_item(as_table(entries), (int32_t)number)).stamp;
    return read_entry(vm, table_get_text(as_table(entries), (const char *)key + HEAD_BYTES, number)).stamp;
}

bool buzz_hear_stigmergy(BuzzVm *vm, MessageKind kind, ByteReader *reader) {
    int id = get_id(reader);
    Value key = buzz_unpack(vm, reader);
    if (!is_key(table_key(vm, key))) return key != BUZZ_FAILED;
    const uint8_t *stamp = take_bytes(reader, STAMP_BYTES);
    int hops = take_u8(reader);
    Entry local = find_entry(vm, id, key), remote = {BUZZ_NIL, stamp ? stamp_at(stamp) : (Stamp){0}};
    if (is_old_news(kind, local.stamp, remote.stamp)) return true;
    if (local.stamp.timestamp > remote.stamp.timestamp) return send_entry(vm, MESSAGE_PUT, id, key, local, local, 0);
    if ((remote.data = buzz_unpack(vm, reader)) == BUZZ_FAILED) return false;
    if (!find_store(vm, id) || !remote.stamp.timestamp)
        return kind == MESSAGE_PUT || !hops || send_entry(vm, MESSAGE_QUERY, id, key, remote, local, hops - 1);
    if (local.stamp.timestamp < remote.stamp.timestamp) return keep_and_send(vm, id, key, remote, local);
    return settle_conflict(vm, id, key, local, remote);
}

const BuzzNative buzz_stigmergy_natives[] = {
    {"stigmergy.create", "i", create},
    {"stigmergy:get", "a", get},
    {"stigmergy:put", "aa", put},
    {"stigmergy:size", "", count_entries},
    {"stigmergy:foreach", "f", walk_entries, 0, FOR_EACH},
    {"stigmergy:map", "f", walk_entries, 0, MAP},
    {"stigmergy:reduce", "fa", walk_entries, 0, REDUCE},
    {"stigmergy:onconflict", "f", set_callback, 0, STORE_ON_CONFLICT},
    {"stigmergy:onconflictlost", "f", set_callback, 0, STORE_ON_CONFLICT_LOST},
    {0},
};
