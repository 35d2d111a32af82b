/* Making strings, and values as text. */
#include "base/digits.h"
#include "base/number.h"
#include "buzz/vm/table.h"

#include <math.h>
#include <stdlib.h>

String *buzz_new_string(BuzzVm *vm, Kind kind, size_t length) {
    if (length > INT32_MAX) {
        buzz_fail(vm, "a string may have at most %d bytes", INT32_MAX);
        return NULL;
    }
    return new_string(vm, kind, (uint32_t)length);
}

BuzzValue buzz_string(BuzzVm *vm, const char *bytes, size_t length) {
    if (length == 1) return vm->program->letters[(unsigned char)*bytes];
    String *string = buzz_new_string(vm, KIND_STRING, length);
    if (string) memcpy(string->bytes, bytes, length);
    return tagged_or_failed(string, BUZZ_STRING);
}

static char *write_integer(char *text, int64_t number) {
    if (number < 0) *text++ = '-';
    return digits_write(text, (uint64_t)llabs(number));
}

static const uint32_t powers_of_ten[] = {1, 10, 100, 1000, 10000, 100000, 1000000, 10000000, 100000000, 1000000000};

/* A float times any of those powers is exact in a double, so this rounds just as printf does. */
static char *write_decimals(char *text, float number, int decimals) {
    uint32_t unit = powers_of_ten[decimals];
    uint64_t scaled = (uint64_t)llrint(fabs((double)number) * unit);
    if (signbit(number)) *text++ = '-';
    text = digits_write(text, scaled / unit);
    *text++ = '.';
    return digits_write_last(text, scaled % unit, decimals);
}

/* As "%g", for a number that it shows without an exponent. */
static char *write_six_digits(char *text, float number) {
    int decimals = 0;
    while (number != 0 && fabs((double)number) * powers_of_ten[decimals] < 1e5) decimals++;
    char *end = write_decimals(text, number, decimals);
    while (end[-1] == '0') end--;
    return end[-1] == '.' ? end - 1 : end;
}

static char *write_float(char *text, float number, bool is_brief) {
    double size = fabs((double)number);
    if (!is_brief && size < 1e12) return write_decimals(text, number, 6);
    if (is_brief && (size == 0 || (size > 1e-4 && size < 999999))) return write_six_digits(text, number);
    /* The sign of a NaN depends on the processor, so all print as the reference prints 0.0 / 0. */
    return text + number_snprintf(text, NUMBER_TEXT_SIZE, is_brief ? "%g" : "%f", isnan(number) ? -NAN : number);
}

size_t buzz_format_number(char text[NUMBER_TEXT_SIZE], Value number, bool brief_floats) {
    char *end = buzz_is_integer(number) ? write_integer(text, buzz_as_integer(number))
                                        : write_float(text, buzz_as_float(number), brief_floats);
    *end = '\0';
    return (size_t)(end - text);
}

void buzz_format(Text *text, Value value, bool brief_floats) {
    char number[NUMBER_TEXT_SIZE];
    switch (buzz_type(value)) {
    case BUZZ_NIL: text_add(text, "[nil]"); break;
    case BUZZ_STRING: text_add_bytes(text, as_string(value)->bytes, as_string(value)->head.count); break;
    case BUZZ_TABLE: text_printf(text, "[table with %zu elems]", buzz_table_size(as_table(value))); break;
    case BUZZ_CLOSURE: {
        const Function *function = as_closure(value)->function;
        text_printf(text, "[%c-closure @%u]", function->call ? 'c' : 'n', function->number);
        break;
    }
    case BUZZ_USERDATA: text_add(text, "[userdata @0]"); break;
    default: text_add_bytes(text, number, buzz_format_number(number, value, brief_floats));
    }
}

const char *buzz_join_as(BuzzVm *vm, const Value *values, int count, bool brief_floats) {
    Text *text = spare_text(vm);
    for (int i = 0; i < count; i++) {
        buzz_format(text, values[i], brief_floats);
        if (!buzz_check_memory(vm, text->length)) return NULL;
    }
    if (text->failed) buzz_fail_no_memory(vm);
    return !text->failed && spend(vm, 100 * (size_t)count + text->length) ? text_string(text) : NULL;
}

const char *buzz_join(BuzzVm *vm, const BuzzValue *values, int count) {
    return buzz_join_as(vm, values, count, vm->program->brief_floats);
}
