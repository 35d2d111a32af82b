/* Calls, returns and loops: what has to mind the limits on depth and instructions. */
#include "buzz/x86/translate.h"

#define OF_FUNCTION(member) MEMBER(RAX, 0, Function, member)

void translate_pay(Translator *t) {
    EMIT(LOAD_64, R10, OF_VM(budget));
    EMIT(SUBTRACT_64, R10, in(RCX));
    pause_if(t, IF_LESS);
    EMIT(STORE_64, R10, OF_VM(budget));
}

void translate_loop(Translator *t) {
    EMIT_ON(SET_64_TO, in(RCX), -t->pc->jump);
    translate_pay(t);
    jump_by(t, ALWAYS, t->pc->jump);
}

/* Where the callee's frame and the margin after it end, but for the frame's size. */
static int64_t frame_margin(const Translator *t) { return slot(t->pc->b + 1 + STACK_MARGIN).offset; }

/* Takes that end in RCX, and leaves the next frame in RDX. */
static void require_room(Translator *t) {
    EMIT(COMPARE_64, RCX, OF_VM(cleared));
    pause_if(t, IF_ABOVE);
    EMIT(LOAD_64, RDX, OF_VM(frame));
    EMIT(COMPARE_64, RDX, OF_VM(frames_end));
    pause_if(t, IF_EQUAL);
}

static void push_frame(Translator *t) {
    EMIT(ADDRESS, RCX, in_instruction(t, 0));
    EMIT(STORE_64, RCX, MEMBER(RDX, 0, Frame, pc));
    EMIT(STORE_64, BASE, MEMBER(RDX, 0, Frame, base));
    EMIT(ADDRESS, RDX, at(RDX, sizeof(Frame)));
    EMIT(STORE_64, RDX, OF_VM(frame));
    EMIT(ADDRESS, BASE, slot(t->pc->b + 1));
}

static void call_anything(Translator *t) {
    load_object(t, slot(t->pc->b), BUZZ_CLOSURE);
    EMIT(LOAD_64, RAX, MEMBER(RAX, BUZZ_CLOSURE, Closure, function));
    EMIT_ON(COMPARE_64_WITH, OF_FUNCTION(call), 0);
    x86_jump(&t->out, IF_NOT_EQUAL, t->labels[t->index].slow_path);
    EMIT(LOAD_16, RCX, OF_FUNCTION(parameter_count));
    EMIT_ON(COMPARE_LARGE, in(RCX), t->pc->c);
    pause_if(t, IF_ABOVE);
    EMIT(LOAD_16, RCX, OF_FUNCTION(frame_size));
    EMIT(ADDRESS, RCX, at_item(BASE, frame_margin(t), RCX));
    require_room(t);
    EMIT(LOAD, RCX, OF_FUNCTION(length));
    translate_pay(t);
    push_frame(t);
    EMIT(LOAD, RCX, OF_FUNCTION(entry));
    EMIT(ADD, RCX, in(RCX));
    EMIT(ADDRESS, RDX, at_code(ENTRIES_AT));
    EMIT_ON(JUMP, at_item(RDX, offsetof(MachineEntry, start), RCX), 0);
}

static void call_known(Translator *t, const Function *function) {
    EMIT(ADDRESS, RCX, at(BASE, frame_margin(t) + slot(function->frame_size).offset));
    require_room(t);
    EMIT_ON(SET_64_TO, in(RCX), (int32_t)function->length);
    translate_pay(t);
    push_frame(t);
    x86_jump(&t->out, ALWAYS, start_of(&t->labels[function->entry]));
}

/* The third push aligns the stack. */
static void save_registers(Translator *t) {
    x86_put(&t->out, (X86_PUSH + VM) | (X86_PUSH + BASE) << 8 | (X86_PUSH + RCX) << 16, 3);
}

static void call_and_restore(Translator *t) {
    EMIT_ON(CALL, in(RAX), 0);
    x86_put(&t->out, (X86_POP + RCX) | (X86_POP + BASE) << 8 | (X86_POP + VM) << 16, 3);
    load_pinned_registers(t);
}

void translate_c_call(Translator *t) {
    save_registers(t);
    call_and_restore(t);
}

static void return_failure(Translator *t) {
    EMIT_ON(SET_64_TO, in(RAX), 0);
    EMIT_ON(SET_64_TO, in(RDX), BUZZ_FAILED);
    x86_put(&t->out, X86_RETURN, 1);
}

/* Goes on to the next instruction, unless the function gives false. */
static void call_interpreter(Translator *t, uintptr_t function) {
    x86_load_constant(&t->out, RAX, function);
    translate_c_call(t);
    EMIT_ON(TEST_8_WITH, in(RAX), true);
    jump_by(t, IF_NOT_EQUAL, 1);
}

void translate_by_c(Translator *t, bool (*function)(BuzzVm *, Value *, Instruction *)) {
    EMIT(ADDRESS, RDX, in_instruction(t, 0));
    call_interpreter(t, (uintptr_t)function);
    return_failure(t);
}

