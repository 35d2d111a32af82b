/* Hearing by a packet's index and the cache of stamps, against a receiver that decodes every message. */
#include "buzz/library/social.h"
#include "network.h"
#include "support/check.h"

enum { ROBOTS = 5, STEPS = 14, DEEDS = 12 };

static bool hear_broadcast_plainly(BuzzVm *vm, int32_t sender, ByteReader *message) {
    Value listeners = vm->robot->slots[SLOT_LISTENERS], topic = buzz_unpack(vm, message);
    Value listener = listeners ? buzz_table_get(as_table(listeners), topic) : BUZZ_NIL;
    if (!listener) return true;
    Value passed[] = {topic, buzz_unpack(vm, message), buzz_integer(sender)};
    return buzz_call(vm, listener, passed, 3) != BUZZ_FAILED;
}

static bool receive_plainly(BuzzVm *vm, int32_t sender, const char *packet, size_t length) {
    bool ok = true;
    for (ByteReader in = byte_reader(packet, length); ok && in.left;) {
        size_t size = take_u32(&in);
        ByteReader message = byte_reader(take_bytes(&in, size), size);
        MessageKind kind = take_u8(&message);
        if (!buzz_begin_call(vm)) return false;
        if (kind == MESSAGE_BROADCAST)
            ok = hear_broadcast_plainly(vm, sender, &message);
        else if (is_stigmergy(kind))
            ok = buzz_hear_stigmergy(vm, kind, &message);
        else
            ok = buzz_hear_swarms(vm, sender, kind, &message);
    }
    return ok;
}

/* The sender's words then mean nothing to the receiver. */
static bool receive_from_another_script(BuzzVm *vm, int32_t sender, const char *packet, size_t length) {
    Network other = {{.source = "t = {.z = 'w1', .w2 = 'w0', .a = 0, .b = 'w3'}"}};
    Text copy = {0};
    text_add_bytes(&copy, packet, length);
    bool ok = network_start(&other) && buzz_index_packet(other.program, &copy, 0) &&
              buzz_receive(vm, sender, copy.bytes, length);
    text_free(&copy);
    network_free(&other);
    return ok;
}

/* A word of the script, or a string that only exists at run time. */
static void add_string(Dice *dice, Text *out) {
    if (dice_below(dice, 3))
        text_printf(out, "'w%d'", dice_below(dice, 4));
    else
        text_printf(out, "string.tostring(%d)", dice_below(dice, 3) ? dice_below(dice, 3) : dice_below(dice, 300));
}

/* Some are twins, and some contend for one place in the cache. */
static void add_key(Dice *dice, Text *out) {
    int kind = dice_below(dice, 12);
    if (kind < 5) text_printf(out, "%d", dice_below(dice, 3) + 16 * dice_below(dice, 2));
    if (kind == 5) text_printf(out, "%d", dice_below(dice, 90) - 9);
    if (kind == 6 || kind == 7) text_printf(out, "%d.%d", dice_below(dice, 3), 5 * dice_below(dice, 2));
    if (kind == 8) text_add(out, "nil");
    if (kind > 8) add_string(dice, out);
}

static void add_value(Dice *dice, Text *out, int depth) {
    static const char *const plain[] = {"id", "n * 0.5", "nil", "show", "{}", "{.0 = id, .a = 1}", "wide"};
    int kind = dice_below(dice, depth < 3 ? 5 : 3);
    if (kind < 2) text_add(out, plain[dice_below(dice, kind ? 2 : COUNT_OF(plain))]);
    if (kind == 2) add_string(dice, out);
    if (kind < 3) return;
    for (int field = 0, count = 1 + dice_below(dice, 3); field < count; field++) {
        text_printf(out, "%s.%c = ", field ? ", " : "{", 'a' + 2 * field + dice_below(dice, 2));
        add_value(dice, out, depth + 1);
    }
    text_add(out, "}");
}

static void add_deed(Dice *dice, Text *out) {
    int kind = dice_below(dice, 24), store = dice_below(dice, 2);
    text_printf(out, "\n if(id %% 3 != %d) ", dice_below(dice, 4));
    if (kind == 0) {
        text_printf(out, "v%d = stigmergy.create(%d", store, store);
    } else if (kind == 1) {
        text_add(out, "s.select(n % 2");
    } else if (kind < 5) {
        text_add(out, kind == 2 ? "neighbors.ignore(" : "listen(");
        add_string(dice, out);
    } else if (kind < 12) {
        text_printf(out, "v%d.get(", store);
        add_key(dice, out);
    } else {
        bool is_put = kind < 17;
        text_printf(out, is_put ? "v%d.put(" : "neighbors.broadcast(", store);
        (is_put ? add_key : add_string)(dice, out);
        text_add(out, ", ");
        add_value(dice, out, 0);
    }
    text_add(out, ")");
}

