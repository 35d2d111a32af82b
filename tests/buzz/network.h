/* Robots that run one script, without a world. */
#pragma once

#include "buzz/buzz.h"

enum { MOST_ROBOTS = 8 };

typedef bool Receiver(BuzzVm *vm, int32_t sender, const char *packet, size_t length);

/* Fill in the first part and zero the rest. Robots have ids from 0 and stand in a line, each hearing the next. */
typedef struct Network {
    BuzzOptions options;
    int count;         /* 0: one robot */
    uint32_t capacity; /* of a packet */
    Receiver *receive; /* NULL: buzz_receive */

    BuzzProgram *program;
    BuzzVm *vms[2]; /* robots change VM at every turn */
    BuzzRobot *robots[MOST_ROBOTS];
    Text packets[2][MOST_ROBOTS]; /* each followed by its index */
    size_t lengths[2][MOST_ROBOTS];
    bool is_cut_off[MOST_ROBOTS];
    uint32_t step;
    BuzzTraffic traffic;
    Text output, warnings; /* lines, each ending with "|" */
    Error error;
} Network;

/* Compiles the script, and runs the top-level code and `init` on each robot. */
bool network_start(Network *network);
bool network_run(Network *network, int steps);

/* Loading replaces the robots. */
void network_save(const Network *network, Text *out);
bool network_load(Network *network, const Text *saved);

void network_free(Network *network);
