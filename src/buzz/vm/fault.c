/* Run-time errors: what went wrong, with which variable, where, and how the script got there. */
#include "buzz/compiler/syntax.h"
#include "buzz/vm/hints.h"
#include "buzz/vm/table.h"

#include <stdarg.h>
#include <stdio.h>

enum { LONGEST_QUOTED_LINE = 160, FRAMES_AT_EACH_END = 6, NAME_SIZE = 128 };

const char *buzz_type_name(Value value) {
    static const char *const names[8] = {"nil", "integer", "float", "string", "table", "closure", "userdata"};
    return names[buzz_type(value)];
}

const char *buzz_type_phrase(Value value) {
    static const char *const phrases[8] = {"nil",     "an integer", "a float", "a string",
                                           "a table", "a function", "userdata"};
    return phrases[buzz_type(value)];
}

void buzz_append_source_line(Error *error, SourcePosition at) {
    if (!at.source || at.line < 1) return;
    const char *line = at.source->text;
    for (int number = 1; number < at.line && *line; number++) {
        line += strcspn(line, "\r\n");
        line += (*line != '\0') + (line[0] == '\r' && line[1] == '\n');
    }
    int skipped = at.column > LONGEST_QUOTED_LINE ? at.column - LONGEST_QUOTED_LINE / 2 : 0;
    if ((size_t)skipped > strcspn(line, "\r\n")) return;
    line += skipped;
    char quoted[LONGEST_QUOTED_LINE + 1] = "", margin[LONGEST_QUOTED_LINE + 1] = "";
    for (int i = 0, width = 0; i < LONGEST_QUOTED_LINE && line[i] && !strchr("\r\n", line[i]); i++) {
        quoted[i] = (char)((unsigned char)line[i] < ' ' && line[i] != '\t' ? ' ' : line[i]);
        if (skipped + i + 1 < at.column && (line[i] & 0xc0) != 0x80) margin[width++] = line[i] == '\t' ? '\t' : ' ';
    }
    error_append(error, "\n%5d | %s\n      | %s^", at.line, quoted, margin);
}

static void append_name(char *out, size_t size, const char *text) {
    size_t used = strlen(out);
    snprintf(out + used, size - used, "%s", text);
}

static bool append_reference(const BuzzProgram *program, const SyntaxNode *node, char *out, size_t size) {
    char number[NUMBER_TEXT_SIZE];
    switch (node->kind) {
    case NODE_VARIABLE: append_name(out, size, node->variable->name->string->bytes); return true;
    case NODE_GLOBAL: append_name(out, size, program->globals[node->slot].name->bytes); return true;
    case NODE_CALL:
        append_reference(program, node->left, out, size);
        append_name(out, size, node->right ? "(...)" : "()");
        return true;
    case NODE_INDEX: append_reference(program, node->left, out, size); break;
    default: return false;
    }
    const SyntaxNode *key = node->right;
    bool is_field = key->kind == NODE_CONSTANT && is_string(key->value);
    append_name(out, size, is_field ? "." : "[");
    if (is_field)
        append_name(out, size, as_string(key->value)->bytes);
    else if (key->kind == NODE_CONSTANT && buzz_is_number(key->value) && buzz_format_number(number, key->value, true))
        append_name(out, size, number);
    else if (!append_reference(program, key, out, size))
        append_name(out, size, "...");
    append_name(out, size, is_field ? "" : "]");
    return true;
}

bool buzz_describe(const BuzzProgram *program, const SyntaxNode *node, char *out, size_t size) {
    out[0] = '\0';
    return node && append_reference(program, node, out, size);
}

/* Level 0 is the running instruction, and each further level the call that led to it. NULL past the outermost. */
static const Instruction *instruction_at(const BuzzVm *vm, ptrdiff_t level) {
    if (level == 0) return vm->pc;
    return level <= vm->frame - vm->frames ? vm->frame[-level].pc : NULL;
}

static const SyntaxNode *origin_of(const BuzzVm *vm, const Instruction *pc) {
    return pc ? vm->program->origins[pc - vm->code] : NULL;
}

/* The innermost instruction that is the user's own, as a position in the code, or -1. */
static int32_t find_site(const BuzzVm *vm) {
    const Instruction *pc;
    for (ptrdiff_t level = 0; (pc = instruction_at(vm, level)); level++)
        if (!origin_of(vm, pc)->at.source->is_built_in) return (int32_t)(pc - vm->code);
    return vm->pc ? (int32_t)(vm->pc - vm->code) : -1;
}

