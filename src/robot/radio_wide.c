/* radio_listen for the usual case, a few alike robots in a plane: one neighbour to a lane, and the same bits. */
#include "base/wide.h"
#include "robot/radio.h"

typedef struct Bodies {
    int count;
    float x[PLAIN_LINKS + 2 * MAX_LANES], y[PLAIN_LINKS + 2 * MAX_LANES];
    int32_t id[PLAIN_LINKS + 2 * MAX_LANES];
    uint32_t member[PLAIN_LINKS + 2 * MAX_LANES];
} Bodies;

/* The lanes that are set, in order, and then any. */
WIDE_INLINE WideInt chosen_lanes(unsigned lanes) {
#if LANES == 8
#define LANE_AT(set, lane) (((set) >> (lane)&1U) * (lane) << 4 * __builtin_popcount((set) & ((1U << (lane)) - 1)))
#define SETS_1(s)                                                                                                      \
    (LANE_AT(s, 1) | LANE_AT(s, 2) | LANE_AT(s, 3) | LANE_AT(s, 4) | LANE_AT(s, 5) | LANE_AT(s, 6) | LANE_AT(s, 7))
#define SETS_4(s) SETS_1(s), SETS_1((s) + 1), SETS_1((s) + 2), SETS_1((s) + 3)
#define SETS_16(s) SETS_4(s), SETS_4((s) + 4), SETS_4((s) + 8), SETS_4((s) + 12)
#define SETS_64(s) SETS_16(s), SETS_16((s) + 16), SETS_16((s) + 32), SETS_16((s) + 48)
    static const uint32_t nibbles[256] = {SETS_64(0), SETS_64(64), SETS_64(128), SETS_64(192)};
    return wide_int((int32_t)nibbles[lanes]) >> 4 * wide_lane_numbers() & 7;
#else
    WideInt chosen = {0};
    for (int count = 0; lanes; lanes &= lanes - 1) chosen[count++] = __builtin_ctz(lanes);
    return chosen;
#endif
}

/* As box_shortest, even to the sign of a zero, which an azimuth would show. */
WIDE_INLINE Wide shortest(Wide offset, float size) {
    return wide_pick(offset > size / 2, offset - size, wide_pick(offset < -size / 2, offset + size, offset));
}

/* False if there are too many. */
WIDE_INLINE bool gather(const Crowd *crowd, const float at[3], uint32_t own, float reach, Bodies *bodies) {
    Spans spans;
    cell_index_find(&crowd->index, at, at, reach, &spans);
    const Box *box = crowd->index.box;
    const float *xs = crowd->index.position[0], *ys = crowd->index.position[1];
    int count = 0;
    for (const Span *span = spans.items; span < spans.items + spans.count; span++)
        for (uint32_t first = span->begin; first < span->end; first += LANES) {
            Wide x = wide_load(xs + first) - at[0], y = wide_load(ys + first) - at[1];
            if (spans.wraps) {
                x = shortest(x, box->size[0]);
                y = shortest(y, box->size[1]);
            }
            WideInt id = wide_load_int(crowd->id + first);
            Mask is_near = (x * x + y * y <= reach * reach) & (wide_lane_numbers() < (int32_t)(span->end - first)) &
                           (id != (int32_t)own);
            WideInt lanes = chosen_lanes(wide_bits(is_near));
            wide_store(bodies->x + count, (Wide)wide_shuffle((WideInt)x, lanes));
            wide_store(bodies->y + count, (Wide)wide_shuffle((WideInt)y, lanes));
            wide_store_int(bodies->id + count, wide_shuffle(id, lanes));
            wide_store_int(bodies->member + count, lanes + (int32_t)first);
            count += __builtin_popcount(wide_bits(is_near));
            if (count > PLAIN_LINKS) return false;
        }
    /* The lanes past the last body must hold numbers that are cheap to work with. */
    wide_store(bodies->x + count, wide(1));
    wide_store(bodies->y + count, wide(1));
    wide_store_int(bodies->id + count, wide_int(0));
    bodies->count = count;
    return true;
}

/* Where a body is against the line to a sender. Both are multiplied by the line's length. */
typedef struct Placing {
    Wide aside, along;
} Placing;

WIDE_INLINE Placing placing_of(Wide x, Wide y, Wide to_x, Wide to_y) {
    return (Placing){wide_abs(x * to_y - y * to_x), x * to_x + y * to_y};
}

/* Whether it may cross the line. The sender itself always may. */
WIDE_INLINE Mask is_near_line(Placing body, Wide squared, Wide width) {
    return (body.aside <= width) & (body.along >= -width) & (body.along <= squared + width);
}

