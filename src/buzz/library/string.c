#include "base/digits.h"
#include "base/number.h"
#include "buzz/vm/vm.h"

static NATIVE(length_of) { return buzz_integer((int32_t)as_string(arguments[0])->head.count); }

static NATIVE(concatenate) {
    size_t length = 0;
    for (int i = 0; i < count; i++) length += as_string(arguments[i])->head.count;
    String *joined = buzz_new_string(vm, KIND_STRING, length);
    if (!joined) return BUZZ_FAILED;
    char *end = joined->bytes;
    for (int i = 0; i < count; i++)
        end = mempcpy(end, as_string(arguments[i])->bytes, as_string(arguments[i])->head.count);
    return tagged(joined, BUZZ_STRING);
}

static NATIVE(substring) {
    const String *string = as_string(arguments[0]);
    int32_t length = (int32_t)string->head.count, from = buzz_as_integer(arguments[1]);
    int32_t to = count == 3 && buzz_as_integer(arguments[2]) < length ? buzz_as_integer(arguments[2]) : length;
    if (from < 0 || from >= length || to < from) return BUZZ_NIL;
    return buzz_string(vm, string->bytes + from, (size_t)(to - from));
}

/* Scripts make topics and keys of robots' ids. */
static Value numeral(BuzzVm *vm, uint32_t number) {
    int count = digits_count(number);
    String *string = new_string(vm, KIND_STRING, (uint32_t)count);
    if (string) digits_write_last(string->bytes, number, count);
    return tagged_or_failed(string, BUZZ_STRING);
}

static NATIVE(to_string) {
    int32_t whole = buzz_as_integer(arguments[0]);
    if (buzz_is_integer(arguments[0]) && whole >= 0) return numeral(vm, (uint32_t)whole);
    char number[NUMBER_TEXT_SIZE];
    if (buzz_is_integer(arguments[0])) return buzz_string(vm, number, buzz_format_number(number, arguments[0], false));
    const char *text = buzz_join_as(vm, arguments, 1, false);
    return text ? buzz_string(vm, text, vm->text.length) : BUZZ_FAILED;
}

static NATIVE(parse_integer) {
    const char *c = as_string(arguments[0])->bytes;
    vm->budget -= as_string(arguments[0])->head.count;
    while (*c == ' ' || (*c >= '\t' && *c <= '\r')) c++;
    bool is_negative = *c == '-';
    c += *c == '-' || *c == '+';
    if (*c < '0' || *c > '9') return BUZZ_NIL;
    uint32_t number = 0;
    for (; *c >= '0' && *c <= '9'; c++) number = number * 10 + (uint32_t)(*c - '0');
    return buzz_integer((int32_t)(is_negative ? 0u - number : number));
}

static NATIVE(parse_float) {
    const char *start = as_string(arguments[0])->bytes, *end;
    vm->budget -= as_string(arguments[0])->head.count + 100;
    float number = (float)number_scan(start, &end);
    return end == start ? BUZZ_NIL : buzz_float(number);
}

const BuzzNative buzz_string_natives[] = {
    {"string.length", "s", length_of, BUZZ_PURE},
    {"string.concat", "ss*", concatenate, BUZZ_PURE},
    {"string.sub", "si|i", substring, BUZZ_PURE},
    {"string.tostring", "a", to_string, BUZZ_PURE},
    {"string.toint", "s", parse_integer, BUZZ_PURE},
    {"string.tofloat", "s", parse_float, BUZZ_PURE},
    {0},
};