static Location site_location(const BuzzProgram *program, int32_t site) {
    if (site >= 0 && (size_t)site < program->code_length) return location_of(program->origins[site]->at);
    return (Location){program->path};
}

static void append_frame(BuzzVm *vm, const Instruction *pc) {
    const BuzzProgram *program = vm->program;
    const Function *function = program->top_level;
    size_t position = (size_t)(pc - vm->code);
    for (size_t i = 0; i < program->function_count; i++)
        if (position - program->functions[i]->entry < program->functions[i]->length) function = program->functions[i];
    SourcePosition at = origin_of(vm, pc)->at;
    if (function->name)
        error_append(&vm->error, "\n  in `%.80s`", function->name);
    else
        error_append(&vm->error, "\n  in %s", function == program->top_level ? "the top-level code" : "a lambda");
    error_append(&vm->error, " at %s:%d", at.source->name, at.line);
}

static void append_traceback(BuzzVm *vm) {
    ptrdiff_t depth = 0;
    while (instruction_at(vm, depth)) depth++;
    for (ptrdiff_t level = 0; level < depth; level++) {
        if (level == FRAMES_AT_EACH_END && depth > 2 * FRAMES_AT_EACH_END + 1) {
            error_append(&vm->error, "\n  ... %td more calls ...", depth - 2 * FRAMES_AT_EACH_END);
            level = depth - FRAMES_AT_EACH_END;
        }
        append_frame(vm, instruction_at(vm, level));
    }
}

BuzzValue buzz_fail(BuzzVm *vm, const char *format, ...) {
    char cause[768];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    int32_t site = find_site(vm);
    error_format(&vm->error, THRONG_RUN_FAILED, site_location(vm->program, site), "%s", cause);
    if (site >= 0) buzz_append_source_line(&vm->error, vm->program->origins[site]->at);
    append_traceback(vm);
    return BUZZ_FAILED;
}

void buzz_warn(BuzzVm *vm, const char *format, ...) {
    char cause[768];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    vm->budget -= 1000;
    warn_at(&vm->turn->log, site_location(vm->program, find_site(vm)), "%s", cause);
}

BuzzValue buzz_fail_no_memory(BuzzVm *vm) {
    (void)fail_no_memory(&vm->error);
    return BUZZ_FAILED;
}

Value buzz_fail_budget(BuzzVm *vm) {
    return buzz_fail(vm, "ran past the limit of %lld instructions in one call; is this an endless loop?",
                     (long long)vm->program->limits.instructions);
}

bool buzz_check_depth(BuzzVm *vm, int depth, const char *action) {
    if (depth < vm->program->limits.nesting) return true;
    buzz_fail(vm, "cannot %s a table that contains itself, or nests deeper than the limit of %d", action, depth);
    return false;
}

/* The value of a chain of fields from a global, or nil. */
static Value peek(const BuzzVm *vm, const SyntaxNode *node) {
    if (node->kind == NODE_GLOBAL) return vm->robot->slots[node->slot];
    if (node->kind != NODE_INDEX || node->right->kind != NODE_CONSTANT || !is_key(node->right->value)) return BUZZ_NIL;
    Value table = peek(vm, node->left);
    return is_table(table) ? buzz_table_get(as_table(table), node->right->value) : BUZZ_NIL;
}

/* The table of which `node` names a field, or NULL. */
static const Table *holder_of(const BuzzVm *vm, const SyntaxNode *node) {
    if (node->kind != NODE_INDEX || node->right->kind != NODE_CONSTANT || !is_string(node->right->value)) return NULL;
    Value holder = peek(vm, node->left);
    return is_table(holder) ? as_table(holder) : NULL;
}

/* Fails with `what`, and then with what is known of the variable or field that gave the value. */
static Value blame(BuzzVm *vm, const char *what, const SyntaxNode *node, Value value) {
    char name[NAME_SIZE];
    if (!buzz_describe(vm->program, node, name, sizeof name)) return buzz_fail(vm, "%s", what);
    bool is_unknown = node->kind == NODE_GLOBAL && !global_is_defined(&vm->program->globals[node->slot]);
    const Table *holder = holder_of(vm, node);
    Hint hint = {0};
    if (!value && is_unknown) hint = buzz_hint_for_global(vm->program, name);
    if (!value && holder) hint = buzz_hint_for_field(vm->program, holder, name, as_string(node->right->value)->bytes);
    return buzz_fail(vm, "%s: `%s` is %s%s", what, name, is_unknown ? "not defined" : buzz_type_phrase(value),
                     hint.text);
}

