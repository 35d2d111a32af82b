/* What a robot's `<controller>` gives its group: wheels, radio, sensors and the script. */
#include "base/maths.h"
#include "base/names.h"
#include "base/number.h"
#include "base/suggest.h"
#include "scenario/argos/experiment.h"

#include <string.h>

typedef struct Controller {
    const Element *element;
    const char *script; /* NULL if it has none */
    Location script_at;
    struct Controller *next;
} Controller;

static bool ends_with(const char *text, const char *ending) {
    return strlen(text) >= strlen(ending) && !strcmp(text + strlen(text) - strlen(ending), ending);
}

static bool is_stock(const Element *controller) {
    static const char *const stock[] = {"buzz_controller_footbot", "buzz_controller_kheperaiv", "buzz_controller_spiri",
                                        "buzz_controller_eyebot"};
    for (size_t i = 0; i < COUNT_OF(stock); i++)
        if (!strcmp(controller->name, stock[i])) return true;
    return false;
}

static bool is_lua(const Element *controller) { return !strcmp(controller->name, "lua_controller"); }

/* Why a controller gives no Buzz script. */
static const char *lack_of_script(const Element *controller) {
    if (is_lua(controller)) return "runs a Lua script, which Throng cannot";
    if (is_stock(controller)) return "has no `bytecode_file`";
    return "has no `bytecode_file`, so it is taken for a C++ controller, which Throng cannot run";
}

static Element *find_controller(Experiment *experiment, const Element *robot) {
    const Element *choice = required_child(experiment, robot, "controller");
    const Attribute *config = xml_attribute(choice, "config");
    Suggestion suggestion = {.typed = config ? config->value : ""};
    FOR_ELEMENTS (controller, experiment->controllers) {
        if (!strcmp(xml_text(controller, "id"), suggestion.typed)) return controller;
        suggestion_offer(&suggestion, xml_text(controller, "id"));
    }
    if (experiment->failed) return NULL;
    REFUSE(experiment, config ? config->at : choice->at, "no controller has the id `%.100s`", suggestion.typed);
    suggestion_append(&suggestion, experiment->error);
    return NULL;
}

static const Controller *meet_controller(Experiment *experiment, Element *element) {
    for (const Controller *known = experiment->known_controllers; known; known = known->next)
        if (known->element == element) return known;
    Controller *controller = allocated(experiment, ARENA_NEW(&experiment->scratch, Controller, 1));
    if (!controller) return NULL;
    const Attribute *bytecode = xml_attribute(xml_child(element, "params"), "bytecode_file");
    if (bytecode && !bytecode->value[0]) bytecode = NULL;
    *controller = (Controller){element, find_script(experiment, bytecode, element->at),
                               bytecode ? bytecode->at : element->at, experiment->known_controllers};
    element->used = true;
    if (is_lua(element)) xml_attribute(xml_child(element, "params"), "script");
    if (controller->script && is_lua(element))
        remark(experiment, element->at, "`<lua_controller>` runs the Buzz script in place of its Lua script");
    else if (controller->script && !is_stock(element))
        remark(experiment, element->at, "`<%s>` runs as the stock Buzz controller, without what its C++ adds%s",
               element->name,
               experiment->scenario->has_world_script ? "" : "; a world script can `offer` its functions");
    return experiment->known_controllers = controller;
}

static void copy_number(Experiment *experiment, Node *map, const char *key, const Element *element, const char *name) {
    Number number = read_number(experiment, element, name, 0);
    if (number.given) write_number(experiment, map, key, number);
}

static void write_turning(Experiment *experiment, Node *body, Element *turning) {
    static const char *const keys[][2] = {{"hard_turn_angle_threshold", "hard_turn"},
                                          {"soft_turn_angle_threshold", "soft_turn"},
                                          {"no_turn_angle_threshold", "no_turn"},
                                          {"max_speed", "max_speed"}};
    for (size_t i = 0; turning && i < COUNT_OF(keys); i++) {
        Number number = read_number(experiment, turning, keys[i][0], 0);
        if (!number.given) {
            if (i + 1 < COUNT_OF(keys))
                remark(experiment, turning->at,
                       "there is no `%s`, so as in ARGoS it and all up to `max_speed` keep their defaults", keys[i][0]);
            xml_skip(turning);
            return;
        }
        if (i + 1 < COUNT_OF(keys))
            write_degrees(experiment, body, keys[i][1], number.value, number.at);
        else
            write_number(experiment, body, keys[i][1], (Number){number.value / 100, number.at});
    }
}

