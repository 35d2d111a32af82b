/* Tables and arithmetic against plain models of them. */
#include "buzz/vm/arithmetic.h"
#include "network.h"
#include "support/check.h"

#include <stdlib.h>

enum { KEYS = 90, TABLES = 3 };

/* In walking order: numbers, some of them fractions or far apart, and then strings, some made at run time. */
static void add_key(Text *out, int key, bool as_printed) {
    if (key < 50)
        text_printf(out, "%d", key - 3);
    else if (key < 70)
        text_printf(out, key % 2 ? "%d.500000" : "%d", key * 1000);
    else
        text_printf(out, as_printed ? "k%d" : key % 2 ? "'k%d'" : "string.concat('k', string.tostring(%d))", key);
}

static void add_random_steps(Dice *dice, Text *source, Text *expected) {
    int model[TABLES][KEYS] = {{0}};
    text_add(
        source,
        "t0 = {} t1 = {} t2 = { .k71 = nil, .k73 = nil } n = 0 steps = {} function step() { steps[n]() n = n + 1 }");
    for (int step = 0; step < 20; step++) {
        text_printf(source, "steps[%d] = function() {", step);
        for (int change = 0; change < 40; change++) {
            int table = dice_below(dice, TABLES), key = dice_below(dice, step % 2 ? KEYS : 20);
            int value = model[table][key] = dice_below(dice, 3) ? 1 + dice_below(dice, 999) : 0;
            text_printf(source, " t%d[", table);
            add_key(source, key, false);
            text_printf(source, value ? "] = { .v = %d }" : "] = nil", value);
        }
        int shown = dice_below(dice, TABLES), size = 0;
        text_printf(source, " t%d = %s(t%d) foreach(t%d, function(k, x) { log(k, '=', x.v) }) log(size(t%d)) }\n",
                    shown, step % 5 ? "same" : "clone", shown, shown, shown);
        for (int key = 0; key < KEYS; key++) {
            if (!model[shown][key]) continue;
            add_key(expected, key, true);
            text_printf(expected, "=%d|", model[shown][key]);
            size++;
        }
        text_printf(expected, "%d|", size);
    }
    text_add(source, "function same(t) { return t }");
}

TEST(tables_match_a_plain_array) {
    for (int seed = 0; seed < 24; seed++) {
        Text source = {0}, expected = {0};
        add_random_steps(&(Dice){seed}, &source, &expected);
        Network network = {{.source = source.bytes, .share_start = seed & 1, .stress_collector = seed & 2}};
        require(network_start(&network) && network_run(&network, 20), "%s", network.error.message);
        assert_string_equal(text_string(&network.output), expected.bytes);
        network_free(&network);
        text_free(&source);
        text_free(&expected);
    }
}

/* A walk puts such a table in order, while its values are young and its callback changes it. */
TEST(a_table_by_robot_id_is_walked_in_order_as_it_grows) {
    for (int seed = 0; seed < 8; seed++) {
        Dice dice = {seed};
        int model[400] = {0};
        Text source = {0}, expected = {0};
        text_add(&source, "t = {} n = 0 steps = {} function step() { steps[n]() n = n + 1\n"
                          "foreach(t, function(k, x) { log(k, '=', x.v) t[k] = { .v = x.v + 1 } }) }");
        for (int step = 0; step < 24; step++) {
            text_printf(&source, "\nsteps[%d] = function() {", step);
            for (int change = 0; change < (step % 3 ? 12 : 0); change++) {
                int key = dice_below(&dice, seed % 2 ? 60 : (int)COUNT_OF(model));
                text_printf(&source, " t[%d] = { .v = %d }", key - 5, model[key] = 1 + dice_below(&dice, 99));
            }
            text_add(&source, " }");
            for (int key = 0; key < (int)COUNT_OF(model); key++)
                if (model[key]) text_printf(&expected, "%d=%d|", key - 5, model[key]++);
        }
        Network network = {{.source = source.bytes, .stress_collector = seed & 2}};
        require(network_start(&network) && network_run(&network, 24), "%s", network.error.message);
        assert_string_equal(text_string(&network.output), expected.bytes);
        network_free(&network);
        text_free(&source);
        text_free(&expected);
    }
}

static int compare_words(const void *a, const void *b) { return strcmp(a, b); }

/* The words share beginnings of every length, and some of their bytes are above 127. */
TEST(a_large_table_by_name_is_walked_in_byte_order) {
    static const char *const pieces[] = {"a", "b", "\xc3\xa9", "aaaaaaa"};
    static char words[1200][40];
    Dice dice = {7};
    Text source = {0}, expected = {0};
    size_t count = 0;
    text_add(&source, "t = {} n = 0 steps = {} function step() { steps[n]() n = n + 1\n"
                      "foreach(t, function(k, x) { log(k, x.k == k) t[k] = { .k = k } }) }\n"
                      "function add(k) { t[string.concat(k, '')] = { .k = k } }");
    for (int step = 0; step < 12; step++) {
        text_printf(&source, "\nsteps[%d] = function() {", step);
        for (int added = 0; added < (step % 2 ? 0 : 200); added++) {
            char *word = words[count++], *end = word;
            for (int left = 1 + dice_below(&dice, 5); left--;) end = stpcpy(end, pieces[dice_below(&dice, 4)]);
            text_printf(&source, " add('%s')", word);
        }
        text_add(&source, " }");
        qsort(words, count, sizeof *words, compare_words);
        for (size_t i = 0; i < count; i++)
            if (!i || strcmp(words[i - 1], words[i]) != 0) text_printf(&expected, "%s1|", words[i]);
    }
    Network network = {{.source = source.bytes}};
    require(network_start(&network) && network_run(&network, 12), "%s", network.error.message);
    assert_string_equal(text_string(&network.output), expected.bytes);
    network_free(&network);
    text_free(&source);
    text_free(&expected);
}

/* It takes no frame, so how much of the stack the last robot left ready must not matter. */
TEST(a_native_callback_works_at_the_deepest_call) {
    for (int locals = 0; locals < 48; locals++) {
        Text source = {0};
        text_add(&source, "t = { .0 = 1 } function step() { deepest() } function deepest() {");
        for (int i = 0; i < locals; i++) text_printf(&source, " var v%d", i);
        text_add(&source, " foreach(t, math.max) }");
        Network network = {{.source = source.bytes, .limits = {.call_depth = 1}}};
        require(network_start(&network) && network_run(&network, 2), "%s", network.error.message);
        network_free(&network);
        text_free(&source);
    }
}

TEST(sine_cosine_and_powers_round_to_nearest) {
    Dice dice = {1};
    int misrounded = 0;
    for (int i = 0; i < 200000; i++) {
        float x = (float)dice_between(&dice, -1, 1) * powf(10, (float)(dice_below(&dice, 12) - 5));
        int exponent = dice_below(&dice, 15) - 7;
        float ours[] = {float_sin(x), float_cos(x), float_power(x, (float)exponent)};
        float best[] = {(float)sin((double)x), (float)cos((double)x), (float)pow((double)x, exponent)};
        for (int f = 0; f < 3; f++) {
            misrounded += ours[f] != best[f];
            require(nextafterf(ours[f], best[f]) == best[f], "function %d of %.9g is %.9g", f, x, ours[f]);
        }
    }
    assert_in_range(misrounded, 0, 30);
}
