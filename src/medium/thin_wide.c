#include "medium/thin.h"

#include "medium/words.h"

WIDE_INLINE Words keep_by_digits(const Chance *chance, uint64_t step, Words word_numbers, Words undecided) {
    Words kept = {0};
    for (uint32_t digits = chance->threshold, draw = 0; digits && words_any(undecided);) {
        WideBlock blocks[SIDE_BY_SIDE];
        for (int b = 0; b < SIDE_BY_SIDE; b++) blocks[b] = wide_counter(step, word_numbers, words(draw++));
        wide_random_blocks(chance->key, blocks);
        for (int d = 0; d < 2 * SIDE_BY_SIDE; d++, digits <<= 1) {
            Words random = wide_block_half(&blocks[d / 2], d % 2), digit = words(-(uint64_t)(digits >> 31));
            kept |= undecided & digit & ~random;
            undecided &= ~(digit ^ random);
        }
    }
    return kept;
}

static void thin_by_digits(const Chance *chance, uint64_t step, uint32_t first_word, uint64_t *cells, size_t count) {
    for (size_t w = 0; w < count; w += WORD_LANES) {
        Words all = words_load(cells + w), beyond = ((words_counting(w) - count) >> 63) - 1;
        Words kept = keep_by_digits(chance, step, words_counting(first_word + w), all & ~beyond);
        words_store(cells + w, kept | (all & beyond));
    }
}

/* The cells of one word that have the rarer outcome, given its first draw. */
static uint64_t rare_cells(const Chance *chance, uint64_t step, uint32_t word_number, uint64_t cells, uint32_t random) {
    uint64_t rare = 0;
    for (uint32_t draw = 1, gap = 1; cells; gap++) {
        uint64_t cell = cells & -cells;
        cells ^= cell;
        if (random <= chance->gap_limit[gap]) continue;
        rare |= cell;
        gap = 0;
        if (cells) random = random_block(chance->key, step, word_number, draw++).word[0];
    }
    return rare;
}

/* Writes block 0 of some subjects, one after the other. Rounds their count up to BLOCKS_AT_ONCE. */
static void first_draws(RandomKey key, uint64_t step, size_t first_subject, size_t count, uint32_t *draws) {
    for (size_t subject = first_subject; subject < first_subject + count; subject += BLOCKS_AT_ONCE) {
        WideBlock blocks[SIDE_BY_SIDE];
        for (int b = 0; b < SIDE_BY_SIDE; b++)
            blocks[b] = wide_counter(step, words_counting(subject + b * WORD_LANES), words(0));
        wide_random_blocks(key, blocks);
        for (int b = 0; b < SIDE_BY_SIDE; b++) {
            Words low = wide_block_half(&blocks[b], 0), high = wide_block_half(&blocks[b], 1);
            for (int lane = 0; lane < WORD_LANES; lane++, draws += 4)
                memcpy(draws, (uint64_t[]){low[lane], high[lane]}, 16);
        }
    }
}

enum { BATCH_WORDS = 512 };

static void thin_batch(const Chance *chance, uint64_t step, uint32_t first_word, uint64_t *cells, size_t count) {
    uint32_t all_draws[BATCH_WORDS + 4 * BLOCKS_AT_ONCE], *draws = all_draws + first_word % 4;
    first_draws(chance->key, step, first_word / 4, (first_word % 4 + count + 3) / 4, all_draws);

    /* Listing the words that have a rare cell, with no branch, is quicker than mispredicting each. */
    uint16_t hit[BATCH_WORDS] = {0};
    size_t hit_count = 0;
#pragma GCC unroll 4
    for (size_t w = 0; w < count; w++) {
        hit[hit_count] = (uint16_t)w;
        hit_count += draws[w] > chance->gap_limit[__builtin_popcountll(cells[w])];
    }
    uint64_t rare[BATCH_WORDS];
    for (size_t h = 0; h < hit_count; h++)
        rare[h] = rare_cells(chance, step, first_word + hit[h], cells[hit[h]], draws[hit[h]]);
    if (chance->method == CHANCE_RARELY) memset(cells, 0, count * sizeof *cells);
    for (size_t h = 0; h < hit_count; h++) cells[hit[h]] ^= rare[h];
}

static void thin_by_gaps(const Chance *chance, uint64_t step, uint32_t first_word, uint64_t *cells, size_t count) {
    for (size_t w = 0; w < count; w += BATCH_WORDS)
        thin_batch(chance, step, first_word + w, cells + w, count - w < BATCH_WORDS ? count - w : BATCH_WORDS);
}

void WIDE_NAME(thin)(const Chance *chance, uint64_t step, uint32_t first_word, uint64_t *cells, size_t count) {
    switch (chance->method) {
    case CHANCE_NEVER: memset(cells, 0, count * sizeof *cells); break;
    case CHANCE_ALWAYS: break;
    case CHANCE_BY_DIGITS: thin_by_digits(chance, step, first_word, cells, count); break;
    case CHANCE_RARELY:
    case CHANCE_MOSTLY: thin_by_gaps(chance, step, first_word, cells, count); break;
    }
}
