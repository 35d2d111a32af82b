/* Running all the robots of a world: in any order and on any thread, but for those that share files or
 * the world script. */

#include "base/parallel.h"
#include "robot/script.h"
#include "robot/sensors/readings.h"
#include "robot/tasks/carry.h"
#include "robot/tasks/offers.h"

#include <stdatomic.h>
#include <stdlib.h>

enum {
    GRAIN = 64,
    LOOK_AHEAD = 2,
    CACHE_LINE = 64,
    PREFETCHED_BYTES = 6 * CACHE_LINE,
    STEPS_BETWEEN_SORTS = 32,
    STEPS_BETWEEN_MOVES = 8 * STEPS_BETWEEN_SORTS,
    WORTH_SORTING = 200
};

typedef struct Round {
    Fleet *fleet;
    ScriptEntry entry;
    Script *only;       /* NULL: every script */
    size_t first;       /* of its agents */
    const bool *chosen; /* NULL: all of them */

    Script *script;                 /* that is being run */
    _Atomic uint64_t lowest_failed; /* robots beyond it need not run, since their lines will not be written */
} Round;

static uint64_t rank_of(const Script *script, size_t agent) {
    return robot_rank(script_instance(script, agent)->id, script_group(script)->id[agent]);
}

static void run_robot(Round *round, ScriptWorker *worker, Script *script, size_t agent) {
    uint64_t lowest = atomic_load_explicit(&round->lowest_failed, memory_order_relaxed);
    if ((round->chosen && !round->chosen[agent]) || (lowest != UINT64_MAX && rank_of(script, agent) > lowest)) return;
    Error error;
    if (worker_run(worker, script, agent, round->entry, &error) || rank_of(script, agent) > worker->failed_rank) return;
    worker->failed_rank = rank_of(script, agent);
    worker->failure = error;
    while (worker->failed_rank < lowest &&
           !atomic_compare_exchange_weak(&round->lowest_failed, &lowest, worker->failed_rank))
        continue;
}

static void run_range(void *context, size_t begin, size_t end, int thread) {
    Round *round = context;
    Script *script = round->script;
    size_t count = script_group(script)->count;
    for (size_t agent = round->first + begin; agent < round->first + end; agent++) {
        for (size_t byte = 0; agent + LOOK_AHEAD < count && byte < PREFETCHED_BYTES; byte += CACHE_LINE)
            __builtin_prefetch((const char *)script_instance(script, agent + LOOK_AHEAD) + byte);
        run_robot(round, &round->fleet->workers[thread], script, agent);
    }
}

static bool takes_part(const Round *round, const Script *script) {
    return round->only ? script == round->only : round->entry != ENTRY_STEP || component_is_active(script->component);
}

typedef struct Waiting {
    uint64_t rank;
    Script *script;
    size_t agent;
} Waiting;

static int compare_ranks(const void *a, const void *b) {
    return (((const Waiting *)a)->rank > ((const Waiting *)b)->rank) -
           (((const Waiting *)a)->rank < ((const Waiting *)b)->rank);
}

/* Some scripts talk through files, or through the world script. */
static bool takes_turns(const Script *script) { return script->uses_io || script->calls_offers; }

static bool run_in_id_order(Round *round) {
    const Memory *memory = round->fleet->stage->memory;
    size_t count = 0;
    for (Script *script = round->fleet->first; script; script = script->next)
        if (takes_turns(script) && takes_part(round, script)) count += script_group(script)->count - round->first;
    if (!count) return true;
    Waiting *line = memory_alloc(memory, count, sizeof *line), *end = line;
    if (!line) return false;
    for (Script *script = round->fleet->first; script; script = script->next)
        for (size_t i = round->first;
             takes_turns(script) && takes_part(round, script) && i < script_group(script)->count; i++)
            *end++ = (Waiting){rank_of(script, i), script, i};
    qsort(line, count, sizeof *line, compare_ranks);
    for (const Waiting *next = line; next < end; next++)
        run_robot(round, round->fleet->workers, next->script, next->agent);
    memory_free(memory, line);
    return true;
}

static bool look_around(const Round *round, Error *error) {
    Fleet *fleet = round->fleet;
    bool is_needed = false, uses_camera = false;
    for (Script *script = fleet->first; script; script = script->next) {
        if (!takes_part(round, script)) continue;
        if (script->carry && !carry_note_loads(script->carry)) return fail_no_memory(error);
        /* A round for some of a group holds their places, which a sort would change. */
        if (!round->only && !see_prepare(script, error)) return false;
        is_needed |=
            script->looks_around || (round->entry == ENTRY_STEP && (script->uses_neighbors || fleet->has_packets));
        uses_camera |= script->uses_camera;
    }
    if (uses_camera) sensors_note_leds(fleet->stage);
    return !is_needed || robot_index_update(&fleet->robots, fleet->stage, error);
}

