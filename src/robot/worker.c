/* One robot's turn. */
#include "base/number.h"
#include "robot/script.h"
#include "robot/tasks/offers.h"

#include <inttypes.h>

/* The reference hands a robot its packets by their senders' ids modulo this. */
enum { SENDER_BUCKETS = 20 };

static void keep_line(void *context, ThrongLogKind kind, const char *line) {
    ScriptWorker *worker = context;
    uint64_t rank = robot_rank(worker->instance->id, script_group(worker->script)->id[worker->agent]);
    if (kind == THRONG_LOG_SCRIPT)
        journal_log(&worker->journal, rank, worker->turn.step, line);
    else
        journal_warn(&worker->journal, &worker->fleet->warnings, rank, line);
}

BuzzVm *worker_enter(ScriptWorker *worker, Script *script, size_t agent, int64_t step) {
    WorkerVm *own = &script->worker_vms[worker->number];
    if (!own->vm && !(own->vm = buzz_vm_create(script->program))) return NULL;
    int64_t bytes = script_group(script)->devices->radio.bytes;
    bool tells_more = script->tells_offset || script->tells_velocity || script->tells_group ||
                      script_group(script)->devices->lacks_bearings;
    worker->script = script;
    worker->agent = agent;
    worker->instance = script_instance(script, agent);
    worker->turn = (BuzzTurn){.host = worker,
                              .log = {keep_line, worker},
                              .files = script->component->stage->files,
                              .step = (uint32_t)step,
                              .describe_neighbors = tells_more ? neighbor_tables : NULL,
                              .packet_bytes = bytes == UNSET ? 0 : (uint32_t)bytes,
                              .traffic = &own->traffic};
    buzz_enter(own->vm, worker->instance->robot, &worker->turn);
    return own->vm;
}

static const ScriptInstance *sender_of(const Fleet *fleet, const Link *link) {
    return script_instance(fleet->scripts[link->group - fleet->stage->groups], link->agent);
}

static uint32_t bucket_of(int32_t sender) { return (uint32_t)sender % SENDER_BUCKETS; }

static inline uint32_t bucket_of_link(const Fleet *fleet, const Link *link) {
    return bucket_of(fleet->has_own_ids ? sender_of(fleet, link)->id : (int32_t)link->id);
}

/* Links come by agent id, so each bucket is in order already unless scripts have ids of their own. */
static void sort_buckets(Delivery *deliveries, size_t count) {
    for (size_t i = 1, at; i < count; i++) {
        Delivery delivery = deliveries[i];
        for (at = i; at && bucket_of(deliveries[at - 1].sender) == bucket_of(delivery.sender); at--) {
            if (deliveries[at - 1].sender <= delivery.sender) break;
            deliveries[at] = deliveries[at - 1];
        }
        deliveries[at] = delivery;
    }
}

/* Lists a packet for each link, though it may be empty. */
static bool collect_packets(ScriptWorker *worker, size_t count) {
    const Fleet *fleet = worker->fleet;
    const int64_t step = fleet->stage->step;
    if (count > worker->delivery_capacity &&
        !RESERVE(fleet->stage->memory, worker->deliveries, worker->delivery_capacity, count))
        return false;
    const Link *links = worker->links;
    uint32_t ends[SENDER_BUCKETS] = {0};
    for (size_t i = 0; i < count; i++) ends[bucket_of_link(fleet, &links[i])]++;
    for (int bucket = 1; bucket < SENDER_BUCKETS; bucket++) ends[bucket] += ends[bucket - 1];
    for (size_t i = count; i--;) {
        Delivery *delivery = &worker->deliveries[--ends[bucket_of_link(fleet, &links[i])]];
        *delivery = instance_packet(fleet, sender_of(fleet, &links[i]), step);
        if (delivery->length) __builtin_prefetch(delivery->bytes + delivery->length);
    }
    if (fleet->has_own_ids) sort_buckets(worker->deliveries, count);
    return true;
}

