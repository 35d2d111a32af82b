/* A probability, prepared for trying many cells at once. Cells are tried by the word of 64 that they lie in, and the
 * outcome is a function of the key, the step, the word's number and which of its cells take part. */
#pragma once

#include "base/random.h"

typedef enum ChanceMethod {
    CHANCE_NEVER,
    CHANCE_ALWAYS,
    /* Each cell's own number, one bit of a random word per binary digit, is compared with `threshold`, top digit first.
     * Digits 2d and 2d + 1 are the halves of the word's block d. */
    CHANCE_BY_DIGITS,
    /* One draw says how many cells go by before the rarer outcome next happens, so most words need only the first:
     * part w % 4 of block 0 of subject w / 4. Draw d after that is part 0 of the word's block d. */
    CHANCE_RARELY,
    CHANCE_MOSTLY,
} ChanceMethod;

typedef struct Chance {
    RandomKey key;
    double probability;
    ChanceMethod method;
    uint32_t threshold;
    uint32_t gap_limit[65]; /* at least n cells go by if the draw is at most gap_limit[n] */
} Chance;

/* Resolves the probability to 2^-32. Costs nothing if it has not changed; a zeroed Chance has probability 0. */
void chance_set(Chance *chance, double probability);
