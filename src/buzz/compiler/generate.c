/* The syntax tree to register code.
 *
 * A frame holds parameters, self, captured values, locals and then temporaries. Nothing but its own function can change
 * a register, so a variable serves as an operand where it lies. An expression writes its target last. */
#include "buzz/compiler/syntax.h"
#include "buzz/vm/table.h"

#include <stdlib.h>

enum { MAX_REGISTERS = 30000, MAX_SHAPED_FIELDS = 32 };

typedef struct Compiler {
    BuzzProgram *program;
    Error *error;
    const Scope *scope;
    int free_register;
    bool failed;
} Compiler;

static void compile_into(Compiler *compiler, const SyntaxNode *node, int target);
static void compile_statement(Compiler *compiler, const SyntaxNode *node);

static void run_out_of_memory(Compiler *compiler) {
    if (!compiler->failed) (void)fail_no_memory(compiler->error);
    compiler->failed = true;
}

static size_t emit(Compiler *compiler, const SyntaxNode *origin, Instruction instruction) {
    BuzzProgram *program = compiler->program;
    size_t at = program->code_length;
    if (!RESERVE(program->memory, program->code, program->code_capacity, at + 1) ||
        !RESERVE(program->memory, program->origins, program->origin_capacity, at + 1)) {
        run_out_of_memory(compiler);
        return 0;
    }
    program->code[at] = instruction;
    program->origins[at] = origin;
    return program->code_length++;
}

static void land_here(Compiler *compiler, size_t jump) {
    if (!compiler->failed) compiler->program->code[jump].jump = (int32_t)(compiler->program->code_length - jump);
}

static int reserve(Compiler *compiler, const SyntaxNode *node, int count) {
    int first = compiler->free_register;
    if (count > MAX_REGISTERS - first) {
        if (!compiler->failed) (void)fail_at(compiler->error, location_of(node->at), "this expression is too large");
        compiler->failed = true;
        return first;
    }
    Function *function = compiler->scope->function;
    compiler->free_register += count;
    if (compiler->free_register > function->frame_size) function->frame_size = compiler->free_register;
    return first;
}

static int first_register(const Function *function, Storage storage) {
    return (storage > STORAGE_PARAMETER ? function->parameter_count : 0) +
           (storage > STORAGE_SELF ? function->uses_self : 0) +
           (storage > STORAGE_CAPTURED ? function->capture_count : 0);
}

static int register_of(const Compiler *compiler, const Variable *variable) {
    return first_register(compiler->scope->function, variable->storage) + variable->index;
}

/* A register that holds the value, until the expression or statement that asked is done. */
static int compile_operand(Compiler *compiler, const SyntaxNode *node) {
    if (node->kind == NODE_VARIABLE) return register_of(compiler, node->variable);
    int temporary = reserve(compiler, node, 1);
    compile_into(compiler, node, temporary);
    return temporary;
}

static const Global *global_of(const Compiler *compiler, const SyntaxNode *node) {
    return &compiler->program->globals[node->slot];
}

static void emit_global(Compiler *compiler, const SyntaxNode *node, bool is_store, int reg) {
    const Global *global = global_of(compiler, node);
    Instruction access = {is_store ? OP_SET_GLOBAL : OP_GET_GLOBAL, .a = reg, .b = node->slot};
    if (is_store && !compiler->scope->outer && compiler->program->takes_presets) access.op = OP_SET_DEFAULT;
    if (global->provider) {
        access.op = is_store ? OP_SET_LAZY : OP_GET_LAZY;
        access.c = global->lazy_number;
    }
    emit(compiler, node, access);
}

static bool is_field_name(const SyntaxNode *key) { return key->kind == NODE_CONSTANT && is_string(key->value); }

static void compile_index(Compiler *compiler, const SyntaxNode *node, int target) {
    const SyntaxNode *table = node->left, *key = node->right;
    Instruction get = {OP_GET_FIELD, .a = target, .constant = is_field_name(key) ? key->value : 0};
    if (is_field_name(key) && table->kind == NODE_GLOBAL && !global_of(compiler, table)->provider) {
        get.op = OP_GET_GLOBAL_FIELD;
        get.b = table->slot;
    } else {
        get.b = compile_operand(compiler, table);
    }
    if (!is_field_name(key)) {
        get.op = OP_GET_INDEX;
        get.c = compile_operand(compiler, key);
    }
    emit(compiler, node, get);
}

