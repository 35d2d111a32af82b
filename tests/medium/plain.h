/* The lattice's twin: a byte for each cell, and one cell at a time. It makes the same draws, so it gives the same run.
 */
#pragma once

#include "medium/lattice.h"

typedef struct Plain {
    LatticePlan plan;
    uint8_t *open, *state, *walkers; /* walkers: colony after colony */
} Plain;

Plain plain_copy_of(const Lattice *lattice);
void plain_free(Plain *plain);

/* Takes its probabilities and keys from `rules`. */
void plain_step(Plain *plain, const Lattice *rules, uint64_t step);

/* Fails the test unless every cell that the lattice holds is as in the twin. */
void assert_same_cells(const Lattice *lattice, const Plain *plain);