static void require_arguments(Translator *t, const Function *function) {
    for (int i = 0; i < t->pc->c; i++) {
        unsigned accepted = accepted_as_argument(function, i);
        if (accepted == ANY_TYPE) continue;
        EMIT(LOAD, RCX, slot(t->pc->b + 1 + i));
        EMIT_ON(AND_WITH, in(RCX), 7);
        EMIT_ON(SET_TO, in(RAX), (int32_t)accepted);
        EMIT(TEST_BIT, RCX, in(RAX));
        pause_if(t, IF_NOT_BELOW);
    }
}

/* As buzz_call_native, but each call has a branch of its own, which the processor can predict. */
static void call_known_native(Translator *t, const Function *function) {
    const Instruction *pc = t->pc;
    require_arguments(t, function);
    EMIT(ADDRESS, RCX, in_instruction(t, 0));
    EMIT(STORE_64, RCX, OF_VM(pc));
    EMIT(ADDRESS, RCX, slot(pc->b + 1 + pc->c));
    EMIT(STORE_64, RCX, OF_VM(top));
    save_registers(t);
    EMIT(ADDRESS, RSI, slot(pc->b + 1));
    EMIT_ON(SET_TO, in(RDX), pc->c);
    x86_load_constant(&t->out, RAX, (uintptr_t)function->call);
    call_and_restore(t);
    EMIT_ON(COMPARE_64_WITH, in(RAX), BUZZ_FAILED);
    size_t has_failed = x86_skip(&t->out, IF_EQUAL);
    EMIT(STORE_64, RAX, slot(pc->a));
    EMIT_ON(COMPARE_8_WITH, OF_VM(wants_collection), false);
    jump_by(t, IF_EQUAL, 1);
    call_interpreter(t, (uintptr_t)buzz_collect_in_frame);
    x86_land(&t->out, has_failed);
    return_failure(t);
}

/* A native such as `math.sin`, whose `on_float` is in RAX. */
static void call_on_float(Translator *t) {
    translate_float_operand(t, t->pc->b + 1, t->labels[t->index].pause);
    translate_c_call(t);
    for (int i = 0; i < KNOWN_SLOTS; i++) t->facts[i].is_float = false;
    translate_float_result(t);
}

bool translate_call(Translator *t) {
    const Instruction *pc = t->pc;
    Fact callee = fact_of(t, pc->b);
    const Function *function = is_closure(callee.object) ? as_closure(callee.object)->function : NULL;
    if (function && !callee.is_sure) require_guess(t, slot(pc->b), callee.object);
    if (!function) {
        call_anything(t);
    } else if (function->on_float && pc->c == 1) {
        x86_load_constant(&t->out, RAX, (uintptr_t)function->on_float);
        call_on_float(t);
        return true;
    } else if (function->call && pc->c >= function->least_arguments && pc->c <= function->most_arguments) {
        call_known_native(t, function);
    } else if (function->call || pc->c < function->parameter_count) {
        translate_pause(t);
    } else {
        call_known(t, function);
    }
    /* The specialised code is written last, so every call resumes there if it can. */
    t->labels[t->index].resume = (uint32_t)t->out.length;
    EMIT(STORE_64, RDX, slot(pc->a));
    return false;
}

void translate_call_slow_path(Translator *t) {
    if (t->pc->c == 1) {
        EMIT(LOAD_64, RAX, OF_FUNCTION(on_float));
        EMIT(TEST_64, RAX, in(RAX));
        size_t has_none = x86_skip(&t->out, IF_EQUAL);
        call_on_float(t);
        jump_by(t, ALWAYS, 1);
        x86_land(&t->out, has_none);
    }
    translate_by_c(t, buzz_call_native);
}

/* The result goes in RDX, for a script and for C code alike. */
void translate_return(Translator *t) {
    EMIT(LOAD_64, RDX, slot(t->pc->b));
    EMIT(LOAD_64, RCX, OF_VM(frame));
    EMIT(ADDRESS, RCX, at(RCX, -(int)sizeof(Frame)));
    EMIT(STORE_64, RCX, OF_VM(frame));
    EMIT(LOAD_64, RAX, MEMBER(RCX, 0, Frame, base));
    EMIT(TEST_64, RAX, in(RAX));
    size_t to_script = x86_skip(&t->out, IF_NOT_EQUAL);
    x86_put(&t->out, X86_RETURN, 1);
    x86_land(&t->out, to_script);
    EMIT(LOAD_64, BASE, in(RAX));
    EMIT(LOAD_64, RCX, MEMBER(RCX, 0, Frame, pc));
    EMIT(SUBTRACT_64, RCX, in(CODE));
    EMIT(ADDRESS, RAX, at_code(ENTRIES_AT));
    EMIT(ADD | X86_64_BITS, RAX, in(RCX));
    EMIT_ON(JUMP, MEMBER(RAX, 0, MachineEntry, resume), 0);
}