/* Gives links the ids that scripts see, in that order. Of two senders with one id, the first is the neighbour. */
static size_t rename_links(const Fleet *fleet, Link *links, size_t count) {
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        Link link = links[i];
        link.id = (uint32_t)sender_of(fleet, &link)->id;
        size_t at = kept;
        while (at && links[at - 1].id > link.id) at--;
        if (at && links[at - 1].id == link.id) continue;
        memmove(links + at + 1, links + at, (kept++ - at) * sizeof *links);
        links[at] = link;
    }
    return kept;
}

static bool list_neighbors(ScriptWorker *worker, size_t count) {
    const Memory *memory = worker->fleet->stage->memory;
    if (worker->fleet->has_own_ids) count = rename_links(worker->fleet, worker->links, count);
    if (count > worker->neighbor_capacity && !RESERVE(memory, worker->neighbors, worker->neighbor_capacity, count))
        return false;
    for (size_t i = 0; i < count; i++) {
        const Link *link = &worker->links[i];
        worker->neighbors[i] = (BuzzNeighbor){(int32_t)link->id, 100 * link->distance, link->azimuth, link->elevation};
    }
    worker->turn.neighbors = worker->neighbors;
    worker->turn.neighbor_count = (uint32_t)count;
    if (!count || !worker->turn.describe_neighbors || !worker->script->looks_around) return true;
    if (!RESERVE(memory, worker->kept_links, worker->link_capacity, count)) return false;
    worker->links = memcpy(worker->kept_links, worker->links, count * sizeof(Link));
    return true;
}

static bool listen(ScriptWorker *worker, BuzzVm *vm) {
    const Fleet *fleet = worker->fleet;
    const Script *script = worker->script;
    if (!script->uses_neighbors && !fleet->has_packets) return true;
    size_t links;
    if (!radio_listen(&worker->query, &fleet->robots, script_group(script), worker->agent, &worker->links, &links) ||
        (fleet->has_packets && !collect_packets(worker, links)) || !list_neighbors(worker, links))
        return buzz_fail_no_memory(vm) != BUZZ_FAILED;
    for (size_t i = 0; fleet->has_packets && i < links; i++)
        if (!buzz_receive(vm, worker->deliveries[i].sender, worker->deliveries[i].bytes, worker->deliveries[i].length))
            return false;
    return true;
}

static bool speak(ScriptWorker *worker, BuzzVm *vm) {
    int64_t step = worker->fleet->stage->step + 1;
    Text *buffer = &worker->packets[step & 1];
    size_t start = buffer->length;
    const Group *group = script_group(worker->script);
    if (radio_is_due(group, group->id[worker->agent], step) && !buzz_send(vm, buffer)) return false;
    if (group->devices->radio.delay && !outbox_exchange(worker->script, worker->instance, step, buffer, start))
        return buzz_fail_no_memory(vm) != BUZZ_FAILED;
    if (buffer->length - start > UINT32_MAX) return buzz_fail(vm, "a packet may have at most 4 GB") != BUZZ_FAILED;
    Packet *packet = &worker->instance->packets[step & 1];
    if (buffer->length > start || packet->length)
        *packet = (Packet){start, (uint32_t)(buffer->length - start), worker->number, step & 0xffffff};
    if (!buzz_index_packet(worker->script->program, buffer, start)) return buzz_fail_no_memory(vm) != BUZZ_FAILED;
    if (!worker->script->reads_backlog) return true;
    BuzzBacklog left = buzz_backlog(worker->instance->robot);
    memcpy(worker->instance->backlog, (uint32_t[]){left.broadcasts, left.stigmergy, left.swarm},
           sizeof worker->instance->backlog);
    worker->instance->has_sent = true;
    return true;
}

