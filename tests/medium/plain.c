#include "plain.h"

#include "support/check.h"

static size_t cell_count(const LatticePlan *plan) { return (size_t)plan->width * plan->height; }

static uint8_t *new_bytes(size_t count) {
    uint8_t *bytes = calloc(count + 1, 1);
    require(bytes, "out of memory");
    return bytes;
}

Plain plain_copy_of(const Lattice *lattice) {
    LatticePlan plan = lattice->plan;
    size_t cells = cell_count(&plan);
    Plain plain = {plan, new_bytes(cells), new_bytes(cells), new_bytes(cells * plan.colony_count)};
    for (int y = 0, cell = 0; y < plan.height; y++)
        for (int x = 0; x < plan.width; x++, cell++) {
            plain.open[cell] = lattice_is_open(lattice, x, y);
            plain.state[cell] = lattice_state(lattice, x, y);
            for (int c = 0; c < plan.colony_count; c++)
                plain.walkers[c * cells + cell] = lattice_walkers(lattice, c, x, y);
        }
    return plain;
}

void plain_free(Plain *plain) { free(plain->open), free(plain->state), free(plain->walkers); }

static uint32_t word_of(const LatticePlan *plan, int cell) {
    return cell / plan->width * ((plan->width + 65) / 64) + (cell % plan->width + 1) / 64;
}

static int bit_of(const LatticePlan *plan, int cell) { return (cell % plan->width + 1) % 64; }

static uint32_t own_number(RandomKey key, uint64_t step, uint32_t word, int bit) {
    uint32_t number = 0;
    for (int draw = 0; draw < 16; draw++) {
        RandomBlock block = random_block(key, step, word, draw);
        for (int half = 0; half < 2; half++) number = number << 1 | (block.word[2 * half + bit / 32] >> bit % 32 & 1);
    }
    return number;
}

/* Clears the cells that take part and fail. */
static void try_cells(const LatticePlan *plan, const Chance *chance, uint64_t step, uint8_t *cells) {
    uint32_t word = UINT32_MAX, random = 0, draw = 0, gap = 0;
    for (int cell = 0; cell < (int)cell_count(plan); cell++) {
        if (!cells[cell]) continue;
        if (word != word_of(plan, cell)) {
            word = word_of(plan, cell), draw = gap = 0;
            random = random_block(chance->key, step, word / 4, 0).word[word % 4];
        }
        if (chance->method == CHANCE_BY_DIGITS) {
            cells[cell] = own_number(chance->key, step, word, bit_of(plan, cell)) < chance->threshold;
        } else if (chance->method == CHANCE_RARELY || chance->method == CHANCE_MOSTLY) {
            bool rare = random > chance->gap_limit[++gap];
            if (rare) gap = 0, random = random_block(chance->key, step, word, ++draw).word[0];
            cells[cell] = rare == (chance->method == CHANCE_RARELY);
        } else {
            cells[cell] = chance->method == CHANCE_ALWAYS;
        }
    }
}

/* The open neighbours, row by row. On a narrow torus one cell can be several of them. */
static int list_neighbors(const Plain *plain, int cell, int neighbors[8]) {
    const LatticePlan *plan = &plain->plan;
    int count = 0;
    for (int dy = -1; dy <= 1; dy++)
        for (int dx = -1; dx <= 1; dx++) {
            if ((!dx && !dy) || (dx && dy && plan->neighbors == 4)) continue;
            int x = cell % plan->width + dx, y = cell / plan->width + dy;
            if (!plan->wrap && (x < 0 || x >= plan->width || y < 0 || y >= plan->height)) continue;
            int neighbor = (y + plan->height) % plan->height * plan->width + (x + plan->width) % plan->width;
            if (plain->open[neighbor]) neighbors[count++] = neighbor;
        }
    return count;
}

static bool is_excited(const Plain *plain, int cell) { return plain->state[cell] == plain->plan.levels; }

static bool sees_wave(const Plain *plain, int cell) {
    int neighbors[8];
    for (int n = list_neighbors(plain, cell, neighbors); n--;)
        if (is_excited(plain, neighbors[n])) return true;
    return false;
}

static void walk(const Plain *plain, const Colony *colony, uint64_t step, uint8_t *walkers) {
    const LatticePlan *plan = &plain->plan;
    size_t cells = cell_count(plan);
    uint8_t *before = memcpy(new_bytes(cells), walkers, cells), *agitated = memcpy(new_bytes(cells), walkers, cells);
    try_cells(plan, &colony->agitation, step, agitated);
    for (int cell = 0; cell < (int)cells; cell++) {
        if (!before[cell] || (!agitated[cell] && (plain->state[cell] || !colony->follows_waves))) continue;
        int neighbors[8], targets[8], count = 0;
        for (int n = 0, all = list_neighbors(plain, cell, neighbors); n < all; n++)
            if (before[neighbors[n]] < 2 && (agitated[cell] || is_excited(plain, neighbors[n])))
                targets[count++] = neighbors[n];
        uint64_t random = random_block(colony->choice, step, word_of(plan, cell), bit_of(plan, cell)).word[0];
        if (count) walkers[cell]--, walkers[targets[random * count >> 32]]++;
    }
    free(before), free(agitated);
}

void plain_step(Plain *plain, const Lattice *rules, uint64_t step) {
    const LatticePlan *plan = &plain->plan;
    int cells = (int)cell_count(plan);
    uint8_t *firing = new_bytes(cells), *emitting = new_bytes(cells);
    for (int cell = 0; cell < cells; cell++)
        firing[cell] = plain->open[cell] && !plain->state[cell] && sees_wave(plain, cell);
    try_cells(plan, &rules->transmission, step, firing);
    for (int c = 0; c < plan->colony_count; c++) {
        uint8_t *walkers = plain->walkers + c * cells;
        for (int cell = 0; cell < cells; cell++) emitting[cell] = walkers[cell] && !plain->state[cell] && !firing[cell];
        try_cells(plan, &rules->colonies[c].emission, step, emitting);
        for (int cell = 0; cell < cells; cell++) firing[cell] |= emitting[cell];
        walk(plain, &rules->colonies[c], step, walkers);
    }
    for (int cell = 0; cell < cells; cell++)
        plain->state[cell] = firing[cell] ? plan->levels : plain->state[cell] - (plain->state[cell] > 0);
    free(firing), free(emitting);
}

void assert_same_cells(const Lattice *lattice, const Plain *plain) {
    const LatticePlan *plan = &lattice->plan;
    uint8_t *states = new_bytes(plan->width);
    for (int y = plan->first_row; y < plan->first_row + plan->row_count; y++) {
        lattice_read_states(lattice, y, states);
        assert_memory_equal(states, plain->state + y * plan->width, plan->width);
        for (int c = 0; c < plan->colony_count; c++)
            assert_memory_equal(lattice_walker_row(lattice, c, y),
                                plain->walkers + c * cell_count(plan) + y * plan->width, plan->width);
    }
    free(states);
}
