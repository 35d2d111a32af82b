#include "robot/script.h"
#include "world/world.h"

#include <stdlib.h>
#include <string.h>

static bool find_group(const Stage *stage, const Part *action, const Node *name, Group **group, Error *error) {
    *group = stage->groups;
    if (name && !stage_find(stage, name, group, NULL, error)) return false;
    if (!name && stage->group_count != 1)
        return fail_at(error, part_at(action, ""), "`%s` needs a `group`", action->name);
    return !(*group)->walkers ||
           fail_at(error, part_at(action, "group"), "`%s` does not work with walkers on the lattice", action->name);
}

static bool read_id(const Stage *stage, const Node *node, uint32_t *id, Error *error) {
    double number;
    if (!value_number(&stage->parameters, node, "id", &number, error)) return false;
    if (number < 0 || number >= UINT32_MAX || number != floor(number))
        return fail_at(error, node->at, "an id is a whole number from 0, not `%s`", node->text);
    *id = (uint32_t)number;
    return true;
}

static bool check_selection(const Stage *stage, const Part *action, Group **group, Error *error) {
    const Selection *selection = action->config;
    uint32_t id;
    if ((selection->count != UNSET) + !isnan(selection->share) + (selection->id != NULL) != 1)
        return fail_at(error, part_at(action, ""), "`%s` needs exactly one of `count`, `share` and `id`", action->name);
    FOR_ITEMS (item, selection->id)
        if (!read_id(stage, item, &id, error)) return false;
    return find_group(stage, action, selection->group, group, error);
}

static bool attach_failure(const Stage *stage, const Part *action, Error *error) {
    Selection *failure = action->config;
    Group *group;
    if (!check_selection(stage, action, &group, error) || !world_allow_faults(group, error)) return false;
    if (!failure->globals)
        return failure->what != FAIL_NOTHING ||
               fail_at(error, part_at(action, "what"), "`what: nothing` needs `globals`");
    if (!node_child(action->node, "what")) failure->what = FAIL_NOTHING;
    if (!group_script(group))
        return fail_at(error, failure->globals->at, "`globals` are a script's, and `%s` runs none", group->name);
    return script_assign(group_script(group), failure->globals, NULL, error);
}

static uint32_t faults_of(const Selection *failure) {
    uint32_t faults = failure->globals ? FAULT_SCRIPT : 0;
    if (failure->what == FAIL_NOTHING) return faults;
    return faults | (failure->what == FAIL_BOTH ? FAULT_MOTORS | FAULT_RADIO : (uint32_t)failure->what);
}

static bool attach_event(Stage *stage, const Part *part, Error *error) {
    EventSettings *event = part->config;
    Addition *addition = event->add.config;
    Group *group;
    if ((event->step != UNSET) == (event->when != NULL))
        return fail_at(error, part->node->at, "an event needs either `step` or `when`");
    if (!event->set && !event->fail.config && !event->remove.config && !addition)
        return fail_at(error, part->node->at, "this event does nothing: give it `set`, `fail`, `remove` or `add`");
    if (event->set && event->set->type != NODE_MAP)
        return fail_at(error, event->set->at, "`set` must be a map from paths to values");
    if (event->remove.config && !check_selection(stage, &event->remove, &group, error)) return false;
    if (event->fail.config && !attach_failure(stage, &event->fail, error)) return false;
    return !addition || (find_group(stage, &event->add, addition->group, &group, error) &&
                         start_prepare(&addition->start, &event->add, group, &addition->count, error) &&
                         world_check_room(group, addition->count, part_at(&event->add, "count"), &(double){0}, error));
}

/* Random numbers go by an event's place among those that draw any, so that adding a `set` changes nobody's fate. */
static bool name_draws(Arena *arena, EventSettings *event, int *drawing) {
    Selection *failure = event->fail.config, *removal = event->remove.config;
    Addition *addition = event->add.config;
    if (!failure && !removal && !addition) return true;
    const int place = (*drawing)++;
    if (failure) failure->purpose = arena_printf(arena, "events.%d.fail", place);
    if (removal) removal->purpose = arena_printf(arena, "events.%d.remove", place);
    if (addition) addition->start.purpose = arena_printf(arena, "events.%d.add", place);
    return (!failure || failure->purpose) && (!removal || removal->purpose) && (!addition || addition->start.purpose);
}

bool events_attach(ThrongWorld *world, Error *error) {
    const Parts *parts = &world->settings->events;
    if (!(world->events = ARENA_NEW(&world->stage.arena, Event, parts->count))) return fail_no_memory(error);
    for (int i = 0, drawing = 0; i < parts->count; i++) {
        world->events[i].part = &parts->items[i];
        if (!attach_event(&world->stage, &parts->items[i], error)) return false;
        if (!name_draws(&world->stage.arena, parts->items[i].config, &drawing)) return fail_no_memory(error);
    }
    int64_t soonest = INT64_MAX;
    for (int i = parts->count; i--;) {
        const EventSettings *event = parts->items[i].config;
        int64_t step = event->when ? 0 : event->step;
        world->events[i].soonest = soonest = step < soonest ? step : soonest;
    }
    return true;
}

