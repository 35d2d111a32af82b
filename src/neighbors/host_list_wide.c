/* The host's list of neighbours in the usual case. Candidates are met a vector at a time, and each that is seen finds
 * its place in the list by counting those before it, which for a few dozen is far quicker than sorting. */
#include "base/pack_wide.h"
#include "neighbors/host.h"
#include "space/vector_wide.h"

/* Counting costs the square of the length. It is done for a BATCH of vectors at once. */
enum { LONGEST_SORTED = 48 * LANES, LONGEST = 1024, BATCH = 3, ROOM = LONGEST + (BATCH + 1) * LANES };

/* The columns hold floats and integers alike. */
enum { SQUARED, ID, GROUP, OFFSET, VELOCITY = OFFSET + 3, COLUMNS = VELOCITY + 3 };

typedef struct Seen {
    int count;
    _Alignas(4 * LANES) int32_t columns[COLUMNS][ROOM];
    int32_t ranks[LONGEST_SORTED];
} Seen;

#define FOR_COLUMNS_IN(column, dimensions)                                                                             \
    _Pragma("GCC unroll 9") for (int column = 0; column < COLUMNS;                                                     \
                                 column++) if ((dimensions) == 3 || (column != OFFSET + 2 && column != VELOCITY + 2))

/* As box_shortest, down to the sign of a zero. */
WIDE_INLINE Wide shortest(Wide offset, float size) {
    return wide_pick(offset < -size / 2, offset + size, offset - wide_keep(offset > size / 2, wide(size)));
}

WIDE_INLINE Mask is_in_view(const Gaze *gaze, WideVector offset, Wide squared) {
    Wide ahead = vector_dot(vector_from(gaze->facing), offset, 3);
    return ahead * wide_abs(ahead) >= gaze->view_cosine * fabsf(gaze->view_cosine) * squared;
}

/* False if they are more than `most`. */
WIDE_INLINE bool look_at(Seen *seen, const Gaze *gaze, const Group *group, int most, int dimensions) {
    const Box *box = &group->stage->space.box;
    Spans spans;
    gaze_find_spans(gaze, group, &spans);
    float *const position[3] = {group->position[0], group->position[1], group->position[2]};
    float *const velocities[3] = {group->velocity[0], group->velocity[1], group->velocity[2]};
    const uint32_t *id = group->id;
    WideVector from = vector_from(gaze->from);
    Wide limit = wide(gaze->radius * gaze->radius);
    WideInt self = wide_int((int32_t)gaze->self);
    WideInt number = wide_int((int32_t)(group - group->stage->groups));
    bool sees_all_round = gaze->view_cosine < -1 || dot3(gaze->facing, gaze->facing) == 0;
    int count = seen->count;
    for (int i = 0; i < spans.count; i++) {
        const Span span = spans.items[i];
        for (size_t at = span.begin; at < span.end; at += LANES) {
            WideVector offset = vector_subtract(vector_load(position, at, dimensions), from);
            if (spans.wraps) {
                offset.x = shortest(offset.x, box->size[0]);
                offset.y = shortest(offset.y, box->size[1]);
                if (dimensions == 3) offset.z = shortest(offset.z, box->size[2]);
            }
            Wide squared = vector_dot(offset, offset, dimensions);
            WideInt ids = wide_load_int(id + at);
            Mask exists = wide_lane_numbers() < (int32_t)(span.end - at);
            Mask sees = exists & (squared <= limit) & (ids != self);
            if (!sees_all_round) sees &= is_in_view(gaze, offset, squared);
            unsigned bits = wide_bits(sees);
            WideInt lanes = wide_packed_lanes(bits);
            WideVector velocity = vector_load(velocities, at, dimensions);
            const Wide values[COLUMNS] = {squared,  (Wide)ids,  wide(0),    offset.x,  offset.y,
                                          offset.z, velocity.x, velocity.y, velocity.z};
            FOR_COLUMNS_IN(column, dimensions)
            wide_store_int(seen->columns[column] + count,
                           column == GROUP ? number : wide_pack((WideInt)values[column], lanes));
            count += wide_count_bits(bits);
            if (count > most) return false;
        }
    }
    seen->count = count;
    return true;
}

