/* Starts that list their agents, in the scenario or in a CSV file. */
#include "base/csv.h"
#include "scenario/start.h"
#include "settings/value.h"

#include <string.h>

static const ListedAgent nothing_given = {{0}, {NAN, NAN, NAN}, NAN};

static bool add_listed(Start *start, const Stage *stage, ListedAgent agent, Location at, Error *error) {
    const Box *box = &stage->space.box;
    FOR_AXES (axis, 3) {
        float x = agent.position[axis];
        if (fabsf(x) > LARGEST_STATE || fabsf(agent.velocity[axis]) > LARGEST_STATE || isinf(agent.heading))
            return fail_at(error, at, "this agent has a number beyond 1e18");
        if (axis < box->dimensions && box->edges == EDGES_WALLS && (x < box->low[axis] || x > box->high[axis]))
            return fail_at(error, at, "this position is outside the walls, which are at %c = %g and %g", "xyz"[axis],
                           box -> low[axis], box -> high[axis]);
        if (axis == box->dimensions && (x != 0 || fabsf(agent.velocity[axis]) > 0))
            return fail_at(error, at, "this agent has a z, but the world is 2-D");
    }
    if (!RESERVE(stage->memory, start->listed, start->listed_capacity, start->listed_count + 1))
        return fail_no_memory(error);
    start->listed[start->listed_count++] = agent;
    return true;
}

static bool read_vector(const Stage *stage, const Node *node, const char *what, float out[3], Error *error) {
    Vector vector;
    if (!value_vector(stage->memory, node, what, &vector, error) || !stage_check_vector(stage, vector, node->at, error))
        return false;
    FOR_AXES (axis, 3) out[axis] = (float)vector.v[axis];
    return true;
}

static bool check_list(const Node *list, int count, Error *error) {
    if (!list) return true;
    if (list->type != NODE_LIST)
        return fail_at(error, list->at, "`%s` must be a list, not %s", list->key, node_describe(list));
    return list->count == count ||
           fail_at(error, list->at, "`%s` has %d items but `positions` has %d", list->key, list->count, count);
}

bool start_read_lists(Start *start, const Group *group, Error *error) {
    const Stage *stage = group->stage;
    int count = start->positions->count;
    if (!check_list(start->positions, count, error) || !check_list(start->velocities, count, error) ||
        !check_list(start->headings, count, error))
        return false;
    const Node *velocity = start->velocities ? start->velocities->first : NULL;
    const Node *heading = start->headings ? start->headings->first : NULL;
    if (velocity && heading && !group->heading_column)
        return fail_at(error, start->headings->key_at,
                       "this body faces the way it moves: give `velocities` or `headings`");
    FOR_CHILDREN (position, start->positions) {
        ListedAgent agent = nothing_given;
        double angle = NAN;
        if (!read_vector(stage, position, "positions", agent.position, error) ||
            (velocity && !read_vector(stage, velocity, "velocities", agent.velocity, error)) ||
            (heading && !value_number(stage->memory, heading, "headings", &angle, error)))
            return false;
        agent.heading = (float)angle;
        if (!add_listed(start, stage, agent, position->at, error)) return false;
        velocity = velocity ? velocity->next : NULL, heading = heading ? heading->next : NULL;
    }
    return true;
}

enum { X, Y, Z, VX, VY, VZ, HEADING, STEP, NUMBER_COLUMNS };
static const char *const column_names[NUMBER_COLUMNS] = {"x", "y", "z", "vx", "vy", "vz", "heading", "step"};

typedef struct Table {
    Csv csv;
    int columns[NUMBER_COLUMNS], group_column;
    double last_step;
} Table;

static bool read_row(Start *start, const Stage *stage, Table *table, Error *error) {
    double values[NUMBER_COLUMNS] = {[HEADING] = NAN};
    if (table->columns[VX] < 0) values[VX] = values[VY] = values[VZ] = NAN;
    for (int c = 0; c < NUMBER_COLUMNS; c++) {
        bool may_be_blank = c == Z || c == VZ || c == HEADING;
        if (table->columns[c] < 0 || (may_be_blank && !csv_text(&table->csv, table->columns[c])[0])) continue;
        if (!csv_number(&table->csv, table->columns[c], &values[c], error)) return false;
    }
    if (values[STEP] < table->last_step) return true;
    if (values[STEP] > table->last_step) table->last_step = values[STEP], start->listed_count = 0;
    ListedAgent agent = {.heading = (float)values[HEADING]};
    FOR_AXES (axis, 3) agent.position[axis] = (float)values[X + axis], agent.velocity[axis] = (float)values[VX + axis];
    return add_listed(start, stage, agent, csv_at(&table->csv, table->columns[X]), error);
}

static bool find_columns(Table *table, Error *error) {
    for (int c = 0; c < NUMBER_COLUMNS; c++) table->columns[c] = csv_column(&table->csv, column_names[c]);
    table->group_column = csv_column(&table->csv, "group");
    bool has_velocity = table->columns[VX] >= 0 || table->columns[VY] >= 0 || table->columns[VZ] >= 0;
    for (int c = 0; c < NUMBER_COLUMNS; c++)
        if (table->columns[c] < 0 && (c == Y || (has_velocity && (c == VX || c == VY))))
            return fail_at(error, (Location){table->csv.path, table->csv.header.cells[0].line, 1},
                           "the header has no column `%s`", column_names[c]);
    return true;
}

/* An exported name that a spreadsheet would take for a formula has an apostrophe before it. */
static bool is_named(const char *cell, const char *name) {
    return !strcmp(cell, name) || (cell[0] == '\'' && !strcmp(cell + 1, name));
}

/* Until a row names the group, rows are taken for as long as they all name one other: a file of one group suits any. */
static bool read_rows(Start *start, const Group *group, Table *table, Text *other, Error *error) {
    bool found, named = table->group_column < 0, several_others = false;
    while (csv_next(&table->csv, &found, error)) {
        if (!found && (named || !several_others)) return true;
        if (!found)
            return fail_at(error, part_at(start->owner, "start.file"), "`%s` has several groups, and none is `%s`",
                           start->file, group->name);
        const char *name = csv_text(&table->csv, table->group_column);
        bool mine = table->group_column < 0 || is_named(name, group->name);
        if (mine && !named) named = true, start->listed_count = 0, table->last_step = -INFINITY;
        if (!other->bytes) text_add(other, name);
        if (other->failed) return fail_no_memory(error);
        several_others |= strcmp(name, other->bytes) != 0;
        if ((mine || (!named && !several_others)) && !read_row(start, group->stage, table, error)) return false;
    }
    return false;
}

bool start_read_file(Start *start, const Group *group, Error *error) {
    const Memory *memory = group->stage->memory;
    Table table = {.last_step = -INFINITY};
    Text other = {.memory = memory};
    bool read = csv_open(&table.csv, memory, start->file, part_at(start->owner, "start.file"), "x", error) &&
                find_columns(&table, error) && read_rows(start, group, &table, &other, error);
    if (read && !start->listed_count)
        read = fail_at(error, (Location){start->file, table.csv.header.cells[0].line, 1}, "no rows follow the header");
    csv_close(&table.csv);
    text_free(&other);
    return read;
}