static const EventSettings *event_at(const ThrongWorld *world, int number) {
    return world->settings->events.items[number].config;
}

static bool try_set(ThrongWorld *world, const EventSettings *event, Change **trial, Error *error) {
    for (const Node *entry = event->set ? event->set->first : NULL; entry; entry = entry->next)
        if (!change_try(world, entry, trial, error)) return false;
    return true;
}

static bool may_come_before(const ThrongWorld *world, int first, int second) {
    const EventSettings *a = event_at(world, first), *b = event_at(world, second);
    return first != second && (a->when || b->when || a->step < b->step || (a->step == b->step && first < second));
}

static int compare_steps(const void *a, const void *b) {
    const EventSettings *first = (*(const Part *const *)a)->config, *second = (*(const Part *const *)b)->config;
    return first->step != second->step ? (first->step < second->step ? -1 : 1)
                                       : (*(const Part *const *)a > *(const Part *const *)b) -
                                             (*(const Part *const *)a < *(const Part *const *)b);
}

static bool try_earlier_sets(ThrongWorld *world, int number, Change **trial, Error *error) {
    const Parts *events = &world->settings->events;
    const Part **earlier = memory_alloc(world->stage.memory, events->count, sizeof(const Part *));
    if (!earlier) return fail_no_memory(error);
    size_t count = 0;
    for (int i = 0; i < events->count; i++)
        if (may_come_before(world, i, number)) earlier[count++] = &events->items[i];
    qsort(earlier, count, sizeof(const Part *), compare_steps);
    bool tried = true;
    for (size_t i = 0; tried && i < count; i++) tried = try_set(world, earlier[i]->config, trial, error);
    memory_free(world->stage.memory, earlier);
    return tried;
}

static bool rehearse(ThrongWorld *world, int number, bool after_others, Error *error) {
    Change *trial = NULL;
    bool works = (!after_others || try_earlier_sets(world, number, &trial, error)) &&
                 try_set(world, event_at(world, number), &trial, error) && world_configure(world, error);
    changes_undo(world, trial);
    return works;
}

/* Only `configure` knows a wrong name from a right one. An event may count on others, as one that raises `min_speed`
 * does on one that raised `max_speed`, so it is refused only if it also fails after them. */
static bool rehearse_sets(ThrongWorld *world, Error *error) {
    Log log = world->stage.log;
    world->stage.log = (Log){0};
    bool works = true, has_tried = false;
    for (int i = 0; works && i < world->settings->events.count; i++) {
        if (!event_at(world, i)->set) continue;
        works =
            rehearse(world, i, false, error) || (error->status != THRONG_NO_MEMORY && rehearse(world, i, true, error));
        has_tried = true;
    }
    works = works && (!has_tried || world_configure(world, error));
    world->stage.log = log;
    return works;
}

/* The place of a value from `--set` or a sweep is `PATH=VALUE`, where a parameter's path may be its name alone. */
static bool was_given_as(Location at, const char *path) {
    if (!at.file || at.line) return false;
    size_t given = strcspn(at.file, "="), whole = strlen(path);
    return at.file[given] && given <= whole && !strncmp(at.file, path + whole - given, given);
}

static void warn_of_replaced_values(ThrongWorld *world, const EventSettings *event) {
    if (event->step != 0 || !event->set) return;
    FOR_CHILDREN (entry, event->set) {
        Location at = node_locate(world->root.node, entry->key);
        if (was_given_as(at, entry->key))
            warn_at(&world->stage.log, entry->key_at, "this event replaces `%.200s` before the first step", at.file);
    }
}

bool events_compile(ThrongWorld *world, Error *error) {
    for (Event *event = world->events; event < world->events + world->settings->events.count; event++) {
        const EventSettings *settings = event->part->config;
        warn_of_replaced_values(world, settings);
        if (settings->when &&
            !(event->when = formula_compile(&world->stage, &world->stage.arena, settings->when, false, error)))
            return false;
    }
    return world->model->is_checked || rehearse_sets(world, error);
}

static int compare_lots(const void *a, const void *b) {
    return (*(const uint64_t *)a > *(const uint64_t *)b) - (*(const uint64_t *)a < *(const uint64_t *)b);
}

/* Depends on the seed, the event and the id alone, so variants of a scenario lose the same agents. */
static uint64_t lot_of(RandomKey key, uint32_t id) { return (uint64_t)random_block(key, 0, id, 0).word[0] << 32 | id; }

/* How many sorted numbers are below `limit`, given that it is from `low` to `high`. */
static size_t count_below(const uint64_t *sorted, size_t low, size_t high, uint64_t limit) {
    while (low < high)
        if (sorted[(low + high) / 2] < limit)
            low = (low + high) / 2 + 1;
        else
            high = (low + high) / 2;
    return low;
}

