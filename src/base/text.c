#include "base/text.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

static inline bool make_room(Text *text, size_t extra) {
    size_t needed = text->length + extra + 1;
    if (needed > text->capacity && !text->failed)
        text->failed = !RESERVE(text->memory, text->bytes, text->capacity, needed);
    return !text->failed;
}

void text_add_bytes(Text *text, const void *bytes, size_t length) {
    if (!make_room(text, length)) return;
    char *end = text->bytes + text->length;
    text->length += length;
    end[length] = '\0';
    if (length) memcpy(end, bytes, length);
}

void text_add(Text *text, const char *string) { text_add_bytes(text, string, strlen(string)); }

void text_printf(Text *text, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    int length = vsnprintf(NULL, 0, format, arguments);
    va_end(arguments);
    if (length < 0 || !make_room(text, (size_t)length)) return;
    va_start(arguments, format);
    vsnprintf(text->bytes + text->length, (size_t)length + 1, format, arguments);
    va_end(arguments);
    text->length += (size_t)length;
}

void text_truncate(Text *text, size_t length) {
    if (length >= text->length) return;
    text->length = length;
    text->bytes[length] = '\0';
}

void text_free(Text *text) {
    memory_free(text->memory, text->bytes);
    *text = (Text){.memory = text->memory};
}
