#include "base/stock.h"

#include <string.h>

bool stock_reserve(Stock *stock, size_t count) {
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
        size_t grown = stock->capacity + stock->capacity / 4 + 1;
        if (!stock->left && !stock_reserve(stock, (expected > grown ? expected : grown) - stock->capacity)) return NULL;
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