static void write_wheels(Experiment *experiment, Node *body, const Element *controller) {
    const Element *steering = xml_child(xml_child(controller, "actuators"), "differential_steering");
    write_turning(experiment, body, xml_child(xml_child(controller, "params"), "wheel_turning"));
    copy_number(experiment, body, "wheel_bias", steering, "bias_avg");
    copy_number(experiment, body, "wheel_bias_spread", steering, "bias_stddev");
    copy_number(experiment, body, "wheel_factor", steering, "factor_avg");
    copy_number(experiment, body, "wheel_factor_spread", steering, "factor_stddev");
    write_text(experiment, body, "argos_timing", "true", controller->at);
    Number iterations = read_whole(experiment, xml_child(experiment->engines, "dynamics2d"), "iterations", 10, 1e9);
    if (iterations.value != 10) write_number(experiment, body, "argos_iterations", iterations);
}

static void write_radio(Experiment *experiment, Node *radio, const Element *sensor) {
    copy_number(experiment, radio, "loss", sensor, "packet_drop_prob");
    copy_number(experiment, radio, "noise", sensor, "noise_std_dev");
    const Element *medium = xml_child(experiment->media, "range_and_bearing");
    FOR_ELEMENTS (other, experiment->media)
        if (!strcmp(xml_text(other, "id"), xml_text(sensor, "medium"))) medium = other;
    const Attribute *occlusion = xml_attribute(medium, "check_occlusions");
    if (!occlusion) return;
    if (!names_match(occlusion->value, "true") && !names_match(occlusion->value, "false"))
        REFUSE(experiment, occlusion->at, "`check_occlusions` must be `true` or `false`, not `%.100s`",
               occlusion->value);
    write_text(experiment, radio, "occlusion", occlusion->value, occlusion->at);
}

static void list_as_generic(Experiment *experiment, Node *sensors, const Element *sensor) {
    Node *generic = node_child(sensors, "generic");
    if (!generic) generic = write_node(experiment, sensors, "generic", NODE_LIST, sensor->at);
    write_text(experiment, generic, NULL, sensor->name, sensor->at);
}

static void write_lidar(Experiment *experiment, Node *sensors, const Element *sensor) {
    if (!sensor) return;
    Node *lidar = write_node(experiment, sensors, "lidar", NODE_MAP, sensor->at);
    copy_number(experiment, lidar, "rays", sensor, "num_readings");
    Number noise = read_number(experiment, sensor, "noise_level", 0);
    if (noise.given) write_number(experiment, lidar, "noise", (Number){noise.value / 100, noise.at});
}

/* ARGoS takes any amount of noise, even more than a reading's whole range. */
static void write_noise(Experiment *experiment, Node *map, const char *key, Number noise, double most) {
    if (noise.value > most) remark(experiment, noise.at, "this noise is cut to %.3g, which covers every reading", most);
    write_number(experiment, map, key, (Number){fmin(noise.value, most), noise.at});
}

static void copy_noise_level(Experiment *experiment, Node *map, const char *key, const Element *sensor) {
    Number noise = read_number(experiment, sensor, "noise_level", 0);
    if (noise.given) write_noise(experiment, map, key, noise, 1);
}

/* ARGoS writes a range as LOW:HIGH. */
static void copy_noise_range(Experiment *experiment, Node *map, const char *key, const Element *sensor,
                             const char *name, double most) {
    const Attribute *range = xml_attribute(sensor, name);
    if (!range) return;
    const char *colon = strchr(range->value, ':'), *low_end, *high_end = NULL;
    double low = number_scan(range->value, &low_end), high = colon ? number_scan(colon + 1, &high_end) : 0;
    if (!colon || low_end == range->value || high_end == colon + 1 || !(low <= high))
        remark(experiment, range->at, "`%s` is left out, since `%.100s` is no range such as -0.1:0.1", name,
               range->value);
    else if (low < high)
        write_noise(experiment, map, key, (Number){(high - low) / 2, range->at}, most);
    if (colon && low < high && low != -high)
        remark(experiment, range->at, "`%s` keeps its width, but is centred on 0", name);
}

static void write_sensors(Experiment *experiment, Node *group, const Element *controller) {
    static const struct {
        const char *ending, *sensor, *noise_key;
    } kinds[] = {{"positioning", "pose"},
                 {"proximity", "proximity", "proximity_noise"},
                 {"light", "light", "light_noise"},
                 {"ground", "ground", "ground_noise"},
                 {"differential_steering", "wheels"},
                 {"battery", "battery"},
                 {"_camera", "blobs"},
                 {"kheperaiv_ultrasound", "ultrasound", "ultrasound_noise"},
                 {"footbot_distance_scanner", "distance_scanner"}};
    const Element *listed = xml_child(controller, "sensors");
    Node *sensors = write_node(experiment, group, "sensors", NODE_MAP, controller->at);
    Node *only = write_node(experiment, sensors, "only", NODE_LIST, controller->at);
    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        FOR_ELEMENTS (sensor, listed) {
            if (!ends_with(sensor->name, kinds[i].ending)) continue;
            sensor->used = true;
            write_text(experiment, only, NULL, kinds[i].sensor, sensor->at);
            if (!strcmp(sensor->name, "proximity") || !strcmp(sensor->name, "light"))
                list_as_generic(experiment, sensors, sensor);
            if (kinds[i].noise_key) copy_noise_level(experiment, sensors, kinds[i].noise_key, sensor);
            break;
        }
    write_lidar(experiment, sensors, xml_child(listed, "kheperaiv_lidar"));
    copy_noise_range(experiment, sensors, "pose_noise", xml_child(listed, "positioning"), "pos_noise_range", INFINITY);
    copy_noise_range(experiment, sensors, "heading_noise", xml_child(listed, "positioning"), "angle_noise_range", PI);
}