static void compile_call(Compiler *compiler, const SyntaxNode *node, int target) {
    size_t start = compiler->program->code_length;
    int callee = reserve(compiler, node, 1), count = 0;
    compile_into(compiler, node->left, callee);
    for (const SyntaxNode *argument = node->right; argument; argument = argument->next, count++)
        compile_into(compiler, argument, reserve(compiler, node, 1));
    size_t filling = compiler->program->code_length - start;
    emit(compiler, node,
         (Instruction){OP_CALL, .a = target, .b = callee, .c = count, .other = filling > UINT16_MAX ? 0 : filling});
}

static const uint8_t binary_opcodes[TOKEN_KIND_COUNT] = {
    [TOKEN_PLUS] = OP_ADD,
    [TOKEN_MINUS] = OP_SUBTRACT,
    [TOKEN_STAR] = OP_MULTIPLY,
    [TOKEN_SLASH] = OP_DIVIDE,
    [TOKEN_PERCENT] = OP_MODULO,
    [TOKEN_CARET] = OP_POWER,
    [TOKEN_SHIFT_LEFT] = OP_SHIFT_LEFT,
    [TOKEN_SHIFT_RIGHT] = OP_SHIFT_RIGHT,
    [TOKEN_AMPERSAND] = OP_BIT_AND,
    [TOKEN_BAR] = OP_BIT_OR,
    [TOKEN_AND] = OP_AND,
    [TOKEN_OR] = OP_OR,
    [TOKEN_EQ] = OP_EQ,
    [TOKEN_NE] = OP_EQ,
    [TOKEN_LT] = OP_LT,
    [TOKEN_LE] = OP_LE,
    [TOKEN_GT] = OP_GT,
    [TOKEN_GE] = OP_GE,
};

/* Compiles the operands, and gives the instruction without its target. */
static Instruction prepare_binary(Compiler *compiler, const SyntaxNode *node) {
    const SyntaxNode *left = node->left, *right = node->right;
    Instruction binary = {binary_opcodes[node->token], .sense = node->token != TOKEN_NE};
    if ((binary.op == OP_ADD || binary.op == OP_MULTIPLY) && left->kind == NODE_CONSTANT &&
        buzz_is_number(left->value)) {
        left = node->right;
        right = node->left;
    }
    binary.b = compile_operand(compiler, left);
    if (right->kind == NODE_CONSTANT) {
        binary.op++;
        binary.constant = right->value;
    } else {
        binary.other = binary.c = compile_operand(compiler, right);
    }
    return binary;
}

static int compare_keys(const void *a, const void *b) { return buzz_key_order(*(const Value *)a, *(const Value *)b); }

/* NULL unless the literal has a few fields, all named. */
static const Block *shape_of(Compiler *compiler, const SyntaxNode *literal) {
    Value keys[MAX_SHAPED_FIELDS];
    size_t count = 0, distinct = 0;
    for (const SyntaxNode *pair = literal->left; pair; pair = pair->next) {
        if (count == MAX_SHAPED_FIELDS || !is_string(pair->value)) return NULL;
        keys[count++] = pair->value;
    }
    if (!count) return NULL;
    qsort(keys, count, sizeof *keys, compare_keys);
    for (size_t i = 0; i < count; i++)
        if (!distinct || keys[i] != keys[distinct - 1]) keys[distinct++] = keys[i];
    Block *shape = buzz_constant_shape(compiler->program, distinct);
    if (shape) memcpy(shape->items, keys, distinct * sizeof *keys);
    if (!shape) run_out_of_memory(compiler);
    return shape;
}

