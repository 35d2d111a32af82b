#include "base/exact_sum.h"

#include <math.h>

void exact_sum_merge(ExactSum *sum, const ExactSum *other) {
    for (int i = 0; i < EXACT_SUM_DIGITS; i++) sum->digits[i] += other->digits[i];
    sum->non_finite += other->non_finite;
}

/* Leaves every digit of sign * sum in [0, 2^32), and returns what is carried out of the top. */
static int64_t carry_through(const ExactSum *sum, int sign, int64_t digits[EXACT_SUM_DIGITS]) {
    int64_t carry = 0;
    for (int i = 0; i < EXACT_SUM_DIGITS; i++) {
        carry += sign * sum->digits[i];
        digits[i] = carry & UINT32_MAX;
        carry >>= 32;
    }
    return carry;
}

double exact_sum_value(const ExactSum *sum) {
    if (sum->non_finite) return NAN;
    int64_t digits[EXACT_SUM_DIGITS];
    int sign = carry_through(sum, 1, digits) < 0 ? -1 : 1;
    if (sign < 0) carry_through(sum, sign, digits);
    double value = 0;
    for (int i = 0; i < EXACT_SUM_DIGITS; i++)
        if (digits[i]) value += ldexp((double)digits[i], 32 * i - 1074);
    return sign * value;
}