static void write_flier_camera(Experiment *experiment, Node *sensors, const Element *robot) {
    bool is_spiri = !strcmp(robot->name, "spiri");
    Number aperture = read_number(experiment, robot, "camera_aperture", 0);
    write_text(experiment, sensors, "camera", is_spiri ? "ahead" : "down", robot->at);
    write_number(experiment, sensors, "camera_range",
                 read_number(experiment, robot, "camera_range", is_spiri ? 10 : 2));
    if (aperture.given) write_degrees(experiment, sensors, "camera_aperture", fmin(aperture.value, 89.9), aperture.at);
    xml_attribute(robot, "camera_focal_length"); /* it cancels out */
}

static void write_ring_camera(Experiment *experiment, Node *sensors, const Element *robot) {
    const double camera_height = 0.288699733;
    Number aperture = read_number(experiment, robot, "omnidirectional_camera_aperture", 0);
    double angle = fmin(aperture.value, 89.99) * PI / 180;
    if (aperture.given)
        write_number(experiment, sensors, "camera_range",
                     (Number){camera_height * maths_sin(angle) / maths_cos(angle), aperture.at});
}

/* ARGoS drains a battery by the tick, however long a tick is. */
static void write_battery(Experiment *experiment, Node *body, const Element *robot, const Element *controller) {
    Element *battery = xml_child(robot, "battery");
    if (!xml_child(xml_child(controller, "sensors"), "battery")) {
        xml_skip(battery);
        return;
    }
    const Attribute *model = xml_attribute(battery, "discharge_model");
    if (model && strcmp(model->value, "time") != 0)
        remark(experiment, model->at, "the discharge model `%.100s` is not supported, so `time` is used", model->value);
    Number full = read_number(experiment, battery, "full_charge", 1);
    Number start = read_number(experiment, battery, "start_charge", 1);
    Number drain = read_number(experiment, battery, "delta", 1e-5);
    if (full.value <= 0) REFUSE(experiment, full.at, "`full_charge` must be above 0");
    if (experiment->failed) return;
    write_number(experiment, body, "battery_drain", (Number){drain.value / full.value, drain.at});
    if (start.value != full.value)
        write_number(experiment, body, "battery_start", (Number){start.value / full.value, start.at});
}

Node *write_controller(Experiment *experiment, Node *group, const Element *robot, bool has_wheels) {
    Element *element = find_controller(experiment, robot);
    const Controller *controller = element ? meet_controller(experiment, element) : NULL;
    if (!controller) return NULL;
    static const char *const plain_actuators[] = {"range_and_bearing",  "leds",
                                                  "quadrotor_position", "footbot_distance_scanner",
                                                  "footbot_gripper",    "footbot_turret"};
    for (size_t i = 0; i < COUNT_OF(plain_actuators); i++)
        xml_child(xml_child(element, "actuators"), plain_actuators[i]);
    if (has_wheels) write_wheels(experiment, node_child(group, "body"), element);
    if (has_wheels) copy_number(experiment, node_child(group, "body"), "max_push", drive_of(robot), "max_force");
    write_radio(experiment, node_child(group, "radio"), xml_child(xml_child(element, "sensors"), "range_and_bearing"));
    write_sensors(experiment, group, element);
    write_battery(experiment, node_child(group, "body"), robot, element);
    (has_wheels ? write_ring_camera : write_flier_camera)(experiment, node_child(group, "sensors"), robot);
    if (!controller->script) return NULL;
    Node *behaviors = write_node(experiment, group, "behaviors", NODE_MAP, controller->script_at);
    Node *script = write_node(experiment, behaviors, "script", NODE_MAP, controller->script_at);
    write_text(experiment, script, "file", controller->script, controller->script_at);
    return script;
}

void check_controllers(Experiment *experiment) {
    bool any_script = false;
    for (const Controller *known = experiment->known_controllers; known; known = known->next)
        any_script |= !!known->script;
    for (const Controller *known = experiment->known_controllers; known; known = known->next)
        if (!any_script)
            REFUSE(experiment, known->script_at,
                   "`<%s>` %s; only Buzz can drive robots, so name a Buzz script with `--script FILE`",
                   known->element->name, lack_of_script(known->element));
        else if (!known->script)
            remark(experiment, known->script_at, "`<%s>` %s; its robots stand still and silent", known->element->name,
                   lack_of_script(known->element));
    FOR_ELEMENTS (unused, experiment->controllers)
        if (!unused->used) xml_skip(unused);
}
