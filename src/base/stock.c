#include "base/stock.h"

#include <string.h>

enum { LARGEST_BLOCK = 64 << 20 };

static bool add_block(Stock *stock, size_t expected) {
    size_t count = stock->capacity / 4 + 1, most = LARGEST_BLOCK / stock->size + 1;
    if (expected > stock->capacity + count) count = expected - stock->capacity;
    if (count > most) count = most;
    void **block = memory_resize(stock->memory, NULL, 1, sizeof *block + count * stock->size);
    if (!block) return false;
    *block = stock->blocks, stock->blocks = block;
    stock->next = (char *)(block + 1), stock->left = count, stock->capacity += count;
    return true;
}

void *stock_take(Stock *stock, size_t expected) {
    void *record = stock->unused;
    if (record) {
        memcpy(&stock->unused, record, sizeof stock->unused);
    } else {
        if (!stock->left && !add_block(stock, expected)) return NULL;
        record = stock->next, stock->next += stock->size, stock->left--;
    }
    return memset(record, 0, stock->size);
}

void stock_give_back(Stock *stock, void *record) {
    memcpy(record, &stock->unused, sizeof stock->unused);
    stock->unused = record;
}

void stock_free(Stock *stock) {
    while (stock->blocks) {
        void **block = stock->blocks;
        stock->blocks = *block;
        memory_free(stock->memory, block);
    }
}