Value buzz_fail_call(BuzzVm *vm, Value callee) {
    char what[32];
    snprintf(what, sizeof what, "called %s", buzz_type_phrase(callee));
    return blame(vm, what, origin_of(vm, vm->pc)->left, callee);
}

Value buzz_fail_index(BuzzVm *vm, Value table) {
    const SyntaxNode *node = origin_of(vm, vm->pc), *key = node->right;
    const char *verb = vm->pc->op == OP_SET_FIELD ? "set" : "read";
    char what[NAME_SIZE];
    if (key->kind == NODE_CONSTANT && is_string(key->value))
        snprintf(what, sizeof what, "cannot %s `%.60s` of %s", verb, as_string(key->value)->bytes,
                 buzz_type_phrase(table));
    else
        snprintf(what, sizeof what, "cannot index %s", buzz_type_phrase(table));
    return blame(vm, what, node->left, table);
}

Value buzz_fail_key(BuzzVm *vm, Value key) {
    if (buzz_is_float(key)) return buzz_fail(vm, "a key cannot be NaN");
    char what[64];
    snprintf(what, sizeof what, "a key must be a number or a string, not %s", buzz_type_phrase(key));
    return blame(vm, what, origin_of(vm, vm->pc)->right, key);
}

Value buzz_fail_operands(BuzzVm *vm, Value left, Value right, bool needs_integers) {
    const SyntaxNode *node = origin_of(vm, vm->pc), *operand = node->left;
    bool is_left_good = needs_integers ? buzz_is_integer(left) : buzz_is_number(left);
    /* The compiler may have swapped a number on the left to the right. */
    if (node->right && (is_left_good || (operand->kind == NODE_CONSTANT && operand->value != left)))
        operand = node->right;
    Value bad = is_left_good ? right : left;
    char what[NAME_SIZE];
    snprintf(what, sizeof what, "`%s` needs %s, not %s%s", buzz_spelling(node->token),
             needs_integers ? "integers" : "numbers", buzz_type_phrase(bad),
             node->token == TOKEN_PLUS && is_string(bad) ? " (string.concat joins strings)" : "");
    return blame(vm, what, operand, bad);
}

static const char *accepted_phrase(unsigned accepted) {
    if (accepted >> BUZZ_FLOAT & 1) return "a number";
    return buzz_type_phrase((Value)__builtin_ctz(accepted));
}

static Value fail_count(BuzzVm *vm, const Function *function, int count) {
    int least = function->least_arguments, most = function->most_arguments;
    if (least == most)
        return buzz_fail(vm, "`%s` takes %d argument%s, not %d", function->name, least, least == 1 ? "" : "s", count);
    if (most == INT32_MAX)
        return buzz_fail(vm, "`%s` takes %d or more arguments, not %d", function->name, least, count);
    return buzz_fail(vm, "`%s` takes %d to %d arguments, not %d", function->name, least, most, count);
}

Value buzz_fail_arguments(BuzzVm *vm, const Value *arguments, int count) {
    const Function *function = as_closure(arguments[-1])->function;
    if (count < function->least_arguments || count > function->most_arguments) return fail_count(vm, function, count);
    /* The arguments of a callback are not the ones that the source shows. */
    const SyntaxNode *call = origin_of(vm, vm->pc);
    const SyntaxNode *node = call && peek(vm, call->left) == arguments[-1] ? call->right : NULL;
    for (int i = 0; i < count; i++, node = node ? node->next : NULL) {
        unsigned accepted = accepted_as_argument(function, i);
        if (accepted >> buzz_type(arguments[i]) & 1) continue;
        char what[2 * NAME_SIZE];
        snprintf(what, sizeof what, "argument %d of `%s` must be %s, not %s", i + 1, function->name,
                 accepted_phrase(accepted), buzz_type_phrase(arguments[i]));
        return blame(vm, what, node, arguments[i]);
    }
    return BUZZ_FAILED;
}
