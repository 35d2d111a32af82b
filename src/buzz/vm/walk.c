/* Listing a table's keys in walking order. */
#include "buzz/vm/table.h"

#include <stdlib.h>

enum { MOST_RANKED_KEYS = 128, MOST_REORDERED_FIELDS = 1024 };

/* Tables by robot id are walked in every step. Counting the keys below each one has no branch to mispredict. */
static bool sort_few_integers(Value *keys, size_t count) {
    int32_t numbers[MOST_RANKED_KEYS];
    if (count > MOST_RANKED_KEYS) return false;
    for (size_t i = 0; i < count; i++) {
        if (!buzz_is_integer(keys[i])) return false;
        numbers[i] = buzz_as_integer(keys[i]);
    }
    for (size_t i = 0; i < count; i++) {
        uint32_t rank = 0;
        for (size_t j = 0; j < count; j++) rank += numbers[j] < numbers[i];
        keys[rank] = buzz_integer(numbers[i]);
    }
    return true;
}

static inline bool comes_before(Value a, Value b) {
    if (buzz_is_integer(a) && buzz_is_integer(b)) return buzz_as_integer(a) < buzz_as_integer(b);
    return buzz_key_order(a, b) < 0;
}

static bool are_in_order(const Value *keys, size_t count) {
    size_t sorted = 1;
    while (sorted < count && comes_before(keys[sorted - 1], keys[sorted])) sorted++;
    return sorted >= count;
}

/* Gives whether the fields were in order among themselves. */
static bool list_keys(const Table *table, Value *keys) {
    size_t items = 0;
    for (uint32_t i = 0; table->array && i < table->array->head.count; i++)
        if (table->array->items[i]) keys[items++] = buzz_integer((int32_t)i);
    size_t count = items;
    for (uint32_t i = 0; i < table->head.count; i++)
        if (table->values[i]) keys[count++] = table->keys->items[i];
    bool is_tidy = are_in_order(keys + items, count - items);
    bool is_sorted = is_tidy && (!items || items == count || comes_before(keys[items - 1], keys[items]));
    if (!is_sorted && !sort_few_integers(keys, count)) qsort(keys, count, sizeof *keys, buzz_compare_keys);
    return is_tidy;
}

void buzz_list_keys(const Table *table, Value *keys) { list_keys(table, keys); }

/* One that has outlived a turn will probably be walked again. Absent fields would be lost. */
static bool is_worth_reordering(const Table *table) {
    return table->head.age == AGE_OLD && !has_shape(table) && table->keys->live == table->head.count &&
           table->head.count <= MOST_REORDERED_FIELDS;
}

bool buzz_start_walk(BuzzVm *vm, const Value *slot, Walk *walk) {
    Table *table = as_table(*slot);
    uint32_t count = table->array ? table->array->head.count : 0;
    Block *keys = NULL;
    if (has_shape(table) && !table->array &&
        (table->keys->head.class != SHAPE_OF_MESSAGE || live_fields(table) == table->head.count)) {
        keys = table->keys;
    } else if (live_fields(table)) {
        size_t size = buzz_table_size(table);
        if (!spend(vm, count + table->head.count + 16 * size) || !(keys = new_shape(vm, (uint32_t)size))) return false;
        bool is_tidy = list_keys(table, keys->items);
        if (!is_tidy && is_worth_reordering(table) && !buzz_reorder_fields(vm, table, keys)) return false;
    }
    /* As in the reference, a small whole key that is added ahead of the walk is visited. */
    count = keys ? keys->head.count : count < 10 ? 10 : count;
    *walk = (Walk){slot, buzz_push(vm, keys ? tagged(keys, BUZZ_USERDATA) : BUZZ_NIL), 0, count};
    return spend(vm, count);
}
