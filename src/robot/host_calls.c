/* The functions and sensors that the host gives to scripts. */
#include "robot/script.h"

struct ThrongCall {
    BuzzVm *vm;
    const char *name;
    const BuzzValue *arguments;
    int count;
    BuzzValue result; /* stays BUZZ_FAILED once it is */
};

static NATIVE(call_host) {
    ScriptWorker *worker = worker_of(vm);
    const Component *component = worker->script->component;
    const Extension *code = component->stage->extensions;
    for (int skip = buzz_variant(arguments); skip; skip--) code = code->next;
    worker->visit.worker = worker->number;
    ThrongCall call = {vm, code->name, arguments, count, BUZZ_NIL};
    float heading = group_heading(component->group, worker->agent);
    code->function(code->context, visit_agent(&worker->visit, component, worker->agent, heading, NULL), &call);
    return worker->visit.lacked_memory ? buzz_fail_no_memory(vm) : call.result;
}

const BuzzNative *host_natives(const Stage *stage, Arena *arena) {
    int count = 0, number = 0;
    for (const Extension *code = stage->extensions; code; code = code->next) count++;
    BuzzNative *natives = ARENA_NEW(arena, BuzzNative, count + 1), *next = natives;
    for (const Extension *code = stage->extensions; natives && code; code = code->next, number++)
        if (code->type == EXTENSION_FUNCTION)
            *next++ = (BuzzNative){code->name, "|a*", call_host, 0, number};
        else if (code->type == EXTENSION_SENSOR)
            *next++ = (BuzzNative){code->name, "", call_host, BUZZ_LAZY | BUZZ_SENSOR, number};
    return natives;
}

bool host_has_global(const BuzzNative *natives, const char *name) {
    for (; natives->name; natives++)
        if (strcspn(natives->name, ".") == strlen(name) && !strncmp(natives->name, name, strlen(name))) return true;
    return false;
}

/* Takes the first key off a path, which is NULL after the last. */
static BuzzValue next_key(ThrongCall *call, const char **path) {
    char key[MAX_KEY_BYTES];
    *path = path_next(*path, key);
    BuzzValue value = path_index(key) < 0 ? buzz_string(call->vm, key, strlen(key)) : buzz_integer(path_index(key));
    if (value == BUZZ_FAILED) call->result = BUZZ_FAILED;
    return value;
}

static BuzzValue argument_at(ThrongCall *call, int argument, const char *field) {
    BuzzValue value = argument >= 0 && argument < call->count ? call->arguments[argument] : BUZZ_NIL;
    while (field) value = buzz_get(value, next_key(call, &field));
    return value;
}

double throng_call_number(ThrongCall *call, int argument, const char *field) {
    BuzzValue value = argument_at(call, argument, field);
    return buzz_is_number(value) ? buzz_to_double(value) : NAN;
}

const char *throng_call_text(ThrongCall *call, int argument, const char *field) {
    return buzz_text(argument_at(call, argument, field));
}

/* Gives `holder` with the value at the path, making the tables on the way. */
static BuzzValue with_field(ThrongCall *call, BuzzValue holder, const char *field, BuzzValue value) {
    if (!field) return value;
    BuzzValue key = next_key(call, &field), table = buzz_type(holder) == BUZZ_TABLE ? holder : buzz_table(call->vm);
    return buzz_put(call->vm, table, key, with_field(call, buzz_get(table, key), field, value)) ? table : BUZZ_FAILED;
}

static void give(ThrongCall *call, const char *field, BuzzValue value) {
    if (call->result != BUZZ_FAILED) call->result = with_field(call, call->result, field, value);
}

void throng_call_give_integer(ThrongCall *call, const char *field, int32_t value) {
    give(call, field, buzz_integer(value));
}

void throng_call_give_float(ThrongCall *call, const char *field, float value) { give(call, field, buzz_float(value)); }

void throng_call_give_text(ThrongCall *call, const char *field, const char *text) {
    give(call, field, text ? buzz_string(call->vm, text, strlen(text)) : BUZZ_NIL);
}

void throng_call_fail(ThrongCall *call, const char *cause) {
    if (call->result != BUZZ_FAILED) call->result = buzz_fail(call->vm, "`%s`: %s", call->name, cause);
}
