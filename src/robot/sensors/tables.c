/* Sensors' readings as Buzz tables, each built only if the script reads it. */
#include "base/maths.h"
#include "formation/followers.h"
#include "medium/medium.h"
#include "robot/script.h"
#include "robot/sensors/readings.h"
#include "robot/tasks/offers.h"

static const char *const record_keys[RECORD_COUNT] = {
    [RECORD_VECTOR] = "x y z",
    [RECORD_PLANE_VECTOR] = "x y",
    [RECORD_POSE] = "orientation position",
    [RECORD_ORIENTATION] = "pitch roll yaw",
    [RECORD_RING] = "angle value",
    [RECORD_GROUND] = "offset value",
    [RECORD_SIDES] = "left right",
    [RECORD_WHEELS] = "axis_length covered_distance velocity",
    [RECORD_BATTERY] = "available_charge time_left",
    [RECORD_BLOB] = "angle color distance px py",
    [RECORD_COLOR] = "blue green red",
    [RECORD_NEIGHBOR] = "azimuth distance elevation group offset velocity",
    [RECORD_BACKLOG] = "broadcast swarm total vstig",
    [RECORD_SLOT] = "azimuth distance index position velocity",
    [RECORD_SIGHTING] = "azimuth distance elevation id offset velocity",
    [RECORD_SCAN] = "angle distance",
    [RECORD_MEDIUM] = "state waves",
    [RECORD_WAVE] = "angle distance",
    [RECORD_CLOCK] = CLOCK_KEYS,
    [RECORD_OFFER] = "name",
};

bool sensor_shapes_make(BuzzProgram *program, const BuzzShape *shapes[RECORD_COUNT]) {
    for (int i = 0; i < RECORD_COUNT; i++) {
        shapes[i] = buzz_shape(program, record_keys[i]);
        if (!shapes[i]) return false;
    }
    return true;
}

/* Values are in the order of the record's keys. */
#define RECORD(vm, record, ...) buzz_record(vm, worker_of(vm)->script->shapes[record], (BuzzValue[]){__VA_ARGS__})

static BuzzValue pair(BuzzVm *vm, Record record, float first, float second) {
    return RECORD(vm, record, buzz_float(first), buzz_float(second));
}

static BuzzValue triple(BuzzVm *vm, Record record, const float values[3]) {
    return RECORD(vm, record, buzz_float(values[0]), buzz_float(values[1]), buzz_float(values[2]));
}

static BuzzValue vector_of(BuzzVm *vm, float *const columns[3], size_t agent) {
    float vector[3];
    vector_read(columns, agent, vector);
    return triple(vm, RECORD_VECTOR, vector);
}

static const Group *own_group(const BuzzVm *vm) { return script_group(worker_of(vm)->script); }
static BuzzValue name_of(BuzzVm *vm, const Group *group) { return buzz_string(vm, group->name, strlen(group->name)); }

static NATIVE(pose) {
    size_t agent = worker_of(vm)->agent;
    const Group *group = own_group(vm);
    const Sensors *sensors = &group->devices->sensors;
    float yaw = group_heading(group, agent), position[3];
    vector_read(group->position, agent, position);
    if (sensors->heading_noise > 0) yaw += sensor_error(group, agent, SENSOR_POSE, 3, sensors->heading_noise);
    FOR_AXES (axis, sensors->pose_noise > 0 ? group->stage->space.box.dimensions : 0)
        position[axis] += sensor_error(group, agent, SENSOR_POSE, axis, sensors->pose_noise);
    return RECORD(vm, RECORD_POSE, triple(vm, RECORD_ORIENTATION, (float[]){0, 0, remainderf(yaw, 2 * PI_F)}),
                  triple(vm, RECORD_VECTOR, position));
}

