#include "buzz/compiler/syntax.h"

#include "base/file.h"

static const BuzzLimits default_limits = {2000000000, 100000, BUZZ_DEFAULT_NESTING, 256 << 20};

static const char *const shape_keys[SHAPE_COUNT] = {
    [SHAPE_ID] = "id",
    [SHAPE_POSES] = "poses",
    [SHAPE_NEIGHBOR] = "azimuth distance elevation",
    [SHAPE_STORE] = "entries onconflict onconflictlost size",
    [SHAPE_ENTRY] = "data robot timestamp",
    [SHAPE_FILE] = "handle name",
};

static Symbol **symbol_place(Symbol **symbols, size_t capacity, const char *bytes, size_t length, uint32_t hash) {
    size_t at = hash & (capacity - 1);
    while (symbols[at] && !(symbols[at]->string->hash == hash && string_is(symbols[at]->string, bytes, length)))
        at = (at + 1) & (capacity - 1);
    return &symbols[at];
}

Symbol *buzz_find_symbol(const BuzzProgram *program, const char *bytes, size_t length, uint32_t hash) {
    return *symbol_place(program->symbols, program->symbol_capacity, bytes, length, hash);
}

static bool grow_symbols(BuzzProgram *program) {
    size_t capacity = program->symbol_capacity ? 2 * program->symbol_capacity : 1024;
    Symbol **symbols = memory_alloc(program->memory, capacity, sizeof *symbols);
    if (!symbols) return false;
    for (size_t i = 0; i < program->symbol_capacity; i++) {
        const String *string = program->symbols[i] ? program->symbols[i]->string : NULL;
        if (string)
            *symbol_place(symbols, capacity, string->bytes, string->head.count, string->hash) = program->symbols[i];
    }
    memory_free(program->memory, program->symbols);
    program->symbols = symbols;
    program->symbol_capacity = capacity;
    return true;
}

Symbol *buzz_intern(BuzzProgram *program, const char *bytes, size_t length) {
    if (2 * program->symbol_count >= program->symbol_capacity && !grow_symbols(program)) return NULL;
    uint32_t hash = hash_bytes(bytes, length);
    Symbol **place = symbol_place(program->symbols, program->symbol_capacity, bytes, length, hash);
    if (*place) return *place;
    Symbol *symbol = ARENA_NEW(&program->arena, Symbol, 1);
    String *string = arena_alloc(&program->arena, 1, string_size(length));
    if (!symbol || !string) return NULL;
    string->head = (Object){KIND_STRING, AGE_CONSTANT, .count = (uint32_t)length};
    string->hash = hash;
    memcpy(string->bytes, bytes, length);
    *symbol = (Symbol){string, -1, (uint32_t)program->symbol_count++, program->is_lexing};
    return *place = symbol;
}

static const Symbol *find_word(const BuzzProgram *program, const char *word) {
    return buzz_find_symbol(program, word, strlen(word), hash_bytes(word, strlen(word)));
}

int buzz_global(const BuzzProgram *program, const char *name) {
    const Symbol *symbol = find_word(program, name);
    return symbol ? symbol->global : -1;
}

size_t buzz_slot_count(const BuzzProgram *program) { return program->slot_count; }

const char *buzz_variable_name(const BuzzProgram *program, size_t slot) {
    if (slot < FIRST_GLOBAL || slot >= program->slot_count) return NULL;
    const Global *global = &program->globals[slot];
    bool is_own = global->is_assigned || !(global->is_native || global->provider || global->definition);
    return is_own ? global->name->bytes : NULL;
}

Location buzz_first_use(const BuzzProgram *program, const char *name, bool is_call) {
    int slot = buzz_global(program, name);
    const Global *global = slot < 0 ? NULL : &program->globals[slot];
    if (!global || global->is_assigned || global->definition) return (Location){0};
    return location_of(is_call ? global->first_call : global->first_use);
}

bool buzz_mentions(const BuzzProgram *program, const char *word) {
    const Symbol *symbol = find_word(program, word);
    return symbol && symbol->is_mentioned;
}

Function *buzz_add_function(BuzzProgram *program) {
    Function *function = ARENA_NEW(&program->arena, Function, 1);
    Closure *closure = ARENA_NEW(&program->arena, Closure, 1);
    if (!function || !closure ||
        !RESERVE(program->memory, program->functions, program->function_capacity, program->function_count + 1))
        return NULL;
    *closure = (Closure){{KIND_CLOSURE, AGE_CONSTANT}, function};
    function->closure = tagged(closure, BUZZ_CLOSURE);
    function->number = (uint32_t)program->function_count;
    return program->functions[program->function_count++] = function;
}

/* Two included files may share a base name, so a place that is taken gets a mark. */
static bool index_places(BuzzProgram *program) {
    for (size_t i = 0; i < program->function_count; i++) {
        Function *function = program->functions[i];
        Symbol *symbol = buzz_intern(program, function->place, strlen(function->place));
        while (symbol && symbol->function) {
            function->place = arena_printf(&program->arena, "%s'", function->place);
            if (!function->place) return false;
            symbol = buzz_intern(program, function->place, strlen(function->place));
        }
        if (!symbol) return false;
        symbol->function = function;
    }
    return true;
}

