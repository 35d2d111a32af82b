/* Many records of one size, in blocks large enough for huge pages: visiting them in any order then costs few misses. */
#pragma once

#include "base/memory.h"

/* Start from the first two fields. */
typedef struct Stock {
    const Memory *memory;
    size_t size;           /* a multiple of eight */
    void *blocks, *unused; /* lists, linked through their first words */
    char *next;
    size_t left, capacity;
} Stock;

/* For an empty stock: the next `count` records then cannot fail. */
bool stock_reserve(Stock *stock, size_t count);

/* A zeroed record, or NULL. `expected` is how many there will soon be in all. */
void *stock_take(Stock *stock, size_t expected);
void stock_give_back(Stock *stock, void *record);
void stock_free(Stock *stock);
