/* Any text is compiled, and run on two robots that hear each other, are saved and are restored. */
#include "../buzz/network.h"
#include "harness.h"

static bool survives_saving(Network *network) {
    Text before = {0}, after = {0};
    network_save(network, &before);
    bool loaded = network_load(network, &before);
    if (loaded) network_save(network, &after);
    /* What is loaded may lie less tightly than it did, and so pass the limit on memory. */
    if (loaded ? before.length != after.length || memcmp(before.bytes, after.bytes, after.length) != 0
               : before.length < 4096)
        broken("saved robots load as they were", network->error.message);
    text_free(&before);
    text_free(&after);
    return loaded;
}

void fuzz(const char *bytes, size_t size) {
    if (strstr(bytes, "fopen")) return;
    Network network = {{.source = bytes,
                        .limits = {.instructions = 30000, .call_depth = 100, .nesting = 50, .memory = 1 << 20},
                        .output_folder = "no such folder",
                        .share_start = size & 1,
                        .stress_collector = size & 2},
                       2,
                       size & 4 ? 40 : 0};
    explained(network_start(&network) && network_run(&network, 2) &&
                  (!survives_saving(&network) || network_run(&network, 1)),
              &network.error);
    network_free(&network);
}
