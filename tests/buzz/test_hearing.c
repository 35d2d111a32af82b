/* The short cuts that messages take, against plain models: the queues' index, the topic filter and shared shapes. */
#include "network.h"
#include "support/check.h"

static void expect_output(Network network, int steps, const char *expected) {
    require(network_start(&network) && network_run(&network, steps), "%s", network.error.message);
    assert_string_equal(text_string(&network.output), expected);
    network_free(&network);
}

enum { KEYS = 300, STEPS = 30, CHANGES = 40, SENT_IN_A_STEP = 7, MESSAGE_BYTES = 19 };

/* The keys that wait, in order. A put replaces its key's message; a get adds one only if none waits. */
typedef struct Backlog {
    int keys[2][KEYS], counts[2];
} Backlog;

enum { PUTS, GETS };

static bool take_out(Backlog *backlog, int queue, int key, bool only_look) {
    for (int *at = backlog->keys[queue], *end = at + backlog->counts[queue]; at < end; at++) {
        if (*at != key) continue;
        if (only_look) return true;
        memmove(at, at + 1, (size_t)(end - at - 1) * sizeof *at);
        backlog->counts[queue]--;
        return true;
    }
    return false;
}

static void add_to(Backlog *backlog, int queue, int key) {
    bool waits = take_out(backlog, PUTS, key, queue == GETS) || take_out(backlog, GETS, key, queue == GETS);
    if (queue == PUTS || !waits) backlog->keys[queue][backlog->counts[queue]++] = key;
}

TEST(long_queues_hold_one_message_for_each_key) {
    for (int seed = 0; seed < 8; seed++) {
        Dice dice = {seed};
        Backlog model = {0};
        Text source = {0};
        int waiting[STEPS];
        text_printf(&source, "v = stigmergy.create(1) for(i = 0, i < %d, i = i + 1) v.put(i, 0)", KEYS);
        text_add(&source, " n = 0 steps = {} function step() { steps[n]() n = n + 1 }");
        for (int key = 0; key < KEYS; key++) add_to(&model, PUTS, key);
        int sent = SENT_IN_A_STEP * (1 + seed);
        for (int step = 0; step < STEPS; step++) {
            text_printf(&source, "\nsteps[%d] = function() {", step);
            for (int change = 0; change < CHANGES; change++) {
                int key = dice_below(&dice, KEYS), queue = dice_below(&dice, 3) ? GETS : PUTS;
                text_printf(&source, queue == PUTS ? " v.put(%d, 1)" : " v.get(%d)", key);
                add_to(&model, queue, key);
            }
            text_add(&source, " }");
            for (int i = 0; i < sent; i++) {
                int queue = model.counts[PUTS] ? PUTS : GETS;
                take_out(&model, queue, model.keys[queue][0], false);
            }
            waiting[step] = model.counts[PUTS] + model.counts[GETS];
        }
        Network network = {{.source = source.bytes}, .capacity = (uint32_t)(2 + sent * MESSAGE_BYTES)};
        require(network_start(&network), "%s", network.error.message);
        for (int step = 0; step < STEPS; step++) {
            require(network_run(&network, 1), "%s", network.error.message);
            assert_int_equal(buzz_backlog(network.robots[0]).stigmergy, waiting[step]);
        }
        network_free(&network);
        text_free(&source);
    }
}

TEST(a_put_from_a_replaced_store_still_stands_for_its_key) {
    const char *source = "v = stigmergy.create(1) for(i = 0, i < 9, i = i + 1) v.put(i, 0) v = stigmergy.create(1)\n"
                         "function step() { v.put(8, 1) v.get(7) }";
    for (int is_reloaded = 0; is_reloaded < 2; is_reloaded++) {
        Network network = {{.source = source}, .capacity = 2 + 2 * MESSAGE_BYTES};
        Text saved = {0};
        require(network_start(&network), "%s", network.error.message);
        network_save(&network, &saved);
        require((!is_reloaded || network_load(&network, &saved)) && network_run(&network, 1), "%s",
                network.error.message);
        assert_int_equal(buzz_backlog(network.robots[0]).stigmergy, 7);
        network_free(&network);
        text_free(&saved);
    }
}

TEST(a_robot_hears_just_its_own_topics_however_many_and_long) {
    for (int listened = 1; listened < 60; listened += 7) {
        Text source = {0}, expected = {0};
        text_printf(&source,
                    "function topic(i) { return string.sub(string.concat(string.tostring(i), 'abcdefgh'), 0, "
                    "string.length(string.tostring(i)) + i %% 7) }\n"
                    "if(id) for(i = 0, i < %d, i = i + 1) neighbors.listen(topic(3 * i), function(t, v) { log(v) })\n"
                    "else for(i = 0, i < 200, i = i + 1) neighbors.broadcast(topic(i), i)",
                    listened);
        for (int i = 0; i < listened; i++) text_printf(&expected, "%d|", 3 * i);
        expect_output((Network){{.source = source.bytes}, 2}, 2, expected.bytes);
        text_free(&source);
        text_free(&expected);
    }
}

TEST(a_listener_may_change_the_topics_within_a_packet) {
    const char *source = "if(id) neighbors.listen('', function(t, v) { log(v) neighbors.ignore('') "
                         "neighbors.listen('next', function(t, v) { log(v) }) })\n"
                         "else { var say = neighbors.broadcast say('next', 1) say('', 2) say('', 3) say('next', 4) }";
    expect_output((Network){{.source = source}, 2}, 2, "2|4|");
}

TEST(records_that_are_heard_together_keep_their_own_keys_and_values) {
    const char *source =
        "function show(t) { return reduce(t, function(k, v, s) { if(istable(v)) v = show(v) "
        "return string.concat(s, string.tostring(k), string.tostring(v)) }, '/') }\n"
        "kept = {} n = 0\n"
        "if(id) neighbors.listen('t', function(t, v) { kept[size(kept)] = v })\n"
        "else foreach({.0 = {.a = 1, .b = 2}, .1 = {.a = 3, .b = 4}, .2 = {.a = {.x = 5, .y = 6}, .c = 7}, "
        ".3 = {.a = 8, .cc = 9}, .4 = {.1 = 1, .a = 2}}, function(i, v) { neighbors.broadcast('t', v) })\n"
        "function step() { n = n + 1 if(id and n == 2) { kept[0].z = 0 kept[0].a = nil }\n"
        "if(n == 3) foreach(kept, function(i, v) { log(show(v)) }) }";
    for (int stress = 0; stress < 2; stress++)
        expect_output((Network){{.source = source, .stress_collector = stress}, 2}, 3,
                      "/b2z0|/a3b4|/a/x5y6c7|/a8cc9|/11a2|");
}

TEST(a_walk_over_a_heard_record_has_the_keys_that_it_began_with) {
    const char *source = "if(id) neighbors.listen('t', function(t, r) { r.b = nil "
                         "foreach(r, function(k, v) { r.b = 1 log(k) }) })\n"
                         "else neighbors.broadcast('t', {.a = 1, .b = 2, .c = 3})";
    expect_output((Network){{.source = source}, 2}, 2, "a|c|");
}

TEST(a_state_equals_its_word_however_it_was_made) {
    const char *source = "foreach({.0 = 'on', .1 = 'off', .2 = string.concat('o', 'n'), .3 = 1, .4 = {}}, "
                         "function(i, s) { if(s == 'on') log('is') log(s != 'on', s == '1') })";
    for (int interpret = 0; interpret < 2; interpret++)
        expect_output((Network){{.source = source, .only_interpret = interpret}}, 0, "is|00|10|is|00|11|10|");
}