/* The highest lot of the `wanted` lowest in the whole world, found a bit at a time. `lots` are this slab's, sorted. */
static uint64_t last_lot_chosen(const Peers *peers, const uint64_t *lots, size_t count, size_t wanted) {
    uint64_t last = 0;
    size_t below = 0;
    for (uint64_t bit = 1ULL << 63; bit; bit >>= 1) {
        size_t low = count_below(lots, below, count, last | bit);
        if (peers_total(peers, low) < wanted) {
            last |= bit;
            below = low;
        }
    }
    return last;
}

static bool choose_by_lot(const Group *group, const Part *action, uint32_t faults, bool *chosen, Error *error) {
    const Selection *selection = action->config;
    RandomKey key = random_key(group->stage->seed, selection->purpose);
    uint64_t *lots = memory_alloc(group->stage->memory, group->count, sizeof *lots);
    if (!lots) return fail_no_memory(error);
    size_t eligible = 0;
    for (size_t i = 0; i < group->count; i++)
        if ((chosen[i] = !faults || (faults & ~group_faults(group, i)))) lots[eligible++] = lot_of(key, group->id[i]);
    qsort(lots, eligible, sizeof *lots, compare_lots);
    const Peers *peers = group->stage->peers;
    size_t wanted = selection->count != UNSET ? (size_t)selection->count
                                              : (size_t)round(selection->share * (double)peers_total(peers, eligible));
    uint64_t last = last_lot_chosen(peers, lots, eligible, wanted);
    for (size_t i = 0; i < group->count; i++) chosen[i] &= wanted && lot_of(key, group->id[i]) <= last;
    memory_free(group->stage->memory, lots);
    return true;
}

/* `agents` has each agent's id above its index, in order. */
static bool choose_among(const Group *group, const uint64_t *agents, const Node *ids, bool *chosen, Error *error) {
    FOR_ITEMS (item, ids) {
        uint32_t id;
        if (!read_id(group->stage, item, &id, error)) return false;
        size_t at = count_below(agents, 0, group->count, (uint64_t)id << 32);
        bool found = at < group->count && agents[at] >> 32 == id;
        if (found) chosen[(uint32_t)agents[at]] = true;
        if (!peers_total(group->stage->peers, found))
            warn_at(&group->stage->log, item->at, "`%s` has no agent %u now", group->name, id);
    }
    return true;
}

static bool choose_by_id(const Group *group, const Node *ids, bool *chosen, Error *error) {
    uint64_t *agents = memory_alloc(group->stage->memory, group->count, sizeof *agents);
    if (!agents) return fail_no_memory(error);
    for (size_t i = 0; i < group->count; i++) agents[i] = (uint64_t)group->id[i] << 32 | i;
    qsort(agents, group->count, sizeof *agents, compare_lots);
    bool done = choose_among(group, agents, ids, chosen, error);
    memory_free(group->stage->memory, agents);
    return done;
}

/* Gives agents the faults, or with none removes them. */
static bool strike(Stage *stage, const Part *action, uint32_t faults, Error *error) {
    const Selection *selection = action->config;
    Group *group;
    if (!find_group(stage, action, selection->group, &group, error)) return false;
    bool *chosen = memory_alloc(stage->memory, group->count, sizeof *chosen);
    if (!chosen) return fail_no_memory(error);
    bool done = selection->id ? choose_by_id(group, selection->id, chosen, error)
                              : choose_by_lot(group, action, faults, chosen, error);
    for (size_t i = 0; done && faults && i < group->count; i++)
        if (chosen[i]) group_words(group, group->fault_column)[i] |= faults;
    done = done && (!(faults & FAULT_SCRIPT) || script_assign(group_script(group), selection->globals, chosen, error));
    done = done && (faults || world_remove_agents(group, chosen, error));
    memory_free(stage->memory, chosen);
    return done;
}

static bool fire(ThrongWorld *world, const EventSettings *event, Error *error) {
    Stage *stage = &world->stage;
    const Selection *failure = event->fail.config;
    const Addition *addition = event->add.config;
    Group *group;
    for (const Node *entry = event->set ? event->set->first : NULL; entry; entry = entry->next)
        if (!change_make(world, entry->key, entry->key_at, entry, error)) return false;
    return (!event->set || world_configure(world, error)) &&
           (!failure || strike(stage, &event->fail, faults_of(failure), error)) &&
           (!event->remove.config || strike(stage, &event->remove, 0, error)) &&
           (!addition || (find_group(stage, &event->add, addition->group, &group, error) &&
                          world_add_agents(&addition->start, group, (size_t)addition->count, error))) &&
           targets_update(world, error);
}

bool events_fire(ThrongWorld *world, Error *error) {
    int count = world->settings->events.count;
    while (world->events_past < count && world->events[world->events_past].fired) world->events_past++;
    for (Event *event = world->events + world->events_past;
         event < world->events + count && event->soonest <= world->stage.step; event++) {
        if (event->fired) continue;
        const EventSettings *settings = event->part->config;
        double due = settings->step == world->stage.step;
        if (event->when && !formula_evaluate(event->when, moment_now(&world->stage), &due, error)) return false;
        event->fired = expression_is_true(due);
        if (!event->fired) continue;
        event->fired_at = world->stage.step;
        if (!fire(world, settings, error)) return false;
        split_count_agents(world);
    }
    return true;
}
