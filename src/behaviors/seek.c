/* `seek`; `pursue`, which is seeking where the quarry will be; and `arrive`, which is seeking so as to stop there. */
#include "agents/target_index.h"
#include "behaviors/approach_wide.h"
#include "neighbors/pairs_wide.h"

typedef struct Seek {
    Sighted sighted;
    const Node *target;
    double horizon, speed, slowing;
    Approach approach;
    Target *points;
    Request reach;
    const Request *nearest;
} Seek;

/* The nearest quarry so far. Its rank is its id plus one, so that zeroed rows mean none. */
typedef struct Nearest {
    WideVector offset, velocity;
    Wide squared;
    WideInt rank;
} Nearest;

enum { ROW_OFFSET = 0, ROW_VELOCITY = 3, ROW_SQUARED = 6, ROW_RANK, ROWS };

WIDE_INLINE Nearest nearest_load(float *row) {
    return (Nearest){rows_load(row + ROW_OFFSET * ROW_FLOATS, 3), rows_load(row + ROW_VELOCITY * ROW_FLOATS, 3),
                     wide_load(row + ROW_SQUARED * ROW_FLOATS), wide_load_int(row + ROW_RANK * ROW_FLOATS)};
}

WIDE_INLINE void nearest_store(float *row, Nearest nearest) {
    rows_store(row + ROW_OFFSET * ROW_FLOATS, nearest.offset, 3);
    rows_store(row + ROW_VELOCITY * ROW_FLOATS, nearest.velocity, 3);
    wide_store(row + ROW_SQUARED * ROW_FLOATS, nearest.squared);
    wide_store_int(row + ROW_RANK * ROW_FLOATS, nearest.rank);
}

WIDE_INLINE void nearest_offer(Nearest *nearest, Mask sees, Pair pair, WideVector velocity, uint32_t id) {
    WideInt rank = wide_int((int32_t)(id + 1));
    Mask wins_tie = (pair.squared == nearest->squared) & ((rank ^ INT32_MIN) < (nearest->rank ^ INT32_MIN));
    Mask nearer = sees & ((nearest->rank == 0) | (pair.squared < nearest->squared) | wins_tie);
    *nearest =
        (Nearest){vector_pick(nearer, pair.offset, nearest->offset), vector_pick(nearer, velocity, nearest->velocity),
                  wide_pick(nearer, pair.squared, nearest->squared), wide_pick_int(nearer, rank, nearest->rank)};
}

static void law(const Request *request, const Block *block) {
    int dimensions = block->box->dimensions;
    Nearest nearest = nearest_load(law_row(request, block, 0));
    for (int i = 0; i < block->candidate_count; i++) {
        Mask sees;
        Pair pair = law_pair(request, block, i, &sees, dimensions);
        uint32_t candidate = block->candidates[i];
        nearest_offer(&nearest, sees, pair, vector_spread(block->watched->velocity, candidate, dimensions),
                      block->watched->id[candidate]);
    }
    nearest_store(law_row(request, block, 0), nearest);
}

static bool configure(Component *behavior, Error *error) {
    Seek *self = behavior->self;
    Group *group;
    if (!stage_find(behavior->stage, self->target, &group, &self->points, error) ||
        !request_begin(behavior, &self->reach, error))
        return false;
    if (!group) {
        self->reach.radius = (float)number_or(self->sighted.radius, INFINITY);
        return self->reach.view_cosine >= -1 || target_expect_searches(self->points, behavior->stage, error);
    }
    self->reach.law = law;
    self->reach.law_rows = ROWS;
    return request_watch(behavior, &self->reach, group, error) &&
           request_submit(behavior, self->reach, &self->nearest, error);
}

/* For a whole tile: what a target's index has found. */
typedef struct Found {
    uint32_t points[ROW_FLOATS];
    float places[3][ROW_FLOATS];
} Found;

static bool uses_index(const Seek *self) { return self->points && self->points->index && self->reach.view_cosine < -1; }

static void look_up_points(const Seek *self, const Tile *tile, Found *found) {
    PointSearch search = {.count = tile->count, self->reach.radius, found->points};
    FOR_AXES (axis, tile_dimensions(tile)) {
        search.from[axis] = tile->group->position[axis] + tile->begin;
        search.places[axis] = found->places[axis];
    }
    WIDE_NAME(find_nearest_points)(self->points->index, tile_box(tile), &search);
}

static Nearest nearest_found(const Seek *self, const Tile *tile, int at, Found *found, bool wants_velocity) {
    const Box *box = tile_box(tile);
    WideVector places =
        vector_load((float *const[3]){found->places[0], found->places[1], found->places[2]}, at, box->dimensions);
    Nearest nearest = {.rank = wide_load_int(found->points + at) + 1};
    nearest.offset =
        vector_keep(nearest.rank != 0, vector_between(box, tile_position(tile, at, box->dimensions), places));
    nearest.squared = vector_dot(nearest.offset, nearest.offset, box->dimensions);
    for (unsigned lanes = wants_velocity ? wide_bits(nearest.rank != 0) : 0; lanes; lanes &= lanes - 1) {
        int lane = __builtin_ctz(lanes);
        const double *v = self->points->velocity[found->points[at + lane]];
        vector_set_lane(&nearest.velocity, lane, (float[3]){(float)v[0], (float)v[1], (float)v[2]});
    }
    return nearest;
}

