/* Turning lists of natives into functions and classes, and deciding what each of the script's globals means. */
#include "base/suggest.h"
#include "buzz/vm/program.h"
#include "buzz/vm/table.h"

static const BuzzNative *const language_natives[] = {
    buzz_base_natives,   buzz_math_natives,      buzz_random_natives,
    buzz_string_natives, buzz_io_natives,        buzz_neighbor_natives,
    buzz_swarm_natives,  buzz_stigmergy_natives, NULL,
};

static unsigned accepted_types(char letter) {
    switch (letter) {
    case 'i': return 1 << BUZZ_INTEGER;
    case 'n': return 1 << BUZZ_INTEGER | 1 << BUZZ_FLOAT;
    case 's': return 1 << BUZZ_STRING;
    case 't': return 1 << BUZZ_TABLE;
    case 'f': return 1 << BUZZ_CLOSURE;
    default: return ANY_TYPE;
    }
}

static void read_parameters(Function *function, const char *letters) {
    int count = 0;
    bool is_optional = false;
    for (; *letters && *letters != '*'; letters++) {
        is_optional |= *letters == '|';
        if (*letters == '|') continue;
        for (int i = count; i < MAX_CHECKED_PARAMETERS; i++) function->accepted[i] = accepted_types(*letters);
        function->least_arguments += !is_optional;
        count++;
    }
    function->most_arguments = *letters == '*' ? INT32_MAX : count;
}

int buzz_find_class(const BuzzProgram *program, const char *name, size_t length) {
    for (int i = 1; i < program->class_count; i++)
        if (strlen(program->classes[i].name) == length && memcmp(program->classes[i].name, name, length) == 0) return i;
    return CLASS_NONE;
}

static bool add_member(BuzzProgram *program, const Function *function, const char *separator, Error *error) {
    size_t length = (size_t)(separator - function->name) + 1; /* "swarm:" and "swarm." are different classes */
    int number = buzz_find_class(program, function->name, length);
    if (!number && program->class_count < MAX_CLASSES) {
        const char *name = arena_copy_bytes(&program->arena, function->name, length);
        if (!name) return fail_no_memory(error);
        program->classes[number = program->class_count++].name = name;
    }
    Class *class = &program->classes[number];
    if (!number || class->count == MAX_MEMBERS)
        return fail(error, THRONG_BAD_INPUT, "too many lazy fields, at `%s`", function->name);
    const Symbol *key = buzz_intern(program, separator + 1, strlen(separator + 1));
    if (!key) return fail_no_memory(error);
    class->keys[class->count] = tagged(key->string, BUZZ_STRING);
    class->members[class->count++] = function;
    return true;
}

static bool declare_native(BuzzProgram *program, const BuzzNative *native, Error *error) {
    Function *function = buzz_add_function(program);
    if (!function) return fail_no_memory(error);
    const char *colon = strchr(native->name, ':'), *dot = strrchr(native->name, '.');
    function->call = native->call;
    function->on_float = native->on_float;
    function->native = native;
    function->name = function->place = native->name;
    function->is_pure = native->flags & BUZZ_PURE;
    function->uses_self = colon;
    function->is_member = colon || (dot && (native->flags & BUZZ_LAZY || strcmp(dot, ".()") == 0));
    read_parameters(function, native->parameters);
    const char *separator = colon ? colon : dot;
    if (!separator || !function->is_member) return true;
    if (!add_member(program, function, separator, error)) return false;
    if (colon) function->name = colon + 1;
    return true;
}

static bool declare_lists(BuzzProgram *program, const BuzzNative *const *lists, Error *error) {
    for (; lists && *lists; lists++)
        for (const BuzzNative *native = *lists; native->name; native++)
            if (!declare_native(program, native, error)) return false;
    return true;
}

bool buzz_declare_natives(BuzzProgram *program, const BuzzOptions *options, Error *error) {
    static const char *const names[] = {[CLASS_NONE] = "",
                                        [CLASS_SWARM] = "swarm:",
                                        [CLASS_STIGMERGY] = "stigmergy:",
                                        [CLASS_NEIGHBORS] = "neighbors:",
                                        [CLASS_POSES] = "poses:"};
    for (size_t i = 0; i < COUNT_OF(names); i++) program->classes[program->class_count++].name = names[i];
    return declare_lists(program, language_natives, error) && declare_lists(program, options->natives, error);
}

int buzz_native_slot(const BuzzProgram *program, const Function *function) {
    const char *name = function->native->name;
    size_t length = strcspn(name, ".");
    const Symbol *symbol = buzz_find_symbol(program, name, length, hash_bytes(name, length));
    return symbol ? symbol->global : -1;
}

static bool resolve_native(BuzzProgram *program, const Function *function, const Log *log, Error *error) {
    int slot = buzz_native_slot(program, function);
    if (slot < 0) return true;
    Global *global = &program->globals[slot];
    unsigned flags = function->native->flags;
    bool is_lazy = flags & BUZZ_LAZY && !function->is_member;
    if (global->definition ? is_lazy || flags & BUZZ_YIELDS : is_lazy && flags & BUZZ_YIELDS && global->is_assigned)
        return true;
    if (global->definition) {
        warn_at(log, location_of(global->defined_at), "the builtin `%s` replaces this function; give it another name",
                global->name->bytes);
        global->definition = NULL;
    }
    global->is_native = !is_lazy;
    if (!is_lazy) return true;
    if (program->lazy_count == MAX_LAZY_GLOBALS)
        return fail(error, THRONG_BAD_INPUT, "a script may read at most %d of the host's variables", MAX_LAZY_GLOBALS);
    global->provider = function;
    global->lazy_number = program->lazy_count;
    program->lazy_slots[program->lazy_count++] = (uint16_t)slot;
    return true;
}

bool buzz_require_global(const BuzzProgram *program, const char *name, Location at, Error *error) {
    if (buzz_global(program, name) >= 0) return true;
    Suggestion suggestion = {name};
    for (size_t i = FIRST_GLOBAL; i < program->slot_count; i++)
        if (program->globals[i].is_assigned) suggestion_offer(&suggestion, program->globals[i].name->bytes);
    (void)fail_at(error, at, "%s never mentions a global `%s`", program->path, name);
    return suggestion_append(&suggestion, error);
}

bool buzz_resolve_globals(BuzzProgram *program, const BuzzOptions *options, Error *error) {
    for (size_t i = 0; program->functions[i]->native; i++)
        if (!resolve_native(program, program->functions[i], &options->log, error)) return false;
    for (size_t i = 0; i < options->override_count; i++) {
        const BuzzOverride *override = &options->overrides[i];
        if (!buzz_require_global(program, override->name, override->at, error)) return false;
        program->globals[buzz_global(program, override->name)].is_overridden = true;
    }
    return true;
}

int buzz_variant(const BuzzValue *arguments) { return as_closure(arguments[-1])->function->native->variant; }

BuzzValue buzz_get(BuzzValue table, BuzzValue key) {
    return is_table(table) && is_key(key) ? buzz_table_get(as_table(table), key) : BUZZ_NIL;
}

const char *buzz_text(BuzzValue value) { return is_string(value) ? as_string(value)->bytes : NULL; }

bool buzz_spend(BuzzVm *vm, size_t instructions) { return spend(vm, instructions); }
