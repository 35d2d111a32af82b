/* Instructions on variables and tables. What the template's frozen tables hold is known without looking. */
#include "buzz/vm/table.h"
#include "buzz/x86/translate.h"

#define OF_TABLE(member) MEMBER(RAX, BUZZ_TABLE, Table, member)

void translate_open_table(Translator *t, Operand table) {
    load_object(t, table, BUZZ_TABLE);
    EMIT(LOAD_64, R11, OF_TABLE(keys));
    EMIT(LOAD_64, RDX, OF_TABLE(values));
}

Operand translate_cached_field(Translator *t) {
    EMIT(LOAD_16, RCX, in_instruction(t, offsetof(Instruction, c)));
    EMIT(COMPARE, RCX, OF_TABLE(head.count));
    pause_if(t, IF_NOT_BELOW);
    x86_load_constant(&t->out, R10, t->pc->constant);
    EMIT(COMPARE_64, R10, at_item(R11, offsetof(Block, items), RCX));
    pause_if(t, IF_NOT_EQUAL);
    return at_item(RDX, 0, RCX);
}

static Operand find_field(Translator *t, Operand table) {
    translate_open_table(t, table);
    return translate_cached_field(t);
}

Operand translate_require_present(Translator *t, Operand place) {
    EMIT_ON(COMPARE_64_WITH, place, BUZZ_NIL);
    pause_if(t, IF_EQUAL);
    return place;
}

static Operand find_item(Translator *t) {
    load_object(t, slot(t->pc->b), BUZZ_TABLE);
    EMIT_ON(COMPARE_WITH, slot(t->pc->c), BUZZ_INTEGER);
    pause_if(t, IF_NOT_EQUAL);
    EMIT(LOAD_64, RDX, OF_TABLE(array));
    EMIT(TEST_64, RDX, in(RDX));
    pause_if(t, IF_EQUAL);
    EMIT(LOAD, RCX, number_of(slot(t->pc->c)));
    EMIT(COMPARE, RCX, MEMBER(RDX, 0, Block, head.count));
    pause_if(t, IF_NOT_BELOW);
    return translate_require_present(t, at_item(RDX, offsetof(Block, items), RCX));
}

static void replace_with_number(Translator *t, Operand place) {
    EMIT_ON(COMPARE_8_WITH, OF_TABLE(head.age), AGE_FROZEN);
    pause_if(t, IF_EQUAL);
    EMIT(LOAD_64, RAX, slot(t->pc->a));
    EMIT(ADDRESS, R10, at(RAX, -BUZZ_INTEGER));
    EMIT_ON(COMPARE_WITH, in(R10), BUZZ_FLOAT - BUZZ_INTEGER);
    pause_if(t, IF_ABOVE);
    EMIT(STORE_64, RAX, place);
}

void translate_require_nursery(Translator *t, size_t size) {
    EMIT_ON(COMPARE_8_WITH, OF_VM(wants_collection), false);
    pause_if(t, IF_NOT_EQUAL);
    EMIT(LOAD_64, RAX, OF_VM(nursery_next));
    EMIT(ADDRESS, RDX, at(RAX, (int64_t)size));
    EMIT(COMPARE_64, RDX, OF_VM(nursery_end));
    pause_if(t, IF_ABOVE);
}

void translate_refuse_closure(Translator *t) {
    EMIT(ADDRESS, RCX, at(RCX, -BUZZ_CLOSURE));
    EMIT_ON(TEST_8_WITH, in(RCX), 7);
    pause_if(t, IF_EQUAL);
}

static void store_head(Translator *t, Operand place, Kind kind, uint32_t count) {
    union {
        Object object;
        uint64_t bits;
    } head = {{kind, AGE_YOUNG, CLASS_NONE, count}};
    x86_load_constant(&t->out, RCX, head.bits);
    EMIT(STORE_64, RCX, place);
}

void translate_table_head(Translator *t, size_t offset, const Block *shape) {
    const int64_t tag = -(int64_t)offset;
    store_head(t, MEMBER(RAX, tag, Table, head), KIND_TABLE, shape ? shape->head.count : 0);
    x86_load_constant(&t->out, RCX, (uintptr_t)shape);
    EMIT(STORE_64, RCX, MEMBER(RAX, tag, Table, keys));
    if (shape) EMIT(ADDRESS, RCX, MEMBER(RAX, tag, Table, own));
    EMIT(STORE_64, RCX, MEMBER(RAX, tag, Table, values));
    EMIT_ON(SET_64_TO, MEMBER(RAX, tag, Table, array), 0);
}

