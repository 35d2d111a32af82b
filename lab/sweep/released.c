/* A sweep is known by its resolved scenario, which the first release wrote with fewer keys and other defaults. */
#include "record/durable.h"
#include "sweep/sweep.h"

#include <string.h>

/* How a line starts today, and what stood there: nothing, if the key is a later one. */
static const char *const released_lines[][2] = {
    {"antenna: 0.0577\n", "antenna: 0.05\n"},
    {"antenna: 0.086\n", "antenna: 0.05\n"},
    {"antenna: 0\n", "antenna: 0.1\n"},
    {"ring: e-puck\n", "ring: kheperaiv\n"},
    {"battery_drain: ", NULL},
    {"battery_start: ", NULL},
    {"argos_iterations: ", NULL},
    {"lidar: ", NULL},
    {"ultrasound_noise: ", NULL},
    {"ground_noise: ", NULL},
    {"pose_noise: ", NULL},
    {"heading_noise: ", NULL},
};

/* An ARGoS experiment's list of sensors now ends with those that the release left out. */
static bool add_released_sensors(Text *text, const char *line, size_t length) {
    static const char *const LATER[] = {"ultrasound]\n", "distance_scanner]\n"};
    for (size_t i = 0; i < COUNT_OF(LATER); i++) {
        size_t kept = length - strlen(LATER[i]);
        if (length < strlen(LATER[i]) + 2 || strncmp(line + kept, LATER[i], strlen(LATER[i])) != 0) continue;
        text_printf(text, "%.*s]\n", (int)(line[kept - 1] == '[' ? kept : kept - strlen(", ")), line);
        return true;
    }
    return false;
}

static void add_as_released(Text *text, const char *line, size_t length) {
    size_t indent = strspn(line, " ");
    if (!strncmp(line + indent, "only: [", strlen("only: [")) && add_released_sensors(text, line, length)) return;
    for (size_t i = 0; i < COUNT_OF(released_lines); i++) {
        const char *today = released_lines[i][0], *then = released_lines[i][1];
        if (strncmp(line + indent, today, strlen(today)) != 0) continue;
        if (then) text_printf(text, "%*s%s", (int)indent, "", then);
        return;
    }
    text_add_bytes(text, line, length);
}

uint64_t released_checksum(const Input *input) {
    if (strcmp(input->name, SCENARIO_FILE) != 0) return checksum_add(0, input->bytes, input->size);
    Text text = {0};
    for (const char *line = input->bytes; *line;) {
        size_t length = strcspn(line, "\n");
        length += line[length] == '\n';
        add_as_released(&text, line, length);
        line += length;
    }
    uint64_t checksum = checksum_add(0, text_string(&text), text.length);
    text_free(&text);
    return checksum;
}
