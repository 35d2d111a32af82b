/* Machine code against the interpreter, on random programs: the same output, errors and count of instructions. */
#include "buzz/vm/program.h"
#include "network.h"
#include "support/check.h"

#define PICK(dice, ...) (((const char *[]){__VA_ARGS__})[dice_below(dice, COUNT_OF(((const char *[]){__VA_ARGS__})))])

typedef struct Writer {
    Dice dice;
    Text text;
    int functions; /* that may be called */
    int floats;    /* in ten leaves */
} Writer;

static void add_leaf(Writer *writer) {
    Dice *dice = &writer->dice;
    if (dice_below(dice, 400) == 0)
        text_add(&writer->text, PICK(dice, "nil", "'7'", "t", "t.missing", "list[9]", "list[-1]", "f0", "a.x"));
    else if (dice_below(dice, 10) < writer->floats)
        text_add(&writer->text, PICK(dice, "a", "b", "x", "y", "t.x", "shared.inner.y", "real", "0.5", "2.0", "0.0"));
    else
        text_add(&writer->text,
                 PICK(dice, "i", "n", "whole", "list[1]", "shared.n", "id", "1", "3", "-7", "2147483647"));
}

static void add_expression(Writer *writer, int depth) {
    Dice *dice = &writer->dice;
    Text *text = &writer->text;
    int form = depth ? dice_below(dice, 16) : -1;
    if (form < 1) {
        add_leaf(writer);
        return;
    }
    if (form == 1 && writer->functions)
        text_printf(text, PICK(dice, "f%d(a, ", "shared.f%d(y, "), dice_below(dice, writer->functions));
    else
        text_add(text, form > 4 ? "(" : PICK(dice, "math.sin(", "math.abs(", "-(", "(not ", "same(", "first({ .x = "));
    bool is_table = text->length > 2 && text->bytes[text->length - 2] == '=';
    add_expression(writer, depth - 1);
    if (form == 5) {
        text_add(text, PICK(dice, "^2", "^3", "^4", "^6", "^1", "^0", "^0.5", " == nil", " == '7'", " != nil", " / 4",
                            " % 5"));
    } else if (form > 5) {
        text_add(text, form > 7         ? PICK(dice, " + ", " - ", " * ", " * ", writer->floats ? " / " : " + ")
                       : writer->floats ? PICK(dice, " < ", " <= ", " > ", " >= ", " == ", " != ", " and ", " or ")
                                        : PICK(dice, " < ", " == ", " & ", " | ", " << ", " >> ", " / ", " % "));
        add_expression(writer, depth - 1);
    }
    text_add(text, is_table ? ", .y = b })" : ")");
}

static void add_statement(Writer *writer, int depth) {
    Dice *dice = &writer->dice;
    int form = dice_below(dice, depth ? 8 : 6);
    if (form == 6) {
        text_add(&writer->text, PICK(dice, "if (", "if (x < ", "if (1 >= ", "if (not y == "));
        add_expression(writer, 2);
        text_add(&writer->text, ") { "), add_statement(writer, depth - 1);
        text_add(&writer->text, "} else { "), add_statement(writer, depth - 1), text_add(&writer->text, "}\n");
    } else if (form == 7) {
        size_t k = writer->text.length;
        text_printf(&writer->text, "var k%zu = 0 while (k%zu < 3) { k%zu = k%zu + 1 ", k, k, k, k);
        add_statement(writer, depth - 1), text_add(&writer->text, "}\n");
    } else {
        text_add(&writer->text, writer->floats ? PICK(dice, "x = ", "y = ", "x = ", "a = ", "i = ", "real = ", "t.x = ")
                                               : PICK(dice, "i = ", "n = ", "whole = ", "list[1] = "));
        add_expression(writer, 1 + dice_below(dice, 4));
        text_add(&writer->text, "\n");
    }
}

/* In its third step one robot changes the shared tables and a function, which the machine code took for granted. */
static void write_program(Writer *writer) {
    text_add(&writer->text, "t = { .x = 1.25 } list = { .0 = 4, .1 = 5 } real = 0.75 whole = 6\n"
                            "shared = { .n = 2, .inner = { .y = 3.5 } }\n"
                            "function same(v) { return v } function first(v) { return v.x }\n");
    for (; writer->functions < 3; writer->functions++) {
        text_printf(&writer->text, "function f%d(a, b) { var x = 1.5 var y = -0.25 var i = 4 var n = 9\n",
                    writer->functions);
        for (int spare = dice_below(&writer->dice, 2) * dice_below(&writer->dice, 24); spare > 0; spare--)
            text_printf(&writer->text, "var spare%d = x * 0.5\n", spare);
        for (int i = 0; i < 5; i++) add_statement(writer, 2);
        text_printf(&writer->text, "log(a, ' ', x, ' ', y, ' ', i, ' ', n) return %s } shared.f%d = f%d\n",
                    writer->floats ? "x" : "i", writer->functions, writer->functions);
    }
    text_add(&writer->text, "steps = 0 function step() { steps = steps + 1\n"
                            "if (steps == 3 and id == 1) { shared.inner.y = 8 math.sin = math.cos same = math.abs }\n"
                            "log(f2(steps * 0.5, 2.5), f1(steps, 3), real, whole, t.x, list[1]) }");
}

static void add_number(Writer *writer, int depth);

