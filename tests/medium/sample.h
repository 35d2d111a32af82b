/* Lattices for tests to start from. */
#pragma once

#include "medium/lattice.h"

typedef struct Rates {
    double transmission, emission, agitation;
} Rates;

/* Empty, on the widest path unless `plan.threads` is set. Levels default to 2 and neighbours to 8. */
Lattice sample_lattice(LatticePlan plan, Rates rates, uint64_t seed);