static NATIVE(ring) {
    ScriptWorker *worker = worker_of(vm);
    RingReadings readings;
    if (!(buzz_variant(arguments) == SENSOR_LIGHT ? read_light : read_proximity)(
            &worker->query, &worker->fleet->robots, own_group(vm), worker->agent, &readings))
        return buzz_fail_no_memory(vm);
    BuzzRecords records = buzz_records(vm, worker->script->shapes[RECORD_RING], (size_t)readings.count);
    if (records.first == BUZZ_FAILED) return BUZZ_FAILED;
    BuzzValue items[MAX_RING_SENSORS];
    for (int i = 0; i < readings.count; i++) {
        buzz_record_values(records, i)[0] = buzz_float(readings.angle[i]);
        buzz_record_values(records, i)[1] = buzz_float(readings.value[i]);
        items[i] = buzz_record_at(records, i);
    }
    return buzz_list(vm, items, (size_t)readings.count);
}

static NATIVE(ground) {
    GroundReading readings[GROUND_SENSORS];
    int total = read_ground(own_group(vm), worker_of(vm)->agent, readings);
    BuzzValue list = buzz_table(vm);
    for (int i = 0; i < total; i++) {
        BuzzValue offset = pair(vm, RECORD_PLANE_VECTOR, readings[i].offset[0], readings[i].offset[1]);
        if (!buzz_put(vm, list, buzz_integer(i), RECORD(vm, RECORD_GROUND, offset, buzz_float(readings[i].value))))
            return BUZZ_FAILED;
    }
    return list;
}

static NATIVE(wheels) {
    WheelsReading reading = read_wheels(own_group(vm), worker_of(vm)->agent);
    return RECORD(vm, RECORD_WHEELS, buzz_float(reading.axis_length),
                  pair(vm, RECORD_SIDES, reading.covered_distance[0], reading.covered_distance[1]),
                  pair(vm, RECORD_SIDES, reading.velocity[0], reading.velocity[1]));
}

static NATIVE(battery) {
    BatteryReading reading = read_battery(own_group(vm), worker_of(vm)->turn.step);
    return pair(vm, RECORD_BATTERY, reading.available_charge, reading.time_left);
}

static NATIVE(blobs) {
    ScriptWorker *worker = worker_of(vm);
    Blob *seen = NULL;
    size_t total = 0;
    bool has_pixels = own_group(vm)->devices->sensors.camera != CAMERA_AROUND;
    if (worker->instance->has_camera_on &&
        !read_blobs(&worker->query, &worker->fleet->robots, own_group(vm), worker->agent, &seen, &total))
        return buzz_fail_no_memory(vm);
    BuzzValue list = buzz_table(vm);
    for (size_t i = 0; i < total; i++) {
        int32_t rgb = (int32_t)seen[i].color;
        BuzzValue color = RECORD(vm, RECORD_COLOR, buzz_integer(rgb & 255), buzz_integer(rgb >> 8 & 255),
                                 buzz_integer(rgb >> 16 & 255));
        BuzzValue blob =
            RECORD(vm, RECORD_BLOB, buzz_float(seen[i].angle), color, buzz_float(seen[i].distance),
                   has_pixels ? buzz_integer(seen[i].px) : BUZZ_NIL, has_pixels ? buzz_integer(seen[i].py) : BUZZ_NIL);
        if (!buzz_put(vm, list, buzz_integer((int32_t)i), blob)) return BUZZ_FAILED;
    }
    return list;
}

static BuzzValue fail_without_medium(BuzzVm *vm) {
    return buzz_fail(vm, "this world has no medium: add `medium: {cell: 1}` to the scenario");
}

/* The way to the centre of a cell, as other sensors give it: in radians from the heading, and in centimetres. */
static BuzzValue way_to_cell(BuzzVm *vm, const Medium *medium, const float position[3], Cell cell) {
    const Box *box = &own_group(vm)->stage->space.box;
    float x = box_shortest(box, 0, (float)grid_center(&medium->grid, 0, cell.x) - position[0]);
    float y = box_shortest(box, 1, (float)grid_center(&medium->grid, 1, cell.y) - position[1]);
    float angle = remainderf(maths_atan2f(y, x) - group_heading(own_group(vm), worker_of(vm)->agent), 2 * PI_F);
    return pair(vm, RECORD_WAVE, angle, 100 * sqrtf(x * x + y * y));
}

