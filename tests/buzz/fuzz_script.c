/* libFuzzer target: any text is compiled, and run on two robots that hear each other, are saved and are restored. */
#include "network.h"

#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static bool survives_saving(Network *network) {
    Text before = {0}, after = {0};
    network_save(network, &before);
    bool loaded = network_load(network, &before);
    if (loaded) network_save(network, &after);
    /* What is loaded may lie less tightly than it did, and so pass the limit on memory. */
    if (loaded ? before.length != after.length || memcmp(before.bytes, after.bytes, after.length) != 0
               : before.length < 4096)
        abort();
    text_free(&before);
    text_free(&after);
    return loaded;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    Text source = {0};
    text_add_bytes(&source, data, size);
    /* Files are left out: the only includes are the built-in libraries, and `io` has no folder to write in. */
    if (!strstr(source.bytes, "fopen") && !(strstr(source.bytes, "include") && strchr(source.bytes, '/'))) {
        Network network = {{.source = source.bytes,
                            .limits = {.instructions = 30000, .call_depth = 100, .nesting = 50, .memory = 1 << 20},
                            .output_folder = "no such folder",
                            .share_start = size & 1,
                            .stress_collector = size & 2},
                           2,
                           size & 4 ? 40 : 0};
        bool ok = network_start(&network) && network_run(&network, 2) &&
                  (!survives_saving(&network) || network_run(&network, 1));
        if (!ok && (network.error.status == THRONG_OK || !network.error.message[0])) abort();
        network_free(&network);
    }
    text_free(&source);
    return 0;
}
