/* The scenario's events that have fired, in words. */
#include "api/result.h"
#include "base/number.h"
#include "settings/yaml.h"
#include "world/world.h"

#include <inttypes.h>
#include <stdlib.h>

static const char *joint(const Text *text) { return text->length ? "; " : ""; }

/* An event may leave out the name of the only group. */
static const char *group_name(const Stage *stage, const Node *named) {
    return named ? named->text : stage->groups->name;
}

static void add_selection(Text *text, const Stage *stage, const Part *action) {
    const Selection *selection = action->config;
    if (!selection) return;
    text_printf(text, "%s%s ", joint(text), action->name);
    if (selection->id) {
        text_add(text, "id ");
        yaml_write(selection->id, true, text);
    } else if (selection->count != UNSET) {
        text_printf(text, "%" PRId64, selection->count);
    } else {
        text_printf(text, "a share %s", number_text(selection->share).text);
    }
    text_printf(text, " of %s", group_name(stage, selection->group));
}

static const char *describe_actions(Arena *arena, const Stage *stage, const EventSettings *event) {
    const Addition *addition = event->add.config;
    Text text = {.memory = arena->memory};
    for (const Node *entry = event->set ? event->set->first : NULL; entry; entry = entry->next) {
        text_printf(&text, "%s%s = ", joint(&text), entry->key);
        yaml_write(entry, true, &text);
    }
    add_selection(&text, stage, &event->fail);
    add_selection(&text, stage, &event->remove);
    if (addition)
        text_printf(&text, "%sadd %" PRId64 " to %s", joint(&text), addition->count,
                    group_name(stage, addition->group));
    const char *copy = text.failed ? NULL : arena_copy(arena, text_string(&text));
    text_free(&text);
    return copy;
}

static int compare_events(const void *a, const void *b) {
    const ThrongEvent *first = *(const ThrongEvent *const *)a, *second = *(const ThrongEvent *const *)b;
    if (first->step != second->step) return first->step < second->step ? -1 : 1;
    return first->index - second->index;
}

static bool list_fired(const ThrongWorld *world, const ThrongEvent **list) {
    Arena *arena = result_arena(list);
    size_t count = 0;
    for (int i = 0; i < world->settings->events.count; i++) {
        const Event *event = &world->events[i];
        if (!event->fired || event->fired_at < 0) continue;
        ThrongEvent *told = ARENA_NEW(arena, ThrongEvent, 1);
        if (!told) return false;
        *told = (ThrongEvent){i, event->fired_at, describe_actions(arena, &world->stage, event->part->config)};
        if (!told->actions) return false;
        list[count++] = told;
    }
    qsort(list, count, sizeof(const ThrongEvent *), compare_events);
    return true;
}

ThrongStatus throng_world_events(const ThrongWorld *world, const ThrongEvent *const **events, ThrongError *error) {
    WITH_ERROR(error);
    const size_t most = (size_t)world->settings->events.count;
    const ThrongEvent **list = result_new(world->stage.memory, (most + 1) * sizeof(const ThrongEvent *));
    *events = result_finish(list, list && list_fired(world, list), error);
    return status_of(*events, error);
}
