#include "medium/chance.h"

#include "base/memory.h"

#include <math.h>

/* Beyond this the digits are quicker than the gaps. */
static const double RARE = 1.0 / 32;

static void set_gap_limits(Chance *chance, double rare) {
    double none_yet = 0x1p32;
    for (size_t n = 0; n < COUNT_OF(chance->gap_limit); n++) {
        chance->gap_limit[n] = (uint32_t)(round(none_yet) - 1);
        none_yet *= 1 - rare;
    }
}

void chance_set(Chance *chance, double probability) {
    if (probability == chance->probability) return;
    chance->probability = probability;
    if (probability <= 0) {
        chance->method = CHANCE_NEVER;
    } else if (probability >= 1) {
        chance->method = CHANCE_ALWAYS;
    } else if (probability <= RARE) {
        chance->method = CHANCE_RARELY;
        set_gap_limits(chance, probability);
    } else if (probability >= 1 - RARE) {
        chance->method = CHANCE_MOSTLY;
        set_gap_limits(chance, 1 - probability);
    } else {
        chance->method = CHANCE_BY_DIGITS;
        chance->threshold = (uint32_t)round(probability * 0x1p32);
    }
}
