#include "agents/recorded.h"

#include <string.h>

/* Room for one more pointer. It doubles whenever the count reaches a power of two. */
static void *with_room(Arena *arena, const void *items, int count) {
    if (count & (count - 1)) return (void *)items;
    void *grown = arena_alloc(arena, count ? 2 * (size_t)count : 1, sizeof(void *));
    return grown && count ? memcpy(grown, items, count * sizeof(void *)) : grown;
}

bool recorded_name(const Component *component, const char *name, Arena *arena, SceneView *scene) {
    GroupView *view = &scene->groups[component->group - component->stage->groups];
    const char **names = with_room(arena, view->column_names, view->column_count);
    if (!names) return false;
    names[view->column_count++] = name;
    view->column_names = names;
    return true;
}

float *recorded_values(const Component *component, Arena *arena, FrameView *frame) {
    GroupFrame *agents = &frame->groups[component->group - component->stage->groups];
    const float **columns = with_room(arena, agents->columns, agents->columns_added);
    float *values = columns ? ARENA_NEW(arena, float, component->group->count) : NULL;
    if (!values) return NULL;
    columns[agents->columns_added++] = values;
    agents->columns = columns;
    return values;
}