static NATIVE(sense_medium) {
    const Medium *medium = stage_medium(own_group(vm)->stage);
    if (!medium) return fail_without_medium(vm);
    float position[3];
    vector_read(own_group(vm)->position, worker_of(vm)->agent, position);
    Cell here, cell;
    BuzzValue waves = buzz_table(vm);
    if (!medium_cell_at(medium, position, &here)) return RECORD(vm, RECORD_MEDIUM, buzz_integer(0), waves);
    unsigned excited = lattice_excited_neighbors(&medium->lattice, here.x, here.y);
    for (int listed = 0; excited; excited &= excited - 1) {
        medium_neighbor(medium, here, __builtin_ctz(excited), &cell);
        if (!buzz_put(vm, waves, buzz_integer(listed++), way_to_cell(vm, medium, position, cell))) return BUZZ_FAILED;
    }
    return RECORD(vm, RECORD_MEDIUM, buzz_integer(lattice_state(&medium->lattice, here.x, here.y)), waves);
}

static NATIVE(emit_to_medium) {
    Medium *medium = stage_medium(own_group(vm)->stage);
    if (!medium) return fail_without_medium(vm);
    float position[3];
    vector_read(own_group(vm)->position, worker_of(vm)->agent, position);
    Cell here;
    if (medium_cell_at(medium, position, &here)) medium_emit(medium, here);
    return BUZZ_NIL;
}

static NATIVE(own_velocity) { return vector_of(vm, own_group(vm)->velocity, worker_of(vm)->agent); }

static NATIVE(own_energy) {
    const Column *energy = worker_of(vm)->script->energy;
    return energy ? buzz_float((float)column_read(own_group(vm), energy, worker_of(vm)->agent, 0)) : BUZZ_NIL;
}

static NATIVE(group_name) { return name_of(vm, own_group(vm)); }

static BuzzValue narrowed(BuzzVm *vm, const double vector[3]) {
    return triple(vm, RECORD_VECTOR, (float[]){(float)vector[0], (float)vector[1], (float)vector[2]});
}

static NATIVE(own_slot) {
    size_t agent = worker_of(vm)->agent;
    const Follower *follower = group_follower(own_group(vm));
    int slot = follower ? follower_slot(follower, agent) : -1;
    if (slot < 0) return BUZZ_NIL;
    double offset[3];
    follower_offset(follower, agent, slot, offset);
    double azimuth = remainder(maths_atan2(offset[1], offset[0]) - group_heading(own_group(vm), agent), 2 * PI);
    double distance = sqrt(offset[0] * offset[0] + offset[1] * offset[1] + offset[2] * offset[2]);
    return RECORD(vm, RECORD_SLOT, buzz_float((float)azimuth), buzz_float((float)(100 * distance)),
                  buzz_integer(slot - follower->part->first_agent + 1),
                  narrowed(vm, follower->formation->positions[slot]),
                  narrowed(vm, follower->formation->velocities[slot]));
}

static NATIVE(message_queue) {
    const ScriptInstance *instance = worker_of(vm)->instance;
    if (!instance->has_sent) return BUZZ_NIL;
    const uint32_t *left = instance->backlog;
    return RECORD(vm, RECORD_BACKLOG, buzz_integer((int32_t)left[0]), buzz_integer((int32_t)left[2]),
                  buzz_integer((int32_t)(left[0] + left[1] + left[2])), buzz_integer((int32_t)left[1]));
}

/* In the order of the record's keys. */
enum { NEIGHBOR_AZIMUTH, NEIGHBOR_DISTANCE, NEIGHBOR_ELEVATION, NEIGHBOR_GROUP, NEIGHBOR_OFFSET, NEIGHBOR_VELOCITY };

static inline bool add_neighbor_vectors(BuzzVm *vm, BuzzRecords tables, int field) {
    const ScriptWorker *worker = worker_of(vm);
    const size_t count = worker->turn.neighbor_count;
    BuzzRecords vectors = buzz_records(vm, worker->script->shapes[RECORD_VECTOR], count);
    if (vectors.first == BUZZ_FAILED) return false;
    for (size_t i = 0; i < count; i++) {
        const Link *link = &worker->links[i];
        BuzzValue *values = buzz_record_values(vectors, i);
        FOR_AXES (axis, 3) {
            const float *velocities = link->group->velocity[axis];
            values[axis] = buzz_float(field == NEIGHBOR_OFFSET ? link->offset[axis]
                                      : velocities             ? velocities[link->agent]
                                                               : 0);
        }
        buzz_record_values(tables, i)[field] = buzz_record_at(vectors, i);
    }
    return true;
}

