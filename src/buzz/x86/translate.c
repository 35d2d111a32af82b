/* Laying out a program's x86-64 code: constants, entries, then all the plain code, the specialised code and the slow
 * paths. */
#include "buzz/vm/access.h"
#include "buzz/x86/inline.h"

#include <sys/mman.h>

enum { MOST_INSTRUCTIONS = 1 << 17 };

#define FOR_INSTRUCTIONS(t)                                                                                            \
    for ((t)->index = 0, (t)->pc = (t)->program->code; (t)->index < (t)->program->code_length; (t)->index++, (t)->pc++)

/* Gives whether control goes straight on to the next instruction, with what is known still true. */
static bool translate_instruction(Translator *t) {
    Labels *labels = &t->labels[t->index];
    if (!t->is_specialized) labels->resume = labels->plain;
    switch (t->pc->op) {
    case OP_CALL: return translate_call(t);
    case OP_RETURN: translate_return(t); return false;
    case OP_LOOP: translate_loop(t); return false;
    case OP_JUMP: jump_by(t, ALWAYS, t->pc->jump); return false;
    default: break;
    }
    if (translate_access(t) || translate_operator(t)) return true;
    if (!t->is_specialized) labels->resume = 0;
    translate_pause(t);
    return false;
}

static void write_plain_code(Translator *t) {
    t->is_specialized = false;
    FOR_INSTRUCTIONS (t) {
        Labels *labels = &t->labels[t->index];
        if (labels->is_head) jump_by(t, ALWAYS, 0);
        labels->plain = (uint32_t)t->out.length;
        translate_instruction(t);
    }
}

static bool is_branch(Opcode op) { return (op >= OP_IF_EQ && op <= OP_IF) || op == OP_JUMP || op == OP_LOOP; }

static bool has_target(Opcode op) {
    return !is_branch(op) && op != OP_SET_GLOBAL && op != OP_SET_FIELD && op != OP_SET_INDEX;
}

static void note_result(Translator *t) {
    int target = t->pc->a;
    if (target >= KNOWN_SLOTS) return;
    for (int i = target % FLOAT_REGISTERS; t->result.is_float && i < KNOWN_SLOTS; i += FLOAT_REGISTERS)
        t->facts[i].is_float = false;
    t->facts[target] = t->result;
}

/* A lambda is likely to capture what its maker was likely to hold. The maker's code comes first. */
static void guess_captured(Translator *t) {
    const Function *lambda = t->pc->function;
    Labels *loader = &t->labels[lambda->entry + lambda->uses_self];
    for (int i = 0; i < lambda->capture_count && i < GUESSED_CAPTURES; i++)
        loader->captured[i] = fact_of(t, t->pc->c + i).object;
}

static void note_captured(Translator *t) {
    for (int i = 0; i < t->pc->c && i < GUESSED_CAPTURES && t->pc->a + i < KNOWN_SLOTS; i++)
        t->facts[t->pc->a + i] = (Fact){t->labels[t->index].captured[i]};
}

static void write_specialized_code(Translator *t) {
    t->is_specialized = true;
    memset(t->facts, 0, sizeof t->facts);
    Trace trace;
    size_t inlined_until = 0;
    FOR_INSTRUCTIONS (t) {
        Labels *labels = &t->labels[t->index];
        bool inlines = t->index >= inlined_until && follow_calls(t, &trace);
        labels->is_head |= inlines;
        for (int i = 0; labels->is_head && i < KNOWN_SLOTS; i++) t->facts[i] = (Fact){t->facts[i].object};
        labels->specialized = (uint32_t)t->out.length;
        if (inlines) {
            write_inlined(t, &trace);
            inlined_until = labels->call;
        }
        t->result = (Fact){0};
        if (!translate_instruction(t)) labels[1].is_head = true;
        if (t->pc->op == OP_NEW_CLOSURE) guess_captured(t);
        if (has_target(t->pc->op)) note_result(t);
        if (t->pc->op == OP_LOAD_CAPTURED) note_captured(t);
        if (t->pc->op == OP_RETURN) memset(t->facts, 0, sizeof t->facts);
    }
}

static void write_slow_paths(Translator *t) {
    t->is_specialized = false;
    FOR_INSTRUCTIONS (t) {
        Labels *labels = &t->labels[t->index];
        if (!labels->resume) continue;
        labels->slow_path = (uint32_t)t->out.length;
        if (t->pc->op == OP_CALL) translate_call_slow_path(t);
        translate_operator_slow_path(t);
        labels->pause = (uint32_t)t->out.length;
        if (is_access(t->pc->op))
            translate_by_c(t, buzz_access);
        else
            translate_pause(t);
    }
}

static size_t entry_code_at(const BuzzProgram *program) {
    return ENTRIES_AT + program->code_length * sizeof(MachineEntry);
}

static void translate_all(Translator *t) {
    x86_put(&t->out, BUZZ_FLOAT, 8);
    x86_put(&t->out, 0, 8);
    x86_put(&t->out, 1U << 31, 8);
    x86_put(&t->out, 0, 8);
    t->out.length = entry_code_at(t->program);
    load_pinned_registers(t);
    EMIT_ON(JUMP, in(RDX), 0);
    write_plain_code(t);
    write_specialized_code(t);
    write_slow_paths(t);
}

/* The specialised code finds the heads that no jump leads to, and the pass after it finds every label. */
static void lay_out(Translator *t) {
    t->labels[0].is_head = true;
    FOR_INSTRUCTIONS (t) {
        if (is_branch(t->pc->op)) t->labels[(ptrdiff_t)t->index + t->pc->jump].is_head = true;
        if (t->pc->op == OP_CALL && t->pc->other) t->labels[t->index - t->pc->other].call = (uint32_t)t->index;
    }
    write_specialized_code(t);
    t->out.length = 0;
    translate_all(t);
}

/* The pages are never writable and executable at once. */
static void install(Machine *machine, Translator *t, const BuzzProgram *program) {
    size_t size = t->out.length;
    uint8_t *pages = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (pages == MAP_FAILED) return;
    t->out = (Assembler){pages};
    translate_all(t);
    MachineEntry *entries = (MachineEntry *)(pages + ENTRIES_AT);
    for (size_t i = 0; i < program->code_length; i++)
        entries[i] =
            (MachineEntry){pages + start_of(&t->labels[i]), t->labels[i].resume ? pages + t->labels[i].resume : NULL};
    *machine = (Machine){NULL, entries, pages, size};
    memcpy(&machine->enter, &(void *){pages + entry_code_at(program)}, sizeof machine->enter);
    if (mprotect(pages, size, PROT_READ | PROT_EXEC) != 0) buzz_machine_free(machine);
}

bool buzz_translate(BuzzProgram *program) {
#if defined __x86_64__ && defined __linux__
    _Static_assert(sizeof(MachineEntry) == sizeof(Instruction), "a return finds its entry by its instruction's offset");
    const bool can_run = true;
#else
    const bool can_run = false;
#endif
    buzz_machine_free(&program->machine);
    if (!can_run || program->only_interpret || program->code_length > MOST_INSTRUCTIONS) return true;
    Translator translator = {.program = program,
                             .labels = memory_alloc(program->memory, program->code_length + 1, sizeof(Labels))};
    if (!translator.labels) return false;
    lay_out(&translator);
    if (translator.out.length <= INT32_MAX) install(&program->machine, &translator, program);
    memory_free(program->memory, translator.labels);
    return true;
}

void buzz_machine_free(Machine *machine) {
    if (machine->pages) munmap(machine->pages, machine->size);
    *machine = (Machine){0};
}