Block *buzz_constant_shape(BuzzProgram *program, size_t count) {
    Block *shape = arena_alloc(&program->arena, 1, block_size(KIND_SHAPE, count));
    if (shape) shape->head = (Object){KIND_SHAPE, AGE_CONSTANT, .count = (uint32_t)count};
    return shape;
}

const BuzzShape *buzz_shape(BuzzProgram *program, const char *keys) {
    size_t count = 1;
    for (const char *c = keys; *c; c++) count += *c == ' ';
    Block *shape = buzz_constant_shape(program, count);
    for (size_t i = 0; shape && i < count; i++) {
        size_t length = strcspn(keys, " ");
        const Symbol *symbol = buzz_intern(program, keys, length);
        if (!symbol) return NULL;
        shape->items[i] = tagged(symbol->string, BUZZ_STRING);
        keys += length + 1;
    }
    return shape;
}

static bool add_constants(BuzzProgram *program) {
    for (int i = 0; i < SHAPE_COUNT; i++)
        if (!(program->shapes[i] = buzz_shape(program, shape_keys[i]))) return false;
    for (int i = 0; i < 256; i++) {
        char letter = (char)i;
        const Symbol *symbol = buzz_intern(program, &letter, 1);
        if (!symbol) return false;
        program->letters[i] = tagged(symbol->string, BUZZ_STRING);
    }
    program->has_conflict_callbacks = buzz_mentions(program, "onconflict") || buzz_mentions(program, "onconflictlost");
    return index_places(program);
}

static bool take_options(BuzzProgram *program, const BuzzOptions *options) {
    BuzzLimits limits = options->limits;
    if (limits.instructions <= 0) limits.instructions = default_limits.instructions;
    if (limits.call_depth <= 0) limits.call_depth = default_limits.call_depth;
    if (limits.call_depth > BUZZ_MAX_CALL_DEPTH) limits.call_depth = BUZZ_MAX_CALL_DEPTH;
    if (limits.nesting <= 0) limits.nesting = default_limits.nesting;
    if (limits.nesting > BUZZ_MAX_NESTING) limits.nesting = BUZZ_MAX_NESTING;
    if (limits.memory <= 0) limits.memory = default_limits.memory;
    *program = (BuzzProgram){.memory = options->memory,
                             .arena = {options->memory},
                             .limits = limits,
                             .absences = options->absences,
                             .brief_floats = options->brief_floats,
                             .stress_collector = options->stress_collector,
                             .only_interpret = options->only_interpret,
                             .takes_presets = options->takes_presets,
                             .slot_count = FIRST_GLOBAL};
    program->path = arena_copy(&program->arena, options->path);
    program->script_folder = path_beside(&program->arena, options->path, ".");
    if (!RESERVE(program->memory, program->globals, program->global_capacity, FIRST_GLOBAL)) return false;
    memset(program->globals, 0, FIRST_GLOBAL * sizeof(Global));
    return program->path && program->script_folder;
}

static bool add_host_globals(BuzzProgram *program, const char *const *names) {
    for (; names && *names; names++) {
        Symbol *symbol = buzz_intern(program, *names, strlen(*names));
        if (!symbol || !RESERVE(program->memory, program->globals, program->global_capacity, program->slot_count + 1))
            return false;
        program->globals[program->slot_count] = (Global){.name = symbol->string};
        symbol->global = (int)program->slot_count++;
    }
    return true;
}

static bool compile_script(BuzzProgram *program, const BuzzOptions *options, Error *error) {
    if (!add_host_globals(program, options->host_globals)) return fail_no_memory(error);
    Lexer lexer = {program, options, error};
    program->is_lexing = true;
    bool has_tokens = buzz_lex(&lexer);
    program->is_lexing = false;
    const Scope *scopes = has_tokens && buzz_declare_natives(program, options, error) ? buzz_parse(&lexer) : NULL;
    buzz_lexer_free(&lexer);
    return scopes && buzz_resolve_globals(program, options, error) && buzz_generate_code(program, scopes, error);
}

BuzzProgram *buzz_compile(const BuzzOptions *options, Error *error) {
    Error unwanted;
    if (!error) error = &unwanted;
    BuzzProgram *program = memory_alloc(options->memory, 1, sizeof *program);
    if (((program && take_options(program, options)) || fail_no_memory(error)) &&
        compile_script(program, options, error) && (add_constants(program) || fail_no_memory(error)) &&
        buzz_make_template(program, options, error) && (buzz_translate(program) || fail_no_memory(error)))
        return program;
    buzz_program_destroy(program);
    return NULL;
}

void buzz_program_destroy(BuzzProgram *program) {
    if (!program) return;
    buzz_robot_destroy(program, program->template);
    buzz_machine_free(&program->machine);
    void *blocks[] = {program->includes, program->symbols, program->globals,        program->functions,
                      program->code,     program->origins, program->shared.objects, program->shared.index};
    for (size_t i = 0; i < COUNT_OF(blocks); i++) memory_free(program->memory, blocks[i]);
    arena_free(&program->arena);
    memory_free(program->memory, program);
}

const BuzzInclude *buzz_includes(const BuzzProgram *program, size_t *count) {
    *count = program->include_count;
    return program->includes;
}