static bool add_neighbor_groups(BuzzVm *vm, BuzzRecords tables) {
    const ScriptWorker *worker = worker_of(vm);
    for (size_t i = 0; i < worker->turn.neighbor_count; i++) {
        BuzzValue name = name_of(vm, worker->links[i].group);
        if (name == BUZZ_FAILED) return false;
        buzz_record_values(tables, i)[NEIGHBOR_GROUP] = name;
    }
    return true;
}

BuzzRecords neighbor_tables(BuzzVm *vm) {
    const ScriptWorker *worker = worker_of(vm);
    const Script *script = worker->script;
    const size_t count = worker->turn.neighbor_count;
    const bool has_bearings = !script_group(script)->devices->lacks_bearings;
    BuzzRecords tables = buzz_records(vm, script->shapes[RECORD_NEIGHBOR], count);
    if (tables.first == BUZZ_FAILED) return tables;
    for (size_t i = 0; i < count; i++) {
        const BuzzNeighbor *neighbor = &worker->neighbors[i];
        BuzzValue *values = buzz_record_values(tables, i);
        values[NEIGHBOR_AZIMUTH] = has_bearings ? buzz_float(neighbor->azimuth) : BUZZ_NIL;
        values[NEIGHBOR_DISTANCE] = buzz_float(neighbor->distance);
        values[NEIGHBOR_ELEVATION] = has_bearings ? buzz_float(neighbor->elevation) : BUZZ_NIL;
        values[NEIGHBOR_GROUP] = values[NEIGHBOR_OFFSET] = values[NEIGHBOR_VELOCITY] = BUZZ_NIL;
    }
    bool is_whole = (!script->tells_group || add_neighbor_groups(vm, tables)) &&
                    (!has_bearings || !script->tells_offset || add_neighbor_vectors(vm, tables, NEIGHBOR_OFFSET)) &&
                    (!has_bearings || !script->tells_velocity || add_neighbor_vectors(vm, tables, NEIGHBOR_VELOCITY));
    return is_whole ? tables : (BuzzRecords){BUZZ_FAILED};
}

enum { SENSOR = BUZZ_LAZY | BUZZ_SENSOR };

/* Those that a group may lack come first, by their Sensor number. */
const BuzzNative sensor_natives[] = {
    [SENSOR_POSE] = {"pose", "", pose, SENSOR},
    [SENSOR_PROXIMITY] = {"proximity", "", ring, SENSOR, SENSOR_PROXIMITY},
    [SENSOR_LIGHT] = {"light", "", ring, SENSOR, SENSOR_LIGHT},
    [SENSOR_GROUND] = {"ground", "", ground, SENSOR},
    [SENSOR_WHEELS] = {"wheels", "", wheels, SENSOR},
    [SENSOR_BATTERY] = {"battery", "", battery, SENSOR},
    [SENSOR_BLOBS] = {"blobs", "", blobs, SENSOR},
    [SENSOR_LIDAR] = {"lidar", "", lidar_table, SENSOR | BUZZ_YIELDS},
    [SENSOR_ULTRASOUND] = {"ultrasound", "", ultrasound_table, SENSOR | BUZZ_YIELDS},
    {"velocity", "", own_velocity, SENSOR | BUZZ_YIELDS},
    {"slot", "", own_slot, SENSOR | BUZZ_YIELDS},
    {"energy", "", own_energy, SENSOR | BUZZ_YIELDS},
    {"group", "", group_name, BUZZ_LAZY | BUZZ_YIELDS},
    {"medium.sense", "", sense_medium, BUZZ_YIELDS},
    {"medium.emit", "", emit_to_medium, BUZZ_YIELDS},
    {"debug.msgqueue", "", message_queue, BUZZ_LAZY | BUZZ_YIELDS},
    {0},
};
