/* A growing string. Start from `(Text){.memory = memory}`. A failed allocation sticks, so check `failed` once. */
#pragma once

#include "base/error.h"
#include "base/memory.h"

typedef struct Text {
    const Memory *memory;
    char *bytes; /* terminated; NULL until something is added */
    size_t length, capacity;
    bool failed;
} Text;

void text_add_bytes(Text *text, const void *bytes, size_t length);
void text_add(Text *text, const char *string);
void text_printf(Text *text, const char *format, ...) PRINTF_LIKE(2);
void text_truncate(Text *text, size_t length);
void text_free(Text *text);

static inline const char *text_string(const Text *text) { return text->bytes ? text->bytes : ""; }
