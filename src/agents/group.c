#include "agents/stage.h"
#include "base/hash.h"
#include "base/maths.h"

#include <string.h>

static void name_columns(Group *group) {
    int dimensions = group->stage->space.box.dimensions;
    group->id = group->planes[PLANE_ID].now;
    FOR_AXES (axis, dimensions) {
        const Plane *position = &group->planes[PLANE_POSITION + axis], *velocity = position + dimensions;
        group->position[axis] = position->now;
        group->velocity[axis] = velocity->now;
        group->next_position[axis] = position->spare;
        group->next_velocity[axis] = velocity->spare;
    }
}

void group_init(Group *group, Stage *stage, const char *name, Location at) {
    *group = (Group){.stage = stage, .name = name, .at = at, .top_speed = INFINITY, .start_speed = NAN};
    group->top_acceleration = group->top_turn_rate = NAN;
    group->index = (CellIndex){stage->memory, &stage->space.box, stage->simd, stage->threads};
    group->id_column.spec = (ColumnSpec){"id", COLUMN_INTEGER};
    group->position_column.spec = (ColumnSpec){"position", .width = PER_AXIS, .is_buffered = true, .stored = ""};
    group->velocity_column.spec = (ColumnSpec){"velocity", .width = PER_AXIS, .is_buffered = true, .stored = "v"};
    group_append_column(group, &group->id_column);
    group_append_column(group, &group->position_column);
    group_append_column(group, &group->velocity_column);
}

void group_free(Group *group) {
    if (group->block) memory_free(group->stage->memory, group->block);
    cell_index_free(&group->index);
}

float group_heading(const Group *group, size_t agent) {
    if (group->heading_column) return group_floats(group, group->heading_column)[agent];
    return maths_atan2f(group->velocity[1][agent], group->velocity[0][agent]);
}

/* Planes share one block, which huge pages can then cover. They start on different lines within a page, or an agent's
 * values would all compete for one set of the cache. */
static size_t plane_stride(size_t capacity) {
    enum { LINE = 16, PAGE = 1024, STAGGER = 5 * LINE };
    size_t unit = capacity < PAGE ? LINE : PAGE;
    return (capacity + MAX_LANES + unit - 1) / unit * unit + (capacity < PAGE ? 0 : STAGGER);
}

/* Moves the first `kept` places to a new block, in which any further planes are zero. */
static bool move_planes(Group *group, size_t kept, size_t capacity, int plane_count) {
    enum { LINE_BYTES = 64 };
    size_t stride = plane_stride(capacity);
    char *block = memory_alloc(group->stage->memory, 2 * stride * plane_count + LINE_BYTES, sizeof(uint32_t));
    if (!block) return false;
    uint32_t *words = (uint32_t *)(block + -(uintptr_t)block % LINE_BYTES);
    for (int c = 0; c < plane_count; c++) {
        Plane *plane = &group->planes[c];
        if (kept && c < group->plane_count) memcpy(words + c * stride, plane->now, kept * sizeof(uint32_t));
        *plane = (Plane){words + c * stride, words + (plane_count + c) * stride};
    }
    memory_free(group->stage->memory, group->block);
    group->block = block;
    group->capacity = capacity;
    group->sorted = false; /* the index reads the old columns */
    name_columns(group);
    return true;
}

bool group_reserve(Group *group, size_t needed) {
    if (needed <= group->capacity && group->capacity) return true;
    return move_planes(group, group->count, needed + group->capacity / 2 + 1, group->plane_count);
}

const ColumnSpec action_column = {"action", .width = PER_AXIS, .stored = "host.action."};

/* All places are kept, since agents that are being restored wait in them uncounted. */
bool group_add_actions(Group *group, const Component *owner, Error *error) {
    if (group->actions) return true;
    int plane_count = group->plane_count + group->stage->space.box.dimensions;
    if (plane_count > MAX_COLUMNS)
        return fail_at(error, group->at, "`%s` keeps too much state to have room for actions", group->name);
    if (group->block && !move_planes(group, group->capacity, group->capacity, plane_count))
        return fail_no_memory(error);
    group->actions = group_declare(group, (Column){action_column, owner}, error);
    return group->actions;
}

void group_clear_places(const Group *group, size_t count) {
    for (int plane = 0; plane < group->plane_count; plane++)
        memset(group_words(group, plane) + group->count, 0, count * sizeof(uint32_t));
    FOR_COLUMNS (column, group)
        for (int part = 0; column->spec.first != 0 && part < column->width; part++)
            for (size_t i = 0; i < count; i++) column_write(group, column, group->count + i, part, column->spec.first);
}

bool group_add_agents(Group *group, size_t count, Error *error) {
    Stage *stage = group->stage;
    if (count > MAX_AGENTS - group->count || count > UINT32_MAX - stage->next_id)
        return fail(error, THRONG_RUN_FAILED, "`%s` has run out of ids", group->name);
    group->sorted = false;
    if (!group_reserve(group, group->count + count)) return fail_no_memory(error);
    group_clear_places(group, count);
    for (size_t i = 0; i < count; i++) group->id[group->count++] = stage->next_id++;
    return true;
}

void group_remove_agents(Group *group, const bool *removed) {
    size_t kept = 0;
    for (int c = 0; c < group->plane_count; c++) {
        uint32_t *words = group_words(group, c);
        kept = 0;
        for (size_t i = 0; i < group->count; i++)
            if (!removed[i]) memmove(&words[kept++], &words[i], sizeof *words);
    }
    group->count = kept;
    group->reorderings++;
    group->sorted = false;
}