static Text random_script(int seed) {
    Dice dice = {seed};
    Text source = {0};
    text_add(&source,
             "function show(x) { if(istable(x)) foreach(x, function(k, y) { log(k) show(y) }) else log(x) }\n"
             "function listen(topic) { neighbors.listen(topic, function(t, x, who) {\n"
             "  log(id, ' hears ', t, ' from ', who) show(x) kept[who] = x\n"
             "  if(istable(x)) x.a = id\n"
             "  if(x == 1) listen('w3') if(x == 2) neighbors.ignore(t) if(x == 3) v0.put(0, who) }) }\n"
             "v0 = stigmergy.create(0) v1 = stigmergy.create(1) s = swarm.create(1) kept = {} n = 0 steps = {}\n"
             "v1.onconflict(function(k, l, r) { v1.put(1, n) if(l.robot < r.robot) return l else return r })\n"
             "wide = {} for(i = 0, i < 12, i = i + 1) wide[string.sub('abcdefghijkl', i, i + 1)] = "
             "{.a = 1, .b = 2, .c = 3, .d = 4, .e = 5, .f = 6, .g = 7, .h = 8, .j = 9, .l = 0}\n"
             "listen('w0') function step() { steps[n]() n = n + 1 }");
    if (seed % 5 == 0) text_add(&source, " for(i = 0, i < 200, i = i + 1) listen(string.tostring(i))");
    for (int step = 0; step < STEPS; step++) {
        text_printf(&source, "\nsteps[%d] = function() {", step);
        for (int deed = 0; deed < DEEDS; deed++) add_deed(&dice, &source);
        text_add(&source, " }");
    }
    return source;
}

/* All that was logged, sent and kept. */
static Text history(const char *source, Receiver *receive, uint32_t capacity, bool stress_collector) {
    Network network = {{.source = source, .stress_collector = stress_collector}, ROBOTS, capacity, receive};
    Text all = {0};
    require(network_start(&network), "%s", network.error.message);
    for (int step = 1; step <= STEPS; step++) {
        require(network_run(&network, 1), "%s", network.error.message);
        for (int i = 0; i < ROBOTS; i++)
            text_add_bytes(&all, network.packets[step % 2][i].bytes, network.lengths[step % 2][i]);
        network_save(&network, &all);
    }
    assert_contains(text_string(&network.output), "hears");
    text_add(&all, network.output.bytes);
    network_free(&network);
    return all;
}

TEST(robots_hear_what_a_plain_receiver_does) {
    for (int seed = 0; seed < 24; seed++) {
        Text source = random_script(seed);
        uint32_t capacity = seed % 3 ? 0 : 150;
        Text plain = history(source.bytes, receive_plainly, capacity, false);
        Text fast = history(source.bytes, seed % 8 == 7 ? receive_from_another_script : NULL, capacity, seed % 4 == 1);
        require(fast.length == plain.length && memcmp(fast.bytes, plain.bytes, fast.length) == 0, "seed %d", seed);
        text_free(&source);
        text_free(&plain);
        text_free(&fast);
    }
}

static Dice damage_dice;
static int refused_packets;

static bool receive_damaged(BuzzVm *vm, int32_t sender, const char *packet, size_t length) {
    for (int round = 0; length && round < 4; round++) {
        size_t kept = round ? length : 1 + (size_t)dice_below(&damage_dice, (int)length);
        Text copy = {0};
        text_add_bytes(&copy, packet, kept);
        for (int i = 0; i < round; i++)
            copy.bytes[dice_below(&damage_dice, (int)kept)] = (char)(dice_below(&damage_dice, 9) - 1);
        assert_true(buzz_index_packet(vm->program, &copy, 0));
        if (!buzz_receive(vm, sender, copy.bytes, kept)) {
            assert_contains(buzz_error(vm)->message, "a message is damaged");
            refused_packets++;
        }
        text_free(&copy);
    }
    return true;
}

/* As a checkpoint may hold them. */
TEST(damaged_packets_are_refused_or_heard) {
    const char *source = "v = stigmergy.create(1) neighbors.listen('t', function(t, x) { kept = x })\n"
                         "function step() { neighbors.broadcast('t', {.a = {.x = 1.5, .y = 'up'}, .b = id}) "
                         "neighbors.broadcast('t', 1) v.put(id, 'up') v.get('key') }";
    Network network = {{.source = source}, 2, .receive = receive_damaged};
    require(network_start(&network) && network_run(&network, 200), "%s", network.error.message);
    assert_in_range(refused_packets, 400, 1500);
    network_free(&network);
}

TEST(a_number_is_broadcast_as_any_value_would_be) {
    for (int length = 0; length < 40; length++) {
        Text source = {0}, expected = {0};
        const char *letters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMN";
        bool is_float = length % 2;
        text_printf(&source, "function step() { neighbors.broadcast('%.*s', %s) }", length, letters,
                    is_float ? "0.0 / 0.0" : "-7");
        put_u32(&expected, (uint32_t)length + 11);
        put_u8(&expected, MESSAGE_BROADCAST);
        put_u8(&expected, BUZZ_STRING);
        put_u32(&expected, (uint32_t)length);
        text_add_bytes(&expected, letters, (size_t)length);
        buzz_put_plain(&expected, is_float ? buzz_float(NAN) : buzz_integer(-7));
        Network network = {{.source = source.bytes}};
        require(network_start(&network) && network_run(&network, 1), "%s", network.error.message);
        assert_int_equal(network.lengths[1][0], expected.length);
        assert_memory_equal(network.packets[1][0].bytes, expected.bytes, expected.length);
        assert_int_equal(network.traffic.sent, length + (is_float ? 15 : 11));
        network_free(&network);
        text_free(&source);
        text_free(&expected);
    }
}
