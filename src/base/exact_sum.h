/* A sum of doubles with no rounding until the end, so that the order of its terms does not matter. Start from zero. */
#pragma once

#include <stdint.h>
#include <string.h>

/* A fixed-point number that spans all doubles, in 32-bit digits with room for 2^31 carries each. */
enum { EXACT_SUM_DIGITS = 67 };

typedef struct ExactSum {
    int64_t digits[EXACT_SUM_DIGITS];
    int64_t non_finite;
} ExactSum;

static inline void exact_sum_add(ExactSum *sum, double term) {
    uint64_t bits;
    memcpy(&bits, &term, sizeof bits);
    unsigned exponent = bits >> 52 & 0x7ff, place = exponent - (exponent != 0), shift = place % 32;
    uint64_t mantissa = (bits & ((1ULL << 52) - 1)) | (uint64_t)(exponent != 0) << 52, upper = mantissa >> (32 - shift);
    int64_t sign = bits >> 63 ? -1 : 1, *digit = sum->digits + place / 32;
    digit[0] += sign * (uint32_t)(mantissa << shift);
    digit[1] += sign * (uint32_t)upper;
    digit[2] += sign * (uint32_t)(upper >> 32);
    sum->non_finite += exponent == 0x7ff;
}

void exact_sum_merge(ExactSum *sum, const ExactSum *other);

/* NaN if a term was not finite. */
double exact_sum_value(const ExactSum *sum);