static bool conclude(Round *round, Error *error) {
    Fleet *fleet = round->fleet;
    const Stage *stage = fleet->stage;
    uint64_t lowest = atomic_load(&round->lowest_failed);
    for (Script *script = fleet->first; script; script = script->next)
        for (WorkerVm *own = script->worker_vms; own < script->worker_vms + stage->threads; own++) {
            script->traffic.sent += own->traffic.sent;
            script->traffic.dropped += own->traffic.dropped;
            own->traffic = (BuzzTraffic){0};
        }
    for (int i = 1; i < stage->threads; i++) journal_gather(&fleet->workers[0].journal, &fleet->workers[i].journal);
    if (!journal_commit(&fleet->workers[0].journal, &fleet->warnings, lowest, &stage->log))
        return fail_no_memory(error);
    for (int i = 0; i < stage->threads && lowest != UINT64_MAX; i++)
        if (fleet->workers[i].failed_rank == lowest) {
            *error = fleet->workers[i].failure;
            return false;
        }
    return true;
}

static bool run_round(Round *round, Error *error) {
    Fleet *fleet = round->fleet;
    int threads = fleet->stage->threads;
    if (!look_around(round, error)) return false;
    offers_begin_round(fleet);
    atomic_init(&round->lowest_failed, UINT64_MAX);
    for (int i = 0; i < threads; i++) fleet->workers[i].failed_rank = UINT64_MAX;
    for (Script *script = fleet->first; script; script = script->next) {
        round->script = script;
        if (takes_part(round, script) && !takes_turns(script))
            parallel_for(threads, script_group(script)->count - round->first, GRAIN, run_range, round);
    }
    bool ran = run_in_id_order(round);
    return conclude(round, error) && (ran || fail_no_memory(error));
}

/* The first script that has a part in a round runs it for all. */
static bool leads(const Script *script, ScriptEntry entry) {
    for (Script *first = script->fleet->first; first; first = first->next)
        if (takes_part(&(Round){.entry = entry}, first)) return first == script;
    return false;
}

static bool run_all(const Component *component, ScriptEntry entry, Error *error) {
    const Script *script = component->self;
    return !leads(script, entry) || run_round(&(Round){script->fleet, entry}, error);
}

/* Robots beyond a list of ids count on from its largest. */
static int32_t next_id(Script *script, uint32_t agent_id) {
    if (script->next_id == UNSET) return (int32_t)agent_id;
    if (script->born < node_item_count(script->ids)) return script->listed_ids[script->born++];
    return (int32_t)(script->next_id++ & INT32_MAX);
}

bool script_on_add(Component *component, size_t first, Error *error) {
    Script *script = component->self;
    Group *group = component->group;
    for (size_t agent = first; agent < group->count; agent++) {
        ScriptInstance *instance = instance_create(script, agent, next_id(script, group->id[agent]));
        if (instance) {
            instance->is_waiting = true;
            continue;
        }
        /* A failed world can still be measured and drawn, so no agent may be left without a robot. */
        while (group->count > first) instance_destroy(script, --group->count);
        return fail_no_memory(error);
    }
    const WorldLink *world = component->stage->world_script;
    if (!script->fleet->is_ready || (world && world->is_running)) return true;
    return run_round(&(Round){script->fleet, ENTRY_START, script, first}, error);
}

bool script_start_waiting(Script *script, Error *error) {
    return !script->fleet->is_ready || run_round(&(Round){script->fleet, ENTRY_START, script}, error);
}

bool script_ready(Component *component, Error *error) {
    ((Script *)component->self)->fleet->is_ready = true;
    return run_all(component, ENTRY_START, error);
}

static void note_changed_globals(Script *script) {
    for (size_t i = 0; i < script->wanted.count; i++) {
        uint64_t *given = &script->given[buzz_global(script->program, script->wanted.items[i].name)];
        script->is_changed[i] = *given != script->wanted.hashes[i];
        *given = script->wanted.hashes[i];
    }
}

bool script_sense(Component *component, Error *error) {
    Fleet *fleet = ((Script *)component->self)->fleet;
    const Stage *stage = fleet->stage;
    if (!leads(component->self, ENTRY_STEP)) return true;
    for (Script *script = fleet->first; script; script = script->next) {
        if (!component_is_active(script->component)) continue;
        note_changed_globals(script);
        /* The order changes no result, but robots that run in turn then have their neighbours in the cache. */
        bool is_due = stage->step % STEPS_BETWEEN_SORTS == 0 && script_group(script)->count >= WORTH_SORTING;
        if (!is_due || !(script_group(script)->sight > 0)) continue;
        if (!group_sort(script_group(script), error)) return false;
        if (stage->step % STEPS_BETWEEN_MOVES == 0) instances_line_up(script);
    }
    fleet->has_packets = false;
    for (ScriptWorker *worker = fleet->workers; worker < fleet->workers + stage->threads; worker++) {
        fleet->has_packets |= worker->packets[stage->step & 1].length > 0;
        text_truncate(&worker->packets[~stage->step & 1], 0);
    }
    return run_all(component, ENTRY_STEP, error);
}

bool script_on_remove(Component *component, const bool *removed, Error *error) {
    Script *script = component->self;
    bool has_destroy = script->fleet->is_ready && buzz_global(script->program, "destroy") >= 0;
    if (has_destroy && !run_round(&(Round){script->fleet, ENTRY_DESTROY, script, 0, removed}, error)) return false;
    for (size_t agent = 0; agent < component->group->count; agent++)
        if (removed[agent]) instance_destroy(script, agent);
    return true;
}

bool script_finish(Component *component, Error *error) {
    ((Script *)component->self)->fleet->is_ready = false;
    return run_all(component, ENTRY_DESTROY, error);
}

bool script_reset(Component *component, Error *error) { return run_all(component, ENTRY_RESET, error); }