static void compile_store(Compiler *compiler, const SyntaxNode *origin, int table, const SyntaxNode *key,
                          const SyntaxNode *value) {
    int free_register = compiler->free_register;
    Instruction set = {is_field_name(key) ? OP_SET_FIELD : OP_SET_INDEX, .b = table};
    if (is_field_name(key))
        set.constant = key->value;
    else
        set.c = compile_operand(compiler, key);
    set.a = compile_operand(compiler, value);
    emit(compiler, origin, set);
    compiler->free_register = free_register;
}

static void compile_table(Compiler *compiler, const SyntaxNode *node, int target) {
    const Block *shape = shape_of(compiler, node);
    int count = shape ? (int)shape->head.count : 0, first = reserve(compiler, node, shape ? count : 1);
    if (shape || !node->left) {
        for (const SyntaxNode *pair = node->left; pair; pair = pair->next) {
            int index = 0;
            while (shape->items[index] != pair->value) index++;
            compile_into(compiler, pair->left, first + index);
        }
        emit(compiler, node, (Instruction){OP_NEW_TABLE, .a = target, .b = first, .c = count, .shape = shape});
        return;
    }
    emit(compiler, node, (Instruction){OP_NEW_TABLE, .a = first});
    for (const SyntaxNode *pair = node->left; pair; pair = pair->next) {
        int key = reserve(compiler, pair, 1);
        emit(compiler, pair, (Instruction){OP_LOAD, .a = key, .constant = pair->value});
        int value = compile_operand(compiler, pair->left);
        emit(compiler, pair, (Instruction){OP_SET_INDEX, .a = value, .b = first, .c = key});
        compiler->free_register = key;
    }
    emit(compiler, node, (Instruction){OP_MOVE, .a = target, .b = first});
}

static void compile_lambda(Compiler *compiler, const SyntaxNode *node, int target) {
    const Function *function = node->scope->function;
    bool inherits_self = function->uses_self && compiler->scope->outer;
    if (!inherits_self && !function->capture_count) {
        emit(compiler, node, (Instruction){OP_LOAD, .a = target, .constant = function->closure});
        return;
    }
    int first = reserve(compiler, node, function->capture_count);
    for (const Variable *captured = node->scope->captured; captured; captured = captured->next)
        emit(compiler, node,
             (Instruction){OP_MOVE, .a = first + captured->index, .b = register_of(compiler, captured->outer)});
    emit(compiler, node,
         (Instruction){OP_NEW_CLOSURE, .sense = inherits_self, .a = target,
                       .b = register_of(compiler, &compiler->scope->self), .c = first, .function = function});
}

static void compile_into(Compiler *compiler, const SyntaxNode *node, int target) {
    int free_register = compiler->free_register;
    switch (node->kind) {
    case NODE_CONSTANT: emit(compiler, node, (Instruction){OP_LOAD, .a = target, .constant = node->value}); break;
    case NODE_VARIABLE:
        emit(compiler, node, (Instruction){OP_MOVE, .a = target, .b = register_of(compiler, node->variable)});
        break;
    case NODE_GLOBAL: emit_global(compiler, node, false, target); break;
    case NODE_INDEX: compile_index(compiler, node, target); break;
    case NODE_CALL: compile_call(compiler, node, target); break;
    case NODE_TABLE: compile_table(compiler, node, target); break;
    case NODE_LAMBDA: compile_lambda(compiler, node, target); break;
    case NODE_UNARY: {
        Opcode op = node->token == TOKEN_BANG ? OP_COMPLEMENT : OP_NOT;
        if (node->token == TOKEN_MINUS) op = OP_NEGATE;
        emit(compiler, node, (Instruction){op, .a = target, .b = compile_operand(compiler, node->left)});
        break;
    }
    default: {
        Instruction binary = prepare_binary(compiler, node);
        binary.a = target;
        emit(compiler, node, binary);
    }
    }
    compiler->free_register = free_register;
}

/* Gives the jump that is taken when the test fails. */
static size_t compile_test(Compiler *compiler, const SyntaxNode *node) {
    int free_register = compiler->free_register;
    bool sense = true;
    for (; node->kind == NODE_UNARY && node->token == TOKEN_NOT; node = node->left) sense = !sense;
    Instruction test = {OP_IF, .sense = sense};
    if (node->kind == NODE_BINARY && binary_opcodes[node->token] >= OP_EQ) {
        test = prepare_binary(compiler, node);
        test.op += OP_IF_EQ - OP_EQ;
        test.sense = test.sense == sense;
    } else {
        test.b = compile_operand(compiler, node);
    }
    compiler->free_register = free_register;
    return emit(compiler, node, test);
}