static void add_vector(Writer *writer, int depth) {
    Dice *dice = &writer->dice;
    Text *text = &writer->text;
    int form = depth ? dice_below(dice, 8) : 0;
    if (form == 0 && dice_below(dice, 60) == 0) {
        text_add(text, PICK(dice, "nil", "a", "{}", "{ .x = norm, .y = 1.0 }", "whole", "built"));
    } else if (form == 0) {
        text_add(text, PICK(dice, "p", "q", "sum", "origin", "deep.inner", "{ .y = b, .x = a }"));
    } else if (form < 3) {
        text_add(text, PICK(dice, "v.new(", "math.vec2.newp(", "pair(", "handle.shifted("));
        add_number(writer, depth - 1), text_add(text, ", "), add_number(writer, depth - 1), text_add(text, ")");
    } else if (form < 5) {
        text_add(text, PICK(dice, "v.scale(", "math.vec2.rotate(", "twice("));
        add_vector(writer, depth - 1), text_add(text, ", "), add_number(writer, depth - 1), text_add(text, ")");
    } else {
        text_add(text, PICK(dice, "v.add(", "math.vec2.sub(", "v.add(", "first("));
        add_vector(writer, depth - 1), text_add(text, ", "), add_vector(writer, depth - 1), text_add(text, ")");
    }
}

static void add_number(Writer *writer, int depth) {
    Dice *dice = &writer->dice;
    Text *text = &writer->text;
    int form = depth ? dice_below(dice, 6) : 0;
    if (form < 2) {
        bool is_float = dice_below(dice, 10) < writer->floats;
        text_add(text, is_float ? PICK(dice, "a", "b", "0.75", "gain", "p.x") : PICK(dice, "n", "3", "id", "count"));
    } else if (form == 2) {
        text_add(text, PICK(dice, "v.length(", "norm(", "math.vec2.angle("));
        add_vector(writer, depth - 1), text_add(text, ")");
    } else {
        text_add(text, PICK(dice, "(", "(", "-(", "math.abs(", "cube(", "math.cos("));
        add_number(writer, depth - 1), text_add(text, PICK(dice, " + ", " - ", " * ", " * ", " / "));
        add_number(writer, depth - 1), text_add(text, ")");
    }
}

/* Calls that can be inlined, on arguments that mostly suit. The loop fills the nursery, which costs instructions. */
static void write_vector_program(Writer *writer) {
    Text *text = &writer->text;
    text_add(text,
             "include \"vec2.bzz\"\n"
             "gain = 0.5 count = 4 origin = { .x = 0.25, .y = -1.5, .z = 0.0 } whole = { .x = 1, .y = 2 }\n"
             "deep = { .inner = origin } built = {} built.y = 2.5 built.x = 1.5\n"
             "function pair(x, y) { var t = { .x = x, .y = y } return { .x = t.y, .y = t.x, .l = t, .r = t } }\n"
             "function norm(t) { return t.x^2 + t.y^4 } function cube(x) { return x^3 }\n"
             "function first(t) { return t } function by(k) { return function(t, f) { return pair(t.x * k, f) } }\n"
             "twice = by(2) handle = { .by = 0.5, .shifted = function(x, y) { return pair(x + self.by, y) } }\n"
             "function work(a, b, n) { var v = math.vec2 var p = v.new(a, 2.0) var q = v.newp(b, a) var i = 0\n"
             "var each = function(sum) { return ");
    add_vector(writer, 3);
    text_add(text, " }\nvar sum = p while (i < n) { i = i + 1 sum = each(q) }\n");
    for (int i = 0; i < 6; i++) {
        text_add(text, PICK(&writer->dice, " sum = ", " p = ", " q = "));
        add_vector(writer, 1 + dice_below(&writer->dice, 4));
        if (i < 5 && dice_below(&writer->dice, 3)) continue;
        text_add(text, " log(sum.x, ' ', p.y, ' ', q.x, ' ', size(q), sum.l == sum.r, p == q)\n");
    }
    text_add(text,
             "} steps = 0 function step() { steps = steps + 1\n"
             "if (steps == 3 and id == 1) { math.vec2.add = math.vec2.sub handle.by = 7 gain = 2 cube = math.abs }\n"
             "work(steps * 0.5, 2.5, 1 + (steps == 2 and id == 0) * 900) }");
}

static bool run(Network *network) {
    network->count = 2;
    bool ran = network_start(network) && network_run(network, 4);
    require(network->program, "%s", network->error.message);

    return ran;
}

/* Gives whether the program finished. */
static bool compare(int seed, void (*write)(Writer *), int floats, int64_t instructions) {
    Writer writer = {{seed}, .floats = floats};
    write(&writer);
    Network machine = {{.source = writer.text.bytes,
                        .limits = {.instructions = instructions, .call_depth = seed % 7 ? 99 : 3 + seed % 2},
                        .share_start = seed % 3,
                        .stress_collector = seed % 11 == 0}};
    Network interpreter = machine;
    interpreter.options.only_interpret = true;
    bool ran = run(&machine);
    require(run(&interpreter) == ran && (ran || !strcmp(machine.error.message, interpreter.error.message)) &&
                !strcmp(text_string(&machine.output), text_string(&interpreter.output)),
            "seed %d differs:\n%s", seed, writer.text.bytes);
    assert_null(interpreter.program->machine.entries);
#if defined __x86_64__ && defined __linux__
    assert_non_null(machine.program->machine.entries);
#endif
    network_free(&machine), network_free(&interpreter), text_free(&writer.text);
    return ran;
}

TEST(random_programs_do_the_same) {
    int finished = 0;
    for (int seed = 0; seed < 600; seed++)
        finished += compare(seed, write_program, (int[]){0, 5, 9, 10}[seed % 4], seed % 5 ? 100000 : 100 + seed);
    assert_in_range(finished, 150, 550);
}

TEST(inlined_calls_do_the_same) {
    int finished = 0;
    for (int seed = 0; seed < 300; seed++)
        finished += compare(seed, write_vector_program, seed % 4 ? 10 : 6, seed % 5 ? 1000000 : 5000 + 50 * seed);
    assert_in_range(finished, 50, 280);
}
