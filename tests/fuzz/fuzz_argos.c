/* Any bytes as an ARGoS experiment. One whose script is not found gets input.bzz. */
#include "harness.h"

void fuzz_prepare(void) {
    static const char script[] = "function step() { goto(id, 1) }";
    write_file("input.bzz", script, strlen(script));
}

void fuzz(const char *bytes, size_t size) { exercise_scenario(write_file("input.argos", bytes, size)); }