static void swap_buffers(Plane *plane) { *plane = (Plane){plane->spare, plane->now}; }

void group_swap_motion(Group *group) {
    FOR_COLUMNS (column, group)
        if (column->spec.is_buffered)
            FOR_PLANES (plane, column) swap_buffers(&group->planes[plane]);
    name_columns(group);
}

void group_commit_motion(Group *group) {
    group_swap_motion(group);
    group->sorted = false;
}

static void list_planes(const Group *group, Columns *columns) {
    columns->count = group->plane_count;
    for (int plane = 0; plane < columns->count; plane++) {
        columns->from[plane] = group->planes[plane].now;
        columns->to[plane] = group->planes[plane].spare;
    }
}

static void swap_all_buffers(Group *group) {
    for (int plane = 0; plane < group->plane_count; plane++) swap_buffers(&group->planes[plane]);
    name_columns(group);
    group->reorderings++;
}

bool group_sort(Group *group, Error *error) {
    if (group->sorted) return true;
    Columns columns; /* too large to clear in each step of a small world */
    list_planes(group, &columns);
    if (cell_index_deal(&group->index, &columns, group->count)) {
        swap_all_buffers(group);
        list_planes(group, &columns);
    }
    if (!cell_index_sort(&group->index, &columns, group->count)) return fail_no_memory(error);
    swap_all_buffers(group);
    group->sorted = true;
    return true;
}

/* A radix sort, least digit first. */
uint32_t *group_order_by_id(const Group *group, uint32_t *order, uint32_t *spare) {
    enum { DIGIT_BITS = 11, DIGITS = 1 << DIGIT_BITS };
    for (uint32_t i = 0; i < group->count; i++) order[i] = i;
    for (int shift = 0; shift < 32 && group->stage->next_id >> shift; shift += DIGIT_BITS) {
        uint32_t starts[DIGITS + 1] = {0}, *sorted = spare;
        for (size_t i = 0; i < group->count; i++) starts[(group->id[i] >> shift) % DIGITS + 1]++;
        for (int digit = 1; digit < DIGITS; digit++) starts[digit] += starts[digit - 1];
        for (size_t i = 0; i < group->count; i++) sorted[starts[(group->id[order[i]] >> shift) % DIGITS]++] = order[i];
        spare = order;
        order = sorted;
    }
    return order;
}

uint32_t *group_id_order(const Group *group) {
    const Memory *memory = group->stage->memory;
    uint32_t *first = memory_alloc(memory, group->count, sizeof *first);
    uint32_t *second = first ? memory_alloc(memory, group->count, sizeof *second) : NULL;
    uint32_t *order = second ? group_order_by_id(group, first, second) : NULL;
    memory_free(memory, order == first ? second : first);
    return order;
}

/* Until an agent comes or goes, a group's ids have no gaps. */
uint32_t *group_rows(const Group *group) {
    uint32_t *rows = memory_resize(group->stage->memory, NULL, group->count, sizeof *rows);
    if (!rows) return NULL;
    const uint32_t *ids = group->id;
    uint32_t least = UINT32_MAX;
    uint32_t most = 0;
    for (size_t i = 0; i < group->count; i++) {
        least = ids[i] < least ? ids[i] : least;
        most = ids[i] > most ? ids[i] : most;
    }
    if (!group->count || most - least == group->count - 1) {
        for (size_t i = 0; i < group->count; i++) rows[i] = ids[i] - least;
        return rows;
    }
    uint32_t *order = group_id_order(group);
    if (!order) {
        memory_free(group->stage->memory, rows);
        return NULL;
    }
    for (uint32_t row = 0; row < group->count; row++) rows[order[row]] = row;
    memory_free(group->stage->memory, order);
    return rows;
}

void group_arrange(Group *group, const uint32_t *order) {
    for (Plane *plane = group->planes; plane < group->planes + group->plane_count; plane++) {
        for (size_t i = 0; i < group->count; i++)
            memcpy((uint32_t *)plane->spare + i, (const uint32_t *)plane->now + order[i], sizeof *order);
        swap_buffers(plane);
    }
    name_columns(group);
    group->sorted = false;
    group->reorderings++;
}

bool group_arrange_by_id(Group *group) {
    uint32_t *order = group_id_order(group);
    if (!order) return false;
    group_arrange(group, order);
    memory_free(group->stage->memory, order);
    return true;
}

static uint64_t hash_action(uint64_t hash, const Group *group, size_t agent) {
    uint64_t with_action = hash;
    uint32_t any_bits = 0;
    FOR_PLANES (plane, group->actions) {
        uint32_t word;
        memcpy(&word, group_words(group, plane) + agent, sizeof word);
        with_action = hash_add(with_action, word);
        any_bits |= word << 1; /* but the sign's */
    }
    return any_bits ? with_action : hash;
}

uint64_t group_digest(const Group *group) {
    const uint32_t *planes[MAX_COLUMNS];
    int count = 0;
    FOR_COLUMNS (column, group)
        if (column_is_state(column) && !column->spec.only_observes && column != group->actions)
            FOR_PLANES (plane, column) planes[count++] = group_words(group, plane);
    uint64_t digest = 0;
    for (size_t agent = 0; agent < group->count; agent++) {
        uint64_t hash = 0;
        for (int i = 0; i < count; i++) {
            uint32_t word;
            memcpy(&word, planes[i] + agent, sizeof word);
            hash = hash_add(hash, word);
        }
        digest += group->actions ? hash_action(hash, group, agent) : hash;
    }
    return digest;
}
