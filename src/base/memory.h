/* All of the library's memory comes from here, so that a host can supply it and a test can make it fail. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

/* A zeroed Memory, or a NULL pointer to one, is the C library's. */
typedef struct Memory {
    void *(*reallocate)(void *context, void *block, size_t size);
    void *context;
} Memory;

/* Zeroed room for `count` items. NULL means failure, even for a count of 0. */
void *memory_alloc(const Memory *memory, size_t count, size_t size);

/* As realloc: new room is not zeroed, and after a failure the old block is still there. */
void *memory_resize(const Memory *memory, void *block, size_t count, size_t size);

void memory_free(const Memory *memory, void *block);

/* Grows an array geometrically to hold `needed` items. `items` is the address of the array's pointer. */
bool memory_reserve(const Memory *memory, void *items, size_t *capacity, size_t needed, size_t size);
#define RESERVE(memory, items, capacity, needed) memory_reserve(memory, &(items), &(capacity), needed, sizeof *(items))

/* The bytes that this process could have: the least of the machine's memory and the limits set on it. */
size_t memory_limit(void);