/* Whether it surely does. The sender never does. */
WIDE_INLINE Mask is_on_line(Placing body, Wide squared, Wide width) {
    return (body.aside < width) & (body.along > 0) & (body.along < squared);
}

/* The radius within which a body blocks a line however the exact test rounds; 0 if there is none. */
static float core_radius(const Group *group, float range) {
    bool is_in_the_way = group->height == 0 || (antenna_of(group) >= 0 && antenna_of(group) <= group->height);
    return is_in_the_way && group->radius > 1e-3f * range ? 0.99f * group->radius : 0;
}

static bool is_blocked(const Bodies *bodies, const Group *group, int sender, float width) {
    const float x = bodies->x[sender], y = bodies->y[sender];
    const float from[3] = {0, 0, antenna_of(group)}, line[3] = {x, y, 0};
    uint64_t near = 0;
    for (int first = 0; first < bodies->count; first += LANES) {
        Placing body = placing_of(wide_load(bodies->x + first), wide_load(bodies->y + first), wide(x), wide(y));
        Mask is_near = is_near_line(body, wide(x * x + y * y), wide(width));
        near |= (uint64_t)wide_bits(is_near) << first;
    }
    for (near &= (((uint64_t)1 << bodies->count) - 1) & ~((uint64_t)1 << sender); near; near &= near - 1) {
        int other = __builtin_ctzll(near);
        Nearby body = {group, .offset = {bodies->x[other], bodies->y[other]}};
        if (nearby_hit(&body, from, line, 2) < 1) return true;
    }
    return false;
}

int WIDE_NAME(listen_plainly)(const RobotIndex *robots, const Group *group, size_t agent, Link *links) {
    const Crowd *crowd = &robots->crowd;
    const float at[3] = {group->position[0][agent], group->position[1][agent]};
    const float range = robots->longest_range, heading = group_heading(group, agent);
    const float margin = group->devices->radio.occlusion ? 1.01f * group->radius : 0;
    const float core = core_radius(group, range);
    Bodies bodies;
    if (!gather(crowd, at, group->id[agent], range + crowd->widest, &bodies)) return -1;
    const int count = bodies.count;

    float distances[PLAIN_LINKS + MAX_LANES], azimuths[PLAIN_LINKS + MAX_LANES];
    int32_t ranks[PLAIN_LINKS + MAX_LANES];
    uint64_t in_range = 0, doubtful = 0;
    for (int first = 0; first < count; first += LANES) {
        Wide x = wide_load(bodies.x + first), y = wide_load(bodies.y + first);
        Wide squared = x * x + y * y, distance = wide_sqrt(squared), width = margin * distance + margin * margin;
        WideInt id = wide_load_int(bodies.id + first), rank = wide_int(0);
        WideInt near_line = wide_int(0), on_line = wide_int(0);
        for (int other = 0; margin > 0 && other < count; other++) {
            Placing body = placing_of(wide(bodies.x[other]), wide(bodies.y[other]), x, y);
            near_line -= is_near_line(body, squared, width);
            on_line -= is_on_line(body, squared, core * distance);
        }
        for (int other = 0; other < count; other++) rank -= id > bodies.id[other];
        Wide azimuth = wide_atan2(y, x) - heading;
        azimuth =
            wide_pick(azimuth > PI_F, azimuth - 2 * PI_F, wide_pick(azimuth < -PI_F, azimuth + 2 * PI_F, azimuth));
        wide_store(distances + first, distance);
        wide_store(azimuths + first, azimuth);
        wide_store_int(ranks + first, rank);
        in_range |= (uint64_t)wide_bits((distance < range) & (on_line == 0)) << first;
        doubtful |= (uint64_t)wide_bits(near_line > 1) << first;
    }
    for (doubtful &= in_range & (((uint64_t)1 << count) - 1); doubtful; doubtful &= doubtful - 1) {
        int sender = __builtin_ctzll(doubtful);
        if (is_blocked(&bodies, group, sender, margin * distances[sender] + margin * margin))
            in_range &= ~((uint64_t)1 << sender);
    }

    uint8_t by_id[PLAIN_LINKS] = {0};
    for (int i = 0; i < count; i++) by_id[ranks[i]] = (uint8_t)i;
    int heard = 0;
    for (int rank = 0; rank < count; rank++) {
        int i = by_id[rank];
        uint32_t member = bodies.member[i];
        links[heard] = (Link){crowd_group(crowd, member), crowd->agent[member], (uint32_t)bodies.id[i],
                              {bodies.x[i], bodies.y[i]}, distances[i],         azimuths[i]};
        heard += in_range >> i & 1;
    }
    return heard;
}