/* What is written to the nursery counts for nothing until the last guard has passed. */
static void make_table(Translator *t) {
    const Instruction *pc = t->pc;
    translate_require_nursery(t, table_size(pc->c));
    for (int i = 0; i < pc->c; i++) {
        copy_value(t, at(RAX, (int64_t)table_size(i)), slot(pc->b + i));
        if (!fact_of(t, pc->b + i).is_float) translate_refuse_closure(t);
    }
    EMIT(STORE_64, RDX, OF_VM(nursery_next));
    translate_table_head(t, 0, pc->shape);
    EMIT(ADDRESS, RAX, at(RAX, BUZZ_TABLE));
    EMIT(STORE_64, RAX, slot(pc->a));
}

static void make_closure(Translator *t) {
    const Instruction *pc = t->pc;
    const uint32_t count = pc->function->capture_count;
    translate_require_nursery(t, closure_size(count));
    EMIT(STORE_64, RDX, OF_VM(nursery_next));
    store_head(t, MEMBER(RAX, 0, Closure, head), KIND_CLOSURE, count);
    x86_load_constant(&t->out, RCX, (uintptr_t)pc->function);
    EMIT(STORE_64, RCX, MEMBER(RAX, 0, Closure, function));
    if (pc->sense)
        copy_value(t, MEMBER(RAX, 0, Closure, self), slot(pc->b));
    else
        EMIT_ON(SET_64_TO, MEMBER(RAX, 0, Closure, self), BUZZ_NIL);
    EMIT_ON(SET_64_TO, MEMBER(RAX, 0, Closure, origin), BUZZ_NIL);
    for (uint32_t i = 0; i < count; i++) copy_value(t, at(RAX, (int64_t)closure_size(i)), slot(pc->c + (int)i));
    EMIT(ADDRESS, RAX, at(RAX, BUZZ_CLOSURE));
    EMIT(STORE_64, RAX, slot(pc->a));
}

Value frozen_field(Value table, Value key) {
    if (!is_table(table) || as_table(table)->head.age != AGE_FROZEN) return BUZZ_NIL;
    int64_t field = buzz_find_field(as_table(table), key);
    return field < 0 ? BUZZ_NIL : as_table(table)->values[field];
}

static void get_field(Translator *t, Operand table, Fact fact) {
    Value known = t->is_specialized ? frozen_field(fact.object, t->pc->constant) : BUZZ_NIL;
    if (!known) {
        copy_value(t, slot(t->pc->a), find_field(t, table));
        return;
    }
    if (!fact.is_sure) require_guess(t, table, fact.object);
    x86_load_constant(&t->out, RCX, known);
    EMIT(STORE_64, RCX, slot(t->pc->a));
    t->result = (Fact){known, true};
}

static void move(Translator *t) {
    if (fact_of(t, t->pc->b).is_float) {
        EMIT(COPY_VECTOR, XMM0, in(float_register(t->pc->b)));
        translate_float_result(t);
    } else {
        copy_value(t, slot(t->pc->a), slot(t->pc->b));
        t->result = fact_of(t, t->pc->b);
    }
}

bool translate_access(Translator *t) {
    const Instruction *pc = t->pc;
    const Value *first_globals = t->program->template->slots;
    switch (pc->op) {
    case OP_MOVE: move(t); break;
    case OP_LOAD: copy_value(t, slot(pc->a), in_instruction(t, offsetof(Instruction, constant))); break;
    case OP_LOAD_SELF:
        EMIT(LOAD_64, RAX, slot(-1));
        copy_value(t, slot(pc->a), MEMBER(RAX, BUZZ_CLOSURE, Closure, self));
        break;
    case OP_LOAD_CAPTURED:
        EMIT(LOAD_64, RAX, slot(-1));
        for (int i = 0; i < pc->c; i++)
            copy_value(t, slot(pc->a + i), at(RAX, (int64_t)closure_size(i) - BUZZ_CLOSURE));
        break;
    case OP_GET_GLOBAL:
        copy_value(t, slot(pc->a), global(pc->b));
        t->result.object = first_globals[pc->b];
        break;
    case OP_SET_GLOBAL: copy_value(t, global(pc->b), slot(pc->a)); break;
    case OP_GET_LAZY: copy_value(t, slot(pc->a), translate_require_present(t, global(pc->b))); break;
    case OP_GET_FIELD: get_field(t, slot(pc->b), fact_of(t, pc->b)); break;
    case OP_GET_GLOBAL_FIELD: get_field(t, global(pc->b), (Fact){first_globals[pc->b]}); break;
    case OP_GET_INDEX: copy_value(t, slot(pc->a), find_item(t)); break;
    case OP_SET_FIELD: replace_with_number(t, translate_require_present(t, find_field(t, slot(pc->b)))); break;
    case OP_SET_INDEX: replace_with_number(t, find_item(t)); break;
    case OP_NEW_TABLE: make_table(t); break;
    case OP_NEW_CLOSURE: make_closure(t); break;
    default: return false;
    }
    return true;
}
