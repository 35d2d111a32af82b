/* Numbers as `log` shows them, against printf. */
#include "buzz/vm/vm.h"
#include "support/check.h"

#include <stdio.h>

static void expect_as_printf(float number) {
    for (int is_brief = 0; is_brief < 2; is_brief++) {
        char ours[NUMBER_TEXT_SIZE], expected[NUMBER_TEXT_SIZE];
        size_t length = buzz_format_number(ours, buzz_float(number), is_brief);
        snprintf(expected, sizeof expected, is_brief ? "%g" : "%f", isnan(number) ? -NAN : number);
        require(length == strlen(ours) && strcmp(ours, expected) == 0, "%a is %s, not %s", number, ours, expected);
    }
}

static void expect_around(float number) {
    expect_as_printf(nextafterf(number, 0));
    expect_as_printf(number);
    expect_as_printf(-number);
    expect_as_printf(nextafterf(number, INFINITY));
}

TEST(floats_of_any_size) {
    Dice dice = {1};
    for (int i = 0; i < 20000; i++) {
        expect_as_printf(buzz_as_float((Value)dice_word(&dice) << 32));
        expect_as_printf((float)(dice_between(&dice, -1, 1) * pow(10, dice_below(&dice, 21) - 7)));
    }
}

TEST(floats_at_ties_and_where_the_number_of_digits_changes) {
    for (int power = -8; power < 14; power++) {
        expect_around((float)pow(10, power));
        expect_around((float)(0.9999995 * pow(10, power)));
    }
    for (int bits = 0; bits < 14; bits++)
        for (int i = 0; i < 100; i++) {
            expect_around(ldexpf((float)i, -bits));
            expect_around(ldexpf((float)(199950 + i), -bits));
        }
    expect_around(999999);
    expect_around(INFINITY);
}

TEST(integers) {
    Dice dice = {2};
    for (int i = 0; i < 5000; i++) {
        int32_t number = i ? (int32_t)dice_word(&dice) >> dice_below(&dice, 32) : INT32_MIN;
        char ours[NUMBER_TEXT_SIZE], expected[NUMBER_TEXT_SIZE];
        assert_int_equal(buzz_format_number(ours, buzz_integer(number), false), sprintf(expected, "%d", number));
        assert_string_equal(ours, expected);
    }
}