static void compile_assignment(Compiler *compiler, const SyntaxNode *target, const SyntaxNode *value) {
    if (target->kind == NODE_VARIABLE) {
        compile_into(compiler, value, register_of(compiler, target->variable));
    } else if (target->kind == NODE_INDEX) {
        compile_store(compiler, target, compile_operand(compiler, target->left), target->right, value);
    } else {
        int reg = compile_operand(compiler, value);
        if (compiler->scope->outer || !global_of(compiler, target)->is_overridden)
            emit_global(compiler, target, true, reg);
    }
}

static void compile_if(Compiler *compiler, const SyntaxNode *node) {
    size_t skip = compile_test(compiler, node->left);
    compile_statement(compiler, node->right);
    if (node->extra) {
        size_t end = emit(compiler, node, (Instruction){OP_JUMP});
        land_here(compiler, skip);
        compile_statement(compiler, node->extra);
        skip = end;
    }
    land_here(compiler, skip);
}

static void compile_while(Compiler *compiler, const SyntaxNode *node) {
    size_t start = compiler->program->code_length, exit = compile_test(compiler, node->left);
    compile_statement(compiler, node->right);
    if (node->extra) compile_statement(compiler, node->extra);
    emit(compiler, node, (Instruction){OP_LOOP, .jump = -(int32_t)(compiler->program->code_length - start)});
    land_here(compiler, exit);
}

static void compile_statement(Compiler *compiler, const SyntaxNode *node) {
    int free_register = compiler->free_register;
    switch (node->kind) {
    case NODE_BLOCK:
        for (const SyntaxNode *inner = node->left; inner; inner = inner->next) compile_statement(compiler, inner);
        break;
    case NODE_ASSIGN: compile_assignment(compiler, node->left, node->right); break;
    case NODE_IF: compile_if(compiler, node); break;
    case NODE_WHILE: compile_while(compiler, node); break;
    case NODE_RETURN: emit(compiler, node, (Instruction){OP_RETURN, .b = compile_operand(compiler, node->left)}); break;
    default: compile_operand(compiler, node);
    }
    compiler->free_register = free_register;
}

static void compile_function(Compiler *compiler, const Scope *scope) {
    BuzzProgram *program = compiler->program;
    Function *function = scope->function;
    const SyntaxNode *body = scope->body;
    compiler->scope = scope;
    compiler->free_register = 0;
    reserve(compiler, body, first_register(function, STORAGE_LOCAL) + scope->most_locals);
    function->entry = (uint32_t)program->code_length;
    if (function->uses_self) emit(compiler, body, (Instruction){OP_LOAD_SELF, .a = function->parameter_count});
    if (function->capture_count)
        emit(compiler, body,
             (Instruction){OP_LOAD_CAPTURED, .a = first_register(function, STORAGE_CAPTURED),
                           .c = function->capture_count});
    for (const SyntaxNode *statement = body->left; statement; statement = statement->next) {
        if (!scope->outer) emit(compiler, statement, (Instruction){OP_STATEMENT});
        compile_statement(compiler, statement);
    }
    int result = reserve(compiler, body, 1);
    emit(compiler, body, (Instruction){OP_LOAD, .a = result, .constant = BUZZ_NIL});
    emit(compiler, body, (Instruction){OP_RETURN, .b = result});
    function->length = (uint32_t)program->code_length - function->entry;
    if (function->frame_size > program->largest_frame) program->largest_frame = function->frame_size;
}

bool buzz_generate_code(BuzzProgram *program, const Scope *scopes, Error *error) {
    Compiler compiler = {program, error};
    program->top_level = scopes->function;
    for (const Scope *scope = scopes; scope && !compiler.failed; scope = scope->next)
        compile_function(&compiler, scope);
    return !compiler.failed;
}