/* Assigns the entries of `globals` that this robot lacks: a new one has those that the program was made with. */
static bool assign_globals(const Script *script, BuzzVm *vm, bool is_new) {
    for (size_t i = 0; i < script->wanted.count; i++) {
        bool has_it = !is_new && !script->is_changed[i];
        for (size_t j = 0; is_new && !has_it && j < script->compiled->count; j++) /* most keep their places */
            has_it = script->compiled->hashes[(i + j) % script->compiled->count] == script->wanted.hashes[i];
        if (!has_it && !buzz_assign(vm, &script->wanted.items[i])) return false;
    }
    return true;
}

static bool step(ScriptWorker *worker, BuzzVm *vm) {
    if (worker->instance->sketch && !sketch_begin_step(worker)) return buzz_fail_no_memory(vm) != BUZZ_FAILED;
    if (worker->script->scanner_column) scanner_begin_step(worker->script, worker->agent);
    if (!assign_globals(worker->script, vm, false) || !listen(worker, vm)) return false;
    buzz_refresh_sensors(vm);
    return buzz_run_function(vm, worker->script->step_slot) && buzz_keep_sensors(vm) && speak(worker, vm);
}

static bool do_entry(ScriptWorker *worker, BuzzVm *vm, ScriptEntry entry) {
    const BuzzProgram *program = worker->script->program;
    if (entry == ENTRY_STEP) return step(worker, vm);
    if (entry == ENTRY_START)
        return offers_hand_out(worker->script, vm) && buzz_run_top_level(vm) &&
               assign_globals(worker->script, vm, true) && buzz_run_function(vm, buzz_global(program, "init")) &&
               buzz_keep_sensors(vm);
    buzz_refresh_sensors(vm);
    return buzz_run_function(vm, buzz_global(program, entry == ENTRY_DESTROY ? "destroy" : "reset"));
}

void script_attribute(const Error *cause, const char *whose, int64_t step, Error *error) {
    int length = (int)strcspn(cause->message, "\n");
    error_format(error, cause->status, (Location){0}, "%.*s (%s, step %" PRId64 ")%s", length, cause->message, whose,
                 step, cause->message + length);
}

static void report(const ScriptWorker *worker, const Error *cause, Error *error) {
    char robot[32];
    number_snprintf(robot, sizeof robot, "robot %d", worker->instance->id);
    script_attribute(cause, robot, worker->turn.step, error);
}

static void halt(ScriptWorker *worker, Error *error) {
    const Drive *drive = &worker->script->drive;
    worker->instance->is_halted = true;
    drive_goto(drive, worker->agent, 0, 0);
    error_append(error, "\nThis robot is halted, as will be others with this error.");
    keep_line(worker, THRONG_LOG_WARNING, error->message);
}

bool worker_run(ScriptWorker *worker, Script *script, size_t agent, ScriptEntry entry, Error *error) {
    ScriptInstance *instance = script_instance(script, agent);
    if (instance->is_halted || instance->is_waiting != (entry == ENTRY_START)) return true;
    instance->is_waiting = false;
    BuzzVm *vm = worker_enter(worker, script, agent, worker->fleet->stage->step + (entry == ENTRY_STEP));
    if (!vm) return fail_no_memory(error);
    worker->visit.draws = (uint32_t)entry << 30; /* `init` and the first `step` draw apart */
    bool ok = variables_lend(worker, vm) && do_entry(worker, vm, entry) && variables_take_back(worker, vm);
    if (!ok) report(worker, buzz_error(vm), error);
    if (!buzz_leave(vm) && ok) {
        report(worker, buzz_error(vm), error);
        ok = false;
    }
    const WorldLink *world = worker->fleet->stage->world_script;
    if (!ok && world && world->has_failed) {
        *error = world->failure;
        return false;
    }
    if (ok || error->status == THRONG_NO_MEMORY || script->on_error == ON_ERROR_STOP) return ok;
    halt(worker, error);
    return true;
}
