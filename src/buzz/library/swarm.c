/* `swarm`: a robot's own memberships, and what gossip tells it of its neighbours'. */
#include "buzz/library/social.h"

static Swarm *find_swarm(BuzzVm *vm, int id) {
    const Social *social = vm->robot->social;
    for (size_t i = 0; social && i < social->swarm_count; i++, vm->budget--)
        if (social->swarms[i].id == id) return &social->swarms[i];
    return NULL;
}

static bool is_member(BuzzVm *vm, int id) {
    const Swarm *swarm = find_swarm(vm, id);
    return swarm && swarm->is_member;
}

static Swarm *need_swarm(BuzzVm *vm, int id) {
    Swarm *swarm = find_swarm(vm, id);
    Social *social = buzz_social(vm);
    if (swarm || !social) return swarm;
    if (!RESERVE(vm->program->memory, social->swarms, social->swarm_capacity, social->swarm_count + 1)) {
        buzz_fail_no_memory(vm);
        return NULL;
    }
    social->swarms[social->swarm_count] = (Swarm){(uint16_t)id};
    return &social->swarms[social->swarm_count++];
}

static int id_argument(Value value) { return buzz_as_integer(value) & 0xffff; }
static Value new_handle(BuzzVm *vm, int id) { return buzz_handle(vm, CLASS_SWARM, SHAPE_ID, buzz_integer(id)); }

static NATIVE(create) {
    return need_swarm(vm, id_argument(arguments[0])) ? new_handle(vm, id_argument(arguments[0])) : BUZZ_FAILED;
}

static Value derive(BuzzVm *vm, int id, bool joins) {
    Swarm *swarm = need_swarm(vm, id);
    if (!swarm) return BUZZ_FAILED;
    swarm->has_notice |= joins || swarm->is_member;
    swarm->is_member = joins;
    return new_handle(vm, id);
}

enum { UNION, INTERSECTION, DIFFERENCE };

static NATIVE(combine) {
    Value first = buzz_field(arguments[1], "id"), second = buzz_field(arguments[2], "id");
    if (!buzz_is_integer(first) || !buzz_is_integer(second))
        return buzz_fail(vm, "`%s` takes a new id and two swarms", as_closure(arguments[-1])->function->name);
    bool a = is_member(vm, id_argument(first)), b = is_member(vm, id_argument(second));
    int how = buzz_variant(arguments);
    if (how == UNION) return derive(vm, id_argument(arguments[0]), a || b);
    return derive(vm, id_argument(arguments[0]), how == INTERSECTION ? a && b : a && !b);
}

static NATIVE(others) {
    int id = buzz_handle_id(vm, arguments);
    return id < 0 ? BUZZ_FAILED : derive(vm, id_argument(arguments[0]), !is_member(vm, id));
}

/* The variant says whether a true condition, or none, joins. */
static NATIVE(set_membership) {
    int id = buzz_handle_id(vm, arguments);
    Swarm *swarm = id < 0 ? NULL : need_swarm(vm, id);
    if (!swarm) return BUZZ_FAILED;
    bool joins = buzz_variant(arguments), holds = !count || buzz_is_true(arguments[0]);
    if (!holds && !joins) return BUZZ_NIL; /* unselect(0) changes nothing */
    swarm->is_member = joins && holds;
    swarm->has_notice = true;
    return BUZZ_NIL;
}

static NATIVE(is_in) {
    int id = buzz_handle_id(vm, arguments);
    return id < 0 ? BUZZ_FAILED : buzz_integer(is_member(vm, id));
}

static NATIVE(execute) {
    SwarmScope scope = {buzz_handle_id(vm, arguments), vm->swarm};
    if (scope.id < 0) return BUZZ_FAILED;
    if (!is_member(vm, scope.id)) return BUZZ_NIL;
    vm->swarm = &scope;
    Value result = buzz_call(vm, arguments[0], NULL, 0);
    vm->swarm = scope.outer;
    return result;
}

