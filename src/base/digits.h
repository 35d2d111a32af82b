/* Whole numbers as text, for code that writes so many that printf would take most of its time. */
#pragma once

#include <stdint.h>

/* Writes the last `count` digits, with leading zeros and no terminator. Gives their end. */
static inline char *digits_write_last(char *out, uint64_t number, int count) {
    for (int i = count - 1; i >= 0; i--, number /= 10) out[i] = (char)('0' + number % 10);
    return out + count;
}

/* At most 20. */
static inline int digits_count(uint64_t number) {
    int count = 1 + (number >= 10) + (number >= 100); /* most numbers are told without a branch */
    for (; number >= 1000; number /= 10) count++;
    return count;
}

static inline char *digits_write(char *out, uint64_t number) {
    return digits_write_last(out, number, digits_count(number));
}