static Nearest nearest_point(const Seek *self, const Tile *tile, int at) {
    Block block = block_for_points(tile, at, &self->reach);
    Nearest nearest = {0};
    for (size_t k = 0; k < self->points->count; k++) {
        Mask sees;
        Pair pair = point_pair(&self->reach, &block, self->points->position[k], &sees);
        const double *v = self->points->velocity[k];
        nearest_offer(&nearest, sees, pair, vector_from((float[3]){(float)v[0], (float)v[1], (float)v[2]}),
                      (uint32_t)k);
    }
    return nearest;
}

/* The quarry is taken to keep its velocity for as long as the pursuer would need to get where it is now. */
WIDE_INLINE WideVector lead(const Seek *self, const Tile *tile, int at, Nearest nearest, int dimensions) {
    float top_speed = tile->group->top_speed;
    Wide speed = isinf(top_speed) ? vector_length(tile_velocity(tile, at, dimensions), dimensions) : wide(top_speed);
    Wide time = wide_min(wide_sqrt(nearest.squared) / speed, wide((float)number_or(self->horizon, INFINITY)));
    return vector_add(nearest.offset, vector_scale(nearest.velocity, wide_keep(speed > 0, time)));
}

static Nearest nearest_quarry(const Seek *self, const Tile *tile, int at, Found *found, bool wants_velocity) {
    if (uses_index(self)) return nearest_found(self, tile, at, found, wants_velocity);
    return self->points ? nearest_point(self, tile, at) : nearest_load(tile_row(tile, self->nearest, SUM_LAW, 0) + at);
}

static void steer(const Component *behavior, const Tile *tile, bool leads) {
    const Seek *self = behavior->self;
    int dimensions = tile_dimensions(tile);
    Found found;
    if (uses_index(self)) look_up_points(self, tile, &found);
    FOR_BLOCKS (at, tile) {
        Nearest nearest = nearest_quarry(self, tile, at, &found, leads);
        WideVector aim = leads ? lead(self, tile, at, nearest, dimensions) : nearest.offset;
        tile_steer(tile, behavior, at, vector_unit(aim, dimensions), dimensions);
    }
}

static void seek(const Component *behavior, const Tile *tile) { steer(behavior, tile, false); }
static void pursue(const Component *behavior, const Tile *tile) { steer(behavior, tile, true); }

static bool configure_arrive(Component *behavior, Error *error) {
    Seek *self = behavior->self;
    return configure(behavior, error) && approach_plan(behavior, self->speed, self->slowing, &self->approach, error);
}

static void arrive(const Component *behavior, const Tile *tile) {
    const Seek *self = behavior->self;
    int dimensions = tile_dimensions(tile);
    Found found;
    if (uses_index(self)) look_up_points(self, tile, &found);
    FOR_BLOCKS (at, tile) {
        Nearest nearest = nearest_quarry(self, tile, at, &found, true);
        WideVector steering =
            approach_steering(&self->approach, tile, at, nearest.offset, nearest.velocity, dimensions);
        tile_steer(tile, behavior, at, vector_keep(nearest.rank != 0, steering), dimensions);
    }
}

static const Setting seek_settings[] = {
    {SETTING(Seek, target, NODE), NULL, "a target, seen at any distance without a `radius`, or a group",
     .required = true, .live = true, .form = "name"},
    {0},
};

static const Setting pursue_settings[] = {
    {SETTING(Seek, horizon, NUMBER), NULL, "the longest time to look ahead", AT_LEAST(0), .live = true},
    {0},
};

static const Setting arrive_settings[] = {
    {SETTING(Seek, speed, NUMBER), NULL, "the speed at which it closes in; the body's top speed by default",
     BETWEEN(0, 1e18), .live = true},
    {SETTING(Seek, slowing, NUMBER), NULL,
     "the distance at which it begins to slow; by default what the body's limits need", ABOVE_UP_TO(0, 1e18),
     .live = true},
    {0},
};

const ComponentKind WIDE_NAME(behavior_seek) = {
    {"seek", "The unit vector to the nearest point of a target, or the nearest member in range of a group.",
     seek_settings, sizeof(Seek), &sighted_schema},
    .configure = configure,
    .run = seek,
};

const ComponentKind WIDE_NAME(behavior_pursue) = {
    {"pursue", "As `seek`, but to where the quarry will be after the time that it takes to get to where it is.",
     pursue_settings, sizeof(Seek), &WIDE_NAME(behavior_seek).schema},
    .configure = configure,
    .run = pursue,
};

const ComponentKind WIDE_NAME(behavior_arrive) = {
    {"arrive", "Makes for what `seek` would, but slows so as to stop there, or to keep pace if it moves.",
     arrive_settings, sizeof(Seek), &WIDE_NAME(behavior_seek).schema},
    .configure = configure_arrive,
    .run = arrive,
};

const ComponentKind WIDE_NAME(behavior_touch_seek) = {
    {"touch_seek", "A dormant `seek` that every group has, which a touch in the viewer wakes.", NULL, sizeof(Seek),
     &WIDE_NAME(behavior_seek).schema, .preset = (const char *const[][2]){{"weight", "0"}, {"target", "pointer"}, {0}}},
    .suits_walkers = true,
    .configure = configure,
    .run = seek,
};