/* swarm.id(1) is the top of the stack, as swarm.id() is. */
static NATIVE(running_id) {
    const SwarmScope *scope = vm->swarm;
    for (int32_t depth = count ? buzz_as_integer(arguments[0]) : 1; scope && depth > 1; depth--) scope = scope->outer;
    return scope ? buzz_integer(scope->id) : BUZZ_NIL;
}

static size_t first_heard_of(const Social *social, int32_t robot) {
    size_t low = 0;
    for (size_t span = social->heard_count; span > 1; span -= span / 2)
        low += social->heard[low + span / 2 - 1].robot < robot ? span / 2 : 0;
    return low + (low < social->heard_count && social->heard[low].robot < robot);
}

static bool is_fresh(const BuzzVm *vm, const Membership *heard) { return is_fresh_at(vm->turn->step, heard); }

bool buzz_is_kin(const BuzzVm *vm, int32_t robot, int swarm, size_t *passed) {
    const Social *social = vm->robot->social;
    if (!social) return false;
    const Membership *heard = social->heard;
    size_t i = *passed;
    bool is_kin = false;
    for (; i < social->heard_count && heard[i].robot <= robot; i++)
        is_kin |= (heard[i].robot == robot) & (heard[i].swarm == (uint32_t)swarm) & is_fresh(vm, &heard[i]);
    *passed = i;
    return is_kin;
}

static void forget_stale(const BuzzVm *vm, Social *social) {
    size_t kept = 0;
    for (size_t i = 0; i < social->heard_count; i++)
        if (is_fresh(vm, &social->heard[i])) social->heard[kept++] = social->heard[i];
    social->heard_count = kept;
}

static bool note_membership(BuzzVm *vm, Social *social, Membership news) {
    if (social->heard_count == social->heard_capacity) forget_stale(vm, social);
    if (!RESERVE(vm->program->memory, social->heard, social->heard_capacity, social->heard_count + 1))
        return buzz_fail_no_memory(vm) != BUZZ_FAILED;
    Membership *at = social->heard + first_heard_of(social, news.robot), *end = social->heard + social->heard_count++;
    while (at < end && at->robot == news.robot && at->swarm < news.swarm) at++;
    memmove(at + 1, at, (size_t)(end - at) * sizeof *at);
    *at = news;
    return true;
}

/* Drops what a message about `swarm` (-1: about all) overrules, and keeps the rest of the sender's entries fresh. */
static void revise(const BuzzVm *vm, Social *social, int32_t sender, int64_t swarm) {
    size_t kept = first_heard_of(social, sender), next = kept;
    for (; next < social->heard_count && social->heard[next].robot == sender; next++)
        if (swarm >= 0 && social->heard[next].swarm != swarm && is_fresh(vm, &social->heard[next]))
            social->heard[kept++] = (Membership){sender, vm->turn->step, social->heard[next].swarm};
    if (kept < next)
        memmove(social->heard + kept, social->heard + next, (social->heard_count - next) * sizeof(Membership));
    social->heard_count -= next - kept;
}

bool buzz_hear_swarms(BuzzVm *vm, int32_t sender, MessageKind kind, ByteReader *reader) {
    Social *social = buzz_social(vm);
    if (!social) return false;
    ByteReader ahead = *reader;
    revise(vm, social, sender, kind == MESSAGE_SWARM_LIST ? -1 : get_id(&ahead));
    while (kind != MESSAGE_LEAVE && reader->left >= 2)
        if (!note_membership(vm, social, (Membership){sender, vm->turn->step, (uint32_t)get_id(reader)})) return false;
    return true;
}

const BuzzNative buzz_swarm_natives[] = {
    {"swarm.create", "i", create},
    {"swarm.id", "|i", running_id},
    {"swarm.union", "itt", combine, 0, UNION},
    {"swarm.intersection", "itt", combine, 0, INTERSECTION},
    {"swarm.difference", "itt", combine, 0, DIFFERENCE},
    {"swarm:exec", "f", execute},
    {"swarm:in", "", is_in},
    {"swarm:join", "", set_membership, 0, true},
    {"swarm:leave", "", set_membership, 0, false},
    {"swarm:select", "a", set_membership, 0, true},
    {"swarm:unselect", "a", set_membership, 0, false},
    {"swarm:others", "i", others},
    {0},
};