/* Squares order as their bits do, and the lower id takes one off to win a tie. False if two share a rank. */
WIDE_INLINE bool rank_all(Seen *seen, bool breaks_ties) {
    const int32_t *squares = seen->columns[SQUARED];
    const int32_t *ids = seen->columns[ID];
    int count = seen->count;
    WideInt totals = {0};
    for (int at = 0; at < count; at += BATCH * LANES) {
        WideInt ranks[BATCH] = {0};
#pragma GCC unroll 2
        for (int other = 0; other < count; other++)
#pragma GCC unroll 4
            for (int b = 0; b < BATCH; b++) {
                WideInt key = wide_int(squares[other]);
                if (breaks_ties) key += (ids[other] ^ INT32_MIN) < (wide_load_int(ids + at + b * LANES) ^ INT32_MIN);
                ranks[b] -= key < wide_load_int(squares + at + b * LANES);
            }
        for (int b = 0; b < BATCH; b++) {
            wide_store_int(seen->ranks + at + b * LANES, ranks[b]);
            totals += ranks[b] & (wide_lane_numbers() < count - at - b * LANES);
        }
    }
    int total = 0;
    FOR_LANES (lane) total += totals[lane];
    return total == count * (count - 1) / 2;
}

WIDE_INLINE void copy_word(void *to, const int32_t *from) { memcpy(to, from, sizeof *from); }

/* In 2-D it leaves each z as it is, which is 0. */
WIDE_INLINE void write_by_rank(Seen *seen, NeighborArrays out, int dimensions) {
    int count = seen->count;
    int32_t *distances = seen->columns[SQUARED];
    for (int at = 0; at < count; at += LANES)
        wide_store_int(distances + at, (WideInt)wide_sqrt((Wide)wide_load_int(distances + at)));
    for (int i = 0; i < count; i++) {
        int rank = seen->ranks[i];
        copy_word(out.id + rank, seen->columns[ID] + i);
        copy_word(out.group + rank, seen->columns[GROUP] + i);
        copy_word(out.distance + rank, distances + i);
        FOR_AXES (axis, dimensions) copy_word(out.offset[rank] + axis, seen->columns[OFFSET + axis] + i);
        FOR_AXES (axis, dimensions) copy_word(out.velocity[rank] + axis, seen->columns[VELOCITY + axis] + i);
    }
}

/* From a vector for each axis to x, y and z for each lane in turn. */
WIDE_INLINE void store_triples(float *to, const WideInt axes[3], int dimensions) {
#pragma GCC unroll 3
    for (int part = 0; part < 3; part++) {
        WideInt item = wide_lane_numbers() + part * LANES;
        WideInt mixed = {0};
        FOR_AXES (axis, dimensions) mixed |= wide_shuffle(axes[axis], item / 3) & (item % 3 == axis);
        wide_store(to + part * LANES, (Wide)mixed);
    }
}

WIDE_INLINE void write_as_seen(const Seen *seen, NeighborArrays out, int dimensions) {
    for (int at = 0, count = seen->count; at < count; at += LANES) {
        WideInt taken[COLUMNS] = {0};
        FOR_COLUMNS_IN(column, dimensions) taken[column] = wide_load_int(seen->columns[column] + at);
        wide_store_int(out.id + at, taken[ID]);
        wide_store_int(out.group + at, taken[GROUP]);
        wide_store(out.distance + at, wide_sqrt((Wide)taken[SQUARED]));
        store_triples(out.offset[at], taken + OFFSET, dimensions);
        store_triples(out.velocity[at], taken + VELOCITY, dimensions);
    }
}

WIDE_INLINE FewOutcome list_few(NeighborList *list, const Stage *stage, const Gaze *gaze, const bool *watches,
                                int dimensions) {
    Seen seen;
    seen.count = 0;
    int most = gaze->is_unsorted ? LONGEST : LONGEST_SORTED;
    for (int g = 0; g < stage->group_count; g++)
        if (watches[g] && (stage->groups[g].turns || !look_at(&seen, gaze, &stage->groups[g], most, dimensions)))
            return FEW_DECLINED;
    if (!neighbor_list_reserve(list, stage->memory, (size_t)seen.count)) return FEW_LACKED_MEMORY;
    list->shown.count = (size_t)seen.count;
    if (gaze->is_unsorted) {
        write_as_seen(&seen, list->arrays, dimensions);
    } else {
        if (!rank_all(&seen, false)) rank_all(&seen, true);
        write_by_rank(&seen, list->arrays, dimensions);
    }
    return FEW_LISTED;
}

FewOutcome WIDE_NAME(list_few)(NeighborList *list, const Stage *stage, const Gaze *gaze, const bool *watches) {
    if (stage->space.box.dimensions == 2) return list_few(list, stage, gaze, watches, 2);
    return list_few(list, stage, gaze, watches, 3);
}
